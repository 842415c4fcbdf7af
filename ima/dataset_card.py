"""The card of an exported dataset. Its YAML is what makes the folder loadable; its text carries credit and audit."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from huggingface_hub import DatasetCard, DatasetCardData

from ima.data_folders import SOURCE_KEY

# Current `datasets` refuses a folder that holds a script named after it.
SCRIPT_FILE = "loading_script.py"

_COLUMNS = """One row per question: `id`, `theory_id` (shared by the questions of one context), `context`, `question`,
`label` (0 is false, 1 is true), `depth` (steps of deduction, null where unknown) and `source`."""
_AUDIT = """Accuracy of baselines that do no reasoning, from `ima audit`. Compare a model's score with the best of them.

- `question_polarity`: true unless the question is negated.
- `stated`: the atom holds if it is a stated fact.
- `mentioned`: the atom holds if it is a fact or some rule could conclude it.
- `question_only`: a classifier that sees the question alone.
- `surface_counts`: a classifier on counts and positions of sentences, rules and the question's words."""


class About(NamedTuple):
    title: str
    description: str
    source: str
    licence: str
    credit: str = ""
    notice: str = ""
    homepage: str = ""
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


def dataset_card(
    folder_name: str,
    about: About,
    configs: Sequence[ExportedConfig],
    audits: Mapping[str, Mapping[str, Any]] | None = None,
) -> DatasetCard:
    metadata = DatasetCardData(
        pretty_name=about.title,
        license=about.licence,
        language="en",
        task_categories=["text-classification"],
        tags=["logical-reasoning", "deduction"],
        configs=[_config_metadata(config) for config in configs],
    )
    metadata[SOURCE_KEY] = about.source if about.source in ("official", "generated") else "user"
    sections = [
        f"# {_as_text(about.title)}",
        about.description,
        f"```python\nfrom datasets import load_dataset\n\n"
        f"data = load_dataset({ascii(folder_name).replace('`', '')}, {configs[0].name!r})\n```",
        "That works from the folder above this one. Elsewhere, give this folder's path or its Hub id.",
        "## Configs",
        _configs_table(configs),
        "## Columns",
        _COLUMNS,
        *(("## Audit", _AUDIT, _audit_table(audits)) if audits else ()),
        "## Source, licence and credit",
        f"Rows: {_as_text(about.source)}. Licence: {_as_text(about.licence)}.",
        about.homepage and f"The original: <{about.homepage}>.",
        about.credit,
        about.notice,
        about.script
        and f"`ima export {about.script}` wrote this folder from the loading script, of which `{SCRIPT_FILE}` is a "
        "copy. The script needs the `ima-reasoning` package; loading the folder does not.",
    ]
    return DatasetCard(f"---\n{metadata.to_yaml()}\n---\n\n" + "\n\n".join(filter(None, sections)) + "\n")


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
    rows = (
        [
            f"`{config.name}`",
            config.description,
            *(f"{sum(file.rows for file in config.files.get(split, ())):,}" for split in splits),
        ]
        for config in configs
    )
    return _table(["Config", "Rows", *splits], rows)


def _audit_table(audits: Mapping[str, Mapping[str, Any]]) -> str:
    baselines = list(next(iter(audits.values()))["baselines"])
    rows = (
        [
            f"`{name}`",
            audit["split"],
            f"{audit['n']:,}",
            *("n/a" if (score := audit["baselines"][b]) is None else f"{score:.3f}" for b in baselines),
            " / ".join(f"{audit['prover'][count]:,}" for count in ("agree", "disagree", "undetermined", "unparsed")),
        ]
        for name, audit in audits.items()
    )
    prover = "Prover: agree / disagree / undetermined / unparsed"
    return _table(["Config", "Split", "Questions", *(f"`{name}`" for name in baselines), prover], rows)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def _as_text(text: str) -> str:
    """A user's words with nothing in them that Markdown or HTML would act on."""
    return re.sub(r"[\\`*_\[\]<>|#!&~$\x00-\x1f]", lambda match: f"&#{ord(match[0])};", text)
