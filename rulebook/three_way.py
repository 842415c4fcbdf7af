"""A text under the open or the classical logic, with the face of a closed-world rule book."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from deduction.explanation import Line
from deduction.layout import Document, Doubt, plain_question
from deduction.layout.meaning import Doubts
from deduction.layout.page import quoted
from deduction.logic import Logic
from deduction.logic.writing import write_formula
from rulebook import Answer, Fault, SentenceReading
from rulebook.answers import Step
from rulebook.inquiry import Finding, Inquiry
from rulebook.one_english import SecondReading

# The doubts that come from what this reader lacks, and not from the text.
_OWN_LACK = re.compile('has logic inside a phrase|are taken to be unrelated|the logic has no "may"')


@dataclass(frozen=True)
class Remark(Step):
    """A step of an argument, or with no `sentence` a remark on it, such as a case. `concludes` is a whole sentence."""

    @property
    def finding(self) -> str:
        return self.concludes


@dataclass(frozen=True)
class ThreeWayAnswer(Answer):
    """The status is that of the statement as asked: "proved", "denied", or with no answer "unknown", "contradictory",
    "undetermined" (out of time), "unread" or "withheld".
    """

    depth: int | None = None
    cases: tuple[tuple[str, ...], ...] = ()  # one in which an unknown statement holds, and one in which it fails


def find(inquiry: Inquiry, doubts: Doubts, question: str, evidence: bool = True) -> Finding:
    """With the layout step's doubts about the document and about the question."""
    own: list[Doubt] = []
    plain = plain_question(re.sub(r";(?= (?:then|or|and|but|otherwise)\b)", ",", question), own)
    plain = re.sub(r"^May (?=.*\?$)(?!is |has |can )", "Can ", plain)  # and not someone called May
    found = Finding("unread") if any(doubt.grave for doubt in own) else inquiry.find(plain, evidence)
    more = (f"the question {quoted(question)} {doubt.reason}" for doubt in own)
    return found._replace(warnings=tuple(dict.fromkeys([*doubts.about(plain), *found.warnings, *more])))


class ThreeWayBook:
    def __init__(self, document: Document, logic: Logic) -> None:
        self.inquiry = Inquiry(document, logic, assume=True)
        self._doubts = Doubts(document, has_exceptions=False)
        self._second = SecondReading(document)

    def answer(self, question: str, evidence: bool = True) -> ThreeWayAnswer:
        found = find(self.inquiry, self._doubts, question, evidence)
        is_lacking = found.warnings and all(map(_OWN_LACK.search, found.warnings))
        if is_lacking and found.status in ("proved", "unknown") and (sure := self._second.proof_of(question)):
            return ThreeWayAnswer(question, True, "proved", sure.proof, sure.reading, (), depth=sure.depth)
        if found.status == "unknown" and not found.warnings:
            found = found._replace(warnings=self._second.generic_conditions())
        if found.answer is not None and self._second.confuses_modals(question):
            remark = Line(None, None, 'The text says this only with another of "can", "must" and the plain verb.')
            found = Finding("unknown", None, (remark,), found.warnings, reading=found.reading)
        proof = tuple(
            Remark(one.sentence, one.text or "", None, one.finding, line=one.line or 0) for one in found.lines
        )
        reading = SentenceReading(question, found.reading, 1.0, None if found.reading else found.warnings[-1])
        return ThreeWayAnswer(
            question, found.answer, found.status, proof, reading, found.warnings, depth=found.depth, cases=found.cases
        )

    def readings(self) -> list[SentenceReading]:
        """One for each of the document's sentences."""
        inquiry, read = self.inquiry, self.inquiry.text.interpret()
        found = [
            SentenceReading(one.text, "", 1.0, None, at, one.line) for at, one in enumerate(inquiry.document.sentences)
        ]
        forms = {one.statement: write_formula(one.formula) for one in read.premises if not one.assumes}
        for number, (statement, parse) in enumerate(zip(inquiry.statements, inquiry.text.parses, strict=True)):
            own, form, doubt = (
                found[statement.sentence],
                forms.get(number, ""),
                read.unresolved.get(number, parse.doubt),
            )
            warning = doubt and f"{'may be misread' if form else 'was left out'}: {doubt}"
            confidence = min(own.confidence, float(bool(form)))
            form = "; ".join(filter(None, [own.form, form]))
            found[statement.sentence] = replace(
                own, form=form, confidence=confidence, warning=own.warning or warning or None
            )
        return found

    def faults(self) -> list[Fault]:
        return list(dict.fromkeys(self._faults()))

    def _faults(self) -> Iterator[Fault]:
        inquiry, read = self.inquiry, self.inquiry.text.interpret()

        def fault(kind: str, statement: int, message: str) -> Fault:
            line = inquiry.document.sentences[inquiry.statements[statement].sentence].line
            return Fault(kind, f"{inquiry.cite(statement)} {message}", line)

        for number, parse in enumerate(inquiry.text.parses):
            if parse.tree is None or number in read.unresolved:
                yield fault("unread", number, f"was left out: {read.unresolved.get(number, parse.doubt)}")
            elif parse.doubt:
                yield fault("doubtful", number, f"may be misread: {parse.doubt}")
        yield from (Fault("doubtful", str(doubt), doubt.line) for doubt in inquiry.document.doubts)
        premises = [premise for premise in read.premises if not premise.assumes]
        reasoner = inquiry.reasoner(premises)
        for place in reasoner.unused:
            if (unused := premises[place].statement) is not None:
                yield fault("never fires", unused, "is beyond forward chaining; use the classical logic")
        for premise in read.premises:
            if premise.assumes and premise.statement is None:
                yield Fault("near duplicate", f"an answer may assume that {premise.assumes}")
            elif premise.assumes and premise.statement is not None:
                yield fault("doubtful", premise.statement, f"may be taken so that {premise.assumes}")
        if clash := reasoner.clash():
            yield Fault("contradiction", inquiry.clash_warning(premises, clash))
