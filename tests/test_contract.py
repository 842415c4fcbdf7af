"""What every model of ours promises. A new model joins by being in `ima.families.registry.FAMILIES`."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForSequenceClassification, Trainer, TrainingArguments, pipeline
from transformers.dynamic_module_utils import get_relative_import_files, get_relative_imports

import ima
from deduction.sentences import split_sentences
from ima.families.registry import FAMILIES
from ima.inference.checkpoints import save_checkpoint
from modeling_ima.theory_batch import MAX_SENTENCE_TOKENS, MAX_SENTENCES, PAIR_SEPARATOR, read_theories, split_pairs
from tests.samples import CONTEXTS, LABELS, PAIRS, QUESTIONS, ROOT, encode, new_model, python

FIXTURES = Path(__file__).parent / "fixtures" / "checkpoints"


@pytest.fixture(scope="module")
def checkpoints(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoints")
    for name in FAMILIES:
        save_checkpoint(*new_model(name), folder / name)
    return folder


@pytest.fixture(params=FAMILIES)
def path(request, checkpoints):
    return checkpoints / request.param


def logits_of(model, tokenizer, *texts, **options):
    with torch.no_grad():
        return model(**encode(tokenizer, *texts, **options)).logits


def test_saving_and_loading_changes_no_tensor(path):
    model, tokenizer = new_model(path.name)
    for auto_class in (AutoModel, AutoModelForSequenceClassification):
        loaded = auto_class.from_pretrained(path)
        torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=0, rtol=0)
        torch.testing.assert_close(logits_of(loaded, ima.load(path)[1]), logits_of(model, tokenizer))
    assert logits_of(model, tokenizer).shape == (len(PAIRS), 2)


def test_an_answer_depends_on_neither_padding_nor_batch(path):
    model, tokenizer = ima.load(path)
    alone = torch.cat([logits_of(model, tokenizer, [context], [question]) for context, question in PAIRS])
    for options in ({}, {"padding": "max_length", "max_length": 400}, {"padding_side": "left"}):
        torch.testing.assert_close(logits_of(model, tokenizer, **options), alone, atol=1e-4, rtol=1e-4)


def test_predict_and_pipeline_agree_with_the_ordinary_call(path):
    model, tokenizer = ima.load(path)
    expected = logits_of(model, tokenizer).softmax(-1)[:, 1].numpy()
    for batch_size in (None, 2):
        np.testing.assert_allclose(ima.predict(model, tokenizer, CONTEXTS, QUESTIONS, batch_size), expected, atol=1e-5)
    np.testing.assert_allclose(ima.predict(model, tokenizer, CONTEXTS[0], QUESTIONS[0]), expected[:1], atol=1e-5)
    assert ima.predict(model, tokenizer, [], []).shape == (0,)
    answers = pipeline("text-classification", model=str(path))(
        [{"text": context, "text_pair": question} for context, question in PAIRS], top_k=None, batch_size=3
    )
    scores = [{each["label"]: each["score"] for each in answer}["true"] for answer in answers]
    np.testing.assert_allclose(scores, expected, atol=1e-5)


def test_trainer_trains_it(path, tmp_path):
    model, tokenizer = ima.load(path)
    before = {name: parameter.detach().clone() for name, parameter in model.named_parameters()}
    rows = [{**tokenizer(*pair), "label": label} for pair, label in zip(PAIRS, LABELS, strict=True)]
    arguments = TrainingArguments(
        tmp_path, max_steps=3, learning_rate=1e-2, per_device_train_batch_size=4, use_cpu=True, disable_tqdm=True
    )
    trainer = Trainer(model, arguments, train_dataset=rows, processing_class=tokenizer)
    assert np.isfinite(trainer.train().training_loss)
    assert any(not torch.equal(parameter, before[name]) for name, parameter in model.named_parameters())
    trained = logits_of(*ima.load(tmp_path / "checkpoint-3"))
    np.testing.assert_allclose(trainer.predict(rows).predictions, trained, atol=1e-4)


@pytest.mark.parametrize(
    "context",
    [
        "Dr. Who has 3.5 cats! Is he big?! A t.v. is red. Bob has a ph.d. Anne is in B. bob is big",
        "Bob is big\r\n\r\nAnne is red\n  Gary is kind.  \n",
        'He said "no." Bob is [SEP] big.\u00a0Anne is [PAD]... Élan is 大.',
    ],
)
def test_the_tokenizer_finds_the_provers_sentences(path, context):
    _, tokenizer = ima.load(path)
    ids = encode(tokenizer, [context], ["Bob is [SEP] big."])["input_ids"]
    assert (ids == PAIR_SEPARATOR).sum() == 1
    batch = read_theories(*split_pairs(ids, None))
    assert batch.context_mask.sum() == len(split_sentences(context))


@pytest.mark.parametrize(
    ("context", "question", "message"),
    [
        ("", "Bob is big.", "context is empty"),
        (" . ", "Bob is big.", "context is empty"),
        ("Bob is big.", " ", "question is empty"),
        ("Bob.\n" * (MAX_SENTENCES + 1), "Bob is big.", "over the limit"),
        ("big " * (MAX_SENTENCE_TOKENS + 1), "Bob is big.", "over the limit"),
    ],
    ids=["empty", "only a full stop", "no question", "many sentences", "long sentence"],
)
def test_bad_text_is_refused(path, context, question, message):
    model, tokenizer = ima.load(path)
    with pytest.raises(ValueError, match=message):
        logits_of(model, tokenizer, [context], [question])
    with pytest.raises(ValueError, match=message):
        ima.predict(model, tokenizer, [context], [question])


def test_a_missing_weight_or_a_newer_format_is_refused(path, tmp_path):
    with pytest.raises(ValueError, match="format version 99"):
        AutoModel.from_pretrained(path, format_version=99)
    broken = shutil.copytree(path, tmp_path / "broken")
    weights = load_file(path / "model.safetensors")
    save_file(dict(list(weights.items())[1:]), broken / "model.safetensors", {"format": "pt"})
    with pytest.raises(ValueError, match="do not fit the config"):
        AutoModel.from_pretrained(broken)


@pytest.mark.parametrize("folder", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)
def test_checkpoints_of_earlier_releases_still_give_their_logits(folder):
    """Never rewrite these fixtures: add one for each new format version."""
    expected = json.loads((folder / "expected.json").read_text())
    actual = logits_of(*ima.load(folder), expected["contexts"], expected["questions"])
    torch.testing.assert_close(actual, torch.tensor(expected["logits"]), atol=1e-4, rtol=1e-4)


REMOTE = """
import json, sys
sys.modules.update(dict.fromkeys(["ima", "modeling_ima", "deduction", "dataset_scripts"]))  # importing them now fails
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline

