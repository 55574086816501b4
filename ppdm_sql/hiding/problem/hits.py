"""Which moves there are, and which itemsets each would lower, as bitmaps of the basket groups."""

import numpy as np

from ppdm_sql.engine import Table
from ppdm_sql.hiding.problem.affected import Affected
from ppdm_sql.hiding.problem.unpack import Columns
from ppdm_sql.mining import bitmaps


class Hits:
    def __init__(self, affected: Affected, item_bitmaps: Table) -> None:
        self._numbers, self._items, self._members = bitmaps.members_of(affected.indexed)
        self._words = bitmaps.dense(item_bitmaps, self._items)
        # A last row, which stays empty, is for the filling of the members.
        self._moves = np.zeros((len(self._items) + 1, self._words.shape[1]), np.int64)
        held = bitmaps.holders(self._words, self._members[: len(affected.secrets)])
        for secret, holders in zip(affected.secrets, held, strict=True):
            self._moves[np.searchsorted(self._items, secret.victims)] |= holders
        is_bystander = np.isin(self._items, affected.bystanders)
        self._moves[:-1][is_bystander] = self._words[is_bystander]
        sizes = np.bitwise_count(self._moves).astype(np.int64)
        self._first_move = sizes.cumsum().reshape(sizes.shape) - sizes
        is_victim = sizes.sum(axis=1) > 0
        self._victims = np.sort(np.where(is_victim[self._members], self._members, -1))

    def moves(self) -> Columns:
        """(item, block, word): the groups that an item may be taken from. A set bit is a move."""
        item, block = np.nonzero(self._moves)
        return {"item": self._items[item], "block": block, "word": self._moves[item, block]}

    def totals(self) -> Columns:
        """(number, hits)"""
        hits = np.zeros(len(self._numbers), np.int64)
        for places, held in bitmaps.in_batches(self._words, self._members):
            hits[places] = np.bitwise_count(self._hit(places, held)).sum(
                axis=(1, 2), dtype=np.int64
            )
        return {"number": self._numbers, "hits": hits}

    def listed(self, last: int) -> Columns:
        """(number, block, word, moves, first_move), in order, for the itemsets up to a number.

        `word` has the groups in which one of the `moves` lowers the itemset.
        """
        parts = [np.zeros((4, 0), np.int64)]
        members = self._members[: np.searchsorted(self._numbers, last, "right")]
        for places, held in bitmaps.in_batches(self._words, members):
            hit = self._hit(places, held)
            row, position, block = np.nonzero(hit)
            item = self._victims[places[row], position - hit.shape[1]]
            parts.append(np.stack([places[row], block, item, hit[row, position, block]]))
        place, block, item, word = np.concatenate(parts, axis=1)
        order = np.argsort(place * self._words.shape[1] + block, kind="stable")
        place, block, item, word = (column[order] for column in (place, block, item, word))
        return {
            "number": self._numbers[place],
            "block": block,
            "word": word,
            "moves": self._moves[item, block],
            "first_move": self._first_move[item, block],
        }

    def _hit(self, places: bitmaps.Ints, held: bitmaps.Ints) -> bitmaps.Ints:
        """By [itemset, victim, block]. The victims are the last columns of `_victims`."""
        victims = self._victims[places]
        hit: bitmaps.Ints = self._moves[victims[:, (victims >= 0).any(axis=0)]] & held[:, None]
        return hit
