"""Train a model, keep its best checkpoint by validation, and show its accuracy by depth."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from ima.commands import values

RUNNING_OPTIONS = ("save_every", "mixed_precision", "gradient_accumulation", "gradient_checkpointing", "tensorboard")


def _add_defining_arguments(parser: ArgumentParser) -> None:
    """The flags that decide the result. Each is None unless given, so that a resumed run can tell."""
    add = parser.add_argument_group("what to train").add_argument
    add(
        "--model",
        metavar="NAME|PATH|HUB_ID",
        help="ima-glove-ga (the default), ima-glove, imasm-glove, dmn-glove, mac-glove, lstm-glove, ima-fc, "
        "roberta-large, or a checkpoint to fine-tune",
    )
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("--dataset", metavar="DATA", help="NAME[:CONFIG], a file, a folder or a Hub id; several are mixed", **several)
    add("--validation", metavar="DATA", help="default: each dataset's validation split, or a held-out part", **several)
    add("--depths", type=values.numbers, metavar="0-3,5", help="use only the questions of these depths")
    add("--glove", metavar="FILE|HUB_ID|none", help="default: the 100d vectors of stanfordnlp/glove, if reachable")
    add("--set", type=values.setting, metavar="NAME=VALUE", help="config fields, such as unifier=words", **several)
    add("--recipe", metavar="quick|paper|long", help="the settings below, chosen for the model (default: quick)")
    add("--seed", type=values.seed, metavar="N", help="default: 0")

    add = parser.add_argument_group("overrides of the recipe").add_argument
    add("--max-steps", type=values.positive, metavar="N", help="the length of the run; the schedule is fitted to it")
    add("--epochs", type=values.positive, metavar="N")
    add("--batch-size", type=values.positive, metavar="N", help="questions in a step, over all processes")
    add("--learning-rate", type=values.non_negative, metavar="X")
    add("--batching", choices=["theories", "random"], help="whole theories of like size, or random questions")
    add("--curriculum", choices=["none", "length", "depth"], help="start with short contexts or shallow questions")
    add("--curriculum-share", type=values.share, metavar="X", help="the part of the run that it takes")
    add("--warmup-share", type=values.share, metavar="X", help="the part over which the learning rate rises")
    add("--decay-share", type=values.share, metavar="X", help="the part over which it falls to 0")
    add("--clip-norm", type=values.non_negative, metavar="X", help="0 for no clipping")
    add("--weight-decay", type=values.non_negative, metavar="X")
    add("--shuffle-sentences", action=BooleanOptionalAction, help="reorder each context for each batch")
    add("--whiten", action=BooleanOptionalAction, help="whiten GloVe over the training words")
    add("--validations", type=values.positive, metavar="N", help="how many times to validate")


def defining_arguments(args: Namespace) -> dict[str, Any]:
    parser = ArgumentParser()
    _add_defining_arguments(parser)
    return {name: getattr(args, name) for name in vars(parser.parse_args([]))}


def add_arguments(parser: ArgumentParser) -> None:
    _add_defining_arguments(parser)
    group = parser.add_argument_group("how to run")
    add = group.add_argument
    add("--output-dir", metavar="DIR", help="default: a new folder under runs/")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--resume", action="store_true", help="go on with the run in that folder")
    either.add_argument("--overwrite", action="store_true", help="replace the run in that folder")
    add("--save-every", type=values.positive, metavar="STEPS", help="save the state this often, besides at validation")
    add("--mixed-precision", choices=["no", "bf16", "fp16"], help="default: Accelerate's setting")
    add("--gradient-accumulation", type=values.positive, metavar="N", help="take each batch in N parts")
    add("--gradient-checkpointing", action=BooleanOptionalAction, help="trade time for memory in a transformer")
    add("--tensorboard", action=BooleanOptionalAction, help="log to the folder tensorboard/ of the run")

    add = parser.add_argument_group("publishing").add_argument
    add("--push-to-hub", metavar="OWNER/NAME", help="upload the checkpoint and its card when the run ends")
    add("--public", action="store_true", help="let everyone see that repository (default: private)")
    add("--dry-run", action="store_true", help="train, then list the files in place of uploading them")


def run(args: Namespace) -> None:
    from ima.publishing import plan_push

    push = plan_push(args.push_to_hub, args.public, args.dry_run)  # before torch loads, to refuse at once

    from ima.training import train

    push(train(args))


if __name__ == "__main__":  # accelerate launch -m ima.commands.train
    from ima.cli import run_command

    run_command("train")
