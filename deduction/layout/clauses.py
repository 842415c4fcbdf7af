"""From a paragraph to its sentences, and from a sentence to its statements."""

import re
from bisect import bisect_left
from itertools import accumulate, pairwise

from deduction.layout import grammar
from deduction.layout.grammar import AUXILIARIES, LISTS, SMALL_WORDS, bare, bare_words, lacks_main_clause, verb_count
from deduction.layout.page import Block, Page, Word
from deduction.sentences import sentence_spans, split_sentences

_INITIALS = re.compile(r"(?:(?:Mrs?|Ms|Dr|Prof)\. )?(?:[A-Z]\. ?)+")
_MIDDLE_INITIAL = re.compile(r"(^(?:[A-Z][a-z]+\.? )?|\b(?:if|then|when|unless|and|or) )?\b([A-Z][a-z]+)(?: [A-Z]\.)+$")
_STREET = re.compile(r"(?<=[a-z]) (?:St|Dr)\.(?= [A-Z])")
_QUESTION = re.compile(r".*\?[\"')\]!]*|(?:Is|Are|Does|Can|Was|Did) (?!(?:not|is|has|can|does|and|[a-z]+s)\b)[^,]*")
_ASKS_YOU = re.compile(r"(Are you|Do you|Have you|Got) ([^?]+)\?")
_ANSWER = re.compile(
    r" (?:(?:Then|If so|If yes|If you do|If you are|In that case)(?:, | (?=you))(?:then )?|(?=You))(.+)"
)
_SIGN = re.compile(r"[{\[<!=~^\\;%]+ ?[^\W\d]|' [A-Z]|(?:TODO|FIXME)\b")
_PROVISO = re.compile(
    r"\(?(?:(?i:but|and) )?((?:(?i:unless|except|provid(?:ed|ing)|only if|[as][so] long as)|if|when)\b.*)"
)
_LONGEST_SENTENCE = 2_000  # joining more to it would take quadratic time


def sentences_of(paragraph: Block) -> list[Block]:
    words, text = paragraph.words, paragraph.text
    starts = [0, *accumulate(len(word.text) + 1 for word in words)]
    ends = [end for start, stop in sentence_spans(text) for end in (_street(text, start, stop), stop)]
    sentences: list[Block] = []
    for start, end in pairwise(sorted({0, len(words), *(bisect_left(starts, end) for end in ends)})):
        sentence = Block(words[start:end])
        if sentences and _goes_on(Block(sentences[-1].words[-40:]), sentence):
            sentences[-1].words += sentence.words
        else:
            sentences.append(sentence)
    return sentences


def _goes_on(left: Block, right: Block) -> bool:
    """At the initial of "Bo K. Lee", if one side needs the other. "Ann has Plan B. Bo sings" is two sentences."""
    if bare(left.last) in ("excl", "incl") or (right.first[0].isupper() and _INITIALS.fullmatch(left.text)):
        return True
    if (asked := _ASKS_YOU.fullmatch(left.text)) or bare(right.text) in ("and", "or"):
        return not asked or bool(_ANSWER.match(f" {right.text}"))
    name = right.first[0].isupper() and bare(right.first) not in SMALL_WORDS and _MIDDLE_INITIAL.search(left.text)
    if not name or name[2].lower() in LISTS["divisions"] | LISTS["lettered"]:
        return False
    is_object = len(right.words) == 1 or right.words[1].text in grammar.PREPOSITIONS
    return name[1] is not None or is_object or lacks_main_clause(left.text)


def _street(text: str, start: int, end: int) -> int:
    """Where one sentence ends in "Elm St." and another begins, or else `end`."""
    if street := _STREET.search(text, start, end):
        left, right = text[start : street.start()], bare_words(text[street.end() : end])
        is_fact = verb_count(bare_words(left)) and not grammar.is_rule(bare_words(left))
        return street.end() if left.split()[-1].istitle() and is_fact and verb_count(right) else end
    return end


