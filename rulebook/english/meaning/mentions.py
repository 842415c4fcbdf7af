"""The noun phrases of a sentence, each with its role, and which of them are variables."""

from typing import Any, NamedTuple

from rulebook.english.lexicon import LISTS, PLURAL, PREPOSITIONS, SINGULAR
from rulebook.english.syntax import NEVER, Amount, Clause, Join, Not, Noun, Quality, Rule, Verb, leaves, nouns_in

INDEFINITE = ("a", "", "some", "same")
_UNIVERSAL = ("any", "every", "no", "wh")


class Mention(NamedTuple):
    """The role is "subject", "object", "owner", "had" (the object of "have") or "kind" (after "is").

    A possessive pronoun outside the subject is "own", or "of kind" in "is their heir", where it is someone else.
    """

    noun: Noun
    role: str
    in_condition: bool
    beside: tuple[Noun, ...]  # the verb's other terms, which a pronoun is not
    is_inner: bool  # within a relative clause


def is_place(clause: Any) -> bool:
    """Whether it only says where: "the printer in room 4" is a name."""
    match clause:
        case Clause(_, Verb("be", (str(word), *rest))) if word in PREPOSITIONS:
            return all(noun.det in ("name", "the", "") for noun in nouns_in(tuple(rest)))
    return False


def is_kind(verb: Any) -> bool:
    """Whether "is" is followed by a noun that describes the subject."""
    head = verb.head if isinstance(verb, Verb) else None
    return isinstance(head, Noun) and head.det not in ("name", "pronoun", "gap", "wh", "that")


class Mentions:
    def __init__(self, tree: Any, is_question: bool) -> None:
        self.variables: set[int] = set()
        self.mention_at: dict[int, Mention] = {}
        self._is_rule = False
        self._is_given: set[int] = set()  # "an audit", in "needs an audit"
        self._rule_of: dict[int, int] = {}  # for a sentence of several rules
        self._rules = 0
        self._impersonal: set[int] = set()
        self._conditions: list[tuple[Noun, Verb]] = []
        self._walk(tree, is_question, None, False)
        self.mentions = sorted(self.mention_at.values(), key=lambda mention: mention.noun.at)

    def _amend(self, noun: Noun, **fields: Any) -> None:
        if noun.at in self.mention_at:
            self.mention_at[noun.at] = self.mention_at[noun.at]._replace(**fields)

    def _walk(self, tree: Any, in_condition: bool, gap: Noun | None, is_inner: bool) -> None:
        if isinstance(tree, Rule):
            self._is_rule |= bool(tree.conditions or tree.required)
            self._rules += 1
            self._walk((tree.conditions, tree.required), True, gap, is_inner)
            self._walk((tree.main, tree.otherwise), False, gap, is_inner)
        elif isinstance(tree, Join | Not):
            self._walk(tree.parts if isinstance(tree, Join) else tree.part, in_condition, gap, is_inner)
        elif isinstance(tree, Clause):
            subjects = tuple(gap if noun.det == "gap" and gap else noun for noun in leaves(tree.subject))
            for noun in leaves(tree.subject):
                self._noun(Mention(noun, "subject", in_condition, (), is_inner), gap)
            for verb in leaves(tree.predicate):
                self._verb(verb, subjects, in_condition, gap, is_inner)
        else:
            for part in tree or ():
                self._walk(part, in_condition, gap, is_inner)

    def _verb(self, verb: Verb, subjects: tuple[Noun, ...], in_condition: bool, gap: Noun | None, inner: bool) -> None:
        if in_condition:
            self._conditions.append((subjects[0], verb))
        said = verb.head.words[-1:] if isinstance(verb.head, Quality | Noun) else (verb.lemma,)
        if said and said[0] in LISTS["weather"]:
            self._impersonal.update(noun.at for noun in subjects if noun.words == ("it",))
        around = self.mention_at.get(gap.at) if gap and inner else None
        places_an_object = around and around.role == "object" and isinstance(verb.head, str)
        first_role = "kind" if is_kind(verb) else "had" if verb.lemma == "have" else "object"
        beside = subjects
        for place, part in enumerate(verb.parts):
            parts = [value for _, value in part.tests] if isinstance(part, Amount) else leaves(part)
            nouns = [noun for noun in parts if isinstance(noun, Noun)]
            role = "object" if place or isinstance(part, Amount) else first_role
            for noun in nouns:
                for subject in subjects if noun.det == "gap" and gap else ():
                    self._amend(subject, beside=(gap,))  # in "any service it depends on", "it" is not that service
                self._noun(Mention(noun, role, in_condition, beside, inner), gap, verb.modal in ("can", NEVER))
                if places_an_object and isinstance(noun.owner, Noun) and noun.owner.mark == "owner":
                    self._amend(noun.owner, role="of kind")  # "any patient in their care" is not in its own
                if not in_condition and verb.modal != "can":
                    self._is_given.add(noun.at)
            beside += tuple(noun for noun in nouns if noun.det != "gap")

    def _is_variable(self, mention: Mention, is_permitted: bool, is_sort: bool) -> bool:
        noun, role, in_condition = mention.noun, mention.role, mention.in_condition
        if role == "kind":
            return False
        if noun.det in ("the", "that") and (noun.clauses or noun.amount):
            return noun.owner is not None or bool(noun.amount) or not all(map(is_place, noun.clauses))
        if noun.det not in INDEFINITE:
            return noun.det in _UNIVERSAL
        if is_permitted and role != "had" and any(inner.det in ("pronoun", "that") for inner in nouns_in(noun.clauses)):
            return True
        is_named = all(is_place(part) and any(n.det == "name" for n in nouns_in(part)) for part in noun.clauses)
        is_mass = not noun.det and noun.number == SINGULAR and is_named  # "iron", "green tea"
        if role == "subject":
            return not is_mass or bool(noun.others or (in_condition and (noun.words[1:] or noun.clauses)))
        is_described = bool(noun.clauses or noun.amount) and role != "had" and (is_permitted or noun.number == PLURAL)
        is_another = noun.mark == "else" and self._is_rule and role == "object"
        return in_condition or is_described or is_another or (role == "owner" and not is_mass and not is_sort)

    def _noun(self, mention: Mention, gap: Noun | None, is_permitted: bool = False, is_sort: bool = False) -> None:
        """With `is_sort`, it is the "doctor" of "needs a doctor's note"."""
        noun, role, in_condition, beside, is_inner = mention
        if noun.det == "gap":
            return
        self.mention_at.setdefault(noun.at, mention)
        self._rule_of.setdefault(noun.at, self._rules)
        if self._is_variable(mention, is_permitted, is_sort):
            self.variables.add(noun.at)
            in_condition = True
        for owner in leaves(noun.owner) if noun.owner is not None else ():
            others = () if owner.mark == "owner" or role != "kind" else beside
            is_sort = role in ("object", "had") and not is_permitted and owner.at < noun.at and not owner.clauses
            owning = Mention(owner, "object" if role == "kind" else "owner", in_condition, others, is_inner)
            self._noun(owning, gap, is_sort=is_sort)
            if owner.det == "pronoun" and owner.mark != "owner":  # "any replica of it"
                self._amend(owner, beside=(noun, *beside))
            elif owner.det == "pronoun" and role != "subject":
                self._amend(owner, role="of kind" if role == "kind" else "own", beside=(noun, *beside))
        self._walk(noun.clauses, in_condition, beside[0] if role == "kind" and beside else noun, True)
