"""Brute force over sets of labels, sharing no code with the product."""

from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import ceil

from hypothesis import strategies as st


def subsets(items, sizes):
    return (frozenset(chosen) for size in sizes for chosen in combinations(sorted(items), size))


def frequent(baskets, support):
    """{itemset: count}. Pass only the baskets that a reader of the file would count."""
    counts = Counter(s for b in baskets for s in subsets(set(b), range(1, len(set(b)) + 1)))
    least = ceil(Fraction(support) * len(baskets))
    return {itemset: count for itemset, count in counts.items() if count >= least}


def strong(counts, confidence):
    """{(antecedent, consequent)}"""
    return {
        (left, whole - left)
        for whole, count in counts.items()
        for left in subsets(whole, range(1, len(whole)))
        if count >= Fraction(confidence) * counts[left]
    }


def sides(pattern):
    """`a, b => c` as (antecedent, consequent); an itemset has an empty antecedent."""
    left, _, right = pattern.rpartition(" => ")
    return tuple(frozenset(filter(None, side.split(", "))) for side in (left, right))


def score(original, released, patterns, support, confidence=None):
    """The fields of a release's summary, counted again."""
    secrets = set(map(sides, patterns))
    itemsets = {right for left, right in secrets if not left}
    before, after = frequent(original, support), frequent(released, support)
    doomed = {whole for whole in before if any(secret <= whole for secret in itemsets)}
    result = {
        "exposed": len(itemsets & after.keys()),
        "lost_itemsets": len(before.keys() - doomed - after.keys()),
        "ghost_itemsets": len(after.keys() - before.keys()),
        "lost_rules": None,
        "ghost_rules": None,
    }
    if confidence is not None:
        old, new = strong(before, confidence), strong(after, confidence)
        result["exposed"] += len(secrets & new)
        result["lost_rules"] = sum(a | c not in doomed for a, c in old - secrets - new)
        result["ghost_rules"] = len(new - old)
    return result


SIZE_BANDS = (2, 3, 4, 6, 9, 14, 22, 35, 55, 90, 140, 220, 350, 550, 900, 1400, 2200)


def evidence(baskets, pattern, by_size=True):
    """A rule's Mantel-Haenszel statistic, or an itemset's greatest of one item against the rest."""
    left, right = sides(pattern)
    if not left:
        rules = (f"{item} => {', '.join(right - {item})}" for item in right)
        return max(evidence(baskets, rule, by_size) for rule in rules)
    bands = {}
    for basket in map(set, baskets):
        band = bisect_right(SIZE_BANDS, len(basket - left - right)) if by_size else 0
        bands.setdefault(band, []).append((left <= basket, right <= basket))
    groups = [[]]
    for band in sorted(bands):
        groups[-1] += bands[band]
        if (False, False) in bands[band]:
            groups.append([])
    excess = variance = 0
    for flags in filter(None, groups):
        n, (a, c) = max(len(flags), 2), map(sum, zip(*flags, strict=True))
        excess += flags.count((True, True)) - a * c / n
        variance += a * c * (n - a) * (n - c) / (n * n * (n - 1))
    return excess / max(variance, 1) ** 0.5


def read_baskets(path, separator=","):
    return [line.split(separator) for line in path.read_text(encoding="utf-8").splitlines()]


ITEMS = st.sampled_from("abcdef")
BASKETS = st.lists(st.lists(ITEMS, min_size=1, max_size=6), min_size=3, max_size=25)
SUPPORTS = st.sampled_from(["1/10", "1/5", "1/3", "1/2"])
CONFIDENCES = st.sampled_from(["1/4", "1/2", "2/3", "1"])


@st.composite
def patterns_in(draw, baskets, rules=True, itemsets=True):
    """One to three patterns, each taken from a basket."""
    patterns = []
    for _ in range(draw(st.integers(1, 3))):
        items = draw(st.permutations(sorted(set(draw(st.sampled_from(baskets))))))
        items = items[: draw(st.integers(2, 3))]
        cut = draw(st.integers(0 if itemsets else min(1, len(items) - 1), len(items) - 1)) * rules
        patterns.append(" => ".join(", ".join(s) for s in (items[:cut], items[cut:]) if s))
    return patterns
