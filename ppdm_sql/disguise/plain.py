"""The two treatments that write nothing of their own: a victim is left out, or it moves."""

from ppdm_sql.disguise.parts import Treated, Treatment
from ppdm_sql.editing.draft import Draft
from ppdm_sql.editing.rewrite import deletions, rewrite
from ppdm_sql.model.options import Policy


def treat(draft: Draft, policy: Policy, secret: bytes) -> Treated:
    return Treated(rewrite(draft, deletions(draft)), draft.base.rows.schema)


DELETE = Treatment("delete", treat, runs_on_servers=True)
MOVE = Treatment("move", treat, moves_lines=True, runs_on_servers=True)
