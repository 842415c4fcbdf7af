"""Names, and a noun with its modifiers."""

from rulebook.english.grammar.amounts import Amounts
from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.lexicon import ANY, AUXILIARIES, COST, LISTS, PLURAL, SINGULAR, Entry, cost_if, entry, personhood
from rulebook.english.syntax import Noun, Words, singular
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
    @rule
    def nominal(self, at: int) -> Parses:
        """Modifiers and a noun: "big, red door", "level 3 certificate", "proof of address"."""
        cost, place, before = 0.0, at, None
        words: Words = ()
        is_after_a = self.words[at - 1] in DETERMINERS and self.words[at - 1] != "the"
        while len(words) < _LONGEST and place < self.size:
            token = self.tokens[place]
            if not (self.open[place] or token.is_name):
                if not (step := next(self._between_modifiers(place, words, before), None)):
                    return
                extra, place, more = step
                cost, words, before = cost + extra, words + more, None if token.word in (",", "and") else before
                continue
            word = entry(token.word)
            words, place = (*words, token.word), place + 1
            if not token.is_name or is_after_a or not words[1:] or (token.text.isupper() and len(token.text) > 1):
                head = cost + (COST.name_as_noun if token.is_name else word.noun)
                head += cost_if(one_of_as_noun=self.says(place - 1, "one", "of"))
                yield head, place, words
                for extra, end, rest in self.following(place, "of", self.nominal) if self.open[place + 1] else ():
                    last = entry(rest[-1])
                    extra += cost_if(of_people_in_noun=last.number == PLURAL and personhood(last.singular) > 0.7)
                    yield head + extra + COST.of_in_noun, end, (*words, "of", *rest)
            takes_object = "ing" in word.verbs and (self.words[place] == "\0" or self.entries[place].number == PLURAL)
            is_verbal = (word.describes and word.noun > 1) or takes_object
            cost += COST.name_as_modifier if token.is_name else word.modifier
            cost += cost_if(
                modifier_after_noun=is_verbal and before and not before.describes and not token.is_name,
                number_as_modifier=token.word in LISTS["numbers"][2:],
                unknown_first_word=place == 1 and word.is_unknown and " " not in token.word,
            )
            before = word

    def _between_modifiers(self, at: int, words: Words, before: Entry | None) -> Parses:
        """An amount, a label or a joint inside a noun, as the words that it adds."""
        word, start = self.words[at], self.past(at + 1, "and")
        for _, end, amount in self.quantity(at):  # "24-hour shops", "a 10% discount"
            fits = self.words[at - 1] in ("a", "an", "the") if at else self.entries[end].number == PLURAL
            if fits and amount.unit and self.open[end]:
                yield 0.0, end, (amount.text.lower(),)
        if words and is_label(word) and self.open[at + 1]:
            yield COST.label_in_noun, at + 1, (word,)
        elif before and word in (",", "and") and self.open[start]:
            if before.describes and self.entries[start].describes:
                yield COST.listed_modifiers, start, ()
            elif before.describes and self.open[start + 1]:
                yield COST.adjective_and_noun, start, ()
            elif word == "and" and self.open[start + 1]:
                yield COST.and_in_noun, start, ("and",)  # "health and safety course"

    @rule
    def name(self, at: int) -> Parses:
        """ "Ann Lee", "claim 17", "the pilot Mira", "Bank of Leeds"."""
        start = end = self.past(at, "the")
        while end < self.size and (self.tokens[end].is_name or (end > start and is_label(self.words[end]))):
            last, end = self.tokens[end], end + 1
            is_cut = self.words[end] == "\0" and not last.is_exact
            is_cut |= end > start + 1 and last.word[0].isdigit() and bool(unit_named(self.words[end]))
            is_cut |= at == 1 and self.words[0] in AUXILIARIES and self.words[end][:1].isdigit()  # "Is Room 4"
            yield cost_if(cut_name=is_cut), end, self._named(at, start, end)
            if last.is_exact:
                break
            end += self.says(end, "of", "\0") and start > at
        if self.words[at].isdigit() and self.says(at + 1, "\0", "\0"):  # "12 Mill Lane"
            stop = next(place for place in range(at + 1, self.size + 1) if self.words[place] != "\0")
            yield COST.address, stop, self._named(at, at, stop)
        if not at and self.open[at]:
            yield self._first_as_name(), 1, self._named(0, 0, 1)._replace(number=SINGULAR)
        for cost, middle, words in self.nominal(start):
            if middle == self.size or "of" in words or not (self.tokens[middle - 1].text.islower() or middle == 1):
                continue
            token = self.tokens[middle]
            cost += cost_if(plural_with_label=entry(words[-1]).number == PLURAL)
            if is_label(token.word) or (token.is_name and (len(token.text) < 3 or not token.text.isalpha())):
                extra = COST.labelled_name + cost_if(address_as_label=not is_label(token.word) and "@" in token.text)
                yield cost + extra, middle + 1, self._named(at, start, middle + 1)
            if token.is_name:
                cost += COST.the_kind_and_name if start > at else COST.kind_and_name
                yield from self._with_kind(cost, at, words, middle)
        for cost, middle, words in self.nominal(at + 1) if self.words[at] in ("a", "an", "the") else ():
            if self.words[middle] in ("called", "named"):
                yield from self._with_kind(cost + COST.called_name, at, words, middle + 1)

    def _with_kind(self, cost: float, at: int, kind: Words, start: int) -> Parses:
        for extra, end, name in self.name(start):
            yield cost + extra, end, name._replace(at=self.offset + at, mark=" ".join(singular(kind)))

    def _first_as_name(self) -> float:
        """The cost of the first word as a name. Its capital says nothing."""
        first, second = self.entries[:2]
        if first.number != SINGULAR:
            is_singular = self.words[1] in ("is", "has", "was", "does", "'s") or "s" in second.verbs
            if first.is_unknown:
                return COST.unknown_as_name
            return COST.plural_as_name if is_singular and first.number == PLURAL else COST.unlikely_name
        is_modifier = second.number == PLURAL and second.noun < 0.5 and self.open[1]  # "Water samples"
        return cost_if(
            verb_as_name=first.is_verb("base"),
            adjective_as_name=is_modifier and first.describes,
            modifier_as_name=is_modifier and not first.describes and first.noun == 0,
        )

    def _named(self, at: int, start: int, end: int) -> Noun:
        *_, last = tokens = self.tokens[start:end]
        kept = (token for token in tokens if token.word not in ("no", "number") or len(tokens) == 1)
        words = tuple(token.word.removeprefix("#") for token in kept)
        is_labelled = words[1:] and not last.is_exact and (len(last.text) < 3 or not last.text.isalpha())
        if last.is_exact:
            words = (*words[:-1], last.word)
        number = ANY if start > at or words == ("i",) else SINGULAR
        mark = " ".join(words[:-1]) if is_labelled else ""
        return self.new_noun(at, "name", words or ("no",), number, self.text(at, end), mark=mark)
