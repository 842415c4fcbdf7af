"""`python -m ima.ready RUN_FOLDER [SCORES_JSON]` replaces a ready checkpoint in model_cards/, and its card.

The second argument is a report of `ima evaluate` on that run or on its installed copy.
"""

import hashlib
import json
import re
import sys
from pathlib import Path

from huggingface_hub import ModelCard
from safetensors.torch import load_file, save

from deduction.errors import InputError
from ima.cards.commands import command_line, without_local_path
from ima.cards.model_card import kind_of, model_card, run_facts
from ima.inference.checkpoints import MODEL_CARDS, locate
from ima.publishing import READY
from ima.support.files import read_json, write_json
from ima.training.record import read_record

_WEIGHTS = "model.safetensors"


def _halved_weights(folder: Path) -> bytes:
    """Half precision keeps the wheel small. They load as the config's float32."""
    weights = load_file(folder / _WEIGHTS)
    halved = {name: weight.half() for name, weight in weights.items() if weight.is_floating_point()}
    return save(weights | halved, {"format": "pt"})


def _digest(folder: Path) -> str | None:
    return hashlib.sha256((folder / _WEIGHTS).read_bytes()).hexdigest() if (folder / _WEIGHTS).is_file() else None


def install(run: Path, folder: Path) -> Path:
    """Copy a checkpoint without its modelling code, for which the folder's importing file stands in."""
    module = READY[kind_of(read_json(run / "config.json"))]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _WEIGHTS).write_bytes(_halved_weights(run))
    (folder / "tokenizer.json").write_bytes((run / "tokenizer.json").read_bytes())
    for name in ("tokenizer_config.json", "config.json"):
        settings = read_json(run / name)
        auto_map = json.loads(re.sub(r"\w+\.", f"{module}.", json.dumps(settings["auto_map"])))
        write_json(folder / name, {**settings, "auto_map": auto_map})
    return folder


def adopt_record(file: Path, cards: Path) -> None:
    """Copy a `run.json` or a report of `ima evaluate`, without its local paths, to the checkpoint that it is about."""
    record = read_json(file)
    is_run = "arguments" in record
    source = file.parent if is_run else Path(locate(record.get("model", file)))
    digests = [digest, hashlib.sha256(_halved_weights(source)).hexdigest()] if (digest := _digest(source)) else []
    name = next((name for name in READY if _digest(cards / name) in digests), None)
    if name is None:
        raise InputError(f"{file} is neither a table4 report nor about the weights in {cards}; leave it out")
    if is_run:
        for part in (record, record["arguments"]):  # later, "runs/a" could not be told from a Hub id
            part["model"] = part["model"] and without_local_path(part["model"])
        for part, key in (("arguments", "dataset"), ("arguments", "validation"), ("recipe", "datasets")):
            record[part][key] = record[part][key] and list(map(without_local_path, record[part][key]))
    else:
        record["model"] = f"model_cards/{name}"
    write_json(cards / name / ("run.json" if is_run else "results.json"), {**record, "weights": _digest(cards / name)})


def ready_card(folder: Path) -> ModelCard:
    """Records that were made for other weights than the folder's are left out."""
    files = {file.stem: read_json(file) for file in folder.glob("*.json")}
    current = {name: record for name, record in files.items() if record.get("weights") == _digest(folder)}
    config, results = files.get("config", {}), current.get("results", {}).get("results", [])
    flags = {"model": f"model_cards/{folder.name}", "dataset": list(dict.fromkeys(each["dataset"] for each in results))}
    if {result["split"] for result in results} == {"validation"}:
        flags["split"] = "validation"
    run = run_facts(current["run"], config) if "run" in current else None
    variables = {"name": folder.name, "config": config, "run": run, "command": command_line("ima evaluate", flags)}
    indexed = (result for result in results if not result.get("shuffled"))
    return model_card("ready", folder.name, indexed, {"license": "apache-2.0"}, results=results, **variables)


def replace_ready(run: Path, scores: Path | None = None, cards: Path = MODEL_CARDS) -> None:
    if not (run / "config.json").is_file() or (name := kind_of(read_json(run / "config.json"))) not in READY:
        raise InputError(f"{run} holds no {' or '.join(READY)} checkpoint; give the folder of a finished run")
    if not (read_record(run) or {}).get("finished"):
        raise InputError(f"{run} holds no finished run; finish it with --resume")
    folder = install(run, cards / name)
    try:
        for file in filter(None, (run / "run.json", scores)):
            adopt_record(file, cards)
    finally:  # the card must not go on describing the old weights
        ready_card(folder).save(folder / "README.md")


if __name__ == "__main__":
    from ima.commands.process import as_a_command

    with as_a_command():
        if len(sys.argv) not in (2, 3):
            raise InputError("give the folder of a finished run: python -m ima.ready RUN_FOLDER [SCORES_JSON]")
        replace_ready(*map(Path, sys.argv[1:]))
