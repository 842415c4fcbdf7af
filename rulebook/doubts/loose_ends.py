"""Guesses for what a text says and no rule takes up: a denial in other words, a lapsed licence, a relation one way."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from deduction.logic.atoms import EXCEPTION, atoms_in, claim, every, kind_of, negation, terms_of, variables_in
from deduction.logical_form import Implication, Literal, Variable
from rulebook.definitions import X, Y, implies, role
from rulebook.doubts.likeness import stems, words_of
from rulebook.doubts.near_matches import Guess
from rulebook.english import Statement
from rulebook.english.lexicon import LISTS, root
from rulebook.english.wording import Wording
from rulebook.vocabulary import OPEN, Use, Vocabulary

_REFUSING = frozenset(map(root, LISTS["refusing"]))
_PERMITTING = frozenset(map(root, LISTS["permitting"]))
_NEGATED = re.compile(r"\b(?:non |un|in)(?=\w{3,}[ai]ble\b)")
_MUST_ALSO = re.compile(r"(?i)^(?:they|he|she|you) (?:must also|also (?:must|needs?|ha(?:s|ve) to))\b")
_RESTRICTS = re.compile(r"_ be (?:restricted to|limited to|reserved (?:for|to)) _$")
_NEAR = 3  # sentences that a bare "is excluded" may look back over
_MOST = 40
Quote = Callable[[int], str]


def _roots(words: frozenset[str]) -> frozenset[str]:
    """ "Returnable" has that of "return"."""
    return frozenset(root(re.sub(r"(?<=\w{3})abl$", "", word)) for word in words)


def _refuses(verb: str) -> bool:
    return bool(stems(verb) & _REFUSING or _NEGATED.search(verb))


def _constants(literal: Literal) -> str:
    return " ".join(term for term in terms_of(literal.atom) if type(term) is str)


def _subject_matter(form: Implication, head: Literal) -> frozenset[str]:
    """The words of a conclusion, with the kinds of all but the one that it is about."""
    variables = variables_in(head)
    kinds = (kind_of(atom.verb) for atom in atoms_in(*form.conditions) if variables[1:] and atom.subject in variables)
    return _roots(stems(" ".join([_NEGATED.sub("", head.atom.verb), _constants(head), *kinds]))) - _REFUSING


def _denials(form: Implication, give: Use, of_others: bool) -> Iterator[Implication]:
    """That whatever meets the form's conditions is denied `give`, or with `of_others` whatever does not."""
    own, counts = words_of(give), Counter(variables_in(*form.conditions))
    kinds = (one for one in form.conditions if isinstance(one, Literal) and kind_of(one.atom.verb))
    named = [one for one in kinds if stems(one.atom.verb) <= own and counts[one.atom.subject] == 1]  # "no access"
    conditions = tuple(one for one in form.conditions if one not in named)
    terms = [Variable(f"?any{at}") for at in range(len(give.slots))]
    for variable in dict.fromkeys(variables_in(*conditions)):
        for at in (at for at, slot in enumerate(give.slots) if slot == OPEN):
            denied = claim(give.verb, *terms[:at], variable, *terms[at + 1 :]).negated()
            if not (of_others and at):
                yield Implication((negation(every(*conditions)),) if of_others else conditions, (denied,))


