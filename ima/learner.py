"""One optimiser step, on one or many processes."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import torch

from ima.encoding import Encoder
from ima.gradient_exchange import exchange_directly
from ima.recipes import Recipe


class Learner:
    def __init__(
        self, accelerator: Any, model: Any, encoder: Encoder, recipe: Recipe, seed: int, accumulation: int = 1
    ) -> None:
        self.accelerator, self.encoder, self.recipe = accelerator, encoder, recipe
        self.seed, self.accumulation = seed, accumulation
        for parameter in model.parameters():
            # Loaded weights are views of their file, at odd addresses, where BLAS rounds differently.
            parameter.data = parameter.data.clone()
        groups = [
            {"params": [p for p in model.parameters() if p.dim() > 1], "weight_decay": recipe.weight_decay},
            {"params": [p for p in model.parameters() if p.dim() <= 1], "weight_decay": 0.0},
        ]
        optimizer = torch.optim.AdamW(groups, recipe.learning_rate, recipe.adam_betas, recipe.adam_epsilon, fused=True)
        self.model, self.optimizer = accelerator.prepare(model.train(), optimizer)
        exchange_directly(accelerator, self.model)
        self.bare_model = accelerator.unwrap_model(self.model)
        self._parameters = list(self.model.parameters())

    def step(self, batch: np.ndarray, step: int, learning_rate: float) -> torch.Tensor:
        """Learn from the rows of `batch`. Returns this process's part of their mean loss, without waiting for it."""
        accelerator = self.accelerator
        shares = self.encoder.shares(batch, accelerator.num_processes * self.accumulation)
        own = shares[accelerator.process_index :: accelerator.num_processes]
        self._seed_dropout(step)
        losses = []
        for position, share in enumerate(own, 1):
            # Each share counts by its questions. An empty one still takes part, so that processes stay in step.
            rows, weight = (share if len(share) else batch[:1]), len(share) / len(batch)
            rng = np.random.default_rng([self.seed, step]) if self.recipe.shuffle_sentences else None
            labels = torch.from_numpy(self.encoder.table.labels[rows]).to(accelerator.device, torch.long, True)
            with accelerator.no_sync(self.model) if position < len(own) else nullcontext():
                loss = self.model(**self.encoder(rows, batch, rng), labels=labels).loss * weight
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
