"""Where the model's sentences and words lie in the user's text, in which an identifier is read as one word."""

import hashlib
import re
import string
from bisect import bisect_right
from functools import lru_cache
from typing import Any, NamedTuple

from .errors import ModelInputError, check_limit
from .fc_words import begins_word
from .theory_batch import SENTENCE_END, check_sizes, check_words

MAX_CHARACTERS = 1_000_000
_PLAIN = (string.ascii_letters + " \n,.'?").encode()
_INNER_MARK = re.compile(r"[.']\w(?:(?<=\.\w)|\w\w)")
_RUN = re.compile(r"\b[OoDdLl]'\w{3,}|(?<![\w@/\\])(?:[/\\@.](?=\w))?\w(?:[\w@/\\.:+#-]*[\w+#])?")
_IDENTIFIER = re.compile(r"['@_\\]|^[/.]|[^\W\d].*(?:[\d+#]|-\w$)|\w\w[.:]\w*[^\W\d]|[^\W\d]/.*/")
_MODAL = re.compile(r" (?:be|not|have|I|we|you|they|he|she|it|the|an?)\b")
_SAYS_OF_A_NAME = re.compile(r"'s| (?:is|has|can|does|and)\b")
_LETTERS = "bcdfghjklmnpqrtv"


@lru_cache(maxsize=2**12)
def _stand_in(name: str) -> str:
    """A name that no text has, with no ending to split off. It does not depend on the text around it."""
    digest = hashlib.blake2b(name.lower().encode(errors="replace"), digest_size=7).hexdigest()
    return "Z" + "".join(_LETTERS[int(digit, 16)] for digit in digest) + "ok"


def _is_name(text: str, start: int, end: int) -> bool:
    """Of a "Will" or a "May"."""
    if _SAYS_OF_A_NAME.match(text, end):
        return True
    before, after = text[max(0, start - 40) : start].split(), text[end : end + 400]
    if not before or before[-1][-1] in ".!?" or text[start - 1] == "\n":
        return not _MODAL.match(after) and not re.match(r"[^.!\n]*\?", after)
    return before[-1].islower() or before[-1] in ("Is", "Does", "Can", "If") or not after[1:2].isupper()


def _word_for(run: re.Match[str]) -> str:
    """A stand-in for a name that the reader would cut up or take for a verb, and any other as it is."""
    name = run[0]
    is_one_stem = name.isalpha() or (name.isalnum() and name[-1].isdigit())
    is_identifier = not is_one_stem and len(name) < 300 and _IDENTIFIER.search(name)
    return _stand_in(name) if is_identifier or (name in ("Will", "May") and _is_name(run.string, *run.span())) else name


def with_stand_ins(text: str) -> str:
    has_signs = not text.isascii() or text.encode().translate(None, _PLAIN) or _INNER_MARK.search(text)
    return _RUN.sub(_word_for, text) if has_signs or "Will" in text or "May" in text else text


class Located(NamedTuple):
    tokens: list[int]
    words: list[tuple[int, int]]  # the start and end of each, in characters
    end: int  # after the closing punctuation


def locate(tokenizer: Any, text: str, whole: bool = False) -> list[Located]:
    """The sentences of `text`. With `whole`, all of it is one sentence, as a question is."""
    backend = tokenizer.backend_tokenizer
    # The wrapper leaves the settings of its last call on the backend.
    backend.no_padding()
    backend.no_truncation()
    backend.encode_special_tokens = True
    encoding = backend.encode(text, add_special_tokens=False)
    sentences: list[Located] = []
    tokens: list[int] = []
    words: list[tuple[int, int]] = []
    for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
        if token != SENTENCE_END:
            if tokens and not begins_word(token):
                start = words.pop()[0]
            tokens.append(token)
            words.append((start, end))
        elif tokens and not whole:
            sentences.append(Located(tokens, words, words[-1][1] if text[end - 1].isspace() else end))
            tokens, words = [], []
    return [*sentences, Located(tokens, words, len(text.rstrip()))] if tokens else sentences


def _locate_with_stand_ins(tokenizer: Any, text: str, whole: bool = False) -> list[Located]:
    """The tokens have a stand-in for each identifier, and the places are those in `text`."""
    if (replaced := with_stand_ins(text)) == text:
        return locate(tokenizer, text, whole)
    ends, shifts = [], [0]
    for run in _RUN.finditer(text):
        shifts.append(shifts[-1] + len(run[0]) - len(_word_for(run)))
        ends.append(run.end() - shifts[-1])

    def place(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset)]

    return [
        Located(tokens, [(place(start), place(end)) for start, end in words], place(last))
        for tokens, words, last in locate(tokenizer, replaced, whole)
    ]


def locate_all(tokenizer: Any, context: str, questions: list[str]) -> tuple[list[Located], list[Located]]:
    """The context's sentences and the questions, within the limits that `forward` has."""
    for text in (context, *questions):
        if not isinstance(text, str):
            raise ModelInputError(f"a context or question is a {type(text).__name__}; give it as one string")
        check_limit("text", len(text), "characters", MAX_CHARACTERS)
        if not text.isascii() and text.encode(errors="replace").decode() != text:
            raise ModelInputError(f"the text that starts {text[:40]!r} is not valid Unicode; give it as UTF-8")
        check_words(text)
    # Counted by the normaliser's first step alone, since tokenising that much text would take seconds.
    lines = tokenizer.backend_tokenizer.normalizer[0].normalize_str(context).split("\n")
    check_sizes(sum(bool(line.strip()) for line in lines), max(len(line.split()) for line in lines))
    sentences = _locate_with_stand_ins(tokenizer, context)
    asked = [sentence for question in questions for sentence in _locate_with_stand_ins(tokenizer, question, True)]
    if not sentences:
        raise ModelInputError("the context is empty; give at least one fact or rule")
    if len(asked) < len(questions):
        raise ModelInputError("a question is empty; give a statement such as 'Bob is kind.'")
    check_sizes(len(sentences), max(len(sentence.tokens) for sentence in sentences + asked))
    return sentences, asked
