"""Settings of the whole process, which a command may choose and a library may not."""

import atexit
import ctypes
import gc
import io
import logging
import os
import platform
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from deduction.errors import InputError
from ima.support.errors import as_input_errors
from ima.support.files import writing
from ima.support.terminal import printable


class _Notices(logging.Handler):
    """Looks up stderr for each line, so that a progress bar which redirects it stays below."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    print("error:", printable(" ".join(message.splitlines())), file=sys.stderr)
    raise SystemExit(2)


@contextmanager
def as_a_command() -> Iterator[None]:
    """Notices go to stderr, and a user's mistake becomes one line and exit status 2."""
    for logger in map(logging.getLogger, ("ima", "dataset_scripts", "modeling_ima")):
        logger.setLevel(logging.INFO)
        if not logger.handlers:
            logger.addHandler(_Notices())
    on_main_thread = threading.current_thread() is threading.main_thread()
    previous = on_main_thread and signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # to clean up
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has no code for most characters
            stream.reconfigure(errors="backslashreplace")
    try:
        with writing("the output"), as_input_errors():
            yield
            sys.stdout.flush()
    except InputError as error:
        fail(str(error))
    except BrokenPipeError:
        raise SystemExit(141) from None
    except OSError as error:
        if error.filename is None:
            raise
        fail(f"{error.filename}: {error.strerror}; check the path and its permissions")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        if on_main_thread:
            signal.signal(signal.SIGTERM, previous)


def keep_freed_memory() -> None:
    """glibc returns each step's tensors to the kernel, and faulting them in again costs a tenth of a step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 * 2**20)


@contextmanager
def computing_quickly() -> Iterator[None]:
    """Enter before the first computation: PyTorch's threads inherit the treatment of denormals as they start."""
    # Importing PyTorch makes a million lasting objects, which the collector would scan many times, and again at exit.
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    import torch

    keep_freed_memory()
    # Gradients that fade over many steps become denormal, and Intel's CPUs then take several times as long.
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        gc.set_threshold(*thresholds)


@contextmanager
def running_a_model() -> Iterator[bool]:
    """For a command that a launcher may start several times. Says whether this is the process that speaks."""
    if not (is_first := os.environ.get("RANK", "0") == "0"):
        for package in ("ima", "dataset_scripts"):
            logging.getLogger(package).setLevel(logging.ERROR)
    with computing_quickly():
        yield is_first
    leave_process_group()


def leave_process_group() -> None:
    import torch.distributed

    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()