def idle_denials(
    statements: Sequence[Statement], text: Vocabulary, quote: Quote, settled: set[int | None]
) -> Iterator[Guess]:
    """ "The pool is closed to children" denies nothing as it stands, yet "Members may use the pool" is near."""
    granted = [
        (give, place)
        for give, place in text.gives.items()
        if give.verb in text.ruled and place.source >= 0 and not _refuses(give.verb) and " not " not in give.verb
    ]
    for source, statement in enumerate(statements):
        forms: list[Implication] = []
        for form in (one for one in statement.forms if one.conditions and not one.necessary and source not in settled):
            for head in (one for one in form.conclusions if isinstance(one, Literal) and one.atom.verb[0] != EXCEPTION):
                verb = head.atom.verb
                is_idle, limits = verb not in text.given, head.positive and bool(_RESTRICTS.match(verb))
                if head.positive:
                    is_idle = (limits or _refuses(verb)) and not any(
                        map(text.is_used, text.by_verb[True].get(verb, ()))
                    )
                if not is_idle or (not head.positive and _refuses(verb)):
                    continue
                words = _subject_matter(form, head)
                is_bare = words <= _PERMITTING and bool(words or head.positive)
                for give, place in granted:
                    shared = (words - _PERMITTING) & _roots(words_of(give) | stems(_constants(place.literal)))
                    is_burden = " must " in give.verb or give.verb.split()[1] in LISTS["burdens"]
                    is_near = is_bare and not is_burden and 0 < source - place.source <= _NEAR
                    is_other_deed = " can " in verb and " can " in give.verb and not stems(verb) & stems(give.verb)
                    if place.source != source and ((shared and not is_other_deed) or is_near):
                        forms += _denials(form, give, limits)
        if forms:
            warning = f"{quote(source)} may be an exception, but denies nothing that another rule gives in those words"
            yield Guess(warning, tuple(dict.fromkeys(forms))[:_MOST], False, None, source)


def further_conditions(statements: Sequence[Statement], quote: Quote) -> Iterator[Guess]:
    """ "Members may vote. They must also have paid."."""
    for source, statement in enumerate(statements[1:], 1):
        rights = [
            Implication(form.conditions, (negation(one),))
            for form in (statements[source - 1].forms if _MUST_ALSO.match(statement.text) else ())
            for one in form.conclusions
            if isinstance(one, Literal) and one.positive and form.conditions and " must " not in one.atom.verb
        ]
        if rights:
            warning = f"{quote(source)} was read as a duty, and not as a condition of the rule before it"
            yield Guess(warning, tuple(rights), False, None, source)


def lifted_bans(statements: Sequence[Statement], text: Vocabulary, quote: Quote) -> Iterator[Guess]:
    """ "Dogs may not enter. Guide dogs are an exception." lets them in, if no rule says who may."""
    for source, statement in enumerate(statements):
        forms = tuple(
            Implication(form.conditions, (Literal(one.atom._replace(verb=verb)),))
            for form in statement.forms
            for one in form.conclusions
            if isinstance(one, Literal) and one.atom.verb[0] == EXCEPTION
            if (verb := one.atom.verb[1:]) not in text.given and re.match("_ (?:can|be allowed|be permitted) ", verb)
        )
        if forms:
            yield Guess(f"{quote(source)} lifts a ban, and was taken to give the right", forms, True, None, source)


def lapsed_belongings(text: Vocabulary, wording: Wording) -> Iterator[Guess]:
    """An expired licence is a licence, but may not be what the rule means."""
    asked = frozenset().union(*map(words_of, text.needs))
    for first, *rest in sorted(noun for noun in text.roles if noun[1:] and noun[0] in LISTS["lapsed"]):
        whole, plain = " ".join([first, *rest]), " ".join(rest)
        if root(first) not in asked:
            warning = f'"{wording.nouns.get(whole, whole)}" was taken to count as "{wording.nouns.get(plain, plain)}"'
            yield Guess(warning, (implies(role(whole, Y, X), role(plain, Y, X).negated()),))


def relatives(text: Vocabulary, wording: Wording) -> Iterator[Guess]:
    """A husband is a spouse, a parent has a child, and marriage goes both ways."""
    links = [(one, one, True) for one in LISTS["kinship"]["mutual"]]
    links += [(one, other, False) for other, own in LISTS["kinship"]["kinds"].items() for one in own]
    links += [(one, other, True) for other, own in LISTS["kinship"]["converses"].items() for one in own]
    needed = {use.verb for use in (*text.needs, *text.optional)}
    for have, want, is_reversed in links:
        given, wanted = (f"_ be {one}{'' if one.endswith(' to') else ' of'} _" for one in (have, want))
        if given in text.given and wanted in needed and wanted not in text.ruled:
            first, second = claim(given, X, Y), claim(wanted, *((Y, X) if is_reversed else (X, Y)))
            warning = f"it was taken as given that {wording.forms([implies(first, second)])}"
            yield Guess(warning, (implies(first, second),), True)
