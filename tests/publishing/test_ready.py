"""What is particular to the ready IMA-WM's folder."""

import torch
from safetensors.torch import load_file

from ima import load, predict
from ima.ready import install
from tests.samples import ROOT


def test_the_ready_word_memory_loads_by_name_from_under_a_megabyte():
    context = "Bob is big. Anne is small. All big people are kind."
    assert (predict(*load("ima-wm"), [context] * 2, ["Bob is kind.", "Anne is kind."]) > 0.5).tolist() == [True, False]
    assert sum(file.stat().st_size for file in (ROOT / "model_cards" / "ima-wm").iterdir() if file.is_file()) < 10**6


def test_installing_halves_the_weights_and_keeps_the_keys_of_word_vectors(save, tmp_path):
    run = save("ima-wm", vector_count=5)
    before, after = (load_file(folder / "model.safetensors") for folder in (run, install(run, tmp_path / "ready")))
    torch.testing.assert_close(after.pop("vectors.keys"), before["vectors.keys"])
    assert {weight.dtype for weight in after.values()} == {torch.float16}
