"""The evidence of a model that has no proof: where each iteration's attention went."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from deduction.errors import InputError
from deduction.sentences import split_sentences
from ima.encoding import make_encoder
from ima.files import replacing
from ima.prediction import predict
from ima.table import QuestionTable
from ima.terminal import printable

MAX_HEAT_MAP_ROWS = 400


@dataclass(frozen=True)
class AttentionAnswer:
    question: str
    answer: bool
    probability: float  # of "true"
    sentences: tuple[str, ...]
    attention: tuple[tuple[float, ...], ...]  # [iterations][sentences]; empty for a model that has none
    proof: None = None

    def __str__(self) -> str:
        lines = [f"{self.question}  {str(self.answer).lower()} (P(true) = {self.probability:.2f})"]
        if self.attention:
            lines.append(
                "  " + "".join(f"{n:>6}" for n in range(1, len(self.attention) + 1)) + "  attention by iteration"
            )
            for sentence, weights in zip(self.sentences, zip(*self.attention, strict=True), strict=True):
                lines.append("  " + "".join(f"{weight:6.2f}" for weight in weights) + f"  {sentence}")
        return "\n".join(lines)


def attention_answers(model: Any, tokenizer: Any, context: str, questions: list[str]) -> list[AttentionAnswer]:
    probabilities = predict(model, tokenizer, context, questions)
    attention: list[Any] = [[] for _ in questions]
    if questions and getattr(model, "reads_theories", False):  # a transformer attends to tokens, not to sentences
        table, _ = QuestionTable.from_pairs([context] * len(questions), questions)
        with torch.no_grad():
            output = model(**make_encoder(model, tokenizer, table)(np.arange(len(table))), output_attentions=True)
        if output.attentions:
            attention = torch.stack(output.attentions, dim=1).tolist()
    sentences = tuple(split_sentences(context))
    return [
        AttentionAnswer(question, bool(probability > 0.5), float(probability), sentences, tuple(map(tuple, weights)))
        for question, probability, weights in zip(questions, probabilities, attention, strict=True)
    ]


def save_heat_map(answers: Sequence[AttentionAnswer], path: str | Path) -> None:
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
        axes.set_title(f"{label(answer.question)}  {str(answer.answer).lower()}", parse_math=False)
        figure.colorbar(image, ax=axes)
    with replacing(path) as temporary:
        figure.savefig(temporary, format=suffix)
