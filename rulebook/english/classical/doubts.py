"""Why a sentence's reading may be wrong: words that the formula drops, and pronouns that could be another's."""

import re
from collections.abc import Iterator

from rulebook.english.classical.links import roots
from rulebook.english.classical.trees import Clause, Joined, Leaf, Name, Phrase, Pronoun, Some, Tree, leaves
from rulebook.english.classical.words import INDEFINITES, LISTS, noun_key, words_key
from rulebook.english.lexicon import personhood

# A reading with one of these is still the likeliest, so `prove` warns and does not refuse.
OPEN_TO_ALTERNATIVES = "its parts can be grouped in more than one way"
LOOSE_PRONOUN = "its pronoun may stand for something else"

_NOT = r"(?:\b(?:not|never)|n't)"
_AFFIRMING = "|".join(sorted(LISTS["affirming"] | LISTS["fillers"]))
_SURE = "certain|sure|known|clear|evident|obvious|established|guaranteed|assured|a certainty|a given|given"
_HEDGED = re.compile(
    r"\b(?:may|might|could|should|Most|Few|(?:Almost|Nearly) (?:all|every)|In (?:some|most|many) cases|not all three"
    r"|(?i:probably|perhaps|usually|often|generally|typically|normally))\b"
    r"(?!(?: \w+){0,2} both\b)"
    rf"|{_NOT} (?:necessarily|always|automatically|definitely|certainly|inevitably|invariably|obviously"
    r"|(?:have|need|required|obliged) to)\b"
    r"(?!.*\b(?:both|exclusive))"
    rf"|(?:\bneed not|\bneedn't)\b(?!.*\bboth)|{_NOT} (?:{_SURE})(?= that\b)"
    rf"|^(?!(?i:{_AFFIRMING})\b)\w+ly(?=, (?!an? |who |and |\w+,? (?:and|or) ))"
    rf"|(?<=[Ii]t is )(?!{_AFFIRMING})\w+ly(?= (?:true|false|the case|so)\b)"
    r"|\b[Oo]nly(?= [A-Z]| the )"
    r"|^Only (?:one|two|three|four|five|\d+|a few|some)\b(?! of (?:the following|these|the two|[A-Z]))"
    rf"|{_NOT} (?:banned|barred|forbidden|prohibited)\b|(?<=\w )(?<!is )(?<!are )(?:every|any)(?:one|body|thing) but\b"
    rf"|{_NOT} \w+ some(?:one|body|thing)?\b"
)
_HEDGED_IN_A_QUESTION = re.compile(r"\b(?:[Mm]ust|Many|Several)\b")
_CONTRASTED = re.compile(
    r"(?i)(?:^|\b(?:all|every|any|some|no|then) |, )(others?|another)\b|(?:one|body|thing) (else)\b"
)
_LAST_ASIDE = re.compile(r", (?:which|who) [^,]*?\b(\w+)\W*$")
_WIDE_OR_NARROW = re.compile(
    r"\b(?:believe|think|thought|say|said|den(?:y|ie)|claim|hope|doubt|fear|suspect|wish|dream)(?:e?[sd])? that\b[^,]* "
    r"(?:and|or) |\w whether\b[^,]* or (?!not\b)|\w while (?:he|she|it|they)\b"
    r"|^(?!If\b|When\b)[^,]*(?:, (?:and|but) (?:he|she|it|they) \w|\w if [^,]* and )[^,]* (?:if|unless) (?!and only\b)"
    r"|^(?!.* or ).*, depending on\b"
)
_POSSIBLE = re.compile(r"^\w+s can be (?!either\b|\w+e[dn]\b)\w+\.$")
_ONE_OF_ITS_KIND = re.compile(r"^An? (?:\w+ ){1,2}is (?:(?!\w*thing)\w+ing\W*$|(?:in|at|on|near|outside|inside) the\b)")
_LEANS_ON_THE_LAST = re.compile(r"(?i)in (?:that|this|such a) case\b|then\b")
_QUALIFIES_THE_LAST = re.compile(
    r"(?i)(?:or|unless|except|(?:but )?(?:not|only) (?:if|when))\b|(?:this|that) is (?:false|untrue|not)\b"
)
_HIDDEN = {*INDEFINITES, *LISTS["logical"]}


