"""The iterations of a loop that are not unrolled, run once over a counter `k`.

- With no barrier, one iteration is enough, and each work-item has a `k` of its own.
- One is also enough if a barrier follows every access before the iteration ends. Such a loop is
  *quiet*: nothing in one iteration can meet the next.
- Otherwise, with a barrier on every path, iterations k and k+1 run in a row, to cover the back
  edge.
- If a path passes no barrier, the second iteration gets an unrelated counter, and the
  intervals that were open at the start stay open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ldslint import ir
from ldslint.engine.exits import Exits, Leaving
from ldslint.engine.induction import Plan, learn, restarted, stride_of
from ldslint.engine.loop_copies import LoopCopies
from ldslint.engine.machine import CutShort
from ldslint.engine.state import State
from ldslint.engine.terms.guards import ALWAYS, NOBODY, Guard
from ldslint.engine.terms.term import COUNTER, Lanes, Term, Value, is_varying, leaves
from ldslint.engine.trace import Copy, LoopRun, Onward, Region, Spin
from ldslint.engine.trips import is_monotonic, trip_counts

if TYPE_CHECKING:
    from ldslint.engine.statements import Executor

_MOST_ITERATIONS = (1 << 31) - 1
_Relearn = Callable[[], None]  # reads the plans off again, for another kind of loop


class Lesson(NamedTuple):
    """What held in one execution of a loop, and is a good guess for the next."""

    plans: Mapping[ir.Variable, Plan]
    changed: frozenset[Region]
    has_barrier: bool
    is_quiet: bool
    trips: int | None  # if all work-items made the same, known number


class GeneralIterations:
    """Made before the loop's first iteration, to see what the unrolled ones do."""

    def __init__(self, executor: Executor, run: LoopRun) -> None:
        self._executor, self._machine, self._run = executor, executor.machine, run
        self._memory, self._algebra = executor.evaluator.memory, executor.machine.algebra
        self._first_change = len(self._memory.changes)
        self._first_sync = len(self._machine.trace.syncs)
        self._has_barrier = self._is_quiet = False
        self._changed: frozenset[Region] = frozenset()
        self._plans: dict[ir.Variable, Plan] = {}
        self._start = self._machine.state
        self._trips: int | None = None  # of the whole loop, if all work-items make the same
        self._mark = 0  # terms that are younger belong to the general iteration
        self._counts = self._machine.trace.counts  # of the events before the general iteration
        self._repeated: set[Copy] = set()  # those of the last unrolled iteration
        self._copies = LoopCopies(self._machine, self._memory, run.node)

    def run(self, heads: list[State], count: int | None) -> None:
        """`count` is a guess at how many iterations are left."""
        self._start, self._mark = heads[-1], self._algebra.count
        self._counts = self._machine.trace.counts
        self._take_in_effects()
        self._is_quiet = _stays_quiet(heads[-2], [heads[-1]])
        self._learn(heads)
        self._repeated = heads[-1].copies.keys() - heads[-2].copies.keys()
        learn_again = partial(self._learn, heads)
        is_done = self._attempt_with_count(count, learn_again)
        while not is_done:
            self._take_back()
            is_done = self._attempt(learn_again)
        self._finish()

    def run_as_before(self, lesson: Lesson) -> bool:
        """Runs all iterations at once, if the lesson holds for them. If not, it leaves no event."""
        machine, start = self._machine, self._machine.state
        plans = restarted(machine, lesson.plans, start.variables)
        # An access from before the loop can meet only iteration 0, which is not traced apart.
        if plans is None or start.copies or (lesson.has_barrier and start.exposed):
            return False
        self._plans, self._changed = plans, lesson.changed
        self._has_barrier, self._is_quiet = kind = lesson.has_barrier, lesson.is_quiet
        self._mark = self._algebra.count
        is_done = self._attempt_with_count(lesson.trips, lambda: None)
        if not is_done and (self._has_barrier, self._is_quiet) == kind:
            self._take_back()
            is_done = self._attempt(lambda: None)
        if not is_done:
            self._take_back()
            machine.state = start
            return False
        self._finish()
        return True

    @property
    def lesson(self) -> Lesson | None:
        if self._is_paired or self._copies.outliving or self._start.copies:
            return None
        return Lesson(self._plans, self._changed, self._has_barrier, self._is_quiet, self._trips)

    @property
    def _is_paired(self) -> bool:
        """Whether it takes two iterations in a row to show the back edge."""
        return self._has_barrier and not self._is_quiet

    def _take_back(self) -> None:
        """An attempt that is given up leaves neither its events nor what it stored."""
        self._machine.trace.roll_back(self._counts)
        for region in set(self._memory.changes[self._first_change :]):
            self._memory.forget(region)

    def _finish(self) -> None:
        if not self._has_barrier:
            self._copies.carry_out(self._counts)
        for region in self._changed:
            self._memory.forget(region)
        for variable, plan in self._plans.items():
            if stride := stride_of(plan, int(self._is_paired)):
                self._run.strides[variable.name] = stride

    @property
    def _exits(self) -> Exits:
        return Exits(self._machine, self._start.guard, self._mark, has_barrier=self._has_barrier)

    def _take_in_effects(self) -> bool:
        """Notes its barriers and stores. True if it changes what it was taken to read unchanged."""
        trace, counts = self._machine.trace, self._counts
        self._has_barrier |= any(sync.opens for sync in trace.syncs[self._first_sync :])
        news = set(self._memory.changes[self._first_change :]) - self._changed
        self._changed |= news
        made = chain(
            trace.accesses[counts.accesses :], trace.global_accesses[counts.global_accesses :]
        )
        return bool(news) and any(a.site.region in news and a.site.op != "store" for a in made)

    def _learn(self, heads: list[State]) -> None:
        """In a pair, k = 0 repeats the last unrolled iteration."""
        base = heads[-2 if self._is_paired else -1]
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
        exposed = like.exposed if self._is_quiet else next(self._machine.numbers)
        return State(like.guard, variables, like.intervals, like.copies, exposed)

    def _iterate(self, head: State, *, is_echo: bool = False) -> tuple[State, Leaving]:
        machine = self._machine
        outer = machine.pending, machine.is_echo
        machine.state, machine.pending = head.fork(head.guard), {}
        machine.is_echo |= is_echo
        machine.begin(self._run.node)
        self._executor.run(self._run.node.body)
        leaving = [(label, state) for label, states in machine.pending.items() for state in states]
        machine.pending, machine.is_echo = outer
        return machine.state, leaving

    def _first(self, k: Term, guard: Guard) -> tuple[State, State, Leaving]:
        like = replace(self._start, guard=guard)
        if self._has_barrier:
            like.intervals = {**like.intervals, next(self._machine.numbers): ALWAYS}
            copies = like.copies.items()
            like.copies = {c: g for c, g in copies if not (c.access and c in self._repeated)}
        head = self._head(k, like)
        return head, *self._iterate(head, is_echo=self._is_paired)

    def _confirm(self, k: Term, head: State, ends: list[State], learn_again: _Relearn) -> bool:
        """Weakens each hypothesis that an iteration did not bear out. True if there is none."""
        kind = self._has_barrier, self._is_quiet
        is_news = self._take_in_effects()
        self._is_quiet &= _stays_quiet(head, ends)
        # Only a second iteration shows a barrier being reached by those who went on.
        if self._has_barrier and any(self._exits.parts_group(end.guard) for end in ends):
            self._is_quiet = False
        if (self._has_barrier, self._is_quiet) != kind:
            learn_again()
            return False
        return not (self._revise(k, head, ends[0]) or is_news)

    def _attempt_with_count(self, count: int | None, learn_again: _Relearn) -> bool:
        """With the right guess at the count, no iteration has to be run just to find it."""
        if not count or self._is_paired or self._start.copies:
            return False
        with self._unpaced():
            k = self._counter(count - 1)
            head, end, leaving = self._first(k, self._start.guard)
            if leaving or end.copies or not self._confirm(k, head, [end], learn_again):
                return False
        if self._may_skip(head, end) or end.guard != self._start.guard:
            return False
        end, leaving = self._last(count, count, self._after(k, end))
        if end.guard.mask:
            self._machine.loops = (*self._machine.loops[:-1], (self._run, None))
            return False
        self._run.counter, self._run.remaining, self._run.is_exact = k, count, True
        self._trips = self._run.unrolled + count
        self._leave(end, leaving)
        return True

    def _may_skip(self, head: State, end: State) -> bool:
        """Whether some path through an iteration passes none of the loop's barriers."""
        return self._has_barrier and not head.intervals.keys().isdisjoint(end.intervals)

    def _attempt(self, learn_again: _Relearn) -> bool:
        with self._unpaced():
            k = self._counter(_MOST_ITERATIONS)
            head, end, leaving = self._first(k, self._start.guard)
            if not self._confirm(k, head, [end, *(state for _, state in leaving)], learn_again):
                return False
        may_skip = self._may_skip(head, end)
        if self._has_barrier:
            self._copies.check_with_barrier(head, end, may_skip=may_skip)
        else:
            self._copies.check_without_barrier(head, end, leaving, self._counts)
        trips = trip_counts(k, self._start.guard, end.guard, self._algebra.items)
        if trips is not None and not may_skip and (not self._has_barrier or np.ptp(trips) == 0):
            self._run_counted(trips)
        else:
            self._run_uncounted(k, end, leaving, may_skip=may_skip)
        return True

    def _second(self, head: State) -> tuple[State, Leaving]:
        end, leaving = self._iterate(head)
        self._copies.check_landed(head, end)
        return end, leaving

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
        return guard.beyond(self._start.guard)

    def _run_counted(self, trips: Lanes) -> None:
        """Runs the full iterations over a bounded counter, and the one that leaves by itself."""
        machine, algebra, run = self._machine, self._algebra, self._run
        self._take_back()
        count = algebra.table(np.array(trips), algebra.item)
        run.remaining, run.is_exact = max(int(trips.max()) - self._is_paired, 0), True
        like = self._start
        if run.remaining:
            with self._unpaced():
                k = run.counter = self._counter(run.remaining - 1)
                reaches = algebra.not_negative(algebra.add(algebra.sub(count, k), -1))
                _, end, _ = self._first(k, machine.paths.narrow(like.guard, reaches))
                if self._is_paired:
                    self._prune_echo(end)
                    end, _ = self._second(end)
                like = self._after(k, end)
        if isinstance(count, int):
            self._trips = run.unrolled + count
        self._leave(*self._last(count, run.remaining, like))

    def _after(self, k: Term, end: State) -> State:
        """The intervals and the copies that the last full iteration leaves open."""
        if not self._has_barrier:
            return self._start
        algebra = self._algebra
        is_last = self._machine.paths.narrow(ALWAYS, algebra.is_zero(algebra.add(k, -k.hi)))
        intervals = {n: guard.meet(is_last) for n, guard in end.intervals.items()}
        copies = {c: g.meet(is_last) if c.access else g for c, g in end.copies.items()}
        return replace(self._start, intervals=intervals, copies=copies)

    def _last(self, count: Value, most: int, like: State) -> tuple[State, Leaving]:
        """The iteration that leaves the loop, after `count` full ones."""
        machine = self._machine
        machine.loops = (*machine.loops[:-1], (self._run, self._run.unrolled + most))
        head = self._head(count, like)
        if is_varying(count):
            self._exits.free_variables(head, varying=True)
        return self._iterate(head)

    def _leave(self, end: State, leaving: Leaving) -> None:
        for label, state in leaving:
            self._machine.pending.setdefault(label, []).append(state)
        self._machine.state = end.fork(NOBODY)

    def _prune_echo(self, end: State) -> None:
        """Of the first of two iterations, only what meets the second one is new."""
        accesses, first = self._machine.trace.accesses, self._counts.accesses
        kept = []
        for access in accesses[first:]:
            access.intervals = {n: g for n, g in access.intervals.items() if n in end.intervals}
            if access.intervals:
                kept.append(access)
        accesses[first:] = kept

    def _run_uncounted(self, k: Term, end: State, leaving: Leaving, *, may_skip: bool) -> None:
        run = self._run
        run.counter, run.remaining, run.is_fixed = k, None, False
        run.onward = Onward(k, self._added(end.guard), self._is_paired)
        run.is_exact = not may_skip and self._is_exact(k, end)
        if not self._has_barrier:
            self._note_spin(end)
            self._exits.repeat_syncs(self._machine.trace.syncs[self._counts.syncs :], end.guard)
        elif self._is_paired and end.guard.mask:
            if may_skip:
                run.counter = self._counter(_MOST_ITERATIONS)
                end = self._head(self._algebra.add(run.counter, 1), end)
            else:
                self._prune_echo(end)
            end, leaving = self._second(end)
        if not leaving and run.node.end not in self._machine.pending and end.guard.mask:
            raise CutShort(run.node.extent.span, "this loop never ends")
        self._exits.leave(leaving, may_skip=may_skip)
        self._machine.state = end.fork(NOBODY)

    def _is_exact(self, k: Term, end: State) -> bool:
        conditions, trace, counts = self._added(end.guard), self._machine.trace, self._counts
        events = [*trace.accesses[counts.accesses :], *trace.syncs[counts.syncs :]]
        is_tested = all(Guard(-1, conditions).covers(event.guard) for event in events)
        return is_tested and all(is_monotonic(condition, k) for condition in conditions)

    def _note_spin(self, end: State) -> None:
        trace, conditions = self._machine.trace, self._added(end.guard)
        tested = leaves(*conditions)
        for access in trace.global_accesses[self._counts.global_accesses :]:
            is_poll = access.volatile or access.site.op == "atomic"
            is_fixed = isinstance(access.address, int) or access.address.newest <= self._mark
            if is_poll and is_fixed and access.value in tested and not self._changed:
                trace.spins.append(Spin(self._run.node, access, conditions))


def _stays_quiet(head: State, ends: list[State]) -> bool:
    """Whether each way from the head to one of these ends has a barrier behind its accesses."""
    return not head.copies and all(end.exposed <= head.exposed and not end.copies for end in ends)
