"""Fixtures for every folder. They stand apart from conftest.py, which must run before Hugging Face is imported."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import datasets
import pytest
from huggingface_hub import constants

from ima.cli import main
from tests.loopback_hub import WRITE_TOKEN, LoopbackHub, point_at
from tests.samples import ima, new_model, write_rows, write_tiny_roberta


@pytest.fixture
def hub(monkeypatch):
    """A Hub of the test's own, so that it cannot reach the real one."""
    with LoopbackHub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        point_at(monkeypatch, server.url)
        monkeypatch.setenv("HF_TOKEN", WRITE_TOKEN)
        monkeypatch.setenv("HF_HUB_DISABLE_XET", "1")
        monkeypatch.setenv("HF_UPDATE_DOWNLOAD_COUNTS", "0")
        for name in ("HF_HUB_OFFLINE", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def rows(tmp_path_factory):
    return write_rows(tmp_path_factory.mktemp("private-data") / "rows.jsonl", 60)


@pytest.fixture
def one_step(rows, tmp_path):
    """Arguments for the shortest of runs, into tmp_path/run."""
    data = ["--dataset", rows, "--validation", rows]
    return ["train", *data, "--glove", "none", "--max-steps", 1, "--output-dir", tmp_path / "run"]


@pytest.fixture
def run(one_step, tmp_path):
    ima(*one_step)
    return tmp_path / "run"


@pytest.fixture
def save(tmp_path):
    """Saves an untrained model by name, and gives its folder."""

    def save(name="ima-glove-ga", **config):
        folder = tmp_path / "-".join([name, *config])
        for part in new_model(name, **config):
            part.save_pretrained(folder)
        return folder

    return save


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """No test reaches a dataset's real host, and each has its own cache."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.fixture
def serve():
    """Starts a loopback server that answers with `respond(handler)`, and gives its address."""
    servers = []

    def start(respond):
        class Handler(BaseHTTPRequestHandler):
            do_GET = do_HEAD = do_POST = respond

            def log_message(self, *args):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def error_line(capsys):
    """Runs `ima`, checks that it fails as a user's mistake must, and gives the line."""

    def run(*argv):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in argv])
        output = capsys.readouterr()
        assert (stop.value.code, output.out) == (2, "")
        (line,) = output.err.splitlines()
        return line

    return run


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    write_rows(folder / "train.jsonl", 301)
    write_rows(folder / "dev.jsonl", 1101, "validation")
    write_rows(folder / "small.jsonl", 37, "validation")
    write_tiny_roberta(folder / "roberta")
    write_tiny_roberta(folder / "roberta-dropout", dropout=0.1)
    return folder


@pytest.fixture(scope="session")
def train(files):
    """The arguments of a short run, to which a test adds its own."""
    data = ["--dataset", files / "train.jsonl", "--validation", files / "small.jsonl"]
    return ["train", *data, "--validations", 1, "--epochs", 1]
