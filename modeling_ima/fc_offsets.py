"""Where the model's sentences and words lie in the user's text."""

from bisect import bisect_right
from typing import Any, NamedTuple

from .errors import ModelInputError
from .fc_names import stand_ins, with_stand_ins
from .fc_words import begins_word
from .theory_batch import SENTENCE_END, check_sizes, check_words

MAX_CHARACTERS = 1_000_000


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
    ends, shifts = [], [0]
    for start, end, word in stand_ins(text):
        shifts.append(shifts[-1] + end - start - len(word))
        ends.append(end - shifts[-1])
    if not ends:
        return locate(tokenizer, text, whole)

    def place(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset)]

    return [
        Located(tokens, [(place(start), place(end)) for start, end in words], place(last))
        for tokens, words, last in locate(tokenizer, with_stand_ins(text), whole)
    ]


def locate_all(tokenizer: Any, context: str, questions: list[str]) -> tuple[list[Located], list[Located]]:
    """The context's sentences and the questions, within the limits that `forward` has."""
    for text in (context, *questions):
        if not isinstance(text, str):
            raise ModelInputError(f"a context or question is a {type(text).__name__}; give it as one string")
        if len(text) > MAX_CHARACTERS:
            raise ModelInputError(
                f"a text has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}; split it"
            )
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
