"""Noun phrases: kinds, determiners, pronouns and owners."""

from typing import Any

from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.grammar.names import DETERMINERS, Names, is_label
from rulebook.english.lexicon import (
    ANY,
    AUXILIARIES,
    COST,
    LISTS,
    PLURAL,
    PREPOSITIONS,
    SINGULAR,
    entry,
    personhood,
)
from rulebook.english.syntax import (
    GAP,
    LABEL,
    Amount,
    Clause,
    Join,
    Not,
    Noun,
    Verb,
    head_of,
    leaves,
    nodes,
)

_NUMBERS = {"a": SINGULAR, "an": SINGULAR, "every": SINGULAR, "each": SINGULAR, "another": SINGULAR, "that": SINGULAR}
INDEFINITES = {
    f"{start}{end}": (det, float(end != "thing"))
    for start, det in (("some", "a"), ("any", "any"), ("every", "every"), ("no", "no"))
    for end in ("one", "body", "thing")
}
_PRONOUNS = {"it": SINGULAR, "he": SINGULAR, "she": SINGULAR, "they": PLURAL, "you": PLURAL, "we": PLURAL}
_PRONOUNS |= dict.fromkeys("them him her us itself themselves themself himself herself yourself".split(), ANY)  # noqa: SIM905
IMPLIED = "·it"  # an "it" that the layout step wrote for the subject of a list
_POSSESSIVES = {"its": "it", "their": "they", "his": "he", "her": "she", "your": "you", "our": "we", f"{IMPLIED}s": ""}
_MARKS = {*LISTS["ordinals"], "other", "same", "different", "latter"}
_DEFINITE = ("the", "those", "these", "that", "this")
RELATIVES = ("who", "whom", "whose", "which")
_TIMES = {(word,) for word in LISTS["times"]}
_BESIDE = ("behind", "above", "below", "beside", "beneath")
_HAVING = ("has", "have", "had", "with")
SUBJECT, OBJECT, AFTER_IS = range(3)


def number_of(tree: Any) -> int:
    if isinstance(tree, Join):
        return PLURAL if tree.connective == "and" else ANY
    return ANY if isinstance(tree, Not) else tree.number


def _high_attachment(noun: Noun, word: str) -> float:
    """The cost of a clause about `noun` that passes over a nearer noun, as in "a user who owns a file that is"."""
    inner = [one for one in nodes((noun.clauses, noun.owner)) if isinstance(one, Noun) and one.at > noun.at]
    if not inner or word in ("and", "but", ","):
        return 0.0
    if isinstance(noun.clauses[-1:] and noun.clauses[-1], Not):  # "all furniture except sofas that"
        return COST.past_an_exception
    last = max(inner, key=lambda one: one.at)
    is_open = last.det in ("a", "any", "every") and (word[:3] != "who" or not last.words or personhood(last.kind[-1]))
    return COST.past_an_open_noun if is_open else COST.past_a_noun


def is_people(tree: Any) -> bool:
    noun = next(leaves(tree))
    return personhood(noun.kind[head_of(noun.words)]) > 0.7 if noun.words else noun.det != "name" and noun.person != 0


