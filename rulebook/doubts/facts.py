"""Facts that may not hold as they were used: one of another time, or a value that is missing or will not compare."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from deduction.layout import Doubt
from deduction.logic.clauses import TABLE
from deduction.logic.datalog import Solver
from deduction.logic.formulas import NUMBER, claim, kind_of
from deduction.logic.quantities import UNKNOWN, exactly
from deduction.logical_form import Quantity
from rulebook.definitions import implies
from rulebook.doubts.grounds import doubt_about, is_rule
from rulebook.english.lexicon import LISTS, entry, inflected
from rulebook.english.meaning.phrases import is_spelled_out
from rulebook.english.unread_words import SIGNS
from rulebook.english.writing import Wording
from rulebook.query import Query
from rulebook.theory import Theory

# The kinds of doubt that are tried by leaving undecided each comparison that has no answer.
INCOMPARABLE, MISSING = "incomparable", "missing"


def _may_not_hold_now(verb: str, tense: str) -> bool:
    """ "Was a cook" and "worked in Sales" may be over. "Was opened", "has paid" and "scored 80" stay done."""
    _, lemma, *rest = verb.split()
    if lemma == "be" and any("past" in entry(word).verbs or word in ("through", "to") for word in rest[:1]):
        return tense == "future" or (tense == "past" and rest[0] in LISTS["sanctions"])
    if lemma in LISTS["states"]:
        return tense in ("past", "future") or (bool(tense) and NUMBER not in verb and not verb.endswith(" of _"))
    return tense == "future" or (tense == "past" and NUMBER not in verb)


def _is_under_way(verb: str, text: str) -> bool:
    lemma = verb.split()[1]
    going_on = "(?:being|getting)" if lemma == "be" else re.escape(inflected(lemma, "VBG"))
    return bool(re.search(rf"\b(?:is|are|am) {going_on} ", text))


class Tenses:
    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._dated: dict[str, list[int]] = {}  # the facts of another time
        self._asked: dict[str, set[str]] = {}  # the tenses in which the rules have each verb
        self._present: set[str] = set()
        self._unfinished: dict[str, list[int]] = {}  # "is completing the course", in rules too
        for source, statement in enumerate(theory.book.statements):
            for verb, tense in statement.notes.tenses.items():
                if is_rule(statement):
                    is_passive = f" {inflected(verb.split()[1], 'VBN')} " in statement.text  # "if it is checked by"
                    self._asked.setdefault(verb, set()).add("past" if is_passive and "_ be " not in verb else tense)
                elif _may_not_hold_now(verb, tense):
                    self._dated.setdefault(verb, []).append(source)
                if "ing " in statement.text and _is_under_way(verb, statement.text):
                    self._unfinished.setdefault(verb, []).append(source)
                if not tense:
                    self._present.add(verb)

    def about(self, query: Query, solver: Solver) -> Iterator[Doubt]:
        asked = query.reading.notes.tenses
        used = {instance.source for instance in solver.reasons.values()} if self._dated else set()
        for verb in dict.fromkeys(verb for verb, *_ in solver.goals if verb in self._dated):
            tenses = {asked[verb]} if verb in asked else self._asked.get(verb, {""} if kind_of(verb) else set())
            for source in used.intersection(self._dated[verb]) if "" in tenses else ():
                reason = "speaks of another time, but was read as if it held now"
                yield doubt_about(self._theory, source, reason)._replace(drop=(source,))
        for verb in dict.fromkeys(verb for verb, *_ in solver.goals if verb in self._unfinished):
            sources, tenses = self._unfinished[verb], self._asked.get(verb, set())
            wants_done = tenses and (verb.startswith("_ be ") or "" not in tenses)
            if wants_done and not any(is_rule(self._theory.book.statements[source]) for source in sources):
                reason = "is still under way, but was read as done"
                yield from (doubt_about(self._theory, at, reason)._replace(drop=(at,)) for at in sources)
        for verb, tense in asked.items():
            is_state = tense == "past" and verb.split()[1] in LISTS["states"] and _may_not_hold_now(verb, tense)
            if is_state and verb in self._present and verb not in self._dated:
                yield Doubt(0, "", "the question is not in the present tense, but tenses are not told apart")


def of_comparisons(theory: Theory, solver: Solver, wording: Wording) -> Iterator[Doubt]:
    for (left, right), source in solver.incomparable.items():
        why = "it is too vague" if isinstance(left, Quantity) and left.low != left.high else "the units differ"
        where = f"{theory.place(source)}: " if source >= 0 else ""
        reason = f"{where}{wording.name(left)} cannot be compared with {wording.name(right)}; {why}"
        yield Doubt(theory.line(source), "", reason, kind=INCOMPARABLE)


def of_sums(query: Query, solver: Solver) -> Iterator[Doubt]:
    """ "Spent $30 on Monday" and "spent $30 on Friday", for a rule about who has spent over $50."""
    for goal in solver.compared:
        verb, *terms, _ = goal
        rows, _ = solver.goals[goal]
        uses = (use for row in rows if solver.values[row] for use in solver.instances.get(row, ()))
        parts = [row[-1] for row, _ in {(use.head, use.needed or use.source) for use in uses}]
        is_addable = all(part.low == part.high and part.unit == parts[0].unit for part in parts if parts[1:])
        if parts[1:] and is_addable and None not in terms and verb.split()[1] in LISTS["accruing"]:
            total = claim(verb, *terms, exactly(Decimal(sum(part.low[0] for part in parts)), parts[0].unit))
            reason = f'amounts are not added up, so nothing gives "{query.wording.clause(total)}"'
            yield Doubt(0, "", reason, add=(implies(total),))


def of_two_values(query: Query, solver: Solver) -> Iterator[Doubt]:
    """ "Has 120 points" and "has 50 points" do not both hold, and the rule was content with either."""
    for goal in solver.compared:
        verb, *terms, _ = goal
        rows = [row for row in solver.goals[goal][0] if solver.values[row] and isinstance(row[-1], Quantity)]
        stated = {row[-1][:3]: solver.reasons[row] for row in rows if row[-1].low == row[-1].high}
        sources = [reason.source for reason in stated.values() if reason.source >= 0 and not reason.is_rule]
        is_one_measure = len({unit for *_, unit in stated}) == 1 and verb.split()[1] in ("be", "have", "weigh")
        if len(set(sources)) > 1 and is_one_measure and None not in terms:
            for source, other in pairwise([*sources, sources[0]]):
                reason = f"and {query.theory.place(other)} give two values for one thing; keep one"
                yield doubt_about(query.theory, source, reason)._replace(drop=(source,))


def _is_tally(theory: Theory, verb: str) -> bool:
    """Who is not said to have strikes or to have raised money has none, if the text says it of others."""
    words, text = verb.split(), theory.vocabulary
    sources = {text.gives[use].source for use in text.by_verb[True].get(verb, ())}
    counted = (noun for source in sources if source >= 0 for noun in theory.book.statements[source].notes.counted)
    is_count = any(f" {noun} " in f"{verb} " for noun in counted) or words[1] in SIGNS["tallied"]
    return bool(sources) and TABLE not in sources and is_count


def of_missing_values(query: Query, solver: Solver) -> list[Doubt]:
    text, doubts = query.theory.vocabulary, []
    for verb, *terms, _ in (goal for goal in solver.compared if not solver.goals[goal][0]):
        is_fact = verb not in text.ruled and "\0" not in verb and (verb in text.given or not is_spelled_out(verb))
        if is_fact and None not in terms and not verb.endswith("# time"):
            value = exactly(Decimal(0)) if _is_tally(query.theory, verb) else UNKNOWN
            phrase = query.wording.clause(claim(verb, *terms, UNKNOWN._replace(text="...")))
            added = (implies(claim(verb, *terms, value)),)
            doubts.append(Doubt(0, "", f'a value is missing: nothing says "{phrase}"', kind=MISSING, add=added))
    return doubts
