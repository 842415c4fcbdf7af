"""From a paragraph to its sentences, and from a sentence to its statements."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from deduction.layout.grammar import (
    AUXILIARIES,
    LISTS,
    PREPOSITIONS,
    PRONOUNS,
    SMALL_WORDS,
    bare,
    bare_words,
    is_clause,
    is_rule,
    lacks_main_clause,
    reads_like_statement,
)
from deduction.layout.grammar import verb_count as count_verbs
from deduction.layout.page import Page, Word, joined
from deduction.sentences import sentence_spans, split_sentences

_INITIALS = re.compile(r"(?:(?:Mrs?|Ms|Dr|Prof)\. )?(?:[A-Z]\. ?)+")
_MIDDLE_INITIAL = re.compile(
    r"(^(?:[A-Z][a-z]+\.? )?|\b(?:if|then|when|unless|and|n?or) )?\b([A-Z][a-z]+)(?: [A-Z]\.)+$"
)
_RUN_ON = re.compile(r"^[a-z]{2,}[.!?][A-Z][a-z]*\W?$")
_ASKS = re.compile(r"\?[\"')\]!]*$")
_OPENS_QUESTION = re.compile(r"(?:Is|Are|Does|Can|Was|Did) (?!(?:not|is|has|can|does|and|[a-z]+s)\b)")
_ASKS_YOU = re.compile(r"(Are you|Do you|Have you|Got) ([^?]+)\?")
_THEN = re.compile(r"(?:Then|If so|If yes|If you do|If you are|In that case)(?:, | (?=you))(?:then )?")
_FRAMED = re.compile(r"([=~*-]{2,}) ?[^.]+? ?\1")
_SIGN = re.compile(r"[{\[<!=~^\\;%]+ ?[^\W\d]|' [A-Z]|(?:TODO|FIXME)\b")
_PROVISO = re.compile(r"(?i)\(?(?:but |and )?(?:unless|except|provid(?:ed|ing)|only if|[as][so] long as|if|when)\b")


def sentences_of(page: Page, words: list[Word]) -> list[list[Word]]:
    text, starts = joined(words), [0, *accumulate(len(word.text) + 1 for word in words)]
    cuts = sorted({0, len(words), *(bisect_left(starts, end) for _, end in sentence_spans(text))})
    sentences: list[list[Word]] = []
    for start, end in pairwise(cuts):
        own = words[start:end]
        is_short_form = sentences and bare(sentences[-1][-1].text) in ("excl", "incl")
        if is_short_form or (sentences and own[0].text[0].isupper() and _splits_a_name(sentences[-1], own)):
            sentences[-1] += own
        else:
            street = _street(own)
            sentences += [own[:street], own[street:]] if street else [own]
    return sentences


def _splits_a_name(left: list[Word], right: list[Word]) -> bool:
    """At the initial of "Bo K. Lee", if one side needs the other. "Ann has Plan B. Bo sings" is two."""
    text, surname = joined(left[-40:]), right[0].text
    if _INITIALS.fullmatch(text):
        return True
    name = _MIDDLE_INITIAL.search(text)
    if not name or name[2].lower() in LISTS["divisions"] | LISTS["lettered"] or bare(surname) in SMALL_WORDS:
        return False
    is_object = len(right) == 1 or right[1].text in PREPOSITIONS
    return name[1] is not None or is_object or lacks_main_clause(text)


def _street(words: list[Word]) -> int:
    """Where a sentence ends in "Elm St." and another begins, or 0."""
    for at in range(3, len(words) - 2):
        if words[at].text in ("St.", "Dr.") and words[at - 1].text.istitle() and words[at - 1].text.isalpha():
            left, right = bare_words(joined(words[:at])), bare_words(joined(words[at + 1 :]))
            if words[at + 1].text[0].isupper() and count_verbs(left) and count_verbs(right) and not is_rule(left):
                return at + 1
    return 0


def with_stop(statement: str) -> str:
    """As exactly one sentence to `split_sentences`, and so to every tokenizer."""
    statement = statement.rstrip(",;: ")
    *earlier, last = split_sentences(statement) or [statement]
    statement = " ".join(
        [*(part.rstrip(".!?") if part[-1] in ".!?" else re.sub("[.!?]", "", part) for part in earlier), last]
    )
    return statement if re.search(r"[.!?][)\]']*$", statement[-8:]) else statement + "."


def is_question(text: str) -> bool:
    return bool(_ASKS.search(text[-8:]) or (_OPENS_QUESTION.match(text) and "," not in text))


def _with_answers(sentences: Iterable[list[Word]]) -> Iterator[tuple[list[Word], str]]:
    """Each sentence and its text. "Are you a member? Then you may vote." is one rule."""
    waiting: list[Word] = []
    for words in sentences:
        text = joined(words)
        asked, then = _ASKS_YOU.fullmatch(joined(waiting)) if waiting else None, _THEN.match(text)
        if asked and (then or text.startswith("You")):
            verb = {"are you": "are ", "do you": "", "have you": "have ", "got": "have "}[asked[1].lower()]
            rest = text[then.end() :] if then else f"y{text[1:]}"
            words, text = waiting + words, f"If you {verb}{asked[2]}, {rest}"
        elif waiting:
            yield waiting, joined(waiting)
        waiting = words if _ASKS_YOU.fullmatch(text) else []
        if not waiting:
            yield words, text
    if waiting:
        yield waiting, joined(waiting)


def say_sentences(page: Page, sentences: Iterable[list[Word]]) -> None:
    for words, text in _with_answers(sentences):
        if not any(map(str.isalnum, text)):
            continue
        if is_question(text):
            page.doubt(words, "is a question among the facts, and was left out", grave=True, kind="question")
            continue
        if _FRAMED.fullmatch(text) and not reads_like_statement(text.strip("=~*- ")):
            continue
        if _SIGN.match(text):
            page.doubt(words, "opens with a sign that may make it a comment, and was left out", grave=True)
            continue
        if any(_RUN_ON.match(word.text) for word in words if len(word.text) > 4 and not word.text.isalpha()):
            page.doubt(words, "has no space after a full stop, and was read as one sentence")
        if text[0] == "(" and text.rstrip(".").endswith(")") and text.count("(") == 1:
            text = text[1:].replace(")", "")
        if page.sentences and re.match(r"(?:and|or|but|nor) (?:they|it|he|she|you|is|are|has|have|not)\b", text):
            page.doubt_earlier(-1, page.line(words[0].start), text, "was left out; join the two")
        elif page.sentences and _is_proviso(text):
            _add_proviso(page, words, text)
        else:
            page.say(words, [with_stop(clause) for clause in _clauses(page, words, text)])


def _is_proviso(text: str) -> bool:
    if not _PROVISO.match(text) or text.startswith(("If", "When", "IF", "WHEN", "But if", "And if", "But when")):
        return False
    if re.match(r"Only (?:if|when) .* (?:is|are|does|do|can|will) (?:it|he|she|they) \w", text):
        return False
    is_short = not text.startswith(("if", "when")) or count_verbs(bare_words(text)) == 1
    return is_short and lacks_main_clause(re.sub(r"(?i)^(?:but|and) ", "", text))


def _add_proviso(page: Page, words: list[Word], text: str) -> None:
    """ "Members can vote. Unless they are banned." """
    earlier = page.sentences.pop()
    start = page.text.rfind(earlier.text, 0, words[0].start)
    proviso = re.sub(r"(?i)^(?:but|and) ", "", text)
    statements = [with_stop(f"{one.rstrip('.!')} {proviso[0].lower()}{proviso[1:]}") for one in earlier.statements]
    whole = [Word("", start, start), words[-1]]
    if len(earlier.text) > 2_000:  # no real sentence; joining more would take quadratic time
        page.sentences.append(earlier)
        page.say(words, [with_stop(text)])
        return
    page.say(whole, statements)
    page.doubt(words, "is no sentence by itself, and was read as the end of the one before", grave=True)


def _clauses(page: Page, words: list[Word], text: str) -> list[str]:
    """The parts between semicolons that can stand alone. The others stay with the part before."""
    first, *parts = re.split(r" ?;+ ?", text.rstrip("; "))
    clauses = [first]
    for part in filter(None, parts):
        joint, rest = found.groups() if (found := re.match(r"(?i)(and|but|however,?) (.+)", part)) else ("", part)
        opening, before = bare(rest.split()[0]) if rest.strip() else "", bare_words(clauses[-1][-500:])
        has_conditions = any(word in ("if", "unless", "when") for word in before[1:])
        if _PROVISO.match(part) and lacks_main_clause(rest):
            clauses[-1] += f" {rest}"
        elif opening in ("otherwise", "else") or re.match(r"(?:the two|they) (?:cannot both|are mutually)", rest):
            clauses[-1] += f"; {part}"
        elif lacks_main_clause(clauses[-1][-500:]) or opening in AUXILIARIES or opening == "or" or not is_clause(rest):
            clauses[-1] += (
                f"; {part}"
                if len(rest.split()) > 1 and not joint and opening.isalpha() and _may_stand(opening)
                else f", {part}"
            )
        elif has_conditions and opening in PRONOUNS:
            clauses[-1] += f" {joint or 'and'} {rest}"
            if not joint:
                page.doubt(words, 'has a semicolon after a condition, which was read as "and"', grave=True)
        else:
            clauses.append(rest[0].upper() + rest[1:] if opening.isalpha() else rest)
    return [clause for clause in clauses if any(map(str.isalnum, clause))]


def _may_stand(opening: str) -> bool:
    """Whether a part with no verb that `grammar` knows may have one all the same, for the reader to find."""
    return opening not in AUXILIARIES and opening not in ("or", "then", "and")
