"""The grammar, for a logic that knows a property only by its words: what fits nowhere may stay in a phrase as it is."""

from collections.abc import Sequence, Set
from typing import Any

from rulebook.english.classical.words import LISTS, Key, words_key
from rulebook.english.grammar.chart import Parses, built, costing, rule
from rulebook.english.grammar.complements import NO_MORE
from rulebook.english.grammar.determiners import OBJECT
from rulebook.english.grammar.sentences import Sentences
from rulebook.english.lexicon import ANY, AUXILIARIES, COST, PREPOSITIONS, cost_if, entry, inflected
from rulebook.english.syntax import MARKS, Clause, Join, Not, Noun, Verb, det_of, is_join, with_parts
from rulebook.english.tokens import Token

_JOINTS = {"or", "nor", "and", "but", "while", "whereas"}
_ENDS_A_CLAUSE = {*_JOINTS, *LISTS["connectives"], *MARKS, ",", ";", ""}
_ENDS_A_PHRASE = _ENDS_A_CLAUSE - {"so"} | {"not", "he", "she", "they"}
_BEFORE_AN_ITEM = {"is", "are", "was", "were", "be", *_JOINTS}
_CAUSING = {"make", "makes", "help", "helps", "let", "lets"}


class Verbatim(Sentences):
    def __init__(self, tokens: Sequence[Token], recurring: Set[Key] = frozenset()) -> None:
        """`recurring` has phrases of other sentences, which are preferred to any other cut of their words."""
        super().__init__(tokens)
        self.recurring = recurring
        self.open = [is_open or word in LISTS["amounts"] for is_open, word in zip(self.open, self.words, strict=True)]

    def _as_they_stand(self, at: int, lemma: str) -> Parses:
        """A phrase is only matched, so words that fit nowhere need not lose their sentence."""
        if self.words[at] not in _ENDS_A_PHRASE and self.words[at] not in AUXILIARIES:
            end = self.next_of(at, _ENDS_A_PHRASE)
            cost = sum(COST.unparsed_word + cost_if(unparsed_verb=word in AUXILIARIES) for word in self.words[at:end])
            yield COST.unparsed + cost, end, Verb(lemma, (self.text(at, end),))
        key: Key = (lemma,)
        for end in range(at, self.size) if self.recurring and self.words[at] != "," else ():
            key += (more := words_key((self.tokens[end].text if self.tokens[end].is_name else self.words[end],)))
            if more and key in self.recurring:
                yield COST.recurring, end + 1, Verb(lemma, (self.text(at, end + 1),))

    def _completed(self, at: int, lemma: str) -> Parses:
        yield from super()._completed(at, lemma)
        yield from self._as_they_stand(at, lemma)

    @rule
    def _complement(self, at: int, objects: int) -> Parses:
        yield from super()._complement(at, objects)
        word = self.words[at]
        if word == "there":
            yield COST.there_as_word, at + 1, ((word,), NO_MORE)
        elif word in ("when", "that", "what", "how", "whether", "why"):  # "stays calm when things go wrong"
            end = self.next_of(at + 1, _ENDS_A_CLAUSE)
            is_a_part = self.says(at - 1, "others", "when", "they")
            is_a_part |= end == at + 2 and "past" in self.entries[at + 1].verbs  # "purrs when petted"
            cost = {"when": cost_if(when_as_words=not is_a_part), "that": COST.that_as_words}
            yield cost.get(word, COST.clause_as_words), end, ((self.text(at, end),), NO_MORE)
        elif objects and self.open[at] and self.entries[at].is_verb("base") and _CAUSING & {*self.words[:at][-4:]}:
            yield COST.verb_after_make, at + 1, ((word,), 0)  # "makes others smile"
        elif word not in _ENDS_A_PHRASE and word != "so":
            yield COST.stray_word + cost_if(stray_auxiliary=word in AUXILIARIES), at + 1, ((self.tokens[at].text,), 0)

    @rule
    def predicate(self, at: int, number: int) -> Parses:
        yield from super().predicate(at, number)
        if self.words[at] == "only" and {"if", "when"}.isdisjoint(self.words[at:]):  # "only eats plants"
            found = self.predicate(at + 1, number)
            yield from built(found, lambda tree: with_parts(tree, "only"), COST.only_before_verb)

    @rule
    def clause(self, at: int) -> Parses:
        yield from super().clause(at)
        if self.words[at] in PREPOSITIONS and self.words[at] != "for":  # "In 2016, Ann moved"
            for cost, middle, parts in self.complements(at, NO_MORE):
                for extra, end, tree in self.following(middle, ",", self.clause):
                    if isinstance(tree, Clause):
                        whole = Clause(tree.subject, with_parts(tree.predicate, *parts))
                        yield cost + extra + COST.fronted_phrase, end, whole

    @rule
    def name(self, at: int) -> Parses:
        """A title may have small words inside: "Out of the Blue", "the 1984 Games"."""
        yield from super().name(at)
        if self.words[at] == "the" and (year := self.words[at + 1]).isdigit():
            for cost, end, name in super().name(at + 2):
                dated = name._replace(words=(year, *name.words), text=self.text(at, end), mark="")
                yield cost + COST.year_in_name, end, dated
        if self.tokens[at].text[0].isupper() and (self.tokens[at].is_name or self.open[at]):
            for last in range(at + 1, min(at + 7, self.size)):
                if self.words[last] == "\0" and last > at + 1:
                    words = tuple(token.word for token in self.tokens[at : last + 1])
                    yield COST.title, last + 1, Noun(at, "name", words, ANY, self.text(at, last + 1))
                if self.words[last] not in (*PREPOSITIONS, "\0", "the", "a", "de", "da", "van", "von"):
                    break

    # With stray words allowed, the rest keeps the likely cuts ahead, and the search short.

    def _group(self, at: int) -> Parses:
        return iter(())

    def _reduced(self, at: int, role: int) -> Parses:
        """An object is only words, so it matters little what its prepositions hang on."""
        if role != OBJECT or self._describes(at) or self.words[at] in ("he", "she", "they", "it", "\0"):
            yield from super()._reduced(at, role)

    @rule
    def _with_gap(self, at: int, preposition: str = "") -> Parses:
        """Not with a bare noun as its subject, which nearly any two words would fit."""
        if not self.open[at] or self.words[at - 1] in ("that", "which", "whom", "where"):
            yield from super()._with_gap(at, preposition)

    def _may_be_a_verb(self, at: int) -> bool:
        """After "and" or "or", where a verb is likelier than in other places."""
        return self.open[at] and self.words[at - 1] in _JOINTS and self.entries[at].is_verb("s", "base")

    def _continues_an_object(self, at: int) -> bool:
        """As in "is led by hope or by fear" and "is fond of cats and dogs", where nothing "is by fear" or "is dogs"."""
        start = next((place for place in range(at - 2, 0, -1) if self.words[place] in _BEFORE_AN_ITEM), 0)
        inner = PREPOSITIONS.intersection(self.words[start + 2 : at])
        is_bare_noun = self.open[at] and self.entries[at].noun == 0 and not self._describes(at)
        return self.words[at] in inner or (bool(inner) and (is_bare_noun or self.words[at] in ("other", "\0")))

    def _follows_a_name(self, at: int) -> bool:
        """One that is the object of a preposition, as in "is made in Chile or the US"."""
        last = next((place for place in range(at - 2, 0, -1) if not self.tokens[place].is_name), 0)
        return last < at - 2 and self.words[last - (self.words[last] == "the")] in PREPOSITIONS

    def _denies_a_pair(self, at: int, end: int, tree: Any) -> bool:
        """In a text about logic, "is not tall and slim" is nearly as likely to deny the pair, which leaves a doubt."""
        is_plain = {"both", "but", ",", "not", "never"}.isdisjoint(self.words[at + 1 : end])
        is_pair = isinstance(tree, Not) and is_join(tree.part, "and")
        return is_pair and is_plain and self.words[at] == "not" and self.words[at - 1] != "either"

    @rule
    def after_is(self, at: int) -> Parses:
        """ "Is willing" has an adjective, and in "is shy or loves cats" the loving is not what it is."""
        text, word = self.words[at], self.entries[at] if self.open[at] else entry("?")
        is_listed = self.words[at - 1] in _JOINTS
        is_a_verb = word.noun > 0 and any(word.verbs.get(form, (1,))[0] == 0 for form in ("s", "base"))
        if "past" in word.verbs and word.noun > 1 and not text.endswith("ed"):
            is_a_verb |= inflected(word.verbs["past"][1], "VBN") != text
        odd = cost_if(
            continued_object=is_listed and self._continues_an_object(at),
            verb_after_is=is_a_verb or (is_listed and word.is_verb("s") and "are" not in self.words[:at]),
            verb_after_joint=self._may_be_a_verb(at) and not word.describes,
        )
        is_adjective = "ing" in word.verbs and (word.adjective == 0 or word.verbs["ing"][0] > 0.5)
        for cost, end, tree in super().after_is(at) if text not in ("he", "she", "they") else ():
            if isinstance(tree, Verb) and tree.lemma == "be":
                is_name = is_listed and det_of(tree.head) in ("the", "name") and self._follows_a_name(at)
                cost += cost_if(is_name_after_joint=is_name, able_as_adjective=text in ("able", "unable"))
            else:
                cost += cost_if(adjective_as_progressive=isinstance(tree, Verb) and is_adjective)
            yield cost + odd + cost_if(denied_pair_in_logic=self._denies_a_pair(at, end, tree)), end, tree
        yield from costing(odd, self._as_they_stand(at, "be"))

    @rule
    def nominal(self, at: int) -> Parses:
        """In "Zed stays calm", an unknown word with a capital is a name, and "stays" no noun."""
        follows_if = self.words[at - 1] in ("if", "when", "once", "provided", "unless")
        is_name = follows_if and self.tokens[at].is_name if at else entry(self.tokens[0].word).is_unknown
        for cost, end, words in super().nominal(at):
            hides_a_verb = is_name and words[1:] and entry(words[1]).is_verb("s")
            yield cost + cost_if(verb_as_noun=self._may_be_a_verb(at), verb_after_name=hides_a_verb), end, words

    @rule
    def after(self, at: int, auxiliary: str) -> Parses:
        """ "Does research" is seldom an insistent "researches"."""
        insists = auxiliary in ("do", "does", "did") and self.words[at - 1] == auxiliary
        insists = insists and self.words[at] not in ("not", "never")
        for cost, end, tree in super().after(at, auxiliary):
            is_pair = auxiliary == "can" and self._denies_a_pair(at, end, tree)
            yield cost + cost_if(insistent_do=insists, denied_pair_in_logic=is_pair), end, tree
        yield from self._completed(at, "do") if insists else ()

    @rule
    def action(self, at: int, form: str) -> Parses:
        """In "hikes or climbs hills", only the climbing is likely to be of hills."""
        for cost, end, tree in super().action(at, form):
            is_adverb = isinstance(tree, Verb) and tree.lemma == self.words[at] and self.entries[at].adverb < 0.5
            verbs = tree.parts if isinstance(tree, Join) and all(isinstance(part, Verb) for part in tree.parts) else ()
            if len({verb.parts for verb in verbs}) == 1:
                is_far = any(isinstance(part, str) for part in verbs[0].parts[:1]) or verbs[-1].lemma == "have"
                cost += COST.verbs_sharing_object + cost_if(far_shared_object=is_far)
            yield cost + cost_if(adverb_as_verb=is_adverb or self.words[at] == "people"), end, tree

    def readings(self, is_question: bool) -> list[tuple[float, Any]]:
        is_inverted = is_question and self.words[0] in AUXILIARIES and self.words[1] != "there"
        return self.whole([*self.statement(), *(self.question(0) if is_inverted else ())])
