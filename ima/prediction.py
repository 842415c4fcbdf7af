"""P(true) for many questions, reading each distinct context once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from deduction.errors import InputError
from ima.batching import inference_plan
from ima.encoding import Encoder, make_encoder, report_losses
from ima.table import QuestionTable


def predict(
    model: Any,
    tokenizer: Any,
    contexts: str | Sequence[str],
    questions: str | Sequence[str],
    batch_size: int | None = None,
) -> np.ndarray:
    """P(true) for each pair of context and question. A single context serves all the questions."""
    questions = [questions] if isinstance(questions, str) else list(questions)
    contexts = [contexts] * len(questions) if isinstance(contexts, str) else list(contexts)
    if len(contexts) != len(questions):
        raise InputError(f"{len(contexts)} contexts for {len(questions)} questions; give one each, or one string")
    if others := {*map(type, contexts), *map(type, questions)} - {str, np.str_}:
        raise InputError(
            f"contexts and questions must be strings, not {others.pop().__name__}; drop or mend those rows"
        )
    table, order = QuestionTable.from_pairs(contexts, questions)
    encoder = make_encoder(model, tokenizer, table)
    probabilities = np.empty(len(table), np.float32)
    probabilities[order] = predict_rows(model, encoder, batch_size)
    report_losses(encoder.counts(), "predict")
    return probabilities


def plan_for(encoder: Encoder, device: torch.device, batch_size: int | None = None) -> list[np.ndarray]:
    scale = 1 if device.type == "cpu" else 16  # a CPU wants batches that fit its cache, a GPU few launches
    sentences = scale * 24_576  # they are read together, so they set the memory
    scale = max(scale, encoder.least_scale)
    return inference_plan(encoder.table, batch_size or scale * encoder.batch_size, scale * 16_384, sentences)


def predict_rows(model: Any, encoder: Encoder, batch_size: int | None = None, accelerator: Any = None) -> np.ndarray:
    """P(true) for each row of the encoder's table. Processes share the batches, and each gets the whole result."""
    if batch_size is not None and batch_size < 1:
        raise InputError(f"the batch size is {batch_size}; use at least 1")
    rank, processes = (accelerator.process_index, accelerator.num_processes) if accelerator else (0, 1)
    bare = accelerator.unwrap_model(model) if accelerator else model
    plan = plan_for(encoder, bare.device, batch_size)
    labels = {label.lower(): index for index, label in bare.config.id2label.items()}
    true = labels.get("true", labels.get("entailment", 1))

    probabilities = torch.zeros(len(encoder.table), device=bare.device)
    was_training = model.training
    model.eval()
    try:
        with torch.no_grad():
            for first in range(0, len(plan), processes):
                # Sharded weights need every process in every pass, so one with no batch left repeats a row.
                own = first + rank < len(plan)
                rows = plan[first + rank] if own else plan[rank % len(plan)][:1]
                logits = model(**encoder(rows)).logits
                if own:
                    probabilities[torch.from_numpy(rows).to(bare.device)] = logits.float().softmax(-1)[:, true]
    finally:
        model.train(was_training)
    return (accelerator.reduce(probabilities, "sum") if processes > 1 else probabilities).cpu().numpy()
