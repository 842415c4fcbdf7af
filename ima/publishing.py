"""A push, from a checkpoint or a dataset to the Hub. Whatever must be written is written in a temporary folder."""

import logging
import os
import shlex
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from deduction.errors import InputError
from ima import hub
from ima.terminal import print_table, printable

log = logging.getLogger(__name__)


def push(
    source: str,
    repo_id: str,
    *,
    public: bool = False,
    dry_run: bool = False,
    licence: str | None = None,
    allow_unknown_licence: bool = False,
) -> None:
    """Upload a checkpoint's folder or any DATA, and print its URL."""
    hub.check_id(repo_id)
    repo_id = repo_id if dry_run else hub.sign_in(repo_id)
    folder = Path(source).expanduser()
    is_checkpoint = any((folder / name).is_file() for name in ("config.json", "model.safetensors", "run.json"))
    repository = hub.Repository(repo_id, "model" if is_checkpoint else "dataset", public)
    with tempfile.TemporaryDirectory(prefix="ima-push-") as staging:
        if is_checkpoint:
            from ima.push_checkpoint import checkpoint_files

            files = checkpoint_files(folder, Path(staging), repo_id, licence)
        else:
            from ima.push_dataset import dataset_files

            files = dataset_files(source, Path(staging), repo_id, licence, allow_unknown_licence)
        if dry_run:
            _print_plan(repository, files)
        else:
            log.info("Uploading %d files to %s", len(files), repo_id)
            print(printable(hub.upload(repository, files)))


def plan_push(repo_id: str | None, public: bool, dry_run: bool) -> Callable[[Path], None]:
    """For a training run: find now what would stop the push, and return what to call with the run's folder."""
    if repo_id is None:
        if public or dry_run:
            raise InputError(f"{'--public' if public else '--dry-run'} is about a push; add --push-to-hub OWNER/NAME")
        return lambda folder: None
    hub.check_id(repo_id)
    if not dry_run:  # in every process, so that none is left waiting for one that was refused
        hub.claim(hub.Repository(hub.sign_in(repo_id), "model", public))

    def push_run(folder: Path) -> None:
        if os.environ.get("RANK", "0") != "0":
            return
        try:
            push(str(folder), repo_id, public=public, dry_run=dry_run)
        except InputError as error:
            again = shlex.join(["ima", "push", str(folder), repo_id, *(["--public"] if public else [])])
            raise InputError(f"{error} (training is done: `{again}`)") from error

    return push_run


def _print_plan(repository: hub.Repository, files: Mapping[str, Path]) -> None:
    print_table(
        f"Would upload to the {'public' if repository.public else 'private'} {repository.kind} {repository.id}",
        ["file", "bytes"],
        ([name, f"{path.stat().st_size:,}"] for name, path in sorted(files.items())),
    )
