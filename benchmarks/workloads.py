"""What `benchmarks.speed` times. Each workload is a function of no arguments."""

import contextlib
import io
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, islice, product
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch
import transformers

import ima
from benchmarks import plain_port
from benchmarks.ima_fc import long_context, pairs
from deduction.problem import Problem
from deduction.ruletaker_style import generate_problem
from ima.cli import main as command
from ima.data.table import QuestionTable
from ima.families.registry import choose_model
from ima.inference.batching import training_plan
from ima.inference.checkpoints import locate
from ima.inference.devices import start_accelerator
from ima.inference.encoding import make_encoder
from ima.training.learner import Learner

Work = Callable[[], object]
ROOT = Path(__file__).parent.parent
SEED = 4_711  # of data that nothing was tuned on
TRANSITIVE_RULE = "If someone oversees a person, they oversee everyone that person oversees."
IMPORTS = "import torch; from transformers import AutoModel, AutoTokenizer, PreTrainedModel"


def generated(questions: int) -> list[Problem]:
    """RuleTaker-style theories with at least so many questions."""
    problems: list[Problem] = []
    while questions > 0:
        problems.append(generate_problem(SEED, "test", len(problems)))
        questions -= len(problems[-1].questions)
    return problems


def run_python(*arguments: object) -> None:
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-2000:])


