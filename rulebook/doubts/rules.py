"""What a rule gives and asks for, in words, so that an unused sentence or cell can be held against it."""

import re

from deduction.logic.clauses import row_of
from deduction.logic.formulas import NUMBER, every, signed
from rulebook.doubts.grounds import verbs_of, words_in
from rulebook.doubts.words import clues, opposites, related
from rulebook.english.unread_words import SIGNS
from rulebook.theory import Theory

RIGHT = re.compile(r"(?:_|the [^_]+ of _) (?:can|get|qualify|be (?:allowed|permitted|eligible|entitled))\b")
BENEFIT = re.compile(rf"{RIGHT.pattern}|_ (?:be )?(?:{'|'.join(sorted(SIGNS['favourable']))})\b")
_BURDEN = re.compile(r"_ (?:must|pay|owe|need|be charged)\b")


class RuleWords:
    def __init__(self, theory: Theory, source: int, next_rule: int, given: set[str]) -> None:
        statement, self.source, self.next_rule = theory.book.statements[source], source, next_rule
        heads = [row_of(head) for form in statement.forms for head in signed(every(*form.conclusions)) if head.positive]
        asked = [row_of(part) for form in statement.forms for part in signed(every(*form.conditions))]
        self.verbs, self.conditions = verbs_of([statement]), {verb for verb, *_ in asked}
        self.gives, self.asks = words_in(theory, heads), words_in(theory, asked)
        self.things = {term for _, *terms in heads for term in terms if type(term) is str}
        self.unmet = [row for row in asked if row[0] not in given]
        met = words_in(theory, (row for row in asked if row[0] in given))
        self.lacks, self.opposites = (clues(statement.text) | related(self.asks - met)) - met, opposites(self.gives)
        self.is_right, self.is_burden = (any(kind.match(verb) for verb, *_ in heads) for kind in (RIGHT, _BURDEN))
        self.is_benefit = "access" in self.gives or any(BENEFIT.match(verb) for verb, *_ in heads)
        self.has_number = NUMBER in "".join(self.conditions)
        self.wants_age = bool({f"_ be {age}" for age in statement.notes.heads & SIGNS["ages"]} - given)
        has_stray_figure = re.search(r"\d", statement.text) and NUMBER not in "".join(self.verbs | self.conditions)
        self.wants_number = has_stray_figure or self.wants_age
