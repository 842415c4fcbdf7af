"""What a table calls its models and datasets."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from deduction.errors import InputError
from ima.cards.commands import without_local_path
from ima.families.registry import FAMILIES
from ima.support import values
from ima.support.options import refuse_unknown

_REPEATABLE = ("set", "request", "perturb")


class Entry(NamedTuple):
    """One model of `--models` or `--train`."""

    model: str
    name: str  # empty unless the user gave one
    options: dict[str, Any]  # its own, which win over the command's

    @property
    def label(self) -> str:
        shown = ", ".join(f"{key}={values.as_text(value)}" for key, value in self.options.items())
        return self.name or (f"{self.model} ({shown})" if shown else self.model)

    def short_name(self, models: Collection[str], kind: str | None) -> str:
        """With no folder or address, beyond what tells it from the other `models`."""
        options = {key: value for key, value in self.options.items() if key not in ("endpoint", "cache")}
        shown = [f"{key}={without_local_path(values.as_text(value))}" for key, value in options.items()]
        details, model = ", ".join([kind, *shown] if kind else shown), shortest_ending(self.model, models)
        return self.name or (f"{model} ({details})" if details else model)


def read_entry(value: str | Mapping[str, Any], known: Sequence[str]) -> Entry:
    """MODEL,OPTION=VALUE,... or a mapping with `model`. The option `name` is what the table calls it."""
    options = dict(value) if isinstance(value, Mapping) else {}
    if isinstance(value, str):
        options["model"], *parts = [value] if os.path.exists(value) else re.split(r",(?=[a-z_-]+=)", value)
        for part in parts:
            written, setting = part.split("=", 1) if part.startswith("name=") else values.setting(part)  # 1.10 is text
            key = written.replace("-", "_")
            options[key] = [*options.get(key, []), setting] if key in _REPEATABLE else setting
    model, name = values.path_or_object(options.pop("model", None)), options.pop("name", None)
    if not isinstance(model, str) or not model.strip():
        raise InputError(f"{value!r:.80} has no model; give a name, a path or a Hub id, under 'model' in a dict")
    refuse_unknown(options, ["name", *known])
    return Entry(model, "" if name is None else str(name).strip(), options)


def distinct(entries: Iterable[Entry]) -> list[Entry]:
    by_label: dict[str, Entry] = {}
    for entry in entries:
        if by_label.setdefault(entry.label, entry) != entry:
            raise InputError(f"two models are called {entry.label}; give each a name of its own")
    return list(by_label.values())


def shortest_ending(path: str, others: Collection[str]) -> str:
    """The last parts of a path or a Hub id that no other ends in, and that are not the name of one of our models."""
    parts = Path(path).relative_to(Path(path).anchor).parts
    rest = [Path(other).parts for other in (*others, *FAMILIES) if other != path]
    endings = (parts[-count:] for count in range(1, len(parts)))
    return "/".join(next((end for end in endings if all(other[-len(end) :] != end for other in rest)), parts))


def numbered(names: Sequence[str]) -> list[str]:
    """Those that are still alike get a number each."""
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} #{names[: i + 1].count(name)}" for i, name in enumerate(names)]
