"""Infers the work-group's size: proposes shapes, runs each, and keeps those that fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from math import prod

from ldslint.analysis.fits import FULL, Fit, measure
from ldslint.engine.terms import (
    GROUP,
    Term,
    linear,
)
from ldslint.engine.trace import Access, Trace
from ldslint.frontend.types import Array
from ldslint.settings import Shape

_SMALL, _LARGEST = 32, 1024
_MOST_SHAPES = 14
_STEPS = 40_000  # that the search may take, past the first few shapes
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
            (fit for _, fit in fits), key=lambda fit: (fit.misfits, -round(min(fit.fill, FULL), 2))
        )

    def rivals(self, *, thoroughly: bool) -> list[Trace]:
        """The other shapes that fit about as well. Unless `thoroughly`, only if that is cheap."""
        best = self.best
        if thoroughly or best.trace.steps < _STEPS // 4:
            for shape in self._candidates() if thoroughly else self._likely[:4]:
                self._try(shape)
        least = min(best.fill, FULL) - 0.01 if not best.misfits else 0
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

    def doubt_best(self) -> None:
        """An overrun that the measurement missed: any other shape may be the real one."""
        self.best = replace(self.best, misfits=self.best.misfits + 1)
        self._fits[self.best.trace.launch.local_size] = self.best
        for shape in self._unusual[:3]:
            self._try(shape)

    def _candidates(self) -> Iterator[Shape]:
        for number, shape in enumerate([*self._likely, *self._unusual]):
            spent = sum(fit.trace.steps for fit in self._fits.values())
            has_fit = any(not fit.misfits for fit in self._fits.values())
            if len(self._fits) >= _MOST_SHAPES or (has_fit and number >= len(self._likely)):
                return
            if spent > _STEPS * (1 if any(fit.is_good for fit in self._fits.values()) else 5):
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
    starts: dict[tuple[object, ...], int] = {}
    for access in probe.accesses[:2000]:
        constant, terms = linear(access.address)
        factors = dict(terms)
        stride = factors.get(lid, 0)
        if stride <= 0:
            continue
        if access.site.op == "store":
            row = access.site.region, *access.intervals, *factors.items()
            gap = abs(constant - starts.setdefault(row, constant))
            if (
                gap >= _SMALL // 2 * stride
                and gap % stride == 0
                and not any(k == "gap" for k, _ in hints)
            ):
                hints["gap", gap // stride] = 3  # `a[lid]` and `a[lid + SIZE]`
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
