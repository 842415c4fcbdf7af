"""A file on the Hub as a seekable stream, so that part of a large archive can be read without the rest.

`HfFileSystem` would not tell a Hub that is absent at the start from a download that fails, and only the first may fall
back to learned embeddings.
"""

import io
from typing import IO

from fsspec.spec import AbstractBufferedFile
from huggingface_hub import get_session, hf_hub_url
from huggingface_hub.utils import build_hf_headers, http_backoff

from deduction.errors import InputError

BLOCK_BYTES = 2**21
CONNECT_SECONDS = 5
READ_SECONDS = 30
FIRST_RETRY_SECONDS = 1.0
_BUSY = (408, 429, *range(500, 600))


class HubUnreachable(Exception):
    """The Hub is out of reach, or lacks or refuses the file, before any of it is read."""


def open_hub_file(repo: str, filename: str) -> IO[bytes]:
    try:
        url = hf_hub_url(repo, filename)
        with get_session().stream(
            "GET", url, headers=_range(0, 1), timeout=CONNECT_SECONDS, follow_redirects=True
        ) as reply:
            reason = f"HTTP status {reply.status_code}"
        if reply.status_code in (206, *_BUSY):
            reason = ""
    except Exception as error:  # the HTTP library, and so its errors, change with huggingface_hub's version
        reason = type(error).__name__
    if reason:
        raise HubUnreachable(f"{repo}/{filename} could not be read from the Hub: {reason}")
    return io.BufferedReader(_RemoteFile(None, url, size=_fetch(url, 0, 1)[1], cache_type="none"), BLOCK_BYTES)


class _RemoteFile(AbstractBufferedFile):
    def _fetch_range(self, start: int, end: int) -> bytes:
        return _fetch(self.path, start, end)[0]

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        try:
            return super().seek(offset, whence)
        except ValueError as error:  # `zipfile` knows a file too short to be an archive by an OSError
            raise OSError(error) from None


def _range(start: int, end: int) -> dict[str, str]:
    return {**build_hf_headers(), "Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}


def _fetch(url: str, start: int, end: int) -> tuple[bytes, int]:
    """Some bytes, and the size of the whole file. A busy Hub or a cut connection is tried again."""
    try:
        reply = http_backoff(
            "GET",
            url,
            headers=_range(start, end),
            timeout=READ_SECONDS,
            follow_redirects=True,
            base_wait_time=FIRST_RETRY_SECONDS,
            retry_on_status_codes=_BUSY,
        )
        if reply.status_code == 206:
            return reply.content, int(reply.headers["Content-Range"].rpartition("/")[2])
        reason = f"HTTP status {reply.status_code}"
    except Exception as error:
        reason = f"HTTP status {error.response.status_code}" if hasattr(error, "response") else type(error).__name__
    raise InputError(f"the download of {url} failed ({reason}); run again, or give --glove a local copy, or none")