contexts, questions = json.loads(sys.argv[1])
found = {}
for path in sys.argv[2:]:
    tokenizer = AutoTokenizer.from_pretrained(path, trust_remote_code=True)
    inputs = tokenizer(contexts, questions, padding=True, return_tensors="pt")
    model = AutoModel.from_pretrained(path, trust_remote_code=True)
    model.save_pretrained("again")
    classifier = AutoModelForSequenceClassification.from_pretrained(path, trust_remote_code=True)
    again = AutoModel.from_pretrained("again", trust_remote_code=True)
    ask = pipeline("text-classification", model=path, trust_remote_code=True)
    found[path] = {
        "logits": [each(**inputs).logits.tolist() for each in (model, classifier, again)],
        "answer": ask({"text": contexts[0], "text_pair": questions[0]}),
        "trainable": sum(p.numel() for p in model.parameters() if p.requires_grad),
    }
print(json.dumps(found))
"""


@pytest.mark.slow
def test_checkpoints_run_where_this_package_cannot_be_imported(checkpoints, tmp_path):
    save_checkpoint(*new_model(frozen_embeddings=True), tmp_path / "frozen")
    paths = [tmp_path / "frozen", *checkpoints.iterdir()]
    found = json.loads(python("-c", REMOTE, json.dumps([CONTEXTS, QUESTIONS]), *paths, cwd=tmp_path).stdout)
    for path in paths:
        model, tokenizer = ima.load(path)
        expected, remote = logits_of(model, tokenizer), found[str(path)]
        torch.testing.assert_close(torch.tensor(remote["logits"]), expected.expand(3, -1, -1))
        assert remote["answer"]["label"] == ("false", "true")[expected[0].argmax()]
        assert remote["answer"]["score"] == pytest.approx(float(expected[0].softmax(-1).max()), abs=1e-5)
    embeddings = ima.load(tmp_path / "frozen")[0].embeddings.weight.numel()
    assert found[str(checkpoints / "ima-glove-ga")]["trainable"] - found[str(paths[0])]["trainable"] == embeddings


def entry_modules(path):
    """The files that `AutoConfig` and `AutoTokenizer` import, one of which is the first to run."""
    config, tokenizer = (json.loads((path / f"{name}.json").read_text()) for name in ("config", "tokenizer_config"))
    entries = [config["auto_map"]["AutoConfig"], *filter(None, tokenizer["auto_map"]["AutoTokenizer"])]
    return [entry.partition(".")[0] for entry in entries]


def test_the_first_file_to_run_names_every_file_that_it_needs(path):
    """From a folder, transformers 4 copies no others."""
    for module in entry_modules(path):
        file = path / f"{module}.py"
        assert {Path(needed).stem for needed in get_relative_import_files(file)} == set(get_relative_imports(file))


UNDER_OLD_TRANSFORMERS = """
import importlib, sys
import transformers
sys.modules["transformers.initialization"] = None  # version 4 has no such module
importlib.metadata.version = lambda name: "4.57.1"
for module in sys.argv[1:]:
    try:
        importlib.import_module(module)
    except ImportError as error:
        print(str(error).splitlines()[0])
"""


@pytest.mark.slow
def test_under_an_old_transformers_a_checkpoint_says_which_version_it_needs(checkpoints):
    (floor,) = re.findall(r'"(transformers>=[\d.]+)', (ROOT / "pyproject.toml").read_text())
    modules = [f"{name}.{module}" for name in FAMILIES for module in entry_modules(checkpoints / name)]
    lines = python("-c", UNDER_OLD_TRANSFORMERS, *modules, cwd=checkpoints).stdout.splitlines()
    assert len(lines) == len(modules)
    assert all(line.startswith(f"{floor} is required") and "4.57.1" in line for line in lines)
