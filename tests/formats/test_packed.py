"""Packed rows behave as the same rows do in lists."""

import pytest
from formats.file_helpers import ENGINE, cells, read, written
from hypothesis import given, settings
from hypothesis import strategies as st

from ppdm_sql import InputError, PolicyError
from ppdm_sql.editing import overlay
from ppdm_sql.formats.files import delimited
from ppdm_sql.formats.packed import Packed, are_equal, pack
from ppdm_sql.formats.rows import ROW_COLUMNS, Rows
from ppdm_sql.model.layouts import BASKETS
from ppdm_sql.model.schema import SourceSchema

PLAIN = {"layout": "baskets", "header": False, "skip_first": 0}
OVERLAY = {"row": "BIGINT", "anchor": "BIGINT", "cells": "VARCHAR[]"}


def packed(baskets, separator=","):
    table = pack(ENGINE.put(ROW_COLUMNS, list(enumerate(baskets, 1))), separator).store()
    return Rows(SourceSchema(BASKETS, style={"type": "text", "separator": separator}), table)


def in_lists(rows):
    return rows.holding(ENGINE.put(ROW_COLUMNS, rows.table.rows()))


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.sampled_from(",;|^]\\\u00a7"),
    st.lists(st.lists(st.text("ab\u00e9\U0001f600\t\x1f\u00a0\u3000", max_size=2), max_size=4)),
)
def test_a_file_reads_as_its_filled_cells(tmp_path, separator, lines):
    lines = [["x", "y"], *lines]
    path = tmp_path / "in.txt"
    path.write_text("".join(separator.join(line) + "\n" for line in lines), encoding="utf-8")
    rows = read(path, separator=separator, **PLAIN)
    filled = [[cell for cell in line if cell.strip()] for line in lines]
    assert isinstance(rows.table, Packed)
    assert cells(rows) == list(filter(None, filled))
    assert rows.digest == in_lists(rows).digest


labels = st.text('ab ,;"\n\ufeff', min_size=1, max_size=3).filter(str.strip)


@pytest.mark.slow
@settings(max_examples=20)
@given(st.dictionaries(st.integers(1, 5), st.none() | st.lists(labels, min_size=1, max_size=3)))
def test_edits_are_laid_written_and_undone_alike(tmp_path, changes):
    source = packed([["a", "b"], ["c"], ["a", "d;e"]])
    edits = [(row, min(row, 3), new) for row, new in changes.items() if row <= 3 or new]
    top = ENGINE.put(OVERLAY, edits)
    edited, expected = overlay.lay(source, top), overlay.lay(in_lists(source), top)
    assert cells(edited) == cells(expected)
    assert edited.digest == edited.fresh_digest() == expected.fresh_digest()
    out = tmp_path / "out.csv"
    assert written(edited, out).read_bytes() == written(expected, out).read_bytes()
    assert cells(overlay.undo(overlay.record(source, top), edited)) == cells(source)


@pytest.mark.parametrize(
    "other",
    [[["c"], ["a", "b"]], [["b", "a"], ["c"]], [["a"], ["b", "c"]], [["a", "b"]], [["ab"], ["c"]]],
)
def test_other_rows_do_not_match(other):
    rows = packed([["a", "b"], ["c"]])
    assert are_equal(rows.table, packed(cells(rows)).table)
    assert rows.matches(packed(cells(rows), ";")) and rows.matches(in_lists(rows))
    assert not rows.matches(packed(other))
    # DuckDB's own hash takes these two for the same.
    assert not packed([["aaaaaaacbbbbbbba"]]).matches(packed([["aaaaaaazbbbbbbbf"]]))
    assert not packed([["a;b"]]).matches(packed([["a", "b"]], ";"))


def test_a_file_that_was_written_wrongly_is_not_released(workspace, folder, monkeypatch):
    def last_line_first(path, *others):
        write_lines(path, *others)
        *lines, last = path.read_text().splitlines(keepends=True)
        path.write_text("".join([last, *lines]))

    write_lines = delimited.write_lines
    monkeypatch.setattr(delimited, "write_lines", last_line_first)
    shop = workspace.load("fixtures/golden/shop.csv")
    assert shop.record.separator == ","
    with pytest.raises(PolicyError, match="does not read back"):
        shop.release(hide=["tea, jam"], min_support="15%", out="out.csv")
    assert not (folder / "out.csv").exists()


def test_the_limit_on_a_basket_counts_items_and_not_characters(tmp_path, monkeypatch):
    monkeypatch.setattr("ppdm_sql.formats.files.baskets.LARGEST_BASKET", 3)
    (path := tmp_path / "in.csv").write_text("apples,,,pears,plums\n")
    assert cells(read(path, **PLAIN)) == [["apples", "pears", "plums"]]
    path.write_text("a,b,c,d\n")
    with pytest.raises(InputError, match="a basket of 4 items"):
        read(path, **PLAIN)
