"""An integer program that is written down as arrays and solved by HiGHS."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ppdm_sql.hiding.problem.arrays import Floats, Ints

Term = tuple[Ints, ArrayLike]
"""A column for each row, and its coefficient."""

Scattered = tuple[Ints, Ints, ArrayLike]
"""Any number of entries for each row: their rows, counted from 0, columns and coefficients."""


@dataclass(frozen=True)
class Solution:
    values: Floats | None
    """By column, or None if no solution was found."""
    bound: float
    """No solution is below this."""


class Program:
    def __init__(self) -> None:
        self._upper: list[NDArray[Any]] = []
        self._is_whole: list[NDArray[Any]] = []
        self._limits: list[NDArray[Any]] = []
        self._entries: list[NDArray[Any]] = []

    def columns(self, count: int, upper: ArrayLike = 1, *, whole: bool = True) -> Ints:
        """New variables that run from 0 to `upper`."""
        first = sum(map(len, self._upper))
        self._upper.append(np.broadcast_to(upper, count))
        self._is_whole.append(np.full(count, whole))
        return np.arange(first, first + count)

    def at_most(self, limits: ArrayLike, *terms: Term | Scattered, equal: bool = False) -> None:
        """One new row for each limit, or for each column of the first term."""
        upper = np.asarray(limits, float)
        upper = upper if upper.ndim else np.full(len(terms[0][0]), upper)
        first = sum(limits.shape[1] for limits in self._limits)
        for term in terms:
            rows, columns, values = term if len(term) == 3 else (np.arange(len(upper)), *term)
            self._entries.append(
                np.array(np.broadcast_arrays(first + rows, columns, values), float)
            )
        self._limits.append(np.array([upper if equal else np.full_like(upper, -np.inf), upper]))

    def minimise(self, costs: Term, start: Term, seconds: float) -> Solution:
        """`start` gives some columns the values that they have in a solution."""
        import highspy

        upper = np.concatenate(self._upper).astype(float)
        objective = np.zeros(len(upper))
        objective[costs[0]] = costs[1]
        lower_limits, upper_limits = np.concatenate(self._limits, axis=1)
        entries = np.concatenate(self._entries, axis=1)
        entries = entries[:, entries[2] != 0]
        rows, columns, values = entries[:, np.argsort(entries[0], kind="stable")]
        starts = np.searchsorted(rows, np.arange(len(upper_limits))).astype(np.int32)
        whole = np.flatnonzero(np.concatenate(self._is_whole)).astype(np.int32)

        solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("time_limit", seconds)
        solver.setOptionValue("mip_rel_gap", 0.0)
        # The objective counts things, so a gap below one is closed.
        solver.setOptionValue("mip_abs_gap", 0.99)
        solver.setOptionValue("mip_feasibility_tolerance", 1e-8)
        solver.addVars(len(upper), np.zeros_like(upper), upper)
        solver.changeColsCost(len(upper), np.arange(len(upper), dtype=np.int32), objective)
        solver.changeColsIntegrality(len(whole), whole, np.ones(len(whole), np.uint8))
        solver.addRows(
            len(starts),
            lower_limits,
            upper_limits,
            len(values),
            starts,
            columns.astype(np.int32),
            values,
        )
        solver.setSolution(len(start[0]), start[0].astype(np.int32), np.asarray(start[1], float))
        solver.run()
        info = solver.getInfo()
        is_solved = info.primal_solution_status == highspy.kSolutionStatusFeasible
        found = np.array(solver.getSolution().col_value) if is_solved else None
        return Solution(found, info.mip_dual_bound)
