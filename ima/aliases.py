"""The paths that a release offered and that have moved since. Each still imports, and runs under `python -m`."""

import sys
from importlib import import_module
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

MOVED = {
    "ima.export": "ima.publishing.export",
    "ima.metric": "ima.evaluation.metric",
    "ima.models": "ima.families.registry",
    "ima.ready": "ima.publishing.ready",
    "ima.recipes": "ima.families.recipes",
    "ima.reference_cards": "ima.experiments.presets.reference_cards",
    "ima.theory_file": "ima.data.theory_file",
}


class MovedModules(MetaPathFinder, InspectLoader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, origin=MOVED[name]) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])

    def get_source(self, name: str) -> str | None:
        spec: Any = find_spec(MOVED[name])
        return spec.loader.get_source(spec.name)
