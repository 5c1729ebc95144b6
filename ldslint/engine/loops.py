"""Runs a loop: its first iterations one by one, which give witnesses, and the rest at once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.engine.general import GeneralIterations
from ldslint.engine.state import State
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.term import Term, Value, kinds_of
from ldslint.engine.trace import Iteration, LoopRun, Trace
from ldslint.engine.trees import Tree

if TYPE_CHECKING:
    from ldslint.engine.statements import Executor

_MOST_UNROLLED = 66
_FEW = 4  # a general iteration costs about as much as this many plain ones
# Steps that unrolling may take, for a loop that does and that does not touch the group.
_ALLOWANCE, _INERT_ALLOWANCE = 20_000, 1_500
_SHORT_RUN = 2_000  # steps, within which every loop is unrolled anew
_LONG_RUN = 30_000  # each time a kernel has taken this many steps, the allowance halves


class LoopRunner:
    def __init__(self, executor: Executor, node: ir.Loop) -> None:
        self._executor, self._machine, self._node = executor, executor.machine, node
        self._run = LoopRun(node)
        self._differences: list[Value] = []  # between the sides of its last three tests
        self._tree = Tree(executor, self._run, self._differences)

    def run(self) -> None:
        machine = self._machine
        outer, guard, escapes = machine.loops, machine.state.guard, machine.escapes()
        if not self._run_as_before(outer):
            self._run_afresh(outer)
        machine.loops = outer
        left = machine.pending.pop(self._node.end, [])
        machine.state = machine.paths.join([*left, machine.state])
        self._executor.restore(guard, escapes)

    def _run_as_before(self, outer: tuple[Iteration, ...]) -> bool:
        """In a nest, unrolling each inner loop anew would multiply the work at every level."""
        machine, run, lessons = self._machine, self._run, self._executor.lessons
        lesson = lessons.get(run.node)
        is_repeat = any(number != 0 for _, number in outer)
        if lesson is None or machine.steps < (_SHORT_RUN if is_repeat else _LONG_RUN):
            return False
        machine.loops, syncs = (*outer, (run, None)), len(machine.trace.syncs)
        holds = GeneralIterations(self._executor, run).run_as_before(lesson)
        run.has_sync = len(machine.trace.syncs) > syncs
        return holds

    def _run_afresh(self, outer: tuple[Iteration, ...]) -> None:
        machine, run, lessons = self._machine, self._run, self._executor.lessons
        trace, general = machine.trace, GeneralIterations(self._executor, run)
        events, first_step = _events_in(trace), machine.steps
        syncs = len(trace.syncs)
        heads: list[State] = [machine.state.fork(machine.state.guard)]
        lessons[run.node] = None
        while True:
            machine.loops, steps = (*outer, (run, run.unrolled)), machine.steps
            test = self._iterate()
            run.has_sync = len(trace.syncs) > syncs
            if not run.unrolled and isinstance(test, Term) and run.has_sync:
                trace.entry_tests.append(test)
            run.unrolled += 1
            if not machine.state.guard.mask:
                break
            heads = [*heads[-2:], machine.state.fork(machine.state.guard)]
            if machine.options.unrolls_trees and kinds_of(test):
                if self._tree.ends_by_wrapping(heads):
                    break
            is_open = heads[-1].guard.conditions != heads[-2].guard.conditions
            run.is_fixed &= not is_open
            is_inert = _events_in(trace) == events
            cost = machine.steps - steps, machine.steps - first_step
            if self._is_enough(test, *cost, is_open=is_open, is_inert=is_inert):
                machine.loops = (*outer, (run, None))
                general.run(heads, self._exact_count())
                lessons[run.node] = general.lesson
                break

    def _iterate(self) -> Value:
        """Runs the body once, and gives the outcome of its test."""
        node, tests = self._node, self._executor.tests
        self._machine.begin(node)
        if node.test is not None:
            tests[node.test] = 1, 0
        self._executor.run(node.body)
        test, difference = tests.pop(node.test) if node.test else (1, 0)
        self._differences[:] = [*self._differences[-2:], difference]
        return test

    def _is_enough(
        self, test: Value, cost: int, spent: int, *, is_open: bool, is_inert: bool
    ) -> bool:
        done = self._run.unrolled
        is_cheap = is_inert and not self._machine.options.follows_global
        if kinds_of(test):
            if self._tree.is_possible(test) and self._machine.options.unrolls_trees:
                return False
            # A second iteration shows races across the back edge; once in a nest is enough.
            is_repeat = any(number != 0 for _, number in self._machine.loops[:-1])
            is_spared = (is_repeat or cost > _ALLOWANCE) and not self._run.has_sync
            return done >= (1 if is_cheap or is_spared else 2)
        if done < 3:
            return False
        allowance = _INERT_ALLOWANCE if is_cheap else _ALLOWANCE
        allowance >>= min(self._machine.steps // _LONG_RUN, 4)
        left = self._iterations_left()
        if left is not None:
            most = _MOST_UNROLLED // 4 if is_open else _MOST_UNROLLED  # open ones pile up guards
            return left > _FEW and (done + left > most or left * cost > allowance)
        if is_open and len(set(self._differences)) == 1:
            return True
        return done >= _MOST_UNROLLED or spent > 5 * allowance

    def _exact_count(self) -> int | None:
        """Of the iterations that are left, if the test is a plain comparison of numbers."""
        test = self._node.test
        match self._differences, test.op if isinstance(test, ir.Binary) else None:
            case [int(first), int(second), int(last)], "<" | ">" | "<=" | ">=" | "!=" as op:
                if (pace := last - second) and pace == second - first:
                    return max(abs(last) - (op not in ("<=", ">=")), 0) // abs(pace)
        return None

    def _iterations_left(self) -> int | None:
        """An estimate, where the two sides of the test close in at a steady pace."""
        algebra, (first, second, third) = self._machine.algebra, self._differences
        if kinds_of(first) or kinds_of(second) or kinds_of(third):
            return None
        if isinstance(first, int) and isinstance(second, int) and isinstance(third, int):
            pace = third - second
            return abs(third) // abs(pace) if pace and second - first == pace else None
        active = mask_lanes(self._machine.state.guard.mask, algebra.items)
        before, last, now = (algebra.lanes(value)[active] for value in self._differences)
        paces = now - last
        if not paces.all() or (last - before != paces).any():
            return None
        return int((abs(now) // abs(paces)).max())


def _events_in(trace: Trace) -> int:
    return len(trace.accesses) + len(trace.syncs) + len(trace.sightings)
