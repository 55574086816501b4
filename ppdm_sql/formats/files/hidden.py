"""What Calamine does not tell of a sheet: what is hidden, and what was never calculated."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from ppdm_sql.model.errors import InputError

# Most sheets have none of these, and are spared the XML parser.
_WORTH_PARSING = re.compile(
    rb"""hidden=["'](?:1|true)| (?:ht|width)=["']0(?:\.0*)?["']|<(?:\w+:)?f[ >/]"""
)


def rows_and_columns(path: Path, sheet: str) -> tuple[set[int], set[int]]:
    """The numbers, from 1, of the sheet's hidden rows and columns. A filter hides rows too."""
    with path.open("rb") as file:
        is_old_format = file.read(4) == b"\xd0\xcf\x11\xe0"
    if is_old_format:
        return _in_xls(path, sheet)
    rows, columns, row = set(), set[int](), 0
    if not _WORTH_PARSING.search(xml := _xml_of(path, sheet)):
        return set(), set()
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        tag = element.tag.rpartition("}")[2]
        if tag == "col" and _is_hidden(element, "width"):
            columns.update(range(int(element.attrib["min"]), int(element.attrib["max"]) + 1))
        elif tag == "row":
            row = int(element.get("r", row + 1))
            if _is_hidden(element, "ht"):
                rows.add(row)
            for cell in filter(_lacks_its_result, element):
                raise InputError(
                    f"{path} has a formula that was never calculated, in {cell.get('r', row)}. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
            element.clear()
    return rows, columns


def _is_hidden(element: ElementTree.Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0


def _lacks_its_result(cell: ElementTree.Element) -> bool:
    parts = {part.tag.rpartition("}")[2]: part.text for part in cell}
    return "f" in parts and not parts.get("v") and cell.get("t") not in ("str", "inlineStr")


def _xml_of(path: Path, sheet: str) -> bytes:
    with ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{path} is another kind of workbook. Save it again as .xlsx.")
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        entry = next(one for one in book.iterfind(".//{*}sheet") if one.get("name") == sheet)
        link = next(value for key, value in entry.items() if key.endswith("}id"))
        target = next(one.attrib["Target"] for one in links if one.get("Id") == link)
        name = target[1:] if target.startswith("/") else f"xl/{target.removeprefix('xl/')}"
        return archive.read(name)


def _in_xls(path: Path, sheet: str) -> tuple[set[int], set[int]]:
    import xlrd

    with xlrd.open_workbook(path, io.StringIO(), formatting_info=True, on_demand=True) as book:
        page = book.sheet_by_name(sheet)
        return (
            {at + 1 for at, row in page.rowinfo_map.items() if row.hidden},
            {at + 1 for at, column in page.colinfo_map.items() if column.hidden},
        )
