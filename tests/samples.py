"""Small inputs and models that many tests share."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import torch

from deduction.problem import Problem, Question
from deduction.ruletaker_style import generate_problem
from ima.cli import main
from ima.data.table import QuestionTable
from ima.families.registry import choose_model
from ima.inference.checkpoints import load

ROOT = Path(__file__).parent.parent

_BOB = "Bob is smart. All smart people are talented. If someone is talented and not rough then they are kind."
_CAT = "The cat chases the dog! The cat is big. If something chases the dog then it is red. The cat is big."
PAIRS = [
    (_BOB, "Bob is talented."),
    (_CAT, "The cat is not red."),
    (_BOB, "Bob is not kind."),
    ("Bob is smart", "Bob is smart."),
    (_CAT, "The dog chases the cat"),
    (_BOB, "Bob is talented."),
    (_BOB, "Anne is rough."),
]
CONTEXTS, QUESTIONS = map(list, zip(*PAIRS, strict=True))
LABELS = [1, 0, 0, 1, 0, 1, 0]


def new_model(name="ima-glove-ga", **config):
    """An untrained model, built as `train.py` builds it, with no weight left at zero."""
    torch.manual_seed(0)
    problems = [Problem(str(i), c, [Question(str(i), q, True)]) for i, (c, q) in enumerate(PAIRS)]
    choice = choose_model(name)
    recipe = choice.recipe("quick")
    table = QuestionTable.from_problems(problems, keep_problems=True)
    model, tokenizer = choice.build(table, recipe, choice.settings(recipe, config), "none")
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    return model.eval(), tokenizer


def encode(tokenizer, contexts=CONTEXTS, questions=QUESTIONS, **options):
    return tokenizer(contexts, questions, **{"padding": True, "return_tensors": "pt", **options})


def write_rows(path, count, split="train"):
    """`count` generated questions as flat JSON lines."""
    rows = []
    while len(rows) < count:
        problem = generate_problem(0, split, len(rows), max_depth=2)
        rows += [
            {"id": q.id, "context": problem.context, "question": q.text, "label": q.label, "depth": q.depth}
            for q in problem.questions
        ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows[:count]))
    return path


def write_tiny_roberta(folder, max_length=96, dropout=0.0):
    """A RoBERTa encoder with no classification head, as pretrained ones come."""
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

    bpe = ByteLevelBPETokenizer()
    texts = [generate_problem(0, "train", index).context for index in range(50)]
    bpe.train_from_iterator(texts, 400, show_progress=False, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    trained = json.loads(bpe.to_str())["model"]
    merges = [tuple(merge) for merge in trained["merges"]]
    tokenizer = RobertaTokenizer(vocab=trained["vocab"], merges=merges, model_max_length=max_length)
    config = RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=max_length + 2,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    torch.manual_seed(0)
    RobertaForMaskedLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def ima(*arguments):
    main([str(argument) for argument in arguments])


def error_of(capsys, *arguments):
    """The one line that a refused command prints."""
    capsys.readouterr()
    with pytest.raises(SystemExit) as stop:
        ima(*arguments)
    lines = capsys.readouterr().err.splitlines()
    assert stop.value.code == 2
    assert [line for line in lines if line.startswith("error: ")] == lines[-1:]
    return lines[-1]


def python(*arguments, cwd=ROOT, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=600,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done


@cache
def ready_fc():
    return load("ima-fc")
