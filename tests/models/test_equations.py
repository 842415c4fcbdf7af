import pytest
import torch
from transformers import AutoModel

from benchmarks.plain_port import PORTS, collate, tokenise
from ima.families.registry import choose_model
from modeling_ima import ModelInputError
from modeling_ima.modeling_ima import GATES, UNIFIERS
from tests import equations
from tests.samples import CONTEXTS, LABELS, PAIRS, QUESTIONS, encode, new_model

SMALL = {"hidden_size": 6, "embedding_size": 5}
IMA_CONFIGS = [{"gate": gate, "unifier": unifier} for gate in GATES for unifier in UNIFIERS]
VARIANTS = [("ima-glove-ga", config) for config in IMA_CONFIGS]
VARIANTS += [("dmn-glove", {}), ("mac-glove", {}), ("lstm-glove", {})]
PLAIN = [("ima-glove-ga", {**config, "implementation": "plain"}) for config in IMA_CONFIGS]
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("name", "config"), VARIANTS + PLAIN, ids=str)
def test_outputs_and_gradients_match_the_equations(name, config, device):
    model, tokenizer = new_model(name, **SMALL, **config)
    model.double().train()
    logits, attentions = zip(*(equations.logit_and_attentions(model, tokenizer, *pair) for pair in PAIRS), strict=True)
    logits, labels = torch.stack(logits), torch.tensor(LABELS)
    loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels.double())
    expected_gradients = torch.autograd.grad(loss, list(model.parameters()))

    output = model.to(device)(**encode(tokenizer).to(device), labels=labels, output_attentions=True)
    output.loss.backward()

    close = {"atol": 1e-9, "rtol": 1e-7, "check_device": False}
    torch.testing.assert_close(output.logits, torch.stack([0 * logits, logits], 1), **close)
    torch.testing.assert_close(output.loss, loss, **close)
    torch.testing.assert_close([p.grad for p in model.parameters()], list(expected_gradients), **close)
    for row, expected in enumerate(attentions):
        for iteration, weights in enumerate(expected or []):
            actual = output.attentions[iteration][row]
            torch.testing.assert_close(actual[: len(weights)], weights, **close)
            assert not actual[len(weights) :].any()


@pytest.mark.parametrize(("name", "config"), VARIANTS, ids=str)
def test_the_benchmarks_plain_port_is_the_same_model(name, config):
    model, tokenizer = new_model(name, **SMALL, **config)
    rows = [tokenise(tokenizer.get_vocab(), *pair) for pair in PAIRS]
    plain = PORTS[model.config.model_type](model)(*collate(rows, "cpu"))
    torch.testing.assert_close(plain, model(**encode(tokenizer)).logits[:, 1], atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("config", IMA_CONFIGS, ids=str)
def test_the_fused_kernels_match_the_plain_implementation(config):
    model, tokenizer = new_model(**SMALL, **config, proof_weight=0.5)
    proof = torch.zeros(len(PAIRS), 2, 4, dtype=torch.bool)
    proof[:, 0, 0] = proof[1, 1, 3] = True

    def results(implementation):
        model.double().config.implementation = implementation
        output = model(
            **encode(tokenizer),
            labels=torch.tensor(LABELS),
            proof=proof,
            output_attentions=True,
            output_hidden_states=True,
        )
        return dict(output), torch.autograd.grad(output.loss, list(model.parameters()))

    torch.testing.assert_close(results("fused"), results("plain"), atol=1e-9, rtol=1e-7)


def test_a_checkpoint_can_switch_to_the_plain_implementation_which_has_second_derivatives(tmp_path):
    model, tokenizer = new_model(**SMALL)
    model.save_pretrained(tmp_path)
    plain = AutoModel.from_pretrained(tmp_path, implementation="plain")
    logits = plain(**encode(tokenizer)).logits
    torch.testing.assert_close(logits, model(**encode(tokenizer)).logits)
    (slope,) = torch.autograd.grad(logits.sum(), plain.encoder.bias_hh, create_graph=True)
    assert torch.autograd.grad(slope.sum(), plain.encoder.bias_hh)[0].any()

    choice = choose_model(str(tmp_path))
    assert choice.settings(choice.recipe("quick"), {"implementation": "plain"}) == {"implementation": "plain"}
    with pytest.raises(ModelInputError, match="implementation is 'fast'; use one of fused, plain"):
        AutoModel.from_pretrained(tmp_path, implementation="fast")


def test_iterations_can_be_changed_after_training():
    model, tokenizer = new_model(**SMALL)
    four = model(**encode(tokenizer)).logits
    model.config.num_iterations = 7
    output = model(**encode(tokenizer), output_attentions=True)
    assert len(output.attentions) == 7
    assert not torch.allclose(output.logits, four)
    torch.testing.assert_close(output.logits[0, 1], equations.logit_and_attentions(model, tokenizer, *PAIRS[0])[0])


def test_a_saturated_gate_gives_finite_gradients():
    model, tokenizer = new_model(**SMALL)
    model.scorer.score.weight.data *= 1e4
    model(**encode(tokenizer), labels=torch.tensor(LABELS)).loss.backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_one_much_asked_context_among_many():
    model, tokenizer = new_model(**SMALL)
    contexts = [CONTEXTS[0]] * 21 + [CONTEXTS[1] + " Bob is big." * n for n in range(6)]
    questions = (QUESTIONS * 4)[:27]
    expected = [equations.logit_and_attentions(model, tokenizer, *p)[0] for p in zip(contexts, questions, strict=True)]
    torch.testing.assert_close(model(**encode(tokenizer, contexts, questions)).logits[:, 1], torch.stack(expected))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("name", "config"), VARIANTS + PLAIN, ids=str)
def test_bf16_stays_near_full_precision(name, config, device):
    model, tokenizer = new_model(name, **config)
    expected = model(**encode(tokenizer)).logits
    model.to(device).train()
    with torch.autocast(device, torch.bfloat16):
        output = model(**encode(tokenizer), labels=torch.tensor(LABELS))
    output.loss.backward()
    torch.testing.assert_close(output.logits.cpu(), expected, atol=0.2, rtol=0.2)
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())
