"""Iterative memory attention (Bao et al. 2022): IMA-GloVe-GA, IMA-GloVe and IMASM-GloVe. See `equations.py`."""

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput

from .equations import Equations, SentenceScorer, attention
from .errors import ModelInputError
from .fused_ima import fused_iterations
from .glove_model import SentenceConfig, SentenceModel
from .halting import halted_logit, iterate_until_halted
from .question_grid import Grid, Steps
from .search_loss import SearchTargets, check_room, search_loss
from .theory_batch import TheoryBatch, send, take

GATES = ("sequential", "scalar", "sigmoid_sum", "softmax_sum")
UNIFIERS = ("words", "sentence")


class IMAConfig(SentenceConfig):
    """The defaults are the paper's IMA-GloVe-GA.

    gate: "sequential" is equations 6 and 7; "sigmoid_sum" (IMA-GloVe) and "softmax_sum" (IMASM-GloVe) are equation 5
        alone; "scalar" adds one gate to "sigmoid_sum", modelled on the authors' variants and equal to none of them.
    unifier: "words" is equation 4; "sentence" is as in the authors' code, one step on the sentence's encoding.
    num_iterations: the iterations share their weights, so this can be changed after training.
    null_sentence: puts one more sentence before each context, for attention to go to when no other fits. The paper has
        none. The attentions that are returned leave it out.
    proof_weight: above 0, training also teaches iteration t to attend to step t of the proof, counted from the
        question. The paper has no such loss.
    search_weight: above 0, training teaches a whole backward search in place of the proof; see `search_loss.py`.
    search_codes: how many numbers of a word's vector stand for it in that search, as a subject, a verb and an object.
    halting_logit: above 0, a model that was taught the search answers as soon as it is this sure; see `halting.py`.
    implementation: "plain" runs `equations.py`; "fused" computes the same from the same weights, faster.
    """

    model_type = "ima"

    attention_size: int = 32
    gate: str = "sequential"
    unifier: str = "words"
    null_sentence: bool = False
    proof_weight: float = 0.0
    search_weight: float = 0.0
    search_codes: tuple[int, ...] | list[int] = (10, 7, 24)
    halting_logit: float = 0.0
    implementation: str = "fused"

    def check(self) -> None:
        super().check()
        self.check_positive("attention_size")
        self.check_choice("gate", *GATES)
        self.check_choice("unifier", *UNIFIERS)
        self.check_choice("implementation", "fused", "plain")
        self.check_choice("null_sentence", False, True)
        for name in ("proof_weight", "search_weight", "halting_logit"):
            self.require(name, getattr(self, name) >= 0, "a number of at least 0")
        if self.search_weight or self.halting_logit:
            check_room(self)
        if self.halting_logit and (self.gate, self.unifier) != ("sequential", "sentence"):
            raise ModelInputError("halting_logit needs gate=sequential and unifier=sentence; set it to 0")


class IMAModel(SentenceModel):
    config_class = IMAConfig

    def __init__(self, config: IMAConfig) -> None:
        super().__init__(config)
        hidden = config.hidden_size
        self.scorer = SentenceScorer(hidden, config.attention_size)
        self.unifier = nn.GRUCell(config.embedding_size if config.unifier == "words" else hidden, hidden)
        if config.gate == "scalar":
            self.gate = nn.Linear(2 * hidden, 1)
        self.classifier = nn.Linear(hidden, config.num_labels - 1)
        self.post_init()

    @property
    def extra_columns(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("search",) if self.config.search_weight else ("proof",) if self.config.proof_weight else ()

    @property
    def batch_scale(self) -> int:  # type: ignore[override]
        """The fused code iterates in parts, so larger batches only let more sentences be encoded once."""
        return 24 if self.config.implementation == "fused" else 1

    def iterate(self, encoded: Tensor, batch: TheoryBatch, grid: Grid, iterations: int) -> Steps:
        return fused_iterations(self, encoded, batch, grid, iterations)

    def attention(self, scores: Tensor) -> Tensor:
        return attention(scores, self.config.gate)

    def answer(
        self,
        batch: TheoryBatch,
        labels: Tensor | None,
        output_attentions: bool = False,
        output_hidden_states: bool = False,
        num_iterations: int | None = None,
        proof: Tensor | None = None,
        search: SearchTargets | None = None,
    ) -> SequenceClassifierOutput:
        iterations, first = self.config.iterations(num_iterations), int(self.config.null_sentence)
        batch = batch.with_null_sentence() if first else batch
        whole = output_attentions or output_hidden_states or proof is not None or search is not None
        halts = self.config.halting_logit > 0 and self.config.num_labels == 2  # the search knows no "unknown"
        if self.config.implementation == "plain" and search is None:
            context, question = (ids.to(self.device) for ids in batch.by_question())
            trace = Equations(self, self.embedder(batch))(context, question, iterations)
        else:
            encoded = self.encode_sentences(batch)
            if halts and encoded.is_cpu and encoded.dtype == torch.float32 and not (whole or torch.is_grad_enabled()):
                return self.classify(iterate_until_halted(self, encoded, batch, iterations), labels)
            trace = self.trace_from(encoded, batch, iterations, whole or halts)
        if halts:
            trace = trace._replace(logit=halted_logit(self, trace.states[:, 1:]))

        output = self.output(trace, labels, output_attentions, output_hidden_states)
        if labels is not None and search is not None:
            sentences = take(encoded, batch.contexts[:, first:])
            output["loss"] = search_loss(self, sentences, batch.context_index, trace, labels, search)
        elif labels is not None and proof is not None:
            proof_loss = _proof_loss(trace.scores, nn.functional.pad(proof, (first, 0)))
            output["loss"] = output.loss + self.config.proof_weight * proof_loss
        if output_attentions:
            output["attentions"] = tuple(weights[:, first:] for weights in output.attentions)
        return output


def _proof_loss(scores: Tensor, proof: Tensor) -> Tensor:
    """Cross-entropy of each iteration's attention, where `proof` [questions, steps, R] marks a step's sentences."""
    steps = min(scores.shape[1], proof.shape[1])
    used = send(proof[:, :steps], scores.device)
    log_attention = scores[:, :steps].float().log_softmax(-1).where(used, 0)
    return -(log_attention.sum(-1) / used.sum(-1).clamp(min=1)).mean()
