import hashlib
import json
import os
import re
import subprocess
import sys

import datasets
import pytest

from dataset_scripts import builder_class
from deduction.errors import InputError
from ima.audit import audit_dataset
from ima.export import export_dataset
from tests.conftest import ROOT
from tests.data.samples import json_lines, theory, theory_ids, write_files, zipped

pytestmark = pytest.mark.usefixtures("offline")

LINES = json_lines([theory("first"), theory("second")])
BODIES = {
    "pararules:depth-3": zipped({"r/original/depth-3/test.jsonl": LINES}),
    "proofwriter:depth-3": zipped({"p/CWA/depth-3/meta-test.jsonl": LINES}),
    "conceptrules_v1:full": zipped({"conceptrules_full_test.jsonl": LINES}),
    "conceptrules_v2:full": zipped({"conceptrules_v2_full_test.jsonl": LINES}),
    "pararule_plus_official:depth2": LINES.encode(),
}


def reply(handler, body, status=200, headers=None):
    handler.send_response(status)
    for name, value in ({"Content-Length": len(body)} if headers is None else headers).items():
        handler.send_header(name, str(value))
    handler.end_headers()
    if handler.command != "HEAD":
        handler.wfile.write(body)


def first_line(body):
    """A cut that leaves valid JSON lines."""
    return body[: len(json_lines([theory("first")]))] if body == LINES.encode() else body[:100]


FAULTS = {
    "connection was cut": lambda h, body: reply(h, first_line(body), headers={"Content-Length": len(body)}),
    "no length|checksum|not a whole": lambda h, body: reply(h, first_line(body), headers={}),
    "web page": lambda h, body: reply(h, b"<!DOCTYPE html><html>Quota exceeded</html>"),
    "HTTP Error 404": lambda h, body: reply(h, b"<html>Not found</html>", 404),
    "not JSON lines|checksum|not a whole": lambda h, body: reply(h, b""),
    "closed connection": lambda h, body: None,
}


@pytest.fixture
def host(serve, monkeypatch):
    """Points one script at a loopback server, which gives these answers in turn."""

    def point(spec, *answers):
        pending = list(answers)
        address = serve(lambda handler: pending.pop(0)(handler, BODIES[spec]))
        builder = builder_class(spec.partition(":")[0])
        if hasattr(builder, "FILES_URL"):
            monkeypatch.setattr(builder, "FILES_URL", address)
        else:
            checksum = builder.DOWNLOAD.sha256 and hashlib.sha256(BODIES[spec]).hexdigest()
            monkeypatch.setattr(builder, "DOWNLOAD", builder.DOWNLOAD._replace(url=address, sha256=checksum))
        monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)

    return point


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("spec", BODIES)
def test_a_failed_download_leaves_nothing_and_can_be_retried(host, tmp_path, spec, fault):
    host(spec, FAULTS[fault], reply)
    with pytest.raises(InputError, match=fault):
        theory_ids(spec)
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]
    assert theory_ids(spec) == ["first", "second"]
    assert theory_ids(spec) == ["first", "second"]  # from the cache: the server has no third answer


@pytest.mark.parametrize("spec", ["pararules:depth-3", "proofwriter:depth-3"])
def test_a_valid_archive_with_the_wrong_checksum_is_refused(host, tmp_path, spec):
    host(spec, lambda handler, body: reply(handler, zipped({"CWA/depth-3/test.jsonl": LINES})))
    with pytest.raises(InputError, match="checksum"):
        theory_ids(spec)
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]


@pytest.mark.parametrize("spec", BODIES)
def test_without_a_network_the_error_says_where_to_put_the_file(host, monkeypatch, error_line, spec):
    host(spec)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    place = re.search(r"download http://\S+ yourself and save it as (.+), or", error_line("audit", spec))[1]
    os.makedirs(os.path.dirname(place))
    with open(place, "wb") as file:
        file.write(b"<html>Sign in</html>")
    with pytest.raises(InputError, match="cannot be used"):
        theory_ids(spec)
    with open(place, "wb") as file:
        file.write(BODIES[spec])
    assert theory_ids(spec) == ["first", "second"]


