"""The warnings of one answer: only what could change it. Where the other way can be tried, it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from deduction.logic.atoms import MENTIONED, NAMED, atoms_in, claim, kind_of
from deduction.logic.clauses import DENIAL, EXCEPTION, GROUP, STATED, Row, is_definite
from deduction.logic.datalog import Solver
from deduction.logic.quantities import UNKNOWN, exactly
from deduction.logical_form import Implication, Quantity
from rulebook.doubts.likeness import stems, words_of
from rulebook.doubts.look_alikes import LookAlikes
from rulebook.doubts.near_matches import Guess
from rulebook.doubts.precedence import Precedence
from rulebook.english import Reading, Statement
from rulebook.english.lexicon import CLOSED, LISTS, entry
from rulebook.english.meaning.phrases import is_spelled_out
from rulebook.english.reader import NOT_FOUND
from rulebook.english.wording import Wording
from rulebook.theory import Theory, concluded, denies
from rulebook.vocabulary import Vocabulary

MOST_TRIED = 40  # guesses for one answer
_POINTS_BACK = re.compile(
    r"(?i)\b(?:this|these|such|above|exempt|exception|except|otherwise|apply|applies|unless|so|only)\b"
)
_SCOPE = re.compile(r"(?i)[#* ]*(?:on|in|at|from|where)\b")  # such a heading over facts only says what they are about
_ABOUT_THE_TEXT = re.compile(
    r"(?:This|These|The following) (?:\w+ ){1,2}(?:explains?|describes?|sets? out|summari[sz]es?|outlines?|tells? you) "
    r"(?:who|how|what|when|which)\b|(?:Here(?: is|'s)|This is) (?:how|who|what)\b"
)
_EXCEPTIONS = re.compile(r"(?i)[#* ]*(?:exceptions?|exclusions?|exemptions?)[:* ]*")  # over denials, it adds nothing
_PLACE = re.compile(r"(?i)[#* ]*(?:(?:in|on|at) (?:the|our)|before you) ")
_COMPUTED = re.compile(
    rf"(?i)(?:%|percent|half|third|quarter|twice|times)(?: of)? (?:the|its|their|his|her|your)\b|\btop \d+"
    rf"|\b(?:{'|'.join(LISTS['computed'])})\b"
)
_DENIES = re.compile(r"(?i)\b(?:not?|n[eo]\w*|cannot|un\w+|false|except\w*)\b|n't")
_LIMITS = re.compile("under it|after it|limit")
_IS_GENERAL = re.compile(
    r"(?i)\b(?:if|when|unless|who|any\w*|every\w*|all|no\w*|only|some\w*|they|it|he|she|each|most)\b"
)
# Whether the answer changes with these forms added, these sources removed, and a doubtful comparison passed.
Flips = Callable[[Sequence[Implication], Sequence[int], bool], bool]


class Blank(NamedTuple):
    """A place in the text whose meaning is unknown, so that only its words can say what it bears on."""

    warning: str
    words: frozenset[str]
    names: frozenset[str]  # empty unless it is a plain fact
    after: frozenset[str] = frozenset()  # the verbs of the sentence that it may point back to
    line: int | None = None
    denies: bool = True  # it may contradict a stated fact
    grants: bool = False  # it can only have made something true
    applied: int | None = None  # the statement, if it matters only where its conditions hold


def problem_of(statement: Statement) -> str:
    if not statement.forms:
        return f"was left out: {statement.problem}"
    if not all(map(is_definite, statement.forms)):
        return 'has an "or" that is not between conditions, which the closed world leaves out'
    return statement.problem


def _words(text: str) -> frozenset[str]:
    return stems(" ".join(re.findall(r"[^\W_]+", text.lower())))


def _uncomputed(statement: Statement, uses: Counter[Any]) -> str:
    """The words of a sum, a count or a ranking, unless the text uses them as a plain label elsewhere."""
    is_rule = any(form.conditions for form in statement.forms)
    for found in _COMPUTED.finditer(statement.text):
        word, before = found[0].lower(), statement.text[: found.start()].lower()
        is_place = word.endswith("er") and before.endswith("the ")  # "the lower deck"
        is_modifier = uses["noun", word] == 1 and any(word in noun[:-1] for noun in statement.notes.nouns)
        if (is_rule or before == "the ") and (" " in word or (is_modifier and not is_place)):
            return found[0]
    return ""


def _is_dated(verb: str, tense: str) -> bool:
    """Whether it is said of a time that is not now. "Was opened" still holds."""
    words = verb.split()
    is_passive = words[1] == "be" and any("past" in entry(word).verbs for word in words[2:4] if word.isalpha())
    return tense == "future" or (tense == "past" and words[1] in LISTS["states"] and not is_passive)


class Doubts:
    def __init__(self, theory: Theory) -> None:
        self._theory, book = theory, theory.book
        self.blanks = list(self._blanks())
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

    def _blanks(self) -> Iterator[Blank]:
        theory, book = self._theory, self._theory.book

        def blank(warning: str, text: str, before: Iterable[Implication] = ()) -> Blank:
            names = {name for name in re.findall(r"\b[A-Z]\w+", text) if theory.is_named(name.lower())}
            labelled = re.findall(r"\b[A-Za-z]+ \d+\b", text)  # "claim 7", and not "from 1"
            names.update(one for one in labelled if one.split()[0].lower() not in CLOSED)
            is_fact = not _IS_GENERAL.search(text) and any(re.match(rf"{name}\b", text) for name in names)
            verbs = {atom.verb for form in before for atom in atoms_in(*form.conclusions)}
            after = frozenset(verbs if _POINTS_BACK.search(text) else ())
            own = frozenset(map(str.lower, names if is_fact else ()))
            return Blank(warning, _words(text), own, after, None, bool(_DENIES.search(text)))

        has_stops = any(one.text.endswith(".") for one in book.document.sentences)
        for source, statement in enumerate(book.statements):
            if problem := problem_of(statement):
                before = book.statements[source - 1].forms if source else ()
                own = blank(f"{theory.quote(source)} {problem}", statement.text, before)
                written = book.document.sentences[statement.sentence].text
                is_label = written.count(" ") < 3 and not re.search(
                    r"(?i)\b(?:not?|is|are|except|only|unless)\b", written
                )
                is_label = is_label and statement.problem == NOT_FOUND  # "Prizes."
                is_heading = (
                    is_label or (written[-1].isalnum() and written.count(" ") < 7 and has_stops)
                ) and not own.names
                if statement.forms:  # what it was read to ask for, it is unlikely to give
                    asked = (atom for form in statement.forms for atom in atoms_in(*form.conditions))
                    own = own._replace(words=own.words - stems(" ".join(atom.verb for atom in asked)))
                if statement.forms or not (is_heading or _ABOUT_THE_TEXT.match(statement.text)):
                    own = own._replace(applied=source if problem.startswith("names a rule by") else None)
                    yield own._replace(after=own.after | concluded(statement.forms) | self._excepted(source))
            elif phrase := _uncomputed(statement, theory.uses):
                own = blank(f'{theory.quote(source)} has "{phrase}", which was read as words and not worked out', "")
                is_rule = any(form.conditions for form in statement.forms)
                if is_rule or phrase.lower() not in ("minimum", "maximum"):
                    yield own._replace(after=frozenset(concluded(statement.forms)))
                else:  # "The minimum voting age is 18"
                    yield own._replace(words=_words(statement.text))
        lines = {book.document.sentences[number].line for number in book.introduced}
        # A heading such as "In the yard" limits nothing, unless the text speaks of the yard, or it names a time.
        spoken = " ".join(one.text for one in book.statements) if book.document.doubts else ""
        limiting = _words(" ".join([spoken, *LISTS["weather"], *LISTS["months"], "only event case emergency old"]))
        for doubt in book.document.doubts:
            is_rhetorical = doubt.reason.startswith("is a question") and not any(
                map(theory.is_named, doubt.text.lower().split())
            )
            words = _words(doubt.text)
            is_place = _PLACE.match(doubt.text) and doubt.reason.startswith("may limit") and words.isdisjoint(limiting)
            if is_rhetorical or is_place or (doubt.reason.startswith("has a colon") and doubt.line in lines):
                continue
            is_heading = doubt.reason.startswith("looks like a heading") and not _IS_GENERAL.search(doubt.text)
            near = [one for one in book.statements if abs(book.document.sentences[one.sentence].line - doubt.line) < 3]
            under = [one for one in book.statements if book.document.sentences[one.sentence].line >= doubt.line]
            forms = [
                form
                for one in (near if doubt.grave and not is_heading else [])
                + under[: 20 * bool(_LIMITS.search(doubt.reason))]
                for form in one.forms
                if form.conditions or doubt.grave or not _SCOPE.match(doubt.text)
                if not (_EXCEPTIONS.fullmatch(doubt.text) and (not form.conditions or denies(form)))
            ]
            if doubt.reason.startswith("was taken to be about"):
                forms = [form for one in book.statements if one not in under for form in one.forms if form.conditions]
            own = blank(str(doubt), doubt.text)
            yield own._replace(
                line=doubt.line,
                after=frozenset(atom.verb for form in forms for atom in atoms_in(*form.conclusions)),
                grants=doubt.reason.startswith("says what is required"),
            )
        used = _words(" ".join(one.text for one in book.statements)) if book.document.titles else frozenset()
        for title in book.document.titles:
            if (
                any(theory.is_named(word.lower()) for word in title.text.split()[:1])
                and len(_words(title.text) & used) > 1
            ):
                yield blank(str(title), title.text)
        for column in theory.table.unread if theory.table else ():
            yield Blank(f'the relation "{column}" of {theory.place(-2)} could not be read', _words(column), frozenset())

    def _excepted(self, source: int) -> set[str]:
        """For a doubtful item under "Exclusions", what the rules conclude."""
        book = self._theory.book
        while source and problem_of(book.statements[source - 1]):
            source -= 1
        line = book.document.sentences[book.statements[source].sentence].line
        is_under = any(0 < line - one.line < 3 and _EXCEPTIONS.fullmatch(one.text) for one in book.document.doubts)
        return self._theory.vocabulary.ruled if is_under else set()

    def of_words(self, solver: Solver, asked: Reading, question: Vocabulary, is_stated: bool) -> Iterator[str]:
        """The places whose meaning is unknown, and which have the words of something that the answer needed."""
        if not self.blanks:
            return
        verbs, open_ = set(), set()
        terms: set[object] = set()
        for goal in solver.goals:
            verb = goal[0].lstrip(EXCEPTION + DENIAL + STATED)
            if verb[0] == GROUP or verb in (NAMED, MENTIONED) or "\0" in verb:
                continue
            verbs.add(verb)
            terms.update(goal[1:])
            reason = solver.reasons.get(goal)
            if not reason or reason[3] or reason[4]:
                open_.add(verb)
        text = self._theory.vocabulary
        needs = [*question.needs, *(use for verb in open_ for use in text.by_verb[False].get(verb, ()))]
        wanted = set(map(words_of, needs))
        asked_words = {
            _words(key[1]) for key in asked.notes.phrases if key[0] == "whole" and not self._theory.is_known(key[1])
        }
        wanted |= asked_words
        deeds = {words_of(use) for use in needs if not kind_of(use.verb)}  # "audit", beside "auditor"
        wanted -= set(map(_words, text.heads)) - asked_words - deeds
        wanted |= {_words(kind) for kind in text.heads if f"_ be {kind}" in open_ and not self._is_settled(kind)}
        true = {row[0] for row, value in solver.values.items() if value is not False}
        for blank in self.blanks:
            if is_stated and not (blank.denies or blank.after & verbs):
                continue
            if blank.grants and blank.after.isdisjoint(true):
                continue
            if blank.applied is not None and all(one[0] != blank.applied for one in solver.reasons.values()):
                continue
            shares_words = any(own and 2 * len(own & blank.words) > len(own) - (len(own) > 2) for own in wanted)
            if (not blank.names or not blank.names.isdisjoint(terms)) and (shares_words or blank.after & verbs):
                yield blank.warning

    def _is_settled(self, kind: str) -> bool:
        """Whether no unread place seems to say what is one, as "are cooks" does."""
        said = re.compile(rf"(?i)\b(?:is|are|as|becomes?|be) (?:\w+ ){{0,2}}{re.escape(kind[:-1])}")
        return not any(said.search(blank.warning) for blank in self.blanks)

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
