"""The edits of `--perturb`. Each changes one thing in a problem, and leaves its other words as they are."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from deduction.errors import InputError
from deduction.generation.dice import Dice
from deduction.generation.vocabulary import ANIMALS, ATTRIBUTES, PEOPLE, made_up_word
from deduction.parsing import parse_theory
from deduction.prover import Prover
from deduction.theory import IS, VARIABLE, Literal, Rule, atoms, entities, fact, literal
from deduction.verbs import plain_form
from deduction.writing import Form, Noun, write_literal, write_rule

_FORMS: tuple[Form, ...] = ("if", "all", "bare")
_DISTRACTOR_SETS = 2


class Theory(NamedTuple):
    """A problem's texts, and the prover's reading of them before any edit."""

    sentences: list[str]
    questions: Mapping[int, str]  # by their place in the original
    rules: list[Rule]  # one for each sentence
    asked: list[Literal]

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", " ".join([*self.sentences, *self.questions.values()]).lower()))

    @property
    def everything(self) -> list[Rule]:
        return [*self.rules, *(Rule((), asked) for asked in self.asked)]


class Edit(NamedTuple):
    """`apply` offers versions of a problem. Each question takes the first in which its label is as `label` says."""

    apply: Callable[[Theory, Dice], Iterator[Theory]]
    label: str = "same"  # or "other" or "opposite"


def _noun(words: Collection[str]) -> Noun:
    return "people" if "someone" in words or "people" in words else "animals" if "animals" in words else "things"


def _unused(words: Sequence[str], original: Theory) -> list[str]:
    used = original.words
    return [word for word in words if word.split()[-1].lower() not in used]


def _substituted(original: Theory, new: Mapping[str, str]) -> Theory:
    """`new` is by phrases in lower case."""
    phrases = "|".join(map(re.escape, sorted(new, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])(?:{phrases})(?![\w-])", re.IGNORECASE)

    def substitute(text: str) -> str:
        text = pattern.sub(lambda match: new.get(match[0].lower(), match[0]), text) if new else text
        return text[0].upper() + text[1:]

    questions = {place: substitute(text) for place, text in original.questions.items()}
    return original._replace(sentences=list(map(substitute, original.sentences)), questions=questions)


def _rename(original: Theory, dice: Dice) -> Iterator[Theory]:
    """The entities trade names, so that no new word comes in. One that is alone of its kind gets a common name."""
    new = {}
    for is_person, spare in ((True, PEOPLE), (False, ANIMALS)):
        names = dice.shuffled(name for name in entities(original.everything) if name[0].isupper() == is_person)
        others = dice.sample(_unused(spare, original), 1) if len(names) == 1 else names[1:] + names[:1]
        new.update({name.lower(): other for name, other in zip(names, others, strict=False)})
    yield _substituted(original, new)


def _unseen_words(original: Theory, dice: Dice, names: bool = False) -> Iterator[Theory]:
    new: dict[str, str] = {}
    for name in entities(original.everything) if names else ():
        last = name.split()[-1]
        new[last.lower()] = made_up_word(dice).capitalize() if last[0].isupper() else made_up_word(dice)
    for _, verb, object_ in dict.fromkeys(atoms(original.everything)):
        word = made_up_word(dice)
        if verb == IS:
            new.setdefault(object_.split()[-1], word)
        elif verb.startswith("can "):
            new.setdefault(verb.split()[1], word)
        else:
            head = verb.split()[0]
            new[head] = new.setdefault(plain_form(head), word) + "s"
    yield _substituted(original, new)


def _distractors(original: Theory, dice: Dice) -> Iterator[Theory]:
    """Sentences that touch the theory's own predicates, but cannot prove or block any of them."""
    names, fresh = entities(original.rules), _unused(ATTRIBUTES, original)
    used = [(verb, object_) for _, verb, object_ in atoms(original.rules) if object_ != VARIABLE]
    if not (names and used):
        return

    def attribute() -> tuple[str, str]:
        return IS, dice.take(fresh) if fresh else made_up_word(dice)

    sentences = list(original.sentences)
    for _ in range(_DISTRACTOR_SETS):
        stated = attribute()
        links = (stated, attribute()), (dice.pick(used), attribute()), (attribute(), dice.pick(used))
        rules = [Rule((literal(VARIABLE, *cause),), literal(VARIABLE, *effect)) for cause, effect in links]
        for rule in (fact(dice.pick(names), *stated), *rules):
            sentences.insert(
                dice.pick(range(len(sentences) + 1)), write_rule(rule, _noun(original.words), dice.pick(_FORMS))
            )
    yield original._replace(sentences=sentences)


def _reorder(original: Theory, dice: Dice) -> Iterator[Theory]:
    sentences = dice.shuffled(original.sentences)
    yield original._replace(sentences=sentences[::-1] if sentences == original.sentences else sentences)


def _reword(original: Theory, dice: Dice) -> Iterator[Theory]:
    """Each rule in another of its forms, or with its conditions in reverse order."""

    def reworded(sentence: str, rule: Rule) -> str:
        orders = (rule, rule._replace(conditions=rule.conditions[::-1])) if rule.conditions else ()
        noun = _noun(re.findall(r"\w+", sentence.lower()))
        wordings = {write_rule(order, noun, form): order for order, form in product(orders, _FORMS)}
        for wording in dice.shuffled(wording for wording in wordings if wording != sentence):
            with suppress(InputError):
                if parse_theory(wording) == [wordings[wording]]:
                    return wording
        return sentence

    yield original._replace(sentences=list(map(reworded, original.sentences, original.rules)))


def _remove_fact(original: Theory, dice: Dice) -> Iterator[Theory]:
    """Each question is offered the theory without each fact of its proof. A fact goes with all its copies."""
    prover = Prover(original.rules)
    needing: dict[Rule, dict[int, str]] = {}
    for place, asked in enumerate(original.asked):
        for step in prover.proof(asked):
            if not step.rule.conditions:
                needing.setdefault(step.rule, {})[place] = original.questions[place]
    for removed in dice.shuffled(needing):
        pairs = zip(original.sentences, original.rules, strict=True)
        if left := [sentence for sentence, rule in pairs if rule != removed]:
            yield original._replace(sentences=left, questions=needing[removed])


def _negate(original: Theory, dice: Dice) -> Iterator[Theory]:
    yield original._replace(questions=dict(enumerate(write_literal(asked.negated()) for asked in original.asked)))


EDITS = {
    "rename": Edit(_rename),
    "unseen_words": Edit(_unseen_words),
    "all_unseen": Edit(partial(_unseen_words, names=True)),
    "distractors": Edit(_distractors),
    "reorder": Edit(_reorder),
    "reword": Edit(_reword),
    "remove_fact": Edit(_remove_fact, "other"),
    "negate": Edit(_negate, "opposite"),
}
