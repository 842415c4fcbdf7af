"""Accuracy against depth, drawn from the report of `ima evaluate`."""

import math
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from deduction.errors import InputError
from ima.files import check_writable, replacing
from ima.report import best_baseline
from ima.terminal import printable

FORMATS = ("png", "svg", "pdf")

_COLUMNS = 2
_MOST_TICKS = 12
# Names are the user's, so a "$" in one is a dollar sign, whatever their matplotlibrc says.
_PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False}

Result = dict[str, Any]


def check_plot_file(path: str) -> None:
    """Refuse a plot that could not be drawn, before the work that it would show."""
    if not find_spec("matplotlib"):
        raise InputError("--plot needs the matplotlib package; install this project's `plots` extra")
    if _format(path) not in FORMATS:
        raise InputError(f"--plot {path}: unknown kind of picture; end the name in .{', .'.join(FORMATS)}")
    check_writable(path)


def write_depth_plot(report: dict[str, Any], path: str) -> None:
    from matplotlib import rc_context

    with rc_context(_PLAIN_TEXT), replacing(path) as temporary:
        depth_figure(report).savefig(temporary, format=_format(path), dpi=150, bbox_inches="tight")


def depth_figure(report: dict[str, Any]) -> Any:
    from matplotlib.figure import Figure  # not pyplot, which looks for a display

    panels = _panels(report["results"])
    columns, rows = min(_COLUMNS, len(panels)), math.ceil(len(panels) / _COLUMNS)
    figure = Figure(figsize=(7.5 * columns, 4.2 * rows), layout="constrained")
    figure.suptitle(printable(f"{report['model']}\nembeddings: {report['embeddings']}"), fontsize="medium")
    for position, results in enumerate(panels, 1):
        _draw(figure.add_subplot(rows, columns, position), results)
    return figure


def _format(path: str) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def _panels(results: list[Result]) -> list[list[Result]]:
    """A panel for each dataset. Configs that share no depth, such as deep_rules:depth5 and depth10, share a panel."""

    def fits(result: Result, other: Result) -> bool:
        same_family = result["dataset"].partition(":")[0] == other["dataset"].partition(":")[0]
        overlap = result["by_depth"].keys() & other["by_depth"].keys()
        in_one_sweep = result["dataset"] == other["dataset"] and result["num_iterations"] != other["num_iterations"]
        return same_family and result["source"] == other["source"] and (in_one_sweep or not overlap)

    panels: list[list[Result]] = []
    for result in results:
        panel = next((panel for panel in panels if all(fits(result, other) for other in panel)), None)
        if panel is None:
            panels.append([result])
        else:
            panel.append(result)
    return panels


def _draw(axes: Any, results: list[Result]) -> None:
    from matplotlib import colormaps

    lines: dict[int | None, dict[str, Result]] = {}
    for result in results:
        lines.setdefault(result["num_iterations"], {}).update(result["by_depth"])
    first = next(iter(lines.values()))
    depths = sorted(first, key=lambda depth: int(depth) if depth.isdecimal() else math.inf)
    known = sum(depth.isdecimal() for depth in depths)

    def draw_line(values: list[float], label: str, offset: float = 0, **style: Any) -> None:
        # Depths are evenly spaced, and questions of unknown depth stand apart at the end.
        places = [place + offset for place in range(len(values))]
        axes.plot(places[:known], values[:known], label=label, **style)
        if known < len(values):
            axes.plot(places[known:], values[known:], **style)

    for index, (iterations, by_depth) in enumerate(lines.items()):
        colour = colormaps["viridis"](0.85 * index / (len(lines) - 1)) if len(lines) > 1 else "C0"
        offset = 0.25 * ((index + 0.5) / len(lines) - 0.5)  # so that the intervals do not hide each other
        label = f"{iterations} iteration{'s' * (iterations > 1)}" if iterations else "model"
        draw_line([by_depth[depth]["accuracy"] for depth in depths], label, offset, color=colour, marker="o", ms=4)
        for place, depth in enumerate(depths):
            if interval := by_depth[depth]["interval"]:
                axes.vlines(place + offset, *interval, color=colour, linewidth=1)

    best = [best_baseline(first[depth]) for depth in depths]
    if any(best):
        scores = [baseline[1] if baseline else math.nan for baseline in best]
        draw_line(scores, "best shortcut baseline\nat each depth", color="C3", linestyle="--", marker="x")
    axes.axhline(0.5, color="grey", linestyle=":", linewidth=1, label="chance")

    names = list(dict.fromkeys(result["dataset"] for result in results))
    name = names[0] if len(names) == 1 else names[0].partition(":")[0]
    details = [results[0]["split"], f"source: {results[0]['source']}", results[0]["shuffled"] and "sentences shuffled"]
    axes.set_title(printable(f"{name} ({'; '.join(filter(None, details))})"), fontsize="medium")
    ticks = range(0, len(depths), math.ceil(len(depths) / _MOST_TICKS))
    axes.set_xticks(ticks, [f"{depths[place]}\n{first[depths[place]]['n']:,}" for place in ticks], fontsize="small")
    axes.set(xlabel="depth, and number of questions", ylabel="accuracy, with 95% interval")
    axes.set(xlim=(-0.5, len(depths) - 0.5), ylim=(min(0.4, axes.get_ylim()[0]), 1.02))
    axes.grid(axis="y", alpha=0.25)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small", ncols=1 + len(lines) // 16)
