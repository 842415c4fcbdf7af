"""ProntoQA, as the papers on language models with solvers use it."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.downloads import Download
from dataset_scripts.official import Member, OfficialBuilder

LOGIC_LLM = "https://raw.githubusercontent.com/teacherpeterpan/Logic-LLM/main/data"


class Prontoqa(OfficialBuilder):
    NAME = "prontoqa"
    TITLE = "ProntoQA"
    DESCRIPTION = (
        "Chains of rules about made-up kinds, with true-or-false questions. Each statement or its negation follows "
        "by forward chaining with explicit negation."
    )
    LICENCE = "unknown"
    NOTICE = "The licence of these files was not checked."
    CREDIT = "Saparov and He (2023). The questions were selected by Pan et al. (2023)."
    HOMEPAGE = "https://github.com/teacherpeterpan/Logic-LLM"
    DEFAULT_CONFIG_NAME = "default"
    BUILDER_CONFIGS = (ProblemConfig("default", description="Logic-LM's selection", logic="open"),)

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        download = Download(f"{LOGIC_LLM}/ProntoQA/{split}.json", f"{split}.json")
        patterns = (rf"ProntoQA/{split}\.json", rf"{split}\.json")
        return [] if split == "train" else [Member(f"ProntoQA/{split}.json", patterns, download)]
