"""What is trained under each of the paper's names at a scale, and how that departs from the paper."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from tokenizers.pre_tokenizers import ByteLevel
from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

from ima.experiments.names import shortest_ending
from ima.experiments.presets import paper
from ima.experiments.presets.scales import RANDOM_ENCODER, SCALES, ReproduceOptions
from ima.experiments.study import Row
from ima.experiments.trainees import Embeddings, Trainee
from ima.families.recipes import Recipe
from ima.families.registry import choose_model
from ima.inference.checkpoints import save_checkpoint


def enter(name: str, options: ReproduceOptions, embeddings: Embeddings | None, folder: Path) -> tuple[Trainee, Row]:
    """The row has no training data and no cells yet."""
    scale = SCALES[options.scale]
    substitute = scale.encoder if name == paper.ROBERTA else None
    model = str(_random_encoder(folder / RANDOM_ENCODER)) if substitute == RANDOM_ENCODER else substitute or name
    choice = choose_model(model)
    proofs = options.proofs and choice.takes_proofs
    # The paper trains on the words as they are.
    recipe = replace(choice.recipe(scale.recipe, proofs), substitution=0.0, datasets=Recipe.datasets)
    unhashed = {"substitution": 0, "proofs": proofs if choice.takes_proofs else None}
    keywords: dict[str, Any]
    if choice.family is None:
        steps = scale.encoder_steps
        keywords = {"validations": scale.encoder_validations, **(scale.encoder_keywords if substitute else {})}
    else:  # The paper's models share a budget. IMA-WM takes the steps of its own recipe.
        steps = recipe.max_steps if choice.has_first_stage and scale.name != "tiny" else scale.recurrent_steps
        keywords = {"proofs": proofs or None, "learning_rate": scale.learning_rates.get(name)}
    steps, embeddings = options.max_steps or steps, embeddings if name in paper.RECURRENT else None
    departures = [
        substitute and "smaller encoder",
        proofs and "taught by proofs",
        scale.recipe != "paper" and f"{scale.recipe} recipe",
        steps and f"{steps:,} step{'s' * (steps > 1)}",
    ]
    if embeddings and embeddings.size != paper.GLOVE_SIZE:
        departures.append(f"{embeddings.size}d GloVe" if embeddings.size else "learned embeddings")
    trainee = Trainee(model, recipe, embeddings, {"recipe": scale.recipe, "max_steps": steps, **keywords}, unhashed)
    label = f"{substitute} in place of {name}" if substitute else name
    row = Row(name, label, label if substitute else shortest_ending(name, options.models or ()), {})
    stand_ins = [str(departure) for departure in departures if departure]
    return trainee, replace(row, is_fine_tuned=bool(choice.checkpoint), substitute=substitute, stand_ins=stand_ins)


def _random_encoder(folder: Path) -> Path:
    """A one-layer RoBERTa with random weights, which takes the real one's path through the code with no download."""
    if (folder / "config.json").is_file():
        return folder
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    tokenizer = RobertaTokenizer(vocab={token: i for i, token in enumerate(tokens)}, merges=[], model_max_length=128)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 32}
    config = RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=tokenizer.model_max_length + 2, **sizes)
    torch.manual_seed(0)
    save_checkpoint(RobertaForMaskedLM(config), tokenizer, folder)
    return folder
