"""The report's figures. Each is the address of an embedded image, or None with nothing to show."""

import base64
import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from math import cos, sin, tau
from typing import Any, ParamSpec

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from ppdm_sql.evaluate.report.evidence import Evidence, Found
from ppdm_sql.mining.evidence import EVIDENT
from ppdm_sql.release.summary import Summary, percent, units

P = ParamSpec("P")

# These stay apart for readers who cannot tell red from green.
COLOURS = {"kept": "#9aa5b1", "lost": "#d55e00", "ghost": "#cc79a7", "hidden": "#0072b2"}
_MOST_PATTERNS, _LONGEST_LABEL = 30, 52
_COLUMN = re.compile(r"(?:^|(?<=, )|(?<==> ))[\w +.-]+=(?!>)")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ppdm",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def _image(draw: Callable[P, Figure | None]) -> Callable[P, str | None]:
    @wraps(draw)
    def embedded(*args: P.args, **kwargs: P.kwargs) -> str | None:
        with rc_context(_STYLE), warnings.catch_warnings():
            # Text stays text in the image, so the browser's fonts draw what ours lacks.
            warnings.filterwarnings("ignore", "Glyph")
            if (figure := draw(*args, **kwargs)) is None:
                return None
            figure.savefig(svg := io.BytesIO(), format="svg", dpi=150, metadata={"Date": None})
        return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()

    return embedded


def _figure(height: float) -> Figure:
    return Figure(figsize=(10, height), layout="constrained")


def _short(label: str, most: int = _LONGEST_LABEL) -> str:
    """Long labels often differ only after their column's name, so that goes first.

    >>> _short("category=tea, 7 => category=jam", 20)
    'tea, 7 => jam'
    """
    text = "".join(character if character.isprintable() else " " for character in label)
    text = text if len(text) <= most else _COLUMN.sub("", text)
    return text if len(text) <= most else text[: most - 1] + "\u2026"


def _as_percent(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: percent(share)))
    axis.set_minor_formatter(NullFormatter())


def _before_and_after(axes: Axes, shown: Sequence[Summary], measure: str) -> list[int]:
    """Draws the patterns that have the measure, and gives their places."""
    places = [n for n, pattern in enumerate(shown) if pattern["after"][measure] is not None]
    before, after = ([shown[n][when][measure] for n in places] for when in ("before", "after"))
    axes.hlines(places, before, after, color=COLOURS["kept"], linewidth=1)
    axes.scatter(before, places, color="white", edgecolor="#52606d", zorder=3, label="before")
    axes.scatter(after, places, color=COLOURS["hidden"], zorder=4, label="after")
    axes.set_yticks(range(len(shown)), [_short(pattern["pattern"]) for pattern in shown])
    axes.set(xlabel=measure, ylim=(len(shown) - 0.4, -0.6))
    return places


@_image
def secrets(summary: Summary) -> Figure | None:
    measured = [one for one in summary["patterns"] if one["after"].get("evidence") is not None]
    if not (shown := measured[:_MOST_PATTERNS]):
        return None
    figure = _figure(1.3 + 0.27 * len(shown))
    axes = figure.subplots()
    axes.axvspan(-EVIDENT, EVIDENT, color="#e6f4ea", label="could be chance")
    axes.axvline(EVIDENT, color="black", linewidth=0.8, linestyle="--", label="plain to see")
    axes.axvline(-EVIDENT, color="black", linewidth=0.8, linestyle=":", label="a visible gap")
    _before_and_after(axes, shown, "evidence")
    axes.set_xlabel("evidence, in standard deviations above chance")
    figure.legend(loc="outside upper center", ncols=5)
    return figure


