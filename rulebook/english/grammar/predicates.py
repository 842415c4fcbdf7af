"""Verb phrases: auxiliaries, verbs, and what follows them."""

from itertools import pairwise
from typing import Any

from rulebook.english.grammar.amounts import MEASURES, is_moment
from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.grammar.nouns import AFTER_IS, is_people
from rulebook.english.grammar.restrictions import Restrictions, dangles
from rulebook.english.lexicon import (
    ANY,
    AUXILIARIES,
    COST,
    LISTS,
    PARTICLES,
    PLURAL,
    PREPOSITIONS,
    SINGULAR,
    entry,
    is_only_participle,
)
from rulebook.english.syntax import ECHO, Amount, Join, Not, Noun, Quality, Verb, each_verb, leaves
from rulebook.english.units import unit_named

_MODALS = {"can": "can", "may": "can", "could": "can", "must": "must", "shall": "must", "should": "should"}
_ECHOES = _MODALS | {
    word: forms[0] for forms in map(str.split, ("be is are was were", "have has had", "do does did")) for word in forms
}
_MODAL_ADJECTIVES = {word: modal for modal, words in LISTS["modals"].items() for word in words}
_NUMBERS = {"is": SINGULAR, "was": SINGULAR, "has": SINGULAR, "does": SINGULAR}
_NUMBERS |= dict.fromkeys(("are", "were", "have", "do"), PLURAL)
_COUNTING_AS = (
    *("considered", "deemed", "called", "termed", "classed", "classified", "treated", "regarded", "counted"),
    *("marked", "labelled", "said", "known", "defined", "designated", "taken", "held", "recognised", "categorised"),
)
_FORMS = {"have": ("base",), "has": ("s",), "had": ("past",), "do": ("base",), "does": ("s",), "done": ("past",)}
_FORMS["having"] = ("ing",)
_ENDS = ("", ",", "and", "but", "if", "unless", ";")
_SPANS = ("day", "night", "morning", "evening", "week", "month", "year")
_ANOTHER_START = AUXILIARIES | {"not", "never"}
_CLASH = 4.0
NEVER = "must not"


def with_features(tree: Any, **features: Any) -> Any:
    def change(verb: Verb) -> Verb:
        return verb._replace(**{key: value for key, value in features.items() if verb.lemma and not getattr(verb, key)})

    return each_verb(tree, change)


def _negated(tree: Any, has_both: bool = False) -> tuple[float, Any]:
    """ "Is not red and big" seldom denies the pair."""
    return COST.denied_pair * (isinstance(tree, Join) and tree.connective == "and" and not has_both), Not(tree)


def _has_later_have(tree: Any) -> bool:
    """ "Can swim and have a badge" is seldom "can have"."""
    return any(
        verb.lemma in (*LISTS["states"], "weigh", "cost", "earn") or verb.tense == "perfect"
        for verb in list(leaves(tree))[1:]
    )


def _ends_in_clause(verb: Verb) -> bool:
    last = verb.parts[-1] if verb.parts else None
    return isinstance(last, Noun) and last.det in ("any", "every") and bool(last.clauses)


def _forbidden(tree: Any) -> Any:
    tree = Join("and", tree.parts) if isinstance(tree, Join) else tree
    return each_verb(tree, lambda verb: verb._replace(modal=NEVER))


def _is_passive(verb: Verb) -> bool:
    head = verb.parts[0]
    return verb.lemma == "be" and isinstance(head, Quality) and "past" in entry(head.words[-1]).verbs


def _with_shared_object(tree: Any, verbs: list[Verb]) -> Any:
    """ "Rents or may inspect a flat", "works for or owns a firm". None if no verb lacks the last one's object."""
    *earlier, last = verbs
    at = next((at for at, part in enumerate(last.parts) if isinstance(part, Noun | Join)), None)
    if at is None or (last.lemma == "be" and not at):
        return None
    if not all(dangles(verb) or (not verb.parts and verb.lemma and verb.modal != last.modal) for verb in earlier):
        return None
    return each_verb(tree, lambda verb: verb if verb is last else verb._replace(parts=verb.parts + last.parts[at:]))


