"""The closed-world half of ProofWriter."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.official import Download, Member, OfficialBuilder
from dataset_scripts.pararules import SETS


class Proofwriter(OfficialBuilder):
    TITLE = "ProofWriter (closed world)"
    DESCRIPTION = (
        "RuleTaker's successor: rules and facts in English, with true-or-false questions. These are its closed-world "
        '(CWA) files. The open-world files, with the third answer "Unknown", are `proofwriter_owa`.'
    )
    LICENCE = "cc"
    NOTICE = "Creative Commons Attribution (CC BY). The files were converted to one row per question."
    CREDIT = "Tafjord, Dalvi and Clark (2021), Allen Institute for AI."
    DOWNLOAD = Download(
        "https://aristo-data-public.s3.amazonaws.com/proofwriter/proofwriter-dataset-V2020.12.3.zip",
        "proofwriter-dataset-V2020.12.3.zip",
        "bbc5694901e8306d0bd659aa1ad53ccfd02c201864f4b320ffa3777827d1fc26",
    )
    HOMEPAGE = DOWNLOAD.url
    DEFAULT_CONFIG_NAME = "depth-5"
    BUILDER_CONFIGS = tuple(ProblemConfig(n, description=f"The authors' set CWA/{n}", splits=SETS[n]) for n in SETS)

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        path = f"{config}/meta-{split}.jsonl"
        return [Member(f"CWA/{path}", (f"(?<!OWA/){path}",), cls.DOWNLOAD)]
