"""CONCEPTRULES V2, whole or by question depth."""

from dataset_scripts.conceptrules_v1 import DRIVE_URL, ConceptrulesV1
from dataset_scripts.official import Download, depth_configs


class ConceptrulesV2(ConceptrulesV1):
    TITLE = "CONCEPTRULES V2"
    FILE_PREFIX = "conceptrules_v2"
    DOWNLOAD = Download(DRIVE_URL + "1lOCbW8bfZxj1RIzKDxn8xKg99XyYNj7z", "conceptrules_v2.zip")
    BUILDER_CONFIGS = (
        *ConceptrulesV1.BUILDER_CONFIGS,
        *depth_configs("simplified_depth", 3, "simplified"),
        *depth_configs("full_depth", 3, "full"),
    )
