"""A table's JSON and Markdown files. An earlier report is replaced, but not an edited one, or another of its name."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from ima.experiments.presets.markdown import to_markdown
from ima.support.files import write_json
from ima.support.output_folder import (
    REPORTS,
    keep_earlier,
    manifest,
    mark_as_ours,
    move_in,
    own_files,
    refuse_to_replace,
    staging,
)


@dataclass(frozen=True)
class ReportFiles:
    folder: Path
    table: str
    scale: str

    @property
    def stem(self) -> Path:
        return self.folder / f"{self.table}-{self.scale}"

    @property
    def json(self) -> Path:
        return self.stem.with_suffix(".json")

    @property
    def markdown(self) -> Path:
        return self.stem.with_suffix(".md")

    def refuse_the_users_own(self) -> None:
        if not self._is_from_before_manifests():
            refuse_to_replace(self.folder, [self.json.name, self.markdown.name], self._ours())

    def write(self, report: dict[str, Any]) -> str:
        markdown = to_markdown(report)
        with FileLock(self.folder / ".lock"), staging(self.folder) as new:  # other tables share the folder
            write_json(new / self.json.name, report)
            (new / self.markdown.name).write_text(markdown, encoding="utf-8")
            if self._is_from_before_manifests():
                earlier = [file for file in (self.json, self.markdown) if file.exists()]
                for file in earlier:
                    keep_earlier(file)
                mark_as_ours(self.folder, [file.name for file in earlier], listing=REPORTS)
            move_in(new, self.folder, self._ours(), listing=REPORTS)
        return markdown

    def _ours(self) -> set[str]:
        return own_files(self.folder, f"{self.stem.name}.*", REPORTS)

    def _is_from_before_manifests(self) -> bool:
        if self.json.name not in (manifest(self.folder, REPORTS) or {}):
            with suppress(OSError, ValueError, LookupError, TypeError):
                return json.loads(self.json.read_text(encoding="utf-8"))["table"] == self.table
        return False
