"""Barriers and fences."""

from __future__ import annotations

import numpy as np

from ldslint import ir
from ldslint.engine.machine import Machine
from ldslint.engine.memory import Memory
from ldslint.engine.terms.guards import ALWAYS, mask_lanes
from ldslint.engine.terms.term import INEXACT, Value, is_varying, kinds_of
from ldslint.engine.trace import Sync, SyncKind
from ldslint.engine.values import Held
from ldslint.ir.intrinsics import GLOBAL_FENCE, LOCAL_FENCE, WIDE_PHASE, Barrier, Fence, Scope

_LAST = WIDE_PHASE**2  # no phase is greater


class Synchronization:
    def __init__(self, machine: Machine, memory: Memory) -> None:
        self._machine, self._memory = machine, memory
        self._algebra, self._values = machine.algebra, machine.values
        self._arrivals: set[int] = set()  # the intervals that a split barrier has opened

    def _has_flag(self, flags: Value, flag: int) -> Value:
        algebra = self._algebra
        return algebra.negate(algebra.is_zero(algebra.bitwise("and", flags, flag)))

    def _record(self, node: ir.Builtin, kind: SyncKind, scope: Scope, flags: Value) -> Sync:
        sync = Sync(*self._machine.event(), node, kind, scope, flags=flags)
        sync.orders_local = self._has_flag(flags, LOCAL_FENCE) == 1
        machine = self._machine
        if machine.trace.kernel.model.excuses_returned:
            waiting = (state.guard for state in machine.pending.get(machine.exit, ()))
            sync.excused = tuple(dict.fromkeys((*machine.trace.returns, *waiting)))
        machine.trace.syncs.append(sync)
        return sync

    def barrier(self, node: ir.Builtin, meaning: Barrier, arguments: list[Held]) -> Held:
        machine = self._machine
        if node.extent.span in machine.options.skipped_barriers:
            return 0
        flags = self._fenced() if meaning.takes_fence else machine.operand(meaning.flags, arguments)
        if meaning.scope is Scope.SUB_GROUP:
            width = self._width(machine.operand(meaning.lanes, arguments)) if meaning.lanes else 0
            if width is None:
                reason = f"which work-items this `{node.name}` joins is not known"
                self._memory.unmodelled(node, reason, may_synchronize=True)
            else:
                self._sub_group_barrier(
                    self._record(node, "sub-group-barrier", meaning.scope, flags), width
                )
            return 0
        sync = self._record(node, "barrier", meaning.scope, flags)
        sync.agreed = (flags,)
        divides = self._has_flag(flags, self._dividing_flag)
        if divides == 0 or is_varying(divides):
            return 0
        if meaning.part == "whole":
            self._divide(sync, divides)
        elif divides == 1:
            (self._arrive if meaning.part == "arrive" else self._pass)(sync)
        return 0

    @property
    def _dividing_flag(self) -> int:
        return GLOBAL_FENCE if self._machine.options.divides_at_global else LOCAL_FENCE

    def _fenced(self) -> Value:
        """The flags of a fence that all who are here have passed since their last access."""
        trace, guard = self._machine.trace, self._machine.state.guard
        fence = trace.syncs[-1] if trace.syncs else None
        if fence is None or fence.kind != "fence" or not fence.guard.covers(guard):
            return 0
        is_last = not trace.accesses or trace.accesses[-1].index < fence.index
        return fence.flags if is_last and fence.loops == self._machine.loops else 0

    def _divide(self, sync: Sync, divides: Value) -> None:
        machine = self._machine
        sync.opens = next(machine.numbers)
        state, narrow = machine.state, machine.paths.narrow
        stays = {
            n: narrow(guard, self._algebra.negate(divides)) for n, guard in state.intervals.items()
        }
        stays = {n: guard for n, guard in stays.items() if guard.mask}
        state.intervals = stays | {sync.opens: narrow(ALWAYS, divides)}
        state.exposed = 0 if divides == 1 else state.exposed
        for copy, guard in state.copies.items():
            if copy.access:  # It may land in the new interval just as well.
                state.exposed = sync.opens
                copy.is_overtaken |= copy.event == state.variables[machine.batches]
                copy.access.intervals = {
                    **copy.access.intervals,
                    sync.opens: guard.meet(state.guard),
                }

    def _arrive(self, sync: Sync) -> None:
        """Until the wait, an access lies in both the old interval and the new one."""
        sync.opens = next(self._machine.numbers)
        self._arrivals.add(sync.opens)
        state = self._machine.state
        state.intervals = {**state.intervals, sync.opens: ALWAYS}

    def _pass(self, _: Sync) -> None:
        state = self._machine.state
        latest = max(self._arrivals.intersection(state.intervals), default=None)
        if latest is not None and state.intervals[latest].covers(state.guard):
            state.intervals = {n: guard for n, guard in state.intervals.items() if n >= latest}

    def _width(self, lanes: Value) -> int | None:
        """Of the aligned runs that the bits name, with 0 for all. None if they name no runs."""
        algebra, size = self._algebra, self._machine.launch.sub_group_size
        if kinds_of(lanes):
            return None
        items = np.flatnonzero(mask_lanes(self._machine.state.guard.mask, algebra.items))
        given = [int(bits) % (1 << size) for bits in algebra.lanes(lanes)[items]]
        width = given[0].bit_count() if given else size
        if not width or size % width:
            return None
        runs = [(1 << width) - 1 << item % size // width * width for item in items.tolist()]
        return width % size if given == runs else None

    def _sub_group_barrier(self, sync: Sync, width: int) -> None:
        machine = self._machine
        trace, sync.width = machine.trace, width
        trace.uses_sub_groups = True
        if width and trace.tile not in (0, width):
            reason = "barriers for parts of a sub-group have several widths"
            self._memory.unmodelled(sync.node, reason, may_synchronize=True)
            return
        trace.tile = width or trace.tile
        for copy in machine.state.copies:
            if copy.access:  # It may land after this barrier just as well.
                copy.access.sub_group_phase = machine.fresh(
                    "phase", INEXACT, (0, _LAST), varying=True
                )
        if self._has_flag(sync.flags, self._dividing_flag) == 1:
            variables, phase = machine.state.variables, machine.sub_group_phase
            variables[phase] = self._algebra.add(
                self._values.as_value(variables[phase]), 1 if width else WIDE_PHASE
            )

    def fence(self, node: ir.Builtin, meaning: Fence, arguments: list[Held]) -> Held:
        self._record(node, "fence", Scope.GROUP, self._machine.operand(meaning.flags, arguments))
        return 0
