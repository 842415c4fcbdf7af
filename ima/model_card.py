"""The card that every training run writes beside its checkpoint."""

from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData

from ima.files import replacing
from ima.report import verdict


def write_model_card(folder: Path, record: dict[str, Any]) -> None:
    data = ModelCardData(language="en", library_name="transformers", pipeline_tag="text-classification")
    datasets = ", ".join(f"{d['name']} ({d['source']})" for d in record["data"]["train"]["datasets"])
    result = record["results"][0]
    text = (
        f"# {Path(record['model']).name}\n\nTrained on {datasets}. Embeddings: {record['embeddings']}.\n\n"
        f"Validation accuracy: {result['accuracy']:.3f}. {verdict(result)}\n"
    )
    with replacing(folder / "README.md") as temporary:
        ModelCard(f"---\n{data.to_yaml()}\n---\n\n{text}").save(temporary)
