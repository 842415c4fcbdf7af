import threading

import pytest
from huggingface_hub import constants

from tests.publishing.loopback_hub import WRITE_TOKEN, LoopbackHub
from tests.samples import ima, new_model, write_rows


def point_at(monkeypatch, url):
    """For this process, which has read its settings already, and for those that it starts."""
    monkeypatch.setenv("HF_ENDPOINT", url)
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    """Every test here talks to a Hub of its own, so none can reach the real one."""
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
def train(rows, tmp_path):
    """Arguments for the shortest of runs, into tmp_path/run."""
    data = ["--dataset", rows, "--validation", rows]
    return ["train", *data, "--glove", "none", "--max-steps", 1, "--output-dir", tmp_path / "run"]


@pytest.fixture
def run(train, tmp_path):
    ima(*train)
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
