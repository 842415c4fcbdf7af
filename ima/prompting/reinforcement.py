"""For reinforcement learning: problems without end, as chat prompts, and the reward for a right answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from datasets import ClassLabel, Features, IterableDataset, Value

from dataset_scripts.columns import LABELS
from deduction.errors import InputError
from deduction.generation.dice import Dice
from deduction.logic import Logic
from deduction.problem import LABEL_NAMES, problem_rows
from ima.data.generating import GenerateOptions, generate_set
from ima.prompting.parsing import opened_thought, parse_answer
from ima.prompting.prompts import chat_prompt
from ima.support import values

_MAX_SHARDS = 100_000


def fresh_problems(
    depth: int | str | Sequence[int],
    *,
    logic: Logic = "closed",
    seed: int = 0,
    reasoning: bool = True,
    made_up_words: bool = False,
    shards: int = 1,
) -> IterableDataset:
    """Rows of the generators' train split, each of a new theory and with the `prompt` of `ima evaluate --chat`.

    Of several depths, such as "1-5", each row has one at random. With one shard, trainers slice the stream among
    their processes, which keeps a group of GRPO whole. With more, each worker or process generates only its own.
    """
    try:
        depths, reasoning, shards = values.numbers(depth), values.switch(reasoning), values.positive(shards)
    except ValueError as error:
        raise InputError(f"fresh_problems: {error}") from None
    if shards > _MAX_SHARDS:
        raise InputError(f"fresh_problems: {shards:,} shards are over the limit of {_MAX_SHARDS:,}; give one a worker")
    common = GenerateOptions(depth=depths[0], logic=logic, seed=seed, made_up_words=made_up_words, split="train")
    by_depth = tuple(replace(common, depth=each) for each in depths)  # no list, which `datasets` would share out
    text = Value("string")
    features = Features(
        prompt=[{"role": text, "content": text}],
        **dict.fromkeys(("id", "theory_id", "context", "question"), text),
        label=ClassLabel(names=list(LABEL_NAMES[: common.set_size])),
        depth=Value("int32"),
        source=text,
    )
    arguments = {"shards": list(range(shards)), "step": shards, "by_depth": by_depth, "reasoning": reasoning}
    return IterableDataset.from_generator(_rows, features, gen_kwargs=arguments)


def _rows(shards: list[int], step: int, by_depth: Sequence[GenerateOptions], reasoning: bool) -> Iterator[dict]:
    for index in (first + shard for first in count(0, step) for shard in shards):
        dice = Dice("fresh", by_depth[0].seed, index)
        options = dice.pick(by_depth)
        [row] = problem_rows([dice.pick(generate_set(options, index))], "generated")
        prompt = chat_prompt([], row["context"], row["question"], options.logic, options.set_size, reasoning)
        yield {"prompt": [{"role": "user", "content": prompt}], **row}


def answer_reward(completions: Sequence[Any], label: Sequence[Any], **columns: Any) -> list[float]:
    """1 for each completion that gives its row's `label`, and 0 for a wrong answer or none. TRL calls it so.

    A completion is a text, or a list of messages of which the assistant's last counts. One that the limit cut,
    as far as `completion_ids` show, has no answer.
    """
    if len(completions) != len(label):
        raise InputError(f"{len(completions)} completions for {len(label)} labels; give one each")
    if odd := [each for each in label if str(each).lower() not in LABELS]:
        raise InputError(f"the label {odd[0]!r:.40} is none of ours; use 0, 1 and 2, or false, true and unknown")
    questions = columns.get("question") or [None] * len(label)
    prompts = columns.get("prompts") or [""] * len(label)
    replies = (opened_thought(_said(prompt)) + _said(said) for prompt, said in zip(prompts, completions, strict=True))
    answers = (parse_answer(reply, 3, question) for reply, question in zip(replies, questions, strict=True))
    cut = _cut(columns.get("completion_ids") or [])
    rewards = (answer == LABELS[str(right).lower()] for answer, right in zip(answers, label, strict=True))
    return [float(is_right and place not in cut) for place, is_right in enumerate(rewards)]


def _cut(token_ids: Sequence[Sequence[int]]) -> set[int]:
    """The places of the completions that the limit cut. Messages do not show that their template opened a thought.

    TRL passes neither the limit nor the tokenizer. But a cut completion is a longest one, and lacks the end token
    that shorter ones have. If all are equally long, a common last token is taken for that.
    """
    longest = max(map(len, token_ids), default=0)
    ends = {ids[-1] for ids in token_ids if 0 < len(ids) < longest}
    last = {place: ids[-1] for place, ids in enumerate(token_ids) if 0 < len(ids) == longest}
    return {place for place, token in last.items() if token not in ends} if ends or len({*last.values()}) > 1 else set()


def _said(messages: str | Sequence[Mapping[str, Any]]) -> str:
    if isinstance(messages, str):
        return messages
    turns = [message.get("content") for message in messages if message.get("role", "assistant") == "assistant"]
    content = (turns[-1] if turns else None) or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
