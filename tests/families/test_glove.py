import gzip
import io
import zipfile
from functools import partial

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from transformers import AutoModel

import ima as package
from deduction.errors import InputError
from ima.families import glove
from tests.loopback_hub import Repo
from tests.samples import error_of, ima

WORDS = ["the", ",", "is", "bob", "big", "zebra", *(f"word{i}" for i in range(6000))]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 8)).round(5).astype(np.float32)
TEXT = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in zip(WORDS, VECTORS, strict=True)).encode()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for size, text in members.items():
            archive.writestr(f"glove.6B.{size[1:]}d.txt", text)
    return buffer.getvalue()


ARCHIVE = zipped(d50=b"the 1.0 2.0\n", d100=TEXT, d200=TEXT)


@pytest.fixture
def hub(hub, monkeypatch, tmp_path):
    """With the GloVe archive, and no pause before a retry."""
    hub.repos["models/stanfordnlp/glove"] = Repo(False, {"glove.6B.zip": ARCHIVE, "g.txt": TEXT, "tiny.zip": b"PK"})
    monkeypatch.setattr(glove, "cached_assets_path", partial(glove.cached_assets_path, assets_dir=tmp_path / "assets"))
    monkeypatch.setattr(glove, "GENERAL_WORDS", 100)
    monkeypatch.setattr(glove, "BLOCK_BYTES", 4096)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    return hub


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", TEXT),
        ("windows.txt", b"\xef\xbb\xbf" + TEXT.replace(b"\n", b" \r\n") + b"\r\n"),
        ("word2vec.txt", b"6006 8\n" + TEXT),
        ("spaces.txt", TEXT + b". . . 1 2 3 4 5 6 7 8\n"),
        ("packed.txt.gz", gzip.compress(TEXT)),
        ("several.zip", ARCHIVE),
        ("single.zip", zipped(d300=TEXT)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_of_the_file_gives_the_same_vectors(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    found = glove.load_glove(str(tmp_path / name), set())
    assert found.words == WORDS
    np.testing.assert_array_equal(found.vectors, VECTORS)


def test_a_member_of_an_archive_can_be_chosen(tmp_path):
    (tmp_path / "g.zip").write_bytes(ARCHIVE)
    assert glove.load_glove(f"{tmp_path}/g.zip:50d", set()).vectors.tolist() == [[1, 2]]
    with pytest.raises(InputError, match=r"holds glove\.6B\.50d\.txt"):
        glove.load_glove(f"{tmp_path}/g.zip:25d", set())


@pytest.mark.parametrize("line", ["cat 0.1", "cat 0.1 0.2 0.3", "cat 0.1 x", "cat 0.1 nan", "cat"])
def test_a_broken_line_is_named(line, train, tmp_path, capsys):
    (tmp_path / "g.txt").write_text(f"the 0.5 0.5\n{line}\n")
    error = error_of(capsys, *train, "--glove", tmp_path / "g.txt", "--output-dir", tmp_path / "run")
    assert "g.txt, line 2: 'cat'" in error
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("name", "content"), [("cut.zip", ARCHIVE[:999]), ("cut.gz", gzip.compress(TEXT)[:999])], ids="zg"
)
def test_a_cut_archive_is_refused(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        glove.load_glove(str(tmp_path / name), set())


def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "g.txt").write_bytes(b"the" + b" 0.5" * glove.MAX_LINE_BYTES)
    with pytest.raises(InputError, match="line 1: over the limit"):
        glove.load_glove(str(tmp_path / "g.txt"), set())


def test_the_hub_is_read_only_as_far_as_the_vocabulary_needs_and_once(hub):
    found = glove.load_glove(None, {"bob", "word200"})
    assert found.words == [*WORDS[:100], "word200"]
    np.testing.assert_array_equal(found.vectors[-1], VECTORS[WORDS.index("word200")])
    assert 0 < hub.sent < len(ARCHIVE) / 10

    hub.sent = 0
    assert glove.load_glove(None, {"word150"}).words[-1] == "word150"
    assert hub.sent == 0

    assert glove.load_glove(None, {"word5999", "no-such-word"}).words[-1] == "word5999"
    assert 0 < hub.sent < len(ARCHIVE) * 0.6
    hub.sent = 0
    glove.load_glove(None, {"another-absent-word"})
    assert hub.sent == 0


def test_a_text_file_on_the_hub_is_read_too(hub):
    np.testing.assert_array_equal(glove.load_glove("stanfordnlp/glove/g.txt", set()).vectors, VECTORS[:100])


@pytest.mark.parametrize(("first", "fault"), [(1, 429), (1, 503), (1, "silence"), (9, 429), (9, 500), (9, "cut")])
def test_a_passing_fault_is_retried(hub, monkeypatch, first, fault):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.5)
    hub.faults = lambda download: fault if first <= download < first + 2 else None
    found = glove.load_glove(None, {"word5999"})
    np.testing.assert_array_equal(found.vectors, VECTORS[[*range(100), -1]])
    assert hub.downloads > first + 2


