"""A treatment or an encoding from outside the package is accepted, and safeguarded."""

import pytest
from disguise.shops import FLAGS, LONG, SALES, SHOP, TEA, read, round_trip, write

from ppdm_sql import InputError
from ppdm_sql.disguise import plain, stages, treatments
from ppdm_sql.disguise.parts import Encoding, Treatment
from ppdm_sql.store.section import Section


@pytest.fixture(autouse=True)
def toy(folder):
    treatments.register(Treatment("toy", plain.treat, adds_items=True))
    yield
    del treatments.TREATMENTS["toy"]


def test_a_registered_treatment_makes_a_release(workspace):
    assert round_trip(workspace, SHOP, treatment="Toy", **TEA).summary["treatment"] == "toy"
    with pytest.raises(InputError, match=r"one of .*toy, not 'tyo'"):
        workspace.load(SHOP).release(treatment="tyo", **TEA)


def test_its_properties_decide_the_layouts(workspace):
    with pytest.raises(InputError, match="toy needs the baskets or long layout"):
        workspace.load(FLAGS, layout="flags").release(treatment="toy", **TEA)


def test_its_properties_decide_which_columns_may_leave(workspace):
    header, *lines = read(SALES)
    named = write("in.csv", [[*header, "name"], *([*x, f"Best {x[1].lower()}"] for x in lines)])
    sales = workspace.load(named, **LONG)
    sales.release(treatment="delete", keep="name", dry_run=True, **TEA)
    with pytest.raises(InputError, match="describes the item"):
        sales.release(treatment="toy", keep="name", dry_run=True, **TEA)


def test_a_registered_encoding_is_applied_and_undone(workspace, monkeypatch):
    def mirrored(section, rows):
        cells = [(row, cells[::-1]) for row, cells in rows.table.rows()]
        return rows.holding(rows.engine.put({"row": "BIGINT", "cells": "VARCHAR[]"}, cells))

    mirror = Encoding("mirror", lambda rows, job: Section("mirror"), mirrored, mirrored)
    monkeypatch.setattr(stages, "ENCODINGS", [*stages.ENCODINGS, mirror])
    round_trip(workspace, SHOP, treatment="delete", **TEA)
    assert sum(a == b[::-1] != b for a, b in zip(read(SHOP), read("out.csv"), strict=True)) > 10
