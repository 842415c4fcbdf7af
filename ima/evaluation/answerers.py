"""What `--model` can name in an evaluation: a checkpoint, a chat model, a written reader, or saved predictions."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deduction.errors import InputError
from ima.audit.verdicts import NO_ANSWER, exact_labels, label_of
from ima.data.table import QuestionTable
from ima.evaluation.answers import Answers, Task
from ima.evaluation.options import EvaluateOptions
from ima.evaluation.predictions import SavedPredictions, is_predictions_file
from ima.inference.checkpoints import checkpoint_paths, embedding_source
from ima.inference.classifier import model_and_tokenizer
from ima.inference.devices import done_once, wait_patiently
from ima.inference.documents import naming_the_row
from ima.inference.encoding import make_encoder
from ima.inference.prediction import predict_rows
from ima.prompting.chatting import ChatModel, ReplyCache, chat
from ima.prompting.endpoint import EndpointModel
from ima.prompting.generating import LocalModel, chat_pair, checkpoint_version
from ima.prompting.likelihood import AnswerLikelihood
from ima.prompting.loading import is_language_model
from ima.prompting.prompts import prompts_of
from ima.support.values import as_json


class Answerer(NamedTuple):
    answer: Callable[[Task], list[Answers]]  # for each number of iterations. Every process calls it.
    embeddings: str = "none"
    is_prompted: bool = False
    has_iterations: bool = False
    is_classifier: bool = False


def model_files(model: Any) -> list[Path]:
    """The local files that make up the model."""
    return [Path(model).expanduser()] if is_predictions_file(model) else checkpoint_paths(model)


def open_answerer(options: EvaluateOptions, accelerator: Any, stack: ExitStack) -> Answerer:
    """A loaded model is as it was once `stack` closes."""
    name = as_json(options.model)
    if options.is_chat:
        answerer = _chat(options, accelerator, stack)
    elif name in _READERS and not Path(name, "config.json").is_file():
        answerer = Answerer(lambda task: [done_once(lambda: _READERS[name](task))])
    elif is_predictions_file(name):
        saved = SavedPredictions(name, options.shuffle_rules)
        answerer = Answerer(lambda task: [saved.answers(task)], "not known")
    else:
        answerer = _checkpoint(options, accelerator, stack)
    if (options.shots or options.shots_from is not None) and not (answerer.is_prompted and options.shots):
        remedy = "add --shots N" if answerer.is_prompted else f"{name} is a classifier, so drop these flags"
        raise InputError(f"--shots and --shots-from put examples in a language model's prompt; {remedy}")
    if options.num_iterations and not answerer.has_iterations:
        reason = "since it iterates until nothing changes or not at all"
        raise InputError(f"{name} has no iterations to set, {reason}; drop --num-iterations")
    return answerer


def _prover(task: Task) -> Answers:
    asked = ((problem.context, [question.text for question in problem.questions]) for problem in task.table.problems)
    return Answers.from_labels(
        [label for context, texts in asked for label in exact_labels(context, texts, task.logic)]
    )


def _rule_book(task: Task) -> Answers:
    """Its best guesses, and how many have a warning."""
    from ima.answering.rule_book import RuleBook  # here, so that scoring a network never loads the grammar

    labels, warned = [], 0
    for problem in task.table.problems:
        found = [NO_ANSWER] * len(problem.questions)
        with suppress(InputError):
            book = RuleBook(problem.context, logic=task.logic)
            for place, question in enumerate(problem.questions):
                with suppress(InputError):
                    answer = book.verdict(question.text)
                    found[place] = label_of(answer.answer, answer.status)
                    warned += bool(answer.warnings)
        labels += found
    return Answers.from_labels(labels, warned=warned)


_READERS = {"prover": _prover, "rulebook": _rule_book}


def _as_written(task: Task) -> QuestionTable:
    """A language model needs no layout step, whose misreadings would count against it."""
    return QuestionTable.from_problems(task.table.problems)


def _chat(options: EvaluateOptions, accelerator: Any, stack: ExitStack) -> Answerer:
    is_path, reasoning = isinstance(options.model, str), options.reasoning is not False
    if options.endpoint and (options.batch_size or options.mixed_precision or options.tokenizer is not None):
        raise InputError("the endpoint has its own batches, precision and tokenizer; drop those options")
    if not is_path and options.cache not in (None, "none"):
        raise InputError("a loaded model's weights may change, so its replies are not kept; drop cache=")
    cache = ReplyCache(options.cache if is_path else "none")
    if options.endpoint:
        model: ChatModel = stack.enter_context(closing(EndpointModel(options.model, options, options.seed)))
    else:
        network, tokenizer = chat_pair(options.model, options.tokenizer, options.trust_remote_code)
        stack.callback(network.train, network.training)
        network = network.to(accelerator.device) if is_path else network
        version = checkpoint_version(options.model) if is_path else None
        model = LocalModel(network.eval(), tokenizer, version, options, options.seed, options.batch_size, accelerator)

    def answer(task: Task) -> list[Answers]:
        prompts = prompts_of(_as_written(task), task.shots, task.logic, task.labels, reasoning)
        asked = [question for _, question in task.asked()]
        model.check({prompt: question.id for prompt, question in zip(prompts, asked, strict=True)})
        labels, replies, counts = chat(model, prompts, asked, task.labels, cache, accelerator)
        counts["chat"] = {"reasoning": reasoning, **counts["chat"]}
        return [Answers(np.array(labels, np.int8), None, counts, task.labels == 3, replies)]

    return Answerer(answer, "the model's own", is_prompted=True)


def _checkpoint(options: EvaluateOptions, accelerator: Any, stack: ExitStack) -> Answerer:
    """A classifier, or a language model whose likelihoods classify."""
    path, trusted = options.model, options.trust_remote_code
    is_prompted = isinstance(path, str) and is_language_model(path, trusted)
    bare, tokenizer = (
        (AnswerLikelihood(path, trusted), None)
        if is_prompted
        else model_and_tokenizer(path, options.tokenizer, trusted)
    )
    if usual := getattr(bare.config, "num_iterations", None):
        stack.callback(setattr, bare.config, "num_iterations", usual)
        for count in options.num_iterations or ():  # all now, so that a long sweep cannot fail at its end
            bare.config.num_iterations = count
            getattr(bare.config, "check", lambda: None)()
    wait_patiently()
    model = accelerator.prepare_model(bare, device_placement=True, evaluation_mode=True)
    stack.callback(accelerator.unwrap_model, model, keep_fp32_wrapper=False)

    def answer(task: Task) -> list[Answers]:
        if is_prompted:
            encoder = bare.encoder(_as_written(task), task.shots, task.logic, task.labels)
        else:
            with naming_the_row([task.data]):
                encoder = make_encoder(model, tokenizer, task.table)
        if bare.config.num_labels < task.labels:
            raise InputError(
                f'{as_json(path)} has two labels, and {task.data.name} has "unknown" too; use --model rulebook, '
                "or train one with three on such data: ima train --model MODEL --dataset DATA"
            )
        found = []
        for count in options.num_iterations or [usual]:
            bare.config.update({"num_iterations": count} if count else {})
            probabilities = predict_rows(model, encoder, options.batch_size, accelerator)
            encoder.join(accelerator)
            answers = Answers.from_probabilities(probabilities, encoder.counts(), task.data.name)
            found.append(answers._replace(iterations=count))
        return found

    return Answerer(answer, embedding_source(bare.config), is_prompted, bool(usual), not is_prompted)
