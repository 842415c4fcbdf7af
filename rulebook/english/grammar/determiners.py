"""A noun phrase up to its noun: determiners, pronouns, groups and owners."""

from typing import Any

from rulebook.english.grammar.chart import Parses, built, costing, rule
from rulebook.english.grammar.names import DETERMINERS, Names
from rulebook.english.lexicon import ANY, AUXILIARIES, COST, LISTS, PLURAL, SINGULAR, cost_if, entry
from rulebook.english.syntax import GAP, LABEL, Amount, Clause, Noun, Verb, are_names, head_of, leaves

SUBJECT, OBJECT, AFTER_IS = range(3)
IMPLIED = "·it"  # an "it" that the layout step wrote for the subject of a list
POSSESSIVES = {"its": "it", "their": "they", "his": "he", "her": "she", "your": "you", "our": "we", f"{IMPLIED}s": ""}
RELATIVES = ("who", "whom", "whose", "which")
INDEFINITES = {
    f"{start}{end}": (det, float(end != "thing"))
    for start, det in (("some", "a"), ("any", "any"), ("every", "every"), ("no", "no"))
    for end in ("one", "body", "thing")
}
_PRONOUNS = {"it": SINGULAR, "he": SINGULAR, "she": SINGULAR, "they": PLURAL, "you": PLURAL, "we": PLURAL}
_PRONOUNS |= dict.fromkeys(("them", "him", "her", *LISTS["reflexives"]), ANY)
_PARTITIVES = {"any": "any", "either": "any", "none": "no", "one": "a"}
_PARTITIVES |= dict.fromkeys(("each", "all", "both", "every"), "every")
_MARKS = {*LISTS["ordinals"], "other", "same", "different", "latter"}
_DEFINITE = ("the", "those", "these", "that", "this", *POSSESSIVES)


