"""Bringing data sets that an earlier version stored under today's rules for labels and ids.

Their rows stay as they are, so their releases still export and restore. The star is made again, and
each release's edits are translated, so that a series counts on what its files really hold.
"""

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.model.feedback import notice, progress
from ppdm_sql.store import datasets, releases, results
from ppdm_sql.store.datasets import KEYING, DatasetRecord
from ppdm_sql.store.star import Star
from ppdm_sql.store.tables import append, forget, owned


def rekey_all(engine: LocalEngine) -> None:
    """Each data set has a transaction of its own, so an interrupted run goes on where it ended."""
    for (id,) in engine.rows("store/rekeying:outdated", keying=KEYING):
        (record,) = datasets.versions(engine, None, id)
        progress(f"Updating {record.name}")
        if record.remote:
            # Its star is made at each load, and its edits find their baskets by id.
            with engine.transaction():
                engine.run("store/rekeying:respell_edits", dataset=id)
                engine.run("store/rekeying:mark", dataset=id, keying=KEYING)
        else:
            _rekey(engine, record, datasets.read(engine, record).star)


def _rekey(engine: LocalEngine, record: DatasetRecord, star: Star) -> None:
    new, fields = datasets.star_tables(star), datasets.star_fields(star)
    old = {name: owned(engine, name, dataset=record.id) for name in new}
    differs = any(
        engine.rows("store/rekeying:difference", old=old[name], new=new[name])
        for name in ("store.items", "store.spellings", "store.baskets")
    )
    with engine.transaction():
        if differs:
            _translate_edits(engine, record, star, old)
            for name, table in new.items():
                forget(engine, name, dataset=record.id)
                append(engine, name, table, dataset=record.id)
            results.forget_mining(engine, record.name)
        engine.run("store/rekeying:recount", dataset=record.id, **fields)
    if differs and any(release.dataset == record.id for release in releases.records(engine)):
        notice(
            f"{record.name} is counted anew, since labels and ids that look alike are now the "
            "same. A secret may have survived under a second spelling: check its releases with "
            "ppdm verify."
        )


def _translate_edits(
    engine: LocalEngine, record: DatasetRecord, star: Star, old: dict[str, Table]
) -> None:
    vocabulary = star.vocabulary
    # A key that now finds its row in the dimension goes by the name that it has there.
    named = {s.strip(): key for s, key in star.spellings.rows() if key not in vocabulary.followers}
    labels = engine.put(
        {"item": "INTEGER", "was": "VARCHAR", "label": "VARCHAR"},
        [
            (item, label, vocabulary.label(key))
            for item, label, _ in old["store.items"].rows()
            if (key := vocabulary.find(label) or named.get(label))
        ],
    )
    baskets = engine.make(
        "store/rekeying:new_baskets",
        old=old["store.baskets"],
        new=star.ids,
        by_id=star.rows.schema.layout.row_is_line,
    )
    for release in releases.records(engine):
        if release.dataset == record.id:
            edits = engine.make(
                "store/rekeying:translated_edits",
                edits=releases.secret_table(engine, release, "edits"),
                facts=old["store.facts"],
                baskets=baskets,
                labels=labels,
            )
            forget(engine, "vault.edits", release=release.id)
            append(engine, "vault.edits", edits, release=release.id)
            results.forget_mining(engine, release.name)
