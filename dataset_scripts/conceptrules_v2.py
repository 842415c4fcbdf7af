"""CONCEPTRULES V2, whole or by question depth."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.conceptrules_v1 import DRIVE_URL, ConceptrulesV1
from dataset_scripts.downloads import Download
from dataset_scripts.official import depth_ranges, describe_depths

_DEPTHS = depth_ranges("simplified_depth", 3) | depth_ranges("full_depth", 3)


class ConceptrulesV2(ConceptrulesV1):
    NAME = "conceptrules_v2"
    TITLE = "CONCEPTRULES V2"
    FILE_PREFIX = "conceptrules_v2"
    DOWNLOAD = Download(DRIVE_URL + "1lOCbW8bfZxj1RIzKDxn8xKg99XyYNj7z", "conceptrules_v2.zip")
    BUILDER_CONFIGS = (
        *ConceptrulesV1.BUILDER_CONFIGS,
        *(
            ProblemConfig(name, description=f"Questions of {describe_depths(depths)} from {name.partition('_')[0]}")
            for name, depths in _DEPTHS.items()
        ),
    )

    @classmethod
    def depths(cls, config: str) -> range | None:
        return _DEPTHS.get(config)
