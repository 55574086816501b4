"""Which baskets a constraint is counted in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ppdm_sql.editing.draft import Draft, Edits
from ppdm_sql.engine import Table
from ppdm_sql.hiding.constraints import Constraint
from ppdm_sql.mining.evidence import Contrast, Sizes, Strata
from ppdm_sql.mining.strata import Counter
from ppdm_sql.store.star import Facts, Star
from ppdm_sql.store.vocabulary import Vocabulary


class Population(ABC):
    """Baskets that a recipient can count together. Only `facts` has no default."""

    where = ""
    """Follows "can be mined" in a fault, such as " from the merged files"."""
    goes_first = False
    """Whether it is planned before the whole file."""
    is_mined = False
    """Whether `--hide-item`, `--hide-where` and `--hide-all` pick further patterns in it."""

    name = ""
    """Set if the summary lists it among the views that were checked."""
    slices: Table | None = None
    """(basket, value), if evidence is judged in each slice by itself."""
    customers: Table | None = None
    """(basket, customer), if evidence is judged with each customer's baskets as one."""

    @abstractmethod
    def facts(self, draft: Draft) -> Facts:
        """Its lines with the draft's edits made, under the draft's basket keys."""

    def read_back(self, released: Star, planned: Draft | None) -> Facts:
        """Its lines in a file. `planned` is the draft that the file was written from, if any."""
        return self.facts(Draft.of(released))

    def counter(self, facts: Facts, sizes: Sizes) -> Counter:
        return Counter.of(facts, sizes)

    def strata(self, contrasts: Sequence[Contrast], facts: Facts, sizes: Sizes) -> list[Strata]:
        counter = self.counter(facts, sizes)
        return counter.slices(contrasts, self.slices) if self.slices else counter.whole(contrasts)

    def vocabulary(self, own: Vocabulary) -> Vocabulary:
        """The data's items, and after them any that only this population has."""
        return own

    def constraints(self, secrets: Sequence[Constraint]) -> list[Constraint]:
        """What must hold here, given what must be hidden in the whole file."""
        return [one if one.population is self else replace(one, population=self) for one in secrets]

    def frozen(self, draft: Draft, victims: Sequence[int]) -> Table:
        """(basket), local: those in which an edit of the victims is forbidden or useless."""
        return draft.local.put({"basket": "BIGINT"}, [])

    def effective(self, edits: Edits, draft: Draft, victims: Sequence[int]) -> Edits:
        """The edits of the draft that change its counts as a method meant these to."""
        return edits

    def spared(self, draft: Draft) -> Table | None:
        """(basket), local: those that the whole file's plan leaves alone if it can."""
        return None


class WholeFile(Population):
    is_mined = True

    def facts(self, draft: Draft) -> Facts:
        return draft.facts

    def read_back(self, released: Star, planned: Draft | None) -> Facts:
        return released.facts


WHOLE_FILE = WholeFile()

Supplier = Callable[[Star], Iterable[Population]]
"""Gives the further populations of a draft's base, or of a file that is checked."""
