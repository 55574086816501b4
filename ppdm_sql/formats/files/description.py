"""What was understood of a source, in words, so that a misreading shows at once."""

from ppdm_sql.formats.files.dialect import SEPARATORS
from ppdm_sql.model.feedback import counted
from ppdm_sql.model.schema import SourceSchema

_TYPES = {
    "arff": "ARFF",
    "frame": "a frame",
    "json": "JSON",
    "list": "a list of baskets",
    "parquet": "Parquet",
    "spmf": "SPMF with item names",
    "spss": "SPSS",
    "stata": "Stata",
    "xlsx": "a workbook",
}


def describe(schema: SourceSchema) -> str:
    """
    >>> from ppdm_sql.model.layouts import BASKETS
    >>> describe(SourceSchema(BASKETS, style={"type": "text", "separator": " "}))
    'baskets layout, space-separated text, no header'
    """
    style, kind = schema.style, schema.style.get("type", "")
    parts = [f"{schema.layout} layout"]
    if kind == "text":
        parts.append(
            f"{SEPARATORS.get(style['separator'], repr(style['separator']))}-separated text"
        )
    else:
        parts.append(_TYPES.get(kind, "a table"))
    if style.get("encoding", "utf-8") not in ("utf-8", "utf-8-sig"):
        parts.append(style["encoding"])
    if "sheet" in style:
        parts.append(f"sheet {style['sheet']!r}")
    if kind in ("text", "xlsx"):
        parts.append("with a header" if style.get("header") else "no header")
    notes = {
        "padded": "padded rows",
        "counted": "item counts in column 1",
        "wrapped": "each basket in one cell",
        "filled_down": "ids filled down",
    }
    parts += [words for key, words in notes.items() if style.get(key)]
    if schema.basket:
        parts.append(f"baskets by {' + '.join(schema.basket)}")
    if schema.item_column:
        parts.append(f"items in {schema.item_column}")
    elif schema.layout.has_columns:
        parts.append(counted(len(schema.items), "flag column" if schema.flags else "column"))
    return ", ".join(parts)
