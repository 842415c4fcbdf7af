"""The grammar, for a logic that knows a property only by its words: what fits nowhere may stay in a phrase as it is."""

from collections.abc import Iterator, Sequence, Set
from functools import partial
from operator import itemgetter
from typing import Any

from rulebook.english.classical.words import UNKNOWN_NOUN, Key, words_key
from rulebook.english.grammar.chart import Parses, rule
from rulebook.english.grammar.nouns import OBJECT
from rulebook.english.grammar.sentences import Sentences
from rulebook.english.lexicon import ANY, AUXILIARIES, COST, PREPOSITIONS, entry, inflected
from rulebook.english.syntax import DENIED, IMPLIES, NOT_BOTH, OR_BOTH, Clause, Join, Not, Noun, Verb, each_verb
from rulebook.english.tokens import Token

STRAY_WORD = 2.5
_UNPARSED = 3.5  # words that are taken as they stand
_RECURRING = 0.2  # words that are a phrase in another sentence
_IF = ("if", "when", "once", "provided", "unless")
_AMOUNTS = ("many", "few", "several", "most", "rarely", "seldom", "sometimes")  # part of a phrase, like any other word
_JOINTS = {"or", "nor", "and", "but", "while", "whereas"}
_ENDS_A_PHRASE = {
    *_JOINTS,
    "if",
    "when",
    "provided",
    "unless",
    "until",
    "iff",
    "because",
    "then",
    "except",
    "otherwise",
}
_ENDS_A_PHRASE |= {"either", "neither", "both", "not", "never", "he", "she", "they", ",", ";", ""}
_ENDS_A_PHRASE |= {NOT_BOTH, OR_BOTH, DENIED, IMPLIES}
_NEVER_STRAY = _ENDS_A_PHRASE | {"so"}
_BEFORE_AN_ITEM = {"is", "are", "was", "were", "be", *_JOINTS}


def _followed_by(parts: tuple[Any, ...], verb: Verb) -> Verb:
    return verb._replace(parts=verb.parts + parts)


