"""Whole noun phrases, with the clauses that they take, and lists of them."""

from typing import Any

from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.grammar.determiners import AFTER_IS, OBJECT, POSSESSIVES, RELATIVES, SUBJECT, Determiners
from rulebook.english.grammar.names import is_label
from rulebook.english.lexicon import COST, PLURAL, PREPOSITIONS, SINGULAR, cost_if, entry, personhood
from rulebook.english.syntax import GAP, Clause, Join, Not, Noun, Verb, among, head_of, is_people, leaves, nouns_in

_BESIDE = ("behind", "above", "below", "beside", "beneath")
_MOST_CLAUSES, _MOST_PHRASES = 3, 200


def _high_attachment(noun: Noun, word: str) -> float:
    """The cost of a clause about `noun` that passes over a nearer noun, as in "a user who owns a file that is"."""
    inner = [other for other in nouns_in((noun.clauses, noun.owner)) if other.at > noun.at]
    if not inner or word in ("and", "but", ","):
        return 0.0
    if noun.clauses and isinstance(noun.clauses[-1], Not):  # "all furniture except sofas that"
        return COST.past_an_exception
    last = max(inner, key=lambda other: other.at)
    is_open = last.det in ("a", "any", "every") and (word[:3] != "who" or not last.words or personhood(last.kind[-1]))
    return COST.past_an_open_noun if is_open else COST.past_a_noun


