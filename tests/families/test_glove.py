import gzip
import io
import re
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.constants
import numpy as np
import pytest
import torch
from transformers import AutoModel

import ima as package
from deduction.errors import InputError
from ima.families import glove, hub_file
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
def hub(monkeypatch, tmp_path):
    """A loopback Hub with the GloVe archive, which records how many bytes it sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/stanfordnlp/glove/resolve/main/glove.6B.zip" or server.sent > server.limit:
                return self.send_error(403)
            server.requests += 1
            fault = server.faults(server.requests)
            if fault not in (None, "cut"):
                return self.send_error(fault)
            first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
            body = ARCHIVE[first : last + 1]
            server.sent += len(body)
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {first}-{last}/{len(ARCHIVE)}")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: -1 if fault else None])

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.sent, server.limit = 0, 10**9
    server.requests, server.faults = 0, lambda request: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    template = f"http://127.0.0.1:{server.server_port}" + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(glove, "cached_assets_path", partial(glove.cached_assets_path, assets_dir=tmp_path / "assets"))
    monkeypatch.setattr(glove, "GENERAL_WORDS", 100)
    monkeypatch.setattr(hub_file, "BLOCK_BYTES", 4096)
    monkeypatch.setattr(hub_file, "FIRST_RETRY_SECONDS", 0)
    yield server
    server.shutdown()
    server.server_close()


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


def test_a_broken_download_leaves_no_cache(hub):
    hub.limit = 20_000
    with pytest.raises(InputError, match="403"):
        glove.load_glove("stanfordnlp/glove", {"word5999"})
    hub.limit = 10**9
    assert glove.load_glove("stanfordnlp/glove", {"word5999"}).words[-1] == "word5999"


@pytest.mark.parametrize(("first", "fault"), [(1, 429), (1, 503), (9, 429), (9, 500), (9, "cut")])
def test_a_passing_fault_is_retried(hub, first, fault):
    hub.faults = lambda request: fault if first <= request < first + 3 else None
    found = glove.load_glove(None, {"word5999"})
    np.testing.assert_array_equal(found.vectors, VECTORS[[*range(100), -1]])
    assert hub.requests > first + 3


@pytest.mark.parametrize(("first", "fault"), [(1, 429), (1, 503), (3, 404), (9, 429), (9, 403), (9, "cut")])
def test_a_busy_hub_or_a_begun_download_never_falls_back(hub, tmp_path, first, fault):
    hub.faults = lambda request: fault if request >= first else None
    with pytest.raises(InputError, match=rf"failed \({'' if fault == 'cut' else f'HTTP status {fault}'}.*run again"):
        glove.load_glove(None, {"word5999"})
    assert not [file for file in tmp_path.rglob("*.txt") if file.is_file()]


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_hub_that_lacks_or_refuses_the_file_is_asked_once(hub, status):
    hub.faults = lambda request: status
    assert glove.load_glove(None, set()) is None
    assert hub.requests == 1


def test_an_unreachable_hub_falls_back_without_retrying(hub, monkeypatch):
    hub.shutdown()
    hub.server_close()
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("waited to retry"))
    assert glove.load_glove(None, set()) is None


def test_a_file_too_short_to_be_an_archive_is_called_damaged(hub, monkeypatch):
    monkeypatch.setitem(globals(), "ARCHIVE", b"PK")
    with pytest.raises(InputError, match="damaged"):
        glove.load_glove(None, set())


def test_only_the_default_falls_back_and_everything_says_so(hub, train, tmp_path, capsys):
    hub.limit = -1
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
