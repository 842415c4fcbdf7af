"""Asking a model about a theory, with the evidence for each answer."""

import inspect
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from deduction.answers import Answer, SentenceReading, Step
from deduction.errors import InputError
from deduction.layout import Document, Doubt, plain_question
from deduction.layout.document import listed
from deduction.layout.meaning import Doubts
from deduction.layout.page import quoted
from deduction.logic import Logic, check_logic
from ima.answering.answers import Answers, network_finding, strictly
from ima.answering.rule_book import RULEBOOK, RuleBook, checked_document, is_reader
from ima.support.errors import as_input_errors

OPEN_QUESTION = re.compile(r"(?i)^\W*(?:(?:to|for|in|at|by|with|from) )?(?:who|whom|whose|which|what|why|how)\b")


@as_input_errors()
def ask(
    context: str,
    questions: str | Sequence[str],
    model: Any = None,
    tokenizer: Any = None,
    trust_remote_code: bool = False,
    *,
    facts: Any = None,
    strict: bool = True,
    exceptions: bool = True,
    logic: Logic = "closed",
) -> Answers:
    """An answer for each question, with its proof and its warnings, as `RuleBook(context).ask(questions)` gives.

    Another `model`, as a name, a path, a Hub id or loaded, answers by itself: an IMA-FC with its own reading's proof,
    an IMA-WM with the sentences that wrote its memory, and any other classifier with P(true) and its attention.
    An answer that a doubt could change is withheld, unless `strict` is false.
    Printing an answer shows its evidence.
    In the open and the classical `logic`, an undecided question has the answer None and the status "unknown".
    """
    check_logic(logic)
    questions = listed(questions, "question")
    if model is None or is_reader(model, RULEBOOK):
        return RuleBook(context, exceptions=exceptions, logic=logic).ask(questions, facts, strict=strict)

    from ima.answering.attention import attention_answers
    from ima.answering.memory_answers import memory_answers
    from ima.inference.classifier import model_and_tokenizer

    document = checked_document(context)
    if facts is not None:
        raise InputError("a network takes no table of facts; leave out the model, or the facts")
    model, tokenizer = model_and_tokenizer(model, tokenizer, trust_remote_code)
    if logic != "closed" and model.config.num_labels == 2:
        remedy = "leave out the model, or train one on three-way data"
        raise InputError(f'this model has two labels, and the {logic} logic has "unknown" too; {remedy}')

    question_doubts: list[list[Doubt]] = [[] for _ in questions]
    plain = list(map(plain_question, questions, question_doubts))
    doubts = Doubts(document)

    def with_doubts(answer: Answer, question: str, asked: str, found: list[Doubt]) -> Answer:
        if OPEN_QUESTION.match(asked):
            why = f"the question {quoted(question)} is not a yes-or-no question, and a network answers no other kind"
            return replace(answer, question=question, answer=None, status="unread", proof=(), warnings=(why,))
        if any(doubt.grave for doubt in found):
            answer = replace(answer, answer=None, status="unread", proof=())
        more = (f"the question {quoted(question)} {doubt.reason}" for doubt in found)
        warnings = dict.fromkeys([*doubts.about(asked), *answer.warnings, *more])
        return replace(answer, question=question, warnings=tuple(warnings))

    by_model_type = {"ima_wm": memory_answers, "ima-fc": _forward_chaining_answers}
    given = by_model_type.get(model.config.model_type, attention_answers)(model, tokenizer, document, plain)
    answers = map(with_doubts, given, questions, plain, question_doubts)
    return Answers(map(strictly, answers) if strict else answers)


def _forward_chaining_answers(model: Any, tokenizer: Any, document: Document, questions: list[str]) -> list[Answer]:
    """A checkpoint carries its own types, and an earlier one's code can cite only the statements that it was given."""
    takes_sources = "sources" in inspect.signature(model.explain).parameters
    sources = [(number, *document.sentences[number][:2]) for number, _ in document.statements]
    return [
        Answer(
            found.question,
            found.answer,
            found.status,
            tuple(Step(network_finding(step.concludes, step.failed), **vars(step)) for step in found.proof),
            found.warnings,
            reading=SentenceReading(**vars(found.reading)),
            answerer="ima-fc",
        )
        for found in model.explain(tokenizer, document.text, questions, *([sources] if takes_sources else []))
    ]
