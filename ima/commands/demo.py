"""Serve a page on 127.0.0.1 that shows the models' answers, proofs and attention beside the prover's verdict."""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from deduction.errors import InputError
from ima.commands import values


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH|HUB_ID",
        help="checkpoints to show beside the ready IMA-FC (default: runs/ima-glove-ga, if it exists)",
    )
    parser.add_argument("--port", type=values.positive, metavar="N", help="default: the first free one from 7860")


def run(args: Namespace) -> None:
    if args.port and args.port >= 2**16:
        raise InputError(f"--port is {args.port}; choose one up to 65535")
    if not find_spec("gradio"):
        raise InputError("the demo needs Gradio; install this project's `demo` extra: pip install '.[demo]' in a clone")
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # parts of Gradio read this and not the page's own setting

    from ima.demo.page import build_page, load_models, start

    page = build_page(load_models(args.model))
    print(start(page, args.port), flush=True)
    page.block_thread()
