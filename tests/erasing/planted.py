"""Seeded shops and tables with planted associations, as frames in each layout."""

import random
from collections import Counter

import oracle
import pandas as pd

ITEMS = [f"i{n}" for n in range(14)]
SECRETS = ("i0 => i1", "i2, i3 => i4", "i1, i5", "i6 => i0, i7", "i8, i9, i10")
LOAD = {
    "baskets": {},
    "long": {"basket": "receipt", "item": "item"},
    "flags": {"layout": "flags"},
    "table": {"layout": "table"},
}


def shop(seed, secrets, size=300):
    """Baskets of very different lengths, of which an eighth also hold each secret."""
    chance = random.Random(seed)
    baskets = [set(chance.sample(ITEMS, chance.choice([1, 2, 2, 3, 5]))) for _ in range(size)]
    for secret in secrets:
        for basket in chance.sample(baskets, size // 8):
            basket.update(*oracle.sides(secret))
    return [sorted(basket) for basket in baskets]


def people(seed, size=300):
    """A table in which `a` goes with `b`, and `c` with `d`."""
    chance, rows = random.Random(seed), []
    for _ in range(size):
        a, c = chance.choice("pqr"), chance.choice("stuv")
        b = a if chance.random() < 0.5 else chance.choice("pqrw")
        d = c if chance.random() < 0.4 else chance.choice("stuv")
        rows.append({"a": a, "b": b, "c": c, "d": d, "e": chance.choice("xy")})
    return pd.DataFrame(rows)


def sales(baskets, seed=0):
    """A long table. Every line has a price of its own, so that it can be followed."""
    chance, lines = random.Random(seed), []
    for number, basket in enumerate(baskets):
        day = f"2024-03-{1 + number * 20 // len(baskets):02}"
        store, customer = f"s{chance.randrange(2)}", f"c{chance.randrange(len(baskets) // 2)}"
        lines += [(1000 + number, item, store, customer, day) for item in basket]
    frame = pd.DataFrame(lines, columns=["receipt", "item", "store", "customer", "day"])
    return frame.assign(price=chance.sample(range(100, 10**5), len(frame)))


def laid_out(baskets, layout):
    if layout == "long":
        return sales(baskets)[["receipt", "item"]]
    if layout == "flags":
        return pd.DataFrame([{item: int(item in basket) for item in ITEMS} for basket in baskets])
    return baskets


def baskets_of(frame, layout, key="receipt"):
    """What a recipient reads from a frame."""
    if layout == "long":
        return frame.groupby(key)["item"].agg(set).tolist()
    if layout == "baskets":
        return [set(basket) for basket in frame.iloc[:, 0]]
    rows = frame.to_dict("records")
    if layout == "flags":
        return [{item for item, flag in row.items() if flag == 1} for row in rows]
    return [{f"{k}={v}" for k, v in row.items() if pd.notna(v)} for row in rows]


def totals(baskets):
    return Counter(item for basket in baskets for item in basket)
