"""The options of `ima.train`, and so the flags of `ima train` and `train.py`."""

from dataclasses import dataclass
from typing import Any

from deduction.errors import InputError
from ima.support import values
from ima.support.options import Options, option

DEFAULT_MODEL = "ima-glove-ga"


@dataclass(frozen=True, kw_only=True)
class DefiningOptions(Options):
    """What decides the result. Each is None unless given, so that a resumed run can tell."""

    model: Any = option(
        values.path_or_object,
        "NAME|PATH|HUB_ID",
        "ima-glove-ga (the default), ima-glove, imasm-glove, dmn-glove, mac-glove, lstm-glove, ima-wm, ima-fc, "
        "roberta-large, or a checkpoint to fine-tune",
    )
    dataset: tuple[Any, ...] | None = option(
        values.path_or_object, "DATA", "NAME[:CONFIG], a file, a folder or a Hub id; several are mixed", several=True
    )
    validation: tuple[Any, ...] | None = option(
        values.path_or_object, "DATA", "default: each dataset's validation split, or a held-out part", several=True
    )
    depths: tuple[int, ...] | None = option(values.numbers, "0-3,5", "use only the questions of these depths")
    glove: str | None = option(values.text, "FILE|HUB_ID|none", "default: stanfordnlp/glove's 100d, if reachable")
    set: tuple[tuple[str, Any], ...] | None = option(
        values.setting, "NAME=VALUE", "config fields, such as unifier=words", several=True
    )
    recipe: str | None = option(values.text, "quick|paper|long|ready", "sets the options below (default: quick)")
    proofs: bool | None = option(values.switch, help="learn from proofs as well as labels (default: if there are any)")
    seed: int | None = option(values.count, "N", "default: 0")

    # Each of these overrides the field of the same name in the `Recipe`.
    max_steps: int | None = option(values.positive, "N", "the length of the run; the schedule is fitted to it")
    epochs: int | None = option(values.positive, "N")
    batch_size: int | None = option(values.positive, "N", "questions in a step, over all processes")
    learning_rate: float | None = option(values.non_negative, "X")
    optimizer: str | None = option(help="muon takes the weight matrices, and AdamW the rest", choices=("adamw", "muon"))
    batching: str | None = option(help="whole theories of like size, or random rows", choices=("theories", "random"))
    curriculum: str | None = option(help="start with short or shallow problems", choices=("none", "length", "depth"))
    curriculum_share: float | None = option(values.share, "X", "the part of the run that it takes")
    first_stage_share: float | None = option(values.share, "X", "the part in which IMA-WM learns to bind")
    warmup_share: float | None = option(values.share, "X", "the part over which the learning rate rises")
    decay_share: float | None = option(values.share, "X", "the part over which it falls to 0")
    clip_norm: float | None = option(values.non_negative, "X", "0 for no clipping")
    weight_decay: float | None = option(values.non_negative, "X")
    shuffle_sentences: bool | None = option(values.switch, help="reorder each context for each batch")
    whiten: bool | None = option(values.switch, help="spread the GloVe vectors evenly in all directions")
    substitution: float | None = option(values.share, "X", "the share of steps that replace the words; 0 for none")
    validations: int | None = option(values.positive, "N", "how many times to validate")


@dataclass(frozen=True, kw_only=True)
class RunningOptions(Options):
    """What a resumed run keeps, unless it is given again."""

    save_every: int | None = option(values.positive, "STEPS", "save the state this often, besides at validation")
    mixed_precision: str | None = option(help="default: Accelerate's setting", choices=("no", "bf16", "fp16"))
    gradient_accumulation: int | None = option(values.positive, "N", "take each batch in N parts")
    gradient_checkpointing: bool | None = option(values.switch, help="trade time for memory in a transformer")
    tensorboard: bool | None = option(values.switch, help="log to the folder tensorboard/ of the run")


@dataclass(frozen=True, kw_only=True)
class TrainOptions(RunningOptions, DefiningOptions):
    tokenizer: Any = None  # of a loaded `model`
    trust_remote_code: bool = option(values.switch, help="run the code that --model carries", default=False)
    output_dir: str | None = option(values.text, "DIR", "default: a new folder under runs/")
    resume: bool = option(values.switch, help="go on with the run in that folder", default=False)
    overwrite: bool = option(values.switch, help="replace the run in that folder", default=False)
    push_to_hub: str | None = option(values.text, "OWNER/NAME", "upload the checkpoint and its card at the end")
    public: bool = option(values.switch, help="let everyone see that repository (default: private)", default=False)
    dry_run: bool = option(values.switch, help="train, then list the files in place of uploading them", default=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.resume and self.overwrite:
            raise InputError("--resume goes on with a run and --overwrite replaces it; give only one")
        if self.push_to_hub is None and (self.public or self.dry_run):
            given = "--public" if self.public else "--dry-run"
            raise InputError(f"{given} is about a push; add --push-to-hub OWNER/NAME")

    def recorded(self, kind: type[Options]) -> dict[str, Any]:
        """The options of one of the classes above, as run.json holds them."""
        return {name: values.as_json(getattr(self, name)) for name in kind.declared()}

    @property
    def model_name(self) -> str:
        return values.as_json(self.model) or DEFAULT_MODEL

    @property
    def has_loaded_model(self) -> bool:
        return not isinstance(self.model, str | None)
