import pytest

from tests.samples import write_rows, write_tiny_roberta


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
