"""ProverQA, by difficulty."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.downloads import Download
from dataset_scripts.official import Member, OfficialBuilder

_HOME = "https://huggingface.co/datasets/opendatalab/ProverQA"
_STEPS = {"easy": "1 or 2", "medium": "3 to 5", "hard": "6 to 9"}


class Proverqa(OfficialBuilder):
    NAME = "proverqa"
    TITLE = "ProverQA"
    DESCRIPTION = (
        "First-order problems about one person or animal, reworded by a language model, with statements that are "
        "true, false or unknown. The formulas and the reasoning are left out."
    )
    LICENCE = "unknown"
    NOTICE = "No licence was found for this dataset."
    CREDIT = "Qi et al. (2025), published by OpenDataLab."
    HOMEPAGE = _HOME
    DEFAULT_CONFIG_NAME = "all"
    BUILDER_CONFIGS = (
        *(
            ProblemConfig(name, description=f"Proofs of {steps} steps", logic="classical", labels=3)
            for name, steps in _STEPS.items()
        ),
        ProblemConfig("all", description="easy, medium and hard", logic="classical", labels=3),
        ProblemConfig("training", description="The authors' training problems", logic="classical", labels=3),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        if split != ("train" if config == "training" else "test"):
            return []
        if config == "training":
            return [_member("train/provergen-5000.json", r"(?:train/[^/]*|provergen[^/]*|train[^/]*)\.json")]
        if config == "all":  # each file counts its ids from 0
            return [cls.members(name, split)[0]._replace(id_prefix=f"{name}/") for name in _STEPS]
        return [_member(f"dev/{config}.json", rf"(?:[^/]*[-_])?{config}\.json")]


def _member(path: str, pattern: str) -> Member:
    return Member(path, (pattern,), Download(f"{_HOME}/resolve/main/{path}", path.rpartition("/")[2]))
