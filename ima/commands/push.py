"""Upload a checkpoint or a dataset to the Hugging Face Hub, in one commit. A new repository is private."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="PATH|DATA", help="a checkpoint's folder, an exported folder, or any DATA")
    add("repo_id", metavar="OWNER/NAME", help="the repository; NAME alone is under your own account")
    add("--public", action="store_true", help="let everyone see it")
    add("--dry-run", action="store_true", help="list the files and upload nothing; needs no token")
    add("--trust-remote-code", action="store_true", help="run the code that the checkpoint carries")
    add("--licence", "--license", metavar="ID", help="for the card, such as mit or cc-by-4.0")
    add("--allow-unknown-licence", "--allow-unknown-license", action="store_true", help="push data that has none")


def run(args: Namespace) -> None:
    from ima.publishing.push import push

    print(push(**vars(args)))