class Nouns(Determiners):
    restriction: Any
    _about_it: Any
    _with_gap: Any

    @rule
    def noun(self, at: int, role: int = OBJECT) -> Parses:
        yield from self._whoever(at)
        yield from self._called(at)
        found = [(*parse, 0.0) for parse in self.owned(at)]
        for cost, end, noun, clauses in found:  # it grows
            yield cost + cost_if(bare_those=noun.text == "those" and not noun.clauses), end, noun
            if clauses > _MOST_CLAUSES - 1 or (noun.det == "pronoun" and self.words[end] != "who") or end == self.size:
                continue
            for extra, stop, longer in self._of(end, noun, role) if noun.words and not clauses else ():
                found.append((cost + extra, stop, longer._replace(text=self.text(at, stop)), 0.5))
            for extra, stop, others in self._but(end, noun):
                found.append((cost + extra, stop, noun.narrowed(Not(Clause(GAP, others))), clauses + 1))
            for extra, stop, clause in self.restriction(end, noun.number, role, noun.det == "name"):
                text = noun.text if noun.det == "name" or self.words[end] in (",", "(") else self.text(at, stop)
                person = 1.0 if self.words[end] in ("who", "whom") else noun.person
                extra += _high_attachment(noun, self.words[end])
                extra += self._on_object(end, noun, clause) if role == OBJECT else 0.0
                found.append(
                    (cost + extra, stop, noun.narrowed(clause)._replace(text=text, person=person), clauses + 1)
                )
            del found[_MOST_PHRASES:]

    def _on_object(self, at: int, noun: Noun, clause: Any) -> float:
        """The cost of giving the clause to an object, when the verb or the subject could take it."""
        word, following = self.words[at : at + 2]
        is_fixed = noun.det in ("the", "that") and word in PREPOSITIONS and following not in RELATIVES
        points_back = (following in ("that", "their", "its") and is_people(noun)) or (  # "the nurse on that ward"
            word in _BESIDE and following in ("it", "that", "them")  # "the room behind it"
        )
        is_thing = word in ("who", "whom") and noun.words and noun.det != "name"
        is_thing = is_thing and not personhood(noun.kind[head_of(noun.words)])
        is_all = noun.det in ("any", "every") and noun.words  # "every shop in the town"
        is_alike = is_all and self.words[self.past(at, ",")] == "except"
        is_alike = is_alike and is_people(next(other for other in nouns_in(clause) if other != GAP)) == is_people(noun)
        verb = clause.predicate if isinstance(clause, Clause) else None
        return cost_if(
            phrase_with_pronoun=is_fixed and points_back,
            phrase_on_definite=is_fixed and not points_back,
            phrase_on_any=is_all and word in PREPOSITIONS,
            who_of_bare_thing=not noun.det and word in ("who", "whose") and not personhood(noun.kind[-1]),
            who_of_thing=is_thing,
            who_of_the_thing=is_thing and noun.det == "the",
            clause_on_indefinite=not noun.words,
            like_exception=is_alike,
            like_single_exception=is_alike and noun.number != PLURAL,
            gap_before_to=isinstance(verb, Verb) and verb.parts[:2] == (GAP, "to"),  # "lend a book they own to Ann"
        )

    def _whoever(self, at: int) -> Parses:
        """ "Whoever made it", "whichever firm made it"."""
        word, heads = self.words[at], []
        if word in ("whoever", "whatever"):
            heads.append((0.0, at + 1, self.new_noun(at, "any", (), SINGULAR, word, person=float(word == "whoever"))))
        if word in ("whichever", "whatever"):
            heads += [(cost + COST.whichever, end, noun) for cost, end, noun in self._kind(at, at + 1, "any")]
        for cost, middle, noun in heads:
            for extra, end, clause in (*self._about_it(middle, noun.number), *self._with_gap(middle)):
                yield cost + extra, end, noun.narrowed(clause)

    def _but(self, at: int, noun: Noun) -> Parses:
        """What the noun is not, in "any room but the vault" and "any paper except their own"."""
        start = self.past(at, ",")
        is_theirs = self.words[start + 1] in POSSESSIVES and not self.open[start + 2]
        if self.words[start] == "except" and is_theirs and noun.words:
            theirs = self.new_noun(start + 2, "the", noun.words, owner=self.possessive(start + 1))
            yield 0.0, start + 2, Verb("be", (theirs,))
        if self.words[at] in ("but", "bar", "save") and noun.det in ("any", "every"):
            yield from ((cost + COST.any_but, end, among(others)) for cost, end, others in self.nouns(at + 1, AFTER_IS))

    def _called(self, at: int) -> Parses:
        """ "Ann's son Bo", "her dog, Rex,"."""
        for cost, middle, role in self.owned(at):
            start = self.past(middle, ",")
            is_role = role.owner is not None and role.number == SINGULAR and self.open[middle - 1]
            for extra, end, name in self.name(start) if is_role and self.words[start] == "\0" else ():
                if start == middle or self.words[end] in (",", ""):
                    named = name.narrowed(Clause(GAP, Verb("be", (role,))))
                    yield cost + extra + COST.role_and_name, self.past(end, ",") if start > middle else end, named

    def _of(self, at: int, noun: Noun, role: int) -> Parses:
        """The noun with an amount or an owner: "a score of 80", "a party to it", "the level in tank 2 is 5 m"."""
        word = self.words[at]
        if noun.det == "name":
            return
        for cost, end, amount in self.following(at, "of", self.amount):
            yield cost + COST.of_amount, end, noun._replace(amount=amount)
        if noun.owner is not None:
            return
        if word in ("in", "on", "at") and role == SUBJECT and noun.det in ("the", "") and noun.number != PLURAL:
            for cost, end, owner in self.owned(at + 1):
                if self.words[end] in ("is", "was") and self.amount(end + 1):
                    yield cost + COST.place_as_owner, end, noun._replace(det="the", owner=owner)
        is_owner = word == "of" or (word == "for" and role == SUBJECT and noun.det == "the")
        if is_owner or (word in ("for", "to") and role != AFTER_IS and noun.det):
            for cost, end, owner in self.objects(at + 1, word):
                cost += 0.0 if is_owner else COST.role_of_subject if role == SUBJECT else COST.role_of_object
                is_bare = isinstance(owner, Noun) and not owner.det and not owner.clauses
                cost += cost_if(bare_owner=is_bare, listed_owners=isinstance(owner, Join))
                yield cost, end, noun._replace(owner=owner)

    @rule
    def nouns(self, at: int, role: int) -> Parses:
        for cost, end, tree in self.joined(at, self.noun, role):
            yield from [(cost, end, tree)] if isinstance(tree, Noun) else self._listed_nouns(cost, end, tree, role)
        if self.words[at] in ("neither", "none") and role == SUBJECT:  # "Neither of them"
            end = self.past_words(at + 1, "of", "them")
            group = self.new_noun(at, "group", mark="2" if self.words[at] == "neither" else "")
            yield COST.named_group if end > at + 1 else COST.bare_neither, end, Not(group)
        kinds = entry(self.tokens[at].word)  # "Nurses Bell and Cruz", "rooms 4, 5 and 6"
        is_title = self.words[at + 1] == "\0" and kinds.noun == 0
        if kinds.number == PLURAL and (is_title or (self.words[at + 1][:1].isdigit() and self.open[at])):
            for cost, end, tree in self.joined(at + 1, self._member_of, kinds.singular, is_title):
                if isinstance(tree, Join):
                    yield cost + cost_if(plural_title=is_title), end, tree

    def _listed_nouns(self, cost: float, end: int, tree: Any, role: int) -> Parses:
        first, *_, last = parts = list(leaves(tree))
        dets = {part.det for part in parts}
        is_unlike = ("pronoun" in dets and len(dets) > 1) or (role == SUBJECT and dets >= {"name", ""})
        # "works nights and lives in York"
        may_be_verb = role == OBJECT and not last.det and len(last.words) == 1 and self.words[end] in PREPOSITIONS
        cost += cost_if(verb_as_last_noun=may_be_verb and entry(last.words[0]).is_verb("s"))
        if role == SUBJECT:
            if last.clauses and not first.clauses and first.det != "name":  # "Members and guests who have paid"
                shared = tuple(part._replace(clauses=last.clauses) for part in parts)
                yield cost + COST.shared_clause, end, Join(tree.connective, shared) if isinstance(tree, Join) else tree
                cost += COST.unshared_clause
            has_of = first.number == PLURAL and isinstance(first.owner, Noun) and first.owner.at > first.at
            trails = (first.clauses and not last.clauses) or (has_of and last.owner is None and last.det)
            cost += cost_if(noun_after_clause=trails)
        yield cost + cost_if(unlike_nouns=is_unlike), end, tree

    @rule
    def _member_of(self, at: int, kind: str, is_title: bool) -> Parses:
        token = self.tokens[at]
        if is_title and token.is_name and len(token.text) > 1 and token.text.isalpha():
            yield 0.0, at + 1, self.new_noun(at, "name", (token.word,), SINGULAR, token.text, mark=kind)
        elif token.is_name if is_title else is_label(token.word):
            yield (
                0.0,
                at + 1,
                self.new_noun(at, "name", (kind, token.word), SINGULAR, f"{kind} {token.text}", mark=kind),
            )

    @rule
    def objects(self, at: int, preposition: str = "") -> Parses:
        """They may repeat their preposition, and some may be denied: "on this and on that, but not on those"."""
        is_gerund = preposition in ("after", "upon") and self.entries[at].is_verb("ing")
        odd = cost_if(subject_as_object=self.words[at] in ("he", "she", "they"), gerund_as_noun=is_gerund)
        for cost, end, first in self.nouns(at, OBJECT):
            yield cost + odd, end, first
            start = self.past(end, ",")
            denies = self.words[start + 1] == "not" and self.words[start] in ("and", "but")
            repeats = bool(preposition) and self.words[start + 1 + denies] == preposition
            if self.words[start] in ("and", "or", "but") and (denies or repeats):
                for extra, stop, rest in self.objects(start + 1 + denies + repeats, preposition):
                    extra += cost_if(denied_person=denies and not repeats and is_people(rest) and not is_people(first))
                    both = Join("or" if self.words[start] == "or" else "and", (first, Not(rest) if denies else rest))
                    yield cost + odd + extra + COST.repeated_preposition, stop, both
