"""Writing a dataset as Parquet files, in a folder that opens without this package."""

import hashlib
import inspect
import logging
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet
from datasets import Features

from dataset_scripts import builder_class
from dataset_scripts.builder import ProblemBuilder, row_features
from deduction.errors import InputError
from deduction.problem import Problem, has_unknown, problem_rows
from ima.cards.dataset_card import SCRIPT_FILE, About, ExportedConfig, ExportedFile, dataset_card
from ima.data.folders import split_in_name
from ima.data.logic import logic_of
from ima.data.resolving import ScriptSpec, data_files, data_splits, open_data, script_spec
from ima.support.files import check_outputs, real_path
from ima.support.output_folder import files_in, locked, manifest, move_in, own_files, refuse_to_replace, staging

log = logging.getLogger(__name__)

_ROWS_PER_GROUP = 50_000
TARGETS = ("context_forms", "question_form", "proof")


def export_dataset(spec: str, output_dir: str | Path, *, audit: bool = True, overwrite: bool = False) -> Path:
    """Write DATA to `output_dir`, whole or not at all. A script named without a config gives all of its configs."""
    output = dataset_place(output_dir)
    with exporting(output, "export", ".parquet", "README.md", data_files(spec), overwrite) as folder:
        script = script_spec(spec)
        about, configs = _write_script(script, folder) if script else _write_other(spec, folder, output.name)
        dataset_card(output.name, about, configs).save(folder / "README.md")
        if audit:  # it opens the folder by the card above
            audits = {config.name: _audit(folder, config) for config in configs}
            dataset_card(output.name, about, configs, audits).save(folder / "README.md")
    return output


def _audit(folder: Path, config: ExportedConfig) -> dict[str, Any]:
    from ima.audit import audit_dataset

    log.info("Auditing %s", config.name)
    return audit_dataset(f"{folder}:{config.name}", "test" if "test" in config.files else next(iter(config.files)))


def is_checkpoint(folder: Path) -> bool:
    """Even a damaged or unfinished one, but not a folder of data with a config.json of its own."""
    config = folder / "config.json"
    names_a_model = config.is_file() and b'"model_type"' in config.read_bytes()
    return names_a_model or any((folder / name).is_file() for name in ("model.safetensors", "run.json"))


def dataset_place(output_dir: str | Path) -> Path:
    output = real_path(output_dir)
    if re.search(r"\[.*\]", str(output)):
        raise InputError(f"{output}: load_dataset cannot open a path with [ ] in it; choose another")
    return output


@contextmanager
def exporting(
    output: Path, kind: str, ending: str, last: str, inputs: Iterable[Path], overwrite: bool
) -> Iterator[Path]:
    """An empty folder, whose files move into `output` when the block succeeds, the one named `last` at the end.

    Only an earlier export of this `kind` is replaced. It is known by a file whose name has this `ending`.
    """
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; give the name of a folder to write")
    if output == Path.cwd():
        raise InputError(f"{output} is the working folder, which cannot be replaced; name a new folder inside it")
    with locked(output), staging(output) as folder:
        check_outputs([output / name for name in _earlier_export(output, kind, ending, overwrite)], inputs)
        yield folder
        earlier = _earlier_export(output, kind, ending, overwrite)  # again, since the user may have been at work too
        move_in(folder, output, earlier, stale=earlier, last=last)


def _earlier_export(output: Path, kind: str, ending: str, overwrite: bool) -> set[str]:
    """The files that this export will replace. Others can stay, since a card or a config says which files count."""
    held, written, ours = files_in(output), manifest(output), own_files(output)
    if held and not any(name.endswith(ending) for name in written):
        raise InputError(f"{output} holds {min(held)}, which no {kind} wrote; choose another folder")
    if held and not overwrite:
        raise InputError(f"{output} is not empty; choose another folder, or pass --overwrite")
    refuse_to_replace(output, written, ours)
    return ours


