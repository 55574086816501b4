"""The plain treatment: a victim is left out, and nothing is added."""

from ppdm_sql.disguise.parts import Treated, Treatment
from ppdm_sql.editing.draft import Draft
from ppdm_sql.editing.rewrite import deletions, rewrite
from ppdm_sql.model.options import Policy


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    return Treated(rewrite(draft, deletions(draft)), draft.base.rows.schema)


TREATMENT = Treatment(treat)
