"""A release's or a verification's summary, for people."""

from collections.abc import Iterator, Mapping
from typing import Any

from ppdm_sql.mining.evidence import EVIDENT, LEAST_IN_SLICE
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.layouts import LAYOUTS
from ppdm_sql.model.options.hiding import ASSOCIATION, FULL, THRESHOLDS

Summary = Mapping[str, Any]

_MOST_PATTERNS, _MOST_CATEGORIES = 50, 3


def describe(summary: Summary) -> list[str]:
    """Lines of text. Labels in them are as the data has them, control characters included."""
    parts = [
        part(summary) for part in (_verdict, _patterns, _views, _cost, _edits, _amounts, _contents)
    ]
    parts.append(iter(summary["notes"]))
    paragraphs = [lines for part in parts if (lines := list(part))]
    return [line for paragraph in paragraphs for line in ("", *paragraph)][1:]


def percent(share: float) -> str:
    """
    >>> percent(0.00123456), percent(1)
    ('0.123%', '100%')
    """
    return f"{100 * share:.3g}%"


def amount_change(figures: Summary) -> str:
    """
    >>> amount_change({"before": 2000.0, "change": -12.5})
    '-12.50 of 2,000 (-0.625%)'
    """
    before, change = figures["before"], figures["change"]
    share = f" ({'+' * (change > 0)}{percent(change / abs(before))})" if before else ""
    return f"{'+' * (change > 0)}{amount(change)} of {amount(before)}{share}"


def amount(number: float) -> str:
    """
    >>> amount(1234.0), amount(1234.5), amount(0.004)
    ('1,234', '1,234.50', '0.004')
    """
    return f"{number:.2g}" if abs(number) < 0.005 else f"{number:,.2f}".removesuffix(".00")


def why_unchanged(summary: Summary) -> str:
    """The sentences for a request to hide that needed no edit."""
    data = counted(summary["baskets"], units(summary)[0])
    if (patterns := summary["patterns"]) and summary["depth"] == ASSOCIATION:
        subject = "the pattern's items" if len(patterns) == 1 else "the items of each pattern"
        most = max(pattern["after"]["evidence"] or 0 for pattern in patterns)
        reason = f"{subject} meet no more than by chance in the {data} (evidence {most:z.1f})"
    elif patterns:
        commonest = max(patterns, key=lambda pattern: pattern["after"]["count"])
        after, name = commonest["after"], commonest["pattern"]
        subject = "the pattern is" if len(patterns) == 1 else f"all {len(patterns):,} patterns are"
        name = name if len(patterns) == 1 else f"The commonest, {name},"
        reason = (
            f"{subject} hidden already{_terms(summary)}. {name} is in {after['count']:,} of {data}"
        )
        if after["confidence"]:
            reason += f", with a confidence of {percent(after['confidence'])}"
    else:
        reason = f"no pattern that you asked to hide can be mined from the {data}{_terms(summary)}"
    if summary["lines_before"] <= summary["baskets_before"]:
        reason += ". The baskets hold one item each or fewer, so check how the data was read"
    return f"Hiding changed nothing: {reason}."


def units(summary: Summary) -> tuple[str, str]:
    """What the data's owner calls a basket and a line."""
    layout = LAYOUTS.get(summary.get("layout", ""))
    return ("row", "cell") if layout and layout.one_value_per_column else ("basket", "line")


def _terms(summary: Summary) -> str:
    if not summary["min_count"]:
        return ""
    support = counted(summary["min_count"], units(summary)[0])
    if summary["min_support"]:
        support = f"{percent(summary['min_support'])} ({support})"
    terms = [f"support {support}"]
    if summary["min_confidence"] is not None:
        terms.append(f"confidence {percent(summary['min_confidence'])}")
    if summary.get("depth") != ASSOCIATION:
        terms.append(f"margin {percent(summary['margin'])}" if summary["margin"] else "no margin")
    return f" at {', '.join(terms)}"


