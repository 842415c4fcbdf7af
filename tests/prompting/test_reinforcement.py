from collections import Counter
from itertools import islice

import pytest
from datasets import Dataset
from datasets.distributed import split_dataset_by_node
from torch.utils.data import DataLoader

import ima
from ima.audit.duplicates import theory_hash
from ima.audit.verdicts import exact_labels
from ima.data import open_data
from tests.prompting.conftest import proved


@pytest.mark.parametrize("logic", ["closed", "open", "classical"])
def test_rows_have_the_provers_labels_and_the_chosen_depths(logic):
    rows = list(ima.fresh_problems("1,3", logic=logic).take(24))
    assert [[row["label"]] for row in rows] == [exact_labels(row["context"], [row["question"]], logic) for row in rows]
    assert {row["depth"] for row in rows} == {1, 3}
    assert {row["label"] for row in rows} == ({0, 1} if logic == "closed" else {0, 1, 2})


def test_the_prompt_is_that_of_an_evaluation_and_the_reward_its_score(endpoint):
    rows = list(ima.fresh_problems(2).take(6))
    data = Dataset.from_list(rows).remove_columns("prompt")
    ima.evaluate("m", data, endpoint=endpoint.url, cache="none", concurrency=1)
    assert [body["messages"] for body in endpoint.bodies] == [row["prompt"] for row in rows]

    columns = {name: [row[name] for row in rows] for name in rows[0]}
    completions = [[proved(prompt)[1]["choices"][0]["message"]] for prompt in endpoint.prompts]
    rewards = ima.answer_reward(prompts=columns.pop("prompt"), completions=completions, trainer_state=None, **columns)
    assert rewards == [1.0] * 6


def test_only_a_clear_and_right_answer_is_rewarded():
    said = ["Answer: True", "Answer: False", "Answer: True or False", "True\nFalse", "", "<think>Answer: True"]
    assert ima.answer_reward(said, label=[1] * 6) == [1, 0, 0, 0, 0, 0]
    assert ima.answer_reward(["Answer: Unknown"] * 3, label=[2, "unknown", False]) == [1, 1, 0]
    quoting = ['The statement "Bob is big" is true.'] * 2
    assert ima.answer_reward(quoting, label=[1, 1], question=["Bob is big.", "Bob is kind."]) == [1, 0]
    turns = [{"role": "assistant", "content": None}, {"role": "tool", "content": "Answer: True"}]
    parts = [{"role": "assistant", "content": [{"type": "text", "text": "Answer: True"}]}]
    assert ima.answer_reward([turns, parts], label=[True, True]) == [0, 1]


def test_two_answers_and_a_thought_that_the_limit_cut_earn_nothing():
    said = ["\\boxed{False} or \\boxed{True}", "Answer: False\nAnswer: True", "I guess. Answer: True. Rule 3 makes Bob"]
    assert ima.answer_reward(said, label=[1] * 3) == [0] * 3
    for prompt in ("Is Bob big?<|assistant|><think>\n", [{"role": "assistant", "content": "<think>"}]):
        said = ["Answer: True", "He is.</think>Answer: True"]
        assert ima.answer_reward(said, label=[1, 1], prompts=[prompt] * 2) == [0, 1]
    closed = ["<think>\n\n</think>\n\n", "<|assistant|><|nothink|>", "Use <think> tags."]
    assert ima.answer_reward(["Answer: True"] * 3, label=[1] * 3, prompts=closed) == [1] * 3


def test_the_stream_is_seeded_balanced_and_apart_from_the_test_splits():
    rows = list(ima.fresh_problems(0).take(2000))  # the smallest theories, and so the likeliest to meet
    assert rows[:5] == list(ima.fresh_problems(0).take(5)) != list(ima.fresh_problems(0, seed=1).take(5))
    assert abs(Counter(row["label"] for row in rows)[1] - 1000) < 70
    theories = {theory_hash(row["context"]) for row in rows}
    held_out = (one for split in ("validation", "test") for one in open_data("deep_rules:depth0", split).problems())
    assert len(theories) == 2000 and not theories & {theory_hash(problem.context) for problem in held_out}


@pytest.mark.filterwarnings("ignore:This DataLoader will create")
@pytest.mark.parametrize("shards", [1, 3, 4, 8])
def test_no_two_workers_or_ranks_get_the_same_problem(shards):
    ranks = (split_dataset_by_node(ima.fresh_problems(1, shards=shards), rank, 2) for rank in range(2))
    loaders = (DataLoader(rows, batch_size=None, num_workers=2) for rows in ranks)
    assert len({row["context"] for loader in loaders for row in islice(loader, 20)}) == 40


@pytest.mark.parametrize(
    "call",
    [
        lambda: ima.fresh_problems(-1),
        lambda: ima.fresh_problems("1-101"),
        lambda: ima.fresh_problems(0, logic="open"),
        lambda: ima.fresh_problems(1, logic="fuzzy"),
        lambda: ima.fresh_problems(1, shards=0),
        lambda: ima.answer_reward(["Answer: True"], label=[]),
        lambda: ima.answer_reward(["Answer: True"], label=[None]),
    ],
)
def test_a_mistake_is_refused_at_once(call):
    with pytest.raises(ima.InputError):
        call()


@pytest.mark.parametrize(
    ("ids", "rewards"),
    [
        ([[5, 6, 7], [5, 0], [5, 6, 0]], [0, 1, 1]),
        ([[5, 6, 7], [5, 6, 8], [5, 6, 7]], [0, 0, 0]),
        ([[5, 6, 0], [5, 7, 0], [5, 6, 0]], [1, 1, 1]),
    ],
)
def test_a_completion_that_lacks_its_end_token_earns_nothing(ids, rewards):
    prompts, said = [[{"role": "user", "content": "Is Bob big?"}]] * 3, [[{"content": "Answer: True"}]] * 3
    assert ima.answer_reward(said, label=[1] * 3, prompts=prompts, completion_ids=ids) == rewards
