"""Multi-step deductive reasoning over English. Names are imported on first use, since torch takes seconds to load."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Classifier": "ima.inference.classifier",
    "CompareOptions": "ima.experiments.options",
    "EvaluateOptions": "ima.evaluation.options",
    "InputError": "deduction.errors",
    "RuleBook": "ima.answering.rule_book",
    "TrainOptions": "ima.training.options",
    "answer_reward": "ima.prompting.reinforcement",
    "ask": "ima.answering.asking",
    "compare": "ima.api",
    "evaluate": "ima.api",
    "fresh_problems": "ima.prompting.reinforcement",
    "load": "ima.inference.checkpoints",
    "parse_answer": "ima.prompting.parsing",
    "predict": "ima.inference.prediction",
    "prove": "ima.answering.proving",
    "read_document": "deduction.layout",
    "train": "ima.api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ima' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
