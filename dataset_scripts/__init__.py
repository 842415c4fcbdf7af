"""One loading script per dataset. Importing this package does not import `datasets`; importing a script does."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dataset_scripts.builder import ProblemBuilder

# Each dataset's name is its module's and, in camel case, its builder's.
SCRIPTS = (
    *("pararule_plus", "deep_rules", "rich_english", "natlang_recombined"),  # generated
    *("pararules", "pararule_plus_official", "proofwriter", "conceptrules_v1", "conceptrules_v2"),  # official
    *("proofwriter_owa", "prontoqa", "folio", "proverqa"),  # official, beyond the closed world
)


def builder_class(name: str) -> "type[ProblemBuilder]":
    """The `datasets.GeneratorBasedBuilder` of one of `SCRIPTS`."""
    return getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
