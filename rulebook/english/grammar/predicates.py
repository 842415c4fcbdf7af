"""Verb phrases: auxiliaries, modals, denials and verbs."""

from itertools import pairwise
from typing import Any

from rulebook.english.grammar.chart import Parses, built, costing, rule
from rulebook.english.grammar.complements import ENDS, NO_MORE, Complements
from rulebook.english.grammar.restrictions import dangles
from rulebook.english.lexicon import (
    AUXILIARIES,
    COST,
    LISTS,
    PLURAL,
    PREPOSITIONS,
    SINGULAR,
    cost_if,
    is_only_participle,
)
from rulebook.english.syntax import (
    ELLIPSIS,
    NEVER,
    Amount,
    Join,
    Not,
    Noun,
    Verb,
    det_of,
    each_verb,
    leaves,
    with_parts,
)

_MODALS = {"can": "can", "may": "can", "could": "can", "must": "must", "shall": "must", "should": "should"}
_STANDS_FOR = _MODALS | {
    word: forms[0] for forms in map(str.split, ("be is are was were", "have has had", "do does did")) for word in forms
}
_MODAL_ADJECTIVES = {word: modal for modal, words in LISTS["modals"].items() for word in words}
_NUMBERS = dict.fromkeys(("is", "was", "has", "does"), SINGULAR) | dict.fromkeys(("are", "were", "have", "do"), PLURAL)
_FORMS = {"have": "base", "has": "s", "had": "past", "having": "ing", "do": "base", "does": "s", "done": "past"}
_ORDERS = {"exceed": ">", "reach": ">=", "turn": ">=", "equal": "="}
_PERMITTING = {"get": ("to",), "know": ("how to",), "have": ("permission to", "the right to")}
_ANOTHER_START = AUXILIARIES | {"not", "never"}


def with_features(tree: Any, **features: Any) -> Any:
    """Gives a modal or a tense to the verbs that have none."""

    def change(verb: Verb) -> Verb:
        return verb._replace(**{key: value for key, value in features.items() if verb.lemma and not getattr(verb, key)})

    return each_verb(tree, change)


def ellipsis(auxiliary: str) -> Verb:
    return ELLIPSIS._replace(modal=_STANDS_FOR.get(auxiliary, ""))


def affirmed(auxiliary: str) -> Not:
    """The "does" of "so does Bob", which affirms even after a denial."""
    return Not(Not(ellipsis(auxiliary)))


def forbidden(tree: Any) -> Any:
    tree = Join("and", tree.parts) if isinstance(tree, Join) else tree
    return each_verb(tree, lambda verb: verb._replace(modal=NEVER))


def _is_pair(tree: Any) -> bool:
    """ "Is not red and big" seldom denies the pair."""
    return isinstance(tree, Join) and tree.connective == "and"


def _with_shared_object(tree: Any, verbs: list[Verb]) -> Any:
    """ "Rents or may inspect a flat", "works for or owns a firm". None if no verb lacks the last one's object."""
    *earlier, last = verbs
    at = next((at for at, part in enumerate(last.parts) if isinstance(part, Noun | Join)), None)
    if at is None or (last.lemma == "be" and not at):
        return None
    if not all(dangles(verb) or (not verb.parts and verb.lemma and verb.modal != last.modal) for verb in earlier):
        return None
    return each_verb(tree, lambda verb: verb if verb is last else verb._replace(parts=verb.parts + last.parts[at:]))


