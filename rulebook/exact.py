"""A dataset's problem as formulas, where its English can be read with no doubt. The audit and the baselines use it."""

from collections.abc import Sequence
from contextlib import suppress

from deduction.errors import InputError
from deduction.layout import plain_question, read_document
from deduction.logic.formulas import Exact, every, for_all, implies
from deduction.logical_form import VARIABLE, Formula
from deduction.parsing import parse_asked, parse_context
from deduction.theory import Rule
from rulebook.three_way import ThreeWayBook, stated


def formula_of(rule: Rule) -> Formula:
    body = implies(every(*rule.conditions), rule.conclusion) if rule.conditions else rule.conclusion
    return for_all([VARIABLE], body) if rule.has_variable else body


def exact_readings(context: str, questions: Sequence[str]) -> list[Exact | str]:
    """For each question, its reading or why it has none."""
    with suppress(InputError):  # the prover's own English, which is read many times faster
        theory = parse_context(context)
        premises = tuple(map(formula_of, theory))
        return [Exact(premises, parse_asked(question, theory)) for question in questions]
    try:
        book = ThreeWayBook(read_document(context), "classical", exact=True)
    except InputError as error:
        return [str(error)] * len(questions)

    def reading(question: str) -> Exact | str:
        parsed, read = book.read(plain_question(question))
        if read.asked is None:
            return f"cannot read the question: {parsed.doubt or 'it has an unresolved pronoun or quantifier'}"
        return Exact(tuple(premise.formula for premise in stated(read)), read.asked)

    return list(map(reading, questions))
