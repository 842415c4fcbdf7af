"""What `--model` can name in an evaluation: a checkpoint, a chat model, a written reader, or saved predictions."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from deduction.errors import InputError
from ima.answering.rule_book import PROVER, RULEBOOK, is_reader
from ima.data.table import QuestionTable
from ima.evaluation.answers import Answers, Task, book_answers, exact_labels
from ima.evaluation.options import EvaluateOptions
from ima.evaluation.predictions import SavedPredictions, is_predictions_file
from ima.inference.checkpoints import checkpoint_paths, embedding_source
from ima.inference.classifier import model_and_tokenizer
from ima.inference.devices import done_once, wait_patiently
from ima.inference.documents import naming_the_row
from ima.inference.encoding import Encoder, make_encoder
from ima.inference.prediction import predict_rows
from ima.prompting.chatting import ChatModel, ReplyCache, chat
from ima.prompting.endpoint import EndpointModel
from ima.prompting.generating import LocalModel, chat_pair, checkpoint_version
from ima.prompting.likelihood import AnswerLikelihood
from ima.prompting.loading import is_language_model
from ima.prompting.prompts import prompts_of
from ima.support.values import as_json

# From a number of iterations, which is None for a model that has none.
Answering = Callable[[int | None], Answers]


class Answerer:
    embeddings = "none"
    is_prompted = False
    iteration_counts: tuple[int | None, ...] = (None,)

    def prepare(self, task: Task) -> Answering:
        """Refuses what the model cannot answer. Every process calls this, and what it returns."""
        raise NotImplementedError


def model_files(model: Any) -> list[Path]:
    """The local files that make up the model."""
    return [Path(model).expanduser()] if is_predictions_file(model) else checkpoint_paths(model)


@contextmanager
def open_answerer(options: EvaluateOptions, accelerator: Any) -> Iterator[Answerer]:
    with ExitStack() as stack:
        answerer: Answerer
        if options.is_chat:
            answerer = _Chat(options, accelerator, stack)
        elif is_reader(options.model, PROVER):
            answerer = _Prover()
        elif is_reader(options.model, RULEBOOK):
            answerer = _RuleBook()
        elif is_predictions_file(options.model):
            answerer = _Saved(options)
        else:
            answerer = _Checkpoint(options, accelerator, stack)
        name = as_json(options.model)
        if (options.shots or options.shots_from is not None) and not (answerer.is_prompted and options.shots):
            remedy = "add --shots N" if answerer.is_prompted else f"{name} is a classifier, so drop these flags"
            raise InputError(f"--shots and --shots-from put examples in a language model's prompt; {remedy}")
        if options.num_iterations and answerer.iteration_counts == (None,):
            raise InputError(
                f"{name} has no iterations to set, since it iterates until nothing changes or not at all; "
                "drop --num-iterations"
            )
        yield answerer


def _as_written(table: QuestionTable) -> QuestionTable:
    """A language model needs no layout step, whose misreadings would count against it."""
    return QuestionTable.from_problems(table.problems)


class _Prover(Answerer):
    def prepare(self, task: Task) -> Answering:
        def answer() -> Answers:
            asked = ((problem.context, [one.text for one in problem.questions]) for problem in task.table.problems)
            return Answers.from_labels([label for texts in asked for label in exact_labels(*texts, task.logic)])

        return lambda _: done_once(answer)


class _RuleBook(Answerer):
    def prepare(self, task: Task) -> Answering:
        return lambda _: done_once(partial(book_answers, task.table.problems, task.logic))


class _Saved(Answerer):
    embeddings = "not known"

    def __init__(self, options: EvaluateOptions) -> None:
        self._saved = SavedPredictions(options.model, options.shuffle_rules)

    def prepare(self, task: Task) -> Answering:
        answers = self._saved.answers(task)
        return lambda _: answers


class _Chat(Answerer):
    embeddings = "the model's own"
    is_prompted = True

    def __init__(self, options: EvaluateOptions, accelerator: Any, stack: ExitStack) -> None:
        self._reasoning, self._accelerator = options.reasoning is not False, accelerator
        self._model, self._cache = stack.enter_context(_chat_model(options, accelerator))

    def prepare(self, task: Task) -> Answering:
        prompts = prompts_of(_as_written(task.table), task.shots, task.logic, task.labels, self._reasoning)
        asked = [question for problem in task.table.problems for question in problem.questions]
        self._model.check({prompt: question.id for prompt, question in zip(prompts, asked, strict=True)})

        def answer(_: int | None) -> Answers:
            labels, replies, counts = chat(self._model, prompts, asked, task.labels, self._cache, self._accelerator)
            counts["chat"] = {"reasoning": self._reasoning, **counts["chat"]}
            return Answers(np.array(labels, np.int8), None, counts, task.labels == 3, replies)

        return answer


@contextmanager
def _chat_model(options: EvaluateOptions, accelerator: Any) -> Iterator[tuple[ChatModel, ReplyCache]]:
    if options.endpoint:
        if options.batch_size or options.mixed_precision or options.tokenizer is not None:
            raise InputError("the endpoint has its own batches, precision and tokenizer; drop those options")
        with closing(EndpointModel(options.model, options, options.seed)) as remote:
            yield remote, ReplyCache(options.cache)
        return
    is_path = isinstance(options.model, str)
    if not is_path and options.cache not in (None, "none"):
        raise InputError("a loaded model's weights may change, so its replies are not kept; drop cache=")
    cache = ReplyCache(options.cache if is_path else "none")
    model, tokenizer = chat_pair(options.model, options.tokenizer, options.trust_remote_code)
    version = checkpoint_version(options.model) if is_path else None
    was_training = model.training
    model = model.to(accelerator.device) if is_path else model
    try:
        yield (
            LocalModel(model.eval(), tokenizer, version, options, options.seed, options.batch_size, accelerator),
            cache,
        )
    finally:
        model.train(was_training)


class _Checkpoint(Answerer):
    """A classifier or a language model. A loaded one is as it was once `stack` closes."""

    def __init__(self, options: EvaluateOptions, accelerator: Any, stack: ExitStack) -> None:
        self._options, self._accelerator = options, accelerator
        path, trusted = options.model, options.trust_remote_code
        self.is_prompted = isinstance(path, str) and is_language_model(path, trusted)
        if self.is_prompted:
            self._bare: Any = AnswerLikelihood(path, trusted)
        else:
            self._bare, self._tokenizer = model_and_tokenizer(path, options.tokenizer, trusted)
        self.embeddings, config = embedding_source(self._bare.config), self._bare.config
        if own := getattr(config, "num_iterations", None):
            stack.callback(setattr, config, "num_iterations", own)
            self.iteration_counts = options.num_iterations or (own,)
            for count in options.num_iterations or ():  # all now, so that a long sweep cannot fail at its end
                config.num_iterations = count
                getattr(config, "check", lambda: None)()
        wait_patiently()
        self._model = accelerator.prepare_model(self._bare, device_placement=True, evaluation_mode=True)
        stack.callback(accelerator.unwrap_model, self._model, keep_fp32_wrapper=False)

    def prepare(self, task: Task) -> Answering:
        bare, table = self._accelerator.unwrap_model(self._model), task.table
        if self.is_prompted:
            encoder: Encoder = bare.encoder(_as_written(table), task.shots, task.logic, task.labels)
        else:
            with naming_the_row([task.data]):
                encoder = make_encoder(self._model, self._tokenizer, table)
        if bare.config.num_labels < task.labels:
            raise InputError(
                f'{as_json(self._options.model)} has two labels, and {task.data.name} has "unknown" too; use --model '
                "rulebook, or train one with three on such data: ima train --model MODEL --dataset DATA"
            )

        def answer(iterations: int | None) -> Answers:
            if iterations:
                bare.config.num_iterations = iterations
            probabilities = predict_rows(self._model, encoder, self._options.batch_size, self._accelerator)
            encoder.join(self._accelerator)
            return Answers.from_probabilities(probabilities, encoder.counts(), task.data.name)

        return answer
