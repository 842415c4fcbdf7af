"""The arguments and methods that people expect of a transformers model, on every GloVe model."""

import warnings

import numpy as np
import pytest
import torch

import ima
from ima.inference.checkpoints import save_checkpoint
from modeling_ima import ModelInputError
from modeling_ima.theory_batch import PAD, PAIR_SEPARATOR, SENTENCE_END, UNKNOWN
from tests import equations
from tests.samples import LABELS, PAIRS, encode, new_model

SMALL = {"hidden_size": 6, "embedding_size": 5}
ITERATIVE = [
    ("ima-glove-ga", {"unifier": "sentence"}),
    ("ima-glove-ga", {"unifier": "words"}),
    ("ima-glove-ga", {"unifier": "words", "implementation": "plain"}),
    ("dmn-glove", {}),
    ("mac-glove", {}),
]
iterative_models = pytest.mark.parametrize(("name", "config"), ITERATIVE, ids=str)
all_models = pytest.mark.parametrize(("name", "config"), [*ITERATIVE, ("lstm-glove", {})], ids=str)


def embedded(model, tokenizer, **options):
    inputs = encode(tokenizer, **options)
    return inputs["input_ids"], inputs["attention_mask"], model.get_input_embeddings()(inputs["input_ids"]).detach()


@iterative_models
def test_hidden_states_are_the_question_and_then_each_iterations_state(name, config):
    model, tokenizer = new_model(name, **SMALL, **config)
    assert model(**encode(tokenizer)).hidden_states is None
    first, *later = model(**encode(tokenizer), output_hidden_states=True).hidden_states
    questions = [equations.word_vectors(model, tokenizer, question) for _, question in PAIRS]
    torch.testing.assert_close(first, torch.stack([equations.encoder_states(model, words)[-1] for words in questions]))
    assert len(later) == 4
    for model.config.num_iterations, state in enumerate(later, 1):
        expected = torch.stack([equations.logit_and_attentions(model, tokenizer, *pair)[0] for pair in PAIRS])
        features = torch.cat([first, state], -1) if name == "mac-glove" else state
        torch.testing.assert_close(model.classifier(features).squeeze(-1), expected)


def test_an_lstms_hidden_states_are_those_after_the_question_and_after_the_context():
    model, tokenizer = new_model("lstm-glove", **SMALL)
    model.config.output_hidden_states = True
    output = model(**encode(tokenizer))
    first, last = output.hidden_states
    words = torch.stack(equations.word_vectors(model, tokenizer, PAIRS[1][1]))
    torch.testing.assert_close(first[1], model.question_reader(words)[0][-1])
    torch.testing.assert_close(model.classifier(last).squeeze(-1), output.logits[:, 1])


@iterative_models
def test_num_iterations_holds_for_one_call(name, config):
    model, tokenizer = new_model(name, **SMALL, **config)
    output = model(**encode(tokenizer), num_iterations=np.int64(2), output_attentions=True)
    assert (len(output.attentions), model.config.num_iterations) == (2, 4)
    model.config.num_iterations = 2
    torch.testing.assert_close(output.logits[0, 1], equations.logit_and_attentions(model, tokenizer, *PAIRS[0])[0])


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        *(("ima-glove-ga", value, "whole number of at least 1") for value in (0, -1, 2.5, True, "3")),
        ("mac-glove", 5, "has weights for 4"),
        ("lstm-glove", 2, "does not iterate"),
        ("ima-fc", 2, "until nothing changes"),
    ],
)
def test_impossible_iterations_are_refused(name, value, message):
    model, tokenizer = new_model(name, **SMALL)
    with pytest.raises(ModelInputError, match=message):
        model(**encode(tokenizer), num_iterations=value)


@pytest.mark.parametrize(
    ("name", "keyword"), [("ima-glove-ga", "num_iteration"), ("dmn-glove", "proof"), ("ima-fc", "output_hidden_states")]
)
def test_a_keyword_that_has_no_effect_gets_a_warning(name, keyword):
    model, tokenizer = new_model(name)
    with pytest.warns(UserWarning, match=f"has no use for {keyword};"):
        model(**encode(tokenizer), **{keyword: 2})


def test_targets_and_empty_keywords_get_no_warning():
    model, tokenizer = new_model(**SMALL, proof_weight=0.5)
    proof = torch.zeros(len(PAIRS), 1, 4, dtype=torch.bool)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model(**encode(tokenizer), labels=torch.tensor(LABELS), proof=proof, position_ids=None)


@all_models
@pytest.mark.parametrize("padding_side", ["left", "right"])
def test_the_models_own_vectors_give_the_logits_of_the_ids(name, config, padding_side):
    model, tokenizer = new_model(name, **SMALL, **config, frozen_embeddings=True)
    ids, mask, vectors = embedded(model, tokenizer, padding_side=padding_side)
    expected = model(ids, mask).logits
    torch.testing.assert_close(model(inputs_embeds=vectors, attention_mask=mask).logits, expected)
    torch.testing.assert_close(model(ids, inputs_embeds=vectors).logits, expected)


