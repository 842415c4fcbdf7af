"""The ways to word a rule."""

from itertools import groupby

from deduction.generation.rich_english.forms import Claim, Draft, Speaker, Text
from deduction.generation.rich_english.generics import generic, is_plain, modifier, postposed, relative_clause
from deduction.generation.rich_english.lexicon import article
from deduction.generation.rich_english.meanings import SOMEONE, WORLD, Entity, Group, Meaning
from deduction.generation.rich_english.phrases import circumstances, complement, verb_phrases, write_name

_THEN = ("then",) * 5 + (",",) * 6 + (", then",) * 3 + ("", ", it follows that", ", that means")


class Mentions:
    """Who has been named so far in a sentence, which decides between a name, "someone" and a pronoun."""

    def __init__(self, draft: Draft, animate: bool) -> None:
        self.draft = draft
        self.animate = animate
        self.pronoun = ""  # for the variable, once it has been introduced
        self.noun = ""
        self.last: tuple[Entity, Speaker] | None = None

    def introduce(self, pronoun: str, noun: str = "") -> None:
        self.pronoun, self.noun = pronoun, noun

    def _indefinite(self) -> str:
        draft = self.draft
        self.introduce(draft.pick(*["they"] * 12, "he", "she", "he or she") if self.animate else "it")
        if self.animate:
            self.noun = "person" if draft.chance(0.1) else ""
            return draft.pick("someone", "someone", "someone", "someone", "somebody", "anyone")
        return draft.pick("something", "something", "something", "something", "anything")

    def _variable(self, groups: list[Group], role: str, flipped: bool) -> tuple[Text, Speaker, list[Group]]:
        draft = self.draft
        if self.pronoun:
            if self.noun and draft.chance(0.25):
                return [draft.pick("the", "the", "that", "this"), self.noun], Speaker(["variable"]), groups
            return [self.pronoun], Speaker(["variable"], self.pronoun in ("they", "you"), True), groups
        if (
            role == "condition"
            and not flipped
            and draft.chance(0.75 if any(is_plain(g, "noun") for g in groups) else 0.2)
        ):
            # The last condition is kept back, so that the clause has a verb.
            ordered = sorted(groups, key=lambda group: not is_plain(group, "noun"))
            determiner = "" if len(groups) > 1 and draft.widely(0.06) else draft.pick("a", "a", "a", "a", "any")
            phrase = generic(draft, ordered[:-1], determiner, self.animate, alone=False)
            self.introduce(draft.pick("they", "they", "it", "he", "she") if self.animate else "it", phrase.noun)
            if phrase.plural:
                self.introduce("they")
            text = phrase.text + (modifier(draft, phrase.rest) if draft.chance(0.4) else [])
            return text, Speaker(["variable"], phrase.plural), phrase.rest + ordered[-1:]
        if role == "condition" and draft.widely(0.03):  # "If the animal has hair", as expert systems put it
            noun = (
                draft.pick("person", "individual", "animal") if self.animate else draft.pick("object", "item", "animal")
            )
            self.introduce("it" if noun in ("object", "item", "animal") else "they", noun)
            return ["the", noun], Speaker(["variable"]), groups
        if role == "condition" and draft.widely(0.03):
            self.introduce(draft.pick("X", "X", "x", "it"))
            return [self.pronoun], Speaker(["variable"]), groups
        if self.animate and draft.chance(0.06):
            self.introduce("you")
            return ["you"], Speaker(["variable"], True, True), groups
        return [self._indefinite()], Speaker(["variable"]), groups

    def _named(self, entity: Entity) -> tuple[Text, Speaker]:
        if self.last and self.last[0] == entity and not self.pronoun and self.draft.chance(0.6):
            return [entity.pronoun], Speaker(self.last[1].subjects, entity.pronoun == "they", True)
        text, speaker = write_name(entity)
        self.last = (entity, speaker)
        return text, speaker

    def clause(self, groups: list[Group], role: str, flipped: bool = False) -> Text:
        """Statements that share a subject."""
        subject = groups[0][0].subject
        if subject == WORLD:
            return circumstances(self.draft, groups[0][0], role, flipped)
        if subject == SOMEONE:
            text, speaker, groups = self._variable(groups, role, flipped)
        else:
            text, speaker = self._named(subject)
            if groups[0][0].predicate.target == SOMEONE:
                noun = self.noun
                objects = {"they": "them", "he": "him", "she": "her", "he or she": "them"}
                word = objects.get(self.pronoun, self.pronoun) or self._indefinite()
                named = noun and self.draft.chance(0.6) and f"{'that' if self.draft.widely(0.5) else 'the'} {noun}"
                speaker = speaker._replace(variable=named or word)
            if role == "conclusion" and self.draft.claims and text[0] == "the" and not subject.plural:
                text[0] = article(subject.key) if self.draft.chance(0.12) else "the"  # "then an alarm rings"
        return [*text, *verb_phrases(self.draft, groups, role, speaker, flipped)]

    def clauses(self, groups: list[Group], role: str, flipped: bool = False) -> Text:
        draft = self.draft
        runs: list[list[Group]] = []
        for subject, same in groupby(groups, key=lambda group: group[0].subject):
            for place, group in enumerate(same):
                if place and self._continues(subject, runs[-1], group):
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
                    text[-1] = draft.pick("while", "but", "and if", "and also", "AND", "and")
            if not _has_one_subject(run[0]):  # "the door is open or the window is broken"
                for index, statement in enumerate(run[0]):
                    made = len(draft.claims)
                    text += [either if index else "", *self.clause([[statement]], role, flipped)]
                    if index:
                        draft.claims[made] = draft.claims[made]._replace(role="alternative")
            else:
                text += self.clause(run, role, flipped)
        return text

    def _continues(self, subject: Entity, run: list[Group], group: Group) -> bool:
        """Whether `group` joins the clause before it, without a subject of its own."""
        pair = [*run[-1], *group]
        if subject == WORLD or not _has_one_subject(pair) or any(s.predicate.target == SOMEONE for s in pair):
            return False
        if self.draft.plain:
            return subject == SOMEONE and not any(statement.predicate.verb for statement in pair)
        return self.draft.chance(0.8 if subject == SOMEONE else 0.6)


