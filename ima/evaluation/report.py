"""A score, always beside the shortcut baselines and the data's source."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from ima.support.terminal import printable, text_table

FORMAT_VERSION = 1
_PAIR_FIGURES = ("original_accuracy", "accuracy", "consistency", "both_right")
_SHORTCUT_FIGURES = "{accuracy:.3f} / {consistency:.3f}"

UNKNOWN_TRAINING = "the model does not record its theories, and a score on rows that it was trained on is no test"


@dataclass(frozen=True, repr=False)
class Report:
    """What `ima.evaluate` found: one result for each dataset and number of iterations."""

    model: str
    embeddings: str
    processes: int
    results: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes."""
        return {"format_version": FORMAT_VERSION, **deepcopy(vars(self))}

    def __repr__(self) -> str:
        return "\n\n".join(result_text(result, self.embeddings) for result in self.results)


def best_baseline(result: dict[str, Any]) -> tuple[str, float] | None:
    known = {name: accuracy for name, accuracy in result["baselines"].items() if accuracy is not None}
    return max(known.items(), key=lambda item: item[1], default=None)


def verdict(result: dict[str, Any]) -> str:
    if (best := best_baseline(result)) is None:
        return "No shortcut baseline could read this English, so there is none to compare with."
    against = f"the best shortcut baseline, {best[0]} ({best[1]:.3f})"
    if result["accuracy"] <= best[1]:
        return f"The model does not beat {against}: this score is no evidence of reasoning."
    if not beats_guessing(result):
        return f"The model is above {against}, but not clearly above guessing on twins: no evidence of reasoning."
    beats, test = result["interval"] and result["interval"][0] > best[1], ""  # all that the first release stored
    if "paired_tests" in result:
        beats, p = result["beats_baselines"], max(test["p"] for test in result["paired_tests"].values())
        test = f": p {'' if p < 0.001 else '= '}{p_text(p)} in a paired test over theories"
    if beats:
        return f"The model beats {against}{test}."
    return f"The model is above {against}, but within the margin of error{test}."


def pair_chance(result: dict[str, Any]) -> float:
    """How often guesses get both twins, or all three triplets, right."""
    return 1 / label_count(result) ** label_count(result)


def beats_guessing(result: dict[str, Any]) -> bool:
    """Twins are judged by pairs. A shortcut gets one of each, so a few lucky pairs would put a model above it."""
    pairs = result.get("pairs")
    return not pairs or (pairs["interval"] or [0])[0] > pair_chance(result)


def interval_text(interval: list[float] | None) -> str:
    """Rounding never hides the doubt that is left at either end."""
    return f"{min(interval[0], 0.999):.3f}-{max(interval[1], 0.001):.3f}" if interval else "n/a"


def label_count(result: dict[str, Any]) -> int:
    return len(result.get("confusion", ())) or 2


def confusion_table(result: dict[str, Any]) -> tuple[list[str], list[list[str]]]:
    confusion = result["confusion"]
    rows = [[label, *(f"{count:,}" for count in answers.values())] for label, answers in confusion.items()]
    return ["label", *(f"answered {name}" for name in confusion["true"])], rows


def further_scores(result: dict[str, Any]) -> list[str]:
    lines = []
    if hard := result.get("hard"):
        kinds = " and ".join(f"{part['accuracy']:.3f} on {part['n']:,} {kind}" for kind, part in hard.items())
        lines.append(f"Hard questions: {result['hard_accuracy']:.3f} (chance: 0.5), the mean of {kinds}.")
    if pairs := result.get("pairs"):
        score = f"{pairs['accuracy']:.3f} ({interval_text(pairs['interval'])}) of {pairs['n']:,}"
        subject, unit = ("All three triplets", "sets") if label_count(result) == 3 else ("Both twins", "pairs")
        lines.append(f"{subject} right: {score} {unit} (guessing: {pair_chance(result):.2f}).")
    if trained_on := result.get("trained_on"):
        lines.append(f"Left out: {trained_on:,} questions whose theories the model was trained on.")
    if result.get("may_be_trained_on"):
        lines.append(f"Left out: nothing, since {UNKNOWN_TRAINING}.")
    if "warned" in result:
        lines.append(f"{result['warned']:,} answers had a warning.")
    if result.get("no_answer"):
        lines.append(f"No answer to {result['no_answer']:,} questions, which count as wrong.")
    return lines + (_chat_lines(result) if "chat" in result else [])


