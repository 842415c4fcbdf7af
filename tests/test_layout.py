import ast
import sys

import pytest

from ima.cli import COMMANDS
from tests.samples import ROOT, python

OURS = {"deduction", "modeling_ima", "dataset_scripts", "ima", "benchmarks", "tests"}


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
    assert imports_of("deduction") == {"deduction"}
    assert imports_of("modeling_ima") == {"torch", "transformers", "tokenizers"}
    assert imports_of("dataset_scripts") & OURS == {"dataset_scripts", "deduction"}
    assert not imports_of("dataset_scripts") & {"torch", "transformers"}
    assert imports_of("ima") & OURS == {"ima", "deduction", "modeling_ima", "dataset_scripts"}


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
