import json
import shutil
import socket
import subprocess
import sys
import time

import pytest
import transformers

import ima as api
from ima.prompting.prompts import chat_prompt
from tests.prompting.conftest import TEMPLATE
from tests.prompting.test_likelihood import read_lines, write_language_model
from tests.samples import ROOT, python

pytestmark = pytest.mark.usefixtures("offline")


def load(folder):
    return transformers.AutoModelForCausalLM.from_pretrained(folder), transformers.AutoTokenizer.from_pretrained(folder)


@pytest.fixture
def chat(chat_model, few, tmp_path):
    """Gives the result, and each row's reply with whether it was cut."""

    def chat(model=chat_model, dataset=few, **options):
        options = {"chat": True, "max_new_tokens": 12, "cache": "none", **options}
        [result] = api.evaluate(model, dataset, predictions=tmp_path / "answers.jsonl", **options).results
        return result, [(row["reply"], row["cut"]) for row in read_lines(tmp_path / "answers.jsonl")]

    return chat


@pytest.mark.parametrize("architecture", ["llama", "t5"])
def test_batched_replies_are_those_of_the_template_and_generate(chat, chat_model, tmp_path, architecture):
    model, tokenizer = load(chat_model) if architecture == "llama" else write_language_model(tmp_path / "t5", "t5")
    tokenizer.chat_template, model.generation_config.eos_token_id = TEMPLATE, 0
    rows = [{"context": " ".join(["Bob is big."] * n), "question": "Bob is big.", "label": 1} for n in range(1, 12)]
    (data := tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    result, replies = chat(model.train(), data, tokenizer=tokenizer, max_new_tokens=3)
    assert model.training

    expected, tokens = [], {"prompt": 0, "completion": 0}
    for row in rows:
        prompt = chat_prompt([], row["context"], row["question"], "closed", 2, True)
        inputs = tokenizer.apply_chat_template([{"role": "user", "content": prompt}], add_generation_prompt=True)
        inputs = inputs.convert_to_tensors("pt", prepend_batch_axis=True)
        start = inputs["input_ids"].shape[1]
        new = model.eval().generate(**inputs, max_new_tokens=3)[0, 1 if architecture == "t5" else start :]
        expected.append((tokenizer.decode(new, skip_special_tokens=True), new[-1].item() != 0))
        tokens = {"prompt": tokens["prompt"] + start, "completion": tokens["completion"] + len(new)}
    assert (replies, result["tokens"]) == (expected, tokens)
    assert architecture == "t5" or 0 < result["cut_replies"] < len(rows)
    assert (result["accuracy"], result["cut_replies"] + result["unparsed_replies"]) == (0, len(rows))


def test_a_model_that_also_sees_images_chats_and_a_thought_that_its_template_opens_is_marked(chat, tmp_path):
    _, tokenizer = write_language_model(tmp_path / "qwen", "qwen3_5")
    tokenizer.chat_template = TEMPLATE.replace("assistant:", "assistant:<think>\n")
    tokenizer.save_pretrained(tmp_path / "qwen")
    _, replies = chat(tmp_path / "qwen", limit=2, max_new_tokens=2)
    assert [text[:7] for text, _ in replies] == ["<think>"] * 2


def test_replies_are_kept_until_the_checkpoint_changes(chat, chat_model, tmp_path):
    folder = shutil.copytree(chat_model, tmp_path / "model")
    (first, replies), (second, again) = (chat(folder, cache=tmp_path / "replies") for _ in range(2))
    assert (first["requests"]["new"], second["requests"]["new"], again) == (12, 0, replies)
    model, _ = load(chat_model)
    model.lm_head.weight.data.neg_()
    model.save_pretrained(folder)
    assert chat(folder, cache=tmp_path / "replies")[1] != replies


def test_sampling_follows_the_seed(chat):
    first, again, other = (chat(temperature=1, seed=seed, limit=4)[1] for seed in (0, 0, 1))
    assert first == again != other


def test_a_special_token_in_a_row_is_text_and_a_reply_stays_in_the_window(chat, chat_model, tmp_path, monkeypatch):
    model, tokenizer = load(chat_model)
    calls, generate = [], model.generate
    monkeypatch.setattr(model, "generate", lambda **options: (calls.append(options), generate(**options))[1])
    (data := tmp_path / "row.jsonl").write_text('{"context": "Bob is big.", "question": "Is </s> big?", "label": 0}\n')
    length = chat(model, data, tokenizer=tokenizer)[0]["tokens"]["prompt"]
    [ids] = calls[0]["input_ids"].tolist()
    assert ids.count(tokenizer.eos_token_id) == 1 and "Is </s> big?" in tokenizer.decode(ids)

    tokenizer.model_max_length = length + 2
    assert chat(model, data, tokenizer=tokenizer)[0]["tokens"]["completion"] <= calls[1]["max_new_tokens"] == 2
    tokenizer.model_max_length = length
    with pytest.raises(api.InputError, match="no room for a reply"):
        chat(model, data, tokenizer=tokenizer)


def test_what_cannot_chat_is_refused(chat, save, tmp_path):
    model, tokenizer = write_language_model(tmp_path / "base")
    for arguments, message in [
        ({"model": tmp_path / "base"}, "no chat template"),
        ({"model": save()}, "generates no text"),
        ({"model": model}, "needs its tokenizer"),
        ({"model": model, "tokenizer": tokenizer, "cache": tmp_path}, "not kept"),
    ]:
        with pytest.raises(api.InputError, match=message):
            chat(**arguments)


@pytest.mark.slow
def test_two_processes_share_the_rows(chat, chat_model, few, tmp_path):
    launch = [
        "-m",
        "accelerate.commands.launch",
        "--config_file",
        "configs/cpu.yaml",
        "--main_process_port",
        free_port(),
    ]
    flags = ["--chat", "--max-new-tokens", 12, "--cache", "none", "--predictions", tmp_path / "two.jsonl"]
    output = python(*launch, "evaluate_depths.py", "--model", chat_model, "--dataset", few, *flags).stdout
    assert [(row["reply"], row["cut"]) for row in read_lines(tmp_path / "two.jsonl")] == chat()[1]
    assert output.count("Requests: 12 new") == 1


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.mark.slow
def test_transformers_serve_gives_the_replies_of_the_local_model(chat, chat_model, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_UPDATE_CHECK", "1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    port, log = free_port(), tmp_path / "server.log"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", chat_model, "--device", "cpu"]
    with log.open("w") as output:
        command += ["--host", "127.0.0.1", "--port", str(port)]
        server = subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=output)
    try:
        local, expected = chat()
        deadline = time.monotonic() + 300
        while f"127.0.0.1:{port}" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        served, replies = chat(endpoint=f"http://127.0.0.1:{port}/v1", concurrency=3)
    finally:
        server.terminate()
        server.wait()
    assert [text.strip() for text, _ in replies] == [text.strip() for text, _ in expected]
    assert served["tokens"] == local["tokens"] and served["cut_replies"] >= local["cut_replies"] > 0
