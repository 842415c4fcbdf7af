"""PARARULES, which is the paper's name for the RuleTaker datasets."""

from dataset_scripts.builder import SPLITS, ProblemConfig
from dataset_scripts.official import Download, Member, OfficialBuilder, depth_configs

_SYNTHETIC = ("depth-0", "depth-1", "depth-2", "depth-3", "depth-5")
_WITH_TRAINING = (*_SYNTHETIC, "depth-3ext", "depth-3ext-NatLang", "NatLang")
SETS = dict.fromkeys(_WITH_TRAINING, SPLITS) | {"birds-electricity": ("test",)}  # with their splits
_MIXTURES = {"all": (*_SYNTHETIC, "NatLang"), "all_with_ext": _WITH_TRAINING}


class Pararules(OfficialBuilder):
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
        *(ProblemConfig(name, description=f"The authors' set {name}", splits=SETS[name]) for name in SETS),
        ProblemConfig("all", description="depth-0, 1, 2, 3 and 5 and NatLang"),
        ProblemConfig(
            "all_with_ext", description="all, depth-3ext and depth-3ext-NatLang, overlaps kept, as the authors train"
        ),
        *depth_configs("qdep", 5, "depth-0, 1, 2, 3 and 5"),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        def member(name: str) -> Member:
            path = f"{name}/{split}.jsonl"  # the archive's problog/ folder repeats every name with other rows
            return Member(path, (f"(?<!problog/){path}",), cls.DOWNLOAD, "" if config in SETS else f"{name}/")

        return list(map(member, [config] if config in SETS else _MIXTURES.get(config, _SYNTHETIC)))
