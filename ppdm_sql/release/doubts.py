"""What loading could only guess does not leave, unless the policy shows that its owner knows."""

from ppdm_sql.formats.files import read_patterns
from ppdm_sql.model.errors import InputError
from ppdm_sql.model.labels import fold_label
from ppdm_sql.model.options import Policy
from ppdm_sql.model.schema import SourceSchema


def refuse_unsettled(schema: SourceSchema, policy: Policy) -> None:
    is_guessed, counts = schema.style.get("header_guessed"), schema.style.get("counts", ())
    if not (is_guessed or counts):
        return
    named = _named_columns(schema, policy)
    if is_guessed and not named:
        raise InputError(
            "The first row may be a header or a record, and a header is released as it is. Load "
            "the file with --header or --no-header."
        )
    keeps_all = "all" in map(fold_label, policy.scope.keep)
    if unnamed := ",".join(column for column in counts if not (keeps_all or column in named)):
        raise InputError(
            f"The counts in {unnamed} stand among flags of 0 and 1, so they may not be items. To "
            f"release them, add --keep {unnamed}. To keep them back, load with --with {unnamed} "
            f"or --ignore {unnamed}."
        )


def _named_columns(schema: SourceSchema, policy: Policy) -> set[str]:
    """The columns that the policy names, alone or as `column=value`."""
    secrets, anonymity = policy.secrets, policy.anonymity
    patterns = [*secrets.hide, *(one for path in secrets.hide_file for one in read_patterns(path))]
    words = [
        *(item for pattern in patterns for item in pattern.items),
        *secrets.hide_item,
        # The texts in a condition's quotes.
        *(secrets.hide_where or "").split("'")[1::2],
        *policy.scope.keep,
        *anonymity.quasi,
        *anonymity.sensitive,
        *(name for names, _ in anonymity.noise for name in names.split(",")),
    ]
    names = {fold_label(part) for word in words for part in (word, word.partition("=")[0])}
    return {column for column in schema.columns if fold_label(column) in names}
