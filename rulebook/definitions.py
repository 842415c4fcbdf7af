"""What follows from the words alone: a valid badge is a badge, and Ann's aunt is an aunt."""

from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal

from deduction.logic.formulas import EXCEPTION, NUMBER, SLOTS, claim, is_a, kind_of
from deduction.logic.quantities import exactly
from deduction.logical_form import Comparison, Implication, Literal, Variable
from rulebook.english.lexicon import LISTS, PREPOSITIONS, entry, inflected, past_of, personhood, words_of
from rulebook.english.meaning.phrases import describing
from rulebook.english.syntax import LABEL, Words, head_of

X, Y, Z = map(Variable, ("?x", "?y", "?z"))
HAS, NUMBERED = "_ have _", f"_ have {LABEL} of {NUMBER}"
PRIVATIVES, DOUBTFUL = words_of("privatives"), words_of("doubtful_modifiers")
_LINKS = PREPOSITIONS - {"of"}
_NEGATIVE_PREFIXES = ("non ", "un", "in", "non")


def implies(*parts: Literal | Comparison) -> Implication:
    return Implication(parts[:-1], parts[-1:])


def general(verb: str) -> Literal:
    """The verb with a variable in each slot."""
    return claim(verb, *(Variable(f"?{at}") for at, word in enumerate(w for w in verb.split() if w in SLOTS)))


def role(noun: str, thing: object, owner: object) -> Literal:
    return claim(f"_ be {noun} of _", thing, owner)


def shorter(noun: Words) -> Words:
    """ "Badge", of "valid badge"; "letter", of "letter of consent". Empty where that does not follow."""
    if head_of(noun) == 0:
        return noun[:1] if noun[1:] else ()
    return () if noun[0] in PRIVATIVES or noun[0] in DOUBTFUL else noun[1:]


def with_shorter(nouns: Iterable[Words]) -> set[Words]:
    found: set[Words] = set()
    for noun in nouns:
        while noun and noun not in found:
            found.add(noun)
            noun = shorter(noun)
    return found


def of_noun(noun: Words, qualities: Collection[str]) -> Iterator[Implication]:
    """`qualities` has the phrases that the text uses after "is" with no article."""
    whole = is_a(" ".join(noun), X)
    if rest := shorter(noun):
        yield implies(whole, is_a(" ".join(rest), X))
    for cut in range(1, head_of(noun) + 1):
        modifier, kind = noun[:cut], is_a(" ".join(noun[cut:]), X)
        quality = claim(describing(modifier), X)
        if modifier[-1] in ("retired", "forged", "fake", "counterfeit"):  # a member who is retired, but not the reverse
            yield implies(quality, kind, whole)
        if modifier[-1] in PRIVATIVES or modifier[-1] in DOUBTFUL:
            return
        preposition, _, place = " ".join(modifier).partition(" ")
        if place and preposition in PREPOSITIONS:  # "an at-risk child"
            yield implies(claim(f"_ be {preposition} _", X, place), kind, whole)
            yield implies(whole, claim(f"_ be {preposition} _", X, place))
            yield implies(is_a(place, place))
        yield implies(quality, whole) if noun[cut:] in (("person",), ("thing",)) else implies(quality, kind, whole)
        if (cut == 1 and entry(modifier[0]).describes) or " ".join(modifier) in qualities:
            yield implies(whole, quality)


def of_labels(names: Iterable[str]) -> Iterator[Implication]:
    for name in names:
        if (number := name.rpartition(" ")[2]).isdecimal() and len(number) < 20:
            yield implies(claim(NUMBERED, name, exactly(Decimal(number), "", number)))


def of_role(noun: Words) -> Iterator[Implication]:
    text = " ".join(noun)
    yield implies(role(text, Y, X), is_a(text, Y))
    yield implies(claim(HAS, X, Y), is_a(text, Y), role(text, Y, X))
    if rest := " ".join(shorter(noun)):
        yield implies(role(text, Y, X), role(rest, Y, X))
        yield implies(role(rest, Y, X), is_a(text, Y), role(text, Y, X))


