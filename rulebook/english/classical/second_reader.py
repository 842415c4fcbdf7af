"""Where the grammar fails, a learned reader may put a sentence into plainer English, which the grammar then reads."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from deduction.layout import Document
from deduction.logic import Logic
from rulebook.english.classical.premises import FORCED, Text, keys_of, parse
from rulebook.english.reader import Paraphraser

# It was trained on plain rules, and would lose these.
_CLASSICAL = re.compile(
    r"(?i)\b(?:n?either|n?or|both|only|^some\b|not (?:all|every\w*)|there (?:is|are|exists?)|implies|the case)\b"
)
_LEAST_CONFIDENCE, _SURE = 0.5, 0.8
_BETTER = 0.6


class Statement(NamedTuple):
    sentence: int  # an index into the document's sentences
    text: str
    confidence: float = 1.0
    doubt: str = ""


def _misfits(statements: Sequence[Statement]) -> int:
    """A text that is read well repeats its phrases."""
    parses = Text([one.text for one in statements]).parses
    uses = Counter(key for one in parses for key in keys_of(one.tree))
    return sum(count == 1 for count in uses.values()) + 5 * sum(one.tree is None for one in parses)


def statements_of(
    document: Document, logic: Logic, paraphrase: Paraphraser | None = None, trusted: bool = False
) -> list[Statement]:
    own = [Statement(*pair) for pair in document.statements]
    is_plain = [not _CLASSICAL.search(one.text) for one in own]
    parses = [parse(one.text) for one in own]
    failed = [plain and (one.tree is None or one.doubt == FORCED) for plain, one in zip(is_plain, parses, strict=True)]
    is_wordy = logic == "open" and any(one.hides or one.doubt for one in parses)
    if paraphrase is None or not (trusted or is_wordy or any(failed)):
        return own
    plainer = paraphrase(document)

    def replaced(wanted: Sequence[bool], is_sure: bool) -> list[Statement]:
        found = []
        for one, is_wanted, (texts, confidence) in zip(own, wanted, plainer, strict=True):
            doubt = (
                "" if is_sure and confidence >= _SURE else "it is beyond the grammar, and the learned reader guessed"
            )
            is_taken = is_wanted and texts and (is_sure or confidence >= _LEAST_CONFIDENCE)
            found += [Statement(one.sentence, text, confidence, doubt) for text in texts] if is_taken else [one]
        return found

    if trusted:
        return replaced(is_plain, is_sure=True)
    whole = replaced([plain or logic == "open" for plain in is_plain], is_sure=True)
    patched = replaced([plain and one.tree is None for plain, one in zip(is_plain, parses, strict=True)], is_sure=False)
    return whole if _misfits(whole) < _BETTER * _misfits(patched) else patched
