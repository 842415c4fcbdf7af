"""The demo's answers as HTML: for each question, a panel from each model and one from the prover.

Every text passes through `_text` on its way in, since any of it can hold the user's words.
"""

import html
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from logging.handlers import BufferingHandler
from typing import Any

from deduction.errors import InputError
from deduction.explanation import Explainer
from ima.ask_attention import AttentionAnswer
from ima.asking import ask
from ima.terminal import printable
from modeling_ima import ModelInputError
from modeling_ima.evidence_fc import Answer

MAX_CHARACTERS = 20_000
MAX_QUESTIONS = 20

STYLE = """
.panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(19em, 1fr)); gap: 0.8em; }
.panel { border: 1px solid var(--border-color-primary); border-radius: 8px; padding: 0.8em; }
.panel, .question { overflow-wrap: anywhere; }
.prose .panel h4 { margin: 0; }
.prose .panel .verdict { margin: 0.2em 0; font-size: 1.3em; font-weight: bold; }
.prose .panel .true { color: #16883f; }
.prose .panel .false { color: #d03030; }
.prose .panel small { display: block; margin-bottom: 0.4em; }
.prose .panel :is(table, tr, th, td) { margin: 0; border: none; padding: 0.1em 0.4em; font-size: 0.85rem; }
.prose .panel .weight { white-space: nowrap; }
.notice { border-left: 3px solid #d97706; padding-left: 0.6em; }
"""


def answers_html(models: Mapping[str, tuple[Any, Any]], theory: str, question_lines: str) -> str:
    """`models` has a model and its tokenizer under each panel's title."""
    if (size := len(theory) + len(question_lines)) > MAX_CHARACTERS:
        return _notices([f"That is {size:,} characters, over the demo's limit of {MAX_CHARACTERS:,}; use `ima ask`."])
    questions = [line.strip() for line in question_lines.splitlines() if line.strip()]
    if not theory.strip() or not questions:
        return _notices(["Write some facts and rules, and at least one question."])
    if len(questions) > MAX_QUESTIONS:
        return _notices([f"That is {len(questions)} questions, over the demo's limit of {MAX_QUESTIONS}; ask fewer."])

    sources: list[tuple[str, Callable[[str, list[str]], list[str]]]]
    sources = [*((title, partial(_model_panels, *pair)) for title, pair in models.items()), ("Prover", _prover_panels)]
    columns = []
    for title, panels in sources:
        try:
            bodies = panels(theory, questions)
        except (InputError, ModelInputError) as error:  # the others may still be able to read it
            bodies = [_refusal(error)] * len(questions)
        columns.append([f'<section class="panel"><h4>{_text(title)}</h4>{body}</section>' for body in bodies])
    return "".join(
        f'<h3 class="question">{_text(question)}</h3><div class="panels">{"".join(row)}</div>'
        for question, *row in zip(questions, *columns, strict=True)
    )


def _model_panels(model: Any, tokenizer: Any, theory: str, questions: list[str]) -> list[str]:
    with _logged("ima.encoding") as records:  # unknown words and truncation, which belong on the page
        answers: Sequence[Answer | AttentionAnswer] = ask(theory, questions, model, tokenizer)
    losses = _notices(record.getMessage().removeprefix("predict: ") for record in records)
    return [(_proof(one) if isinstance(one, Answer) else _attention(one)) + losses for one in answers]


def _proof(answer: Answer) -> str:
    steps = [
        _step(step.sentence, step.text, f"fails on {step.failed}" if step.failed else f"gives {step.concludes}")
        for step in answer.proof
    ]
    if answer.status == "unprovable" and not steps:
        steps = [_step(None, None, "No sentence states or concludes it.")]
    detail = answer.status if answer.answer is None else "from its reading of the sentences"
    return _verdict(answer.answer, detail) + "".join(steps) + _notices(answer.warnings)


def _attention(answer: AttentionAnswer) -> str:
    verdict = _verdict(answer.answer, f"P(true) = {answer.probability:.2f}")
    if not answer.attention:
        return verdict
    header = "".join(f"<th>{number}</th>" for number in range(1, len(answer.attention) + 1))
    rows = "".join(
        f"<tr><td>{_text(sentence)}</td>{''.join(map(_weight, weights))}</tr>"
        for sentence, *weights in zip(answer.sentences, *answer.attention, strict=True)
    )
    return f"{verdict}<table><tr><th>Attention by iteration</th>{header}</tr>{rows}</table>"


def _weight(weight: float) -> str:
    return f'<td class="weight" style="background: rgb(59 130 246 / {0.8 * weight:.2f})">{weight:.2f}</td>'


def _prover_panels(theory: str, questions: list[str]) -> list[str]:
    explainer = Explainer(theory)
    clashes = [f"The theory both proves and denies that {clause}." for clause in explainer.contradictions[:5]]

    def panel(question: str) -> str:
        try:
            (answer, depth, status), lines, unknown = explainer.explain(question)
        except InputError as error:
            return _refusal(error)
        notices = _notices([*clashes, *(f'The theory never mentions "{word}".' for word in unknown)])
        detail = status if answer is None else f"exact, at depth {depth}"
        return _verdict(answer, detail) + "".join(_step(*line) for line in lines) + notices

    return [panel(question) for question in questions]


def _verdict(answer: bool | None, detail: str) -> str:
    word = "no answer" if answer is None else str(answer).lower()
    return f'<p class="verdict {word}">{word}</p><small>{_text(detail)}</small>'


def _step(sentence: int | None, text: str | None, finding: str) -> str:
    quoted = "" if sentence is None else f"[{sentence + 1}] {text}"
    return f"<p>{_text(quoted)}<small><i>{_text(finding)}</i></small></p>"


def _refusal(error: Exception) -> str:
    return _verdict(None, "cannot read this") + _notices([str(error)])


def _notices(messages: Iterable[str]) -> str:
    return "".join(f'<p class="notice">{_text(message)}</p>' for message in messages)


def _text(text: str) -> str:
    return html.escape(printable(text))


@contextmanager
def _logged(name: str) -> Iterator[list[logging.LogRecord]]:
    logger, handler = logging.getLogger(name), BufferingHandler(capacity=100)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
