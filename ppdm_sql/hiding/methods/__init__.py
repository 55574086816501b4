"""The methods by name, and what each can do. Other code asks these properties, never a name."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from ppdm_sql.editing.draft import Edits
from ppdm_sql.hiding.problem.task import Problem
from ppdm_sql.model.errors import InputError, suggestion
from ppdm_sql.model.options.hiding import DEFAULT_METHOD, DEPTHS

Planner = Callable[[Problem], Edits]


@dataclass(frozen=True)
class Method:
    name: str
    planner: Planner | str
    """A function, or its "module:name", which is imported only when it is used."""
    removes_items: bool = True
    """From real baskets."""
    adds_items: bool = False
    """To real baskets."""
    adds_baskets: bool = False
    takes_time_limit: bool = False
    """It searches for as long as it may, so `compare` tries it only when asked."""
    depths: tuple[str, ...] = ("thresholds",)
    """The values of `--depth` that it takes."""

    @property
    def only_adds_items(self) -> bool:
        """Then it hides only rules, by their confidence, and needs room for a new item."""
        return self.adds_items and not (self.removes_items or self.adds_baskets)

    @property
    def is_default(self) -> bool:
        return self.name == DEFAULT_METHOD

    def load(self) -> Planner:
        return resolve_name(self.planner) if isinstance(self.planner, str) else self.planner


METHODS: dict[str, Method] = {}


def register(method: Method) -> None:
    if (name := method.name) in METHODS or name != name.strip().lower():
        raise ValueError(f"A method needs a new name in lower case, not {name!r}.")
    METHODS[name] = method


def find_method(written: str) -> Method:
    if not (method := METHODS.get(written.strip().lower())):
        hint = suggestion(written, METHODS)
        raise InputError(f"--method is one of {', '.join(METHODS)}, not {written!r}.{hint}")
    return method


def _exact(problem: Problem) -> Edits:
    """The integer program, started from the guided plan."""
    from ppdm_sql.hiding.methods import exact, guided

    return exact.plan(problem, start=guided.search)


_CLASSIC = f"{__name__}.classic"
register(Method("guided", f"{__name__}.guided:plan", depths=DEPTHS))
register(Method("exact", _exact, takes_time_limit=True))
register(Method("dsr", f"{_CLASSIC}.consequents:dsr"))
register(Method("isl", f"{_CLASSIC}.antecedents:isl", removes_items=False, adds_items=True))
register(Method("hybrid", f"{_CLASSIC}.antecedents:hybrid", adds_items=True))
register(Method("dsrrc", f"{_CLASSIC}.consequents:dsrrc"))
register(Method("fhsar", f"{_CLASSIC}.weights:fhsar"))
register(Method("fhsfi", f"{_CLASSIC}.weights:fhsfi"))
register(Method("minfia", f"{_CLASSIC}.frequencies:minfia"))
register(Method("maxfia", f"{_CLASSIC}.frequencies:maxfia"))
register(Method("iga", f"{_CLASSIC}.frequencies:iga"))
register(Method("maxmin", f"{_CLASSIC}.maxmin:maxmin"))
register(Method("dilute", f"{__name__}.dilute:plan", removes_items=False, adds_baskets=True))
