import ast
import sys
from graphlib import TopologicalSorter

import pytest

from ima.cli import COMMANDS
from tests.samples import ROOT, python

OURS = {"deduction", "rulebook", "modeling_ima", "dataset_scripts", "ima", "benchmarks", "tests"}


def imports_of(package):
    """Top-level names, outside the standard library, that the package's files import."""
    names = set()
    for file in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module.partition(".")[0])
    return names - sys.stdlib_module_names


def test_imports_run_one_way():
    assert imports_of("deduction") == {"deduction", "markdown_it", "z3"}
    assert imports_of("rulebook") == {"rulebook", "deduction", "lemminflect", "pint", "dateutil"}
    assert imports_of("modeling_ima") == {"torch", "transformers", "tokenizers"}
    assert imports_of("dataset_scripts") & OURS == {"dataset_scripts", "deduction"}
    assert not imports_of("dataset_scripts") & {"torch", "transformers"}
    assert imports_of("ima") & OURS == {"ima", "deduction", "rulebook", "modeling_ima", "dataset_scripts"}


LAYERS = ["support", "theory_file", "data", "audit", "inference", "prompting", "answering", "evaluation"]
LAYERS += ["metric", "families", "cards", "training", "export", "publishing", "ready", "experiments", "reference_cards"]
LAYERS += ["api", "demo", "commands", "cli"]


def modules_imported_by(file):
    """The modules of `ima` that a file names, but for those of its `if __name__ == "__main__"` block."""
    tree = ast.parse(file.read_text(encoding="utf-8").partition('\nif __name__ == "__main__"')[0])
    names = {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)):
        whole = {f"{node.module}.{alias.name}" for alias in node.names}
        names |= {name if name in MODULES else node.module for name in whole}
    return names & MODULES.keys()


MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / "ima").rglob("*.py")
}


def test_a_layer_imports_only_those_before_it_and_no_imports_make_a_circle():
    imports = {name: modules_imported_by(file) for name, file in MODULES.items()}
    TopologicalSorter(imports).prepare()

    def rank(name):
        return len(LAYERS) if name in ("ima", "ima.__main__") else LAYERS.index(name.split(".")[1])

    assert [(name, other) for name in imports for other in imports[name] if rank(other) > rank(name)] == []


def test_only_the_commands_know_of_argparse():
    users = {name for name, file in MODULES.items() if "argparse" in file.read_text(encoding="utf-8")}
    assert {name.split(".")[1] for name in users} == {"commands", "cli"}


HELP = """
import contextlib, sys
from ima.cli import COMMANDS, main
for command in [[], *([name] for name in COMMANDS)]:
    with contextlib.suppress(SystemExit):
        main([*command, "--help"])
print(sorted({"torch", "transformers", "datasets", "gradio"} & set(sys.modules)))
"""


@pytest.mark.slow
def test_help_imports_no_heavy_library():
    output = python("-c", HELP).stdout
    assert all(f"usage: ima {name}" in output for name in COMMANDS)
    assert output.endswith("[]\n")
