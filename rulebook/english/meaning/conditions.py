"""From a tree to what must hold for it to be true: the conditions of a rule, or a question."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import Any

from deduction.logic.formulas import NAMED, Condition, claim, either, every, filled, is_a, negation
from deduction.logic.quantities import within
from deduction.logical_form import Comparison, Compound, Implication, Literal, Quantity, Variable
from rulebook.english import syntax
from rulebook.english.grammar.amounts import SPANS, is_moment
from rulebook.english.grammar.chart import Inapplicable, Unreadable
from rulebook.english.lexicon import COST, EMPTY_NOUNS, LISTS, PLURAL, VAGUE_NOUNS, entry
from rulebook.english.meaning import phrases
from rulebook.english.meaning.phrases import EQUALS, Kind, Slot, Value, had, noun_text, shaped, variable_for
from rulebook.english.meaning.references import Choose, References
from rulebook.english.syntax import Amount, Clause, Join, Not, Noun, Quality, Verb, Words, det_of

Then = Callable[[Slot], Condition]
ALWAYS = every()
HAD = ("a", "the", "", "any", "no", "some", "same")


@dataclass
class Notes:
    """What a reading shows of the text's words, beside its forms."""

    phrases: dict[Any, float] = field(default_factory=dict)  # each with the cost of no other sentence having it
    nouns: set[Words] = field(default_factory=set)
    roles: set[Words] = field(default_factory=set)  # nouns that take an owner
    spellings: dict[str, str] = field(default_factory=dict)
    tenses: dict[str, str] = field(default_factory=dict)  # of each verb
    implied: list[Implication] = field(default_factory=list)  # what its names and its "a badge" say in passing
    heads: set[str] = field(default_factory=set)  # the kinds of its variables
    kinds: set[str] = field(default_factory=set)  # the kinds that it gives to something
    individuals: set[str] = field(default_factory=set)
    uncounted: set[str] = field(default_factory=set)  # nouns with no article
    counted: set[str] = field(default_factory=set)  # what stands after a number
    generic: set[str] = field(default_factory=set)  # the constants that stand for "a voucher" or "butter"
    cost: float = 0.0  # of what is odd in its meaning
    asked: set[str] = field(default_factory=set)  # words whose reading depends on the rest of the text


