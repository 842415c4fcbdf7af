"""The ready checkpoints in model_cards/, and their cards.

`python -m ima.ready RUN_FOLDER [SCORES_JSON]` replaces one with the result of a training run. The second argument is
a report of `ima evaluate` on that run or on its installed copy.
"""

import hashlib
import json
import shlex
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard
from safetensors.torch import load_file, save

from deduction.errors import InputError
from ima.cards.model_card import kind_of, run_facts, training_command, without_local_path
from ima.cards.rendering import model_card
from ima.inference.checkpoints import MODEL_CARDS, locate
from ima.publishing import READY
from ima.support.files import replacing, write_json


def _read(file: Path) -> dict[str, Any]:
    return json.loads(file.read_text(encoding="utf-8"))


def _name_of(run: Path) -> str:
    if not (run / "config.json").is_file() or (name := kind_of(_read(run / "config.json"))) not in READY:
        raise InputError(f"{run} holds no {' or '.join(READY)} checkpoint; give the folder of a finished run")
    return name


def _importing(entry: Any, module: str) -> Any:
    """An `auto_map`, or part of one, pointed at the importing file."""
    if isinstance(entry, dict):
        return {key: _importing(value, module) for key, value in entry.items()}
    if isinstance(entry, list):
        return [_importing(value, module) for value in entry]
    return entry and f"{module}.{entry.rpartition('.')[2]}"


def halved_weights(run: Path) -> bytes:
    weights = load_file(run / "model.safetensors")
    halved = {name: weight.half() for name, weight in weights.items() if weight.is_floating_point()}
    return save(weights | halved, {"format": "pt"})


def _weights_digest(folder: Path) -> str | None:
    weights = folder / "model.safetensors"
    return hashlib.sha256(weights.read_bytes()).hexdigest() if weights.is_file() else None


def install(run: Path, folder: Path | None = None) -> Path:
    """Copy a checkpoint without its modelling code, for which the importing file stands in. The card is left alone.

    The weights are stored in half precision, to keep the wheel small, and load as the config's float32.
    """
    name = _name_of(run)
    folder = folder or MODEL_CARDS / name
    with replacing(folder / "model.safetensors") as temporary:
        temporary.write_bytes(halved_weights(run))
    with replacing(folder / "tokenizer.json") as temporary:
        temporary.write_bytes((run / "tokenizer.json").read_bytes())
    for file in ("tokenizer_config.json", "config.json"):
        settings = _read(run / file)
        write_json(folder / file, {**settings, "auto_map": _importing(settings["auto_map"], READY[name])})
    return folder


def adopt_record(file: Path, cards: Path) -> None:
    """Copy a `run.json` or a report of `ima evaluate`, without its local paths, to the checkpoint that it is about."""
    record = _read(file)
    is_run = "arguments" in record
    source = file.parent if is_run else Path(locate(record.get("model", file)))
    digests = {digest := _weights_digest(source)}
    if digest:  # the ready copy is in half precision
        digests.add(hashlib.sha256(halved_weights(source)).hexdigest())
    name = next((name for name in READY if digest and _weights_digest(cards / name) in digests), None)
    if name is None:
        raise InputError(f"{file} is neither a table4 report nor about the weights in {cards}; leave it out")
    if is_run:
        for own in (record, record["arguments"]):  # later, "runs/a" could not be told from a Hub id
            own["model"] = own["model"] and without_local_path(own["model"])
        for holder, key in (("arguments", "dataset"), ("arguments", "validation"), ("recipe", "datasets")):
            record[holder][key] = record[holder][key] and list(map(without_local_path, record[holder][key]))
    else:
        record["model"] = f"model_cards/{name}"
    target = cards / name / ("run.json" if is_run else "results.json")
    write_json(target, {**record, "weights": _weights_digest(cards / name)})


def ready_card(folder: Path) -> ModelCard:
    def current(pattern: str) -> list[dict[str, Any]]:
        """Without the files that were made for other weights than these."""
        digest = _weights_digest(folder)
        return [each for each in map(_read, sorted(folder.glob(pattern))) if each.get("weights", digest) == digest]

    config = _read(folder / "config.json") if (folder / "config.json").is_file() else {}
    run = next((run_facts(record, config) for record in current("run.json")), None)
    results = [result for report in current("results*.json") for result in report["results"]]
    datasets = dict.fromkeys(result["dataset"] for result in results)
    command = ["ima", "evaluate", "--model", f"model_cards/{folder.name}", "--dataset", *datasets]
    if {result["split"] for result in results} == {"validation"}:
        command += ["--split", "validation"]
    variables = {
        "name": folder.name,
        "config": config,
        "run": run,
        "results": results,
        "command": shlex.join(command),
        "glove_command": run and training_command({**run["arguments"], "glove": None}) + " --glove stanfordnlp/glove",
    }
    indexed = (result for result in results if not result.get("shuffled"))
    return model_card("ready", folder.name, indexed, {"license": "apache-2.0"}, **variables)


def replace_ready(run: Path, scores: Path | None = None, cards: Path = MODEL_CARDS) -> None:
    name = _name_of(run)
    if not (record := run / "run.json").is_file() or not _read(record).get("finished"):
        raise InputError(f"{run} holds no finished run; finish it with --resume")
    folder = install(run, cards / name)
    try:
        for file in filter(None, (record, scores)):
            adopt_record(file, cards)
    finally:  # the card must not go on describing the old weights
        with replacing(folder / "README.md") as temporary:
            ready_card(folder).save(temporary)


if __name__ == "__main__":
    try:
        if len(sys.argv) not in (2, 3):
            raise InputError("give the folder of a finished run: python -m ima.ready RUN_FOLDER [SCORES_JSON]")
        replace_ready(*map(Path, sys.argv[1:]))
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
