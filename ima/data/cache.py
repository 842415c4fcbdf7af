"""Generated problems, kept on disk. A file starts with a hash of the generators' code and of its own contents."""

import gzip
import hashlib
import io
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from dataset_scripts.local_files import code_fingerprint
from deduction.errors import InputError
from deduction.problem import Problem, Question
from ima.support.files import replacing


def kept(name: str, generate: Callable[[], Iterator[Problem]]) -> Iterator[Problem]:
    """A stale, cut or damaged file is made again. Only a stream that was read to its end is kept."""
    from datasets import config

    path, seal, body = Path(config.HF_DATASETS_CACHE, "generated_problems", name), b"", b""
    with suppress(OSError):
        seal, _, body = path.read_bytes().partition(b"\n")
    if seal == _seal(name, body):
        for id_, context, questions, forms in map(
            json.loads, io.TextIOWrapper(gzip.GzipFile(fileobj=io.BytesIO(body)))
        ):
            yield Problem(id_, context, list(map(Question._make, questions)), forms)
        return
    with gzip.open(packed := io.BytesIO(), "wt", compresslevel=1, encoding="ascii") as lines:
        for problem in generate():
            lines.write(json.dumps(problem) + "\n")
            yield problem
    with suppress(OSError, InputError), replacing(path) as temporary:  # a full or read-only cache costs only time
        temporary.write_bytes(_seal(name, packed.getvalue()) + b"\n" + packed.getvalue())


def _seal(name: str, body: bytes) -> bytes:
    return hashlib.sha256((code_fingerprint() + name).encode() + body).hexdigest().encode()
