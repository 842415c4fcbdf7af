"""From logical forms to the English of RuleTaker and PARARULE-Plus."""

import re
import typing

from deduction.theory import IS, VARIABLE, Atom, Literal, Rule, Theory
from deduction.verbs import plain_form

Noun = typing.Literal["people", "things", "animals"]
Form = typing.Literal["if", "all", "bare"]
FORMS: tuple[Form, ...] = typing.get_args(Form)
MODALS = ("can ", "must ", "should ")


def capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


def write_predicate(literal: Literal, plural: bool = False, object_: str | None = None) -> str:
    """ "does not chase the dog". `object_` replaces the atom's."""
    (_, verb, atom_object), positive = literal
    if verb == IS:
        verb = ("are" if plural else "is") + ("" if positive else " not")
    elif verb.startswith(MODALS):
        verb = verb if positive else verb.replace(" ", " not ", 1).replace("can not", "cannot")
    elif not positive:
        verb = ("do not " if plural else "does not ") + plain_form(verb)
    elif plural:
        verb = plain_form(verb)
    return f"{verb} {object_ or atom_object}" if object_ or atom_object else verb


def write_clause(literal: Literal, subject: str | None = None, object_: str | None = None) -> str:
    """`subject` and `object_` replace the atom's, for pronouns."""
    subject = subject or literal.atom.subject
    return f"{subject} {write_predicate(literal, subject == 'they', object_)}"


def write_literal(literal: Literal) -> str:
    """A fact or a question: "The cat does not chase the dog." """
    return capitalized(write_clause(literal)) + "."


def write_inverted(atom: Atom) -> str:
    """ "Is Bob big?" """
    subject, verb, object_ = atom
    opening, _, rest = (verb if verb == IS or verb.startswith(MODALS) else f"does {plain_form(verb)}").partition(" ")
    return " ".join(filter(None, [opening.capitalize(), subject, rest, object_])) + "?"


def article(noun: str) -> str:
    return "an" if noun[0] in "aeiouAEIOU" else "a"


def with_article(noun: str) -> str:
    return f"{article(noun)} {noun}"


def contracted(text: str, cannot: str = "can't") -> str:
    return re.sub(r"\b(is|are|does|do) not\b", r"\1n't", text).replace("cannot", cannot)


def write_rule(rule: Rule, noun: Noun = "things", form: Form = "if") -> str:
    """One sentence. `noun` also chooses between "someone" and "something".

    The forms are "If something is big then it is red.", "All big things are red." and "Big things are red.".
    A rule that has no short form gets the first.
    """
    conditions, conclusion = rule
    if not conditions:
        return write_literal(conclusion)
    is_short = form != "if" and conclusion.atom[:2] == (VARIABLE, IS)
    if is_short and all(positive and atom[:2] == (VARIABLE, IS) for atom, positive in conditions):
        attributes = ", ".join([condition.atom.object for condition in conditions])
        opening = f"All {attributes}" if form == "all" else capitalized(attributes)
        return f"{opening} {noun} are {'' if conclusion.positive else 'not '}{conclusion.atom.object}."

    first, as_subject, as_object = ("someone", "they", "them") if noun == "people" else ("something", "it", "it")
    clauses: list[str] = []
    introduced = after_attribute = False
    for literal in (*conditions, conclusion):
        subject, verb, object_ = literal.atom
        is_attribute = subject == VARIABLE and verb == IS
        if is_attribute and after_attribute and len(clauses) < len(conditions):
            clauses.append(object_ if literal.positive else f"not {object_}")
            continue
        reflexive = subject == object_ == VARIABLE
        if subject == VARIABLE:
            subject, introduced = as_subject if introduced else first, True
        if reflexive:
            object_ = "themselves" if noun == "people" else "itself"
        elif object_ == VARIABLE:
            object_, introduced = as_object if introduced else first, True
        clauses.append(write_clause(literal, subject, object_))
        after_attribute = is_attribute
    return f"If {' and '.join(clauses[:-1])} then {clauses[-1]}."


def write_theory(theory: Theory, noun: Noun = "things") -> str:
    return " ".join([write_rule(rule, noun) for rule in theory])
