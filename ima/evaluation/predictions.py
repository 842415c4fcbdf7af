"""One row for each answer: writing them, reading them again, and the wrong ones beside their proofs."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from dataset_scripts.columns import CellError, to_label
from deduction.errors import InputError
from deduction.problem import UNKNOWN, Problem, Question
from ima.answering.proving import exact_answers
from ima.audit.baselines import NO_ANSWER, Baselines
from ima.audit.duplicates import theory_hash
from ima.data.records import read_records
from ima.evaluation.answers import Answers, Task

_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv")
_MISSING = ("", "none", "null", "nan", "na", "n/a", "#n/a", "<na>")  # as Python, pandas, R and spreadsheets write it


def _as_written(label: int) -> bool | str | None:
    return None if label < 0 else "unknown" if label == UNKNOWN else bool(label)


def _asked(task: Task) -> Iterator[tuple[Problem, Question]]:
    return ((problem, question) for problem in task.table.problems for question in problem.questions)


def prediction_rows(
    task: Task, answers: Answers, baselines: Baselines, iterations: int | None
) -> Iterator[dict[str, Any]]:
    for row, (problem, question) in enumerate(_asked(task)):
        yield {
            "dataset": task.data.name,
            "id": question.id,
            "theory_id": problem.id,
            "context": problem.context,
            "question": question.text,
            "depth": question.depth,
            "label": _as_written(question.label),
            "prediction": _as_written(answers.labels[row]),
            "correct": bool(answers.labels[row] == question.label),
            "probability": None if answers.probabilities is None else float(answers.probabilities[row]),
            "shortcuts": {name: _as_written(own[row]) for name, own in baselines.answers.items()},
            "num_iterations": iterations,
            "perturbation": task.perturbation,
            **({"reply": answers.replies[row].text, "cut": answers.replies[row].is_cut} if answers.replies else {}),
        }


def wrong_answers(rows: Iterator[dict[str, Any]], count: int, task: Task) -> list[dict[str, Any]]:
    """The most confident first, each with the prover's `exact` answer and `proof`, or why there is `no_proof`."""

    def confidence(row: dict[str, Any]) -> float:
        of_true = row["probability"]
        return 0 if of_true is None else of_true if row["prediction"] is True else 1 - of_true

    def with_proof(row: dict[str, Any]) -> dict[str, Any]:
        try:
            [exact] = exact_answers(row["context"], [row["question"]], "well-founded", logic=task.logic)
        except InputError as error:
            return {**row, "exact": None, "proof": [], "no_proof": str(error)}
        proof = [f"{line.citation}  {line.finding}".lstrip() for line in exact.proof]
        return {
            **row,
            "exact": exact.status if exact.answer is None else exact.answer,
            "proof": proof,
            "no_proof": None,
        }

    wrong = sorted((row for row in rows if not row["correct"]), key=confidence, reverse=True)
    return list(map(with_proof, wrong[:count]))


def is_predictions_file(model: Any) -> bool:
    return isinstance(model, str) and model.lower().endswith(_SUFFIXES) and not Path(model).expanduser().is_dir()


def _in_lower_case(row: Any) -> Any:
    return {column.lower(): value for column, value in row.items()} if isinstance(row, Mapping) else row


def _is_missing(value: Any) -> bool:
    return str(value).strip().lower() in _MISSING


def _has_text(row: Mapping[str, Any]) -> bool:
    """Without it, only its id ties a row to a question."""
    return "question" in row or "context" in row


