"""The ready IMA-FC checkpoint. `python -m ima.ready RUN_FOLDER` replaces it with the result of a training run."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from ima.files import replacing, write_json

# Beside the packages, in a clone and in an installed wheel alike.
READY_FOLDER = Path(__file__).resolve().parent.parent / "model_cards" / "ima-fc"
_IMPORTING_MODULE = "ready_fc"


@cache
def ready_checkpoint() -> tuple[Any, Any]:
    from ima.checkpoints import load

    return load(READY_FOLDER)


def _importing(entry: Any) -> Any:
    """An `auto_map`, or part of one, pointed at the importing file."""
    if isinstance(entry, dict):
        return {key: _importing(value) for key, value in entry.items()}
    if isinstance(entry, list):
        return [_importing(value) for value in entry]
    return entry and f"{_IMPORTING_MODULE}.{entry.rpartition('.')[2]}"


def halved_weights(run: Path) -> bytes:
    from safetensors.torch import load_file, save

    return save(
        {name: weight.half() for name, weight in load_file(run / "model.safetensors").items()}, {"format": "pt"}
    )


def install(run: Path, folder: Path = READY_FOLDER) -> None:
    """Copy a checkpoint without its modelling code, for which `ready_fc.py` stands in. The card is left alone.

    The weights are stored in half precision, to keep the wheel small, and load as the config's float32.
    """
    with replacing(folder / "model.safetensors") as temporary:
        temporary.write_bytes(halved_weights(run))
    with replacing(folder / "tokenizer.json") as temporary:
        temporary.write_bytes((run / "tokenizer.json").read_bytes())
    for name in ("tokenizer_config.json", "config.json"):
        settings = json.loads((run / name).read_text(encoding="utf-8"))
        write_json(folder / name, {**settings, "auto_map": _importing(settings["auto_map"])})


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "config.json").is_file():
        print("error: give the folder of a finished ima-fc run: python -m ima.ready RUN_FOLDER", file=sys.stderr)
        raise SystemExit(2)
    install(Path(sys.argv[1]))
