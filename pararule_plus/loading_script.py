"""PARARULE-Plus, regenerated from the paper's algorithm."""

from collections.abc import Iterable

from dataset_scripts.builder import ProblemBuilder, ProblemConfig
from deduction.pararule_plus import generate_problems
from deduction.problem import Problem

_DEPTHS = (2, 3, 4, 5)


class PararulePlus(ProblemBuilder):
    TITLE = "PARARULE-Plus (regenerated)"
    DESCRIPTION = (
        "Rules and facts in English about people and animals, with true-or-false questions that take two to five "
        "steps of deduction.\n\n"
        "**These rows are regenerated from the paper's algorithm. They are not the authors' rows**, which are at "
        "<https://github.com/Strong-AI-Lab/PARARULE-Plus> and load as `pararule_plus_official`. Every label here "
        "holds whether a negated condition is checked against all that can be proved or against the stated facts "
        "only.\n\n"
        'As in the original, a question is false exactly when it contains "not", so a perfect score needs no '
        "reasoning. The `_balanced` configs have the same contexts, with questions that break this shortcut. Those "
        "contexts follow fixed templates, so where a word stands still gives the answer away (`surface_counts` in "
        "the audit). To measure reasoning, use the depth configs of `deep_rules`."
    )
    HOMEPAGE = "https://github.com/Strong-AI-Lab/PARARULE-Plus"
    CREDIT = (
        "The algorithm, templates and word lists are those of Bao et al. (2022), Multi-Step Deductive Reasoning Over "
        "Natural Language: An Empirical Study on Out-of-Distribution Generalisation. "
        "Thanks to Qiming Bao for development of the PARARULE Plus dataset and permission to freely utilise it."
    )
    DEFAULT_CONFIG_NAME = "all"
    BUILDER_CONFIGS = (
        *(ProblemConfig(f"depth{depth}", description=f"Questions of depth {depth}") for depth in _DEPTHS),
        ProblemConfig("all", description="Depths 2 to 5", parts=tuple(f"depth{depth}" for depth in _DEPTHS)),
        *(
            ProblemConfig(f"depth{depth}_balanced", description=f'The contexts of depth{depth}; "not" tells nothing')
            for depth in _DEPTHS
        ),
    )

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterable[Problem]:
        depth, _, balanced = config.removeprefix("depth").partition("_")
        return generate_problems(int(depth), split, balanced=bool(balanced))
