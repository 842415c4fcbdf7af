"""One shape for a verb phrase, however it was worded, and the atom that it makes once its terms are known."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from deduction.logic.formulas import NUMBER, THING
from deduction.logical_form import Quantity, Variable
from rulebook.english import syntax
from rulebook.english.grammar.amounts import MEASURES
from rulebook.english.grammar.chart import Inapplicable
from rulebook.english.lexicon import LISTS, PARTICLES, PLURAL, entry, personhood
from rulebook.english.meaning.mentions import is_kind
from rulebook.english.syntax import GAP, Amount, Clause, Join, Not, Noun, Quality, Verb, Words, det_of, singular

_SPELLED_OUT = re.compile(r"\b(?:the|every) .* (?:of|as) _")
_WITHHELD: dict[Any, tuple[Any, ...]] = {
    Quality(("waived",)): (Quality(("exempt",)), "from"),
    Quality(("refused",)): (Quality(("refused",)),),
    Quality(("denied",)): (Quality(("denied",)),),
}
AGENT = "\0by"
EQUALS = "\0equals"


class Kind(NamedTuple):
    """A noun after "is"."""

    words: Words


class Slot(NamedTuple):
    """A term, or with `chain` what belongs to it: ("team", "budget") for "Ann's team's budget"."""

    term: Any
    chain: tuple[Noun, ...] = ()


class Value(NamedTuple):
    term: Any
    amount: Amount


def noun_text(noun: Noun) -> str:
    return " ".join(noun.kind)


def variable_for(noun: Noun) -> Variable:
    return Variable(f"?{noun.at}")


def next_chain(slots: Sequence[Any], start: int) -> int | None:
    return next((at for at in range(start, len(slots)) if isinstance(slots[at], Slot) and slots[at].chain), None)


def describing(words: Words) -> str:
    """The verb that says that something is so. "Is glowing" and "glows" are one."""
    if len(words) == 1 and (form := entry(words[0]).verbs.get("ing")) and form[0] < 1:
        return f"_ {form[1]}"
    return f"_ be {' '.join(words)}"


def is_someone(noun: Noun) -> bool:
    """Whether a number said of it is an age: "a child under 5", "whose spouse is 60"."""
    return bool(noun.words) and noun.number != PLURAL and personhood(noun.kind[syntax.head_of(noun.words)]) == 1


def had(noun: Noun) -> Noun:
    """ "A score above 80" as "a score of above 80"."""
    match noun.clauses:
        case [Clause(Noun(det="gap"), Verb("be", [Amount(measure="") as amount]))] if not is_someone(noun):
            return noun._replace(amount=amount, clauses=())
    return noun


def _sized(noun: Noun, amount: Amount) -> Noun:
    aged = (*noun.clauses, Clause(GAP, Verb("be", (amount,))))
    return noun._replace(clauses=aged) if is_someone(noun) else noun._replace(amount=amount)


def _kind(verb: Verb) -> Any:
    head, *rest = verb.parts
    if head.det == "no":
        return Not(verb._replace(parts=(head._replace(det="a"), *rest)))
    if head.others:
        return Join("or", tuple(verb._replace(parts=(each, *rest)) for each in head.each_kind()))
    words = (head.mark, *head.kind) if head.mark in LISTS["ordinals"] else head.kind
    of = ("of", head.owner) if head.owner is not None else ()
    if not of and rest[:1] in (["for"], ["to"]) and rest[1:] and isinstance(rest[1], Noun | Join):
        rest[0] = "of"  # "a contact for Ann"
    kind = (verb._replace(parts=(Kind(words), *of, *rest)),) if words else ()
    sized = (verb._replace(parts=(head.amount,)),) if head.amount else ()  # "a farm of 50 hectares"
    return Join("and", (*kind, *sized, *head.clauses))


def shaped(verb: Verb) -> Any:
    """The verb in its one shape, or a tree of verbs and of clauses about its subject."""
    parts = list(verb.parts)
    if is_kind(verb):
        return _kind(verb)
    if parts[:1] == ["among"] and det_of(parts[-1]) == "pronoun":  # "the tenors among them"
        del parts[0]
    if verb.lemma == "be" and len(parts) == 1 and isinstance(parts[0], Noun):
        parts.insert(0, EQUALS)
    if verb.lemma == "be" and not parts:
        raise Inapplicable("no fact or rule was found in it")
    if verb.lemma == "be" and isinstance(parts[0], Quality) and "past" in entry(parts[0].words[-1]).verbs:
        for at, (word, agents) in enumerate(pairwise(parts)):
            agent = next(syntax.leaves(agents)) if word == "by" and isinstance(agents, Noun | Join) else None
            if agent and (agent.det or agent.number == PLURAL):  # and not "paid by card"
                parts[at] = AGENT
    is_had = verb.lemma in LISTS["achieving"] and (verb.lemma != "get" or verb.tense) and not verb.modal
    if is_had and len(parts) == 1 and isinstance(parts[0], Noun) and had(parts[0]).amount:  # "got a mark of 70"
        return verb._replace(lemma="have", tense="")
    match parts:
        case [Noun() | Join() as receiver, Noun() | Join() as thing, *_] if verb.lemma != "be":
            parts[:2] = [thing, "to", receiver]  # "sends them a reminder"
        case [Noun() | Join(), str(word)] if word in PARTICLES:
            parts.reverse()
        case [Noun() as noun, Amount() as amount] if verb.lemma == "have":
            parts = [_sized(noun, amount)]
    return verb._replace(parts=tuple(parts))


def _spelled(slot: Slot) -> list[Any]:
    words: list[Any] = []
    for noun in reversed(slot.chain):
        words += ("every" if noun.det == "every" else "the", noun_text(noun), "of")
    return [*words, Slot(slot.term)]


def is_spelled_out(verb: str) -> bool:
    """Whether it has a noun phrase as its own words. Such a verb stands beside one that has a term for the phrase."""
    return bool(_SPELLED_OUT.search(verb))


def measured(noun: str) -> str:
    return f"have {noun.removeprefix('number of ').removeprefix('total number of ')} of"


def _is_age(amount: Amount, is_common_noun: bool) -> bool:
    units = {value.unit for _, value in amount.tests if isinstance(value, Quantity)}
    return not amount.noun and (units == {"year"} or (units == {""} and not is_common_noun))


def pattern(subject: Slot, verb: Verb, parts: Sequence[Any], is_common_noun: bool = False) -> tuple[str, list[Any]]:
    """The atom's verb and terms. `parts` are words, slots and values."""
    lemma, parts = verb.lemma, list(parts)
    if AGENT in parts:
        at = parts.index(AGENT)
        *adverbs, participle = parts[0].words
        lemma, rest = entry(participle).verbs["past"][1], parts[1:at] + parts[at + 2 :]
        particles = rest[:1] if at == 2 and rest[0] in PARTICLES else []
        subject, parts = parts[at + 1], [*particles, subject, *rest[len(particles) :], *adverbs]
    match lemma, *parts:
        case "be", Quality(done), "to", Slot() as receiver if " ".join(done) in LISTS["getting"]["participles"]:
            lemma, subject, parts = "get", receiver, [subject]
        case "be", head, "for" | "to", Slot() as receiver if head in _WITHHELD:  # "the fee is waived for Ann"
            subject, parts = receiver, [*_WITHHELD[head], subject]
    if len(parts) == 1 and isinstance(value := parts[0], Value):
        amount, noun = value.amount, ""
        if lemma == "be" and subject.chain and not amount.measure and not is_someone(subject.chain[-1]):
            subject, noun = Slot(subject.term, subject.chain[:-1]), noun_text(subject.chain[-1])
        elif lemma == "be":
            noun = amount.measure or ("age" if _is_age(amount, is_common_noun) else "")
        elif lemma in ("have", "weigh", "cost"):
            noun = amount.noun if lemma == "have" else MEASURES[lemma]
        if noun:
            lemma, parts = measured(noun), [Value(value.term, Amount(()))]
    if lemma == "be" and len(parts) == 1 and isinstance(parts[0], Quality) and not verb.modal:
        lemma, parts = describing(parts[0].words)[2:], []
    spelled = [*_spelled(subject), *filter(None, (verb.modal, lemma))]
    for part in parts:
        if isinstance(part, Slot):
            spelled += _spelled(part)
        elif isinstance(part, Value):
            spelled += [part, *filter(None, (part.amount.noun, part.amount.measure))]
        elif isinstance(part, Quality):
            spelled += singular(part.words)
        else:
            spelled += part.words if isinstance(part, Kind) else [part]
    words = [THING if isinstance(part, Slot) else NUMBER if isinstance(part, Value) else part for part in spelled]
    return " ".join(words), [part.term for part in spelled if isinstance(part, Slot | Value)]
