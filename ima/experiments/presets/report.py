"""A table's JSON and Markdown files. An earlier report is replaced, but not an edited one, or another of its name."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from ima.experiments.presets.markdown import to_markdown
from ima.support.files import write_json
from ima.support.output_folder import (
    REPORTS,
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
        refuse_to_replace(self.folder, [self.json.name, self.markdown.name], self._ours())

    def write(self, report: dict[str, Any]) -> str:
        markdown = to_markdown(report)
        with FileLock(self.folder / ".lock"), staging(self.folder) as new:  # other tables share the folder
            write_json(new / self.json.name, report)
            (new / self.markdown.name).write_text(markdown, encoding="utf-8")
            move_in(new, self.folder, self._ours(), listing=REPORTS)
        return markdown

    def _ours(self) -> set[str]:
        return own_files(self.folder, f"{self.stem.name}.*", REPORTS)
