"""IMA-WM's memory, and one iteration on it.

The memory is [keys, C, W]: for each key of a theory, such as "sees dog", C channels under each of W bindings, such as
"cat". Binding 0 stands for anyone whom the theory does not name. A link joins a phrase of a sentence to its key. There
are E links of S sentences.
"""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from .errors import ModelInputError

MAX_ITERATIONS = 2_000  # in all, and a chain of rules is followed twice
MAX_WORK = 2**30  # links times channels in use times bindings times iterations, which takes a few seconds


class Links(NamedTuple):
    sentence: Tensor  # [E]
    key: Tensor  # [E]: rows of the memory
    named: Tensor  # [E, W]: the binding that the phrase points at
    variable: Tensor  # [E, 1]: 1 if it points at none, and so takes each binding in turn
    reads: Tensor  # [E, C]: how much each channel adds to the sentence's drive; in a question [E, logits, C]
    writes: Tensor  # [E, C]: from 0 to 1
    words: Tensor  # [E, 3]: for evidence, the place of the phrase's last word, its words before that, and its target


class Wiring(NamedTuple):
    """All that the network has made of a batch's sentences. The iterations use no other weights."""

    links: Links
    bias: Tensor  # [S, 1]
    is_named: Tensor  # [S, W]: the bindings of the sentence's theory
    questions: Links
    question_bias: Tensor  # [questions, logits]
    keys: int
    pooling: str

    def empty_memory(self) -> Tensor:
        return self.bias.new_zeros(self.keys, self.links.writes.shape[1], self.is_named.shape[1])

    def drive(self, memory: Tensor, reads: Tensor, start: Tensor) -> Tensor:
        """`start`, and what each sentence's phrases find in the memory under each binding: [S, W]."""
        links = self.links
        found = (reads[..., None] * memory.index_select(0, links.key)).sum(1)  # [E, W]
        found = links.variable * found + (links.named * found).sum(1, keepdim=True)
        return start.expand(self.is_named.shape).index_add(0, links.sentence, found)

    def write(self, firing: Tensor) -> Tensor:
        """The memory that the sentences write, given how far each fires under each binding [S, W]."""
        links = self.links
        for_anyone = (firing * self.is_named).amax(1, keepdim=True)
        strength = links.variable * firing.index_select(0, links.sentence)
        strength = strength + links.named * for_anyone.index_select(0, links.sentence)  # [E, W]
        written = links.writes[..., None] * strength[:, None]  # [E, C, W]
        return self.empty_memory().scatter_reduce(0, links.key[:, None, None].expand_as(written), written, self.pooling)

    def iterate(self, memory: Tensor) -> Tensor:
        """One soft iteration, for training."""
        return self.write(self.drive(memory, self.links.reads, self.bias).sigmoid())

    def ask(self, memory: Tensor) -> Tensor:
        """[questions, logits]. A question reads, and does not write."""
        links = self.questions
        found = (memory.index_select(0, links.key) * links.named[:, None]).sum(-1)  # [E, C]
        return self.question_bias.index_add(0, links.sentence, (links.reads * found[:, None]).sum(-1))

    @torch.no_grad()
    def grow(self, memory: Tensor, lagging: Tensor, budget: int) -> tuple[Tensor, int]:
        """Iterate on a memory of 0 and 1 until nothing new is written. Also gives what is left of the budget.

        Negative weights read the `lagging` memory, so that no iteration undoes another.
        """
        inhibited = self.drive(lagging, self.links.reads.clamp(max=0), self.bias)
        exciting = self.links.reads.clamp(min=0)
        for left in reversed(range(budget)):
            written = self.write((self.drive(memory, exciting, inhibited) > 0).to(memory.dtype))
            before, memory = memory, torch.maximum(memory, (written > 0.5).to(memory.dtype))
            if torch.equal(memory, before):
                return memory, left
        raise ModelInputError(
            f"a context is over the limit of {MAX_ITERATIONS:,} iterations for IMA-WM, or of fewer where there are "
            "many names; shorten its chains of rules, split it, or use a smaller batch"
        )

    def settle(self) -> tuple[Tensor, Tensor]:
        """What is surely written, and what may be. They differ only where sentences inhibit each other in a loop.

        Too little inhibition writes too much, and too much writes too little, so each memory narrows the other.
        """
        in_use = self.links.writes.any(0)  # a channel that nothing writes stays empty, and need not be iterated
        links = self.links._replace(reads=self.links.reads[:, in_use], writes=self.links.writes[:, in_use])
        narrow = self._replace(links=links)
        surely = narrow.empty_memory()
        budget = min(MAX_ITERATIONS, MAX_WORK // (1 + self.links.named.numel() * surely.shape[1]))
        while True:
            maybe, budget = narrow.grow(surely, surely, budget)
            before, (surely, budget) = surely, narrow.grow(surely, maybe, budget)
            if torch.equal(surely, maybe) or torch.equal(surely, before):
                widened = partial(self.empty_memory().index_copy, 1, in_use.nonzero()[:, 0])
                return widened(surely), widened(maybe)
