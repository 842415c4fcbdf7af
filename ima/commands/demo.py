"""Serve a page on 127.0.0.1 on which to write a rule book, see how it is read, and ask it questions."""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from deduction.errors import InputError
from ima.commands.flags import add_logic_flag
from ima.support import values


def add_arguments(parser: ArgumentParser) -> None:
    help = "checkpoints to show beside each answer, such as ima-glove-ga (default: runs/ima-glove-ga, if it exists)"
    parser.add_argument("--model", nargs="+", action="extend", default=[], metavar="NAME|PATH|HUB_ID", help=help)
    parser.add_argument("--trust-remote-code", action="store_true", help="run the code that --model carries")
    add_logic_flag(parser)
    parser.add_argument("--port", type=values.positive, metavar="N", help="default: the first free one from 7860")


def run(args: Namespace) -> None:
    if args.port and args.port >= 2**16:
        raise InputError(f"--port is {args.port}; choose one up to 65535")
    if not find_spec("gradio"):
        raise InputError("the demo needs Gradio; install this project's `demo` extra: pip install '.[demo]' in a clone")
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # parts of Gradio read this and not the page's own setting

    from ima.demo.page import build_page, load_models, start

    page = build_page(load_models(args.model, args.trust_remote_code), args.logic)
    print(start(page, args.port), flush=True)
    page.block_thread()
