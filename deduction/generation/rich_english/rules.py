"""The ways to word a rule."""

from dataclasses import dataclass
from itertools import groupby

from deduction.writing import article

from .forms import ANYONE, Draft, Subject, Text
from .generics import generic, is_plain, modifier, postposed, relative_clause
from .meanings import SOMEONE, WORLD, Entity, Group, Meaning, Statement, all_of
from .phrases import circumstances, complement, conclude, name_of, pronoun_for, suppose, verb_phrases

_AS_OBJECT = {"they": "them", "he": "him", "she": "her", "he or she": "them"}


@dataclass
class Mentions:
    """Who has been named so far in a sentence, which decides between a name, "someone" and a pronoun."""

    draft: Draft
    pronoun: str = ""  # for the variable, once it has been introduced
    noun: str = ""
    last: tuple[Entity, Subject] | None = None

    def _someone(self) -> str:
        self.pronoun = self.draft.word("after_someone")
        self.noun = "person" if self.draft.animate and self.draft.chance(0.1) else ""
        return self.draft.word("someone")

    def _variable(self, rest: list[Group], role: str, flipped: bool) -> Subject:
        """It may say some conditions, and then removes them from `rest`."""
        draft, is_condition = self.draft, role == "condition"
        if self.pronoun and self.noun and draft.chance(0.25):
            return Subject([draft.pick("the", "the", "that", "this"), self.noun])
        if self.pronoun:
            return Subject([self.pronoun], plural=self.pronoun in ("they", "you"), contracts=True)
        if is_condition and not flipped and draft.chance(0.75 if any(is_plain(g, "noun") for g in rest) else 0.2):
            rest.sort(key=lambda group: not is_plain(group, "noun"))
            last = rest.pop()  # kept back, so that the clause has a verb
            subject = generic(draft, rest, "" if rest and draft.widely(0.06) else draft.pick("a", "a", "a", "a", "any"))
            pronoun = draft.word("after_noun")
            self.pronoun, self.noun = ("they", "") if subject.plural else (pronoun, subject.noun)
            subject = subject.followed_by(*modifier(draft, rest)) if draft.chance(0.4) else subject
            rest.append(last)
            return subject
        if is_condition and draft.widely(0.03):  # "If the animal has hair", as expert systems put it
            self.noun = draft.word("individual")
            self.pronoun = "they" if self.noun in ("person", "individual") else "it"
            return Subject(["the", self.noun])
        if is_condition and draft.widely(0.03):
            self.pronoun = draft.pick("X", "X", "x", "it")
            return Subject([self.pronoun])
        if draft.animate and draft.chance(0.06):
            self.pronoun = "you"
            return Subject(["you"], plural=True, contracts=True)
        return Subject([self._someone()])

    def _named(self, statement: Statement, role: str) -> Subject:
        draft, entity = self.draft, statement.subject
        last_entity, last_subject = self.last or (None, ANYONE)
        if last_entity == entity and not self.pronoun and draft.chance(0.6):
            subject = pronoun_for(entity, last_subject)
        else:
            subject = name_of(entity)
            self.last = entity, subject
        if statement.predicate.target == SOMEONE:
            noun, word = self.noun, _AS_OBJECT.get(self.pronoun, self.pronoun) or self._someone()
            if noun and draft.chance(0.6):
                word = f"{'that' if draft.widely(0.5) else 'the'} {noun}"
            subject = subject._replace(variable=word)
        is_definite = subject.text[0] == "the" and not entity.plural
        if role == "conclusion" and draft.claims and is_definite and draft.chance(0.12):
            subject.text[0] = article(entity.key)  # "then an alarm rings"
        return subject

    def _clause(self, groups: list[Group], role: str, flipped: bool) -> Text:
        """Statements that share a subject."""
        first = groups[0][0]
        if first.subject == WORLD:
            return circumstances(self.draft, first, role, flipped)
        subject = self._variable(groups, role, flipped) if first.subject == SOMEONE else self._named(first, role)
        return subject.text + verb_phrases(self.draft, subject, groups, role, flipped)

    def clauses(self, groups: list[Group], role: str = "condition", flipped: bool = False) -> Text:
        draft = self.draft
        runs: list[list[Group]] = []
        for _, same in groupby(groups, key=lambda group: group[0].subject):
            for place, group in enumerate(same):
                if place and self._share_a_clause(runs[-1][-1] + group):
                    runs[-1].append(group)
                else:
                    runs.append([group])
        both, either = ("or", "and") if flipped else ("and", "or")
        commas = len(runs) > 2 and all(len(group) == 1 for group in groups) and draft.chance(0.4)
        text: Text = []
        for place, run in enumerate(runs):
            if place:
                text += ["," if commas or draft.chance(0.06) else "", both if not commas or run is runs[-1] else ""]
                if text[-1] == "and" and role == "condition" and draft.widely(0.1):
                    text[-1] = draft.word("and_if")
            first, *alternatives = run[0]
            if not alternatives or _has_one_subject(run[0]):
                text += self._clause(run, role, flipped)
                continue
            text += self._clause([[first]], role, flipped)
            for statement in alternatives:  # "the door is open or the window is broken"
                made = len(draft.claims)
                text += [either, *self._clause([[statement]], role, flipped)]
                draft.claims[made].role = "alternative"
        return text

    def _share_a_clause(self, statements: list[Statement]) -> bool:
        if not _has_one_subject(statements) or any(said.predicate.target == SOMEONE for said in statements):
            return False
        is_general = statements[0].subject == SOMEONE
        if self.draft.plain:
            return is_general and not any(statement.predicate.verb for statement in statements)
        return self.draft.chance(0.8 if is_general else 0.6)

    def conclusions(self, statements: list[Statement]) -> Text:
        return self.clauses(all_of(statements), "conclusion")

    def unless(self, exceptions: list[Group]) -> Text:
        if not exceptions:
            return []
        word = self.draft.word("unless")
        return [self.draft.pick("", ","), word, *self.clauses(exceptions, flipped=True)]

    def trailing(self, conditions: list[Group]) -> Text:
        """Conditions that follow the conclusion."""
        draft = self.draft
        usual, exceptions = _with_exceptions(draft, conditions)
        if not usual:
            return self.unless(exceptions)
        word, comma = "if and only if" if draft.widely(0.02) else "", "," if draft.chance(0.1) else ""
        return [comma, word or if_word(draft), *self.clauses(usual), *self.unless(exceptions)]


