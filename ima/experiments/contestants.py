"""The models of a table: what is trained under each name at a scale, and how that departs from the paper."""

import hashlib
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ima.checkpoints import save_checkpoint
from ima.experiments import paper
from ima.experiments.scales import RANDOM_ENCODER, Scale
from ima.glove import DEFAULT_REPO, load_glove
from ima.models import choose_model

_PAPER_GLOVE_SIZE = 100


@dataclass(frozen=True)
class Embeddings:
    flag: str  # the value of `--glove`
    sha256: str | None
    stand_in: str | None


@dataclass(frozen=True)
class Contestant:
    name: str
    substitute: str | None  # the smaller encoder that is trained in its place
    locations: dict[str, str]  # flags of `ima train` that say where things are
    flags: dict[str, Any]  # its other flags
    identity: dict[str, Any]  # what the locations and the recipe's name stand for
    stand_ins: list[str]


def find_embeddings(glove: str | None) -> Embeddings:
    """Settled once, so that a network that comes and goes cannot give the cells of a table different embeddings."""
    found = load_glove(glove, set())
    if found is None:
        return Embeddings("none", None, "learned embeddings")
    digest = hashlib.sha256("\n".join(found.words).encode() + found.vectors.tobytes()).hexdigest()
    size = found.vectors.shape[1]
    return Embeddings(glove or DEFAULT_REPO, digest, None if size == _PAPER_GLOVE_SIZE else f"{size}d GloVe")


def enter(name: str, scale: Scale, max_steps: int | None, embeddings: Embeddings | None, folder: Path) -> Contestant:
    model, stand_ins = name, []
    substitute = scale.encoder if name == paper.ROBERTA else None
    if substitute:
        model = str(_random_encoder(folder / RANDOM_ENCODER)) if substitute == RANDOM_ENCODER else substitute
        stand_ins.append("smaller encoder")
    choice = choose_model(model)
    locations = {"model": model}
    identity: dict[str, Any] = {"model": _files_digest(model) or model, "recipe": asdict(choice.recipe(scale.recipe))}

    flags: dict[str, Any] = {"recipe": scale.recipe, "max-steps": max_steps or scale.recurrent_steps}
    if choice.family is None:
        flags["max-steps"] = max_steps or scale.encoder_steps
        flags["validations"] = scale.encoder_validations
        flags["learning-rate"] = scale.encoder_learning_rate if substitute else None
    if scale.recipe != "paper":
        stand_ins.append(f"{scale.recipe} recipe")
    if flags["max-steps"]:
        stand_ins.append(f"{flags['max-steps']:,} step{'s' * (flags['max-steps'] > 1)}")

    if embeddings and name in paper.RECURRENT:
        locations["glove"], identity["glove"] = embeddings.flag, embeddings.sha256
        stand_ins += [embeddings.stand_in] if embeddings.stand_in else []
    flags = {flag: value for flag, value in flags.items() if value is not None}
    return Contestant(name, substitute, locations, flags, identity, stand_ins)


def _files_digest(model: str) -> str | None:
    """A local checkpoint is known by its contents, since its folder may be trained into again."""
    folder = Path(os.path.expanduser(model))
    if model in paper.RECURRENT or not folder.is_dir():
        return None
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.suffix in (".json", ".safetensors", ".txt")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _random_encoder(folder: Path) -> Path:
    """A one-layer RoBERTa with random weights, which takes the real one's path through the code with no download."""
    if (folder / "config.json").is_file():
        return folder
    import torch
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    tokenizer = RobertaTokenizer(vocab={token: i for i, token in enumerate(tokens)}, merges=[], model_max_length=128)
    config = RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=32,
        max_position_embeddings=tokenizer.model_max_length + 2,
    )
    torch.manual_seed(0)
    save_checkpoint(RobertaForMaskedLM(config), tokenizer, folder)
    return folder
