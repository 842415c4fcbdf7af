"""A push, from a checkpoint or a dataset to one commit on the Hub, with each failure as one line."""

import logging
import os
import shlex
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, HfApi, constants, get_session, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import httpx, validate_repo_id

from deduction.errors import InputError
from ima.cards.hub_metadata import checked_licence
from ima.export import is_checkpoint
from ima.support.terminal import printable, text_table
from ima.training.options import TrainOptions

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_LOG_IN = "run `hf auth login`, or set HF_TOKEN, with a token that may write"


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
    licence = None if licence is None else checked_licence(licence)
    repo_id, folder = _full_id(repo_id, dry_run), Path(source).expanduser()
    kind = "model" if is_checkpoint(folder) else "dataset"
    with tempfile.TemporaryDirectory(prefix="ima-push-") as staging:
        if kind == "model":
            from ima.publishing.checkpoint_files import checkpoint_files

            files = checkpoint_files(folder, Path(staging), repo_id, licence, trust_remote_code)
        else:
            from ima.publishing.dataset_files import dataset_files

            files = dataset_files(source, Path(staging), repo_id, licence, allow_unknown_licence)
        if not dry_run:
            return printable(_upload(repo_id, kind, public, files))
        title = f"Would upload to the {'public' if public else 'private'} {kind} {repo_id}"
        sizes = ([name, f"{path.stat().st_size:,}"] for name, path in sorted(files.items()))
        return text_table(title, ["file", "bytes"], sizes)


def plan_push(options: TrainOptions) -> Callable[[Path], str | None]:
    """For a training run: find now what would stop the push, and return what to call with the run's folder."""
    if (repo_id := options.push_to_hub) is None:
        return lambda folder: None
    full_id = _full_id(repo_id, options.dry_run)
    if not options.dry_run:  # in every process, so that none is left waiting for one that was refused
        _claim(full_id, "model", options.public)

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


def _full_id(repo_id: str, dry_run: bool) -> str:
    """Check the id and, unless nothing will be sent, the token. A bare name belongs to the token's user."""
    try:
        validate_repo_id(repo_id)
    except HFValidationError:
        raise InputError(f"{repo_id!r} is not a Hub id; write OWNER/NAME, in letters, digits, '-', '_', '.'") from None
    if dry_run:
        return repo_id
    if not get_token():
        raise InputError(f"pushing {repo_id} needs a Hub token, and there is none; {_LOG_IN}")
    if constants.HF_HUB_OFFLINE:
        raise InputError(f"cannot push {repo_id} while HF_HUB_OFFLINE is set; unset it")
    with _hub_errors(repo_id):
        get_session().head(constants.ENDPOINT, timeout=_CONNECT_SECONDS)  # `whoami` would wait without end
        user = HfApi().whoami()["name"]
    return repo_id if "/" in repo_id else f"{user}/{repo_id}"


def _claim(repo_id: str, kind: str, public: bool) -> set[str]:
    """Create the repository if it is new, which is the only sure test of permission, and return its files."""
    with _hub_errors(repo_id):
        HfApi().create_repo(repo_id, repo_type=kind, private=not public, exist_ok=True)
        HfApi().auth_check(repo_id, repo_type=kind, write=True)
        info: Any = HfApi().repo_info(repo_id, repo_type=kind)
    if not info.private and not public:
        raise InputError(f"{repo_id} exists and is public; add --public to push there, or choose another name")
    if info.private and public:
        log.warning("%s exists and stays private; change that in its settings on the Hub.", repo_id)
    return {file.rfilename for file in info.siblings or ()}


def _upload(repo_id: str, kind: str, public: bool, files: Mapping[str, Path]) -> str:
    log.info("Uploading %d files to %s", len(files), repo_id)
    earlier = _claim(repo_id, kind, public)
    additions = [CommitOperationAdd(name, path) for name, path in files.items()]
    with _hub_errors(repo_id):
        HfApi().create_commit(repo_id, additions, commit_message=f"Upload the {kind}", repo_type=kind)
    if kept := sorted(earlier - {*files, ".gitattributes"}):
        log.warning("%s also keeps %d earlier files, such as %s.", repo_id, len(kept), kept[0])
    return f"{constants.ENDPOINT}/{'datasets/' if kind == 'dataset' else ''}{repo_id}"


@contextmanager
def _hub_errors(repo_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # an upload's errors share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = " ".join(str(getattr(error, "server_message", None) or error).split())[:200] or type(error).__name__
        if status == 401:
            message = f"the Hub does not accept the token for {repo_id}; {_LOG_IN}"
        elif status in (403, 404):
            message = f"the token has no permission to write to {repo_id} ({reason}); check the owner, or {_LOG_IN}"
        elif isinstance(error, httpx.TransportError):
            message = f"cannot reach the Hub at {constants.ENDPOINT} ({reason}); check the network, and push again"
        else:
            message = f"the upload to {repo_id} failed ({reason}); nothing changed locally, so push again"
        raise InputError(message) from error
