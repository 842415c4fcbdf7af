"""The demo's answers as HTML: for each question, a panel from the rule book, from each model and from the prover."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import islice
from logging.handlers import BufferingHandler
from typing import Any

from deduction.answers import Answer, Step
from deduction.errors import InputError
from deduction.layout import read_document
from deduction.logic import Logic
from ima.answering.asking import OPEN_QUESTION, ask
from ima.answering.proving import prove
from ima.answering.rule_book import RuleBook
from ima.demo.readings import MAX_CHARACTERS, Warnings, notice, read_book, readings_list, sentence_case, text

MAX_QUESTIONS = 20
_MOST_STEPS, _MOST_PROOFS, _MOST_NEAR_MISSES = 100, 20, 3
_ALIKE = 0.7
_PROVER = "The exact prover"
_PROVER_HINT = "It never guesses, so it takes only plain English, such as “If someone is big then they are strong.”"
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
_Asker = Callable[[list[str]], Sequence[Answer]]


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

    others: dict[str, _Asker] = {
        title: partial(ask, theory, model=model, tokenizer=tokenizer, strict=False, logic=logic)
        for title, (model, tokenizer) in models.items()
    }
    others[_PROVER] = partial(prove, theory, logic=logic)
    refusals = {title: reason for title, asker in others.items() if (reason := _refusal(title, asker, table))}
    askers = [("Answer", book.ask), *((title, asker) for title, asker in others.items() if title not in refusals)]
    page = ""
    for question in questions:
        panels = "".join(
            f'<section class="panel"><h4>{text(title)}</h4>{_panel(asker, question, book, warnings)}</section>'
            for title, asker in askers
        )
        page += f'<h3 class="question">{text(question)}</h3><div class="panels">{panels}</div>'
    return page + "".join(f'<p class="refusal">{text(reason)}</p>' for reason in refusals.values())


def _refusal(title: str, asker: _Asker, table: str) -> str:
    """Why a model or the prover can answer no question about the text."""
    if table.strip():
        return f"{title} gives no second opinion, as it takes no table."
    try:
        asker([])
    except InputError as error:
        hint = _PROVER_HINT if title == _PROVER else ""
        return f"{title} gives no second opinion. {hint} {sentence_case(str(error))}"
    return ""


def _panel(asker: _Asker, question: str, book: RuleBook, warnings: Warnings) -> str:
    # A network logs its unknown words and truncation, which belong on the page.
    logger, losses = logging.getLogger("ima.inference.encoding"), BufferingHandler(capacity=100)
    logger.addHandler(losses)
    try:
        [answer] = asker([question])
    except InputError as error:  # the other questions, and the other panels, may still be answered
        return _verdict(Answer(question, None, "unread")) + notice(str(error))
    finally:
        logger.removeHandler(losses)
    # Without its count, which the question changes, a loss is one warning for the whole page.
    messages = [*answer.warnings, *(re.sub(r"^predict: [\d,]+ ", "some ", loss.getMessage()) for loss in losses.buffer)]
    reasons = "".join(warnings.show(message, in_full=answer.answerer == "rulebook") for message in messages)
    has_evidence = answer.status not in ("withheld", "unread")  # a withheld answer's proof is that of a guess
    return _verdict(answer, is_warned=bool(messages)) + reasons + (_evidence(answer, book) if has_evidence else "")


def _verdict(answer: Answer, is_warned: bool = False) -> str:
    style = words = answer.label if answer.label in ("true", "false", "unknown", "withheld") else "no answer"
    meaning = "" if answer.answer else _STATUSES.get(answer.status, "")  # "unprovable" is what makes a denial true
    detail = ""
    if answer.answerer == "prover":
        detail = "" if answer.answer is None or answer.depth is None else f"Depth {answer.depth}."
    elif answer.answerer == "rulebook":
        detail = f"Read as: {answer.reading.form}." if answer.reading.form and answer.status != "withheld" else ""
        if answer.matches is not None and answer.answer is not None and OPEN_QUESTION.match(answer.question):
            style, words, meaning = "matches", ", ".join(answer.matches) or "none", ""
    else:
        if answer.probability is not None and answer.status not in ("unread", "undetermined"):
            detail = f"P(true) = {answer.probability:.2f}"
        if is_warned and answer.answer is not None:
            style, words, meaning = "guess", f"a guess: {words}", ""
    return f'<p class="verdict {style}">{text(words)}</p><p class="detail">{text(f"{meaning} {detail}".strip())}</p>'


def _evidence(answer: Answer, book: RuleBook) -> str:
    if answer.attention:
        return _attention(answer, book)
    if answer.proofs:
        first = islice(answer.proofs.items(), _MOST_PROOFS)
        shown = "".join(f'<div class="match"><h5>{text(name)}</h5>{_steps(proof)}</div>' for name, proof in first)
        more = f"these are the first {_MOST_PROOFS} of {len(answer.proofs):,} proofs; ima ask prints all"
        return shown + (notice(more) if len(answer.proofs) > _MOST_PROOFS else "")
    if answer.answerer == "rulebook" and answer.status == "unprovable":
        return _steps([*(answer.proof or [Step("No sentence states or concludes it.")]), *_near_misses(answer, book)])
    return _steps(answer.proof if answer.answerer in ("rulebook", "prover") else list(map(_in_english, answer.proof)))


def _near_misses(answer: Answer, book: RuleBook) -> list[Step]:
    """The stated facts that look most like something that is missing, and are about the same or a like name."""

    def likeness(first: str, second: str) -> float:
        return SequenceMatcher(None, first.lower(), second.lower()).ratio()

    cited = {step.sentence for step in answer.proof}
    wanted = [missing for step in answer.proof for missing in step.missing] or [answer.reading.form]
    scores = {
        Step(f"A near miss: it says that {fact}, and not that {missing}.", number, reading.text, number + 1): score
        for number, reading in enumerate(book.readings)
        if number not in cited and not reading.form.startswith("if ")
        for fact in re.split("; | and ", reading.form)
        for missing in wanted[:_MOST_STEPS]
        if fact != missing and likeness(fact.partition(" ")[0], missing.partition(" ")[0]) >= _ALIKE
        if (score := likeness(fact.partition(" ")[2], missing.partition(" ")[2])) >= _ALIKE
    }
    return sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_NEAR_MISSES]


def _in_english(step: Step) -> Step:
    claims = _CLAIM.sub(r"“\1” holds of \2", step.failed or step.concludes)
    return Step(f"Missing: {claims}." if step.failed else f"So {claims}.", step.sentence, step.text, step.line)


def _attention(answer: Answer, book: RuleBook) -> str:
    numbers = [number + 1 for number, _ in read_document(book.text).statements]
    header = "".join(f"<th>{number}</th>" for number in range(1, len(answer.attention) + 1))
    cell = '<td class="weight" style="background: rgb(59 130 246 / calc(0.6 * {0:.2f}))">{0:.2f}</td>'
    rows = "".join(
        f"<tr><td>[{number}] {text(sentence)}</td>{''.join(map(cell.format, weights))}</tr>"
        for number, sentence, *weights in zip(numbers, answer.sentences, *answer.attention, strict=True)
    )
    hint = f"Scroll the table for all {len(answer.attention)} iterations and {len(numbers)} sentences."
    return (
        f'<h5>Attention by iteration</h5><p class="detail">{hint}</p>'
        f'<div class="attention"><table><tr><th></th>{header}</tr>{rows}</table></div>'
    )


def _steps(steps: Sequence[Step]) -> str:
    lines = list(dict.fromkeys(f"{text(step.citation)} <span>{text(step.finding)}</span>" for step in steps))
    if len(lines) > _MOST_STEPS:
        lines = [f"The last {_MOST_STEPS} of {len(lines):,} steps; ima ask prints all.", *lines[-_MOST_STEPS:]]
    return "".join(f'<p class="step">{line}</p>' for line in lines)
