"""Logical forms in plain English, with names spelled as the text spells them."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Mapping
from typing import Any

from deduction.logic.formulas import (
    EXCEPTION,
    MENTIONED,
    NAMED,
    NUMBER,
    SLOTS,
    Condition,
    atoms_in,
    conjuncts,
    every,
    is_compound,
    kind_of,
    terms_of,
    variables_in,
)
from deduction.logic.quantities import order_words
from deduction.logical_form import Comparison, Compound, Implication, Literal, Quantity, Variable
from deduction.verbs import third_person
from rulebook.english.lexicon import entry, inflected
from rulebook.english.meaning.conditions import Notes

_MODALS = ("can", "must", "should")
_LETTERS = "XYZWVUTSR"


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeio' or (noun[0] == 'u' and not noun.startswith(('us', 'uni'))) else 'a'} {noun}"


def _is_device(part: Condition) -> bool:
    return isinstance(part, Literal) and part.atom.verb in (NAMED, MENTIONED)


def is_twin(form: Implication) -> bool:
    """Whether it only applies another form of its sentence to things with names."""
    return any(map(_is_device, form.conditions))


class Wording:
    def __init__(self, notes: Iterable[Notes] = (), base: "Wording | None" = None) -> None:
        """The first spelling of a name counts, so `base` comes before `notes`."""
        self.spellings: ChainMap[str, str] = ChainMap({}, *(base.spellings.maps if base else ()))
        self.tenses: ChainMap[str, str] = ChainMap({}, *(base.tenses.maps if base else ()))
        self.nouns: ChainMap[str, str] = ChainMap({}, *(base.nouns.maps if base else ()))  # each with its article
        self.counted: set[str] = set(base.counted if base else ())
        for each in notes:
            nouns = {noun: noun if noun in each.uncounted else _a(noun) for noun in map(" ".join, each.nouns)}
            for known, new in ((self.spellings, each.spellings), (self.tenses, each.tenses), (self.nouns, nouns)):
                known.update({key: value for key, value in new.items() if key not in known})
            self.counted |= each.counted

    def name(self, term: Any) -> str:
        if isinstance(term, Quantity):
            return term.text
        text = self.spellings.get(term) or term.lstrip("\0")
        first, space, rest = text.partition(" ")
        return first.lower() + space + rest if first in ("The", "A", "An", "All", "Every") and rest else text

    def form(self, form: Implication) -> str:
        conditions, conclusions = every(*form.conditions), every(*form.conclusions)
        names = self._letters(conditions, conclusions)
        if form.necessary:
            *scope, wanted = form.conditions
            given = f"if {self._say(every(*scope), names)}, then " if scope else ""
            return f"{given}{self._say(wanted, names)} only if {self._say(conclusions, names)}"
        if not form.conditions or not form.conclusions:
            return self._say(conclusions if form.conclusions else conditions, names)
        return f"if {self._say(conditions, names)}, then {self._say(conclusions, names)}"

    def forms(self, forms: Iterable[Implication]) -> str:
        forms = list(forms)
        return "; ".join(dict.fromkeys(map(self.form, [form for form in forms if not is_twin(form)] or forms)))

    def clause(self, condition: Condition) -> str:
        return self._say(condition, self._letters(condition))

    def _letters(self, *conditions: Condition) -> dict[Any, Any]:
        """A letter for each variable, or None for one that a phrase can stand for: "has a badge"."""
        shown = list(map(self._shown, conditions))
        counts = Counter(variables_in(*shown))
        names: dict[Any, Any] = {}
        for group in (group for condition in shown for group in _conjunctions(condition)):
            names |= {variable: phrase for variable, (phrase, _) in self._foldable(group, counts).items()}
        unnamed = sorted((term for term in counts if term not in names), key=lambda term: counts[term] == 1)
        names |= {term: _LETTERS[at] if at < len(_LETTERS) else f"X{at}" for at, term in enumerate(unnamed)}
        return names | {None: counts}

    def _shown(self, condition: Condition) -> Condition:
        """Without the reader's own devices."""
        if not isinstance(condition, Compound):
            return condition
        parts = [part for part in condition.parts if not _is_device(part)]
        first = next(atoms_in(*parts), None)
        if condition.connective == "or" and first and isinstance(parts[0], Literal) and len(parts) == 2:
            roles = (atom.verb[5:] for atom in atoms_in(parts[1]) if atom.verb.endswith(" of _"))
            is_twice = any(f"the {role}" in first.verb or f"every {role}" in first.verb for role in roles)
            if is_twice or any(str(term).startswith("every ") for term in terms_of(first)):
                return parts[0]
        if len(parts) == 1 and condition.connective != "not" and isinstance(parts[0], Literal):
            return parts[0]
        return Compound(condition.connective, tuple(map(self._shown, parts)))

    def _foldable(self, parts: tuple[Condition, ...], counts: Counter[Any]) -> dict[Variable, tuple[str, list[Any]]]:
        """The variables that one verb uses and that the rest only describes, each with those descriptions."""
        found: dict[Variable, tuple[str, list[Any]]] = {}
        literals = [part for part in parts if isinstance(part, Literal) and part.positive]
        nouns = [part for part in literals if kind_of(part.atom.verb) in self.nouns]
        bounds = [part for part in parts if isinstance(part, Comparison) and isinstance(part.right, Quantity)]
        for variable in {term for part in literals for term in part.atom.object if isinstance(term, Variable)}:
            kinds = [part for part in nouns if part.atom.subject == variable]
            tests = [part for part in bounds if part.left == variable]
            if len(kinds) == 1 and counts[variable] == 2:
                found[variable] = self.nouns[kind_of(kinds[0].atom.verb)], kinds
            elif tests and counts[variable] == len(tests) + 1:
                said = (f"{order_words(order, bound)} {self.name(bound)}".strip() for _, order, bound in tests)
                found[variable] = " and ".join(said), tests
        return found

    def _say(self, condition: Condition, names: Mapping[Any, Any], is_inner: bool = False) -> str:
        condition = self._shown(condition)
        if isinstance(condition, Literal):
            return self._literal(condition, names)
        if isinstance(condition, Comparison):
            left, right = (names.get(term) or self.name(term) for term in condition[::2])
            order = "not" if condition.order == "!=" else order_words(condition.order, condition.right)
            return " ".join(filter(None, (left, "is", order, right)))
        parts = self._unfolded(condition, names)
        if condition.connective == "not":
            inner = self._unfolded(parts[0], names) if is_compound(parts[0], "and") else parts
            if len(inner) == 1 and isinstance(inner[0], Literal):
                lone = [term for term in variables_in(inner[0]) if names[None][term] == 1]
                if len(lone) == 1 and inner[0].positive and not inner[0].atom.verb.endswith(" of _"):
                    return self._literal(inner[0], {**names, lone[0]: "none"})
                return self._literal(inner[0].negated(), names)
            return f"it is not so that {self._say(parts[0], names, True)}"
        said = (self._say(part, names, True) for part in parts)
        text = (" and " if condition.connective == "and" else " or ").join(said)
        if condition.connective == "xor":
            text += ", but not both"
        return f"({text})" if is_inner and parts[1:] else text

    def _unfolded(self, condition: Any, names: Mapping[Any, Any]) -> list[Condition]:
        folded = self._foldable(condition.parts, names[None]) if condition.connective == "and" else {}
        hidden = [part for _, parts in folded.values() for part in parts]
        return [part for part in condition.parts if part not in hidden]

    def _literal(self, literal: Literal, names: Mapping[Any, Any]) -> str:
        if literal.atom.verb[0] == EXCEPTION:
            denial = Literal(literal.atom._replace(verb=literal.atom.verb[1:]), False)
            outcome = "applies" if literal.positive else "does not apply"
            return f'the rule that "{self._literal(denial, names)}" {outcome}'
        verb, terms = literal.atom.verb, list(terms_of(literal.atom))
        words, tense = verb.split(), self.tenses.get(verb, "")
        if verb.startswith("_ be ") and verb.endswith(" of _") and verb.count("_") == 2:
            thing = terms[0]
            if (names[None][thing] == 1 and isinstance(thing, Variable)) or "'s " in thing:  # "has a badge"
                words, terms = ["_", "have", self.nouns.get(verb[5:-5]) or _a(verb[5:-5])], terms[1:]
        at = words.index("_") + 1
        starts = (" ".join(words[at + 1 : end]) for end in range(len(words), at + 1, -1))
        noun = next((start for start in starts if start in self.nouns), "")
        if words[at] == "be" and noun and entry(noun.split()[-1]).noun < 2:
            words[at + 1] = self.nouns[noun].removesuffix(noun) + words[at + 1]
        elif words[at] == "have" and words[-2:] == ["of", NUMBER] and " ".join(words[at + 1 : -2]) not in self.counted:
            words[at + 1] = _a(words[at + 1])
        elif words[at] == "have" and words[-2:] == ["of", NUMBER]:
            words[at + 1 :] = [NUMBER, *words[at + 1 : -2]]
        if NUMBER in words[:-1] and " ".join(words[words.index(NUMBER) + 1 :]) in self.counted:
            words[-1] = words[-1] if getattr(terms[-1], "text", "") == "1" else third_person(words[-1])
        words[at] = _finite(words[at], tense, literal.positive)
        spelled = iter([names.get(term) or self.name(term) for term in terms])
        return " ".join(next(spelled) if word in SLOTS else word for word in words)


def _finite(verb: str, tense: str, positive: bool) -> str:
    no = "" if positive else " not"
    if verb in ("co", "pre", "re"):  # the start of a hyphenated verb
        return f"does{no} {verb}"
    if verb in _MODALS:
        return "cannot" if (verb, positive) == ("can", False) else verb if positive else "need not"
    if verb == "be":
        return {"past": f"was{no}", "perfect": f"has{no} been"}.get(tense, f"is{no}")
    if tense == "perfect":
        return f"has{no} {inflected(verb, 'VBN')}"
    if positive:
        return inflected(verb, "VBD") if tense == "past" else third_person(verb)
    return f"{'did' if tense == 'past' else 'does'} not {verb}"


def _conjunctions(condition: Condition) -> Iterable[tuple[Condition, ...]]:
    if isinstance(condition, Compound):
        if condition.connective == "and":
            yield conjuncts(condition)
        for part in condition.parts:
            yield from _conjunctions(part)
