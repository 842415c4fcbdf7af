"""Words outside a GloVe model's vocabulary."""

import json
from itertools import combinations

import pytest
import torch
from transformers import AddedToken, AutoModel, AutoTokenizer, PreTrainedTokenizerFast

import ima
from deduction.generation.vocabulary import ATTRIBUTES
from ima.families.registry import FAMILIES
from ima.inference.checkpoints import save_checkpoint
from modeling_ima import GloveTokenizer
from modeling_ima.spelling import PIECES, key_of, spelled_vectors, stem_of
from tests.samples import ROOT, encode, new_model

GLOVE_MODELS = [name for name in FAMILIES if "glove" in name]
FORMAT_1 = [
    path
    for path in sorted((ROOT / "tests/fixtures/checkpoints").glob("*-format-1"))
    if path.name[:2] not in ("fc", "wm")
]
LOOK_ALIKES = ["ann", "anne", "anna", "nana", "denis", "denise", "zork", "zorks", "zörk", "k", "7", "x" * 99, "x" * 100]


def logits_for(model, tokenizer, words):
    inputs = encode(tokenizer, ["Bob is smart."] * len(words), [f"Bob is {word}." for word in words])
    return model(**inputs).logits[:, 1]


@pytest.mark.parametrize("name", GLOVE_MODELS)
def test_no_two_words_are_one_and_the_batch_changes_nothing(name):
    model, tokenizer = new_model(name)
    together = logits_for(model.double(), tokenizer, LOOK_ALIKES)
    assert all(abs(one - other) > 1e-9 for one, other in combinations(together.tolist(), 2))
    torch.testing.assert_close(torch.cat([logits_for(model, tokenizer, [word]) for word in LOOK_ALIKES]), together)
    predicted = ima.predict(model, tokenizer, "Bob is smart.", [f"Bob is {word}." for word in LOOK_ALIKES])
    assert predicted == pytest.approx(together.sigmoid().tolist(), abs=1e-6)


@pytest.mark.parametrize("name", GLOVE_MODELS)
def test_a_spelled_word_reads_as_a_row_with_its_vector_would(name):
    model, tokenizer = new_model(name, frozen_embeddings=True)
    spelled = encode(tokenizer, ["Zork is smart. Bob chases Zork."], ["Bob is frumious."])
    known = encode(tokenizer, ["Anne is smart. Bob chases Anne."], ["Bob is rough."])
    vectors = model.spelled_vectors(torch.tensor([key_of("zork"), key_of("frumious")]))
    model.embeddings.weight[tokenizer.convert_tokens_to_ids(["anne", "rough"])] = vectors
    torch.testing.assert_close(model(**spelled).logits, model(**known).logits)

    # The same holds for gradient times input, summed over a word's pieces.
    def attributions(inputs):
        vectors = model.get_input_embeddings()(inputs["input_ids"]).requires_grad_()
        model(inputs_embeds=vectors, attention_mask=inputs["attention_mask"]).logits[0, 1].backward()
        return (vectors.grad * vectors).sum(-1)[0]

    torch.testing.assert_close(attributions(spelled)[: len("zork")].sum(), attributions(known)[0])
    torch.testing.assert_close(attributions(spelled).sum(), attributions(known).sum())


def test_added_words_keep_their_vectors_and_can_be_trained():
    model, tokenizer = new_model()
    before = logits_for(model, tokenizer, ["wug", "wugs", "smart"])
    model.add_words(tokenizer, ["Wug", "wugs", "smart"])
    after = logits_for(model, tokenizer, ["wug", "wugs", "smart"])
    torch.testing.assert_close(after, before)
    after.sum().backward()
    assert model.embeddings.weight.grad[tokenizer.convert_tokens_to_ids(["wug", "wugs"])].any(1).all()


def test_a_config_that_misplaces_the_pieces_is_refused(tmp_path):
    model, tokenizer = new_model()
    tokenizer.add_tokens(["wug"])
    save_checkpoint(type(model)(type(model.config)(vocab_size=len(tokenizer))), tokenizer, tmp_path)
    with pytest.raises(ValueError, match=f"set first_piece to {model.config.first_piece}"):
        ima.load(tmp_path)


