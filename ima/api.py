"""`train`, `evaluate` and `compare`, whose keywords are their commands' flags. torch loads once those are checked."""

from typing import TYPE_CHECKING, Any

from ima.evaluation.options import EvaluateOptions
from ima.experiments.options import CompareOptions
from ima.training.options import TrainOptions

if TYPE_CHECKING:
    from ima.evaluation.report import Report
    from ima.experiments.comparison import Comparison
    from ima.training.run import Run


def train(model: Any = None, dataset: Any = None, **keywords: Any) -> "Run":
    """Train a model, and keep its best checkpoint. The keywords are the fields of `ima.TrainOptions`.

    `model` is a name, a path, a Hub id, or a loaded `ima.Classifier` with its `tokenizer=`, which is trained in place.
    `dataset` is one or several of: NAME[:CONFIG], a file, a folder, a Hub id, a `Dataset` or a `DatasetDict`.
    """
    from ima.publishing.push import plan_push

    options = TrainOptions.of({"model": model, "dataset": dataset, **keywords})
    push = plan_push(options)

    from ima.training.run import run_training

    run = run_training(options)
    run.upload = push(run.folder)
    return run


def evaluate(model: Any, dataset: Any, **keywords: Any) -> "Report":
    """Accuracy by depth beside the shortcut baselines. The keywords are the fields of `ima.EvaluateOptions`.

    `model` and `dataset` are as in `ima.train`, except that a model's name means its ready checkpoint.
    """
    options = EvaluateOptions.of({"model": model, "dataset": dataset, **keywords})

    from ima.evaluation.run import run_evaluation

    return run_evaluation(options)


def compare(models: Any = None, dataset: Any = None, **keywords: Any) -> "Comparison":
    """Several models on the same questions, with paired tests. The keywords are the fields of `ima.CompareOptions`.

    Each of `models`, and of `train`, is a name, a path, a Hub id, or a dict of that `model` and its own options.
    """
    options = CompareOptions.of({"models": models, "dataset": dataset, **keywords})

    from ima.experiments.comparison import run_comparison

    return run_comparison(options)
