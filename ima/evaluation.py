"""An evaluation, from a checkpoint and datasets to tables, JSON and per-question answers."""

import json
import logging
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np

from deduction.errors import InputError
from ima.checkpoints import embedding_source, load
from ima.data import Data, data_splits, open_data
from ima.devices import finish, start_accelerator
from ima.encoding import make_encoder, shuffle_sentences
from ima.files import check_writable, replacing, write_json
from ima.language_models import is_language_model, load_language_model
from ima.plots import check_plot_file, write_depth_plot
from ima.prediction import predict_rows
from ima.prompts import PromptEncoder, Shot, choose_shots
from ima.report import print_result, score
from ima.table import DepthFilter, QuestionTable

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


def evaluate_model(args: Namespace) -> dict[str, Any]:
    """Run with the arguments of `ima evaluate`, and return what `--json` writes."""
    for output in filter(None, (args.json, args.predictions)):
        check_writable(output)
    if args.plot:
        check_plot_file(args.plot)
    datasets = [open_data(spec, args.split) for spec in args.dataset]
    accelerator = start_accelerator(args.mixed_precision)
    prompted = is_language_model(args.model)
    if (args.shots or args.shots_from) and not (prompted and args.shots):
        remedy = "add --shots N" if prompted else f"{args.model} is a classifier, so drop these flags"
        raise InputError(f"--shots and --shots-from put examples in a language model's prompt; {remedy}")
    model, tokenizer = load_language_model(args.model) if prompted else load(args.model)
    for iterations in args.num_iterations or []:  # all of them now, so that a long sweep does not fail at its end
        if not hasattr(model.config, "num_iterations"):
            raise InputError(f"{args.model} has no iterations to set; drop --num-iterations")
        model.config.num_iterations = iterations
        model.config.check()
    model = accelerator.prepare_model(model, device_placement=True, evaluation_mode=True)

    results = []
    report = {"format_version": FORMAT_VERSION, "model": args.model, "embeddings": embedding_source(model)}
    with ExitStack() as stack:
        answers = None
        if args.predictions and accelerator.is_main_process:
            answers = stack.enter_context(stack.enter_context(replacing(args.predictions)).open("w", encoding="utf-8"))
        for spec, data in zip(args.dataset, datasets, strict=True):
            table = _read(data, args)
            shots = _shots(spec, table, args)
            encoder = PromptEncoder(table, tokenizer, shots) if prompted else make_encoder(model, tokenizer, table)
            for iterations in args.num_iterations or [getattr(model.config, "num_iterations", None)]:
                if iterations:
                    model.config.num_iterations = iterations
                probabilities = predict_rows(model, encoder, args.batch_size, accelerator)
                encoder.join(accelerator)
                if not accelerator.is_main_process:
                    continue
                result = score(encoder, probabilities, data.name, data.source, data.split)
                result.update(shuffled=args.shuffle_rules, num_iterations=iterations, depths=args.depths)
                result.update({"shots": [shot.id for shot in shots]} if prompted else {})
                results.append(result)
                print_result(result, report["embeddings"])
                if answers:
                    answers.writelines(json.dumps(row) + "\n" for row in _answers(encoder.table, probabilities, result))

    report.update(processes=accelerator.num_processes, results=results)
    if accelerator.is_main_process and args.json:
        write_json(args.json, report)
    if accelerator.is_main_process and args.plot:
        write_depth_plot(report, args.plot)
    finish(accelerator)
    return report


def _read(data: Data, args: Namespace) -> QuestionTable:
    at_depths = DepthFilter(args.depths)
    problems = at_depths(data.problems())
    if args.shuffle_rules:
        rng = np.random.default_rng(args.seed)
        problems = (problem._replace(context=shuffle_sentences(problem.context, rng)) for problem in problems)
    table = QuestionTable.from_problems(problems, keep_problems=True)
    if not len(table):
        raise InputError(f"{data.name} has no questions" + (" at those --depths; choose others" if args.depths else ""))
    if at_depths.left_out:
        log.info("%s: --depths leaves out %s questions", data.name, f"{at_depths.left_out:,}")
    return table


def _shots(spec: str, scored: QuestionTable, args: Namespace) -> list[Shot]:
    if not args.shots:
        return []
    spec = args.shots_from or spec
    source = open_data(spec, "train" if "train" in data_splits(spec) else None)
    shots = choose_shots(source, args.shots, scored, args.seed)
    log.info("Each prompt starts with %d solved examples from %s (%s)", len(shots), source.name, source.split or "file")
    return shots


def _answers(table: QuestionTable, probabilities: np.ndarray, result: dict[str, Any]) -> Iterator[dict[str, Any]]:
    pairs = ((problem, question) for problem in table.problems for question in problem.questions)
    for (problem, question), probability in zip(pairs, probabilities.tolist(), strict=True):
        yield {
            "dataset": result["dataset"],
            "id": question.id,
            "theory_id": problem.id,
            "question": question.text,
            "depth": question.depth,
            "label": bool(question.label),
            "prediction": probability > 0.5,
            "probability": probability,
            "num_iterations": result["num_iterations"],
        }
