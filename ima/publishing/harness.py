"""A dataset as tasks for lm-evaluation-harness, one for each depth, with the prompts of `ima evaluate`."""

import inspect
import json
import logging
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from dataset_scripts import builder_class
from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import problem_rows
from ima.data import Data, data_splits, open_data, script_spec
from ima.data.logic import logic_of
from ima.data.resolving import data_files
from ima.data.table import NO_DEPTH, QuestionTable
from ima.export import available_configs, dataset_place, exporting
from ima.prompting import parsing
from ima.prompting.options import ChatOptions
from ima.prompting.prompts import ANSWERS, CUE, INSTRUCTIONS, Shot, chat_prompt, choose_shots, write_case

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
MAX_SHOTS = 32
_HOOKS = "harness_hooks.py"
_CONTEXT, _QUESTION = "{{context}}", "{{question}}"  # the harness fills these in


class _Hook(str):
    """A function of the hooks' file, which the harness's YAML tags with !function."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(_Hook, lambda dumper, name: dumper.represent_scalar("!function", f"{Path(_HOOKS).stem}.{name}"))


def export_tasks(spec: str, output_dir: str | Path, *, split: str | None = None, overwrite: bool = False) -> Path:
    """Write the tasks to `output_dir`, whole or not at all. A script named without a config gives all its configs."""
    output = dataset_place(output_dir)
    with exporting(output, "export of tasks", _HOOKS, _HOOKS, data_files(spec), overwrite) as folder:
        script, specs = script_spec(spec), [spec]
        if script and not script.config:
            place = f"@{script.path}" if script.path else ""
            specs = [f"{script.name}:{name}{place}" for name in available_configs(builder_class(script.name), script)]
        for each in specs:
            _write_dataset(folder, each, open_data(each, split), _name(script.name) if script else None)
        shutil.copyfile(Path(__file__).with_name(_HOOKS), folder / _HOOKS)
        shutil.copyfile(inspect.getfile(parsing), folder / "parsing.py")
    return output


def _name(dataset: str) -> str:
    return "_".join(["ima", *re.findall("[a-z0-9]+", re.sub(r"\.\w+(\.gz)?$", "", dataset.lower()))])[:100]


def _write_dataset(folder: Path, spec: str, data: Data, family: str | None) -> None:
    """A task if its rows have one depth, and otherwise a group with a task for each."""
    table = QuestionTable.from_problems(data.problems(), keep_problems=True)
    if not len(table):
        raise InputError(f"{data.name} has no questions")
    logic, labels, name = logic_of(data, table.problems), table.label_count, _name(data.name)
    by_depth: dict[int, list[dict[str, Any]]] = {}
    for row in problem_rows(table.problems, data.source):
        del row["source"]
        by_depth.setdefault(NO_DEPTH if row["depth"] is None else row["depth"], []).append({**row, "labels": labels})
    tasks = {
        name if len(by_depth) == 1 else f"{name}_no_depth" if depth == NO_DEPTH else f"{name}_d{depth}": rows
        for depth, rows in sorted(by_depth.items())
    }
    shots = [{**shot._asdict(), "label": int(shot.label)} for shot in _shots(spec, data, table)]
    examples = {"train": _write_rows(folder, f"{name}.shots", shots)} if shots else {}

    about = {"version": FORMAT_VERSION, "dataset": data.name, "split": data.split, "source": data.source}
    about |= {"licence": data.licence or "unknown", "logic": logic}
    ways = {"": _by_likelihood(logic, labels, bool(shots)), "_chat": _by_reply(logic, labels)}
    for task, rows in tasks.items():
        files = {"test": _write_rows(folder, task, rows), **examples}
        source = {"custom_dataset": _Hook("load"), "dataset_kwargs": {"files": files}, "test_split": "test"}
        for suffix, way in ways.items():
            tag = {"tag": [family + suffix]} if family else {}
            _write_yaml(folder, task + suffix, {"task": task + suffix, **tag, **source, **way, "metadata": about})
    for suffix, way in ways.items() if len(tasks) > 1 else ():
        means = [{"metric": each["metric"], "weight_by_size": True} for each in way["metric_list"]]
        group = {"group": name + suffix, "task": [task + suffix for task in tasks], "aggregate_metric_list": means}
        _write_yaml(folder, name + suffix, {**group, "metadata": {"version": FORMAT_VERSION}})
    log.info("%s, and %s_chat: %s questions", name, name, f"{len(table):,}")


def _shots(spec: str, scored: Data, table: QuestionTable) -> list[Shot]:
    """The first N of these are those of `ima evaluate --shots N`."""
    if scored.split != "train" and "train" in data_splits(spec):
        with suppress(InputError):
            return choose_shots(open_data(spec, "train"), MAX_SHOTS, table, seed=0)
    log.info("%s has no training split with %d examples to spare, so its tasks take no shots", scored.name, MAX_SHOTS)
    return []


def _metrics(*names: str) -> list[dict[str, Any]]:
    return [{"metric": name, "aggregation": "mean", "higher_is_better": name == "acc"} for name in names]


def _by_likelihood(logic: Logic, labels: int, has_shots: bool) -> dict[str, Any]:
    # With no split of its own for them, the harness would take its examples from the scored rows.
    shots = {"fewshot_split": "train", "fewshot_config": {"sampler": "first_n"}} if has_shots else {"num_fewshot": 0}
    return {
        "output_type": "multiple_choice",
        "description": f"{INSTRUCTIONS[logic]}\n\n",
        "doc_to_text": write_case(_CONTEXT, _QUESTION, labels) + CUE,
        "doc_to_choice": list(ANSWERS[:labels]),
        "doc_to_target": "label",
        **shots,
        "metric_list": _metrics("acc"),
    }


def _by_reply(logic: Logic, labels: int) -> dict[str, Any]:
    return {
        "output_type": "generate_until",
        "doc_to_text": chat_prompt([], _CONTEXT, _QUESTION, logic, labels, reasoning=True),
        "doc_to_target": "{{label}}",
        "num_fewshot": 0,
        "generation_kwargs": {"until": [], "do_sample": False, "max_gen_toks": ChatOptions.max_new_tokens},
        "process_results": _Hook("score_reply"),
        "metric_list": _metrics("acc", "unparsed"),
    }


def _write_rows(folder: Path, name: str, rows: Iterable[dict[str, Any]]) -> str:
    (folder / "data").mkdir(exist_ok=True)
    with (folder / (path := f"data/{name}.jsonl")).open("x", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def _write_yaml(folder: Path, name: str, config: dict[str, Any]) -> None:
    with (folder / f"{name}.yaml").open("x", encoding="utf-8") as file:
        yaml.dump(config, file, _Dumper, sort_keys=False)
