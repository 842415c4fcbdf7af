"""Whether a run of an IMA model learns from proofs as well as from labels."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from deduction.errors import InputError
from ima.data.table import QuestionTable
from ima.families import recipes
from ima.families.proof_targets import questions_with_proofs
from ima.families.recipes import Recipe
from ima.families.registry import ModelChoice
from ima.families.search_targets import questions_searched
from modeling_ima import ModelInputError

log = logging.getLogger(__name__)

Settings = Mapping[str, Any]  # from `--set`
LABELS_ALONE = "labels alone"
_SAMPLE = 1_000
_LEAST_SEARCHED = 0.9


def wants_proofs(choice: ModelChoice, recipe: str, proofs: bool | None, settings: Settings, shuffles: Any) -> bool:
    """From `--proofs`, a weight in `--set` or else the recipe, whose proofs give way to `--shuffle-sentences`."""
    if not choice.takes_proofs:
        if proofs:
            raise InputError("--proofs teaches the attention of the IMA-GloVe models, and no other; drop the flag")
        if proofs is False and choice.reads_forms:
            raise InputError("--no-proofs: this model cannot learn from labels alone; drop the flag")
        return False
    if settings.get("proof_weight") and settings.get("search_weight"):
        raise InputError("--set search_weight teaches a search in place of proof_weight's proofs; give only one")
    field = "search_weight" if _search_weight(choice, recipe, settings) else "proof_weight"
    weight = settings.get(field)
    if weight is not None and proofs not in (None, bool(weight)):
        raise InputError(f"--{'' if proofs else 'no-'}proofs contradicts --set {field}={weight}; give only one")
    if weight is not None or proofs is not None:
        return bool(weight or proofs)
    by_default = bool({"proof_weight", "search_weight"} & choice.recipe(recipe, proofs=True).config.keys())
    if by_default and shuffles:
        log.warning("Proofs refer to the sentences in order, so with --shuffle-sentences this run learns from labels.")
    return by_default and not shuffles


def _search_weight(choice: ModelChoice, recipe: str, settings: Settings) -> float:
    """The search takes the place of proofs. A recipe's or a checkpoint's gives way to `--set proof_weight`."""
    inherited = choice.recipe(recipe).config.get("search_weight", getattr(choice.config, "search_weight", 0.0))
    return settings.get("search_weight", 0.0 if settings.get("proof_weight") else inherited)


def _share_taught(table: QuestionTable, searches: bool) -> float:
    """Of a sample of the questions."""
    rows = np.sort(np.random.default_rng(0).choice(len(table), min(_SAMPLE, len(table)), replace=False))
    return sum(map(questions_searched if searches else questions_with_proofs, table.problems_of(rows))) / len(rows)


def check_settings(choice: ModelChoice, name: str, recipe: Recipe, settings: Settings) -> None:
    """Before the data is read. A search that is asked for outright needs the room of the recipe that has one."""
    asks_for_search = settings.get("search_weight") and choice.takes_proofs and not choice.checkpoint
    choice.settings(recipes.WITH_SEARCH.get(name, recipe) if asks_for_search else recipe, settings)


def _searching_recipe(choice: ModelChoice, name: str, settings: Settings, table: QuestionTable) -> Recipe | None:
    """None where it would overrule the user, or the data's own proofs, or where the search cannot teach."""
    recipe, weight = recipes.WITH_SEARCH.get(name), settings.get("search_weight")
    is_overruled = choice.checkpoint or "proof_weight" in settings or weight == 0 or (table.proofs and not weight)
    if not recipe or is_overruled or table.label_count > 2:
        return None
    try:
        choice.settings(recipe, settings)
    except ModelInputError:
        log.warning("--set makes the model too narrow to be taught a search, so this run learns from proofs.")
        return None
    return recipe if _share_taught(table, searches=True) >= _LEAST_SEARCHED else None


def supervised_recipe(
    choice: ModelChoice, name: str, proofs: bool, settings: Settings, table: QuestionTable, substitutes: bool
) -> Recipe:
    """The recipe's two weights record the decision, and so hold when the run is resumed."""
    if not choice.takes_proofs:
        recipe = choice.recipe(name)
        is_longer = table.label_count == 3 and recipe.three_way_steps
        return replace(recipe, max_steps=recipe.three_way_steps) if is_longer else recipe
    if proofs and substitutes and (searching := _searching_recipe(choice, name, settings, table)):
        return searching
    search = _search_weight(choice, name, settings) if table.label_count == 2 else 0.0  # it knows no "unknown"
    if proofs and not _share_taught(table, bool(search)):
        reason = "The search cannot read the data" if search else "The data has no proofs and the prover cannot read it"
        log.warning("%s, so this run learns from labels alone.", reason)
        proofs = False
    recipe = choice.recipe(name, proofs)
    weights = {"proof_weight": 0.0 if search else recipe.config.get("proof_weight", recipes.PROOF_WEIGHT) * proofs}
    if _search_weight(choice, name, {}):
        weights["search_weight"] = search * proofs
    # A model that was taught the search forgets identity without other words. But it must meet the data's own too,
    # since a label that rests on what a word means may agree with the prover by chance.
    is_inherited = search and proofs and "search_weight" not in recipe.config
    substitution = 0.5 if is_inherited and recipe.substitution else recipe.substitution
    return replace(recipe, substitution=substitution, config={**recipe.config, **weights})


def supervision(model: Any, table: QuestionTable) -> str:
    """What the model learns from, for the log, the report and the card."""
    columns = getattr(model, "extra_columns", ())
    searches = "search" in columns
    if not searches and "proof" not in columns:
        return "labels and logical forms" if columns else LABELS_ALONE
    if not (share := _share_taught(table, searches)):
        return LABELS_ALONE
    taught = "labels, logical forms and the steps of a backward search" if searches else "labels and proofs"
    return taught + (f" for about {share:.0%} of the questions" if share < 0.995 else "")