@_image
def patterns(summary: Summary) -> Figure | None:
    """Only those that are to lie under thresholds."""
    bounded = [one for one in summary["patterns"] if one["below_count"] is not None]
    if not (shown := bounded[:_MOST_PATTERNS]):
        return None
    figure = _figure(1.3 + 0.27 * len(shown))
    panels = [("support", summary["min_count"] / max(1, summary["baskets"]))]
    if any(pattern["antecedent"] for pattern in shown):
        panels.append(("confidence", summary["min_confidence"]))
    all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (measure, threshold) in zip(all_axes, panels, strict=True):
        axes.axvline(threshold, color="black", linewidth=0.8, linestyle="--", label="threshold")
        places = _before_and_after(axes, shown, measure)
        limits = [
            shown[n]["below_count"] / max(1, summary["baskets"])
            if measure == "support"
            else shown[n]["below_confidence"] or 0
            for n in places
        ]
        axes.scatter(
            limits, places, marker="|", s=130, color="black", zorder=5, label="with margin"
        )
        axes.set_xlim(0, None)
        _as_percent(axes.xaxis)
    figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


@_image
def rules(summary: Summary, evidence: Evidence) -> Figure | None:
    hidden = [p["before"] for p in summary["patterns"] if p["antecedent"] and p["before"]["count"]]
    points = evidence.points | {"hidden": [(p["support"], p["confidence"]) for p in hidden]}
    if not evidence.points:
        return None
    figure = _figure(4.6)
    axes = figure.subplots()
    for fate, marker in zip(COLOURS, "ovsD", strict=True):
        spots = points.get(fate, [])
        crowded = len(spots) > 500
        axes.scatter(
            [support for support, _ in spots],
            [confidence for _, confidence in spots],
            s=7 if crowded else 26,
            marker=marker,
            color=COLOURS[fate],
            linewidths=0,
            rasterized=crowded,
            label=fate,
        )
    axes.axvline(summary["min_count"] / summary["baskets"], color="black", lw=0.8, linestyle="--")
    axes.axhline(summary["min_confidence"], color="black", lw=0.8, linestyle="--")
    axes.set(xlabel="support", ylabel="confidence")
    if axes.dataLim.x1 > 10 * axes.dataLim.x0:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    _as_percent(axes.xaxis)
    _as_percent(axes.yaxis)
    figure.legend(loc="outside upper center", ncols=4)
    return figure


@_image
def neighbourhoods(evidence: Evidence) -> Figure | None:
    if not (panels := evidence.neighbourhoods):
        return None
    rows = (len(panels) + 1) // 2
    figure = _figure(3.4 * rows + 0.3)
    grid = figure.subplots(rows, min(2, len(panels)), squeeze=False).flat
    for number, axes in enumerate(grid):
        axes.set_axis_off()
        if number < len(panels):
            _graph(axes, panels[number])
    keys = [grid[0].scatter([], [], color=colour, label=fate) for fate, colour in COLOURS.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=4)
    return figure


def _graph(axes: Axes, found: Sequence[Found]) -> None:
    """Items on an outer ring, and each rule on an inner one, from its left side to its right."""

    def ring(place: float, places: int, radius: float) -> tuple[float, float]:
        return 1.5 * radius * cos(tau * place / places), radius * sin(tau * place / places)

    labels = list(dict.fromkeys(item for rule in found for item in rule.pattern.items))
    plate = {"boxstyle": "round", "facecolor": "white", "edgecolor": "#52606d"}
    # Neighbours stand at two distances, so that their plates do not overlap.
    plates = {
        label: axes.text(
            *ring(n, len(labels), 1.15 - 0.2 * (n % 2)), _short(label, 24), ha="center", bbox=plate
        )
        for n, label in enumerate(labels)
    }
    hidden, *others = found
    others.sort(
        key=lambda rule: sum(map(labels.index, rule.pattern.items)) / len(rule.pattern.items)
    )
    spots = [(0.0, 0.0), *(ring(n + 0.4, len(others), 0.48) for n in range(len(others)))]
    for rule, spot in zip([hidden, *others], spots, strict=True):
        colour, width = COLOURS[rule.fate], 2 if rule is hidden else 0.8
        axes.scatter(*spot, s=45 * width + 20, color=colour, zorder=3)
        for item in rule.pattern.items:
            style = "-" if item in rule.pattern.antecedent else "-|>"
            line = {"arrowstyle": style, "color": colour, "lw": width, "shrinkB": 16}
            axes.annotate("", plates[item].get_position(), spot, arrowprops=line, zorder=2)
    axes.set(xlim=(-2.3, 2.3), ylim=(-1.3, 1.35))
    axes.set_title(_short(str(hidden.pattern), 60), fontweight="bold", fontsize=9)


