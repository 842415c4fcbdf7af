"""One row for each answer: writing them, reading them again, and the wrong ones beside their proofs."""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from dataset_scripts.columns import CellError, to_label
from deduction.errors import InputError
from deduction.problem import Problem, Question
from ima.audit.baselines import NO_ANSWER, Baselines
from ima.audit.duplicates import theory_hash
from ima.data.records import read_records
from ima.evaluation.answers import Answers, Task

_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv")
_MISSING = ("", "none", "null", "nan", "na", "n/a", "#n/a", "<na>")  # as Python, pandas, R and spreadsheets write it
_WRITTEN = dict(enumerate((False, True, "unknown")))


def prediction_rows(task: Task, answers: Answers, baselines: Baselines) -> Iterator[dict[str, Any]]:
    for row, (problem, question) in enumerate(task.asked()):
        yield {
            "dataset": task.data.name,
            "id": question.id,
            "theory_id": problem.id,
            "context": problem.context,
            "question": question.text,
            "depth": question.depth,
            "label": _WRITTEN[question.label],
            "prediction": _WRITTEN.get(answers.labels[row]),
            "correct": bool(answers.labels[row] == question.label),
            "probability": None if answers.probabilities is None else float(answers.probabilities[row]),
            "shortcuts": {name: _WRITTEN.get(labels[row]) for name, labels in baselines.answers.items()},
            "num_iterations": answers.iterations,
            "perturbation": task.perturbation,
            **({"reply": answers.replies[row].text, "cut": answers.replies[row].is_cut} if answers.replies else {}),
        }


def wrong_answers(rows: Iterator[dict[str, Any]], count: int, task: Task) -> list[dict[str, Any]]:
    """The most confident first, each with the prover's `exact` answer and `proof`, or why there is `no_proof`."""
    from ima.answering.proving import exact_answers  # here, so that a plain score never loads the grammar

    def confidence(row: dict[str, Any]) -> float:
        of_true = row["probability"]
        return 0 if of_true is None else of_true if row["prediction"] is True else 1 - of_true

    wrong = heapq.nlargest(count, (row for row in rows if not row["correct"]), key=confidence)
    for row in wrong:
        try:
            [exact] = exact_answers(row["context"], [row["question"]], "well-founded", logic=task.logic)
            proof = [f"{line.citation}  {line.finding}".lstrip() for line in exact.proof]
            row.update(exact=exact.status if exact.answer is None else exact.answer, proof=proof, no_proof=None)
        except InputError as error:
            row.update(exact=None, proof=[], no_proof=str(error))
    return wrong


def is_predictions_file(model: Any) -> bool:
    return isinstance(model, str) and model.lower().endswith(_SUFFIXES) and not Path(model).expanduser().is_dir()


class _Row:
    """A saved answer: an `id`, and a `prediction` or a `probability` of true. Other columns must fit the dataset."""

    def __init__(self, place: str, record: Any) -> None:
        self.place = place
        self.cells = {column.lower(): record[column] for column in record} if isinstance(record, Mapping) else {}
        if "id" not in self.cells or not self.cells.keys() & {"prediction", "probability"}:
            raise self.fault("it needs an `id`, and a `prediction` or a `probability` of true; add them")
        self.id, self.dataset = str(self.cells["id"]), self.cells.get("dataset")
        self.is_bare = not self.cells.keys() & {"question", "context"}  # only its id ties it to a question

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def label(self, column: str) -> int:
        with suppress(CellError):
            return (
                NO_ANSWER if str(self.cells[column]).strip().lower() in _MISSING else int(to_label(self.cells[column]))
            )
        raise self.fault(f"the {column} is {str(self.cells[column])!r:.40}; write true, false or unknown")

    def probability(self) -> float | None:
        if (written := str(self.cells.get("probability"))).strip().lower() in _MISSING:
            return None
        with suppress(ValueError):
            if 0 <= (probability := float(written.replace(",", "."))) <= 1:  # below 1, a comma marks no thousands
                return probability
        raise self.fault(f"the probability is {written!r:.40}; write a number from 0 to 1")

    def answer(self, task: Task) -> int:
        if "prediction" in self.cells:
            return self.label("prediction")
        if task.labels == 3:
            raise self.fault(f'{task.data.name} has "unknown" too, so a probability is not enough; add `prediction`')
        return NO_ANSWER if (probability := self.probability()) is None else int(probability > 0.5)

    def misfit(self, problem: Problem, question: Question) -> str | None:
        """The column that shows it to be about another question."""
        context = self.cells.get("context", problem.context)
        fits = {
            "question": str(self.cells.get("question", question.text)).strip() == question.text.strip(),
            "context": context == problem.context or theory_hash(str(context)) == theory_hash(problem.context),
            "label": "label" not in self.cells or self.label("label") == question.label,
        }
        return next((column for column in fits if not fits[column]), None)


