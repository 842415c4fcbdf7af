"""The files of a checkpoint that a push or an export takes: weights, config, tokenizer, code and card."""

import json
import re
from pathlib import Path

from huggingface_hub import ModelCard

from deduction.errors import InputError
from ima.cards.hub_metadata import conform
from ima.cards.model_card import PATH_PLACEHOLDER, bare_card, public_fields
from ima.data.folders import card_metadata
from ima.export import exporting
from ima.inference.checkpoints import checkpoint_paths, load, save_checkpoint
from ima.support.files import real_path
from ima.training.record import read_record

# The path in a card's example, whether it is still the placeholder or an earlier export or push has filled it in.
_EXAMPLE_PATH = re.compile(r'(?<=^path = )".*"(?=\ntokenizer = AutoTokenizer)', re.MULTILINE)


def checkpoint_files(folder: Path, staging: Path, path: str, licence: str | None, trusted: bool) -> dict[str, Path]:
    """Write them in `staging`. The card's example loads the model from `path`."""
    record = read_record(folder)
    if record and not record.get("finished"):
        raise InputError(f"{folder} holds an unfinished run, which has no card yet; finish it with --resume")
    # Saving again proves that it loads, puts the code itself in place of any file that only imports it, and
    # leaves behind the optimiser's state, the logs and the local paths in run.json.
    model, tokenizer = load(folder, trust_remote_code=trusted)
    model.config.update(public_fields(model.config.to_dict()))
    save_checkpoint(model, tokenizer, staging)

    readme = folder / "README.md"
    card_metadata(readme)  # refuses a broken header in one line
    config = model.config.to_dict()
    card = ModelCard.load(readme, ignore_metadata_errors=True) if readme.is_file() else bare_card(config)
    literal = json.dumps(path, ensure_ascii=False)
    card.text = _EXAMPLE_PATH.sub(lambda _: literal, card.text).replace(PATH_PLACEHOLDER, path)
    if licence:
        card.data["license"] = licence
    conform(card)
    card.save(staging / "README.md")
    return {file.name: file for file in sorted(staging.iterdir())}


def export_checkpoint(
    source: Path, output_dir: str | Path, *, overwrite: bool = False, trust_remote_code: bool = False
) -> Path:
    """Write the files that a push would upload to `output_dir`, whole or not at all."""
    source, output = real_path(source), real_path(output_dir)
    if output == source or (output / "run.json").exists():
        held = "the checkpoint to export" if output == source else "a training run"
        raise InputError(f"{output} holds {held}, which an export never replaces; choose another --output-dir")
    inputs = checkpoint_paths(str(source))
    with exporting(output, "export of a checkpoint", ".safetensors", "config.json", inputs, overwrite) as folder:
        checkpoint_files(source, folder, f"./{output.name}", None, trust_remote_code)
    return output