def of_given(
    verb: str, nouns: Collection[Words], needed: Collection[str], ruled: Collection[str]
) -> Iterator[Implication]:
    """What follows from a verb that some sentence states or concludes. `ruled` has those that a rule concludes."""
    words, whole = verb.split(), general(verb)
    subject, terms = whole.atom.subject, whole.atom.object
    if verb.startswith("_ have ") and verb.endswith(f" of {NUMBER}") and len(terms) == 1:  # 3 points are points
        noun = " ".join(words[2:-2])
        yield implies(whole, Comparison(terms[0], ">", exactly(Decimal(0))), role(noun, f"'s {noun}", subject))
    elif verb.startswith(f"{HAS} "):
        yield implies(whole, claim(HAS, subject, terms[0]))
    elif words[:2] == ["_", "be"]:
        cut = next((at for at, word in enumerate(words) if at > 2 and word in _LINKS | {NUMBER}), 0)
        if cut and (noun_words := tuple(words[2:cut])) in nouns:  # "is a nurse on ward 5"
            yield implies(whole, is_a(" ".join(noun_words), subject))
            if verb not in needed and words[cut] != NUMBER:
                yield implies(whole, claim(" ".join(["_", "be", *words[cut:]]), subject, *terms))
            if rest := shorter(noun_words):
                yield implies(whole, claim(" ".join(["_", "be", *rest, *words[cut:]]), subject, *terms))
        is_role = verb.endswith(" of _") and len(terms) == 1
        if is_role and "_ be for _" in needed and not personhood(words[-3]):
            yield implies(whole, claim("_ be for _", subject, *terms))  # "a claim for damage"
        if is_role and HAS in needed:
            yield implies(whole, claim(HAS, terms[0], subject))
    elif len(words) > 2 and words[0] == "_" and "_" in words[2:4]:  # what Ann approves is approved
        at = words.index("_", 1)
        modal, lemma = (words[1:2], words[2]) if at == 3 and words[1] in ("can", "must") else ([], words[1])
        passive = " ".join(["_", *modal, "be", inflected(lemma, "VBN"), *words[2 + len(modal) : at], *words[at + 1 :]])
        if passive in needed and passive not in ruled and " " not in lemma:
            yield implies(whole, claim(passive, *terms))
        if passive in needed and modal == ["can"] and verb in ruled:  # what cannot be returned, no one can return
            yield implies(claim(EXCEPTION + passive, *terms), whole.negated())
    if words[1:2] not in (["be"], ["have"], ["can"], ["must"], ["should"]):  # who lives in York with Bob lives in York
        for cut in range(3, len(words)):
            if words[cut] not in _LINKS or words[cut - 1] not in SLOTS:
                continue
            is_later = verb in ruled and words[cut] in ("after", "upon", "until")
            if (start := " ".join(words[:cut])) in needed and not is_later:
                yield implies(whole, general(start))
    for prefix in _NEGATIVE_PREFIXES[:2]:
        if kind_of(verb).startswith(prefix) and (plain := f"_ be {kind_of(verb).removeprefix(prefix)}") in ruled:
            yield implies(whole, claim(plain, subject).negated())


def of_needed(verb: str, nouns: Collection[Words], given: Collection[str]) -> Iterator[Implication]:
    """The other ways to meet a condition or a question."""
    words, whole = verb.split(), general(verb)
    subject, terms = whole.atom.subject, whole.atom.object
    if words[1:] and verb not in given:
        yield from _in_other_words(verb, given)
    if words[:2] != ["_", "be"]:
        return
    if words[3:] in (["_"], ["to", "_"]) and past_of(words[2]) in LISTS["two_objects"]:
        other = f"_ be {words[2]} {'_' if words[3] == 'to' else 'to _'}"  # she is sent it, and it is sent to her
        if other in given:
            yield implies(claim(other, terms[0], subject), whole)
    if words[3:] == ["than", "_"] and words[2] in LISTS["comparatives"]:
        order, measure = LISTS["comparatives"][words[2]]
        if (value := f"_ have {measure} of {NUMBER}") in given:
            yield implies(claim(value, subject, X), claim(value, terms[0], Y), Comparison(X, order, Y), whole)
    cut = next((at for at, word in enumerate(words) if at > 2 and word in _LINKS), 0)
    if cut and tuple(words[2:cut]) in nouns:
        place = claim(" ".join(["_", "be", *words[cut:]]), subject, *terms)
        yield implies(is_a(" ".join(words[2:cut]), subject), place, whole)


def _in_other_words(verb: str, given: Collection[str]) -> Iterator[Implication]:
    """How a verb that no sentence states or concludes may be said by one that is."""
    (_, first, *rest), whole = verb.split(), general(verb)
    subject, terms = whole.atom.subject, whole.atom.object
    passive = f"_ be {inflected(first, 'VBN')}" if rest in ([], ["_"]) else ""
    if rest and passive in given:  # what is reserved, someone has reserved
        yield implies(claim(passive, terms[0]), claim(verb, "someone", terms[0]))
    elif passive in given and first in LISTS["changing"]:  # what is expired has expired
        yield implies(claim(passive, subject), whole)
    if [first, *rest[:1]] == ["must", "not"]:  # who may not, must not
        yield implies(claim(" ".join([f"{EXCEPTION}_", "can", *rest[1:]]), subject, *terms), whole)
    if first != "be":
        return
    if not rest[1:] and (lemma := past_of(rest[0])) in LISTS["changing"] and f"_ {lemma}" in given:
        yield implies(claim(f"_ {lemma}", subject), whole)
    for prefix in _NEGATIVE_PREFIXES:
        plain = f"_ be {' '.join(rest).removeprefix(prefix)}"
        if plain in given and (prefix != "in" or rest[0].endswith(("ble", "ive", "lid"))):
            yield implies(claim(plain, subject, *terms).negated(), whole)
