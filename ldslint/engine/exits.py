"""Frees the paths that leave a general iteration from the iteration in which they did."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ldslint import ir
from ldslint.engine.machine import Machine
from ldslint.engine.state import State
from ldslint.engine.terms.algebra import content
from ldslint.engine.terms.guards import Guard
from ldslint.engine.terms.term import INEXACT, Value, bounds, is_varying, linear
from ldslint.engine.trace import Sync
from ldslint.engine.values import Address, Aggregate, Held, as_cell

Leaving = list[tuple[ir.Label, State]]


class Exits(NamedTuple):
    machine: Machine
    entered: Guard
    mark: int  # terms that are younger belong to the general iteration
    has_barrier: bool

    def leave(self, leaving: Leaving, *, may_skip: bool) -> None:
        """`may_skip`: some path through the loop passes none of its barriers."""
        machine, algebra = self.machine, self.machine.algebra
        varying = any(self.parts_group(state.guard) for _, state in leaving)
        which = machine.fresh("exit", INEXACT, (0, len(leaving) - 1), varying=varying)
        for number, (label, state) in enumerate(leaving):
            if self.has_barrier and varying and may_skip:
                sometimes = machine.fresh("exit", INEXACT, (0, 1), varying=True)
                state.intervals = dict.fromkeys(state.intervals, Guard(-1, (sometimes,)))
            elif self.has_barrier:
                reached = Guard(-1, state.guard.beyond(self.entered))
                state.intervals = {n: g.meet(reached) for n, g in state.intervals.items()}
            self.free_variables(state, varying=varying)
            is_this = algebra.is_zero(algebra.add(which, -number)) if len(leaving) > 1 else 1
            state.guard = machine.paths.narrow(self.entered, is_this)
            machine.pending.setdefault(label, []).append(state)

    def repeat_syncs(self, syncs: list[Sync], goes_on: Guard) -> None:
        """A later iteration may reach each of them again, without those who have left.

        No second iteration shows that in a loop with no barrier for local memory.
        """
        machine = self.machine
        if not (goes_on.mask and self.parts_group(goes_on)):
            return
        excused = tuple(machine.trace.returns) * machine.trace.kernel.model.excuses_returned
        for sync in {sync.node: sync for sync in syncs if sync.guard != goes_on}.values():
            is_reached = machine.fresh("later", INEXACT, (0, 1), varying=False)
            guard, index = machine.paths.narrow(goes_on, is_reached), next(machine.numbers)
            later = replace(sync, index=index, guard=guard, is_echo=True, agreed=())
            later.excused = tuple(dict.fromkeys((*sync.excused, *excused)))
            machine.trace.syncs += [later] * (sync.kind != "fence")

    def free_variables(self, state: State, *, varying: bool) -> None:
        """What a value owes to the last iteration becomes an unknown of its own."""
        state.variables = {v: self._outside(held, varying) for v, held in state.variables.items()}

    def parts_group(self, guard: Guard) -> bool:
        added = guard.beyond(self.entered)
        return guard.mask != self.entered.mask or any(condition.varying for condition in added)

    def _outside(self, held: Held, varying: bool) -> Held:
        if isinstance(held, Address):
            which, offset = self._freed(held.which, varying), self._freed(held.offset, varying)
            return held._replace(which=which, offset=offset)
        if not isinstance(held, Aggregate):
            return self._freed(held, varying)
        cells = {
            at: (of, as_cell(self._outside(cell, varying))) for at, (of, cell) in held.cells.items()
        }
        rest = self._freed(held.rest, varying)
        return held if (cells, rest) == (held.cells, held.rest) else Aggregate(cells, rest)

    def _freed(self, value: Value, varying: bool) -> Value:
        if isinstance(value, int) or value.newest <= self.mark:
            return value
        machine, algebra = self.machine, self.machine.algebra
        if self.has_barrier and not varying:
            # A proof may still use its relation to `k`. The inexact zero keeps witnesses from it.
            return algebra.add(value, machine.fresh("exit", INEXACT, (0, 0), varying=False))
        young = algebra.combine(0, [(t, c) for t, c in linear(value)[1] if t.newest > self.mark])
        stride = content(young)
        lo, hi = bounds(young)
        span = lo // stride, hi // stride
        count = machine.loop_variable(span, varying=varying or is_varying(young))
        return algebra.add(algebra.sub(value, young), algebra.scale(count, stride))
