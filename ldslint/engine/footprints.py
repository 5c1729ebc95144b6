"""The bytes that accesses touch, under sample values for the unknowns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.term import Lanes, Term, is_counter
from ldslint.engine.terms.valuation import Valuation
from ldslint.engine.trace import Access, Event, LoopRun, Sighting, Trace
from ldslint.ir.types import scalar_of

_MOST_ELEMENTS = 1 << 18  # iterations times work-items, for one access
_UNCOUNTED_ELEMENTS = 1 << 11
_FEWEST_ITERATIONS = 4  # of a loop of unknown length; with room for fewer, its counter stays open
_FAR = 1 << 62


class Footprint(NamedTuple):
    """Arrays of one shape: the general iterations of loops in front, work-items last."""

    address: Lanes
    is_open: Lanes  # where the address is undetermined
    surely: Lanes
    maybe: Lanes
    is_complete: bool  # false if a loop may go on past the iterations that are spelled out


def pieces(access: Access) -> list[tuple[int, int]]:
    """The offset from its address, and the length, of each run of bytes that the source names."""
    site = access.site
    if site.vector is None or not site.components:
        return [(0, site.width)]
    size = scalar_of(site.vector).size
    return [(component * size, size) for component in sorted(site.components)]


class Sample:
    """`choose` gives the unknowns other than loop counters, which take all their values."""

    def __init__(self, trace: Trace, choose: Callable[[Term], Any]) -> None:
        self._items, self._choose = trace.launch.items, choose
        self._valuations: dict[tuple[LoopRun, ...], tuple[Valuation, dict[Term, Lanes]]] = {}

    def valuation(self, event: Event) -> Valuation:
        return self._for(event)[0]

    def _for(self, event: Event) -> tuple[Valuation, dict[Term, Lanes]]:
        runs = event.general_loops
        if runs not in self._valuations:
            axes: dict[Term, Lanes] = {}
            room = _MOST_ELEMENTS // self._items
            for run in reversed(runs):
                some = max(min(room, _UNCOUNTED_ELEMENTS // self._items), _FEWEST_ITERATIONS)
                length = run.remaining or some
                if run.counter is not None and length <= room:
                    axes[run.counter] = np.arange(length).reshape(-1, *[1] * (len(axes) + 1))
                    room //= length

            def choose(term: Term) -> Any:
                return axes.get(term) if is_counter(term) else self._choose(term)

            self._valuations[runs] = Valuation(self._items, choose), axes
        return self._valuations[runs]

    def footprint(self, access: Access | Sighting) -> Footprint:
        """Of a sighting, its value takes the place of the address."""
        valuation, axes = self._for(access)
        where = access.value if isinstance(access, Sighting) else access.address
        address, is_open = valuation.partial(where)
        if isinstance(address, int):
            address = np.full(self._items, max(min(address, _FAR), -_FAR))
        elif address.dtype == object:
            wide = np.atleast_1d(np.asarray(address, dtype=object))
            address = np.clip(wide, -_FAR, _FAR).astype(np.int64)
        surely, maybe = valuation.active(access.guard)
        if not is_open.ndim:
            is_open = mask_lanes(-int(is_open), self._items)
        if not address.shape == is_open.shape == surely.shape == maybe.shape:
            address, is_open, surely, maybe = np.broadcast_arrays(address, is_open, surely, maybe)
        is_complete = True
        for counter, values in axes.items():
            moves = values.ndim <= address.ndim and address.shape[-values.ndim] > 1
            if moves and counter.data.origin.remaining is None:
                is_complete &= not maybe.take(-1, axis=-values.ndim).any()
            if not counter.data.origin.is_exact:
                surely = np.zeros_like(surely)
        return Footprint(address, is_open, surely, maybe, is_complete)
