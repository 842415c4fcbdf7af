"""Iterative memory attention (Bao et al. 2022): IMA-GloVe-GA, IMA-GloVe and IMASM-GloVe.

Shapes: G groups of Q questions that share R sentences, and H hidden units.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput

from .errors import ModelInputError
from .glove_model import GloveConfig, SentenceModel, take
from .sentence_scorer import SentenceScorer
from .theory_batch import TheoryBatch, question_grid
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
        grid = question_grid(batch)
        q, r, mask = self.encode(batch, grid)  # equation 1
        score = self.scorer(q, r)
        if self.config.unifier == "words":
            unify = word_unifier(self.unifier, self.embeddings, batch, grid)
        else:
            unify = sentence_unifier(self.unifier, r)

        state, all_scores = q, []
        for _ in range(self.config.num_iterations):
            scores = score(state).where(mask, -torch.inf)  # equation 2: [G, Q, R]
            attention = self._attention(scores)  # equation 3 or 6
            if self.config.gate == "sequential":
                weights, left = _sequential_weights(attention)
                state = unify(state, weights) + left * state  # equations 4 and 7
            elif self.config.gate == "scalar":
                proposal = unify(state, attention)
                state = state + self.gate(torch.cat([proposal, state], -1)).sigmoid() * (proposal - state)
            else:
                state = unify(state, attention)  # equations 4 and 5
            all_scores.append(scores)

        output = self.classify(take(self.classifier(state).flatten(), grid.places), labels)
        proof = targets.get("proof") if labels is not None else None
        if output_attentions or proof is not None:
            scores = take(torch.stack(all_scores, 2).flatten(0, 1), grid.places)  # [questions, iterations, R]
            if output_attentions:
                output["attentions"] = self._attention(scores).unbind(1)
            if proof is not None:
                output["loss"] = output.loss + self.config.proof_weight * _proof_loss(scores, proof)
        return output

    def _attention(self, scores: Tensor) -> Tensor:
        return scores.softmax(-1) if self.config.gate in ("sequential", "softmax_sum") else scores.sigmoid()


def _sequential_weights(gates: Tensor) -> tuple[Tensor, Tensor]:
    """Equation 7 unrolled: sentence i has weight g_i ∏_{k>i} (1 - g_k), and the old state what is left."""
    # Through logarithms, because the gradient of `cumprod` makes the host wait for a GPU. The clamp keeps a gate
    # of exactly 1 finite, and moves no weight by more than the rounding error.
    kept = (1 - gates).clamp(min=torch.finfo(gates.dtype).eps ** 2).log()
    so_far = kept.cumsum(-1)
    total = so_far[..., -1:]
    return gates * (total - so_far).exp(), total.exp()


def _proof_loss(scores: Tensor, proof: Tensor) -> Tensor:
    """Cross-entropy of each iteration's attention, where `proof` [questions, steps, R] marks a step's sentences."""
    steps = min(scores.shape[1], proof.shape[1])
    used = proof[:, :steps].to(scores.device, non_blocking=True)
    log_attention = scores[:, :steps].float().log_softmax(-1).where(used, 0)
    return -(log_attention.sum(-1) / used.sum(-1).clamp(min=1)).mean()
