"""Infers the work-group's size: proposes shapes, runs each, and keeps those that fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

import numpy as np

from ldslint.engine.footprints import Sample
from ldslint.engine.terms import (
    ARGUMENT,
    DATA,
    GROUP,
    Lanes,
    Term,
    Value,
    is_group_id,
    is_varying,
    kinds_of,
    linear,
)
from ldslint.engine.trace import Access, Region, Trace
from ldslint.frontend.types import Array
from ldslint.settings import Shape

_SMALL, _LARGEST = 32, 1024
_MOST_SHAPES = 14
_STEPS = 40_000  # that the search may take, past the first few shapes
_FULL = 0.85  # of the declared bytes; the rest may be padding
_TRACKED_BYTES = 1 << 18
_PLAIN: dict[int, list[tuple[int, ...]]] = {
    0: [(256,), (128,), (64,)],
    1: [(256,), (128,), (64,)],
    2: [(16, 16), (16, 8), (8, 8)],
    3: [(8, 8, 4), (8, 4, 4), (4, 4, 4)],
}
_UNUSUAL: dict[int, list[tuple[int, ...]]] = {
    0: [],
    1: [(32,), (512,), (16,), (1024,), (8,), (4,), (2,)],
    2: [(32, 8), (64, 4), (256, 1), (64, 1), (32, 4), (32, 32), (8, 4), (4, 4), (16, 1), (1, 64)],
    3: [(16, 16, 1), (8, 8, 1), (32, 8, 1), (64, 4, 1), (64, 1, 1), (8, 8, 8), (2, 2, 2)],
}


@dataclass(frozen=True)
class Fit:
    trace: Trace
    misfits: int  # of three: an index leaves its array, stores collide, unwritten bytes are read
    fill: float

    @property
    def is_good(self) -> bool:
        return not self.misfits and self.fill >= _FULL


class Inference:
    def __init__(self, run: Callable[[Shape], Trace], dimensions: list[int]) -> None:
        self._run, self._dimensions = run, dimensions or [0]
        self._fits: dict[Shape, Fit] = {}
        self._plain = list(map(self._shape, _PLAIN[len(dimensions)]))
        probe = self._try(self._plain[0])
        suggested = self._suggested(probe.trace)
        if probe.is_good:
            # Guards and strided loops let any size fit, so the arrays' extents say little.
            stated = self._suggested(probe.trace, firm_only=True)
            suggested = [*stated, *self._plain, *(s for s in suggested if prod(s) >= _SMALL)]
        self._likely = list(dict.fromkeys([*suggested, *self._plain]))
        self._unusual = list(map(self._shape, _UNUSUAL[len(dimensions)]))
        for shape in self._candidates():
            if self._try(shape).is_good:
                break
        self.best = self._best()

    def _best(self) -> Fit:
        order = [*self._likely, *self._unusual]
        fits = sorted(self._fits.items(), key=lambda entry: order.index(entry[0]))
        return min(
            (fit for _, fit in fits), key=lambda fit: (fit.misfits, -round(min(fit.fill, _FULL), 2))
        )

    def rivals(self, *, thoroughly: bool) -> list[Trace]:
        """The other shapes that fit about as well. Unless `thoroughly`, only if that is cheap."""
        best = self.best
        if thoroughly or best.trace.steps < _STEPS // 4:
            for shape in self._candidates() if thoroughly else self._likely[:4]:
                self._try(shape)
        least = min(best.fill, _FULL) - 0.01 if not best.misfits else 0
        # Sharing results between sub-groups makes sense only with more than one.
        launch = best.trace.launch
        fewest = launch.sub_group_size if best.trace.uses_sub_groups else 0
        fewest = fewest if launch.items > fewest else 0
        fits = (f for f in self._fits.values() if f is not best and f.trace.launch.items > fewest)
        return [fit.trace for fit in fits if fit.misfits <= best.misfits and fit.fill >= least]

    @property
    def is_lost(self) -> bool:
        """No shape fits, and not all were tried: a fault may be the shape's doing."""
        return bool(self.best.misfits) and len(self._fits) < min(
            _MOST_SHAPES, len({*self._likely, *self._unusual})
        )

    def _candidates(self) -> Iterator[Shape]:
        for number, shape in enumerate([*self._likely, *self._unusual]):
            spent = sum(fit.trace.steps for fit in self._fits.values())
            has_fit = any(not fit.misfits for fit in self._fits.values())
            if len(self._fits) >= _MOST_SHAPES or (has_fit and number >= len(self._likely)):
                return
            if spent > _STEPS * (1 if has_fit else 5):
                return
            yield shape

    def _shape(self, sizes: tuple[int, ...]) -> Shape:
        along = dict(zip(self._dimensions, sizes, strict=True))
        return along.get(0, 1), along.get(1, 1), along.get(2, 1)

    def _try(self, shape: Shape) -> Fit:
        if shape not in self._fits:
            self._fits[shape] = measure(self._run(shape))
        return self._fits[shape]

    def _suggested(self, probe: Trace, *, firm_only: bool = False) -> list[Shape]:
        votes = [_votes(probe, dimension, firm_only) for dimension in self._dimensions]
        keep = 4 if len(votes) == 1 else 3
        ranked = sorted(
            product(*(tally.most_common(keep) for tally in votes)),
            key=lambda c: -sum(n for _, n in c),
        )
        shapes = [self._shape(tuple(size for size, _ in choice)) for choice in ranked]
        usable = [shape for shape in shapes if 1 < prod(shape) <= _LARGEST]
        return ([shape for shape in usable if prod(shape) % 16 == 0] or usable)[:5]


