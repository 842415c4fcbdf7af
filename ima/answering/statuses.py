"""Three answers from a model that explains itself, whose logits have only two."""

from typing import Any

import numpy as np

from deduction.layout import read_document
from deduction.logic import Logic
from deduction.problem import UNKNOWN
from ima.answering.asking import three_way_book
from ima.data.table import QuestionTable


def answers_by_status(
    model: Any, tokenizer: Any, table: QuestionTable, logic: Logic
) -> tuple[np.ndarray, dict[str, int]]:
    """As `predict_rows`, with how many questions got no answer, and so count as unknown, and how many a warning."""
    labels, counts = [], {"unanswered": 0, "warned": 0}
    for context, problem in zip(table.contexts, table.problems, strict=True):
        book = three_way_book(model, tokenizer, read_document(context), logic)
        for answer in (book.answer(question.text, evidence=False) for question in problem.questions):
            labels.append(UNKNOWN if answer.answer is None else answer.answer)
            counts["unanswered"] += answer.answer is None and answer.status != "unknown"
            counts["warned"] += bool(answer.warnings)
    return np.eye(3)[np.array(labels, int)], counts
