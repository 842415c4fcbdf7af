"""Sentences whose rule is not about their subject: commands, causes, and what it takes to do something."""

from typing import Any

from rulebook.english.grammar.chart import Parses, built, rule
from rulebook.english.grammar.complements import NO_MORE
from rulebook.english.grammar.determiners import AFTER_IS, SUBJECT
from rulebook.english.grammar.predicates import Predicates
from rulebook.english.lexicon import COST, LISTS, PLURAL, cost_if, inflected, personhood
from rulebook.english.syntax import (
    COMMANDED,
    NEVER,
    Amount,
    Clause,
    Not,
    Noun,
    Quality,
    Rule,
    Verb,
    det_of,
    each_verb,
    is_people,
    leaves,
    requirement,
    rule_of,
)

_CAUSES = {verb: modal for modal, verbs in LISTS["causes"].items() for verb in verbs}
_LINKS = [(tuple(phrase.split()), link) for link, phrases in LISTS["gerund_links"].items() for phrase in phrases]
_BEFORE_CONDITION = ("if", "when", "once", "unless", "after", "provided", "and", "or")
_HOLDERS = {("holder",), ("owner",), ("bearer",)}


def _is_bound(part: Any) -> bool:
    """Whether it is "more than 5", or "a mark of more than 5"."""
    amount = part.amount if isinstance(part, Noun) else part
    return isinstance(amount, Amount) and amount.is_bound


def _at_least(amount: Amount) -> Amount:
    return amount if amount.is_bound else amount._replace(tests=((">=", amount.tests[0][1]),))


def _as_modal(tree: Any, modal: str) -> Any:
    return each_verb(tree, lambda verb: verb._replace(modal=modal))


