"""Tables as Markdown, LaTeX and CSV, and the files of a report."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from ima.support import markdown
from ima.support.files import replacing
from ima.support.output_folder import REPORTS, move_in, own_files, refuse_to_replace, staging
from ima.support.terminal import printable

Content = str | Callable[[Path], object]  # a text, or what writes the file

_LATEX = {
    **{sign: rf"\{sign}" for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": "$<$", ">": "$>$", "±": r"$\pm$", "†": r"$\dagger$", "≤": r"$\leq$", "[": "{[}", "]": "{]}", "*": "{*}"},
}


class Bold(str):
    pass


class Table(NamedTuple):
    caption: str
    header: list[str]
    sections: list[list[list[str]]]  # of rows, of cells


def to_markdown(title: str, command: str, tables: Iterable[Table], notes: Iterable[str]) -> str:
    def cell(text: str) -> str:
        return f"**{markdown.escaped(text)}**" if isinstance(text, Bold) else markdown.escaped(text)

    parts = [title and f"## {title}", "    " + printable(command).replace("\n", "\\n")]
    for table in tables:
        rows = (list(map(cell, row)) for section in table.sections for row in section)
        text = markdown.table(list(map(cell, table.header)), rows)
        parts += [text.replace("(p \\< 0.001)", "(p < 0.001)"), table.caption]
    return "\n\n".join(filter(None, [*parts, markdown.bullets(map(markdown.escaped, notes))])) + "\n"


def to_latex(tables: Iterable[Table], short_names: Mapping[str, str]) -> str:
    def escaped(text: str) -> str:
        plain = "".join(_LATEX.get(sign, sign) for sign in markdown.one_line(short_names.get(text, text)))
        plain = re.sub(r"-(?=-)", "-{}", plain)  # two would be set as one dash
        return rf"\textbf{{{plain}}}" if isinstance(text, Bold) else plain

    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    for table in tables:
        lines += [r"\begin{table}", r"\centering", rf"\caption{{{escaped(table.caption)}}}"]
        lines += [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"]
        lines += [rf"\begin{{tabular}}{{{'l' * len(table.header)}}}"]
        for index, section in enumerate([[table.header], *table.sections]):
            lines += [r"\midrule" if index else r"\toprule", *(" & ".join(map(escaped, r)) + r" \\" for r in section)]
        lines += [r"\bottomrule", r"\end{tabular}}", r"\end{table}", ""]
    return "\n".join(lines)


def to_csv(rows: Sequence[Mapping[str, Any]], last: str) -> str:
    """The columns come in the order in which the rows first have them, but for `last`."""

    def cell(value: Any) -> Any:
        """A spreadsheet would run text that starts like a formula."""
        return re.sub(r"^(?=[=+\-@])", "'", markdown.one_line(value)) if isinstance(value, str) else value

    header = [*dict.fromkeys(key for row in rows for key in row if key != last), last]
    text = io.StringIO()
    lines: list[Iterable[Any]] = [header, *(map(row.get, header) for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(cell, line) for line in lines)
    return text.getvalue()


def _ours(folder: Path, names: Collection[str]) -> set[str]:
    return {found for name in names for found in own_files(folder, name, REPORTS)}


def claim_reports(folder: Path, names: Collection[str]) -> list[Path]:
    """Their paths. A file there that the user has made or edited is refused, before any work."""
    refuse_to_replace(folder, names, _ours(folder, names))
    return [folder / name for name in names]


def write_report(path: str | Path, content: Content) -> None:
    if not isinstance(content, str):
        content(Path(path))
        return
    with replacing(path) as temporary:
        temporary.write_text(content, encoding="utf-8", newline="")


def write_reports(folder: Path, contents: Mapping[str, Content | None]) -> None:
    """By name. An earlier file whose content is now None is removed."""
    with FileLock(folder / ".lock"), staging(folder) as new:  # other tables may share the folder
        for name, content in contents.items():
            if content is not None:
                write_report(new / name, content)
        ours = _ours(folder, contents)
        move_in(new, folder, ours, stale=ours, listing=REPORTS)
