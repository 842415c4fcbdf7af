"""What a training run's card and the cards in model_cards/ have in common."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from ima import markdown
from ima.report import result_table, verdict

PATH_PLACEHOLDER = "PATH_OR_HUB_ID"  # a push writes the repository's id in its place

PAPER = (
    "Bao et al. (2022), *Multi-Step Deductive Reasoning Over Natural Language: An Empirical Study on "
    "Out-of-Distribution Generalisation*."
)
GLOVE = "The GloVe word vectors are by the Stanford NLP Group (`stanfordnlp/glove` on the Hub)."
SHORTCUTS = (
    "The shortcut baselines do no reasoning. `question_polarity` answers true unless the question is negated; "
    "`stated` takes a statement to hold if it is a fact; `mentioned`, if it is a fact or some rule could conclude it."
)
GENERAL_LIMITS = (
    "It reads short English facts and rules. A statement that cannot be derived counts as false.",
    "Accuracy on one kind of English says little about another. Score it on your own data with `ima evaluate`.",
    "Its answers can be wrong. Where the English is simple enough to parse, `ima prove` gives the exact answer.",
)


class Kind(NamedTuple):
    title: str
    summary: str
    limits: tuple[str, ...]


_WORDS = "Every word outside its vocabulary reads as the same unknown word."
_ITERATIONS = "Its state is one vector, updated a fixed number of times, so long proofs and conjunctions are hard."
_IMA = (
    "Iterative memory attention. A GRU encodes the question and each sentence. Each iteration scores the "
    "sentences against the state, and a second GRU proposes a new state for each sentence."
)
KINDS = {
    "ima-glove-ga": Kind(
        "IMA-GloVe-GA",
        f"{_IMA} Gates blend the proposals into the state.",
        (_WORDS, _ITERATIONS, "With the paper's gate, an answer can depend on the order of the sentences."),
    ),
    "ima-glove": Kind("IMA-GloVe", f"{_IMA} Sigmoid scores weight the sum of the proposals.", (_WORDS, _ITERATIONS)),
    "imasm-glove": Kind(
        "IMASM-GloVe", f"{_IMA} Softmax scores weight the sum of the proposals.", (_WORDS, _ITERATIONS)
    ),
    "dmn-glove": Kind(
        "DMN-GloVe",
        "A dynamic memory network. In each iteration a GRU sweeps the sentences, and attention gates its updates.",
        (_WORDS, _ITERATIONS, "An answer can depend on the order of the sentences."),
    ),
    "mac-glove": Kind(
        "MAC-GloVe",
        "A memory, attention and composition network. Each iteration attends to the question's words, reads the "
        "sentences, and writes what it read to a memory.",
        (_WORDS, _ITERATIONS),
    ),
    "lstm-glove": Kind(
        "LSTM-GloVe",
        "A baseline without attention. One LSTM reads the question and starts a second, which reads the context.",
        (_WORDS, "It reads the context once, so an answer can depend on the order of the sentences."),
    ),
    "ima-fc": Kind(
        "IMA-FC",
        "Iterative memory with forward chaining. A network reads each sentence into conditions and conclusions, "
        "and a memory of truth values is updated until nothing changes. It is not one of the paper's models.",
        (
            "It learns from each training sentence's logical form as well as from answers, and its way of chaining "
            "rules is built in. The paper's models and RoBERTa get neither, so their scores are not like for like.",
            "It matches phrases by their words. Synonyms and paraphrases do not match, and it gives no warning.",
            'It leaves out rules with two variables, "or" in a conclusion, "some" and "only", and it never compares '
            "numbers. `ima ask` warns of these; the logits do not.",
            "Its confidence is not calibrated, and a misreading can be confident.",
        ),
    ),
}
TRANSFORMER = Kind(
    "Fine-tuned transformer",
    "A pretrained transformer, fine-tuned to classify a context and a question as a pair of texts.",
    ("A context that does not fit the model's window loses its end.",),
)


def usage(has_code: bool, path: str = PATH_PLACEHOLDER) -> str:
    trust = ", trust_remote_code=True" if has_code else ""
    example = f"""from transformers import AutoModelForSequenceClassification, AutoTokenizer

path = "{path}"
tokenizer = AutoTokenizer.from_pretrained(path{trust})
model = AutoModelForSequenceClassification.from_pretrained(path{trust})
inputs = tokenizer(["Bob is big. All big people are kind."], ["Bob is kind."], return_tensors="pt")
print(model(**inputs).logits.softmax(-1)[:, 1])  # P(true)"""
    return markdown.code_block(example, "python")


def result_section(result: Mapping[str, Any]) -> list[str]:
    """One result of `ima evaluate`: its data, its table by depth, and how it stands to the shortcuts."""
    split = f", split {markdown.code(result['split'])}" if result.get("split") else ""
    split += ", sentences shuffled" if result.get("shuffled") else ""
    losses = [
        f"{result[key]:,} {what}."
        for key, what in (("unknown_words", "words were unknown"), ("truncated_rows", "contexts were cut short"))
        if result.get(key)
    ]
    return [
        f"{markdown.code(result['dataset'])}{split} (source: {markdown.code(result['source'])}):",
        markdown.table(*result_table(dict(result))),
        " ".join([verdict(dict(result)), *losses]),
    ]


def model_index(results: Iterable[Mapping[str, Any]]) -> list[EvalResult]:
    """The model's own accuracy, overall and by depth. A baseline here would be listed as the model's score."""
    return [
        EvalResult(
            task_type="text-classification",
            dataset_type=markdown.one_line(result["dataset"]).partition(":")[0],
            dataset_name=markdown.one_line(f"{result['dataset']} ({result['source']})"),
            dataset_config=markdown.one_line(result["dataset"]).partition(":")[2] or None,
            dataset_split=result.get("split"),
            metric_type="accuracy",
            metric_name="Accuracy" if depth is None else f"Accuracy at depth {depth}",
            metric_value=round(part["accuracy"], 4),
        )
        for result in results
        for depth, part in [(None, result), *result.get("by_depth", {}).items()]
    ]


def build_card(title: str, sections: Iterable[str], results: list[EvalResult], **metadata: Any) -> ModelCard:
    data = ModelCardData(
        language="en",
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["logical-reasoning", "deduction"],
        model_name=title if results else None,
        eval_results=results or None,
        **metadata,
    )
    text = "\n\n".join([f"# {title}", *filter(None, sections)])
    return ModelCard(f"---\n{data.to_yaml()}\n---\n\n{text}\n")
