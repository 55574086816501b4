"""Each quasi-identifier's hierarchy: from the owner's file, or made to suit its values."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path as FilePath

import numpy as np

from ppdm_sql.engine import LocalEngine
from ppdm_sql.formats import files
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options.tables import HIERARCHY_KINDS, FrameHierarchy
from ppdm_sql.tables.automatic import automatic, prefixes, ranges, sets
from ppdm_sql.tables.domains import Domain
from ppdm_sql.tables.hierarchies import Hierarchy, Path
from ppdm_sql.tables.request import Request

Lines = list[tuple[str, ...]]
KINDS = dict(zip(HIERARCHY_KINDS, (ranges, prefixes, sets), strict=True))


class Choices:
    """What `--hierarchy` and `--importance` say about each column."""

    def __init__(self, engine: LocalEngine, request: Request, k: int) -> None:
        self.given, self.importance, self.k = request.hierarchies, request.importance, k
        self.lines = {c: read_lines(engine, p) for c, p in self.given.items() if p not in KINDS}

    def of(self, domain: Domain) -> Hierarchy:
        """The hierarchy over a column's original values."""
        if (name := domain.name) in self.lines:
            found = from_lines(domain, self.lines[name], self.given[name])
        else:
            found = KINDS.get(self.given.get(name, ""), automatic)(domain, self.k)
        return replace(found, importance=self.importance.get(name, 1))

    def of_file(self, domain: Domain) -> Hierarchy | None:
        """The file's hierarchy, for a column that is already generalised."""
        if domain.name not in self.lines:
            return None
        return from_lines(domain, self.lines[domain.name], self.given[domain.name], complete=False)


def withholding(domain: Domain, blank: str | None) -> Hierarchy:
    """Each value either stays or becomes `blank`."""
    codes = np.arange(domain.size + domain.has_missing)
    keys = np.array([codes, np.zeros_like(codes)])
    return Hierarchy.of(keys, lambda level, code: blank if level else domain.spelling(code), codes)


def widening(tree: Hierarchy, domain: Domain) -> Hierarchy | None:
    """The same tree for a column that already holds its labels, if it holds nothing else."""
    labels = [domain.texts[model] for model in domain.models.tolist()]
    covered = [leaves for leaves in tree.covered(labels, domain.fold) if leaves is not None]
    if len(covered) < len(labels):
        return None
    owners = np.repeat(np.arange(len(covered)), list(map(len, covered)))
    by_leaf = replace(tree, leaves=np.arange(tree.size))
    grown, leaves = by_leaf.spanning(owners, np.concatenate(covered))
    return replace(grown, leaves=leaves)


def _cells(engine: LocalEngine, path: str) -> Sequence[Sequence[str | None]]:
    if isinstance(path, FrameHierarchy):
        return path.lines
    return files.read_table(engine, FilePath(path).expanduser(), False).rows()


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
        key = None if domain.is_missing(line[0]) else domain.fold(line[0])
        if (at := found.setdefault(key, len(paths))) == len(paths):
            paths.append(line)
        elif paths[at][1:] != line[1:]:
            raise InputError(f"The hierarchy {path} has two different lines for {line[0]!r}.")
    if not complete:
        return Hierarchy.of_paths(paths, np.arange(0))
    if lacking := [text for text in domain.values if domain.fold(text) not in found]:
        more = f" and {len(lacking) - 1:,} more" if lacking[1:] else ""
        raise InputError(
            f"The hierarchy {path} lacks the value {lacking[0]!r}{more} of column "
            f"{domain.name!r}. Add a line for each, or use --missing if it means no value."
        )
    own = [found[domain.fold(text)] for text in domain.values]
    if domain.has_missing:
        blank = domain.spelling(domain.size)
        own.append(found.get(None, found.get(domain.fold(blank or ""), len(paths))))
        if own[-1] == len(paths):
            paths.append((*[blank] * (len(lines[0]) - 1), lines[0][-1]))
    for code, at in enumerate(own):
        paths[at] = (domain.spelling(code), *paths[at][1:])
    return Hierarchy.of_paths(paths, np.array(own, int))