class SavedPredictions:
    def __init__(self, path: str, must_be_shuffled: bool = False) -> None:
        self._path, self._must_be_shuffled = path, must_be_shuffled
        self._rows = [_Row(f"{path}, row {n}", row) for n, row in enumerate(read_records(Path(path).expanduser()), 1)]
        self._claims: dict[_Row, tuple[str, list[tuple[str, str]]]] = {}  # a dataset, and its texts of the row's id

    def _by_id(self, dataset: str, perturbation: str | None = None) -> defaultdict[str, deque[_Row]]:
        """Ids repeat in some official files."""
        rows = [row for row in self._rows if (row.cells.get("perturbation") or None) == perturbation]
        by_id = defaultdict[str, deque[_Row]](deque)
        for row in [row for row in rows if row.dataset == dataset] or rows:
            by_id[row.id].append(row)
        return by_id

    def claim(self, dataset: str, problems: Iterable[Problem]) -> None:
        """Datasets share ids, such as 1, 2 and 3. A row with no text may not answer a different question in each."""
        texts, by_id = defaultdict(list), self._by_id(dataset)
        for problem in problems:
            for question in problem.questions:
                texts[question.id].append((problem.context, question.text))
        for row in (row for id_ in by_id if id_ in texts for row in by_id[id_] if row.is_bare):
            other, theirs = self._claims.setdefault(row, (dataset, texts[row.id]))
            if any(mine != its for mine, its in zip(texts[row.id], theirs, strict=False)):
                remedy = "add a `dataset` or a `question` column, or score one dataset at a time"
                raise row.fault(f"{other} and {dataset} each have a question {row.id!r:.80}; {remedy}")

    def answers(self, task: Task) -> Answers:
        name, by_id = task.data.name, self._by_id(task.data.name, task.perturbation)
        # With --limit or --depths no id would be missed, and each question would get its neighbour's answer.
        if by_id["0"] and by_id["0"][0].is_bare:
            ids = {question.id for problem in task.data.problems() for question in problem.questions}
            if "1" in ids and "0" not in ids:
                raise by_id["0"][0].fault(f"its ids start at 0, and those of {name} at 1; renumber them")
        if not task.perturbation:
            self.claim(name, task.table.problems)
        rows = [self._take(by_id[question.id], problem, question, task) for problem, question in task.asked()]
        for problem, question in task.asked():
            for row in (row for row in by_id[question.id] if not row.misfit(problem, question)):
                raise row.fault(f"it answers {question.id!r:.80} again; keep one run in a file")
        probabilities = [row.probability() for row in rows]
        known = None if None in probabilities else np.array(probabilities)
        return Answers.from_labels([row.answer(task) for row in rows], known)

    def _take(self, rows: deque[_Row], problem: Problem, question: Question, task: Task) -> _Row:
        name = task.data.name + (f" under {task.perturbation}" if task.perturbation else "")
        remedy = "give the data, --split, --depths, --limit and --seed that the file was made with"
        if not rows:
            remedy += ", or compare it beside the run whose training rows it lacks"
            raise InputError(f"{self._path} has no answer to {question.id!r:.80} of {name}; {remedy}")
        # A sample may lack an earlier question of the same id.
        rows.remove(row := next((row for row in rows if not row.misfit(problem, question)), rows[0]))
        if column := row.misfit(problem, question):
            raise row.fault(f"its {column} is not that of {question.id!r:.80}; {remedy}")
        if row.is_bare and row.dataset and row.dataset != task.data.name:
            raise row.fault(f"it answers the dataset {str(row.dataset)!r:.80}; if that is {name}, write so or drop it")
        if self._must_be_shuffled and row.cells.get("context") != problem.context:
            raise row.fault(f"it has no context in the order of --shuffle-rules; drop that flag, or {remedy}")
        return row
