"""PARARULES, which is the paper's name for the RuleTaker datasets."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.downloads import Download
from dataset_scripts.official import Member, OfficialBuilder, depth_ranges, describe_depths

_SYNTHETIC = ("depth-0", "depth-1", "depth-2", "depth-3", "depth-5")
_WITH_TRAINING = (*_SYNTHETIC, "depth-3ext", "depth-3ext-NatLang", "NatLang")
_SETS = (*_WITH_TRAINING, "birds-electricity")
_QUESTION_DEPTHS = depth_ranges("qdep", 5)
_MIXTURES = {"all": (*_SYNTHETIC, "NatLang"), "all_with_ext": _WITH_TRAINING} | dict.fromkeys(
    _QUESTION_DEPTHS, _SYNTHETIC
)


class Pararules(OfficialBuilder):
    NAME = "pararules"
    TITLE = "PARARULES (RuleTaker)"
    DESCRIPTION = (
        "Rules and facts in synthetic and paraphrased English, with true-or-false questions under the closed world. "
        "`depth` is the authors' `QDep`, which can exceed the depth in a set's name."
    )
    CREDIT = "Clark, Tafjord and Richardson (2020), Allen Institute for AI."
    DOWNLOAD = Download(
        "https://aristo-data-public.s3-us-west-2.amazonaws.com/ruletaker/rule-reasoning-dataset-V2020.2.5.zip",
        "rule-reasoning-dataset-V2020.2.5.zip",
        "080c8bca836603d9fea040e5a242bbd281f631255ca83428b7141ebf7f3deb0c",
    )
    HOMEPAGE = DOWNLOAD.url
    DEFAULT_CONFIG_NAME = "all"
    BUILDER_CONFIGS = (
        *(ProblemConfig(name, description=f"The authors' set {name}") for name in _SETS),
        ProblemConfig("all", description="depth-0, 1, 2, 3 and 5 and NatLang"),
        ProblemConfig(
            "all_with_ext", description="all, depth-3ext and depth-3ext-NatLang, overlaps kept, as the authors train"
        ),
        *(
            ProblemConfig(name, description=f"Questions of {describe_depths(depths)} from depth-0, 1, 2, 3 and 5")
            for name, depths in _QUESTION_DEPTHS.items()
        ),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        if config == "birds-electricity" and split != "test":
            return []
        return [
            # The archive's problog/ folder repeats every name with other rows.
            Member(
                f"{name}/{split}.jsonl",
                (rf"(?<!problog/){name}/{split}\.jsonl",),
                cls.DOWNLOAD,
                id_prefix=f"{name}/" if config in _MIXTURES else "",
            )
            for name in _MIXTURES.get(config, (config,))
        ]

    @classmethod
    def depths(cls, config: str) -> range | None:
        return _QUESTION_DEPTHS.get(config)
