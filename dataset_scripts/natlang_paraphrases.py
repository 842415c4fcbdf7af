"""NatLang's training paraphrases with their logical forms, and new paraphrases spliced from them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from dataset_scripts.local_files import list_files
from deduction.errors import InputError
from deduction.generation.rich_english.editions import WIDE
from deduction.generation.rich_english.lexicon import PLAIN, gerund, is_held_out, past, plural, words_of
from deduction.sentences import split_sentences
from deduction.theory import IS, VARIABLE, Rule, literal

_ATTRIBUTE = re.compile(r'\("\w+" "is" "(\w+)" "\+"\)')
_WORD = re.compile(r"\b[a-z]{3,}\b(?!')")
_RARE = 12  # a word in more paraphrases than this is part of how they are built, and stays
_NEGATION = re.compile(r"\b(?:not?|never|without|impossible|cannot)\b|n't")  # half of a double one would mislead
_SUBJECT = re.compile(
    r"(?i:\b(?:people|persons?|folks?|individuals?|m[ae]n|ones?|those|you|\w+(?:one|body))\b)|.\b[A-Z]"
)
_CLASSES = ("adjective", "role", "thing", "stuff", "transitive", "intransitive")


class Paraphrase(NamedTuple):
    text: str
    name: str  # empty for a rule
    attributes: tuple[str, ...]  # a rule's conclusion is the last

    def rules(self) -> list[Rule]:
        literals = [literal(self.name or VARIABLE, IS, attribute) for attribute in self.attributes]
        return [Rule((), fact) for fact in literals] if self.name else [Rule(tuple(literals[:-1]), literals[-1])]

    def renamed(self, new: Mapping[str, str]) -> "Paraphrase":
        text = self.text
        places = [(*span, word) for word in (self.name, *self.attributes) if word for span in occurrences(word, text)]
        for start, end, word in sorted(set(places), reverse=True):
            text = text[:start] + (new[word].capitalize() if text[start].isupper() else new[word]) + text[end:]
        return Paraphrase(text, self.name and new[self.name], tuple(new[word] for word in self.attributes))

    def forms(self) -> list[dict[str, Any] | None]:
        """One for each sentence, or None where the mapping does not say what that sentence alone means."""
        sentences = split_sentences(self.text)
        if not self.name and len(sentences) > 1:
            return [None] * len(sentences)
        forms: list[dict[str, Any] | None] = []
        named = False
        for sentence in sentences:
            names = occurrences(self.name, sentence) if self.name else []
            claims = []
            for place, attribute in enumerate(self.attributes, 1):
                if spans := occurrences(attribute, sentence, len(sentences) == 1):
                    concludes = not self.name and place == len(self.attributes)
                    span = spans[-1 if concludes else 0]
                    subject: Any = "previous" if self.name else "variable"
                    if names:
                        subject = [max((name for name in names if name < span), default=names[0])]
                    role = "conclusion" if self.name or concludes else "condition"
                    claims.append({"role": role, "negated": False, "subject": subject, "predicate": [[*span, "word"]]})
            named = named or bool(names)
            forms.append({"claims": claims, "unsupported": None} if named or not self.name else None)
        return forms


def occurrences(word: str, sentence: str, must_be_there: bool = True) -> list[tuple[int, int]]:
    found = [match.span() for match in re.finditer(rf"\b{word}\b", sentence, re.IGNORECASE)]
    proper = [span for span in found if not sentence.startswith(" of ", span[1])]  # not "a kind of"
    return proper or (found if must_be_there else [])


def read_paraphrases(path: str | None) -> dict[str, Paraphrase]:
    """One paraphrase for each of the crowdworkers' templates, by the template's id."""
    files = [file for name, file in list_files(path).items() if name.endswith("train-mappings.tsv")] if path else []
    if not files:
        raise InputError(
            f"natlang_recombined needs turk-questions-train-mappings.tsv, from GitHub's swarnaHub/PRover, and "
            f"{path + ' has none' if path else 'was given no folder'}; write natlang_recombined@FOLDER"
        )
    paraphrases: dict[str, Paraphrase] = {}
    with files[0].open() as stream:
        for number, line in enumerate(stream, 1):
            cells = line.decode(errors="replace").rstrip("\r\n").split("\t")
            if number == 1 or not line.strip():
                continue
            attributes = tuple(_ATTRIBUTE.findall(cells[7])) if len(cells) > 7 else ()
            if not attributes or not re.fullmatch(r"\w*", cells[3]) or bool(cells[3]) == ("->" in cells[7]):
                raise InputError(
                    f"{files[0].name}, line {number}: not a paraphrase with its triples or rule; restore it"
                )
            paraphrases.setdefault(cells[2], Paraphrase(" ".join(cells[4].split()), cells[3], attributes))
    return paraphrases


def _segments(paraphrase: Paraphrase) -> list[str]:
    """The text around the attributes. Empty unless each occurs once, and a rule's conclusion is the last."""
    found = [occurrences(word, paraphrase.text) for word in paraphrase.attributes]
    if any(len(spans) != 1 for spans in found):
        return []
    spans = sorted(span for (span,) in found)
    if not paraphrase.name and (spans[-1] != found[-1][0] or len(split_sentences(paraphrase.text)) > 1):
        return []
    edges = [0, *(edge for span in spans for edge in span), len(paraphrase.text)]
    return [paraphrase.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _has_subject(paraphrase: Paraphrase, segments: list[str]) -> bool:
    """Halves fit if the subject is in one of them, and not in both or neither."""
    text = " ".join(segments)
    return paraphrase.name in text if paraphrase.name else bool(_SUBJECT.search(text))


class Splicer:
    """Joins the start of a paraphrase to the end of another at an attribute, replaces rare words, and adds filler.

    NatLang has only 1,099 paraphrases, which a reader would otherwise learn by heart.
    """

    def __init__(self, paraphrases: Sequence[Paraphrase]) -> None:
        usable = [each for each in paraphrases if not _NEGATION.search(each.text)]
        self._segments = {each: segments for each in usable if (segments := _segments(each))}
        self._partners = [[each for each in self._segments if bool(each.name) == is_fact] for is_fact in (False, True)]
        self._attributes = sorted({word for each in paraphrases for word in each.attributes})
        counts = Counter(word for each in paraphrases for word in set(_WORD.findall(each.text)))
        self._kept = {word for word in counts if counts[word] > _RARE} | {*self._attributes}
        self._filler = [run for each in usable for run in self._runs(each)]
        self._words = {
            name: [word for word in sorted(words_of(name) - {*PLAIN["adjective"]}) if not is_held_out(word, WIDE)]
            for name in _CLASSES
        }

    def __call__(self, rng: Random, paraphrase: Paraphrase) -> Paraphrase:
        if paraphrase in self._segments and rng.random() < 0.8:
            paraphrase = self._crossed(rng, paraphrase, rng.choice(self._partners[bool(paraphrase.name)]))
        share = rng.choice((0, 0.3, 0.6))

        def replaced(word: re.Match[str]) -> str:
            return word[0] if word[0] in self._kept or rng.random() >= share else self._like(rng, word[0])

        if self._filler and rng.random() < 0.55:
            paraphrase = self._padded(rng, paraphrase)
        return paraphrase._replace(text=_WORD.sub(replaced, paraphrase.text))

    def _runs(self, paraphrase: Paraphrase) -> list[list[str]]:
        """Its stretches of two or more small words with no attribute."""
        runs = re.split(rf"[^a-z' ]\w*|\b(?:{'|'.join(self._attributes)})\b", paraphrase.text)
        return [words for run in runs if len(words := run.split()) > 1 and not words[0].startswith("'")]

    def _padded(self, rng: Random, paraphrase: Paraphrase) -> Paraphrase:
        """With words from other paraphrases put in, since nothing around the attributes changes the mapping."""
        words = paraphrase.text.split()
        for _ in range(rng.choice((1, 1, 2, 3))):
            run = rng.choice(self._filler)
            start = rng.choice((0, rng.randrange(len(run) - 1)))
            run = run[start : start + rng.randint(2, 8)]
            place = rng.randint(1, len(words)) if rng.random() < 0.75 else len(words)
            if words[place - 1].endswith((".", "!")):
                words[place - 1], run = words[place - 1][:-1], [*run[:-1], run[-1] + words[place - 1][-1]]
            words[place:place] = run
        padded = paraphrase._replace(text=" ".join(words))
        same_sentences = len(split_sentences(padded.text)) == len(split_sentences(paraphrase.text))
        return padded if same_sentences and _segments(padded) else paraphrase

    def _crossed(self, rng: Random, first: Paraphrase, second: Paraphrase) -> Paraphrase:
        start, end = self._segments[first], self._segments[second]
        last = 0 if first.name else 1  # a rule's conclusion comes from the second
        cut = rng.randint(1, len(start) - 1 - last)
        fitting = [
            at for at in range(1, len(end) - last) if _has_subject(second, end[:at]) == _has_subject(first, start[:cut])
        ]
        if not fitting:
            return first
        segments = start[:cut] + [text.replace(second.name, first.name) for text in end[rng.choice(fitting) :]]
        if len(segments) > min(6, len(self._attributes) + 1):
            return first
        words = rng.sample(self._attributes, len(segments) - 1)
        text = "".join(before + word for before, word in zip(segments, [*words, ""], strict=True))
        text = text[0].upper() + text[1:]
        crossed = Paraphrase(text, first.name, tuple(words))
        stray = any(occurrences(word, text, False) for word in self._attributes if word not in words)
        return crossed if _segments(crossed) and first.name in split_sentences(text)[0] and not stray else first

    def _like(self, rng: Random, word: str) -> str:
        """Another word that could stand there."""
        if word.endswith(("ing", "ed")):
            verb = rng.choice(self._words["transitive"])
            return gerund(verb) if word.endswith("ing") else past(verb)
        if word.endswith("ly"):
            return rng.choice(self._words["adjective"]) + "ly"
        for base in (word, word.removesuffix("s")):
            if classes := [name for name in _CLASSES if base in words_of(name)]:
                new = rng.choice(self._words[rng.choice(classes)])
                return new if base == word else "goes" if new == "go" else plural(new)
        return rng.choice(self._words[rng.choice(_CLASSES)]) if rng.random() < 0.3 else word
