"""A data set, from which releases are made."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ppdm_sql.api import rerun
from ppdm_sql.api.options import Passphrase, gather, passphrase_for
from ppdm_sql.api.release import Release
from ppdm_sql.api.version import Version
from ppdm_sql.formats.destination import claiming
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.options import Delivery, Policy, flag
from ppdm_sql.model.options.commands import COMPARE, RELEASE
from ppdm_sql.release import delivery, pipeline

if TYPE_CHECKING:
    from pandas import DataFrame


class Dataset(Version):
    def release(self, *, passphrase: Passphrase = None, **options: Any) -> Release:
        """Sanitize, verify and record; with `out` or `into`, also export."""
        given = gather(options, RELEASE)
        self.require_loaded_with(given)
        passphrase = passphrase_for(options, passphrase)
        policy, wanted = Policy.parse(given), Delivery.parse(given)
        _refuse_idle(policy, wanted)
        workspace = self.workspace
        if policy.scope.dry_run:
            self.outputs(wanted, options, passphrase)
            delivery.check_name(workspace.engine, policy.scope.name, wanted.force)
            candidate = pipeline.plan(self.record, self.content, policy)
            return Release.rehearsed(self, delivery.rehearse(candidate), candidate.edited)
        workspace.require_writable()
        with claiming(wanted.out, wanted.key), workspace.all_or_nothing():
            request = rerun.request_hash(self, policy, wanted, bool(passphrase))
            if earlier := rerun.finished(self, request, wanted, options, passphrase):
                return earlier
            outputs = self.outputs(wanted, options, passphrase, policy.given())
            outputs = replace(outputs, request=request)
            delivery.check_name(workspace.engine, policy.scope.name, wanted.force)
            candidate = pipeline.plan(self.record, self.content, policy)
            workspace.before_changing(self.name)
            return Release.recorded(self, delivery.deliver(candidate, outputs), outputs)

    def compare(self, **options: Any) -> "DataFrame":
        """The hiding methods side by side. `method` and the thresholds may be lists."""
        from pandas import DataFrame

        return DataFrame(self.comparison(**options))

    def comparison(self, **options: Any) -> list[dict[str, Any]]:
        """The rows of `compare`, as records."""
        from ppdm_sql.evaluate.comparison import compare

        given = gather(options, COMPARE.and_loading())
        self.require_loaded_with(given)
        return compare(self.record, self.content, COMPARE.pick(given))


def _refuse_idle(policy: Policy, wanted: Delivery) -> None:
    """Options that this release would not use."""
    if wanted.force and not (wanted.out or wanted.into or wanted.key or policy.scope.name):
        raise InputError("--force has nothing to overwrite. Add --out, or leave it out.")
    is_encoded = policy.disguise.outsource or policy.disguise.pseudonymize
    if not policy.secrets.is_set and (policy.anonymity.given() or is_encoded):
        for name in policy.secrets.given():
            raise InputError(f"{flag(name)} needs something to hide: add --hide.")
