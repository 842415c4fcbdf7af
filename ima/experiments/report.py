"""The report of `ima compare` and `ima reproduce`. Its tables show nothing that its JSON does not hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from ima.evaluation.plots import comparison_figure
from ima.evaluation.report import UNKNOWN_TRAINING, interval_text, p_text
from ima.experiments import formats
from ima.experiments.formats import Bold, Table

FORMAT_VERSION = 1
GENERATED_DATA = "generated data"
_FOLDERS = re.compile(r"(?<![\w.])/\S*/")  # of an absolute path
_LOSSES = {
    "no_answer": "questions got no answer",
    "unparsed_replies": "replies gave no clear answer",
    "cut_replies": "replies were cut",
    "truncated_rows": "questions had a truncated context",
    "rows_with_fewer_shots": "prompts had no room for all the shots",
    "unknown_words": "words were outside its vocabulary",
}

Json = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `ima.compare` found: a result for each model and dataset, and the paired tests."""

    command: str
    models: list[Json]
    datasets: list[Json]
    results: list[Json]
    tests: list[Json]
    shortcut_tests: list[Json]
    title: str = ""  # of a table of the paper, which has the paper's figures, the stand-ins and ranks
    notes: Sequence[str] = ()

    def to_dict(self) -> Json:
        """What `--json` writes."""
        return {"format_version": FORMAT_VERSION, **deepcopy(vars(self))}

    def to_markdown(self) -> str:
        notes = [*self.notes, *self._data_notes()]
        for model in self.models:
            if remarks := [*(() if self.title else self._training(model)), *self._scoring(model)]:
                notes.append(f"{model['model']}: {'; '.join(remarks)}.")
            if model["reason"]:
                notes.append(f"{model['model']} ({model['status']}): {model['reason']}.")
        return formats.to_markdown(self.title, self.command, self._tables(every_shortcut=not self.title), notes)

    __repr__ = _repr_markdown_ = to_markdown

    def to_latex(self) -> str:
        """For a paper: short names, the best shortcut alone, and each model's training in the caption."""
        alike = defaultdict(list)
        for model in self.models:
            alike["; ".join([*self._training(model), *self._scoring(model)])].append(model["short_name"])
        notes = [f"{_listing(names)}: {remarks}." for remarks, names in alike.items() if remarks]
        first, *others = self._tables(every_shortcut=False)
        first = first._replace(caption=" ".join([first.caption, *self._data_notes(), *notes]))
        return formats.to_latex([first, *others], self._short_names())

    def to_csv(self) -> str:
        """A row for each model or shortcut on each dataset."""
        rows = []
        for result in self.results:
            row = {"model": result["model"], "kind": "model", **{k: result[k] for k in ("dataset", "source", "n")}}
            row.update(runs=len(result["runs"]), accuracy=result["accuracy"], std=result["std"])
            row["interval_low"], row["interval_high"] = result["interval"] or (None, None)
            row.update({key: result[key] for key in ("best", "beats_shortcuts")})
            row.update({f"p_against_{name}": p for name, p in result["p_against"].items()})
            for edit, part in result["perturbations"].items():
                row.update({f"{edit}_{key}": part[key] for key in ("accuracy", "consistency")})
            rows.append({**row, "pair_accuracy": result["pair_accuracy"]})
        for data in self.datasets:
            about = {"kind": "shortcut", **{key: data[key] for key in ("dataset", "source", "n")}}
            rows += [{"model": name, **about, "accuracy": accuracy} for name, accuracy in data["baselines"].items()]
        return formats.to_csv(rows, last="pair_accuracy")

    def figure(self) -> Any:
        """Accuracy against depth, as a matplotlib `Figure`."""
        names = self._short_names()
        renamed = [{**result, **{key: names[result[key]] for key in ("model", "dataset")}} for result in self.results]
        return comparison_figure(renamed)

    def results_of(self, model: Json) -> list[Json]:
        """One for each dataset, which is empty where the model has none."""
        found = {result["dataset"]: result for result in self.results if result["model"] == model["model"]}
        return [found.get(data["dataset"], {}) for data in self.datasets]

    def _short_names(self) -> dict[str, str]:
        return {entry.get("model") or entry["dataset"]: entry["short_name"] for entry in self.datasets + self.models}

    def _tables(self, every_shortcut: bool) -> list[Table]:
        tables = [self._accuracies(every_shortcut), self._twins(), self._paired_tests(), self._edits(every_shortcut)]
        return [table for table in tables if any(table.sections)]

    def _accuracies(self, every_shortcut: bool) -> Table:
        def line(name: str, cells: Sequence[str], mean: str = "", stand_ins: str = "", rank: str = "") -> list[str]:
            if self.title:
                return [name, stand_ins, *cells, rank]
            return [name, *cells, mean] if len(cells) > 1 else [name, *cells]

        models = []
        for model in self.models:
            results = self.results_of(model)
            cells = [self._score(model, data, result) for data, result in zip(self.datasets, results, strict=True)]
            mean = _mean([result.get("accuracy") for result in results])
            models.append(line(model["model"], cells, mean, ", ".join(model["stand_ins"]) or "none", _standing(model)))
        if every_shortcut:
            names = dict.fromkeys(name for data in self.datasets for name in data["baselines"])
            shortcuts = {f"shortcut: {name}": [data["baselines"].get(name) for data in self.datasets] for name in names}
        else:
            shortcuts = {"Best shortcut": [(data["best_baseline"] or {}).get("accuracy") for data in self.datasets]}
        baselines = [line(name, list(map(_number, scores)), _mean(scores)) for name, scores in shortcuts.items()]
        counts = line("questions", [f"{data['n']:,}" if data["n"] else "" for data in self.datasets])
        headings = [_with_source(data) if self.title else data["dataset"] for data in self.datasets]
        caption = (
            f"Accuracy, with {'' if self.title else 'the 95% interval over theories or '}± the standard deviation over "
            "seeds. † is not significantly above the best shortcut, and so is no evidence of reasoning. Bold is above "
            "it, and not significantly below any other model."
        )
        return Table(caption, line("Model", headings, "Mean", "Stand-ins", "Rank"), [models, baselines, [counts]])

    def _score(self, model: Json, data: Json, result: Json) -> str:
        parts = [_number(result["accuracy"]) if result else "not run" if data["not_run"] else model["status"]]
        if result.get("std") is not None:
            parts.append(f"± {result['std']:.3f}")
        if result.get("interval") and not self.title:
            parts.append(f"({interval_text(result['interval'])})")
        if result.get("beats_shortcuts") is False:
            parts.append("†")
        if self.title and (figure := model["paper"].get(data["dataset"])):
            parts.append(f"(paper {figure:.3f}{' on test' if data['split'] == 'validation' else ''})")
        return Bold(" ".join(parts)) if result.get("best") else " ".join(parts)

    def _twins(self) -> Table:
        shares = {model["model"]: [r.get("pair_accuracy") for r in self.results_of(model)] for model in self.models}
        rows = [[name, *map(_number, of_model)] for name, of_model in shares.items()]
        has_twins = any(result["pair_accuracy"] is not None for result in self.results)
        caption = (
            "The share of twins, or of triplets, that are all answered rightly. Guessing gets 0.25 of twins and 0.04 "
            "of triplets, and a model is above the shortcuts only if it is significantly above that too."
        )
        return Table(caption, ["Model", *(data["dataset"] for data in self.datasets)], [rows] if has_twins else [])

    def _paired_tests(self) -> Table:
        tests, datasets = self.tests + self.shortcut_tests, [d["dataset"] for d in self.datasets if not d["not_run"]]
        leads: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        for test in tests:
            p = p_text(test["p"])
            text = f"{test['difference']:+.3f} (p {p if p.startswith('<') else f'= {p}'})"
            names = tuple(test.get("models") or (test["model"], "best shortcut"))
            if self.title:
                names = (test["training"], *(name.removesuffix(f", {test['training']}") for name in names))
            leads[names][test["dataset"]] = Bold(text) if test["significant"] else text
        caption = (
            f"Paired tests over theories, and over seeds where there are several. Each p is two-sided, with Holm's "
            f"correction for all {len(tests):,} tests. Bold is p < 0.05."
        )
        rows = [[*names, *(cells.get(dataset, "") for dataset in datasets)] for names, cells in leads.items()]
        return Table(caption, [*(["Trained on"] if self.title else []), "Lead of", "Over", *datasets], [rows])

    def _edits(self, every_shortcut: bool) -> Table:
        edits = list(dict.fromkeys(name for result in self.results for name in result["perturbations"]))
        sections = []
        for dataset in dict.fromkeys(result["dataset"] for result in self.results if edits):
            results = [result for result in self.results if result["dataset"] == dataset]
            parts = {result["model"]: result["perturbations"] for result in results}
            fullest: Json = {}
            for result in sorted(results, key=lambda result: result["n"]):
                fullest |= result["perturbations"]
            for edit, part in fullest.items() if every_shortcut else ():
                for name, scores in part["baselines"].items():
                    parts.setdefault(f"shortcut: {name}", {})[edit] = scores
            rows = [[dataset, name, *(_on_edit(found.get(edit)) for edit in edits)] for name, found in parts.items()]
            sections.append([*rows, [dataset, "pairs", *(f"{fullest.get(edit, {}).get('n', 0):,}" for edit in edits)]])
        caption = "Accuracy on edited copies / the share of pairs whose answer changes just as its label does."
        return Table(caption, ["Dataset", "Model", *edits], sections)

    def _data_notes(self) -> Iterator[str]:
        if generated := [data["short_name"] for data in self.datasets if data["source"] == "generated"]:
            yield f"Generated data: {'all' if len(generated) == len(self.datasets) else ', '.join(generated)}."
        for name, count in ((data["short_name"], data["trained_on"]) for data in self.datasets if data["trained_on"]):
            yield f"{name}: {count:,} questions are left out, since a model was trained on their theories."

    def _training(self, model: Json) -> Iterator[str]:
        if names := ", ".join(map(_with_source, model["training_data"])):
            yield f"{'fine-tuned' if model['fine_tuned'] else 'trained'} on {names}"
        elif model["given_as"] not in ("prover", "rulebook"):
            yield "no record of its training"
        if stand_ins := [name for name in model["stand_ins"] if name != GENERATED_DATA]:
            yield f"stand-ins: {', '.join(stand_ins)}"
        for run in () if stand_ins else model["runs"][:1]:
            yield f"{run['steps']:,} step{'s' * (run['steps'] > 1)}; embeddings: {_FOLDERS.sub('', run['embeddings'])}"
            if run["supervision"]:
                yield f"learned from {run['supervision']}"
        seeds = {run["seed"] for result in self.results_of(model) for run in result.get("runs", ())} - {None}
        if seeds:
            yield f"seed{'s' * (len(seeds) > 1)} {', '.join(map(str, sorted(seeds)))}"

    def _scoring(self, model: Json) -> Iterator[str]:
        """Its own limit, and what it could not read or answer."""
        results = list(filter(None, self.results_of(model)))
        for limit in sorted({result["limit"] for result in results} - {None}):
            yield f"scored and tested on a sample of {limit:,} questions of a dataset"
        if any(run.get("may_be_trained_on") for result in results for run in result["runs"]):
            yield UNKNOWN_TRAINING
        in_training = [run["counts"] for run in model["runs"][:1]]  # the seed changes neither words nor lengths
        for stage, counts in {"training": in_training, "test": [run for r in results for run in r["runs"]]}.items():
            totals = {text: sum(count.get(key, 0) for count in counts) for key, text in _LOSSES.items()}
            yield from (f"{total:,} {stage} {text}" for text, total in totals.items() if total)


def _number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def _mean(accuracies: Sequence[Any]) -> str:
    return _number(None if None in accuracies else fmean(accuracies))


def _listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _with_source(data: Json) -> str:
    return data["dataset"] + (" (generated)" if data["source"] == "generated" else "")


def _on_edit(part: Json | None) -> str:
    return f"{part['accuracy']:.3f} / {part['consistency']:.3f}" if part else "n/a"


def _standing(model: Json) -> str:
    runs = model["runs"]
    if model["status"] != "finished":
        return model["status"] + (f"; only seeds {', '.join(str(run['seed']) for run in runs)} shown" if runs else "")
    if model["never_left_chance"]:
        return "never left chance"
    stuck = sum(run["never_left_chance"] for run in runs)
    return str(model["rank"]) + (f" ({stuck} of {len(runs)} seeds never left chance)" if stuck else "")
