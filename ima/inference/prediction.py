"""P(true) for many questions, reading each distinct context once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from deduction.errors import InputError
from deduction.layout.document import listed
from ima.data.table import QuestionTable
from ima.inference.batching import PAIRS, SENTENCES, inference_plan
from ima.inference.classifier import output_of
from ima.inference.encoding import Encoder, make_encoder, report_losses
from ima.inference.labels import label_columns, of_true
from ima.support.errors import as_input_errors


@contextmanager
def evaluating(model: Any) -> Iterator[None]:
    was_training = model.training
    try:
        with torch.no_grad():
            model.eval()
            yield
    finally:
        model.train(was_training)


@as_input_errors()
def predict(
    model: Any,
    tokenizer: Any,
    contexts: str | Sequence[str],
    questions: str | Sequence[str],
    batch_size: int | None = None,
) -> np.ndarray:
    """P(true) for each pair of context and question. A single context serves all the questions."""
    if not hasattr(model, "config") or not callable(tokenizer):
        given = f"{type(model).__name__} and {type(tokenizer).__name__}"
        raise InputError(f"the model and tokenizer are of types {given}; give the pair that ima.load returns")
    questions = listed(questions, "question")
    contexts = [contexts] * len(questions) if isinstance(contexts, str) else listed(contexts, "context")
    if len(contexts) != len(questions):
        raise InputError(f"{len(contexts)} contexts for {len(questions)} questions; give one each, or one string")
    table, order = QuestionTable.from_pairs(contexts, questions)
    encoder = make_encoder(model, tokenizer, table)
    probabilities = np.empty(len(table), np.float32)
    probabilities[order] = of_true(predict_rows(model, encoder, batch_size))
    report_losses(encoder.counts(), "predict")
    return probabilities


def predict_rows(model: Any, encoder: Encoder, batch_size: int | None = None, accelerator: Any = None) -> np.ndarray:
    """P(true) for each row of the encoder's table or, from a model with three labels, P(false, true, unknown).

    Processes share the batches, and each gets the whole result.
    """
    if batch_size is not None and (not isinstance(batch_size, int | np.integer) or batch_size < 1):
        raise InputError(f"the batch size is {batch_size!r}; use a whole number of at least 1")
    rank, processes = (accelerator.process_index, accelerator.num_processes) if accelerator else (0, 1)
    bare = accelerator.unwrap_model(model) if accelerator else model
    room = 1 if bare.device.type == "cpu" else 16  # a CPU wants batches that fit its cache, a GPU few launches
    scale = max(room, getattr(bare, "batch_scale", 1))
    plan = inference_plan(encoder.table, batch_size or scale * encoder.batch_size, scale * PAIRS, room * SENTENCES)
    columns = label_columns(bare.config, type(bare).__name__)

    probabilities = torch.zeros(len(encoder.table), *np.shape(columns), device=bare.device)
    with evaluating(model):
        for first in range(0, len(plan), processes):
            # Sharded weights need every process in every pass, so one with no batch left repeats a row.
            has_batch = first + rank < len(plan)
            rows = plan[first + rank] if has_batch else plan[rank % len(plan)][:1]
            logits = output_of(model(**encoder(rows)), "logits")
            if has_batch:
                probabilities[torch.from_numpy(rows).to(bare.device)] = logits.float().softmax(-1)[:, columns]
    return (accelerator.reduce(probabilities, "sum") if processes > 1 else probabilities).cpu().numpy()
