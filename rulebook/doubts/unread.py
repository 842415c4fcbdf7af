"""Every sentence counts: a place that was not wholly read withholds each answer that it may concern."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from deduction.layout import Doubt
from deduction.logic.clauses import TABLE, is_definite
from deduction.logic.formulas import EXCEPTION, atoms_in, kind_of
from rulebook.doubts.grounds import Grounds, doubt_about, is_rule, verbs_of
from rulebook.doubts.words import ALL_RULES, clues, has_sign, names_rules
from rulebook.english import Statement
from rulebook.english.lexicon import CLOSED, LISTS, entry
from rulebook.english.unread_words import SIGNS
from rulebook.theory import Theory, denies

_IS_GENERAL = re.compile(r"(?i)\b(?:if|when|unless|who|any\w*|every\w*|all|only|some\w*|each|most)\b")
_POINTS_BACK = re.compile(r"(?i)\b(?:this|these|that|such|above|otherwise|apply|applies|so)\b")
_GOES_ON = re.compile(r"(?i)\b(?:this|that|it|too|also|likewise|ditto|just)\b")
_OUT_OF = re.compile(r"\d out of (?!100\b)\d")
_STATES = re.compile(r"(?i)\d|\b(?:may|can|shall|will|should|is|are|has|have|gets?)\b")
_ABOUT_THE_TEXT = re.compile(r"(?:This|These|The following|Here|Welcome)\b")
_EXCEPTIONS = re.compile(r"(?i)[#* ]*(?:exceptions?|exclusions?|exemptions?)[:*. ]*")
_PLACE = re.compile(r"(?i)[#* ]*(?:(?:in|on|at) (?:the|our)|before your?) ")
_FOOTNOTE = re.compile(r"(?<=\S) ?\[\^?\d+\]|(?:(?<=[^\W\d]{3})|(?<=[.,;:]))[¹²³⁰⁴-⁹†‡]")
_CIRCUMSTANCES = " ".join([*LISTS["weather"], *LISTS["months"], *SIGNS["circumstances"]])
_NEAR = 2  # lines


@dataclass(frozen=True)
class Gap:
    """Its meaning is unknown, so only its words and its place can say what it concerns."""

    doubt: Doubt
    words: frozenset[str] = frozenset()
    verbs: frozenset[str] = frozenset()  # what the rules conclude that it stands over, follows or may refer to
    names: frozenset[str] = frozenset()  # of a plain fact, which concerns no one else
    is_adverse: bool = True  # it may take something away
    source: int | None = None  # its statement, if that has a best guess

    def concerns(self, grounds: Grounds, facts: frozenset[str], kinds: frozenset[str]) -> bool:
        """`facts` has the words of what is stated of the answer's subjects, and `kinds` those of their kinds."""
        if self.source in grounds.sources:
            return True
        if self.names and not grounds.is_open and self.names.isdisjoint(grounds.subjects):
            return False
        if grounds.is_stated:
            return self.is_adverse and bool(self.words & grounds.words)
        if self.names and (self.source is None or self.is_adverse):
            return True
        # Most rules of a book name the same kind.
        words = self.words if self.is_adverse or self.names else self.words - kinds
        return bool(words & (grounds.words | facts) or self.verbs & grounds.verbs)


def problem_of(statement: Statement) -> str:
    if not statement.forms:
        return f"was left out: {statement.problem}"
    if not all(map(is_definite, statement.forms)):
        return 'has an "or" that is not between conditions, which the closed world leaves out'
    return statement.problem


