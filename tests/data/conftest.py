import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import datasets
import huggingface_hub.constants
import pytest

from ima.cli import main


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test reaches a dataset's real host, and each has its own cache."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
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
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in argv])
        output = capsys.readouterr()
        assert (stop.value.code, output.out) == (2, "")
        (line,) = output.err.splitlines()
        return line

    return run
