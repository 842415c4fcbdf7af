"""The open-world half of ProofWriter."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.downloads import Download
from dataset_scripts.official import Member
from dataset_scripts.prontoqa import LOGIC_LLM
from dataset_scripts.proofwriter import SETS, Proofwriter

_SELECTION = "five-hop"


class ProofwriterOwa(Proofwriter):
    NAME = "proofwriter_owa"
    TITLE = "ProofWriter (open world)"
    DESCRIPTION = (
        "Rules and facts in English, with statements that are true, false or unknown by forward chaining with "
        "explicit negation. These are ProofWriter's open-world (OWA) files."
    )
    CREDIT = f"{Proofwriter.CREDIT} The `{_SELECTION}` questions were selected by Pan et al. (2023)."
    BUILDER_CONFIGS = (
        *(ProblemConfig(name, description=f"The authors' set OWA/{name}", logic="open", labels=3) for name in SETS),
        ProblemConfig(_SELECTION, description="Logic-LM's selection from depth-5", logic="open", labels=3),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        if config == _SELECTION:
            download = Download(f"{LOGIC_LLM}/ProofWriter/{split}.json", f"{_SELECTION}-{split}.json")
            patterns = (rf"(?:{_SELECTION}|ProofWriter)/{split}\.json", rf"{split}\.json")
            return [Member(f"ProofWriter/{split}.json", patterns, download)]
        if config == "birds-electricity" and split != "test":
            return []
        return [Member(f"OWA/{config}/meta-{split}.jsonl", (rf"(?<!CWA/){config}/meta-{split}\.jsonl",), cls.DOWNLOAD)]