def _has_one_subject(statements: list[Statement]) -> bool:
    return all(statement.subject == statements[0].subject != WORLD for statement in statements)


def if_word(draft: Draft) -> str:
    return draft.word("held_out_if" if draft.held_out else "if")


def _with_exceptions(draft: Draft, conditions: list[Group]) -> tuple[list[Group], list[Group]]:
    """The conditions to follow "if", and the negated ones to follow "unless"."""
    negated = [group for group in conditions if all(statement.negated for statement in group)]
    exceptions = negated if negated and draft.chance(0.35) else []
    return [group for group in conditions if group not in exceptions], exceptions


def _conditions_first(draft: Draft, meaning: Meaning) -> Text:
    mentions = Mentions(draft)
    usual, exceptions = _with_exceptions(draft, meaning.conditions)
    if not usual:
        return ["unless", *mentions.clauses(exceptions, flipped=True), ",", *mentions.conclusions(meaning.conclusions)]
    text = [if_word(draft), *mentions.clauses(usual), draft.word("then")]
    return text + mentions.conclusions(meaning.conclusions) + mentions.unless(exceptions)


def _kind_subject(draft: Draft, rest: list[Group], denied: bool, alone: bool) -> Subject:
    """ "Big cats", "nobody", "those" or "anyone". It removes the conditions that it says from `rest`."""
    has_noun, has_adjective = (any(is_plain(group, shape) for group in rest) for shape in ("noun", "adjective"))
    if draft.plain:
        return generic(draft, rest, draft.rng.choice(("", "all")), alone)
    if draft.chance(0.93 if has_noun else 0.65 if has_adjective else 0.35):
        determiner = "no" if denied else "all the" if draft.chance(0.01) else draft.word("every")
        return generic(draft, rest, "each and every" if draft.held_out and determiner == "every" else determiner, alone)
    if denied:
        return Subject([draft.word("nobody")])
    if (draft.held_out and not draft.wide) or (rest and draft.widely(0.17)):
        return Subject([draft.word("those")], plural=True)
    if rest and alone and draft.chance(0.15):
        text = suppose(draft, Subject([draft.word("whoever")]), rest)
        rest.clear()
        return Subject(text)
    return Subject([draft.word("anyone"), *(postposed(draft, rest) if draft.widely(0.3) else [])])


