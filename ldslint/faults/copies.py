"""Asynchronous copies: memory touched while one is under way, and waits that never come."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from ldslint.engine.terms.algebra import Algebra
from ldslint.engine.terms.guards import Guard, mask_lanes
from ldslint.engine.terms.term import Value, bounds, linear
from ldslint.engine.trace import Access, Copy, Trace
from ldslint.faults.fault import (
    DISTURBED_COPY,
    RACE,
    Doubt,
    Fault,
    span_of,
)
from ldslint.faults.ledger import Ledger
from ldslint.faults.pairs import reach_of
from ldslint.faults.query import Party, Query
from ldslint.faults.solver import Question, Reach, Solver
from ldslint.faults.witnesses import WitnessSearch


def find_copy_faults(solver: Solver, ledger: Ledger) -> None:
    trace = solver.trace
    reported: set[object] = set()
    asked: set[object] = set()
    unproved: set[Copy] = set()
    for kind, copy, event, guard in _suspects(trace):
        key = (kind, span_of(copy), event and span_of(event))
        case = key, guard, event and event.address, copy.address, copy.length, copy.guard
        if key in reported:
            unproved.add(copy)
        if key in reported or case in asked:
            continue
        asked.add(case)
        question = _question(copy, event, guard)
        if solver.is_impossible(question):
            continue
        reported.add(key)
        unproved.add(copy)
        witness = None if trace.gaps else WitnessSearch(solver, question).find()
        if witness is None:
            message = (
                f"this copy is not proved to be kept apart from other uses of `{copy.region.name}`"
            )
            ledger.doubts.append(Doubt(span_of(copy), message, span_of(event) if event else None))
        elif copy.access and event:
            twice = replace(witness, items=witness.items * 2)
            ledger.faults.append(Fault(kind, trace, event, twice, copy.access))
        elif event is None or event.index < copy.index:
            ledger.faults.append(Fault(kind, trace, copy, witness, event))
        else:
            ledger.faults.append(Fault(kind, trace, event, witness, copy))
    for copy in {*trace.copies, *trace.own_copies} - unproved:
        ledger.discharge(copy)


def _suspects(trace: Trace) -> Iterator[tuple[str, Copy, Access | Copy | None, Guard]]:
    """An own copy is compared only with its work-item's accesses: the others' are races."""
    has_copies = trace.copies or trace.own_copies
    events: list[Access | Copy] = [*trace.accesses, *trace.copies] if has_copies else []
    distances = _Distances(trace.algebra)
    for event in events:
        for copy, guard in event.copies.items():
            if _conflicts(copy, event) and not (copy.access and distances.are_apart(copy, event)):
                yield DISTURBED_COPY, copy, event, event.guard.meet(guard)
    for copy in trace.copies:
        # Any work-item may do the copying, so what came before needs a barrier.
        for access in trace.accesses:
            if access.index < copy.index and _conflicts(copy, access):
                for interval in copy.intervals:
                    if interval in access.intervals:
                        guard = access.guard.meet(access.intervals[interval]).meet(
                            copy.intervals[interval]
                        )
                        yield RACE, copy, access, guard
    for copy, guard in trace.unawaited.items():
        yield DISTURBED_COPY, copy, None, guard


def _bytes(event: Access | Copy) -> tuple[Value, Value]:
    return event.address, event.length if isinstance(event, Copy) else sum(reach_of(event))


class _Distances:
    """From a work-item's copy to its own other accesses. Most pairs differ only by constants."""

    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._parts, self._gaps = cache(self._without_constant), cache(self._gaps_between)

    def are_apart(self, copy: Copy, event: Access | Copy) -> bool:
        """Whether it is plain that no work-item touches the same bytes with both."""
        start, length = _bytes(event)
        (here, x), (there, y) = self._parts(start), self._parts(copy.address)
        gaps, lo, hi = self._gaps(here, there, copy.guard.mask & event.guard.mask)
        first = bisect_right(gaps, y - x - hi - bounds(length)[1])
        return first == len(gaps) or gaps[first] + x - y + lo >= bounds(copy.length)[1]

    def _without_constant(self, address: Value) -> tuple[Value, int]:
        constant = linear(address)[0]
        return self._algebra.add(address, -constant), constant

    def _gaps_between(self, a: Value, b: Value, mask: int) -> tuple[list[int], int, int]:
        """Those that the ids decide, sorted, and the bounds of what unknowns add to them."""
        algebra = self._algebra
        known, shared, rest = algebra.split(algebra.sub(a, b))
        gaps = set(algebra.lanes(known)[mask_lanes(mask, algebra.items)].tolist())
        return sorted(gaps), *bounds(algebra.add(shared, rest))


def _conflicts(copy: Copy, event: Access | Copy) -> bool:
    what = event if isinstance(event, Copy) else event.site
    return what.region is copy.region and (copy.op != "load" or what.op != "load")


def _question(copy: Copy, event: Access | Copy | None, guard: Guard) -> Question:
    if event is None:
        return Question((Reach(guard.meet(copy.guard)),), lambda *_: [])
    start, length = _bytes(event)

    def overlaps(query: Query, parties: list[Party]) -> list[str]:
        x, m, y, n = (
            query.value(value, parties[0]) for value in (start, length, copy.address, copy.length)
        )
        defined = [query.defined(value, parties[0]) for value in (copy.address, copy.length)]
        return [
            f"(< {x} (+ {y} {n}))",
            f"(< {y} (+ {x} {m}))",
            f"(< 0 {m})",
            f"(< 0 {n})",
            *defined,
        ]

    reach = Reach(
        guard.meet(copy.guard), start, length, copy.region, against=(copy.address, copy.length)
    )
    return Question((reach,), overlaps)