def test_a_words_vector_never_changes():
    """Every stored checkpoint depends on these."""
    signs = "".join("+" if value > 0 else "-" for value in spelled_vectors(torch.tensor(key_of("zorks")), 64))
    assert signs == "++---++-+-++-++-+-+-+-+-+-+-+-+----+++--++--+++++----++++-+-++++"


def test_unrelated_words_have_unrelated_vectors():
    vectors = spelled_vectors(torch.tensor([key_of(word) for word in ATTRIBUTES]), 64)[:, :-1]
    agreement = (vectors @ vectors.T)[tuple(torch.triu_indices(len(vectors), len(vectors), 1))]
    assert abs(agreement.mean()) < 0.2 and agreement.std() == pytest.approx(63**0.5, rel=0.05)  # as for fair coins


FORMS = """
chases/chase sees/see watches/watch kisses/kiss fixes/fix carries/carry plays/play goes/go has/have dies/die flies/fly
uses/use freezes/freeze buzzes/buzz aches/ache teaches/teach focuses/focus skis/ski shoes/shoe heroes/hero buses/bus
cookies/cookie ponies/pony wolves/wolf knives/knife lives/live gives/give believes/believe men/man women/woman
children/child mice/mouse horses/horse pandas/panda leaves/leave
"""


@pytest.mark.parametrize(("inflected", "plain"), [pair.split("/") for pair in FORMS.split()])
def test_two_forms_meet_and_still_differ(inflected, plain):
    assert stem_of(inflected) == stem_of(plain)
    one, other = spelled_vectors(torch.tensor([key_of(inflected), key_of(plain)]), 64)
    assert torch.equal(one[16:-1], other[16:-1]) and not torch.equal(one[:16], other[:16])


@pytest.mark.parametrize("pair", ["car/cares", "plan/planes", "new/news", "famous/famou", "specimen/speciman"])
def test_other_words_do_not_meet(pair):
    assert len({*map(stem_of, pair.split("/"))}) == 2


@pytest.mark.parametrize("folder", FORMAT_1, ids=lambda folder: folder.name)
def test_a_checkpoint_of_format_1_gains_spelling_and_keeps_its_answers(folder, tmp_path):
    expected = json.loads((folder / "expected.json").read_text())
    save_checkpoint(AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder), tmp_path)
    assert json.loads((tmp_path / "config.json").read_text())["format_version"] == 2
    for model, tokenizer in (ima.load(folder), ima.load(tmp_path)):
        logits = model(**encode(tokenizer, expected["contexts"], expected["questions"])).logits
        torch.testing.assert_close(logits, torch.tensor(expected["logits"]))
        assert len(set(logits_for(model.double(), tokenizer, LOOK_ALIKES).tolist())) == len(LOOK_ALIKES)
        assert tokenizer.tokenize("Bob is\nsmart") == ["bob", "is", "\n", "smart"]
        assert tokenizer.sep_token_id not in tokenizer("Bob is [SEP].")["input_ids"]


def test_words_that_were_added_to_a_checkpoint_of_format_1_keep_their_rows(tmp_path):
    folder = FORMAT_1[0]
    old = PreTrainedTokenizerFast.from_pretrained(folder)
    old.add_tokens([AddedToken(word, single_word=True) for word in ("zork", "x")])
    old.save_pretrained(tmp_path / "old")
    GloveTokenizer.from_pretrained(tmp_path / "old").save_pretrained(tmp_path / "new")
    for path in ("old", "new"):
        tokenizer = GloveTokenizer.from_pretrained(tmp_path / path)
        assert tokenizer("Zork is X.")["input_ids"] == old("Zork is X.")["input_ids"]
        assert len(tokenizer) == len(old) + len(PIECES) == tokenizer.convert_tokens_to_ids(PIECES[-1]) + 1
        assert tokenizer.decode(tokenizer("xerox is wax")["input_ids"]) == "xerox is wax"
