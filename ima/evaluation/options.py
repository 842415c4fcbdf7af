"""The options of `ima.evaluate`, and so the flags of `ima evaluate` and `evaluate_depths.py`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from deduction.logic import LOGICS, Logic
from ima.evaluation.edits import EDITS
from ima.prompting.options import ChatOptions
from ima.support import values
from ima.support.options import option

_MODELS = "a classifier, a language model, a file of predictions, prover or rulebook"


def _perturbation(value: Any) -> str:
    if (name := str(value).replace("-", "_")) not in (*EDITS, "all"):
        raise ValueError(f"{value!r} is not one of {', '.join(EDITS)} or all")
    return name


@dataclass(frozen=True, kw_only=True)
class ScoringOptions(ChatOptions):
    """What is scored and how, for one model or for each model of `ima compare`."""

    trust_remote_code: bool = option(values.switch, help="run the code that --model carries", default=False)
    dataset: tuple[Any, ...] = option(
        values.path_or_object, "DATA", "NAME[:CONFIG], a file, a folder or a Hub id", several=True, required=True
    )
    split: str | None = option(help="default: test")
    logic: Logic | None = option(help="what the labels mean (default: each dataset's own)", choices=LOGICS)
    depths: tuple[int, ...] | None = option(values.numbers, "0-3,5", "score only the questions of these depths")
    limit: int | None = option(values.positive, "N", "score a random sample of N questions of each dataset")
    keep_trained: bool = option(values.switch, help="score theories that the model was trained on too", default=False)
    perturb: tuple[str, ...] | None = option(
        _perturbation, "NAME", f"score edited copies too: {', '.join(EDITS)} or all", several=True
    )
    shuffle_rules: bool = option(values.switch, help="put each context's sentences in random order", default=False)
    seed: int = option(values.count, "N", "for the sample, the shuffle, the edits and the shots", default=0)
    sample_seed: int | None = None  # in place of `seed` for the sample, so that runs with other seeds share it
    shots: int = option(values.count, "N", "solved examples in a language model's prompt", default=0)
    shots_from: Any = option(values.path_or_object, "DATA", "their source (default: each dataset's training split)")
    num_iterations: tuple[int, ...] | None = option(values.numbers, "1-8", "score once with each of these counts")
    batch_size: int | None = option(values.positive, "N")
    mixed_precision: str | None = option(choices=("no", "bf16", "fp16"))

    @property
    def wants_trained(self) -> bool:
        return self.keep_trained or self.split in ("train", "training")

    @property
    def edits(self) -> list[str]:
        return [name for name in EDITS if {name, "all"} & {*(self.perturb or ())}]


@dataclass(frozen=True, kw_only=True)
class EvaluateOptions(ScoringOptions):
    model: Any = option(values.path_or_object, "NAME|PATH|HUB_ID", _MODELS, required=True)
    tokenizer: Any = None  # of a loaded `model`
    leave_out: Collection[int] = ()  # the hashes of theories that other models of a comparison were trained on
    errors: int = option(values.count, "N", "show the N most confident wrong answers, with the right proofs", default=0)
    json: str | None = option(values.text, "FILE", "write the results")
    plot: str | None = option(values.text, "FILE", "draw accuracy against depth, as .png, .svg or .pdf")
    predictions: str | None = option(values.text, "FILE", "write one JSON line for each question")
