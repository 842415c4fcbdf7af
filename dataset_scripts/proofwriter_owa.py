"""The open-world half of ProofWriter."""

from dataset_scripts.builder import ProblemConfig
from dataset_scripts.official import Download, Member
from dataset_scripts.pararules import SETS
from dataset_scripts.prontoqa import LOGIC_LLM
from dataset_scripts.proofwriter import Proofwriter

_SELECTION = "five-hop"


class ProofwriterOwa(Proofwriter):
    TITLE = "ProofWriter (open world)"
    DESCRIPTION = (
        "Rules and facts in English, with statements that are true, false or unknown by forward chaining with "
        "explicit negation. These are ProofWriter's open-world (OWA) files."
    )
    CREDIT = f"{Proofwriter.CREDIT} The `{_SELECTION}` questions were selected by Pan et al. (2023)."
    BUILDER_CONFIGS = (
        *(
            ProblemConfig(n, description=f"The authors' set OWA/{n}", logic="open", labels=3, splits=SETS[n])
            for n in SETS
        ),
        ProblemConfig(_SELECTION, description="Logic-LM's selection from depth-5", logic="open", labels=3),
    )

    @classmethod
    def members(cls, config: str, split: str) -> list[Member]:
        if config == _SELECTION:
            download = Download(f"{LOGIC_LLM}/ProofWriter/{split}.json", f"{_SELECTION}-{split}.json")
            patterns = (rf"(?:{_SELECTION}|ProofWriter)/{split}\.json", rf"{split}\.json")
            return [Member(f"ProofWriter/{split}.json", patterns, download)]
        path = f"{config}/meta-{split}.jsonl"
        return [Member(f"OWA/{path}", (f"(?<!CWA/){path}",), cls.DOWNLOAD)]