def _about_a_kind(draft: Draft, meaning: Meaning) -> Text:
    """ "Big cats that swim are rare", "anyone with a key can enter" and "a door opens if it is unlocked"."""
    rest = [group for group in meaning.conditions if all(statement.subject == SOMEONE for statement in group)]
    later = [group for group in meaning.conditions if group not in rest]
    denied = len(meaning.conclusions) == 1 and meaning.conclusions[0].negated and not later and draft.chance(0.35)
    subject = _kind_subject(draft, rest, denied, alone=not later).followed_by(*modifier(draft, rest))
    cut = len(rest) if denied or draft.chance(0.65) else draft.rng.randint(0, len(rest))
    if not denied and cut and rest[cut - 1][0].negated and draft.chance(0.4):
        cut -= 1
    clause = relative_clause(draft, rest[:cut], subject.plural)
    subject = subject.followed_by(*clause, "," if cut and draft.chance(0.05) else "")
    if not draft.claims and subject.noun and not rest and not later:  # "Things are big" would name no condition
        subject = Subject([draft.word("everyone")], noun=subject.noun)
    text = conclude(draft, subject, meaning.conclusions, flipped=denied)
    pronoun = "they" if subject.plural or (draft.animate and draft.chance(0.8)) else "it"
    return text + Mentions(draft, pronoun, "" if subject.plural else subject.noun).trailing(rest[cut:] + later)


def _being(draft: Draft, meaning: Meaning) -> Text:
    """ "Being big and red makes someone rare"."""

    def listed(statements: list[Statement], role: str) -> Text:
        phrases = [draft.claim(role, ANYONE, complement(draft, statement.predicate)) for statement in statements]
        return [item for phrase in phrases for item in ("and", *phrase)][1:]

    makes = f"makes {draft.word('one')}"
    link = draft.pick(makes, makes, "means being", "implies being")
    conditions = listed([statement for [statement] in meaning.conditions], "condition")
    return ["being", *conditions, link, *listed(meaning.conclusions, "conclusion")]


def write_rule(draft: Draft, meaning: Meaning) -> Text:
    statements = meaning.statements()
    is_general = all(statement.subject == SOMEONE for statement in meaning.conclusions)
    if draft.plain:
        is_short = is_plain(statements[:-1], "adjective") and is_general and not statements[-1].predicate.verb
        return (_about_a_kind if is_short and draft.rng.random() < 0.5 else _conditions_first)(draft, meaning)
    copular = all(not said.predicate.verb and is_plain([said], said.predicate.shape) for said in statements)
    if copular and {len(group) for group in meaning.conditions} == {1} and draft.chance(0.04):
        return _being(draft, meaning)
    variable_is_subject = all(statement.predicate.target != SOMEONE for statement in statements)
    if not meaning.conditions or (is_general and variable_is_subject and draft.chance(0.62)):
        return _about_a_kind(draft, meaning)
    if draft.chance(0.27):
        mentions = Mentions(draft)
        return mentions.conclusions(meaning.conclusions) + mentions.trailing(meaning.conditions)
    return _conditions_first(draft, meaning)