class UnreadText:
    def __init__(self, theory: Theory) -> None:
        self._theory, self._statements, self._document = theory, theory.book.statements, theory.book.document
        self._rules = list(filter(is_rule, self._statements))
        self._ruled = verbs_of(self._rules)
        self._first_rule = next((at for at, statement in enumerate(self._statements) if is_rule(statement)), 0)
        self.gaps = [*self._of_statements(), *filter(None, map(self._of_layout, self._document.doubts))]
        self.gaps += self._of_headings()
        for column in theory.table.unread if theory.table else ():
            reason = f'the relation "{column}" of {theory.place(TABLE)} could not be read'
            self.gaps.append(Gap(Doubt(0, "", reason), clues(column)))

    def about(self, grounds: Grounds, stated: Mapping[str, set[str]]) -> Iterator[Doubt]:
        """`stated` has the words of each name's facts."""
        if not self.gaps:
            return
        facts = frozenset().union(*(stated.get(name, ()) for name in grounds.subjects))
        rules = (rule for rule in self._rules if verbs_of([rule]) & grounds.verbs)
        kinds = clues(" ".join(kind.split()[-1] for rule in rules for kind in rule.notes.heads)) & grounds.true_words
        for gap in self.gaps:
            stands_over_fact = grounds.is_stated and gap.verbs & grounds.verbs - self._ruled
            if stands_over_fact or gap.concerns(grounds, facts, kinds):
                yield gap.doubt

    def _gap(self, doubt: Doubt, text: str, before: Iterable[Statement] = ()) -> Gap:
        """What refers to other rules concerns them all. Any other may go on from the rule `before` it."""
        names = {name for name in re.findall(r"\b[A-Z]\w*", text) if self._theory.is_named(name.lower())}
        labelled = re.findall(r"\b[A-Za-z]+ \d+\b", text)  # "claim 7", and not "from 1"
        names.update(name for name in labelled if name.split()[0].lower() not in CLOSED | SIGNS["rules"])
        is_adverse = has_sign(text, "adverse")
        if names and not _IS_GENERAL.search(text) and text.startswith(tuple(names)):
            known = self._theory.vocabulary.names
            names.update(name for name in known if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text.lower()))
            return Gap(doubt, clues(text), names=frozenset(map(str.lower, names)), is_adverse=is_adverse)
        is_wide = names_rules(text) or (is_adverse and _POINTS_BACK.search(text))
        is_adverse = is_adverse or has_sign(text, "demanding", "parting")
        return Gap(doubt, clues(text), self._ruled if is_wide else verbs_of(before), is_adverse=is_adverse)

    def _of_statements(self) -> Iterator[Gap]:
        before: list[Statement] = []
        for source, statement in enumerate(self._statements):
            text, forms, problem = statement.text, statement.forms, problem_of(statement) or self._caveat(source)
            kind = "" if forms and all(map(is_definite, forms)) else "unread"
            if problem and forms:
                doubt = doubt_about(self._theory, source, problem, kind)
                gap = self._gap(doubt, text, before if has_sign(text, "adverse") or "discretion" in text else ())
                # A rule's conditions say whom it is about, and nothing of them.
                asked = clues(" ".join(atom.verb for form in forms for atom in atoms_in(*form.conditions)))
                verbs = verbs_of([statement] if is_rule(statement) or any(map(denies, forms)) else [])
                yield replace(gap, words=gap.words - asked, verbs=gap.verbs | verbs, source=source)
            elif problem:
                gap = self._gap(doubt_about(self._theory, source, problem, kind), text, before)
                yield Gap(gap.doubt) if self._is_preamble(source, gap) else gap
            before = [statement] if is_rule(statement) else before

    def _caveat(self, source: int) -> str:
        """What the rest of the document shows to be missing from a sentence that was read."""
        statement, index = self._statements[source], self._theory.program.index.by_verb
        if mark := _FOOTNOTE.search(self._document.sentences[statement.sentence].text):
            return f'has the footnote mark "{mark[0].strip()}"; write the note into the sentence, or drop the mark'
        if words := SIGNS["defaults"].intersection(re.findall(r"[a-z]+", statement.text.lower())):
            # "Birds usually fly" is a rule like any other, where the text says which do not.
            has_exception = any(EXCEPTION + verb in index for verb in verbs_of([statement]))
            if not (is_rule(statement) and (has_exception or re.search(r"\b(?:unless|except)\b", statement.text))):
                return f'says "{min(words)}", and not when it fails; drop that word, or add an "unless"'
        if not is_rule(statement) and _OUT_OF.search(statement.text) and re.search("%|per ?cent", self._document.text):
            return 'has "out of", which was not worked out; give it as a percentage'
        is_several = source > self._first_rule + 1 and ALL_RULES.search(statement.text)
        return "may refer to several rules, and was taken to mean the one before it" if is_several else ""

    def _is_preamble(self, source: int, gap: Gap) -> bool:
        """Whether it is a label or an introduction, with no word or name by which it could be a rule or a fact."""
        text, following = self._statements[source].text, self._statements[source + 1 : source + 2]
        if _EXCEPTIONS.fullmatch(text):  # it adds nothing to a whole sentence that takes something away
            return any(statement.forms and has_sign(statement.text, "adverse") for statement in following)
        if has_sign(text, "adverse", "demanding") or gap.words & clues(_CIRCUMSTANCES) or gap.names:
            return False
        is_label = not (_STATES.search(text) or _IS_GENERAL.search(text))
        if source >= self._first_rule:
            return is_label and text.count(" ") < 2 and not _GOES_ON.search(text)
        return is_label or bool(_ABOUT_THE_TEXT.match(text))

    def _between(self, first: int, last: float) -> list[Statement]:
        return [said for said in self._statements if first <= self._document.sentences[said.sentence].line <= last]

    def _under(self, heading: Doubt) -> list[Statement]:
        """Up to the next heading that has a sentence before it."""
        start = min((said.line for said in self._document.sentences if said.line >= heading.line), default=0)
        ends = (later.line - 1 for later in self._document.headings if later.line > start)
        return self._between(heading.line, min(ends, default=float("inf")))

    def _of_layout(self, doubt: Doubt) -> Gap | None:
        sentences = self._document.sentences
        before = list(filter(is_rule, self._between(0, doubt.line - 1)))
        near = self._between(doubt.line - _NEAR, doubt.line + _NEAR)
        gap = self._gap(doubt, doubt.text, before[-1:])
        is_adverse = has_sign(doubt.text, "adverse")
        match doubt.kind:
            case "requirements":  # they are enough, unless another sentence says what is
                listed = [said for said in near if doubt.text.startswith(sentences[said.sentence].text[:20])]
                verbs = verbs_of(listed) & verbs_of(rule for rule in self._rules if rule not in listed)
                return Gap(doubt, verbs=verbs) if verbs else None
            case "scope":
                return self._of_scope(doubt, before, is_adverse)
            case "comment":  # the writer has marked it as no rule, but a warning there is still meant
                return gap if is_adverse else None
            case "title" if not is_adverse:
                return gap if before or _STATES.search(doubt.text) else None
            case "exceptions":
                return replace(gap, verbs=verbs_of(before))
            case "question" if not any(map(self._theory.is_named, doubt.text.lower().split())):
                return None
            case "colon" if any(sentences[number].line == doubt.line for number in self._theory.book.introduced):
                return None
        return replace(gap, verbs=gap.verbs | verbs_of(near)) if doubt.grave else gap

    def _of_scope(self, heading: Doubt, before: list[Statement], is_adverse: bool) -> Gap | None:
        """ "In the yard" limits nothing, if no sentence speaks of a yard."""
        spoken = clues(" ".join([_CIRCUMSTANCES, *(statement.text for statement in self._statements)]))
        if _PLACE.match(heading.text) and clues(heading.text).isdisjoint(spoken) and not is_adverse:
            return None
        under = self._under(heading)
        limited = under if is_adverse else list(filter(is_rule, under))
        if _EXCEPTIONS.fullmatch(heading.text):  # over denials, it adds nothing
            limited = [rule for rule in under if is_rule(rule) and not all(map(denies, rule.forms))]
        lists_who_is_left_out = is_adverse and all(map(problem_of, under[:1]))
        return Gap(heading, verbs=verbs_of(limited + before if lists_who_is_left_out else limited))

    def _of_headings(self) -> Iterator[Gap]:
        """A title is no more than that, unless it names a time, or a kind that its rules do not."""
        document = self._document
        facts = (form for said in self._statements if document.headings for form in said.forms if not form.conditions)
        kinds = {clues(kind_of(atom.verb)) for form in facts for atom in atoms_in(*form.conclusions)}
        for heading in document.headings:
            words, rules = clues(heading.text) - clues("section"), list(filter(is_rule, self._under(heading)))
            is_kind = words in kinds and words.isdisjoint(clues(" ".join(rule.text for rule in rules)))
            if rules and words - clues("rule") and (is_kind or words <= clues(f"{_CIRCUMSTANCES} rule")):
                yield Gap(heading, verbs=verbs_of(rules))
        for title in document.titles:
            first, second, *_ = title.text.lower().split() * 2
            is_said = "past" in entry(second).verbs or clues(title.text) - clues(first) & clues(document.text)
            if first in self._theory.vocabulary.names and is_said:
                yield self._gap(title, title.text)
