"""The layout step's doubts about tenses and near names, kept to those that bear on one answer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from deduction.layout.meaning import ANOTHER_TIME, Doubts
from deduction.layout.names import NearNames
from deduction.logic.datalog import Solver
from deduction.logical_form import Implication
from rulebook.english import Statement
from rulebook.english.lexicon import LISTS, entry
from rulebook.theory import Theory

_MOST_TRIED = 40


def _may_be_over(statement: Statement) -> set[str]:
    """The verbs of a fact, but for deeds that stay done: "has paid", "scored 80"."""
    if any(form.conditions for form in statement.forms):
        return set()
    return {verb for verb, tense in statement.notes.tenses.items() if _may_end(verb.split()[1:], tense)}


def _may_end(words: list[str], tense: str) -> bool:
    is_state = _is_state(words[1:]) if words[0] == "be" else words[0] in LISTS["states"]
    is_past_deed = tense == "past" and words[0] != "be"
    return tense == "future" or ("#" not in words and bool(tense) and (is_state or is_past_deed))


def _is_state(words: list[str]) -> bool:
    return (
        bool(words)
        and words[0] not in ("through", "to")
        and (words[0] in LISTS["sanctions"] or "past" not in entry(words[0]).verbs)
    )


class LookAlikes:
    def __init__(self, theory: Theory) -> None:
        self._theory, document = theory, theory.book.document
        self._doubts, self._names = Doubts(document), NearNames(document, plurals=False)
        self._sources: defaultdict[int, list[int]] = defaultdict(list)
        for source, statement in enumerate(theory.book.statements):
            self._sources[statement.sentence].append(source)

    def about(
        self, question: str, solver: Solver, flips: Callable[[Sequence[Implication], Sequence[int], bool], bool]
    ) -> Iterator[str]:
        yield from self._names.about(question)
        if dated := self._doubts.of_another_time(question):
            verbs, statements = {goal[0] for goal in solver.goals}, self._theory.book.statements
            sources = (source for sentence in dated for source in self._sources[sentence])
            for source in [one for one in sources if not verbs.isdisjoint(_may_be_over(statements[one]))][:_MOST_TRIED]:
                if flips((), [source], False):
                    yield f"{self._theory.quote(source)} {ANOTHER_TIME}"
        if self._names.doubts:
            rows = (*solver.goals, *solver.values)
            terms = " ".join({term for row in rows for term in row[1:] if isinstance(term, str)})
            letters = re.sub(r"[ -]", "", terms.lower())
            for name, doubt in self._names.doubts:
                is_one = "-" in name and f'"{name.replace("-", " ")}"' in doubt.reason  # to the reader
                yield from [str(doubt)] * (name.replace("-", "") in letters and not is_one)
