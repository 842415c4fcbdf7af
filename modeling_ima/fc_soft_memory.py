"""Step 3, update, in training: the same memory with probabilities for truth values, so that answers have gradients.

Which words a claim has is rounded; whether it is a condition or a conclusion, whether it is negated, and how sure
its pointers are all stay soft. With a sure reading and enough iterations this equals `fc_memory`.
"""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor

from .errors import ModelInputError
from .fc_claims import ALTERNATIVE, CONCLUSION, CONDITION, Atom, Claim, Phrase, Reading, Rule, substitute
from .fc_memory import MAX_MATCHES, STRANGER
from .fc_reader import Tags
from .fc_theory import Theory, entities


def word_weights(tags: Tags) -> Tensor:
    """[sentences, words, 5]: P(condition), P(conclusion), P(negated), P(its subject), P(its link)."""
    role = (tags.role + tags.kind[..., :1]).exp()  # an unsupported sentence claims nothing
    columns = (role[..., CONDITION] + role[..., ALTERNATIVE], role[..., CONCLUSION], tags.negated[..., 1].exp())
    return torch.stack([*columns, tags.subject.amax(-1).exp(), tags.link.amax(-1).exp()], dim=-1)


class _Circuit:
    """Every rule for every entity, as flat lists with one entry for each claim of each instance."""

    def __init__(self) -> None:
        self.claims: dict[Claim, int] = {}
        self.atoms: dict[tuple[int, Atom], int] = {}
        self.entries: list[tuple[int, int, int]] = []  # claim, atom, group of alternatives
        self.instance_of_group: list[int] = []
        self.instances = 0

    def add(self, context: int, rule: Rule, domain: Sequence[Phrase]) -> None:
        claims = [(self.claims.setdefault(claim, len(self.claims)), claim.atom, claim.role) for claim in rule]
        for entity in domain if any(atom.is_general for _, atom, _ in claims) else ((),):
            for place, (claim, pattern, role) in enumerate(claims):
                if role != ALTERNATIVE or not place or claims[place - 1][2] == CONCLUSION:
                    self.instance_of_group.append(self.instances)
                atom = self.atoms.setdefault((context, pattern.about(entity)), len(self.atoms))
                self.entries.append((claim, atom, len(self.instance_of_group) - 1))
            self.instances += 1
        if self.instances > MAX_MATCHES:
            raise ModelInputError(f"a batch's rules apply in over {MAX_MATCHES:,} ways; train on shorter contexts")


def _claim_weights(claims: Sequence[Claim], words: Tensor, first_word: Sequence[int]) -> Tensor:
    """[4, claims]: P(condition), P(conclusion), P(negated) and P(these words). Definitions and ellipses are certain."""
    read = {index: claim for index, claim in enumerate(claims) if claim.words and not claim.elided}
    certain = [[claim.role != CONCLUSION, claim.role == CONCLUSION, claim.negated, 1] for claim in claims]
    weights = words.new_tensor(certain).view(-1, 4)
    if read:
        used = [[first_word[claim.row] + word for word in claim.words + claim.subject_words] for claim in read.values()]
        owners, members = [place for place, rows in enumerate(used) for _ in rows], list(chain(*used))
        anchors = words[[first_word[claim.row] + claim.words[-1] for claim in read.values()]]
        links = words.new_zeros(len(read)).index_add(0, words.new_tensor(owners).long(), words[members, 4].log()).exp()
        rows = torch.cat([anchors[:, :3], (anchors[:, 3] * links)[:, None]], dim=1)
        weights = weights.index_put((torch.tensor([*read], device=words.device),), rows)
    return weights.T


def soft_answers(
    theories: Sequence[Theory],
    questions: Sequence[tuple[int, Reading]],
    words: Tensor,
    first_word: Sequence[int],
    iterations: int,
) -> Tensor:
    """P(true) for each (context, question). Row `first_word[r] + i` of `words` weighs word i of sentence r."""
    circuit = _Circuit()
    rules = [[*theory.rules, *theory.definitions] for theory in theories]
    asked: list[Rule] = []
    for number, (context, question) in enumerate(questions):
        claims = theories[context].question(question)
        stranger = (*STRANGER, str(number))
        claims = [claim._replace(subject=substitute(claim.subject, stranger)) for claim in claims]
        conditions = (claim for claim in claims if claim.role != CONCLUSION and claim.subject == stranger)
        supposed = [Claim(CONCLUSION, claim.negated, stranger, claim.predicate, claim.target) for claim in conditions]
        rules[context] += [supposed, *theories[context].implied_by(question)]
        asked.append(claims)
    for context, stated in enumerate(rules):
        domain = entities(stated)
        for rule in filter(None, stated):
            circuit.add(context, rule, domain)
    theory_entries, first_question = len(circuit.entries), circuit.instances
    for (context, _), claims in zip(questions, asked, strict=True):
        circuit.add(context, claims, (STRANGER,))

    device = words.device
    claim, atom, group = torch.tensor(circuit.entries, dtype=torch.long, device=device).view(-1, 3).T
    instance_of_group = torch.tensor(circuit.instance_of_group, dtype=torch.long, device=device)
    instance = instance_of_group[group]
    condition, conclusion, negated, sure = _claim_weights(list(circuit.claims), words, first_word)[:, claim]
    asserts = conclusion * (1 - negated) * sure * (torch.arange(len(claim), device=device) < theory_entries)

    def most(values: Tensor, index: Tensor, size: int) -> Tensor:
        return words.new_zeros(size).scatter_reduce(0, index, values, "amax", include_self=False)

    def product(values: Tensor, index: Tensor) -> Tensor:
        return words.new_zeros(circuit.instances).index_add(0, index, values.clamp(min=1e-6).log()).exp()

    def satisfied(truth: Tensor) -> Tensor:
        matched = truth[atom] * sure
        return matched + negated * (1 - 2 * matched)

    truth = words.new_zeros(len(circuit.atoms))
    for _ in range(iterations):
        passes = most(1 - condition * (1 - satisfied(truth)), group, len(instance_of_group))
        truth = most(product(passes, instance_of_group)[instance] * asserts, atom, len(truth))
    all_hold = product(1 - conclusion * (1 - satisfied(truth)), instance)
    asks_nothing = product(1 - conclusion, instance)
    return (all_hold - asks_nothing)[first_question:].clamp(0, 1) + 0 * words.sum()
