"""What the grammar of rule books lacks: nested connectives, "but not both" anywhere, "for all", and "not all"."""

from collections.abc import Callable, Iterator, Sequence, Set
from functools import partial
from operator import itemgetter
from typing import Any

from rulebook.english.classical.rewrites import DENIED, IMPLIES, NOT_BOTH, OR_BOTH
from rulebook.english.classical.words import UNKNOWN_NOUN, Key, words_key
from rulebook.english.grammar.chart import Parse, Parses, rule
from rulebook.english.grammar.nouns import AFTER_IS, OBJECT, SUBJECT
from rulebook.english.grammar.restrictions import among
from rulebook.english.grammar.sentences import Sentences
from rulebook.english.lexicon import ANY, AUXILIARIES, PLURAL, PREPOSITIONS, entry, inflected
from rulebook.english.syntax import Clause, Join, Not, Noun, Verb, each_verb, leaves
from rulebook.english.tokens import Token

STRAY_WORD = 2.5
_UNPARSED = 3.5  # words that are taken as they stand
_RECURRING = 0.2  # words that are a phrase in another sentence
_IF = ("if", "when", "once", "provided", "unless")
_BETWEEN = {"if": "fi", "when": "fi", "provided": "fi", "iff": "iff", IMPLIES: "if", "because": "and", "so": "and"}
_BETWEEN_GERUNDS = [
    (tuple(words.split()), connective, is_denied)
    for connective, is_denied, wordings in (
        ("if", False, "is sufficient for, is enough for, suffices for, is a sufficient condition for"),
        ("fi", False, "is necessary for, is required for, is a necessary condition for, follows from"),
        ("iff", False, "is equivalent to, is the same as, is necessary and sufficient for, amounts to"),
        ("if", True, "rules out, excludes, precludes, prevents, is incompatible with"),
    )
    for words in wordings.split(", ")
]
_AMOUNTS = ("many", "few", "several", "most", "rarely", "seldom", "sometimes")  # part of a phrase, like any other word
_OPENERS = {"either": "or", "neither": "or", "both": "and"}
_JOINTS = {"or": "or", "nor": "or", "and": "and", "but": "and", "while": "and", "whereas": "and"}
_NEVER_STRAY = {
    *_OPENERS,
    *_JOINTS,
    *_BETWEEN,
    "unless",
    "then",
    "except",
    "otherwise",
    "not",
    "never",
    "he",
    "she",
    "they",
    ",",
    "",
    NOT_BOTH,
    OR_BOTH,
    DENIED,
}


_ENDS_A_PHRASE = _NEVER_STRAY - {"so"}
_BEFORE_AN_ITEM = {"is", "are", "was", "were", "be", *_JOINTS}


def _offers_a_choice(tree: Any) -> bool:
    if isinstance(tree, Verb):
        return any(map(_offers_a_choice, tree.parts))
    return (
        bool(tree.others) if isinstance(tree, Noun) else isinstance(tree, Join) and tree.connective in ("or", "either")
    )


def _followed_by(parts: tuple[Any, ...], verb: Verb) -> Verb:
    return verb._replace(parts=verb.parts + parts)