@all_models
def test_each_word_of_perturbed_vectors_gets_its_own_gradient(name, config):
    model, tokenizer = new_model(name, **SMALL, **config)
    ids, mask, vectors = embedded(model.double(), tokenizer)
    vectors = (vectors + 0.1 * torch.randn_like(vectors)).requires_grad_()

    def logit(vectors):
        return model(ids, mask, inputs_embeds=vectors).logits[0, 1]

    (gradient,) = torch.autograd.grad(logit(vectors), vectors)
    is_word = ~torch.isin(ids[0], torch.tensor([PAD, SENTENCE_END, PAIR_SEPARATOR]))
    assert torch.equal(gradient[0].any(-1), is_word)
    assert not gradient[1:].any()  # although other rows have the same context
    step = 1e-5 * torch.randn_like(vectors)
    slope = (logit(vectors + step) - logit(vectors - step)) / 2
    torch.testing.assert_close((gradient * step).sum(), slope, atol=1e-12, rtol=1e-4)


def test_vectors_that_do_not_show_where_sentences_end_are_refused():
    model, tokenizer = new_model(**SMALL, frozen_embeddings=True)
    model.embeddings.weight[PAD] = 0
    ids, mask, vectors = embedded(model, tokenizer)
    assert ids[0, 3] == SENTENCE_END
    for changed in (vectors[0, 3] + 1e-4, 0):
        perturbed = vectors.clone()
        perturbed[0, 3] = changed
        with pytest.raises(ModelInputError, match=r"inputs_embeds\[0, 3\].*pass input_ids"):
            model(inputs_embeds=perturbed, attention_mask=mask)
    with pytest.raises(ModelInputError, match="attention_mask if there is padding"):
        model(inputs_embeds=vectors)
    model.embeddings.weight[UNKNOWN] = model.embeddings.weight[SENTENCE_END]
    with pytest.raises(ModelInputError, match=r"inputs_embeds\[0, 3\]"):
        model(inputs_embeds=vectors, attention_mask=mask)


def test_vectors_that_fit_neither_the_model_nor_the_ids_are_refused():
    model, tokenizer = new_model(**SMALL)
    ids, mask, vectors = embedded(model, tokenizer)
    with pytest.raises(ModelInputError, match=r"give \[rows, tokens, 5\]"):
        model(ids, inputs_embeds=vectors[..., :4])
    with pytest.raises(ModelInputError, match="input_ids has shape"):
        model(ids[:, 1:], inputs_embeds=vectors)
    with pytest.raises(ModelInputError, match="does not read inputs_embeds"):
        new_model("ima-fc")[0](inputs_embeds=vectors, attention_mask=mask)


@pytest.mark.parametrize("frozen", [True, False])
@pytest.mark.parametrize("name", ["ima-glove-ga", "dmn-glove", "mac-glove", "lstm-glove"])
def test_added_words_are_told_apart_and_survive_saving(name, frozen, tmp_path):
    model, tokenizer = new_model(name, **SMALL, frozen_embeddings=frozen)
    before = model(**encode(tokenizer)).logits
    assert tokenizer.add_tokens(["Ann", "Zork", "Bob"]) == 2
    assert model.resize_token_embeddings(len(tokenizer)).weight.shape == (len(tokenizer), 5)
    torch.testing.assert_close(model(**encode(tokenizer)).logits, before)  # "Anne" and "Bob" are read as before

    questions = ["Ann is big.", "Zork is big.", "Nobody is big."]
    answers = ima.predict(model, tokenizer, "Zork is big.", questions)
    assert np.diff(np.sort(answers)).min() > 1e-6
    save_checkpoint(model, tokenizer, tmp_path)
    loaded, tokenizer = ima.load(tmp_path)
    np.testing.assert_allclose(ima.predict(loaded, tokenizer, "Zork is big.", questions), answers, atol=2e-7)
    assert model.embeddings.weight.requires_grad == loaded.embeddings.weight.requires_grad != frozen


def test_resizing_can_shrink_but_neither_pads_nor_drops_the_special_tokens():
    model, _ = new_model(**SMALL)
    before = model.resize_token_embeddings().weight.clone()
    assert torch.equal(model.resize_token_embeddings(6).weight, before[:6])
    with pytest.raises(ModelInputError, match="special"):
        model.resize_token_embeddings(3)
    with pytest.raises(ModelInputError, match="pad_to_multiple_of"):
        model.resize_token_embeddings(9, pad_to_multiple_of=8)


def test_the_embeddings_can_be_replaced():
    model, tokenizer = new_model(**SMALL, frozen_embeddings=True)
    embeddings, inputs = torch.nn.Embedding(len(tokenizer), 5), encode(tokenizer)
    expected = model(**inputs, inputs_embeds=embeddings(inputs["input_ids"])).logits
    model.set_input_embeddings(embeddings)
    torch.testing.assert_close(model(**inputs).logits, expected)
