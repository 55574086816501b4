"""The terms of a release that its owner left open: depth, margin, treatment and thresholds."""

from dataclasses import dataclass, replace

from ppdm_sql.disguise.plain import DELETE, MOVE
from ppdm_sql.disguise.treatments import find_treatment
from ppdm_sql.hiding.erasing.task import Means
from ppdm_sql.hiding.methods import find_method
from ppdm_sql.hiding.totals import Totals
from ppdm_sql.hiding.views import Views
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.feedback import notice
from ppdm_sql.model.options import DEFAULT_MARGIN, Policy, flag
from ppdm_sql.model.options.hiding import ASSOCIATION, DEFAULT_METHOD, FULL, THRESHOLDS
from ppdm_sql.release.carry import Carried, carry, counted
from ppdm_sql.store.datasets import Content


@dataclass(frozen=True)
class Terms:
    policy: Policy
    """With every default filled in but the thresholds, which need the patterns."""
    carried: Carried
    views: Views
    means: Means
    notes: tuple[str, ...] = ()


def settle(content: Content, asked: Policy, *, inherits: bool) -> Terms:
    """A release that `inherits` secrets from its series is edited even if it names none."""
    policy = _with_depth(asked)
    planning, given = policy.planning, asked.disguise.treatment
    must_move = bool(planning.totals_by) or find_treatment(given).moves_lines
    if must_move and policy.secrets.is_set:
        _require_able_to_move(policy)
    policy = _with_treatment(policy, given or (MOVE if must_move else DELETE).name)
    carried = carry(content, policy, inherits=inherits)
    views = Views.of(carried.star, carried.columns, planning.per, planning.totals_by)
    notes = []
    if policy.secrets.erases and not (given or must_move):
        if customers := views.customer_keys:
            notes.append(
                f"Lines are deleted and not moved, because {customers[0]} leaves and may identify "
                "a customer, about whom a moved line is a false fact. To keep every sale all the "
                "same, add --treatment move or --totals-by."
            )
        else:
            # A moved line can give itself away in more columns than a deleted one.
            policy = _with_treatment(policy, MOVE.name)
            carried = carry(content, policy, inherits=inherits) if policy.scope.keep else carried
            views = views.among(carried.columns)
    treatment, anonymity = find_treatment(policy.disguise.treatment), policy.anonymity
    means = Means(
        moves=treatment.moves_lines,
        deletes=not must_move,
        adds_dummies=treatment.adds_items,
        totals=Totals(counted(content).star, planning.totals_by) if planning.totals_by else None,
        generalised=[carried.star.rows.schema.column(name) for name in anonymity.quasi],
    )
    return Terms(policy, carried, views, means, tuple(notes))


def _with_depth(policy: Policy) -> Policy:
    secrets = policy.secrets
    is_encoded = policy.disguise.outsource or policy.disguise.pseudonymize
    if not (secrets.is_set or policy.anonymity.given() or is_encoded):
        raise InputError(
            "Say what to keep secret: --hide 'a, b => c', --hide-file, --hide-item, --hide-where, "
            "--hide-all, --quasi with --k, --noise, --pseudonymize or --outsource."
        )
    for name in () if secrets.is_set else secrets.given():
        notice(f"{flag(name)} has no effect, since this release names no pattern to hide.")
    if secrets.is_set and secrets.depth in (None, FULL):
        method = find_method(policy.planning.method)
        depth = secrets.depth or (THRESHOLDS if secrets.hide_all else method.depths[0])
        # With no thresholds to fall under, there is only the association to erase.
        if depth == FULL and FULL in method.depths and not policy.frequency.is_set:
            depth = ASSOCIATION
        secrets = replace(secrets, depth=depth)
    if secrets.depth == ASSOCIATION and not secrets.selects:
        for option, value in ("--margin", secrets.margin), ("--hide-by", policy.planning.hide_by):
            if value:
                notice(
                    f"{option} has no effect on an association, which has no thresholds to meet."
                )
    margin = DEFAULT_MARGIN if secrets.margin is None else secrets.margin
    return replace(policy, secrets=replace(secrets, margin=margin))


def _with_treatment(policy: Policy, name: str) -> Policy:
    treatment = find_treatment(name).name
    return replace(policy, disguise=replace(policy.disguise, treatment=treatment))


def _require_able_to_move(policy: Policy) -> None:
    given, method = policy.disguise.treatment, find_method(policy.planning.method)
    if given and not find_treatment(given).moves_lines:
        raise InputError(
            f"--totals-by keeps totals by moving lines. Leave out --treatment {given}."
        )
    if FULL not in method.depths:
        raise InputError(
            f"--method {method.name} cannot move lines, as --treatment move and --totals-by need. "
            f"Use --method {DEFAULT_METHOD}."
        )
