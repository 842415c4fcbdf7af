import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from collections import Counter

import pytest

import ima as api
from tests.prompting.conftest import completion, proved
from tests.prompting.test_likelihood import read_lines
from tests.samples import ROOT, error_of, ima, write_rows

KEY = "sk-made-up-for-this-test-0123456789"
SOON = ("retry-after-ms", "1")


@pytest.fixture
def evaluate(endpoint, few, tmp_path):
    def evaluate(dataset=few, model="org/model", **options):
        options = {"endpoint": endpoint.url, "cache": tmp_path / "replies", **options}
        return api.evaluate(model, dataset, **options).results[0]

    return evaluate


@pytest.fixture
def command(endpoint, few, tmp_path):
    return ["evaluate", "--model", "m", "--dataset", few, "--endpoint", endpoint.url, "--cache", tmp_path / "replies"]


def test_each_reply_goes_to_its_row_and_tokens_are_counted(endpoint, evaluate, tmp_path):
    together = threading.Barrier(4, timeout=60)  # it opens only if four requests are under way at once
    endpoint.respond = lambda prompt, _: (together.wait(), proved(prompt))[1]
    result = evaluate(concurrency=4, retries=0, predictions=tmp_path / "answers.jsonl")

    assert (result["accuracy"], result["unparsed_replies"], result["cut_replies"]) == (1, 0, 0)
    assert result["tokens"] == result["new_tokens"] == {"prompt": 1200, "completion": 84}
    assert all(row["reply"].endswith(f"Answer: {row['label']}") for row in read_lines(tmp_path / "answers.jsonl"))
    sent = {name: value for name, value in endpoint.bodies[0].items() if name != "messages"}
    assert sent == {"model": "org/model", "max_completion_tokens": 1024, "temperature": 0}


def test_cut_and_unparsed_replies_are_counted_and_wrong(endpoint, command, tmp_path, capsys):
    def respond(prompt, number):
        right = proved(prompt)[1]["choices"][0]["message"]["content"]
        odd = [
            completion(right, "length"),
            completion(None, "model_length"),
            completion("Who knows?"),
            completion(None),
        ]
        odd += [completion("Answer: Unknown"), completion([{"type": "thinking"}, {"type": "text", "text": right}])]
        return odd[number] if number < len(odd) else (200, {"choices": proved(prompt)[1]["choices"]})

    endpoint.respond = respond
    ima(*command, "--concurrency", 1, "--json", tmp_path / "out.json", "--predictions", tmp_path / "answers.jsonl")
    [result] = json.loads((tmp_path / "out.json").read_text())["results"]
    assert (result["accuracy"], result["cut_replies"], result["unparsed_replies"]) == (7 / 12, 2, 3)
    assert result["tokens"] == {"prompt": None, "completion": None}
    assert "Of 12 replies, 3 give no clear answer and 2 are cut" in capsys.readouterr().out
    rows = read_lines(tmp_path / "answers.jsonl")[:5]
    assert [(row["prediction"], row["cut"]) for row in rows] == [(None, True)] * 2 + [(None, False)] * 3


def test_a_server_that_ignores_the_token_limit_is_noticed(endpoint, evaluate, caplog):
    def counts(**options):
        caplog.clear()
        result = evaluate(limit=2, **options)
        return result["accuracy"], result["cut_replies"], result["overlong_replies"], "max_tokens=" in caplog.text

    assert counts(max_new_tokens=7) == (1, 0, 0, False)  # the server counts 7 tokens in each reply
    assert counts(max_new_tokens=6) == counts(max_new_tokens=6) == (0, 2, 2, True)
    assert counts(max_new_tokens=6, request="max_tokens=9") == (1, 0, 0, False)
    endpoint.respond = lambda prompt, _: (200, {"choices": proved(prompt)[1]["choices"]})
    assert counts(max_new_tokens=5) == (0, 2, 2, True)


@pytest.mark.parametrize("status", [400, 422])
def test_the_default_temperature_is_dropped_for_a_server_that_rejects_it(endpoint, evaluate, caplog, status):
    refusal = status, {"error": {"message": "Only the default value is supported.", "param": "temperature"}}
    endpoint.respond = lambda prompt, number: refusal if "temperature" in endpoint.bodies[number] else proved(prompt)
    for cached in (0, 12):
        caplog.clear()
        result = evaluate(concurrency=4)
        assert (result["accuracy"], result["requests"]["cached"]) == (1, cached) and len(endpoint.bodies) <= 16
        assert "temperature" not in result["chat"] and caplog.text.count("rejects `temperature`") == 1
    for chosen in ({"temperature": 0.5}, {"request": "temperature=0", "cache": "none"}):
        with pytest.raises(api.InputError, match=str(status)):
            evaluate(**chosen)
    endpoint.respond = lambda *_: refusal
    with pytest.raises(api.InputError, match=str(status)):
        evaluate(cache="none")


