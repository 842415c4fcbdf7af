"""How to train: one set of settings for each kind of model and each named recipe. Flags override any of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Recipe:
    learning_rate: float
    batch_size: int  # questions in one optimiser step, over all processes
    epochs: int | None = None
    max_steps: int | None = None  # the length of the run; it wins over `epochs`
    datasets: tuple[str, ...] = ("deep_rules:ruletaker_style",)
    batching: str = "theories"  # or "random"
    curriculum: str = "none"  # or "length" or "depth"
    curriculum_share: float = 0.3
    deepening_share: float = 0.0  # over this first part, the iterations grow from a third of the model's to all
    first_stage_share: float = 0.0  # over this first part, IMA-WM learns to bind; see its `answer`
    sharpening_share: float = 0.0  # over this last part, its choices grow four times as sharp
    warmup_share: float = 0.0
    decay_share: float = 0.0  # the learning rate falls linearly to 0 over this last part of the run
    clip_norm: float = 0.0
    weight_decay: float = 0.0
    optimizer: str = "adamw"  # or "muon", which leaves all but the weight matrices to AdamW
    adam_betas: tuple[float, float] = (0.9, 0.999)
    adam_epsilon: float = 1e-8
    shuffle_sentences: bool = False
    whiten: bool = False
    substitution: float = 0.0  # the share of steps in which other words replace the names, attributes and verbs
    three_way_steps: int | None = None  # in place of `max_steps`, where denials have to be learned too
    needs_glove: bool = False  # then embeddings are learned only if the user asks
    validations: int = 10
    config: Mapping[str, Any] = field(default_factory=dict)  # for the fields that the model's config has

    def learning_rate_at(self, step: int, steps: int) -> float:
        rising = (step + 1) / max(1.0, self.warmup_share * steps)
        falling = (steps - step) / max(1.0, self.decay_share * steps)
        return self.learning_rate * min(1.0, rising, falling)

    def stage_at(self, step: int, steps: int, config: Any) -> dict[str, Any]:
        """Keywords for the model's call."""
        if self.deepening_share:
            grown = min(1.0, step / max(1.0, self.deepening_share * steps))
            return {"num_iterations": max(1, round(config.num_iterations * (1 + 2 * grown) / 3))}
        if step < self.first_stage_share * steps:
            return {"first_stage": True}
        left = (steps - step) / steps
        return {"sharpness": 4 - 3 * left / self.sharpening_share} if left < self.sharpening_share else {}


PROOF_WEIGHT = 0.5

_QUICK = Recipe(
    learning_rate=6e-3,
    batch_size=512,
    max_steps=2200,
    datasets=("deep_rules:ruletaker_style", "deep_rules:tiny"),
    curriculum="length",
    warmup_share=0.01,
    decay_share=0.4,
    clip_norm=1.0,
    adam_betas=(0.9, 0.99),
    whiten=True,
    substitution=0.05,
    config={"unifier": "sentence"},
)

RECURRENT = {
    "quick": _QUICK,
    "paper": Recipe(
        learning_rate=1e-2,
        batch_size=32,
        epochs=30,
        batching="random",
        shuffle_sentences=True,
        needs_glove=True,
        validations=30,
    ),
    "long": replace(
        _QUICK,
        datasets=("deep_rules:ruletaker_style_large", "deep_rules:tiny"),
        max_steps=8_000,
        batch_size=256,
        learning_rate=3e-3,
        curriculum_share=0.15,
        config={"unifier": "sentence", "hidden_size": 128, "attention_size": 64, "proof_weight": PROOF_WEIGHT},
    ),
}

# What a recipe becomes for a model that can learn from proofs, on data that has them.
WITH_PROOFS = {"quick": replace(_QUICK, optimizer="muon", config={**_QUICK.config, "proof_weight": PROOF_WEIGHT})}

