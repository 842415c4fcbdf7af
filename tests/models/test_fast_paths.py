"""The shortcuts that only large or extreme inputs reach give what the equations give."""

import pytest
import torch

import ima
from deduction.ruletaker_style import generate_problem
from modeling_ima import halting, modeling_lstm, question_grid
from modeling_ima.fused_ima import sentence_unifier
from modeling_ima.modeling_ima import UNIFIERS
from modeling_ima.theory_batch import read_theories, split_pairs
from tests import equations
from tests.samples import LABELS, PAIRS, encode, new_model

SMALL = {"hidden_size": 6, "embedding_size": 5}


def results(model, tokenizer, **targets):
    everything = {"output_attentions": True, "output_hidden_states": True}
    output = model(**encode(tokenizer), labels=torch.tensor(LABELS), **everything, **targets)
    with torch.no_grad():
        answers = model(**encode(tokenizer)).logits
    return dict(output), answers, torch.autograd.grad(output.loss, list(model.parameters()))


@pytest.mark.parametrize("unifier", UNIFIERS)
@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        *((question_grid, "MOST_PAIRS", value) for value in (1, 7, 12)),
        (question_grid, "MOST_PADDING", 0),
    ],
)
def test_parts_change_nothing(monkeypatch, unifier, module, limit, value):
    model, tokenizer = new_model(**SMALL, unifier=unifier, proof_weight=0.5)
    proof = torch.zeros(len(PAIRS), 2, 4, dtype=torch.bool)
    proof[:, 0, 0] = proof[1, 1, 3] = True
    whole = results(model.double(), tokenizer, proof=proof)
    monkeypatch.setattr(module, limit, value)
    torch.testing.assert_close(results(model, tokenizer, proof=proof), whole, atol=1e-12, rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "module", "limit"),
    [("dmn-glove", question_grid, "MOST_PAIRS"), ("lstm-glove", modeling_lstm, "ROWS_AT_ONCE")],
)
@pytest.mark.parametrize("value", [1, 3])
def test_the_baselines_parts_change_nothing(monkeypatch, name, module, limit, value):
    model, tokenizer = new_model(name, **SMALL)
    whole = results(model.double(), tokenizer)
    monkeypatch.setattr(module, limit, value)
    torch.testing.assert_close(results(model, tokenizer), whole, atol=1e-12, rtol=1e-9)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_the_lstm_under_autocast_stays_near_full_precision(dtype):
    model, tokenizer = new_model("lstm-glove")
    expected = results(model, tokenizer)
    with torch.autocast("cpu", dtype):
        found = results(model, tokenizer)
    torch.testing.assert_close(found, expected, atol=0.02, rtol=0.02, check_dtype=False)


@pytest.mark.parametrize("most", [4, 7, 12])
def test_parts_keep_to_their_size(monkeypatch, most):
    monkeypatch.setattr(question_grid, "MOST_PAIRS", most)
    batch = read_theories(*split_pairs(encode(new_model(**SMALL)[1])["input_ids"], None))
    grids, places = question_grid.question_grids(batch, in_parts=True)
    assert all(grid.questions.numel() * grid.sentences.shape[1] <= most for grid in grids)
    assert torch.equal(torch.cat([grid.questions.flatten() for grid in grids])[places], batch.questions)


def test_a_context_that_nobody_asks_about_is_left_out_of_the_parts(monkeypatch):
    model, tokenizer = new_model(**SMALL)
    contexts, questions, index = split_pairs(encode(tokenizer)["input_ids"], None)
    inputs = {"context_ids": contexts.repeat(2, 1), "question_ids": questions, "context_index": index}
    expected = model(**encode(tokenizer)).logits
    monkeypatch.setattr(question_grid, "MOST_PAIRS", 7)
    torch.testing.assert_close(model(**inputs).logits, expected)


@pytest.mark.parametrize("sentence_part", [0.0, 60.0, -86.0, 100.0, -100.0, 1024.0])
@pytest.mark.parametrize("state_part", [0.0, 60.0, -60.0, 86.0, 100.0, -100.0, -1024.0])
def test_huge_gate_inputs_may_cancel_or_saturate(sentence_part, state_part):
    torch.manual_seed(0)
    cell = torch.nn.GRUCell(4, 4)
    cell.bias_ih.data[:8] += sentence_part
    cell.bias_hh.data[:8] += state_part
    r, s, weights = torch.randn(3, 4), torch.randn(4), torch.rand(3)
    actual = sentence_unifier(cell, r[None])(s[None, None], weights[None, None]).flatten()
    expected = sum(weight * (equations.gru(cell, x, s) - s) for weight, x in zip(weights, r, strict=True))
    both = [(value, torch.autograd.grad(value.sum(), list(cell.parameters()))) for value in (actual, expected)]
    torch.testing.assert_close(*both, atol=2e-4, rtol=1e-3)


def test_a_gate_of_exactly_one_has_the_equations_gradients():
    model, tokenizer = new_model(**SMALL, unifier="sentence")
    model.double().scorer.score.weight.data *= 300
    logits = torch.stack([equations.logit_and_attentions(model, tokenizer, *pair)[0] for pair in PAIRS])
    actual = model(**encode(tokenizer)).logits[:, 1]
    both = [(value, torch.autograd.grad(value.sum(), list(model.parameters()))) for value in (actual, logits)]
    torch.testing.assert_close(*both, atol=1e-8, rtol=1e-6)


@pytest.mark.parametrize("unifier", UNIFIERS)
def test_away_from_the_cpu_the_host_reads_no_value(unifier):
    """Tensors on the meta device have no values, so whatever would wait for a GPU raises an error here."""
    model, tokenizer = new_model(**SMALL, unifier=unifier)
    model.to("meta")(**encode(tokenizer), labels=torch.tensor(LABELS)).loss.backward()


@pytest.mark.parametrize("unifier", UNIFIERS)
@pytest.mark.parametrize("weights", [torch.float32, torch.bfloat16])
def test_the_backward_pass_may_run_under_autocast(unifier, weights):
    model, tokenizer = new_model(**SMALL, unifier=unifier)
    with torch.autocast("cpu", torch.bfloat16):
        model.to(weights)(**encode(tokenizer), labels=torch.tensor(LABELS)).loss.backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_halting_keeps_the_ready_checkpoints_answers_and_is_the_same_on_every_path(monkeypatch):
    model, tokenizer = ima.load("ima-glove-ga")
    problems = [generate_problem(0, "validation", index) for index in range(4)]
    inputs = encode(
        tokenizer, *map(list, zip(*((p.context, q.text) for p in problems for q in p.questions), strict=True))
    )
    monkeypatch.setattr(halting, "BLOCK_PAIRS", 100)
    with torch.no_grad():
        early, whole = model(**inputs).logits, model(**inputs, output_hidden_states=True)
        last = model.classifier(whole.hidden_states[-1])[:, 0]
        model.config.implementation = "plain"
        torch.testing.assert_close([whole.logits, model(**inputs).logits], [early, early], atol=1e-3, rtol=0)
        model.config.halting_logit = 0.0
        torch.testing.assert_close(model(**inputs).logits[:, 1], last, atol=1e-3, rtol=0)
    assert torch.equal(early[:, 1] > 0, last > 0)
    assert ((early[:, 1] - last).abs() > 0.01).float().mean() > 0.5