def test_a_row_is_sent_as_it_is_written(endpoint, tmp_path):
    row = {"context": "# Staff\n- Bob is big.\n- Only if Bob is big is he kind.", "question": "Is Bob big?", "label": 1}
    (tmp_path / "row.jsonl").write_text(json.dumps(row))
    endpoint.respond = lambda prompt, number: completion("Answer: True")
    api.evaluate("m", tmp_path / "row.jsonl", endpoint=endpoint.url, cache="none")
    assert f"{row['context']}\nStatement: {row['question']}\n" in endpoint.prompts[0]


def test_three_labels_are_asked_for_and_read(endpoint, evaluate):
    endpoint.respond = lambda *_: completion("Answer: Unknown")
    result = evaluate("deep_rules:open_depth1", limit=9, reasoning=False)
    assert {label: row["unknown"] for label, row in result["confusion"].items()} == {
        "false": 3,
        "true": 3,
        "unknown": 3,
    }
    assert endpoint.prompts[0].endswith('only the line "Answer: True", "Answer: False" or "Answer: Unknown".')


def test_rate_limits_server_errors_timeouts_and_broken_bodies_are_retried(endpoint, evaluate):
    done = threading.Event()

    def respond(prompt, number):
        if number == 3:
            done.wait(60)
        faults = [(429, {}, SOON), (503, {}, SOON), (200, b'{"choi', ("Content-Length", 999)), (500, {})]
        return faults[number] if number < 4 else proved(prompt)

    endpoint.respond = respond
    result = evaluate(timeout=1)
    done.set()
    assert (result["accuracy"], result["requests"]) == (1, {"new": 12, "cached": 0})
    assert all(Counter(endpoint.prompts)[prompt] > 1 for prompt in endpoint.prompts[:4])


@pytest.mark.parametrize(
    ("response", "requests", "message"),
    [
        ((429, {"error": {"message": "slow down"}}, SOON), 3, "429 (slow down); lower --concurrency"),
        ((400, {"error": {"message": "too\nlong"}}), 1, "400 (too long)"),
        ((404, {"detail": "no such model"}), 1, "check --model"),
        ((307, {}, ("Location", "/elsewhere")), 1, "give the final URL"),
        ((200, b"<html>", ("Content-Type", "text/html")), 1, "other than a chat completion"),
        ((200, b"{"), 1, "other than a chat completion"),
        (completion("Answer: True", "abort"), 1, "broke off its reply (abort)"),
        ((200, {"choices": []}), 1, "other than a chat completion"),
    ],
)
def test_a_failure_is_one_line_and_no_score_and_what_was_paid_for_is_kept(
    endpoint, command, capsys, tmp_path, response, requests, message
):
    endpoint.respond = lambda prompt, number: proved(prompt) if number < 5 else response
    line = error_of(capsys, *command, "--concurrency", 1, "--retries", 2, "--json", tmp_path / "out.json")
    assert message in line and len(endpoint.bodies) == 5 + requests
    assert not (tmp_path / "out.json").exists() and len(list(tmp_path.glob("replies/*/*.json"))) == 5


def test_a_server_that_is_silent_or_absent_is_named(endpoint, evaluate):
    done = threading.Event()
    endpoint.respond = lambda *_: (done.wait(60), (500, {}))[1]
    with pytest.raises(api.InputError, match="raise --timeout"):
        evaluate(timeout=0.05, retries=0)
    done.set()
    with socket.socket() as deaf, pytest.raises(api.InputError, match="cannot be reached"):
        deaf.bind(("127.0.0.1", 0))
        evaluate(endpoint=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", retries=0)


def test_the_cache_serves_only_the_same_request(endpoint, evaluate, tmp_path):
    def new(**options):
        before = len(endpoint.bodies)
        result = evaluate(limit=2, sample_seed=0, **options)
        assert result["accuracy"] == 1 and result["requests"]["new"] == len(endpoint.bodies) - before
        return result["requests"]["new"]

    assert [new(), new(), new(concurrency=1, seed=5)] == [2, 0, 0]
    for damage in (
        '{"text": "Ans',
        json.dumps({"text": 1, "is_cut": False, "prompt_tokens": 1, "completion_tokens": 1}),
    ):
        next(tmp_path.glob("replies/*/*.json")).write_text(damage)
        assert new() == 1
    changes = [{"model": "other"}, {"reasoning": False}, {"max_new_tokens": 9}, {"cache": "none"}, {"cache": "none"}]
    changes += [{"temperature": 1, "seed": seed} for seed in (0, 1)]
    changes += [{"request": {"temperature": None, "top_k": 3}, "seed": seed} for seed in (0, 1)]
    assert [new(**change) for change in changes] == [2] * len(changes)
    assert "temperature" not in endpoint.bodies[-1] and endpoint.bodies[-1]["top_k"] == 3


def test_the_key_is_sent_and_never_written(endpoint, command, evaluate, tmp_path, monkeypatch, capsys, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    caplog.set_level(logging.DEBUG)
    endpoint.respond = lambda *_: completion(f"Your key is {KEY}.\nAnswer: True")
    ima(*command, "--json", tmp_path / "out.json", "--predictions", tmp_path / "answers.jsonl", "--errors", 1)
    assert set(endpoint.keys) == {f"Bearer {KEY}"}

    seen = [*capsys.readouterr()]
    for status, quoted in ((401, KEY[:-4]), (403, KEY), (400, "x" * 280 + KEY), (500, KEY)):
        endpoint.respond = lambda *_, response=(status, {"error": {"message": f"bad: {quoted}"}}): response
        with pytest.raises(api.InputError, match=str(status)) as caught:
            evaluate(retries=0)
        assert caught.value.__context__ is None
        seen += traceback.format_exception(caught.value)
    for url in (endpoint.url.replace("//", f"//me:{KEY}@"), f"{endpoint.url}?key={KEY}", KEY):
        seen.append(error_of(capsys, *command, "--endpoint", url))
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n{KEY}")
    seen.append(error_of(capsys, *command))
    seen += [caplog.text, *(file.read_text() for file in tmp_path.rglob("*") if file.is_file())]
    assert not [text for text in seen if KEY[:12] in text]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"endpoint": None, "cache": None, "concurrency": 2}, "--concurrency has no effect without --endpoint"),
        ({"endpoint": None}, "--cache has no effect without --chat"),
        ({"endpoint": ""}, "no http or https URL"),
        ({"timeout": 0}, "--timeout"),
        ({"request": "stream=true"}, "cannot set stream"),
        ({"batch_size": 2}, "its own batches"),
        ({"num_iterations": 2}, "no iterations"),
        ({"cache": __file__}, "not a writable folder"),
    ],
)
def test_a_mistake_is_refused_before_any_request(endpoint, evaluate, monkeypatch, options, message):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    with pytest.raises(api.InputError, match=message):
        evaluate(**options)
    assert not endpoint.bodies