def doubt_about(sentence: str, tree: Tree, is_question: bool) -> str:
    phrases = [leaf for leaf in leaves(tree) if isinstance(leaf, Phrase | Name)]
    if hedge := _HEDGED.search(sentence) or (is_question and _HEDGED_IN_A_QUESTION.search(sentence)):
        return f'the logic has no "{hedge[0]}"'
    for found in _CONTRASTED.finditer(sentence):
        word = (found[1] or found[2]).lower()
        if not any(word in phrase.words for phrase in phrases):
            return f'the logic has no "{word}"'
    aside = _LAST_ASIDE.search(sentence)
    if aside and not any(roots(phrase.key) & roots(words_key((aside[1],))) for phrase in phrases):
        return f'its clause that ends in "{aside[1]}" is not used'
    if _LEANS_ON_THE_LAST.match(sentence):
        return "it may hold only under the condition of the sentence before it"
    if _POSSIBLE.match(sentence):
        return 'its "can be" may mean that only some are'
    if not is_question and (_ONE_OF_ITS_KIND.match(sentence) or _concludes_of_a_stranger(tree)):
        return 'its "a" is taken for "every", and may mean "some"'
    return OPEN_TO_ALTERNATIVES if _WIDE_OR_NARROW.search(sentence) else ""


def qualifies_the_last(sentence: str, tree: Tree | None) -> bool:
    """As "Or he dives" does. The sentence before it then says less than it seems to."""
    return not isinstance(tree, Joined) and bool(_QUALIFIES_THE_LAST.match(sentence))


def _concludes_of_a_stranger(tree: Tree) -> bool:
    """ "If Ann sings, a dog barks." """
    match tree:
        case Joined("if", [condition, Clause(Some("a", Phrase()))]):
            return all(isinstance(leaf, Phrase | Name) for leaf in leaves(condition))
    return False


def has_loose_pronoun(tree: Tree | None, earlier: Tree | None) -> bool:
    """A pronoun is taken for the last subject. It may be for another subject, or for an object."""
    before: list[Leaf] = []
    for leaf in leaves(tree):
        if isinstance(leaf, Pronoun):
            has_subject = any(isinstance(other, Name | Some) for other in before)
            if any(_alternatives(leaf.word, before if has_subject else [*leaves(earlier), *before])):
                return True
        before.append(leaf)
    return False


def _alternatives(pronoun: str, before: list[Leaf]) -> Iterator[bool]:
    names = {leaf.key: leaf for leaf in before if isinstance(leaf, Name) and not leaf.words[0].endswith("'s")}
    kinds = [leaf.kind for leaf in before if isinstance(leaf, Some)]
    if Pronoun(pronoun) in before:  # it has been settled
        return
    yield len(names) > 1 and not kinds
    is_person = any(kind and personhood(kind.key[-1]) > 0.5 for kind in kinds) or (
        not kinds and any(len(name.words) == 1 and name.words[0].istitle() for name in names.values())
    )
    for verb, *rest in (leaf.words for leaf in before if isinstance(leaf, Phrase)):
        if verb == "be" or not rest:
            continue
        is_one = rest[0] in ("a", "an") and len(rest) < 4
        if pronoun == "it":
            yield is_person and is_one
        elif pronoun in ("he", "she") and not kinds:
            yield len(rest) == 1 and rest[0].istitle()
            yield verb == "have" and is_one and personhood(noun_key(rest[-1])) > 0.5


def hidden_logic(tree: Tree) -> str:
    """A phrase that is matched whole, though there is more to it: a quantifier, a clause or a variable."""
    parts = [leaf for leaf in leaves(tree) if isinstance(leaf, Phrase | Name)]
    letters = {part.words[0] for part in parts if isinstance(part, Name) and len("".join(part.words)) == 1}
    for part in parts:
        ends_openly = part.words[-1] in ("it", "them", "him") or (part.words[1:] and part.words[-1] in letters)
        if ends_openly or not _HIDDEN.isdisjoint(part.words[1:-1]):
            return " ".join(part.words[part.words[0] == "be" :])
    return ""