def hub_with(folder):
    """Answers for a read-only Hub whose one dataset, owner/rules, is `folder`."""
    files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    commit = "a" * 40
    entries = [{"type": "file", "path": name, "size": len(body), "oid": commit} for name, body in files.items()]
    entries += [{"type": "directory", "path": d.name, "oid": commit} for d in folder.iterdir() if d.is_dir()]

    def respond(handler):
        path = handler.path.partition("?")[0]
        handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        if (name := re.sub(r"/datasets/owner/rules/resolve/\w+/", "", path)) in files:
            body, etag = files[name], hashlib.sha1(files[name]).hexdigest()
            reply(handler, body, headers={"Content-Length": len(body), "ETag": etag, "X-Repo-Commit": commit})
        elif tree := re.fullmatch(r"/api/datasets/owner/rules/tree/\w+/?(.*)", path):
            everything = "recursive=true" in handler.path.lower()
            listed = [e for e in entries if everything or os.path.dirname(e["path"]) == tree[1]]
            reply(handler, json.dumps(listed).encode())
        elif re.fullmatch(r"/api/datasets/owner/rules(/revision/\w+)?", path):
            info = {"id": "owner/rules", "sha": commit, "siblings": [{"rfilename": name} for name in files]}
            reply(handler, json.dumps(info).encode())
        else:
            reply(handler, b"", 404, {"Content-Length": 0, "X-Error-Code": "EntryNotFound"})

    return respond


@pytest.mark.slow
def test_a_hub_id_is_read_with_its_config_source_and_licence(serve, tmp_path):
    raw = write_files(tmp_path / "raw", {"depth-1/dev.jsonl": LINES, "depth-2/dev.jsonl": json_lines([theory("x")])})
    folder = export_dataset(f"pararules@{raw}", tmp_path / "rules", audit=False)
    # A second config, in the layout of the Hub's tasksource/ruletaker.
    asked = {"context": ["Bob is big."] * 2, "question": ["Bob is big.", "Bob is red."], "config": ["depth-0"] * 2}
    table = datasets.Dataset.from_dict(asked | {"label": ["entailment", "not entailment"]})
    table.to_parquet(folder / "depth-2/validation.parquet")
    environment = os.environ | {
        "HF_ENDPOINT": serve(hub_with(folder)),
        "HF_HOME": str(tmp_path / "home"),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    }
    code = (
        "import datasets; datasets.config.USE_PARQUET_EXPORT = False\n"
        "from ima.data import open_data; data = open_data('owner/rules:depth-1')\n"
        "print(data.source, data.licence, data.split, *(q.label for p in data.problems() for q in p.questions))\n"
        "print(*(q.label for p in open_data('owner/rules:depth-2').problems() for q in p.questions))"
    )
    done = subprocess.run([sys.executable, "-c", code], env=environment, cwd=ROOT, capture_output=True, text=True)
    exported = "official apache-2.0 validation True False True True False True"
    assert done.stdout.splitlines() == [exported, "True False"], done.stderr


def test_prontoqa_asks_only_for_the_file_that_exists(serve, monkeypatch):
    row = {"id": "ProntoQA_1", "context": "Rex is shy.", "options": ["A) True", "B) False"], "answer": "A"}
    body = json.dumps([row | {"question": "Is the following statement true or false? Rex is shy."}]).encode()
    address = serve(lambda handler: reply(handler, body, 200 if handler.path == "/ProntoQA/dev.json" else 404))
    monkeypatch.setattr("dataset_scripts.prontoqa.LOGIC_LLM", address)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
    assert audit_dataset("prontoqa")["prover"]["agree"] == 1