def _verdict(summary: Summary) -> Iterator[str]:
    if summary.get("unchanged"):
        yield summary["unchanged"]
    if summary.get("dry_run"):
        yield f"Dry run on {summary['dataset']}: it would pass. Nothing was recorded or written."
    elif "dataset" in summary:
        yield f"Release {summary['name']} of {summary['dataset']} is verified."
    else:
        yield f"{summary['name']}: {'passed' if summary['passed'] else 'FAILED'}."
    if patterns := summary["patterns"]:
        total = counted(len(patterns), "sensitive pattern")
        exposed, depth = f"{summary['exposed']:,} of {total}", summary.get("depth")
        if earlier := summary.get("given_away"):
            yield f"Earlier releases gave away {len(earlier):,} of {total}. In what is new:"
        # A gap can be told from chance too, so where there is one the verdict claims less.
        has_gap = any(_is_gap(pattern["after"]) for pattern in patterns)
        seen = "can be seen above chance" if has_gap else "can be told from chance"
        if depth == ASSOCIATION:
            yield f"{exposed} {seen}."
        else:
            told = f"{seen}, or mined" if depth == FULL else "can be mined"
            yield f"{exposed} {told}{_terms(summary)}."
    yield from summary["faults"][:_MOST_PATTERNS]
    if summary.get("out"):
        yield f"Written to {summary['out']}."
    if summary.get("key"):
        yield f"The key is {summary['key']}. Keep it secret: it undoes the release."


def _patterns(summary: Summary) -> Iterator[str]:
    patterns = sorted(summary["patterns"], key=lambda pattern: not pattern["exposed"])
    for pattern in patterns[:_MOST_PATTERNS]:
        yield pattern["pattern"] + ("  (exposed)" if pattern["exposed"] else "")
        for moment in "before", "after":
            if measures := pattern[moment]:
                yield f"    {moment:7}{_measures(measures)}"
        if pattern["relatives"]:
            yield f"    can still be mined: {'; '.join(pattern['relatives'])}"
    if len(patterns) > _MOST_PATTERNS:
        yield f"... and {len(patterns) - _MOST_PATTERNS:,} more, which --json lists."
    hidden = [pattern for pattern in patterns if not pattern["exposed"]]
    if any(p.get("depth", THRESHOLDS) == THRESHOLDS and p["after"]["count"] for p in hidden):
        yield "A pattern comes back for anyone who mines as low as its 'after' figures."
    if any(pattern["after"].get("evidence") is not None for pattern in patterns):
        yield (
            f"Evidence is in standard deviations above chance. From {EVIDENT:g} it is plain to see."
        )
    yield from _gaps(hidden)
    if any(pattern["relatives"] for pattern in patterns):
        yield "To hide a rule's relatives too, hide its items with no arrow: --hide 'a, b'."


def _is_gap(measures: Summary | None) -> bool:
    return bool(measures and (measures.get("evidence") or 0) <= -EVIDENT)


def _gaps(patterns: list[Summary]) -> Iterator[str]:
    """A pattern that is now far rarer than chance points at itself too."""
    gaps = [p for p in patterns if _is_gap(p["after"]) and p["before"] and not _is_gap(p["before"])]
    if gaps:
        names = "; ".join(pattern["pattern"] for pattern in gaps[:_MOST_PATTERNS])
        yield f"Now rarer than chance, a gap that a recipient can notice: {names}."
    if any(pattern["depth"] != ASSOCIATION for pattern in gaps):
        yield "Chance alone would pass the thresholds. --depth association avoids such a gap."


def _measures(measures: Summary) -> str:
    text = f"count {measures['count']:,}, support {percent(measures['support'])}"
    if measures["confidence"] is not None:
        text += f", confidence {percent(measures['confidence'])}, lift {measures['lift']:.2f}"
    if measures.get("lift_by_size") is not None:
        text += f" ({measures['lift_by_size']:.2f} by size alone)"
    if measures.get("evidence") is not None:
        text += f", evidence {measures['evidence']:z.1f}"
    return text


def _views(summary: Summary) -> Iterator[str]:
    if views := summary.get("views"):
        yield "Also checked in these views, with the worst evidence in each:"
    for view in views or ():
        if view["evidence"] is None:
            yield f"    {view['view']}: no slice holds a secret {LEAST_IN_SLICE} times"
        else:
            where = "" if view["slice"] is None else f", in {view['slice'] or '(no value)'}"
            yield f"    {view['view']}: {view['evidence']:z.1f} for {view['pattern']}{where}"


