"""Whole sentences: facts, and rules with their conditions and exceptions."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from rulebook.english.grammar.chart import Parse, Parses, Unreadable, built, costing, rule
from rulebook.english.grammar.clauses import DOES_NOT_APPLY, IS_IT_SO, Clauses
from rulebook.english.grammar.determiners import AFTER_IS, SUBJECT
from rulebook.english.lexicon import ANY, AUXILIARIES, COST, LISTS, PLURAL, PREPOSITIONS, cost_if
from rulebook.english.syntax import (
    IMPLIES,
    TRUE,
    Clause,
    Join,
    Not,
    Noun,
    Rule,
    among,
    are_names,
    det_of,
    each_verb,
    is_people,
    leaves,
    number_of,
    rule_of,
    with_parts,
)
from rulebook.english.tokens import Token

MAX_WORDS = 200
NOT_FOUND = "no fact or rule was found in it"
UNREAD_OPENING = "its opening words may be a limit"
_CONTRASTS = ("although", "though", "while", "whereas")
_IF = ("if", "when", "once", "where", "provided", "providing", "while", "after")
_ENDS_CONCESSION = (",", "unless", "except", "but", "provided", "only", "")
_EMPTY_OPENERS = ("and", "but", "so", "yet", "then", "remember", "note", "first", "second", "next", "here", "even")
_UNLESS_THEN = re.compile(
    r"(?:this|that) (?:right|privilege|entitlement|permission) (?:is (?:withdrawn|lost|suspended|removed)|lapses) |"
    rf"{DOES_NOT_APPLY}|the (?:only |one )?exception is "
)
_REPORTED = re.compile(
    r"(?:(?:the |\0 )?(?:\w+ )?(?:records?|register|logs?|files?|roster|system|notes|data)"
    r" (?:show|say|confirm|indicate|state)s?|we know|it is (?:known|recorded|noted|the case)|it turns out|it follows"
    r"|(?:we|it was|it is) (?:agreed|decided|resolved)|we (?:have )?(?:agreed|decided|confirm)"
    r"|be aware|bear in mind|keep in mind) that "
)
# Opening words that give a reason, a source or a comparison, and so limit nothing.
_COMMENT = re.compile(
    rf"(?:like|unlike|because|thanks|being) |for (?:\w+ )*(?:reasons?|safety|clarity|reference)$"
    r"|for the purposes? of |(?:at|in) this (?!case|event)"
    r"|as (?:\w+ed|before|a|an|you|with|for)\b|(?:by|in) (?:short|brief|summary|law|contrast|return)$"
    rf"|(?:under|according to|per|by|in) (?:\S+ )*(?:{'|'.join(LISTS['documents'])})s?$"
)


def _subjects(main: Any) -> list[Any]:
    return [clause.subject for clause in leaves(main) if isinstance(clause, Clause)]


def _is_for(whom: Noun, main: Any) -> bool:
    """Whether the clause is about something else than `whom`, which is then who it is for."""
    if not isinstance(main, Clause) or not (whom.clauses or is_people(whom)) or whom.det == "some":
        return False
    subject = next(leaves(main.subject))
    is_same = subject.det in ("pronoun", "that") or subject.kind[-1:] in ((), ("person",), whom.kind[-1:])
    return not is_same and all(verb.lemma[:1].isalpha() for verb in leaves(main.predicate))


def is_past_rule(tree: Any) -> bool:
    """ "Boats moored overnight pay dues" does not say that boats moored."""
    is_general = isinstance(tree, Clause) and det_of(tree.subject) in ("", "any")
    return is_general and all(verb.tense == "past" and verb.lemma != "be" for verb in leaves(tree.predicate))


class Sentences(Clauses):
    @rule
    def _cases(self, at: int, opener: str) -> Parses:
        """What follows "if": "A", or "A, or if B"."""
        found = list(self.joined(at, self.clause))
        if self.open[at] or self.words[at] in PREPOSITIONS or self.words[at] == "not":  # "unless suspended"
            found += built(self.qualities(at), lambda said: Clause(self._it(at), said), COST.no_subject)
        for cost, end, tree in found:
            yield cost, end, tree
            start = self.past(end, ",")
            if self.words[start] == "or" and self.words[start + 1] in (opener, "if", "when"):
                for extra, stop, other in self._cases(start + 2, opener):
                    yield cost + extra, stop, Join("or", (tree, other))

    @rule
    def proviso(self, at: int) -> Parses:
        """Words that say when a rule holds, as "if", "only" or "iff" and a tree."""
        start = self.past(self.past(at, ","), "but", "and") if at else at
        before, word, it = self.words[start - 1], self.words[start], self._it(start)
        only = "iff" if before == "but" else "only"  # "may vote, but only if" grants as well

        def if_it(said: Any) -> tuple[str, Any]:
            return "if", Clause(it, said)

        if word in ("after", "upon", "on", "by"):  # "after passing the test"
            yield from built(self.verbs(start + 1, "ing"), if_it, cost_if(gerund_condition=at))
        if self.says(start, "subject", "to"):
            yield from built(self.verbs(start + 2, "ing"), if_it, COST.subject_to)
        if self.says(start, "only", "with"):
            yield from built(self.action(start + 1, "with"), lambda verb: (only, Clause(it, verb)))
        if word in ("even", "including") and before == ",":
            yield from built(self.nouns(start + 1, SUBJECT), lambda _: ("if", TRUE), COST.concession)
        if before != "and":
            yield from built(self.phrase_as_condition(start), if_it)
        if word in (*_IF, "unless", "iff", "until"):
            cost = cost_if(weak_if=word in ("while", "after", "until", "where"), and_if=before == "and")
            cases = costing(cost + cost_if(while_as_if=word == "while" and start > at), self._cases(start + 1, word))
            cases = built(cases, Not) if word in ("unless", "until") else cases
            yield from built(cases, lambda tree: ("iff" if word == "iff" else "if", tree))
        elif word == "only" and self.words[start + 1] in _IF:
            yield from built(self._cases(start + 2, "if"), lambda tree: (only, tree))
        elif word == "except" or (before, word) == ("but", "not"):
            for cost, end, place in self.after_is(start + 1) if self.words[start + 1] in PREPOSITIONS else ():
                yield cost + COST.except_phrase, end, ("if", Not(Clause(it, place)))
            for cost, end, others in self.nouns(start + 1, AFTER_IS):
                cost += COST.except_nouns + cost_if(but_not_things=word == "not" and not is_people(others))
                yield cost, end, ("if", Not(Clause(it, among(others))))
        elif word == "should":  # "should a member be late"
            for cost, end, clause in self._inverted(start):
                plain = each_verb(clause.predicate, lambda verb: verb._replace(modal=""))
                yield cost + COST.should_as_if, end, ("if", Clause(clause.subject, plain))
        elif word == "(":
            yield from ((cost, end + 1, tree) for cost, end, tree in self.proviso(start + 1) if self.words[end] == ")")
        elif self.says(start, "even", "if") or (word in ("whatever", "whether") and before == ","):
            yield COST.concession, self.next_of(start, _ENDS_CONCESSION), ("if", TRUE)

    @rule
    def provisos(self, at: int) -> Parses:
        for cost, end, first in self.proviso(at):
            yield cost, end, (first,)
            cost += cost_if(if_after_and=self.words[end] == "if" and "and" in self.words[at:end])  # "and C if D"
            yield from ((cost + extra, stop, (first, *rest)) for extra, stop, rest in self.provisos(end))

    @rule
    def _main(self, at: int) -> Parses:
        """Clauses, and the provisos that stand within them."""
        for cost, end, tree in self.joined(at, self.clause):
            yield cost + cost_if(past_as_rule=is_past_rule(tree)), end, (tree, ())
        yield from built(self.command(at), lambda clause: (clause, ()))
        for cost, middle, subject in self.following(at, "only", self.nouns, SUBJECT):  # "Only members may vote"
            for extra, end, clause in self.predicates(middle, subject):
                anyone = Clause(self.new_noun(at, "any"), clause.predicate)
                required = ("only", Clause(self._it(end), among(subject)))
                yield cost + extra, end, (clause, ()) if are_names(subject) else (anyone, (required,))
        for cost, middle, subject in self.nouns(at, SUBJECT):
            word = self.words[middle]
            for more, start, provisos in self.provisos(middle) if word == "," else ():
                for extra, end, clause in self.predicates(self.past(start, ","), subject, COST.condition_within):
                    yield cost + more + extra, end, (clause, provisos)
            if word in AUXILIARIES:  # "may only vote if"
                predicates = self.following(middle + 1, "only", self.after, word)
            else:
                predicates = self.following(middle, "only", self.agreeing, ANY)
            for extra, start, predicate in predicates:
                for more, end, (kind, tree) in self.proviso(start):
                    if kind == "if":
                        yield cost + extra + more, end, (Clause(subject, predicate), (("only", tree),))

    def _fronted(self, at: int) -> Parses:
        yield 0.0, at, ()
        for cost, end, provisos in self.provisos(at) if self.words[at] not in ("and", "but", ",") else ():
            start = self.past(self.past(end, ","), "then")
            yield cost + cost_if(no_comma_after_if=start == end), start, provisos

    @rule
    def one_rule(self, at: int) -> Parses:
        for frame in (self.to_do, self.by_means, self.by_command, self.by_requirement, self.by_gerunds):
            yield from frame(at)
        if start := self.after_phrase(at, _UNLESS_THEN):
            yield from built(self.provisos(start), lambda when: rule_of(self.lifted(at), when), COST.about_a_rule)
        for cost, start, before in self._fronted(at):
            for extra, middle, (main, within) in self._main(start):
                for more, end, after in ((0.0, middle, ()), *self.provisos(middle), *self.after_denial(middle, main)):
                    tree = rule_of(main, (*before, *within, *after))
                    yield cost + extra + more, end, tree
                    yield from costing(
                        cost + extra + more, (*self._turned_round(end, tree), *self._otherwise(end, tree))
                    )

    def _turned_round(self, at: int, first: Rule) -> Parses:
        """The rule, and then "implies that ..." or "and vice versa"."""
        at = self.past(at, ",")
        for cost, end, second in self.following(at, IMPLIES, self.one_rule):
            yield cost, end, second._replace(conditions=(first.as_clause, *second.conditions))
        if self.says(at, "and", "vice", "versa") and not first.required:
            if first.conditions:
                yield COST.vice_versa, at + 3, first._replace(required=Join("and", first.conditions))
            elif isinstance(first.main, Clause) and not are_names(first.main.subject):
                anyone = Clause(self.new_noun(at - 1, "any"), first.main.predicate)
                yield (
                    COST.vice_versa,
                    at + 3,
                    rule_of(anyone, [("iff", Clause(self._it(at), among(first.main.subject)))]),
                )

    def _otherwise(self, at: int, first: Rule) -> Parses:
        """The rule, and then "otherwise it is blue" or "and blue otherwise"."""
        start = self.past(self.past(at, ",", ";"), "and", "but", "or")
        after_word = self.past_words(self.past(start, "otherwise", "else"), "if", "not")
        if not first.conditions or after_word == at:
            return
        begin = self.past(after_word, ",") if after_word > start else start
        clauses = list(self.joined(begin, self.clause))
        if isinstance(first.main, Clause):
            said = (*self.agreeing(begin, number_of(first.main.subject)), *self.after_is(begin))
            clauses += built(said, lambda predicate: Clause(self._it(begin), predicate), COST.no_second_subject)
        for cost, end, clause in clauses:
            if after_word > start or self.words[end] == "otherwise":
                yield cost, end + (after_word == start), first._replace(otherwise=clause)

    @rule
    def rules(self, at: int) -> Parses:
        for cost, end, first in self.one_rule(at):
            yield cost, end, (first,)
            yield from ((cost + extra, stop, (first, *rest)) for extra, stop, rest in self._later_rules(end, first))

    def _later_rules(self, at: int, first: Rule) -> Parses:
        start = self.past(at, ",", ";")
        word, has_comma = self.words[start], start > at
        if word in ("as", "nor") and self.words[start + 1] in AUXILIARIES:  # "as do bats"
            yield from self.rules(start)
        if (word in ("because", "since") or (word == "so" and has_comma)) and not first.conditions:
            for cost, end, rest in self.rules(start + 1):  # two facts, if both are about names
                nouns = (noun for fact in (first, *rest) for who in _subjects(fact.main) for noun in leaves(who))
                if all(noun.det in ("name", "the", "pronoun") for noun in nouns):
                    yield cost + COST.reason, end, rest
        has_joint = word in ("and", "but", *_CONTRASTS)
        for cost, end, rest in self.rules(start + has_joint) if has_joint or self.words[at] == ";" else ():
            if first.conditions or rest[0].conditions or rest[0].required or word not in ("and", "but"):
                marked = COST.second_conditional if rest[0].conditions else COST.second_rule
                yield cost + (marked if has_comma or word == "but" else COST.unmarked_second_rule), end, rest
        if isinstance(first.main, Clause) and word in ("and", "but"):  # "may vote, but may not stand unless"
            odd = COST.second_verb if has_comma else COST.unmarked_second_verb
            odd = COST.contrasted_verb if first.conditions or word == "but" else odd
            for cost, middle, predicate in self.agreeing(start + 1, number_of(first.main.subject)):
                for extra, end, provisos in self.provisos(middle):
                    yield cost + extra + odd, end, (rule_of(Clause(self._it(start), predicate), provisos),)

    def _opening(self) -> Parses:
        """Words such as "For safety reasons,", as the reason why dropping them is in doubt."""
        yield 0.0, 0, ""
        word, first = self.words[0], self.entries[0]
        if word in _EMPTY_OPENERS:
            yield COST.opening_word, self.past(self.past(1, ","), "that"), ""
        if start := self.after_phrase(0, _REPORTED):
            yield COST.reported_fact, start, ""
        is_time = [word in LISTS["times"] for word in self.words[:3]]
        if any(is_time) and (is_time[0] or word in ("this", "last", "next", "as", "for")):
            yield COST.opening_word, self.past(is_time.index(True) + 1, ","), ""
        comma = next((at for at in range(1, min(self.size, 12)) if self.words[at] == ","), 0)
        if not comma or any(end == comma for _, end, _ in self.provisos(0)) or any(self.to_do(0)):
            return
        is_no_noun = self.open[0] and first.noun > 1 and (comma > 1 or first.adverb < 1)
        if word in PREPOSITIONS or word in ("like", "unlike", "according") or is_no_noun:
            doubt = f'{UNREAD_OPENING}: "{self.text(0, comma)}"; put them after "if"'
            yield COST.opening_phrase, comma + 1, "" if _COMMENT.match(self.text(0, comma).lower()) else doubt

    def _for_whom(self) -> Parses:
        """ "For all voles, ..." says what the rest is about. "For orders over $50, delivery is free" is for those."""
        for cost, middle, whom in self.following(0, "for", self.noun, SUBJECT):
            is_bare = not whom.det and whom.number == PLURAL
            if not is_bare and whom.det not in ("every", "any", "some"):
                continue
            for extra, end, (first, *rest) in self.rules(self.past(middle, ",")):
                if end == self.size and _is_for(whom, first.main) and self.words[middle] == ",":
                    main = first.main._replace(predicate=with_parts(first.main.predicate, "for", whom))
                    yield cost + extra, end, (first._replace(main=main), *rest)
                elif end == self.size and (not is_bare or self.says(middle, ",", "if")):
                    yield cost + extra, end, (Rule(Join("and", (first, *rest)), scope=whom),)

    def _conceded(self) -> Parses:
        """ "Although members can swim, juniors cannot" says both."""
        for cost, middle, first in self.one_rule(1) if self.words[0] in _CONTRASTS else ():
            is_general = all(det_of(subject) in ("", "every") for subject in _subjects(first.main))
            cost += cost_if(while_as_although=self.words[0] == "while" and not is_general)
            for extra, end, rest in self.following(middle, ",", self.rules):
                yield cost + extra, end, (first, *rest)

    def statement(self) -> Parses:
        if (start := self.after_phrase(0, IS_IT_SO)) and self.is_denial(0, start):
            for cost, end, clause in self.clause(start):
                if isinstance(clause, Clause) and det_of(clause.subject) in ("name", "the"):
                    yield cost, end, (Rule(Clause(clause.subject, Not(clause.predicate))),)
        elif start:
            yield from self.rules(start)
        elif for_whom := list(self._for_whom()):
            yield from for_whom
        else:
            yield from self._conceded()
            for cost, start, doubt in self._opening():
                for extra, end, (first, *rest) in self.rules(start):
                    yield cost + extra, end, (first._replace(doubt=doubt), *rest)

    def whole(self, found: Iterable[Parse]) -> list[tuple[float, Any]]:
        """Those that take in the whole sentence, cheapest first."""
        return sorted(((cost, tree) for cost, end, tree in found if end == self.size), key=itemgetter(0))


def parses(tokens: Sequence[Token], offset: int, is_question: bool) -> list[tuple[float, Any]]:
    """The cheapest trees of a whole sentence: each a tuple of rules, or for a question a clause."""
    chart = Sentences(tokens, offset)
    chart.refuse_unread_values()
    try:
        found = chart.whole(chart.question(0) if is_question else chart.statement())
    except RecursionError:
        raise Unreadable("its clauses nest too deeply; split it") from None
    if not found or found[0][0] > COST.most_for_a_sentence + COST.most_for_a_word * len(tokens):
        raise Unreadable("it could not be read" if is_question else NOT_FOUND)
    return found
