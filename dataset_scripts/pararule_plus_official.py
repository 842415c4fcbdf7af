"""PARARULE-Plus as its authors published it."""

import re

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.official import Download, Member, OfficialBuilder

_DEPTHS = ("depth2", "depth3", "depth4", "depth5")


class PararulePlusOfficial(OfficialBuilder):
    TITLE = "PARARULE-Plus"
    DESCRIPTION = (
        "The authors' rows: rules and facts in English about people and animals, with true-or-false questions of "
        'depths 2 to 5. In their test files a question is false exactly when it contains "not", so a perfect score '
        "needs no reasoning. Some labels at depths 4 and 5 hold only if a negated condition is checked against the "
        "stated facts, and not against all that can be proved."
    )
    HOMEPAGE = "https://github.com/Strong-AI-Lab/PARARULE-Plus"
    LICENCE = "other"
    NOTICE = (
        "Copyright (c) 2021, Qiming Bao. The licence is MIT-style, asks that publications carry the credit above, "
        "and must accompany every copy: its text is at <https://github.com/Strong-AI-Lab/PARARULE-Plus>."
    )
    CREDIT = "Thanks to Qiming Bao for development of the PARARULE Plus dataset and permission to freely utilise it."
    FILES_URL = "https://raw.githubusercontent.com/Strong-AI-Lab/PARARULE-Plus/HEAD"
    DEFAULT_CONFIG_NAME = "all"
    BUILDER_CONFIGS = (
        *(ProblemConfig(name, description=f"Questions tagged with depth {name[-1]}") for name in _DEPTHS),
        ProblemConfig("all", description="Depths 2 to 5", parts=_DEPTHS),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        folder = config.capitalize()
        name = f"PARARULE_Plus_{folder}_shuffled_{split}.jsonl"
        return [Member(f"{folder}/{name}", (re.escape(name),), Download(f"{cls.FILES_URL}/{folder}/{name}", name))]
