"""From a document and a question to a three-way answer, with its evidence and the warnings that could change it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deduction.errors import InputError
from deduction.explanation import Line
from deduction.layout import Document
from deduction.layout.page import quoted
from deduction.logic import Logic
from deduction.logic.formulas import is_fact, names, predicate, predicates, terms_of
from deduction.logic.open_world import OpenWorld
from deduction.logic.outcomes import ANSWERS, Outcome, Reasoner, Step
from deduction.logic.reasoners import reasoner_for
from deduction.logic.writing import write_formula, write_literal
from deduction.logical_form import Compound, Formula, Literal, Quantified
from deduction.parsing import ParseError
from rulebook.english.classical.doubts import LOOSE_PRONOUN, OPEN_TO_RIVALS
from rulebook.english.classical.links import roots
from rulebook.english.classical.premises import EXCLUDES_BOTH, Interpretation, Parse, Premise, Text, parse
from rulebook.english.classical.trees import Phrase
from rulebook.english.classical.words import Key, words_key

MAX_STATEMENTS = 2_000
_SHOWN_IN_A_CASE = 30
_SHOWN_WARNINGS = 5
_MOST_CLASHES = 6


class Statement(NamedTuple):
    sentence: int  # an index into the document's sentences
    text: str


class Finding(NamedTuple):
    """The status is that of an `Outcome`, or "unread"."""

    status: str
    depth: int | None = None
    lines: tuple[Line, ...] = ()
    warnings: tuple[str, ...] = ()
    cases: tuple[tuple[str, ...], ...] = ()  # whole, where the lines show only what bears on the question
    reading: str = ""

    @property
    def answer(self) -> bool | None:
        return ANSWERS.get(self.status)


class Inquiry:
    """With `assume`, what the text leaves unsaid may settle a question, under a warning. Otherwise it only warns."""

    def __init__(self, document: Document, logic: Logic, assume: bool = False) -> None:
        self.document, self.logic, self.assume = document, logic, assume
        self.statements = [Statement(*pair) for pair in document.statements]
        if (count := len(self.statements)) > MAX_STATEMENTS:
            raise InputError(
                f"the context has {count:,} sentences, over the {logic} logic's limit of {MAX_STATEMENTS:,}; split it"
            )
        self.text = Text([one.text for one in self.statements])
        self._reasoners: dict[object, Reasoner] = {}

    def refuse_if_unread(self) -> None:
        """An exact answer cannot rest on a guess."""
        for doubt in self.document.doubts:
            if doubt.grave:
                raise ParseError(f"cannot give exact answers: {doubt}")
        unresolved = self.text.interpret().unresolved
        for number, one in enumerate(self.text.parses):
            if reason := unresolved.get(number) or (
                one.doubt if one.doubt not in (OPEN_TO_RIVALS, LOOSE_PRONOUN) else ""
            ):
                raise ParseError(f"cannot read {self.cite(number)[:-1]}: {reason}; reword it, or use `ima ask`")

    def parse_question(self, question: str) -> Parse:
        return parse(question, self.text.known, is_question=True)

    def reasoner(self, premises: Sequence[Premise], asked: Formula | None = None) -> Reasoner:
        formulas, extra = tuple(premise.formula for premise in premises), [asked] if asked else []
        key = formulas, self.logic == "open" and frozenset(names(extra)).difference(names(formulas))
        if key not in self._reasoners:
            if len(self._reasoners) > 4:
                self._reasoners.clear()
            self._reasoners[key] = reasoner_for(self.logic, formulas, extra)
        return self._reasoners[key]

    def find(self, question: str, evidence: bool = True) -> Finding:
        """Without `evidence`, an unknown statement has no cases and an argument has no order, which is quicker."""
        parsed = self.parse_question(question)
        read = self.text.interpret(parsed.tree)
        if (asked := read.asked) is None:
            reason = read.unresolved.get(len(self.text.parses), parsed.doubt)
            return Finding("unread", warnings=(f"the question {quoted(question)} cannot be read: {reason}",))
        warnings = [f"the question {quoted(question)} may be misread: {parsed.doubt}"] if parsed.doubt else []
        if self.assume and read.about_some and self.reasoner(read.premises, asked).status(asked) == "unknown":
            asked = read.about_some
            warnings.append('the answer assumes that the question\'s "a" means "some"')
        rival, meaning = read.rival, "but not both"
        if self.assume and rival and any(premise.assumes == EXCLUDES_BOTH for premise in read.premises):
            asked, rival, meaning = rival, asked, "or both"  # the question's writer is the text's
        premises = [premise for premise in read.premises if not premise.assumes]
        reasoner = self.reasoner(premises, asked)
        outcome = reasoner.outcome(asked, evidence)

        cautious = [premise for premise in read.premises if not premise.is_bold]
        for tried, before in ((cautious, premises), (read.premises, cautious)):
            if outcome.status != "unknown" or len(tried) == len(before):
                continue
            assumable, bolder = self._without_clashes(tried, asked)
            if bolder.status(asked) in ANSWERS:
                assumed = bolder.outcome(asked, evidence)
                lead = "the answer assumes" if self.assume else f"it would be {str(assumed.answer).lower()}, assuming"
                used = [assumable[step.premise] for step in assumed.steps]
                warnings += [f"{lead} {self._assumption(premise)}" for premise in used if premise.assumes]
                if self.assume:
                    premises, reasoner, outcome = assumable, bolder, assumed
                break
        if rival and (other := reasoner.status(rival)) != outcome.status:
            label = str(ANSWERS.get(other, "unknown")).lower()
            warnings.append(f'the answer is {label} if the question\'s "either" means "{meaning}"')

        if outcome.status == "proved" and (example := _example(asked)) and reasoner.status(example) == "denied":
            warnings.append(f"it holds only because it is false that {write_formula(example)}")
        if outcome.status == "unknown":
            warnings += list(dict.fromkeys(self._gaps(read, premises, reasoner, question, parsed)))[:_SHOWN_WARNINGS]
        elif outcome.status == "undetermined":
            warnings.append("the solver found no answer within its time limit")
        elif not outcome.steps and self.logic == "classical" and outcome.depth is None:
            warnings.append("the solver found the answer, but not the sentences behind it, within its time limit")
        for number in dict.fromkeys(premises[step.premise].statement for step in outcome.steps):
            if number is not None and (doubt := self.text.parses[number].doubt):
                warnings.append(f"{self.cite(number)} may be misread: {doubt}")
        if clash := outcome.steps if outcome.status == "contradictory" else self.logic == "open" and reasoner.clash():
            warnings.append(self.clash_warning(premises, clash))
        lines = self._lines(premises, outcome, reasoner, asked) if evidence else []
        cases = tuple(tuple(map(write_literal, case)) for case in outcome.cases)
        return Finding(
            outcome.status, outcome.depth, tuple(lines), tuple(dict.fromkeys(warnings)), cases, write_formula(asked)
        )

    def _without_clashes(self, premises: list[Premise], asked: Formula) -> tuple[list[Premise], Reasoner]:
        """An assumption that helps to contradict the text was a wrong one."""
        for _ in range(_MOST_CLASHES):
            wrong = {step.premise for step in self.reasoner(premises, asked).clash() if premises[step.premise].assumes}
            if not wrong:
                break
            most = max(_risk(premises[place]) for place in wrong)
            wrong = {place for place in wrong if _risk(premises[place]) == most}
            premises = [premise for place, premise in enumerate(premises) if place not in wrong]
        return premises, self.reasoner(premises, asked)

    def cite(self, statement: int) -> str:
        number = self.statements[statement].sentence
        text, line, _ = self.document.sentences[number]
        return f"sentence {number + 1} on line {line}, {quoted(text)},"

    def clash_warning(self, premises: Sequence[Premise], steps: Sequence[Step]) -> str:
        statements = {premises[step.premise].statement for step in steps}
        numbers = sorted({self.statements[one].sentence for one in statements if one is not None})
        shown = "; ".join(f"[{number + 1}] {quoted(self.document.sentences[number].text)}" for number in numbers)
        return f"the theory is contradictory: these sentences cannot all hold: {shown}"

    def _assumption(self, premise: Premise) -> str:
        if premise.statement is None:
            return f"that {premise.assumes}"
        return f"of {self.cite(premise.statement)} that {premise.assumes}"

    def _gaps(
        self, read: Interpretation, premises: Sequence[Premise], reasoner: Reasoner, question: str, parsed: Parse
    ) -> Iterator[str]:
        """Why "unknown" may be wrong: what was not understood, among the sentences linked to the question."""
        statements = [one.text for one in self.statements]
        unread = {n: one.doubt for n, one in enumerate(self.text.parses) if one.tree is None} | read.unresolved
        named = names(filter(None, [*(premise.formula for premise in premises), read.asked]))
        subjects = {root for name in named for root in roots(words_key((name,)))}
        words: list[set[str]] = [set() for _ in range(len(statements) + 1)]
        for key, places in read.places.items():
            for place in places:
                words[place] |= roots(key) | roots(key[:1])
        for number in unread:
            key = words_key(tuple(re.findall(r"\w+", statements[number].lower())))
            words[number] = {root for word in key for root in roots((word,))} - subjects or words[-1]
        linked = _linked(words)
        for number in sorted(linked & unread.keys()):
            yield f"{self.cite(number)} was left out: {unread[number]}"
        for number in sorted(linked.intersection(premises[place].statement for place in reasoner.unused)):
            yield f"{self.cite(number)} was left out: forward chaining cannot use it, and the classical logic can"
        for number in sorted(linked - unread.keys()):
            own, name = (
                (parsed, "the question") if number == len(statements) else (self.text.parses[number], self.cite(number))
            )
            if own.doubt and own is not parsed:
                yield f"{name} may be misread: {own.doubt}"
            elif own.hides:
                yield f'{name} has logic inside a phrase, which is only matched as words: "{own.hides}"'
        if self.logic == "open" and read.asked and _is_beyond_chaining(read.asked):
            yield 'forward chaining shows facts, and no rule or "all"; the classical logic can'
        keys = {words_key((name,)) for name in named}
        excepted = re.findall(
            r"\b(?:[Oo]nly|except(?: for)?|but|other than) ([A-Z]\w+)", " ".join([*statements, question])
        )
        for key, phrase in read.phrases.items():
            is_a_name = key[1:] in keys or (key[1:] and phrase.words[1].istitle() and phrase.words[1] in excepted)
            if key[0] == "be" and phrase.words[1:2] not in (("a",), ("an",)) and is_a_name:
                yield f'"{_shown(phrase)}" is taken as a property: the logic cannot say that two names are one'
        for first, second in _near_misses(read, linked):
            yield f'"{_shown(first)}" and "{_shown(second)}" are taken to be unrelated'

    def _lines(self, premises: Sequence[Premise], outcome: Outcome, reasoner: Reasoner, asked: Formula) -> list[Line]:
        def line(premise: Premise, finding: str) -> Line:
            if premise.statement is None:
                ground = "By assumption" if premise.assumes else "By the meaning of the words"
                said = f"{ground}, {write_formula(premise.formula)}."
                return Line(None, None, f"{said} {finding}" if finding.startswith("So ") else said)
            number = self.statements[premise.statement].sentence
            text, place, _ = self.document.sentences[number]
            return Line(number, text, finding, place)

        lines = []
        for number, yields in outcome.steps:
            finding = f"So {' and '.join(map(write_literal, yields))}." if yields else "Given."
            lines.append(line(premises[number], "Stated." if is_fact(premises[number].formula) else finding))
        if outcome.status == "contradictory":
            lines.append(Line(None, None, "These sentences cannot all hold."))
        elif outcome.answer is not None and not (
            isinstance(asked, Literal) and outcome.steps and outcome.steps[-1].yields
        ):
            lines.append(Line(None, None, f"So it is {str(outcome.answer).lower()} that {write_formula(asked)}."))
        for case, verb in zip(outcome.cases, ("holds", "fails"), strict=False):
            shown = list(map(write_literal, _bearing_on(asked, premises, case)))
            more = f"; and {len(shown) - _SHOWN_IN_A_CASE:,} more" * (len(shown) > _SHOWN_IN_A_CASE)
            lines.append(Line(None, None, f"It {verb} in this case: {'; '.join(shown[:_SHOWN_IN_A_CASE])}{more}."))
        if outcome.status == "unknown" and isinstance(reasoner, OpenWorld):
            for number, conclusion, lacking in reasoner.missing(asked):
                finding = (
                    f"Would show that {write_literal(conclusion)}, but nothing shows that {write_literal(lacking)}."
                )
                lines.append(line(premises[number], finding))
            lines.append(Line(None, None, "Neither the statement nor its negation follows by forward chaining."))
        return lines


def _risk(assumed: Premise) -> tuple[bool, ...]:
    return assumed.is_bold, assumed.assumes == EXCLUDES_BOTH, assumed.statement is None


def _example(asked: Formula) -> Formula | None:
    """That there is something of the kind that a general statement is about."""
    if isinstance(asked, Quantified) and asked.quantifier == "all" and getattr(asked.body, "connective", "") == "if":
        assert isinstance(asked.body, Compound)
        return Quantified("some", asked.variable, asked.body.parts[0])
    return None


def _is_beyond_chaining(asked: Formula) -> bool:
    if isinstance(asked, Compound):
        return asked.connective in ("if", "iff") or any(map(_is_beyond_chaining, asked.parts))
    return isinstance(asked, Quantified)


def _linked(words: Sequence[set]) -> set[int]:
    """The places that shared items lead to, from the last."""
    where: dict[object, list[int]] = {}
    for place, own in enumerate(words):
        for word in own:
            where.setdefault(word, []).append(place)
    linked, stack = {len(words) - 1}, [len(words) - 1]
    while stack:
        fresh = {place for word in words[stack.pop()] for place in where.pop(word, ())} - linked
        linked |= fresh
        stack += fresh
    return linked


def _bearing_on(asked: Formula, premises: Sequence[Premise], case: Sequence[Literal]) -> list[Literal]:
    """The part of a case that is about the question's names, and about properties that rules link to its own."""
    about = [*(predicates(premise.formula) for premise in premises), predicates(asked)]
    wanted = set().union(*map(about.__getitem__, _linked(about)))
    named = set(names([asked]))
    return [one for one in case if predicate(one.atom) in wanted and (not named or named & {*terms_of(one.atom)})]


def _near_misses(read: Interpretation, linked: set[int]) -> Iterator[tuple[Phrase, Phrase]]:
    """A phrase that stands in one sentence only, beside another that has most of its words."""
    keys = {key: roots(key) for key, places in read.places.items() if places & linked}
    having: dict[str, list[Key]] = {}
    for key, own in keys.items():
        for root in own:
            having.setdefault(root, []).append(key)
    seen = set()
    for key, own in reversed(keys.items()):
        if len(read.places[key]) > 1:
            continue
        for other in dict.fromkeys(other for root in sorted(own) for other in having[root][:50]):
            shared = own & keys[other]
            is_near = shared in (own, keys[other]) or (
                len(shared) > 1 and 2 * len(shared) > min(len(own), len(keys[other]))
            )
            if is_near and read.places[key].isdisjoint(read.places[other]) and (other, key) not in seen:
                seen.add((key, other))
                yield read.phrases[key], read.phrases[other]


def _shown(phrase: Phrase) -> str:
    return " ".join(("is", *phrase.words[1:]) if phrase.words[0] == "be" else phrase.words)
