"""A sentence's rules made whole: reworded, with their ellipses filled in and their topic put for a pronoun."""

from collections.abc import Container
from typing import Any

from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import PLURAL, personhood
from rulebook.english.meaning.ellipses import Context, Ellipses, after_all_of, first_clause, is_name
from rulebook.english.meaning.pairs import as_identity, as_pair, each_way, lettered, paired, transitive, with_sides
from rulebook.english.meaning.references import References
from rulebook.english.meaning.rewording import (
    as_kinds,
    as_members,
    same_as_subject,
    turned,
    with_converse,
    with_requirement,
)
from rulebook.english.syntax import (
    ASIDE,
    GAP,
    INCLUDING,
    Clause,
    Join,
    Not,
    Noun,
    Rule,
    Rules,
    Verb,
    det_of,
    leaves,
    moved,
    nodes,
    nouns_in,
    rewritten,
    with_place_as_owner,
)

_GENERAL = ("every", "any", "no", "some", "a", "")


def _with_asides(rule: Rule) -> list[Rule]:
    """ "Except ferns, which are watered daily" says so of all ferns."""
    asides: list[Rule] = []

    def change(node: Any) -> Any:
        if isinstance(node, Join) and node.connective == ASIDE:
            return rewritten(node.parts[0], change)
        for one in node.clauses if isinstance(node, Noun) else ():
            if getattr(one, "connective", "") == INCLUDING:
                is_plain = node.words and node.owner is None and node.det != "name" and not node.clauses[1:]
                asides.extend(Rule(moved(as_kinds(one.parts, node), 400)) for _ in range(bool(is_plain)))
                return rewritten(node._replace(clauses=tuple(own for own in node.clauses if own != one)), change)
        last = node.clauses[-1] if isinstance(node, Noun) and node.clauses else None
        if (
            isinstance(last, Join)
            and last.connective == ASIDE
            and (node.det == "the" or (not node.det and node.number == PLURAL))
        ):
            noun, clause = node._replace(clauses=node.clauses[:-1]), last.parts[0]
            if isinstance(clause, Clause) and clause.subject == GAP:
                asides.append(Rule(moved(Clause(noun, clause.predicate), 400)))
                return noun
            if isinstance(clause, Clause) and sum(one == GAP for one in nodes(clause)) == 1:  # "which Ann owns"
                asides.append(Rule(moved(_replaced(clause, GAP, noun), 400)))
                return noun
        return None

    return [rewritten(rule, change), *asides]


def _the_rest(rule: Rule, context: Context) -> Rule:
    """ "Everyone else" is whoever the rules before do not cover."""
    subject = rule.main.subject if isinstance(rule.main, Clause) else None
    if not isinstance(subject, Noun) or subject.mark != "else" or rule.conditions:
        return rule
    covered: list[Any] = []
    lemmas = {verb.lemma for verb in leaves(rule.main.predicate)}
    for clause in (first_clause(one.main) for one in reversed(context.rules)):
        if not clause or (covered and lemmas.isdisjoint(verb.lemma for verb in leaves(clause.predicate))):
            break
        if isinstance(clause.predicate, Not) or det_of(clause.subject) == "no":
            break  # a denial overrides this rule as it is
        if all(map(is_name, leaves(clause.subject))) or clause.predicate != rule.main.predicate:
            covered.append(moved(after_all_of(rule.main, clause.predicate), 30 * len(covered)))
    others = (Not(Clause(GAP, one)) for one in covered)
    return rule._replace(
        main=rule.main._replace(subject=subject._replace(mark="", clauses=(*subject.clauses, *others)))
    )


def _replaced(tree: Any, old: Any, new: Any) -> Any:
    return rewritten(tree, lambda node: new if node == old else None)


