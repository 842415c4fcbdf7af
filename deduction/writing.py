"""From logical forms to the English of RuleTaker and PARARULE-Plus."""

import re
import typing

from deduction.theory import IS, VARIABLE, Atom, Literal, Rule, Theory
from deduction.verbs import plain_form

__all__ = ["write_literal", "write_rule", "write_theory"]

Noun = typing.Literal["people", "things", "animals"]
Form = typing.Literal["if", "all", "bare"]
MODALS = ("can ", "must ", "should ")


def write_clause(literal: Literal, subject: str | None = None, object_: str | None = None) -> str:
    """ "the cat does not chase the dog". `subject` and `object_` replace the atom's own, for pronouns."""
    (own_subject, verb, own_object), positive = literal
    subject, object_ = subject or own_subject, object_ or own_object
    plural = subject == "they"
    if verb == IS:
        verb = ("are" if plural else "is") + ("" if positive else " not")
    elif verb.startswith(MODALS):
        verb = verb if positive else verb.replace(" ", " not ", 1).replace("can not", "cannot")
    elif not positive:
        verb = ("do not " if plural else "does not ") + plain_form(verb)
    elif plural:
        verb = plain_form(verb)
    return f"{subject} {verb} {object_}" if object_ else f"{subject} {verb}"


def write_literal(literal: Literal) -> str:
    """A fact or a question: "The cat does not chase the dog." """
    clause = write_clause(literal)
    return f"{clause[0].upper()}{clause[1:]}."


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


def has_short_form(rule: Rule) -> bool:
    """Whether the rule can be worded as "Big, red things are kind." """
    return all(
        positive and subject == VARIABLE and verb == IS for (subject, verb, _), positive in rule.conditions
    ) and rule.conclusion.atom[:2] == (VARIABLE, IS)


def write_rule(rule: Rule, noun: Noun = "things", form: Form = "if") -> str:
    """One sentence. `noun` also chooses between "someone" and "something".

    The forms are "If something is big then it is red.", "All big things are red." and "Big things are red.".
    A rule that has no short form gets the first.
    """
    conditions, conclusion = rule
    if not conditions:
        return write_literal(conclusion)
    if form != "if" and has_short_form(rule):
        attributes = ", ".join([condition.atom.object for condition in conditions])
        opening = f"All {attributes}" if form == "all" else attributes[0].upper() + attributes[1:]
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
