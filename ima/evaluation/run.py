"""An evaluation, from a model and datasets to tables, JSON and per-question answers."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ima.data import Data, data_splits, open_data
from ima.data.logic import logic_of
from ima.data.resolving import data_files
from ima.evaluation.answerers import Answerer, model_files, open_answerer
from ima.evaluation.answers import Answers, Task
from ima.evaluation.options import EvaluateOptions
from ima.evaluation.outputs import check_reports
from ima.evaluation.perturbations import perturbed, score_pairs
from ima.evaluation.plots import check_plot_file, depth_figure, write_figure
from ima.evaluation.predictions import prediction_rows, wrong_answers
from ima.evaluation.report import UNKNOWN_TRAINING, Report, result_text
from ima.evaluation.scoring import Scorer
from ima.evaluation.selection import is_users, select_rows, trained_theories
from ima.inference.devices import done_once, start_accelerator, wait_patiently
from ima.inference.documents import laid_out, naming_the_row
from ima.inference.encoding import report_losses, shuffle_sentences
from ima.prompting.prompts import choose_shots
from ima.support.errors import as_input_errors
from ima.support.files import replacing, write_json
from ima.support.values import as_json

log = logging.getLogger(__name__)

Json = dict[str, Any]


@as_input_errors()
def run_evaluation(
    options: EvaluateOptions,
    on_result: Callable[[str], None] = lambda table: None,
    on_tally: Callable[[Json], None] = lambda tally: None,
) -> Report:
    """`on_result` gets each table, and `on_tally` its right answers by theory. Only the first process has results."""
    check_plot_file(options.plot)
    inputs = [*data_files(*options.dataset, options.shots_from), *model_files(options.model)]
    accelerator = start_accelerator(options.mixed_precision)
    done_once(lambda: check_reports((options.json, options.predictions, options.plot), inputs))
    datasets, is_first = [open_data(spec, options.split) for spec in options.dataset], accelerator.is_main_process

    with ExitStack() as stack:
        answerer, lines = open_answerer(options, accelerator, stack), None
        report = Report(as_json(options.model), answerer.embeddings, accelerator.num_processes, [])
        if options.predictions and is_first:
            lines = stack.enter_context(stack.enter_context(replacing(options.predictions)).open("w", encoding="utf-8"))
        for spec, data in zip(options.dataset, datasets, strict=True):
            for result, rows, tally in _score(answerer, spec, data, options, is_first):
                report.results.append(result)
                on_result(result_text(result, report.embeddings))
                on_tally(tally)
                if lines:
                    lines.writelines(json.dumps(row) + "\n" for row in rows)
            wait_patiently()

    if is_first and options.json:
        write_json(options.json, report.to_dict())
    if is_first and options.plot:
        write_figure(lambda: depth_figure(report.to_dict()), options.plot)
    wait_patiently()
    return report


def _score(
    answerer: Answerer, spec: Any, data: Data, options: EvaluateOptions, is_first: bool
) -> Iterator[tuple[Json, Iterable[Json], Json]]:
    """A result, its predictions and its tally for each number of iterations. All processes answer; the first scores."""
    trained = done_once(lambda: trained_theories(options.model, options.dataset))
    task, trained_on = _task(spec, data, options, {*(trained or ()), *options.leave_out})
    is_set_apart = data.split in ("test", "validation") or not is_users(data.source)
    may_be_trained_on = trained is None and answerer.is_classifier and not (is_set_apart or options.wants_trained)
    if may_be_trained_on:
        log.warning("%s: %s", data.name, UNKNOWN_TRAINING)
    edited = [done_once(partial(perturbed, task.table, name, task.logic, options.seed)) for name in options.edits]
    copies = {each.name: task._replace(table=each.table, perturbation=each.name) for each in edited if len(each.table)}
    on_originals, on_copies = answerer.answer(task), {name: answerer.answer(copy) for name, copy in copies.items()}
    if not is_first:
        return
    # The learned baselines are fitted as in an audit. A generator's splits are alike, so there the scored rows serve.
    has_training = data.source != "generated" and data.split != "train" and "train" in data_splits(spec)
    scorer = Scorer(task.table, open_data(spec, "train").problems() if has_training else (), task.logic)
    for turn, answers in enumerate(on_originals):
        report_losses(answers.counts, data.name)
        result = scorer.result(answers, data.name, data.source, data.split)
        result.update(shuffled=options.shuffle_rules, num_iterations=answers.iterations, depths=as_json(options.depths))
        remarks = {"limit": options.limit, "trained_on": trained_on, "may_be_trained_on": may_be_trained_on}
        result.update({key: value for key, value in remarks.items() if value})
        if answerer.is_prompted:
            result["shots"] = [shot.id for shot in task.shots]
        if options.errors:
            result["errors"] = wrong_answers(prediction_rows(task, answers, scorer.baselines), options.errors, task)
        rows = [prediction_rows(task, answers, scorer.baselines)]
        for pairs in edited:
            after = on_copies[pairs.name][turn] if pairs.name in copies else Answers(np.empty(0), None, {})
            report_losses(after.counts, f"{data.name} under {pairs.name}")
            scores = score_pairs(pairs, scorer, answers.labels, after.labels)
            result.setdefault("perturbations", {})[pairs.name] = scores | after.counts
            rows += [prediction_rows(copies[pairs.name], after, pairs.baselines)] if scores["n"] else []
        yield result, chain(*rows), scorer.tally(answers, result)


def _task(spec: Any, data: Data, options: EvaluateOptions, trained: set[int]) -> tuple[Task, int]:
    """With the number of questions that are left out because the model was trained on their theories."""
    table, trained_on = done_once(lambda: select_rows(data, options, trained))
    with naming_the_row([data]):
        table = laid_out(table)
    if options.shuffle_rules:
        rng = np.random.default_rng(options.seed)
        table.contexts = [shuffle_sentences(context, rng) for context in table.contexts]
        table.problems = [old._replace(context=new) for old, new in zip(table.problems, table.contexts, strict=True)]
    task = Task(data, table, logic_of(data, table.problems, options.logic), table.label_count)
    if options.shots:
        spec = spec if options.shots_from is None else options.shots_from
        source = open_data(spec, "train" if "train" in data_splits(spec) else None)
        task = task._replace(shots=choose_shots(source, options.shots, table, options.seed))
        log.info("Each prompt starts with solved examples from %s (%s)", source.name, source.split or "file")
    return task, trained_on
