"""Accuracy against depth, drawn from the results of `ima evaluate` or `ima compare`."""

import math
import re
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from deduction.errors import InputError
from ima.evaluation.outputs import PLOT_CREATOR
from ima.evaluation.report import best_baseline, label_count
from ima.support.files import replacing
from ima.support.terminal import printable

FORMATS = ("png", "svg", "pdf")

_COLUMNS = 2
_MOST_TICKS = 12
_COLOURS = ("C0", "C1", "C2", "C4", "C5", "C6", "C8", "C9")  # red is the shortcut's, and grey is chance
_MARKERS = "os^Dv<>"
# Names are the user's, so a "$" in one is a dollar sign, whatever their matplotlibrc says.
_PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False}

Result = dict[str, Any]


class _Line(NamedTuple):
    label: str
    colour: Any
    marker: str = "o"


def check_plot_file(path: str) -> None:
    """Refuse a plot that could not be drawn, before the work that it would show."""
    if not find_spec("matplotlib"):
        raise InputError("--plot needs the matplotlib package; install this project's `plots` extra")
    if _format(path) not in FORMATS:
        raise InputError(f"--plot {path}: unknown kind of picture; end the name in .{', .'.join(FORMATS)}")


def write_figure(draw: Callable[[], Any], path: str | Path) -> None:
    from matplotlib import rc_context

    with rc_context(_PLAIN_TEXT), replacing(path) as temporary:
        draw().savefig(
            temporary, format=_format(path), dpi=150, bbox_inches="tight", metadata={"Creator": PLOT_CREATOR}
        )


def write_depth_plot(report: dict[str, Any], path: str) -> None:
    write_figure(partial(depth_figure, report), path)


def depth_figure(report: dict[str, Any]) -> Any:
    """One model, with a line for each number of iterations."""
    from matplotlib import colormaps

    counts = list(dict.fromkeys(result["num_iterations"] for result in report["results"]))
    lines = {
        count: _Line(
            f"{count} iteration{'s' * (count > 1)}" if count else "model",
            colormaps["viridis"](0.85 * index / (len(counts) - 1)) if counts[1:] else "C0",
        )
        for index, count in enumerate(counts)
    }
    figure = _figure(report["results"], "num_iterations", lines)
    figure.suptitle(printable(f"{report['model']}\nembeddings: {report['embeddings']}"), fontsize="medium")
    return figure


def comparison_figure(results: list[Result]) -> Any:
    """A line for each model."""
    notes = {own["model"]: f"\n({own['limit']:,} questions of each set)" for own in results if own["limit"]}
    lines = {
        name: _Line(
            printable(name) + notes.get(name, ""), _COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)]
        )
        for index, name in enumerate(dict.fromkeys(result["model"] for result in results))
    }
    return _figure(results, "model", lines)


def _figure(results: list[Result], key: str, lines: dict[Any, _Line]) -> Any:
    from matplotlib import rc_context
    from matplotlib.figure import Figure  # not pyplot, which looks for a display

    panels = _panels(results)
    columns, rows = min(_COLUMNS, len(panels)), math.ceil(len(panels) / _COLUMNS)
    legend = 0.07 * max(0, *(len(text) - 22 for line in lines.values() for text in line.label.split("\n")))
    with rc_context(_PLAIN_TEXT):
        figure = Figure(figsize=((7.5 + min(legend, 6)) * columns, 4.2 * rows), layout="constrained")
        for position, own in enumerate(panels, 1):
            _draw(figure.add_subplot(rows, columns, position), own, key, lines)
    return figure


def _format(path: str | Path) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def _family(result: Result) -> str:
    """deep_rules for deep_rules:depth5, and depthN.jsonl for depth5.jsonl."""
    name, colon, _ = result["dataset"].partition(":")
    return name if colon else re.sub(r"\d+", "N", name)


