"""What a release offered keeps working. Never rewrite its fixture: add one for each new release."""

import inspect
import json
import re
from pkgutil import resolve_name

import pytest

from tests.samples import ROOT, ima, python

RELEASED = json.loads((ROOT / "tests" / "fixtures" / "interface-393af5c.json").read_text())


@pytest.mark.parametrize(("name", "parameters"), RELEASED["names"].items(), ids=RELEASED["names"])
def test_a_released_name_keeps_its_path_and_its_parameters(name, parameters):
    value = resolve_name(name)
    if parameters is not None:
        now = list(inspect.signature(value).parameters.values())
        assert [parameter.name for parameter in now[: len(parameters)]] == parameters
        assert all(parameter.default is not parameter.empty for parameter in now[len(parameters) :])


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags(command, capsys):
    with pytest.raises(SystemExit):
        ima(command, "--help")
    assert set(RELEASED["flags"][command]) <= set(re.findall(r"--[\w-]+", capsys.readouterr().out))


RUN_EACH = """
import contextlib, runpy, sys
for module in sys.argv[1:]:
    sys.argv = [module, "--help"]
    with contextlib.redirect_stderr(sys.stdout), contextlib.suppress(SystemExit):
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    print("====")
"""


@pytest.mark.slow
def test_the_released_modules_still_run_as_programs():
    modules = ["ima", "ima.commands.train", "ima.commands.evaluate", "ima.ready", "ima.reference_cards"]
    modules += [f"benchmarks.{name}" for name in ("deduction", "ima_fc", "scaling", "speed")]
    outputs = python("-c", RUN_EACH, *modules).stdout.split("====\n")[:-1]
    assert len(outputs) == len(modules)
    assert [module for module, text in zip(modules, outputs, strict=True) if not re.search("usage|error:", text)] == []
