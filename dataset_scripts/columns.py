"""What a file's column names and cell values mean."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from deduction.problem import UNKNOWN

# For each role, its names from the most to the least telling.
_NAMES = {
    "context": ("context", "theory", "premise", "premises", "passage", "story", "sentence1"),
    "questions": ("questions",),
    "question": ("question", "hypothesis", "statement", "query", "claim", "conclusion", "sentence2", "textpair"),
    "label": ("label", "answer", "goldlabel", "labels", "target", "gold"),
    "depth": ("depth", "qdep", "questiondepth", "proofdepth"),
    "meta": ("meta",),
    "id": ("id", "questionid", "qid", "uid", "idx", "exampleid"),
    "theory_id": ("theoryid", "contextid", "storyid"),
    "context_forms": ("contextforms",),
    "question_form": ("questionform",),
    "proof": ("proof",),
    "options": ("options",),  # of a multiple-choice question
    "folio": ("premisesfol",),  # marks a file as FOLIO's
    "nli": ("hypothesis", "sentence2", "premise", "premises", "sentence1"),  # mark files where 0 may mean entailment
}
_TRUE = ("true", "1", "1.0", "yes", "y", "t", "entailment", "entailed")
_FALSE = ("false", "0", "0.0", "no", "n", "f", "not entailment", "non entailment", "not entailed", "contradiction")
_THIRD = ("unknown", "uncertain", "undetermined", "neutral", "2", "2.0")
LABELS: dict[str, int] = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False) | dict.fromkeys(_THIRD, UNKNOWN)
_OPTION = re.compile(r"\s*\(?([A-Za-z])[).:]\s*(.*?)\.?\s*", re.DOTALL)
_PROMPT = re.compile(r"(?:.*?Context:)?(.*)\bQuestion:(.*?)(?:Options:[\s\['\"]*)?(\bA\).*)", re.DOTALL)
_NO_DEPTH = ("", "null", "none", "na", "n/a", "nan")
_MAX_NUMBER = 2**31 - 1

Columns = dict[str, Any]  # for each role, the file's own name or None


class CellError(ValueError):
    """A mistake in one row. Whoever knows the file and the row adds them."""


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 120 else text[:117] + "..."


def match_columns(names: Iterable[str]) -> Columns:
    spellings: dict[str | None, list[str]] = {}
    for name in names:
        spellings.setdefault(re.sub(r"[\W_]", "", name.lower()), []).append(name)
    chosen = {role: next((name for name in known if name in spellings), None) for role, known in _NAMES.items()}
    if "text" in spellings:  # the question in RuleTaker's files, the context beside `text_pair` or `question`
        role = "context" if chosen["question"] or chosen["questions"] else "question"
        chosen[role] = chosen[role] or "text"
    for role, key in chosen.items():
        if key and len(spellings[key]) > 1:
            raise CellError(f"the columns {shown(spellings[key])} could each be the {role}; rename all but one")
    return {role: key and spellings[key][0] for role, key in chosen.items()}


def missing_role(columns: Columns, is_nested: bool = False) -> str | None:
    """A nested question needs no context, and a context with nested questions needs nothing else."""
    needed = [] if is_nested else ["context"]
    if is_nested or columns["question"] or not columns["questions"]:
        needed += ["question", "label"]
    return next((role for role in needed if not columns[role]), None)


@lru_cache(maxsize=256)
def require_columns(names: tuple[str, ...], is_nested: bool = False) -> Columns:
    columns = match_columns(names)
    if role := missing_role(columns, is_nested):
        raise CellError(f"no {role} among {shown(list(names))}; name it one of {', '.join(_NAMES[role][:4])}")
    return columns


@lru_cache(maxsize=256)
def _whole_number(text: str) -> int | None:
    """Spreadsheets and pandas write 2 as 2.0, 2,00 or 2E+00. But 1,000 and 1.000 may be a thousand."""
    if not re.fullmatch(r"\s*\+?[0-9]{1,10}(([.,][0-9]+)?[eE][+-]?[0-9]{1,2}|[.,]0{1,2})?\s*", text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() and number <= _MAX_NUMBER else None


@lru_cache(maxsize=256)
def _label_of(text: str) -> int | None:
    number = _whole_number(text)
    return LABELS.get(re.sub(r"(?<=\w)[\s_-]+", " ", text.strip().lower()) if number is None else str(number))


def to_label(value: Any) -> int:
    """False, True or `UNKNOWN`."""
    if (label := _label_of(str(value))) is not None:
        return label
    if str(value).strip().lower() in ("", "none", "nan"):
        raise CellError(f"the label is {shown(value)}: empty, or hidden as in some test sets; fill it in or drop it")
    raise CellError(
        f"the label is {shown(value)}; write true/false, 1/0, yes/no or entailment/not entailment, or unknown"
    )


def class_name(label: Any, classes: Sequence[str]) -> Any:
    """The name of a numbered label. Any other label stays as it is."""
    if (number := _whole_number(str(label))) is None:
        return label
    if number >= len(classes):
        raise CellError(
            f"the label is {shown(label)}, and files of this kind number their labels in different orders; write them "
            "as words, or name them from 0, as in FILE#entailment,neutral,contradiction or FILE#false,true"
        )
    return classes[number]


def to_depth(value: Any) -> int | None:
    if (depth := _whole_number(str(value))) is None and str(value).strip().lower() not in _NO_DEPTH:
        raise CellError(f"the depth is {shown(value)}; write a whole number from 0, or leave it empty")
    return depth


def to_text(value: Any, role: str) -> str:
    if role == "context" and isinstance(value, list) and all(isinstance(sentence, str) for sentence in value):
        value = "\n".join(value)
    if not isinstance(value, str | None):
        raise CellError(f"the {role} is {shown(value)}; it must be text")
    if not value or value.isspace():
        raise CellError(f"the {role} is empty; fill it in or remove the row")
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise CellError(f"the {role} {shown(value)} holds half of a surrogate pair; remove that \\u escape")
    return value


def to_json_text(value: Any) -> str | None:
    """An optional training target, which a JSON file may hold as text or as the structure itself."""
    return value or None if value is None or isinstance(value, str) else json.dumps(value, default=str)


def multiple_choice(question: str, options: Any, answer: Any) -> tuple[str, Any]:
    """The statement after the question's lead-in, and the option that a letter names. Other answers are left alone."""
    if not (letter := re.fullmatch(r"\s*\(?([A-E])\)?\s*", str(answer).upper())):
        return question, answer
    if isinstance(options, str):  # a list, written into one cell
        options = re.findall(r"\b[A-E]\)\s*\w+", options)
    found = [_OPTION.fullmatch(str(option)) for option in options] if isinstance(options, list) else []
    words = {option[1].upper(): option[2] for option in found if option}
    if letter[1] not in words or any(word.lower() not in LABELS for word in words.values()):
        raise CellError(
            f"the answer is {shown(answer)} and the options are {shown(options)}; "
            'write options like ["A) True", "B) False", "C) Unknown"], and one of their letters'
        )
    return question.partition("?")[2].strip() or question, words[letter[1]]


def from_instruction(record: dict[str, Any]) -> dict[str, str]:
    """ProverQA's training rows hold a multiple-choice problem in a prompt, and its answer in JSON text."""
    prompt = _PROMPT.fullmatch(f"{record['instruction']}\n{record['input']}")
    answers = re.findall(r"""['"]answer['"]\s*:\s*['"]\(?(\w+)""", str(record["output"]))
    if not prompt or not answers:
        raise CellError('the instruction needs "Context:", "Question:" and options from "A)", and the output an answer')
    context, question, options = map(str.strip, prompt.groups())
    statement = question.partition("?")[2].strip() or question
    return {"context": context, "question": statement, "label": multiple_choice(question, options, answers[-1])[1]}
