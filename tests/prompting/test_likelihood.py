import json
from itertools import product

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from ima.data.table import QuestionTable
from ima.prompting.likelihood import AnswerLikelihood
from ima.prompting.loading import is_language_model
from ima.prompting.prompts import Shot, write_prompt
from tests.samples import CONTEXTS, error_of, ima, write_rows

pytestmark = pytest.mark.usefixtures("hub")

_SIZES = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1}
_ARCHITECTURES = {
    "gpt2": (transformers.AutoModelForCausalLM, {"initializer_range": 0.3}),
    "llama": (transformers.AutoModelForCausalLM, {"intermediate_size": 16, "initializer_range": 0.3}),
    "t5": (
        transformers.AutoModelForSeq2SeqLM,
        {"d_ff": 16, "d_kv": 8, "num_decoder_layers": 1, "decoder_start_token_id": 0},
    ),
}

# These also see images, and are saved as a class that the mapping of causal models does not name.
_SIGHTED = {
    "qwen3_5": (
        {"layer_types": ["linear_attention", "full_attention"], "num_hidden_layers": 2, "linear_key_head_dim": 8},
        {"depth": 1, "num_heads": 2, "out_hidden_size": 16, "num_position_embeddings": 4},
    ),
    "mistral3": ({"model_type": "mistral"}, {**_SIZES, "model_type": "pixtral", "head_dim": 8, "image_size": 28}),
}


def write_language_model(folder, architecture="gpt2", window=1024, known="True False"):
    """A random model. An answer that is not `known` takes several tokens."""
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=True), decoders.ByteLevel()
    texts = [write_prompt([], context, "").replace("True or False", known) for context in CONTEXTS]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=["</s>"], initial_alphabet=alphabet, show_progress=False)
    backend.train_from_iterator(texts, trainer)
    if architecture == "t5":
        backend.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 0)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token="</s>", model_max_length=window
    )
    if architecture in _SIGHTED:
        text, vision = _SIGHTED[architecture]
        text = {**_SIZES, **_ARCHITECTURES["llama"][1], "num_key_value_heads": 2, "vocab_size": len(tokenizer), **text}
        vision = {"hidden_size": 16, "intermediate_size": 16, **vision}
        auto_class = transformers.AutoModelForImageTextToText
        config = transformers.AutoConfig.for_model(architecture, text_config=text, vision_config=vision)
    else:
        auto_class, options = _ARCHITECTURES[architecture]
        config = transformers.AutoConfig.for_model(architecture, vocab_size=len(tokenizer), **_SIZES, **options)
    torch.manual_seed(0)
    model = auto_class.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, transformers.AutoTokenizer.from_pretrained(folder) if architecture in _SIGHTED else tokenizer


def likelihood(model, tokenizer, prompt, answer):
    """From the model's own loss, on one unpadded text."""
    ids = tokenizer.encode(prompt)
    labels = tokenizer.encode(answer, add_special_tokens=False)
    if model.config.is_encoder_decoder:
        answer = labels
    else:
        answer = tokenizer.encode(f"{prompt} {answer}")[len(ids) :]
        ids, labels = ids + answer, [-100] * len(ids) + answer
    return -len(answer) * model(input_ids=torch.tensor([ids]), labels=torch.tensor([labels])).loss.item()


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("architecture", "known"), [*product(_ARCHITECTURES, ["True False", "True", ""]), *product(_SIGHTED, ["True"])]
)
def test_the_probability_is_that_of_true_against_false(tmp_path, architecture, known):
    model, tokenizer = write_language_model(tmp_path / "lm", architecture, known=known)
    data, answers = write_rows(tmp_path / "test.jsonl", 6, "test"), tmp_path / "answers.jsonl"
    ima("evaluate", "--model", tmp_path / "lm", "--dataset", data, "--predictions", answers)

    for row, answer in zip(read_lines(data), read_lines(answers), strict=True):
        prompt = write_prompt([], row["context"], row["question"])
        odds = likelihood(model, tokenizer, prompt, "True") - likelihood(model, tokenizer, prompt, "False")
        assert answer["probability"] == pytest.approx(1 / (1 + np.exp(-odds)), rel=1e-3)


