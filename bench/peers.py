"""The other tools' side of the benchmark, and our API's: `peers.py JOB ARGUMENTS...`.

A job that is timed from inside prints its seconds as the last line.
"""

import gzip
import math
import random
import sys
import time
from pathlib import Path
from typing import Any


def read(path: str) -> list[list[str]]:
    separator = "," if ".csv" in Path(path).suffixes else None
    with (gzip.open if path.endswith(".gz") else open)(path, "rt") as file:
        return [basket for line in file if (basket := line.rstrip("\r\n").split(separator))]


def pyfim(path: str, support: str, out: str) -> None:
    """Parses, mines and writes what `ppdm itemsets --format csv` writes, though unsorted."""
    import csv

    import fim

    baskets = read(path)
    total, least = len(baskets), math.ceil(float(support) * len(baskets))
    # pyfim omits an item that is in every basket; an empty basket prevents that.
    found = fim.fpgrowth([*baskets, []], supp=-least, report="a")
    with Path(out).open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["items", "count", "support"])
        writer.writerows((", ".join(sorted(items)), n, n / total) for items, n in found)


def frame(path: str) -> Any:
    import pandas as pd

    lines = [(n, item.strip()) for n, basket in enumerate(read(path)) for item in basket]
    return pd.DataFrame(lines, columns=["basket", "item"])


def mlxtend_rules(path: str, support: str, confidence: str) -> None:
    """From the long frame, through the sparse one-hot frame that mlxtend needs."""
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    long = frame(path)
    start = time.perf_counter()
    baskets = long.groupby("basket")["item"].agg(list).tolist()
    encoder = TransactionEncoder().fit(baskets)
    matrix = encoder.transform(baskets, sparse=True)
    one_hot = pd.DataFrame.sparse.from_spmatrix(matrix, columns=encoder.columns_)
    itemsets = fpgrowth(one_hot, min_support=float(support), use_colnames=True)
    rules = association_rules(itemsets, len(baskets), min_threshold=float(confidence))
    print(len(rules), time.perf_counter() - start, sep="\n")


def ppdm_rules(path: str, support: str, confidence: str) -> None:
    from ppdm_sql import Workspace

    long = frame(path)
    start = time.perf_counter()
    with Workspace() as workspace:
        data = workspace.load(long, basket="basket", item="item")
        rules = data.rules(min_support=support, min_confidence=confidence)
    print(len(rules), time.perf_counter() - start, sep="\n")


def ppdm_release(path: str, hide_file: str, support: str, confidence: str, depth: str) -> None:
    from ppdm_sql import Workspace

    long = frame(path)
    start = time.perf_counter()
    with Workspace() as workspace:
        data = workspace.load(long, basket="basket", item="item")
        options = {"min_support": support, "min_confidence": confidence, "margin": 0}
        data.release(hide_file=hide_file, depth=depth, **options).to_frame()
    print(time.perf_counter() - start)


def long_copy(path: str, out: str) -> None:
    long = frame(path)
    long.to_parquet(out) if out.endswith(".parquet") else long.to_csv(out, index=False)


def block(out: str, baskets: str, items: str, percent: str) -> None:
    """Random baskets, of which so many in a hundred also hold the same first items."""
    chance, shared = random.Random(1), range(1, int(items) + 1)
    with Path(out).open("w") as file:
        for number in range(int(baskets)):
            own = sorted(chance.sample(range(20, 200), 4))
            print(*(shared if number % 100 < int(percent) else ()), *own, file=file)


def amounts(out: str) -> None:
    """A million rows of four skewed amounts that go together."""
    import numpy as np

    chance = np.random.default_rng(1)
    logs = 0.6 * chance.normal(size=(10**6, 1)) + 0.5 * chance.normal(size=(10**6, 4))
    np.savetxt(
        out, np.exp(logs) * [30000, 5000, 900, 200], "%d", ",", header="a,b,c,d", comments=""
    )


def supplier_files(shared: str, out: str) -> None:
    """The Complete Journey: its year, two months, two dimensions and the secrets for each."""
    import duckdb

    sys.path.append(shared)
    import supplier

    supplier.prepare(folder := Path(out))
    products = duckdb.read_parquet(str(folder / "products.parquet"))
    products.write_parquet(str(folder / "range.parquet"))
    categories = products.select(
        "product_id, regexp_replace(range, '^\\S+ ', '') AS product_category"
    )
    categories.write_parquet(str(folder / "product_category.parquet"))
    sales = duckdb.read_parquet(str(folder / "sales.parquet"))
    for month, weeks in ("january", "1 AND 5"), ("february", "6 AND 9"):
        sales.filter(f"week BETWEEN {weeks}").write_parquet(str(folder / f"{month}.parquet"))
    (folder / "range.txt").write_text(Path(shared, "strong/supplier.txt").read_text())
    pairs = (
        ("SOUP", "CRACKERS/MISC BKD FD"),
        ("DRY NOODLES/PASTA", "PASTA SAUCE"),
        ("COLD CEREAL", "FLUID MILK PRODUCTS"),
    )
    rules = (f"product_category={a} => product_category={b}\n" for a, b in pairs)
    (folder / "product_category.txt").write_text("".join(rules))


def supplier_fhsar(shared: str, folder: str, jar: str) -> None:
    sys.path.append(shared)
    import supplier

    pairs = supplier.read_pairs(Path(folder, "range.txt"))
    print(supplier.time_fhsar(Path(folder), pairs, Path(jar)))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