def test_a_comparison_asks_again_with_another_cache_or_seed_and_only_then(endpoint, few, tmp_path):
    def seeds_sent(own, **options):
        before = len(endpoint.bodies)
        api.compare(f"m,endpoint={endpoint.url},{own}", few, limit=1, output_dir=tmp_path / "out", **options)
        return [body.get("seed") for body in endpoint.bodies[before:]]

    assert [seeds_sent(f"cache={tmp_path / name}") for name in ("old", "old", "new")] == [[None], [], [None]]
    sampled = "cache=none,temperature=1"
    assert [seeds_sent(sampled, seeds=seeds) for seeds in ("0", "3", "0-3")] == [[0], [3], [1, 2]]
    assert seeds_sent(f"{sampled},seed=7", seeds="0-1") == [7]
    assert len(seeds_sent("cache=none,request=temperature=0.5", seeds="0-1")) == 2


def test_a_comparison_does_not_replace_one_models_shots(endpoint, few, tmp_path):
    shots = write_rows(tmp_path / "shots.jsonl", 20)
    with pytest.raises(api.InputError, match="which is an input"):
        model = f"m,endpoint={endpoint.url},cache=none,shots=1,shots_from={shots}"
        api.compare(model, few, json=shots, output_dir=tmp_path / "out")


def test_a_comparison_samples_once_with_each_seed_and_asks_nothing_twice(endpoint, few, tmp_path):
    models = ["prover", f"m,endpoint={endpoint.url},temperature=0.7,cache=none,limit=4"]
    for _ in range(2):
        found = api.compare(models, few, seeds="0-1", output_dir=tmp_path / "out")
    assert sorted(body["seed"] for body in endpoint.bodies) == [0] * 4 + [1] * 4
    assert [(own["accuracy"], len(own["runs"])) for own in found.results] == [(1, 1), (1, 2)]


def test_without_the_client_the_extra_is_named(evaluate, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(api.InputError, match="`endpoint` extra"):
        evaluate()


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["killed", "interrupted"])
def test_a_run_stopped_halfway_repeats_no_finished_request(endpoint, command, tmp_path, how):
    write_rows(command[4], 40, "test")
    stopped = threading.Event()
    endpoint.respond = lambda prompt, number: (number >= 20 and stopped.wait(300), proved(prompt))[1]
    arguments = [sys.executable, "-m", "ima", *map(str, command), "--concurrency", "4"]
    with subprocess.Popen(arguments, cwd=ROOT, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as process:
        while len(endpoint.bodies) < 24 and process.poll() is None:  # then every thread waits on a later request
            time.sleep(0.02)
        os.kill(process.pid, how)
        assert process.wait(60) in (-signal.SIGKILL, 130)
    stopped.set()

    ima(*command, "--json", tmp_path / "out.json")
    [result] = json.loads((tmp_path / "out.json").read_text())["results"]
    assert not set(endpoint.prompts[:20]) & set(endpoint.prompts[20:])
    assert (result["accuracy"], result["requests"]) == (1, {"new": 20, "cached": 20})
    assert (result["tokens"]["prompt"], result["new_tokens"]["prompt"]) == (4000, 2000)
