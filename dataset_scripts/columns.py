"""What a file's column names and cell values mean."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from deduction.problem import UNKNOWN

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
    "options": ("options",),
    "formulas": ("premisesfol",),
}
_FOLIO_NAMES = {"id": ("exampleid", *_NAMES["id"]), "theory_id": ("storyid", *_NAMES["theory_id"])}
_TRUE = ("true", "1", "1.0", "yes", "y", "t", "entailment", "entailed")
_FALSE = ("false", "0", "0.0", "no", "n", "f", "not entailment", "non entailment", "not entailed", "contradiction")
_THIRD = ("unknown", "uncertain", "undetermined", "neutral", "2", "2.0")
LABELS: dict[object, int] = {True: True, False: False} | dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
LABELS |= dict.fromkeys(_THIRD, UNKNOWN)
_OPTION = re.compile(r"\s*\(?([A-Za-z])[).:]\s*(.*?)\.?\s*", re.DOTALL)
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
    options: str | None = None  # of a multiple-choice question
    formulas: str | None = None  # which mark a file as FOLIO's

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
    roles = _NAMES | _FOLIO_NAMES if "premisesfol" in spellings else _NAMES
    chosen = {role: next((n for n in known if n in spellings), None) for role, known in roles.items()}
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


def to_label(value: Any) -> int:
    """False, True or `UNKNOWN`."""
    word = re.sub(r"[\s_-]+", " ", str(value).strip().lower())
    if word in ("", "none", "nan"):
        raise CellError(
            f"the label is {shown(value)}: empty, or hidden as in some test sets; fill it in or drop the row"
        )
    if re.fullmatch(r"[01](([.,]0+)?e[+-]?0+|[.,]0{1,2})", str(value).strip().lower()):  # a spreadsheet's 0 or 1
        return word[0] == "1"
    if word not in LABELS or str(value).strip().startswith("-"):
        raise CellError(
            f"the label is {shown(value)}; write true/false, 1/0, yes/no or entailment/not entailment, or unknown"
        )
    return LABELS[word]


def multiple_choice(question: str, options: Any, answer: Any) -> tuple[str, Any]:
    """The statement after the question's lead-in, and the option that a letter names. Other answers are left alone."""
    if not isinstance(answer, str) or not (letter := re.fullmatch(r"\s*\(?([A-Ea-e])\)?\s*", answer)):
        return question, answer
    if isinstance(options, str):  # a list, written into one cell
        options = re.findall(r"\b[A-E]\)\s*\w+", options)
    found = [_OPTION.fullmatch(str(option)) for option in options] if isinstance(options, list) else []
    words = {option[1].upper(): option[2] for option in found if option}
    if letter[1].upper() not in words or any(word.lower() not in LABELS for word in words.values()):
        raise CellError(
            f"the answer is {shown(answer)} and the options are {shown(options)}; "
            'write options like ["A) True", "B) False", "C) Unknown"], and one of their letters'
        )
    return question.partition("?")[2].strip() or question, words[letter[1].upper()]


def closed_sentences(premises: Any) -> Any:
    """FOLIO has one premise a line, and some lack a full stop, so that they would pass for wrapped text."""
    lines = premises.splitlines() if isinstance(premises, str) else premises
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        return premises
    return [line + "." * (not re.search(r"[.!?][\"'”’)]*$", line)) for line in map(str.strip, lines) if line]


def to_depth(value: Any) -> int | None:
    text = str(value).strip().lower()
    if text in _NO_DEPTH:
        return None
    # Spreadsheets and pandas write whole numbers as 2.0, 2,00 or 2E+00. But 1,000 and 1.000 may be a thousand.
    if re.fullmatch(r"\+?[0-9]{1,10}(([.,][0-9]+)?e[+-]?[0-9]{1,2}|[.,]0{1,2})?", text):
        depth = float(text.replace(",", "."))
        if depth.is_integer() and depth <= _MAX_DEPTH:
            return int(depth)
    raise CellError(f"the depth is {shown(value)}; write a whole number from 0, or leave it empty")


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
