"""Asking a model about a theory, with the evidence for each answer."""

import os
from collections.abc import Sequence
from typing import Any

from deduction.errors import InputError
from ima.ask_attention import AttentionAnswer, attention_answers
from ima.checkpoints import load
from ima.ready import ready_checkpoint
from modeling_ima.evidence_fc import Answer


def checkpoint(model: Any = None, tokenizer: Any = None) -> tuple[Any, Any]:
    if model is None:
        return ready_checkpoint()
    if isinstance(model, str | os.PathLike):
        return load(model)
    if tokenizer is None:
        raise InputError("a loaded model needs its tokenizer; pass both, or the checkpoint's path")
    return model, tokenizer


def ask(
    context: str, questions: str | Sequence[str], model: Any = None, tokenizer: Any = None
) -> list[Answer] | list[AttentionAnswer]:
    """An answer for each question, from the ready IMA-FC unless `model` is a path, a Hub id or a loaded model.

    IMA-FC gives a proof and warnings. Any other classifier gives P(true) and, if it has one, its attention over
    the sentences at each iteration. Printing an answer shows its evidence.
    """
    model, tokenizer = checkpoint(model, tokenizer)
    questions = [questions] if isinstance(questions, str) else list(questions)
    if hasattr(model, "explain"):
        return model.explain(tokenizer, context, questions)
    return attention_answers(model, tokenizer, context, questions)
