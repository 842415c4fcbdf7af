"""A report replaces only an empty file or an earlier report, since rows in memory cannot say which file is theirs."""

import json
from collections.abc import Iterable
from pathlib import Path

from deduction.errors import InputError
from ima.support.files import check_outputs

PLOT_CREATOR = "ima-reasoning plot"  # in the metadata of each picture
_PICTURES = (b"\x89PNG", b"%PDF", b"<?xml")
_REPORT_KEYS = (
    {"format_version", "model", "embeddings", "results"},  # of `evaluate`
    {"format_version", "models", "datasets", "results", "tests"},  # of `compare`
    {"dataset", "n", "baselines", "prover", "duplicates"},  # of `audit`
    {"dataset", "id", "prediction", "correct", "shortcuts"},  # a line of predictions
)


def check_reports(outputs: Iterable[str | Path | None], inputs: Iterable[Path]) -> None:
    paths = [Path(output).expanduser() for output in outputs if output]
    check_outputs(paths, inputs)
    for path in paths:
        if path.is_file() and path.stat().st_size and not _is_report(path):
            raise InputError(f"{path} holds something other than one of our reports; delete it, or choose another path")


def _is_report(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.readline(2**26)
            if start.startswith(_PICTURES):
                return PLOT_CREATOR.encode() in file.read()
            value = json.loads(start + file.read() if start.strip() == b"{" else start)
    except (OSError, ValueError, RecursionError):
        return False
    is_run_record = isinstance(value, dict) and "arguments" in value  # which has a report's keys too
    return isinstance(value, dict) and not is_run_record and any(keys <= value.keys() for keys in _REPORT_KEYS)
