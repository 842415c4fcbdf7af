"""The step's calls, and the test by which clean text skips its stages."""

import re
import string
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from deduction.errors import InputError
from deduction.layout.page import Doubt, Page, Sentence
from deduction.layout.text.spelling import NO_APOSTROPHE
from deduction.sentences import sentence_spans, split_sentences

MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_WORD_CHARACTERS = 5_000

_PLAIN = (string.ascii_letters + " ,.'-").encode()
_ASKS = ("Is ", "Are ", "Does ", "Can ", "Was ", "Did ")
_SIGNS = ("Unless", "Except", "Provid", "Only if", "As long as", "REM ", "TODO", "following", "below", "of these")
_ODD_MARK = re.compile(r"['-](?:(?<![A-Za-z].)|(?![A-Za-z]))")
_BEFORE_LONE_T = re.compile(r"n(?:[ ,]t\b|'t(?:(?<=ain't)|(?<= n't))|t(?<='nt))")  # "aren t", "ain't", "is'nt"
_ODD_STOP = re.compile(
    r"\.(?:(?<=\b\w\.)|(?<=\b[SD][tr]\.)|(?<=\b[ivxIVX]{2}\.)|(?<=\b[ivxIVX]{3}\.)"
    r"|[^ \n]|\s+(?:[^A-Z\s]|(?:Is|Are|Does|Can|Was|Did) ))"
)


@dataclass(frozen=True)
class Document:
    """A text's sentences in order. `doubts` names all that was left out or guessed at, but for comments and titles."""

    sentences: tuple[Sentence, ...]
    doubts: tuple[Doubt, ...] = ()
    titles: tuple[Doubt, ...] = ()  # lines that only looked like titles: doubts, if their words are used elsewhere
    headings: tuple[Doubt, ...] = ()  # every title: doubts, if they name a time or a kind

    @cached_property
    def statements(self) -> list[tuple[int, str]]:
        """Each statement, after the index of its sentence."""
        return [(index, one) for index, sentence in enumerate(self.sentences) for one in sentence.statements]

    @cached_property
    def text(self) -> str:
        """What a tokenizer should get. `split_sentences` cuts it into the statements."""
        statements = [statement for _, statement in self.statements]
        return text if split_sentences(text := " ".join(statements)) == statements else "\n".join(statements)

    def doubt(self, sentence: int, reason: str) -> Doubt:
        return Doubt(self.sentences[sentence].line, self.sentences[sentence].text, reason)

    def refuse_if_empty(self) -> None:
        if not self.sentences:
            why = f": {self.doubts[0]}" if self.doubts else ", but for any titles and comments; give a fact or a rule"
            raise InputError(f"the context is empty{why}")


def check_text(text: object, kind: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"the {kind} is of type {type(text).__name__}; give it as one string")
    if (size := len(text)) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"the {kind} has {size:,} characters, over the limit of {MAX_DOCUMENT_CHARACTERS:,}; split it")
    if size > MAX_WORD_CHARACTERS and len(word := max(text.split(), key=len, default="")) > MAX_WORD_CHARACTERS:
        where = f"{len(word):,} characters on line {Page(text).line(text.index(word))}, {word[:20]!r}..."
        raise InputError(f"the {kind} has a word of {where}, over the limit of {MAX_WORD_CHARACTERS:,}; remove it")
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError(f"the {kind} that starts {text[:40]!r} is not valid Unicode; give it as UTF-8")
    return text


def listed(texts: Any, kind: str) -> list[str]:
    """One string, or any number of them in order."""
    is_sequence = isinstance(texts, Iterable) and not isinstance(texts, str | bytes | Mapping | Set)
    found = list(texts) if is_sequence and getattr(texts, "ndim", 1) != 0 else [texts]
    if not {*map(type, found)} <= {str}:
        for number, text in enumerate(found, 1):
            if not isinstance(text, str):
                name = f"{kind} {number}" if found[1:] else f"the {kind}"
                raise InputError(f"{name} is of type {type(text).__name__}; {kind}s must be strings, or a list of them")
    return found


def is_clean(text: str) -> bool:
    """Whether it is plain sentences with full stops and nothing else, as the public datasets are. It errs on no."""
    return _is_plain(text) and not text.startswith(_ASKS)


def _is_plain(text: str) -> bool:
    if not text.isascii() or text[-2:].rstrip()[-1:] != "." or text[0] == ".":
        return False
    if (rest := text.encode().translate(None, _PLAIN)) and len(rest) != text.count(".\n"):
        return False
    if _BEFORE_LONE_T.search(text) or ("nt " in text and NO_APOSTROPHE.search(text)) or _ODD_STOP.search(text):
        return False
    return not (any(sign in text for sign in _SIGNS) or (("'" in text or "-" in text) and _ODD_MARK.search(text)))


def read_document(text: str) -> Document:
    """The sentences of a text, whatever its wrapping, numbering, lists, comments and spelling of characters."""
    page = Page(check_text(text, "context"))
    if is_clean(text):
        return Document(tuple(Sentence(text[a:b], page.line(a), (text[a:b],)) for a, b in sentence_spans(text)))
    from deduction.layout.stages import lay_out_document  # its many patterns would slow the start of `ima prove`

    lay_out_document(page)
    return Document(tuple(page.sentences), tuple(sorted({*page.doubts})), tuple(page.titles), tuple(page.headings))


def plain_text(text: str, doubts: list[Doubt] | None = None) -> str:
    """`read_document(text).text`, or clean text itself at almost no cost. Its doubts are added to `doubts`."""
    if is_clean(check_text(text, "context")):
        return text
    document = read_document(text)
    if doubts is not None:
        doubts += document.doubts
    return document.text


def plain_question(text: str, doubts: list[Doubt] | None = None) -> str:
    """A question as one plain sentence. If it has several they stay, and that is added to `doubts`."""
    if isinstance(text, str) and len(text) < 200 and _is_plain_question(text):
        return text
    from deduction.layout.stages import lay_out_question

    plain = lay_out_question(page := Page(check_text(text, "question")))
    if doubts is not None:
        doubts += page.doubts
    return plain


@lru_cache(maxsize=2**14)
def _is_plain_question(text: str) -> bool:
    stated = f"{text[:-1]}." if text.endswith("?") else text
    return stated.count(".") == 1 and _is_plain(stated)
