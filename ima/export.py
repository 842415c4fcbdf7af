"""Writing a dataset as a folder of Parquet files with a card, which `load_dataset` opens by the folder's name."""

import hashlib
import inspect
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import pyarrow
import pyarrow.parquet

from dataset_scripts import builder_class
from dataset_scripts.builder import ProblemBuilder, row_features
from deduction.errors import InputError
from deduction.problem import Problem, problem_rows
from ima.data import ScriptSpec, data_splits, open_data, script_spec
from ima.data_folders import split_in_name
from ima.dataset_card import SCRIPT_FILE, About, ExportedConfig, ExportedFile, dataset_card
from ima.files import check_writable

__all__ = ["export_dataset"]

logger = logging.getLogger(__name__)

_ROWS_PER_GROUP = 50_000
_TARGETS = ("context_forms", "question_form", "proof")
_OUR_FILES = re.compile(rf"README\.md|{re.escape(SCRIPT_FILE)}|[^/.][^/]*/[^/]+\.parquet")


def export_dataset(spec: str, output_dir: str | Path, *, audit: bool = True, overwrite: bool = False) -> Path:
    """Write DATA to `output_dir`, whole or not at all. A script named without a config gives all of its configs."""
    output = Path(output_dir).resolve()
    _check_output(Path(output_dir), overwrite)
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".export-") as staging:
        folder = Path(staging, "new")
        folder.mkdir()
        script = script_spec(spec)
        about, configs = _write_script(script, folder) if script else _write_other(spec, folder, output.name)
        dataset_card(output.name, about, configs).save(folder / "README.md")
        if audit:
            from ima.audit import audit_dataset

            audits = {}
            for config in configs:
                logger.info("Auditing %s", config.name)
                split = "test" if "test" in config.files else next(iter(config.files))
                audits[config.name] = audit_dataset(f"{folder}:{config.name}", split)
            dataset_card(output.name, about, configs, audits).save(folder / "README.md")
        if output.exists():
            output.rename(Path(staging, "old"))
        folder.rename(output)
    return output


def _check_output(output: Path, overwrite: bool) -> None:
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; give the name of a folder to write")
    if output.resolve() == Path.cwd():
        raise InputError(f"{output} is the working folder, which cannot be replaced; name a new folder inside it")
    if re.search(r"\[.*\]", str(output.resolve())):
        raise InputError(f"{output.resolve()}: load_dataset cannot open a path with [ ] in it; choose another")
    check_writable(output / "README.md")
    held = sorted(file.relative_to(output).as_posix() for file in output.rglob("*") if not file.is_dir())
    if foreign := [name for name in held if not _OUR_FILES.fullmatch(name)]:
        raise InputError(f"{output} holds {foreign[0]}, which no export wrote; choose another folder")
    if held and not overwrite:
        raise InputError(f"{output} is not empty; choose another folder, or pass --overwrite")


def _write_script(spec: ScriptSpec, folder: Path) -> tuple[About, list[ExportedConfig]]:
    builder = builder_class(spec.name)
    written: dict[tuple[str, str], ExportedFile] = {}
    configs = []
    for name, splits in _available_configs(builder, spec).items():
        config = builder.named_config(name)
        parts = config.parts or (name,)
        for part, split in ((part, split) for part in parts for split in splits if (part, split) not in written):
            problems = builder.problems(part, split, spec.path)
            written[part, split] = _write_split(folder, part, split, problems, builder.SOURCE, config.targets)
        files = {split: [written[part, split] for part in parts] for split in splits}
        configs.append(ExportedConfig(name, config.description, files, name == builder.DEFAULT_CONFIG_NAME))
    shutil.copyfile(inspect.getfile(builder), folder / SCRIPT_FILE)
    about = About(
        builder.TITLE,
        builder.DESCRIPTION,
        builder.SOURCE,
        builder.LICENCE,
        builder.CREDIT,
        builder.NOTICE,
        builder.HOMEPAGE,
        script=spec.name,
    )
    return about, configs


def _available_configs(builder: type[ProblemBuilder], spec: ScriptSpec) -> dict[str, tuple[str, ...]]:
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
        logger.warning("Leaving out the configs whose files are not in %s: %s", spec.path, ", ".join(absent))
    return available


def _write_other(spec: str, folder: Path, title: str) -> tuple[About, list[ExportedConfig]]:
    splits = {split: open_data(spec, split) for split in data_splits(spec)}
    splits = splits or {split_in_name(os.path.basename(spec)) or "train": open_data(spec)}
    if odd := [split for split in splits if not re.fullmatch(r"\w+", split)]:
        raise InputError(f"{spec} has a split named {odd[0]!r}; rename it with letters, digits and _ only")
    # A first pass, because every file of a config must have the same columns.
    filled = {target for data in splits.values() for problem in data.problems() for target in _targets_in(problem)}
    targets = [target for target in _TARGETS if target in filled]
    files = {
        split: [_write_split(folder, "default", split, data.problems(), data.source, targets)]
        for split, data in splits.items()
    }
    data = next(iter(splits.values()))
    about = About(title, "Contexts in English, with true-or-false questions.", data.source, data.licence or "unknown")
    return about, [ExportedConfig("default", "Every row", files, default=True)]


def _targets_in(problem: Problem) -> list[str]:
    values = (
        problem.context_forms,
        any(question.question_form for question in problem.questions),
        any(question.proof for question in problem.questions),
    )
    return [target for target, value in zip(_TARGETS, values, strict=True) if value]


def _write_split(
    folder: Path, config: str, split: str, problems: Iterable[Problem], source: str, targets: Sequence[str]
) -> ExportedFile:
    logger.info("Writing %s, %s", config, split)
    name = f"{config}/{split}.parquet"
    (folder / config).mkdir(exist_ok=True)
    schema = row_features(targets).arrow_schema
    rows = problem_rows(problems, source, targets)
    digest = hashlib.sha256()
    count = 0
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
            count += len(group)
    return ExportedFile(name, count, digest.hexdigest())
