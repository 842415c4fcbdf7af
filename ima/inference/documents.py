"""Users' texts on their way to a model or the prover: checked, laid out, and with what is in doubt."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from deduction.errors import InputError
from deduction.layout import Doubt, plain_question, plain_text
from deduction.layout.document import MAX_WORD_CHARACTERS, is_clean
from deduction.problem import Problem
from deduction.sentences import sentence_spans
from ima.data import Data
from ima.data.table import QuestionTable
from ima.support.terminal import printable

log = logging.getLogger(__name__)

MAX_TEXT_CHARACTERS = 1_000_000


class TextError(InputError):
    """About one context or question, by which `naming_the_row` can find its row."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


@contextmanager
def naming_the_row(datasets: Iterable[Data]) -> Iterator[None]:
    """A table keeps no ids, so the data is read again, on this path alone."""
    try:
        yield
    except TextError as error:
        for data in datasets:
            for _, context, questions, *_ in data.problems():
                texts = {context}
                with suppress(InputError):
                    texts.add(plain_text(context, []))
                if row := next((one for one in questions if error.text in (*texts, one.text)), None):
                    raise InputError(f"{data.name}, row {row.id}: {error}") from None
        raise


def check_length(text: Any, kind: str) -> None:
    if isinstance(text, str) and len(text) > MAX_TEXT_CHARACTERS:
        raise TextError(
            f"the {kind} that starts {text[:40]!r} has {len(text):,} characters, "
            f"over the limit of {MAX_TEXT_CHARACTERS:,}; split it",
            text,
        )


def laid_out(table: QuestionTable, for_targets: bool = False) -> QuestionTable:
    """The table with each text as plain sentences. Its problems stay raw, unless targets are to be made of them."""
    doubts: list[Doubt] = []

    def plain(text: str, kind: str, step: Callable[[str, list[Doubt]], str]) -> str:
        check_length(text, kind)
        try:
            return step(text, doubts)
        except InputError as error:
            raise TextError(str(error), text) from None

    def context(text: str) -> str:
        if not (sentences := plain(text, "context", plain_text)) and text.strip():
            raise TextError(f"the context that starts {text[:40]!r} has no facts or rules; give at least one", text)
        return sentences

    def question(text: str) -> str:
        if not (sentence := plain(text, "question", plain_question)).strip():
            raise TextError(f"the question is empty: {text[:40]!r}; give a statement or a yes-or-no question", text)
        return sentence

    # Questions are short and many, so one look at them all is quicker.
    every = "\n".join(table.questions)
    are_clean = every.count(".") == every.count("\n") + 1 == len(table.questions) and is_clean(every)
    are_short = max(map(len, table.questions), default=0) < MAX_WORD_CHARACTERS
    table = rewritten(table, context, str if are_clean and are_short else question, for_targets)
    if doubts:
        count = f"{len(doubts):,} places in the texts are" if doubts[1:] else "a place in the texts is"
        log.warning("warning: %s in doubt; `ima ask` names each. The first: %s", count, printable(str(doubts[0])))
    return replace(table, is_laid_out=True)


def rewritten(
    table: QuestionTable, context: Callable[[str], str], question: Callable[[str], str], for_targets: bool
) -> QuestionTable:
    """For targets, a text with logical forms stays as it is, since they count its characters."""
    problems = table.problems if for_targets else []
    annotated = {problem.context for problem in problems if problem.context_forms}
    annotated.update(one.text for problem in problems for one in problem.questions if one.question_form)
    contexts, context_changes = _changed(table.contexts, context, annotated)
    questions, question_changes = _changed(table.questions, question, annotated)
    if problems and (context_changes or question_changes):
        table = replace(table, problems=[_problem(one, context_changes, question_changes) for one in problems])
    new = replace(table, contexts=contexts, questions=questions)
    return _without_stale_proofs(new, table.contexts) if for_targets and table.proofs and context_changes else new


def _without_stale_proofs(table: QuestionTable, originals: list[str]) -> QuestionTable:
    """A proof gives sentences by number, so it is no guide once some have been joined, split or left out."""
    renumbered = {
        new
        for old, new in zip(originals, table.contexts, strict=True)
        if old != new and len(sentence_spans(old)) != len(sentence_spans(new))
    }
    proofs = {
        row: one for row, one in table.proofs.items() if table.contexts[table.context_index[row]] not in renumbered
    }
    if dropped := len(table.proofs) - len(proofs):
        log.warning("warning: layout renumbered the sentences behind %d of the data's proofs; those go unused", dropped)
    problems = [
        one._replace(questions=[q._replace(proof=None) for q in one.questions]) if one.context in renumbered else one
        for one in table.problems
    ]
    return replace(table, proofs=proofs, problems=problems)


def _changed(texts: Iterable[str], change: Callable[[str], str], kept: set[str]) -> tuple[list[str], dict[str, str]]:
    new = [text if text in kept else change(text) for text in texts] if kept else list(map(change, texts))
    return new, {} if new == texts else dict(zip(texts, new, strict=True))


def _problem(problem: Problem, contexts: Mapping[str, str], questions: Mapping[str, str]) -> Problem:
    return problem._replace(
        context=contexts.get(problem.context, problem.context),
        questions=[one._replace(text=questions.get(one.text, one.text)) for one in problem.questions],
    )
