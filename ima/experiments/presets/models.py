"""What is trained under each of the paper's names at a scale, and how that departs from the paper."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ima.experiments.contestants import Contestant, Embeddings, recipe_identity, start_identity
from ima.experiments.presets import paper
from ima.experiments.presets.scales import RANDOM_ENCODER, SCALES, ReproduceOptions
from ima.families.recipes import Recipe
from ima.families.registry import choose_model
from ima.inference.checkpoints import save_checkpoint


def enter(name: str, options: ReproduceOptions, embeddings: Embeddings | None, folder: Path) -> Contestant:
    scale, model, stand_ins = SCALES[options.scale], name, []
    substitute = scale.encoder if name == paper.ROBERTA else None
    if substitute:
        model = str(_random_encoder(folder / RANDOM_ENCODER)) if substitute == RANDOM_ENCODER else substitute
        stand_ins.append("smaller encoder")
    choice = choose_model(model)
    proofs = options.proofs and choice.takes_proofs
    locations: dict[str, Any] = {"model": model, "proofs": proofs if choice.takes_proofs else None}
    locations["substitution"] = 0  # the paper trains on the words as they are
    paper_recipe = replace(choice.recipe(scale.recipe, proofs), substitution=0.0, datasets=Recipe.datasets)
    identity: dict[str, Any] = {
        "model": start_identity(model),
        "recipe": recipe_identity(paper_recipe),
    }
    stand_ins += ["taught by proofs"] if proofs else []

    max_steps = options.max_steps
    # The paper's models share a budget. IMA-WM takes the steps of its own recipe.
    steps = paper_recipe.max_steps if choice.has_first_stage and scale.name != "tiny" else scale.recurrent_steps
    keywords: dict[str, Any] = {"recipe": scale.recipe, "max_steps": max_steps or steps}
    keywords.update(proofs=proofs or None, learning_rate=scale.learning_rates.get(name))
    if choice.family is None:
        keywords = {
            "recipe": scale.recipe,
            "max_steps": max_steps or scale.encoder_steps,
            "validations": scale.encoder_validations,
            **(scale.encoder_keywords if substitute else {}),
        }
    if scale.recipe != "paper":
        stand_ins.append(f"{scale.recipe} recipe")
    if keywords["max_steps"]:
        stand_ins.append(f"{keywords['max_steps']:,} step{'s' * (keywords['max_steps'] > 1)}")

    if embeddings and name in paper.RECURRENT:
        locations["glove"], identity["glove"] = embeddings.flag, embeddings.sha256
        stand_ins += [embeddings.stand_in] if embeddings.stand_in else []
    keywords = {keyword: value for keyword, value in keywords.items() if value is not None}
    return Contestant(name, substitute, locations, keywords, identity, stand_ins)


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
