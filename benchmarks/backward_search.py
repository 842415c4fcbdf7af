"""The accuracy of the search that the ready IMA-GloVe-GA imitates: python -m benchmarks.backward_search DATA ..."""

from argparse import ArgumentParser
from itertools import islice
from statistics import fmean

from deduction.backward_search import BackwardSearch
from deduction.parsing import parse_question, parse_theory
from deduction.problem import Problem
from ima.data import open_data


def right_answers(problem: Problem, steps: int) -> list[bool]:
    """A search that has not ended in time counts as failed."""
    theory = parse_theory(problem.context)
    search, answers = BackwardSearch(theory), []
    for question in problem.questions:
        atom, positive = parse_question(question.text, theory)
        holds = any(step.outcome == "holds" for step in islice(search.steps(atom), steps))
        answers.append((holds == positive) == question.label)
    return answers


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", metavar="DATA")
    parser.add_argument("--split", default="test")
    parser.add_argument("--steps", type=int, default=11, help="the model needs one more iteration for the answer")
    args = parser.parse_args()
    for name in args.datasets:
        problems = open_data(name, args.split).problems()
        print(f"{name}  {fmean(right for problem in problems for right in right_answers(problem, args.steps)):.3f}")
