"""Text files, gzipped or not: checking them, reading their lines, and writing lines."""

import glob
import gzip
import io
import json
import shutil
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ppdm_sql.engine import LocalEngine, Table
from ppdm_sql.formats.files.grid import put_all
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.resources import size_limit
from ppdm_sql.model.style import Style

LONGEST_LINE = 1_000_000
_CHUNK = 1 << 16
_MARKED = ("utf-8-sig", "utf-16", "utf-32")
MARKS = "\t;|,"
"""The separators that are looked for, beside the space."""
FALSE_SPACES = "\u00a0\u3000"
"""The no-break and the fullwidth space."""


def check_readable(path: Path) -> None:
    try:
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the name and the folder.")
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Name the file to read.")
        path.open("rb").close()
    except OSError as fault:
        raise InputError(f"Cannot read {path}: {fault.strerror}.") from None


def literal(path: Path) -> str:
    """The path for a DuckDB reader, which would otherwise take it for a pattern or an address."""
    return glob.escape(str(path.absolute()))


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@contextmanager
def opened(
    path: Path, encoding: str | None = None, remedy: str = "Save it as UTF-8."
) -> Iterator[TextIO]:
    """The file's text with its own line ends. A byte order mark overrules `encoding`."""
    check_readable(path)
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as raw:
            marked = json.detect_encoding(raw.peek(4)[:4])
            codec = marked if marked in _MARKED else encoding or "utf-8"
            yield io.TextIOWrapper(raw, codec, newline="")
    except UnicodeError as fault:
        near = b""
        if isinstance(fault, UnicodeDecodeError):
            near = fault.object[max(0, fault.start - 20) : fault.end + 10]
        raise InputError(
            f"{path} is not text in the {codec} encoding, near {repr(near)[1:]}. {remedy}"
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is a damaged or incomplete gzip file. Copy it again.") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """A small text file that a person wrote, with its line ends as `\\n`."""
    with opened(path, encoding) as file:
        text = file.read()
    return io.StringIO(text, newline=None).read()


@dataclass(frozen=True)
class Text:
    """A file that was found to be text from end to end."""

    path: Path
    encoding: str
    head: str
    """The first lines, whole."""
    marks: frozenset[str]
    """Those of the separators, false spaces and double quote that stand anywhere in the file."""
    nuls: int
    newlines: tuple[str, ...]
    ending: int
    """The number of line ends after the last text."""

    @classmethod
    def scan(cls, path: Path, encoding: str | None) -> "Text":
        remedy = (
            "Give its encoding, such as --encoding cp1252 for a file from Windows. A workbook or "
            "a Parquet file needs its own extension."
        )
        head, last, nuls, longest = "", "\n", 0, size_limit(LONGEST_LINE)
        marks: set[str] = set()
        with opened(path, encoding, remedy) as file:
            while chunk := file.read(_CHUNK):
                rest = file.readline(longest + 1)
                last = chunk + rest
                if len(rest) > longest:
                    raise InputError(
                        f"{path} has a line of more than {longest:,} characters, which is "
                        "the limit unless --size-factor lifts it. Each basket or row belongs on "
                        "a line of its own."
                    )
                head = head or last
                marks.update(mark for mark in MARKS + FALSE_SPACES + '"' if mark in last)
                nuls += last.count("\0") if "\0" in last else 0
            seen = file.newlines or "\n"
            newlines = (seen,) if isinstance(seen, str) else seen
            ending = last[len(last.rstrip("\r\n")) :].count(newlines[-1])
            return cls(path, file.encoding, head, frozenset(marks), nuls, newlines, ending)

    @property
    def style(self) -> Style:
        return {"encoding": self.encoding, "newline": self.newlines[-1], "ending": self.ending}

    @property
    def is_plain(self) -> bool:
        """DuckDB reads only UTF-8, and drops characters where line ends are mixed."""
        return self.encoding in ("utf-8", "utf-8-sig") and len(self.newlines) == 1

    def by_duckdb(self, engine: LocalEngine, step: str, **slots: object) -> Table:
        return engine.make(
            step,
            path=literal(self.path),
            compression="gzip" if is_gzipped(self.path) else "none",
            longest=4 * (size_limit(LONGEST_LINE) + _CHUNK),
            **slots,
        )

    def lines(self, engine: LocalEngine) -> Table:
        """(line) for each line that is not empty, stored in order."""
        if self.is_plain:
            return self.by_duckdb(engine, "formats/files/text:lines")
        with opened(self.path, self.encoding) as file:
            lines = (line.rstrip("\r\n") for line in file)
            return put_all(engine, "line", "VARCHAR", filter(None, lines))


def write_lines(
    path: Path,
    lines: Table,
    style: Style,
    opening: Sequence[str] = (),
    others: Mapping[float, str] | None = None,
) -> None:
    """Write (row, line) in order, with the style's encoding and line ends.

    The opening lines stand at row 0. `others` are further lines, by the row at which they stand.
    """
    newline, encoding = style.get("newline", "\n"), style.get("encoding", "utf-8")
    engine, others = lines.engine.local, {**(others or {})}
    if opening:
        others[0.0] = newline.join(opening)
    if others:
        lines = engine.union(
            [lines, engine.put({"row": "DOUBLE", "line": "VARCHAR"}, others.items())]
        )
    engine.run(
        "formats/files/text:write_lines",
        lines=lines,
        path=str(path.absolute()),
        newline=newline,
    )
    with path.open("ab") as file:
        if file.tell() and (ending := style.get("ending", 1)) != 1:
            file.truncate(file.tell() - len(newline))
            file.write(newline.encode() * ending)
    if encoding != "utf-8":
        _encode(path, encoding)


def _encode(path: Path, encoding: str) -> None:
    plain = path.rename(path.with_name("unencoded"))
    try:
        with (
            plain.open(encoding="utf-8", newline="") as source,
            path.open("w", encoding=encoding, newline="") as target,
        ):
            shutil.copyfileobj(source, target)
    except UnicodeEncodeError as fault:
        raise InputError(
            f"The source's encoding, {encoding}, has no {fault.object[fault.start]!r}. "
            "Write .xlsx or .parquet, or save the source as UTF-8."
        ) from None


def compress(path: Path) -> None:
    """Gzip a file in place, with no name or time in it."""
    plain = path.rename(path.with_name("uncompressed"))
    with (
        plain.open("rb") as source,
        path.open("wb") as target,
        gzip.GzipFile("", "wb", 6, target, mtime=0) as zipped,
    ):
        shutil.copyfileobj(source, zipped)
