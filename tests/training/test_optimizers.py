import pytest
import torch

from ima.families.recipes import Recipe
from ima.training.optimizers import make_optimizer


def test_muon_on_a_cpu_takes_pytorchs_step_in_full_precision():
    def step(make):
        torch.manual_seed(0)
        layer = torch.nn.Linear(12, 8)
        layer.weight.data.zero_()
        layer.weight.grad = torch.randn(8, 12)
        make(layer).step()
        return layer.weight.detach()

    ours = step(lambda layer: make_optimizer(layer, Recipe(0.1, 1, optimizer="muon")))
    stock = step(lambda layer: torch.optim.Muon([layer.weight], 0.1, 0, 0.9, adjust_lr_fn="match_rms_adamw"))
    assert torch.allclose(ours, stock, atol=0.1 * stock.abs().max())
    assert not torch.equal(ours, stock)


@pytest.mark.parametrize("outputs, bias", [(1, True), (4, False)])
def test_muon_trains_a_model_with_no_matrix_or_with_nothing_else(outputs, bias):
    layer = torch.nn.Linear(8, outputs, bias)
    before = [parameter.clone() for parameter in layer.parameters()]
    optimizer = make_optimizer(layer, Recipe(0.1, 1, optimizer="muon"))
    layer(torch.ones(8)).sum().backward()
    optimizer.step()
    assert all((new < old).all() for new, old in zip(layer.parameters(), before, strict=True))
