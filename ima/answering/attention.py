"""The evidence of a model that has no proof: where each iteration's attention went."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from deduction.answers import Answer, printable
from deduction.errors import InputError
from deduction.layout import Document
from deduction.problem import UNKNOWN
from ima.data.table import QuestionTable
from ima.inference.encoding import make_encoder, report_losses
from ima.inference.labels import chosen, of_true
from ima.inference.prediction import evaluating, predict_rows
from ima.support.files import replacing

MAX_HEAT_MAP_ROWS = 400


def attention_answers(model: Any, tokenizer: Any, document: Document, questions: list[str]) -> list[Answer]:
    """A sentence that became several statements is shown as those, since each has a weight of its own."""
    table, _ = QuestionTable.from_pairs([document.text] * len(questions), questions)
    encoder = make_encoder(model, tokenizer, replace(table, is_laid_out=True))
    probabilities = predict_rows(model, encoder)
    report_losses(encoder.counts(), "predict")
    attention: list[Any] = [[] for _ in questions]
    if questions and getattr(model, "reads_theories", False):  # a transformer attends to tokens, not to sentences
        with evaluating(model):
            output = model(**encoder(np.arange(len(table))), output_attentions=True)
        if output.attentions:
            attention = torch.stack(output.attentions, dim=1).tolist()
    sentences = tuple(
        statement
        for text, _, statements in document.sentences
        for statement in (statements if statements[1:] else [" ".join(text.split())])
    )
    lines = tuple(document.sentences[number].line for number, _ in document.statements)
    rows = zip(questions, chosen(probabilities), of_true(probabilities), attention, strict=True)
    return [
        Answer(
            question,
            None if label == UNKNOWN else bool(label),
            "unknown" if label == UNKNOWN else "",
            probability=float(true),
            attention=tuple(map(tuple, weights)),
            sentences=sentences,
            lines=lines,
            answerer="classifier",
        )
        for question, label, true, weights in rows
    ]


def save_heat_map(answers: Sequence[Answer], path: str | Path) -> None:
    """One panel for each question, in the format that `path` ends in."""
    try:
        from matplotlib.backend_bases import FigureCanvasBase
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("--heat-map needs matplotlib; install this project's `plots` extra") from None
    if (suffix := Path(path).suffix.lower().removeprefix(".")) not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"--heat-map {path}: unknown picture format; end the name in .png, .svg or .pdf")
    rows = len(answers) * (len(answers[0].sentences) + 4)
    if rows > MAX_HEAT_MAP_ROWS:
        raise InputError(f"--heat-map {path}: {rows:,} rows are over the limit of {MAX_HEAT_MAP_ROWS}; use --json")

    def label(text: str) -> str:
        return textwrap.shorten(printable(text), 80, placeholder=" ...")

    figure = Figure(figsize=(10, 0.25 * rows + 0.5), layout="constrained")
    for axes, answer in zip(figure.subplots(len(answers), squeeze=False).flat, answers, strict=True):
        image = axes.imshow(np.array(answer.attention).T, vmin=0, vmax=1, cmap="Blues", aspect="auto")
        axes.set_yticks(range(len(answer.sentences)), map(label, answer.sentences), parse_math=False)
        axes.set_xticks(range(len(answer.attention)), map(str, range(1, len(answer.attention) + 1)))
        axes.set_xlabel("iteration")
        axes.set_title(f"{label(answer.question)}  {answer.label}", parse_math=False)
        figure.colorbar(image, ax=axes)
    with replacing(path) as temporary:
        figure.savefig(temporary, format=suffix)
