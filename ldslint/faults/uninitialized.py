"""Values that no work-item stored, and that can change a result, an address or a barrier.

The trace is replayed under sample launches. What may have been stored counts as stored, and
only what surely happens counts as a read, so every doubt ends in silence. A value that was
never stored is followed through arithmetic and through local memory, since reading padding
or summing unused slots is harmless.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from ldslint.base import limits
from ldslint.engine.footprints import Sample
from ldslint.engine.terms.guards import Guard
from ldslint.engine.terms.term import (
    GROUP,
    MISSING,
    Lanes,
    Term,
    Value,
    bounds,
    is_argument,
    is_group_id,
    leaves,
)
from ldslint.engine.terms.valuation import Valuation
from ldslint.engine.trace import Access, Copy, Event, LoopRun, Output, Region, Sync, Trace
from ldslint.faults.counts import counts_in, ending_inside, id_tests
from ldslint.faults.fault import (
    IN_SOME_GROUPS,
    UNSTORED,
    Doubt,
    Fault,
    Witness,
)
from ldslint.faults.inputs import MODEST
from ldslint.faults.launch_sizes import launch_sizes
from ldslint.faults.ledger import Ledger
from ldslint.faults.shadow import GOOD, WIDEST, Shadow
from ldslint.faults.taints import Taints
from ldslint.ir.types import Space

_FEW, _LATE_GROUP = 3, 100
_WIDEST_VECTOR = 128  # a component may lie this far past the address


class _Launch(NamedTuple):
    counts: dict[Term, int]
    group: int = 0
    condition: str | None = None
    groups: int = 2 * _LATE_GROUP

    def value(self, term: Term, other_arguments: int | None = None) -> int | None:
        value = None
        if term.op == "unknown" and term.kinds & GROUP:
            value = self.group if is_group_id(term) else self.groups
        elif is_argument(term) and not term.kinds & MISSING:
            value = self.counts.get(term, other_arguments)
        return None if value is None else term.nearest(value)


def find_uninitialized(trace: Trace, ledger: Ledger, *, in_full_groups: bool) -> None:
    """`in_full_groups` leaves out the launches in which a barrier is known to diverge."""
    if trace.cut_short or any(gap.hides_effects for gap in trace.gaps):
        return
    events: list[Event] = [*trace.accesses, *trace.global_accesses]
    events += [*trace.copies, *trace.outputs, *trace.syncs]
    events.sort(key=lambda event: event.index)
    # A read that races, or leaves its array, finds nothing stored as a mere consequence.
    told = {span for fault in ledger.faults for span in fault.key.spans}
    for launch in _launches(trace):
        if not trace.accesses or (in_full_groups and launch.condition):
            continue
        replay = _Replay(trace, launch)
        for read, witness in replay.faults(events):
            if read.site.span not in told:
                told.add(read.site.span)
                ledger.faults.append(Fault(UNSTORED, trace, read, witness))
        if not launch.condition:
            reads = (read for read, _, _ in replay.origins.values())
            ledger.unfollowed += [r for r in reads if r.general_loops and r.site.span not in told]
        if replay.stopped_at:
            most = limits.REPLAYED_ACCESSES
            reason = f"the search for unstored values stops at the limit of {most:,} accesses"
            ledger.cut_short.append(Doubt(replay.stopped_at.site.span, reason))
            return


def _launches(trace: Trace) -> Iterator[_Launch]:
    conditions = dict.fromkeys(c for access in trace.accesses for c in access.guard.conditions)
    counts = counts_in(id_tests(*conditions))
    large = dict.fromkeys(counts, MODEST)
    launches = [_Launch(large)]
    if ending := [each for each in counts if each.data.name not in launch_sizes(trace.kernel)]:
        few = large | dict.fromkeys(ending, _FEW)
        launches.append(_Launch(few, 0, ending_inside(ending), groups=1))
    if any(condition.kinds == GROUP for condition in conditions):
        launches.append(_Launch(large, _LATE_GROUP, IN_SOME_GROUPS))
    if trace.is_one_group:
        launches = [launch._replace(groups=1) for launch in launches if not launch.group]
    assumed = Guard(-1, tuple(c for c in trace.assumed if isinstance(c, Term)))
    for launch in launches:
        if Valuation(trace.launch.items, launch.value).active(assumed)[1].any():
            yield launch


class _Replay:
    def __init__(self, trace: Trace, launch: _Launch) -> None:
        self._trace, self._launch = trace, launch
        # Other arguments stay open for stores, and are as small as can be for reads.
        self._for_stores = Sample(trace, launch.value)
        self._for_reads = Sample(trace, lambda term: launch.value(term, 1))
        self._shadows = {region: Shadow(region) for region in trace.regions}
        self._taints = Taints()
        # By its index: a read of unstored bytes, its addresses, and where they were unstored.
        self.origins: dict[int, tuple[Access, Lanes, Lanes]] = {}
        self._replayed = 0
        self.stopped_at: Access | None = None  # by the limit

    def faults(self, events: list[Event]) -> Iterator[tuple[Access, Witness]]:
        general = None
        seen: set[object] = set()
        for number, event in enumerate(events):
            run = next(iter(event.general_loops), None)
            if run is not None and run is not general:
                self._store_ahead(events[number:], run)
            general = run
            if self.origins and (found := self._use(event)):
                yield found
            if isinstance(event, Copy):
                self._copy(event)
            elif isinstance(event, Access) and event.site.region.space is Space.LOCAL:
                key = event.site.op, event.site.region, event.address, event.site.width, event.guard
                if self.origins or key not in seen:
                    self._access(event)
                seen.add(key)
                if self._replayed > limits.REPLAYED_ACCESSES:
                    self.stopped_at = event
                    return

    def _store_ahead(self, events: list[Event], run: LoopRun) -> None:
        """In a general iteration, a read may see what a later statement stored an iteration ago."""
        for event in takewhile(lambda event: (run, None) in event.loops, events):
            if isinstance(event, Copy):
                self._copy(event)
            elif isinstance(event, Access) and event.site.region.space is Space.LOCAL:
                if event.site.op != "load":
                    self._store(event, GOOD)

    def _copy(self, copy: Copy) -> None:
        if copy.op == "store":
            self._shadows[copy.region].write_anywhere(copy.address, bounds(copy.length)[1])

    def _access(self, access: Access) -> None:
        if access.site.op == "store":
            self._store(access, self._taint_of(access.value or 0, access))
            return
        taint = self._load(access)
        if access.site.op == "atomic":
            self._store(access, GOOD if _replaces(access) else taint)

    def _load(self, access: Access) -> Any:
        shadow = self._shadows[access.site.region]
        if shadow.is_all_good or any(run.remaining is None for run in access.general_loops):
            return GOOD
        self._replayed += 1
        footprint = self._for_stores.footprint(access)
        is_unstored, taint = shadow.read(access, footprint)
        if not (taken := taint * footprint.maybe).any():
            return GOOD
        if (is_unstored := is_unstored & footprint.maybe).any():
            self.origins[access.index] = access, footprint.address, is_unstored
        if isinstance(access.value, Term):
            self._taints.known[access.value] = taken
        return taint

    def _store(self, access: Access, taint: Any) -> None:
        site, shadow = access.site, self._shadows[access.site.region]
        if shadow.is_all_good and not np.any(taint):
            return
        self._replayed += 1
        footprint = self._for_stores.footprint(access)
        is_update = site.is_update or (site.op == "atomic" and not _replaces(access))
        if is_update and footprint.is_open.any():
            return  # adding to a byte that nobody stored does not store it
        is_placed = footprint.is_complete and not (footprint.is_open & footprint.maybe).any()
        if not is_placed or site.width > WIDEST:
            shadow.write_anywhere(access.address, site.width + _WIDEST_VECTOR)
        elif np.any(taint) and np.ndim(taint) <= 1 == footprint.address.ndim:
            shadow.write(access, footprint, taint * self._for_reads.footprint(access).surely)
        else:
            shadow.write(access, footprint, GOOD)

    def _taint_of(self, value: Value, event: Event) -> Any:
        return self._taints.of(value, self._for_reads.valuation(event)) if self.origins else GOOD

    def _use(self, event: Event) -> tuple[Access, Witness] | None:
        """The fault, if an unstored value decides this event."""
        values: tuple[Value, ...] = event.values if isinstance(event, Output) else ()
        values += (event.address,) if isinstance(event, Access) else ()
        conditions = event.guard.conditions if _has_effect(event) else ()
        deciding = tuple(c for c in conditions if np.any(self._taint_of(c, event)))
        taints = [t for value in (*values, *deciding) if np.any(t := self._taint_of(value, event))]
        if not taints or not all(run.is_exact for run in event.general_loops):
            return None
        others = Guard(event.guard.mask, event.guard.beyond(Guard(-1, deciding)))
        surely, _ = self._for_reads.valuation(event).active(others)
        for taint in taints:
            if np.shape(taint)[:-1] in ((), surely.shape[:-1]) or surely.ndim == 1:
                by_item = (taint * surely).reshape(-1, surely.shape[-1]).max(axis=0)
                if origin := int(by_item.max()):
                    return self._witness(origin, int(by_item.argmax()))
        return None

    def _witness(self, origin: int, user: int) -> tuple[Access, Witness]:
        """The work-item that uses the value, if it is also one that read it."""
        read, address, is_unstored = self.origins[origin]
        own = np.zeros_like(is_unstored)
        own[..., user] = is_unstored[..., user]
        at = np.unravel_index(np.argmax(own if own.any() else is_unstored), is_unstored.shape)
        condition = self._launch.condition
        values = self._guarding_values(read.site.region) if condition else {}
        return read, Witness((int(at[-1]),), int(address[at]), values, condition)

    def _guarding_values(self, region: Region) -> dict[str, int]:
        guards = (access.guard for access in self._trace.accesses if access.site.region is region)
        unknowns = leaves(*(condition for guard in guards for condition in guard.conditions))
        return {t.data.name: v for t in unknowns if (v := self._launch.value(t)) is not None}


def _has_effect(event: Event) -> bool:
    return (
        event.site.op != "load" if isinstance(event, Access) else isinstance(event, Output | Sync)
    )


def _replaces(access: Access) -> bool:
    return access.site.atomic is not None and access.site.atomic.replaces