def with_stop(statement: str) -> str:
    """As exactly one sentence to `split_sentences`, and so to every tokenizer."""
    statement = statement.rstrip(",;: ")
    *earlier, last = split_sentences(statement) or [statement]
    unstopped = (part.rstrip(".!?") if part[-1] in ".!?" else re.sub("[.!?]", "", part) for part in earlier)
    return " ".join([*unstopped, last if grammar.has_stop(last) else f"{last}."])


def say_sentence(page: Page, sentence: Block) -> None:
    text = sentence.text
    if (asked := _ASKS_YOU.match(text)) and (answer := _ANSWER.match(text, asked.end())):
        verb = {"Are you": "are ", "Do you": ""}.get(asked[1], "have ")  # "Are you a member? Then you may vote."
        text = f"If you {verb}{asked[2]}, {grammar.uncapitalised(answer[1])}"
    if re.fullmatch(r"\([^()]*\)\.*", text):
        text = text[1:].replace(")", "")
    if not any(map(str.isalnum, text)):
        return
    if re.search(r"(?<!\S)[a-z]{2,}[.!?][A-Z][a-z]*\W?(?!\S)", text):
        page.doubt(sentence, "has no space after a full stop, and was read as one sentence")
    if _QUESTION.fullmatch(text):
        page.doubt(sentence, "is a question among the facts, and was left out", grave=True, kind="question")
    elif _SIGN.match(text):
        page.doubt(sentence, "opens with a sign that may make it a comment, and was left out", grave=True)
    elif page.sentences and re.match(r"(?:and|or|but|nor) (?:they|it|he|she|you|is|are|has|have|not)\b", text):
        page.doubt_last_sentence(sentence, "was left out; join the two")
    elif page.sentences and len(page.sentences[-1].text) < _LONGEST_SENTENCE and (proviso := _proviso(text)):
        earlier = page.sentences.pop()  # "Members can vote. Unless they are banned."
        both = Word("", page.text.rfind(earlier.text, 0, sentence.words[0].start), sentence.words[-1].end)
        page.say(both, [with_stop(f"{statement.rstrip('.!')} {proviso}") for statement in earlier.statements])
        page.doubt(sentence, "is no sentence by itself, and was read as the end of the one before", grave=True)
    else:
        page.say(sentence, [with_stop(clause) for clause in _clauses(page, sentence, text)])


def _proviso(text: str) -> str:
    """The text as the end of a sentence, if it is a condition with no main clause."""
    found = _PROVISO.match(text)
    is_inverted = re.match(r"Only if .* (?:is|are|does|do|can|will) (?:it|he|she|they) \w", text)
    if not found or is_inverted or text.startswith(("But if", "But when", "And if")):
        return ""
    is_short = not text.startswith(("if", "when")) or verb_count(bare_words(text)) == 1
    return grammar.uncapitalised(found[1]) if is_short and lacks_main_clause(found[1]) else ""


def _clauses(page: Page, sentence: Block, text: str) -> list[str]:
    """The parts between semicolons that can stand alone. The others stay with the part before."""
    first, *parts = re.split(r" ?;[; ]*", text.rstrip("; "))
    clauses = [first]
    for part in parts:
        rest = re.sub(r"(?i)^(?:and|but|however,?) ", "", part)
        opening, before = grammar.opening(rest), clauses[-1][-500:]
        continues = opening in AUXILIARIES or opening in ("or", "then")
        if _PROVISO.match(part) and lacks_main_clause(rest):
            clauses[-1] += f" {rest}"
        elif opening in ("otherwise", "else") or re.match(r"(?:the two|they) (?:cannot both|are mutually)", rest):
            clauses[-1] += f"; {part}"
        elif lacks_main_clause(before) or continues or not grammar.is_clause(rest):
            # It may have a verb all the same, for the reader to find.
            clauses[-1] += f"; {part}" if " " in rest and rest == part and not continues else f", {part}"
        elif opening in grammar.PRONOUNS and re.search(r"(?i) (?:if|unless|when) ", before):
            clauses[-1] += f" and {part}" if rest == part else f" {part}"
            if rest == part:
                page.doubt(sentence, 'has a semicolon after a condition, which was read as "and"', grave=True)
        else:
            clauses.append(grammar.capitalised(rest) if opening.isalpha() else rest)
    return [clause for clause in clauses if any(map(str.isalnum, clause))]
