"""ProntoQA, as the papers on language models with solvers use it."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.official import Download, Member, OfficialBuilder

LOGIC_LLM = "https://raw.githubusercontent.com/teacherpeterpan/Logic-LLM/main/data"


class Prontoqa(OfficialBuilder):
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
    BUILDER_CONFIGS = (
        ProblemConfig("default", description="Logic-LM's selection", logic="open", splits=("validation",)),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        path = "ProntoQA/dev.json"
        return [Member(path, (path, "dev.json"), Download(f"{LOGIC_LLM}/{path}", "dev.json"))]
