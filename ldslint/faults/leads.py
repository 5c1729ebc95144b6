"""Tells from a trace, cheaply, whether runs might show something that no proof speaks of.

A lead is no finding. It only decides whether the kernel is worth running.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from ldslint.base import limits
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.term import (
    ARGUMENT,
    DATA,
    INEXACT,
    LOCAL_DATA,
    Value,
    is_varying,
    kinds_of,
)
from ldslint.engine.trace import Access, Region, Site, Trace
from ldslint.faults.counts import counts_in, id_tests
from ldslint.ir.intrinsics import GLOBAL_FENCE, Scope
from ldslint.ir.types import Space

_EACH_SITE = 2  # so that a loop's back edge shows
_EACH_BUFFER = 48


def global_leads(trace: Trace) -> Iterator[tuple[Access, Access]]:
    """Accesses to global memory that two work-items may make to one place, the earlier first."""
    if trace.steps > limits.STEPS_PER_SEARCH:
        return  # no run would get far enough
    written = {a.site.region for a in trace.global_accesses if a.site.op == "store"}
    by_buffer: dict[Region, list[Access]] = defaultdict(list)
    taken: Counter[Site] = Counter()
    for access in trace.global_accesses:
        site = access.site
        deciding = (access.address, *(c for c in access.guard.conditions if c.varying))
        is_from_data = any(kinds_of(value) & (DATA | LOCAL_DATA) for value in deciding)
        if site.region in written and site.region.space is Space.GLOBAL and not is_from_data:
            taken[site] += 1
            by_buffer[site.region] += [access] * (taken[site] <= _EACH_SITE)
    barriers = [s for s in trace.syncs if s.kind == "barrier" and s.scope is Scope.GROUP]
    every = [sync.index for sync in barriers]
    ordering = [s.index for s in barriers if not isinstance(s.flags, int) or s.flags & GLOBAL_FENCE]
    for accesses in by_buffer.values():
        stored = {access.address for access in accesses if access.site.op == "store"}
        for a, b in combinations_with_replacement(accesses[:_EACH_BUFFER], 2):
            if "store" in (a.site.op, b.site.op) and not _lies_between(ordering, a, b):
                if _may_meet(trace, a, b, stored, _lies_between(every, a, b)):
                    yield a, b
            elif a.site.op == "load" and b.site.op == "store" and taken[b.site] == 1:
                # A general iteration is traced once, but its store comes before the next load.
                shares_loop = not set(a.general_loops).isdisjoint(b.general_loops)
                if shares_loop and _may_meet(trace, b, a, stored, has_barrier=False):
                    yield b, a


def _lies_between(indexes: list[int], a: Access, b: Access) -> bool:
    return bisect_left(indexes, a.index) < bisect_left(indexes, b.index)


def _may_meet(trace: Trace, a: Access, b: Access, stored: set[Value], has_barrier: bool) -> bool:
    both = a.guard.mask | b.guard.mask
    if both.bit_count() < 2 or (a.site.op == "load" and has_barrier):
        return False
    algebra, are_stores = trace.algebra, a.site.op == b.site.op
    if are_stores and a.value == b.value and not is_varying(a.value or 0):
        return False
    if are_stores and any(c.kinds & INEXACT and c.varying for c in b.guard.conditions):
        return False  # data may pick one work-item
    (first, *these), (second, *those) = algebra.split(a.address), algebra.split(b.address)
    if these != those:
        # Whoever updates an element of its own is not looked at twice.
        is_update = a.address in stored and b.address in stored
        return not are_stores and (has_barrier or not is_update)
    if a.address == b.address and these[1] != 0:
        return False
    mine, theirs = (np.flatnonzero(mask_lanes(e.guard.mask, algebra.items)) for e in (a, b))
    owners = dict(zip(algebra.lanes(first)[mine].tolist(), mine.tolist(), strict=True))
    places = zip(algebra.lanes(second)[theirs].tolist(), theirs.tolist(), strict=True)
    return any(owners.get(place, item) != item for place, item in places)


def counts_that_hide_stores(trace: Trace) -> list[str]:
    """Counts that keep work-items from storing to an array whose places an argument decides."""
    placed = {a.site.region for a in trace.accesses if kinds_of(a.address) & ARGUMENT}
    stores = (a for a in trace.accesses if a.site.op == "store" and a.site.region in placed)
    conditions = dict.fromkeys(c for store in stores for c in store.guard.conditions)
    return [count.data.name for count in counts_in(id_tests(*conditions))]
