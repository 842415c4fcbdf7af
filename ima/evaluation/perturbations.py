"""Questions paired with edited copies, and how often the two answers of a pair fit each other."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from deduction.errors import InputError
from deduction.generation.dice import Dice
from deduction.logic import Logic
from deduction.parsing import parse_question, parse_theory
from deduction.problem import UNKNOWN, Problem, Question
from deduction.sentences import split_sentences
from ima.audit.baselines import NO_ANSWER, Baselines, rows_by_depth
from ima.audit.duplicates import pair_id
from ima.audit.verdicts import exact_labels
from ima.data.table import QuestionTable
from ima.evaluation.edits import EDITS, Edit, Theory
from ima.evaluation.scoring import Scorer
from ima.evaluation.statistics import accuracy_with_interval, paired_test

_OPPOSITE = np.array([1, 0, UNKNOWN])


class Pairs(NamedTuple):
    """Row i of `table` is an edited copy of row `originals[i]`, with its id and depth, and the prover's label."""

    name: str
    table: QuestionTable
    originals: np.ndarray
    baselines: Baselines


def perturbed(table: QuestionTable, name: str, logic: Logic, seed: int) -> Pairs:
    """A question is left out if the prover does not confirm its label, or if the edit has no hold on it."""
    problems, originals, first = [], [], 0
    for context, problem in zip(table.contexts, table.problems, strict=True):
        texts = [table.questions[index] for index in table.question_index[first : first + len(problem.questions)]]
        dice = Dice(name, seed, pair_id(problem))  # twins are edited alike
        for edited, by_place in _versions(context, texts, problem.questions, EDITS[name], logic, dice):
            problems.append(Problem(problem.id, edited, list(by_place.values())))
            originals += [first + place for place in by_place]
        first += len(texts)
    baselines = Baselines(problems, logic)
    baselines.table.is_laid_out = True
    return Pairs(name, baselines.table, np.array(originals, int), baselines)


def _versions(
    context: str, texts: list[str], questions: list[Question], edit: Edit, logic: Logic, dice: Dice
) -> Iterator[tuple[str, dict[int, Question]]]:
    try:
        rules = parse_theory(context)
        asked = [parse_question(text, rules) for text in texts]
        original = Theory(split_sentences(context), dict(enumerate(texts)), rules, asked)
        versions = list(edit.apply(original, dice))
    except InputError:
        return
    before = exact_labels(context, texts, logic)
    waiting = {place for place, question in enumerate(questions) if question.label == before[place]}
    for sentences, new, *_ in versions:
        places = [at for at in new if at in waiting and (sentences, new[at]) != (original.sentences, texts[at])]
        edited = " ".join(sentence if sentence[-1] in ".!" else f"{sentence}." for sentence in sentences)
        kept, labels = {}, exact_labels(edited, [new[at] for at in places], logic) if places else []
        for at, after in zip(places, labels, strict=True):
            meant = {"same": {before[at]}, "other": {0, 1, UNKNOWN} - {before[at]}, "opposite": {_OPPOSITE[before[at]]}}
            if after in meant[edit.label]:
                kept[at] = Question(questions[at].id, new[at], after, questions[at].depth)
        waiting -= kept.keys()
        yield edited, kept


def score_pairs(pairs: Pairs, scorer: Scorer, on_originals: np.ndarray, on_copies: np.ndarray) -> dict[str, Any]:
    """From a model's answers to all the rows of the scorer's table, and to the copies."""
    counts = {"n": len(pairs.table), "left_out": len(scorer.table) - len(np.unique(pairs.originals))}
    if not len(pairs.table):
        return {**counts, "accuracy": None, "consistency": None, "baselines": {}}
    labels, theories = (scorer.table.labels[pairs.originals], pairs.table.labels), scorer.theories[pairs.originals]

    def consistent(before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """The answer changes just as the label does, whether or not it is right."""
        if EDITS[pairs.name].label == "opposite":
            fits = after == _OPPOSITE[before]
        else:
            traded = ((before == labels[0]) & (after == labels[1])) | ((before == labels[1]) & (after == labels[0]))
            fits = np.where(labels[0] == labels[1], before == after, traded)
        return fits & (before >= 0) & (after >= 0)

    def of_baseline(before: np.ndarray, after: np.ndarray) -> dict[str, float] | None:
        if NO_ANSWER in before or NO_ANSWER in after:
            return None
        return {"accuracy": float((after == labels[1]).mean()), "consistency": float(consistent(before, after).mean())}

    before = on_originals[pairs.originals]
    was_right, is_right, fits = before == labels[0], on_copies == labels[1], consistent(before, on_copies)
    by_depth = {
        depth: {"n": int(rows.sum()), "accuracy": float(is_right[rows].mean()), "consistency": float(fits[rows].mean())}
        for depth, rows in rows_by_depth(pairs.table.depths).items()
    }
    return {
        **counts,
        **accuracy_with_interval(is_right, theories),
        "original_accuracy": float(was_right.mean()),
        "p": paired_test(is_right, was_right, theories)["p"],
        "consistency": float(fits.mean()),
        "both_right": float((was_right & is_right).mean()),
        "by_depth": by_depth,
        "baselines": {
            name: of_baseline(scorer.baselines.answers[name][pairs.originals], after)
            for name, after in pairs.baselines.answers.items()
        },
    }