class Predicates(Complements):
    def with_modal(self, at: int, modal: str, cost: float = 0.0) -> Parses:
        return built(self.verbs(at), lambda tree: with_features(tree, modal=modal), cost)

    def _perfect(self, at: int) -> Parses:
        return built(self.verbs(at, "past"), lambda tree: with_features(tree, tense="perfect"))

    @rule
    def agreeing(self, at: int, number: int, stranded: bool = False) -> Parses:
        """Finite verb phrases for a subject of this number. With `stranded`, one may end in a preposition."""
        for cost, end, tree in self.joined(at, self.predicate, number):
            verbs = list(leaves(tree))
            for verb, following in pairwise(verbs):
                last = verb.parts[-1] if verb.parts else None
                cost += cost_if(
                    past_after_is=verb.lemma == "be" and following.tense == "past" != verb.tense,  # "and backed up"
                    verb_after_clause=det_of(last) in ("any", "every") and last and last.clauses,
                )
            if stranded or not any(map(dangles, verbs)):
                yield cost, end, tree
            elif all(verb.is_passive for verb in verbs if dangles(verb)):  # "is paid for"
                yield cost + COST.stranded_passive, end, tree
            if verbs[1:] and (shared := _with_shared_object(tree, verbs)):
                yield cost + COST.shared_object, end, shared

    @rule
    def predicate(self, at: int, number: int) -> Parses:
        word, following = self.words[at : at + 2]
        if word in ("each", "both", "all") and number != SINGULAR:
            cost = cost_if(floating_both=word == "both" and "and" in self.words[at:])  # which rather opens a pair
            yield from costing(cost, self.predicate(at + 1, number))
        elif word == "never" or (word == "not" and self.open[at + 1]):
            for cost, end, tree in self.joined(at + 1, self.predicate, number):
                if not isinstance(tree, Join):
                    yield cost, end, Not(tree)
                elif tree.connective == "or" and _ANOTHER_START.isdisjoint(self.words[at + 1 : end]):
                    yield cost + COST.denied_choice, end, Not(tree)  # "never rows or sails"
        elif word in AUXILIARIES:
            cost = cost_if(wrong_number={number, _NUMBERS.get(word)} == {SINGULAR, PLURAL})
            yield from costing(cost, self.after(at + 1, word))
            if following in ENDS:
                yield COST.bare_auxiliary, at + 1, affirmed(word)
            for cost, middle, first in self.after(at + 3, word) if self.says(at + 1, "not", "both") else ():
                for extra, end, second in self.following(middle, "and", self.predicate, number):
                    yield cost + extra, end, Not(Join("and", (first, second)))  # "is not both tall and owns a boat"
        elif word == "'s" and number != PLURAL:  # "Ann's been paid"
            yield from costing(COST.s_as_is, self.after(at + 1, "is"))
            cost = COST.s_as_has_been if following in ("been", "got") else COST.s_as_has
            yield from costing(cost, self.after(at + 1, "has"))
        elif (word, following) == ("happens", "to"):
            yield from self.action(at + 2, "base")
        elif self.open[at]:
            yield from costing(cost_if(wrong_number=number == PLURAL), self.action(at, "s"))
            yield from costing(cost_if(wrong_number=number == SINGULAR), self.action(at, "base"))
            cost = COST.past_tense + cost_if(participle_as_past=is_only_participle(word))
            yield from built(self.action(at, "past"), lambda tree: with_features(tree, tense="past"), cost)

    @rule
    def after(self, at: int, auxiliary: str) -> Parses:
        """What follows an auxiliary, or in a question the subject."""
        start = self.past(before := self.past(at, "each", "all"), "not", "never")
        negated, modal = start > before, _MODALS.get(auxiliary, "")
        tense = "past" if auxiliary in ("was", "were", "did", "had") else "future" if auxiliary == "will" else ""
        if negated and self.words[start] in ENDS:
            yield COST.bare_auxiliary, start, Not(ellipsis(auxiliary))
        if self.words[start] == "both" and not negated:
            yield from costing(COST.both_after_auxiliary, self.after(start + 1, auxiliary))
        if auxiliary in ("is", "are", "am", "was", "were"):
            yield from built(self.qualities(before), lambda tree: with_features(tree, tense=tense))
            return
        if auxiliary in ("do", "does", "did") and not negated and self.words[at] != "so":
            for cost, end, parts in self.complements(at, 0):
                if isinstance(parts[0], Noun):  # "did the course"
                    yield cost + COST.do_as_verb, end, Verb("do", parts, "", tense)
        if auxiliary == "shall":  # "shall be eligible" makes it so
            is_state = self.words[start] in ("be", "have", "get", "receive", "qualify", "count")
            plain = costing(COST.shall_as_is if is_state else COST.shall_as_present, self.action(start, "base"))
            yield from built(plain, Not) if negated else plain
        for cost, end, tree in self._governed(start, auxiliary, negated):
            tree = with_features(tree, modal=modal, tense=tense)
            if not negated:
                yield cost + cost_if(plural_do=auxiliary == "do"), end, tree
            elif modal in ("must", "should"):
                yield cost, end, forbidden(tree)
            else:
                yield cost + cost_if(denied_pair=_is_pair(tree) and self.words[start] != "both"), end, Not(tree)

    def _governed(self, at: int, auxiliary: str, negated: bool) -> Parses:
        """The verbs after "have", "do" or a modal."""
        if auxiliary in ("has", "have", "had"):
            yield from (perfect := list(self._perfect(at)))
            if not negated:
                cost = cost_if(participle_as_object=perfect and self.open[at] and "past" in self.entries[at].verbs)
                yield from costing(cost, self._completed(at, "have"))
        elif auxiliary != "might":
            for cost, end, tree in self.verbs(at):
                _, *later = leaves(tree)  # "can swim and have a badge" is seldom "can have"
                states = (*LISTS["states"], "weigh", "cost", "earn")
                is_state = any(verb.lemma in states or verb.tense == "perfect" for verb in later)
                yield cost + cost_if(modal_over_state=is_state), end, tree

    @rule
    def action(self, at: int, form: str) -> Parses:
        """A verb in this form, and what follows it. "With" is a form of "have"."""
        word = self.words[at]
        if form == "with":
            yield from self._completed(at + 1, "have")
        elif word == "not" and self.words[at - 1] in ("but", "and"):  # "may swim but not dive"
            yield from built(self.action(at + 1, form), Not, COST.but_not_verb)
        elif (word, form) == ("since", "past"):  # "has since resigned"
            yield from self.action(at + 1, form)
        elif word == {"base": "be", "past": "been", "ing": "being"}.get(form):
            yield from self.qualities(at + 1)
        elif form == _FORMS.get(word):
            yield from self._completed(at + 1, "have" if word[0] == "h" else "do")
            if word in ("have", "having") and {"do", "does", "did"}.isdisjoint(self.words[max(at - 2, 0) : at]):
                yield from self._perfect(at + 1)  # but "does not have worn tyres"
        elif self.open[at]:
            if word in ("later", "subsequently", "eventually", "personally", "originally"):
                yield from self.action(at + 1, form)
            goes_on = self.open[at + 1] or self.words[at + 1] in ("be", "been", "have", "has", "had", "do", "done")
            if word.endswith("ly") and goes_on and self.entries[at].adverb < 0.9:  # "directly manages"
                yield from built(
                    self.action(at + 1, form), lambda tree: with_parts(tree, word), COST.adverb_before_verb
                )
            if form in self.entries[at].verbs and not self.says(at, "subject", "to"):
                cost, lemma = self.entries[at].verbs[form]
                yield from costing(cost, (*self._completed(at + 1, lemma), *self._more_verbs(at + 1, lemma, form)))

    def _more_verbs(self, at: int, lemma: str, form: str) -> Parses:
        """The rest of "read, copy or delete the file"."""
        start = self.past(at, ",")
        joint = self.words[start] if self.words[start] in ("and", "or") else ""
        for cost, end, tree in self.action(start + bool(joint), form) if joint or start > at else ():
            *_, last = leaves(tree)
            if last.parts and last.lemma != "be" and (joint or isinstance(tree, Join)):
                verbs = (last._replace(lemma=lemma), *(tree.parts if isinstance(tree, Join) else (tree,)))
                cost += COST.listed_verbs + cost_if(verbs_with_and=joint == "and")
                yield cost, end, Join(joint or tree.connective, verbs)

    def _modal_idiom(self, at: int, lemma: str) -> Parses:
        """ "Gets to", "has the right to", "fails to"."""
        for words in _PERMITTING.get(lemma, ()):
            if self.says(at, *words.split()):
                yield from self.with_modal(at + len(words.split()), "can", COST.modal_idiom)
        if lemma in ("tend", "fail", "cease"):
            verbs = costing(COST.modal_idiom, self.following(at, "to", self.verbs))
            yield from verbs if lemma == "tend" else built(verbs, Not)
        if lemma in ("lose", "forfeit") and self.says(at + 1, "right", "to"):
            yield from built(self.with_modal(at + 3, "can", COST.modal_idiom), Not)

    def _comparing(self, at: int, lemma: str) -> Parses:
        """ "Exceeds its limit", "falls below 5", "stands at 5"."""
        if order := _ORDERS.get(lemma):
            bounds = list(self.amount(at))
            for cost, end, noun in self.noun(at):
                if noun.owner is not None or (noun.det, order) == ("the", ">"):
                    bounds.append((cost + cost_if(ownerless_bound=noun.owner is None), end, Amount((("=", noun),))))
            for cost, end, amount in bounds:
                compared = amount._replace(tests=((order, amount.tests[0][1]),))
                yield cost + COST.verb_as_comparison, end, Verb("have" if amount.is_count else "be", (compared,))
        for cost, end, amount in self.amount(self.past(at, "at", "to")) if lemma in LISTS["reading_verbs"] else ():
            if amount.is_bound or self.words[at] in ("at", "to"):
                cost += COST.verb_of_reading + cost_if(reading_of_person=self.words[at - 2] in ("who", "that", "they"))
                yield cost, end, Verb("be", (amount,))

    def _completed(self, at: int, lemma: str) -> Parses:
        """The verb, with whatever follows it from here."""
        word = self.words[at]
        if (lemma, word) == ("do", "so"):
            yield 0.0, at + 1, ELLIPSIS
        if (word == "to" and lemma in ("have", "need", "ought")) or (lemma, word) == ("need", "not"):
            duties = list(self.with_modal(at + 1, "should" if lemma == "ought" else "must"))
            duties += [(0.0, at + 1, ELLIPSIS)] if lemma != "ought" and self.words[at + 1] in ENDS else []
            yield from built(duties, Not) if word == "not" else duties
            return
        yield from self._modal_idiom(at, lemma)
        is_as = word == "as" and lemma in ("count", "qualify", "serve", "act", "double", "rank", "work")
        if is_as:
            yield from costing(COST.counts_as, self.qualities(at + 1))
        elif lemma in LISTS["linking_verbs"] or (lemma == "get" and self.open[at] and "past" in self.entries[at].verbs):
            yield from costing(COST.linking_verb + cost_if(stay_as_is=lemma == "stay"), self.qualities(at))
        yield from self._comparing(at, lemma)
        if lemma != "have":
            yield COST.noun_as_bare_verb if self.entries[at - 1].noun < 0.5 else COST.bare_verb, at, Verb(lemma)
        for cost, end, tree in self.joined(at, self._measured, lemma):
            if isinstance(tree, Join) and any(isinstance(verb.parts[0], Amount) for verb in leaves(tree)):
                yield cost + COST.noun_and_amount, end, tree  # "has a key and 3 points"
        for cost, end, parts in self.complements(at, 0):
            if lemma == "lack":
                yield cost, end, Not(Verb("have", parts))
            elif lemma != "have" or not isinstance(parts[0], str):
                is_asked = lemma in LISTS["asking"] and parts[1:2] == ("to",) and parts[2:] and type(parts[2]) is str
                cost += cost_if(as_after_verb=is_as, asked_to=is_asked)  # "allow members to park"
                yield cost, end, Verb(lemma, parts)
                yield from costing(cost, self._second_phrase(end, Verb(lemma, parts)))

    def _second_phrase(self, at: int, verb: Verb) -> Parses:
        """ "Pays by card or in cash"."""
        if self.words[at] in ("and", "or") and self.words[at + 1] in PREPOSITIONS:
            words = [place for place, part in enumerate(verb.parts) if isinstance(part, str)]
            for cost, end, parts in self.complements(at + 1, NO_MORE) if words else ():
                second = verb._replace(parts=verb.parts[: words[-1]] + parts)
                yield cost + COST.second_phrase, end, Join(self.words[at], (verb, second))

    @rule
    def _measured(self, at: int, lemma: str) -> Parses:
        for cost, end, ((part, *more), _) in self._complement(at, 0):
            if not more and (isinstance(part, Noun) or (isinstance(part, Amount) and part.noun)):
                yield cost, end, Verb(lemma, (part,))
            if isinstance(part, Amount) and self.words[end] in PREPOSITIONS and self.words[end] != "of":
                for extra, stop, (place, _) in self._complement(end, NO_MORE):
                    if len(place) == 2:  # "72 in maths"
                        yield cost + extra, stop, Verb(lemma, (part, *place))

    @rule
    def after_is(self, at: int) -> Parses:
        word, following, follows_is = *self.words[at : at + 2], self.words[at - 1] in ("is", "are")
        if (word, following) == ("not", "to") and follows_is:
            yield from built(self.verbs(at + 2), forbidden, COST.is_not_to)
        if word in ("not", "never"):
            for cost, end, tree in self.qualities(at + 1):
                is_double = isinstance(tree, Join) and any(isinstance(part, Not) for part in tree.parts)
                if following != "both":  # "is not tall or not slim"
                    cost += cost_if(denied_pair=_is_pair(tree), double_denial=is_double and following != "either")
                yield cost, end, Not(tree)
            return
        if word in ("being", "having"):
            yield from self.after_is(at + 1) if word == "being" else self.action(at, "ing")
        yield from self._modal_adjective(at)
        if word in LISTS["getting"]["participles"] and following != "to":
            given = self._completed(self.past(at + 1, "with"), "get")
            yield from costing(COST.is_given, ((cost, end, tree) for cost, end, tree in given if end > at + 1))
        if word == "to" and follows_is:
            yield from self.with_modal(at + 1, "must")
        start = self.past_words(self.past(at + 1, "as"), "to", "be")
        needs_no_as = word in ("considered", "deemed") or (word in ("called", "termed") and following != "\0")
        if needs_no_as or (word in LISTS["counted_as"] and start > at + 1):
            yield from costing(COST.is_considered, self.after_is(start))
        yield from self.described(at)

    def _modal_adjective(self, at: int) -> Parses:
        """ "Allowed to vote", "barred from voting"."""
        word, following = self.words[at : at + 2]
        modal = "can" if word == "unable" else _MODAL_ADJECTIVES.get(word)
        cost = COST.entitled_to if word == "entitled" else COST.modal_adjective
        if modal == "barred" and following in ("to", "from"):
            yield from built(self.verbs(at + 2, "base" if following == "to" else "ing"), forbidden, cost)
        elif modal and following == "to":
            if self.words[at + 2] in ENDS:
                yield COST.bare_modal, at + 2, ellipsis(modal)  # "are not required to"
            verbs = self.with_modal(at + 2, modal, cost)
            yield from built(verbs, Not) if word == "unable" else verbs
