"""Accuracy by depth for any checkpoint on any dataset, beside the shortcut baselines."""

from argparse import ArgumentParser, Namespace

from ima.commands import values


def _count(text: str) -> int:
    return 0 if text == "0" else values.positive(text)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", required=True, metavar="PATH|HUB_ID", help="a classifier or a generative language model")
    add(
        "--dataset",
        required=True,
        nargs="+",
        action="extend",
        metavar="DATA",
        help="NAME[:CONFIG], a file, a folder or a Hub id; each gets its own table",
    )
    add("--split", help="default: test")
    add("--depths", type=values.numbers, metavar="0-3,5", help="score only the questions of these depths")
    add("--shuffle-rules", action="store_true", help="put each context's sentences in random order")
    add("--seed", type=values.seed, default=0, metavar="N", help="for the shuffle and the choice of shots")
    add("--shots", type=_count, default=0, metavar="N", help="solved examples in a language model's prompt")
    add("--shots-from", metavar="DATA", help="where they come from (default: each dataset's training split)")
    add("--num-iterations", type=values.numbers, metavar="1-8", help="score once with each of these counts")
    add("--batch-size", type=values.positive, metavar="N")
    add("--mixed-precision", choices=["no", "bf16", "fp16"])
    add("--json", metavar="FILE", help="write the results")
    add("--plot", metavar="FILE", help="draw accuracy against depth, as .png, .svg or .pdf")
    add("--predictions", metavar="FILE", help="write one JSON line for each question")


def run(args: Namespace) -> None:
    from ima.evaluation import evaluate_model

    evaluate_model(args)


if __name__ == "__main__":  # accelerate launch -m ima.commands.evaluate
    from ima.cli import run_command

    run_command("evaluate")
