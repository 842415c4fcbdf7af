"""What Bao et al. (2022) report. paper.toml has their figures."""

import tomllib
from pathlib import Path

CITATION = (
    "Bao et al. (2022), Multi-Step Deductive Reasoning Over Natural Language: "
    "An Empirical Study on Out-of-Distribution Generalisation"
)

GLOVE_SIZE = 100
ROBERTA = "roberta-large"
RECURRENT = ("ima-glove", "mac-glove", "dmn-glove", "imasm-glove", "lstm-glove", "ima-glove-ga")

ACCURACIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
QUESTION_COUNTS = ACCURACIES.pop("table2")
