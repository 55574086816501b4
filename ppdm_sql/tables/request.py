"""The options about people, checked against each other and against a table's columns."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Anonymity, flag
from ppdm_sql.model.options.kinds import COLUMNS, positive, share
from ppdm_sql.model.options.tables import Assignments
from ppdm_sql.model.schema import SourceSchema
from ppdm_sql.tables.people import id_columns, value_columns

_NEED_K = "quasi hierarchy importance sensitive l_diversity t_closeness anonymize weight"
_NOISE_FORMS = "Write COL=20% for a nominal column, or A,B=gaussian:0.1 for numbers."


def refuse_conflicts(options: Anonymity) -> None:
    given = options.given()
    if options.max_suppressed is not None and options.anonymize != "global":
        raise InputError("--max-suppressed limits --anonymize global. Add that, or leave it out.")
    if options.k is None:
        for name in filter(given.__contains__, _NEED_K.split() + ["person"] * (not options.noise)):
            raise InputError(f"{flag(name)} needs --k, the fewest people who may look alike.")
        return
    if not options.quasi:
        raise InputError("--k needs --quasi, the columns that could identify a person.")
    for name in filter(given.__contains__, ("l_diversity", "t_closeness")):
        if not options.sensitive:
            raise InputError(f"{flag(name)} needs --sensitive, the column that it protects.")
    if options.anonymize == "pad":
        for name in filter(given.__contains__, ("t_closeness", "hierarchy", "importance")):
            raise InputError(
                f"--anonymize pad cannot use {flag(name)}: it only adds fake rows. Leave that "
                "out, or use --anonymize local."
            )


@dataclass(frozen=True)
class Request:
    """The options about people, under the table's own column names."""

    ids: tuple[str, ...]
    """The columns that say whom a row is about."""
    quasi: list[str]
    sensitive: list[str]
    hierarchies: dict[str, str]
    importance: dict[str, float]
    tops: dict[str, str]
    bottoms: dict[str, str]
    noise: list["Perturbation"]

    @classmethod
    def of(cls, options: Anonymity, schema: SourceSchema) -> "Request":
        quasi = value_columns(schema, options.quasi, "--quasi") if options.quasi else []
        sensitive = value_columns(schema, options.sensitive, "--sensitive") if quasi else []
        for column in filter(quasi.__contains__, sensitive):
            raise InputError(f"{column!r} is in both --quasi and --sensitive. Choose one.")
        importance = {}
        for column, text in _by_column(
            options.importance, schema, "importance", "W", quasi
        ).items():
            try:
                importance[column] = float(positive("").parse(text))
            except ValueError as fault:
                raise InputError(f"--importance {fault}") from None
        # Numbers that all have a label in SPSS or Stata are categories, with no range or mean.
        labelled = [
            column
            for column, variable in schema.style.get("variables", {}).items()
            if column in quasi and variable["all_labelled"] and not variable["is_text"]
        ]
        request = cls(
            id_columns(options, schema),
            quasi,
            sensitive,
            dict.fromkeys(labelled, "sets")
            | _by_column(options.hierarchy, schema, "hierarchy", "FILE", quasi),
            importance,
            _by_column(options.top_code, schema, "top_code", "MOST"),
            _by_column(options.bottom_code, schema, "bottom_code", "LEAST"),
            _perturbations(options, schema),
        )
        for column in set(request.ids) & {*request.changed, *sensitive, schema.item_column}:
            raise InputError(f"{column!r} cannot be --person's id and data too. Choose one.")
        return request

    @property
    def changed(self) -> list[str]:
        """The columns whose cells may leave changed."""
        noised = [column for one in self.noise for column in one.columns]
        return list(dict.fromkeys([*self.quasi, *noised, *self.tops, *self.bottoms]))


def _by_column(
    given: Assignments, schema: SourceSchema, name: str, form: str, quasi: Sequence[str] = ()
) -> dict[str, str]:
    found: dict[str, str] = {}
    for written, setting in given:
        if not written or not setting:
            typed = written + "=" * bool(written) + setting
            raise InputError(f"{flag(name)} takes COL={form}, not {typed!r}.")
        (column,) = value_columns(schema, [written], flag(name))
        if quasi and column not in quasi:
            raise InputError(f"{flag(name)} names {column!r}, which is not in --quasi.")
        if found.setdefault(column, setting) != setting:
            raise InputError(f"{flag(name)} is given twice for {column!r}.")
    return found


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


def _perturbations(options: Anonymity, schema: SourceSchema) -> list[Perturbation]:
    found: list[Perturbation] = []
    for names, setting in options.noise:
        given = Perturbation.parse(names, setting)
        named = [names] if names in schema.columns else given.columns
        columns = tuple(value_columns(schema, named, "--noise"))
        for column in columns:
            if any(column in earlier.columns for earlier in found):
                raise InputError(f"--noise is given twice for {column!r}.")
        together = [columns] if given.gaussian else [(column,) for column in columns]
        found += [Perturbation(part, given.gaussian, given.amount) for part in together]
    return found
