"""Rules and itemsets as people and other tools write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ppdm_sql.model.errors import InputError

_ARROW_SIGN = r"(?:==?>|--?>|\u2192|\u21d2)"
_ARROW = rf"(?:(?<=[\s}}])|^){_ARROW_SIGN}(?=[\s{{]|$)"
_MEASURES = r"\s\#(?:SUP|CONF|LIFT):.*"
_LABEL_END = rf"(?=\s*(?:,|}}|{_ARROW}|$)|{_MEASURES})"
_TOKEN = re.compile(
    rf"""(?P<skip>{_MEASURES}|\s)
    |(?P<arrow>{_ARROW})
    |(?P<mark>[,{{}}])
    |"(?P<double>(?:[^"]|"")*)"{_LABEL_END}
    |'(?P<single>(?:[^']|'')*)'{_LABEL_END}
    |\u201c(?P<curly>[^\u201d]*)\u201d{_LABEL_END}
    |(?P<bare>[^,"](?:[^,]*?[^,\s])??)(?=\s*(?:,|(?:}}\s*)?(?:{_ARROW}|$))|}}?{_MEASURES})""",
    re.VERBOSE | re.DOTALL,
)
_SHAPE = re.compile(r"(L(,L)*,?|\{L(,L)*\})(>(L(,L)*,?|\{L(,L)*\}))?")
# A spreadsheet would run a cell that starts with one of = + - @.
_NEEDS_QUOTES = re.compile(rf"""^["'\u201c#=+@-]|[,{{}}\n\r]|{_ARROW}|{_MEASURES}""")
_LONGEST = 20_000


def quote(label: str) -> str:
    """The label as it is written in a pattern."""
    return '"' + label.replace('"', '""') + '"' if _NEEDS_QUOTES.search(label) else label


def join_labels(labels: Iterable[str]) -> str:
    return ", ".join(map(quote, labels))


@dataclass(frozen=True)
class Pattern:
    """A rule or, with no antecedent, an itemset. What it prints parses back.

    >>> str(Pattern.parse('{tea, "jam, red"} -> {class=>50K}'))
    'tea, "jam, red" => class=>50K'
    """

    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]

    @property
    def is_rule(self) -> bool:
        return bool(self.antecedent)

    @property
    def items(self) -> tuple[str, ...]:
        return self.antecedent + self.consequent

    def __str__(self) -> str:
        return " => ".join(join_labels(s) for s in (self.antecedent, self.consequent) if s)

    @classmethod
    def parse(cls, text: str) -> "Pattern":
        if len(text) > _LONGEST:
            raise InputError(f"A pattern has {len(text):,} characters; the limit is {_LONGEST:,}.")
        text = text.strip()
        sides: list[list[str]] = [[]]
        shape, at = "", 0
        while token := _TOKEN.match(text, at):
            at, kind = token.end(), str(token.lastgroup)
            if kind == "arrow":
                shape += ">"
                sides.append([])
            elif kind == "mark":
                shape += token[kind]
            elif kind != "skip":
                mark = {"double": '"', "single": "'"}.get(kind, "")
                sides[-1].append(token[kind].replace(mark * 2, mark).strip())
                shape += "L" if sides[-1][-1] else "?"
        if at < len(text) or not _SHAPE.fullmatch(shape):
            raise InputError(
                f"Cannot read the pattern {text!r}. Write a rule as 'a, b => c' and an itemset "
                "as 'a, b', with double quotes around a label that holds a comma."
            )
        return cls(tuple(sides[0]) if len(sides) == 2 else (), tuple(sides[-1]))
