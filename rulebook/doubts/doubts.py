"""The warnings of one answer: only what could change it. Where the other way can be tried, it is."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from deduction.logic.atoms import claim, kind_of
from deduction.logic.clauses import DENIAL, EXCEPTION, STATED, Row
from deduction.logic.datalog import Solver
from deduction.logic.quantities import UNKNOWN, exactly
from deduction.logical_form import Implication, Quantity
from rulebook.doubts.bearing import Bearing
from rulebook.doubts.gaps import Gaps
from rulebook.doubts.idle import IdleSentences
from rulebook.doubts.look_alikes import LookAlikes
from rulebook.doubts.near_matches import Guess
from rulebook.doubts.precedence import Precedence
from rulebook.english import Reading
from rulebook.english.lexicon import LISTS, entry
from rulebook.english.meaning.phrases import is_spelled_out
from rulebook.english.wording import Wording
from rulebook.theory import Theory

MOST_TRIED = 40  # guesses for one answer
# Whether the answer changes with these forms added, these sources removed, and a doubtful comparison passed.
Flips = Callable[[Sequence[Implication], Sequence[int], bool], bool]


def _is_dated(verb: str, tense: str) -> bool:
    """Whether it is said of a time that is not now. "Was opened" still holds."""
    words = verb.split()
    is_passive = words[1] == "be" and any("past" in entry(word).verbs for word in words[2:4] if word.isalpha())
    return tense == "future" or (tense == "past" and words[1] in LISTS["states"] and not is_passive)


class Doubts:
    def __init__(self, theory: Theory) -> None:
        self._theory, book = theory, theory.book
        self.gaps, self._idle = Gaps(theory), IdleSentences(theory)
        self.look_alikes = LookAlikes(theory)
        self.precedence = Precedence(theory)
        self._dated: defaultdict[str, list[int]] = defaultdict(list)
        self._present: set[str] = set()
        for source, statement in enumerate(book.statements):
            is_fact = not any(form.conditions for form in statement.forms)
            for verb, tense in statement.notes.tenses.items():
                if is_fact and _is_dated(verb, tense):
                    self._dated[verb].append(source)
                elif not tense:
                    self._present.update((verb, verb.split()[-1]))
            self._present.update(kind.split()[-1] for kind in statement.notes.heads if not is_fact)

    def of_sentences(self, bearing: Bearing, new_solver: Callable[[], Solver]) -> Iterator[str]:
        yield from self.gaps.about(bearing, self._idle.words_about(bearing))
        yield from self._idle.about(bearing, new_solver)

    def of_guesses(self, solver: Solver, own: dict[int, Guess], flips: Flips) -> Iterator[str]:
        verbs = {goal[0].lstrip(EXCEPTION + DENIAL + STATED) for goal in solver.goals}
        sources = sorted(
            {source for verb in verbs for source in self._theory.guesses_by_verb.get(verb, ())}, reverse=True
        )
        guesses = own | {source: self._theory.guesses[source] for source in sources}
        guesses = {source: one for source, one in guesses.items() if not one.is_safe and verbs.isdisjoint(one.loses)}
        for source, guess in list(guesses.items())[:MOST_TRIED]:
            removed = [source] if guess.taken else [] if guess.replaces is None else [guess.replaces]
            if flips(() if guess.taken else guess.forms, removed, False):
                yield guess.warning
        taken = [source for source, guess in guesses.items() if guess.taken]
        if taken[1:] and flips((), taken, False):  # two guesses may each cover for the other
            used = {instance[0] for instance in solver.reasons.values()}
            yield from (guesses[source].warning for source in taken if source in used)
        if len(guesses) > MOST_TRIED:
            yield f"the answer rests on {len(guesses)} doubtful readings, too many to try; run `ima check`"

    def of_tenses(self, solver: Solver, asked: Reading, flips: Flips) -> Iterator[str]:
        now = {word for verb, tense in asked.notes.tenses.items() if not tense for word in (verb, verb.split()[-1])}
        for verb in dict.fromkeys(goal[0] for goal in solver.goals if goal[0] in self._dated):
            if not {verb, *kind_of(verb).split()[-1:]}.isdisjoint(self._present | now):
                for source in self._dated[verb][:MOST_TRIED]:
                    if asked.notes.tenses.get(verb, "") == "" and flips((), [source], False):
                        yield f"{self._theory.quote(source)} speaks of another time, but was read as if it held now"
        for verb, tense in asked.notes.tenses.items():
            if tense == "past" and _is_dated(verb, tense) and verb in self._present and verb not in self._dated:
                yield "the question is not in the present tense, but tenses are not told apart"

    def of_units(self, solver: Solver, wording: Wording, flips: Flips) -> Iterator[str]:
        if solver.incomparable and flips((), (), True):
            for (left, right), source in list(solver.incomparable.items())[:5]:
                is_range = isinstance(left, Quantity) and left.low != left.high
                why = "it is too vague" if is_range else "the units differ"
                where = f"{self._theory.place(source)}: " if source >= 0 else ""
                yield f"{where}{wording.name(left)} cannot be compared with {wording.name(right)}; {why}"

    def of_sums(self, solver: Solver, wording: Wording, flips: Flips) -> Iterator[str]:
        """ "Spent $30 on Monday" and "spent $30 on Friday", for a rule about who has spent over $50."""
        for goal in [one for one in solver.compared if one[0].split()[1] in LISTS["accruing"]][:MOST_TRIED]:
            rows = (row for row in solver.goals[goal][0] if solver.values[row] and None not in goal[:-1])
            parts = [row[-1] for row in rows for _ in {one[3] or one[0] for one in solver.instances.get(row, ())}]
            if parts[1:] and all(one.low == one.high and one.unit == parts[0].unit for one in parts):
                total = claim(*goal[:-1], exactly(Decimal(sum(one.low[0] for one in parts)), parts[0].unit))
                if flips([Implication((), (total,))], (), False):
                    yield f'amounts are not added up, so nothing gives "{wording.clause(total)}"'

    def of_missing_values(self, solver: Solver, goals: Iterable[Row], wording: Wording, flips: Flips) -> Iterator[str]:
        ruled = self._theory.vocabulary.ruled
        unknown = [
            goal
            for goal in goals
            if not solver.goals[goal][0]
            and None not in goal[:-1]
            and goal[0] not in ruled
            and "\0" not in goal[0]
            and (goal[0] in self._theory.vocabulary.given or not is_spelled_out(goal[0]))
            and not goal[0].endswith("# time")
        ]
        facts = [Implication((), (claim(*goal[:-1], UNKNOWN),)) for goal in unknown]
        single = [goal for goal, fact in zip(unknown[:10], facts, strict=False) if flips([fact], (), True)]
        for goal in single or (unknown[:10] if facts[1:] and flips(facts, (), True) else ()):
            phrase = wording.clause(claim(*goal[:-1], UNKNOWN._replace(text="...")))
            yield f'a value is missing: nothing says "{phrase}"'
