"""Guesses at what a text takes for granted: that a wife is a spouse, or that whoever is not banned may enter."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product

from deduction.logic.clauses import IMPLIED, TABLE
from deduction.logic.formulas import (
    EXCEPTION,
    MENTIONED,
    NAMED,
    NUMBER,
    atoms_in,
    claim,
    is_a,
    kind_of,
    negation,
    terms_of,
)
from deduction.logical_form import Compound, Implication, Literal
from rulebook.definitions import DOUBTFUL, X, Y, Z, implies, role
from rulebook.doubts.likeness import LIKELY, POSSIBLE, SURE, words_of
from rulebook.doubts.near_matches import Guess, phrase_of
from rulebook.doubts.words import listed_stems, stems
from rulebook.english import Statement
from rulebook.english.lexicon import LISTS, entry, personhood, root
from rulebook.english.unread_words import SIGNS
from rulebook.english.writing import Wording
from rulebook.vocabulary import Vocabulary

_PERMISSION = re.compile("_ (?:can|be allowed|be permitted) ")
_UNLESS = re.compile(r"(?i)\b(?:unless|except|until|other than|apart from)\b")


@dataclass
class Assumptions:
    text: Vocabulary
    wording: Wording
    quote: Callable[[int], str]
    statements: Sequence[Statement]

    def guesses(self) -> Iterator[Guess]:
        yield from chain(self._rights(), self._exemptions(), self._belongings(), self._possessions(), self._places())
        yield from chain(self._modifiers(), self._kin(), self._kinds())

    def _rights(self) -> Iterator[Guess]:
        """Where no rule grants a thing, a sentence that says who lacks it may mean that the others have it."""
        for rule in self.text.rules:
            conditions, (head, *more) = rule.form.conditions, rule.form.conclusions
            sentence, likelihood = self.statements[rule.source].text if rule.source >= 0 else "", LIKELY
            bars = [part for part in conditions if _is_negation(part)]
            if rule.form.necessary:
                likelihood = POSSIBLE if re.search(r"(?i)\bonly\b", sentence) else LIKELY
                said = f"says what is required, which was {'not ' if likelihood == POSSIBLE else ''}taken to be enough"
                conditions, head = (*conditions[:-1], *rule.form.conclusions), conditions[-1]
            elif isinstance(head, Literal) and head.atom.verb[0] == EXCEPTION and _PERMISSION.match(head.atom.verb, 1):
                said = "lifts a ban, and was taken to give the right"
                head = claim(head.atom.verb[1:], *terms_of(head.atom))
            elif _is_negation(head) and not more and len(bars) == 1 and _UNLESS.search(sentence):
                said = "says who may not, and was taken to say that the others may"
                allowing = bars[0].parts[0] if isinstance(bars[0], Compound) else negation(bars[0])
                conditions, head = (*(part for part in conditions if part not in bars), allowing), negation(head)
            else:
                continue
            verb = head.atom.verb if isinstance(head, Literal) else ""
            if verb and verb not in self.text.given and (rule.form.necessary or _PERMISSION.match(f"{verb} ")):
                form = Implication(conditions, (head,))
                yield Guess(f"{self.quote(rule.source)} {said}", (form,), likelihood, rule.source)

    def _exemptions(self) -> Iterator[Guess]:
        """Who is exempt from a fee need not pay it, and who forfeits a bonus does not get it."""
        text = self.text
        releasing, depriving = listed_stems("releasing"), listed_stems("depriving")
        for give, place in text.gives.items():
            lifting = stems(" ".join(give.verb.split()[1:3])) & (releasing | depriving)
            shared = words_of(give) - lifting - stems("right access")
            if not lifting or not shared or text.is_used(give) or place.source < 0:
                continue
            for ruled in (use for use in text.gives if use.verb in text.ruled and NUMBER not in use.verb):
                verb = ruled.verb.split()[1]
                is_burden = verb in ("must", *LISTS["burdens"]) or "charged" in ruled.verb
                is_lifted = verb != "can" if lifting & releasing else not is_burden
                if is_lifted and shared <= words_of(ruled) and not lifting & words_of(ruled):
                    exempt, lost = (Literal(text.gives[use].literal.atom._replace(subject=X)) for use in (give, ruled))
                    warning = f"{phrase_of(give, self.wording)} was taken as an exception to "
                    likelihood = SURE if is_burden or verb == "can" or words_of(ruled, "getting") <= shared else LIKELY
                    forms = (implies(exempt, lost.negated()),)
                    yield Guess(warning + phrase_of(ruled, self.wording), forms, likelihood, place.source)

    def _belongings(self) -> Iterator[Guess]:
        """ "Their own claim" may be one that they submitted, or one whose author they are."""
        text = self.text
        links = {f"that X {verb}s": claim(f"_ {verb} _", X, Y) for verb in ("own", "hold", "get", *LISTS["making"])}
        links |= {f"whose {maker} is X": role(maker, X, Y) for maker in LISTS["makers"]}
        for need, place in (text.optional | text.needs).items():
            noun = re.fullmatch("_ be ([^_#]+) of _", need.verb)
            for said, link in links.items() if noun and f"_ be {noun[1]}" in text.given else ():
                if noun and link.atom.verb in text.given and not text.is_met(need):
                    form = implies(link, is_a(noun[1], Y), role(noun[1], Y, X))
                    warning = f'"the {noun[1]} of X" was taken to be one {said}'
                    yield Guess(warning, (form,), SURE if said.startswith("whose") else LIKELY, place.source)

    def _possessions(self) -> Iterator[Guess]:
        """If dogs are pets, who has a dog has a pet. But Ann's manager, though an employee, is not hers."""
        text, asked = self.text, self.text.by_verb[False]
        nouns = sorted(" ".join(noun) for noun in text.roles)
        narrow = [noun for noun in nouns if f"_ be {noun} of _" in text.given and f"_ be {noun}" in asked]
        wide = [noun for noun in nouns if f"_ be {noun} of _" in asked and f"_ be {noun}" in text.ruled]
        steps = (product(rule.needs, rule.gives) for rule in text.rules if narrow and wide)
        direct = {(kind_of(need.verb), kind_of(give.verb)) for step in steps for (need, _), (give, _) in step}
        for had, wanted in (pair for pair in product(narrow, wide) if pair[0] != pair[1]):
            form = implies(role(had, Y, X), is_a(wanted, Y), role(wanted, Y, X))
            if not personhood(had.split()[-1]):
                yield Guess(f'"the {had} of X" was taken for "the {wanted} of X", where it is one', (form,), SURE)
            elif (had, wanted) in direct:
                yield Guess(f'"the {had} of X" was not taken for "the {wanted} of X"', (form,))

    def _places(self) -> Iterator[Guess]:
        """Who is in a team may be a member of it, and who lives in Dover may live in Kent, if Dover is in Kent."""
        stated = (form for statement in self.statements for form in statement.forms if not form.conditions)
        facts = [atom for form in stated for atom in atoms_in(*form.conclusions) if len(atom.object) == 1]
        within = {atom.subject: atom.verb for atom in facts if atom.verb in ("_ be in _", "_ be part of _")}
        links = {(atom.verb, within[atom.object[0]]) for atom in facts if atom.object[0] in within}
        member = role("member", X, Y)
        is_asked = any(use.verb == member.atom.verb for use in (*self.text.needs, *self.text.optional))
        is_unmet = is_asked and all(
            atom.verb != member.atom.verb or atom.subject not in self.text.names for atom in facts
        )
        in_groups = {atom.verb for atom in facts if is_unmet and atom.object[0] in self.text.names}
        forms = [implies(claim(verb, X, Y), member) for verb in sorted(in_groups & {"_ be in _", "_ be on _"})]
        for verb, link in sorted(links):
            if verb.endswith(" in _") and verb in self.text.by_verb[False] and verb not in self.text.ruled:
                forms.append(implies(claim(verb, X, Y), claim(link, Y, Z), claim(verb, X, Z)))
        return (Guess(f"it was not taken as given that {self.wording.forms([form])}", (form,)) for form in forms)

    def _modifiers(self) -> Iterator[Guess]:
        """A deputy mayor may count as a mayor, and a dismissed clerk may not count as a clerk."""
        asked = frozenset().union(*map(words_of, self.text.needs))
        for first, *rest in sorted(noun for noun in self.text.roles | self.text.nouns if noun[1:]):
            whole, plain, verbs = " ".join([first, *rest]), " ".join(rest), entry(first).verbs
            names = [f'"{self.wording.nouns.get(noun, noun)}"' for noun in (whole, plain)]
            pairs = (is_a(whole, X), is_a(plain, X)), (role(whole, Y, X), role(plain, Y, X))
            is_changed = "past" in verbs and "base" not in verbs and first not in SIGNS["confirming"]
            is_explained = root(first) in asked or f"_ be {whole}" in self.text.ruled
            if first in DOUBTFUL:
                yield Guess(" was not taken to count as ".join(names), tuple(implies(*pair) for pair in pairs))
            elif (is_changed or first in LISTS["lapsed"]) and not is_explained:
                forms = tuple(implies(narrow, wide.negated()) for narrow, wide in pairs)
                yield Guess(" was taken to count as ".join(names), forms)

    def _kin(self) -> Iterator[Guess]:
        """A husband is a spouse, a parent has a child, and marriage goes both ways."""
        kinship, text = LISTS["kinship"], self.text
        links = [(noun, noun, (Y, X)) for noun in kinship["mutual"]]
        for name, terms in (("kinds", (X, Y)), ("converses", (Y, X))):
            links += [(noun, implied, terms) for implied, nouns in kinship[name].items() for noun in nouns]
        needed = {use.verb for use in (*text.needs, *text.optional)} - text.ruled
        for noun, implied, terms in links:
            given, wanted = (f"_ be {word} of _".replace(" to of ", " to ") for word in (noun, implied))
            if given in text.given and wanted in needed:
                form = implies(claim(given, X, Y), claim(wanted, *terms))
                yield Guess(f"it was taken as given that {self.wording.forms([form])}", (form,), LIKELY)

    def _kinds(self) -> Iterator[Guess]:
        """A text may speak of "a customer" throughout, and never say that Ann is one."""
        text = self.text
        rules = len({place.source for place in text.needs.values()})
        named = (use for use, place in text.gives.items() if place.literal.atom.subject in text.names)
        labelled = {kind_of(use.verb).split()[-1] for use in named if kind_of(use.verb)}
        has_labels = not labelled.isdisjoint(text.heads)  # the text says of something which of its kinds it is
        for kind, count in text.heads.items():
            verb, is_related, is_topic = f"_ be {kind}", kind in text.related, count > 1 and 2 * count >= rules
            places = [text.gives[use] for use in text.by_verb[True].get(verb, ())]
            is_stated = any(place.literal.atom.subject in text.names or place.source != IMPLIED for place in places)
            if is_stated or (verb in text.given and (count < 2 or kind not in labelled | text.described)):
                continue
            is_sure = is_topic or (kind not in labelled and (is_related or (count > 1 and not has_labels)))
            form = implies(claim(MENTIONED if is_related else NAMED, X), is_a(kind, X))
            unsaid = f"no sentence says what is {self.wording.nouns.get(kind, kind)}, so"
            if is_topic or is_related or kind in text.described:
                likelihood = SURE if is_sure and TABLE not in text.uses_in else LIKELY
                yield Guess(f"{unsaid} anything named was taken to be one", (form,), likelihood)
            elif count > 1 and not has_labels:
                yield Guess(f"{unsaid} the rules about one were not applied", (form,))


def _is_negation(part: object) -> bool:
    return part.connective == "not" if isinstance(part, Compound) else isinstance(part, Literal) and not part.positive
