"""The command that scores a table, and a release beside its original."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ppdm_sql.cli.app import Call, DataArgument, Json, command
from ppdm_sql.cli.console import say_summary
from ppdm_sql.model.options.commands import LOAD

_SCORES = {
    "accuracy": "Linear SVM accuracy",
    "baseline": "Commonest class",
    "cluster_error": "k-means error",
}
_LARGEST_WEIGHTS = 10


@command(LOAD, example="ppdm explore people.csv --layout table --target income")
def explore(
    call: Call,
    data: DataArgument,
    target: Annotated[str, typer.Option(metavar="COL", help="The column to predict.")],
    test: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score on this file, not on ten folds.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure how well a column can be predicted and clustered, before and after a release."""
    found = call.workspace().data(data, **call.options).explore(target, test)
    say_summary(found, _lines(found), as_json)


def _lines(found: Mapping[str, Any]) -> Iterator[str]:
    sides = {name: found[name] for name in ("original", "release") if found[name]}
    first, figures = found["original"], sides.values()
    how = f"{first['folds']}-fold cross-validation" if first["folds"] else "the test file"
    yield f"Predicting {found['target']}, scored by {how}."
    yield from _aligned(
        ["", *sides],
        ["Rows", *(f"{side['rows']:,}" for side in figures)],
        *([title, *(f"{side[name]:.1%}" for side in figures)] for name, title in _SCORES.items()),
        ["SVM kappa", *("-" if s["kappa"] is None else f"{s['kappa']:.3f}" for s in figures)],
    )
    for name, side in sides.items():
        yield from _models(name, side)
    yield from _aligned(
        ["Information gain (bits)", *sides],
        *(
            [column, *(f"{side['information_gain'][column]:.4f}" for side in figures)]
            for column in first["information_gain"]
        ),
    )


def _models(name: str, side: Mapping[str, Any]) -> Iterator[str]:
    yield from _aligned(
        [f"True \\ predicted ({name})", *side["classes"], "precision", "recall"],
        *(
            [
                label,
                *(f"{count:,}" for count in row),
                *(f"{side[score][label]:.1%}" for score in ("precision", "recall")),
            ]
            for label, row in zip(side["classes"], side["confusion"], strict=True)
        ),
    )
    for label, weights in side["weights"].items():
        largest = list(weights.items())[:_LARGEST_WEIGHTS]
        yield from _aligned(
            [f"Largest SVM weights for {label} ({name})", "weight"],
            *([feature, f"{weight:+.3f}"] for feature, weight in largest),
        )
    clusters = side["centroids"]
    yield from _aligned(
        [f"Cluster centroids ({name})", *(one["class"] for one in clusters)],
        ["Rows", *(f"{one['rows']:,}" for one in clusters)],
        *(
            [column, *(_cell(one["centre"][column]) for one in clusters)]
            for column in clusters[0]["centre"]
        ),
    )


def _cell(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:,.2f}"


def _aligned(*rows: Sequence[str]) -> Iterator[str]:
    """A blank line, then the rows with their titles to the left and their figures to the right."""
    title_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    yield ""
    for title, *cells in rows:
        yield "  ".join([title.ljust(title_width), *map(str.rjust, cells, widths)])
