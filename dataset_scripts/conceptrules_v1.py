"""CONCEPTRULES V1."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.official import Download, Member, OfficialBuilder

DRIVE_URL = "https://drive.usercontent.google.com/download?export=download&confirm=t&id="


class ConceptrulesV1(OfficialBuilder):
    TITLE = "CONCEPTRULES V1"
    DESCRIPTION = "Everyday concepts and their relations in English, with true-or-false questions of depths up to 3."
    LICENCE = "unknown"
    NOTICE = "No licence was found. Ask the author before you pass these rows on."
    CREDIT = "Tim Hartill."
    HEADER = ("", "context", "question", "label")
    FILE_PREFIX = "conceptrules"
    DOWNLOAD = Download(DRIVE_URL + "1lxoAvtcvqVCYiO8e3tENnrTQ1NNVtpjs", "conceptrules_v1.zip")
    DEFAULT_CONFIG_NAME = "full"
    BUILDER_CONFIGS: tuple[ProblemConfig, ...] = (
        ProblemConfig("simplified", description="7 relations, rules in a fixed order"),
        ProblemConfig("full", description="24 relations, rules shuffled"),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        version = config.partition("_")[0]
        # Only the full version's file names are documented.
        stem = rf"{cls.FILE_PREFIX}{'_full' if version == 'full' else '(?:_simpl[a-z]+)?'}_{split}"
        patterns = (rf"{stem}\.jsonl", rf"{stem}\.[ct]sv")
        return [Member(f"{cls.FILE_PREFIX}_{version}_{split}.jsonl", patterns, cls.DOWNLOAD)]
