"""Putting every row to a chat model: prompts out, replies in and kept, and each one answered, cut or unparsed."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from accelerate.utils import gather_object
from huggingface_hub import cached_assets_path

from deduction.errors import InputError
from deduction.problem import Question
from ima.audit.baselines import NO_ANSWER
from ima.inference.devices import wait_patiently
from ima.prompting.parsing import parse_answer
from ima.support.files import check_writable, write_json

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
_SECONDS_BETWEEN_NOTICES = 30


class Reply(NamedTuple):
    text: str
    is_cut: bool
    prompt_tokens: int | None  # None where a server does not say
    completion_tokens: int | None
    is_overlong: bool = False  # the server ignored the limit
    lacks_temperature: bool = False  # the server rejected ours, and chose its own


Keep = Callable[[str, Reply], None]


class ChatModel(Protocol):
    """Its methods take prompts, each with the id of its row."""

    settings: dict[str, Any]  # for the report
    identity: Any  # all that decides a reply, but for the prompt
    is_local: bool  # then each process has a copy, and takes a share of the prompts

    def check(self, prompts: Mapping[str, str]) -> None:
        """Refuses a prompt that it cannot take."""

    def ask(self, prompts: Mapping[str, str], keep: Keep) -> None:
        """`keep` gets each prompt with its reply the moment that this is whole, in any order."""


class ReplyCache:
    """A file for each reply, so that a stopped run asks nothing twice. Several runs may share the folder."""

    def __init__(self, folder: str | None) -> None:
        """None stands for the default folder, and "none" keeps nothing."""
        self.folder, self._is_on = Path(folder or cached_assets_path("ima", "replies")).expanduser(), folder != "none"
        if self._is_on:
            check_writable(self._file(None))

    def _file(self, request: Any) -> Path:
        name = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return self.folder / name[:2] / f"{name}.json"

    def get(self, request: Any) -> Reply | None:
        with suppress(OSError, ValueError, TypeError):  # a damaged file is as good as none
            kept = json.loads(self._file(request).read_bytes()) if self._is_on else {}
            reply = Reply(**{name: kept[name] for name in Reply._fields if name in kept})
            if all(map(isinstance, reply, Reply.__annotations__.values())):
                return reply
        return None

    def put(self, request: Any, reply: Reply) -> None:
        if self._is_on:
            write_json(self._file(request), {"format_version": FORMAT_VERSION, **reply._asdict()})


class Chats(NamedTuple):
    labels: list[int]  # NO_ANSWER for a reply that is cut or unparsed
    replies: list[Reply]
    counts: dict[str, Any]


def chat(
    model: ChatModel, prompts: list[str], asked: Sequence[Question], labels: int, cache: ReplyCache, accelerator: Any
) -> Chats:
    """Every process calls this, and gets the whole result. Equal prompts are asked once."""
    distinct = {prompt: question.id for prompt, question in zip(prompts, asked, strict=True)}
    askers = accelerator.num_processes if model.is_local else 1
    share = {prompt: id_ for n, (prompt, id_) in enumerate(distinct.items()) if n % askers == accelerator.process_index}
    kept, new = _ask(model, share, cache)
    by_prompt = kept | new
    replies = [by_prompt[prompt] for prompt in prompts]
    answers = [
        None if reply.is_cut else parse_answer(reply.text, labels, question.text)
        for reply, question in zip(replies, asked, strict=True)
    ]
    cut, settings = sum(reply.is_cut for reply in replies), dict(model.settings)
    if overlong := sum(reply.is_overlong for reply in replies):
        remedy = "raise --max-new-tokens, or add --request max_tokens=N if it knows only that field"
        log.warning("the server ignored the token limit in %d replies, which count as cut; %s", overlong, remedy)
    if any(reply.lacks_temperature for reply in replies):
        log.warning("the server rejects `temperature` and used its own, so another run may score differently")
        del settings["temperature"]
    counts = {
        "cut_replies": cut,
        "overlong_replies": overlong,
        "unparsed_replies": answers.count(None) - cut,
        "requests": {"new": len(new), "cached": len(by_prompt) - len(new)},
        "tokens": _tokens(by_prompt.values()),
        "new_tokens": _tokens(new.values()),
        "chat": settings,
    }
    return Chats([NO_ANSWER if answer is None else answer for answer in answers], replies, counts)


def _ask(model: ChatModel, share: Mapping[str, str], cache: ReplyCache) -> tuple[dict[str, Reply], dict[str, Reply]]:
    """The replies of all processes: those from the cache, and the new ones."""
    kept = {prompt: reply for prompt in share if (reply := cache.get([model.identity, prompt]))}
    if kept:
        log.info("%s of %s replies come from %s", f"{len(kept):,}", f"{len(share):,}", cache.folder)
    new: dict[str, Reply] = {}
    failure, last_notice = None, time.monotonic()

    def keep(prompt: str, reply: Reply) -> None:
        nonlocal last_notice
        cache.put([model.identity, prompt], reply)
        new[prompt] = reply
        if time.monotonic() - last_notice > _SECONDS_BETWEEN_NOTICES:
            last_notice = time.monotonic()
            log.info("%s of %s replies", f"{len(kept) + len(new):,}", f"{len(share):,}")

    try:
        model.ask({prompt: id_ for prompt, id_ in share.items() if prompt not in kept}, keep)
    except InputError as error:
        failure = str(error)
    wait_patiently()
    for their_kept, their_new, their_failure in gather_object([(kept, new, failure)]):
        if their_failure:
            raise InputError(their_failure)
        kept, new = kept | their_kept, new | their_new
    return kept, new


def _tokens(replies: Collection[Reply]) -> dict[str, int | None]:
    """None if the server left any uncounted: a partial sum would pass for the whole."""
    parts = {
        "prompt": [reply.prompt_tokens for reply in replies],
        "completion": [reply.completion_tokens for reply in replies],
    }
    return {name: None if None in counts else sum(filter(None, counts)) for name, counts in parts.items()}