def test_shots_are_balanced_seeded_and_never_about_a_scored_theory(tmp_path, capsys):
    write_language_model(tmp_path / "lm", "llama")
    scored, others = write_rows(tmp_path / "scored.jsonl", 30), write_rows(tmp_path / "others.jsonl", 150)
    evaluate = ["evaluate", "--model", tmp_path / "lm", "--dataset", scored, "--shuffle-rules", "--shots", 4]
    assert "--shots-from" in error_of(capsys, *evaluate)

    def shots(seed):
        ima(*evaluate, "--shots-from", others, "--seed", seed, "--json", tmp_path / "out.json")
        return json.loads((tmp_path / "out.json").read_text())["results"][0]["shots"]

    by_id = {row["id"]: row for row in read_lines(others)}
    chosen = [by_id[id_] for id_ in shots(0)]
    assert sorted(row["label"] for row in chosen) == [False, False, True, True]
    assert len({row["context"] for row in chosen} - {row["context"] for row in read_lines(scored)}) == 4
    assert [row["id"] for row in chosen] == shots(0) != shots(1)


def test_a_long_prompt_loses_shots_then_context_and_never_its_question(tmp_path):
    _, tokenizer = write_language_model(tmp_path, window=130)
    shots = [Shot(name, f"{name} is smart.", "Bob is smart.", True) for name in ("Ann", "Eve")]
    contexts = ["Bob is smart. " * count for count in (1, 12, 200)]
    table, _ = QuestionTable.from_pairs(contexts, ["Is </s> kind?"] * 3)
    encoder = AnswerLikelihood(str(tmp_path)).encoder(table, shots, "closed", 2)
    batch = encoder(np.arange(3))

    prompts = [ids[mask.bool()] for ids, mask in zip(batch["input_ids"], batch["attention_mask"], strict=True)]
    texts = [tokenizer.decode(ids) for ids in prompts]
    assert [("Ann" in text, "Eve" in text) for text in texts] == [(True, True), (True, False), (False, False)]
    assert all(text.endswith("Statement: Is </s> kind?\nIs the statement True or False?\nAnswer:") for text in texts)
    assert all(len(ids) <= 130 and tokenizer.eos_token_id not in ids for ids in prompts)
    assert encoder.counts() == {"rows_with_fewer_shots": 2, "truncated_rows": 1, "unknown_words": 0}


def test_what_cannot_be_prompted_is_refused(tmp_path, rows, save, capsys):
    write_language_model(tmp_path / "lm", window=20)
    assert "no room" in error_of(capsys, "evaluate", "--model", tmp_path / "lm", "--dataset", rows)
    assert "is a classifier" in error_of(capsys, "evaluate", "--model", save(), "--dataset", rows, "--shots", 2)

    _, tokenizer = write_language_model(tmp_path / "other")
    tokenizer.add_tokens("<user>", special_tokens=True)
    tokenizer.chat_template = "<user>"
    tokenizer.save_pretrained(tmp_path / "other")
    assert "does not fit" in error_of(capsys, "evaluate", "--model", tmp_path / "other", "--dataset", rows)

    config = json.loads((tmp_path / "lm" / "config.json").read_text())
    (tmp_path / "lm" / "config.json").write_text(json.dumps({**config, "n_layer": 2}))
    assert "no fitting weights" in error_of(capsys, "evaluate", "--model", tmp_path / "lm", "--dataset", rows)


@pytest.mark.parametrize(
    ("model_type", "saved_as", "generates"),
    [
        ("qwen3_5", "Qwen3_5ForConditionalGeneration", True),
        ("qwen3_5", "Qwen3_5ForSequenceClassification", False),
        ("llama4", "Llama4ForConditionalGeneration", True),
        ("llama", "LLaMAForCausalLM", True),
        ("llama", "LlamaModel", False),
        ("llama", None, True),
        ("gpt2", "SomeonesClassifier", False),
        ("bart", "BartForConditionalGeneration", True),
        ("bart", "BartForSequenceClassification", False),
        ("roberta", "RobertaForMaskedLM", False),
        ("roberta", None, False),
    ],
)
def test_a_language_model_is_known_by_its_type_and_its_head(tmp_path, model_type, saved_as, generates):
    transformers.AutoConfig.for_model(model_type, architectures=saved_as and [saved_as]).save_pretrained(tmp_path)
    assert is_language_model(str(tmp_path)) is generates
