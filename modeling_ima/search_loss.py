"""A training loss that teaches IMA a backward search, one step an iteration. The paper has no such loss.

A literal's code is a part of the vector of its subject, of its verb and of its object, and three flags. A sentence's
encoding is taught to begin with the codes of its conclusion and its conditions, and the state with those of the goal
and the waiting goal. So the goal lies over the conclusions, where equation 2 can compare them unit by unit.

Shapes: C contexts of R sentences, B questions, T iterations. A literal is three places in the flattened `words` and a
sign of 1 or -1; all four are 0 where there is none, and the variable's place is 0.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .equations import Trace
from .errors import ModelInputError
from .theory_batch import PAD, send

Coder = Callable[[Tensor], Tensor]  # from literals [..., 4] to their codes [..., K]

_FLAGS = 3
_WORD_SCALE, _LARGEST = 0.45, 0.9  # inside the range of a GRU's tanh
_FLAG_SCALE = 0.8
# Where two sentences share the gates, equation 7 keeps a quarter of the old goal, and a third of the rest cancels it.
_CANCELLED = 1 / 3
_SENTENCE_WEIGHT, _GOAL_WEIGHT, _OUTCOME_WEIGHT, _FLAG_WEIGHT = 20.0, 2.5, 0.5, 3.0  # against 1 for the attention


class SearchTargets(NamedTuple):
    words: Tensor  # [C, W]: the token ids or keys of each problem's words, after one PAD
    forms: Tensor  # [C, R, 3, 4]: the conclusion, the condition that waits and the one that becomes the goal
    reads: Tensor  # [B, T, 1 + R]: the sentences to attend to, if any; the first is the null sentence
    evenly: Tensor  # [B, T]: whether to attend to all of those, or to any
    goals: Tensor  # [B, T, 3, 4]: after each step, the goal, the waiting goal and the goal that a rule has replaced
    is_taught: Tensor  # [B, T, 2]: whether the first two are known, and no sets of literals
    lengths: Tensor  # [B]: the number of steps to the outcome, or more than T
    holds: Tensor  # [B]: that outcome


def _outcome_units(config: Any) -> slice:
    """The state's units for success and for failure, which follow three codes and the question's sign."""
    first = 3 * (sum(config.search_codes) + _FLAGS) + 1
    return slice(first, first + 2)


def has_outcome(config: Any, states: Tensor) -> Tensor:
    return states[..., _outcome_units(config)].amax(-1) > _FLAG_SCALE / 2


def check_room(config: Any) -> None:
    sizes = config.search_codes
    are_three = isinstance(sizes, list | tuple) and len(sizes) == 3 and all(type(n) is int and n > 0 for n in sizes)
    config.require("search_codes", are_three, "three whole numbers, such as [10,7,24]")
    width = min(config.embedding_size, config.spelling_size or config.embedding_size)
    units = _outcome_units(config).stop
    if width < sum(sizes) or config.hidden_size < units:
        raise ModelInputError(
            f"search_weight needs word vectors of at least {sum(sizes)} numbers and a hidden_size of at least {units}, "
            f"not {width} and {config.hidden_size}; widen the model, or set search_weight=0"
        )


def search_loss(
    model: Any, sentences: Tensor, context_index: Tensor, trace: Trace, labels: Tensor, targets: SearchTargets
) -> Tensor:
    """The whole loss, the answer's included, as a mean over the questions. `sentences` are the encodings [C, R, H]."""
    targets = SearchTargets(*(send(target, labels.device) for target in targets))
    codes, states = _coder(model, targets.words.flatten()), trace.states[:, 1:].float()
    taught = states[:, : targets.reads.shape[1]]
    attention, on_track = _attention_loss(trace.scores[:, : taught.shape[1]].float(), targets)
    steps = _GOAL_WEIGHT * _goal_errors(taught, codes, targets)
    steps = steps + _OUTCOME_WEIGHT * _outcome_errors(taught[..., _outcome_units(model.config)], targets)
    encodings = _SENTENCE_WEIGHT * _sentence_errors(sentences.float(), codes, targets.forms)[context_index].mean()
    logits = model.classifier(states).squeeze(-1).float()
    answer = _answer_loss(logits, labels, targets.lengths, model.config.num_iterations)
    return answer + model.config.search_weight * (encodings + attention + (steps * on_track).sum(1).mean())