@pytest.mark.parametrize(("first", "fault"), [(1, 429), (1, 503), (2, 404), (9, 429), (9, 403), (9, "cut")])
def test_a_busy_hub_or_a_begun_download_never_falls_back(hub, tmp_path, first, fault):
    hub.faults = lambda download: fault if download >= first else None
    with pytest.raises(InputError, match=rf"failed \({'' if fault == 'cut' else f'HTTP status {fault}'}.*run again"):
        glove.load_glove(None, {"word5999"})
    assert not [file for file in tmp_path.rglob("*.txt") if file.is_file()]


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_hub_that_lacks_or_refuses_the_file_is_asked_once(hub, status):
    hub.faults = lambda download: status
    assert glove.load_glove(None, set()) is None
    assert hub.downloads == 1


@pytest.mark.parametrize("is_offline", [False, True])
def test_an_unreachable_hub_falls_back_without_retrying_if_it_may(hub, monkeypatch, is_offline):
    hub.shutdown()
    hub.server_close()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", is_offline)
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("waited to retry"))
    assert glove.load_glove(None, set()) is None
    with pytest.raises(InputError, match=r"needs GloVe.*--glove a local copy"):
        glove.load_glove(None, set(), may_fall_back=False)
    assert glove.load_glove("none", set(), may_fall_back=False) is None


def test_a_file_too_short_to_be_an_archive_is_called_damaged(hub):
    with pytest.raises(InputError, match="damaged"):
        glove.load_glove("stanfordnlp/glove/tiny.zip", set())


def test_only_the_default_falls_back_and_everything_says_so(hub, train, tmp_path, capsys):
    hub.repos.clear()
    for named in ("stanfordnlp/glove", tmp_path / "missing.txt"):
        assert "no such file" in error_of(capsys, *train, "--glove", named, "--output-dir", tmp_path / "run")
    ima(*train, "--max-steps", 1, "--output-dir", tmp_path / "run")
    output = capsys.readouterr()
    assert "Training embeddings instead" in output.err
    for text in (output.out, *((tmp_path / "run" / name).read_text() for name in ("config.json", "README.md"))):
        assert "GloVe could not be reached" in text


def test_glove_stays_frozen_and_general(train, tmp_path):
    (tmp_path / "g.txt").write_bytes(TEXT)
    ima(*train, "--glove", tmp_path / "g.txt", "--no-whiten", "--max-steps", 2, "--output-dir", tmp_path / "first")
    ima(*train, "--model", tmp_path / "first", "--max-steps", 2, "--output-dir", tmp_path / "second")
    tokenizer = package.load(tmp_path / "second")[1]
    table = AutoModel.from_pretrained(tmp_path / "second").get_input_embeddings().weight
    assert not table.requires_grad
    np.testing.assert_array_equal(table[tokenizer.convert_tokens_to_ids(WORDS), -VECTORS.shape[1] :], VECTORS)
    not_in_glove = table[tokenizer.convert_tokens_to_ids(["red", "blue", "[UNK]"])]
    assert torch.pdist(not_in_glove).min() > 0


def test_whitening_evens_out_the_training_words():
    skewed = VECTORS * np.arange(4, 12, dtype=np.float32) + 5
    sample = glove.whiten(skewed, list(range(3000)))[:3000]
    np.testing.assert_allclose(sample.mean(0), 0, atol=1e-4)
    np.testing.assert_allclose(np.cov(sample.T), np.eye(8), atol=0.08)
    assert np.isfinite(glove.whiten(skewed, [0, 1, 2])).all()
