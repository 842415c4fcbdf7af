"""One loading script per dataset. Importing this package does not import `datasets`; importing a script does."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dataset_scripts.builder import ProblemBuilder

__all__ = ["SCRIPTS", "builder_class"]

# The dataset's name, which is also its module's, and its builder class.
SCRIPTS = {
    "pararule_plus": "PararulePlus",
    "deep_rules": "DeepRules",
    "rich_english": "RichEnglish",
    "natlang_recombined": "NatlangRecombined",
    "pararules": "Pararules",
    "pararule_plus_official": "PararulePlusOfficial",
    "proofwriter": "Proofwriter",
    "proofwriter_owa": "ProofwriterOwa",
    "prontoqa": "Prontoqa",
    "folio": "Folio",
    "proverqa": "Proverqa",
    "conceptrules_v1": "ConceptrulesV1",
    "conceptrules_v2": "ConceptrulesV2",
}


def builder_class(name: str) -> "type[ProblemBuilder]":
    """The `datasets.GeneratorBasedBuilder` of one of `SCRIPTS`."""
    return getattr(import_module(f"{__name__}.{name}"), SCRIPTS[name])
