# Every target sets up .venv first if it is missing or out of date.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: install train test quick-test gpu-check lint

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

# The last version that runs loading scripts, for the test that ours do.
.venv/datasets-3.6/datasets: | .venv/installed
	$(BIN)/python -m pip install --quiet --no-deps --target $(@D) datasets==3.6.0

# With no GPU, two processes are faster than one.
define LAUNCHER
from ima.commands.process import as_a_command
from ima.inference.devices import uses_gpu
with as_a_command(): print("" if uses_gpu() else "--config_file configs/cpu.yaml")
endef

# Trains the default model, then scores it on the test split. ARGS go to train.py.
train: RUN := runs/$(shell date +%Y%m%d-%H%M%S)
train: export LAUNCHER := $(LAUNCHER)
train: install
	flags=$$($(BIN)/python -c "$$LAUNCHER") && $(BIN)/accelerate launch $$flags train.py --output-dir $(RUN) $(ARGS)
	$(BIN)/python evaluate_depths.py --model $(RUN) --dataset deep_rules:ruletaker_style

test: install .venv/datasets-3.6/datasets
	IMA_TEST_DATASETS_36=.venv/datasets-3.6 $(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

quick-test: install
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow"

# Needs no network and no data files. Its first command fails without a GPU, where the tests would only skip.
gpu-check: export HF_HUB_OFFLINE := 1
gpu-check: install
	$(BIN)/python -m benchmarks.gpu_steps
	$(BIN)/pytest -q tests/models -k cuda
	$(BIN)/python -m benchmarks.speed --only word_unifier

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
