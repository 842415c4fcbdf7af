"""Accuracy by depth for any checkpoint on any dataset, beside the shortcut baselines."""

from argparse import ArgumentParser, Namespace

from ima.commands.flags import add_flags
from ima.commands.process import running_a_model
from ima.evaluation.options import EvaluateOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_flags(parser, EvaluateOptions)


def run(args: Namespace) -> None:
    options = EvaluateOptions.of(vars(args))

    from ima.evaluation.run import run_evaluation

    with running_a_model():
        run_evaluation(options, on_result=lambda table: print(table, end="\n\n", flush=True))


if __name__ == "__main__":  # accelerate launch -m ima.commands.evaluate
    from ima.cli import run_command

    run_command("evaluate")
