"""Filling in the templates of templates/."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub import EvalResult, ModelCard, ModelCardData

from dataset_scripts import SCRIPTS
from ima.cards.hub_metadata import conform, custom_dataset_id
from ima.support import markdown
from ima.support.hub_ids import is_hub_id

PATH_PLACEHOLDER = "PATH_OR_HUB_ID"  # a push writes the repository's id in its place
_TEMPLATES = Path(__file__).with_name("templates")
KINDS: dict[str, dict[str, Any]] = yaml.safe_load((_TEMPLATES / "kinds.yaml").read_text(encoding="utf-8"))


def render(card_class: Any, metadata: Any, *templates: str, **variables: Any) -> Any:
    source = "".join((_TEMPLATES / f"{name}.md").read_text(encoding="utf-8") for name in templates)
    helpers = {name: getattr(markdown, name) for name in ("bullets", "code", "code_block", "escaped", "table")}
    card = card_class.from_template(metadata, template_str=source, number="{:,}".format, **helpers, **variables)
    card.text = re.sub(r"\n{3,}", "\n\n", card.text).rstrip() + "\n"  # the gaps that the template's tags leave
    conform(card)
    return card


def _indexed_as(name: str) -> dict[str, Any]:
    """A file, a folder, a held-out part or a mixture must not pass for the Hub's dataset of the same name."""
    dataset, _, config = name.partition(":")
    if (dataset in SCRIPTS or is_hub_id(dataset)) and re.fullmatch(r"[\w.-]*", config):
        return {"dataset_type": dataset, "dataset_config": config or None}
    return {"dataset_type": custom_dataset_id(name)}


def model_index(results: Iterable[Mapping[str, Any]]) -> list[EvalResult]:
    """The model's own accuracy, overall and by depth. A baseline here would be listed as the model's score."""
    return [
        EvalResult(
            task_type="text-classification",
            **_indexed_as(result["dataset"]),
            dataset_name=markdown.one_line(f"{result['dataset']} ({result['source']})"),
            dataset_split=result.get("split"),
            metric_type="accuracy",
            metric_name="Accuracy" if depth is None else f"Accuracy at depth {depth}",
            metric_value=round(part["accuracy"], 4),
        )
        for result in results
        for depth, part in [(None, result), *result.get("by_depth", {}).items()]
    ]


def model_card(
    template: str, kind: str, indexed: Iterable[Mapping[str, Any]], metadata: Mapping[str, Any], **variables: Any
) -> ModelCard:
    """`indexed` are the results that the Hub lists as the model's own."""
    # Here, since a dataset's card needs no torch.
    from ima.evaluation.report import confusion_table, further_scores, result_table, verdict

    results = model_index(indexed)
    data = ModelCardData(
        language="en",
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["logical-reasoning", "deduction"],
        model_name=KINDS[kind]["title"] if results else None,
        eval_results=results or None,
        **metadata,
    )
    variables.update(kind=KINDS[kind], placeholder=PATH_PLACEHOLDER, result_table=result_table, verdict=verdict)
    variables.update(further_scores=further_scores, confusion_table=confusion_table)
    return render(ModelCard, data, "parts", template, **variables)
