"""The optimiser that a recipe names."""

from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from ima.families.recipes import Recipe


def make_optimizer(model: Any, recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.optimizer == "muon":
        return MuonWithAdamW(model, recipe)
    groups = [
        {"params": [p for p in model.parameters() if p.dim() > 1], "weight_decay": recipe.weight_decay},
        {"params": [p for p in model.parameters() if p.dim() <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, recipe.learning_rate, recipe.adam_betas, recipe.adam_epsilon, fused=True)


class _FullPrecisionOnCpu(TorchFunctionMode):
    """Muon orthogonalises in bfloat16, which is ten times slower on a CPU that has no instructions for it."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.Tensor.bfloat16 and args[0].is_cpu:
            return args[0].clone()
        return func(*args, **(kwargs or {}))


class MuonWithAdamW(torch.optim.Optimizer):
    """PyTorch's Muon takes matrices only, while Accelerate and the training state want a single optimiser."""

    def __init__(self, model: Any, recipe: Recipe) -> None:
        tables = {id(module.weight) for module in model.modules() if isinstance(module, nn.Embedding)}
        matrices: list[nn.Parameter] = []
        rest: list[nn.Parameter] = []
        for parameter in model.parameters():
            is_matrix = parameter.dim() == 2 and min(parameter.shape) > 1 and id(parameter) not in tables
            (matrices if is_matrix else rest).append(parameter)
        rate, betas = recipe.learning_rate, recipe.adam_betas
        for_muon, for_adamw = [{"params": matrices}], [{"params": rest}]  # a group may be empty, but a list may not
        self._parts = (
            # Scaled to the size of AdamW's steps, so that one learning rate serves both.
            torch.optim.Muon(for_muon, rate, recipe.weight_decay, momentum=betas[0], adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(for_adamw, rate, betas, recipe.adam_epsilon, weight_decay=0.0, fused=True),
        )
        super().__init__([part.param_groups[0] for part in self._parts], {})

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for part, group in zip(self._parts, self.param_groups, strict=True):
            part.param_groups, part.state = [group], self.state  # loading a state replaces both
            with _FullPrecisionOnCpu():
                part.step()
