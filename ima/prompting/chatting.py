"""Putting every row to a chat model: prompts out, replies in, and each one answered, cut or unparsed."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from accelerate.utils import gather_object

from deduction.errors import InputError
from deduction.logic import Logic
from deduction.problem import Question
from ima.audit.baselines import NO_ANSWER
from ima.data.table import QuestionTable
from ima.inference.devices import wait_patiently
from ima.prompting.parsing import parse_answer
from ima.prompting.prompts import Shot, chat_prompt
from ima.prompting.replies import Reply, ReplyCache

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_NOTICES = 30

Keep = Callable[[str, Reply], None]


class ChatModel(Protocol):
    settings: dict[str, Any]  # for the report
    identity: Any  # all that decides a reply, but for the prompt
    is_local: bool  # then each process has a copy, and takes a share of the prompts

    def check(self, prompts: Mapping[str, str]) -> None:
        """Refuses a prompt that it cannot take. Each comes with the id of its row."""

    def replies(self, prompts: Mapping[str, str], keep: Keep) -> Iterator[tuple[str, Reply]]:
        """Each prompt with its reply, in any order. `keep` gets them the moment that they are whole."""


class Chats(NamedTuple):
    labels: list[int]  # NO_ANSWER for a reply that is cut or unparsed
    replies: list[Reply]
    counts: dict[str, Any]


def prompts_of(table: QuestionTable, shots: Sequence[Shot], logic: Logic, labels: int, reasoning: bool) -> list[str]:
    texts = zip(table.context_index, table.question_index, strict=True)
    return [chat_prompt(shots, table.contexts[c], table.questions[q], logic, labels, reasoning) for c, q in texts]


def chat(
    model: ChatModel,
    prompts: Sequence[str],
    asked: Sequence[Question],
    labels: int,
    cache: ReplyCache,
    accelerator: Any,
) -> Chats:
    """Every process calls this, and gets the whole result. Equal prompts are asked once."""
    distinct = {prompt: question.id for prompt, question in zip(prompts, asked, strict=True)}
    askers = accelerator.num_processes if model.is_local else 1
    share = {prompt: id_ for n, (prompt, id_) in enumerate(distinct.items()) if n % askers == accelerator.process_index}
    kept = {prompt: reply for prompt in share if (reply := cache.get([model.identity, prompt]))}
    if kept:
        log.info("%s of %s replies come from %s", f"{len(kept):,}", f"{len(share):,}", cache.folder)
    new, failure = {}, None
    try:
        new = _ask(model, {prompt: id_ for prompt, id_ in share.items() if prompt not in kept}, cache)
    except InputError as error:
        failure = str(error)

    wait_patiently()
    for their_kept, their_new, their_failure in gather_object([(kept, new, failure)]):
        if their_failure:
            raise InputError(their_failure)
        kept, new = kept | their_kept, new | their_new
    by_prompt = kept | new
    replies = [by_prompt[prompt] for prompt in prompts]
    answers = [
        None if reply.is_cut else parse_answer(reply.text, labels, question.text)
        for reply, question in zip(replies, asked, strict=True)
    ]
    cut = sum(reply.is_cut for reply in replies)
    counts = {
        "cut_replies": cut,
        "unparsed_replies": answers.count(None) - cut,
        "requests": {"new": len(new), "cached": len(by_prompt) - len(new)},
        "tokens": _tokens(list(by_prompt.values())),
        "new_tokens": _tokens(list(new.values())),
    }
    return Chats([NO_ANSWER if answer is None else answer for answer in answers], replies, counts)


def _ask(model: ChatModel, prompts: Mapping[str, str], cache: ReplyCache) -> dict[str, Reply]:
    replies, last_notice = {}, time.monotonic()
    for prompt, reply in model.replies(prompts, lambda prompt, reply: cache.put([model.identity, prompt], reply)):
        replies[prompt] = reply
        if time.monotonic() - last_notice > _SECONDS_BETWEEN_NOTICES:
            last_notice = time.monotonic()
            log.info("%s of %s replies", f"{len(replies):,}", f"{len(prompts):,}")
    return replies


def _tokens(replies: Sequence[Reply]) -> dict[str, int | None]:
    """None if the server left any uncounted: a partial sum would pass for the whole."""
    parts = {
        "prompt": [reply.prompt_tokens for reply in replies],
        "completion": [reply.completion_tokens for reply in replies],
    }
    return {name: None if None in counts else sum(filter(None, counts)) for name, counts in parts.items()}
