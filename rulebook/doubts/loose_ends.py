"""Guesses for what a text says and no rule takes up: a lifted ban, a lapsed licence, a relation one way."""

import re
from collections.abc import Callable, Iterator, Sequence

from deduction.logic.atoms import EXCEPTION, claim, is_a
from deduction.logical_form import Implication, Literal
from rulebook.definitions import X, Y, implies, role
from rulebook.doubts.likeness import words_of
from rulebook.doubts.near_matches import Guess
from rulebook.english import Statement
from rulebook.english.lexicon import LISTS, entry, root
from rulebook.english.unread_words import SIGNS
from rulebook.english.wording import Wording
from rulebook.vocabulary import Vocabulary

Quote = Callable[[int], str]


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
    """An expired licence is a licence and a dismissed clerk a clerk, but neither may be what the rule means."""
    asked = frozenset().union(*map(words_of, text.needs))
    for first, *rest in sorted(noun for noun in text.roles | text.nouns if noun[1:]):
        whole, plain, own = " ".join([first, *rest]), " ".join(rest), entry(first)
        is_changed = "past" in own.verbs and "base" not in own.verbs and first not in SIGNS["confirming"]
        if (is_changed or first in LISTS["lapsed"]) and root(first) not in asked and f"_ be {whole}" not in text.ruled:
            warning = f'"{wording.nouns.get(whole, whole)}" was taken to count as "{wording.nouns.get(plain, plain)}"'
            forms = (
                implies(role(whole, Y, X), role(plain, Y, X).negated()),
                implies(is_a(whole, X), is_a(plain, X).negated()),
            )
            yield Guess(warning, forms)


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