class Verbatim(Sentences):
    def __init__(self, tokens: Sequence[Token], recurring: Set[Key] = frozenset()) -> None:
        """`recurring` has phrases of other sentences, which are preferred to any other cut of their words."""
        super().__init__(tokens)
        self.recurring = recurring
        self.open = [is_open or word in _AMOUNTS for is_open, word in zip(self.open, self.words, strict=True)]

    def _as_they_stand(self, at: int, lemma: str) -> Parses:
        """A phrase is only matched, so words that fit nowhere need not lose their sentence."""
        if self.words[at] not in _ENDS_A_PHRASE and self.words[at] not in AUXILIARIES:
            end = next(place for place in range(at, self.size + 1) if self.words[place] in _ENDS_A_PHRASE)
            verbs = sum(word in AUXILIARIES for word in self.words[at:end])
            yield (
                _UNPARSED + COST.unparsed_word * (end - at) + COST.unparsed_verb * verbs,
                end,
                Verb(lemma, (self.text(at, end),)),
            )
        for end in self._recurring_ends(at, lemma):
            yield _RECURRING, end, Verb(lemma, (self.text(at, end),))

    def _recurring_ends(self, at: int, lemma: str) -> Iterator[int]:
        key: Key = (lemma,)
        for end in range(at, self.size) if self.recurring and self.words[at] != "," else ():
            key += (own := words_key((self.tokens[end].text if self.tokens[end].is_name else self.words[end],)))
            if own and key in self.recurring:
                yield end + 1

    def _reduced(self, at: int, role: int) -> Parses:
        """An object is only words, so it matters little what its prepositions hang on, and trying each is slow."""
        word = self.words[at]
        is_participle = self.open[at] and (entry(word).describes or "ing" in entry(word).verbs)
        if role != OBJECT or is_participle or word in ("he", "she", "they", "it", "\0"):
            yield from super()._reduced(at, role)

    @rule
    def _with_gap(self, at: int, preposition: str = "") -> Parses:
        """Not with a bare noun as its subject, which nearly any two words would fit."""
        if not self.open[at] or self.words[at - 1] in ("that", "which", "whom", "where"):
            yield from super()._with_gap(at, preposition)

    def _completed(self, at: int, lemma: str) -> Parses:
        yield from super()._completed(at, lemma)
        yield from self._as_they_stand(at, lemma)

    @rule
    def predicate(self, at: int, number: int) -> Parses:
        yield from super().predicate(at, number)
        if self.words[at] == "only" and {"if", "when"}.isdisjoint(self.words[at:]):  # "only eats plants"
            for cost, end, tree in super().predicate(at + 1, number):
                yield cost + COST.only_before_verb, end, each_verb(tree, partial(_followed_by, ("only",)))

    @rule
    def _complement(self, at: int, objects: int) -> Parses:
        yield from super()._complement(at, objects)
        if self.words[at] == "there":
            yield COST.there_as_word, at + 1, (("there",), 2)
        elif self.words[at] in ("when", "that", "what", "how", "whether", "why"):  # "stays calm when things go wrong"
            end = next(
                place
                for place in range(at + 1, self.size + 1)
                if self.words[place] in _NEVER_STRAY - {"not", "he", "she", "they"}
            )
            is_of_others = self.says(at - 1, "others", "when", "they") or (
                end == at + 2 and "past" in entry(self.words[at + 1]).verbs
            )
            cost = {"when": 0.0 if is_of_others else COST.when_as_words, "that": COST.that_as_words}.get(
                self.words[at], COST.clause_as_words
            )
            yield cost, end, ((self.text(at, end),), 2)
        elif (
            objects
            and self.open[at]
            and entry(self.words[at]).verbs.get("base", (1,))[0] < 0.5
            and {"make", "makes", "help", "helps", "let", "lets"} & {*self.words[max(0, at - 4) : at]}
        ):
            yield COST.verb_after_make, at + 1, ((self.words[at],), 0)  # "makes others smile"
        elif self.words[at] not in _NEVER_STRAY:
            yield (
                STRAY_WORD + COST.stray_auxiliary * (self.words[at] in AUXILIARIES),
                at + 1,
                ((self.tokens[at].text,), 0),
            )

    def _may_be_a_verb(self, at: int) -> bool:
        """After "and" or "or", where a verb is likelier than in other places."""
        forms = entry(self.words[at]).verbs if self.open[at] and self.words[at - 1] in _JOINTS else {}
        return any(forms[form][0] < 0.5 for form in forms.keys() & {"s", "base"})

    @rule
    def after_is(self, at: int) -> Parses:
        """ "Is willing" has an adjective, and in "is shy or loves cats" the loving is not what it is."""
        own = entry(self.words[at] if self.open[at] else "?")
        is_a_verb = own.noun > 0 and any(own.verbs.get(form, (1,))[0] == 0 for form in ("s", "base"))
        is_a_verb |= (
            "past" in own.verbs
            and own.noun > 1
            and not self.words[at].endswith("ed")
            and inflected(own.verbs["past"][1], "VBN") != self.words[at]
        )
        is_a_verb |= (  # "is tame or lives in the wild"
            self.words[at - 1] in _JOINTS and own.verbs.get("s", (1,))[0] < 0.5 and "are" not in self.words[:at]
        )
        odd = (
            COST.continued_object * self._continues_an_object(at)
            + COST.verb_after_is * is_a_verb
            + COST.verb_after_joint * (self._may_be_a_verb(at) and not own.describes)
        )
        for cost, end, tree in super().after_is(at) if self.words[at] not in ("he", "she", "they") else ():
            if isinstance(tree, Verb) and tree.lemma != "be":
                cost += COST.adjective_as_progressive * (
                    "ing" in own.verbs and (own.adjective == 0 or own.verbs["ing"][0] > 0.5)
                )
            elif isinstance(tree, Verb) and self.words[at - 1] in _JOINTS:  # "is made in Chile or the US"
                cost += COST.is_name_after_joint * (
                    getattr(tree.parts[0], "det", "") in ("the", "name") and self._follows_a_name(at)
                )
            cost += COST.denied_pair_in_logic * self._denies_a_pair(at, end, tree)
            is_modal = self.words[at] in ("able", "unable") and getattr(tree, "lemma", "") == "be"
            yield cost + odd + COST.able_as_adjective * is_modal, end, tree
        yield from ((cost + odd, end, tree) for cost, end, tree in self._as_they_stand(at, "be"))

    def _continues_an_object(self, at: int) -> bool:
        """As in "is led by hope or by fear" and "is fond of cats and dogs", where nothing "is by fear" or "is dogs"."""
        if self.words[at - 1] not in _JOINTS:
            return False
        start = next((place for place in range(at - 2, 0, -1) if self.words[place] in _BEFORE_AN_ITEM), 0)
        inner = PREPOSITIONS.intersection(self.words[start + 2 : at])
        own = entry(self.words[at]) if self.open[at] else None
        is_bare_noun = own is not None and own.noun == 0 and not own.describes and "ing" not in own.verbs
        return self.words[at] in inner or (bool(inner) and (is_bare_noun or self.words[at] in ("other", "\0")))

    def _denies_a_pair(self, at: int, end: int, tree: Any) -> bool:
        """In a text about logic, "is not tall and slim" is nearly as likely to deny the pair, which leaves a doubt."""
        is_plain = {"both", "but", ",", "not", "never"}.isdisjoint(self.words[at + 1 : end])
        is_pair = isinstance(tree, Not) and isinstance(tree.part, Join) and tree.part.connective == "and"
        return is_pair and is_plain and self.words[at] == "not" and self.words[at - 1] != "either"

    def _group(self, at: int) -> Parses:
        return (parse for parse in super()._group(at) if parse[2].det == "each other")

    def _follows_a_name(self, at: int) -> bool:
        """One that is the object of a preposition."""
        last = next((place for place in range(at - 2, 0, -1) if not self.tokens[place].is_name), 0)
        return last < at - 2 and self.words[last - (self.words[last] == "the")] in PREPOSITIONS

    @rule
    def nominal(self, at: int) -> Parses:
        for cost, end, words in super().nominal(at):
            # In "Zed stays calm", an unknown word with a capital is a name, and "stays" no noun.
            hides_a_verb = (
                words[1:]
                and (
                    self.words[at - 1] in _IF and self.tokens[at].is_name
                    if at
                    else entry(words[0]).noun == UNKNOWN_NOUN
                )
                and entry(words[1]).verbs.get("s", (1,))[0] < 0.5
            )
            yield (
                cost + COST.verb_as_noun * self._may_be_a_verb(at) + COST.verb_after_name * bool(hides_a_verb),
                end,
                words,
            )

    @rule
    def after(self, at: int, auxiliary: str) -> Parses:
        """ "Does research" is seldom an insistent "researches"."""
        insists = (
            auxiliary in ("do", "does", "did")
            and self.words[at - 1] == auxiliary
            and self.words[at] not in ("not", "never")
        )
        for cost, end, tree in super().after(at, auxiliary):
            yield (
                cost
                + COST.insistent_do * insists
                + COST.denied_pair_in_logic * (auxiliary == "can" and self._denies_a_pair(at, end, tree)),
                end,
                tree,
            )
        if insists:
            yield from self._completed(at, "do")

    @rule
    def action(self, at: int, form: str) -> Parses:
        """In "hikes or climbs hills", only the climbing is likely to be of hills."""
        for cost, end, tree in super().action(at, form):
            is_adverb = getattr(tree, "lemma", "") == self.words[at] and entry(self.words[at]).adverb < 0.5
            is_no_verb = is_adverb or self.words[at] == "people"
            shares = (
                isinstance(tree, Join)
                and all(isinstance(one, Verb) for one in tree.parts)
                and len({one.parts for one in tree.parts}) == 1
            )
            is_far = shares and (
                any(isinstance(part, str) for part in tree.parts[0].parts[:1]) or tree.parts[-1].lemma == "have"
            )
            yield (
                cost
                + COST.verbs_sharing_object * shares
                + COST.far_shared_object * is_far
                + COST.adverb_as_verb * is_no_verb,
                end,
                tree,
            )

    @rule
    def clause(self, at: int) -> Parses:
        yield from super().clause(at)
        if self.words[at] in PREPOSITIONS - {"for"}:  # "In 2016, Ann moved"
            for cost, middle, parts in self.complements(at, 2):
                for extra, end, tree in self.clause(middle + 1) if self.words[middle] == "," else ():
                    if isinstance(tree, Clause):
                        yield (
                            cost + extra + COST.fronted_phrase,
                            end,
                            Clause(tree.subject, each_verb(tree.predicate, partial(_followed_by, parts))),
                        )

    @rule
    def name(self, at: int) -> Parses:
        """A title may have small words inside: "Out of the Blue"."""
        yield from super().name(at)
        if self.words[at] == "the" and self.words[at + 1].isdigit():  # "the 1984 Games"
            for cost, end, name in super().name(at + 2):
                yield (
                    cost + COST.year_in_name,
                    end,
                    name._replace(words=(self.words[at + 1], *name.words), text=self.text(at, end), mark=""),
                )
        for end in range(at + 3, min(at + 8, self.size + 1)):
            *inner, last = self.tokens[at + 1 : end]
            is_title = all(
                one.is_name or one.word in PREPOSITIONS or one.word in ("the", "a", "de", "da", "van", "von")
                for one in inner
            )
            if (
                is_title
                and last.is_name
                and self.tokens[at].text[0].isupper()
                and (self.tokens[at].is_name or self.open[at])
            ):
                yield (
                    COST.title,
                    end,
                    Noun(at, "name", tuple(one.word for one in self.tokens[at:end]), ANY, self.text(at, end)),
                )

    def whole(self, is_question: bool) -> list[tuple[float, Any]]:
        found = list(self.whole_statement())
        if is_question:
            found += [parse for parse in self.question(0) if self.words[0] in AUXILIARIES and self.words[1] != "there"]
        return sorted(((cost, tree) for cost, end, tree in found if end == self.size), key=itemgetter(0))
