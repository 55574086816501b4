"""The four ways in which rows hold baskets. Other code asks a layout's properties, not its name."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Layout:
    name: ClassVar[str]
    """As `--layout` takes it and as stored formats hold it."""

    has_columns = True
    """Otherwise a row is a list of items, of any length."""
    row_is_line = False
    """A row is one item of a basket, and a basket is all the rows with its id."""
    cell_is_label = False
    """A cell spells out its item, so any label can be written without a new column or value."""
    column_is_item = False
    """Each item has a column, whose cells say present or absent."""
    one_value_per_column = False
    """Items are `column=value`. A row describes a person or case, and has no room for more."""
    has_unmined_columns = False
    """Columns such as a date or a price may stand beside the items without being mined."""
    keeps_empty_baskets = False
    """A basket that loses its last item still has a row, and is still counted."""
    can_withhold_cell = False
    """An absent item has a cell too, so a mark there can stand for present or absent."""

    def __str__(self) -> str:
        return self.name

    @property
    def row_is_basket(self) -> bool:
        return not self.row_is_line

    @property
    def can_add_items(self) -> bool:
        return not self.one_value_per_column

    @property
    def unit(self) -> str:
        """What messages call the rows that are about one person."""
        return "basket" if self.row_is_line else "row"

    def holds(self, column: str, label: str) -> bool:
        """Whether the item with this label can stand in this item column."""
        return True


class Baskets(Layout):
    name = "baskets"
    has_columns = False
    cell_is_label = True


class Long(Layout):
    name = "long"
    row_is_line = True
    cell_is_label = True
    has_unmined_columns = True


class Flags(Layout):
    name = "flags"
    column_is_item = True
    has_unmined_columns = True
    keeps_empty_baskets = True
    can_withhold_cell = True

    def holds(self, column: str, label: str) -> bool:
        return label == column


class Tabular(Layout):
    name = "table"
    one_value_per_column = True
    keeps_empty_baskets = True
    can_withhold_cell = True

    def holds(self, column: str, label: str) -> bool:
        return label.startswith(f"{column}=")


BASKETS, LONG, FLAGS, TABLE = Baskets(), Long(), Flags(), Tabular()
LAYOUTS = {layout.name: layout for layout in (BASKETS, LONG, FLAGS, TABLE)}
