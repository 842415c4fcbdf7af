"""A model's reply, and the folder that keeps replies, so that a stopped run asks nothing twice."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import cached_assets_path

from ima.support.files import check_writable, write_json

FORMAT_VERSION = 1


class Reply(NamedTuple):
    text: str
    is_cut: bool
    prompt_tokens: int | None  # None where a server does not say
    completion_tokens: int | None


class ReplyCache:
    """A file for each reply, named by the hash of all that decides it. Several runs may share the folder."""

    def __init__(self, folder: str | None) -> None:
        """None stands for the default folder, and "none" keeps nothing."""
        self.folder = None
        if folder != "none":
            self.folder = Path(folder).expanduser() if folder else cached_assets_path("ima", "replies")
            check_writable(self._file(self.folder, None))

    @staticmethod
    def _file(folder: Path, request: Any) -> Path:
        name = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return folder / name[:2] / f"{name}.json"

    def get(self, request: Any) -> Reply | None:
        """A damaged file is as good as none."""
        if self.folder is None:
            return None
        try:
            kept = json.loads(self._file(self.folder, request).read_bytes())
            reply = Reply(*(kept[name] for name in Reply._fields))
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return reply if all(map(isinstance, reply, Reply.__annotations__.values())) else None

    def put(self, request: Any, reply: Reply) -> None:
        if self.folder is not None:
            write_json(self._file(self.folder, request), {"format_version": FORMAT_VERSION, **reply._asdict()})
