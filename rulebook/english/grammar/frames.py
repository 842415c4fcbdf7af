"""Sentences whose rule is not about their subject: commands, causes, and what it takes to do something."""

from collections.abc import Sequence
from typing import Any

from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.grammar.nouns import AFTER_IS, SUBJECT, is_people
from rulebook.english.grammar.predicates import NEVER, Predicates
from rulebook.english.lexicon import COST, LISTS, PLURAL, entry, inflected, personhood
from rulebook.english.syntax import COMMANDED, Amount, Clause, Join, Not, Noun, Quality, Rule, Verb, each_verb, leaves

_CAUSES = {verb: modal for modal, verbs in LISTS["causes"].items() for verb in verbs}
_BEFORE_CONDITION = ("if", "when", "once", "unless", "after", "provided", "and", "or")
_LINKS = [(tuple(phrase.split()), link) for link, phrases in LISTS["gerund_links"].items() for phrase in phrases]
_HOLDERS = {("holder",), ("owner",), ("bearer",)}


def is_bound(part: Any) -> bool:
    """Whether it is "more than 5", or "a mark of more than 5"."""
    amount = part.amount if isinstance(part, Noun) else part
    return isinstance(amount, Amount) and amount.tests[0][0] != "="


def _at_least(amount: Amount) -> Amount:
    return amount if is_bound(amount) else amount._replace(tests=((">=", amount.tests[0][1]),))


