"""Every command that takes a checkpoint refuses a damaged one in one line, and never answers from random weights."""

import json
import shutil

import pytest

from ima import load
from ima.inference.checkpoints import save_checkpoint
from tests.samples import error_of, new_model, write_tiny_roberta

pytestmark = pytest.mark.usefixtures("hub")


def cut(name):
    return lambda folder, other: (folder / name).write_bytes((data := (folder / name).read_bytes())[: len(data) // 2])


def remove(*names):
    return lambda folder, other: [(folder / name).unlink() for name in names]


def swap(name):
    return lambda folder, other: shutil.copy(other / name, folder / name)


def configure(**changes):
    def damage(folder, other):
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps({**config, **changes}))

    return damage


DAMAGE = {
    "cut weights": cut("model.safetensors"),
    "cut config": cut("config.json"),
    "cut tokenizer": cut("tokenizer.json"),
    "no weights": remove("model.safetensors"),
    "no config": remove("config.json"),
    "no tokenizer": remove("tokenizer.json", "tokenizer_config.json"),
    "another model's weights": swap("model.safetensors"),
    "another model's tokenizer": swap("tokenizer.json"),
    "another size": configure(hidden_size=24),
}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    root = tmp_path_factory.mktemp("whole")
    for name in ("ima-glove-ga", "ima-wm", "ima-fc"):
        save_checkpoint(*new_model(name), root / name)
    for name, layers in {"roberta": 1, "deeper": 2}.items():
        model, tokenizer = load(write_tiny_roberta(root / "encoder"), new_head=True)
        model.config.num_hidden_layers = layers
        save_checkpoint(type(model)(model.config), tokenizer, root / name)
    return root


def assert_refused(folder, rows, hub, capsys):
    (theory := folder.parent / "theory.txt").write_text("Bob is big.")
    for command in (
        ["evaluate", "--model", folder, "--dataset", rows],
        ["ask", theory, "Bob is big.", "--model", folder],
        ["train", "--model", folder, "--dataset", rows, "--validation", rows, "--output-dir", folder.parent / "run"],
        ["push", folder, "owner/model"],
    ):
        assert str(folder) in error_of(capsys, *command), command
    assert not hub.repos


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    ("name", "other"), [("ima-glove-ga", "ima-fc"), ("ima-fc", "roberta"), ("roberta", "ima-glove-ga")]
)
def test_a_damaged_checkpoint_gets_one_line(whole, name, other, damage, rows, hub, tmp_path, capsys):
    folder = shutil.copytree(whole / name, tmp_path / "damaged")
    DAMAGE[damage](folder, whole / other)
    assert_refused(folder, rows, hub, capsys)


def test_a_transformer_is_not_run_on_part_of_its_layers(whole, rows, hub, tmp_path, capsys):
    folder = shutil.copytree(whole / "roberta", tmp_path / "damaged")
    swap("model.safetensors")(folder, whole / "deeper")
    assert_refused(folder, rows, hub, capsys)
