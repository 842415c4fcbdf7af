"""IMA-WM's answers: its evidence in the user's words, and the signs in its wiring that it has misread something."""

import inspect
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby
from typing import Any

import numpy as np
import torch
from tokenizers import PreTokenizedString

from deduction.answers import Answer, Step
from deduction.layout import Document
from deduction.layout.meaning import MOST_SHOWN
from deduction.layout.page import quoted
from ima.answering.answers import network_finding
from ima.answering.memory_evidence import FAINT, Cell, Link, Trace, Use, has_variable, links_by_sentence
from ima.inference.prediction import evaluating
from modeling_ima.fc_evidence import UNSURE_BELOW
from modeling_ima.spelling import stem_of
from modeling_ima.theory_batch import SENTENCE_END, SPECIAL_TOKENS, read_theories
from modeling_ima.typed_text import untyped
from modeling_ima.wm_sentences import VERBS

_PROBE = "Bob is big."  # channels have no fixed meaning, so how this question reads them tells "big" from "not big"
_NEGATIONS = {"not", "n't", "n’t", "no", "cannot"}
_EVERY = re.compile(r"(?i)\b(?:every\w*|any\w*|all|each|people|things)\b")
_NO_ANSWER = {
    "unread": "was not read as one yes-or-no question about someone who is named",
    "undetermined": 'hangs on rules that undo each other in a loop through "not", so the memory does not settle',
}

Span = tuple[int, int]


def memory_answers(model: Any, tokenizer: Any, document: Document, questions: list[str]) -> list[Answer]:
    with evaluating(model):
        explainer = _Explainer(model, tokenizer, document, questions)
        return [explainer.answer(row, question) for row, question in enumerate(questions)]


def _word_spans(tokenizer: Any, text: str) -> list[list[Span]]:
    """Where each word of each sentence stands. Tokens' offsets will not do, as they are wrong for spelled bytes."""
    backend, words = tokenizer.backend_tokenizer, PreTokenizedString(untyped(text))
    words.normalize(backend.normalizer.normalize)
    backend.pre_tokenizer.pre_tokenize(words)
    runs = groupby(words.get_splits("original", "char"), key=lambda word: word[0] == SPECIAL_TOKENS[SENTENCE_END])
    return [[span for _, span, _ in run] for is_end, run in runs if not is_end]


