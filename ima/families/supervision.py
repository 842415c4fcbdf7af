"""Whether a run of an IMA model learns from proofs as well as from labels."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deduction.errors import InputError
from ima.data.table import QuestionTable
from ima.families import recipes
from ima.families.proof_targets import share_with_proofs
from ima.families.recipes import Recipe
from ima.families.registry import ModelChoice

log = logging.getLogger(__name__)

LABELS_ALONE = "labels alone"


def wants_proofs(
    choice: ModelChoice, recipe: str, proofs: bool | None, settings: Mapping[str, Any], shuffles: bool | None
) -> bool:
    """From `--proofs`, `--set proof_weight` or else the recipe, whose proofs give way to `--shuffle-sentences`."""
    if not choice.takes_proofs:
        if proofs:
            raise InputError("--proofs teaches the attention of the IMA-GloVe models, and no other; drop the flag")
        if proofs is False and choice.reads_forms:
            raise InputError("--no-proofs: this model cannot learn from labels alone; drop the flag")
        return False
    weight = settings.get("proof_weight")
    if weight is not None and proofs not in (None, bool(weight)):
        raise InputError(f"--{'' if proofs else 'no-'}proofs contradicts --set proof_weight={weight}; give only one")
    if weight is not None or proofs is not None:
        return bool(weight or proofs)
    by_default = bool({"proof_weight", "search_weight"} & choice.recipe(recipe, proofs=True).config.keys())
    if by_default and shuffles:
        log.warning("Proofs refer to the sentences in order, so with --shuffle-sentences this run learns from labels.")
    return by_default and not shuffles


def supervised_recipe(choice: ModelChoice, name: str, proofs: bool, table: QuestionTable) -> Recipe:
    """The recipe's `proof_weight` records the decision, and so holds when the run is resumed."""
    if proofs and not share_with_proofs(table):
        log.warning("The data has no proofs and the prover cannot read it, so this run learns from labels alone.")
        proofs = False
    recipe = choice.recipe(name, proofs)
    if not choice.takes_proofs:
        return recipe
    if search := recipe.config.get("search_weight", getattr(choice.config, "search_weight", 0)):  # in place of proofs
        return replace(recipe, config={**recipe.config, "proof_weight": 0.0, "search_weight": search * proofs})
    weight = recipe.config.get("proof_weight", recipes.PROOF_WEIGHT) if proofs else 0.0
    return replace(recipe, config={**recipe.config, "proof_weight": weight})


def supervision(model: Any, table: QuestionTable) -> str:
    """What the model learns from, for the log, the report and the card."""
    columns = getattr(model, "extra_columns", ())
    if "search" in columns:
        return "labels, logical forms and the steps of a backward search"
    if "proof" not in columns:
        return "labels and logical forms" if columns else LABELS_ALONE
    if not (share := share_with_proofs(table)):
        return LABELS_ALONE
    return "labels and proofs" + (f" for about {share:.0%} of the questions" if share < 0.995 else "")
