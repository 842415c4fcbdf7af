"""Iterative memory attention (Bao et al. 2022): IMA-GloVe-GA, IMA-GloVe and IMASM-GloVe.

Shapes: G groups of Q questions that share R sentences, and H hidden units.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from transformers.modeling_outputs import SequenceClassifierOutput

from .batch_parts import split_batch
from .errors import ModelInputError
from .glove_model import GloveConfig, SentenceModel, lay_out, take
from .sentence_scorer import SentenceScorer
from .theory_batch import QuestionGrid, TheoryBatch, question_grid
from .unifiers import sentence_unifier, word_unifier

GATES = ("sequential", "scalar", "sigmoid_sum", "softmax_sum")
UNIFIERS = ("words", "sentence")


class IMAConfig(GloveConfig):
    """The defaults are the paper's IMA-GloVe-GA.

    gate: "sequential" is equations 6 and 7; "scalar" is the authors' code, one gate between the old state and
        the sigmoid-weighted sum; "sigmoid_sum" (IMA-GloVe) and "softmax_sum" (IMASM-GloVe) are equation 5 alone.
    unifier: "words" is equation 4; "sentence" is the authors' code, one step on the sentence's encoding.
    num_iterations: the iterations share their weights, so this can be changed after training.
    proof_weight: above 0, training also teaches iteration t to attend to step t of the proof, counted from the
        question. The paper has no such loss.
    """

    model_type = "ima"

    attention_size: int = 32
    num_iterations: int = 4
    gate: str = "sequential"
    unifier: str = "words"
    proof_weight: float = 0.0

    def check(self) -> None:
        super().check()
        self.check_positive("attention_size", "num_iterations")
        self.check_choice("gate", GATES)
        self.check_choice("unifier", UNIFIERS)
        if not self.proof_weight >= 0:
            raise ModelInputError(f"proof_weight is {self.proof_weight!r}; use a number of at least 0")


class IMAModel(SentenceModel):
    config_class = IMAConfig
    batch_scale = 24  # it iterates in parts, so larger batches only let more sentences be encoded once

    def __init__(self, config: IMAConfig) -> None:
        super().__init__(config)
        hidden = config.hidden_size
        self.scorer = SentenceScorer(hidden, config.attention_size)
        self.unifier = nn.GRUCell(config.embedding_size if config.unifier == "words" else hidden, hidden)
        if config.gate == "scalar":
            self.gate = nn.Linear(2 * hidden, 1)
        self.classifier = nn.Linear(hidden, 1)
        self.post_init()

    @property
    def extra_columns(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("proof",) if self.config.proof_weight else ()

    def answer(
        self, batch: TheoryBatch, labels: Tensor | None, output_attentions: bool, **targets: Any
    ) -> SequenceClassifierOutput:
        proof = targets.get("proof") if labels is not None else None
        keep_scores = output_attentions or proof is not None
        encoded = self.encode_sentences(batch)  # equation 1
        parts, places = split_batch(batch) if encoded.is_cpu else ([batch], None)

        logits, all_scores = [], []
        for part in parts:
            grid = question_grid(part)
            state, steps = self._iterate(encoded, part, grid)
            logits.append(take(self.classifier(state).flatten(), grid.places))
            if keep_scores:
                scores = take(torch.stack(steps, 2).flatten(0, 1), grid.places)  # [questions, iterations, R]
                missing = batch.contexts.shape[1] - scores.shape[2]
                all_scores.append(nn.functional.pad(scores, (0, missing), value=-torch.inf))

        def joined(pieces: list[Tensor]) -> Tensor:
            return pieces[0] if places is None else take(torch.cat(pieces), places)

        output = self.classify(joined(logits), labels)
        if output_attentions:
            output["attentions"] = self._attention(joined(all_scores)).unbind(1)
        if proof is not None:
            output["loss"] = output.loss + self.config.proof_weight * _proof_loss(joined(all_scores), proof)
        return output

    def _iterate(self, encoded: Tensor, batch: TheoryBatch, grid: QuestionGrid) -> tuple[Tensor, list[Tensor]]:
        """The last state [G, Q, H], and each iteration's scores [G, Q, R]."""
        q, r, mask = lay_out(encoded, batch, grid)
        score, gate = self.scorer(q, r), self.config.gate
        if self.config.unifier == "words":
            change = word_unifier(self.unifier, self.embeddings, batch, grid)
        else:
            change = sentence_unifier(self.unifier, r)

        state, steps = q, []
        for _ in range(self.config.num_iterations):
            scores = score(state).where(mask, -torch.inf)  # equation 2
            attention = self._attention(scores)  # equation 3 or 6
            if gate == "sequential":
                state = state + change(state, _SequentialWeights.apply(attention))  # equations 4 and 7
            else:
                total = attention.sum(-1, keepdim=True) * state + change(state, attention)  # equations 4 and 5
                if gate == "scalar":
                    total = state + self.gate(torch.cat([total, state], -1)).sigmoid() * (total - state)
                state = total
            steps.append(scores)
        return state, steps

    def _attention(self, scores: Tensor) -> Tensor:
        return scores.softmax(-1) if self.config.gate in ("sequential", "softmax_sum") else scores.sigmoid()


class _SequentialWeights(torch.autograd.Function):
    """Equation 7 unrolled: sentence i has weight g_i ∏_{k>i} (1 - g_k), and the old state what is left.

    By hand, because the gradient of `cumprod` makes the host wait for a GPU.
    """

    @staticmethod
    def forward(ctx: Any, gates: Tensor) -> Tensor:
        gates = gates.to(torch.promote_types(gates.dtype, torch.float32))
        # The gates sum to 1, so only one can be near it. The clamp moves no weight by more than the rounding error.
        kept = (1 - gates).clamp_(min=torch.finfo(gates.dtype).eps ** 2)
        so_far = kept.cumprod(-1)
        later = so_far[..., -1:] / so_far
        weights = gates * later
        ctx.save_for_backward(kept, later, weights)
        return weights

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_weights: Tensor) -> Tensor:
        kept, later, weights = ctx.saved_tensors
        earlier = nn.functional.pad(d_weights * weights, (1, -1)).cumsum(-1)
        return (d_weights * later).addcdiv_(earlier, kept, value=-1)


def _proof_loss(scores: Tensor, proof: Tensor) -> Tensor:
    """Cross-entropy of each iteration's attention, where `proof` [questions, steps, R] marks a step's sentences."""
    steps = min(scores.shape[1], proof.shape[1])
    used = proof[:, :steps].to(scores.device, non_blocking=True)
    log_attention = scores[:, :steps].float().log_softmax(-1).where(used, 0)
    return -(log_attention.sum(-1) / used.sum(-1).clamp(min=1)).mean()
