"""Steps, validation, the best checkpoint, and stopping well."""

import logging
import math
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from torch.distributed.tensor import DTensor

from deduction.errors import InputError
from ima.families.recipes import Recipe
from ima.inference.batching import training_plan
from ima.inference.encoding import Encoder
from ima.inference.labels import chosen
from ima.inference.prediction import predict_rows
from ima.training.learner import Learner
from ima.training.state import Progress, save_best, save_state

log = logging.getLogger(__name__)

# Reading the loss makes the host wait for the device and for the other processes, so fast steps skip it.
CHECK_EVERY_FAST_STEPS = 10
SAVE_EVERY_SECONDS = 300  # a kill may give no warning, or too little to write a large model


def total_steps(recipe: Recipe, rows: int) -> int:
    return recipe.max_steps or (recipe.epochs or 1) * math.ceil(rows / recipe.batch_size)


def run_steps(
    learner: Learner, tokenizer: Any, validation: Encoder, progress: Progress, folder: Path, save_every: int | None
) -> None:
    """Train from `progress.step` to the end, keeping the best checkpoint in `folder`."""
    accelerator, recipe, table = learner.accelerator, learner.recipe, learner.encoder.table
    steps = total_steps(recipe, len(table))
    validate_every = math.ceil(steps / recipe.validations)
    check_every = CHECK_EVERY_FAST_STEPS if getattr(learner.bare_model, "reads_theories", False) else 1
    by_theory, curriculum_steps = recipe.batching == "theories", int(recipe.curriculum_share * steps)
    plan = training_plan(table, recipe.batch_size, by_theory, recipe.curriculum, curriculum_steps, learner.seed)
    # Agreeing to stop would keep the hosts of several GPUs from running ahead, and their launcher waits for 30 s.
    vote_every = check_every if accelerator.num_processes > 1 and accelerator.device.type != "cpu" else 1
    saved_at = time.monotonic()
    started = saved_at - progress.seconds

    losses: deque[torch.Tensor] = deque(maxlen=check_every)
    if progress.history and "validation_accuracy" not in progress.history[-1]:  # the state was saved just before it
        _validate(learner, tokenizer, validation, progress, steps, folder)
    with _stop_requests() as stop, _progress_bar(progress.step, steps, accelerator.is_main_process) as show:
        for batch in islice(plan, progress.step, steps):
            learning_rate = recipe.learning_rate_at(progress.step, steps)
            stage = recipe.stage_at(progress.step, steps, learner.bare_model.config)
            losses.append(learner.step(batch, progress.step, learning_rate, **stage))
            step = progress.step = progress.step + 1
            validating = step % validate_every == 0 or step == steps
            saving = validating or bool(save_every and step % save_every == 0)
            if step % vote_every and not saving:
                continue
            overdue = time.monotonic() - saved_at > SAVE_EVERY_SECONDS
            stopping, overdue = _on_any_process(accelerator, bool(stop), overdue)
            saving = saving or stopping or overdue
            if step % check_every and not saving:
                continue

            loss = accelerator.reduce(torch.stack([*losses]).mean(), "sum").item()
            progress.seconds = time.monotonic() - started
            _refuse_non_finite(learner, loss, step, check_weights=saving)
            accelerator.log({"train/loss": loss, "train/learning_rate": learning_rate}, step=step)
            show(step, loss)

            if validating:
                progress.history.append({"step": step, "loss": loss})
            if saving:  # before validating, which may outlast the 5 s that `accelerate launch` gives a stopped process
                save_state(learner, tokenizer, progress, folder)
                saved_at = time.monotonic()
            if stopping:
                log.warning("Stopped at step %d of %d.", step, steps)
                raise KeyboardInterrupt if signal.SIGINT in stop else SystemExit(128 + signal.SIGTERM)
            if validating:
                _validate(learner, tokenizer, validation, progress, steps, folder)


def _on_any_process(accelerator: Any, *flags: bool) -> tuple[bool, ...]:
    if accelerator.num_processes == 1:  # with no wait for the device
        return flags
    counts = accelerator.reduce(torch.tensor(flags, dtype=torch.int32, device=accelerator.device), "sum")
    return tuple(counts.bool().tolist())


def _validate(
    learner: Learner, tokenizer: Any, validation: Encoder, progress: Progress, steps: int, folder: Path
) -> None:
    """Completes the last point of the history."""
    probabilities = predict_rows(learner.model, validation, accelerator=learner.accelerator)
    accuracy = float((chosen(probabilities) == validation.table.labels).mean())
    progress.history[-1]["validation_accuracy"] = accuracy
    learner.accelerator.log({"validation/accuracy": accuracy}, step=progress.step)
    so_far = f"step {progress.step}/{steps}  loss {progress.history[-1]['loss']:.3f}"
    log.info("%s  validation accuracy %.3f  %.0f s", so_far, accuracy, progress.seconds)
    if accuracy >= progress.best_accuracy:
        progress.best_accuracy, progress.best_step = accuracy, progress.step
        save_best(learner, tokenizer, folder)


def _refuse_non_finite(learner: Learner, loss: float, step: int, check_weights: bool) -> None:
    finite = math.isfinite(loss)
    if finite and check_weights:  # the loss was measured before the last update
        norm = torch.nn.utils.get_total_norm([p.detach() for p in learner.model.parameters()])
        finite = math.isfinite(norm.full_tensor() if isinstance(norm, DTensor) else norm)
    if not finite:
        problem = f"the loss or the weights stopped being finite by step {step}, and nothing from it was saved"
        remedy = "bf16" if learner.accelerator.mixed_precision == "fp16" else "--clip-norm 1"
        raise InputError(f"{problem}; try a --learning-rate below {learner.recipe.learning_rate:g}, or {remedy}")


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """The signals received so far. They wait for the step to end, so that the saved state is a whole one."""
    received: list[int] = []
    first_at = 0.0

    def note(number: int, _: object) -> None:
        nonlocal first_at
        # A launcher passes on the signal that we already had from the terminal; a later Ctrl-C means "now".
        if received and number == signal.SIGINT and time.monotonic() - first_at > 2:
            raise KeyboardInterrupt
        first_at = first_at or time.monotonic()
        received.append(number)

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, note) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _progress_bar(done: int, steps: int, visible: bool) -> Iterator[Callable[[int, float], None]]:
    """A bar in a terminal. A log file gets a line now and then instead."""
    console = Console(stderr=True)
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}"), TimeRemainingColumn())
    live = visible and console.is_terminal
    last_line = time.monotonic()
    with Bar(*columns, console=console, transient=True, refresh_per_second=2, disable=not live) as bar:
        task = bar.add_task("", total=steps, completed=done)

        def show(step: int, loss: float) -> None:
            nonlocal last_line
            bar.update(task, completed=step, description=f"loss {loss:.3f}")
            if not live and time.monotonic() - last_line > 60:
                last_line = time.monotonic()
                log.info("step %d/%d  loss %.3f", step, steps, loss)

        yield show
