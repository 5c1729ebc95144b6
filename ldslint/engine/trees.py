"""Loops that double or halve a variable, as in a reduction tree, over a length that is unknown.

Such a loop has few levels whatever its length, so a proof by cases can spell out each of them.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.engine.machine import CutShort
from ldslint.engine.state import State
from ldslint.engine.terms.guards import NOBODY
from ldslint.engine.terms.term import Value, bounds, is_varying, leaves
from ldslint.engine.trace import LoopRun
from ldslint.ir.arithmetic import wrapped
from ldslint.ir.types import Integer

if TYPE_CHECKING:
    from ldslint.engine.statements import Executor

_MOST_LEVELS = 66
_MOST_EVEN_STEPS = 32  # of a loop that moves at a steady pace, between close bounds
_MOST_STEPS, _MOST_TERMS = 60_000, 40_000


class Tree:
    """`differences` has how far apart the sides of the loop's test were, the last three times."""

    def __init__(self, executor: Executor, run: LoopRun, differences: list[Value]) -> None:
        self._executor, self._machine, self._node = executor, executor.machine, run.node
        self._run, self._differences = run, differences

    def is_possible(self, test: Value) -> bool:
        """Whether it may have few iterations, whatever the unknowns in its test are."""
        machine, differences = self._machine, self._differences
        if machine.options.unrolls_trees and machine.algebra.count > _MOST_TERMS:
            raise CutShort(self._node.extent.span, "its cases are too many to spell out")
        if is_varying(test) or self._run.unrolled >= _MOST_LEVELS:
            return False
        if not set(leaves(differences[-1])) <= set(leaves(differences[0])):
            return False
        machine.trace.has_open_tree |= self._run.has_sync
        paces = {machine.algebra.sub(b, a) for a, b in pairwise(differences)}
        if len(differences) < 3 or len(paces) > 1:
            return machine.steps < _MOST_STEPS
        pace, (lo, hi) = paces.pop(), bounds(differences[-1])
        return isinstance(pace, int) and 0 < hi - lo <= _MOST_EVEN_STEPS * abs(pace)

    def ends_by_wrapping(self, heads: list[State]) -> bool:
        jump = self._wrap_in(heads)
        return bool(jump and self._leave_after_wrap(jump))

    def _wrap_in(self, heads: list[State]) -> int | None:
        """How the test's sides move, if they follow a variable that has just wrapped."""
        if len(heads) < 3:
            return None
        pace = self._machine.algebra.sub(self._differences[-1], self._differences[-2])
        for variable, last in heads[-1].variables.items():
            first, second = (head.variables.get(variable) for head in heads[:2])
            if isinstance(first, int) and isinstance(second, int) and isinstance(last, int):
                of, factor = variable.type, second // first if first > 0 else 0
                is_followed = factor > 1 and pace in (first - second, second - first)
                if is_followed and isinstance(of, Integer) and of.size >= 4:
                    if second * factor > of.highest and last == wrapped(second * factor, of):
                        return last - second if pace == second - first else second - last
        return None

    def _leave_after_wrap(self, jump: int) -> bool:
        """Runs the test once more. Passing it would mean an endless loop, which proofs rule out."""
        machine, executor, check = self._machine, self._executor, self._node.body.body[0]
        if not (isinstance(check, ir.If) and check.test is self._node.test):
            return False
        executor.tests[check.test] = 1, 0
        executor.run(check)
        if executor.tests.pop(check.test)[1] != machine.algebra.add(self._differences[-1], jump):
            executor.evaluator.memory.unmodelled(check, "a variable wraps while this loop goes on")
        machine.state = machine.state.fork(NOBODY)
        return True
