"""One optimiser step, on one or many processes."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import torch

from ima.encoding import Encoder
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
        self.bare_model = accelerator.unwrap_model(self.model)

    def step(self, batch: np.ndarray, step: int, learning_rate: float) -> torch.Tensor:
        """Learn from the rows of `batch`. Returns this process's part of their mean loss, without waiting for it."""
        accelerator = self.accelerator
        shares = np.array_split(batch, accelerator.num_processes * self.accumulation)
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
        if self.recipe.clip_norm:
            accelerator.clip_grad_norm_(self.model.parameters(), self.recipe.clip_norm)
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        return torch.stack(losses).sum()

    def _seed_dropout(self, step: int) -> None:
        """From the step alone, so that a resumed run needs no stored generator state."""
        seed = int(np.random.SeedSequence([self.seed, step, self.accelerator.process_index]).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if self.accelerator.device.type != "cpu":
            torch.get_device_module(self.accelerator.device).manual_seed(seed)