def _declared(trace: Trace) -> list[Region]:
    used = dict.fromkeys(access.site.region for access in trace.accesses)
    return [r for r in used if r.size and (r.is_argument or isinstance(r.type, Array))]


def _votes(probe: Trace, dimension: int, firm_only: bool) -> Counter[int]:
    """Sizes that the kernel's own constants suggest for one dimension."""
    lid, size = probe.algebra.ids[dimension], probe.launch.local_size[dimension]
    assert isinstance(lid, Term)
    hints: dict[tuple[str, int], int] = {("probe", size): 1}
    for term in probe.algebra.terms.values():
        if isinstance(term, Term) and term.op == "sum" and term.kinds & GROUP:
            factors = dict(linear(term)[1])
            groups = [
                c
                for t, c in factors.items()
                if t.op == "unknown" and t.data.name == f"group{dimension}"
            ]
            if groups and factors.get(lid, 0) > 0 and groups[0] // factors[lid] != size:
                hints["group", groups[0] // factors[lid]] = 3
    singled_out = [-linear(d)[0] for d in probe.equalities if list(linear(d)[1]) == [(lid, 1)]]
    if max(singled_out, default=0) % 4 == 3:
        hints["step", max(singled_out) + 1] = 3  # `lid == SIZE - 1`
    if probe.uses_sub_groups and dimension == 0 and probe.launch.local_size[1] > 1:
        hints["step", probe.launch.sub_group_size] = 3
    for start, step in probe.strides:
        ids = [(term, c) for term, c in linear(start)[1] if not term.kinds]
        if [term for term, _ in ids] == [lid] and step % ids[0][1] == 0:
            hints["step", step // ids[0][1]] = 4
    for access in probe.accesses[:2000]:
        constant, terms = linear(access.address)
        factors = dict(terms)
        stride = factors.get(lid, 0)
        if stride <= 0:
            continue
        for room in _room(access, constant, stride, factors):
            hints["room", room] = 2
            hints["round", 1 << max(room.bit_length() - 1, 0)] = 2
            hints["half", room // 2] = 1
            if room % 4 == 2:
                hints["apron", room - 2] = 2
    tally: Counter[int] = Counter()
    for (kind, hint), weight in sorted(hints.items()):
        if 1 <= hint <= _LARGEST and (kind in ("probe", "group", "step") or not firm_only):
            tally[hint] += weight * (2 if hint % 4 == 0 else 1)
    return tally


def _room(access: Access, constant: int, stride: int, factors: dict[Term, int]) -> list[int]:
    """How many steps of `stride` fit into the row that the index moves along."""
    rows = [c for term, c in factors.items() if c > stride and not term.kinds]
    of = access.site.region.type
    while isinstance(of, Array):
        rows += [of.size] if of.size > stride else []
        of = of.element
    rows += [access.site.region.size] if access.site.region.size else []
    if not rows:
        return []
    row = min(rows)
    return [row // stride, (row - constant % row - 1) // stride + 1]


def _full_group(term: Term) -> Any:
    """The first group of a large launch."""
    if term.op != "unknown" or not term.kinds & (ARGUMENT | GROUP):
        return None
    return 0 if is_group_id(term) else max(min(4096, term.hi), term.lo)


def _is_plain(value: Value) -> bool:
    return not kinds_of(value) & ARGUMENT


def _changes_hands(owners: dict[int, int], address: Lanes, active: Lanes) -> bool:
    """Whether one site stores to one address from two work-items. Its first executions tell."""
    rows = zip(
        *(array.reshape(-1, array.shape[-1])[:2] for array in (address, active)), strict=True
    )
    for addresses, is_active in rows if len(owners) < 2 * address.shape[-1] else ():
        for item, at in zip(
            np.flatnonzero(is_active).tolist(), addresses[is_active].tolist(), strict=True
        ):
            if owners.setdefault(at, item) != item:
                return True
    return False


def measure(trace: Trace) -> Fit:
    sample = Sample(trace, _full_group)
    blank = Sample(trace, lambda t: 0 if t.op == "load" and t.kinds & DATA else _full_group(t))
    outside = collide = False
    marks: dict[tuple[Region, bool], Any] = {}
    unknown = {(copy.region, copy.op != "load") for copy in trace.copies}
    owners: dict[object, dict[int, int]] = {}
    seen, tried = set(), set()
    for access in trace.accesses:
        site, region = access.site, access.site.region
        key, same = (region, site.op != "load"), (site.op, region, access.address, access.guard)
        if same in seen:
            continue
        seen.add(same)
        is_own = site.op == "store" and site.vector is None and is_varying(access.value or 0)
        if not _is_plain(access.address) and not (is_own and site not in tried):
            unknown.add(key)
            continue
        address, is_open, surely, maybe, is_complete = sample.footprint(access)
        if is_own and not collide:
            tried.add(site)
            stored = owners.setdefault((site, next(iter(access.intervals))), {})
            collide = _changes_hands(stored, address, surely & ~is_open)
        if not _is_plain(access.address):
            unknown.add(key)
            continue
        if is_open.any() or not is_complete:
            unknown.add(key)
        is_free = any(
            c.kinds & ARGUMENT and not c.kinds & GROUP for c in access.guard.conditions if c.varying
        )
        is_free |= any(not run.is_fixed and number != 0 for run, number in access.loops)
        sure = np.zeros_like(surely) if is_free else surely & ~is_open
        if region.size and not is_free and is_open.any():
            least = blank.footprint(access)
            beyond = least.address + site.width > region.size
            outside |= bool(beyond[least.surely & ~least.is_open].any())
        limit = min(region.size or _TRACKED_BYTES, _TRACKED_BYTES)
        if region.size:
            outside |= bool(((address < 0) | (address + site.width > region.size))[sure].any())
        touched = address[sure if site.op == "load" else maybe & ~is_open]
        touched = touched[(touched >= 0) & (touched + site.width <= limit)]
        if key not in marks:
            marks[key] = np.zeros(limit, bool)
        marks[key][
            (
                touched[:, None] + np.arange(min((site.vector or site.type).size, site.width, 128))
            ).ravel()
        ] = True
    unwritten = any(
        (read & ~marks.get((region, True), np.False_)).any()
        for (region, is_write), read in marks.items()
        if not is_write and (region, True) not in unknown
    )
    fills = [
        1.0
        if (region, True) in unknown or (region, True) not in marks
        else marks[region, True].mean()
        for region in _declared(trace)
    ]
    return Fit(trace, outside + collide + unwritten, float(np.mean(fills)) if fills else 1.0)
