"""From the English of RuleTaker and PARARULE-Plus to logical forms, with any names, attributes and verbs.

Case never matters: "the Bald eagle" is read as "the bald eagle", and "mary jane" as "Mary Jane".
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from deduction.errors import InputError
from deduction.layout import Document, Doubt, plain_question, read_document
from deduction.layout.document import check_text, is_clean
from deduction.layout.grammar import LISTS
from deduction.layout.page import quoted
from deduction.plurals import misread_plural
from deduction.sentences import split_sentences
from deduction.theory import IS, VARIABLE, Atom, Literal, Rule, Theory, entities
from deduction.verbs import looks_third_person, third_person
from deduction.word_lists import read_lists

MAX_SENTENCE_CHARACTERS = 2_000

_WORDS = {name: frozenset(words) for name, words in read_lists("parser").items()}
_ARTICLES, _PREPOSITIONS, _AUXILIARIES = _WORDS["articles"], _WORDS["prepositions"], _WORDS["auxiliaries"]
_INTRODUCERS, _PRONOUNS, _NOUNS = _WORDS["introducers"], _WORDS["pronouns"], _WORDS["nouns"]
_VARIABLES = _INTRODUCERS | _PRONOUNS
_RESERVED = _WORDS["reserved"] | _AUXILIARIES | _VARIABLES
_OPENERS = LISTS["connectives"] | {"then", "in", "as", "of", "note"}
_CONNECTIVE = re.compile(
    r"(?i:in addition|in fact|as a result|of course|note that|(?!(?:in|as|of|note)\b)\w+),? (?=[A-Z]|(?:the|if|all) )"
)
_UNEXPECTED = re.compile(r"[^\w\s'.,@\-\u0300-\u036f]")
_RUN_ON = re.compile(r"[a-z]{3}\.[A-Z]")
_CONTRACTION = re.compile(r"\b(?:(is|are|does|do)n't|(can)(?:'t|not))\b", re.IGNORECASE)
_IF_THEN = re.compile(r"if (.+?),? then (.+)", re.IGNORECASE)
_THEN_IF = re.compile(r"(some(?:one|body|thing) .+?),? if (.+)", re.IGNORECASE)
_AND = re.compile(r",? and ", re.IGNORECASE)
_SHAPES = 'write a fact like "Bob is big." or a rule like "If someone is big then they like the cat."'

# The theory's entities in lower case, or None on the first pass over its sentences.
_Names = frozenset[str] | None


class ParseError(InputError):
    """A sentence outside the English that the prover reads."""


class _Unreadable(Exception):
    """The reason alone; the caller knows which sentence it is."""


class _Ambiguous(_Unreadable):
    """Several words could be the verb. The names in other sentences may settle it."""


def parse_theory(context: str) -> list[Rule]:
    """One rule for each sentence of `split_sentences(context)`."""
    sentences = split_sentences(context)
    return _rules(sentences, lambda index: f"sentence {index + 1}, {quoted(sentences[index])}")


def parse_document(document: Document) -> list[Rule]:
    """One rule for each of its statements. An exact answer cannot rest on a guess, so a grave doubt is refused."""
    for doubt in document.doubts:
        if doubt.grave:
            raise ParseError(f"cannot give exact answers: {doubt}")

    def cite(index: int) -> str:
        number = document.statements[index][0]
        text, line, _ = document.sentences[number]
        return f"line {line}, sentence {number + 1}, {quoted(text)}"

    return _rules([statement for _, statement in document.statements], cite)


def parse_context(context: str) -> list[Rule]:
    """`parse_document(read_document(context))`, and as quick as `parse_theory` for clean text."""
    if is_clean(check_text(context, "context")):
        with suppress(ParseError):
            return parse_theory(context)
    return parse_document(read_document(context))


def parse_asked(question: str, theory: Theory = ()) -> Literal:
    """`parse_question`, after the layout step."""
    doubts: list[Doubt] = []
    plain = plain_question(question, doubts)
    if grave := [doubt for doubt in doubts if doubt.grave]:
        raise ParseError(f"cannot read the question {quoted(question)}: it {grave[0].reason}")
    return parse_question(plain, theory)


def _rules(sentences: Sequence[str], cite: Callable[[int], str]) -> list[Rule]:
    rules: dict[int, Rule] = {}
    postponed = []
    try:
        for index, sentence in enumerate(sentences):
            try:
                rules[index] = _statement(sentence)
            except _Ambiguous:
                postponed.append(index)
        known = _names(list(rules.values())) if postponed else None
        for index in postponed:
            rules[index] = _statement(sentences[index], known)
    except _Unreadable as reason:
        raise ParseError(f"cannot read {cite(index)}: {reason}") from None
    theory = [rules[index] for index in range(len(sentences))]
    if plural := misread_plural(theory):
        raise ParseError(f'cannot read {cite(plural[0])}: "{plural[1]}" may be a kind or a name; {_SHAPES}')
    return theory


def parse_question(question: str, theory: Theory = ()) -> Literal:
    """ "Bob is not big." or "Is Bob big?". The names in `theory` settle where a subject of several words ends."""
    try:
        text = _tidy(question)
        try:
            return _question(text, None)
        except _Ambiguous:
            return _question(text, _names(theory))
    except _Unreadable as reason:
        raise ParseError(f"cannot read the question {quoted(question)}: {reason}") from None


def _names(theory: Theory) -> frozenset[str]:
    return frozenset(name.lower() for name in entities(theory))


def _tidy(sentence: str) -> str:
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise _Unreadable(f"it is over {MAX_SENTENCE_CHARACTERS:,} characters long; end each sentence with a full stop")
    if not sentence.isascii():
        sentence = unicodedata.normalize("NFKC", sentence).replace("\u2019", "'")
    text = " ".join(sentence.split()).rstrip(".!? ")
    if unexpected := _UNEXPECTED.search(text):
        raise _Unreadable(f"it holds {unexpected[0]!r}; {_SHAPES}")
    if "." in text and _RUN_ON.search(text):
        raise _Unreadable("put a space after each full stop")
    if text.isupper():
        text = text.lower()
    if text.partition(" ")[0].rstrip(",").lower() in _OPENERS and (opening := _CONNECTIVE.match(text)):
        text = text[opening.end() :]
    if "'" in text or "annot" in text:
        text = _CONTRACTION.sub(lambda match: f"{match[1] or match[2]} not", text)
    return text


def _question(text: str, known: _Names) -> Literal:
    first, _, rest = text.partition(" ")
    if first.lower() == "if" or len(split_sentences(text)) > 1:
        raise _Unreadable('a question is one statement, like "Bob is big."')
    if first.lower() in ("is", "does", "can"):
        words = rest.split()
        ends = range(2 if words and words[0].lower() in _ARTICLES else 1, len(words))
        end = ends[0] if len(ends) == 1 else _end_of_known_subject(ends, words, known)
        text = " ".join([*words[:end], first.lower(), *words[end:]])
    return _ground(_clause(text, known))


def _statement(sentence: str, known: _Names = None) -> Rule:
    if sentence.endswith("?"):
        raise _Unreadable("it is a question; a theory holds only facts and rules")
    text = _tidy(sentence)
    if match := _IF_THEN.fullmatch(text):
        return _if_then(match[1], match[2], known)
    words = text.lower().split()
    if words[:1] == ["if"]:
        raise _Unreadable('a rule that starts with "If" needs "then" before its conclusion')
    if words.count("if") == 1 and (match := _THEN_IF.fullmatch(text)):
        return _if_then(match[2], match[1], known, conclusion_first=True)
    if words and words[0] not in _ARTICLES and not _NOUNS.isdisjoint(words):
        position = next(position for position, word in enumerate(words) if word in _NOUNS)
        rest = words[position + 1 :]
        has_verb = any(word in _AUXILIARIES or looks_third_person(word) for word in words[1:position])
        if rest and (rest[0] == "are" or not has_verb):
            return _short_rule(words[:position], rest)
    return Rule((), _ground(_clause(text, known)))


def _ground(literal: Literal) -> Literal:
    if literal.atom.subject in _VARIABLES or literal.atom.object in _VARIABLES:
        raise _Unreadable('only a rule can speak of "someone", "something", "it" or "they"; use a name')
    return literal


def _short_rule(before_noun: list[str], after_noun: list[str]) -> Rule:
    """ "All big, red people are kind", split at its noun."""
    attributes = " ".join(before_noun[before_noun[:1] == ["all"] :]).replace(", and ", ",").replace(" and ", ",")
    if not attributes:
        raise _Unreadable('a rule needs a condition, as in "All big people are kind."')
    conditions = tuple(Literal(Atom(VARIABLE, IS, _phrase(part.split()))) for part in attributes.split(","))
    (_, verb, object_), positive = _clause(" ".join(["they", *after_noun]), None)
    _ground(Literal(Atom("", verb, object_)))
    return Rule(conditions, Literal(Atom(VARIABLE, verb, object_), positive))


def _if_then(condition_text: str, conclusion_text: str, known: _Names, conclusion_first: bool = False) -> Rule:
    literals: list[Literal] = []
    for part in _AND.split(condition_text):
        literals.append(_continuation(part, literals[-1], known) if literals else _clause(part, known))
    if conclusion_first:  # "Someone can drive if they are trained"
        if not any(term in _VARIABLES for atom, _ in literals for term in atom):
            raise _Unreadable('its conditions do not speak of the "someone" or "something" of its conclusion')
        conclusion_text = f"it {conclusion_text.partition(' ')[2]}"
    literals.append(_clause(conclusion_text, known))

    introduced = conclusion_first
    for position, (atom, positive) in enumerate(literals):
        if atom.subject not in _VARIABLES and atom.object not in _VARIABLES:
            continue
        for term in (atom.subject, atom.object):
            if term in _PRONOUNS and not introduced:
                raise _Unreadable(f'"{term}" follows no "someone" or "something"; repeat the name instead')
            if term in _INTRODUCERS:
                if introduced or position == len(literals) - 1:
                    raise _Unreadable(f'a rule can bring in one unknown, in a condition; replace the last "{term}"')
                introduced = True
        if atom.object in ("itself", "themselves", "themself") and atom.subject not in _VARIABLES:
            raise _Unreadable(f'repeat the name in place of "{atom.object}"')
        subject, object_ = (VARIABLE if term in _VARIABLES else term for term in (atom.subject, atom.object))
        literals[position] = Literal(Atom(subject, atom.verb, object_), positive)
    return Rule(tuple(literals[:-1]), literals[-1])


def _continuation(text: str, previous: Literal, known: _Names) -> Literal:
    """A condition after "and", which may leave out the subject ("likes Bob") or the verb as well ("not red")."""
    words = text.split()
    if not words:
        raise _Unreadable(_SHAPES)
    subject = "it" if previous.atom.subject in _VARIABLES else previous.atom.subject
    first = words[0].lower()
    if first not in _AUXILIARIES and (first in _VARIABLES or not _AUXILIARIES.isdisjoint(text.lower().split())):
        return _clause(text, known)
    starts_with_verb = first in _AUXILIARIES or (looks_third_person(first) and words[0] == first)
    if first not in _AUXILIARIES and _verb_positions(words):
        if starts_with_verb and known is None:
            raise _Ambiguous  # "sells cars", or "james runs" in lower case
        if not starts_with_verb or first in (known or ()):
            return _clause(text, known)
    if starts_with_verb:
        return _clause(f"{subject} {text}", frozenset([subject.lower()]))
    if previous.atom.verb != IS:
        raise _Unreadable(f'"{text}" has no verb; give each condition its own subject and verb')
    return _clause(f"{subject} is {text}", known)


@lru_cache(maxsize=8192)
def _clause(text: str, known: _Names) -> Literal:
    """One subject and what is said of it. Pronouns stay as they are, for the rule to resolve."""
    written = text.split()
    words = text.lower().split()
    start = next((position for position, word in enumerate(words) if word in _AUXILIARIES), None)
    if start is None:
        start = 1 if words and words[0] in _VARIABLES else _verb_position(written, known)
    subject, rest = _entity(words[:start]), words[start:]
    if start > 1 and (words[0] in LISTS["hedges"] or words[0] in _PREPOSITIONS):
        raise _Unreadable(f'"{words[0]}" is not understood there; {_SHAPES}')
    if not rest:
        raise _Unreadable(_SHAPES)
    if words[0] in ("a", "an") and start > 1:
        raise _Unreadable(f'"{subject}" could mean one or all; write "the", or a rule with "something"')
    auxiliary = rest.pop(0) if rest[0] in _AUXILIARIES else None
    positive = not (auxiliary and rest[:1] == ["not"])
    rest = rest if positive else rest[1:]
    if auxiliary in ("are", "do") and subject not in ("they", "it"):
        raise _Unreadable('a plural subject is read only in rules like "All big things are red."')
    if auxiliary in ("is", "are"):
        return Literal(Atom(subject, IS, _phrase(rest)), positive)

    end = _object_position(rest)
    verb = _phrase(rest[:end])
    if auxiliary == "can":
        verb = f"can {verb}"
    elif auxiliary or subject == "they":
        verb = third_person(verb)
    elif not looks_third_person(rest[0]):
        raise _Unreadable(f'"{rest[0]}" is not a verb in the present tense, like "likes"')
    if {verb.partition(" ")[0], rest[0]} & _WORDS["not_in_verbs"]:
        raise _Unreadable(f'"{rest[0]}" does not say what is so; {_SHAPES}')
    return Literal(Atom(subject, verb, _entity(rest[end:]) if rest[end:] else ""), positive)


def _verb_positions(words: list[str]) -> list[int]:
    """Where the verb of a clause without "is" or "does" could be."""
    positions = []
    for position, (before, word) in enumerate(pairwise(words), 1):
        opens_noun = before.lower() in _ARTICLES or before in _PREPOSITIONS
        if looks_third_person(word) and word.islower() and word not in _PREPOSITIONS and not opens_noun:
            positions.append(position)
    return [position for position in positions if position < len(words) - 1] or positions


def _verb_position(words: list[str], known: _Names) -> int:
    positions = _verb_positions(words)
    if len(positions) == 1:
        # "Green tea contains caffeine" and "Dogs eat bones quickly" look alike; only a known name tells them apart.
        [end] = positions
        if end == 1 or words[0].lower() in _ARTICLES or not words[end - 1].islower():
            return end
    return _end_of_known_subject(positions, words, known)


def _end_of_known_subject(ends: Sequence[int], words: list[str], known: _Names) -> int:
    if not ends:
        raise _Unreadable(f"it has no subject followed by a verb in the present tense; {_SHAPES}")
    ends = [end for end in ends if " ".join(words[:end]).lower() in (known or ())]
    if len(ends) != 1:
        raise _Ambiguous('it is unclear where the subject ends; name the subject in a sentence with "is" as well')
    return ends[0]


def _object_position(words: list[str]) -> int:
    """An object starts at its article, or else after the verb's last preposition, or else after one word."""
    for position, word in enumerate(words[1:], 1):
        if word in _ARTICLES or word in _VARIABLES:
            return position
    return max((position for position, word in enumerate(words) if word in _PREPOSITIONS), default=0) + 1


def _entity(words: list[str]) -> str:
    if len(words) == 1 and words[0] in _VARIABLES:
        return words[0]
    name = _phrase(words)
    return name if words[0] in _ARTICLES else " ".join([word.capitalize() for word in words])


def _phrase(words: list[str]) -> str:
    if not words or words == ["the"]:
        raise _Unreadable(f"a name, a verb or an attribute is missing; {_SHAPES}")
    for word in words:
        if word in _RESERVED or "," in word or word.endswith("n't"):
            raise _Unreadable(f'"{word}" is not understood there; {_SHAPES}')
        if not word[0].isalnum() or (word[0].isdigit() and word.endswith(".")):
            raise _Unreadable(f'"{word}" is not a word; remove bullets and numbering')
    return " ".join(words)
