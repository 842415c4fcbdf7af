"""A sentence's rules made whole: reworded, with their ellipses filled in and their topic put for a pronoun."""

from collections.abc import Container
from typing import Any

from rulebook.english import syntax
from rulebook.english.grammar.chart import Unreadable
from rulebook.english.lexicon import personhood
from rulebook.english.meaning import rewording
from rulebook.english.meaning.ellipses import Context, Ellipses, after_all_of, first_clause, is_name
from rulebook.english.meaning.pairs import as_identity, as_pair, each_way, lettered, paired, transitive, with_sides
from rulebook.english.meaning.references import References
from rulebook.english.meaning.rewording import as_kinds, as_members, same_as_subject, turned, with_converse
from rulebook.english.syntax import GAP, Clause, Join, Not, Noun, Rule, Rules, Verb, is_join, leaves, nodes, rewritten

_GENERAL = ("every", "any", "no", "some", "a", "")


def _with_asides(rule: Rule) -> list[Rule]:
    """ "Except ferns, which are watered daily" says so of all ferns."""
    asides: list[Rule] = []

    def change(node: Any) -> Any:
        if is_join(node, syntax.ASIDE):
            return rewritten(node.parts[0], change)
        if not isinstance(node, Noun):
            return None
        if examples := next((clause for clause in node.clauses if is_join(clause, syntax.INCLUDING)), None):
            if node.words and node.owner is None and node.det != "name" and not node.clauses[1:]:
                asides.append(Rule(syntax.moved(as_kinds(examples.parts, node), 400)))
            return rewritten(node._replace(clauses=tuple(part for part in node.clauses if part != examples)), change)
        if node.clauses and is_join(node.clauses[-1], syntax.ASIDE) and (node.det == "the" or node.is_bare_plural):
            noun, clause = node._replace(clauses=node.clauses[:-1]), node.clauses[-1].parts[0]
            if isinstance(clause, Clause) and (clause.subject == GAP or nodes(clause).count(GAP) == 1):
                said = Clause(noun, clause.predicate) if clause.subject == GAP else syntax.replaced(clause, GAP, noun)
                asides.append(Rule(syntax.moved(said, 400)))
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
    for clause in (first_clause(earlier.main) for earlier in reversed(context.rules)):
        if not clause or (covered and lemmas.isdisjoint(verb.lemma for verb in leaves(clause.predicate))):
            break
        if isinstance(clause.predicate, Not) or syntax.det_of(clause.subject) == "no":
            break  # a denial overrides this rule as it is
        if all(map(is_name, leaves(clause.subject))) or clause.predicate != rule.main.predicate:
            covered.append(syntax.moved(after_all_of(rule.main, clause.predicate), 30 * len(covered)))
    clauses = (*subject.clauses, *(Not(Clause(GAP, said)) for said in covered))
    return rule._replace(main=rule.main._replace(subject=subject._replace(mark="", clauses=clauses)))


def apart(rules: Rules) -> list[Rules]:
    """One copy for each of several subjects, if a pronoun has to stand for each in turn."""
    for rule in rules if any(node.det == "pronoun" for node in syntax.nouns_in(rules)) else ():
        choices = [clause for clause in leaves(Join("and", rule.conditions)) if is_join(clause.subject, "or")]
        for whole in (clause.subject for clause in (*choices, *leaves(rule.main))):
            if isinstance(whole, Join) and (whole.connective == "and" or not any(map(is_name, leaves(whole)))):
                return [syntax.replaced(rules, whole, part) for part in whole.parts]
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
    rules = rewritten(rules, syntax.with_place_as_owner)
    rules = rewritten(rules, lambda node: as_pair(node, known) or as_identity(node) or as_members(node, known))
    whole = (each for rule in rewritten(rules, turned) for each in _with_asides(with_sides(each_way(rule))))
    both_ways = (each for rule in whole for each in with_converse(rule, known))
    for rule in (each for side in both_ways for each in rewording.with_requirement(side)):
        done.append(_the_rest(ellipses.rule(rule), context))
        ellipses.before, ellipses.is_first = done[-1], True
        ellipses.context = context = context.after(done[-1:])
    rules = transitive(paired(lettered(tuple(done), earlier.subjects)))
    return rewritten(rules, _of_objects) if sum(noun.det == "same" for noun in syntax.nouns_in(rules)) == 1 else rules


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
    outer = (mention for mention in earlier.mentions if not mention.in_condition and not mention.is_inner)
    objects = [mention.noun for mention in outer if mention.role in ("object", "had")]
    if isinstance(topic, Noun):
        is_person = pronoun.words[0] in ("he", "she") and topic.words and not personhood(topic.kind[-1])
        is_parallel = pronoun.mark == "owner"  # "So is its dam"
        topic = earlier.origin(topic.owner if isinstance(topic.owner, Noun) and (is_person or is_parallel) else topic)
    if pronoun.det == "that":
        nouns = (*objects, topic) if pronoun.words[1:] else (topic, *objects)
        fitting = [noun for noun in nouns if any(each.kind[-1:] == pronoun.kind[-1:] for each in leaves(noun))]
        if not fitting:
            return rules
        topic = fitting[0]
    elif role == "object" and objects and pronoun.words[0] in ("it", "them"):
        topic = objects[0]
    is_general = any(noun.at in earlier.variables for noun in leaves(topic))
    if not (is_general and topic in nodes(before.conditions)):
        same = [noun for noun in syntax.nouns_in(rules) if (noun.at, noun.words) == (pronoun.at, pronoun.words)]
        rules = rewritten(rules, lambda node: topic if node in same else None)
    if not is_general:
        return rules
    return tuple(rule._replace(conditions=(*before.conditions, *rule.conditions)) for rule in rules)
