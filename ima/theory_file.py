"""Reading a theory from a text file."""

import sys
from contextlib import nullcontext
from pathlib import Path

from deduction.errors import InputError
from deduction.sentences import split_sentences

MAX_THEORY_BYTES = 5_000_000


def read_theory(path: str | Path) -> str:
    """The text of a UTF-8 file, or of standard input for "-"."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = file.read(MAX_THEORY_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the path of a text file of facts and rules") from None
    if len(data) > MAX_THEORY_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_THEORY_BYTES:,} bytes for a theory; split it up")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line, byte = error.object.count(b"\n", 0, error.start) + 1, error.object[error.start]
        raise InputError(f"{path}, line {line}: byte {byte:#04x} is not UTF-8; save the file as UTF-8 text") from None
    if "\0" in text:
        raise InputError(f"{path} holds zero bytes, as UTF-16 and binary files do; save it as UTF-8 text")
    if not split_sentences(text):
        raise InputError(f'{path} has no sentences; write facts and rules in it, such as "Bob is big."')
    return text