def _panels(results: list[Result]) -> list[list[Result]]:
    """A panel for each dataset. Those of a family that share no depth, such as depth5 and depth10, share a panel."""

    def fits(result: Result, other: Result) -> bool:
        is_alike = _family(result) == _family(other) and (result["source"] == "generated") == (
            other["source"] == "generated"
        )
        in_one_sweep = result["dataset"] == other["dataset"] and any(
            result.get(key) != other.get(key) for key in ("model", "num_iterations")
        )
        return is_alike and (in_one_sweep or not result["by_depth"].keys() & other["by_depth"].keys())

    panels: list[list[Result]] = []
    for result in results:
        panel = next((panel for panel in panels if all(fits(result, other) for other in panel)), None)
        if panel is None:
            panels.append([result])
        else:
            panel.append(result)
    return panels


def _draw(axes: Any, results: list[Result], key: str, lines: dict[Any, _Line]) -> None:
    parts: dict[Any, dict[str, Result]] = {}
    for result in results:
        parts.setdefault(result[key], {}).update(result["by_depth"])
    every = (item for own in reversed(parts.values()) for item in own.items())
    first = dict(sorted(every, key=lambda item: item[1]["n"]))  # of the lines with the most questions at each depth
    depths = sorted(first, key=lambda depth: int(depth) if depth.isdecimal() else math.inf)
    known = sum(depth.isdecimal() for depth in depths)
    drawn = []

    def draw_line(values: list[float], label: str, offset: float = 0, **style: Any) -> None:
        # Depths are evenly spaced, and questions of unknown depth stand apart at the end.
        places = [place + offset for place in range(len(values))]
        drawn.extend(axes.plot(places[:known], values[:known], label=label, **style))
        if known < len(values):
            axes.plot(places[known:], values[known:], **style)

    for index, (name, own) in enumerate(parts.items()):
        label, colour, marker = lines[name]
        offset = 0.25 * ((index + 0.5) / len(parts) - 0.5)  # so that the intervals do not hide each other
        accuracies = [own[depth]["accuracy"] if depth in own else math.nan for depth in depths]
        draw_line(accuracies, label, offset, color=colour, marker=marker, ms=4)
        for place, depth in enumerate(depths):
            if depth in own and (bar := _bar(own[depth])):
                axes.vlines(place + offset, *bar, color=colour, linewidth=1)

    best = [best_baseline(first[depth]) for depth in depths]
    if any(best):
        scores = [baseline[1] if baseline else math.nan for baseline in best]
        draw_line(scores, "best shortcut baseline\nat each depth", color="C3", linestyle="--", marker="x")
    chance = 1 / results[0].get("labels", label_count(results[0]))
    drawn.append(axes.axhline(chance, color="grey", linestyle=":", linewidth=1, label="chance"))

    name = results[0]["dataset"] if len({result["dataset"] for result in results}) == 1 else _family(results[0])
    sources = {result["source"] for result in results}
    details = [results[0]["split"]] if results[0]["split"] else []
    details += [f"source: {sources.pop()}"] if len(sources) == 1 else []
    details += ["sentences shuffled"] if results[0].get("shuffled") else []
    axes.set_title(printable(f"{name} ({'; '.join(details)})" if details else name), fontsize="medium")
    ticks = range(0, len(depths), math.ceil(len(depths) / _MOST_TICKS))
    axes.set_xticks(ticks, [f"{depths[place]}\n{first[depths[place]]['n']:,}" for place in ticks], fontsize="small")
    spread = "\nor standard deviation over seeds" * any(result.get("std") is not None for result in results)
    axes.set(xlabel="depth, and number of questions", ylabel=f"accuracy, with 95% interval{spread}")
    axes.set(xlim=(-0.5, len(depths) - 0.5), ylim=(min(chance - 0.1, axes.get_ylim()[0]), 1.02))
    axes.grid(axis="y", alpha=0.25)
    columns = 1 + len(parts) // 16
    axes.legend(handles=drawn, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small", ncols=columns)


def _bar(part: Result) -> list[float] | None:
    if (std := part.get("std")) is None:
        return part["interval"]
    return [part["accuracy"] - std, part["accuracy"] + std]
