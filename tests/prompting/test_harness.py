import json
from itertools import islice

import numpy as np
import pytest
from lm_eval import simple_evaluate
from lm_eval.api.model import LM
from lm_eval.tasks import TaskManager

import ima as api
from deduction.problem import problem_rows
from ima.data import open_data
from tests.prompting.conftest import completion, proved
from tests.prompting.test_likelihood import read_lines
from tests.samples import error_of, ima, python, write_rows

pytestmark = pytest.mark.usefixtures("offline")


def export(data, folder, *flags):
    return ["export", data, "--format", "lm-eval", "--output-dir", folder, *flags]


@pytest.mark.slow
def test_the_lm_eval_command_gives_the_accuracy_of_evaluate(chat_model, tmp_path):
    (data := tmp_path / "mine").mkdir()
    write_rows(data / "train.jsonl", 1500)
    with write_rows(data / "test.jsonl", 30, "test").open("a") as file:
        odd = {"id": "x", "context": "- Bob is\n  {{ big }}.\n- Ann is red.", "question": "Bob is big.", "label": True}
        file.write(json.dumps(odd) + "\n")
    triplets = list(problem_rows(islice(open_data("deep_rules:open_depth1").problems(), 9), "generated"))
    (three := tmp_path / "three.jsonl").write_text("".join(json.dumps(row) + "\n" for row in triplets))
    ima(*export(data, tmp_path / "written"))
    ima(*export(three, tmp_path / "tasks" / "three"))
    (tmp_path / "written").rename(tmp_path / "tasks" / "moved")

    model = ["--model", "hf", "--model_args", f"pretrained={chat_model}", "--device", "cpu", "--batch_size", 8]
    tasks = ["--include_path", tmp_path / "tasks", "--tasks", "ima_mine,ima_three", "--num_fewshot", 1]
    python("-m", "lm_eval", *model, *tasks, "--log_samples", "--output_path", tmp_path / "out", cwd=tmp_path)
    theirs = json.loads(next(tmp_path.glob("out/*/results*.json")).read_text())["results"]
    samples = {one["doc"]["id"]: one for file in tmp_path.glob("out/*/samples*") for one in read_lines(file)}

    # A single file has no examples to give, so its task takes none.
    for name, dataset, shots in (("ima_three", three, 0), ("ima_mine", data, 1)):
        [ours] = api.evaluate(chat_model, dataset, shots=shots, predictions=tmp_path / "answers.jsonl").results
        assert theirs[name]["acc,none"] == pytest.approx(ours["accuracy"])
        for row in read_lines(tmp_path / "answers.jsonl"):
            odds = np.exp([float(each[0]) for each in samples[row["id"]]["filtered_resps"]])
            assert odds[1] / odds.sum() == pytest.approx(row["probability"], rel=1e-3)
    for depth in "012":
        assert theirs[f"ima_mine_d{depth}"]["acc,none"] == pytest.approx(ours["by_depth"][depth]["accuracy"])
    assert "ima_mine_no_depth" in theirs


def test_a_chat_task_has_the_prompts_and_the_parser_of_evaluate(endpoint, few, tmp_path):
    def respond(prompt, _=None):
        quoting = f'The statement "{prompt.partition("Statement: ")[2].splitlines()[0]}" is true.'
        return [proved(prompt), completion(quoting), completion("True or False")][len(prompt) % 3]

    class Scripted(LM):
        loglikelihood = loglikelihood_rolling = None

        def generate_until(self, requests):
            prompts.extend(request.args[0] for request in requests)
            return [respond(request.args[0])[1]["choices"][0]["message"]["content"] for request in requests]

    prompts, endpoint.respond = [], respond
    ima(*export(few, tmp_path / "tasks"))
    manager = TaskManager(include_path=str(tmp_path / "tasks"), include_defaults=False)
    theirs = simple_evaluate(Scripted(), tasks=["ima_few_chat"], task_manager=manager)["results"]["ima_few_chat"]
    [ours] = api.evaluate("m", few, endpoint=endpoint.url, cache="none").results
    assert sorted(prompts) == sorted(endpoint.prompts) and 0 < ours["accuracy"] < 1
    assert (theirs["acc,none"], theirs["unparsed,none"] * 12) == pytest.approx(
        (ours["accuracy"], ours["unparsed_replies"])
    )


def test_an_export_replaces_only_its_own_files(tmp_path, few, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ima("export", "deep_rules:depth0", "--format", "lm-eval", "--split", "validation")
    folder = tmp_path / "deep_rules_tasks"
    rows = read_lines(folder / "data" / "ima_deep_rules_depth0.jsonl")
    assert len(rows) == 2000 and all("validation" in row["id"] for row in rows)

    (folder / "mine.yaml").write_text("mine")
    assert "--overwrite" in error_of(capsys, *export(few, folder))
    assert "an input" in error_of(
        capsys, *export(folder / "data" / "ima_deep_rules_depth0.jsonl", folder, "--overwrite")
    )
    assert "no export wrote" in error_of(capsys, "export", few, "--output-dir", folder, "--overwrite")
    ima(*export(few, folder, "--overwrite"))
    assert (folder / "mine.yaml").read_text() == "mine" and not list(folder.rglob("*deep_rules*"))
    (folder / "ima_few.yaml").write_text("edited")
    assert "in the way" in error_of(capsys, *export(few, folder, "--overwrite"))
    assert "no export of tasks" in error_of(capsys, *export(few, folder / "data", "--overwrite"))