_SEARCHING = replace(
    _QUICK,
    learning_rate=1.2e-2,
    batch_size=256,
    curriculum="none",
    deepening_share=0.8,
    decay_share=0.8,
    weight_decay=0.02,
    optimizer="muon",
    substitution=1.0,
    config={
        "unifier": "sentence",
        "spelling_size": 48,
        "hidden_size": 120,
        "num_iterations": 6,
        "null_sentence": True,
        "search_weight": 1.0,
        "search_codes": (12, 8, 14),
    },
)

# And for a new model on data that the search reads. From proofs, it barely learns to match words that keep changing.
WITH_SEARCH = {
    "quick": _SEARCHING,
    "long": replace(
        _SEARCHING,
        datasets=RECURRENT["long"].datasets,
        max_steps=8_000,
        learning_rate=8e-3,
        config={**_SEARCHING.config, "num_iterations": 8},
    ),
}

# The checkpoint in model_cards/ima-glove-ga, whose `halting_logit` was set afterwards.
READY = replace(
    _SEARCHING,
    learning_rate=6e-3,
    batch_size=1024,
    max_steps=10_000,
    datasets=("deep_rules:drills", "deep_rules:tiny", "deep_rules:tiny_everyday"),
    deepening_share=0.9,
    warmup_share=0.005,
    weight_decay=0.01,
    substitution=0.8,
    config={
        **_SEARCHING.config,
        "embedding_size": 128,
        "spelling_size": 96,
        "hidden_size": 312,
        "search_codes": (16, 13, 66),
        "num_iterations": 12,
    },
)

_BINDING = Recipe(
    learning_rate=1e-2,
    batch_size=256,
    max_steps=1_500,
    datasets=("deep_rules:shallow",),
    first_stage_share=0.2,
    sharpening_share=0.5,
    warmup_share=0.01,
    decay_share=0.7,
    clip_norm=1.0,
    weight_decay=0.01,
    optimizer="muon",
    adam_betas=(0.9, 0.98),
    validations=5,
)
_EVERYDAY = replace(
    _BINDING,
    datasets=("deep_rules:shallow", "deep_rules:shallow_everyday"),
    max_steps=6_000,
    first_stage_share=0.1,
    config={"hidden_size": 80, "num_channels": 2, "keeps_verbs_apart": True},
)

# "ready" gives the checkpoint in model_cards/ima-wm.
WORD_MEMORY = {
    "quick": replace(_BINDING, three_way_steps=3_000),
    "long": _EVERYDAY,
    "ready": replace(_EVERYDAY, max_steps=18_000, first_stage_share=0.03, validations=9),
}

_TAGGING = Recipe(
    learning_rate=7e-3,
    batch_size=16,
    max_steps=1200,
    datasets=("rich_english:small",),
    warmup_share=0.02,
    decay_share=0.6,
    clip_norm=1.0,
    weight_decay=0.05,
    adam_betas=(0.9, 0.98),
    validations=4,
)

MINILM = "sentence-transformers/all-MiniLM-L6-v2"

FORWARD_CHAINING = {
    "quick": _TAGGING,
    "long": replace(
        _TAGGING,
        datasets=("rich_english:wide",),
        batch_size=64,
        max_steps=3_000,
        learning_rate=9e-3,
        validations=1,
        decay_share=0.7,
        config={"word_dropout": 0.1},
    ),
    "pretrained": replace(
        _TAGGING, learning_rate=3e-4, batch_size=12, warmup_share=0.1, config={"pretrained_reader": MINILM}
    ),
}

# The paper gives the rate and the batch. The rest is fairseq's fine-tuning script, to which it refers.
_FINE_TUNING = Recipe(
    learning_rate=1e-5,
    batch_size=16,
    epochs=10,
    batching="random",
    warmup_share=0.06,
    decay_share=0.94,
    weight_decay=0.1,
    adam_betas=(0.9, 0.98),
    adam_epsilon=1e-6,
)

PRETRAINED = {
    "quick": replace(_FINE_TUNING, epochs=1, clip_norm=1.0),
    "long": _FINE_TUNING,
    # As in the authors' code.
    "paper": Recipe(learning_rate=1e-5, batch_size=16, epochs=5, batching="random", weight_decay=0.01),
}
