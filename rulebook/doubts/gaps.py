"""Every sentence counts: a place that was not wholly read withholds each answer that it may concern."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deduction.layout import Doubt
from deduction.logic.atoms import EXCEPTION, atoms_in, kind_of
from deduction.logic.clauses import TABLE, is_definite
from rulebook.doubts.bearing import Bearing, clues, has_sign, plain_verb
from rulebook.english import Statement
from rulebook.english.lexicon import CLOSED, LISTS
from rulebook.english.unread_words import SIGNS
from rulebook.theory import Theory, concluded, denies

_IS_GENERAL = re.compile(r"(?i)\b(?:if|when|unless|who|any\w*|every\w*|all|only|some\w*|each|most)\b")
_POINTS_BACK = re.compile(r"(?i)\b(?:this|these|that|such|above|otherwise|apply|applies|so)\b")
_ALL_RULES = re.compile(r"(?i)\b(?:(?:none|all|any) of (?:this|that)|the above|(?:these|those) (?:rules|rights))\b")
_STATES = re.compile(r"(?i)\d|\b(?:may|can|shall|will|should|is|are|has|have|gets?)\b")
_ABOUT_THE_TEXT = re.compile(r"(?:This|These|The following|Here|Welcome)\b")
_EXCEPTIONS = re.compile(r"(?i)[#* ]*(?:exceptions?|exclusions?|exemptions?)[:* ]*")
_PLACE = re.compile(r"(?i)[#* ]*(?:(?:in|on|at) (?:the|our)|before you) ")
_CIRCUMSTANCES = " ".join([*LISTS["weather"], *LISTS["months"], *SIGNS["circumstances"]])
_NEAR = 2  # lines


class Gap(NamedTuple):
    """Its meaning is unknown, so only its words and its place can say what it concerns."""

    warning: str
    words: frozenset[str]
    verbs: frozenset[str] = frozenset()  # what the sentences conclude that it stands over, or may refer to
    names: frozenset[str] = frozenset()  # of a plain fact, which concerns no one else
    is_adverse: bool = True  # it may deny a stated fact
    line: int | None = None
    source: int | None = None  # its statement, if that has a best guess


def problem_of(statement: Statement) -> str:
    if not statement.forms:
        return f"was left out: {statement.problem}"
    if not all(map(is_definite, statement.forms)):
        return 'has an "or" that is not between conditions, which the closed world leaves out'
    return statement.problem


def is_rule(statement: Statement) -> bool:
    return any(form.conditions for form in statement.forms)


def _verbs(statements: Iterable[Statement]) -> frozenset[str]:
    return frozenset(map(plain_verb, concluded(form for one in statements for form in one.forms)))


class Gaps:
    def __init__(self, theory: Theory) -> None:
        self._theory, self._statements = theory, theory.book.statements
        self._ruled = _verbs(filter(is_rule, self._statements))
        self._first_rule = next((at for at, one in enumerate(self._statements) if is_rule(one)), 0)
        self.all = [*self._of_statements(), *self._of_layout(), *self._of_headings()]
        for column in theory.table.unread if theory.table else ():
            self.all.append(Gap(f'the relation "{column}" of {theory.place(TABLE)} could not be read', clues(column)))

    def about(self, bearing: Bearing, facts: frozenset[str]) -> Iterator[str]:
        """`facts` has the words of all that the text states of the answer's subjects."""
        for gap in self.all:
            if gap.source in bearing.sources:
                concerns = True
            elif gap.names and not bearing.is_open and gap.names.isdisjoint(bearing.subjects):
                concerns = False
            elif bearing.is_stated:
                concerns = bool(gap.is_adverse and gap.words & bearing.words)
                concerns = concerns or not gap.verbs.isdisjoint(bearing.verbs - self._ruled)
            else:
                is_about_them = bool(gap.names) and (gap.source is None or gap.is_adverse)
                concerns = is_about_them or bool(gap.words & (bearing.words | facts) or gap.verbs & bearing.verbs)
            if concerns:
                yield gap.warning

    def _gap(self, warning: str, text: str, before: Iterable[Statement] = ()) -> Gap:
        """What may deny, demand or refer to a rule concerns all rules. Any other may go on from the one `before` it."""
        names = {name for name in re.findall(r"\b[A-Z]\w*", text) if self._theory.is_named(name.lower())}
        labelled = re.findall(r"\b[A-Za-z]+ \d+\b", text)  # "claim 7", and not "from 1"
        names.update(one for one in labelled if one.split()[0].lower() not in CLOSED | SIGNS["rules"])
        is_adverse = has_sign(text, "adverse")
        if names and not _IS_GENERAL.search(text) and text.startswith(tuple(names)):
            known = self._theory.vocabulary.names
            whole = (one for one in known if re.search(rf"(?<!\w){re.escape(one)}(?!\w)", text.lower()))
            return Gap(warning, clues(text), frozenset(), frozenset(map(str.lower, (*names, *whole))), is_adverse)
        is_wide = has_sign(text, "rules") or _ALL_RULES.search(text) or (is_adverse and _POINTS_BACK.search(text))
        verbs = self._ruled if is_wide else _verbs(filter(is_rule, before))
        return Gap(warning, clues(text), verbs, frozenset(), is_adverse)

    def _of_statements(self) -> Iterator[Gap]:
        before: list[Statement] = []
        for source, statement in enumerate(self._statements):
            problem = problem_of(statement) or self._unstated_exceptions(statement) or self._of_several(source)
            warning, text = f"{self._theory.quote(source)} {problem}" if problem else "", statement.text
            if problem and statement.forms:
                gap = self._gap(warning, text, before * has_sign(text, "adverse"))
                if is_rule(statement):  # its conditions say whom it is about, and nothing of them
                    asked = (atom.verb for form in statement.forms for atom in atoms_in(*form.conditions))
                    gap = gap._replace(words=gap.words - clues(" ".join(asked)), verbs=gap.verbs | _verbs([statement]))
                yield gap._replace(source=source)
            elif problem and not self._is_preamble(source):
                yield self._gap(warning, text, before)
            before = [statement] if is_rule(statement) else before

    def _is_preamble(self, source: int) -> bool:
        """Whether it stands before all rules, and has no word or name by which it could be a rule or a fact."""
        text = self._statements[source].text
        if _EXCEPTIONS.fullmatch(text.rstrip(".")):  # it adds nothing to a whole sentence that takes something away
            return any(one.forms and has_sign(one.text, "adverse") for one in self._statements[source + 1 : source + 2])
        if has_sign(text, "adverse", "demanding") or clues(text) & clues(_CIRCUMSTANCES) or self._gap("", text).names:
            return False
        is_label = not (_STATES.search(text) or _IS_GENERAL.search(text))
        if source >= self._first_rule:
            return is_label and text.count(" ") < 2
        return is_label or bool(_ABOUT_THE_TEXT.match(text))

    def _unstated_exceptions(self, statement: Statement) -> str:
        """ "Birds usually fly" is a rule like any other, where the text says which do not."""
        if not (words := SIGNS["defaults"].intersection(re.findall(r"[a-z]+", statement.text.lower()))):
            return ""
        index = self._theory.program.index.by_verb
        has_exception = any(EXCEPTION + verb in index for verb in _verbs([statement]))
        if is_rule(statement) and (has_exception or re.search(r"\b(?:unless|except)\b", statement.text)):
            return ""
        return f'says "{min(words)}", and not when it fails; drop that word, or add an "unless"'

    def _of_several(self, source: int) -> str:
        is_several = source > self._first_rule + 1 and _ALL_RULES.search(self._statements[source].text)
        return "may refer to several rules, and was taken to mean the one before it" if is_several else ""

    def _line(self, statement: Statement) -> int:
        return self._theory.book.document.sentences[statement.sentence].line

    def _under(self, heading: Doubt) -> list[Statement]:
        """Up to the next heading that has a sentence before it."""
        under = [one for one in self._statements if self._line(one) >= heading.line]
        later = (one.line for one in self._theory.book.document.headings if under and one.line > self._line(under[0]))
        end = min(later, default=None)
        return [one for one in under if end is None or self._line(one) < end]

    def _of_layout(self) -> Iterator[Gap]:
        book = self._theory.book
        understood = {book.document.sentences[number].line for number in book.introduced}
        spoken = clues(" ".join([_CIRCUMSTANCES, *(one.text for one in self._statements if book.document.doubts)]))
        for doubt in book.document.doubts:
            before = [one for one in self._statements if self._line(one) < doubt.line and is_rule(one)]
            gap = self._gap(str(doubt), doubt.text, before[-1:])._replace(line=doubt.line)
            is_about_no_one = not any(map(self._theory.is_named, doubt.text.lower().split()))
            near = [one for one in self._statements if abs(self._line(one) - doubt.line) <= _NEAR]
            if doubt.kind == "requirements":  # they are enough, unless another sentence says what is
                own = [one for one in near if self._line(one) == doubt.line and doubt.text.startswith(self._start(one))]
                if verbs := _verbs(own) & _verbs(one for one in self._statements if one not in own and is_rule(one)):
                    yield Gap(str(doubt), frozenset(), verbs, line=doubt.line)
            elif doubt.kind == "scope":
                if not (_PLACE.match(doubt.text) and gap.words.isdisjoint(spoken) and not gap.is_adverse):
                    under = [one for one in self._under(doubt) if is_rule(one) or gap.is_adverse]
                    if _EXCEPTIONS.fullmatch(doubt.text):  # over denials, it adds nothing
                        under = [one for one in under if is_rule(one) and not all(map(denies, one.forms))]
                    if gap.is_adverse and any(map(problem_of, self._under(doubt)[:1])):  # it lists who is left out
                        under += before
                    yield Gap(str(doubt), frozenset(), _verbs(under), line=doubt.line)
            elif doubt.kind == "comment":  # the writer has marked it as no rule, but a warning there is still meant
                if gap.is_adverse:
                    yield gap
            elif doubt.kind == "title":
                if gap.is_adverse or _STATES.search(doubt.text) or before:
                    yield gap._replace(verbs=gap.verbs | _verbs(near * gap.is_adverse))
            elif doubt.kind == "exceptions":
                yield gap._replace(verbs=_verbs(before))
            elif not (doubt.kind == "question" and is_about_no_one) and not (
                doubt.kind == "colon" and doubt.line in understood
            ):
                yield gap._replace(verbs=gap.verbs | _verbs(near if doubt.grave else ()))

    def _start(self, statement: Statement) -> str:
        return self._theory.book.document.sentences[statement.sentence].text[:20]

    def _of_headings(self) -> Iterator[Gap]:
        """A title is no more than that, unless it names a time, or a kind that its rules do not."""
        document, text = self._theory.book.document, self._theory.vocabulary
        facts = (form for one in self._statements if document.headings for form in one.forms if not form.conditions)
        kinds = {clues(kind_of(atom.verb)) for form in facts for atom in atoms_in(*form.conclusions)}
        for heading in document.headings:
            words, under = clues(heading.text), self._under(heading)
            rules = [one for one in under if is_rule(one)]
            is_kind = words and words in kinds and words.isdisjoint(clues(" ".join(one.text for one in rules)))
            if rules and (is_kind or (words and words <= clues(_CIRCUMSTANCES + " rule only"))) and words != {"rul"}:
                yield Gap(str(heading), frozenset(), _verbs(rules), line=heading.line)
        for title in document.titles:
            first = title.text.split()[0].lower()
            if first in text.names and clues(title.text) - clues(first) & clues(document.text):
                yield self._gap(str(title), title.text)._replace(line=title.line)