class Conditions:
    def __init__(self, references: References, choose: Choose, known: Container[Any], notes: Notes) -> None:
        """`known` has ("kind", word) and ("individual", name) for what the whole text shows."""
        self.references, self.choose, self.known = references, choose, known
        self.notes, self.variables = notes, references.variables
        notes.asked |= references.definite
        self.gaps: list[Slot] = []
        self.owned: set[int] = set()  # the objects of "have"
        self.common: set[str] = set()  # the constants that are no proper names
        self.is_question = False
        self._values = 0
        self._inside: list[int] = []  # the noun phrases that are being read
        nouns = {variable_for(noun): noun for noun, *_ in references.mentions if noun.words}
        self._kinds = {term: noun.kind[-1] for term, noun in nouns.items() if noun.kind[-1] not in EMPTY_NOUNS}

    def knows(self, what: str, word: str) -> bool:
        self.notes.asked.add(word)
        return (what, word) in self.known

    def fresh(self) -> Variable:
        self._values += 1
        return Variable(f"?v{self._values}")

    def imply(self, *facts: Literal) -> None:
        self.notes.implied += [Implication((), (fact,)) for fact in facts]

    def note_words(self, words: Words, is_noun: bool = True) -> None:
        if not words:
            raise Inapplicable("it leaves out a noun that was not found")
        if is_noun:
            self.notes.nouns.add(words)
        self.notes.phrases["whole", " ".join(words)] = COST.new_word
        self.notes.phrases.update({("noun", word): COST.new_word for word in words if word != "of"})

    def constant(self, noun: Noun) -> str:
        words = (noun.mark, *noun.words) if noun.det == "the" and noun.mark else noun.words
        key = " ".join(words)
        if noun.det == "name":
            self.imply(claim(NAMED, key))
            self.notes.individuals.add(key)
            self.notes.phrases["whole", key] = COST.new_word
            self.notes.phrases.update({("noun", word): COST.new_word for word in words})
            if noun.mark:
                self.notes.kinds.add(noun.mark)
                self.note_words(kind := tuple(noun.mark.split()))
                self.imply(is_a(" ".join(syntax.singular(kind)), key))
        elif noun.words:
            if noun.clauses or noun.amount:
                key = noun.text.lower().partition(" ")[2] if noun.det else noun.text.lower()
            self.common.add(key)
            if noun.det == "the" and self.variables and self.knows("kind", key):  # which one?
                self.notes.cost += COST.the_for_kind * (not self.knows("subject", key))
            if not noun.det and noun.number != PLURAL:
                self.notes.uncounted.add(noun_text(noun))
            if noun.det in ("a", ""):
                self.notes.generic.add(key)
            self.note_words(noun.kind)
            self.imply(is_a(noun_text(noun), key))
        else:
            key = noun.text.lower()
        self.notes.spellings.setdefault(key, noun.text or key)
        return key

    def is_variable(self, noun: Noun) -> bool:
        return noun.at in self.variables

    def term(self, noun: Noun) -> Any:
        noun = self.references.origin(noun)
        return variable_for(noun) if self.is_variable(noun) else self.constant(noun)

    def is_flat(self, noun: Noun) -> bool:
        """Whether "the logs of it" may stand as words of the verb, with no term for the logs."""
        is_plain = noun.owner is not None and not (noun.clauses or noun.amount or noun.others or noun.mark == "else")
        return is_plain and noun.at not in self.references.referenced and noun.det not in ("no", "wh")

    def of_kind(self, words: Words, term: Any) -> Condition:
        *modifiers, head = words
        if head in EMPTY_NOUNS or (head in VAGUE_NOUNS and modifiers and not self.knows("kind", head)):
            is_list = all(entry(word).describes or entry(word).noun > 0.1 for word in modifiers)
            qualities = [(word,) for word in modifiers] if is_list else [tuple(modifiers)]
            for quality in qualities:
                self.note_words(quality, False)
            return every(*(claim(phrases.describing(quality), term) for quality in qualities))
        self.note_words(words)
        return is_a(" ".join(words), term)

    def restrictions(self, noun: Noun, owner: Slot | None = None) -> Condition:
        """What a variable's own phrase says of it."""
        term, parts = self.term(noun), []
        self._inside.append(noun.at)
        if not noun.det and noun.text[:1].isupper() and self.knows("subject", noun.text.lower()):
            self.notes.cost += COST.name_as_kind  # "Edwards" is a name elsewhere
        if not noun.det and noun.number != PLURAL:
            self.notes.uncounted.add(noun_text(noun))
        kinds = [each.kind for each in noun.each_kind() if each.words and noun.det != "pronoun"]
        if owner or noun.owner:

            def belongs(slot: Slot) -> Condition:
                return either(*(self.role(term, kind, slot) for kind in kinds))

            parts.append(belongs(owner) if owner else self.anchor(noun.owner, belongs))
        elif kinds:
            parts.append(either(*(self.of_kind(kind, term) for kind in kinds)))
            self.notes.heads.update(" ".join(kind) for kind in kinds)
        if noun.amount:
            parts.append(self.predicate(Slot(term), Verb("be", (noun.amount,))))
        if noun.mark == "else":
            earlier = [other for other, role, *_ in self.references.mentions if other.at < noun.at and role != "kind"]
            alike = [other for other in earlier if other.kind[-1:] == noun.kind[-1:]] or earlier[:1]
            parts += [Comparison(term, "!=", self.term(other)) for other in alike[-1:] if not self.is_flat(other)]
        found = every(*parts, self.about(Slot(term), Join("and", noun.clauses)))
        self._inside.pop()
        return found

    def role(self, term: Any, kind: Words, owner: Slot) -> Condition:
        return self.fill(Slot(term), Verb("be"), (Kind(kind), "of", owner), ())

    def about(self, slot: Slot, clauses: Any) -> Condition:
        self.gaps.append(slot)
        try:
            return self.holds(clauses)
        finally:
            self.gaps.pop()

    def combined(self, tree: Join | Not, each: Callable[[Any], Condition]) -> Condition:
        if isinstance(tree, Not):
            return negation(each(tree.part))
        parts = [each(part) for part in tree.parts]
        return {"and": every, "or": either}.get(tree.connective, lambda *sides: Compound("xor", sides))(*parts)

    def holds(self, tree: Any) -> Condition:
        if isinstance(tree, Join | Not):
            return self.combined(tree, self.holds)
        return self.anchor(tree.subject, lambda subject: self.predicate(subject, tree.predicate))

    def anchor(self, noun: Any, then: Then) -> Condition:
        """Binds the noun phrase, and goes on with its slot."""
        if isinstance(noun, Join | Not):
            return self.combined(noun, lambda part: self.anchor(part, then))
        if noun.det == "gap":
            if not self.gaps:
                raise Unreadable("no fact or rule was found in it")
            return then(self.gaps[-1])
        if noun.at in self.references.antecedents:
            origin, mentions = self.references.origin(noun), self.references.mention_at
            is_apart = mentions[noun.at].is_inner and not mentions[origin.at].in_condition
            is_unbound = is_apart and self.is_variable(origin) and origin.at not in (*self._inside, *self.owned)
            return every(self.restrictions(origin) if is_unbound else ALWAYS, then(Slot(self.term(noun))))
        if self.is_flat(noun):
            return self.anchor(noun.owner, lambda owner: then(Slot(owner.term, (*owner.chain, noun))))
        if not self.is_variable(noun):
            if noun.others:
                return either(*(self.anchor(each, then) for each in noun.each_kind()))
            slot = Slot(self.constant(noun))
            return every(self.about(slot, Join("and", noun.clauses if noun.det == "name" else ())), then(slot))
        kind, body = self.restrictions(noun), then(Slot(self.term(noun)))
        if noun.det == "no":  # not a negated literal, which would ask for one that does not
            return Compound("not", (every(kind, body),))
        if noun.det != "every":
            return every(kind, body)
        as_words = [] if noun.clauses or noun.owner else [then(Slot(self.every(noun)))]
        return either(*as_words, self.for_all(noun, kind, body))

    def every(self, noun: Noun) -> str:
        """ "All the tests" as a name, for a text that never names a test."""
        key = f"every {noun_text(noun)}".strip()
        self.notes.spellings.setdefault(key, noun.text)
        return key

    def for_all(self, noun: Noun, kind: Condition, body: Condition) -> Condition:
        kind = every(kind, claim(NAMED, term := variable_for(noun)))
        none_fails = negation(every(kind, negation(body)))
        needs_one = self.choose((noun.at, "all"), [0.0, COST.all_of_none]) == bool(noun.clauses)
        return every(filled(kind, {term: self.fresh()}), none_fails) if needs_one else none_fails

    def predicate(self, subject: Slot, tree: Any) -> Condition:
        if isinstance(tree, Verb):
            tree = shaped(tree)
        if isinstance(tree, Join | Not):
            return self.combined(tree, lambda part: self.predicate(subject, part))
        if isinstance(tree, Clause):
            return self.about(subject, tree)
        if (at := shared_part(tree)) is not None:
            shared = tree._replace(parts=tree.parts[: at + 1])
            both = every(self.predicate(subject, shared), self.holds(Clause(tree.parts[at + 2], shared)))
            return either(self.fill(subject, tree, same_as_words(tree.parts), ()), both)
        return self.fill(subject, tree, tree.parts, ())

    def is_had(self, verb: Verb, rest: Sequence[Any], done: Sequence[Any]) -> bool:
        noun = rest[0]
        if verb.lemma != "have" or verb.modal or done or rest[1:] or not isinstance(noun, Noun):
            return False
        is_own = noun.owner is None or syntax.mark_of(noun.owner) == "owner"
        return noun.det in HAD and bool(noun.words) and is_own and noun.at not in self.references.antecedents

    def fill(self, subject: Slot, verb: Verb, rest: Sequence[Any], done: tuple[Any, ...]) -> Condition:
        """Binds what follows the verb, from left to right."""
        if not rest:
            return self.expanded(verb, (subject, *done))
        part, *later = rest
        if isinstance(part, Join | Not):
            return self.combined(part, lambda each: self.fill(subject, verb, (each, *later), done))
        if self.is_had(verb, rest, done):
            noun = had(part)._replace(owner=None)
            if noun.amount:
                found = self.fill(subject, verb, (noun.amount._replace(noun=noun_text(noun), measure=""),), ())
            else:
                self.variables.add(noun.at)
                self.owned.add(noun.at)
                found = self.restrictions(noun, subject)
            return negation(found) if noun.det == "no" else found
        if isinstance(part, Noun):
            return self.anchor(part, lambda slot: self.fill(subject, verb, later, (*done, slot)))
        if not isinstance(part, Amount):
            return self.fill(subject, verb, later, (*done, part))
        has_another = any(isinstance(each, Amount | Value) for each in (*later, *done))
        is_skill = verb.modal == "can" and has_another and not self.is_question
        if verb.modal and not (part.either or is_skill) and all(isinstance(bound, Quantity) for _, bound in part.tests):
            return self.fill(subject, verb, later, (*done, Value(within(part.tests), part)))
        value = self.fresh()
        (order, compared), *more = part.tests
        is_someone_else = isinstance(compared, Noun) and (compared.owner is None or syntax.is_people(compared))
        if is_someone_else and not more and verb.lemma != "be":
            other = self.fresh()  # "earns more than their manager" does
            theirs = self.anchor(compared, lambda slot: self.fill(slot, verb, later, (*done, Value(other, part))))
            ours = self.fill(subject, verb, later, (*done, Value(value, part)))
            return every(ours, theirs, Comparison(value, order, other))  # type: ignore[arg-type]
        if order == "=" and isinstance(compared, Quantity) and not (self.is_question or part.is_exact):
            part = part._replace(tests=((self._order_meant(subject, verb, part, done), compared),))
        return every(self.fill(subject, verb, later, (*done, Value(value, part))), self.tests(value, part))

    def _order_meant(self, subject: Slot, verb: Verb, amount: Amount, before: Sequence[Any]) -> str:
        """A plain number in a condition is often a threshold: who has 3 approvals "has 2 approvals"."""
        bound, word = amount.tests[0][1], before[-1] if before else ""
        if is_moment(amount):
            is_event = bool(before) and isinstance(before[0], Quality) and "past" in entry(before[0].words[-1]).verbs
            if word == "since":  # "joined since" is later, and "has been a member since" is no later
                is_done = is_event or (verb.tense == "past" and verb.lemma not in LISTS["states"])
                return ">=" if is_done and verb.tense != "perfect" else "<="
            return {"from": ">=", "until": "<="}.get(word, "=") if is_event else "="
        is_span = bound.unit in SPANS and amount.measure != "age"
        is_age = amount.measure == "age" or (verb.lemma == "be" and not (before or bound.unit or subject.chain))
        is_least = (amount.is_count and verb.lemma != "be") or is_span
        if bound.low[0] <= 0 or not (is_least or is_age or (bound.unit and verb.lemma in LISTS["accruing"])):
            return "="
        return ((">=", "=") if is_least else ("=", ">="))[self.choose((amount, "count"), [0.0, COST.other_order])]

    def tests(self, value: Variable, amount: Amount) -> Condition:
        def test(order: Any, bound: Any) -> Condition:
            if isinstance(bound, Quantity):
                return Comparison(value, order, bound)
            other = self.fresh()
            given = self.anchor(bound, lambda slot: self.expanded(Verb("be"), (slot, Value(other, Amount(())))))
            return every(given, Comparison(value, order, other))

        return (either if amount.either else every)(*(test(*pair) for pair in amount.tests))

    def stays_flat(self, verb: Verb, slots: Sequence[Any], at: int) -> int:
        """How many nouns of this slot's chain are no things: the "age" of "Ann's age is 30"."""
        match verb.lemma, *slots:
            case "be", Slot(_, chain), Value(_, Amount(measure="")):
                return int(not phrases.is_someone(chain[-1]))
        return int(slots[1:2] == (EQUALS,) and not any(slot.chain for slot in slots[:at:2]))

    def expanded(self, verb: Verb, slots: tuple[Any, ...], start: int = 0) -> Condition:
        """ "Its owner is busy" holds if it is said in those words, or if something is its owner and is busy."""
        if (at := phrases.next_chain(slots, start)) is None:
            return self.atom(verb, slots)
        ways = [self.expanded(verb, slots, at + 1)]
        slot = slots[at]
        if len(slot.chain) > self.stays_flat(verb, slots, at):
            noun, *outer = slot.chain
            term = variable_for(noun)
            owned = self.role(term, noun.kind, Slot(slot.term))
            body = self.expanded(verb, (*slots[:at], Slot(term, tuple(outer)), *slots[at + 1 :]), at)
            ways.append(self.for_all(noun, owned, body) if noun.det == "every" else every(owned, body))
        return either(*ways)

    def atom(self, verb: Verb, slots: Sequence[Any]) -> Any:
        subject, *parts = slots
        if parts[:1] == [EQUALS]:
            first, second = (subject, parts[1]) if subject.chain else (parts[1], subject)
            if first.chain:  # "Ann's manager is Bob"
                return self.atom(verb, (second, Kind(first.chain[-1].kind), "of", Slot(first.term, first.chain[:-1])))
            is_same = isinstance(first.term, Variable)
            if is_same or (isinstance(second.term, Variable) and self.knows("subject", first.term)):
                return Comparison(second.term, "=", first.term)
            parts = [Quality(tuple(first.term.lower().lstrip("\0").split()))]  # "is French"
            self.notes.cost += COST.name_as_quality
        if parts[:1] and isinstance(parts[0], Kind) and not parts[1:] and not subject.chain and not verb.modal:
            found = self.of_kind(parts[0].words, subject.term)
            if isinstance(found, Literal):
                self.notes.tenses[found.atom.verb] = verb.tense
            return found
        if not verb.lemma.replace(" ", "").isalnum():
            raise Unreadable("it leaves its verb to a sentence that was not read")
        text, terms = phrases.pattern(subject, verb, parts, subject.term in self.common)
        self.notes.tenses.setdefault(text, verb.tense)
        for at, term in enumerate(terms):
            if kind := self._kinds.get(term):
                self.notes.phrases["slot", text, at, kind] = 0.0
        head = parts[0] if parts else None
        if isinstance(head, Kind | Quality):
            self.note_words(head.words, isinstance(head, Kind))
        if isinstance(head, Kind) and parts[1:2] == ["of"]:
            self.notes.roles.add(head.words)
        for noun in (noun for slot in (subject, *parts) if isinstance(slot, Slot) for noun in slot.chain):
            self.note_words(noun.kind)
        for value in (part for part in parts if isinstance(part, Value) and part.amount.noun):
            self.note_words(tuple(value.amount.noun.split()), False)
            if value.amount.is_count:
                self.notes.counted.add(value.amount.noun)
        if verb.lemma not in ("be", "have"):
            self.notes.phrases["verb", verb.lemma] = COST.new_word
        if not isinstance(head, Kind | Quality) or (parts[1:] and parts[1] != "of"):
            self.notes.phrases["pattern", text] = COST.new_pattern * (not phrases.is_spelled_out(text))
        words = (part for part in parts if isinstance(part, str) and len(part) > 4 and not part.startswith("the same"))
        self.notes.phrases.update({("word", word): COST.new_word for word in words})
        return claim(text, *terms)


def shared_part(verb: Verb) -> int | None:
    """The place of "the same team", before "as Ann"."""
    places = (at for at, part in enumerate(verb.parts[:-2]) if det_of(part) == "same")
    return next((at for at in places if verb.parts[at + 1] == "as"), None)


def same_as_words(parts: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(f"the same {noun_text(part)}" if det_of(part) == "same" else part for part in parts)
