"""What looks the same to a recipient is one item, and each line keeps its spelling."""

import gzip
from pathlib import Path

import pandas as pd
import pytest

import ppdm_sql
from ppdm_sql.model.labels import fold_label

ALIKE = [
    ("LUNCH BAG SUKI DESIGN", "LUNCH BAG SUKI  DESIGN "),
    ("whole milk", "whole\u00a0milk"),
    ("whole milk", "whole\tmilk\u200b"),
    ("tea", "\ufefft\u00adea"),
    ("tea 12", "\uff34\uff45\uff41\u3000\uff11\uff12"),
    ("kid's 7\" plate", "kid\u2019s 7\u201d plate"),
    ("t-shirt", "t\u2013shirt"),
    ("caf\u00e9", "CAFE\u200d\u0301"),
    ("13", "13.0"),
    ("Vitamin C", "VITAMIN \u0421"),
    ("\u0412\u043e\u0434\u0430", "\u0432\u043e\u0434a"),
    ("-4", "\u22124.00"),
    ("size=13", "size=13.0"),
]
COMPATIBLE = [("fig", "\ufb01g"), ("m2", "m\u00b2"), ("1 1/2", "1\u00bd")]
APART = [
    *[("007", "7"), ("1.10", "1.1"), ("007.0", "7"), ("v1.0", "v1"), ("10", "1.0")],
    *[("tea cup", "teacup"), ("cafe", "caf\u00e9"), ("102", "10\u00b2"), ("11/2", "1\u00bd")],
]
SECRET = {"min_count": 2, "margin": 0, "depth": "thresholds"}


def test_python_and_sql_fold_alike(workspace):
    for pairs, same in (ALIKE + COMPATIBLE, True), (APART, False):
        assert [fold_label(a) == fold_label(b) for a, b in pairs] == [same] * len(pairs)
    for label in (text for pair in ALIKE + APART[:-2] for text in pair):
        folded = workspace.engine.connection.execute("SELECT fold_label(?, false)", [label])
        assert folded.fetchone() == (fold_label(label),)


@pytest.mark.parametrize(("usual", "other"), [ALIKE[0], ALIKE[8]])
def test_a_secret_does_not_survive_under_another_spelling(workspace, tmp_path, usual, other):
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(f"jam,{usual}\n" * 3 + f"jam,{other}\n" * 3 + f"{other}\n{usual},\u200b\n")
    data = workspace.load(source, layout="baskets", separator=",")
    assert data.items == 2
    data.release(hide=[f"jam, {usual}"], **SECRET, out=out, key=tmp_path / "k")
    lines = out.read_text().splitlines()
    assert sum("jam" in line and "," in line for line in lines) < 2
    assert lines[-2] == other
    ppdm_sql.restore(out, key=tmp_path / "k", out=tmp_path / "back.csv")
    assert (tmp_path / "back.csv").read_bytes() == source.read_bytes()


def test_floats_match_in_ids_attributes_and_dimension_keys(workspace):
    lines = [("1", "5", "7", "2"), ("1.0", "6.0", "7.0", "2.0"), ("01", "5.0", "7.0", "2")]
    data = workspace.load(
        pd.DataFrame(lines, columns=["order", "item", "customer", "floor"]),
        basket="order",
        item="item",
        dimension=pd.DataFrame({"customer": [7], "sex": ["F"]}),
        on="customer",
        with_="sex,floor",
    )
    found = data.itemsets(min_count=1, max_length=1)
    counts = {items[0]: count for items, count in zip(found["items"], found["count"], strict=True)}
    assert counts == {"5": 2, "6.0": 1, "sex=F": 2, "floor=2": 2}
    assert (data.baskets, data.items, data.lines) == (2, 2, 3)


class TestStoredBeforeLabelsWereFolded:
    """0.3.0 stored `spelled.csv`, hid `tea cup, 13` in it, and sent `spelled-sent.csv`."""

    OLD = Path("fixtures/golden/2")

    @pytest.fixture(autouse=True)
    def stored(self, folder):
        content = gzip.decompress((self.OLD / "spelled.duckdb.gz").read_bytes())
        Path("ppdm.duckdb").write_bytes(content)

    def test_a_reader_sees_the_secret_and_changes_nothing(self, ppdm):
        before = Path("ppdm.duckdb").read_bytes()
        ppdm("verify", "sent", "--hide", "tea cup, 13", "--min-count", "4", code=1)
        assert Path("ppdm.duckdb").read_bytes() == before

    def test_its_release_exports_as_it_did_and_restores_whole(self, ppdm):
        ppdm("export", "sent", "--out", "o.csv", "--key", "k")
        assert Path("o.csv").read_text() == (self.OLD / "spelled-sent.csv").read_text()
        ppdm("restore", "o.csv", "--key", "k", "--out", "back.csv")
        assert Path("back.csv").read_text() == (self.OLD / "spelled.csv").read_text()

    def test_its_outsourced_release_keeps_5_and_5_0_apart(self, ppdm):
        ppdm("export", "ciphered", "--out", "o.csv", "--key", "k")
        ppdm("restore", "o.csv", "--key", "k", "--out", "back.csv")
        assert {"5,13", "5.0,13"} <= set(Path("back.csv").read_text().splitlines())

    def test_a_series_counts_what_the_sent_file_holds(self):
        sent = pd.read_csv(self.OLD / "spelled-sent.csv", dtype=str).dropna(subset=["id", "item"])
        held = set(zip(sent.id.map(fold_label), sent["item"].map(fold_label), strict=True))
        with ppdm_sql.Workspace() as workspace:
            lines = workspace.sql("FROM lines WHERE dataset = 'sent' AND item NOT LIKE 'sex=%'")
            assert sorted(zip(lines.basket, lines["item"].map(fold_label), strict=True)) == sorted(
                held
            )
            again = workspace["spelled"].release(hide=["jam, rye"], **SECRET)
        assert again.sent_before == ["sent"]
        assert any("cannot be taken back" in note for note in again.notes)
