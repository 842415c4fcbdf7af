"""The fields of a card's YAML that the Hub checks: it refuses a whole push for one bad id."""

import difflib
import logging
import re
import zlib
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from ima.support.markdown import escaped
from ima.support.values import listed

log = logging.getLogger(__name__)

# The `License` type of the Hub's own client, @huggingface/hub 2.17.
_LICENCES = (Path(__file__).parent / "templates" / "licences.txt").read_text(encoding="utf-8").split()
_REPOSITORY = re.compile(r"(?!.*(--|\.\.|\.git$))(\b[\w-]{1,96}\b/)?\b[\w.-]{1,96}\b", re.ASCII)


def licence_id(text: str) -> str | None:
    """The Hub's spelling of "MIT" or "CC BY 4.0"."""
    spelt = "-".join(text.lower().split())
    return spelt if spelt in _LICENCES else None


def checked_licence(text: str) -> str:
    if found := licence_id(text):
        return found
    close = difflib.get_close_matches(text.lower(), _LICENCES, n=2) or ["mit", "cc-by-4.0"]
    raise InputError(f"{text!r} is not one of the Hub's licence ids; use one such as {' or '.join(close)}, or other")


def custom_dataset_id(name: str) -> str:
    """For data that is not on the Hub. Results are grouped by id, so each name needs its own."""
    return f"custom-{zlib.crc32(name.encode(errors='surrogatepass')):08x}"


def conform(card: Any) -> None:
    """Replace what the Hub would refuse. A licence that it does not list becomes `other`, and is named in the text."""
    if stated := card.data.get("license"):
        names = [name.strip() for each in listed(stated) for name in str(each).split(",")]
        ids = list(dict.fromkeys(licence_id(name) or "other" for name in names))
        card.data["license"] = ids if len(ids) > 1 else ids[0]
        line = f"Licence: {escaped(', '.join(names))}."
        if not all(map(licence_id, names)) and line not in card.text:
            card.text = f"{card.text.rstrip()}\n\n{line}\n"
    for field in ("base_model", "datasets"):
        given = listed(card.data.get(field) or [])
        if refused := [name for name in given if not _REPOSITORY.fullmatch(str(name))]:
            log.warning("The card's %s leaves out what is no Hub id: %s", field, ", ".join(map(repr, refused)))
            card.data[field] = [name for name in given if name not in refused] or None
    for result in card.data.get("eval_results") or ():
        if not _REPOSITORY.fullmatch(str(result.dataset_type)):
            result.dataset_type = custom_dataset_id(str(result.dataset_type))
