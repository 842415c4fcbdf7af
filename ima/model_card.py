"""The card that every training run writes beside its checkpoint, from its record and its config."""

import json
import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard

from dataset_scripts import builder_class
from ima import card_sections as sections
from ima.data import script_spec
from ima.files import replacing
from ima.markdown import bullets, code, code_block, one_line, table
from ima.models import FAMILIES, HUB_NAMES

_STATED_SETTINGS = ("gate", "unifier", "num_iterations", "hidden_size", "proof_weight")


def write_model_card(folder: Path, record: Mapping[str, Any]) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    with replacing(folder / "README.md") as temporary:
        run_card(record, config).save(temporary)


def run_card(record: Mapping[str, Any], config: Mapping[str, Any]) -> ModelCard:
    kind = _kind_of(config)
    start = HUB_NAMES.get(record["model"], record["model"])
    hub_datasets = [spec.partition(":")[0] for spec in record["recipe"]["datasets"] if _is_hub_id(spec)]
    return sections.build_card(
        kind.title,
        [
            f"Says whether a statement follows from facts and rules written in English. {kind.summary}",
            "## Use",
            sections.usage(has_code="auto_map" in config),
            "## Results",
            *(part for result in record["results"] for part in sections.result_section(result)),
            "The checkpoint was chosen by its accuracy on these questions, so a test split is the fairer measure.",
            sections.SHORTCUTS,
            "## Training",
            *training_section(record, config),
            "## Limits",
            bullets([*_run_limits(record, config), *kind.limits, *sections.GENERAL_LIMITS]),
            "## Citations",
            bullets(citations(record)),
        ],
        sections.model_index(record["results"]),
        base_model=start if _is_hub_id(start) else None,
        datasets=hub_datasets or None,
    )


def bare_card(config: Mapping[str, Any]) -> ModelCard:
    """For a checkpoint that no run of ours wrote."""
    kind = _kind_of(config)
    text = [kind.summary, "No record of its training or its results came with it.", "## Use"]
    limits = bullets([*kind.limits, *sections.GENERAL_LIMITS])
    return sections.build_card(kind.title, [*text, sections.usage("auto_map" in config), "## Limits", limits], [])


def _kind_of(config: Mapping[str, Any]) -> sections.Kind:
    """By the config, since a run may start from a checkpoint or set another gate."""
    same_class = [
        name for name, family in FAMILIES.items() if family.model_class.config_class.model_type == config["model_type"]
    ]
    exact = [name for name in same_class if FAMILIES[name].config.items() <= config.items()]
    return next((sections.KINDS[name] for name in exact + same_class if name in sections.KINDS), sections.TRANSFORMER)


def training_section(record: Mapping[str, Any], config: Mapping[str, Any]) -> list[str]:
    recipe, train = record["recipe"], record["data"]["train"]
    datasets = (
        [code(data["name"]), code(data["split"] or "all"), code(data["source"]), code(data["licence"] or "unknown")]
        for data in train["datasets"]
    )
    facts = {
        "Started from": "random weights" if record["model"] in FAMILIES else code(without_local_path(record["model"])),
        "Embeddings": code(public_fields(config).get("embedding_source", record["embeddings"])),
        "Trained parameters": f"{record['parameters']:,}",
        "Settings": ", ".join(code(f"{name}={config[name]}") for name in _STATED_SETTINGS if name in config),
        "Questions": f"{train['n']:,} (SHA-256 {code(train['sha256'][:16])})",
        "Steps": f"{record['steps']:,} of {recipe['batch_size']:,} questions, at a learning rate of "
        f"{recipe['learning_rate']:g}; the checkpoint is from step {record['progress']['best_step']:,}",
        "Hardware": f"{record['processes']} x {record['device']}, mixed precision: {record['mixed_precision']}",
        "Versions": ", ".join(f"{name} {version}" for name, version in record["versions"].items() if version),
    }
    return [
        code_block(training_command(record["arguments"]), "bash"),
        table(["Data", "Split", "Source", "Licence"], datasets),
        bullets(f"{name}: {value}." for name, value in facts.items() if value),
    ]


def training_command(arguments: Mapping[str, Any]) -> str:
    """The flags that were given, with each local file or folder under its name alone."""
    words = ["accelerate", "launch", "train.py"]
    for name, value in arguments.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-"))
        elif value is None:
            continue
        elif name == "depths":
            words += [flag, ",".join(map(str, value))]
        elif name == "set":
            words += [flag, *(f"{key}={_setting(each)}" for key, each in value)]
        else:
            words += [flag, *(without_local_path(str(each)) for each in (value if type(value) is list else [value]))]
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
    return spec if _is_hub_id(spec) else Path(spec).name or "."


def _is_hub_id(spec: str) -> bool:
    parts = re.fullmatch(r"(\w[\w.-]*)/(\w[\w.-]*)([/:].+)?", spec)
    return bool(parts and not os.path.exists(parts[1]) and not parts[2].endswith((".txt", ".gz", ".zip")))


def _run_limits(record: Mapping[str, Any], config: Mapping[str, Any]) -> list[str]:
    generated = [code(data["name"]) for data in record["data"]["train"]["datasets"] if data["source"] == "generated"]
    cut = record["counts"].get("truncated_rows", 0)
    conditions = {
        f"The rows of {', '.join(generated)} are generated, not the official files that the paper used.": generated,
        "Its word embeddings were learned in training. They are not GloVe.": (
            "frozen_embeddings" in config and record["embeddings"].startswith("learned")
        ),
        "It also learned from proofs, which is more supervision than the paper gave.": config.get("proof_weight"),
        f"In {cut:,} training rows the context did not fit, and lost its end.": cut,
    }
    return [limit for limit, holds in conditions.items() if holds]


def citations(record: Mapping[str, Any]) -> list[str]:
    scripts = dict.fromkeys(script.name for script in map(script_spec, record["recipe"]["datasets"]) if script)
    credits = [f"{code(name)}: {credit}" for name in scripts if (credit := builder_class(name).CREDIT)]
    return [sections.PAPER, *([sections.GLOVE] if record["embeddings"].startswith("GloVe") else []), *credits]
