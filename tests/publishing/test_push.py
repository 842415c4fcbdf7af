import json
import shutil
import socket

import numpy as np
import pyarrow.parquet
import pytest
from huggingface_hub import DatasetCard, ModelCard
from transformers import BertConfig, BertModel, BertTokenizer

from ima import load, predict
from ima.families.registry import FAMILIES
from ima.inference.checkpoints import save_checkpoint
from tests.loopback_hub import READ_TOKEN, Repo, point_at
from tests.samples import CONTEXTS, QUESTIONS, ROOT, error_of, ima, python, write_tiny_roberta

pytestmark = pytest.mark.usefixtures("hub")

READY = [config.parent for config in ROOT.glob("model_cards/*/config.json")]

_STRANGER = """
import json, sys
sys.modules.update(dict.fromkeys(["ima", "modeling_ima", "deduction", "dataset_scripts"]))  # cannot be imported
import datasets
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

names, contexts, questions = json.loads(sys.argv[1])
seen = {}
for name in names:
    tokenizer = AutoTokenizer.from_pretrained(f"owner/{name}", trust_remote_code=True)
    inputs = tokenizer(contexts, questions, padding=True, return_tensors="pt")
    model = AutoModel.from_pretrained(f"owner/{name}", trust_remote_code=True)
    classifier = AutoModelForSequenceClassification.from_pretrained(f"owner/{name}", trust_remote_code=True)
    seen[name] = (classifier if name == "roberta" else model)(**inputs).logits.softmax(-1)[:, 1].tolist()
datasets.config.USE_PARQUET_EXPORT = False  # that asks a second server
whole = datasets.load_dataset("owner/pararule_plus", "depth4")
streamed = datasets.load_dataset("owner/pararule_plus", "depth4", split="test", streaming=True)
seen["data"] = [list(whole), whole["test"].features["label"].names, whole["test"].to_list(), list(streamed)]
print(json.dumps(seen))
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_tiny_bert(folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "bob", "is"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


@pytest.mark.slow
def test_every_model_and_the_dataset_load_from_the_hub_without_this_package(hub, save, tmp_path):
    folders = {name: save(name) for name in FAMILIES} | {f"ready-{folder.name}": folder for folder in READY}
    folders["fc-on-bert"] = save("ima-fc", pretrained_reader=write_tiny_bert(tmp_path / "bert"))
    folders["roberta"] = tmp_path / "roberta"
    save_checkpoint(*load(write_tiny_roberta(tmp_path / "encoder", 256), new_head=True), folders["roberta"])
    for name, folder in folders.items():
        ima("push", folder, f"owner/{name}")
    ima("push", ROOT / "pararule_plus", "owner/pararule_plus")

    request = json.dumps([list(folders), CONTEXTS, QUESTIONS])
    seen = json.loads(python("-c", _STRANGER, request, cwd=tmp_path, HF_HOME=str(tmp_path / "home")).stdout)

    for name, folder in folders.items():
        np.testing.assert_allclose(seen[name], predict(*load(folder), CONTEXTS, QUESTIONS), atol=1e-5, err_msg=name)
    rows = pyarrow.parquet.read_table(ROOT / "pararule_plus/depth4/test.parquet").to_pylist()
    assert seen["data"] == [["train", "validation", "test"], ["false", "true"], rows, rows]
    assert {(repo.private, repo.commits) for repo in hub.repos.values()} == {(True, 1)}
    assert "loading_script.py" in hub.repos["datasets/owner/pararule_plus"].files


def test_a_run_goes_up_with_its_card_and_without_state_or_paths(hub, run, tmp_path, capsys):
    (run / "state").mkdir()
    (run / "state" / "optimizer.bin").write_text("moments")
    (run / "notes.txt").write_text("private")
    ima("push", run, "mine", "--licence", "mit")

    assert capsys.readouterr().out.splitlines()[-1] == f"{hub.url}/owner/mine"
    files = hub.repos["models/owner/mine"].files
    expected = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    assert {name for name in files if not name.endswith(".py")} == expected
    assert [name for name, data in files.items() if str(tmp_path.parent).encode() in data] == []
    card = ModelCard(files["README.md"].decode())
    assert card.data.license == "mit" and card.data.eval_results
    assert 'path = "owner/mine"' in card.text


@pytest.mark.parametrize("start", ["encoder", "reader"])
def test_the_folder_of_a_pretrained_start_is_not_published(hub, start, rows, tmp_path):
    if start == "encoder":
        model = ["--model", write_tiny_roberta(tmp_path / "start")]
    else:
        model = ["--model", "ima-fc", "--set", f"pretrained_reader={write_tiny_bert(tmp_path / 'start')}"]
    data = ["--dataset", rows, "--validation", rows]
    ima("train", *model, *data, "--max-steps", 1, "--output-dir", tmp_path / "run", "--push-to-hub", "owner/model")
    files = hub.repos["models/owner/model"].files
    assert "config.json" in files and not [name for name in files if str(tmp_path.parent).encode() in files[name]]


def test_a_dry_run_lists_the_files_with_no_token_and_no_request(hub, save, monkeypatch, capsys):
    monkeypatch.delenv("HF_TOKEN")
    ima("push", save(), "owner/model", "--dry-run")
    out = capsys.readouterr().out
    assert "private model owner/model" in out and "model.safetensors" in out
    assert hub.requests == 0


def test_a_failed_upload_changes_nothing_and_can_be_run_again(hub, run, capsys):
    before = contents(run)
    hub.fails_commits = True
    assert "Out of storage" in error_of(capsys, "push", run, "owner/model")
    assert contents(run) == before and not hub.repos["models/owner/model"].files

    hub.fails_commits = False
    ima("push", run, "owner/model")
    assert contents(run) == before and hub.repos["models/owner/model"].commits == 1


def test_nothing_becomes_public_unless_asked(hub, save, capsys):
    folder = save()
    hub.repos["models/owner/open"] = Repo(private=False)
    assert "is public; add --public" in error_of(capsys, "push", folder, "owner/open")
    assert not hub.repos["models/owner/open"].files

    for name in ("open", "new"):
        ima("push", folder, f"owner/{name}", "--public")
        assert hub.repos[f"models/owner/{name}"].files and not hub.repos[f"models/owner/{name}"].private


@pytest.mark.parametrize(
    ("token", "repo_id", "expected"),
    [
        ("", "owner/model", "needs a Hub token"),
        ("hf_expired", "owner/model", "does not accept the token"),
        (READ_TOKEN, "owner/model", "no permission"),
        (READ_TOKEN, "owner/existing", "no permission"),
        (None, "stranger/model", "no permission"),
        (None, "a/b/c", "not a Hub id"),
    ],
)
def test_what_would_stop_a_push_is_found_before_training(
    hub, one_step, tmp_path, monkeypatch, capsys, token, repo_id, expected
):
    hub.repos["models/owner/existing"] = Repo(private=True)
    if token is not None:
        monkeypatch.setenv("HF_TOKEN", token)
    assert expected in error_of(capsys, *one_step, "--push-to-hub", repo_id)
    assert not (tmp_path / "run").exists()


def test_no_network_is_found_before_training(one_step, tmp_path, monkeypatch, capsys):
    with socket.socket() as deaf:  # ours, and never listening
        deaf.bind(("127.0.0.1", 0))
        point_at(monkeypatch, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "cannot reach the Hub" in error_of(capsys, *one_step, "--push-to-hub", "owner/model")
    assert not (tmp_path / "run").exists()


def test_a_run_whose_push_failed_is_kept_and_pushed_on_resuming(hub, one_step, tmp_path, capsys):
    hub.fails_commits = True
    assert f"ima push {tmp_path / 'run'} owner/model" in error_of(capsys, *one_step, "--push-to-hub", "owner/model")
    hub.fails_commits = False
    ima(*one_step, "--resume", "--push-to-hub", "owner/model")
    repo = hub.repos["models/owner/model"]
    assert repo.private and repo.commits == 1
    assert repo.files["model.safetensors"] == (tmp_path / "run" / "model.safetensors").read_bytes()


def test_only_the_first_process_pushes(hub, one_step, run, monkeypatch):
    monkeypatch.setenv("RANK", "1")
    ima(*one_step, "--resume", "--push-to-hub", "owner/model")
    assert hub.repos["models/owner/model"].commits == 0


def test_an_unfinished_run_is_not_pushed(hub, run, capsys):
    record = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps({**record, "finished": False}))
    assert "--resume" in error_of(capsys, "push", run, "owner/model")
    assert not hub.repos


def test_data_needs_a_licence_or_insistence(hub, rows, capsys):
    for data in (rows, "conceptrules_v1"):
        assert "no known licence" in error_of(capsys, "push", data, "owner/data")
    assert "not mit" in error_of(capsys, "push", ROOT / "pararule_plus", "owner/data", "--licence", "mit")
    assert not hub.repos

    for licence, flags in {"unknown": ["--allow-unknown-licence"], "mit": ["--licence", "mit"]}.items():
        ima("push", rows, f"owner/{licence}", *flags)
        files = hub.repos[f"datasets/owner/{licence}"].files
        card = DatasetCard(files["README.md"].decode())
        assert set(files) == {"README.md", "default/train.parquet"}
        assert card.data.license == licence and f"Licence: {licence}." in card.text
        assert f"load_dataset('owner/{licence}'" in card.text and str(rows.parent) not in card.content


def test_a_truncated_dataset_is_not_pushed(hub, tmp_path, capsys):
    folder = shutil.copytree(ROOT / "pararule_plus", tmp_path / "copy")
    (folder / "depth3" / "test.parquet").write_bytes(b"PAR1 and no more")
    assert "test.parquet is not a whole Parquet file" in error_of(capsys, "push", folder, "owner/data")
    assert not hub.repos
