"""The iterations of a loop that are not unrolled, run once over a counter `k`.

- With no barrier, one iteration does, and each work-item has a `k` of its own.
- With a barrier on every path, iterations k and k+1 run in a row, to cover the back edge.
- If a path passes no barrier, the second iteration gets an unrelated counter, and the
  intervals that were open at the start stay open.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ldslint.engine.algebra import content
from ldslint.engine.guards import ALWAYS, NOBODY, Guard
from ldslint.engine.induction import Plan, learn
from ldslint.engine.machine import CutShort
from ldslint.engine.state import State
from ldslint.engine.terms import (
    COUNTER,
    INEXACT,
    UNPACED,
    Lanes,
    Source,
    Term,
    Value,
    bounds,
    is_varying,
    leaves,
    linear,
    subterms,
)
from ldslint.engine.trace import LoopRun, Region, Spin
from ldslint.engine.valuation import Valuation
from ldslint.engine.values import Aggregate, Held, Pointer
from ldslint.frontend import ir

if TYPE_CHECKING:
    from ldslint.engine.statements import Executor

_MOST_ITERATIONS = (1 << 31) - 1
_MOST_COUNTED = 1 << 22  # iterations times work-items
_Leaving = list[tuple[ir.Label, State]]


class GeneralIterations:
    """Made before the loop's first iteration, to see what the unrolled ones do."""

    def __init__(self, executor: Executor, run: LoopRun) -> None:
        self._executor, self._machine, self._run = executor, executor.machine, run
        self._memory, self._algebra = executor.evaluator.memory, executor.machine.algebra
        self._first_change = len(self._memory.changes)
        self._first_sync = len(self._machine.trace.syncs)
        self._has_barrier = False
        self._changed: frozenset[Region] = frozenset()
        self._plans: dict[ir.Variable, Plan] = {}
        self._start = self._machine.state
        self._mark = 0  # terms that are younger belong to the general iteration
        self._lengths: list[int] = []

    def run(self, heads: list[State]) -> None:
        self._start, self._mark = heads[-1], self._algebra.count
        self._lengths = [len(events) for events in self._event_lists()]
        self._observe()
        self._learn(heads)
        while not self._attempt(heads):
            self._roll_back()
        for region in self._changed:
            self._memory.forget(region)

    def _event_lists(self) -> list[list[Any]]:
        trace = self._machine.trace
        return [
            trace.accesses,
            trace.syncs,
            trace.global_accesses,
            trace.copies,
            trace.outputs,
            trace.spins,
            trace.gaps,
        ]

    def _roll_back(self) -> None:
        for events, length in zip(self._event_lists(), self._lengths, strict=True):
            del events[length:]

    def _observe(self) -> bool:
        """Whether the loop has turned out to do more than was known."""
        syncs = self._machine.trace.syncs[self._first_sync :]
        has_barrier = self._has_barrier or any(sync.opens for sync in syncs)
        changed = self._changed.union(self._memory.changes[self._first_change :])
        is_news = (has_barrier, changed) != (self._has_barrier, self._changed)
        self._has_barrier, self._changed = has_barrier, changed
        return is_news

    def _learn(self, heads: list[State]) -> None:
        """With a barrier, k = 0 repeats the last unrolled iteration."""
        base = heads[-2 if self._has_barrier else -1]
        self._plans = {}
        for variable, last in heads[-1].variables.items():
            seen = [head.variables.get(variable, last) for head in heads]
            start = base.variables.get(variable, last)
            self._plans[variable] = learn(self._machine, variable.type, start, seen)

    @contextmanager
    def _unpaced(self) -> Iterator[None]:
        machine, memory = self._machine, self._memory
        before = machine.is_unpaced, memory.unpaced
        if not self._has_barrier:
            machine.is_unpaced, memory.unpaced = True, memory.unpaced | self._changed
        yield
        machine.is_unpaced, memory.unpaced = before

    def _counter(self, most: int) -> Term:
        return self._machine.fresh("k", COUNTER, (0, most), varying=False, origin=self._run)

    def _head(self, k: Value, like: State) -> State:
        for region in self._changed:
            self._memory.forget(region)
        variables = {variable: plan.at(k) for variable, plan in self._plans.items()}
        return State(like.guard, variables, like.intervals, like.copies)

    def _iterate(self, head: State, *, is_echo: bool = False) -> tuple[State, _Leaving]:
        machine = self._machine
        outer = machine.pending, machine.is_echo
        machine.state, machine.pending = head.fork(head.guard), {}
        machine.is_echo |= is_echo
        machine.begin(self._run.node)
        self._executor.run(self._run.node.body)
        leaving = [(label, state) for label, states in machine.pending.items() for state in states]
        machine.pending, machine.is_echo = outer
        return machine.state, leaving

    def _first(self, k: Term, guard: Guard) -> tuple[State, State, _Leaving]:
        like = replace(self._start, guard=guard)
        if self._has_barrier:
            like.intervals = {**like.intervals, next(self._machine.numbers): ALWAYS}
        head = self._head(k, like)
        return head, *self._iterate(head, is_echo=self._has_barrier)

    def _attempt(self, heads: list[State]) -> bool:
        had_barrier = self._has_barrier
        with self._unpaced():
            k = self._counter(_MOST_ITERATIONS)
            head, end, leaving = self._first(k, self._start.guard)
            is_news = self._observe()
            if self._has_barrier != had_barrier:
                self._learn(heads)
                return False
            if self._revise(k, head, end) or is_news:
                return False
        may_skip = self._has_barrier and not head.intervals.keys().isdisjoint(end.intervals)
        if end.copies.keys() - head.copies.keys() and not self._has_barrier:
            self._machine.gap(self._run.node, "a copy stays under way across iterations")
        trips = self._count(k, end)
        if trips is not None and not may_skip and (not self._has_barrier or np.ptp(trips) == 0):
            self._counted(trips)
        else:
            self._uncounted(k, end, leaving, may_skip=may_skip)
        return True

    def _revise(self, k: Term, head: State, end: State) -> bool:
        before = self._plans
        self._plans = {
            variable: plan.revised(k, head.variables[variable], end.variables[variable])
            if variable in end.variables
            else plan
            for variable, plan in before.items()
        }
        return any(self._plans[variable] is not plan for variable, plan in before.items())

    def _added(self, guard: Guard) -> tuple[Term, ...]:
        return tuple(c for c in guard.conditions if c not in self._start.guard.conditions)

    def _count(self, k: Term, end: State) -> Lanes | None:
        """For each work-item, the first k that leaves the loop, if the ids decide it."""
        conditions, items = self._added(end.guard), self._algebra.items
        if leaves(*conditions) != [k]:
            return None
        goes_on = Guard(end.guard.mask, conditions)
        length = 256
        while length * (items if any(c.varying for c in conditions) else 4) <= _MOST_COUNTED:
            counters = np.arange(length)[:, None]
            width = (
                items
                if any(c.varying for c in conditions) or end.guard.mask != self._start.guard.mask
                else 1
            )
            valuation = Valuation(width, lambda _, counters=counters: counters)  # type: ignore[misc]
            passes, _ = valuation.active(goes_on if width > 1 else Guard(1, conditions))
            if not passes.all(axis=0).any():
                return np.broadcast_to(passes.argmin(axis=0), items)
            length *= 4
        return None

    def _counted(self, trips: Lanes) -> None:
        """Runs the full iterations over a bounded counter, and the one that leaves by itself."""
        machine, algebra, run = self._machine, self._algebra, self._run
        self._roll_back()
        count = algebra.table(np.array(trips), algebra.item)
        run.remaining, run.is_exact = max(int(trips.max()) - self._has_barrier, 0), True
        like = self._start
        if run.remaining:
            with self._unpaced():
                k = run.counter = self._counter(run.remaining - 1)
                reaches = algebra.not_negative(algebra.add(algebra.sub(count, k), -1))
                _, end, _ = self._first(k, machine.paths.narrow(like.guard, reaches))
                if self._has_barrier:
                    self._prune_echo(end)
                    end, _ = self._iterate(end)
                    is_last = machine.paths.narrow(ALWAYS, algebra.is_zero(algebra.add(k, -k.hi)))
                    intervals = {n: guard.meet(is_last) for n, guard in end.intervals.items()}
                    like = replace(like, intervals=intervals, copies=end.copies)
        machine.loops = (*machine.loops[:-1], (run, run.unrolled + run.remaining))
        head = self._head(count, like)
        if is_varying(count):
            head.variables = {
                v: self._outside(held, varying=True) for v, held in head.variables.items()
            }
        end, leaving = self._iterate(head)
        for label, state in leaving:
            machine.pending.setdefault(label, []).append(state)
        machine.state = end.fork(NOBODY)

    def _prune_echo(self, end: State) -> None:
        """Of the first of two iterations, only what meets the second one is new."""
        accesses, first = self._machine.trace.accesses, self._lengths[0]
        kept = []
        for access in accesses[first:]:
            access.intervals = {n: g for n, g in access.intervals.items() if n in end.intervals}
            if access.intervals:
                kept.append(access)
        accesses[first:] = kept

    def _uncounted(self, k: Term, end: State, leaving: _Leaving, *, may_skip: bool) -> None:
        run = self._run
        run.counter, run.remaining, run.is_fixed = k, None, False
        run.is_exact = not may_skip and self._is_steady(k, end)
        if not self._has_barrier:
            self._note_spin(end)
        elif end.guard.mask:
            if may_skip:
                run.counter = self._counter(_MOST_ITERATIONS)
                end = self._head(self._algebra.add(run.counter, 1), end)
            else:
                self._prune_echo(end)
            end, leaving = self._iterate(end)
        if not leaving and run.node.end not in self._machine.pending and end.guard.mask:
            raise CutShort(run.node.extent.span, "this loop never ends")
        self._leave(leaving, may_skip=may_skip)
        self._machine.state = end.fork(NOBODY)

    def _is_steady(self, k: Term, end: State) -> bool:
        """Whether passing the loop's test at k implies having passed it at every earlier k."""
        conditions, trace = self._added(end.guard), self._machine.trace
        for condition in conditions:
            parts = subterms([condition], lambda term: term.newest >= k.number)
            young = [term for term in parts if term.newest >= k.number and term is not k]
            wraps = [t for t in young if t.op == "mod" and bounds(t.args[1])[0] >= 1 << 32]
            others = [t.op for t in young if t.op not in ("sum", "mul") and t not in wraps]
            is_curved = any(
                t.op == "mul" and all(arg is k or arg in young for arg in t.args) for t in young
            )
            if is_curved or others not in ([], ["ge"]):
                return False
        events = [*trace.accesses[self._lengths[0] :], *trace.syncs[self._lengths[1] :]]
        return all(Guard(-1, conditions).covers(event.guard) for event in events)

    def _note_spin(self, end: State) -> None:
        trace, conditions = self._machine.trace, self._added(end.guard)
        tested = leaves(*conditions)
        for access in trace.global_accesses[self._lengths[2] :]:
            is_poll = access.volatile or access.site.op == "atomic"
            is_fixed = isinstance(access.address, int) or access.address.newest <= self._mark
            if is_poll and is_fixed and access.value in tested and not self._changed:
                trace.spins.append(Spin(self._run.node, access, conditions))

    def _leave(self, leaving: _Leaving, *, may_skip: bool) -> None:
        """Passes on the paths that leave, freed from the iteration in which they did."""
        machine, algebra, start = self._machine, self._algebra, self._start.guard
        varying = any(
            state.guard.mask != start.mask or any(c.varying for c in self._added(state.guard))
            for _, state in leaving
        )
        which = machine.fresh("exit", INEXACT, (0, len(leaving) - 1), varying=varying)
        for number, (label, state) in enumerate(leaving):
            if self._has_barrier:
                reached = Guard(-1, self._added(state.guard))
                if varying and may_skip:
                    sometimes = machine.fresh("exit", INEXACT, (0, 1), varying=True)
                    state.intervals = dict.fromkeys(state.intervals, Guard(-1, (sometimes,)))
                else:
                    state.intervals = {n: g.meet(reached) for n, g in state.intervals.items()}
            state.variables = {
                v: self._outside(held, varying=varying) for v, held in state.variables.items()
            }
            is_this = algebra.is_zero(algebra.add(which, -number)) if len(leaving) > 1 else 1
            state.guard = machine.paths.narrow(start, is_this)
            machine.pending.setdefault(label, []).append(state)

    def _outside(self, held: Held, *, varying: bool) -> Held:
        """The value after the loop: what it owes to the last iteration is an unknown of its own."""
        if isinstance(held, Pointer):
            return replace(
                held,
                which=self._freed(held.which, varying),
                offset=self._freed(held.offset, varying),
            )
        if not isinstance(held, Aggregate):
            return self._freed(held, varying)
        cells = {
            at: (of, self._outside(cell, varying=varying)) for at, (of, cell) in held.cells.items()
        }
        rest = self._freed(held.rest, varying)
        return held if (cells, rest) == (held.cells, held.rest) else Aggregate(cells, rest)  # type: ignore[arg-type]

    def _freed(self, value: Value, varying: bool) -> Value:
        if isinstance(value, int) or value.newest <= self._mark:
            return value
        machine, algebra = self._machine, self._algebra
        if self._has_barrier and not varying:
            # The relation to `k` still serves proofs; adding an inexact zero bars witnesses.
            source = Source("exit", INEXACT | (UNPACED if machine.is_unpaced else 0))
            return algebra.add(value, algebra.unknown(source, (0, 0)))
        young = algebra.combine(0, [(t, c) for t, c in linear(value)[1] if t.newest > self._mark])
        stride = content(young)
        lo, hi = bounds(young)
        count = machine.fresh(
            "variable", INEXACT, (lo // stride, hi // stride), varying=varying or is_varying(young)
        )
        return algebra.add(algebra.sub(value, young), algebra.scale(count, stride))