class Frames(Predicates):
    clause: Any

    def _it(self, at: int) -> Noun:
        """The subject that "unless suspended" leaves out."""
        return self.new_noun(at, "pronoun", ("",))

    def _given(self, main: Clause, at: int, condition: Any) -> Rule:
        return Rule(main, (Clause(self._it(at), condition),))

    def after_denial(self, at: int, main: Any) -> Parses:
        """ "Is not paid without a receipt", "may not leave before they have paid"."""
        if self.words[at] not in ("without", "before") or not isinstance(main, Clause):
            return
        if (
            isinstance(main.predicate, Not)
            or det_of(main.subject) == "no"
            or next(leaves(main.predicate)).modal == NEVER
        ):
            if self.words[at] == "without":
                yield from built(self.action(at, "with"), lambda verb: (("if", Clause(self._it(at), Not(verb))),))
            else:
                yield from built(self.clause(at + 1), lambda clause: (("if", Not(clause)),), COST.denied_before)

    def phrase_as_condition(self, at: int) -> Parses:
        """ "Without a permit", "with a mark of 40 or more", "after three faults", "as a member", "from age 16"."""
        word, before = self.words[at], self.entries[at - 1]
        if word == "without" and not at:
            yield from built(self.action(at, "with"), Not)
        for cost, end, verb in self.action(at, "with") if word == "with" else ():
            if not at or any(map(_is_bound, verb.parts)):
                yield cost + (COST.with_as_condition if at else COST.fronted_with), end, verb
        for cost, end, amount in self.amount(at + 1) if word in ("after", "from", "at", "on") else ():
            if amount.measure == "age" or (amount.noun and word == "after"):
                yield cost + COST.threshold_phrase, end, Verb("be" if amount.measure else "have", (_at_least(amount),))
        if word in ("above", "over", "below", "under") and before.adjective == 0 and "past" not in before.verbs:
            yield from built(self.amount(at), lambda amount: Verb("be", (amount,)), COST.adjective_above)
        if word == "as" and not at and self.words[1] in ("a", "an"):
            yield from ((cost, end, verb) for cost, end, verb in self.after_is(1) if personhood(self.words[end - 1]))

    def command(self, at: int) -> Parses:
        """ "Discard it", "Do not serve minors". `rewording` says who or what it is about."""
        start = self.past_words(at, "do", "not") + (self.words[at] == "never")
        if self.words[at - 1] not in ("", ",", "then") or self.entries[start].verbs.get("base", (9,))[0] > 0.7:
            return
        we = self.new_noun(at, "pronoun", ("we",), mark=COMMANDED)
        odd = COST.denied_command if start > at else COST.command
        odd += cost_if(name_as_command=not start and self.entries[1].is_verb("s"))  # "Bob works", "Pat feeds"
        for cost, end, tree in self.verbs(start):
            if all(verb.parts and verb.lemma != "be" for verb in leaves(tree)):
                yield cost + odd, end, Clause(we, Not(tree) if start > at else tree)

    def _means(self, at: int) -> Parses:
        """What someone does or has, as the subject of "lets you park"."""
        yield from self.verbs(at, "ing") if self.words[at].endswith("ing") else ()
        for cost, end, tree in self.nouns(at, SUBJECT):
            if all(noun.det in ("a", "") and noun.words and not personhood(noun.kind[-1]) for noun in leaves(tree)):
                is_belonging = isinstance(tree, Noun) and tree.words == ("membership",) and tree.owner is not None
                member = Verb("be", (tree._replace(det="a", words=("member",)),)) if is_belonging else None
                yield cost + COST.thing_as_means, end, member or Verb("have", (tree,))
        for cost, end, amount in self.amount(at):
            if amount.noun:
                yield cost + COST.amount_as_means, end, Verb("have", (_at_least(amount),))

    def _outcome(self, at: int, lemma: str) -> Parses:
        """What follows "makes you", "entitles you" or "lets you"."""
        word, modal = self.words[at], _CAUSES[lemma]
        if lemma in ("make", "get"):
            yield from self.qualities(at)
        if word in ("to", "for", "from") and modal == "be":
            state = Quality(("exempt" if lemma == "exempt" else inflected(lemma, "VBN"),))
            for cost, end, parts in self.complements(at, NO_MORE):
                if parts[0] != "to" or not isinstance(parts[:2][-1], str):
                    yield cost, end, Verb(lemma, parts) if lemma == "qualify" else Verb("be", (state, *parts))
        if modal == "barred":
            yield from built(self.following(at, "from", self.verbs, "ing"), lambda tree: Not(_as_modal(tree, "can")))
        elif modal == "get":
            yield from self._completed(at, "get")
        elif lemma != "make" and (word == "to" or lemma == "let"):
            modal = "must" if modal == "must" else "can"
            yield from built(self.verbs(self.past(at, "to")), lambda tree: _as_modal(tree, modal))

    @rule
    def by_means(self, at: int) -> Parses:
        """ "Holding a pass lets you park", "A fine bars a member from voting", "A mark of 70 earns a prize"."""
        lemmas = (lemma for word in self.entries[at + 1 : self.size] for _, lemma in word.verbs.values())
        if "means" not in self.words and _CAUSES.keys().isdisjoint(lemmas):
            return
        for cost, middle, means in self._means(at):
            for extra, end, clause in self.clause(self.past(middle + 1, "that")) if self.says(middle, "means") else ():
                yield cost + extra + COST.means, end, self._given(clause, end, means)
            forms = self.entries[middle].verbs if self.open[middle] else {}
            if (lemma := (forms.get("s") or forms.get("base") or (0, ""))[1]) not in _CAUSES:
                continue
            for extra, start, who in self.noun(self.past(middle + 1, "its"), SUBJECT):
                is_anyone = who.words == ("you",) or (_CAUSES[lemma] != "get" and who.det in ("a", "the"))
                if who.kind in _HOLDERS and not who.clauses:
                    who = Noun(who.at, "any")
                elif not (self.words[at].endswith("ing") or is_anyone):
                    continue
                who = who._replace(det="a") if who.det == "the" else who
                for more, end, verb in self._outcome(start, lemma):
                    yield cost + extra + more + COST.means, end, self._given(Clause(who, verb), end, means)
            if lemma in ("earn", "win") and any(_is_bound(part) for verb in leaves(means) for part in verb.parts):
                anyone = self.new_noun(at - 1, "any")
                for extra, end, verb in self._completed(middle + 1, lemma):
                    yield cost + extra + COST.earns, end, self._given(Clause(anyone, verb), end, means)

    def by_gerunds(self, at: int) -> Parses:
        """ "Being kind means having friends", "Ann being shy rules out singing"."""
        if not any(word.endswith("ing") for word in self.words[at : at + 4]):
            return
        named = [(self.past(end, "'s"), name) for _, end, name in self.name(at) if self.tokens[at].text.istitle()]
        for start, who in ((at, None), *named):
            for cost, middle, cause in self.verbs(start, "ing"):
                middle = self.past(self.past(middle, ","), "will", "can")
                for words, link in ((words, link) for words, link in _LINKS if self.says(middle, *words)):
                    for extra, end, (subject, said) in self._effect(middle + len(words)):
                        first = Clause(who or subject or self.new_noun(at, "a", text="someone"), cause)
                        second, kind = (Not(said), "if") if link == "excludes" else (said, link)
                        tree = (
                            rule_of(first, [("only", said)]) if link == "requires" else rule_of(second, [(kind, first)])
                        )
                        yield cost + extra + COST.gerund_link, end, tree
                        if link == "excludes" and self.says(end, ",", "and", "one", "holds"):
                            yield cost + extra + COST.one_gerund_holds, end + 4, rule_of(second, [("iff", first)])

    @rule
    def _effect(self, at: int) -> Parses:
        """What a gerund leads to, after the name that it is about, if it has one."""
        they, link = self._it(at), self.words[at - 1]
        yield from built(self.verbs(at, "ing"), lambda said: (None, Clause(they, said)), COST.gerund_as_effect)
        for cost, end, noun in self.nouns(at, AFTER_IS) if link != "requires" else ():
            yield cost + COST.noun_as_effect, end, (None, Clause(they, Verb("have", (noun,))))  # "leads to success"
        for cost, middle, who in self.owned(at) if link in ("for", "helps", "causes", "leads") else ():
            for extra, end, said in self.verbs(self.past(middle, "to")):
                yield cost + extra, end, (None if who.det == "pronoun" else who, Clause(they, said))
        for cost, end, said in self.joined(self.past(at, "that"), self.clause) if link != "means" else ():
            who = next((clause.subject for clause in leaves(said) if isinstance(clause, Clause)), None)
            yield cost, end, (who if det_of(who) == "name" else None, said)

    def by_several(self, at: int) -> Parses:
        """ "If two directors sign it" as "if it is signed by two directors"."""
        for cost, middle, amount in self.amount(at) if self.words[at - 1] in _BEFORE_CONDITION else ():
            for extra, end, verb in self.predicate(middle, PLURAL) if amount.is_count else ():
                match verb:
                    case Verb(lemma, (Noun(det="pronoun" | "that" | "the") as done_to,), ""):
                        if lemma not in ("be", "have", "share"):
                            passive = Verb("be", (Quality((inflected(lemma, "VBN"),)), "by", amount))
                            yield cost + extra + COST.counted_subject, end, Clause(done_to, passive)

    def by_command(self, at: int) -> Parses:
        """ "Bring a cup and you get a discount"."""
        for cost, middle, doing in self.verbs(at) if "you" in self.words else ():
            if self.says(start := self.past(middle, ","), "and", "you"):
                for extra, end, clause in self.clause(start + 1):
                    yield cost + extra, end, self._given(clause, end, doing)

    def by_requirement(self, at: int) -> Parses:
        """ "A permit is required to fish", "Fishing requires a permit"."""
        anyone = self.new_noun(at - 1, "any")
        for cost, middle, aim in self.action(at, "ing") if "requires" in self.words else ():
            for extra, end, needed in self.following(middle, "requires", self._completed, "have"):
                yield cost + extra + COST.requirement, end, requirement(Clause(anyone, needed), aim, self._it(end))
        for cost, middle, thing in self.noun(at, SUBJECT) if {"required", "needed"} & {*self.words} else ():
            is_needed = self.words[middle] in ("is", "are") and self.words[middle + 1] in ("required", "needed")
            if is_needed and thing.det in ("a", "") and thing.words and not is_people(thing) and not thing.clauses:
                for extra, end, aim in self.following(middle + 2, "to", self.action, "base"):
                    is_duty = any(verb.lemma in ("be", "have") for verb in leaves(aim))  # "is required to be taxed"
                    extra += COST.required_as_duty if is_duty else COST.required_to
                    yield cost + extra, end, requirement(Clause(anyone, Verb("have", (thing,))), aim, self._it(end))

    def to_do(self, at: int) -> Parses:
        """ "To vote, a member must be present"."""
        for cost, middle, aim in self.following(at, "to", self.action, "base"):
            for extra, end, clause in self.clause(self.past(middle, ",")):
                verbs = leaves(clause.predicate) if isinstance(clause, Clause) else [Verb("")]
                if all(verb.modal == "must" or verb.lemma == "need" for verb in verbs):
                    yield cost + extra + COST.requirement, end, requirement(clause, aim, self._it(end))
