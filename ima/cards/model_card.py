"""The card that every training run writes beside its checkpoint, from its record and its config."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml
from huggingface_hub import EvalResult, ModelCard, ModelCardData
from transformers.models.auto.modeling_auto import MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES as CLASSIFIERS

from dataset_scripts import SCRIPTS, builder_class
from ima.cards.commands import command_line, without_local_path
from ima.cards.hub_metadata import custom_dataset_id
from ima.cards.rendering import TEMPLATES, render
from ima.data import script_spec
from ima.evaluation import report
from ima.families.registry import FAMILIES, HUB_NAMES
from ima.support.hub_ids import is_hub_id
from ima.support.markdown import code, one_line, table

PATH_PLACEHOLDER = "PATH_OR_HUB_ID"  # a push writes the repository's id in its place
KINDS: dict[str, dict[str, Any]] = yaml.safe_load((TEMPLATES / "kinds.yaml").read_text(encoding="utf-8"))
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


def model_card(
    template: str, kind: str, indexed: Iterable[Mapping[str, Any]], metadata: Mapping[str, Any], **variables: Any
) -> ModelCard:
    """`indexed` are the results that the Hub lists as the model's own."""
    scores = [score for result in indexed for score in _index_entries(result)]
    data = ModelCardData(
        language="en",
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["logical-reasoning", "deduction"],
        model_name=KINDS[kind]["title"] if scores else None,
        eval_results=scores or None,
        **metadata,
    )
    variables.update(kind=KINDS[kind], placeholder=PATH_PLACEHOLDER, report=report)
    return render(ModelCard, data, "parts", template, **variables)


def _index_entries(result: Mapping[str, Any]) -> list[EvalResult]:
    """The model's accuracy, overall and by depth. A baseline here would be listed as the model's score."""
    dataset, _, config = result["dataset"].partition(":")
    if not ((dataset in SCRIPTS or is_hub_id(dataset)) and re.fullmatch(r"[\w.-]*", config)):
        # A file, a folder, a held-out part or a mixture must not pass for the Hub's dataset of the same name.
        dataset, config = custom_dataset_id(result["dataset"]), ""
    return [
        EvalResult(
            task_type="text-classification",
            dataset_type=dataset,
            dataset_config=config or None,
            dataset_name=one_line(f"{result['dataset']} ({result['source']})"),
            dataset_split=result.get("split"),
            metric_type="accuracy",
            metric_name="Accuracy" if depth is None else f"Accuracy at depth {depth}",
            metric_value=round(part["accuracy"], 4),
        )
        for depth, part in {None: result, **result["by_depth"]}.items()
    ]


def kind_of(config: Mapping[str, Any]) -> str:
    """By the config, since a run may start from a checkpoint or set another gate."""
    model_type = config["model_type"]
    same_class = [name for name, family in FAMILIES.items() if family.model_class.config_class.model_type == model_type]
    exact = [name for name in same_class if FAMILIES[name].config.items() <= config.items()]
    is_stock = all(name == CLASSIFIERS.get(model_type) for name in config.get("architectures") or ())
    return next((name for name in exact + same_class if name in KINDS), "transformer" if is_stock else "own")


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
    return command_line("accelerate launch train.py", arguments, lambda text: one_line(without_local_path(text)))


def public_fields(config: Mapping[str, Any]) -> dict[str, str]:
    """New values for the fields of a config that can name a local folder."""
    reader = config.get("pretrained_reader")
    names = ("pretrained_reader", "embedding_source")
    return {name: config[name].replace(reader, without_local_path(reader)) for name in names} if reader else {}
