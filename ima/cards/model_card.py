"""The card that every training run writes beside its checkpoint, from its record and its config."""

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import transformers
from huggingface_hub import ModelCard

from dataset_scripts import SCRIPTS, builder_class
from ima.cards.rendering import KINDS, model_card
from ima.data import script_spec
from ima.families.registry import FAMILIES, HUB_NAMES
from ima.support.hub_ids import is_hub_id
from ima.support.markdown import code, one_line, table
from ima.support.options import flag
from ima.support.values import listed

_STATED_SETTINGS = (
    *("gate", "unifier", "num_iterations", "hidden_size", "proof_weight", "search_weight"),
    *("bindings", "pooling", "free_iterations"),
)


def run_card(record: Mapping[str, Any], config: Mapping[str, Any]) -> ModelCard:
    start = HUB_NAMES.get(record["model"], record["model"])
    hub_datasets = [name for spec in record["recipe"]["datasets"] if is_hub_id(name := spec.partition(":")[0])]
    metadata = {"base_model": start if is_hub_id(start) else None, "datasets": hub_datasets or None}
    return model_card("run", kind_of(config), record["results"], metadata, run=run_facts(record, config), config=config)


def bare_card(config: Mapping[str, Any]) -> ModelCard:
    """For a checkpoint that no run of ours wrote."""
    return model_card("run", kind_of(config), [], {}, run=None, config=config)


def kind_of(config: Mapping[str, Any]) -> str:
    """By the config, since a run may start from a checkpoint or set another gate."""
    same_class = [
        name for name, family in FAMILIES.items() if family.model_class.config_class.model_type == config["model_type"]
    ]
    exact = [name for name in same_class if FAMILIES[name].config.items() <= config.items()]
    other = "transformer" if all(hasattr(transformers, name) for name in config.get("architectures") or ()) else "own"
    return next((name for name in exact + same_class if name in KINDS), other)


def run_facts(record: Mapping[str, Any], config: Mapping[str, Any]) -> dict[str, Any]:
    """The record, and what the templates show of it without local paths."""
    sets = record["data"]["train"]["datasets"]
    rows = ([data["name"], data["split"] or "all", data["source"], data["licence"] or "unknown"] for data in sets)
    scripts = dict.fromkeys(script.name for script in map(script_spec, record["recipe"]["datasets"]) if script)
    return {
        **record,
        "command": training_command(record["arguments"]),
        "data_table": table(["Data", "Split", "Source", "Licence"], (list(map(code, row)) for row in rows)),
        "generated": ", ".join(code(data["name"]) for data in sets if data["source"] == "generated"),
        "start": None if record["model"] in FAMILIES else without_local_path(record["model"]),
        "public_embeddings": public_fields(config).get("embedding_source", record["embeddings"]),
        "settings": ", ".join(code(f"{name}={config[name]}") for name in _STATED_SETTINGS if name in config),
        "credits": [f"{code(name)}: {credit}" for name in scripts if (credit := builder_class(name).CREDIT)],
    }


def training_command(arguments: Mapping[str, Any]) -> str:
    """The flags that were given, with each local file or folder under its name alone."""
    words = ["accelerate", "launch", "train.py"]
    for name, value in arguments.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        elif name == "depths" and value:
            words += [flag(name), ",".join(map(str, value))]
        elif name == "set" and value:
            words += [flag(name), *(f"{key}={_setting(each)}" for key, each in value)]
        elif value not in (None, []):
            words += [flag(name), *(without_local_path(str(each)) for each in listed(value))]
    return shlex.join(map(one_line, words))


def _setting(value: Any) -> str:
    return without_local_path(value) if isinstance(value, str) else json.dumps(value)


def public_fields(config: Mapping[str, Any]) -> dict[str, str]:
    """New values for the fields of a config that can name a local folder."""
    if not (reader := config.get("pretrained_reader")):
        return {}
    return {
        name: config[name].replace(reader, without_local_path(reader))
        for name in ("pretrained_reader", "embedding_source")
    }


def without_local_path(spec: str) -> str:
    name, at, path = spec.partition("@")
    if at and re.fullmatch(r"[\w:-]+", name):
        return f"{name}@{Path(path).name or '.'}"
    repository = "/".join(spec.partition(":")[0].split("/")[:2])  # a config or a file may follow it
    name = Path(spec).name or "."
    if name == spec or is_hub_id(repository):
        return spec
    return f"./{name}" if name in (*FAMILIES, *HUB_NAMES, *SCRIPTS, "none") else name  # bare, those name no folder
