"""How well a work-group shape suits a kernel, judged from a trace with that shape."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ldslint.engine.footprints import Footprint, Sample
from ldslint.engine.terms import (
    ARGUMENT,
    DATA,
    GROUP,
    INEXACT,
    LOCAL_DATA,
    Lanes,
    Term,
    is_group_id,
    is_leaf,
    is_varying,
    kinds_of,
    leaves,
    linear,
    subterms,
)
from ldslint.engine.trace import Access, Region, Site, Trace
from ldslint.frontend.types import Array

FULL = 0.85  # of the declared bytes; the rest may be padding
_TRACKED_BYTES = 1 << 18
_LARGE = 4096


@dataclass(frozen=True)
class Fit:
    trace: Trace
    misfits: int  # of three: an index leaves its array, stores collide, unwritten bytes are read
    fill: float

    @property
    def is_good(self) -> bool:
        return not self.misfits and self.fill >= FULL


def measure(trace: Trace) -> Fit:
    return _Measurement(trace).fit()


def _first_group(term: Term) -> int | None:
    """The first group of a large launch, in which each work-item's own data is zero."""
    if term.op == "load" and term.data.kind == DATA:
        return 0 if term.varying else term.nearest(_LARGE)
    if term.op != "unknown" or not term.kinds & (ARGUMENT | GROUP):
        return None
    return 0 if is_group_id(term) else term.nearest(_LARGE)


def _bounds_an_id(test: Term) -> bool:
    parts = [term for term, _ in linear(test.args[0])[1]]
    has_id = any(not t.kinds or (t.varying and not t.kinds & DATA) for t in parts)
    return has_id and bool(test.kinds & (ARGUMENT | DATA | INEXACT)) and not test.kinds & GROUP


def _is_up_to_host(access: Access) -> bool:
    """Whether a count decides if it happens, so that the large sample proves nothing."""
    tests = subterms([c for c in access.guard.conditions if c.varying], lambda t: not is_leaf(t))
    is_counted = any(t.op in ("ge", "eq") and _bounds_an_id(t) for t in tests)
    return is_counted or access.is_in_late_iteration


class _Measurement:
    def __init__(self, trace: Trace) -> None:
        self._trace, self._sample = trace, Sample(trace, _first_group)
        self._any_data = Sample(trace, lambda t: None if t.op == "load" else _first_group(t))
        self._is_outside = self._collides = False
        self._read: dict[Region, Lanes] = {}
        self._written: dict[Region, Lanes] = {}
        self._written_anywhere = {copy.region for copy in trace.copies if copy.op == "store"}
        self._owners: dict[tuple[Region, int], dict[int, int]] = {}
        self._tried: set[Site] = set()

    def fit(self) -> Fit:
        distinct = {
            (a.site.op, a.site.region, a.address, a.guard): a for a in self._trace.accesses[::-1]
        }
        for access in sorted(distinct.values(), key=lambda access: access.index):
            self._add(access)
        known = {r: marks for r, marks in self._written.items() if r not in self._written_anywhere}
        reads_unwritten = any(
            (marks & ~known.get(region, np.False_)).any()
            for region, marks in self._read.items()
            if region not in self._written_anywhere
        )
        sized = [
            r
            for r in self._trace.regions_in_use
            if r.size and (r.is_argument or isinstance(r.type, Array))
        ]
        fills = [known[region].mean() if region in known else 1.0 for region in sized]
        misfits = self._is_outside + self._collides + reads_unwritten
        return Fit(self._trace, misfits, float(np.mean(fills or 1.0)))

    def _add(self, access: Access) -> None:
        site, kinds = access.site, kinds_of(access.address)
        region, is_plain = site.region, not kinds & (ARGUMENT | DATA)
        if not is_plain and site.op != "load":
            self._written_anywhere.add(region)
        if not is_plain and site in self._tried:
            return
        self._tried.add(site)
        footprint = self._sample.footprint(access)
        certain = footprint.surely & ~footprint.is_open
        if site.op == "store" and site.vector is None and not kinds & DATA:
            self._note_owners(access, footprint.address, certain)
        possible = footprint.maybe & ~footprint.is_open
        if _is_up_to_host(access):
            certain = possible = np.zeros_like(certain)
        elif any(c.kinds & DATA and not c.kinds & LOCAL_DATA for c in access.guard.conditions):
            possible = self._any_data.footprint(access).maybe & ~footprint.is_open
        is_least = is_plain or all(
            t.varying or not t.kinds & (ARGUMENT | DATA) for t in leaves(access.address)
        )
        if region.size and is_least:
            beyond = (footprint.address + site.width > region.size) | (
                is_plain & (footprint.address < 0)
            )
            self._is_outside |= bool((beyond & possible).any())
        if is_plain:
            self._mark(access, footprint, certain)

    def _note_owners(self, access: Access, address: Lanes, active: Lanes) -> None:
        """Whether two work-items store their own values to one address. The first stores tell."""
        items = address.shape[-1]
        owners = self._owners.setdefault((access.site.region, next(iter(access.intervals))), {})
        if self._collides or len(owners) >= 4 * items or not is_varying(access.value or 0):
            return
        for addresses, is_active in zip(
            *(a.reshape(-1, items)[:2] for a in (address, active)), strict=True
        ):
            stores = zip(
                np.flatnonzero(is_active).tolist(), addresses[is_active].tolist(), strict=True
            )
            self._collides |= any(owners.setdefault(at, item) != item for item, at in stores)

    def _mark(self, access: Access, footprint: Footprint, certain: Lanes) -> None:
        site, is_load = access.site, access.site.op == "load"
        if not is_load and (footprint.is_open.any() or not footprint.is_complete):
            self._written_anywhere.add(site.region)
        size = min(site.region.size or _TRACKED_BYTES, _TRACKED_BYTES)
        starts = footprint.address[certain if is_load else footprint.maybe & ~footprint.is_open]
        starts = starts[(starts >= 0) & (starts + site.width <= size)]
        table = self._read if is_load else self._written
        if site.region not in table:
            table[site.region] = np.zeros(size, bool)
        table[site.region][starts[:, None] + np.arange(min(site.width, 128))] = True
