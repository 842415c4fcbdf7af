"""The card of an exported dataset. Its YAML is what makes the folder loadable; its text carries credit and audit."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from huggingface_hub import DatasetCard, DatasetCardData

from ima.cards.rendering import render
from ima.data.folders import LOGIC_KEY, SOURCE_KEY
from ima.support.markdown import code, one_line, table

# Current `datasets` refuses a folder that holds a script named after it.
SCRIPT_FILE = "loading_script.py"
_VERDICTS = ("agree", "disagree", "undetermined", "unparsed")


class About(NamedTuple):
    title: str
    description: str
    source: str
    licence: str
    credit: str = ""
    script: str | None = None


class ExportedFile(NamedTuple):
    path: str
    rows: int
    digest: str


class ExportedConfig(NamedTuple):
    name: str
    description: str
    files: dict[str, list[ExportedFile]]
    default: bool
    logic: str = "closed"


def dataset_card(
    folder_name: str, about: About, configs: Sequence[ExportedConfig], audits: Mapping[str, Any] | None = None
) -> DatasetCard:
    metadata = DatasetCardData(
        pretty_name=one_line(about.title),
        license=about.licence,
        language="en",
        task_categories=["text-classification"],
        tags=["logical-reasoning", "deduction"],
        configs=[_config_metadata(config) for config in configs],
    )
    metadata[SOURCE_KEY] = about.source if about.source in ("official", "generated") else "user"
    if logics := {config.name: config.logic for config in configs if config.logic != "closed"}:
        metadata[LOGIC_KEY] = logics
    tables = {"configs_table": _configs_table(configs), "audit_table": audits and _audit_table(audits)}
    usage = {"arguments": f"{ascii(folder_name).replace('`', '')}, {configs[0].name!r}", "script_file": SCRIPT_FILE}
    return render(DatasetCard, metadata, "dataset", about=about, logics=sorted({*logics.values()}), **usage, **tables)


def _config_metadata(config: ExportedConfig) -> dict[str, Any]:
    # `datasets` keys its cache by this YAML and not by the files, so the rows' hash has to be in it.
    digest = hashlib.sha256("".join(file.digest for files in config.files.values() for file in files).encode())
    return {
        "config_name": config.name,
        "description": f"{config.description} (rows {digest.hexdigest()[:16]})",
        **({"default": True} if config.default else {}),
        "data_files": [{"split": split, "path": [f.path for f in files]} for split, files in config.files.items()],
    }


def _configs_table(configs: Sequence[ExportedConfig]) -> str:
    splits = list(dict.fromkeys(split for config in configs for split in config.files))
    rows = []
    for config in configs:
        counts = (sum(file.rows for file in config.files.get(split, ())) for split in splits)
        rows.append([code(config.name), config.description, *(f"{count:,}" for count in counts)])
    return table(["Config", "Rows", *splits], rows)


def _audit_table(audits: Mapping[str, Any]) -> str:
    baselines = list(dict.fromkeys(name for audit in audits.values() for name in audit["baselines"]))
    rows = []
    for name, audit in audits.items():
        scores = ("n/a" if score is None else f"{score:.3f}" for score in map(audit["baselines"].get, baselines))
        verdicts = " / ".join(f"{audit['prover'][verdict]:,}" for verdict in _VERDICTS)
        rows.append([code(name), audit["split"], f"{audit['n']:,}", *scores, verdicts])
    return table(["Config", "Split", "Questions", *map(code, baselines), f"Prover: {' / '.join(_VERDICTS)}"], rows)
