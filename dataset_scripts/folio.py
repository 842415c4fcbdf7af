"""FOLIO v0.0."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.official import Download, Member, OfficialBuilder

_FILES = "https://raw.githubusercontent.com/Yale-LILY/FOLIO/main/data/v0.0"
_SPLITS = ("train", "validation")


class Folio(OfficialBuilder):
    TITLE = "FOLIO"
    DESCRIPTION = (
        "Short stories in free English, written by its authors, with conclusions that are true, false or unknown in "
        "first-order logic. The test split is not public, and the formulas are left out."
    )
    LICENCE = "cc-by-sa-4.0"
    NOTICE = (
        "Creative Commons Attribution-ShareAlike 4.0: whatever is made from these rows must carry the same licence. "
        "The files were converted to one row per question, and a full stop was added to premises that had none."
    )
    CREDIT = "Written and labelled by Han et al. (2022), Yale University."
    HOMEPAGE = "https://github.com/Yale-LILY/FOLIO"
    DEFAULT_CONFIG_NAME = "v0.0"
    BUILDER_CONFIGS = (
        ProblemConfig("v0.0", description="The first release", logic="classical", labels=3, splits=_SPLITS),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        ending = f"{'validation' if split == 'dev' else split}.jsonl"
        name, patterns = f"folio-{ending}", (rf"v0\.0/folio-{ending}", rf"(?:folio[^/]*)?{ending}")
        return [Member(name, patterns, Download(f"{_FILES}/{name}", name))]