def _chat_lines(result: dict[str, Any]) -> list[str]:
    """Requests and tokens are of the edited copies too, since those are paid for alike."""
    parts = [result, *(part for part in result.get("perturbations", {}).values() if "tokens" in part)]

    def total(group: str, name: str) -> str:
        counts = [part[group][name] for part in parts]
        return "uncounted" if None in counts else f"{sum(counts):,}"

    unparsed, cut = result["unparsed_replies"], result["cut_replies"]
    line = f"Of {result['n']:,} replies, {unparsed:,} give no clear answer and {cut:,} are cut"
    line += "; those count as wrong" if unparsed or cut else ""
    return [
        line + (". A higher --max-new-tokens leaves more room." if cut else "."),
        f"Tokens: {total('tokens', 'prompt')} in prompts and {total('tokens', 'completion')} in replies. "
        f"Requests: {total('requests', 'new')} new and {total('requests', 'cached')} from the cache.",
    ]


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def perturbation_table(result: dict[str, Any]) -> tuple[list[str], list[list[str]]]:
    parts = result["perturbations"]
    shortcuts = list(dict.fromkeys(name for part in parts.values() for name in part["baselines"]))

    def row(name: str, part: dict[str, Any]) -> list[str]:
        counts = [name, f"{part['n']:,}", f"{part['left_out']:,}"]
        if not part["n"]:
            return [*counts, *["n/a"] * (5 + len(shortcuts))]
        before, after, fits, both = (f"{part[key]:.3f}" for key in _PAIR_FIGURES)
        theirs = (_SHORTCUT_FIGURES.format_map(scores) if scores else "n/a" for scores in part["baselines"].values())
        return [*counts, before, after, p_text(part["p"]), fits, both, *theirs]

    header = ["edit", "pairs", "left out", "before", "after", "p", "consistent", "both right", *shortcuts]
    return header, [row(*item) for item in parts.items()]


def error_text(error: dict[str, Any]) -> str:
    label, exact = (str(error[key]).lower() for key in ("label", "exact"))
    said = "no answer" if error["prediction"] is None else f"answered {str(error['prediction']).lower()}"
    said += "" if error["probability"] is None else f" with P(true) = {error['probability']:.3f}"
    depth = "" if error["depth"] is None else f", depth {error['depth']}"
    lines = [*error["proof"], *([] if error["proof"] else [error["context"]])]
    if error["no_proof"]:
        lines.append(f"No proof: {error['no_proof']}")
    elif exact != label:
        lines.append(f"The prover does not confirm the label: its answer is {exact}.")
    heading = f"{error['question']}  {label}, but {said}  ({error['id']}{depth})"
    return "\n  ".join(" ".join(printable(line).splitlines()) for line in (heading, *lines))


def result_table(result: dict[str, Any]) -> tuple[list[str], list[list[str]]]:
    """A header and a row for each depth, as text."""

    def row(name: str, part: dict[str, Any]) -> list[str]:
        baselines = ("n/a" if value is None else f"{value:.3f}" for value in part["baselines"].values())
        return [name, f"{part['n']:,}", f"{part['accuracy']:.3f}", interval_text(part["interval"]), *baselines]

    header = ["depth", "n", "accuracy", "95% interval", *result["baselines"]]
    return header, [*(row(*item) for item in result["by_depth"].items()), row("all", result)]


def result_text(result: dict[str, Any], embeddings: str) -> str:
    details = [result["split"], f"source: {result['source']}", f"embeddings: {embeddings}"]
    details += [f"{result['logic']} logic"] if result.get("logic") else []
    if chat := result.get("chat"):
        details += ["chat, reasoning aloud" if chat["reasoning"] else "chat, answering at once"]
    details += ["sentences shuffled"] if result.get("shuffled") else []
    details += [f"{result['num_iterations']} iterations"] if result.get("num_iterations") else []
    details += [f"at most {result['limit']:,} questions, sampled"] if result.get("limit") else []
    title = f"{result['dataset']} ({'; '.join(filter(None, details))})"
    tables = [text_table(title, *result_table(result))]
    tables += [text_table("Confusion matrix", *confusion_table(result))] if "confusion" in result else []
    parts = ["\n".join([*tables, *further_scores(result), verdict(result)])]
    if "perturbations" in result:
        title = "Accuracy before and after each edit; for a shortcut, its accuracy after / its consistency"
        parts.append(text_table(title, *perturbation_table(result)))
    if "errors" in result:
        wrong = round(result["n"] * (1 - result["accuracy"]))
        heading = f"{len(result['errors']):,} of {wrong:,} wrong answers" if wrong else "No answer is wrong."
        parts.append("\n".join([heading, *map(error_text, result["errors"])]))
    return "\n\n".join(parts)
