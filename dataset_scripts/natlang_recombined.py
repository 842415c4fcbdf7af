"""NatLang's training paraphrases with their logical forms, recombined into new theories."""

import json
import zlib
from collections.abc import Iterator
from random import Random

from dataset_scripts.builder import FORMS, ProblemBuilder, ProblemConfig
from dataset_scripts.natlang_paraphrases import Paraphrase, Splicer, read_paraphrases
from deduction.errors import InputError
from deduction.problem import Problem, Question
from deduction.prover import Prover
from deduction.theory import IS, literal

_THEORIES = {
    "all": {"train": 2_600},
    "held_out": {"train": 2_600, "validation": 300},
    "spliced": {"train": 9_000},
    "spliced_held_out": {"train": 9_000, "validation": 300},
}
_HOLD_OUT_EVERY = 6
_RENAMED_SHARE = 0.6
_MAX_DEPTH = 3


def _recombine(
    rng: Random, name: str, facts: list[Paraphrase], rules: list[Paraphrase], splice: Splicer | None
) -> Problem:
    people = sorted({fact.name for fact in facts})
    attributes = sorted({word for paraphrase in (*facts[:100], *rules[:100]) for word in paraphrase.attributes})
    chosen = [*rng.sample(facts, min(4, len(facts))), *rng.sample(rules, min(8, len(rules)))]
    for place, paraphrase in enumerate(chosen):
        paraphrase = splice(rng, paraphrase) if splice else paraphrase
        said = paraphrase.attributes
        words = rng.sample(sorted({*attributes, *said}), len(said)) if rng.random() < _RENAMED_SHARE else said
        chosen[place] = paraphrase.renamed({**dict(zip(said, words, strict=True)), paraphrase.name: rng.choice(people)})
    prover = Prover([rule for paraphrase in chosen for rule in paraphrase.rules()])
    atoms = [(person, attribute) for person in prover.entities for attribute in attributes]
    rng.shuffle(atoms)
    questions: list[Question] = []
    wanted = {True: 2, False: 2}
    for person, attribute in atoms:
        proved, depth, _ = prover.verdict(literal(person, IS, attribute))
        if wanted[bool(proved)] and depth is not None and depth <= _MAX_DEPTH:
            wanted[bool(proved)] -= 1
            negated = rng.random() < 0.5
            text = f"{person} is {'not ' * negated}{attribute}."
            span = [len(text) - 1 - len(attribute), len(text) - 1, "word"]
            claim = {"role": "conclusion", "negated": negated, "subject": [[0, len(person)]], "predicate": [span]}
            form = json.dumps({"claims": [claim], "unsupported": None})
            questions.append(Question(f"{name}-{len(questions) + 1}", text, proved != negated, depth, form))
    context = "\n".join(paraphrase.text for paraphrase in chosen)
    forms = [form for each in chosen for form in each.forms()]
    if splice:  # "He works outside" is a fact in plain English, though the mappings have nothing for it
        forms = [form if form and form["claims"] else None for form in forms]
    return Problem(name, context, questions, json.dumps(forms))


class NatlangRecombined(ProblemBuilder):
    TITLE = "NatLang recombined"
    DESCRIPTION = (
        "The paraphrases of NatLang's training split, each with its logical form, recombined at random into new "
        "theories. In most, the ten attributes are swapped for one another. The prover gives the labels."
    )
    READS_FILES = True  # the sentences are official, but the rows are generated
    CREDIT = (
        "The paraphrases are by RuleTaker's crowdworkers (Clark, Tafjord and Richardson 2020), and their mappings "
        "come with PRover (Saha et al. 2020)."
    )
    DEFAULT_CONFIG_NAME = "all"
    BUILDER_CONFIGS = tuple(
        ProblemConfig(name, description=description, targets=FORMS, splits=tuple(_THEORIES[name]))
        for name, description in (
            ("all", "Every paraphrase, for training"),
            ("held_out", "One paraphrase in six is kept for the validation split"),
            ("spliced", "Every paraphrase, most of them spliced with another, padded or with rare words replaced"),
            ("spliced_held_out", "The same, with one paraphrase in six kept, unspliced, for the validation split"),
        )
    )

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        paraphrases = [
            paraphrase
            for template, paraphrase in read_paraphrases(path).items()
            if "held_out" not in config
            or (zlib.crc32(template.encode()) % _HOLD_OUT_EVERY == 0) == (split == "validation")
        ]
        facts, rules = ([each for each in paraphrases if bool(each.name) == is_fact] for is_fact in (True, False))
        if not facts or not rules:
            raise InputError(f"{path}: the mappings have too few facts or rules for a {split} split; restore the file")
        splice = Splicer(paraphrases) if config.startswith("spliced") and split == "train" else None
        for index in range(_THEORIES[config][split]):
            yield _recombine(Random(f"natlang/{split}/{index}"), f"natlang-{split}-{index}", facts, rules, splice)
