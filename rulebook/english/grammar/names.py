"""Names, and a noun with its modifiers."""

from rulebook.english.grammar.amounts import Amounts
from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.lexicon import (
    ANY,
    AUXILIARIES,
    COST,
    LISTS,
    PLURAL,
    SINGULAR,
    entry,
    personhood,
)
from rulebook.english.syntax import (
    Noun,
    Words,
    singular,
)
from rulebook.english.units import unit_named

DETERMINERS = {
    **dict.fromkeys(("a", "an"), "a"),
    **dict.fromkeys(("every", "each", "all"), "every"),
    **dict.fromkeys(("that", "this", "those", "these", "such"), "that"),
    **{word: word for word in ("the", "any", "no", "another", "some")},
}
_LONGEST = 7


def is_label(word: str) -> bool:
    return word[0].isdigit() or word[0] == "#"


class Names(Amounts):
    def _is_content(self, at: int) -> bool:
        return self.open[at] or (at < self.size and self.tokens[at].is_name)

    @rule
    def nominal(self, at: int) -> Parses:
        """Modifiers and a noun: "big, red door", "level 3 certificate", "proof of address"."""
        cost, place = 0.0, at
        words: Words = ()
        before = None
        while len(words) < _LONGEST and place < self.size:
            token = self.tokens[place]
            if not self._is_content(place):
                amounts = [parse for parse in self.quantity(place) if parse[2].unit and self.open[parse[1]]]
                is_first = (
                    not place and amounts and entry(self.words[amounts[0][1]]).number == PLURAL
                )  # "24-hour shops"
                if is_first or (amounts and place and self.words[place - 1] in ("a", "an", "the")):  # "a 10% discount"
                    words, place = (*words, amounts[0][2].text.lower()), amounts[0][1]
                elif words and is_label(token.word) and self.open[place + 1]:
                    words, place, cost = (*words, token.word), place + 1, cost + COST.label_in_noun
                elif before and token.word in (",", "and") and self.open[self.past(place + 1, "and")]:
                    start = self.past(place + 1, "and")
                    if before.describes and entry(self.words[start]).describes:
                        cost += COST.listed_modifiers
                    elif token.word == "and" and not before.describes and self.open[start + 1]:
                        words, cost = (*words, "and"), cost + COST.and_in_noun  # "health and safety course"
                    elif not before.describes or not self.open[start + 1]:
                        return
                    else:
                        cost += COST.adjective_and_noun
                    place, before = start, None
                else:
                    return
                continue
            own = entry(token.word)
            words, place = (*words, token.word), place + 1
            is_after_a = at and self.words[at - 1] in DETERMINERS and self.words[at - 1] != "the"
            if not token.is_name or is_after_a or not words[1:] or (token.text.isupper() and len(token.text) > 1):
                head = (
                    cost
                    + (COST.name_as_noun if token.is_name else own.noun)
                    + COST.one_of_as_noun * self.says(place - 1, "one", "of")
                )

                yield head, place, words
                if self.words[place] == "of" and self.open[place + 1]:
                    for extra, end, rest in self.nominal(place + 1):
                        last = entry(rest[-1])
                        extra += COST.of_people_in_noun * (last.number == PLURAL and personhood(last.singular) > 0.7)
                        yield head + extra + COST.of_in_noun, end, (*words, "of", *rest)
            takes_object = "ing" in own.verbs and place < self.size and not token.is_name
            takes_object = takes_object and (self.tokens[place].is_name or entry(self.words[place]).number == PLURAL)
            follows_noun = before is not None and not before.describes
            follows_noun = follows_noun and ((own.describes and own.noun > 1) or takes_object)
            cost += COST.name_as_modifier if token.is_name else own.modifier + COST.modifier_after_noun * follows_noun
            cost += COST.number_as_modifier * (token.word in LISTS["numbers"][2:])
            cost += COST.unknown_first_word * (place == 1 and own.noun == 0.2 and " " not in token.word)  # a name
            before = own

    @rule
    def name(self, at: int) -> Parses:
        """ "Ann Lee", "claim 17", "the pilot Mira", "Bank of Leeds"."""
        start = self.past(at, "the")
        end = start
        while end < self.size and (self.tokens[end].is_name or (end > start and is_label(self.tokens[end].word))):
            end += 1
            cut = self.tokens[end].is_name and not self.tokens[end - 1].is_exact if end < self.size else False
            is_measured = self.tokens[end - 1].word[0].isdigit() and bool(unit_named(self.words[end]))
            cut = cut or (end > start + 1 and is_measured)
            cut = cut or (at == 1 and self.words[0] in AUXILIARIES and self.words[end][:1].isdigit())  # "Is Room 4"
            yield COST.cut_name * cut, end, self._named(at, start, end)
            if self.tokens[end - 1].is_exact:
                break
            if self.words[end] == "of" and self.words[end + 1] == "\0" and start > at:
                end += 1
        if self.words[at].isdigit() and self.words[at + 1] == self.words[at + 2] == "\0":  # "12 Mill Lane"
            stop = next(place for place in range(at + 1, self.size + 1) if self.words[place] != "\0")
            yield COST.address, stop, self._named(at, at, stop)
        if not at and self.open[at]:
            yield self._first_as_name(), 1, self._named(0, 0, 1)._replace(number=SINGULAR)
        for cost, middle, words in self.nominal(start):
            if middle < self.size and self.tokens[middle - 1].text.islower() | (middle == 1) and "of" not in words:
                token = self.tokens[middle]
                cost += COST.plural_with_label * (entry(words[-1]).number == PLURAL)
                if is_label(token.word) or (token.is_name and (len(token.text) < 3 or not token.text.isalpha())):
                    yield (
                        cost
                        + COST.labelled_name
                        + COST.address_as_label * (not is_label(token.word) and "@" in token.text),
                        middle + 1,
                        self._named(at, start, middle + 1),
                    )
                if token.is_name:
                    for extra, end, name in self.name(middle):
                        cost_here = cost + extra + (COST.the_kind_and_name if start > at else COST.kind_and_name)
                        yield cost_here, end, name._replace(at=self.offset + at, mark=" ".join(singular(words)))

        for cost, middle, words in self.nominal(at + 1) if self.words[at] in ("a", "an", "the") else ():
            for extra, end, name in self.name(middle + 1) if self.words[middle] in ("called", "named") else ():
                yield (
                    cost + extra + COST.called_name,
                    end,
                    name._replace(at=self.offset + at, mark=" ".join(singular(words))),
                )

    def _first_as_name(self) -> float:
        """The cost of the first word as a name. Its capital says nothing."""
        own, following = entry(self.words[0]), entry(self.words[1])
        if own.number != SINGULAR:
            is_singular = self.words[1] in ("is", "has", "was", "does", "'s") or "s" in following.verbs
            return (
                COST.unknown_as_name
                if own.noun == 0.2
                else COST.plural_as_name
                if is_singular and own.number == PLURAL
                else COST.unlikely_name
            )
        is_verb = own.verbs.get("base", (1.0,))[0] < 0.4
        is_modifier = following.number == PLURAL and following.noun < 0.5 and self.open[1]  # "Water samples"
        odd = is_modifier * (COST.adjective_as_name if own.describes else COST.modifier_as_name * (own.noun == 0))
        return COST.verb_as_name * is_verb + odd

    def _named(self, at: int, start: int, end: int) -> Noun:
        tokens = self.tokens[start:end]
        words = tuple(
            [token.word.removeprefix("#") for token in tokens if token.word not in ("no", "number") or end == start + 1]
        )
        last = tokens[-1]
        is_labelled = words[1:] and not last.is_exact and (len(last.text) < 3 or not last.text.isalpha())
        if last.is_exact:
            words = (*words[:-1], last.word)
        number = ANY if start > at or words == ("i",) else SINGULAR
        mark = " ".join(words[:-1]) if is_labelled else ""
        return Noun(self.offset + at, "name", words or ("no",), number, self.text(at, end), mark=mark)
