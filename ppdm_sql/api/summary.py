"""What a release or a verification found."""

from html import escape
from typing import Any

from ppdm_sql.release.summary import describe


class Summary(dict[str, Any]):
    """The fields that `--json` prints, also as attributes. As text it is what the CLI prints."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __str__(self) -> str:
        return "\n".join(describe(self))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"
