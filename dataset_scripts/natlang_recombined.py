"""NatLang's training paraphrases with their logical forms, recombined into new theories."""

import json
import re
import zlib
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from dataset_scripts.builder import ProblemBuilder, ProblemConfig
from dataset_scripts.local_files import list_files
from deduction.errors import InputError
from deduction.problem import Problem, Question
from deduction.prover import Prover
from deduction.sentences import split_sentences
from deduction.theory import IS, VARIABLE, Rule, literal

_THEORIES = {"all": {"train": 2_600}, "held_out": {"train": 2_600, "validation": 300}}
_HOLD_OUT_EVERY = 6
_RENAMED_SHARE = 0.6
_MAX_DEPTH = 3
_ATTRIBUTE = re.compile(r'\("\w+" "is" "(\w+)" "\+"\)')


class Paraphrase(NamedTuple):
    text: str
    name: str  # empty for a rule
    attributes: tuple[str, ...]  # a rule's conclusion is the last

    def rules(self) -> list[Rule]:
        literals = [literal(self.name or VARIABLE, IS, attribute) for attribute in self.attributes]
        return [Rule((), one) for one in literals] if self.name else [Rule(tuple(literals[:-1]), literals[-1])]

    def renamed(self, new: Mapping[str, str]) -> "Paraphrase":
        text = self.text
        places = [(*span, word) for word in (self.name, *self.attributes) if word for span in _occurrences(word, text)]
        for start, end, word in sorted(set(places), reverse=True):
            text = text[:start] + (new[word].capitalize() if text[start].isupper() else new[word]) + text[end:]
        return Paraphrase(text, self.name and new[self.name], tuple(new[word] for word in self.attributes))

    def forms(self) -> list[dict[str, Any] | None]:
        """One for each sentence, or None where the mapping does not say what that sentence alone means."""
        sentences = split_sentences(self.text)
        if not self.name and len(sentences) > 1:
            return [None] * len(sentences)
        forms: list[dict[str, Any] | None] = []
        named = False
        for sentence in sentences:
            names = _occurrences(self.name, sentence) if self.name else []
            claims = []
            for place, attribute in enumerate(self.attributes, 1):
                if spans := _occurrences(attribute, sentence, len(sentences) == 1):
                    concludes = not self.name and place == len(self.attributes)
                    span = spans[-1 if concludes else 0]
                    subject: Any = "previous" if self.name else "variable"
                    if names:
                        subject = [max((name for name in names if name < span), default=names[0])]
                    role = "conclusion" if self.name or concludes else "condition"
                    claims.append({"role": role, "negated": False, "subject": subject, "predicate": [[*span, "word"]]})
            named = named or bool(names)
            forms.append({"claims": claims, "unsupported": None} if named or not self.name else None)
        return forms


def _occurrences(word: str, sentence: str, must_be_there: bool = True) -> list[tuple[int, int]]:
    found = [match.span() for match in re.finditer(rf"\b{word}\b", sentence, re.IGNORECASE)]
    proper = [span for span in found if not sentence.startswith(" of ", span[1])]  # not "a kind of"
    return proper or (found if must_be_there else [])


def read_paraphrases(path: str | None) -> dict[str, Paraphrase]:
    """One paraphrase for each of the crowdworkers' templates, by the template's id."""
    files = [file for name, file in list_files(path).items() if name.endswith("train-mappings.tsv")] if path else []
    if not files:
        raise InputError(
            f"natlang_recombined needs turk-questions-train-mappings.tsv, from GitHub's swarnaHub/PRover, and "
            f"{path + ' has none' if path else 'was given no folder'}; write natlang_recombined@FOLDER"
        )
    paraphrases: dict[str, Paraphrase] = {}
    with files[0].open() as stream:
        for number, line in enumerate(stream, 1):
            cells = line.decode(errors="replace").rstrip("\r\n").split("\t")
            if number == 1 or not line.strip():
                continue
            attributes = tuple(_ATTRIBUTE.findall(cells[7])) if len(cells) > 7 else ()
            if not attributes or not re.fullmatch(r"\w*", cells[3]) or bool(cells[3]) == ("->" in cells[7]):
                raise InputError(
                    f"{files[0].name}, line {number}: not a paraphrase with its triples or rule; restore it"
                )
            paraphrases.setdefault(cells[2], Paraphrase(" ".join(cells[4].split()), cells[3], attributes))
    return paraphrases


def _recombine(rng: Random, name: str, facts: list[Paraphrase], rules: list[Paraphrase]) -> Problem:
    people = sorted({fact.name for fact in facts})
    attributes = sorted({word for paraphrase in (*facts[:100], *rules[:100]) for word in paraphrase.attributes})
    chosen = [*rng.sample(facts, min(4, len(facts))), *rng.sample(rules, min(8, len(rules)))]
    for place, paraphrase in enumerate(chosen):
        own = paraphrase.attributes
        words = rng.sample(sorted({*attributes, *own}), len(own)) if rng.random() < _RENAMED_SHARE else own
        chosen[place] = paraphrase.renamed({**dict(zip(own, words, strict=True)), paraphrase.name: rng.choice(people)})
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
    return Problem(name, context, questions, json.dumps([form for one in chosen for form in one.forms()]))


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
        ProblemConfig(name, description=description, targets=("context_forms", "question_form"))
        for name, description in (
            ("all", "Every paraphrase, for training"),
            ("held_out", "One paraphrase in six is kept for the validation split"),
        )
    )

    @classmethod
    def splits(cls, config: str, path: str | None = None) -> tuple[str, ...]:
        return tuple(_THEORIES[config])

    @classmethod
    def config_problems(cls, config: str, split: str, path: str | None) -> Iterator[Problem]:
        paraphrases = [
            paraphrase
            for template, paraphrase in read_paraphrases(path).items()
            if config == "all" or (zlib.crc32(template.encode()) % _HOLD_OUT_EVERY == 0) == (split == "validation")
        ]
        facts, rules = ([one for one in paraphrases if bool(one.name) == is_fact] for is_fact in (True, False))
        if not facts or not rules:
            raise InputError(f"{path}: the mappings have too few facts or rules for a {split} split; restore the file")
        for index in range(_THEORIES[config][split]):
            yield _recombine(Random(f"natlang/{split}/{index}"), f"natlang-{split}-{index}", facts, rules)
