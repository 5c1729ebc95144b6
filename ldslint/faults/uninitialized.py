"""Values that no work-item stored, and that can change a result, an address or a barrier.

The trace is replayed under sample launches. What may have been stored counts as stored, and
only what surely happens counts as a read, so every doubt ends in silence. A value that was
never stored is followed through arithmetic and through local memory, since reading padding
or summing unused slots is harmless.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from ldslint.engine.footprints import Footprint, Sample, pieces
from ldslint.engine.guards import Guard
from ldslint.engine.terms import (
    GROUP,
    LOCAL_DATA,
    MISSING,
    Lanes,
    Term,
    Value,
    bounds,
    is_group_id,
    kinds_of,
    leaves,
    subterms,
)
from ldslint.engine.trace import Access, Copy, Event, Output, Region, Sync, Trace
from ldslint.engine.valuation import Valuation
from ldslint.faults.fault import Fault, Findings, Witness
from ldslint.faults.witnesses import counts_in, id_tests, is_argument

_TRACKED = 1 << 17  # bytes of a region
_MANY = 1 << 20
_LATE_GROUP = 100
_MOST_EVENTS = 12_000
_MIXERS = ("mixed", "vector", "cells", "bytes", "part", "call")  # not all of their input counts


def find_uninitialized(trace: Trace, findings: Findings, spared: set[Region]) -> None:
    """`spared` regions have another fault, of which this would be a mere consequence."""
    if (
        trace.cut_short
        or len(trace.accesses) > _MOST_EVENTS
        or any(g.hides_effects for g in trace.gaps)
    ):
        return
    conditions = dict.fromkeys(c for access in trace.accesses for c in access.guard.conditions)
    counts = counts_in(id_tests(*conditions))
    launches: list[tuple[int, int, str | None]] = [(_MANY, 0, None)]
    if counts:
        names = " or ".join(f"`{count.data.name}`" for count in counts)
        launches.append((3, 0, f"when {names} ends inside a work-group"))
    if any(c.kinds == GROUP for c in conditions):
        launches.append((_MANY, _LATE_GROUP, "in some work-groups"))
    reported: set[Region] = set(spared)
    for count, group, condition in launches:
        for fault in _Replay(trace, dict.fromkeys(counts, count), group, condition).faults():
            assert isinstance(fault.event, Access)
            if fault.event.site.region not in reported:
                reported.add(fault.event.site.region)
                findings.faults.append(fault)


class _Replay:
    def __init__(
        self, trace: Trace, counts: dict[Term, int], group: int, condition: str | None
    ) -> None:
        self._trace, self._counts, self._group, self._condition = trace, counts, group, condition
        self._for_stores = Sample(trace, self._launch_value)
        self._for_reads = Sample(trace, lambda term: self._launch_value(term, 1))
        # For each byte: the index of the access that read the unstored value in it; 0 if it
        # holds a good one, -1 if nothing was stored.
        self._bytes: dict[Region, Lanes] = {}
        self._taint: dict[Term, Any] = {}
        self._origins: dict[int, tuple[Access, Lanes, Lanes]] = {}

    def _launch_value(self, term: Term, other: int | None = None) -> int | None:
        """Other arguments stay open for stores, and are as small as can be for reads."""
        value = None
        if term.op == "unknown" and term.kinds & GROUP:
            value = self._group if is_group_id(term) else 2 * _LATE_GROUP
        elif is_argument(term) and not term.kinds & MISSING:
            value = self._counts.get(term, other)
        return None if value is None else max(min(value, term.hi), term.lo)

    def faults(self) -> Iterator[Fault]:
        trace = self._trace
        assumed = Valuation(trace.launch.items, self._launch_value)
        if not assumed.active(Guard(-1, tuple(c for c in trace.assumed if isinstance(c, Term))))[
            1
        ].any():
            return
        events: list[Event] = [
            *trace.accesses,
            *trace.copies,
            *trace.outputs,
            *trace.syncs,
            *trace.global_accesses,
        ]
        events.sort(key=lambda event: event.index)
        general = None
        seen: set[object] = set()
        for number, event in enumerate(events):
            run = next((run for run, iteration in event.loops if iteration is None), None)
            if run is not general and run is not None:
                self._store_ahead(events, number)
            general = run
            if self._origins and (fault := self._use(event)):
                yield fault
                return
            if isinstance(event, Copy) and event.op == "store":
                self._copy_in(event)
            elif isinstance(event, Access) and event.site.region in trace.regions:
                key = event.site.op, event.site.region, event.address, event.site.width, event.guard
                if self._origins or key not in seen:
                    self._access(event)
                seen.add(key)

    def _store_ahead(self, events: list[Event], start: int) -> None:
        """In a general iteration, a read may see what a later statement stored an iteration ago."""
        depth, run = next(
            (n, run) for n, (run, number) in enumerate(events[start].loops) if number is None
        )
        for event in events[start:]:
            if event.loops[depth : depth + 1] != ((run, None),):
                break
            if isinstance(event, Copy) and event.op == "store":
                self._copy_in(event)
            elif (
                isinstance(event, Access)
                and event.site.op != "load"
                and event.site.region in self._trace.regions
            ):
                self._store(event, 0)

    def _memory(self, region: Region) -> Lanes:
        if region not in self._bytes:
            self._bytes[region] = np.full(min(region.size or _TRACKED, _TRACKED), -1, np.int32)
        return self._bytes[region]

    def _copy_in(self, copy: Copy) -> None:
        (lo, hi), longest = bounds(copy.address), bounds(copy.length)[1]
        self._memory(copy.region)[
            min(max(lo, 0), _TRACKED) : min(max(hi + longest, 0), _TRACKED)
        ] = 0

    def _spans(self, access: Access, footprint: Footprint) -> tuple[Lanes, Lanes]:
        """The bytes of each execution on a last axis, and where they lie in the tracked ones."""
        offsets = np.concatenate(
            [np.arange(at, at + min(length, 256)) for at, length in pieces(access)]
        )
        size = len(self._memory(access.site.region))
        inside = (
            (footprint.address >= 0) & (footprint.address + offsets[-1] < size) & ~footprint.is_open
        )
        return np.where(inside, footprint.address, 0)[..., None] + np.minimum(
            offsets, size - 1
        ), inside

    def _access(self, access: Access) -> None:
        if not len(self._memory(access.site.region)):
            return
        taint = (
            self._load(access) if access.site.op != "store" else self._tainted(access.value, access)
        )
        if access.site.op == "atomic" and _replaces(access):
            taint = 0
        if access.site.op != "load":
            self._store(access, taint)

    def _load(self, access: Access) -> Any:
        memory = self._memory(access.site.region)
        is_uncounted = any(n is None and run.remaining is None for run, n in access.loops)
        if is_uncounted or not memory.any():
            return 0
        footprint = self._for_stores.footprint(access)
        spans, inside = self._spans(access, footprint)
        held = memory[spans]
        is_unstored = (held == -1).all(axis=-1) & inside
        taint = np.where(
            is_unstored, access.index, np.where(inside & (held > 0).all(axis=-1), held[..., 0], 0)
        )
        if (is_unstored & footprint.maybe).any():
            self._origins[access.index] = access, footprint.address, is_unstored & footprint.maybe
        elif not (taint * footprint.maybe).any():
            return 0
        if isinstance(access.value, Term):
            self._taint[access.value] = taint * footprint.maybe
        return taint

    def _store(self, access: Access, taint: Any) -> None:
        memory, footprint = self._memory(access.site.region), self._for_stores.footprint(access)
        is_update = access.site.is_update or (access.site.op == "atomic" and not _replaces(access))
        if not len(memory) or (is_update and footprint.is_open.any()):
            return  # adding to a byte that nobody stored does not store it
        if (
            not footprint.is_complete
            or (footprint.is_open & footprint.maybe).any()
            or access.site.width > 256
        ):
            lo, hi = bounds(access.address)
            memory[
                min(max(lo, 0), _TRACKED) : min(max(hi + access.site.width + 128, 0), _TRACKED)
            ] = 0
            return
        spans, inside = self._spans(access, footprint)
        if np.ndim(taint) > 1 or spans.ndim > 2:
            taint = 0
        surely = self._for_reads.footprint(access).surely if np.any(taint) else False
        chosen = footprint.maybe & inside
        memory[spans[chosen]] = np.broadcast_to(taint * surely, chosen.shape)[chosen][:, None]

    def _tainted(self, value: Value | None, event: Event) -> Any:
        """For each work-item, the access whose unstored value it depends on, or 0."""
        if (
            value is None
            or not self._origins
            or (not kinds_of(value) & LOCAL_DATA and value not in self._taint)
        ):
            return 0
        valuation, taint = self._for_reads.valuation(event), self._taint
        for term in subterms(
            [value], lambda term: bool(term.kinds & LOCAL_DATA) and term not in taint
        ):
            if term not in taint and term.op != "unknown":
                taint[term] = self._spread(term, valuation)
        return taint.get(value, 0)  # type: ignore[arg-type]

    def _spread(self, term: Term, valuation: Valuation) -> Any:
        parts = [self._taint.get(arg, 0) if isinstance(arg, Term) else 0 for arg in term.args]
        if term.op == "load" or not any(np.any(part) for part in parts):
            return 0
        if term.op == "opaque" and term.data.startswith(_MIXERS):
            return (
                parts[0] if term.data == "part" and getattr(term.args[0], "op", "") == "load" else 0
            )
        try:
            if term.op == "ite":
                test, is_open = valuation.partial(term.args[0])
                either = np.where(
                    is_open, np.minimum(parts[1], parts[2]), np.where(test != 0, parts[1], parts[2])
                )
                return np.maximum(parts[0], either)
            if term.op in ("mul", "and", "all"):
                for arg, part in zip(term.args, list(parts), strict=True):
                    values, is_open = valuation.partial(arg)
                    parts = [other * ((part != 0) | (~is_open & (values != 0))) for other in parts]
            return reduce(np.maximum, parts)
        except ValueError:  # values from the iterations of two different loops
            return 0

    def _use(self, event: Event) -> Fault | None:
        """The fault, if an unstored value decides this event."""
        values: tuple[Value, ...] = event.values if isinstance(event, Output) else ()
        values += (event.address,) if isinstance(event, Access) else ()
        is_effect = isinstance(event, Output | Sync) or (
            isinstance(event, Access) and event.site.op != "load"
        )
        deciding = [
            c for c in event.guard.conditions if is_effect and np.any(self._tainted(c, event))
        ]
        taints = [
            taint for value in (*values, *deciding) if np.any(taint := self._tainted(value, event))
        ]
        if not taints or any(number is None and not run.is_exact for run, number in event.loops):
            return None
        guard = Guard(
            event.guard.mask, tuple(c for c in event.guard.conditions if c not in deciding)
        )
        surely, _ = self._for_reads.valuation(event).active(guard)
        for taint in taints:
            if np.shape(taint)[:-1] in ((), surely.shape[:-1]) or surely.ndim == 1:
                if origin := int(np.max(taint * surely)):
                    return self._fault(
                        origin,
                        int(np.argmax((taint * surely).reshape(-1, surely.shape[-1]).max(axis=0))),
                    )
        return None

    def _fault(self, origin: int, user: int) -> Fault:
        access, address, is_unstored = self._origins[origin]
        own = np.zeros_like(is_unstored)
        own[..., user] = is_unstored[..., user]
        at = np.unravel_index(np.argmax(own if own.any() else is_unstored), is_unstored.shape)
        conditions = (
            c
            for a in self._trace.accesses
            if a.site.region is access.site.region
            for c in a.guard.conditions
        )
        chosen = ((term, self._launch_value(term)) for term in leaves(*conditions))
        values = {
            term.data.name: value for term, value in chosen if value is not None and self._condition
        }
        return Fault(
            "uninitialized-read",
            self._trace,
            access,
            Witness((int(at[-1]),), int(address[at]), values, self._condition),
        )


def _replaces(access: Access) -> bool:
    options = getattr(access.site.node, "options", {})
    return bool(options.get("exchanges") or options.get("only_writes"))
