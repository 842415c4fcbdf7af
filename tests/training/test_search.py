"""The `ready` recipe: its targets, its loss, its optimiser and its growing iterations."""

import json

import pytest
import torch

from deduction.problem import Problem, Question
from ima.families.recipes import READY
from ima.families.search_targets import search_targets
from ima.inference.checkpoints import MODEL_CARDS, load
from modeling_ima import IMAModel
from tests.samples import encode, error_of, ima, new_model
from tests.training.test_supervision import FREE, PLAIN, SEARCH
from tests.training.test_training import LEARNED, record_of, stop_at, weights_of

RECIPE = ("--recipe", "ready", "--validations", 1)


def test_the_targets_follow_the_search_and_leave_out_what_is_not_parsed():
    _, tokenizer = new_model()
    context = "Bob is smart. If someone is smart and not rough then they are kind. Anne is rough."
    asked = [Question("", text, "kind" in text) for text in ("Bob is kind.", "Anne is not kind.", "Bob is red.")]
    against_the_rules = Problem("", context, [asked[2]._replace(label=True)])
    problems = [Problem("", context, asked), Problem("", "Well, who knows? So!", asked[:1]), against_the_rules]
    targets = search_targets(tokenizer, problems)["search"]

    bob, is_, smart, rough, kind = tokenizer.convert_tokens_to_ids(["bob", "is", "smart", "rough", "kind"])

    def in_words(literals):
        return [[*targets.words.flatten()[literal[:3]].tolist(), int(literal[3])] for literal in literals]

    assert in_words(targets.forms[0, 1]) == [[0, is_, kind, 1], [0, is_, smart, 1], [0, is_, rough, -1]]
    assert in_words(targets.goals[0, 0, :2]) == [[bob, is_, rough, -1], [bob, is_, smart, 1]]
    read = [[step.nonzero().flatten().tolist() for step in steps if step.any()] for steps in targets.reads]
    assert read == [[[2], [0], [1]], [[2], [3]], [[0]], [], []]  # 0 is the null sentence
    assert targets.lengths[:3].tolist() == [3, 2, 1] and targets.holds[:3].tolist() == [True, False, False]
    assert not targets.forms[1].any() and not targets.is_taught[3:].any()


def test_a_few_steps_teach_the_attention_to_follow_the_search(tmp_path):
    rows = [
        {"context": f"Bob is {a}. All {a} people are {b}. All {b} people are {c}.", "question": f"Bob is {c}."}
        for a, b, c in [("big", "red", "kind"), ("kind", "big", "red"), ("red", "kind", "big")]
    ]
    (data := tmp_path / "rows.jsonl").write_text("".join(json.dumps(row | {"label": True}) + "\n" for row in rows))
    short = ["--max-steps", 60, "--set", "num_iterations=4", "--substitution", 0, "--output-dir", tmp_path / "run"]
    ima("train", "--dataset", data, "--validation", data, *RECIPE, *LEARNED, *short)

    model, tokenizer = load(tmp_path / "run")
    inputs = encode(tokenizer, [row["context"] for row in rows], [row["question"] for row in rows])
    attentions = torch.stack(model(**inputs, output_attentions=True).attentions[:3], 1)
    assert attentions.argmax(-1).tolist() == [[2, 1, 0]] * 3


def test_the_iterations_grow_and_resuming_is_exact(train, tmp_path, monkeypatch):
    asked, trace_from = [], IMAModel.trace_from

    def noting(self, encoded, batch, iterations, whole):
        asked.extend([iterations] if self.training else [])
        return trace_from(self, encoded, batch, iterations, whole)

    monkeypatch.setattr(IMAModel, "trace_from", noting)
    options = [*train, *RECIPE, *LEARNED, "--max-steps", 12, "--batch-size", 8, "--save-every", 4]
    ima(*options, "--output-dir", tmp_path / "unbroken")
    assert asked == sorted(asked) and (asked[0], asked[-1]) == (4, READY.config["num_iterations"])

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        stop_at(patch, 2)
        ima(*options, "--output-dir", tmp_path / "broken")
    ima("train", "--resume", "--output-dir", tmp_path / "broken")
    torch.testing.assert_close(weights_of(tmp_path / "broken"), weights_of(tmp_path / "unbroken"), atol=0, rtol=0)


TRAINED = ["--model", MODEL_CARDS / "ima-glove-ga"]


@pytest.mark.parametrize(
    ("rows", "flags", "learned_from"),
    [
        ([PLAIN, FREE], [*RECIPE, *LEARNED], f"{SEARCH} for about 50% of the questions"),
        ([FREE], [*RECIPE, *LEARNED], "labels alone"),
        ([FREE | {"proof": [[0]]}], [*RECIPE, *LEARNED], "labels alone"),
        ([PLAIN], [*RECIPE, *LEARNED, "--no-proofs"], "labels alone"),
        ([PLAIN], [*RECIPE, *LEARNED, "--shuffle-sentences"], "labels alone"),
        ([PLAIN], TRAINED, SEARCH),
        ([PLAIN, PLAIN | {"question": "Bob is red.", "label": "unknown"}], TRAINED, "labels and proofs"),
        ([PLAIN], [*TRAINED, "--no-proofs"], "labels alone"),
        ([PLAIN], [*TRAINED, "--set", "proof_weight=0"], SEARCH),
        ([PLAIN], [*TRAINED, "--set", "proof_weight=0.5"], "labels and proofs"),
        ([PLAIN], [*TRAINED, "--set", "search_weight=0"], "labels and proofs"),
    ],
)
def test_the_search_is_taught_where_proofs_would_be(rows, flags, learned_from, tmp_path):
    (data := tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    ima("train", "--dataset", data, "--validation", data, *flags, "--max-steps", 1, "--output-dir", tmp_path / "run")
    assert record_of(tmp_path / "run")["supervision"] == learned_from
    config = json.loads((tmp_path / "run/config.json").read_text())
    weights = bool(config["search_weight"]), bool(config["proof_weight"])
    assert weights == ("search" in learned_from, "proofs" in learned_from)


def test_glove_stays_frozen_and_must_be_wide_enough_for_the_codes(rows, tmp_path, capsys):
    def train_on(size):
        vectors = torch.randn(3, size, generator=torch.Generator().manual_seed(0)).tolist()
        lines = (" ".join([word, *map(str, row)]) for word, row in zip(("is", "big", "bob"), vectors, strict=True))
        (glove := tmp_path / "glove.txt").write_text("\n".join(lines))
        data = ["--dataset", rows, "--validation", rows, "--glove", glove, "--no-whiten"]
        return vectors, ["train", *data, *RECIPE, "--max-steps", 2, "--output-dir", tmp_path / f"run-{size}"]

    assert "search_weight needs word vectors of at least" in error_of(capsys, *train_on(8)[1], "--substitution", 0)
    vectors, command = train_on(50)
    ima(*command)
    model, tokenizer = load(tmp_path / "run-50")
    assert model.embeddings.weight[tokenizer.convert_tokens_to_ids("big"), -50:].tolist() == pytest.approx(vectors[1])
