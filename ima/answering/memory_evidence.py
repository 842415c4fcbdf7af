"""IMA-WM's evidence: the maxima of its memory, followed back to the sentences that an answer rests on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch

from modeling_ima.wm_memory import Links, Wiring

FAINT = 3.0  # in logits: a phrase that reads less is no condition, and one that reads more usually has 7 to 16
_CLOSE = 0.5  # a drive this near to 0 could have gone either way
_NEVER = np.iinfo(np.int32).max

Cell = tuple[int, int, int]  # a key, a channel and a binding
Wording = Callable[[int, int, int, int], tuple[str, str]]  # from a sentence and `Links.words` to a phrase and a name


class Link(NamedTuple):
    sentence: int
    phrase: str  # as it is written
    name: str  # that it points at, as it is written; or ""
    key: int
    named: int | None  # the binding that it points at, or None if it takes each in turn
    reads: np.ndarray
    writes: np.ndarray

    def binding(self, variable: int) -> int:
        return variable if self.named is None else self.named


class Use(NamedTuple):
    """A sentence under one binding. It writes through `link`, unless it has links that it `fails_on`."""

    link: Link
    binding: int
    fails_on: Sequence[Link] = ()


def links_by_sentence(links: Links, wording: Wording) -> dict[int, list[Link]]:
    grouped = defaultdict(list)
    rows = zip(links.sentence.tolist(), links.key.tolist(), links.words.tolist(), strict=True)
    named, is_variable = links.named.cpu().numpy(), (links.variable[:, 0] > 0).tolist()
    reads, writes = links.reads.float().cpu().numpy(), links.writes.cpu().numpy() > 0.5
    for row, (sentence, key, words) in enumerate(rows):
        phrase, name = wording(sentence, *words)
        binding = int(named[row].argmax()) if named[row].any() else None
        link = Link(sentence, phrase, "" if is_variable[row] else name, key, binding, reads[row], writes[row])
        grouped[sentence].append(link)
    return grouped


def has_variable(links: Sequence[Link]) -> bool:
    return any(link.named is None and (link.writes.any() or abs(link.reads).sum() > FAINT) for link in links)


class Trace:
    """The settled memory of one context, with the iteration at which each sentence fired and each cell was written."""

    def __init__(self, wiring: Wiring, surely: torch.Tensor, maybe: torch.Tensor, wording: Wording) -> None:
        self.links = links_by_sentence(wiring.links, wording)
        self._writers, self._denials = defaultdict(list), defaultdict(list)
        for links in self.links.values():
            if not any(link.writes.any() for link in links):
                self._denials[links[-1].key].append(links)
            for link in links:
                for channel in link.writes.nonzero()[0].tolist():
                    self._writers[link.key, channel].append(link)
        self._named = wiring.is_named[0].nonzero()[:, 0].tolist()
        self.is_written, self._is_empty = surely.cpu().numpy() > 0, maybe.cpu().numpy() == 0

        exciting, inhibiting = wiring.links.reads.clamp(min=0), wiring.links.reads.clamp(max=0)
        self._best_drive = (wiring.bias[:, 0].index_add(0, wiring.links.sentence, exciting.sum(1))).tolist()
        inhibited, memory = wiring.drive(maybe, inhibiting, wiring.bias), wiring.empty_memory()
        fired_at, written_at = (torch.full_like(like, _NEVER, dtype=torch.int32) for like in (inhibited, memory))
        for iteration in count():
            fires = wiring.drive(memory, exciting, inhibited) > 0
            before, memory = memory, (wiring.write(fires.to(memory.dtype)) > 0.5).to(memory.dtype)
            fired_at.masked_fill_(fires & (fired_at == _NEVER), iteration)
            written_at.masked_fill_(memory > before, iteration)
            if torch.equal(memory, before):
                break
        self._fired_at, self._written_at = fired_at.cpu().numpy(), written_at.cpu().numpy()
        self.is_close = (wiring.drive(surely, exciting, inhibited).abs() < _CLOSE).cpu().numpy()  # [S, W]

    def denials(self, use: Use) -> Iterator[int]:
        """The sentences that write nothing, end in what this use writes, and have no condition that fails."""
        binding = use.link.binding(use.binding)
        for *conditions, last in self._denials[use.link.key]:
            losses = (self.support(link.key, link.binding(binding), -link.reads)[0] for link in conditions)
            if (last.binding(binding) == binding or has_variable(conditions)) and max(losses, default=0) <= FAINT:
                yield last.sentence

    def support(self, key: int, binding: int, weights: np.ndarray) -> tuple[float, list[Cell]]:
        """How far a key's settled cells favour an outcome that has these weights on them, and which cells do."""
        written = self.is_written[key, :, binding] & (weights > 0)
        empty = self._is_empty[key, :, binding] & (weights < 0)
        channels = (written if written.any() else empty).nonzero()[0].tolist()
        return float(abs(weights)[written | empty].sum()), [(key, channel, binding) for channel in channels]

    def evidence(self, cells: Sequence[Cell]) -> Iterator[Use]:
        """A written cell's proof, each use after its premises, and an empty cell's failures, from that cell back."""
        seen: set[Cell] = set()
        stack: list[Cell | Use] = list(reversed(cells))
        while stack:
            if isinstance(top := stack.pop(), Use):
                yield top
            elif top not in seen:
                seen.add(top)
                stack += reversed(self._proof(top) if self.is_written[top] else self._failures(top))

    def _attempts(self, cell: Cell) -> Iterator[Use]:
        """Each use of a sentence that would write the cell if it fired."""
        key, channel, binding = cell
        for link in self._writers[key, channel]:
            if link.named is None:
                yield Use(link, binding)
            elif link.named == binding:
                yield from (Use(link, anyone) for anyone in self._named)

    def _proof(self, cell: Cell) -> list[Cell | Use]:
        """The use that fired first rests only on cells that were written before it, so no proof is a circle."""
        use = min(self._attempts(cell), key=lambda use: self._fired_at[use.link.sentence, use.binding])
        read = (
            (link.key, channel, link.binding(use.binding))
            for link in self.links[use.link.sentence]
            for channel in (link.reads > 0).nonzero()[0].tolist()
        )
        return [*(premise for premise in read if self._written_at[premise] < self._written_at[cell]), use]

    def _failures(self, cell: Cell) -> list[Cell | Use]:
        """Each attempt, with the fewest readings that stop it whatever the others find: one, unless it has an "or"."""
        found: list[Cell | Use] = []
        for use in self._attempts(cell):
            links, drive = self.links[use.link.sentence], self._best_drive[use.link.sentence]
            against = [(*self.support(link.key, link.binding(use.binding), -link.reads), link) for link in links]
            fails_on, causes = [], []
            for loss, cells, link in sorted(against, key=lambda reading: -reading[0]):
                if drive > 0 and cells:
                    fails_on.append(link)
                    causes += cells
                    drive -= loss
            found += [use._replace(fails_on=fails_on), *causes] if fails_on else []
        return found
