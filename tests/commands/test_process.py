import pytest
import torch

from ima.commands.process import computing_quickly


def faded() -> float:
    return (torch.tensor(1e-30) * 1e-10).item()


def test_a_command_takes_denormals_as_zero_and_leaves_its_caller_as_it_was():
    if not torch.set_flush_denormal(False):
        pytest.skip("this CPU cannot flush denormals")
    with pytest.raises(KeyboardInterrupt), computing_quickly():
        inside = faded()
        raise KeyboardInterrupt
    assert inside == 0 < faded()