class Frames(Predicates):
    clause: Any

    def _it(self, at: int) -> Noun:
        """The subject that "unless suspended" leaves out."""
        return Noun(self.offset + at, "pronoun", ("",))

    def after_denial(self, at: int, main: Any) -> Parses:
        """ "Is not paid without a receipt", "may not leave before they have paid"."""
        if not isinstance(main, Clause):
            return
        verbs = leaves(main.predicate)
        if isinstance(main.predicate, Not) or getattr(main.subject, "det", "") == "no" or next(verbs).modal == NEVER:
            for cost, end, verb in self.action(at, "with") if self.words[at] == "without" else ():
                yield cost, end, (("if", Clause(self._it(at), Not(verb))),)
            for cost, end, clause in self.clause(at + 1) if self.words[at] == "before" else ():
                yield cost + COST.denied_before, end, (("if", Not(clause)),)

    def phrase_as_condition(self, at: int) -> Parses:
        """ "Without a permit", "with a mark of 40 or more", "after three faults", "as a member", "from age 16"."""
        word = self.words[at]
        if word in ("with", "without"):
            for cost, end, verb in self.action(at, "with"):
                if word == "without" and not at:
                    yield cost, end, Not(verb)
                elif word == "with" and (not at or any(map(is_bound, verb.parts))):
                    yield cost + (COST.with_as_condition if at else COST.fronted_with), end, verb
        for cost, end, amount in self.amount(at + 1) if word in ("after", "from", "at", "on") else ():
            if amount.measure == "age" or (amount.noun and word == "after"):
                yield cost + COST.threshold_phrase, end, Verb("be" if amount.measure else "have", (_at_least(amount),))
        before = entry(self.words[at - 1])
        if word in ("above", "over", "below", "under") and before.adjective == 0 and "past" not in before.verbs:
            for cost, end, amount in self.amount(at):  # "is overweight above 23 kg"
                yield cost + COST.adjective_above, end, Verb("be", (amount,))
        if word == "as" and not at and self.words[1] in ("a", "an"):
            for cost, end, verb in self.after_is(1):
                yield from [(cost, end, verb)] * (personhood(self.words[end - 1]) > 0)

    def command(self, at: int) -> Parses:
        """ "Discard it", "Do not serve minors". `discourse` says who or what it is about."""
        start = at + 2 * self.says(at, "do", "not") + (self.words[at] == "never")
        if self.words[at - 1] not in ("", ",", "then") or entry(self.words[start]).verbs.get("base", (9,))[0] > 0.7:
            return
        may_be_a_name = not start and entry(self.words[1]).verbs.get("s", (9,))[0] < 0.5  # "Bob works", "Pat feeds"
        for cost, end, verb in self.joined(start, self.action, "base"):
            cost += COST.name_as_command * may_be_a_name
            if all(one.parts and one.lemma != "be" for one in leaves(verb)):
                we = Noun(self.offset + at, "pronoun", ("we",), mark=COMMANDED)
                yield (
                    cost + (COST.denied_command if start > at else COST.command),
                    end,
                    Clause(we, Not(verb) if start > at else verb),
                )

    def _means(self, at: int) -> Parses:
        """What someone does or has, as the subject of "lets you park"."""
        if self.words[at].endswith("ing"):
            yield from self.joined(at, self.action, "ing")
        for cost, end, noun in self.nouns(at, SUBJECT):
            if all(one.det in ("a", "") and one.words and not personhood(one.kind[-1]) for one in leaves(noun)):
                is_belonging = getattr(noun, "words", ()) == ("membership",) and noun.owner is not None
                member = Verb("be", (noun._replace(det="a", words=("member",)),)) if is_belonging else None
                yield cost + COST.thing_as_means, end, member or Verb("have", (noun,))
        for cost, end, amount in self.amount(at):
            yield from [(cost + COST.amount_as_means, end, Verb("have", (_at_least(amount),)))] * bool(amount.noun)

    def _outcome(self, at: int, lemma: str) -> Parses:
        """What follows "makes you", "entitles you" or "lets you"."""
        word, modal = self.words[at], _CAUSES[lemma]
        if lemma in ("make", "get"):
            yield from self.joined(at, self.after_is)
        if word in ("to", "for", "from") and modal == "be":
            state = Quality(("exempt" if lemma == "exempt" else f"{lemma.removesuffix('e')}ed".replace("yed", "ied"),))
            for cost, end, parts in self.complements(at, 2):
                is_verb = parts[0] == "to" and isinstance(parts[-1 if len(parts) < 2 else 1], str)
                if not is_verb:
                    yield cost, end, Verb(lemma, parts) if lemma == "qualify" else Verb("be", (state, *parts))
        if modal == "barred":
            for cost, end, verb in self.joined(at + 1, self.action, "ing") if word == "from" else ():
                yield cost, end, Not(each_verb(verb, lambda one: one._replace(modal="can")))
        elif modal == "get":
            yield from self._completed(at, "get")
        elif lemma != "make" and (word == "to" or lemma == "let"):
            for cost, end, verb in self.joined(self.past(at, "to"), self.action, "base"):
                yield cost, end, each_verb(verb, lambda one: one._replace(modal="must" if modal == "must" else "can"))

    @rule
    def by_means(self, at: int) -> Parses:
        """ "Holding a pass lets you park", "A fine bars a member from voting", "A mark of 70 earns a prize"."""
        causes = (one for word in self.words[at + 1 :] for _, one in entry(word).verbs.values() if word.isalpha())
        if "means" not in self.words and _CAUSES.keys().isdisjoint(causes):
            return
        for cost, middle, means in self._means(at):
            is_doing = self.words[at].endswith("ing")
            if self.words[middle] == "means":
                for extra, end, clause in self.clause(self.past(middle + 1, "that")):
                    yield cost + extra + COST.means, end, Rule(clause, (Clause(self._it(end), means),))
            forms = entry(self.words[middle]).verbs if self.open[middle] else {}
            if (lemma := (forms.get("s") or forms.get("base") or (0, ""))[1]) not in _CAUSES:
                continue
            start = middle + 1 + (self.words[middle + 1] == "its")
            for extra, begin, who in self.noun(start, SUBJECT):
                if who.kind in _HOLDERS and not who.clauses:
                    who = Noun(who.at, "any")
                elif not (is_doing or who.words == ("you",) or (_CAUSES[lemma] != "get" and who.det in ("a", "the"))):
                    continue
                who = who._replace(det="a") if who.det == "the" else who
                for more, end, verb in self._outcome(begin, lemma):
                    yield (
                        cost + extra + more + COST.means,
                        end,
                        Rule(Clause(who, verb), (Clause(self._it(end), means),)),
                    )
            if lemma in ("earn", "win") and any(is_bound(part) for one in leaves(means) for part in one.parts):
                anyone = Noun(self.offset + at - 1, "any")
                for extra, end, verb in self._completed(middle + 1, lemma):
                    yield cost + extra + COST.earns, end, Rule(Clause(anyone, verb), (Clause(self._it(end), means),))

    def by_gerunds(self, at: int) -> Parses:
        """ "Being kind means having friends", "Ann being shy rules out singing"."""
        if not any(word.endswith("ing") for word in self.words[at : at + 4]):
            return
        named = [(self.past(end, "'s"), name) for _, end, name in self.name(at) if self.tokens[at].text.istitle()]
        for start, who in ((at, None), *named):
            for cost, middle, cause in self.joined(start, self.action, "ing"):
                middle = self.past(self.past(middle, ","), "will", "can")
                for words, link in (one for one in _LINKS if self.says(middle, *one[0])):
                    for extra, end, (subject, said) in self._effect(middle + len(words)):
                        first = Clause(who or subject or Noun(self.offset + at, "a", text="someone"), cause)
                        second = Not(said) if link == "excludes" else said
                        if link == "requires":
                            yield cost + extra + COST.gerund_link, end, rule_of(first, [("only", second)])
                        else:
                            yield (
                                cost + extra + COST.gerund_link,
                                end,
                                rule_of(second, [(link.replace("excludes", "if"), first)]),
                            )
                        if link == "excludes" and self.says(end, ",", "and", "one", "holds"):
                            yield cost + extra + COST.one_gerund_holds, end + 4, rule_of(second, [("iff", first)])

    @rule
    def _effect(self, at: int) -> Parses:
        """What a gerund leads to, after the name that it is about, if it has one."""
        they = self._it(at)
        for cost, end, said in self.joined(at, self.action, "ing"):
            yield cost + COST.gerund_as_effect, end, (None, Clause(they, said))
        for cost, end, noun in self.nouns(at, AFTER_IS) if self.words[at - 1] != "requires" else ():
            yield cost + COST.noun_as_effect, end, (None, Clause(they, Verb("have", (noun,))))  # "leads to success"
        for cost, middle, who in self.owned(at) if self.words[at - 1] in ("for", "helps", "causes", "leads") else ():
            for extra, end, said in self.joined(self.past(middle, "to"), self.action, "base"):
                yield cost + extra, end, (None if who.det == "pronoun" else who, Clause(they, said))
        for cost, end, said in self.joined(self.past(at, "that"), self.clause) if self.words[at - 1] != "means" else ():
            who = next((one.subject for one in leaves(said) if isinstance(one, Clause)), None)
            yield cost, end, (who if isinstance(who, Noun) and who.det == "name" else None, said)

    def by_several(self, at: int) -> Parses:
        """ "If two directors sign it" as "if it is signed by two directors"."""
        for cost, middle, amount in self.amount(at) if self.words[at - 1] in _BEFORE_CONDITION else ():
            for extra, end, verb in self.predicate(middle, PLURAL) if amount.is_count else ():
                done_to = verb.parts[0] if isinstance(verb, Verb) and len(verb.parts) == 1 and not verb.modal else None
                is_known = isinstance(done_to, Noun) and done_to.det in ("pronoun", "that", "the")
                if done_to and is_known and verb.lemma not in ("be", "have", "share"):
                    passive = Verb("be", (Quality((inflected(verb.lemma, "VBN"),)), "by", amount))
                    yield cost + extra + COST.counted_subject, end, Clause(done_to, passive)

    def by_command(self, at: int) -> Parses:
        """ "Bring a cup and you get a discount"."""
        if "you" not in self.words:
            return
        for cost, middle, doing in self.joined(at, self.action, "base"):
            if self.says(start := self.past(middle, ","), "and", "you"):
                for extra, end, clause in self.clause(start + 1):
                    yield cost + extra, end, Rule(clause, (Clause(self._it(end), doing),))

    def by_requirement(self, at: int) -> Parses:
        """ "A permit is required to fish", "Fishing requires a permit"."""
        for cost, middle, aim in self.action(at, "ing") if "requires" in self.words else ():
            for extra, end, needed in self._completed(middle + 1, "have") if self.words[middle] == "requires" else ():
                anyone = Clause(Noun(self.offset + at - 1, "any"), needed)
                yield cost + extra + COST.requirement, end, requirement(anyone, aim, self._it(end))
        for cost, middle, thing in self.noun(at, SUBJECT) if {"required", "needed"} & {*self.words} else ():
            is_needed = self.words[middle] in ("is", "are") and self.words[middle + 1] in ("required", "needed")
            is_had = thing.det in ("a", "") and thing.words and not is_people(thing) and not thing.clauses
            for extra, end, aim in self.action(middle + 3, "base") if is_needed and is_had else ():
                if self.words[middle + 2] == "to":
                    anyone = Clause(Noun(self.offset + at - 1, "any"), Verb("have", (thing,)))
                    is_duty = any(
                        verb.lemma in ("be", "have") for verb in leaves(aim)
                    )  # "A van is required to be taxed"
                    extra += COST.required_as_duty if is_duty else COST.required_to
                    yield cost + extra, end, requirement(anyone, aim, self._it(end))

    def to_do(self, at: int) -> Parses:
        """ "To vote, a member must be present"."""
        for cost, middle, aim in self.action(at + 1, "base") if self.words[at] == "to" else ():
            for extra, end, clause in self.clause(self.past(middle, ",")):
                if all(verb.modal == "must" or verb.lemma == "need" for verb in leaves(clause.predicate)):
                    yield cost + extra + COST.requirement, end, requirement(clause, aim, self._it(end))


def rule_of(main: Any, provisos: Sequence[tuple[str, Any]]) -> Rule:
    """Each proviso is "if", "only" or "iff", with its tree."""
    required = [tree for kind, tree in provisos if kind != "if"]
    conditions = tuple(tree for kind, tree in provisos if kind != "only")
    return Rule(main, conditions, Join("and", tuple(required)) if required else None)


def requirement(clause: Clause, aim: Any, it: Noun) -> Rule:
    def plain(verb: Verb) -> Verb:
        return verb._replace(modal="", lemma="have" if verb.lemma == "need" else verb.lemma)

    wanted = each_verb(aim, lambda verb: verb if verb.lemma in LISTS["outcomes"] else verb._replace(modal="can"))
    return Rule(Clause(clause.subject, wanted), (), Join("and", (Clause(it, each_verb(clause.predicate, plain)),)))
