"""Phrases that nearly match: "works at" and "works in", a slip of the pen, a kind that is never stated.

Each is a guess, taken or not. An answer is warned if it would change with the guess reversed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from deduction.logic.atoms import (
    MENTIONED,
    NAMED,
    NUMBER,
    SLOTS,
    Condition,
    claim,
    is_a,
    kind_of,
    negation,
    terms_of,
    variables_in,
)
from deduction.logic.clauses import EXCEPTION, TABLE
from deduction.logical_form import Compound, Implication, Literal, Variable
from rulebook.definitions import DOUBTFUL, PRIVATIVES, X, Y, implies, role
from rulebook.doubts.likeness import (
    AMOUNTS,
    BARE_VALUE,
    GETTING,
    MODALS,
    OPPOSITES,
    PLACES,
    SCORES,
    is_denied_by,
    is_had,
    is_one_measure,
    likeness_of,
    may_be_another_number,
    may_be_reversed,
    near_synonyms,
    stems,
    words_of,
)
from rulebook.english.lexicon import LISTS, root, synonyms
from rulebook.english.meaning.phrases import is_spelled_out
from rulebook.english.wording import Wording
from rulebook.vocabulary import HELD, OPEN, Place, Use, Vocabulary

_LIGHT = frozenset(("get", "hold", "go", "plac", "put", "earn"))
_RELEASING, _DEPRIVING = (frozenset(map(root, LISTS[name])) for name in ("releasing", "depriving"))
_AWAY = frozenset(("without", "outside", "off", "near", "against", "before", "after"))
_UNLESS = re.compile(r"(?i)\b(?:unless|except|until|other than|apart from)\b")
_MOST_COMPARED = 40  # gives for each need


class Guess(NamedTuple):
    """If it is `taken`, its forms are in force, and otherwise they would be in place of the sentence `replaces`."""

    warning: str
    forms: tuple[Implication, ...]
    taken: bool = False
    replaces: int | None = None
    source: int | None = None  # the statement that it is about
    is_safe: bool = False  # the text makes no sense without it, so the proof shows it and no answer is warned
    loses: frozenset[str] = frozenset()  # of a rival reading: verbs that it lacks, so that asking for one rules it out


def _is_negation(condition: Condition) -> bool:
    return not getattr(condition, "positive", True) or getattr(condition, "connective", "") == "not"


def _denial(need: Use, give: Use, denied: Literal, given: Literal) -> tuple[Implication, ...]:
    """That what denies `need` denies `give`."""
    (condition,), (conclusion,) = _bridge(give, need, denied)[0][:2]
    assert isinstance(condition, Literal) and isinstance(conclusion, Literal)
    terms = zip(give.slots, terms_of(conclusion.atom), terms_of(given.atom), strict=True)  # a slot has no plural
    conclusion = claim(give.verb, *(said if slot == own and type(said) is str else own for slot, own, said in terms))
    return (implies(Literal(condition.atom._replace(verb=EXCEPTION + need.verb)), conclusion.negated()),)


def _bridge(need: Use, give: Use, given: Literal) -> tuple[Implication, ...]:
    opens = [Variable(f"?{at}") for at in range(give.slots.count(OPEN))]
    own, terms = iter(opens), (given.atom.subject, *given.atom.object)
    body = [
        next(own) if slot == OPEN else X if slot == HELD or isinstance(term, Variable) else term
        for slot, term in zip(give.slots, terms, strict=True)
    ]
    if NUMBER in need.verb:  # numbers go with numbers
        at = [word for word in give.verb.split() if word in SLOTS].index(NUMBER)
        opens.remove(body[at])
        opens.insert(
            need.slots[: [word for word in need.verb.split() if word in SLOTS].index(NUMBER)].count(OPEN), body[at]
        )
    own = iter(opens)
    head = [next(own) if slot == OPEN else f"'s {need.verb[5:-5]}" if slot == HELD else slot for slot in need.slots]
    kinds = (implies(is_a(slot, slot)) for slot in need.slots if slot[0] != "\0")
    return (implies(claim(give.verb, *body), claim(need.verb, *head)), *kinds)


def _granted(need: Use) -> tuple[Implication, ...]:
    """That it holds of everything."""
    terms = [
        Variable(f"?{at}") if slot == OPEN else "'s it" if slot == HELD else slot for at, slot in enumerate(need.slots)
    ]
    kinds = (implies(is_a(slot, slot)) for slot in need.slots if slot[0] != "\0")
    return (implies(claim(need.verb, *terms)), *kinds)


class NearMatches:
    def __init__(
        self, vocabulary: Vocabulary, wording: Wording, cite: Callable[[int], str], texts: Sequence[str]
    ) -> None:
        self._text, self._wording, self._cite = vocabulary, wording, cite
        self._texts = texts
        stated = (pair for pair in vocabulary.gives.items() if pair[1].source >= 0 and not kind_of(pair[0].verb))
        stated = (pair for pair in stated if pair[0].verb not in vocabulary.ruled)
        self._idle = [pair for pair in stated if words_of(pair[0]) and not vocabulary.is_used(pair[0])][:_MOST_COMPARED]
        self._conditions = {pair for rule in vocabulary.rules for pair in rule.needs}
        self._with_word: defaultdict[str, set[int]] | None = None
        self._by_clue: defaultdict[str, list[Use]] = defaultdict(list)
        for give, place in vocabulary.gives.items():
            is_implied = place.source == -1 or place.literal.atom.subject == kind_of(give.verb)  # leave is leave
            for clue in () if is_implied else self._clues(give):
                self._by_clue[clue].append(give)

    @staticmethod
    def _clues(use: Use) -> set[str]:
        words = words_of(use)
        groups = (min(group) for group in near_synonyms() if group & words)
        return {*words, *(f"{word[:3]}~" for word in words), *groups, *[NUMBER] * (NUMBER in use.verb)} or {""}

    def _phrase(self, use: Use, wording: Wording) -> str:
        own = iter("XYZWVUTS")
        terms = [
            next(own, "X") if slot == OPEN else "'s it" if slot == HELD else wording.nouns.get(slot, slot)
            for slot in use.slots
        ]
        return f'"{wording.clause(claim(use.verb, *terms)).removeprefix("X ")}"'

    def guesses(self, asking: Vocabulary | None = None, wording: Wording | None = None) -> Iterator[Guess]:
        """For the text's own conditions, or for those of a question."""
        text, wording = self._text, wording or self._wording
        for need, place in (asking or text).needs.items():
            is_unmet = not (asking or text).is_met(need)
            if "\0" in need.verb or (
                asking and (not is_unmet or need in text.needs)
            ):  # a table's own verb is no phrase
                continue
            near = dict.fromkeys(
                give for clue in sorted(self._clues(need)) for give in self._by_clue.get(clue, ())[:_MOST_COMPARED]
            )
            yield from (synonymous := list(self._synonymous(need, place, wording)) if is_unmet else [])
            is_bridged, is_unsaid = bool(synonymous), not text.by_verb[True].get(need.verb)
            for give in near:
                is_idle, other = not text.is_used(give), text.gives[give]
                if (
                    give == need
                    or other.source == place.source
                    or not (is_unmet or is_idle or is_one_measure(need, give))
                ):
                    continue
                is_tabled = any(text.gives[one].source == TABLE for one in text.by_verb[True].get(need.verb, ()))
                if other.source == TABLE and is_tabled and not is_unmet and words_of(need) <= words_of(give):
                    continue  # a column has several wordings, and another of them fits
                if is_spelled_out(give.verb) > is_spelled_out(need.verb) and variables_in(other.literal):
                    continue
                if is_spelled_out(need.verb) and give.verb.endswith(" of _") and not is_spelled_out(give.verb):
                    continue  # it is the other half of the same phrase
                if may_be_reversed(need, give):
                    if is_unmet and need.slots == give.slots == (OPEN, OPEN) and not place.is_denied:
                        warning = f"{self._phrase(give, wording)} was not taken for {self._phrase(need, wording)}"
                        ways = (implies(claim(give.verb, X, Y), claim(need.verb, *own)) for own in ((X, Y), (Y, X)))
                        yield Guess(f"{warning}, either way round", tuple(ways), False, None, place.source)
                    continue
                if give.verb == need.verb and all(
                    a == b or "\0" in a + b for a, b in zip(need.slots, give.slots, strict=True)
                ):
                    continue
                same_unit = bool(place.units & other.units) and (not asking or bool(words_of(need) & words_of(give)))
                if (
                    place.units & other.units == {""} and words_of(need) and words_of(give)
                ):  # bare numbers are all alike
                    same_unit = bool(words_of(need) & words_of(give)) or (words_of(need) | words_of(give)) <= SCORES
                taken = likeness_of(need, give, is_unmet, is_idle, same_unit)
                is_sure = is_had(need, give)
                if (same := self._same_number(need, place, give, is_unmet, is_idle)) is not None:
                    taken, is_sure = same
                if taken is False and is_unmet and is_idle and give.verb in text.ruled and need.slots == give.slots:
                    taken = len(need.slots) > 1 and MODALS.isdisjoint(f"{need.verb} {give.verb}".split())
                is_duty = "must" in need.verb.split() + give.verb.split() and give.verb in text.ruled
                if taken is False and is_duty and is_unmet and words_of(need) == words_of(give):
                    taken = True  # "is sealed" and "must be sealed"
                if place.is_denied and is_unmet and give.verb in text.ruled and is_denied_by(need, give, taken):
                    phrases = (f"denying {self._phrase(one, wording)}" for one in (need, give))
                    warning = f"{self._cite(place.source)}: {' was taken as '.join(phrases)}"
                    is_same = words_of(need) - GETTING == words_of(give) - GETTING
                    yield Guess(
                        warning, _denial(need, give, place.literal, other.literal), True, None, place.source, is_same
                    )
                if taken is None:
                    continue
                where = "the question" if asking else self._cite(place.source)
                warning = (
                    f"{self._phrase(give, wording)} ({self._cite(other.source)}) was {'' if taken else 'not '}"
                    f"taken for {self._phrase(need, wording)} ({where})"
                )
                differing = words_of(need) ^ words_of(give)
                is_plain = differing <= _LIGHT or (is_idle and any(differing <= group for group in near_synonyms()))
                if need.verb == BARE_VALUE:
                    is_plain = sum(bool(place.units & one.units) for one in text.gives.values()) == 1
                is_limited = give.verb in text.ruled and len(give.slots) > len(need.slots)  # "may park at weekends"
                is_plain = is_plain and not is_limited
                is_safe = taken and (is_sure or (is_unmet and is_plain and (not asking or differing <= _LIGHT)))
                is_safe = is_safe and not (NUMBER in need.verb and may_be_another_number(need, give))
                is_safe = is_safe and MODALS & set(need.verb.split()) == MODALS & set(give.verb.split())
                yield Guess(warning, _bridge(need, give, other.literal), taken, None, place.source, is_safe)
                is_bridged = is_bridged or taken
            compounds = list(self._compounds(need, near, place.source, wording)) if is_unsaid and not is_bridged else []
            yield from compounds
            if is_unmet and not is_bridged and not compounds:
                found = list(self._elsewhere(need, place, asking is not None, wording))
                yield from found or (() if asking else self._other_relations(need, place))
            yield from self._belongings(need, is_unmet, place.source)
        for need, place in text.optional.items() if not asking else ():
            yield from self._belongings(need, not text.is_met(need), place.source)
            for give in self._by_clue.get(min(words_of(need), default=""), ()):
                if (
                    words_of(give) == words_of(need)
                    and give.slots == need.slots
                    and not may_be_reversed(need, give)
                    and give.verb.split()[1:2] != ["be"]
                    and MODALS.isdisjoint(give.verb.split())
                    and give.verb[0] == "_"
                ):
                    warning = f"{self._phrase(give, wording)} was taken for {self._phrase(need, wording)}"
                    yield Guess(warning, _bridge(need, give, text.gives[give].literal), True, None, place.source, True)
        if not asking:
            yield from self._exemptions()
            yield from self._requirements()
            yield from self._allowances()
            yield from self._doubtful_modifiers()
            yield from self._unstated_kinds()

    def _synonymous(self, need: Use, place: Place, wording: Wording) -> Iterator[Guess]:
        """ "Is a physician", where the text has "is a doctor". It may use both on purpose, so this only warns."""
        words, text = need.verb.split(), self._text
        for at, word in enumerate(words):
            for other in sorted(synonyms().get(word, ())):
                give = need._replace(verb=" ".join([*words[:at], other, *words[at + 1 :]]))
                if give in text.gives and not text.is_used(give) and text.gives[give].source != place.source:
                    warning = f"{self._phrase(give, wording)} was not taken for {self._phrase(need, wording)}"
                    yield Guess(warning, _bridge(need, give, text.gives[give].literal), False, None, place.source)

    def _compounds(self, need: Use, near: Iterable[Use], source: int, wording: Wording) -> Iterator[Guess]:
        """A room that is on the ground floor is a "ground-floor room"."""
        *modifiers, head = kind_of(need.verb).split() or [""]
        for give in near if modifiers and PRIVATIVES.isdisjoint(modifiers) else ():
            words, verb = words_of(give) - GETTING - stems(head), give.verb.split()
            is_plain = give.slots.count(OPEN) == 1 and MODALS.isdisjoint(verb) and not _AWAY.intersection(verb)
            own = stems(" ".join(modifiers))
            is_placed = words - own == stems(verb[1]) and own <= words and verb[2:3] and verb[2] in PLACES  # "lives on"
            if is_plain and (words == own or is_placed) and not kind_of(give.verb):
                (given,), (whole,) = _bridge(need, give, self._text.gives[give].literal)[0][:2]
                kind = [is_a(head, Variable("?0"))] * (f"_ be {head}" in self._text.given)
                warning = f"{self._phrase(give, wording)} was taken for {self._phrase(need, wording)}"
                yield Guess(warning, (Implication((given, *kind), (whole,)),), True, None, source, words == own)

    def _same_number(
        self, need: Use, place: Place, give: Use, is_unmet: bool, is_idle: bool
    ) -> tuple[bool, bool] | None:
        """Whether a number that nothing uses is taken for this one, and whether it could be for nothing else."""
        text = self._text
        if (
            not (is_idle or is_one_measure(need, give))
            or not need.verb.count(NUMBER) == give.verb.count(NUMBER) == 1
            or need not in text.needs
        ):
            return None
        if need.slots.count(OPEN) != give.slots.count(OPEN) or give.verb in text.ruled:
            return None
        if any(pair & set(need.verb.split()) and pair & set(give.verb.split()) for pair in OPPOSITES):
            return None
        units, wanted, had = text.gives[give].units, words_of(need) - AMOUNTS, words_of(give) - AMOUNTS
        is_near = wanted <= had or had <= wanted if wanted and had else bool(place.units & units - {""})
        is_near = is_near or (bool(wanted & had) and bool(place.units & units))
        is_near = is_near and (bool(place.units & units) or wanted == had)
        known = (text.subjects[one] for one in text.by_verb[True].get(need.verb, ()))
        if not is_near or not (is_unmet or all(map(text.subjects[give].isdisjoint, known))):
            return None
        rivals = [
            one
            for one, own in text.needs.items()
            if one.verb != need.verb and own.units & units and (not had or had & words_of(one) or not wanted & had)
        ]
        return True, not rivals and (wanted == had or bool(wanted & had) or not (wanted and had))

    def _requirements(self) -> Iterator[Guess]:
        """What a rule requires may be meant to be enough, if no other rule grants the thing at all."""
        for rule in (one for one in self._text.rules if one.form.necessary):
            *scope, wanted = rule.form.conditions
            if isinstance(wanted, Literal) and wanted.atom.verb not in self._text.given:
                taken = not re.search(r"(?i)\bonly\b", self._texts[rule.source])
                outcome = "was taken" if taken else "was not taken"
                warning = f"{self._cite(rule.source)} says what is required, which {outcome} to be enough"
                form = Implication((*scope, *rule.form.conclusions), (wanted,))
                yield Guess(warning, (form,), taken, None, rule.source)

    def _allowances(self) -> Iterator[Guess]:
        """ "No one may enter unless they have a pass" may mean that the others may, if no rule says who does."""
        for rule in self._text.rules:
            (denial, *more), barring = rule.form.conclusions, [one for one in rule.form.conditions if _is_negation(one)]
            is_denial = isinstance(denial, Literal) and not (denial.positive or more or rule.form.necessary)
            if is_denial and len(barring) == 1 and _UNLESS.search(self._texts[rule.source]):
                allowed, (bar,) = negation(denial), barring
                if allowed.atom.verb not in self._text.given and " can " in allowed.atom.verb:
                    others = (one for one in rule.form.conditions if one != bar)
                    form = Implication(
                        (*others, bar.parts[0] if isinstance(bar, Compound) else negation(bar)), (allowed,)
                    )
                    warning = f"{self._cite(rule.source)} says who may not, and was taken to say that the others may"
                    yield Guess(warning, (form,), True, None, rule.source)

    def _elsewhere(self, need: Use, place: Place, is_asked: bool, wording: Wording) -> Iterator[Guess]:
        """Nothing gives this, yet a sentence has all its words and uses them otherwise: one of the two is misread."""
        text, wanted = self._text, words_of(need)
        is_half = bool(re.search("(?:the|every) .* of _", need.verb)) and not is_asked  # of a phrase read two ways
        if not wanted or NUMBER in need.verb or (is_half and place.is_denied) or kind_of(need.verb) in text.heads:
            return
        if place.is_denied:  # "no pupil on detention may go", after "may go on the outing"
            for give in text.gives:
                if give.verb.startswith(f"{need.verb} ") and len(need.slots) == 1 and give.verb in text.ruled:
                    denial = Literal(text.gives[give].literal.atom._replace(subject=X), False)
                    form = implies(claim(EXCEPTION + need.verb, X), denial)
                    warning = f"{self._phrase(need, wording)} was taken to be short for {self._phrase(give, wording)}"
                    yield Guess(warning, (form,), True, None, place.source)
            return
        if self._with_word is None:
            self._with_word = defaultdict(set)
            for source, sentence in enumerate(self._texts):
                for word in stems(" ".join(re.findall(r"[^\W_]+", sentence.lower()))):
                    self._with_word[word].add(source)
        having = set.intersection(*(self._with_word[word] for word in wanted))
        heads, is_positive = stems(" ".join(text.heads)) | GETTING, (need, True) in self._conditions
        for give, other in self._idle if not is_asked else ():
            is_near = all(place.source in self._with_word[word] for word in words_of(give))
            is_near = is_near or (len(wanted) > 1 and bool((wanted & words_of(give)) - heads) and is_positive > is_half)
            if other.source != place.source and is_near:
                warning = (
                    f"nothing gives {self._phrase(need, wording)} ({self._cite(place.source)}), "
                    f"and nothing there uses {self._phrase(give, wording)} ({self._cite(other.source)})"
                )
                yield Guess(warning, _granted(need), False, None, place.source)
                return
        for source in sorted(having - {place.source})[: 0 if is_half else _MOST_COMPARED]:
            own = text.uses_in[source]
            is_explained = any(
                one.verb == need.verb or (wanted <= words_of(one) and (one in text.needs or text.is_used(one)))
                for one in own
            )
            is_a_name = not any(word in self._texts[source] for word in wanted)
            if (
                own
                and not is_explained
                and not is_a_name
                and PRIVATIVES.isdisjoint(self._texts[source].lower().replace("-", " ").split())
            ):
                where = "the question" if is_asked else self._cite(place.source)
                warning = (
                    f"nothing gives {self._phrase(need, wording)} ({where}), but {self._cite(source)} has its words"
                )
                yield Guess(warning, _granted(need), False, None, place.source)
                return

    def _other_relations(self, need: Use, place: Place) -> Iterator[Guess]:
        """A rule asks for a relation that nothing gives, and a fact gives one that nothing asks for."""
        if len(need.slots) != 2 or NUMBER in need.verb or place.is_denied or is_spelled_out(need.verb):
            return
        for give, other in self._idle if not self._text.by_verb[True].get(need.verb) else ():
            if give.slots == (OPEN, OPEN) and NUMBER not in give.verb and not is_spelled_out(give.verb):
                warning = (
                    f"nothing gives {self._phrase(need, self._wording)} ({self._cite(place.source)}), "
                    f"and {self._phrase(give, self._wording)} ({self._cite(other.source)}) was not taken for it"
                )
                ways = (implies(claim(give.verb, X, Y), claim(need.verb, *own)) for own in ((X, Y), (Y, X)))
                yield Guess(warning, tuple(ways), False, None, place.source)

    def _belongings(self, need: Use, is_unmet: bool, source: int) -> Iterator[Guess]:
        """ "Their own claim" may be one that they submitted."""
        noun = need.verb[5:-5]
        if (
            need.verb.endswith(" of _")
            and need.verb.count("_") == 2
            and f"_ be {noun}" in self._text.given
            and is_unmet
        ):
            for lemma in ("own", "hold", "get", *LISTS["making"]):
                if (verb := f"_ {lemma} _") in self._text.given:
                    form = implies(claim(verb, X, Y), is_a(noun, Y), role(noun, Y, X))
                    yield Guess(f'"the {noun} of X" was taken to be one that X {lemma}s', (form,), True, None, source)
            for maker in (one for one in LISTS["makers"] if f"_ be {one} of _" in self._text.given):
                form = implies(role(maker, X, Y), is_a(noun, Y), role(noun, Y, X))
                yield Guess(
                    f'"the {noun} of X" was taken to be one whose {maker} is X', (form,), True, None, source, True
                )

    def _exemptions(self) -> Iterator[Guess]:
        """Who is exempt from a fee need not pay it, and who forfeits a bonus does not get it."""
        text = self._text
        for give, exempt in text.gives.items():
            opening = stems(" ".join(give.verb.split()[1:3]))
            if not (lifting := opening & (_RELEASING | _DEPRIVING)) or text.is_used(give) or exempt.source < 0:
                continue
            shared, releases = words_of(give) - lifting - stems("right access"), bool(lifting & _RELEASING)
            ruled = (one for one in text.gives if one.verb in text.ruled and not words_of(one) & lifting)
            for duty in (one for one in ruled if shared and shared <= words_of(one) and NUMBER not in one.verb):
                is_burden = "must" in duty.verb or duty.verb.split()[1] in LISTS["burdens"] or "charged" in duty.verb
                if (is_burden and not releases) or (releases and duty.verb.split()[1] == "can"):
                    continue
                pair = (Literal(one.literal.atom._replace(subject=X)) for one in (exempt, text.gives[duty]))
                form = implies(next(pair), next(pair).negated())
                warning = " was taken as an exception to ".join(
                    self._phrase(one, self._wording) for one in (give, duty)
                )
                is_safe = is_burden or duty.verb.split()[1] == "can" or words_of(duty) - shared <= GETTING
                yield Guess(warning, (form,), True, None, exempt.source, is_safe)

    def _doubtful_modifiers(self) -> Iterator[Guess]:
        for noun in sorted(self._text.nouns):
            if noun[1:] and noun[0] in DOUBTFUL:
                whole, rest = " ".join(noun), " ".join(noun[1:])
                forms = implies(is_a(whole, X), is_a(rest, X)), implies(role(whole, Y, X), role(rest, Y, X))
                yield Guess(f'"{whole}" was not taken to be a kind of "{rest}"', forms)

    def _unstated_kinds(self) -> Iterator[Guess]:
        """A text may speak of "a customer" throughout, and never say that Ann is one."""
        text = self._text
        rules = {place.source for place in text.needs.values()}
        kinds = [
            kind_of(use.verb)
            for use, place in text.gives.items()
            if kind_of(use.verb) and place.literal.atom.subject in text.names
        ]
        labelled = {kind.split()[-1] for kind in kinds}
        for kind, count in text.heads.items():
            verb = f"_ be {kind}"
            stated = [text.gives[use] for use in text.by_verb[True].get(verb, ())]
            if verb in text.ruled or any(one.literal.atom.subject in text.names or one.source != -1 for one in stated):
                continue
            is_partly_stated = verb in text.given and kind in labelled
            if verb in text.given and (count < 2 or not (is_partly_stated or kind in text.described)):
                continue
            anything = implies(claim(MENTIONED if kind in text.related else NAMED, X), is_a(kind, X))
            reason = f"no sentence says what is {self._wording.nouns.get(kind, kind)}, so"
            if (count > 1 and (kind in text.described or 2 * count >= len(rules))) or kind in text.related:
                is_alone = labelled.isdisjoint(text.heads)  # the text says of nothing which of its kinds it is
                is_safe = 2 * count >= len(rules) or (not is_partly_stated and (is_alone or kind in text.related))
                is_safe = is_safe and not any(source == TABLE for source in text.uses_in)
                yield Guess(f"{reason} anything named was taken to be one", (anything,), True, is_safe=is_safe)
            elif kind in text.described or (count > 1 and labelled.isdisjoint(text.heads)):
                taken = kind in text.described
                outcome = "anything named was taken to be one" if taken else "the rules about one were not applied"
                yield Guess(f"{reason} {outcome}", (anything,), taken)