class SavedPredictions:
    """Rows with an `id`, and a `prediction` or a `probability` of true. Their other columns must fit the dataset."""

    def __init__(self, path: str, must_be_shuffled: bool = False) -> None:
        self._path, self._must_be_shuffled = path, must_be_shuffled
        self._rows = list(enumerate(map(_in_lower_case, read_records(Path(path).expanduser())), 1))
        self._claims: dict[int, tuple[str, list[tuple[str, str]]]] = {}  # by row: a dataset, and its texts of that id
        for number, row in self._rows:
            if not isinstance(row, Mapping) or "id" not in row or not row.keys() & {"prediction", "probability"}:
                raise self._fault(number, "it needs an `id`, and a `prediction` or a `probability` of true; add them")

    def _fault(self, number: int, message: str) -> InputError:
        return InputError(f"{self._path}, row {number}: {message}")

    def _rows_for(self, dataset: str, perturbation: str | None) -> list[tuple[int, Any]]:
        rows = [(number, row) for number, row in self._rows if (row.get("perturbation") or None) == perturbation]
        return [(number, row) for number, row in rows if row.get("dataset") == dataset] or rows

    def claim(self, dataset: str, problems: Iterable[Problem]) -> None:
        """Datasets share ids, such as 1, 2 and 3. A row with no text may not answer a different question in each."""
        texts = defaultdict(list)
        for problem in problems:
            for question in problem.questions:
                texts[question.id].append((problem.context, question.text))
        for number, row in self._rows_for(dataset, None):
            if not _has_text(row) and (own := texts.get(id_ := str(row["id"]))):
                other, theirs = self._claims.setdefault(number, (dataset, own))
                if any(mine != its for mine, its in zip(own, theirs, strict=False)):
                    remedy = "add a `dataset` or a `question` column, or score one dataset at a time"
                    raise self._fault(number, f"{other} and {dataset} each have a question {id_!r:.80}; {remedy}")

    def _refuse_other_numbering(self, rows: list[tuple[int, Any]], task: Task) -> None:
        """With --limit or --depths no id would be missed, and each question would get its neighbour's answer."""
        if first := next((number for number, row in rows if str(row["id"]) == "0" and not _has_text(row)), None):
            ids = {question.id for problem in task.data.problems() for question in problem.questions}
            if "1" in ids and "0" not in ids:
                raise self._fault(first, f"its ids start at 0, and those of {task.data.name} at 1; renumber them")

    def answers(self, task: Task) -> Answers:
        name = task.data.name + (f" under {task.perturbation}" if task.perturbation else "")
        rows = self._rows_for(task.data.name, task.perturbation)
        self._refuse_other_numbering(rows, task)
        if not task.perturbation:
            self.claim(task.data.name, task.table.problems)
        by_id: defaultdict[str, deque[tuple[int, Any]]] = defaultdict(deque)  # ids repeat in some official files
        for number, row in rows:
            by_id[str(row["id"])].append((number, row))

        labels, probabilities = [], []
        for problem, question in _asked(task):
            if not by_id.get(question.id):
                raise InputError(
                    f"{self._path} has no answer to {question.id!r:.80} of {name}; "
                    "give the data, --split, --depths and --limit that it was made with"
                )
            number, row = by_id[question.id].popleft()
            if column := self._other_column(number, row, problem, question):
                remedy = "give the data that the file was made with"
                raise self._fault(number, f"its {column} is not that of {question.id!r:.80}; {remedy}")
            if not _has_text(row) and (theirs := row.get("dataset")) and theirs != task.data.name:
                remedy = f"if that is {task.data.name}, write so or drop the column"
                raise self._fault(number, f"it answers the dataset {str(theirs)!r:.80}; {remedy}")
            if self._must_be_shuffled and row.get("context") != problem.context:
                remedy = "drop that flag, or give the --seed that the file was made with"
                raise self._fault(number, f"it has no context in the order of --shuffle-rules; {remedy}")
            probabilities.append(probability := self._probability(number, row))
            labels.append(self._answer(number, row, probability, task))
        for problem, question in _asked(task):
            for number, row in by_id[question.id]:
                if self._other_column(number, row, problem, question) is None:
                    raise self._fault(number, f"it answers {question.id!r:.80} again; keep one run in a file")
        return Answers.from_labels(labels, None if None in probabilities else np.array(probabilities))

    def _other_column(self, number: int, row: Mapping[str, Any], problem: Problem, question: Question) -> str | None:
        context = row.get("context", problem.context)
        fits = {
            "question": str(row.get("question", question.text)).strip() == question.text.strip(),
            "context": context == problem.context or theory_hash(str(context)) == theory_hash(problem.context),
            "label": "label" not in row or self._label(number, row, "label") == question.label,
        }
        return next((column for column in fits if not fits[column]), None)

    def _label(self, number: int, row: Mapping[str, Any], column: str) -> int:
        try:
            return NO_ANSWER if _is_missing(row[column]) else int(to_label(row[column]))
        except CellError:
            message = f"the {column} is {str(row[column])!r:.40}; write true, false or unknown"
            raise self._fault(number, message) from None

    def _probability(self, number: int, row: Mapping[str, Any]) -> float | None:
        if _is_missing(written := row.get("probability")):
            return None
        try:
            probability = float(str(written).replace(",", "."))  # below 1, a comma marks no thousands
        except ValueError:
            probability = math.nan
        if not 0 <= probability <= 1:
            raise self._fault(number, f"the probability is {str(written)!r:.40}; write a number from 0 to 1")
        return probability

    def _answer(self, number: int, row: Mapping[str, Any], probability: float | None, task: Task) -> int:
        if "prediction" in row:
            return self._label(number, row, "prediction")
        if task.labels == 3:
            raise self._fault(
                number, f'{task.data.name} has "unknown" too, so a probability is not enough; add `prediction`'
            )
        return NO_ANSWER if probability is None else int(probability > 0.5)
