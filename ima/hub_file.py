"""A file on the Hub as a seekable stream, so that part of a large archive can be read without the rest."""

import io
from typing import IO, Any

from huggingface_hub import get_session, hf_hub_url
from huggingface_hub.utils import build_hf_headers

BLOCK_BYTES = 2**21
CONNECT_SECONDS = 5
READ_SECONDS = 30


class HubUnreachable(Exception):
    """Not an OSError, which `zipfile` would report as a damaged archive."""


class _RangeReader(io.RawIOBase):
    def __init__(self, repo: str, filename: str) -> None:
        self._name = f"{repo}/{filename}"
        self._position = 0
        try:
            self._url = hf_hub_url(repo, filename)
        except ValueError as error:
            raise HubUnreachable(f"{repo} is not a Hub id") from error
        self._size = self._fetch(0, 1, CONNECT_SECONDS)[1]

    def _fetch(self, start: int, count: int, timeout: float) -> tuple[bytes, int]:
        """Some bytes, and the size of the whole file."""
        headers = {**build_hf_headers(), "Range": f"bytes={start}-{start + count - 1}", "Accept-Encoding": "identity"}
        try:
            with get_session().stream(
                "GET", self._url, headers=headers, timeout=timeout, follow_redirects=True
            ) as reply:
                if reply.status_code == 206:
                    return reply.read(), int(reply.headers["Content-Range"].rpartition("/")[2])
                reason = f"HTTP status {reply.status_code}"
        except Exception as error:  # the HTTP library, and so its errors, change with huggingface_hub's version
            reason = type(error).__name__
        raise HubUnreachable(f"{self._name} could not be read from the Hub: {reason}")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        count = min(len(buffer), self._size - self._position)
        if count <= 0:
            return 0
        data = self._fetch(self._position, count, READ_SECONDS)[0]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def open_hub_file(repo: str, filename: str) -> IO[bytes]:
    return io.BufferedReader(_RangeReader(repo, filename), BLOCK_BYTES)