class Connectives(Sentences):
    """Its `Join`s may also be "either", "if", "fi" (the condition last), "iff", "for", "only", or one of the marks."""

    has_discourse = False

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
            yield _UNPARSED + 0.2 * (end - at) + 2.0 * verbs, end, Verb(lemma, (self.text(at, end),))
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

    @rule
    def objects(self, at: int, preposition: str = "") -> Parses:
        """They may repeat their preposition, and the last may be denied: "by bus or by train, but not by air"."""
        for cost, end, first in self.nouns(at, OBJECT):
            yield cost, end, first
            start = self.past(end, ",")
            denies = self.says(start, "but", "not")
            begin = start + 1 + denies
            repeats = bool(preposition) and self.words[begin] == preposition
            if denies or (repeats and self.words[start] in ("and", "or")):
                for extra, stop, rest in self.objects(begin + repeats, preposition):
                    connective = "or" if self.words[start] == "or" else "and"
                    yield cost + extra, stop, Join(connective, (first, Not(rest) if denies else rest))

    def _completed(self, at: int, lemma: str) -> Parses:
        yield from super()._completed(at, lemma)
        yield from self._as_they_stand(at, lemma)

    @rule
    def predicate(self, at: int, number: int) -> Parses:
        yield from super().predicate(at, number)
        if self.words[at] in AUXILIARIES and self.says(at + 1, "not", "both"):  # "is not both tall and owns a boat"
            for cost, middle, first in self.after(at + 3, self.words[at]):
                for extra, end, second in self.predicate(middle + 1, number) if self.words[middle] == "and" else ():
                    yield cost + extra, end, Not(Join("and", (first, second)))
        if self.words[at] in ("never", "not") and self.words[at - 1] not in (*AUXILIARIES, "either"):
            for cost, end, choice in self._list(
                at + 1, self.predicate, (number,), "or", False
            ):  # "never rows or sails"
                if not any(
                    isinstance(one, Not) or word in AUXILIARIES for one in choice.parts for word in self.words[at:end]
                ):
                    yield cost - 0.5, end, Not(choice)
        if self.words[at] == "only" and {"if", "when"}.isdisjoint(self.words[at:]):  # "only eats plants"
            for cost, end, tree in super().predicate(at + 1, number):
                yield cost + 0.5, end, each_verb(tree, partial(_followed_by, ("only",)))

    def joined(self, at: int, item: Callable[..., list[Parse]], *more: Any) -> Parses:
        for cost, end, tree in self._coordinated(at, item, more):
            yield cost, end, tree
            if (mark := self.words[end]) in (NOT_BOTH, OR_BOTH) and _offers_a_choice(tree):
                marked = (
                    tree._replace(connective="xor" if mark == NOT_BOTH else "or")
                    if isinstance(tree, Join)
                    else Join(mark, (tree,))
                )
                yield from ((cost, stop, marked) for stop in {end + 1, self.past(end + 1, ",")})

    @rule
    def _member(self, at: int, item: Callable[..., list[Parse]], more: tuple[Any, ...]) -> Parses:
        """One item, or a list that a word of its own opens."""
        yield from item(at, *more)
        if self.words[at] in _OPENERS:
            yield from self._opened(at, item, more)

    @rule
    def _opened(self, at: int, item: Callable[..., list[Parse]], more: tuple[Any, ...]) -> Parses:
        opener = self.words[at]
        for cost, end, pair in self._list(at + 1, item, more, _OPENERS[opener], opener == "neither"):
            tree = Not(pair) if opener == "neither" else Join("either", pair.parts) if opener == "either" else pair
            yield cost - 0.3 + 0.4 * (self.words[end] == "and" and opener != "both"), end, tree
            if opener == "either" and (mark := self.words[end]) in (NOT_BOTH, OR_BOTH):
                marked = Join("xor" if mark == NOT_BOTH else "or", pair.parts)
                yield from ((cost - 0.4, stop, marked) for stop in {end + 1, self.past(end + 1, ",")})

    @rule
    def _list(
        self, at: int, item: Callable[..., list[Parse]], more: tuple[Any, ...], connective: str, has_nor: bool
    ) -> Parses:
        """Two or more under one connective. "And" binds tighter than "or", so the members of an "or" may have it."""

        def members(start: int) -> list[Parse]:
            pairs = self._list(start, item, more, "and", False) if connective == "or" else ()
            return [
                *self._member(start, item, more),
                *((cost + 0.2 + 1.0 * ("," in self.words[start:end]), end, tree) for cost, end, tree in pairs),
            ]

        for cost, end, first in members(at):
            start = self.past(end, ",")
            word = self.words[start]
            is_joint = _JOINTS.get(word) == connective and (word != "nor" or has_nor)
            cost += 0.05 + 1.5 * (word == "while")
            for extra, stop, last in members(start + 1) if is_joint else ():
                yield cost + extra, stop, Join(connective, (first, last))
            for extra, stop, rest in (
                self._list(start + is_joint, item, more, connective, has_nor) if is_joint or start > end else ()
            ):
                yield cost + extra, stop, Join(connective, (first, *rest.parts))

    @rule
    def _coordinated(self, at: int, item: Callable[..., list[Parse]], more: tuple[Any, ...]) -> Parses:
        yield from self._member(at, item, more)
        yield from self._list(at, item, more, "and", False)
        for cost, end, choice in self._list(at, item, more, "or", False):
            yield cost, end, choice
            if self.says(end, ",", "and"):
                for extra, stop, rest in self._coordinated(end + 2, item, more):
                    yield cost + extra + 0.1, stop, Join("and", (choice, rest))
        for cost, end, first in self._member(at, item, more):
            if self.says(end, ",", "and"):
                for extra, stop, choice in self._list(end + 2, item, more, "or", False):
                    yield cost + extra + 0.1, stop, Join("and", (first, choice))

    @rule
    def _complement(self, at: int, objects: int) -> Parses:
        yield from super()._complement(at, objects)
        if self.words[at] in ("when", "that", "what", "how", "whether", "why"):  # "stays calm when things go wrong"
            end = next(
                place
                for place in range(at + 1, self.size + 1)
                if self.words[place] in _NEVER_STRAY - {"not", "he", "she", "they"}
            )
            is_of_others = self.says(at - 1, "others", "when", "they")
            cost = {"when": 0.0 if is_of_others else 3.5, "that": 2.0}.get(self.words[at], 1.5)
            yield cost, end, ((self.text(at, end),), 2)
        elif (
            objects
            and self.open[at]
            and entry(self.words[at]).verbs.get("base", (1,))[0] < 0.5
            and {"make", "makes", "help", "helps", "let", "lets"} & {*self.words[max(0, at - 4) : at]}
        ):
            yield 1.0, at + 1, ((self.words[at],), 0)  # "makes others smile"
        elif self.words[at] not in _NEVER_STRAY:
            yield STRAY_WORD + 2.0 * (self.words[at] in AUXILIARIES), at + 1, ((self.tokens[at].text,), 0)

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
            2.0 * self._continues_an_object(at)
            + 3.0 * is_a_verb
            + 0.8 * (self._may_be_a_verb(at) and not own.describes)
        )
        for cost, end, tree in super().after_is(at) if self.words[at] not in ("he", "she", "they") else ():
            if isinstance(tree, Verb) and tree.lemma != "be":
                cost += 1.0 * ("ing" in own.verbs and (own.adjective == 0 or own.verbs["ing"][0] > 0.5))
            elif isinstance(tree, Verb) and self.words[at - 1] in _JOINTS:  # "is made in Chile or the US"
                cost += 2.5 * (getattr(tree.parts[0], "det", "") in ("the", "name") and self._follows_a_name(at))
            if isinstance(tree, Not) and self._denies_a_pair(at, end, tree):
                cost -= 3.1
            if isinstance(tree, Not) and isinstance(tree.part, Join) and self.words[at + 1] not in _OPENERS:
                cost += 3.0 * any(isinstance(one, Not) for one in tree.part.parts)  # "is not tall or not slim"
            is_modal = self.words[at] in ("able", "unable") and getattr(tree, "lemma", "") == "be"
            yield cost + odd + 2.0 * is_modal, end, tree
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

    def _denies_a_pair(self, at: int, end: int, tree: Not) -> bool:
        """ "Is not tall and slim" is a little likelier to deny the pair, and leaves a doubt."""
        is_plain = {"both", "but", ",", "not", "never"}.isdisjoint(self.words[at + 1 : end])
        is_pair = isinstance(tree.part, Join) and tree.part.connective == "and"
        return is_pair and is_plain and self.words[at] == "not" and self.words[at - 1] != "either"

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
            yield cost + 0.6 * self._may_be_a_verb(at) + 2.5 * bool(hides_a_verb), end, words

    @rule
    def after(self, at: int, auxiliary: str) -> Parses:
        """ "Does research" is seldom an insistent "researches"."""
        insists = (
            auxiliary in ("do", "does", "did")
            and self.words[at - 1] == auxiliary
            and self.words[at] not in ("not", "never")
        )
        for cost, end, tree in super().after(at, auxiliary):
            is_pair = auxiliary == "can" and isinstance(tree, Not) and self._denies_a_pair(at, end, tree)
            yield cost + 1.5 * insists - 3.1 * is_pair, end, tree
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
            yield cost + 0.8 * shares + 1.5 * is_far + 4.0 * is_no_verb, end, tree

    @rule
    def _simple_statement(self, at: int) -> Parses:
        word = self.words[at]
        if word == "not" and self.words[at + 1].startswith(("all", "every")):
            yield from ((cost, end, Not(tree)) for cost, end, tree in self.clause(at + 1))
        elif word == "only":
            yield from ((cost, end, Join("only", (tree,))) for cost, end, tree in self.clause(at + 1))
        elif word == DENIED:
            for cost, end, tree in self.statement(at + 1):
                yield cost + 1.0 * (self.words[end] in _JOINTS), end, Not(tree)
        elif word == "there":
            start = self.past(self.past(at + 1, "does", "do", "is", "are", "was", "were"), "not")
            for cost, end, noun in self.noun(self.past(start, "exists", "exist"), SUBJECT):
                tree = Join("there", (noun,))
                yield cost, end, Not(tree) if self.words[start - 1] == "not" else tree
        elif word == "for":
            for cost, middle, noun in self.noun(at + 1, SUBJECT):
                is_bare = not noun.det and noun.number == PLURAL and self.says(middle, ",", "if")
                is_general = is_bare or noun.det in ("every", "any", "some")
                for extra, end, body in self.statement(self.past(middle, ",")) if is_general else ():
                    yield cost + extra + 2.0 * (end < self.size), end, Join("for", (noun, body))
        elif word in _IF:
            yield from self._conditional(at)
        else:
            yield from self.clause(at)
        if word in PREPOSITIONS and word != "for":  # "In 2016, Ann moved"
            for cost, middle, parts in self.complements(at, 2):
                for extra, end, tree in self.clause(middle + 1) if self.words[middle] == "," else ():
                    said = each_verb(tree.predicate, partial(_followed_by, parts))
                    yield cost + extra + 0.5, end, Clause(tree.subject, said)

    @rule
    def name(self, at: int) -> Parses:
        """A title may have small words inside: "Out of the Blue"."""
        yield from super().name(at)
        if self.words[at] == "the" and self.words[at + 1].isdigit():  # "the 1984 Games"
            for cost, end, name in super().name(at + 2):
                yield (
                    cost + 0.5,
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
                    1.2,
                    end,
                    Noun(at, "name", tuple(one.word for one in self.tokens[at:end]), ANY, self.text(at, end)),
                )

    def _conditional(self, at: int) -> Parses:
        for cost, middle, condition in self.statement(at + 1):
            start = self.past(self.past(middle, ","), "then")
            cost += 1.5 * (start == middle) + 2.0 * (
                self.words[start - 1] != "then" and self.words[start:].count("then") > self.words[start:].count("if")
            )
            for extra, end, conclusion in self.statement(start):
                # "If A then B and C" concludes both, unless C is a conditional of its own.
                is_cut_short = (
                    self.words[(joint := self.past(end, ","))] in _JOINTS and self.words[joint + 1] not in _IF
                )
                extra += 2.5 * (
                    isinstance(conclusion, Join)
                    and getattr(conclusion.parts[-1], "connective", "") == "if"
                    and conclusion.connective == "and"
                )
                tree = Join("if", (Not(condition) if self.words[at] == "unless" else condition, conclusion))
                yield cost + extra + 2.0 * is_cut_short + 0.5 * (self.words[end] == "iff"), end, tree

    @rule
    def statement(self, at: int) -> Parses:
        for cost, middle, first in self.joined(at, self._simple_statement):
            yield cost, middle, first
            start = self.past(middle, ",")
            is_only = self.says(start, "only", "if")
            if (word := self.words[start + is_only]) in _BETWEEN or word == "unless":
                for extra, end, second in self.statement(start + is_only + 1):
                    connective = "if" if is_only else _BETWEEN.get(word, "fi")
                    whole = Join(connective, (first, Not(second) if word == "unless" else second))
                    yield cost + extra + 0.3 * (self.words[at] in _IF), end, whole
                    for more, stop, other in self.statement(end + 2) if self.says(end, ",", "and") else ():
                        if getattr(other, "connective", "") == connective:  # "A if B, and C if D"
                            yield cost + extra + more - 0.5, stop, Join("and", (whole, other))
            if (
                self.says(start, "and", "vice", "versa")
                and isinstance(first, Join)
                and first.connective in ("if", "fi")
            ):
                yield cost - 3.0, start + 3, first._replace(connective="iff")
            if self.says(start, "and", "vice", "versa") and isinstance(first, Clause):
                yield cost - 3.0, start + 3, Join("and", (first, Join("only", (first,))))
            for extra, end, others in self.nouns(start + 1, AFTER_IS) if word == "except" else ():
                excepted = Clause(Noun(start, "pronoun", ("they",)), among(others))
                yield cost + extra, end, Join("fi", (first, Not(excepted)))
            other = self.past(start, "and", "but")
            if self.words[other] == "otherwise" and isinstance(first, Join) and first.connective == "if":
                for extra, end, second in self.statement(self.past(other + 1, ",")):
                    yield cost + extra - 2.0, end, Join("and", (first, Join("if", (Not(first.parts[0]), second))))
        yield from self._between_gerunds(at)

    def _between_gerunds(self, at: int) -> Parses:
        """ "Being kind means having friends", or "Ann being kind implies that she has friends"."""
        if at and not (self.words[0] == "for" and self.words[at - 1] == ","):
            return
        someone = Noun(at, "a", text="someone")
        named = [(self.past(end, "'s"), name) for _, end, name in self.name(at) if self.tokens[at].text.istitle()]
        for start, who in ((at, None), *named):
            for cost, middle, cause in self.joined(start, self.action, "ing"):
                for extra, end, (whose, effect) in self._effect(self.past(middle, ",")):
                    yield cost + extra - 2.0, end, Join("if", (Clause(who or whose or someone, cause), effect))
                for words, connective, is_denied in _BETWEEN_GERUNDS:
                    begin = middle + len(words)
                    for extra, end, said in self.joined(begin, self.action, "ing") if self.says(middle, *words) else ():
                        second = Clause(Noun(begin, "pronoun", ("they",)), Not(said) if is_denied else said)
                        yield cost + extra - 3.0, end, Join(connective, (Clause(who or someone, cause), second))
                        if is_denied and self.says(end, ",", "and", "one", "holds"):
                            yield cost + extra - 3.0, end + 4, Join("iff", (Clause(who or someone, cause), second))

    @rule
    def _effect(self, at: int) -> Parses:
        """With whoever it names."""
        at = self.past(at, "will", "can")
        word, they = self.words[at], Noun(at, "pronoun", ("they",))
        verb = next((lemma for _, lemma in entry(word).verbs.values()), "") if self.open[at] else ""
        is_enough = word == "is" and self.words[at + 1] in ("enough", "sufficient") and self.words[at + 2] == "for"
        if is_enough or verb in ("make", "allow", "enable", "lead", "cause", "help"):
            for cost, middle, who in self.owned(at + 1 + 2 * is_enough):
                acts = self.joined(self.past(middle, "to"), self.action, "base")
                for extra, end, said in (*acts, *(self.joined(middle, self.after_is) if verb == "make" else ())):
                    yield cost + extra, end, (None if who.det == "pronoun" else who, Clause(they, said))
        leads_to = (verb, self.words[at + 1]) in (("lead", "to"), ("result", "in"))
        if leads_to or word == IMPLIES or verb in ("mean", "require", "guarantee", "ensure", "imply", "bring"):
            start = at + 1 + leads_to
            for cost, end, said in self.joined(start, self.action, "ing"):
                yield cost, end, (None, Clause(they, said))
            for cost, end, noun in self.nouns(start, AFTER_IS):  # "leads to success"
                yield cost + 1.0, end, (None, Clause(they, Verb("have", (noun,))))
            for cost, end, said in self.statement(self.past(start, "that")):
                who = next((one.subject for one in leaves(said) if isinstance(one, Clause)), None)
                yield cost, end, (who if getattr(who, "det", "") == "name" else None, said)

    def whole(self, is_question: bool) -> list[tuple[float, Any]]:
        found = list(self.statement(0))
        if is_question:
            found += [parse for parse in self.question(0) if self.words[0] in AUXILIARIES and self.words[1] != "there"]
        return sorted(((cost, tree) for cost, end, tree in found if end == self.size), key=itemgetter(0))