@torch.no_grad()
def _coder(model: Any, words: Tensor) -> Coder:
    sizes = list(model.config.search_codes)
    parts = model.word_vectors(words)[:, : sum(sizes)].float().split(sizes, 1)
    scaled = (nn.functional.normalize(part) * part.shape[1] ** 0.5 * _WORD_SCALE for part in parts)
    tables = [part.clamp(-_LARGEST, _LARGEST) * (words != PAD)[:, None] for part in scaled]

    def codes(literals: Tensor) -> Tensor:
        """The flags say that there is a literal, that it is negated, and that it has the variable."""
        subject, sign = literals[..., 0], literals[..., 3]
        flags = torch.stack([sign != 0, sign < 0, (sign != 0) & (subject == 0)], -1)
        return torch.cat([*map(nn.functional.embedding, literals.unbind(-1), tables), _FLAG_SCALE * flags], -1)

    return codes


def _code_errors(units: Tensor, codes: Tensor) -> Tensor:
    """From [..., H] and the codes [..., N, K] that it should begin with, to [..., N]."""
    count, size = codes.shape[-2:]
    errors = (units[..., : count * size].unflatten(-1, (count, size)) - codes).square()
    return (errors.sum(-1) + (_FLAG_WEIGHT - 1) * errors[..., -_FLAGS:].sum(-1)) / size


def _sentence_errors(sentences: Tensor, codes: Coder, forms: Tensor) -> Tensor:
    # A question is encoded as a fact is, and is the first state. Its goal is its atom, so the sign is kept apart.
    signs, unsigned = forms[:, :, 0, 3], forms.clone()
    unsigned[:, :, 0, 3] = 1
    wanted = codes(unsigned)
    size = wanted.shape[-1]
    errors = _code_errors(sentences, wanted).mean(-1) + (sentences[..., 3 * size] - _FLAG_SCALE * signs).square() / size
    return (errors * signs.abs()).sum(1) / signs.abs().sum(1).clamp(min=1)


def _attention_loss(scores: Tensor, targets: SearchTargets) -> tuple[Tensor, Tensor]:
    """The divergence from the wanted attention, and how far the attention has kept to it after each step [B, T].

    A step counts only as far as the earlier ones went right, since its target means nothing after a wrong turn.
    """
    # A model with no null sentence is not told where to attend when nothing matches.
    reads, evenly = targets.reads[:, : scores.shape[1], -scores.shape[2] :], targets.evenly[:, : scores.shape[1]]
    log_attention, count = scores.log_softmax(-1), reads.sum(-1)
    log_share = log_attention.where(reads, -1e4).logsumexp(-1).where(count > 0, 0)
    count = count.clamp(min=1)
    divergence = -(log_attention.where(reads, 0).sum(-1) / count + count.log()).where(evenly, log_share)
    on_track = log_share.detach().cumsum(-1).exp()
    return (divergence * nn.functional.pad(on_track, (1, -1), value=1)).sum(1).mean(), on_track


def _goal_errors(states: Tensor, codes: Coder, targets: SearchTargets) -> Tensor:
    goal, waiting, replaced = codes(targets.goals[:, : states.shape[1]]).unbind(2)
    errors = _code_errors(states, torch.stack([goal - _CANCELLED * replaced, waiting], 2))
    return (errors * targets.is_taught[:, : states.shape[1]]).sum(-1)


def _outcome_errors(states: Tensor, targets: SearchTargets) -> Tensor:
    """One unit says that the search has succeeded and one that it has failed, from the iteration after it did."""
    since = torch.arange(1, states.shape[1] + 1, device=states.device) - targets.lengths[:, None]
    is_on = (since > 0)[..., None] & torch.stack([targets.holds, ~targets.holds], -1)[:, None]
    errors = (states - _FLAG_SCALE * is_on).square().sum(-1)
    was_searched = targets.reads[:, :1].any(-1)
    return errors * (was_searched & (since != 0)) / (1 + (since - 1).clamp(min=0))


def _answer_loss(logits: Tensor, labels: Tensor, lengths: Tensor, all_iterations: int) -> Tensor:
    """The answer is due from the iteration after the search ends, and after the model's last one in any case."""
    done = torch.arange(1, logits.shape[1] + 1, device=logits.device)
    is_due = (done > lengths[:, None]) | (done >= all_iterations)
    wanted = labels[:, None].expand_as(logits).float()
    losses = nn.functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return ((losses * is_due).sum(1) / is_due.sum(1).clamp(min=1)).mean()
