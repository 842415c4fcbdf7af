"""Train a model, keep its best checkpoint by validation, and show its accuracy by depth."""

from argparse import ArgumentParser, Namespace

from ima.api import train
from ima.commands.flags import add_flags
from ima.commands.process import running_a_model
from ima.training.options import TrainOptions


def add_arguments(parser: ArgumentParser) -> None:
    add_flags(parser, TrainOptions)


def run(args: Namespace) -> None:
    TrainOptions.of(vars(args))  # so that a bad flag need not wait for PyTorch's import
    with running_a_model() as speaks:
        finished = train(**vars(args))
        if speaks:
            print(finished)


if __name__ == "__main__":  # accelerate launch -m ima.commands.train
    from ima.cli import run_command

    run_command("train")
