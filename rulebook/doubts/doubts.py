"""The doubts of one answer: only those that could change it. Where the other reading can be tried, it is."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

from deduction.layout import Doubt
from deduction.layout.names import NearNames
from deduction.logic.clauses import row_of
from deduction.logic.datalog import Solver
from deduction.logic.formulas import kind_of, signed
from deduction.logical_form import Implication, Variable
from rulebook.doubts import conflicts, facts
from rulebook.doubts.cells import UnusedCells
from rulebook.doubts.grounds import Grounds, doubt_about, verbs_of, words_in
from rulebook.doubts.likeness import LIKELY
from rulebook.doubts.rules import RIGHT
from rulebook.doubts.unread import Gap, UnreadText
from rulebook.doubts.unused import UnusedText
from rulebook.doubts.words import clues
from rulebook.english.lexicon import LISTS
from rulebook.proofs import denials_of
from rulebook.query import Query
from rulebook.theory import Theory

_MOST_TRIED, _MOST_SHOWN = 40, 5  # of each kind, for one answer


class Doubts:
    def __init__(self, theory: Theory) -> None:
        self._theory, self._statements = theory, theory.book.statements
        self.unread, self.unused = UnreadText(theory), UnusedText(theory)
        self.cells = UnusedCells(theory, self.unused.rules)
        self.names = NearNames(theory.book.document, plurals=False)
        self._tenses = facts.Tenses(theory)
        for source, statement in enumerate(self._statements):
            for clash in filter(None, map(conflicts.impossible_part, statement.forms)):
                doubt = doubt_about(theory, source, f"needs that {theory.wording.clause(clash)}", "never fires")
                self.unread.gaps.append(Gap(doubt, verbs=verbs_of([statement])))

    def about(self, question: str, query: Query, solver: Solver) -> Iterator[Doubt]:
        """`solver` has answered the query, and nothing else yet."""
        outcome = query.outcome(solver)

        @cache
        def changes(add: tuple[Implication, ...], drop: tuple[int, ...], is_undecided: bool) -> bool:
            return not (add or drop or is_undecided) or query.outcome(query.solver(add, drop, is_undecided)) != outcome

        def matters(doubt: Doubt) -> bool:
            return changes(doubt.add, doubt.drop, doubt.kind in (facts.INCOMPARABLE, facts.MISSING))

        proved = [row for row in query.rows(solver) if solver.values[row]]
        asked = map(row_of, signed(query.asked.condition))
        grounds = Grounds(self._theory, solver, asked, proved, bool(query.asked.wanted))
        yield from self.unread.about(grounds, self.unused.stated)
        if not grounds.is_stated:
            yield from self._of_the_question(grounds, query)
            yield from self.unused.about(grounds, query.solver())
            yield from islice(self.cells.about(grounds, query.solver()), _MOST_SHOWN)
        yield from self._of_names(question, grounds)
        yield from self._of_guesses(query, grounds, matters)
        yield from filter(matters, islice(self._tenses.about(query, solver), _MOST_TRIED))
        yield from filter(matters, islice(facts.of_sums(query, solver), _MOST_TRIED))
        yield from filter(matters, islice(facts.of_two_values(query, solver), _MOST_TRIED))
        yield from filter(matters, islice(facts.of_comparisons(self._theory, solver, query.wording), _MOST_SHOWN))
        yield from _alone_or_together(facts.of_missing_values(query, solver), matters)
        yield from filter(matters, islice(conflicts.of_denials(self._theory, solver), _MOST_SHOWN))
        yield from conflicts.of_amounts(query, solver, proved)

    def _of_guesses(self, query: Query, grounds: Grounds, matters: Callable[[Doubt], bool]) -> Iterator[Doubt]:
        sources = {source for verb in grounds.verbs for source in self._theory.guesses_by_verb.get(verb, ())}
        guesses = query.guesses | {source: self._theory.guesses[source] for source in sorted(sources, reverse=True)}
        taken, others = [], []
        for source, guess in guesses.items():
            if guess.likelihood == LIKELY:
                taken.append(Doubt(0, "", guess.warning, drop=(source,)))
            elif not guess.taken and guess.loses.isdisjoint(grounds.verbs):
                replaced = () if guess.replaces is None else (guess.replaces,)
                others.append(Doubt(0, "", guess.warning, add=guess.forms, drop=replaced))
        yield from _alone_or_together(taken, matters)
        yield from filter(matters, others[:_MOST_TRIED])
        if len(others) > _MOST_TRIED:
            yield Doubt(0, "", f"the answer rests on {len(others)} doubtful readings, too many to try; run `ima check`")

    def _of_names(self, question: str, grounds: Grounds) -> Iterator[Doubt]:
        yield from (Doubt(0, "", reason) for reason in self.names.about(question))
        for name, doubt in self.near_names():
            terms = {term for row in (*grounds.goals, *grounds.true) for term in row if isinstance(term, str)}
            if name in re.sub("[ -]", "", "\n".join(terms).lower()):
                yield doubt

    def near_names(self) -> Iterator[tuple[str, Doubt]]:
        """Each after its letters. To this reader a hyphen is a space, so those two spellings are one name."""
        for name, doubt in self.names.doubts:
            if "-" not in name or f'"{name.replace("-", " ")}"' not in doubt.reason:
                yield name.replace("-", ""), doubt

    def _of_the_question(self, grounds: Grounds, query: Query) -> Iterator[Doubt]:
        """That nothing gives it is no "false", if the text only forbids it, or speaks of it in other words."""
        asked, text, solver = [verb for verb, *_ in grounds.asked], self._theory.vocabulary, query.solver()
        goals = (tuple(None if isinstance(term, Variable) else term for term in row) for row in grounds.asked)
        is_denied = solver.lookup(*(denial for goal in goals for denial in denials_of(goal)))
        if is_denied or any(verb in asked and not kind_of(verb) for verb, *_ in grounds.true):
            return
        for verb in filter(RIGHT.match, set(asked) - text.ruled - (self.unused.given - text.given)):
            rules = [rule.source for rule in self.unused.rules if verb in rule.verbs]
            if rules and not any(form.necessary for source in rules for form in self._statements[source].forms):
                yield doubt_about(self._theory, rules[0], "says who may not, and no rule says who may; add one")
        relations = [verb for verb in asked if not kind_of(verb)] or asked
        if self.unused.given.isdisjoint(relations) and text.by_verb[False].keys().isdisjoint(relations):
            words = words_in(self._theory, grounds.asked)
            words = words - clues(" ".join(LISTS["permitting"])) or words
            general = (rule.source for rule in self.unused.rules)
            sharing = (at for at in general if 2 * len(words & clues(self._statements[at].text)) > len(words))
            for source in islice(sharing, 1):
                yield doubt_about(self._theory, source, "has the question's words, but does not conclude it")


def _alone_or_together(doubts: Sequence[Doubt], matters: Callable[[Doubt], bool]) -> Sequence[Doubt]:
    """Two guesses may each cover for the other, and a rule may need both of two missing values."""
    if (found := list(filter(matters, doubts[: 2 * _MOST_SHOWN]))) or len(doubts) < 2:
        return found
    add, drop = (form for doubt in doubts for form in doubt.add), (at for doubt in doubts for at in doubt.drop)
    return doubts[-_MOST_SHOWN:] if matters(doubts[0]._replace(add=tuple(add), drop=tuple(drop))) else []
