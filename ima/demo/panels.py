"""The demo's answers as HTML: for each question, a panel from the rule book, from each model and from the prover."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from functools import partial
from itertools import islice
from logging.handlers import BufferingHandler
from typing import Any

from deduction.errors import InputError
from deduction.layout import read_document
from deduction.logic import Logic
from ima.answering.asking import OPEN_QUESTION, ask
from ima.answering.proving import prove
from ima.answering.rule_book import RuleBook
from ima.demo.markup import Warnings, notice, sentence_case, text
from ima.demo.readings import MAX_CHARACTERS, read_book, readings_list
from rulebook import Answer, SentenceReading, Step

MAX_QUESTIONS = 20
_MOST_STEPS = 100
_MOST_PROOFS = 20
_MOST_NEAR_MISSES = 3
_ALIKE = 0.7
_PROVER = "It never guesses, so it takes only plain English, such as “If someone is big then they are strong.”"
_STATUSES = {
    "denied": "The text rules it out.",
    "unprovable": "The text does not show it, so it counts as false.",
    "unknown": "The text neither shows it nor rules it out.",
    "contradictory": "The text both shows it and rules it out.",
    "undetermined": "It cannot be decided.",
    "unread": "The question could not be read.",
    "withheld": "The answer could be wrong until this is mended:",
}
_CLAIM = re.compile(r"(?:^\(?|(?<= or ))(.+?)\(([^()]+)\)(?:\)$)?")  # the network's "not big(Bob)"
_Panel = Callable[[str], str]  # of a question


def answers_html(
    models: Mapping[str, tuple[Any, Any]], theory: str, question_lines: str, logic: Logic = "closed", table: str = ""
) -> str:
    """`models` has a model and its tokenizer under each panel's title."""
    questions = [line.strip() for line in question_lines.splitlines() if line.strip()]
    if not theory.strip() or not questions:
        return notice("write some facts and rules, and at least one question")
    if len(questions) > MAX_QUESTIONS or len(question_lines) > MAX_CHARACTERS:
        return notice(f"the demo takes {MAX_QUESTIONS} questions, of {MAX_CHARACTERS:,} characters in all; ask fewer")
    try:
        book, check = read_book(theory, table, logic)
    except InputError as error:
        return notice(str(error))
    readings_list(check, warnings := Warnings())  # these warnings are on the page already

    sources: list[tuple[str, _Panel]] = [("Answer", partial(_book_panel, book, check.readings, warnings))]
    others = [(title, partial(_model_panel, *pair, book, warnings)) for title, pair in models.items()]
    notes = []
    for title, panel in [*others, ("The exact prover", partial(_prover_panel, book, warnings))]:
        if table.strip():
            notes.append(f"{title} gives no second opinion, as it takes no table.")
        elif reason := _refusal_of_text(book, models.get(title)):
            notes.append(f"{title} gives no second opinion. {_PROVER * (title not in models)} {sentence_case(reason)}")
        else:
            sources.append((title, panel))

    def section(title: str, panel: _Panel, question: str) -> str:
        try:
            body = panel(question)
        except InputError as error:  # the other questions, and the other panels, may still be answered
            body = _verdict(None, "unread", "") + notice(str(error))
        return f'<section class="panel"><h4>{text(title)}</h4>{body}</section>'

    rows = (
        f'<h3 class="question">{text(question)}</h3>'
        f'<div class="panels">{"".join(section(*source, question) for source in sources)}</div>'
        for question in questions
    )
    return "".join(rows) + "".join(f'<p class="refusal">{text(note)}</p>' for note in notes)


def _refusal_of_text(book: RuleBook, model: tuple[Any, Any] | None) -> str:
    """Why a model, or with None the prover, can answer no question about the book."""
    try:
        ask(book.text, [], *model, strict=False, logic=book.logic) if model else prove(book.text, [], logic=book.logic)
    except InputError as error:
        return str(error)
    return ""


def _book_panel(book: RuleBook, readings: Sequence[SentenceReading], warnings: Warnings, question: str) -> str:
    [answer] = book.ask(question, strict=True)
    reasons = "".join(warnings.show(one, in_full=True) for one in answer.warnings)
    if answer.status == "withheld":  # its proof is that of a guess
        return _verdict(None, answer.status, "") + reasons
    read_as = f"Read as: {answer.reading.form}." if answer.reading.form else ""
    if answer.matches is not None and answer.answer is not None and OPEN_QUESTION.match(question):
        head = _headline("matches", ", ".join(answer.matches) or "none", read_as)
    else:
        head = _verdict(answer.answer, answer.status, read_as)
    if answer.proofs:
        return head + reasons + _proof_of_each(answer)
    steps = list(dict.fromkeys((step.citation, step.finding) for step in answer.proof))
    if answer.status == "unprovable":
        steps += [("", "No sentence states or concludes it.")] * (not steps) + _near_misses(answer, readings)
    return head + reasons + _steps(steps)


