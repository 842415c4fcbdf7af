"""Whole sentences: facts, rules with their conditions and exceptions, and questions."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rulebook.english.grammar.chart import Parses, Unreadable, rule
from rulebook.english.grammar.frames import Frames, rule_of
from rulebook.english.grammar.nouns import AFTER_IS, SUBJECT, is_people, number_of
from rulebook.english.grammar.predicates import NEVER, with_features
from rulebook.english.grammar.restrictions import among, with_gap
from rulebook.english.lexicon import ANY, AUXILIARIES, COST, LISTS, PLURAL, PREPOSITIONS, SINGULAR, entry
from rulebook.english.syntax import (
    DENIED,
    ECHO,
    GAPPED,
    IMPLIES,
    LIFTED,
    NUMBERED,
    Clause,
    Join,
    Not,
    Noun,
    Rule,
    Verb,
    each_verb,
    leaves,
    there_is,
    with_place_as_owner,
)
from rulebook.english.tokens import Token

MAX_WORDS = 200
UNREAD_OPENING = "its opening words may be a limit"
_CONTRASTS = ("although", "though", "while", "whereas")
_ASKING = ("who", "whom", "what", "which", "whose", *PREPOSITIONS)
_IS_IT_SO = re.compile(r"(?:it is|is it) (?:not )?(?:true|false|the case|correct) that ")
_BARRED = ("forbidden", "prohibited", "illegal")
_DUTIES = ("duty", "job", "responsibility")
_IF = ("if", "when", "once", "where", "provided", "providing", "while", "after")
_BEFORE_INNER_RULE = ("then", "either", "or", "if", "iff", IMPLIES)
_GENERAL = ("every", "any", "some")
_ENDS_CONCESSION = (",", "unless", "except", "but", "provided", "only")
_NUMBERED = r"(?:rules?|paragraph|clause|section|subsection|article) (?:\( )?[\w.\0]+(?: \))?(?: above)?"
_THIS = rf"(?:this|that|it|the same|(?:this|that|the) (?:\w+ )?\w+|{_NUMBERED})"
_APPLIES_TO = re.compile(
    r"(?:this|that|the same|this rule) (?:(?:applies|extends) to|(?:goes|holds|is true) for|is true of) "
    r"|(?:this|that) (?:includes|covers) "
)
_DOES_NOT_APPLY = rf"{_THIS} (?:(?:does|will|shall) not (?:apply|extend|hold|go)|never applies|is (?:waived|lifted)) "
_DOES_NOT_APPLY_TO = re.compile(
    rf"{_DOES_NOT_APPLY}(?:to|for) |(?:this|that) (?:excludes|does not (?:include|cover)) |not so for "
    r"|none of this applies to "
    rf"|(?:nor|neither) does {_THIS} (?:apply|extend) to |(?:this|that) rule does not cover "
    r"|(?:an exception is made|an exception applies|there is an exception|we make an exception) (?:for|to) "
    r"|the (?:only |one |sole )?exceptions? (?:is|are) "
)
_UNLESS_THEN = re.compile(
    r"(?:this|that) (?:right|privilege|entitlement|permission) (?:is (?:withdrawn|lost|suspended|removed)|lapses) |"
    rf"{_DOES_NOT_APPLY}|the (?:only |one )?exception is "
)
_REPORTED = re.compile(
    r"(?:(?:the |\0 )?(?:\w+ )?(?:records?|register|logs?|files?|roster|system|notes|data)"
    r" (?:show|say|confirm|indicate|state)s?|we know|it is (?:known|recorded|noted|the case)|it turns out|it follows"
    r"|(?:we|it was|it is) (?:agreed|decided|resolved)|we (?:have )?(?:agreed|decided|confirm)"
    r"|be aware|bear in mind|keep in mind) that "
)
_OPENERS = ("like", "unlike", "according")
# Opening words that give a reason, a source or a comparison, and so limit nothing.
_COMMENT = re.compile(
    rf"(?:like|unlike|because|thanks|being) |for (?:\w+ )*(?:reasons?|safety|clarity|reference)$"
    r"|for the purposes? of |(?:at|in) this (?!case|event)"
    r"|as (?:\w+ed|before|a|an|you|with|for)\b|(?:by|in) (?:short|brief|summary|law|contrast|return)$"
    rf"|(?:under|according to|per|by|in) (?:\S+ )*(?:{'|'.join(LISTS['documents'])})s?$"
)
_MOST_COST_A_WORD = 0.45  # beyond which the cheapest parse is a forced one
_FORCED = 4.5


class Sentences(Frames):
    @rule
    def clause(self, at: int) -> Parses:
        if self.words[at] == "there":
            yield from self._existence(at)
        if self.words[at] == "not" and self.words[at + 1].startswith(("all", "every")):
            yield from ((cost, end, Not(tree)) for cost, end, tree in self.clause(at + 1))
        if self.words[at] == DENIED:
            for cost, end, inner in self.one_rule(at + 1):
                yield (
                    cost + COST.denial_cut_short * (self.words[end] in ("and", "or", "but")),
                    end,
                    Not(_as_clause(inner)),
                )
        if at and self.words[at] == "if" and self.words[at - 1] in _BEFORE_INNER_RULE:
            yield from ((cost + COST.inner_rule, end, inner) for cost, end, inner in self.one_rule(at))
        yield from self._elliptical(at)
        yield from self.by_several(at)
        if at and self.words[at] == "only":  # "Both sing, but only Ann plays"
            for cost, end, tree in self.clause(at + 1):
                if isinstance(tree, Clause) and all(one.det in ("name", "the") for one in leaves(tree.subject)):
                    yield cost + COST.only_name, end, tree
        for cost, middle, subject in self.nouns(at, SUBJECT):
            first = next(leaves(subject))
            cost += sum(map(_unlikely_subject, leaves(subject)))
            cost += COST.object_as_subject * (first.det == "pronoun" and first.words[0] in ("them", "him", "her", "us"))
            for extra, end, predicate in self.agreeing(middle, number_of(subject)):
                yield cost + extra, end, Clause(subject, predicate)
            if self.words[middle] == "," and list(leaves(subject))[-1].clauses:
                for extra, end, predicate in self.agreeing(middle + 1, number_of(subject)):
                    yield (
                        cost
                        + extra
                        + (COST.comma_closes_subject if "," in self.words[at:middle] else COST.comma_after_subject),
                        end,
                        Clause(subject, predicate),
                    )
            if self.words[middle] in ("is", "are") and first.det in ("the", "") and first.number != SINGULAR:
                for extra, end, names in self.nouns(middle + 1, SUBJECT):  # "The guests are Ann and Bob"
                    if isinstance(names, Join) and all(one.det in ("name", "the") for one in leaves(names)):
                        yield cost + extra + COST.kind_is_names, end, Clause(names, among(subject))
            if (
                self.words[middle] in ("is", "are")
                and isinstance(subject, Join)
                and self.words[self.size - 1] == "respectively"
            ):
                yield from self._respectively(cost, middle + 1, subject)
            if at and self.words[at - 1] in (",", "and") and first.det in ("name", "the") and first is subject:
                for extra, end, parts in self.complements(middle, 0):  # "Ann scored 80, Bob 75"
                    yield (
                        cost + extra + (COST.gapped_after_name if first.det == "name" else COST.gapped_verb),
                        end,
                        Clause(subject, Verb(GAPPED, parts)),
                    )

    def _existence(self, at: int) -> Parses:
        """ "There is a dog", "there does not exist a dog", "there are 3 dogs in the yard"."""
        after_verb = self.past(at + 1, "is", "are", "was", "were", "do", "does")
        start = self.past(denied := self.past(after_verb, "not"), "exists", "exist")
        for cost, end, noun in self.nouns(start, SUBJECT) if start > at + 1 else ():
            clause = there_is(self.offset + at, noun)
            yield cost, end, Not(clause) if denied > after_verb else clause
        if start == after_verb == at + 2:
            yield from self._link(start)
            for cost, end, amount in self.amount(start):
                yield cost, end, there_is(self.offset + at, amount)
                for extra, stop, place in self.noun(end + 1) if self.words[end] in ("in", "on", "at") else ():
                    yield cost + extra, stop, Clause(place, Verb("have", (amount,)))

    def _link(self, at: int) -> Parses:
        """ "There is a road from Ash to Elm" says that Ash has a road to Elm."""
        for cost, middle, link in self.owned(at):
            joint = {"from": "to", "between": "and"}.get(self.words[middle])
            if joint == "and" and (self.words[middle + 1] == "them" or self.says(middle + 1, "the", "two")):
                first, second = (
                    Noun(self.offset + middle + place, "the", mark=one) for place, one in enumerate(("first", "second"))
                )
                way = link._replace(det="", at=second.at + 1)
                yield (
                    cost + COST.link,
                    middle + 2 + (self.words[middle + 1] == "the"),
                    Clause(first, Verb("have", (way, "to", second))),
                )
            for extra, place, first in self.noun(middle + 1) if joint else ():
                for more, end, second in self.noun(place + 1) if self.words[place] == joint else ():
                    way = link._replace(det="", at=self.offset + end)
                    ends = ((first, second), (second, first))[: 1 + (joint == "and")]
                    clauses = tuple(Clause(one, Verb("have", (way, "to", other))) for one, other in ends)
                    yield cost + extra + more + COST.link, end, Join("and", clauses) if clauses[1:] else clauses[0]

    def _respectively(self, cost: float, at: int, subjects: Join) -> Parses:
        for extra, end, each in self.joined(at, self.after_is):
            if isinstance(each, Join) and len(each.parts) == len(subjects.parts):
                yield (
                    cost + extra + COST.respectively,
                    self.past(end, ",") + 1,
                    Join("and", tuple(map(Clause, subjects.parts, each.parts))),
                )

    def _after_phrase(self, at: int, pattern: re.Pattern[str]) -> int:
        """The place after the words that `pattern` matches, or 0."""
        found = pattern.match(" ".join(self.words[at : at + 12]) + " ")
        return at + found[0].count(" ") if found else 0

    def _rule_named(self, at: int) -> str:
        """The "fee" of "The late fee is waived"."""
        if re.match(_NUMBERED, " ".join(self.words[at : at + 4])):
            return NUMBERED
        end = next(
            (place for place in range(at + 1, at + 5) if not self.open[place] or self.words[place] == "applies"), at
        )
        return (
            self.words[end - 1]
            if end > at + 1 and self.words[end - 1] not in ("same", "exception", "exceptions", "excludes", "never")
            else ""
        )

    def _elliptical(self, at: int) -> Parses:
        """ "So does Bob", "Nor does it cover bikes", "This does not apply to interns"."""
        word = self.words[at]
        if word in ("so", "as", "neither", "nor") and (auxiliary := self.words[at + 1]) in AUXILIARIES:
            for cost, end, subject in self.nouns(at + 2, SUBJECT):
                yield (
                    cost,
                    end,
                    Clause(subject, self.affirmed(auxiliary) if word in ("so", "as") else Not(self.echo(auxiliary))),
                )
            for cost, end, clause in self._inverted(at + 1) if word in ("neither", "nor") else ():
                cost += COST.nor_is * (auxiliary in ("is", "are"))  # "nor are horses on rest"
                yield cost, end, Clause(clause.subject, Not(clause.predicate))
        if word == "never" and self.words[at + 1] in AUXILIARIES:  # "Under no circumstances may"
            yield from ((cost, end, Clause(one[0], Not(one[1]))) for cost, end, one in self._inverted(at + 1))
        if self.says(at, "it", "is", "the") and self.words[at + 3] in _DUTIES and self.words[at + 4] == "of":
            for cost, middle, subject in self.nouns(at + 5, SUBJECT):
                for extra, end, verb in self.action(middle + 1, "base") if self.words[middle] == "to" else ():
                    yield cost + extra + COST.it_is_frame, end, Clause(subject, with_features(verb, modal="must"))
        if self.says(at, "it", "is") and self.words[(start := self.past(at + 2, "not")) + 1] == "for":
            modal = {"allowed": "can", "permitted": "can", "compulsory": "must", "mandatory": "must"}.get(
                self.words[start]
            )
            is_barred = self.words[start] in _BARRED
            for cost, middle, subject in self.nouns(start + 2, SUBJECT) if modal or is_barred else ():
                for extra, end, verb in self.action(middle + 1, "base") if self.words[middle] == "to" else ():
                    verb = each_verb(verb, lambda one: one._replace(modal=modal or NEVER))
                    yield cost + extra + COST.it_is_frame, end, Clause(subject, Not(verb) if start > at + 2 else verb)
        if self.says(at, "it", "is") and self.words[at + 2] in _BARRED and self.words[at + 3] == "to":
            for cost, end, verb in self.action(at + 4, "base"):
                forbidden = each_verb(verb, lambda one: one._replace(modal=NEVER))
                yield cost + COST.it_is_frame, end, Clause(Noun(self.offset + at, "any"), forbidden)
        if word == "not" and self.words[at - 1] in ("", "but") and at < 2:  # "But not juniors"
            for cost, end, subject in self.nouns(self.past(at + 1, "for"), SUBJECT):
                end += 2 * self.says(end, ",", "though")
                yield from [(cost + COST.but_not_fragment, end, Clause(subject, Verb(LIFTED, ("",))))] * (
                    end == self.size
                )
        for pattern, predicate in ((_APPLIES_TO, ECHO), (_DOES_NOT_APPLY_TO, Verb(LIFTED, (self._rule_named(at),)))):
            if start := self._after_phrase(at, pattern):
                yield from (
                    (cost + COST.about_a_rule, end, Clause(subject, predicate))
                    for cost, end, subject in self.nouns(start, SUBJECT)
                )

    @rule
    def condition(self, at: int) -> Parses:
        yield from self.joined(at, self.clause)
        if self.open[at] or self.words[at] in PREPOSITIONS or self.words[at] == "not":
            for cost, end, predicate in self.joined(at, self.after_is):
                yield cost + COST.no_subject, end, Clause(self._it(at), predicate)

    @rule
    def proviso(self, at: int) -> Parses:
        """A clause that opens with "if", "unless" or the like, as a kind and a tree."""
        start = self.past(self.past(at, ","), "but", "and") if at else at
        word = self.words[start]
        if word in ("after", "upon", "on", "by"):  # "after passing the test"
            for cost, end, doing in self.joined(start + 1, self.action, "ing"):
                yield cost + COST.gerund_condition * bool(at), end, ("if", Clause(self._it(start), doing))
        if self.says(start, "subject", "to"):
            for cost, end, doing in self.joined(start + 2, self.action, "ing"):
                yield cost + COST.subject_to, end, ("if", Clause(self._it(start), doing))
        if self.says(start, "only", "with"):
            kind = "iff" if self.words[start - 1] == "but" else "only"
            yield from (
                (cost, end, (kind, Clause(self._it(start), verb))) for cost, end, verb in self.action(start + 1, "with")
            )
        if word in ("even", "including") and self.words[start - 1] == ",":
            yield from (
                (cost + COST.concession, end, ("if", Join("and", ())))
                for cost, end, _ in self.nouns(start + 1, SUBJECT)
            )
        if self.words[start - 1] != "and":
            for cost, end, verb in self.phrase_as_condition(start):
                yield cost, end, ("if", Clause(self._it(start), verb))

        if word in _IF or word in ("unless", "iff", "until"):
            cost = COST.weak_if * (word in ("while", "after", "until", "where")) + COST.and_if * (
                self.words[start - 1] == "and"
            )
            cost += COST.while_as_if * (word == "while" and start > at)  # a contrast
            for extra, end, tree in self._cases(start + 1, word):
                kind = "iff" if word == "iff" else "if"
                yield cost + extra, end, (kind, Not(tree) if word in ("unless", "until") else tree)
        elif word == "only" and self.words[start + 1] in _IF:
            kind = "iff" if self.words[start - 1] == "but" else "only"  # "may vote, but only if" grants as well
            yield from ((cost, end, (kind, tree)) for cost, end, tree in self._cases(start + 2, "if"))
        elif word == "except" or (word == "not" and self.words[start - 1] == "but"):
            for cost, end, place in self.after_is(start + 1) if self.words[start + 1] in PREPOSITIONS else ():
                yield cost + COST.except_phrase, end, ("if", Not(Clause(self._it(start), place)))
            for cost, end, others in self.nouns(start + 1, AFTER_IS):
                is_unlikely = word == "not" and not (is_people(others))
                yield (
                    cost + COST.except_nouns + COST.but_not_things * is_unlikely,
                    end,
                    ("if", Not(Clause(self._it(start), among(others)))),
                )
        elif word == "should":  # "should a member be late"
            for cost, end, clause in self._inverted(start):
                plain = each_verb(clause.predicate, lambda verb: verb._replace(modal=""))
                yield cost + COST.should_as_if, end, ("if", Clause(clause.subject, plain))
        elif word == "(":
            yield from ((cost, end + 1, own) for cost, end, own in self.proviso(start + 1) if self.words[end] == ")")
        elif self.says(start, "even", "if") or (word in ("whatever", "whether") and self.words[start - 1] == ","):
            end = next((place for place in range(start, self.size) if self.words[place] in _ENDS_CONCESSION), self.size)
            yield COST.concession, end, ("if", Join("and", ()))

    @rule
    def _cases(self, at: int, opener: str) -> Parses:
        """ "A, or if B"."""
        for cost, end, tree in self.condition(at):
            yield cost, end, tree
            start = self.past(end, ",")
            if self.words[start] == "or" and self.words[start + 1] in (opener, "if", "when"):
                for extra, stop, other in self._cases(start + 2, opener):
                    yield cost + extra, stop, Join("or", (tree, other))

    @rule
    def provisos(self, at: int) -> Parses:
        for cost, end, first in self.proviso(at):
            yield cost, end, (first,)
            cost += COST.if_after_and * (
                self.words[end] == "if" and "and" in self.words[at:end]
            )  # "A if B, and C if D" is two rules
            yield from ((cost + extra, stop, (first, *rest)) for extra, stop, rest in self.provisos(end))

    @rule
    def _main(self, at: int) -> Parses:
        """Clauses, and the provisos that stand within them."""
        for cost, end, tree in self.joined(at, self.clause):
            yield cost + COST.past_as_rule * (is_past_rule(tree)), end, (tree, ())
        yield from ((cost, end, (tree, ())) for cost, end, tree in self.command(at))
        is_only = self.words[at] == "only"
        for cost, middle, subject in self.nouns(at + is_only, SUBJECT):
            if is_only:  # "Only members may vote"
                anyone = Noun(self.offset + at, "any")
                for extra, end, predicate in self.agreeing(middle, number_of(subject)):
                    required = ("only", Clause(self._it(end), among(subject)))
                    are_names = all(noun.det in ("name", "the") for noun in leaves(subject))
                    yield (
                        cost + extra,
                        end,
                        (Clause(subject, predicate), ()) if are_names else (Clause(anyone, predicate), (required,)),
                    )
                continue
            for more, start, provisos in self.provisos(middle) if self.words[middle] == "," else ():
                for extra, end, predicate in self.agreeing(self.past(start, ","), number_of(subject)):
                    yield cost + more + extra + COST.condition_within, end, (Clause(subject, predicate), provisos)
            only = middle + 1 + (self.words[middle] not in AUXILIARIES) * -1
            if self.words[only] == "only":  # "may only vote if"
                rest = self.after(only + 1, self.words[middle]) if only > middle else self.agreeing(only + 1, ANY)
                for extra, start, predicate in rest:
                    for more, end, (kind, tree) in self.proviso(start):
                        if kind == "if":
                            yield cost + extra + more, end, (Clause(subject, predicate), (("only", tree),))

    def _fronted(self, at: int) -> Parses:
        yield 0.0, at, ()
        for cost, end, provisos in self.provisos(at) if self.words[at] not in ("and", "but", ",") else ():
            start = self.past(self.past(end, ","), "then")
            yield cost + COST.no_comma_after_if * (start == end), start, provisos

    def _after_opening(self) -> Iterator[tuple[float, int, str]]:
        """Where a sentence starts after words such as "For safety reasons,", and why dropping them is in doubt."""
        yield 0.0, 0, ""
        word = self.words[0]
        if word in ("and", "but", "so", "yet", "then", "remember", "note", "first", "second", "next", "here", "even"):
            yield COST.opening_word, self.past(self.past(1, ","), "that"), ""
        if start := self._after_phrase(0, _REPORTED):
            yield COST.reported_fact, start, ""
        is_time = [word in LISTS["times"] for word in self.words[:3]]
        if any(is_time) and (is_time[0] or word in ("this", "last", "next", "as", "for")):
            yield COST.opening_word, self.past(is_time.index(True) + 1, ","), ""
        comma = next((at for at in range(1, min(self.size, 12)) if self.words[at] == ","), 0)
        is_condition = any(end == comma for _, end, _ in self.provisos(0)) or any(self.to_do(0))
        if (
            comma
            and not is_condition
            and (
                word in PREPOSITIONS
                or word in _OPENERS
                or (self.open[0] and entry(word).noun > 1 and (comma > 1 or entry(word).adverb < 1))
            )
        ):
            is_comment = _COMMENT.match(self.text(0, comma).lower())
            yield (
                COST.opening_phrase,
                comma + 1,
                "" if is_comment else f'{UNREAD_OPENING}: "{self.text(0, comma)}"; put them after "if"',
            )

    def _for_whom(self) -> Parses:
        """ "For all voles, ..." says what the rest is about. "For orders over $50, delivery is free" is for those."""
        for cost, middle, whom in self.noun(1, SUBJECT) if self.words[0] == "for" else ():
            is_bare = not whom.det and whom.number == PLURAL
            for extra, end, rules in self.rules(self.past(middle, ",")) if is_bare or whom.det in _GENERAL else ():
                first, *rest = rules
                if end < self.size:
                    continue
                if _is_for(whom, first.main) and self.words[middle] == ",":
                    verbs = _with_parts(first.main.predicate, "for", whom)
                    yield cost + extra, end, (first._replace(main=Clause(first.main.subject, verbs)), *rest)
                elif not is_bare or self.says(middle, ",", "if"):
                    yield cost + extra, end, (Rule(Join("and", rules), scope=whom),)

    def _conceded(self) -> Parses:
        """ "Although members can swim, juniors cannot" says both."""
        for cost, middle, first in self.one_rule(1) if self.words[0] in _CONTRASTS else ():
            is_general = all(
                getattr(one.subject, "det", "") in ("", "every")
                for one in leaves(first.main)
                if isinstance(one, Clause)
            )
            for extra, end, rest in self.rules(middle + 1) if self.words[middle] == "," else ():
                yield (
                    cost + extra + COST.while_as_although * (self.words[0] == "while" and not is_general),
                    end,
                    (first, *rest),
                )

    def whole_statement(self) -> Parses:
        if start := self._after_phrase(0, _IS_IT_SO):
            is_denial = ("not" in self.words[:start]) != ("false" in self.words[:start])
            for cost, end, clause in self.clause(start) if is_denial else ():
                if isinstance(clause, Clause) and getattr(clause.subject, "det", "") in ("name", "the"):
                    yield cost, end, (Rule(Clause(clause.subject, Not(clause.predicate))),)
            yield from self.rules(start) if not is_denial else ()
            return
        if for_whom := list(self._for_whom()):
            yield from for_whom
            return
        yield from self._conceded()
        for cost, start, doubt in self._after_opening():
            for extra, end, rules in self.rules(start):
                yield cost + extra, end, (rules[0]._replace(doubt=doubt), *rules[1:])

    @rule
    def one_rule(self, at: int) -> Parses:
        yield from self.to_do(at)
        yield from self.by_means(at)
        yield from (*self.by_command(at), *self.by_requirement(at), *self.by_gerunds(at))
        if start := self._after_phrase(at, _UNLESS_THEN):
            yield from (
                (cost + COST.about_a_rule, end, rule_of(Verb(LIFTED, (self._rule_named(at),)), provisos))
                for cost, end, provisos in self.provisos(start)
            )
        for cost, start, before in self._fronted(at):
            for extra, middle, (main, within) in self._main(start):
                for more, end, after in ((0.0, middle, ()), *self.provisos(middle), *self.after_denial(middle, main)):
                    tree = rule_of(main, (*before, *within, *after))
                    yield cost + extra + more, end, tree
                    yield from self._turned_round(cost + extra + more, end, tree)
                    other = self.past(self.past(end, ",", ";"), "and", "but", "or")
                    if not tree.conditions:
                        continue
                    if self.words[other] in ("otherwise", "else") or self.says(other, "if", "not"):
                        begin = self.past(other + 1 + (self.words[other] == "if"), ",")
                        for last, stop, clause in self._continued(begin, main):
                            yield cost + extra + more + last, stop, tree._replace(otherwise=clause)
                    elif other > end:  # "is red if it is hot, and blue otherwise"
                        for last, stop, clause in self._continued(other, main):
                            if self.words[stop] == "otherwise":
                                yield cost + extra + more + last, stop + 1, tree._replace(otherwise=clause)

    def _turned_round(self, cost: float, at: int, first: Rule) -> Parses:
        """The rule, and then "implies that ..." or "and vice versa"."""
        at = self.past(at, ",")
        for extra, end, second in self.one_rule(at + 1) if self.words[at] == IMPLIES else ():
            yield cost + extra, end, second._replace(conditions=(_as_clause(first), *second.conditions))
        if self.says(at, "and", "vice", "versa") and not first.required:
            if first.conditions:
                yield cost + COST.vice_versa, at + 3, first._replace(required=Join("and", first.conditions))
            elif isinstance(first.main, Clause) and not _are_names(first.main.subject):
                is_one = Clause(self._it(at), among(first.main.subject))
                anyone = Clause(Noun(self.offset + at - 1, "any"), first.main.predicate)
                yield cost + COST.vice_versa, at + 3, rule_of(anyone, [("iff", is_one)])

    def _continued(self, at: int, main: Any) -> Parses:
        yield from self.joined(at, self.clause)
        if isinstance(main, Clause):
            for cost, end, predicate in (*self.agreeing(at, number_of(main.subject)), *self.after_is(at)):
                yield cost + COST.no_second_subject, end, Clause(self._it(at), predicate)

    @rule
    def rules(self, at: int) -> Parses:
        for cost, end, first in self.one_rule(at):
            yield cost, end, (first,)
            start = self.past(end, ",", ";")
            joint = (
                self.words[start]
                if self.words[start] in ("and", "but", "while", "whereas", "although", "though")
                else ""
            )
            if self.words[start] in ("as", "nor") and self.words[start + 1] in AUXILIARIES:  # "as do bats"
                yield from ((cost + extra, stop, (first, *rest)) for extra, stop, rest in self.rules(start))
            if (
                self.words[start] in ("so", "because", "since")
                and start > end - (self.words[start] != "so")
                and not first.conditions
            ):
                for extra, stop, rest in self.rules(start + 1):  # two facts, if both are about names
                    if all(
                        noun.det in ("name", "the", "pronoun")
                        for one in (first, *rest)
                        for part in leaves(one.main)
                        for noun in leaves(getattr(part, "subject", self._it(at)))
                    ):
                        yield cost + extra + COST.reason, stop, (first, *rest)
            if not joint and self.words[end] != ";":
                continue
            for extra, stop, rest in self.rules(start + bool(joint)):
                is_plain = not (first.conditions or rest[0].conditions or rest[0].required)
                if not is_plain or joint not in ("and", "but"):
                    is_apart = start > end or joint == "but"
                    yield (
                        cost
                        + extra
                        + (
                            COST.second_conditional
                            if is_apart and rest[0].conditions
                            else COST.second_rule
                            if is_apart
                            else COST.unmarked_second_rule
                        ),
                        stop,
                        (first, *rest),
                    )
            if isinstance(first.main, Clause) and joint in ("and", "but"):  # "may vote, but may not stand unless"
                for extra, middle, predicate in self.agreeing(start + 1, number_of(first.main.subject)):
                    for more, stop, provisos in self.provisos(middle):
                        second = rule_of(Clause(self._it(start), predicate), provisos)
                        apart = (
                            COST.contrasted_verb
                            if first.conditions or joint == "but"
                            else COST.second_verb
                            if start > end
                            else COST.unmarked_second_verb
                        )
                        yield cost + extra + more + apart, stop, (first, second)

    def _inverted(self, at: int) -> Parses:
        """ "Can Ann vote"."""
        if (word := self.words[at]) in AUXILIARIES:
            start = self.past(at + 1, "not")
            for cost, middle, subject in self.nouns(start, SUBJECT):
                cost += sum(map(_unlikely_subject, leaves(subject)))
                for extra, end, predicate in self.after(middle, word):
                    yield cost + extra, end, Clause(subject, predicate)
                if middle == self.size and word in ("is", "are") and self.words[0] in _ASKING:  # "What is Ann"
                    yield cost + COST.bare_is, middle, Clause(subject, Verb("be"))

    def _asked_for(self, at: int) -> Parses:
        word, here = self.words[at], self.offset + at
        if word in ("who", "whom", "what"):
            yield 0.0, at + 1, Noun(here, "wh", person=float(word != "what"))
        if word in ("which", "what"):
            for cost, end, noun in self.noun(at + 1 + 2 * self.says(at + 1, "of", "the"), SUBJECT):
                if not noun.det:
                    yield cost, end, noun._replace(det="wh")
        if word == "whose":
            for cost, end, words in self.nominal(at + 1):
                yield cost, end, Noun(here + 1, "the", words, owner=Noun(here, "wh"))

    @rule
    def question(self, at: int) -> Parses:
        if start := self._after_phrase(at, _IS_IT_SO):
            is_denial = ("not" in self.words[at:start]) != ("false" in self.words[at:start])
            for cost, end, tree in self.joined(start, self.clause):
                yield cost, end, Not(tree) if is_denial else tree
            return
        yield from (
            (cost, end, tree) for cost, end, tree in self._inverted(at) if Verb("be") not in leaves(tree.predicate)
        )
        yield from self.joined(at, self.clause)
        if self.words[at + 1] == "there" and self.words[at] in ("is", "are"):
            yield from self._link(at + 2)
            for cost, end, noun in self.noun(at + 2, SUBJECT):
                there = there_is(self.offset + at, noun)
                if not noun.clauses or (noun.words and with_place_as_owner(there)):
                    yield cost + COST.there_is_phrase * bool(noun.clauses), end, there
                if noun.clauses:
                    yield cost, end, Clause(noun._replace(det="wh"), Join("and", ()))
        start = at + (self.words[at] in PREPOSITIONS)
        for cost, middle, asked in self._asked_for(start):
            for extra, end, predicate in self.agreeing(middle, ANY) if start == at else ():
                yield cost + extra, end, Clause(asked, predicate)
            for extra, end, clause in self._inverted(middle):
                for more, predicate in with_gap(clause.predicate, asked, self.words[at] if start > at else ""):
                    yield cost + extra + more, end, Clause(clause.subject, predicate)


def _unlikely_subject(noun: Noun) -> float:
    """A bare singular is a name, if it can be."""
    if noun.det or noun.number != SINGULAR or noun.clauses:
        return 0.0
    return (
        COST.name_as_bare_noun
        if noun.text[0].isupper() and not noun.words[1:]
        else COST.capital_bare_noun
        if noun.text[0].isupper()
        else COST.bare_subject
    )


def _are_names(subject: Any) -> bool:
    return all(noun.det in ("name", "the") for noun in leaves(subject))


def _with_parts(predicate: Any, *parts: Any) -> Any:
    return each_verb(predicate, lambda verb: verb._replace(parts=(*verb.parts, *parts)))


def _is_for(whom: Noun, main: Any) -> bool:
    """Whether the clause is about something else than `whom`, which is then who it is for."""
    if not isinstance(main, Clause) or not (whom.clauses or is_people(whom)) or whom.det == "some":
        return False
    subject = next(leaves(main.subject))
    is_same = subject.det in ("pronoun", "that") or subject.kind[-1:] in ((), ("person",), whom.kind[-1:])
    return not is_same and all(verb.lemma[:1].isalpha() for verb in leaves(main.predicate))


def is_past_rule(tree: Any) -> bool:
    """ "Boats moored overnight pay dues" does not say that boats moored."""
    if not isinstance(tree, Clause) or not isinstance(tree.subject, Noun) or tree.subject.det not in ("", "any"):
        return False
    return all(verb.tense == "past" and verb.lemma != "be" for verb in leaves(tree.predicate))


def _as_clause(inner: Rule) -> Any:
    return inner.main if inner == Rule(inner.main) else inner


def parses(tokens: Sequence[Token], offset: int, is_question: bool) -> list[tuple[float, Any]]:
    """The cheapest trees of a whole sentence: each a tuple of rules, or for a question a clause."""
    if len(tokens) > MAX_WORDS:
        raise Unreadable(f"it has {len(tokens)} words, over the limit of {MAX_WORDS}; split it")
    chart = Sentences(tokens, offset)
    chart.refuse_unread_values()
    try:
        found = chart.question(0) if is_question else sorted(chart.whole_statement(), key=lambda parse: parse[0])
    except RecursionError:
        raise Unreadable("its clauses nest too deeply; split it") from None
    whole = [(cost, tree) for cost, end, tree in found if end == len(tokens)]
    if not whole or whole[0][0] > _FORCED + _MOST_COST_A_WORD * len(tokens):
        raise Unreadable("no fact or rule was found in it" if not is_question else "it could not be read")
    return whole
