"""New paraphrases from old. NatLang has only 1,099, which a reader would otherwise learn by heart."""

import re
from collections import Counter
from collections.abc import Sequence
from random import Random

from dataset_scripts.natlang_paraphrases import Paraphrase, occurrences
from deduction.generation.rich_english.editions import WIDE
from deduction.generation.rich_english.lexicon import PLAIN, gerund, is_held_out, past, plural, words_of
from deduction.sentences import split_sentences

_WORD = re.compile(r"\b[a-z]{3,}\b(?!')")
_RARE = 12  # a word in more paraphrases than this is part of how they are built, and stays
_NEGATION = re.compile(r"\b(?:not?|never|without|impossible|cannot)\b|n't")  # half of a double one would mislead
_SUBJECT = re.compile(
    r"(?i:\b(?:people|persons?|folks?|individuals?|m[ae]n|ones?|those|you|\w+(?:one|body))\b)|.\b[A-Z]"
)
_CLASSES = ("adjective", "role", "thing", "stuff", "transitive", "intransitive")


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
    """Joins the start of a paraphrase to the end of another at an attribute, replaces rare words, and adds chatter."""

    def __init__(self, paraphrases: Sequence[Paraphrase]) -> None:
        usable = [one for one in paraphrases if not _NEGATION.search(one.text)]
        self._segments = {one: segments for one in usable if (segments := _segments(one))}
        self._partners = [[one for one in self._segments if bool(one.name) == is_fact] for is_fact in (False, True)]
        self._attributes = sorted({word for one in paraphrases for word in one.attributes})
        counts = Counter(word for one in paraphrases for word in set(_WORD.findall(one.text)))
        self._kept = {word for word in counts if counts[word] > _RARE} | {*self._attributes}
        self._chatter = [run for one in usable for run in self._runs(one)]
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

        if self._chatter and rng.random() < 0.55:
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
            run = rng.choice(self._chatter)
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
