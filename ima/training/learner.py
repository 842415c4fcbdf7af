"""One optimiser step, on one or many processes."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from accelerate.utils import DistributedType

from ima.families.recipes import Recipe
from ima.families.substitution import Substitution
from ima.inference.classifier import output_of
from ima.inference.encoding import Encoder
from ima.training.optimizers import make_optimizer
from modeling_ima.theory_batch import send


def _name_layers_to_shard(plugin: Any, model: Any) -> None:
    """configs/fsdp.yaml names RoBERTa's layer. Another model has its own: the blocks that it repeats in a list."""
    present = {type(module).__name__ for module in model.modules()}
    if not present.intersection(plugin.transformer_cls_names_to_wrap or ()):
        lists = (module for module in model.modules() if isinstance(module, torch.nn.ModuleList))
        repeated = {type(layer).__name__ for layers in lists for layer in layers}
        plugin.transformer_cls_names_to_wrap = sorted(repeated.intersection(model._no_split_modules or ()))


class Learner:
    def __init__(
        self, accelerator: Any, model: Any, encoder: Encoder, recipe: Recipe, seed: int, accumulation: int = 1
    ) -> None:
        self.accelerator, self.encoder, self.recipe = accelerator, encoder, recipe
        self.seed, self.accumulation = seed, accumulation
        self._substitution = Substitution(encoder, model, recipe.substitution) if recipe.substitution else None
        for tensor in (*model.parameters(), *model.buffers()):
            # Loaded weights are views of their file: BLAS rounds differently at their odd addresses, and Windows
            # cannot replace a file that is mapped.
            tensor.data = tensor.data.clone()
        if accelerator.distributed_type == DistributedType.FSDP:
            _name_layers_to_shard(accelerator.state.fsdp_plugin, model)
        self.model, self.optimizer = accelerator.prepare(model.train(), make_optimizer(model, recipe))
        self.bare_model = accelerator.unwrap_model(self.model)
        self._parameters = list(self.model.parameters())

    def step(self, batch: np.ndarray, step: int, learning_rate: float, **model_options: Any) -> torch.Tensor:
        """Learn from the rows of `batch`. Returns this process's part of their mean loss, without waiting for it."""
        accelerator = self.accelerator
        shares = self.encoder.shares(batch, accelerator.num_processes * self.accumulation)
        shares = shares[accelerator.process_index :: accelerator.num_processes]
        self._seed_dropout(step)
        losses = []
        for position, share in enumerate(shares, 1):
            # Each share counts by its questions. An empty one still takes part, so that processes stay in step.
            rows, weight = (share if len(share) else batch[:1]), len(share) / len(batch)
            rng = np.random.default_rng([self.seed, step]) if self.recipe.shuffle_sentences else None
            inputs = self.encoder(rows, batch, rng)
            if self._substitution:
                inputs = self._substitution(inputs, np.random.default_rng([self.seed, step, 1]))
            labels = send(torch.from_numpy(self.encoder.table.labels[rows]).long(), accelerator.device)
            with accelerator.no_sync(self.model) if position < len(shares) else nullcontext():
                output = self.model(**inputs, labels=labels, **model_options)
                loss = output_of(output, "loss") * weight
                accelerator.backward(loss * accelerator.num_processes)  # gradients are averaged over processes
            losses.append(loss.detach())
        self._update(learning_rate)
        return torch.stack(losses).sum()

    def _update(self, learning_rate: float) -> None:
        # Accelerate's wrappers cost a small model a twentieth of its step, and add nothing to it on a CPU.
        direct = self.accelerator.device.type == "cpu" and getattr(self.bare_model, "reads_theories", False)
        optimizer = self.optimizer.optimizer if direct else self.optimizer
        if self.recipe.clip_norm and direct:
            torch.nn.utils.clip_grad_norm_(self._parameters, self.recipe.clip_norm, foreach=True)
        elif self.recipe.clip_norm:
            self.accelerator.clip_grad_norm_(self._parameters, self.recipe.clip_norm)
        for group in optimizer.param_groups:
            group["lr"] = learning_rate
        optimizer.step()
        for parameter in self._parameters:
            parameter.grad = None

    def _seed_dropout(self, step: int) -> None:
        """From the step alone, so that a resumed run needs no stored generator state."""
        seed = int(np.random.SeedSequence([self.seed, step, self.accelerator.process_index]).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if self.accelerator.device.type != "cpu":
            torch.get_device_module(self.accelerator.device).manual_seed(seed)