def apart(rules: Rules) -> list[Rules]:
    """One copy for each of several subjects, if a pronoun has to stand for each in turn."""
    for rule in rules if any(node.det == "pronoun" for node in nouns_in(rules)) else ():
        choices = [
            one for one in leaves(Join("and", rule.conditions)) if getattr(one.subject, "connective", "") == "or"
        ]
        for whole in (clause.subject for clause in (*choices, *leaves(rule.main))):
            if isinstance(whole, Join) and (whole.connective == "and" or not any(map(is_name, leaves(whole)))):
                return [_replaced(rules, whole, one) for one in whole.parts]
    return [rules]


def refuse_classical(rules: Rules, is_question: bool) -> None:
    """A closed world has no rule inside a rule, and can ask "not all" but not say it."""
    for rule in rules:
        is_nested = rule.scope or any(isinstance(node, Rule) for part in rule for node in nodes(part))
        denied = (clause for node in nodes(rule.main) if isinstance(node, Not) for clause in leaves(node))
        subjects = (noun for clause in denied if isinstance(clause, Clause) for noun in leaves(clause.subject))
        if is_nested or (not is_question and any(noun.det in _GENERAL for noun in subjects)):
            raise Unreadable('it has a rule within a rule, "for all" or "not all", which the classical logic reads')


def completed(rules: Rules, context: Context, known: Container[Any] = ()) -> Rules:
    """The rules with nothing left out but what pronouns stand for."""
    ellipses, done, earlier = Ellipses(context), [], context
    rules = rewritten(rules, with_place_as_owner)
    rules = rewritten(rules, lambda node: as_pair(node, known) or as_identity(node) or as_members(node, known))
    whole = (own for one in rewritten(rules, turned) for own in _with_asides(with_sides(each_way(one))))
    for rule in (own for one in whole for both in with_converse(one, known) for own in with_requirement(both)):
        done.append(_the_rest(ellipses.rule(rule), context))
        ellipses.before, ellipses.is_first = done[-1], True
        ellipses.context = context = context.after(done[-1:])
    rules = transitive(paired(lettered(tuple(done), earlier.subjects)))
    is_same = [det_of(node) == "same" for node in nodes(rules)]
    return rewritten(rules, _of_objects) if sum(is_same) == 1 else rules


def _of_objects(node: Any) -> Any:
    return rewritten(node, same_as_subject) if isinstance(node, Verb) else None


def with_topic(rules: Rules, references: References, context: Context) -> Rules:
    """Puts the last sentence's subject or object for a pronoun, with that sentence's conditions if it is a variable."""
    before, pronoun = context.rule, references.unresolved[0]
    if not before or (clause := first_clause(before.main)) is None:
        return rules
    topic = clause.subject
    earlier = References(before, lambda key, costs: 0, lambda kind: False)
    role = references.mention_at[pronoun.at].role
    objects = [
        one.noun
        for one in earlier.mentions
        if one.role in ("object", "had") and not one.in_condition and not one.is_inner
    ]
    if isinstance(topic, Noun):
        is_person = (
            pronoun.words[0] in ("he", "she") and isinstance(topic.owner, Noun) and not personhood(topic.kind[-1])
        )
        is_parallel = pronoun.mark == "owner" and isinstance(topic.owner, Noun)  # "So is its dam"
        topic = earlier.origin(topic.owner if is_person or is_parallel else topic)
    if pronoun.det == "that":
        fitting = [
            noun
            for noun in ((*objects, topic) if pronoun.words[1:] else (topic, *objects))
            if any(one.kind[-1:] == pronoun.kind[-1:] for one in leaves(noun))
        ]
        if not fitting:
            return rules
        topic = fitting[0]
    elif role == "object" and objects and pronoun.words[0] in ("it", "them"):
        topic = objects[0]
    is_general = any(noun.at in earlier.variables for noun in leaves(topic))
    if not (is_general and topic in nodes(before.conditions)):
        rules = rewritten(
            rules,
            lambda node: (
                topic if isinstance(node, Noun) and node[:1] + node[2:3] == (pronoun.at, pronoun.words) else None
            ),
        )
    if not is_general:
        return rules
    return tuple(rule._replace(conditions=(*before.conditions, *rule.conditions)) for rule in rules)
