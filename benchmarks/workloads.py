"""The paths that `benchmarks.speed` times. Each workload is a function that does some work and counts its questions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import torch

import ima
from benchmarks import plain_port
from ima.commands.process import keep_freed_memory
from ima.data import open_data
from ima.data.table import QuestionTable
from ima.families.registry import choose_model
from ima.inference.batching import training_plan
from ima.inference.devices import start_accelerator
from ima.inference.encoding import make_encoder
from ima.inference.prediction import plan_for
from ima.training.learner import Learner

Workload = Callable[[], int]
PLAIN_BATCHES = 12


@dataclass
class Subject:
    """A model to measure, with the data."""

    data: str
    model_name: str
    settings: dict[str, Any]
    batch_size: int | None = None
    mixed_precision: str | None = None
    most_questions: int | None = None

    def __post_init__(self) -> None:
        keep_freed_memory()
        self.accelerator = start_accelerator(self.mixed_precision)
        choice = choose_model(self.model_name)
        self.recipe = choice.recipe("quick")
        # The plain port substitutes no words.
        self.recipe = replace(self.recipe, batch_size=self.batch_size or self.recipe.batch_size, substitution=0.0)
        # Frozen random vectors of 100 numbers cost what the paper's GloVe costs, and need no download.
        frozen = {"frozen_embeddings": True} if hasattr(choice.config, "frozen_embeddings") else {}
        settings = choice.settings(self.recipe, {**({} if choice.checkpoint else frozen), **self.settings})
        self.targets = choice.family.targets if choice.family and choice.learns_from_more(settings) else None
        self.table = self.read()
        torch.manual_seed(0)
        self.model, self.tokenizer = choice.build(
            self.table, self.recipe, settings, None if choice.checkpoint else "none"
        )
        self.model.to(self.accelerator.device)
        step = math.ceil(len(self.table) / (self.most_questions or len(self.table)))
        self.contexts = [self.table.contexts[i] for i in self.table.context_index[::step]]
        self.questions = [self.table.questions[i] for i in self.table.question_index[::step]]

    def read(self) -> QuestionTable:
        return QuestionTable.from_problems(open_data(self.data).problems(), keep_problems=bool(self.targets))

    def fast(self) -> dict[str, Workload]:
        table, recipe = self.table, self.recipe
        encoder = make_encoder(self.model, self.tokenizer, table)
        learner = Learner(self.accelerator, self.model, encoder, recipe, seed=0)

        def epoch(table: QuestionTable) -> list[np.ndarray]:
            plan = training_plan(table, recipe.batch_size, recipe.batching == "theories", "none", 0, 0)
            return list(islice(plan, math.ceil(len(table) / recipe.batch_size)))

        def train() -> int:
            """A first epoch: nothing is read or tokenised beforehand."""
            fresh = self.read()
            self.model.train()
            learner.encoder = make_encoder(self.model, self.tokenizer, fresh, self.targets)
            for step, batch in enumerate(epoch(fresh)):
                learner.step(batch, step, 1e-4)
            return len(fresh)

        def answer() -> int:
            with self.accelerator.autocast():
                return len(ima.predict(self.model, self.tokenizer, self.contexts, self.questions))

        ready: dict[str, list[dict[str, Any]]] = {}

        def train_model_alone() -> int:
            if "train" not in ready:  # in the untimed first call
                labels = torch.from_numpy(table.labels).long()
                with_targets = make_encoder(self.model, self.tokenizer, table, self.targets)
                ready["train"] = [{**with_targets(rows), "labels": labels[rows]} for rows in epoch(table)]
            self.model.train()
            for inputs in ready["train"]:
                self.model(**inputs).loss.backward()
                learner.optimizer.step()
                learner.optimizer.zero_grad()
            return len(table)

        @torch.no_grad()
        def answer_model_alone() -> int:
            if "answer" not in ready:
                ready["answer"] = [encoder(rows) for rows in plan_for(encoder, self.model.device)]
            self.model.eval()
            for inputs in ready["answer"]:
                self.model(**inputs)
            return len(table)

        return {
            "train": train,
            "answer": answer,
            "train, model alone": train_model_alone,
            "answer, model alone": answer_model_alone,
        }

    def plain(self) -> dict[str, Workload]:
        """Training rows are tokenised beforehand, untimed, as a plain port would do once for all its epochs."""
        device, size = self.accelerator.device, plain_port.BATCH_SIZE
        port = plain_port.PORTS[self.model.config.model_type](self.model).to(device)
        port.forward = self.accelerator.autocast()(port.forward)  # type: ignore[method-assign]
        optimizer = torch.optim.Adam(port.parameters(), 1e-4)
        vocabulary = self.tokenizer.get_vocab()
        rng = np.random.default_rng(0)
        chosen = rng.integers(len(self.contexts), size=(PLAIN_BATCHES, size))
        rows = [[plain_port.tokenise(vocabulary, self.contexts[i], self.questions[i]) for i in b] for b in chosen]
        labels = torch.from_numpy(self.table.labels[chosen]).float().to(device)
        # Answered in the file's order, where a batch holds few theories and so little padding.
        starts = np.linspace(0, max(0, len(self.contexts) - size), 2 * PLAIN_BATCHES).astype(int)
        texts = [list(zip(self.contexts[i : i + size], self.questions[i : i + size], strict=True)) for i in starts]

        def encode(pairs: list[tuple[str, str]]) -> tuple[torch.Tensor, torch.Tensor]:
            return plain_port.collate([plain_port.tokenise(vocabulary, *pair) for pair in pairs], device)

        def train(batches: Any) -> int:
            for index, inputs in enumerate(batches):
                optimizer.zero_grad()
                torch.nn.functional.binary_cross_entropy_with_logits(port(*inputs).float(), labels[index]).backward()
                optimizer.step()
            return chosen.size

        @torch.no_grad()
        def answer(batches: Any) -> int:
            return sum(len(port(*inputs).sigmoid().cpu()) for inputs in batches)

        to_train, to_answer = [plain_port.collate(batch, device) for batch in rows], list(map(encode, texts))
        return {
            "train": lambda: train(plain_port.collate(batch, device) for batch in rows),
            "answer": lambda: answer(map(encode, texts)),
            "train, model alone": lambda: train(to_train),
            "answer, model alone": lambda: answer(to_answer),
        }