class _Explainer:
    def __init__(self, model: Any, tokenizer: Any, document: Document, questions: list[str]) -> None:
        asked = [*questions, _PROBE]
        encoded = [tokenizer(texts, padding=True, return_tensors="pt") for texts in ([document.text], asked)]
        context_ids, question_ids = (model.read_words(texts["input_ids"]) for texts in encoded)
        sentences = model.sentences(read_theories(context_ids, question_ids, torch.zeros(len(asked), dtype=torch.long)))
        roles, _ = model.roles(sentences.shapes)
        own_code: Any = inspect.getmodule(model.roles)  # a checkpoint may carry it
        wiring = own_code.wire(sentences.to(model.device), roles, model.config.pooling)
        memories = surely, maybe = wiring.settle()
        self.logits, self.other_logits = (torch.nn.functional.pad(wiring.ask(memory), (1, 0)) for memory in memories)

        spans = _word_spans(tokenizer, document.text)
        starts = list(accumulate(len(statement) + 1 for _, statement in document.statements))
        numbers = [document.statements[bisect_right(starts, words[0][0])][0] for words in spans]
        self.document, self.numbers = document, numbers
        self.words = [[document.text[slice(*span)] for span in words] for words in spans]
        spans += [[span for words in _word_spans(tokenizer, question) for span in words] for question in asked]
        wording = partial(_wording, sentences, [document.text] * len(numbers) + asked, spans)
        self.trace = Trace(wiring, surely, maybe, wording)
        self.asked = links_by_sentence(wiring.questions, lambda row, *words: wording(len(numbers) + row, *words))
        self.channels, probe = model.config.num_channels, self.asked[len(questions)]
        self.probe = self._by_verb(probe[-1].reads[0])[1] if probe else np.zeros(self.channels)
        self.probe_bias = float(wiring.question_bias[-1, 0]) if probe else 0.0
        stated = [link for links in self.trace.links.values() for link in links]
        self._written_keys = {link.key for link in stated if link.writes.any()}
        self._by_last_word = defaultdict(list)
        for link in stated:
            self._by_last_word[_stems(link.phrase)[-1]].append(link)
        self.names: dict[int, str] = {link.named: link.name for link in reversed(stated) if link.named}
        self.context, self.doubts = document.text.lower(), list(dict.fromkeys(self._left_out()))
        if more := len(self.doubts[MOST_SHOWN:]):
            self.doubts[MOST_SHOWN:] = [f"{more:,} more sentences were left out"]

    def _doubt(self, row: int, reason: str) -> str:
        return str(self.document.doubt(self.numbers[row], reason))

    def _left_out(self) -> Iterator[str]:
        for row, words in enumerate(self.words):
            # With two labels a denial rightly writes nothing, since what is not written is false.
            is_denial = len(self.logits[0]) == 2 and not _NEGATIONS.isdisjoint(map(str.lower, words))
            links = self.trace.links[row]
            if not links or not (is_denial or any(link.writes.any() for link in links)):
                yield self._doubt(row, "was left out: the network found nothing that it concludes")
            elif all(link.named is None and link.writes.any() for link in links) and not _EVERY.search(" ".join(words)):
                yield self._doubt(row, "was read as about everyone; name whom it is about")

    def answer(self, row: int, question: str) -> Answer:
        label = int(self.logits[row].argmax())
        is_settled = label == int(self.other_logits[row].argmax())
        chances = (self.logits[row] * is_settled).softmax(0).tolist()
        answer = partial(Answer, question, probability=chances[1], answerer="ima-wm")
        readings = [] if re.search(r"(?i)\bor\b", question) else self._readings(row, label)
        if not is_settled or not readings:
            status = "unread" if is_settled else "undetermined"
            warning = f"the question {quoted(question)} {_NO_ANSWER[status]}"
            return answer(None, status, warnings=(*self.doubts, warning))

        name = readings[0][0].name
        cells = [cell for _, cells in readings for cell in cells]
        uses = list(self.trace.evidence(cells))
        proof = tuple(dict.fromkeys(self._step(use, name or "X") for use in uses))
        closed_status = "proved" if all(self.trace.is_written[cell] for cell in cells) else "unprovable"
        status = closed_status if len(chances) == 2 else ("denied", "proved", "unknown")[label]
        warnings = [*self.doubts, *dict.fromkeys(doubt for use in uses for doubt in self._doubts_about(use))]
        if not name or not re.search(rf"(?<!\w){re.escape(name.lower())}(?!\w)", self.context):
            warnings.append(f"the question {quoted(question)} was read as about no one whom the context mentions")
        warnings += self._overlaps([link for link, _ in readings] + [link for use in uses for link in use.fails_on])
        if chances[label] < UNSURE_BELOW:
            warnings.append(f"the network is unsure how to read the question {quoted(question)}")
        return answer((False, True, None)[label], status, proof, tuple(warnings))

    def _overlaps(self, needed: list[Link]) -> Iterator[str]:
        """A phrase that nothing writes may end in another, as "large bird" does in "bird"."""
        for link in (link for link in needed if link.key not in self._written_keys):
            for other in self._by_last_word[_stems(link.phrase)[-1]]:
                shorter, longer = sorted([_stems(link.phrase), _stems(other.phrase)], key=len)
                if shorter != longer and longer[-len(shorter) :] == shorter:
                    reason = f'has "{other.phrase}", which IMA-WM never takes for "{link.phrase}"'
                    yield self._doubt(other.sentence, reason)
                    break

    def _doubts_about(self, use: Use) -> Iterator[str]:
        if self.trace.is_close[use.link.sentence, use.binding]:
            yield self._doubt(use.link.sentence, "may be misread: the network is unsure whether it applies")
        for denial in () if use.fails_on else self.trace.denials(use):
            yield self._doubt(denial, "may deny a step of the proof, but IMA-WM knows no exceptions or contradictions")

    def _readings(self, row: int, label: int) -> list[tuple[Link, list[Cell]]]:
        """The question's links that give it this label, with their cells; or none, if it cannot be trusted."""
        readings = []
        for link in self.asked[row]:
            reads = np.pad(link.reads, ((1, 0), (0, 0)))
            weights = (reads[label] - reads).sum(0) / (len(reads) - 1)  # over the mean of the other labels
            gain, cells = self.trace.support(link.key, link.binding(0), weights)
            loss, _ = self.trace.support(link.key, link.binding(0), -weights)
            everyones = self.trace.is_written[link.key]
            is_outvoted = loss - gain > FAINT  # "Bob is big and red" is not for a sum to decide
            depends_on_whom = not link.name and (everyones != everyones[:, :1]).any()
            if is_outvoted or depends_on_whom:
                return []
            if gain > FAINT:
                readings.append((link, cells))
        return readings

    def _by_verb(self, weights: np.ndarray) -> tuple[str, np.ndarray]:
        """The verb whose channels have these weights, and those channels' weights."""
        rows = weights.reshape(-1, self.channels)
        verb = int(abs(rows).sum(1).argmax())
        return list(VERBS)[verb], rows[verb]

    def _predicate(self, link: Link) -> str:
        """The phrase, after its verb, and after "not" if it concludes or asks for what would make the probe false."""
        verb, weights = self._by_verb(link.writes if link.writes.any() else link.reads)
        denies = weights @ self.probe + (self.probe_bias if link.writes.any() else 0) < 0
        phrase = link.phrase.removeprefix("with ") if verb == "has" else link.phrase
        return " ".join(filter(None, ["not" if denies else "", verb, phrase]))

    def _step(self, use: Use, stranger: str) -> Step:
        involved = [use.link, *use.fails_on] if use.fails_on else self.trace.links[use.link.sentence]
        entity = self.names.get(use.binding, stranger) if has_variable(involved) else None

        def claim(link: Link) -> str:
            return f"{self._predicate(link)}({link.name or entity or 'X'})"

        concludes, failed = claim(use.link), " or ".join(map(claim, use.fails_on)) or None
        number, finding = self.numbers[use.link.sentence], network_finding(concludes, failed)
        return Step.citing(self.document, number, finding, entity=entity, concludes=concludes, failed=failed)


def _stems(phrase: str) -> list[str]:
    return [stem_of(word) for word in phrase.lower().split()]


def _wording(
    sentences: Any, texts: list[str], spans: list[list[Span]], row: int, place: int, length: int, target: int
) -> tuple[str, str]:
    text, words, stems, names = texts[row], spans[row], sentences.stems[row].tolist(), sentences.names[row].tolist()
    first = [earlier for earlier in range(place + 1) if stems[earlier]][-1 - length]
    phrase = text[words[first][0] : words[place][1]]
    name_start = max((earlier + 1 for earlier in range(target) if not names[earlier]), default=0)
    name = text[words[name_start][0] : words[target][1]]
    return phrase[0].lower() + phrase[1:] if first == 0 else phrase, name
