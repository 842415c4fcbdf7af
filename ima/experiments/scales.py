"""How much of the paper's protocol a run follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ima import recipes


@dataclass(frozen=True)
class Scale:
    name: str
    recipe: str
    # Generated theories in each split. With none, only official data is used.
    theories: Mapping[str, int] = field(default_factory=dict)
    recurrent_steps: int | None = None
    encoder: str | None = None  # takes RoBERTa-Large's place
    encoder_steps: int | None = None
    encoder_learning_rate: float | None = None
    encoder_validations: int | None = None  # a pass over the validation data costs an encoder many steps


RANDOM_ENCODER = "tiny-random-encoder"

SCALES = {
    "full": Scale("full", "paper"),
    "cpu": Scale(
        "cpu",
        "quick",
        {"train": 20_000, "validation": 600, "test": 1_000},
        recurrent_steps=recipes.RECURRENT["quick"].max_steps,
        encoder="sentence-transformers/all-MiniLM-L6-v2",
        encoder_steps=1_000,
        encoder_learning_rate=1e-4,  # RoBERTa-Large's rate is for a far longer run of a far larger model
        encoder_validations=4,
    ),
    "tiny": Scale(
        "tiny",
        "quick",
        {"train": 24, "validation": 12, "test": 12},
        recurrent_steps=2,
        encoder=RANDOM_ENCODER,
        encoder_steps=2,
        encoder_validations=1,
    ),
}
