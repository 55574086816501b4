"""The options about people, checked against each other and against a table's columns."""

import csv
from dataclasses import dataclass
from fractions import Fraction

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Anonymity, flag
from ppdm_sql.model.options.kinds import COLUMNS, positive, share
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables.people import person_columns

_NEED_K = ("quasi", "hierarchy", "sensitive", "l_diversity", "t_closeness", "anonymize")
_NOISE_FORMS = "Write COL=20% for a nominal column, or A,B=gaussian:0.1 for numbers."


def refuse_conflicts(options: Anonymity) -> None:
    given = options.given()
    if options.max_suppressed is not None and options.anonymize != "global":
        raise InputError("--max-suppressed limits --anonymize global. Add that, or leave it out.")
    if options.k is None:
        for name in filter(given.__contains__, _NEED_K):
            raise InputError(f"{flag(name)} needs --k, the fewest rows that may look alike.")
        return
    if not options.quasi:
        raise InputError("--k needs --quasi, the columns that could identify a person.")
    for name in filter(given.__contains__, ("l_diversity", "t_closeness")):
        if not options.sensitive:
            raise InputError(f"{flag(name)} needs --sensitive, the column that it protects.")
        if options.anonymize == "pad":
            raise InputError(
                f"--anonymize pad cannot give {flag(name)}: fake rows change nothing about the "
                "real ones. Use --anonymize local."
            )
    if options.anonymize == "pad" and options.hierarchy:
        raise InputError("--anonymize pad generalises nothing. Leave out --hierarchy.")
    for column, source in options.hierarchy:
        if not column or not source:
            raise InputError(
                f"--hierarchy takes COL=FILE, not {column + '=' * bool(column) + source!r}."
            )


@dataclass(frozen=True)
class Request:
    """The anonymity options, under the table's own column names."""

    quasi: list[str]
    sensitive: list[str]
    hierarchies: list[tuple[str, str]]

    @classmethod
    def of(cls, options: Anonymity, schema: SourceSchema) -> "Request":
        quasi = person_columns(schema, options.quasi, "--quasi")
        sensitive = person_columns(schema, options.sensitive, "--sensitive")
        for column in filter(quasi.__contains__, sensitive):
            raise InputError(f"{column!r} is in both --quasi and --sensitive. Choose one.")
        hierarchies: dict[str, str] = {}
        for name, source in options.hierarchy:
            if (column := schema.column(name)) not in quasi:
                raise InputError(f"--hierarchy names {column!r}, which is not in --quasi.")
            if hierarchies.setdefault(column, source) != source:
                raise InputError(f"--hierarchy is given twice for {column!r}.")
        return cls(quasi, sensitive, list(hierarchies.items()))


@dataclass(frozen=True)
class Perturbation:
    """One `--noise`: a share of each column's cells, or a share of the columns' covariance."""

    columns: tuple[str, ...]
    gaussian: bool
    amount: Fraction

    @classmethod
    def parse(cls, names: str, setting: str) -> "Perturbation":
        kind, _, amount = (part.strip() for part in setting.rpartition(":"))
        try:
            columns = COLUMNS.parse(names)
            if not columns or kind.lower() not in ("", "gaussian"):
                raise ValueError(f"cannot read {names + '=' * bool(names) + setting!r}.")
            return cls(columns, bool(kind), (positive("") if kind else share()).parse(amount))
        except (ValueError, csv.Error) as fault:
            raise InputError(f"--noise {fault} {_NOISE_FORMS}") from None


def perturbations(options: Anonymity, schema: SourceSchema) -> list[Perturbation]:
    found: list[Perturbation] = []
    for names, setting in options.noise:
        given = Perturbation.parse(names, setting)
        named = [names] if names in schema.columns else given.columns
        columns = tuple(person_columns(schema, named, "--noise"))
        for column in columns:
            if any(column in earlier.columns for earlier in found):
                raise InputError(f"--noise is given twice for {column!r}.")
        together = [columns] if given.gaussian else [(column,) for column in columns]
        found += [Perturbation(part, given.gaussian, given.amount) for part in together]
    return found