@_image
def items(summary: Summary, evidence: Evidence) -> Figure | None:
    if not evidence.items:
        return None
    labels, before, after = zip(*evidence.items, strict=True)
    figure, rows = _figure(1.1 + 0.3 * len(labels)), range(len(labels))
    axes = figure.subplots()
    axes.barh([n - 0.19 for n in rows], before, 0.38, color=COLOURS["kept"], label="before")
    axes.barh([n + 0.19 for n in rows], after, 0.38, color=COLOURS["hidden"], label="after")
    for row, old, new in zip(rows, before, after, strict=True):
        text = f"\u2002{old:,} to {new:,} ({'+' * (new > old)}{percent(new / old - 1)})"
        axes.text(max(old, new), row, text, va="center")
    axes.set_yticks(rows, [_short(label) for label in labels])
    axes.set(
        xlabel=f"{units(summary)[0]}s",
        xlim=(0, 1.3 * max(*before, *after)),
        ylim=(len(labels) - 0.4, -0.6),
    )
    figure.legend(loc="outside upper center", ncols=2)
    return figure


@_image
def classes(summary: Summary) -> Figure | None:
    if not (people := summary.get("anonymity")) or not people["class_sizes"]:
        return None
    losses = people["column_loss"] or {}
    figure = _figure(max(3.0, 1 + 0.3 * len(losses)))
    left, *right = figure.subplots(1, 2 if losses else 1, squeeze=False)[0]
    sizes, counts = zip(*people["class_sizes"], strict=True)
    left.vlines(sizes, 0, counts, color=COLOURS["hidden"], linewidth=3)
    left.axvline(people["k"] - 0.5, color="black", linewidth=0.8, linestyle="--")
    left.set(
        xlabel=f"{people['unit']}s in a class".replace("persons", "people"),
        ylabel="classes",
        ylim=(0, None),
    )
    for axis in left.xaxis, left.yaxis:
        axis.set_major_locator(MaxNLocator(integer=True))
    for axes in right:
        axes.barh(range(len(losses)), list(losses.values()), color=COLOURS["lost"])
        axes.set_yticks(range(len(losses)), [_short(column) for column in losses])
        axes.set(xlabel="detail lost", xlim=(0, None))
        axes.invert_yaxis()
        _as_percent(axes.xaxis)
    return figure


@_image
def methods(records: Sequence[Mapping[str, Any]]) -> Figure | None:
    sweeps: dict[str, list[Mapping[str, Any]]] = {}
    for row in records:
        if row["reason"] is None:
            terms = [f"count {row['min_count']:,}"] if row["min_count"] else []
            for name in "support", "confidence":
                terms += [f"{name} {percent(share)}"] if (share := row[f"min_{name}"]) else []
            sweeps.setdefault(", ".join(terms), []).append(row)
    if not sweeps:
        return None
    figure = _figure(sum(1.1 + 0.24 * len(rows) for rows in sweeps.values()))
    grid = figure.subplots(len(sweeps), 3, sharey="row", squeeze=False)
    for (cost, edits, time), (title, rows) in zip(grid, sweeps.items(), strict=True):
        names = [row["method"] for row in rows]
        lost, ghost = ([row[fate] or 0 for row in rows] for fate in ("lost", "ghost"))
        cost.barh(names, lost, color=COLOURS["lost"], label="lost")
        cost.barh(names, ghost, left=lost, color=COLOURS["ghost"], label="ghost")
        edits.barh(names, [row["items_changed"] for row in rows], color=COLOURS["hidden"])
        time.barh(names, [row["seconds"] for row in rows], color=COLOURS["kept"])
        cost.set(xlabel="side effects")
        edits.set(xlabel="items changed", title=title)
        time.set(xlabel="seconds")
        cost.invert_yaxis()
    grid[0][0].legend()
    return figure