def _restricts(noun: Any, parts: tuple[Any, ...]) -> float:
    """The cost of giving the verb what may narrow the noun before it: "anyone on leave", "orders over $50"."""
    if not isinstance(noun, Noun) or noun.clauses:
        return 0.0
    while isinstance(noun.owner, Noun) and noun.owner.at > noun.at:
        noun = noun.owner
    first = parts[0]
    is_bound = isinstance(first, Amount) and first.tests[0][0] != "="
    if isinstance(first, str) and first not in PREPOSITIONS and parts[1:] and "past" in entry(first).verbs:
        return COST.participle_on_verb
    if noun.det in ("any", "every") and first != "to":
        return COST.phrase_past_any if noun.words and not is_bound else COST.bound_past_any
    is_narrowing = is_bound or (first != "to" and isinstance(first, str) and first in PREPOSITIONS and is_people(noun))
    return COST.phrase_past_plural * (is_narrowing and not noun.det and noun.number == PLURAL)


class Predicates(Restrictions):
    def echo(self, auxiliary: str) -> Verb:
        return ECHO._replace(modal=_ECHOES.get(auxiliary, ""))

    def affirmed(self, auxiliary: str) -> Any:
        """The "does" of "so does Bob", which affirms even after a denial."""
        return Not(Not(self.echo(auxiliary)))

    @rule
    def agreeing(self, at: int, number: int, stranded: bool = False) -> Parses:
        """Finite verb phrases for a subject of this number. With `stranded`, one may end in a preposition."""
        for cost, end, tree in self.joined(at, self.predicate, number):
            verbs = list(leaves(tree))  # "is encrypted and backed up" has no past tense
            cost += sum(
                COST.past_after_is
                for one, next_ in pairwise(verbs)
                if next_.tense == "past" != one.tense and one.lemma == "be"
            )
            cost += COST.verb_after_clause * sum(map(_ends_in_clause, verbs[:-1]))  # which "and" rather goes on with
            if stranded or not any(map(dangles, verbs)):
                yield cost, end, tree
            elif all(_is_passive(verb) for verb in verbs if dangles(verb)):  # "is paid for"
                yield cost + COST.stranded_passive, end, tree
            if verbs[1:] and (shared := _with_shared_object(tree, verbs)):
                yield cost + COST.shared_object, end, shared

    @rule
    def predicate(self, at: int, number: int) -> Parses:
        if self.words[at] in ("each", "both", "all") and number != SINGULAR:
            cost = COST.floating_both * (
                self.words[at] == "both" and "and" in self.words[at:]
            )  # which rather opens a pair
            yield from ((cost + extra, end, tree) for extra, end, tree in self.predicate(at + 1, number))
            return
        word = self.words[at]
        if word == "never" or (word == "not" and self.open[at + 1]):
            for cost, end, tree in self.joined(at + 1, self.predicate, number):
                if not isinstance(tree, Join):
                    yield cost, end, Not(tree)
                elif tree.connective == "or" and _ANOTHER_START.isdisjoint(self.words[at + 1 : end]):
                    yield cost + COST.denied_choice, end, Not(tree)  # "never rows or sails"
        elif word in AUXILIARIES:
            clash = _CLASH * ({number, _NUMBERS.get(word, ANY)} == {SINGULAR, PLURAL})
            yield from ((cost + clash, end, tree) for cost, end, tree in self.after(at + 1, word))
            if self.words[at + 1] in _ENDS:
                yield COST.bare_auxiliary, at + 1, self.affirmed(word)
            for cost, middle, first in self.after(at + 3, word) if self.says(at + 1, "not", "both") else ():
                for extra, end, second in self.predicate(middle + 1, number) if self.words[middle] == "and" else ():
                    yield cost + extra, end, Not(Join("and", (first, second)))  # "is not both tall and owns a boat"
        elif word == "'s" and number != PLURAL:  # "Ann's been paid"
            for auxiliary, extra in (
                ("is", COST.s_as_is),
                ("has", COST.s_as_has_been if self.words[at + 1] in ("been", "got") else COST.s_as_has),
            ):
                yield from ((cost + extra, end, tree) for cost, end, tree in self.after(at + 1, auxiliary))
        elif word == "happens" and self.words[at + 1] == "to":
            yield from self.action(at + 2, "base")
        elif self.open[at]:
            for form, own in (("s", SINGULAR), ("base", PLURAL), ("past", ANY)):
                extra = _CLASH * ({number, own} == {SINGULAR, PLURAL}) + COST.past_tense * (form == "past")
                extra += COST.participle_as_past * (form == "past" and is_only_participle(word))
                for cost, end, tree in self.action(at, form):
                    yield cost + extra, end, with_features(tree, tense="past") if form == "past" else tree

    @rule
    def after(self, at: int, auxiliary: str) -> Parses:
        """What follows an auxiliary, or in a question the subject."""
        start = self.past(self.past(at, "each", "all"), "not", "never")
        negated = self.words[start - 1] in ("not", "never") and start > at
        if negated and self.words[start] in _ENDS:
            yield COST.bare_auxiliary, start, Not(self.echo(auxiliary))
        if self.words[start] == "both" and not negated:
            yield from (
                (cost + COST.both_after_auxiliary, end, tree) for cost, end, tree in self.after(start + 1, auxiliary)
            )
        tense = "past" if auxiliary in ("was", "were", "did", "had") else "future" if auxiliary == "will" else ""
        if auxiliary in ("is", "are", "am", "was", "were"):
            found = self.joined(self.past(at, "each", "all"), self.after_is)
            yield from ((cost, end, with_features(tree, tense=tense)) for cost, end, tree in found)
            return
        if auxiliary in ("has", "have", "had"):
            found = self.joined(start, self.action, "past")
            ways = [(cost, end, with_features(tree, tense="perfect")) for cost, end, tree in found]
            if not negated:
                odd = COST.participle_as_object * (
                    self.open[start] and "past" in entry(self.words[start]).verbs and bool(ways)
                )
                ways += [
                    (cost + odd, end, with_features(tree, tense=tense))
                    for cost, end, tree in self._completed(start, "have")
                ]
        elif auxiliary == "might":
            return
        else:
            modal, found = _MODALS.get(auxiliary, ""), self.joined(start, self.action, "base")
            if auxiliary in ("do", "does", "did") and not negated and self.words[at] != "so":
                for cost, end, parts in self.complements(at, 0):  # "did the course"
                    yield from [(cost + COST.do_as_verb, end, Verb("do", parts, "", tense))] * isinstance(
                        parts[0], Noun
                    )
            if auxiliary == "shall":  # "shall be eligible" makes it so
                extra = (
                    COST.shall_as_is
                    if self.words[start] in ("be", "have", "get", "receive", "qualify", "count")
                    else COST.shall_as_present
                )
                yield from (
                    (cost + extra, end, Not(tree) if negated else tree)
                    for cost, end, tree in self.action(start, "base")
                )
            ways = [
                (
                    cost + COST.modal_over_state * _has_later_have(tree),
                    end,
                    with_features(tree, modal=modal, tense=tense),
                )
                for cost, end, tree in found
            ]
        for cost, end, tree in ways:
            if negated and _MODALS.get(auxiliary) in ("must", "should"):
                yield cost, end, _forbidden(tree)
            elif negated:
                extra, tree = _negated(tree, self.words[start] == "both")
                yield cost + extra, end, tree
            else:
                yield cost + COST.plural_do * (auxiliary == "do"), end, tree

    @rule
    def action(self, at: int, form: str) -> Parses:
        """A verb in this form, and what follows it. "With" is a form of "have"."""
        word = self.words[at]
        if form == "with":
            yield from self._completed(at + 1, "have")
        elif word == "not" and self.words[at - 1] in ("but", "and"):  # "may swim but not dive"
            yield from ((cost + COST.but_not_verb, end, Not(tree)) for cost, end, tree in self.action(at + 1, form))
        elif (word, form) == ("since", "past"):  # "has since resigned"
            yield from self.action(at + 1, form)
        elif word == {"base": "be", "past": "been", "ing": "being"}.get(form):
            yield from self.joined(at + 1, self.after_is)
        elif form in _FORMS.get(word, ()):
            yield from self._completed(at + 1, "have" if word[0] == "h" else "do")
            follows_do = {"do", "does", "did"}.intersection(self.words[max(at - 2, 0) : at])
            may_be_perfect = word in ("have", "having") and not follows_do  # "does not have worn tyres"
            for cost, end, tree in self.joined(at + 1, self.action, "past") if may_be_perfect else ():
                yield cost, end, with_features(tree, tense="perfect")
        elif self.open[at]:
            if word in ("later", "subsequently", "eventually", "personally", "originally"):
                yield from self.action(at + 1, form)
            goes_on = self.open[at + 1] or self.words[at + 1] in ("be", "been", "have", "has", "had", "do", "done")
            if word.endswith("ly") and goes_on and entry(word).adverb < 0.9:  # "directly manages"
                for cost, end, tree in self.action(at + 1, form):
                    yield (
                        cost + COST.adverb_before_verb,
                        end,
                        each_verb(tree, lambda verb: verb._replace(parts=(*verb.parts, word))),
                    )
            if form not in (verbs := entry(word).verbs) or self.says(at, "subject", "to"):
                return
            own, lemma = verbs[form]
            yield from ((own + cost, end, tree) for cost, end, tree in self._completed(at + 1, lemma))
            start = self.past(at + 1, ",")  # "read, copy or delete the file"
            joint = self.words[start] if self.words[start] in ("and", "or") else ""
            for cost, end, tree in self.action(start + bool(joint), form) if joint or start > at + 1 else ():
                last = list(leaves(tree))[-1]
                if last.parts and last.lemma != "be" and (joint or isinstance(tree, Join)):
                    rest = tree.parts if isinstance(tree, Join) else (tree,)
                    yield (
                        own + cost + COST.listed_verbs + COST.verbs_with_and * (joint == "and"),
                        end,
                        Join(joint or tree.connective, (last._replace(lemma=lemma), *rest)),
                    )

    def _completed(self, at: int, lemma: str) -> Parses:
        word = self.words[at]
        if (lemma, word) == ("do", "so") or (
            lemma in ("have", "need") and word == "to" and self.words[at + 1] in _ENDS
        ):
            yield 0.0, at + 1, ECHO
        if (lemma, word) == ("need", "not") and self.words[at + 1] in _ENDS:
            yield 0.0, at + 1, Not(ECHO)
        if (lemma, word) == ("know", "how") and self.words[at + 1] == "to":
            lemma, at, word = "get", at + 1, "to"
        if (lemma, word) == ("get", "to"):
            found = self.joined(at + 1, self.action, "base")
            yield from ((cost + COST.modal_idiom, end, with_features(tree, modal="can")) for cost, end, tree in found)
        if (word == "to" and lemma in ("have", "need", "ought")) or (lemma, word) == ("need", "not"):
            for cost, end, tree in self.joined(at + 1, self.action, "base"):
                tree = with_features(tree, modal="should" if lemma == "ought" else "must")
                yield cost, end, Not(tree) if word == "not" else tree
            return
        if lemma == "have" and (self.says(at, "permission", "to") or self.says(at, "the", "right", "to")):
            for cost, end, tree in self.joined(at + 2 + (word == "the"), self.action, "base"):
                yield cost + COST.modal_idiom, end, with_features(tree, modal="can")
        if word == "to" and lemma in ("tend", "fail", "cease"):
            found = self.joined(at + 1, self.action, "base")
            yield from (
                (cost + COST.modal_idiom, end, tree if lemma == "tend" else Not(tree)) for cost, end, tree in found
            )
        is_as = word == "as" and lemma in ("count", "qualify", "serve", "act", "double", "rank", "work")
        is_passive = lemma == "get" and self.open[at] and "past" in entry(word).verbs
        if is_as or is_passive or lemma in LISTS["linking_verbs"]:
            for cost, end, tree in self.joined(at + is_as, self.after_is):
                yield (
                    cost + (COST.counts_as if is_as else COST.stay_as_is * (lemma == "stay") + COST.linking_verb),
                    end,
                    tree,
                )
        if lemma in ("lose", "forfeit") and self.says(at + 1, "right", "to"):
            for cost, end, tree in self.joined(at + 3, self.action, "base"):
                yield cost + COST.modal_idiom, end, Not(with_features(tree, modal="can"))
        if order := {"exceed": ">", "reach": ">=", "turn": ">=", "equal": "="}.get(lemma):
            bounds = (own for own in self.noun(at) if own[2].owner is not None or (own[2].det, order) == ("the", ">"))
            owned = (
                (cost + COST.ownerless_bound * (one.owner is None), end, Amount((("=", one),)))
                for cost, end, one in bounds
            )
            for cost, end, amount in (*self.amount(at), *owned):
                yield (
                    cost + COST.verb_as_comparison,
                    end,
                    Verb("have" if amount.is_count else "be", (amount._replace(tests=((order, amount.tests[0][1]),)),)),
                )
        if lemma in LISTS["reading_verbs"]:  # "falls below 5", "stands at 5"
            for cost, end, amount in self.amount(self.past(at, "at", "to")):
                if amount.tests[0][0] != "=" or word in ("at", "to"):
                    yield (
                        cost
                        + COST.verb_of_reading
                        + COST.reading_of_person * (self.words[at - 2] in ("who", "that", "they")),
                        end,
                        Verb("be", (amount,)),
                    )
        if lemma != "have":
            yield (COST.noun_as_bare_verb if entry(self.words[at - 1]).noun < 0.5 else COST.bare_verb), at, Verb(lemma)
        for cost, end, tree in self.joined(at, self._measured, lemma):
            if isinstance(tree, Join) and any(isinstance(verb.parts[0], Amount) for verb in leaves(tree)):
                yield cost + COST.noun_and_amount, end, tree  # "has a key and 3 points"
        for cost, end, parts in self.complements(at, 0):
            if lemma == "lack":
                yield cost, end, Not(Verb("have", parts))
            elif lemma != "have" or not isinstance(parts[0], str):
                is_asked = lemma in LISTS["asking"] and parts[1:2] == ("to",) and isinstance(parts[2 % len(parts)], str)
                cost += COST.as_after_verb * (is_as) + COST.asked_to * is_asked  # "allow members to park"
                yield cost, end, Verb(lemma, parts)
                joint = self.words[end]  # "pays by card or in cash"
                if joint in ("and", "or") and self.words[end + 1] in PREPOSITIONS:
                    cut = max((at for at, part in enumerate(parts) if isinstance(part, str)), default=-1)
                    for extra, stop, others in self.complements(end + 1, 2) if cut >= 0 else ():
                        both = (Verb(lemma, parts), Verb(lemma, parts[:cut] + others))
                        yield cost + extra + COST.second_phrase, stop, Join(joint, both)

    @rule
    def _measured(self, at: int, lemma: str) -> Parses:
        for cost, end, ((part, *more), _) in self._complement(at, 0):
            if not more and (isinstance(part, Noun) or (isinstance(part, Amount) and part.noun)):
                yield cost, end, Verb(lemma, (part,))
            if isinstance(part, Amount) and self.words[end] in PREPOSITIONS - {"of"}:  # "72 in maths"
                for extra, stop, (place, _) in self._complement(end, 2):
                    yield from [(cost + extra, stop, Verb(lemma, (part, *place)))] * (len(place) == 2)

    @rule
    def complements(self, at: int, objects: int) -> Parses:
        """One or more objects, prepositional phrases and adverbs. After `objects` is 2, no object may come."""
        for cost, end, (parts, count) in self._complement(at, objects):
            yield cost, end, parts
            is_open = isinstance(parts[-1], str) and parts[-1] in PREPOSITIONS - PARTICLES
            if not is_open or (self.words[end] in PREPOSITIONS):  # "behind with the rent"
                cost += COST.after_open_preposition * is_open
                last = list(leaves(parts[-1]))[-1]
                cost += COST.phrase_past_clause * (
                    isinstance(last, Noun) and bool(last.clauses)
                )  # what follows is rather the clause's
                for extra, stop, more in self.complements(end, count):
                    yield cost + extra + _restricts(last, more), stop, parts + more

    def _gives(self, at: int) -> bool:
        return any(lemma in LISTS["two_objects"] for _, lemma in entry(self.words[at]).verbs.values())

    @rule
    def _complement(self, at: int, objects: int) -> Parses:
        word = self.words[at]
        for cost, end, amount in self.amount(at):
            is_label = not (amount.noun or amount.tests[0][0] != "=" or amount.tests[0][1].unit)  # "claim 17"
            yield (
                cost
                + (COST.label_after_object if is_label else COST.amount_after_object * (amount.tests[0][0] == "="))
                * (objects > 0),
                end,
                ((amount,), 2),
            )
        if objects < 2:
            for cost, end, noun in self.objects(at):
                first = next(leaves(noun))
                second = objects * (COST.second_object if first.det in ("a", "the") else COST.odd_second_object)
                is_recipient = first.det in ("pronoun", "name", "the", "that", "every") or (self._gives(at - 1))
                yield cost + second, end, ((noun,), 1 if is_recipient and not objects else 2)
        if word == "while":  # "was hurt while skiing"
            is_event = "past" in entry(self.words[at - 1]).verbs
            for cost, end, verb in self.action(at + 1, "ing"):
                words = (
                    (verb.lemma, *(part for own in verb.parts for part in _spread(own)))
                    if isinstance(verb, Verb)
                    else ()
                )
                yield from [
                    (cost + (COST.while_of_event if is_event else COST.while_of_state), end, ((word, *words), 2))
                ] * bool(words)
        if word in ("wherever", "anywhere", "everywhere"):
            start = self.past(at + 1, "that")
            for place, preposition in enumerate(("in", "at", "on", "to")):
                for cost, end, clause in self._with_gap(start, preposition):
                    anywhere = Noun(self.offset + at, "any", (), SINGULAR, word, clauses=(clause,), person=0.0)
                    yield cost + COST.next_preposition * place + COST.wherever, end, ((preposition, anywhere), 2)
        if word == "there":
            for place, preposition in enumerate(("in", "at", "on", "to")):
                yield (
                    COST.there_as_place + COST.next_preposition * place,
                    at + 1,
                    ((preposition, Noun(self.offset + at, "pronoun", ("it",))), 2),
                )
        if word in ("this", "every", "each", "next", "last") and self.words[at + 1] in (*LISTS["times"], "day"):
            yield 0.0, at + 2, ((word, self.words[at + 1]), 2)
        if word == "the" and self.words[at + 1] in ("same", "next", "following") and self.words[at + 2] in _SPANS:
            yield (
                COST.same_day + COST.same_day_as * (self.words[at + 3] == "as"),
                at + 3,
                (tuple(self.words[at + 1 : at + 3]), 2),
            )
        if word in PREPOSITIONS or (word in PARTICLES and not objects):
            follows_amount = bool(unit_named(self.words[at - 1]))  # "within 5 km of"
            odd = COST.of_after_object * (word in ("of", "like", "past") and objects > 0 and not follows_amount)
            odd += COST.of_after_unit * (
                word == "of" and follows_amount and self.open[at + 1] and self.words[at - 3] != "within"
            )
            word = "from" if word == "of" and follows_amount else word
            for cost, end, amount in self.amount(at + 1) if not self.order(at) or word in ("after", "before") else ():
                cost += COST.order_as_preposition * bool(self.order(at))  # "after 5" compares
                is_silent = (word in ("on", "in", "at") and is_moment(amount)) or word == "for"
                yield cost + odd + COST.phrase, end, ((amount,) if is_silent else (word, amount), 2)
            for cost, end, noun in self.objects(at + 1, word):
                is_bound = word == "with" and isinstance(noun, Noun) and noun.amount and noun.amount.tests[0][0] != "="
                yield cost + odd + COST.phrase + COST.bound_as_phrase * bool(is_bound), end, ((word, noun), 2)
            if word == "before" and self.words[at + 1] in (*_ENDS, "or", *AUXILIARIES):
                yield COST.bare_before, at + 1, (("previously",), 2)
            is_dated = any(is_moment(amount) for _, _, amount in self.amount(at + 1))
            yield (
                (COST.particle if word in PARTICLES else COST.bare_preposition)
                + COST.preposition_before_date * is_dated,
                at + 1,
                ((word,), objects if word in PARTICLES else 2),
            )
            for form in ("ing", "base") if word == "to" else ("ing",):
                for cost, end, verb in self.action(at + 1, form):
                    if isinstance(verb, Verb):
                        words = (verb.lemma, *(part for own in verb.parts for part in _spread(own)))
                        cost += COST.gerund_with_amount * (
                            word in ("on", "upon", "after") and any(isinstance(one, Amount) for one in words)
                        )
                        yield (
                            cost + (COST.verb_in_phrase if verb.parts else 0.0 if form == "base" else COST.bare_gerund),
                            end,
                            ((word, *words), 2),
                        )
        elif self.open[at]:
            own = entry(word)
            if own.adverb < 9 or word in PARTICLES:
                yield (
                    (COST.particle_as_adverb if word in PARTICLES else own.adverb + COST.adverb),
                    at + 1,
                    ((word,), 2 if objects else 0 if word in PARTICLES else 2),
                )

    @rule
    def after_is(self, at: int) -> Parses:
        word = self.words[at]
        if self.says(at, "not", "to") and self.words[at - 1] in ("is", "are"):
            yield from (
                (cost + COST.is_not_to, end, _forbidden(tree))
                for cost, end, tree in self.joined(at + 2, self.action, "base")
            )
        if word in ("not", "never"):
            for cost, end, tree in self.joined(at + 1, self.after_is):
                is_double = isinstance(tree, Join) and any(isinstance(one, Not) for one in tree.parts)
                extra, tree = _negated(tree, self.words[at + 1] == "both")
                extra += COST.double_denial * (
                    is_double and self.words[at + 1] not in ("either", "both")
                )  # "not tall or not slim"
                yield cost + extra, end, tree
            return
        if word == "being":
            yield from self.after_is(at + 1)
        if word == "having":
            yield from self.action(at, "ing")
        yield from self._modal_adjective(at)
        if word in LISTS["getting"]["participles"]:
            found = self._completed(self.past(at + 1, "with"), "get")
            yield from (
                (cost + COST.is_given, end, tree)
                for cost, end, tree in found
                if end > at + 1 and self.words[at + 1] != "to"
            )
        if word == "to" and at and self.words[at - 1] in ("is", "are"):
            yield from (
                (cost, end, with_features(tree, modal="must"))
                for cost, end, tree in self.joined(at + 1, self.action, "base")
            )
        if word in _COUNTING_AS:
            start = at + 1 + (self.words[at + 1] == "as") + 2 * self.says(at + 1, "to", "be")
            if start > at + 1 or word in _COUNTING_AS[:2] or (word in _COUNTING_AS[:4] and self.words[at + 1] != "\0"):
                yield from ((cost + COST.is_considered, end, tree) for cost, end, tree in self.after_is(start))
        measured = MEASURES.get(word, "") if word in ("aged", "worth", "valued", "priced") else ""
        for cost, end, amount in self.amount(
            self.past(at + 1, "at") if measured else self.past(at, "on", "at", "in", "for")
        ):
            head = amount._replace(measure=measured or amount.measure)
            cost += COST.count_after_and * (amount.is_count and self.words[at - 1] in ("and", ","))
            cost += COST.span_as_age * (
                word == "for" and getattr(amount.tests[0][1], "unit", "") in _SPANS
            )  # and no age
            yield from self._followed(cost + COST.is_aged * bool(measured), end, head)
        if word == "aged" and self.amount(at + 1):
            return
        for cost, end, noun in self.noun(at, AFTER_IS):
            cost += COST.kinds_as_one * bool(
                noun.others and "or" not in self.words[at:end]
            )  # "are cooks and cleaners" is both
            if noun.det or noun.number == PLURAL or noun.owner is not None or noun.clauses or "of" in noun.words:
                is_adjective = (
                    not noun.det
                    and entry(noun.words[0]).noun > 1
                    and "of" in noun.words[:2] + ("of",) * (noun.owner is not None and not noun.words[1:])
                )
                yield from self._followed(
                    cost
                    + COST.adjective_as_noun * is_adjective
                    + COST.is_a_name * (noun.det == "name")
                    + COST.is_bare_noun * (not noun.det and noun.number != PLURAL),
                    end,
                    noun,
                )
        if word == "without":
            yield from ((cost, end, Not(verb)) for cost, end, verb in self.action(at, "with"))
        elif word in PREPOSITIONS:
            for cost, end, parts in self.complements(at, 2):
                yield cost + COST.is_preposition * (len(parts) == 1), end, Verb("be", parts)
        if self.open[at] and "ing" in entry(word).verbs:
            yield from ((cost + COST.progressive, end, tree) for cost, end, tree in self.action(at, "ing"))
        cost, end = 0.0, at
        while (self.open[end] or (self.words[end] == "\0" and self.open[end + 1])) and end < at + 4:
            own = entry(self.tokens[end].word)
            end += 1
            quality = Quality(tuple([token.word for token in self.tokens[at:end]]))
            if self.open[end - 1] and own.number != PLURAL:
                yield from self._followed(cost + own.adjective, end, quality, "past" in own.verbs or word == "due")
            cost += (
                COST.adverb_in_quality
                if own.adverb < 0.5
                else COST.plural_in_quality
                if own.number == PLURAL
                else COST.participle_in_quality
                if "past" in own.verbs
                else COST.word_in_quality
            )

    def _followed(self, cost: float, at: int, head: Any, takes_object: bool = False) -> Parses:
        yield cost, at, Verb("be", (head,))
        cost += COST.after_is_name * (getattr(head, "det", "") == "name")
        for extra, end, parts in self.complements(at, 0 if takes_object else 2):
            is_object = isinstance(parts[0], Noun | Join)
            if is_object and isinstance(head, Quality) and getattr(parts[0], "det", "a") == "":  # "are trained cooks"
                extra += COST.people_after_participle * (not self._gives(at - 1) and is_people(parts[0]))
            is_measure = isinstance(parts[0], Amount) and self.words[at] not in ("for", "in", "on", "before", "after")
            extra += COST.quality_of_amount * (
                parts[0] == "of" and isinstance(head, Quality) and isinstance(parts[-1], Amount)
            )
            extra += COST.phrase_after_kind * (
                isinstance(head, Noun) and (parts[0] in ("with", "without") or is_measure)
            )
            yield (
                cost
                + extra
                + COST.object_after_is * is_object
                + COST.adjective_with_of * (parts[0] == "of" and isinstance(head, Quality) and not takes_object),
                end,
                Verb("be", (head, *parts)),
            )

    def _modal_adjective(self, at: int) -> Parses:
        """ "Allowed to vote", "barred from voting"."""
        word, following = self.words[at], self.words[at + 1]
        modal = "can" if word == "unable" else _MODAL_ADJECTIVES.get(word)
        if modal in ("can", "must") and following == "to" and self.words[at + 2] in _ENDS:
            yield COST.bare_modal, at + 2, self.echo(modal)  # "are not required to"
        if modal and (following == "to" or (following == "from" and modal == "barred")):
            for cost, end, tree in self.joined(at + 2, self.action, "base" if following == "to" else "ing"):
                own = _forbidden(tree) if modal == "barred" else with_features(tree, modal=modal)
                yield (
                    cost + (COST.entitled_to if word == "entitled" else COST.modal_adjective),
                    end,
                    Not(own) if word == "unable" else own,
                )


def _spread(part: Any) -> tuple[Any, ...]:
    return part.words if isinstance(part, Quality) else (part,)
