"""Writing to the Hugging Face Hub: the token, the repository and one commit, with each failure as one line."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, HfApi, constants, get_session, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from deduction.errors import InputError

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_LOG_IN = "run `hf auth login`, or set HF_TOKEN, with a token that may write"


@dataclass(frozen=True)
class Repository:
    id: str
    kind: str  # "model" or "dataset"
    public: bool


def check_id(repo_id: str) -> None:
    try:
        validate_repo_id(repo_id)
    except HFValidationError:
        raise InputError(f"{repo_id!r} is not a Hub id; write OWNER/NAME, in letters, digits, '-', '_', '.'") from None


def sign_in(repo_id: str) -> str:
    """Check the token, and return the id with its owner: a bare name belongs to the token's user."""
    if not get_token():
        raise InputError(f"pushing {repo_id} needs a Hub token, and there is none; {_LOG_IN}")
    if constants.HF_HUB_OFFLINE:
        raise InputError(f"cannot push {repo_id} while HF_HUB_OFFLINE is set; unset it")
    with _hub_errors(repo_id):
        get_session().head(constants.ENDPOINT, timeout=_CONNECT_SECONDS)  # `whoami` would wait without end
        user = HfApi().whoami()["name"]
    return repo_id if "/" in repo_id else f"{user}/{repo_id}"


def claim(repository: Repository) -> set[str]:
    """Create the repository if it is new, which is the only sure test of permission, and return its files."""
    api = HfApi()
    with _hub_errors(repository.id):
        api.create_repo(repository.id, repo_type=repository.kind, private=not repository.public, exist_ok=True)
        api.auth_check(repository.id, repo_type=repository.kind, write=True)
        info: Any = api.repo_info(repository.id, repo_type=repository.kind)
    if not info.private and not repository.public:
        raise InputError(f"{repository.id} exists and is public; add --public to push there, or choose another name")
    if info.private and repository.public:
        log.warning("%s exists and stays private; change that in its settings on the Hub.", repository.id)
    return {file.rfilename for file in info.siblings or ()}


def upload(repository: Repository, files: Mapping[str, Path]) -> str:
    """Add `files` in one commit, and return the repository's URL."""
    earlier = claim(repository)
    additions = [CommitOperationAdd(name, path) for name, path in files.items()]
    with _hub_errors(repository.id):
        message = f"Upload the {repository.kind}"
        HfApi().create_commit(repository.id, additions, commit_message=message, repo_type=repository.kind)
    if kept := sorted(earlier - {*files, ".gitattributes"}):
        log.warning("%s also keeps %d earlier files, such as %s.", repository.id, len(kept), kept[0])
    return f"{constants.ENDPOINT}/{'datasets/' if repository.kind == 'dataset' else ''}{repository.id}"


@contextmanager
def _hub_errors(repo_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the HTTP library, and so its errors, change with huggingface_hub's version
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = " ".join(str(getattr(error, "server_message", None) or error).split())[:200] or type(error).__name__
        if status == 401:
            message = f"the Hub does not accept the token for {repo_id}; {_LOG_IN}"
        elif status in (403, 404):
            message = f"the token has no permission to write to {repo_id} ({reason}); check the owner, or {_LOG_IN}"
        elif any(kind.__name__ == "TransportError" for kind in type(error).__mro__):
            message = f"cannot reach the Hub at {constants.ENDPOINT} ({reason}); check the network, and push again"
        else:
            message = f"the upload to {repo_id} failed ({reason}); nothing changed locally, so push again"
        raise InputError(message) from error
