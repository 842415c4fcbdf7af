"""Training problems that ask mostly hard questions, about the theories of the other generators."""

from collections.abc import Iterator
from itertools import count, cycle

from deduction.generation.dice import Dice, check_split
from deduction.pararule_plus import DEPTHS, generate_problems
from deduction.parsing import parse_theory
from deduction.problem import Problem, Question
from deduction.prover import Prover
from deduction.ruletaker_style import generate_problem
from deduction.sentences import split_sentences
from deduction.theory import Atom, Literal, Theory, atoms, entities
from deduction.twins import generate_pair
from deduction.writing import write_literal

_SEED = 1  # the other configs have 0, so their theories do not come again here
_KINDS = ("ruletaker",) * 12 + ("twin",) * 5 + ("fragment",) * 2 + ("pararule_plus",)
_TWIN_DEPTHS = (1, 2, 2, 3, 3, 4, 5, 5)
_SHALLOW_KEPT = 0.25
_FRAGMENT_SIZES = range(1, 8)
_DEPTH_NOISE = 3  # a question can win its place from one that is less than so much deeper
_QUOTAS = (3, 3, 1, 1)  # derived atoms, conclusions that fail, stated facts, and other atoms


def generate_drills(split: str) -> Iterator[Problem]:
    """Problems without end, each with up to eight questions. The split's theories come from the same split."""
    check_split(split)
    twins = (generate_pair(depth, _SEED, split, index)[0].context for index, depth in enumerate(cycle(_TWIN_DEPTHS)))
    contexts = {"ruletaker": _ruletaker(split), "twin": twins, "fragment": twins, "pararule_plus": _pararule(split)}
    for index, kind in enumerate(cycle(_KINDS)):
        name = f"drill-{kind}-{split}-{index}"
        dice, context = Dice(name), next(contexts[kind])
        theory = whole = parse_theory(context)
        if kind == "fragment":  # so small that it may have no rule or no fact, and not the question's words
            kept = dice.sample(zip(split_sentences(context), whole, strict=True), dice.pick(_FRAGMENT_SIZES))
            context, theory = " ".join(sentence for sentence, _ in kept), [rule for _, rule in kept]
        yield Problem(name, context, list(_questions(name, dice, theory, whole)))


def _ruletaker(split: str) -> Iterator[str]:
    dice = Dice("drill-ruletaker", split)
    for index in count():
        problem = generate_problem(_SEED, split, index)
        if any((question.depth or 0) >= 3 for question in problem.questions) or dice.chance(_SHALLOW_KEPT):
            yield problem.context


def _pararule(split: str) -> Iterator[str]:
    while True:
        for problems in zip(*(generate_problems(depth, split) for depth in DEPTHS), strict=True):
            yield from (problem.context for problem in problems)


def _questions(name: str, dice: Dice, theory: Theory, whole: Theory) -> Iterator[Question]:
    prover = Prover(theory)
    proved, failing = prover.proved, prover.unproved_conclusions

    def deepest_first(depths: dict[Atom, int]) -> list[Atom]:
        return sorted(depths, key=lambda atom: -depths[atom] - _DEPTH_NOISE * dice.random())

    def recombined(source: Theory) -> list[Atom]:
        subjects, written = entities(source) or entities(whole), list(atoms(source))
        return [dice.pick(written)._replace(subject=dice.pick(subjects)) for _ in range(4)]

    # Beside a lone fact, an atom with only its subject or only its predicate.
    others = recombined(theory) + recombined(whole)
    others += [atom._replace(subject=dice.pick(prover.entities or [atom.subject])) for atom in others[4:]]
    groups = (
        deepest_first({atom: depth for atom, depth in proved.items() if depth}),
        deepest_first({atom: prover.verdict(Literal(atom)).depth or 0 for atom in failing}),
        dice.shuffled(atom for atom, depth in proved.items() if not depth),
        dice.shuffled(atom for atom in others if atom not in proved and atom not in failing),
    )
    chosen = [atom for group, quota in zip(groups, _QUOTAS, strict=True) for atom in group[:quota]]
    spare = dice.shuffled(atom for group, quota in zip(groups, _QUOTAS, strict=True) for atom in group[quota:][:4])
    for number, atom in enumerate(list(dict.fromkeys(chosen + spare))[: sum(_QUOTAS)], 1):
        question = Literal(atom, dice.chance(0.5))
        answer, depth, _ = prover.verdict(question)
        if answer is not None:
            yield Question(f"{name}-{number}", write_literal(question), answer, depth)
