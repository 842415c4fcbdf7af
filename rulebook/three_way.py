"""A text under the open or the classical logic, whose answers are true, false or unknown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from deduction.answers import Answer, SentenceReading, Step, quotation_of
from deduction.errors import InputError
from deduction.layout import Document, Doubt, plain_question
from deduction.layout.meaning import Doubts
from deduction.layout.page import quoted
from deduction.logic import Logic
from deduction.logic.formulas import is_compound, is_fact, names, predicate, predicates, terms_of
from deduction.logic.reasoners import ANSWERS, Inference, Outcome, Reasoner, reasoner_for
from deduction.logic.writing import write_formula, write_literal
from deduction.logical_form import Formula, Literal, Quantified
from deduction.parsing import ParseError
from rulebook.book import by_sentence
from rulebook.checking import Fault
from rulebook.english.classical.doubts import LOOSE_PRONOUN, OPEN_TO_ALTERNATIVES
from rulebook.english.classical.premises import EXCLUDES_BOTH, Interpretation, Parse, Premise, Text, parse
from rulebook.one_english import SecondReading
from rulebook.unknowns import linked, reasons_to_doubt

MAX_STATEMENTS = 2_000
_SHOWN_IN_A_CASE = 30
_SHOWN_WARNINGS = 5
_MOST_CLASHES = 6


def stated(read: Interpretation) -> list[Premise]:
    return [premise for premise in read.premises if not premise.assumes]


class ThreeWayBook:
    """What the text leaves unsaid may settle a question, under a warning.

    An `exact` book only warns of that, and refuses a text or a question that it cannot wholly read.
    """

    def __init__(self, document: Document, logic: Logic, exact: bool = False) -> None:
        if (count := len(document.statements)) > MAX_STATEMENTS:
            raise InputError(
                f"the context has {count:,} sentences, over the {logic} logic's limit of {MAX_STATEMENTS:,}; split it"
            )
        self._document, self._logic, self._exact = document, logic, exact
        self._sentences = [sentence for sentence, _ in document.statements]
        self._text = Text([text for _, text in document.statements])
        self._doubts, self._second = Doubts(document, has_exceptions=False), SecondReading(document)
        self._reasoners = lru_cache(maxsize=4)(partial(reasoner_for, logic))
        if exact:
            self._refuse_if_unread()

    def _refuse_if_unread(self) -> None:
        for doubt in self._document.doubts:
            if doubt.grave:
                raise ParseError(f"cannot give exact answers: {doubt}")
        for number, reason in enumerate(self._problems(self._text.interpret())):
            if reason not in ("", OPEN_TO_ALTERNATIVES, LOOSE_PRONOUN):
                raise ParseError(f"cannot read {self._quote(number)[:-1]}: {reason}; reword it, or use `ima ask`")

    def _problems(self, read: Interpretation) -> list[str]:
        """For each statement, why it was left out or may be misread."""
        return [read.unresolved.get(number, parsed.doubt) for number, parsed in enumerate(self._text.parses)]

    def _quote(self, statement: int) -> str:
        return quotation_of(self._document, self._sentences[statement])

    def _reasoner(self, premises: Sequence[Premise], *asked: Formula) -> Reasoner:
        formulas = tuple(premise.formula for premise in premises)
        has_new_names = self._logic == "open" and not set(names(asked)) <= set(names(formulas))
        return self._reasoners(formulas, asked if has_new_names else ())

    def read(self, question: str) -> tuple[Parse, Interpretation]:
        parsed = parse(question, self._text.known, is_question=True)
        return parsed, self._text.interpret(parsed.tree)

    def answer(self, question: str, evidence: bool = True) -> Answer:
        """Without `evidence` it has no proof and no cases, which is quicker."""
        layout_doubts: list[Doubt] = []
        plain = plain_question(re.sub(r";(?= (?:then|or|and|but|otherwise)\b)", ",", question), layout_doubts)
        plain = re.sub(r"^May (?=.*\?$)(?!is |has |can )", "Can ", plain)  # and not someone called May
        is_lost = any(doubt.grave for doubt in layout_doubts)
        found = Answer(question, None, "unread") if is_lost else self._answer(plain, evidence)
        more = (f"the question {quoted(question)} {doubt.reason}" for doubt in layout_doubts)
        warnings = tuple(dict.fromkeys([*self._doubts.about(plain), *found.warnings, *more]))
        if self._exact and found.status == "unread":
            raise ParseError(warnings[-1])
        reading = SentenceReading(question, found.reading.form, 1.0, None if found.reading.form else warnings[-1])
        found = replace(found, question=question, warnings=warnings, reading=reading)
        return replace(found, answerer="prover") if self._exact else self._second.checked(found)

    def _answer(self, question: str, evidence: bool) -> Answer:
        parsed, read = self.read(question)
        if (asked := read.asked) is None:
            reason = read.unresolved.get(len(self._sentences), parsed.doubt)
            return Answer(question, None, "unread", (), (f"the question {quoted(question)} cannot be read: {reason}",))
        warnings = [f"the question {quoted(question)} may be misread: {parsed.doubt}"] if parsed.doubt else []
        alternative, meaning = read.alternative, "but not both"
        if not self._exact and read.about_some and self._reasoner(read.premises, asked).status(asked) == "unknown":
            asked = read.about_some
            warnings.append('the answer assumes that the question\'s "a" means "some"')
        if not self._exact and alternative and any(premise.assumes == EXCLUDES_BOTH for premise in read.premises):
            asked, alternative, meaning = alternative, asked, "or both"  # the question's writer is the text's

        premises = stated(read)
        outcome = self._reasoner(premises, asked).outcome(asked, evidence)
        if outcome.status == "unknown" and (settling := self._settling(read, asked)):
            assumed = self._reasoner(settling, asked).outcome(asked, evidence)
            lead = f"it would be {str(assumed.answer).lower()}, assuming" if self._exact else "the answer assumes"
            for premise in (settling[step.premise] for step in assumed.steps):
                subject = "" if premise.statement is None else f" of {self._quote(premise.statement)}"
                warnings += [f"{lead}{subject} that {premise.assumes}"] if premise.assumes else []
            if not self._exact:
                premises, outcome = settling, assumed

        reasoner = self._reasoner(premises, asked)
        if alternative and (status := reasoner.status(alternative)) != outcome.status:
            label = str(ANSWERS.get(status, "unknown")).lower()
            warnings.append(f'the answer is {label} if the question\'s "either" means "{meaning}"')
        if outcome.status == "unknown":
            unused = [premises[place].statement for place in reasoner.unused]
            texts = [*(text for _, text in self._document.statements), question]
            found = reasons_to_doubt(self._logic, texts, [*self._text.parses, parsed], read, unused, self._quote)
            warnings += list(dict.fromkeys(found))[:_SHOWN_WARNINGS]
        warnings += self._warnings(premises, asked, outcome)
        return Answer(
            question,
            outcome.answer,
            outcome.status,
            tuple(self._proof(premises, asked, outcome)) if evidence else (),
            tuple(warnings),
            outcome.depth,
            SentenceReading(question, write_formula(asked)),
            cases=tuple(tuple(map(write_literal, case)) for case in outcome.cases),
        )

    def _settling(self, read: Interpretation, asked: Formula) -> list[Premise] | None:
        """The premises with the cautious assumptions, or else with all, if that settles the question."""
        cautious = [premise for premise in read.premises if not premise.is_bold]
        for premises, fewer in ((cautious, stated(read)), (read.premises, cautious)):
            if len(premises) > len(fewer):
                premises = self._without_clashes(premises, asked)
                if self._reasoner(premises, asked).status(asked) in ANSWERS:
                    return premises
        return None

    def _without_clashes(self, premises: list[Premise], asked: Formula) -> list[Premise]:
        """An assumption that helps to contradict the text was a wrong one. The riskiest go first."""
        for _ in range(_MOST_CLASHES):
            clashing = {step.premise: premises[step.premise] for step in self._reasoner(premises, asked).clash()}
            if not (risks := {place: _risk(premise) for place, premise in clashing.items() if premise.assumes}):
                break
            most = max(risks.values())
            premises = [premise for place, premise in enumerate(premises) if risks.get(place) != most]
        return premises

    def _warnings(self, premises: Sequence[Premise], asked: Formula, outcome: Outcome) -> Iterator[str]:
        reasoner = self._reasoner(premises, asked)
        if outcome.status == "proved" and (example := _example(asked)) and reasoner.status(example) == "denied":
            yield f"it holds only because it is false that {write_formula(example)}"
        if outcome.status == "undetermined":
            yield "the solver found no answer within its time limit"
        elif outcome.status != "unknown" and not outcome.steps and outcome.depth is None:
            yield "the solver found the answer, but not the sentences behind it, within its time limit"
        for number in (premises[step.premise].statement for step in outcome.steps):
            if number is not None and (doubt := self._text.parses[number].doubt):
                yield f"{self._quote(number)} may be misread: {doubt}"
        if clash := outcome.steps if outcome.status == "contradictory" else self._logic == "open" and reasoner.clash():
            yield self._contradiction(premises, clash)

    def _contradiction(self, premises: Sequence[Premise], clash: Sequence[Inference]) -> str:
        statements = {premises[step.premise].statement for step in clash}
        numbers = sorted({self._sentences[statement] for statement in statements if statement is not None})
        shown = "; ".join(f"[{number + 1}] {quoted(self._document.sentences[number].text)}" for number in numbers)
        return f"the theory is contradictory: these sentences cannot all hold: {shown}"

    def _proof(self, premises: Sequence[Premise], asked: Formula, outcome: Outcome) -> Iterator[Step]:
        yield from (self._step(premises[step.premise], step) for step in outcome.steps + outcome.attempts)
        is_concluded = isinstance(asked, Literal) and outcome.steps and outcome.steps[-1].yields
        if outcome.status == "contradictory":
            yield Step("These sentences cannot all hold.")
        elif outcome.status == "unknown" and self._logic == "open":
            yield Step("Neither the statement nor its negation follows by forward chaining.")
        elif outcome.answer is not None and not is_concluded:
            yield Step(f"So it is {str(outcome.answer).lower()} that {write_formula(asked)}.")
        for case, verb in zip(outcome.cases, ("holds", "fails"), strict=False):
            shown = list(map(write_literal, _bearing_on(asked, premises, case)))
            more = f"; and {hidden:,} more" if (hidden := len(shown[_SHOWN_IN_A_CASE:])) else ""
            yield Step(f"It {verb} in this case: {'; '.join(shown[:_SHOWN_IN_A_CASE])}{more}.")

    def _step(self, premise: Premise, inference: Inference) -> Step:
        concludes, failed = " and ".join(map(write_literal, inference.yields)), None
        is_stated = is_fact(premise.formula)
        finding = "Stated." if is_stated else f"So {concludes}." if concludes else "Given."
        if inference.lacks:
            failed = f"nothing shows that {write_literal(inference.lacks)}"
            finding = f"Would show that {concludes}, but {failed}."
        if premise.statement is None:
            ground = "By assumption" if premise.assumes else "By the meaning of the words"
            said = f"{ground}, {write_formula(premise.formula)}."
            return Step(f"{said} {finding}" if finding.startswith("So ") else said, concludes=concludes)
        number = self._sentences[premise.statement]
        return Step.citing(self._document, number, finding, concludes=concludes, failed=failed, is_stated=is_stated)

    def readings(self) -> list[SentenceReading]:
        read, parts = self._text.interpret(), []
        forms = {premise.statement: write_formula(premise.formula) for premise in stated(read)}
        for number, problem in enumerate(self._problems(read)):
            form = forms.get(number, "")
            warning = problem and f"{'may be misread' if form else 'was left out'}: {problem}"
            parts.append(SentenceReading("", form, float(bool(form)), warning, self._sentences[number]))
        return by_sentence(self._document, parts)

    def faults(self) -> list[Fault]:
        def fault(kind: str, statement: int, message: str) -> Fault:
            line = self._document.sentences[self._sentences[statement]].line
            return Fault(kind, f"{self._quote(statement)} {message}", line)

        found, premises = [], stated(read := self._text.interpret())
        for number, problem in enumerate(self._problems(read)):
            if self._text.parses[number].tree is None or number in read.unresolved:
                found.append(fault("unread", number, f"was left out: {problem}"))
            elif problem:
                found.append(fault("doubtful", number, f"may be misread: {problem}"))
        found += (Fault("doubtful", str(doubt), doubt.line) for doubt in self._document.doubts)
        reasoner = self._reasoner(premises)
        for unused in (premises[place].statement for place in reasoner.unused):
            if unused is not None:
                found.append(fault("never fires", unused, "is beyond forward chaining; use the classical logic"))
        for premise in (premise for premise in read.premises if premise.assumes):
            if premise.statement is None:
                found.append(Fault("near duplicate", f"an answer may assume that {premise.assumes}"))
            else:
                found.append(fault("doubtful", premise.statement, f"may be taken so that {premise.assumes}"))
        if clash := reasoner.clash():
            found.append(Fault("contradiction", self._contradiction(premises, clash)))
        return list(dict.fromkeys(found))


def _risk(assumed: Premise) -> tuple[bool, ...]:
    return assumed.is_bold, assumed.assumes == EXCLUDES_BOTH, assumed.statement is None


def _example(asked: Formula) -> Formula | None:
    """That there is something of the kind that a general statement is about."""
    if isinstance(asked, Quantified) and asked.quantifier == "all" and is_compound(asked.body, "if"):
        return Quantified("some", asked.variable, asked.body.parts[0])  # type: ignore[union-attr]
    return None


def _bearing_on(asked: Formula, premises: Sequence[Premise], case: Sequence[Literal]) -> Iterator[Literal]:
    """The part of a case that is about the question's names, and about properties that rules link to its own."""
    about = [*(predicates(premise.formula) for premise in premises), predicates(asked)]
    wanted, named = set().union(*(about[place] for place in linked(about))), set(names([asked]))
    for literal in case:
        if predicate(literal.atom) in wanted and (not named or not named.isdisjoint(terms_of(literal.atom))):
            yield literal
