"""ProverQA, by difficulty."""

from functools import partial

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.official import Download, Member, OfficialBuilder

_HOME = "https://huggingface.co/datasets/opendatalab/ProverQA"
_STEPS = {"easy": "1 or 2", "medium": "3 to 5", "hard": "6 to 9"}
_config = partial(ProblemConfig, logic="classical", labels=3, splits=("test",))


class Proverqa(OfficialBuilder):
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
        *(_config(name, description=f"Proofs of {steps} steps") for name, steps in _STEPS.items()),
        _config("all", description="easy, medium and hard"),
        _config("training", description="The authors' training problems", splits=("train",)),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        if config == "all":  # each file counts its ids from 0
            return [cls.members(name, split)[0]._replace(id_prefix=f"{name}/") for name in _STEPS]
        path = f"dev/{config}.json" if config in _STEPS else "train/provergen-5000.json"
        stem = f"(?:[^/]*[-_])?{config}" if config in _STEPS else "(?:train/|provergen|train)[^/]*"
        return [Member(path, (rf"{stem}\.json",), Download(f"{_HOME}/resolve/main/{path}", path.partition("/")[2]))]
