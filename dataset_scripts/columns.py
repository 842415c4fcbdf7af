"""What a file's column names and cell values mean."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

# For each role, its names from the most to the least telling.
_NAMES = {
    "context": ("context", "theory", "premise", "premises", "passage", "story", "sentence1"),
    "questions": ("questions",),
    "question": ("question", "hypothesis", "statement", "query", "claim", "conclusion", "sentence2", "textpair"),
    "label": ("label", "answer", "goldlabel", "labels", "target", "gold"),
    "depth": ("depth", "qdep", "questiondepth", "proofdepth"),
    "meta": ("meta",),
    "id": ("id", "questionid", "qid", "uid", "idx"),
    "theory_id": ("theoryid", "contextid"),
    "context_forms": ("contextforms",),
    "question_form": ("questionform",),
    "proof": ("proof",),
}
_TRUE = ("true", "1", "1.0", "yes", "y", "t", "entailment", "entailed")
_FALSE = ("false", "0", "0.0", "no", "n", "f", "not entailment", "non entailment", "not entailed")
_THIRD = ("unknown", "neutral", "uncertain", "undetermined", "maybe", "contradiction", "2")
LABELS: dict[object, bool] = {True: True, False: False} | dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_NO_DEPTH = ("", "null", "none", "na", "n/a", "nan")
_MAX_DEPTH = 2**31 - 1


class CellError(ValueError):
    """A mistake in one row. Whoever knows the file and the row adds them."""


class Columns(NamedTuple):
    """The file's own name for each role, or None."""

    context: str | None
    questions: str | None
    question: str | None
    label: str | None
    depth: str | None
    meta: str | None
    id: str | None
    theory_id: str | None
    context_forms: str | None
    question_form: str | None
    proof: str | None

    def missing(self, nested_question: bool = False) -> list[str]:
        if nested_question:
            needed: tuple[str, ...] = ("question", "label")
        else:
            needed = ("context",) if self.questions and not self.question else ("context", "question", "label")
        return [role for role in needed if getattr(self, role) is None]


def match_columns(names: Iterable[str]) -> Columns:
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(re.sub(r"[\W_]", "", name.lower()), []).append(name)
    chosen = {role: next((n for n in known if n in spellings), None) for role, known in _NAMES.items()}
    if "text" in spellings:  # the question in RuleTaker's files, the context beside `text_pair` or `question`
        role = "context" if chosen["question"] or chosen["questions"] else "question"
        chosen[role] = chosen[role] or "text"
    for role, key in chosen.items():
        if key and len(spellings[key]) > 1:
            raise CellError(f"the columns {shown(spellings[key])} could each be the {role}; rename all but one")
    return Columns(**{role: spellings[key][0] if key else None for role, key in chosen.items()})


def require_columns(names: Sequence[str], nested_question: bool = False) -> Columns:
    columns = match_columns(names)
    if missing := columns.missing(nested_question):
        role = missing[0]
        raise CellError(f"no {role} among {shown(list(names))}; name it one of {', '.join(_NAMES[role][:4])}")
    return columns


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 120 else text[:117] + "..."


def to_label(value: Any) -> bool:
    word = re.sub(r"[\s_-]+", " ", str(value).strip().lower())
    if word in _THIRD:
        raise CellError(
            f"the label {shown(value)} belongs to a three-way task, and only true and false can be read; "
            "use closed-world data, or drop or relabel such rows"
        )
    if word not in LABELS or str(value).strip().startswith("-"):
        raise CellError(f"the label is {shown(value)}; write true/false, 1/0, yes/no or entailment/not entailment")
    return LABELS[word]


def to_depth(value: Any) -> int | None:
    text = str(value).strip().lower()
    if text in _NO_DEPTH:
        return None
    # Spreadsheets and pandas write whole numbers as 2.0 once a column has a gap.
    whole = re.fullmatch(r"\+?([0-9]{1,10})(?:[.,]0{1,2})?", text)
    if not whole or int(whole[1]) > _MAX_DEPTH:
        raise CellError(f"the depth is {shown(value)}; write a whole number from 0, or leave it empty")
    return int(whole[1])


def to_text(value: Any, role: str) -> str:
    if role == "context" and isinstance(value, list) and all(isinstance(sentence, str) for sentence in value):
        value = "\n".join(value)
    if value is None or (isinstance(value, str) and not value.strip()):
        raise CellError(f"the {role} is empty; fill it in or remove the row")
    if not isinstance(value, str):
        raise CellError(f"the {role} is {shown(value)}; it must be text")
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise CellError(f"the {role} {shown(value)} holds half of a surrogate pair; remove that \\u escape")
    return value


def to_json_text(value: Any) -> str | None:
    """An optional training target, which a JSON file may hold as text or as the structure itself."""
    if value is None or isinstance(value, str):
        return value or None
    return json.dumps(value, default=str)
