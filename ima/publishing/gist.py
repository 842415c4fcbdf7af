"""Gives an IMA-FC a second reader: `python -m ima.publishing.gist RUN_FOLDER GIST_RUN_FOLDER OUTPUT_FOLDER`.

The second run is a small IMA-FC that learned from chatter alone. `modeling_ima/fc_gist.py` says when it reads.
"""

import json
import sys
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from ima.cards.model_card import training_command
from ima.data import open_data
from ima.inference.checkpoints import load, save_checkpoint
from ima.support.files import write_json
from modeling_ima import IMAFCModel
from modeling_ima.fc_configuration import GIST_SIZES
from modeling_ima.fc_words import FIRST_STEM


def with_gist(exact: tuple[Any, Any], gist: tuple[Any, Any], key_words: Iterable[str]) -> IMAFCModel:
    """Each is a model with its tokenizer. The result goes with the tokenizer of `exact`."""
    (model, tokenizer), (small, own_tokenizer) = exact, gist
    if not all(isinstance(one, IMAFCModel) and one.config.format_version > 1 for one in (model, small)):
        raise InputError("both checkpoints must be IMA-FCs of format 2 or later; train them with --model ima-fc")
    config = deepcopy(model.config)
    stems = sorted({tokenizer.encode(word)[0] for word in key_words})
    if any(len(stem) == 1 for stem in tokenizer.convert_ids_to_tokens(stems)):  # an unknown word is spelled out
        raise InputError("the first checkpoint does not know every key word; train it on rich_english:familiar too")
    config.format_version = 3
    config.gist = {**{name: getattr(small.config, name) for name in GIST_SIZES}, "key_stems": stems}

    ids = own_tokenizer.get_vocab()
    known = tokenizer.convert_ids_to_tokens(range(FIRST_STEM, len(tokenizer)))
    rows = [0, *(max(0, ids.get(stem, 0) - FIRST_STEM + 1) for stem in known)]  # row 0 is the unknown stem's
    weights = {f"gist.{name}": own for name, own in small.state_dict().items() if not name.startswith("gist.")}
    weights["gist.encoder.stems.weight"] = weights["gist.encoder.stems.weight"][rows]
    combined = IMAFCModel(config)
    combined.load_state_dict({**model.state_dict(), **weights})
    return combined.eval()


def _record(run: Path) -> dict[str, Any]:
    if not (run / "run.json").is_file():
        raise InputError(f"{run} holds no run; give the --output-dir of a finished one")
    return json.loads((run / "run.json").read_text(encoding="utf-8"))


def combine(run: Path, gist_run: Path, output: Path) -> None:
    """The key words are those that the second run's validation questions end in."""
    if output.exists():
        raise InputError(f"{output} exists; name a new folder")
    record, arguments = _record(run), _record(gist_run)["arguments"]
    problems = open_data((arguments["validation"] or arguments["dataset"])[0], "validation").problems()
    words = {question.text.rstrip(".?").split()[-1] for problem in problems for question in problem.questions}
    model = with_gist(exact := load(run), load(gist_run), words)
    model.config.gist["command"] = training_command(arguments)  # for the card
    save_checkpoint(model, exact[1], output)
    write_json(output / "run.json", record)


if __name__ == "__main__":
    try:
        if len(sys.argv) != 4:
            raise InputError("give three folders: python -m ima.publishing.gist RUN GIST_RUN OUTPUT")
        combine(*map(Path, sys.argv[1:]))
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