def _cost(summary: Summary) -> Iterator[str]:
    if summary.get("depth") == ASSOCIATION and summary["itemsets_before"] is not None:
        chosen = ", which were chosen to suit the data" if summary.get("thresholds_chosen") else ""
        yield f"Other patterns were watched{_terms(summary)}{chosen}."
    for kind in "rules", "itemsets":
        if (before := summary[f"{kind}_before"]) is not None:
            lost, ghost = summary[f"lost_{kind}"], summary[f"ghost_{kind}"]
            yield f"{kind.capitalize()}: {lost:,} of {before:,} lost, {ghost:,} appeared."
    for fate, word in ("lost", "lost"), ("ghost", "appeared"):
        for pattern in summary.get(f"{fate}_examples", ()):
            yield f"    {word:9}{pattern}"


def edited_lines(summary: Summary) -> dict[str, int]:
    """How many lines were `removed`, `moved` and `added`, and the number they are `of`.

    A long table's lines are its rows, of which an item may have several in one basket.
    """
    removed, moved, added = (
        summary.get(name, 0) for name in ("items_removed", "lines_moved", "items_added")
    )
    layout = LAYOUTS.get(summary.get("layout", ""))
    if not (layout and layout.row_is_line and "rows" in summary):
        lines = summary["lines_before"]
        if layout and layout.one_value_per_column and "columns" in summary:
            lines = min(lines, summary["baskets_before"] * len(summary["columns"]))
        return {"removed": removed, "moved": moved, "added": added, "of": lines}
    # Rows are removed and added for other reasons too, and then only the items can be counted.
    if not (added or summary["baskets_added"] or summary["rows_changed"]):
        moved = summary["rows_added"] if moved else 0
        removed = summary["rows_removed"] - moved
    return {"removed": removed, "moved": moved, "added": added, "of": summary["rows"]}


def _edits(summary: Summary) -> Iterator[str]:
    basket, line = units(summary)
    if summary.get("baskets_changed"):
        lines = edited_lines(summary)
        ways = [way for way in ("removed", "moved", "added") if lines[way]] or ["removed"]
        done = [f"{way} {lines[way]:,}" for way in ways]
        done[0] += f" {'to' if ways[0] == 'added' else 'of'} {counted(lines['of'], line)}"
        changed = f"{summary['baskets_changed']:,} of {counted(summary['baskets_before'], basket)}"
        yield f"{' and '.join(done).capitalize()}, in {changed}."
    if summary.get("lines_moved") and not summary["items_removed"]:
        yield "Every item keeps its total."
    for column, customers in summary.get("customers_affected", {}).items():
        yield f"A line left or entered a basket of {counted(customers, 'customer')}, by {column}."
    if summary.get("baskets_added"):
        yield f"Added {counted(summary['baskets_added'], f'fake {basket}')}."
    if hit := summary.get("hardest_hit"):
        share, had = percent(hit["removed"] / hit["lines"]), counted(hit["lines"], line)
        yield f"Hardest hit: {hit['item']}, which lost {share} of its {had}."


def _amounts(summary: Summary) -> Iterator[str]:
    for one in summary.get("amounts", ()):
        same = f"no change in the total of {amount(one['before'])}"
        rest = "." if one["change"] or one["by_category"] else ", nor for any item."
        yield f"{one['column']}: {amount_change(one) if one['change'] else same}{rest}"
        for part in one["by_category"][:_MOST_CATEGORIES]:
            yield f"    {part['item']}: {amount_change(part)}"


def _contents(summary: Summary) -> Iterator[str]:
    if columns := summary.get("columns"):
        yield f"Columns released: {', '.join(columns)}."
    if columns := summary.get("pseudonymized"):
        yield f"Replaced by pseudonyms: {', '.join(columns)}."
    if columns := summary.get("left_behind"):
        yield f"Columns left behind: {', '.join(columns)}."
    if rows := summary.get("rows_left_behind"):
        yield f"{counted(rows, 'row')} without a basket id or an item stayed behind."
