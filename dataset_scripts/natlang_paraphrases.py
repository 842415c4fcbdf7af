"""NatLang's training paraphrases, and their logical forms."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from dataset_scripts.local_files import list_files
from deduction.errors import InputError
from deduction.sentences import split_sentences
from deduction.theory import IS, VARIABLE, Rule, literal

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
        places = [(*span, word) for word in (self.name, *self.attributes) if word for span in occurrences(word, text)]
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
            names = occurrences(self.name, sentence) if self.name else []
            claims = []
            for place, attribute in enumerate(self.attributes, 1):
                if spans := occurrences(attribute, sentence, len(sentences) == 1):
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


def occurrences(word: str, sentence: str, must_be_there: bool = True) -> list[tuple[int, int]]:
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
