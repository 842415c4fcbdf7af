"""What is slow to make and the same each time, kept on disk: generated problems, and the learned baselines' answers."""

import gzip
import hashlib
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from dataset_scripts.local_files import code_fingerprint
from deduction.errors import InputError
from deduction.problem import Problem, Question
from ima.support.files import replacing


def kept(name: str, key: str, make: Callable[[], Iterable[Any]]) -> Iterator[Any]:
    """JSON values, which `key` and the generators' code decide. Only a stream that was read to its end is kept.

    The file starts with a hash of those and of its own contents, so one that is stale, cut or damaged is made again.
    """
    from datasets import config

    def seal(body: bytes) -> bytes:
        return hashlib.sha256(f"{code_fingerprint()}{key}".encode() + body).hexdigest().encode()

    path, found, body = Path(config.HF_DATASETS_CACHE, "ima_generated", name), b"", b""
    with suppress(OSError):
        found, _, body = path.read_bytes().partition(b"\n")
    if found == seal(body):
        yield from map(json.loads, io.TextIOWrapper(gzip.GzipFile(fileobj=io.BytesIO(body))))
        return
    with gzip.open(packed := io.BytesIO(), "wt", compresslevel=1, encoding="ascii") as lines:
        for value in make():
            lines.write(json.dumps(value) + "\n")
            yield value
    with suppress(OSError, InputError), replacing(path) as temporary:  # a full or read-only cache costs only time
        temporary.write_bytes(seal(packed.getvalue()) + b"\n" + packed.getvalue())


def kept_problems(name: str, generate: Callable[[], Iterator[Problem]]) -> Iterator[Problem]:
    for id_, context, questions, forms in kept(name, name, generate):
        yield Problem(id_, context, list(map(Question._make, questions)), forms)
