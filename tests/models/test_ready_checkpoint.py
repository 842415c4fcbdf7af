"""The IMA-GloVe-GA that comes with the package."""

import csv
import shutil

import numpy as np
import pytest
from huggingface_hub import ModelCard
from transformers import AutoModel, AutoTokenizer, Trainer, TrainingArguments

import ima
from deduction.errors import InputError
from deduction.ruletaker_style import generate_problem
from deduction.twins import generate_pair
from ima.families.vocabulary import FUNCTION_WORDS, words_in
from ima.ready import replace_ready
from tests.everyday import NAMES, STATES, everyday_rows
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


@pytest.mark.parametrize(("depth", "least"), [(1, 0.87), (2, 0.8), (5, 0.62)])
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


def bare_answers(contexts, questions):
    tokenizer = AutoTokenizer.from_pretrained(FOLDER, trust_remote_code=True)
    model = AutoModel.from_pretrained(FOLDER, trust_remote_code=True)
    return model(**encode(tokenizer, list(contexts), list(questions))).logits.argmax(-1).bool().tolist()


BOB = "Bob is smart. All smart people are talented."
FIGURE_2 = (  # of Bao et al. 2022
    "(Input Facts:) Anne is rough. Anne is blue. (Input Rules:) Rule 1: Cold people are rough. "
    "Rule 2: Rough people are young. Rule 3: If Anne is green then Anne is blue. "
    "Rule 4: If someone is rough and nice then they are green. "
    "Rule 5: If someone is rough and furry then they are blue. Rule 6: All young people are cold."
)
WRAPPED = "Priya is punctual. If someone is\npunctual then they\nare promoted."
FIRST_TRIES = [
    (BOB, "Bob is talented.", True),
    (BOB, "Bob is dead.", False),
    (BOB, "Is Bob talented?", True),
    ("Priya is employed.", "Tomasz is bankrupt.", False),
    ("Priya is employed.", "Priya is employed.", True),
    ("Bob is big.", "Anne is big.", False),
    ("Denis is tall.", "Denise is tall.", False),
    ("Andreas is tall.", "Andrea is tall.", False),
    ("Socrates is a man. All men are mortal.", "Socrates is mortal.", True),
    ("Socrates is a goat. All men are mortal.", "Socrates is mortal.", False),
    ("The heron carries the eel. If someone does not carry the eel then they are idle.", "The heron is idle.", False),
    ("The heron carries the eel. If someone does not watch the eel then they are idle.", "The heron is idle.", True),
    (WRAPPED, "Priya is promoted.", True),
    (WRAPPED, "Priya is not promoted.", False),
    (FIGURE_2, "Q1: Anne is cold. True/False?", True),
    (FIGURE_2, "Anne is not young.", False),
    (FIGURE_2, "Anne is not green.", True),
]


def test_it_is_right_on_what_a_newcomer_types(ready):
    contexts, questions, labels = zip(*FIRST_TRIES, strict=True)
    assert list(zip(contexts, questions, bare_answers(contexts, questions), strict=True)) == FIRST_TRIES
    assert tuple(ima.predict(*ready, contexts, questions) > 0.5) == labels


def test_it_is_right_on_small_theories_in_words_that_it_never_saw(ready):
    contexts, questions, labels = zip(*everyday_rows(1000), strict=True)
    assert not (words_in(contexts) - FUNCTION_WORDS) & ready[1].get_vocab().keys()
    assert np.mean(np.equal(bare_answers(contexts, questions), labels)) >= 0.99


def test_invented_words_cost_it_nothing_on_twins(ready):
    twins = [twin for index in range(150) for twin in generate_pair(2, 0, "test", index, made_up_words=True)]
    assert accuracy(ready, twins) > 0.8


def new_words_csv(path):
    """What decides each answer is in no rule, so only fine-tuning can teach it."""
    rows = [
        (f"{name} is {state}.", f"{name} is eligible.", state in STATES[::2]) for name in NAMES for state in STATES[:6]
    ]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("context", "question", "label"), *(row for row in rows if NAMES[0] not in row[0])])
    return rows


def share_right(model, tokenizer, rows):
    contexts, questions, labels = map(list, zip(*rows, strict=True))
    return np.mean(model(**encode(tokenizer, contexts, questions)).logits.argmax(-1).numpy() == labels)


def test_train_py_fine_tunes_it_on_a_csv_in_new_words(ready, tmp_path):
    rows = new_words_csv(data := tmp_path / "mine.csv")
    assert share_right(*ready, rows) < 0.6
    run = ima.train(str(FOLDER), data, glove="none", max_steps=80, validations=1, output_dir=tmp_path / "run")
    assert share_right(*ima.load(run), rows) >= 0.95


def test_trainer_fine_tunes_it_on_a_csv_in_new_words(tmp_path):
    rows = new_words_csv(data := tmp_path / "mine.csv")
    tokenizer = AutoTokenizer.from_pretrained(FOLDER, trust_remote_code=True)
    model = AutoModel.from_pretrained(FOLDER, trust_remote_code=True)
    with data.open() as file:
        train = [
            {**tokenizer(row["context"], row["question"]), "label": int(row["label"] == "True")}
            for row in csv.DictReader(file)
        ]
    arguments = TrainingArguments(
        tmp_path, max_steps=60, per_device_train_batch_size=32, learning_rate=2e-3, save_strategy="no", use_cpu=True
    )
    Trainer(model, arguments, train_dataset=train, processing_class=tokenizer).train()
    assert share_right(model.eval(), tokenizer, rows) >= 0.95


def test_a_finished_run_replaces_it_with_its_record_and_card(run, rows, tmp_path):
    cards = tmp_path / "cards"
    shutil.copytree(FOLDER, cards / FOLDER.name)
    replace_ready(run, cards=cards)
    card = ModelCard.load(cards / FOLDER.name / "README.md")
    assert "--dataset rows.jsonl" in card.text and "Not run for these weights" in card.text

    ima.evaluate(run, rows, split="train", json=str(tmp_path / "scores.json"))
    replace_ready(run, tmp_path / "scores.json", cards)
    assert ModelCard.load(cards / FOLDER.name / "README.md").data.eval_results
    pair = ["Bob is big."], ["Bob is red."]
    installed, original = (ima.predict(*ima.load(folder), *pair) for folder in (cards / FOLDER.name, run))
    assert installed == pytest.approx(original, abs=0.01)


def test_another_model_does_not_replace_it(save, tmp_path):
    with pytest.raises(InputError, match="holds no ima-fc or ima-glove-ga or ima-wm checkpoint"):
        replace_ready(save("dmn-glove"), cards=tmp_path / "cards")
    assert not (tmp_path / "cards").exists()
