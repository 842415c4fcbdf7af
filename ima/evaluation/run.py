"""An evaluation, from a model and datasets to tables, JSON and per-question answers."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from deduction.problem import Problem
from ima.data import Data, data_splits, open_data
from ima.data.logic import logic_of
from ima.data.resolving import data_files
from ima.data.table import QuestionTable
from ima.evaluation.answerers import Answerer, model_files, open_answerer
from ima.evaluation.answers import Answers, Task
from ima.evaluation.options import EvaluateOptions
from ima.evaluation.outputs import check_reports
from ima.evaluation.perturbations import perturbed, score_pairs
from ima.evaluation.plots import check_plot_file, write_depth_plot
from ima.evaluation.predictions import prediction_rows, wrong_answers
from ima.evaluation.report import Report, result_text
from ima.evaluation.scoring import Scorer
from ima.evaluation.selection import select_rows, trained_theories
from ima.inference.devices import done_once, start_accelerator, wait_patiently
from ima.inference.documents import laid_out, naming_the_row
from ima.inference.encoding import report_losses, shuffle_sentences
from ima.prompting.prompts import Shot, choose_shots
from ima.support.errors import as_input_errors
from ima.support.files import replacing, write_json
from ima.support.values import as_json

log = logging.getLogger(__name__)


class _Scored(NamedTuple):
    result: dict[str, Any]
    rows: Iterator[dict[str, Any]]
    tally: dict[str, Any]


@as_input_errors()
def run_evaluation(
    options: EvaluateOptions,
    on_result: Callable[[str], None] = lambda table: None,
    on_tally: Callable[[dict[str, Any]], None] = lambda tally: None,
) -> Report:
    """`on_result` gets each table as it is ready, and `on_tally` its right answers by theory.

    Of several processes, only the first has the results.
    """
    if options.plot:
        check_plot_file(options.plot)
    inputs = [*data_files(*options.dataset, options.shots_from), *model_files(options.model)]
    accelerator = start_accelerator(options.mixed_precision)
    done_once(lambda: check_reports((options.json, options.predictions, options.plot), inputs))
    datasets = [open_data(spec, options.split) for spec in options.dataset]

    with ExitStack() as stack:
        answerer = stack.enter_context(open_answerer(options, accelerator))
        report = Report(as_json(options.model), answerer.embeddings, accelerator.num_processes, [])
        lines = None
        if options.predictions and accelerator.is_main_process:
            temporary = stack.enter_context(replacing(options.predictions))
            lines = stack.enter_context(temporary.open("w", encoding="utf-8"))
        for spec, data in zip(options.dataset, datasets, strict=True):
            for result, rows, tally in _score(answerer, spec, data, options, accelerator.is_main_process):
                report.results.append(result)
                on_result(result_text(result, report.embeddings))
                on_tally(tally)
                if lines:
                    lines.writelines(json.dumps(row) + "\n" for row in rows)

    if accelerator.is_main_process and options.json:
        write_json(options.json, report.to_dict())
    if accelerator.is_main_process and options.plot:
        write_depth_plot(report.to_dict(), options.plot)
    wait_patiently()
    return report


def _score(answerer: Answerer, spec: Any, data: Data, options: EvaluateOptions, is_first: bool) -> Iterator[_Scored]:
    """One for each number of iterations. Every process answers, and the first scores."""
    table, trained_on = done_once(partial(_read, data, options))
    logic = logic_of(data, table.problems, options.logic)
    task = Task(data, table, logic, table.label_count, _shots(spec, table, options))
    answer = answerer.prepare(task)
    edited = [done_once(partial(perturbed, table, name, logic, options.seed)) for name in options.perturbations]
    tasks = {each.name: task._replace(table=each.table, perturbation=each.name) for each in edited if len(each.table)}
    answer_edited = {name: answerer.prepare(own) for name, own in tasks.items()}
    scorer = Scorer(table, _training_problems(spec, data), logic) if is_first else None
    wait_patiently()

    for iterations in answerer.iteration_counts:
        answers = answer(iterations)
        on_copies = {name: own(iterations) for name, own in answer_edited.items()}
        if scorer is None:
            continue
        report_losses(answers.counts, data.name)
        result = scorer.result(answers, data.name, data.source, data.split)
        result.update(shuffled=options.shuffle_rules, num_iterations=iterations, depths=as_json(options.depths))
        result.update({"trained_on": trained_on} if trained_on else {})
        result.update({"limit": options.limit} if options.limit else {})
        result.update({"shots": [shot.id for shot in task.shots]} if answerer.is_prompted else {})
        own_rows = partial(prediction_rows, task, answers, scorer.baselines, iterations)
        if options.errors:
            result["errors"] = wrong_answers(own_rows(), options.errors, task)
        rows = [own_rows()]
        for pairs in edited:
            own = on_copies.get(pairs.name, Answers(np.empty(0), None, {}))
            report_losses(own.counts, f"{data.name} under {pairs.name}")
            scores = {**score_pairs(pairs, scorer, answers.labels, own.labels), **own.counts}
            result.setdefault("perturbations", {})[pairs.name] = scores
            rows += [prediction_rows(tasks[pairs.name], own, pairs.baselines, iterations)] if scores["n"] else []
        yield _Scored(result, chain(*rows), scorer.tally(answers, result))


def _read(data: Data, options: EvaluateOptions) -> tuple[QuestionTable, int]:
    table, trained_on = select_rows(data, options, trained_theories(options.model).union(options.leave_out))
    with naming_the_row([data]):
        table = laid_out(table)
    if options.shuffle_rules:
        rng = np.random.default_rng(options.seed)
        table.contexts = [shuffle_sentences(context, rng) for context in table.contexts]
        table.problems = [one._replace(context=own) for one, own in zip(table.problems, table.contexts, strict=True)]
    return table, trained_on


def _training_problems(spec: Any, scored: Data) -> Iterable[Problem]:
    """For the learned baselines, as in an audit. A generator's splits are alike, so there the scored rows serve."""
    has_own = scored.source != "generated" and scored.split != "train" and "train" in data_splits(spec)
    return open_data(spec, "train").problems() if has_own else ()


def _shots(spec: Any, scored: QuestionTable, options: EvaluateOptions) -> list[Shot]:
    if not options.shots:
        return []
    spec = spec if options.shots_from is None else options.shots_from
    source = open_data(spec, "train" if "train" in data_splits(spec) else None)
    shots = choose_shots(source, options.shots, scored, options.seed)
    log.info("Each prompt starts with %d solved examples from %s (%s)", len(shots), source.name, source.split or "file")
    return shots