def _proof_of_each(answer: Answer) -> str:
    shown = ""
    for name, proof in islice(answer.proofs.items(), _MOST_PROOFS):
        steps = [(step.citation, step.finding) for step in proof]
        shown += f'<div class="match"><h5>{text(name)}</h5>{_steps(steps)}</div>'
    if len(answer.proofs) > _MOST_PROOFS:
        shown += notice(f"these are the first {_MOST_PROOFS} of {len(answer.proofs):,} proofs; ima ask prints all")
    return shown


def _near_misses(answer: Answer, readings: Sequence[SentenceReading]) -> list[tuple[str, str]]:
    """The stated facts that look most like something that is missing, and are about the same or a like name."""

    def likeness(first: str, second: str) -> float:
        return SequenceMatcher(None, first.lower(), second.lower()).ratio()

    cited = {step.sentence for step in answer.proof}
    wanted = [one for step in answer.proof for one in step.missing] or [answer.reading.form]
    found = [
        (score, f"[{number + 1}] {one.text}", f"A near miss: it says that {fact}, and not that {missing}.")
        for number, one in enumerate(readings)
        if number not in cited and not one.form.startswith("if ")
        for fact in re.split("; | and ", one.form)
        for missing in wanted[:_MOST_STEPS]
        if fact != missing and likeness(fact.partition(" ")[0], missing.partition(" ")[0]) >= _ALIKE
        if (score := likeness(fact.partition(" ")[2], missing.partition(" ")[2])) >= _ALIKE
    ]
    return [(citation, finding) for _, citation, finding in sorted(set(found), reverse=True)[:_MOST_NEAR_MISSES]]


def _model_panel(model: Any, tokenizer: Any, book: RuleBook, warnings: Warnings, question: str) -> str:
    with _logged("ima.inference.encoding") as records:  # unknown words and truncation, which belong on the page
        [answer] = ask(book.text, question, model, tokenizer, strict=False, logic=book.logic)
    # Without its count, which the question changes, it is one warning for the whole page.
    losses = (re.sub(r"^predict: [\d,]+ ", "some ", record.getMessage()) for record in records)
    shown = "".join(map(warnings.show, [*answer.warnings, *losses]))
    status = answer.status
    if status == "unread":
        return _verdict(None, status, "") + shown
    has_probability = answer.probability is not None and status != "undetermined"
    detail = f"P(true) = {answer.probability:.2f}" if has_probability else ""
    head = _verdict(answer.answer, status, detail, is_guess=bool(shown)) + shown
    if answer.attention:
        return head + _attention(answer, book)
    return head + _steps([(step.citation, _in_english(step)) for step in answer.proof])


def _in_english(step: Step) -> str:
    claims = _CLAIM.sub(r"“\1” holds of \2", step.failed or step.concludes)
    return f"Missing: {claims}." if step.failed else f"So {claims}."


def _attention(answer: Answer, book: RuleBook) -> str:
    numbers = [number + 1 for number, _ in read_document(book.text).statements]
    header = "".join(f"<th>{number}</th>" for number in range(1, len(answer.attention) + 1))
    rows = "".join(
        f"<tr><td>[{number}] {text(sentence)}</td>{''.join(map(_weight, weights))}</tr>"
        for number, sentence, *weights in zip(numbers, answer.sentences, *answer.attention, strict=True)
    )
    hint = f"Scroll the table for all {len(answer.attention)} iterations and {len(numbers)} sentences."
    return (
        f'<h5>Attention by iteration</h5><p class="detail">{hint}</p>'
        f'<div class="attention"><table><tr><th></th>{header}</tr>{rows}</table></div>'
    )


def _weight(weight: float) -> str:
    return f'<td class="weight" style="background: rgb(59 130 246 / {0.6 * weight:.2f})">{weight:.2f}</td>'


def _prover_panel(book: RuleBook, warnings: Warnings, question: str) -> str:
    [answer] = prove(book.text, question, logic=book.logic)
    detail = "" if answer.answer is None or answer.depth is None else f"Depth {answer.depth}."
    steps = _steps([(line.citation, line.finding) for line in answer.proof])
    return _verdict(answer.answer, answer.status, detail) + "".join(map(warnings.show, answer.warnings)) + steps


def _verdict(answer: bool | None, status: str, detail: str, is_guess: bool = False) -> str:
    word = str(answer).lower() if answer is not None else status if status in ("unknown", "withheld") else "no answer"
    if is_guess and answer is not None:
        return _headline("guess", f"a guess: {word}", detail)
    meaning = _STATUSES.get(status, "") if not answer else ""  # "unprovable" is what makes a denial true
    return _headline(word, word, f"{meaning} {detail}".strip())


def _headline(style: str, words: str, detail: str) -> str:
    return f'<p class="verdict {style}">{text(words)}</p><p class="detail">{text(detail)}</p>'


def _steps(steps: Sequence[tuple[str, str]]) -> str:
    if len(steps) > _MOST_STEPS:
        steps = [("", f"The last {_MOST_STEPS} of {len(steps):,} steps; ima ask prints all."), *steps[-_MOST_STEPS:]]
    return "".join(f'<p class="step">{text(cited)} <span>{text(finding)}</span></p>' for cited, finding in steps)


@contextmanager
def _logged(name: str) -> Iterator[list[logging.LogRecord]]:
    logger, handler = logging.getLogger(name), BufferingHandler(capacity=100)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
