"""Answer questions about a theory exactly, with a proof or with the condition that fails."""

import argparse
import json
import logging

from ima.answering.proving import exact_answers
from ima.commands.flags import add_logic_flag, add_question_arguments, add_semantics_flag
from ima.theory_file import read_theory

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_question_arguments(parser)
    add_logic_flag(parser)
    add_semantics_flag(parser)


def run(args: argparse.Namespace) -> None:
    answers = exact_answers(read_theory(args.theory), args.questions, args.semantics, args.theory, args.logic)
    for warning in answers.warnings:
        log.warning("%s", warning)
    print(json.dumps(answers.to_dict(), indent=2) if args.json else answers)
