"""Training, evaluation and the `ima` command. Names are imported on first use, since torch takes seconds to load."""

from importlib import import_module
from typing import Any

_HOMES = {"ask": "ima.asking", "InputError": "deduction.errors", "load": "ima.checkpoints", "predict": "ima.prediction"}
__all__ = ["InputError", "ask", "load", "predict"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ima' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
