"""A run's folder: choosing it, holding it, and replacing an earlier run only once the new one has finished."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import modeling_ima
from deduction.errors import InputError
from ima.cards.model_card import run_card
from ima.evaluation.selection import THEORIES_FILE, record_theories
from ima.support import output_folder
from ima.support.files import check_outputs, read_json, write_json
from ima.support.output_folder import MANIFEST, files_in, manifest, mark_as_ours, move_in, own_files
from ima.training.options import TrainOptions
from ima.training.record import RECORD, read_record
from ima.training.state import latest_state, remove_states, state_files

log = logging.getLogger(__name__)

CARD, SPARE_CARD = "README.md", "MODEL_CARD.md"
_CHECKPOINT = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_EVENTS = "tensorboard/events.out.tfevents.*"
_NEXT_RUN = ".ima-next-run"


@dataclass(frozen=True)
class RunFolder:
    path: Path
    work: Path  # where the run writes: `path`, or a folder inside it while an earlier run stands there

    def begin(self, record: dict[str, Any], theories: set[int]) -> None:
        if _record(self.work) and not (self.work / MANIFEST).exists():  # a stopped run of the first release
            code = files_in(Path(modeling_ima.__file__).parent, "*.py")
            mark_as_ours(self.work, files_in(self.work) & {*_CHECKPOINT, *code})
        record_theories(self.work, theories)
        mark_as_ours(self.work, [THEORIES_FILE])
        write_json(self.work / RECORD, record)

    @contextmanager
    def noting_events(self) -> Iterator[None]:
        before = files_in(self.work, _EVENTS)
        try:
            yield
        finally:
            if new := files_in(self.work, _EVENTS) - before:
                mark_as_ours(self.work, new)

    def finish(self, record: dict[str, Any]) -> None:
        card = run_card(record, read_json(self.work / "config.json"))
        is_free = not (self.path / CARD).exists() or CARD in own_files(self.path)
        if not is_free:
            log.warning("%s is not ours to replace, so the model card is %s.", self.path / CARD, SPARE_CARD)
        with output_folder.staging(self.work) as new:
            card.save(new / (CARD if is_free else SPARE_CARD))
            move_in(new, self.work, own_files(self.work))
        write_json(self.work / RECORD, record)
        self.settle()

    def settle(self) -> None:
        """What follows a finished run's record. It can be done again after a kill."""
        remove_states(self.work)
        if self.work != self.path:
            earlier = _run_files(self.path)
            move_in(self.work, self.path, earlier, stale=earlier.difference(manifest(self.work)), last=RECORD)
            shutil.rmtree(self.work)


@contextmanager
def claim(options: TrainOptions, inputs: list[Path]) -> Iterator[RunFolder]:
    """With no `--output-dir`, a new folder under runs/, or the latest one to resume or overwrite."""
    with ExitStack() as stack:
        while True:
            path = Path(options.output_dir).expanduser() if options.output_dir else _default_folder(options)
            try:
                stack.enter_context(output_folder.locked(path))
                break
            except output_folder.FolderInUse:
                if options.output_dir or options.resume or options.overwrite:
                    raise
        folder = RunFolder(path, _work_folder(path, options, inputs))
        try:
            yield folder
        finally:
            if folder.work != path and not (latest_state(folder.work) or (_record(folder.work) or {}).get("finished")):
                shutil.rmtree(folder.work, ignore_errors=True)


def _default_folder(options: TrainOptions) -> Path:
    name = Path(options.model_name).name.strip("<>")
    folder = latest = Path("runs", name)
    for number in count(2):
        if not folder.exists():
            break
        latest, folder = folder, folder.with_name(f"{name}-{number}")
    return latest if options.resume or options.overwrite else folder


def _work_folder(path: Path, options: TrainOptions, inputs: list[Path]) -> Path:
    if options.resume and read_record(path / _NEXT_RUN):
        return path / _NEXT_RUN
    is_run = (path / RECORD).is_file()
    if files_in(path) and not (options.overwrite or (options.resume and is_run)):
        remedy = ", add --resume to go on with it, or --overwrite to replace it" if is_run else ""
        raise InputError(f"{path} is not empty; choose another --output-dir{remedy}")
    if options.resume:
        return path
    ours = _run_files(path)
    check_outputs([path / name for name in ours], inputs)
    output_folder.refuse_to_replace(path, [RECORD, CARD, THEORIES_FILE, *_CHECKPOINT], ours)
    if not ours and (path / "training_state").exists():
        raise InputError(f"{path} has a training_state that no run of ours wrote; choose another --output-dir")
    shutil.rmtree(path / _NEXT_RUN, ignore_errors=True)
    return path / _NEXT_RUN if ours else path


def _record(folder: Path) -> dict[str, Any] | None:
    """None too for a file of that name that no run wrote."""
    with suppress(InputError):
        if (record := read_record(folder)) and {"finished", "arguments", "data"} <= record.keys():
            return record
    return None


def _run_files(folder: Path) -> set[str]:
    is_run = _record(folder) or ((folder / RECORD).is_file() and "config.json" in manifest(folder))
    return {RECORD, *own_files(folder), *state_files(folder)} if is_run else set()