def _write_script(spec: ScriptSpec, folder: Path) -> tuple[About, list[ExportedConfig]]:
    builder = builder_class(spec.name)
    written: dict[tuple[str, str], ExportedFile] = {}
    configs = []
    for name, splits in available_configs(builder, spec).items():
        config = builder.named_config(name)
        parts = config.parts or (name,)
        for part, split in ((part, split) for part in parts for split in splits if (part, split) not in written):
            problems = builder.problems(part, split, spec.path)
            features = row_features(config.targets, config.labels)
            written[part, split] = _write_split(folder, part, split, problems, builder.SOURCE, features)
        files = {split: [written[part, split] for part in parts] for split in splits}
        is_default = name == builder.DEFAULT_CONFIG_NAME
        configs.append(ExportedConfig(name, config.description, files, is_default, config.logic))
    shutil.copyfile(inspect.getfile(builder), folder / SCRIPT_FILE)
    credit = "\n\n".join([builder.HOMEPAGE and f"The original: <{builder.HOMEPAGE}>.", builder.CREDIT, builder.NOTICE])
    return About(builder.TITLE, builder.DESCRIPTION, builder.SOURCE, builder.LICENCE, credit, spec.name), configs


def available_configs(builder: type[ProblemBuilder], spec: ScriptSpec) -> dict[str, tuple[str, ...]]:
    if spec.config:
        return {builder.named_config(spec.config).name: builder.splits(spec.config, spec.path)}
    available, absent = {}, {}
    for config in builder.BUILDER_CONFIGS:
        try:
            available[config.name] = builder.splits(config.name, spec.path)
        except InputError as error:  # a local folder may hold only some of the sets
            absent[config.name] = error
    if not available:
        raise next(iter(absent.values()))
    if absent:
        log.warning("Leaving out the configs whose files are not in %s: %s", spec.path, ", ".join(absent))
    return available


def _write_other(spec: str, folder: Path, title: str) -> tuple[About, list[ExportedConfig]]:
    splits = {split: open_data(spec, split) for split in data_splits(spec)}
    splits = splits or {split_in_name(os.path.basename(spec)) or "train": open_data(spec)}
    if odd := [split for split in splits if not re.fullmatch(r"\w+", split)]:
        raise InputError(f"{spec} has a split named {odd[0]!r}; rename it with letters, digits and _ only")
    # A first pass, because every file of a config must have the same columns.
    rows = (row for data in splits.values() for row in problem_rows(data.problems(), data.source, TARGETS))
    filled = {target for row in rows for target in TARGETS if row[target]}
    three_way = next((data for data in splits.values() if has_unknown(data.problems())), None)
    features = row_features([target for target in TARGETS if target in filled], 3 if three_way else 2)
    files = {
        split: [_write_split(folder, "default", split, data.problems(), data.source, features)]
        for split, data in splits.items()
    }
    data = three_way or next(iter(splits.values()))
    kind = "statements that are true, false or unknown" if three_way else "true-or-false questions"
    about = About(title, f"Contexts in English, with {kind}.", data.source, data.licence or "unknown")
    return about, [ExportedConfig("default", "Every row", files, True, logic_of(data))]


def _write_split(
    folder: Path, config: str, split: str, problems: Iterable[Problem], source: str, features: Features
) -> ExportedFile:
    log.info("Writing %s, %s", config, split)
    name = f"{config}/{split}.parquet"
    (folder / config).mkdir(exist_ok=True)
    schema = features.arrow_schema
    rows = problem_rows(problems, source, [target for target in features if target in TARGETS])
    digest, written = hashlib.sha256(), 0
    with pyarrow.parquet.ParquetWriter(
        folder / name,
        schema,
        compression="zstd",
        compression_level=15,
        # Each context is stored once for all its questions, and each id as its difference from the last.
        use_dictionary=[column for column in schema.names if column != "id"],
        dictionary_pagesize_limit=2**26,
        column_encoding={"id": "DELTA_BYTE_ARRAY"},
        write_statistics=False,
    ) as writer:
        while group := list(islice(rows, _ROWS_PER_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))
            for row in group:
                digest.update("\0".join(map(str, row.values())).encode() + b"\n")
            written += len(group)
    return ExportedFile(name, written, digest.hexdigest())
