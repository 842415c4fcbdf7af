"""Users' texts on their way to a model or the prover: checked, laid out, and with what is in doubt."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from deduction.errors import InputError
from deduction.layout import Doubt, plain_question, plain_text
from deduction.layout.document import MAX_WORD_CHARACTERS, is_clean
from deduction.problem import Problem
from deduction.sentences import sentence_spans
from ima.data import Data
from ima.data.table import QuestionTable
from ima.support.errors import TextError, check_length
from ima.support.terminal import printable

log = logging.getLogger(__name__)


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
                if row := next((row for row in questions if error.text in (*texts, row.text)), None):
                    raise InputError(f"{data.name}, row {row.id}: {error}") from None
        raise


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
    annotated.update(row.text for problem in problems for row in problem.questions if row.question_form)
    contexts = [text if text in annotated else context(text) for text in table.contexts]
    questions = [text if text in annotated else question(text) for text in table.questions]
    new = replace(table, contexts=contexts, questions=questions)
    if not for_targets or (contexts == table.contexts and questions == table.questions):
        return new
    new_context = dict(zip(table.contexts, contexts, strict=True))
    new_question = dict(zip(table.questions, questions, strict=True))
    # A proof gives sentences by number, so it is no guide once some have been joined, split or left out.
    stale = {old for old, text in new_context.items() if len(sentence_spans(old)) != len(sentence_spans(text))}
    proofs = {at: proof for at, proof in table.proofs.items() if table.contexts[table.context_index[at]] not in stale}
    if dropped := len(table.proofs) - len(proofs):
        log.warning("warning: layout renumbered the sentences behind %d of the data's proofs; those go unused", dropped)

    def with_new_texts(problem: Problem) -> Problem:
        rows = [row._replace(text=new_question.get(row.text, row.text)) for row in problem.questions]
        rows = [row._replace(proof=None) for row in rows] if problem.context in stale else rows
        return problem._replace(context=new_context.get(problem.context, problem.context), questions=rows)

    return replace(new, proofs=proofs, problems=[with_new_texts(problem) for problem in problems])
