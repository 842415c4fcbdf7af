"""Accuracy against depth, drawn from the results of `ima evaluate` or `ima compare`."""

import math
import re
from collections.abc import Callable
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deduction.errors import InputError
from ima.evaluation.outputs import PLOT_CREATOR
from ima.evaluation.report import best_baseline, label_count
from ima.support.files import replacing
from ima.support.terminal import printable

_ENDINGS = (".png", ".svg", ".pdf")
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


def check_plot_file(path: str | None) -> None:
    """Refuse a plot that could not be drawn, before the work that it would show."""
    if path and not find_spec("matplotlib"):
        raise InputError("--plot needs the matplotlib package; install this project's `plots` extra")
    if path and not path.lower().endswith(_ENDINGS):
        raise InputError(f"--plot {path}: unknown kind of picture; end the name in {', '.join(_ENDINGS)}")


def write_figure(draw: Callable[[], Any], path: str | Path) -> None:
    from matplotlib import rc_context

    with rc_context(_PLAIN_TEXT), replacing(path) as temporary:
        kind = str(path).rpartition(".")[2].lower()
        draw().savefig(temporary, format=kind, dpi=150, bbox_inches="tight", metadata={"Creator": PLOT_CREATOR})


def depth_figure(report: dict[str, Any]) -> Any:
    """One model, with a line for each number of iterations."""
    from matplotlib import colormaps

    counts = list(dict.fromkeys(result["num_iterations"] for result in report["results"]))
    colours = colormaps["viridis"](np.linspace(0, 0.85, len(counts))) if counts[1:] else ["C0"]
    labels = (f"{count} iteration{'s' * (count > 1)}" if count else "model" for count in counts)
    lines = dict(zip(counts, map(_Line, labels, colours), strict=True))
    figure = _figure(report["results"], "num_iterations", lines)
    figure.suptitle(printable(f"{report['model']}\nembeddings: {report['embeddings']}"), fontsize="medium")
    return figure


def comparison_figure(results: list[Result]) -> Any:
    """A line for each model."""
    notes = {each["model"]: f"\n({each['limit']:,} questions of each set)" for each in results if each["limit"]}
    names = dict.fromkeys(result["model"] for result in results)
    labels = (printable(name) + notes.get(name, "") for name in names)
    return _figure(
        results, "model", dict(zip(names, map(_Line, labels, cycle(_COLOURS), cycle(_MARKERS)), strict=True))
    )


def _figure(results: list[Result], key: str, lines: dict[Any, _Line]) -> Any:
    from matplotlib import rc_context
    from matplotlib.figure import Figure  # not pyplot, which looks for a display

    panels = _panels(results)
    columns, rows = min(_COLUMNS, len(panels)), math.ceil(len(panels) / _COLUMNS)
    legend = 0.07 * max(0, *(len(text) - 22 for line in lines.values() for text in line.label.split("\n")))
    with rc_context(_PLAIN_TEXT):
        figure = Figure(figsize=((7.5 + min(legend, 6)) * columns, 4.2 * rows), layout="constrained")
        for position, panel in enumerate(panels, 1):
            _draw(figure.add_subplot(rows, columns, position), panel, key, lines)
    return figure


def _family(result: Result) -> str:
    """deep_rules for deep_rules:depth5, and depthN.jsonl for depth5.jsonl."""
    name, colon, _ = result["dataset"].partition(":")
    return name if colon else re.sub(r"\d+", "N", name)


def _panels(results: list[Result]) -> list[list[Result]]:
    """A panel for each dataset. Those of a family that share no depth, such as depth5 and depth10, share a panel."""

    def fits(result: Result, other: Result) -> bool:
        kinds = {(_family(each), each["source"] == "generated") for each in (result, other)}
        is_another_line = any(result.get(key) != other.get(key) for key in ("model", "num_iterations"))
        in_one_sweep = result["dataset"] == other["dataset"] and is_another_line
        return len(kinds) == 1 and (in_one_sweep or not result["by_depth"].keys() & other["by_depth"].keys())

    panels: list[list[Result]] = [[]]  # the last stays empty, and takes what fits no other
    for result in results:
        next(panel for panel in panels if all(fits(result, other) for other in panel)).append(result)
        panels += [[]] if panels[-1] else []
    return panels[:-1]


def _draw(axes: Any, results: list[Result], key: str, lines: dict[Any, _Line]) -> None:
    by_line: dict[Any, dict[str, Result]] = {}
    for result in results:
        by_line.setdefault(result[key], {}).update(result["by_depth"])
    every = (item for by_depth in reversed(by_line.values()) for item in by_depth.items())
    largest = dict(sorted(every, key=lambda item: item[1]["n"]))  # the part with the most questions at each depth
    depths = sorted(largest, key=lambda depth: int(depth) if depth.isdecimal() else math.inf)
    known = sum(depth.isdecimal() for depth in depths)

    def draw_line(values: list[float], label: str, offset: float = 0, **style: Any) -> None:
        # Depths are evenly spaced, and questions of unknown depth stand apart at the end.
        places = np.arange(len(values)) + offset
        drawn.extend(axes.plot(places[:known], values[:known], label=label, **style))
        if known < len(values):
            axes.plot(places[known:], values[known:], **style)

    drawn: list[Any] = []
    for index, (name, parts) in enumerate(by_line.items()):
        line, offset = lines[name], 0.25 * ((index + 0.5) / len(by_line) - 0.5)  # so that no interval hides another
        accuracies = [parts[depth]["accuracy"] if depth in parts else math.nan for depth in depths]
        draw_line(accuracies, line.label, offset, color=line.colour, marker=line.marker, ms=4)
        for depth, part in parts.items():
            bar = part["interval"] if (std := part.get("std")) is None else part["accuracy"] + np.array([-std, std])
            if bar is not None:
                axes.vlines(depths.index(depth) + offset, *bar, color=line.colour, linewidth=1)
    if any(best := [best_baseline(largest[depth]) for depth in depths]):
        scores = [baseline[1] if baseline else math.nan for baseline in best]
        draw_line(scores, "best shortcut baseline\nat each depth", color="C3", linestyle="--", marker="x")
    chance = 1 / results[0].get("labels", label_count(results[0]))
    drawn.append(axes.axhline(chance, color="grey", linestyle=":", linewidth=1, label="chance"))

    axes.set_title(_title(results), fontsize="medium")
    ticks = range(0, len(depths), math.ceil(len(depths) / _MOST_TICKS))
    axes.set_xticks(ticks, [f"{depths[place]}\n{largest[depths[place]]['n']:,}" for place in ticks], fontsize="small")
    spread = "\nor standard deviation over seeds" if any(result.get("std") is not None for result in results) else ""
    axes.set(xlabel="depth, and number of questions", ylabel=f"accuracy, with 95% interval{spread}")
    axes.set(xlim=(-0.5, len(depths) - 0.5), ylim=(min(chance - 0.1, axes.get_ylim()[0]), 1.02))
    axes.grid(axis="y", alpha=0.25)
    columns = 1 + len(by_line) // 16
    axes.legend(handles=drawn, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small", ncols=columns)


def _title(results: list[Result]) -> str:
    first = results[0]
    name = first["dataset"] if all(result["dataset"] == first["dataset"] for result in results) else _family(first)
    source = f"source: {first['source']}" if all(result["source"] == first["source"] for result in results) else ""
    details = "; ".join(filter(None, [first["split"], source, first.get("shuffled") and "sentences shuffled"]))
    return printable(f"{name} ({details})" if details else name)
