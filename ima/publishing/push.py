"""A push, from a checkpoint or a dataset to the Hub. Whatever must be written is written in a temporary folder."""

import logging
import os
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path

from deduction.errors import InputError
from ima.cards.hub_metadata import checked_licence
from ima.export import is_checkpoint
from ima.publishing import hub
from ima.support.terminal import printable, text_table
from ima.training.options import TrainOptions

log = logging.getLogger(__name__)


def push(
    source: str,
    repo_id: str,
    *,
    public: bool = False,
    dry_run: bool = False,
    licence: str | None = None,
    allow_unknown_licence: bool = False,
    trust_remote_code: bool = False,
) -> str:
    """Upload a checkpoint's folder or any DATA, and return its URL. A dry run returns a table of the files."""
    hub.check_id(repo_id)
    licence = None if licence is None else checked_licence(licence)
    repo_id = repo_id if dry_run else hub.sign_in(repo_id)
    folder = Path(source).expanduser()
    repository = hub.Repository(repo_id, "model" if is_checkpoint(folder) else "dataset", public)
    with tempfile.TemporaryDirectory(prefix="ima-push-") as staging:
        if repository.kind == "model":
            from ima.publishing.checkpoint_files import checkpoint_files

            files = checkpoint_files(folder, Path(staging), repo_id, licence, trust_remote_code)
        else:
            from ima.publishing.dataset_files import dataset_files

            files = dataset_files(source, Path(staging), repo_id, licence, allow_unknown_licence)
        if dry_run:
            title = f"Would upload to the {'public' if public else 'private'} {repository.kind} {repo_id}"
            sizes = ([name, f"{path.stat().st_size:,}"] for name, path in sorted(files.items()))
            return text_table(title, ["file", "bytes"], sizes)
        log.info("Uploading %d files to %s", len(files), repo_id)
        return printable(hub.upload(repository, files))


def plan_push(options: TrainOptions) -> Callable[[Path], str | None]:
    """For a training run: find now what would stop the push, and return what to call with the run's folder."""
    if (repo_id := options.push_to_hub) is None:
        return lambda folder: None
    hub.check_id(repo_id)
    if not options.dry_run:  # in every process, so that none is left waiting for one that was refused
        hub.claim(hub.Repository(hub.sign_in(repo_id), "model", options.public))

    def push_run(folder: Path) -> str | None:
        if os.environ.get("RANK", "0") != "0":
            return None
        trusted = options.trust_remote_code or options.has_loaded_model
        try:
            return push(str(folder), repo_id, public=options.public, dry_run=options.dry_run, trust_remote_code=trusted)
        except InputError as error:
            again = shlex.join(["ima", "push", str(folder), repo_id, *(["--public"] if options.public else [])])
            raise InputError(f"{error} (training is done: `{again}`)") from error

    return push_run