class Nouns(Names):
    predicates: Any
    predicate: Any
    after_is: Any
    action: Any
    agreeing: Any
    restriction: Any
    _about_it: Any
    _with_gap: Any

    @rule
    def kinds(self, at: int) -> Parses:
        """One kind or several: "dog or cat", "gold or silver status"."""
        for cost, end, words in self.nominal(at):
            yield cost, end, (words,)
            start = self.past(end, ",")
            joint = self.words[start] if self.words[start] in ("or", "and") else ""
            for extra, stop, others in self.kinds(start + bool(joint)) if joint or start > end else ():
                if not joint and not others[1:]:
                    continue
                last, own = others[-1], entry(words[-1])
                if joint != "and" or own.number == PLURAL:
                    yield cost + extra + COST.listed_kinds, stop, (words, *others)
                if last[1:] and own.number != PLURAL and (joint != "and" or entry(last[-1]).number == PLURAL):
                    shared = (
                        cost
                        - own.noun
                        + own.modifier
                        + extra
                        + (COST.shared_noun if own.describes or joint == "and" else COST.nouns_sharing_noun)
                    )
                    yield shared, stop, (words + last[-1:], *others)

    def _kind(self, at: int, start: int, det: str, **more: Any) -> Parses:
        mark = self.words[start] if self.words[start] in _MARKS else ""
        here = self.offset + at
        if det == "the" and self.words[start] == "former":
            yield 0.0, start + 1, Noun(here, det, (), SINGULAR, "the former", mark="first")
        if det == "that" and self.words[start] in ("someone", "somebody", "something"):
            yield 0.0, start + 1, Noun(here, det, ("thing" if "thing" in self.words[start] else "person",), SINGULAR)
        if mark and det in ("the", "a", "that"):  # "the other", "a third"
            yield (
                COST.bare_ordinal,
                self.past(start + 1, "one"),
                Noun(here, det, (), SINGULAR, self.text(at, start + 1), mark=mark),
            )
        for begin in {start + bool(mark), start}:
            for cost, end, (words, *others) in self.kinds(begin):
                number = entry((last := [words, *others][-1])[head_of(last)]).number
                clash = _NUMBERS.get(self.words[at], ANY) == SINGULAR and number == PLURAL
                own = mark if begin > start else ""
                noun = Noun(here, det, words, number, self.text(at, end), others=tuple(others), mark=own, **more)
                if own in ("other", "different") and det != "the" and det != "that":
                    noun = noun._replace(det=det or "a", mark="else")
                if det == "another":
                    noun = noun._replace(det="a", mark="else")
                is_repeated = self.words.count(words[-1]) > 1 or entry(words[-1]).singular == "person"
                is_ordinal = mark in LISTS["ordinals"]
                odd = (
                    COST.mark_as_noun * (words == (mark,))
                    + (COST.unmarked_repeat if is_repeated else 0.0) * (mark != own)
                    + (COST.an_ordinal if det == "a" and self.words[0] != "if" else COST.lone_ordinal)
                    * (is_ordinal and mark == own and not is_repeated)
                )
                yield (
                    cost + COST.wrong_article * clash + odd + COST.mark_as_modifier * (mark != own),
                    end,
                    noun._replace(det="same") if own == "same" else noun,
                )

    def _group(self, at: int) -> Parses:
        """ "All four", "each of them", "all but Ann", "two people", "each other"."""
        word, here = self.words[at], self.offset + at
        if self.says(at, "each", "other") or self.says(at, "one", "another"):
            yield COST.named_group, at + 2, Noun(here, "each other", text=self.text(at, at + 2))
        if self.says(at, "the", "two"):
            yield COST.named_group, at + 2 + 2 * self.says(at + 2, "of", "them"), Noun(here, "two", number=PLURAL)
        is_shared = "same" in self.words[at:] or "share" in self.words[at:]
        if (
            word in ("both", "they")
            and is_shared
            and {"another", "second"} & {*self.words[:at]}
            and "as" not in self.words[at:]
        ):
            yield (
                COST.they_as_pair + COST.pair_with * ("with" in self.words[at:]),
                at + 1,
                Noun(here, "two", number=PLURAL),
            )
        if word == "one" and "two" in self.words[:at]:  # "if one borders the other"
            yield (
                COST.one_of_pair,
                at + 1 + 2 * self.says(at + 1, "of", "them"),
                Noun(here, "the", (), SINGULAR, word, mark="first"),
            )
        if word == "two" and (
            self.words[at - 1] in ("if", "when", "where", "any")
            or (not at and {"same", "share", "other", "if", "when"} & {*self.words})
        ):
            yield from (
                (cost + COST.two_of_a_kind, end, one._replace(det="two"))
                for cost, end, one in self._kind(at, at + 1, "")
            )
        shares = any(self.says(place, "share", one) for place in range(self.size) for one in ("a", "an", "the", "one"))
        if not at and "as" not in self.words and (shares or {"same", "other"} & {*self.words}):  # "Pupils in one form"
            for cost, end, one in self._kind(at, at, ""):
                if one.number == PLURAL and ("other" not in self.words or "each" in self.words):
                    yield cost + COST.plural_as_pair, end, one._replace(det="two")
        start = at + 1 + (self.words[at + 1] in LISTS["numbers"])
        if (word, start - at) in (("both", 1), ("all", 2)) and not at:  # "Both villages", "All three dogs"
            for cost, end, one in self._kind(at, start, "every"):
                yield from [(cost + COST.both_of_a_kind, end, one)] * (one.number == PLURAL and not one.others)
        if word not in ("all", "both", "each", "they") and not (word == "these" and start > at + 1):
            return
        count = self.words[at + 1] if self.words[at + 1] in LISTS["numbers"] else ""
        size = "2" if word == "both" else str(LISTS["numbers"].index(count)) if count else ""
        end = (
            at
            + 1
            + bool(count)
            + 2 * (self.says(at + 1 + bool(count), "of", "them") or self.says(at + 1, "of", "these"))
        )
        group = Noun(here, "group", number=SINGULAR if word == "each" else PLURAL, mark=size)
        is_subject = not at and (self.words[1] in AUXILIARIES or entry(self.words[1]).noun > 0.5)  # "Each has"
        is_subject |= word == "each" and self.says(self.size - 2, "the", "other")
        if word != "they" and (end > at + 1 or word == "both" or is_subject):
            yield COST.named_group * (end > at + 1), end, group
        for cost, stop, others in self.nouns(end + 1, OBJECT) if self.words[end] in ("but", "except") else ():
            if all(one.det in ("name", "the") for one in leaves(others)):
                yield cost + COST.named_group, stop, group._replace(others=tuple(one.words for one in leaves(others)))

    def _simple(self, at: int) -> Parses:
        word, here = self.words[at], self.offset + at
        yield from self.name(at)
        yield from (*self._group(at), *self._graded(at))
        if self.says(at, "he", "or", "she") or self.says(at, "him", "or", "her"):
            yield 0.0, at + 3, Noun(here, "pronoun", ("he",), SINGULAR)
        elif word in ("one", "ones") and self.words[at + 1] in (*RELATIVES, "that", "with"):
            yield COST.one_who, at + 1, Noun(here, "a", (), SINGULAR if word == "one" else PLURAL, word)
        elif word == IMPLIED:
            yield 0.0, at + 1, Noun(here, "pronoun", ("",), SINGULAR, "it")
        elif word == "us":
            yield 0.0, at + 1, Noun(here, "name", (word,), PLURAL, word)
        elif word in _PRONOUNS:
            yield 0.0, at + 1, Noun(here, "pronoun", (word,), _PRONOUNS[word], word)
        elif word == "this" and not self.open[at + 1] and self.words[at - 1] in ("by", "from", "to"):
            yield COST.this_rule, at + 1, Noun(here, "that", ("rule",), SINGULAR, word)
        if word in _POSSESSIVES:
            owner = Noun(here, "pronoun", (_POSSESSIVES[word],), mark="owner")
            start = at + 1 + 2 * self.says(at, "his", "or", "her")
            for cost, end, noun in self._kind(start, start, "the", owner=owner):
                yield cost, end, noun
        elif word in INDEFINITES:
            det, person = INDEFINITES[word]
            mark = "else" if self.words[at + 1] == "else" else ""
            yield 0.0, at + 1 + bool(mark), Noun(here, det, (), SINGULAR, word, mark=mark, person=person)
        elif word in ("each", "all", "any", "none", "one", "both", "every", "either") and (
            self.words[(start := self.past(self.past(at + 1, "one"), "of"))] in (*_DEFINITE, *_POSSESSIVES)
            or self.words[start - 1] == "of"
        ):
            det = {"any": "any", "either": "any", "none": "no", "one": "a"}.get(word, "every")
            for cost, end, noun in self.owned(start):
                if noun.det in ("the", "that") and (word != "both" or noun.number != SINGULAR):
                    yield cost, end, noun._replace(det=det, number=ANY)
        for cost, middle, amount in self.amount(at + 1) if word in ("a", "an") else ():
            if amount.measure == "age":  # "a 12-year-old child"
                aged = (Clause(GAP, Verb("be", (amount,))),)
                yield (
                    cost + COST.age_as_noun,
                    middle,
                    Noun(here, "a", (), SINGULAR, self.text(at, middle), clauses=aged),
                )
                yield from (
                    (cost + extra + COST.age_before_noun, *rest)
                    for extra, *rest in self._kind(at, middle, "a", clauses=aged)
                )  # type: ignore[misc]
            elif amount.tests[0][0] == "=" and not amount.noun and self.words[at - 1] in (*_HAVING, ",", "and"):
                for extra, end, noun in self._kind(at, middle, "a", amount=amount):  # "has a 12-degree slope"
                    yield cost + extra + COST.size_before_noun, end, noun
        if word in DETERMINERS:
            start = at + 1 + (word == "such" and self.words[at + 1] in ("a", "an"))
            odd = COST.those_participle * (
                word == "those" and self.open[start] and "past" in entry(self.words[start]).verbs
            )
            yield from ((cost + odd, end, noun) for cost, end, noun in self._kind(at, start, DETERMINERS[word]))
            if word in ("another", "those", "all"):
                det, mark, number = ("a", "else", SINGULAR) if word == "another" else ("every", "", PLURAL)
                yield COST.bare_determiner, at + 1, Noun(here, det, (), number, word, mark=mark)
        elif word == "one" or self.says(at, "at", "least", "one") or self.says(at, "one", "or", "more"):
            for cost, end, noun in self._kind(at, at + (1 if self.words[at + 1] not in ("least", "or") else 3), "a"):
                yield cost + COST.one_as_article, end, noun._replace(mark="one")
        elif word not in _POSSESSIVES:
            for cost, end, noun in self._kind(at, at, ""):
                if not self.tokens[end - 1].is_name or (self.tokens[end - 1].text.isupper() and end > at + 1):
                    yield cost + COST.bare_noun + COST.bare_kinds * bool(noun.others), end, noun

    @rule
    def owned(self, at: int) -> Parses:
        """A noun phrase up to its noun, with any owners before it."""
        found = list(self._simple(at))
        for cost, end, owner in found:  # it grows, for "Ann's team's budget"
            if self.words[end] == "'s" and owner.words[-1:] in _TIMES:  # "today's donors"
                found += [
                    (cost + extra + COST.time_as_owner, *rest) for extra, *rest in self._kind(end + 1, end + 1, "the")
                ]  # type: ignore[misc]
            elif self.words[end] == "'s" and owner.det != "pronoun":
                if at and (not self.open[end + 1] or entry(self.words[end + 1]).noun > 1):
                    found.append(
                        (cost + COST.elided_noun, end + 1, Noun(self.offset + end, "the", owner=owner, mark="elided"))
                    )
                found += [
                    (cost + extra, stop, noun._replace(text=self.text(at, stop)))
                    for extra, stop, noun in self._kind(end + 1, end + 1, "the", owner=owner)
                ]
        return iter(found)

    @rule
    def noun(self, at: int, role: int = OBJECT) -> Parses:
        if self.words[at] in ("whoever", "whatever"):
            who = Noun(self.offset + at, "any", (), SINGULAR, self.words[at], person=float(self.words[at] == "whoever"))
            for cost, end, clause in (*self._about_it(at + 1, SINGULAR), *self._with_gap(at + 1)):
                yield cost, end, who._replace(clauses=(clause,))
        if self.words[at] in ("whichever", "whatever"):  # "whichever firm made it"
            for cost, middle, one in self._kind(at, at + 1, "any"):
                for extra, end, clause in (*self._about_it(middle, one.number), *self._with_gap(middle)):
                    yield cost + extra + COST.whichever, end, one._replace(clauses=(clause,))
        yield from self._called(at)
        found = [(*parse, 0.0) for parse in self.owned(at)]
        for cost, end, noun, count in found:  # it grows
            yield cost + COST.bare_those * (noun.text == "those" and not noun.clauses), end, noun
            if count > 2 or (noun.det == "pronoun" and not self.says(end, "who")) or end == self.size:
                continue
            if (
                self.words[end] in ("of", "for", "to", "in", "on", "at")
                and noun.words
                and not count
                and noun.det != "name"
            ):
                for extra, stop, own in self._of(end, noun, role):
                    found.append((cost + extra, stop, own._replace(text=self.text(at, stop)), 0.5))
            if self.words[(start := self.past(end, ","))] == "except" and self.words[start + 1] in _POSSESSIVES:
                theirs = Noun(self.offset + start + 1, "pronoun", (_POSSESSIVES[self.words[start + 1]],), mark="owner")
                kind = Noun(theirs.at + 1, "the", noun.words, owner=theirs)  # "any paper except their own"
                if noun.words and not self.open[start + 2]:
                    clauses = (*noun.clauses, Not(Clause(GAP, Verb("be", (kind,)))))
                    found.append((cost, start + 2, noun._replace(clauses=clauses), count + 1))
            if self.words[end] in ("but", "bar", "save") and noun.det in ("any", "every"):
                for extra, stop, others in self.nouns(end + 1, AFTER_IS):  # "any room but the vault"
                    is_other = Join("or", tuple(Verb("be", (one,)) for one in leaves(others)))
                    clauses = (*noun.clauses, Not(Clause(GAP, is_other)))
                    found.append((cost + extra + COST.any_but, stop, noun._replace(clauses=clauses), count + 1))
            for extra, stop, clause in self.restriction(end, noun.number, role, noun.det == "name"):
                is_fixed = noun.det in ("the", "that") and role == OBJECT and self.words[end] in PREPOSITIONS
                is_fixed = is_fixed and self.words[end + 1] not in RELATIVES
                if is_fixed and self.words[end + 1] in ("that", "their", "its") and is_people(noun):
                    is_fixed, extra = False, extra + COST.phrase_with_pronoun  # "the nurse on that ward"
                elif is_fixed and self.words[end] in _BESIDE and self.words[end + 1] in ("it", "that", "them"):
                    is_fixed, extra = False, extra + COST.phrase_with_pronoun  # "the room behind it"
                text = noun.text if noun.det == "name" or self.words[end] in (",", "(") else self.text(at, stop)
                own = noun._replace(clauses=(*noun.clauses, clause), text=text)
                extra += COST.who_of_bare_thing * (
                    not noun.det
                    and role == OBJECT
                    and self.words[end] in ("who", "whose")
                    and not personhood(noun.kind[-1])
                )
                if self.words[end] in ("who", "whom"):
                    is_thing = noun.words and noun.det != "name" and not personhood(noun.kind[head_of(noun.words)])
                    extra += COST.who_of_thing * bool(is_thing and role == OBJECT) + COST.who_of_the_thing * (
                        noun.det == "the" and role == OBJECT and bool(is_thing)
                    )
                    own = own._replace(person=1.0)
                extra += (
                    _high_attachment(noun, self.words[end])
                    + COST.phrase_on_definite * is_fixed
                    + COST.clause_on_indefinite * (not noun.words and role == OBJECT)
                )
                is_all = noun.det in ("any", "every") and noun.words and role == OBJECT  # "every shop in the town"
                if is_all and self.words[self.past(end, ",")] == "except":
                    excepted = next(one for one in nodes(clause) if isinstance(one, Noun) and one != GAP)
                    extra -= (is_people(excepted) == is_people(noun)) * (
                        COST.like_exception + COST.like_single_exception * (noun.number != PLURAL)
                    )
                verb = getattr(clause, "predicate", None)  # "lend a book they own to Ann"
                extra += COST.gap_before_to * (
                    role == OBJECT and isinstance(verb, Verb) and verb.parts[:2] == (GAP, "to")
                )
                extra += COST.phrase_on_any * bool(is_all and self.words[end] in PREPOSITIONS)
                found.append((cost + extra, stop, own, count + 1))
            if len(found) > 200:
                found[200:] = []

    def _called(self, at: int) -> Parses:
        """ "Ann's son Bo", "her dog, Rex,"."""
        for cost, middle, role in self.owned(at):
            start = self.past(middle, ",")
            is_role = role.owner is not None and role.number == SINGULAR and self.open[middle - 1]
            for extra, end, name in self.name(start) if is_role and self.words[start] == "\0" else ():
                if start == middle or self.words[end] in (",", ""):
                    named = name._replace(clauses=(Clause(GAP, Verb("be", (role,))),))
                    yield cost + extra + COST.role_and_name, self.past(end, ",") if start > middle else end, named

    def _of(self, at: int, noun: Noun, role: int) -> Parses:
        word = self.words[at]
        if word in ("in", "on", "at"):  # "the level in tank 2 is 5 m"
            is_measure = role == SUBJECT and noun.det in ("the", "") and noun.number != PLURAL
            for cost, end, owner in self.owned(at + 1) if is_measure and noun.owner is None else ():
                if self.words[end] in ("is", "was") and self.amount(end + 1):
                    yield cost + COST.place_as_owner, end, noun._replace(det="the", owner=owner)
            return
        for cost, end, amount in self.amount(at + 1) if word == "of" else ():
            yield cost + COST.of_amount, end, noun._replace(amount=amount)
        is_owner = word == "of" or (word == "for" and role == SUBJECT and noun.det == "the")
        is_role = role != AFTER_IS and noun.det  # "a party to it"
        if (is_owner or is_role) and noun.owner is None:
            for cost, end, owner in self.objects(at + 1, word):
                is_bare = isinstance(owner, Noun) and not owner.det and not owner.clauses
                cost += (COST.role_of_subject if role == SUBJECT else COST.role_of_object) * (not is_owner)
                yield (
                    cost + COST.bare_owner * is_bare + COST.listed_owners * isinstance(owner, Join),
                    end,
                    noun._replace(owner=owner),
                )

    @rule
    def nouns(self, at: int, role: int) -> Parses:
        for cost, end, tree in self.joined(at, self.noun, role):
            parts = list(leaves(tree))
            # "Members and guests who have paid" more likely restricts both, and "Ann and big" is no pair.
            lopsided = (
                parts[1:] and parts[-1].clauses and not parts[0].clauses and parts[0].det != "name" and role == SUBJECT
            )
            last = parts[-1]  # "works nights and lives in York"
            may_be_verb = role == OBJECT and parts[1:] and not last.det and last.words[:1] and not last.words[1:]
            if may_be_verb and self.words[end] in PREPOSITIONS:
                cost += COST.verb_as_last_noun * (entry(last.words[0]).verbs.get("s", (1,))[0] < 0.4)
            kinds = {part.det for part in parts}
            unlike = ("pronoun" in kinds and len(kinds) > 1) or (role == SUBJECT and kinds >= {"name", ""})
            if lopsided:
                shared = (
                    Join(tree.connective, tuple(part._replace(clauses=parts[-1].clauses) for part in parts))
                    if isinstance(tree, Join)
                    else tree
                )
                yield cost + COST.shared_clause, end, shared
            trails = role == SUBJECT and parts[1:] and parts[0].clauses and not parts[-1].clauses
            owner = parts[0].owner if role == SUBJECT and parts[1:] and parts[0].number == PLURAL else None
            trails = trails or (getattr(owner, "at", -1) > parts[0].at and parts[-1].owner is None and parts[-1].det)
            yield (
                cost
                + COST.unshared_clause * bool(lopsided)
                + COST.unlike_nouns * bool(unlike)
                + COST.noun_after_clause * bool(trails),
                end,
                tree,
            )
        if self.words[at] in ("neither", "none") and role == SUBJECT:  # "Neither of them"
            end = at + 1 + 2 * self.says(at + 1, "of", "them")
            group = Noun(self.offset + at, "group", mark="2" * (self.words[at] == "neither"))
            yield COST.named_group if end > at + 1 else COST.bare_neither, end, Not(group)
        if self.words[at + 1] == "\0" and entry(word := self.tokens[at].word).noun == 0:
            for cost, end, tree in self.joined(at + 1, self._titled, entry(word).singular):  # "Nurses Bell and Cruz"
                yield from [(cost + COST.plural_title, end, tree)] * (
                    isinstance(tree, Join) and entry(word).number == PLURAL
                )
        if self.words[at + 1][:1].isdigit() and self.open[at] and entry(self.words[at]).number == PLURAL:
            kind = entry(self.words[at]).singular  # "rooms 4, 5 and 6"
            for cost, end, tree in self.joined(at + 1, self._label, kind):
                if isinstance(tree, Join):
                    yield cost, end, tree

    @rule
    def objects(self, at: int, preposition: str = "") -> Parses:
        """They may repeat their preposition, and some may be denied: "on this and on that, but not on those"."""
        odd = COST.subject_as_object * (self.words[at] in ("he", "she", "they"))
        odd += COST.gerund_as_noun * (
            preposition in ("after", "upon") and entry(self.words[at]).verbs.get("ing", (1,))[0] < 0.5
        )
        for cost, end, first in self.nouns(at, OBJECT):
            cost += odd
            yield cost, end, first
            start = self.past(end, ",")
            denies = self.words[start + 1] == "not" and self.words[start] in ("and", "but")
            begin = start + 1 + denies
            repeats = bool(preposition) and self.words[begin] == preposition
            if self.words[start] in ("and", "or", "but") and (denies or repeats):
                for extra, stop, rest in self.objects(begin + repeats, preposition):
                    connective = "or" if self.words[start] == "or" else "and"
                    extra += COST.denied_person * (denies and not repeats and is_people(rest) and not is_people(first))
                    yield (
                        cost + extra + COST.repeated_preposition,
                        stop,
                        Join(connective, (first, Not(rest) if denies else rest)),
                    )

    @rule
    def _label(self, at: int, kind: str) -> Parses:
        if is_label(word := self.tokens[at].word):
            yield 0.0, at + 1, Noun(self.offset + at, "name", (kind, word), SINGULAR, f"{kind} {word}", mark=kind)

    @rule
    def _titled(self, at: int, kind: str) -> Parses:
        if (token := self.tokens[at]).is_name:
            is_label = len(token.text) < 2 or not token.text.isalpha()  # "tanks A and B"
            words, text = ((kind, token.word), f"{kind} {token.text}") if is_label else ((token.word,), token.text)
            yield 0.0, at + 1, Noun(self.offset + at, "name", words, SINGULAR, text, mark=kind)

    def _graded(self, at: int) -> Parses:
        """ "Level 3 or above" and "at least level 3" are whatever level has such a number."""
        for _, start, (order, _) in ((0, at, ("", "")), *self.order(at)):
            word = self.tokens[start].word if start + 1 < self.size else ""
            for cost, end, amount in self._counted(start + 1) if word in LISTS["scales"] else ():
                (own, value), *_ = amount.tests
                if bool(order) == (own == "=") and not (amount.noun or value.unit):
                    number = Clause(GAP, Verb("have", (Amount(((order or own, value),), LABEL),)))
                    yield (
                        cost + COST.graded_label,
                        end,
                        Noun(self.offset + at, "a", (word,), SINGULAR, self.text(at, end), clauses=(number,)),
                    )
