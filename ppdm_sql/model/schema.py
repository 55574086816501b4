"""What the cells of a data set's rows mean, and how its file looked."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.labels import fold
from ppdm_sql.model.layouts import LAYOUTS, Layout
from ppdm_sql.model.style import Style

# A flag cell says "present" when, trimmed and in lower case, it is one of these.
PRESENT = ("1", "1.0", "t", "true", "y", "yes", "x")


@dataclass(frozen=True)
class SourceSchema:
    """Describes rows of text cells. In `baskets` each cell is an item and there are no columns."""

    layout: Layout
    columns: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    """Each column's SQL type in the source, for writers of typed formats."""
    basket: tuple[str, ...] = ()
    """The columns that identify a basket. Without any, a row is a basket."""
    items: tuple[str, ...] = ()
    """`long`: the item column. `flags`: the flag columns. `table`: the columns that are mined."""
    attributes: tuple[str, ...] = ()
    """Columns mined as `column=value` beside the items, and never edited to hide a pattern."""
    flags: Mapping[str, tuple[str, str | None]] = field(default_factory=dict)
    """How each flag column spells present and absent."""
    missing: str | None = None
    """The text that stands for no value, as NULL and blank cells always do."""
    blocked: str | None = None
    """The mark of a cell whose value is withheld. It is read as absent."""
    case_sensitive: bool = False
    style: Style = field(default_factory=lambda: Style())
    """JSON that only `formats` reads: separator, header, padding and the like."""
    unread: tuple[str, ...] = ()
    """`flags`: columns that could not be read as flags and yet may hold items. They never leave."""
    notations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """What --date-format and --decimal say, by column. "" stands for every column."""

    @property
    def item_column(self) -> str | None:
        """The one column that holds the items, where a row is a line."""
        return self.items[0] if self.layout.row_is_line and self.items else None

    @property
    def value_columns(self) -> tuple[str, ...]:
        """The item columns that are mined as `column=value`."""
        return self.items if self.layout.one_value_per_column else ()

    @property
    def hidden_columns(self) -> tuple[str, ...]:
        """The columns that a workbook hides. They are mined or released only when named."""
        return tuple(name for name in self.columns if name in self.style.get("hidden", ()))

    @property
    def source_files(self) -> list[Path]:
        """The files that were read behind the source's own name. No output may replace one."""
        return list(map(Path, self.style.get("files", ())))

    def missing_codes(self, column: str) -> list[str]:
        """The cells that SPSS or Stata declares to be no value in this column, such as 99."""
        variable = self.style.get("variables", {}).get(column)
        return variable["missing"] if variable else []

    def column(self, name: str) -> str:
        """The column that the user means by `name`."""
        if name in self.columns:
            return name
        matches = [column for column in self.columns if fold(column) == fold(name)]
        if len(matches) == 1:
            return matches[0]
        if not self.columns:
            raise InputError(f"There is no column {name!r}: a basket file has no columns.")
        hint = suggestion(name, self.columns) or f" The columns are {', '.join(self.columns)}."
        raise InputError(f"There is no column {name!r}.{hint}")

    @property
    def basket_positions(self) -> list[int]:
        return [self.position(column) for column in self.basket]

    def position(self, name: str) -> int:
        """The column's place in `cells`, from 1 as SQL counts."""
        return self.columns.index(self.column(name)) + 1

    def narrowed(self, kept: Collection[str]) -> "SourceSchema":
        """The schema of the same rows with only these columns, in their present order."""

        def among(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(name for name in names if name in kept)

        return replace(
            self,
            columns=among(self.columns),
            types=tuple(t for c, t in zip(self.columns, self.types, strict=True) if c in kept),
            basket=among(self.basket),
            items=among(self.items),
            attributes=among(self.attributes),
            unread=among(self.unread),
            flags={name: marks for name, marks in self.flags.items() if name in kept},
        )

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self) | {"layout": self.layout.name}
        # A data set's version is a hash of this, so the newer fields show only when they are set.
        newer = ("unread", "notations")
        return {name: value for name, value in fields.items() if value or name not in newer}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "SourceSchema":
        frozen: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in fields.items()
        }
        frozen["layout"] = LAYOUTS[fields["layout"]]
        frozen["flags"] = {column: tuple(marks) for column, marks in fields["flags"].items()}
        return cls(**frozen)


@dataclass(frozen=True)
class Dimension:
    """A lookup table that names the items, or adds attributes to items or baskets."""

    columns: tuple[str, ...]
    types: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]
    on: str
    """The dimension's key column."""
    via: str | None = None
    """The data's column that holds the key, when the key is not the item."""
    label: str | None = None
    attributes: tuple[str, ...] = ()

    def values(self, column: str, missing: str | None) -> list[str]:
        """A column without outer spaces. A missing value is empty."""
        at = self.columns.index(column)
        texts = [(row[at] or "").strip() for row in self.rows]
        return ["" if text == missing else text for text in texts]

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Dimension":
        frozen = {name: tuple(fields[name]) for name in ("columns", "types", "attributes")}
        return cls(**{**fields, **frozen, "rows": tuple(map(tuple, fields["rows"]))})
