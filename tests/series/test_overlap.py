"""Extracts that share baskets are found and matched, however their ids are spelled."""

import random

import pytest
from series.sending import POLICY, baskets, exposed, part

from ppdm_sql import InputError, PolicyError
from ppdm_sql.series.overlap import Overlap, fingerprints
from ppdm_sql.store.vocabulary import Vocabulary


@pytest.fixture
def overlap(workspace):
    """Of two {id: letters}. Ids that are None stand for a file without any."""
    engine = workspace.engine
    items = engine.put(
        {"item": "INTEGER", "label": "VARCHAR", "role": "VARCHAR"},
        [(ord(letter), letter, "item") for letter in "abcdefgz"],
    )

    def prints(data, has_ids):
        ids = engine.put({"basket": "BIGINT", "id": "VARCHAR"}, enumerate(map(str, data)))
        lines = [(n, ord(item)) for n, basket in enumerate(data.values()) for item in basket]
        table = engine.put({"basket": "BIGINT", "item": "INTEGER"}, lines)
        return fingerprints(ids if has_ids else None, table, items)

    return lambda one, other, ids=True: Overlap.of(prints(one, ids), prints(other, ids))


@pytest.mark.parametrize(
    "spellings",
    [
        ["100000", "000100000", "100000.0", "1E+05", "1.00e5", "100,000", "'100000", '="100000"'],
        ["2024-01-05", "2024/1/5", "2024-01-05 00:00:00", "2024-01-05T00:00:00"],
        ["C12\x1f007", "c12 \x1f7"],
        ["0", "000", "0.0"],
    ],
)
def test_spellings_of_one_id(workspace, spellings):
    others = ["10000", "100000.5", "2024-05-01", "C012\x1f7", "9" * 40, "0" + "9" * 41]
    engine = workspace.engine
    ids = engine.put({"basket": "BIGINT", "id": "VARCHAR"}, enumerate(spellings + others))
    lines = engine.put({"basket": "BIGINT", "item": "INTEGER"}, [(n, 1) for n, _ in ids.rows()])
    items = Vocabulary(("a",), ("item",)).table(engine)
    plain = [id for _, id, _ in sorted(fingerprints(ids, lines, items).rows())]
    assert len(set(plain[: len(spellings)])) == 1
    assert len(set(plain)) == 1 + len(others)


def test_a_few_shared_baskets_are_found_by_id_and_more_by_content(overlap):
    data = baskets(600)
    assert overlap(part(data, 0, 300), part(data, 295, 600)) == Overlap(by_id=True)
    assert overlap(part(data, 0, 300), part(data, 270, 600), ids=False) == Overlap(by_content=True)
    renumbered = dict(enumerate(part(data, 270, 600).values(), 1000))
    assert overlap(part(data, 0, 300), renumbered) == Overlap(by_content=True)
    assert overlap(data, dict(reversed(data.items()))).is_whole


@pytest.mark.parametrize("seed", range(2, 6))
def test_unrelated_data_with_the_same_ids_shares_nothing(overlap, seed):
    one, other = baskets(400), baskets(random.Random(seed).randint(50, 900), seed)
    assert overlap(one, other) == Overlap(reuses_ids=True)
    assert overlap(one, other, ids=False) == Overlap()


@pytest.mark.parametrize("with_ids", [False, True])
@pytest.mark.slow
def test_overlapping_extracts_under_other_names_are_one_series(send, with_ids):
    data = baskets()
    _, first = send(part(data, 0, 160), with_ids, name="jan")
    release, second = send(part(data, 60, 240), with_ids, name="feb", method="maxfia")
    assert release.sent_before == ["jan-release-1"]
    assert exposed(first, second) == 0
    assert not send(baskets(100, seed=2), with_ids, name="other")[0].notes


@pytest.mark.slow
@pytest.mark.parametrize("spell", ["{:06}".format, lambda id: f"{id % 12 + 1}/{id // 12}/24"])
def test_respelled_ids_are_matched(send, spell):
    data = baskets(160)
    _, first = send(data, True, name="jan", spell=spell)
    _, second = send(part(data, 20, 160), True, name="feb", method="maxfia")
    assert exposed(second) == exposed(first, second) == 0
    assert all(second[id] <= first[id] for id in second)


def test_ids_that_a_spreadsheet_rounded_are_refused(send):
    data = baskets(60)
    send(data, True, spell=lambda id: str(123456000000 + 300_000 * id))
    with pytest.raises(PolicyError, match=r"rounded by a spreadsheet, such as 1\.23456E\+11"):
        send(data, True, spell=lambda id: f"{123456000000 + 300_000 * id:.5E}")


def test_verify_matches_respelled_ids_or_refuses(workspace, tmp_path):
    for name, spell in ("a", str), ("b", "{:06}".format), ("c", "n{}".format):
        rows = [f"{spell(id)},{item}\n" for id, items in baskets(80).items() for item in items]
        (tmp_path / f"{name}.csv").write_text("".join(["id,item\n", *rows]))
    options = {"basket": "id", "item": "item", **POLICY}
    assert workspace.verify(tmp_path / "a.csv", tmp_path / "b.csv", **options).baskets == 80
    with pytest.raises(InputError, match="same baskets under different ids"):
        workspace.verify(tmp_path / "a.csv", tmp_path / "c.csv", **options)