def train_script(steps: int, *flags: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run_python("train.py", "--glove", "none", "--max-steps", steps, "--output-dir", folder, *flags)


def quietly(function: Callable[..., object], *arguments: Any) -> None:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        function(*arguments)


def calls(problems: list[Problem], folder: Path) -> Iterator[tuple[str, int, Work]]:
    """Each call that users make, with its number of questions. The slow ones get the first few of `problems`."""
    contexts, questions = pairs(problems)
    labels = [int(question.label) for problem in problems for question in problem.questions]
    rows = list(zip(contexts, questions, labels, strict=True))
    size, few, runs = len(rows), rows[: len(rows) // 40 + 1], (folder / f"run-{number}" for number in count())
    lines = (json.dumps(dict(zip(("context", "question", "label"), row, strict=True))) + "\n" for row in rows)
    (file := folder / "rows.jsonl").write_text("".join(lines), encoding="utf-8")
    path = locate("ima-glove-ga")
    tokenizer = transformers.AutoTokenizer.from_pretrained(path, trust_remote_code=True)
    model = transformers.AutoModel.from_pretrained(path, trust_remote_code=True)
    classify = transformers.pipeline("text-classification", model=path, trust_remote_code=True, device="cpu")

    @torch.no_grad()
    def forward(context: Any, question: Any) -> None:
        model(**tokenizer(context, question, padding=True, return_tensors="pt"))

    def trainer() -> None:
        arguments = transformers.TrainingArguments(
            str(next(runs)), num_train_epochs=1, per_device_train_batch_size=32, save_strategy="no", use_cpu=True
        )
        encoded = [{**tokenizer(context, question), "label": label} for context, question, label in few]
        transformers.Trainer(ima.load(path)[0], arguments, train_dataset=encoded, processing_class=tokenizer).train()

    def load_dataset() -> None:
        datasets.load_dataset(str(folder / "export"), cache_dir=str(next(runs)))

    yield "`AutoModel`, a pair a call", len(few), lambda: [forward(context, question) for context, question, _ in few]
    yield "`AutoModel`, one batch", min(size, 1_024), lambda: forward(contexts[:1_024], questions[:1_024])
    yield "`pipeline`", len(few), lambda: classify([{"text": text, "text_pair": pair} for text, pair, _ in few])
    for name in ("ima-glove-ga", "ima-wm", "ima-fc"):
        yield f"`ima.predict`, {name}", size, partial(ima.predict, *ima.load(name), contexts, questions)
    yield "`Trainer`, one epoch", len(few), lambda: quietly(trainer)
    yield "`ima.evaluate`", size, lambda: ima.evaluate("ima-glove-ga", file)
    export = ["export", str(file), "--output-dir", str(folder / "export"), "--overwrite"]
    yield "`ima export`", size, lambda: quietly(command, export)
    yield "`load_dataset` of that export", size, lambda: quietly(load_dataset)
    asked = [(problem.context, [question.text for question in problem.questions]) for problem in problems]
    asked = asked[: len(asked) // 40 + 1]
    yield "`ima.ask`", sum(len(texts) for _, texts in asked), lambda: [ima.ask(*theory) for theory in asked]
    yield "`train.py`, one epoch", size, lambda: train_script(-(-size // 256), "--dataset", file, "--validations", 1)


def deep_evidence() -> Iterator[tuple[str, int, Work]]:
    context, question = long_context()
    yield "`ima.ask`, ima-fc, 2,000 sentences", 1, lambda: ima.ask(context, question, "ima-fc")
    chain, end = long_context(rules=100)
    yield "`ima.ask`, ima-wm, depth 100", 1, lambda: ima.ask(chain, end, "ima-wm", strict=False)


def word_unifier(problems: list[Problem]) -> dict[str, tuple[Work, Work]]:
    """The paper's model, and its plain port, on all the questions. Random frozen vectors cost what GloVe costs."""
    accelerator, choice = start_accelerator(), choose_model("ima-glove-ga")
    recipe = replace(choice.recipe("quick"), substitution=0.0)  # the plain port substitutes no words
    settings = choice.settings(recipe, {"unifier": "words", "frozen_embeddings": True})
    table, (contexts, questions) = QuestionTable.from_problems(problems), pairs(problems)
    torch.manual_seed(0)
    model, tokenizer = choice.build(table, recipe, settings, "none")
    learner = Learner(accelerator, model.to(accelerator.device), make_encoder(model, tokenizer, table), recipe, seed=0)

    def train() -> None:
        """A first epoch: nothing is tokenised beforehand."""
        learner.encoder = make_encoder(model, tokenizer, table)
        plan = islice(training_plan(table, recipe.batch_size, True, "none", 0, 0), -(-len(table) // recipe.batch_size))
        float(sum(learner.step(batch, step, 1e-4) for step, batch in enumerate(plan)))

    port, vocabulary = plain_port.PlainIMA(model).to(accelerator.device), tokenizer.get_vocab()
    optimizer, labels = torch.optim.Adam(port.parameters(), 1e-4), torch.tensor(table.labels).float()
    cuts = range(plain_port.BATCH_SIZE, len(table), plain_port.BATCH_SIZE)

    def tokenise(row: int) -> plain_port.Row:
        return plain_port.tokenise(vocabulary, contexts[row], questions[row])

    tokenised = list(map(tokenise, range(len(table))))  # untimed, as a port would do once for all its epochs

    def train_port() -> None:
        for rows in np.split(np.random.default_rng(0).permutation(len(table)), cuts):
            optimizer.zero_grad()
            logits = port(*plain_port.collate([tokenised[row] for row in rows], accelerator.device))
            torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[rows].to(logits)).backward()
            optimizer.step()

    @torch.no_grad()
    def answer_with_port() -> None:
        """In the data's order, where a batch holds few theories and so little padding."""
        for rows in np.split(np.arange(len(table)), cuts):
            port(*plain_port.collate(list(map(tokenise, rows)), accelerator.device)).sigmoid().cpu()

    return {
        "answering": (lambda: ima.predict(model, tokenizer, contexts, questions), answer_with_port),
        "training": (train, train_port),
    }


def chain_of_command(facts: int) -> list[tuple[str, str, str]]:
    return [(f"p{at}", "oversees", f"p{at + 1}") for at in range(facts)]


def who_oversees(facts: int) -> Any:
    [answer] = ima.RuleBook(TRANSITIVE_RULE, chain_of_command(facts)).ask([f"Who oversees p{facts}?"])
    if len(answer.matches) != facts:
        raise ima.InputError(f"{len(answer.matches)} names for {facts} facts")
    return answer


def long_book(sentences: int) -> tuple[str, str]:
    """Half facts and half rules, in invented words, and a question that is true."""
    syllables = ["".join(letters) for letters in product("bdfglmnprtvz", "aiou")]
    words = ["".join(parts) + "k" for parts in islice(product(syllables, repeat=3), sentences)]
    halves = list(zip(words[::2], words[1::2], strict=True))
    text = " ".join(
        f"{last.title()}a is {first}. If someone is {first} then they are {last}." for first, last in halves
    )
    return text, f"Is {words[1].title()}a {words[1]}?"