def _has_one_subject(group: Group) -> bool:
    return all(statement.subject == group[0].subject for statement in group) and (
        len(group) == 1 or group[0].subject != WORLD
    )


def _conclusions(meaning: Meaning) -> list[Group]:
    return [[statement] for statement in meaning.conclusions]


def if_word(draft: Draft) -> str:
    return draft.pick(*(draft.edition.held_out_if_words if draft.held_out else draft.edition.if_words))


def _exceptions(draft: Draft, groups: list[Group], keep: int) -> list[Group]:
    """Negated conditions, taken from `groups` to follow "unless". At least `keep` conditions stay."""
    negated = [group for group in groups if all(statement.negated for statement in group)][: len(groups) - keep]
    if not negated or not draft.chance(0.35):
        return []
    for group in negated:
        groups.remove(group)
    return negated


def _unless(mentions: Mentions, exceptions: list[Group]) -> Text:
    if not exceptions:
        return []
    word = mentions.draft.pick(
        *["unless"] * 8, "except when", "except if", wide=["unless"] * 6 + ["except where", "but not if"]
    )
    return [mentions.draft.pick("", ","), word, *mentions.clauses(exceptions, "condition", flipped=True)]


def _conditions_first(draft: Draft, meaning: Meaning, animate: bool) -> Text:
    mentions = Mentions(draft, animate)
    groups = list(meaning.conditions)
    exceptions = _exceptions(draft, groups, keep=0)
    if groups:
        text = [if_word(draft), *mentions.clauses(groups, "condition"), draft.pick(*_THEN)]
        return text + mentions.clauses(_conclusions(meaning), "conclusion") + _unless(mentions, exceptions)
    text = ["unless", *mentions.clauses(exceptions, "condition", flipped=True), ","]
    return text + mentions.clauses(_conclusions(meaning), "conclusion")


def _trailing(mentions: Mentions, groups: list[Group]) -> Text:
    draft = mentions.draft
    exceptions = _exceptions(draft, groups, keep=0)
    text: Text = []
    if groups:
        word = "if and only if" if draft.widely(0.02) else ""
        text = ["," if draft.chance(0.1) else "", word or if_word(draft), *mentions.clauses(groups, "condition")]
    return text + _unless(mentions, exceptions)


def _conclusions_first(draft: Draft, meaning: Meaning, animate: bool) -> Text:
    mentions = Mentions(draft, animate)
    return mentions.clauses(_conclusions(meaning), "conclusion") + _trailing(mentions, list(meaning.conditions))


