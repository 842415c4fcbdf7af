"""The alternative readings of one sentence, given the one before it."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, NamedTuple

from deduction.logic.formulas import NAMED, Condition, atoms_in, claim, conjuncts, filled, simple_parts, variables_in
from deduction.logical_form import Implication, Literal, Variable
from rulebook.english.grammar.chart import Inapplicable, Unreadable
from rulebook.english.grammar.sentences import is_past_rule
from rulebook.english.lexicon import COST, LISTS
from rulebook.english.meaning.conclusions import Conclusions
from rulebook.english.meaning.conditions import Notes
from rulebook.english.meaning.discourse import apart, completed, refuse_classical, with_topic
from rulebook.english.meaning.ellipses import Context
from rulebook.english.meaning.pairs import mutual_word
from rulebook.english.meaning.phrases import Slot, variable_for
from rulebook.english.meaning.references import References
from rulebook.english.meaning.rewording import defined_kind, included
from rulebook.english.syntax import Clause, Noun, Rule, Verb, det_of, nodes, replaced

_WORTH_BUILDING = 3.0  # more than the cheapest parse
_WORTH_AN_ALTERNATIVE = 1.5
_TIMES = {(word,) for word in LISTS["times"]}
_ANYONE = ((), ("you",), ("person",), ("thing",))
_NO_ANTECEDENT = "it has a pronoun with no earlier subject to refer to"
STRANGER = "\0stranger"


class Asked(NamedTuple):
    """A question. `supposed` describes the new thing that a question about a kind is put to."""

    condition: Condition
    wanted: Variable | None = None  # "who", "which", "anyone"
    supposed: tuple[Literal, ...] = ()
    is_open: bool = False  # it asks for names, and not only whether there is one
    is_person: bool = False  # "who" or "anyone"


class Reading(NamedTuple):
    cost: float
    forms: tuple[Implication, ...]
    notes: Notes
    tree: Any = None
    asked: Asked | None = None
    doubt: str = ""


def _is_loose(form: Implication, anyone: set[Variable]) -> bool:
    """Whether its variables fall into unlinked groups, as a misread pronoun leaves them."""
    if form.necessary or not (ends := set(variables_in(*form.conclusions))):
        return False
    groups = [set(variables_in(part)) for condition in form.conditions for part in simple_parts(condition)]
    linked = set(ends)
    for _ in groups:
        linked.update(*(group for group in groups if group & linked))
    is_denial = not all(isinstance(part, Literal) and part.positive for part in form.conclusions)
    unlinked = (term for term in set().union(*groups) - linked if not term.startswith("?v"))  # a value needs no link
    return any(unlinked) or (bool(ends - set().union(anyone, *groups)) and not is_denial)


def _is_idle(form: Implication, is_reflexive: bool) -> bool:
    """Whether it concludes what it asks for, or relates a thing to itself, as a misread pronoun makes it."""
    if not form.necessary and any(part in form.conditions for part in form.conclusions):
        return True
    atoms = atoms_in(*form.conditions, *form.conclusions)
    return not is_reflexive and any(atom.subject in atom.object and " of _" not in atom.verb[6:] for atom in atoms)


def _variants(build: Callable[[Any], Reading]) -> Iterator[Reading]:
    """The reading with each likeliest choice, then those that differ from it in one."""
    options: dict[Any, Sequence[float]] = {}

    def first(key: Any, costs: Sequence[float]) -> int:
        options[key] = costs
        return 0

    yield build(first)
    for key, costs in options.items():
        for option, cost in enumerate(costs):
            if option and cost < _WORTH_AN_ALTERNATIVE:
                try:
                    alternative = build(lambda at, costs: option if at == key and option < len(costs) else 0)  # noqa: B023
                except Unreadable:
                    continue
                yield alternative._replace(cost=alternative.cost + cost)


def _with_owner(rules: tuple[Rule, ...], noun: Noun, pronoun: str) -> tuple[Rule, ...]:
    its = noun._replace(at=noun.at + 1, owner=Noun(noun.at, "pronoun", (pronoun,), mark="owner"))
    return replaced(rules, noun, its)


def _lacks_an_antecedent(references: References) -> bool:
    return any(noun.det == "pronoun" and noun.words != ("it",) for noun in references.unresolved)


def _statement(cost: float, rules: tuple[Rule, ...], before: Context, known: Container[Any]) -> Iterator[Reading]:
    defined = set(filter(None, (*map(defined_kind, rules), *map(mutual_word, nodes(rules)))))
    defined.update(noun.kind[-1] for node in nodes(rules) for noun in included(node))
    rules = completed(rules, before, known)

    def generic(kind: str) -> bool:
        return ("kind", kind) in known and ("subject", kind) not in known

    def resolved(whole: tuple[Rule, ...], choose: Any) -> tuple[tuple[Rule, ...], References]:
        references = References(whole, choose, generic)
        for _ in references.unresolved[:2]:
            if references.unresolved:
                references = References(whole := with_topic(whole, references, before), choose, generic)
        for _ in range(2):
            if not (role := references.lacking_owner(known)):
                break
            references = References(whole := _with_owner(whole, role, ""), choose, generic)
        if (found := references.ownerless(known)) and choose((found[0].at, "owner"), [0.0, COST.unsaid_owner]):
            with_owner = _with_owner(whole, *found)
            if (linked := References(with_owner, choose, generic)).unresolved == references.unresolved:
                whole, references = with_owner, linked
        it = next((noun for noun in references.unresolved if noun.words == ("it",)), None)
        if it and whole[0].conditions:  # "If it is empty, it is collected"
            whole = replaced(whole, it, Noun(it.at, "any", person=0.0))
            references = References(whole, choose, generic)
        if _lacks_an_antecedent(references):
            raise Unreadable(_NO_ANTECEDENT)
        return whole, references

    def build(choose: Any) -> Reading:
        forms: list[Implication] = []
        notes, doubt, copies = Notes(asked=set(defined)), rules[0].doubt, apart(rules)
        if is_past_rule(rules[0].main) and not rules[0].conditions and not rules[0].main.subject.clauses:
            doubt = "may be no whole sentence, but was read as one"
        for copy in copies:
            whole, references = resolved(copy, choose)
            builder = Conclusions(references, choose, known, notes)
            new = [form for rule in whole for form in builder.implications(rule)]
            nouns = [mention.noun for mention in references.mentions]
            anyone = {variable_for(noun) for noun in nouns if noun.kind in _ANYONE and not noun.clauses}
            if any(noun.det == "that" and noun.kind[-1:] not in _TIMES for noun in references.unresolved):
                doubt = "refers to something that was not found"
                notes.cost += COST.unfound_reference
            elif any(_is_loose(form, anyone) for form in new):
                doubt = "was read with a conclusion that its conditions do not speak of"
                notes.cost += COST.loose_conclusion
            is_reflexive = any(noun.words[-1].endswith(("self", "selves")) for noun in nouns if noun.words)
            notes.cost += sum(_is_idle(form, is_reflexive) for form in new)
            forms += new
        if not forms:
            raise Unreadable("no fact or rule was found in it")
        return Reading(
            cost + notes.cost, tuple(dict.fromkeys(forms)), notes, rules if copies[1:] else whole, None, doubt
        )

    return _variants(build)


def _question(cost: float, tree: Any, before: Context, known: Container[Any]) -> Iterator[Reading]:
    def build(choose: Any) -> Reading:
        whole = completed((Rule(tree),), before, known)[0].main
        references = References(whole, choose, lambda kind: False, True)
        if references.unresolved:
            whole = with_topic((Rule(whole),), references, before)[0].main
            references = References(whole, choose, lambda kind: False, True)
        if _lacks_an_antecedent(references) or any(isinstance(node, Verb) and not node.lemma for node in nodes(whole)):
            raise Unreadable(_NO_ANTECEDENT)
        builder = Conclusions(references, choose, known, Notes())
        builder.is_question = True
        subject: Any = whole.subject if isinstance(whole, Clause) else None
        is_kind = det_of(subject) in ("", "a", "every") and subject.owner is None
        if is_kind and builder.is_variable(subject) and (subject.words or subject.det == "every"):
            term = builder.term(subject)
            supposed = builder.restrictions(subject)
            values = {value: f"{STRANGER}{value}" for value in variables_in(supposed)} | {term: STRANGER}
            parts = conjuncts(filled(supposed, values))
            facts = [fact for fact in parts if isinstance(fact, Literal) and fact.positive]
            builder.notes.spellings[STRANGER] = f"any {' '.join(subject.kind) or 'one'}"
            condition = filled(builder.predicate(Slot(term), whole.predicate), {term: STRANGER})
            asked = Asked(condition, None, (*facts, claim(NAMED, STRANGER)))
        else:
            condition = builder.holds(whole)
            nouns = [noun for noun, *_ in references.mentions if builder.is_variable(noun)]
            nouns = [noun for noun in nouns if not builder.is_flat(noun)]
            wanted = [noun for noun in nouns if noun.det == "wh"]
            unnamed = [noun for noun in nouns if noun.det == "any" or (noun.det in ("a", "some") and not noun.words)]
            asked = Asked(condition)
            for who in (wanted or unnamed)[:1]:
                asked = Asked(condition, builder.term(who), (), bool(wanted), bool(who.person and not who.words))
        if not any(atoms_in(condition)):
            raise Unreadable("it could not be read")
        return Reading(cost + builder.notes.cost, (Implication(conjuncts(condition), ()),), builder.notes, None, asked)

    return _variants(build)


def readings_of(
    parses: Sequence[tuple[float, Any]], before: Context, known: Container[Any], is_question: bool
) -> list[Reading]:
    """Distinct readings, cheapest first. Raises `Unreadable` if the likely parses make no sense."""
    found: dict[Any, Reading] = {}
    error, least = None, None
    for cost, tree in parses:
        least = cost if least is None else least
        if cost > least + (_WORTH_BUILDING if found else _WORTH_AN_ALTERNATIVE):
            break
        try:
            refuse_classical((Rule(tree),) if is_question else tree, is_question)
            for reading in (_question if is_question else _statement)(cost, tree, before, known):
                if reading.forms not in found or reading.cost < found[reading.forms].cost:
                    found[reading.forms] = reading
        except Unreadable as reason:
            error = error or reason
            least = None if isinstance(reason, Inapplicable) and not found else least
    if not found:
        raise error or Unreadable("no fact or rule was found in it")
    return sorted(found.values(), key=lambda reading: reading.cost)
