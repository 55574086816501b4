"""Each quasi-identifier's hierarchy: from the owner's file, or made to suit its values."""

from collections.abc import Callable, Sequence
from itertools import dropwhile
from pathlib import Path as FilePath

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats import files
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Loading
from ppdm_sql.model.options.tables import HIERARCHY_KINDS, FrameHierarchy
from ppdm_sql.tables.domains import Domain
from ppdm_sql.tables.hierarchies import ANY, Hierarchy, Path, Ranges, Sets, Tree

Lines = list[tuple[str, ...]]
_LONGEST_PREFIX = 16


def ranges(domain: Domain) -> Hierarchy:
    if domain.is_dates:
        return Ranges(domain, [value.moment or 0.0 for value in domain.values])
    otherwise = f"; to treat the column as text, add --hierarchy {domain.name}=sets"
    return Ranges(domain, domain.numbers("A range", otherwise))


def prefixes(domain: Domain) -> Hierarchy:
    texts = [value.text for value in domain.values]
    longest = min(max(map(len, texts), default=1), _LONGEST_PREFIX + 1)
    lengths = range(longest - 1, 0, -1)
    paths: list[Path] = [
        (value.spelling, *(text[:n].ljust(longest, ANY) for n in lengths), ANY)
        for value, text in zip(domain.values, texts, strict=True)
    ]
    if domain.missing:
        paths.append((*[domain.missing.spelling] * longest, ANY))
    return Tree(paths, domain.codes, domain)


KINDS: dict[str, Callable[[Domain], Hierarchy]] = dict(
    zip(HIERARCHY_KINDS, (ranges, prefixes, Sets), strict=True)
)


def automatic(domain: Domain) -> Hierarchy:
    if domain.is_codes:
        return prefixes(domain)
    return ranges(domain) if domain.is_dates or domain.is_mostly_numeric else Sets(domain)


def withholding(domain: Domain, blank: str | None) -> Hierarchy:
    """Each spelling either stays or becomes `blank`."""
    paths = [(spelling, blank) for spelling in domain.spellings]
    return Tree(paths, range(len(paths)), domain)


def _cells(engine: LocalEngine, path: str) -> Sequence[Sequence[str | None]]:
    if isinstance(path, FrameHierarchy):
        return path.lines
    loading = Loading(layout="table", header=False, skip_last=0)
    rows = files.read(engine, FilePath(path).expanduser(), loading)
    return [cells for _, cells in sorted(rows.table.rows())]


def read_lines(engine: LocalEngine, path: str) -> Lines:
    """A hierarchy file's lines, each from a value to the one root."""
    lines: Lines = []
    for cells in _cells(engine, path):
        line = [(cell or "").strip() for cell in cells]
        while line and not line[-1]:
            line.pop()
        lines += [tuple(line)] if line else []
    if not lines or max(map(len, lines)) < 2:
        raise InputError(
            f"The hierarchy {path} has no levels. Write one line for each value, from the value "
            "to the root, as in 'nurse;health;*'."
        )
    # A title has no levels. If it was a value, the hierarchy is found to lack it.
    lines = list(dropwhile(lambda line: len(line) < 2, lines))
    model = max(lines, key=len)
    for found in lines:
        if len(found) != len(model) or "" in found[1:]:
            raise InputError(
                f"The hierarchy {path} is ragged: the line for {found[0]!r} fills "
                f"{1 + sum(map(bool, found[1:]))} of {len(model)} levels. Repeat a label where "
                "a level has none of its own."
            )
        if found[-1] != lines[-1][-1]:
            raise InputError(
                f"The hierarchy {path} has more than one root: the line for {found[0]!r} ends "
                f"in {found[-1]!r}, and that for {lines[-1][0]!r} in {lines[-1][-1]!r}. "
                "End every line in *, and leave out any header."
            )
    return lines


def from_lines(domain: Domain, lines: Lines, path: str, *, complete: bool = True) -> Hierarchy:
    """The file's tree. With `complete` it must hold every value of the column."""
    paths: list[Path] = []
    found: dict[str | None, int] = {}
    for line in lines:
        key = None if domain.is_missing(line[0]) else domain.identity(line[0])
        if (at := found.setdefault(key, len(paths))) == len(paths):
            paths.append(line)
        elif paths[at][1:] != line[1:]:
            raise InputError(f"The hierarchy {path} has two different lines for {line[0]!r}.")
    if not complete:
        return Tree(paths, [], domain)
    if lacking := [v.text for v in domain.values if domain.identity(v.text) not in found]:
        more = f" and {len(lacking) - 1:,} more" if lacking[1:] else ""
        raise InputError(
            f"The hierarchy {path} lacks the value {lacking[0]!r}{more} of column "
            f"{domain.name!r}. Add a line for each, or use --missing if it means no value."
        )
    own = [found[domain.identity(value.text)] for value in domain.values]
    values = list(domain.values)
    if domain.missing:
        values.append(domain.missing)
        own.append(found.get(None, len(paths)))
        if None not in found:
            paths.append((*[domain.missing.spelling] * (len(lines[0]) - 1), lines[0][-1]))
    for value, at in zip(values, own, strict=True):
        paths[at] = (value.spelling, *paths[at][1:])
    return Tree(paths, [own[code] for code in domain.codes], domain)


class Choices:
    """What `--hierarchy` says about each column."""

    def __init__(self, engine: LocalEngine, given: Sequence[tuple[str, str]]) -> None:
        self.given = dict(given)
        self.lines = {c: read_lines(engine, path) for c, path in given if path not in KINDS}

    def of(self, domain: Domain) -> Hierarchy:
        """The hierarchy over a column's original values."""
        if domain.name in self.lines:
            return from_lines(domain, self.lines[domain.name], self.given[domain.name])
        return KINDS.get(self.given.get(domain.name, ""), automatic)(domain)

    def of_file(self, domain: Domain) -> Hierarchy | None:
        """The file's hierarchy, for a column that is already generalised."""
        if domain.name not in self.lines:
            return None
        return from_lines(domain, self.lines[domain.name], self.given[domain.name], complete=False)
