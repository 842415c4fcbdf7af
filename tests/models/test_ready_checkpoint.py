"""The IMA-GloVe-GA that comes with the package."""

import json
import shutil

import numpy as np
import pytest
from huggingface_hub import ModelCard
from transformers import AutoModel, AutoTokenizer

import ima
from deduction import pararule_plus
from deduction.errors import InputError
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair
from ima.families.vocabulary import words_in
from ima.publishing.ready import replace_ready
from tests.samples import ROOT, encode

FOLDER = ROOT / "model_cards" / "ima-glove-ga"


@pytest.fixture(scope="module")
def ready():
    return ima.load("ima-glove-ga")


def accuracy(ready, problems):
    rows = [(problem.context, question.text, question.label) for problem in problems for question in problem.questions]
    contexts, questions, labels = map(list, zip(*rows, strict=True))
    return np.mean((ima.predict(*ready, contexts, questions) > 0.5) == labels)


def test_it_keeps_its_accuracy_on_ruletaker_style_problems(ready):
    assert accuracy(ready, [generate_problem(0, "test", index) for index in range(60)]) > 0.93  # `mentioned`: 0.82


@pytest.mark.parametrize(("depth", "least"), [(1, 0.83), (2, 0.75), (5, 0.55)])
def test_it_keeps_its_accuracy_on_twins(ready, depth, least):
    assert accuracy(ready, [twin for index in range(150) for twin in generate_pair(depth, 0, "test", index)]) > least


def test_transformers_loads_the_papers_architecture_from_a_small_folder_without_a_copy_of_the_code():
    tokenizer = AutoTokenizer.from_pretrained(FOLDER, trust_remote_code=True)
    model = AutoModel.from_pretrained(FOLDER, trust_remote_code=True)
    context = "Bob is big. Anne is small. All big people are kind."
    logits = model(**encode(tokenizer, [context] * 2, ["Bob is kind.", "Anne is kind."])).logits
    assert logits.argmax(-1).tolist() == [1, 0]
    assert (model.config.gate, model.config.embedding_source) == ("sequential", "learned")
    assert [file.name for file in FOLDER.glob("*.py")] == ["ready_ima.py"]
    assert sum(file.stat().st_size for file in FOLDER.iterdir() if file.is_file()) < 3_000_000


def test_it_knows_the_words_of_pararule_plus_and_reports_others(ready, caplog):
    problems = (
        next(zip(*[pararule_plus.generate_problems(d, "test")] * 40, strict=True)) for d in pararule_plus.DEPTHS
    )
    assert words_in(problem.context for some in problems for problem in some) <= ready[1].get_vocab().keys()
    ima.predict(*ready, ["Bob is bioluminescent."], ["Bob is big."])
    assert "1 words are outside the model's vocabulary" in caplog.text


def test_it_knows_the_words_of_the_official_files(ready, public_data):
    files = [*public_data.glob("ruletaker/depth-*/dev.jsonl"), *public_data.glob("pararule-plus/*/*_dev.jsonl")]
    theories = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    assert theories and words_in(theory["context"] for theory in theories) <= ready[1].get_vocab().keys()


def test_a_finished_run_replaces_it_with_its_record_and_card(run, rows, tmp_path):
    cards = tmp_path / "cards"
    shutil.copytree(FOLDER, cards / FOLDER.name)
    replace_ready(run, cards=cards)
    card = ModelCard.load(cards / FOLDER.name / "README.md")
    assert "--dataset rows.jsonl" in card.text and "Not run for these weights" in card.text

    ima.evaluate(run, rows, json=str(tmp_path / "scores.json"))
    replace_ready(run, tmp_path / "scores.json", cards)
    assert ModelCard.load(cards / FOLDER.name / "README.md").data.eval_results
    pair = ["Bob is big."], ["Bob is red."]
    installed, original = (ima.predict(*ima.load(folder), *pair) for folder in (cards / FOLDER.name, run))
    assert installed == pytest.approx(original, abs=0.01)


def test_another_model_does_not_replace_it(save, tmp_path):
    with pytest.raises(InputError, match="holds no ima-fc or ima-glove-ga checkpoint"):
        replace_ready(save("dmn-glove"), cards=tmp_path / "cards")
    assert not (tmp_path / "cards").exists()
