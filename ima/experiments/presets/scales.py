"""The options of `ima reproduce`, and how much of the paper's protocol each scale follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ima.experiments.presets import paper
from ima.families import recipes
from ima.support import values
from ima.support.options import Options, option

TABLES = ("table2", "table4", "table5", "table6", "table7", "table8")


@dataclass(frozen=True)
class Scale:
    name: str
    recipe: str
    # Generated theories in each split. With none, only official data is used.
    theories: Mapping[str, int] = field(default_factory=dict)
    recurrent_steps: int | None = None
    learning_rates: Mapping[str, float] = field(default_factory=dict)  # in place of the recipe's
    encoder: str | None = None  # takes RoBERTa-Large's place
    encoder_steps: int | None = None
    encoder_validations: int | None = None  # a pass over the validation data costs an encoder many steps
    encoder_keywords: Mapping[str, Any] = field(default_factory=dict)  # of `ima.train`, for that encoder alone


RANDOM_ENCODER = "tiny-random-encoder"

_CPU = Scale(
    "cpu",
    "quick",
    {"train": 20_000, "validation": 600, "test": 1_000},
    recurrent_steps=recipes.RECURRENT["quick"].max_steps,
    # Pretrained to match one text with another. A BERT of this size that was not stays at chance.
    encoder="cross-encoder/ms-marco-TinyBERT-L2-v2",
    encoder_steps=3_000,
    encoder_validations=3,
    # RoBERTa-Large's recipe is for a far longer run of a far larger model.
    encoder_keywords={
        "batch_size": 32,
        "learning_rate": 3e-4,
        "batching": "theories",
        "curriculum": "length",
        "curriculum_share": 0.7,
        "set": {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0},
    },
)

SCALES = {
    "full": Scale("full", "paper"),
    # The paper's 30 epochs of 588,000 questions.
    "budget": replace(
        _CPU,
        name="budget",
        theories={**_CPU.theories, "train": 46_000},
        recurrent_steps=34_500,
        learning_rates={model: 1.5e-3 if model.startswith("ima") else 3e-3 for model in paper.RECURRENT},
    ),
    "cpu": _CPU,
    "tiny": Scale(
        "tiny",
        "quick",
        {"train": 24, "validation": 12, "test": 12},
        recurrent_steps=2,
        encoder=RANDOM_ENCODER,
        encoder_steps=2,
        encoder_validations=1,
        encoder_keywords=_CPU.encoder_keywords,
    ),
}


@dataclass(frozen=True, kw_only=True)
class ReproduceOptions(Options):
    table: str
    scale: str = option(
        help="full: the paper's protocol on official data; cpu (the default): generated training data, the quick "
        "recipe and a small encoder; budget: the same, on as many questions as the paper; "
        "tiny: a check of the pipeline, offline",
        choices=list(SCALES),
        default="cpu",
    )
    data: str | None = option(values.text, "FOLDER", "official files; a row or column that has none there is not run")
    glove: str | None = option(values.text, "FILE|HUB_ID|none", "as in `ima train`")
    models: tuple[str, ...] | None = option(values.text, "NAME|PATH|HUB_ID", "default: the table's", several=True)
    seeds: tuple[int, ...] = option(values.numbers, "0-2", "train once with each (default: 0)", default=(0,))
    max_steps: int | None = option(values.positive, "N", "the length of every run, in place of the scale's")
    proofs: bool = option(values.switch, help="teach the IMA models by proofs too, unlike the paper", default=False)
    jobs: int = option(values.positive, "N", "run this many cells at once, in subprocesses", default=1)
    output_dir: str = option(values.text, "DIR", "default: runs/reproduce", default="runs/reproduce")