class Determiners(Names):
    nouns: Any

    @rule
    def kinds(self, at: int) -> Parses:
        """One kind or several: "dog or cat", "gold or silver status"."""
        for cost, end, words in self.nominal(at):
            yield cost, end, (words,)
            start, head = self.past(end, ","), entry(words[-1])
            joint = self.words[start] if self.words[start] in ("or", "and") else ""
            for extra, stop, others in self.kinds(start + bool(joint)) if joint or start > end else ():
                if not joint and not others[1:]:
                    continue
                last = others[-1]
                if joint != "and" or head.number == PLURAL:
                    yield cost + extra + COST.listed_kinds, stop, (words, *others)
                if last[1:] and head.number != PLURAL and (joint != "and" or entry(last[-1]).number == PLURAL):
                    extra += COST.shared_noun if head.describes or joint == "and" else COST.nouns_sharing_noun
                    yield cost - head.noun + head.modifier + extra, stop, (words + last[-1:], *others)

    def _kind(self, at: int, start: int, det: str, **fields: Any) -> Parses:
        """A phrase with this determiner, whose other words begin at `start`."""
        word = self.words[start]
        mark = word if word in _MARKS else ""
        if det == "the" and word == "former":
            yield 0.0, start + 1, self.new_noun(at, det, (), SINGULAR, "the former", mark="first")
        if det == "that" and word in ("someone", "somebody", "something"):
            yield 0.0, start + 1, self.new_noun(at, det, ("thing" if "thing" in word else "person",), SINGULAR)
        if mark and det in ("the", "a", "that"):  # "the other", "a third"
            alone = self.new_noun(at, det, (), SINGULAR, self.text(at, start + 1), mark=mark)
            yield COST.bare_ordinal, self.past(start + 1, "one"), alone
        for taken in dict.fromkeys((mark, "")):
            for cost, end, (words, *others) in self.kinds(start + bool(taken)):
                number = entry((last := [words, *others][-1])[head_of(last)]).number
                noun = self.new_noun(at, det, words, number, self.text(at, end), others=tuple(others), **fields)
                if det == "another" or (taken in ("other", "different") and det not in ("the", "that")):
                    noun = noun._replace(det="a" if det in ("", "another") else det, mark="else")
                else:
                    noun = noun._replace(mark=taken)
                is_repeated = self.words.count(words[-1]) > 1 or entry(words[-1]).singular == "person"
                if taken in LISTS["ordinals"] and not is_repeated:
                    cost += COST.an_ordinal if det == "a" and self.words[0] != "if" else COST.lone_ordinal
                cost += cost_if(
                    mark_as_noun=words == (mark,),
                    mark_as_modifier=mark != taken,
                    unmarked_repeat=mark != taken and is_repeated,
                    wrong_article=number == PLURAL
                    and self.words[at] in ("a", "an", "every", "each", "another", "that"),
                )
                yield cost, end, noun._replace(det="same") if taken == "same" else noun

    def _pair(self, at: int) -> Parses:
        """ "The two", "two people", and "pupils" in "Pupils in the same form"."""
        word, before, after = self.words[at], {*self.words[:at]}, {*self.words[at:]}
        both = self.new_noun(at, "two", number=PLURAL)
        if self.says(at, "the", "two"):
            yield COST.named_group, self.past_words(at + 2, "of", "them"), both
        is_shared = {"same", "share"} & after and {"another", "second"} & before and "as" not in after
        if word in ("both", "they") and is_shared:
            yield COST.they_as_pair + cost_if(pair_with="with" in after), at + 1, both
        if word == "one" and "two" in before:  # "if one borders the other"
            first = self.new_noun(at, "the", (), SINGULAR, word, mark="first")
            yield COST.one_of_pair, self.past_words(at + 1, "of", "them"), first
        is_related = not at and {"same", "share", "other", "if", "when"} & after
        if word == "two" and (self.words[at - 1] in ("if", "when", "where", "any") or is_related):
            yield from built(self._kind(at, at + 1, ""), lambda noun: noun._replace(det="two"), COST.two_of_a_kind)
        if at or "as" in after or ("other" in after and "each" not in after):
            return
        shares = "share" in after and self.words[self.words.index("share") + 1] in ("a", "an", "the", "one")
        for cost, end, noun in self._kind(at, at, "") if shares or {"same", "other"} & after else ():
            if noun.number == PLURAL:
                yield cost + COST.plural_as_pair, end, noun._replace(det="two")

    def _group(self, at: int) -> Parses:
        """ "All four", "each of them", "all but Ann", "both villages"."""
        yield from self._pair(at)
        word, has_count = self.words[at], self.words[at + 1] in LISTS["numbers"]
        start = at + 1 + has_count
        for cost, end, noun in self._kind(at, start, "every") if not at and word == ("both", "all")[has_count] else ():
            if noun.number == PLURAL and not noun.others:
                yield cost + COST.both_of_a_kind, end, noun
        if word not in ("all", "both", "each", "they") and not (word == "these" and has_count):
            return
        size = "2" if word == "both" else str(LISTS["numbers"].index(self.words[at + 1])) if has_count else ""
        end = at + 3 if self.says(at + 1, "of", "these") else self.past_words(start, "of", "them")
        group = self.new_noun(at, "group", number=SINGULAR if word == "each" else PLURAL, mark=size)
        is_subject = not at and (self.words[1] in AUXILIARIES or self.entries[1].noun > 0.5)  # "Each has"
        is_subject |= word == "each" and self.says(self.size - 2, "the", "other")
        if word != "they" and (end > at + 1 or word == "both" or is_subject):
            yield cost_if(named_group=end > at + 1), end, group
        for cost, stop, others in self.nouns(end + 1, OBJECT) if self.words[end] in ("but", "except") else ():
            if are_names(others):
                yield cost + COST.named_group, stop, group._replace(others=tuple(noun.words for noun in leaves(others)))

    def _pronoun(self, at: int) -> Parses:
        word = self.words[at]
        if self.says(at, "each", "other") or self.says(at, "one", "another"):
            yield COST.named_group, at + 2, self.new_noun(at, "each other", text=self.text(at, at + 2))
        if self.says(at, "he", "or", "she") or self.says(at, "him", "or", "her"):
            yield 0.0, at + 3, self.new_noun(at, "pronoun", ("he",), SINGULAR)
        elif word in ("one", "ones") and self.words[at + 1] in (*RELATIVES, "that", "with"):
            yield COST.one_who, at + 1, self.new_noun(at, "a", (), SINGULAR if word == "one" else PLURAL, word)
        elif word == IMPLIED:
            yield 0.0, at + 1, self.new_noun(at, "pronoun", ("",), SINGULAR, "it")
        elif word == "us":
            yield 0.0, at + 1, self.new_noun(at, "name", (word,), PLURAL, word)
        elif word in _PRONOUNS:
            yield 0.0, at + 1, self.new_noun(at, "pronoun", (word,), _PRONOUNS[word], word)
        elif word == "this" and not self.open[at + 1] and self.words[at - 1] in ("by", "from", "to"):
            yield COST.this_rule, at + 1, self.new_noun(at, "that", ("rule",), SINGULAR, word)
        elif word in INDEFINITES:
            (det, person), mark = INDEFINITES[word], "else" if self.words[at + 1] == "else" else ""
            yield 0.0, at + 1 + bool(mark), self.new_noun(at, det, (), SINGULAR, word, mark=mark, person=person)

    def _with_amount(self, at: int) -> Parses:
        """ "A 12-year-old child", "has a 12-degree slope"."""
        is_had = self.words[at - 1] in ("has", "have", "had", "with", ",", "and")
        for cost, middle, amount in self.amount(at + 1) if self.words[at] in ("a", "an") else ():
            if amount.measure == "age":
                aged = (Clause(GAP, Verb("be", (amount,))),)
                someone = self.new_noun(at, "a", (), SINGULAR, self.text(at, middle), clauses=aged)
                yield cost + COST.age_as_noun, middle, someone
                yield from costing(cost + COST.age_before_noun, self._kind(at, middle, "a", clauses=aged))
            elif is_had and not amount.is_bound and not amount.noun:
                yield from costing(cost + COST.size_before_noun, self._kind(at, middle, "a", amount=amount))

    def _graded(self, at: int) -> Parses:
        """ "Level 3 or above" and "at least level 3" are whatever level has such a number."""
        for _, start, (order, _) in ((0, at, ("", "")), *self.order(at)):
            word = self.tokens[start].word if start + 1 < self.size else ""
            for cost, end, amount in self._counted(start + 1) if word in LISTS["scales"] else ():
                later_order, value = amount.tests[0]
                if bool(order) != amount.is_bound and not (amount.noun or value.unit):
                    number = Clause(GAP, Verb("have", (Amount(((order or later_order, value),), LABEL),)))
                    level = self.new_noun(at, "a", (word,), SINGULAR, self.text(at, end), clauses=(number,))
                    yield cost + COST.graded_label, end, level

    def _determined(self, at: int) -> Parses:
        word, start = self.words[at], self.past(self.past(at + 1, "one"), "of")
        if word in _PARTITIVES and (self.words[start] in _DEFINITE or self.words[start - 1] == "of"):
            for cost, end, noun in self.owned(start):  # "each of the dogs"
                if noun.det in ("the", "that") and (word != "both" or noun.number != SINGULAR):
                    yield cost, end, noun._replace(det=_PARTITIVES[word], number=ANY)
        yield from self._with_amount(at)
        if word in POSSESSIVES:
            start = self.past_words(at + 1, "or", "her") if word == "his" else at + 1
            yield from self._kind(start, start, "the", owner=self.possessive(at))
        elif word in DETERMINERS:
            start = self.past(at + 1, "a", "an") if word == "such" else at + 1
            cost = cost_if(
                those_participle=word == "those" and self.open[start] and "past" in self.entries[start].verbs
            )
            yield from costing(cost, self._kind(at, start, DETERMINERS[word]))
            if word == "another":
                yield COST.bare_determiner, at + 1, self.new_noun(at, "a", (), SINGULAR, word, mark="else")
            elif word in ("those", "all"):
                yield COST.bare_determiner, at + 1, self.new_noun(at, "every", (), PLURAL, word)
        elif word == "one" or self.says(at, "at", "least", "one"):
            start = at + (3 if self.words[at + 1] in ("least", "or") else 1)  # "one or more"
            yield from built(self._kind(at, start, "a"), lambda noun: noun._replace(mark="one"), COST.one_as_article)
        else:
            for cost, end, noun in self._kind(at, at, ""):
                if not self.tokens[end - 1].is_name or (self.tokens[end - 1].text.isupper() and end > at + 1):
                    yield cost + COST.bare_noun + cost_if(bare_kinds=noun.others), end, noun

    def possessive(self, at: int) -> Noun:
        return self.new_noun(at, "pronoun", (POSSESSIVES[self.words[at]],), mark="owner")

    @rule
    def owned(self, at: int) -> Parses:
        """A noun phrase up to its noun, with any owners before it."""
        found = [*self.name(at), *self._group(at), *self._graded(at), *self._pronoun(at), *self._determined(at)]
        for cost, end, owner in found:  # it grows, for "Ann's team's budget"
            if self.words[end] != "'s" or owner.det == "pronoun":
                continue
            if owner.words and owner.words[-1] in LISTS["times"]:  # "today's donors"
                found += costing(cost + COST.time_as_owner, self._kind(end + 1, end + 1, "the"))
                continue
            if at and (not self.open[end + 1] or self.entries[end + 1].noun > 1):
                found.append((cost + COST.elided_noun, end + 1, self.new_noun(end, "the", owner=owner, mark="elided")))
            for extra, stop, noun in self._kind(end + 1, end + 1, "the", owner=owner):
                found.append((cost + extra, stop, noun._replace(text=self.text(at, stop))))
        return iter(found)