def _about_a_kind(draft: Draft, meaning: Meaning, animate: bool) -> Text:
    """ "Big cats that swim are rare", "anyone with a key can enter" and "a door opens if it is unlocked"."""
    own = [group for group in meaning.conditions if all(statement.subject == SOMEONE for statement in group)]
    later = [group for group in meaning.conditions if group not in own]
    conclusions = _conclusions(meaning)
    denied = len(conclusions) == 1 and conclusions[0][0].negated and not later and draft.chance(0.35)
    has_noun = any(is_plain(group, "noun") for group in own)
    has_adjective = any(is_plain(group, "adjective") for group in own)
    noun, many = "", False
    if draft.plain or draft.chance(0.93 if has_noun else 0.65 if has_adjective else 0.35):
        usual = (
            ("", "all") if draft.plain else ("", "", "", "", "all", "all", "every", "every", "each", "any", "a", "a")
        )
        determiner = "no" if denied else "all the" if draft.chance(0.01) else draft.rng.choice(usual)
        text, many, noun, rest = generic(draft, own, determiner, animate, alone=not later)
        if draft.held_out and determiner == "every":
            text[0] = "each and every"
    else:
        rest = list(own)
        if denied:
            text = [draft.pick("nobody", "no one") if animate else "nothing"]
        elif (draft.held_out and not draft.wide) or (rest and draft.widely(0.17)):
            text, many = [draft.pick("those", "those", "those", "all those", "all") if draft.wide else "those"], True
        elif rest and not later and draft.chance(0.15):
            text = [
                "whoever" if animate else "whatever",
                *verb_phrases(draft, rest, "condition", Speaker(["variable"])),
            ]
            rest = []
        else:
            people = ("anyone", "anyone", "everyone", "someone", "anybody", "everybody")
            text = [draft.pick(*people) if animate else draft.pick("anything", "anything", "everything", "something")]
            text += postposed(draft, rest) if draft.widely(0.3) else []
    text += modifier(draft, rest)
    cut = len(rest) if denied or draft.chance(0.65) else draft.rng.randint(0, len(rest))
    if not denied and cut and rest[cut - 1][0].negated and draft.chance(0.4):
        cut -= 1
    text += relative_clause(draft, rest[:cut], many, animate)
    text.append("," if cut and draft.chance(0.05) else "")
    if not draft.claims and noun and not rest and not later:  # "Things are big" would name no condition
        text, many = ["everyone" if animate else "everything"], False
    speaker = Speaker(["variable"], many)
    text += verb_phrases(draft, conclusions, "conclusion", speaker, flipped=denied)
    mentions = Mentions(draft, animate)
    mentions.introduce("they" if many or (animate and draft.chance(0.8)) else "it", "" if many else noun)
    return text + _trailing(mentions, rest[cut:] + later)


def _being(draft: Draft, meaning: Meaning, animate: bool) -> Text:
    """ "Being big and red makes someone rare"."""

    def listed(groups: list[Group], role: str) -> Text:
        text: Text = []
        for ((_, predicate, _),) in groups:
            rest, words = complement(draft, predicate, Speaker([]))
            draft.claims.append(Claim(role, False, "variable", words))
            text += ["and" if text else "", *rest]
        return text

    makes = f"makes {draft.pick('someone', 'you', 'a person') if animate else 'something'}"
    link = draft.pick(makes, makes, "means being", "implies being")
    return ["being", *listed(meaning.conditions, "condition"), link, *listed(_conclusions(meaning), "conclusion")]


def write_rule(draft: Draft, meaning: Meaning, animate: bool) -> Text:
    statements = meaning.statements()
    concludes_of_variable = all(statement.subject == SOMEONE for statement in meaning.conclusions)
    variable_is_subject = all(statement.predicate.target != SOMEONE for statement in statements)
    if draft.plain and meaning.conditions:
        attributes = all(is_plain([statement], "adjective") for statement in statements[:-1])
        if attributes and concludes_of_variable and not statements[-1].predicate.verb and draft.rng.random() < 0.5:
            return _about_a_kind(draft, meaning, animate)
        return _conditions_first(draft, meaning, animate)
    copular = all(
        is_plain([statement], statement.predicate.shape) and not statement.predicate.verb for statement in statements
    )
    if copular and 0 < len(meaning.conditions) == len(statements) - len(meaning.conclusions) and draft.chance(0.04):
        return _being(draft, meaning, animate)
    if not meaning.conditions or (concludes_of_variable and variable_is_subject and draft.chance(0.62)):
        return _about_a_kind(draft, meaning, animate)
    if draft.chance(0.27):
        return _conclusions_first(draft, meaning, animate)
    return _conditions_first(draft, meaning, animate)
