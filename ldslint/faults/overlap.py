"""Rules out, with arrays and congruences, most pairs of accesses that cannot collide.

An address is a part that the ids decide plus multiples of other terms. The differences of the
first part between any two work-items are computed once; the other terms bound the rest.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from math import gcd
from typing import NamedTuple

import numpy as np

from ldslint.engine.terms.algebra import Algebra
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.lanes import is_wide
from ldslint.engine.terms.term import Lanes, Term, Value, is_wrap, linear

_FAR = 1 << 60  # bounds are clipped to this, to fit numpy's integers
_ROWS_AT_ONCE = 64
_FEW_PAIRS = 1 << 14
_LONGEST_TRANSFORM = 1 << 19
Spread = tuple[int, int, int]  # a step, and the least and greatest multiple of it


class AddressPattern(NamedTuple):
    """Which bytes the work-items of `mask` touch, up to a constant offset."""

    known: Value
    shared: Value
    spreads: tuple[Spread, ...]
    mask: int
    length: int


def _spreads(terms: Iterable[tuple[Term, int]]) -> list[Spread]:
    ends = ((abs(c), c * term.lo, c * term.hi) for term, c in terms)
    return [(step, min(a, b), max(a, b)) for step, a, b in ends]


class Overlaps:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._apart = cache(self._between_shared)
        self._parts: dict[Value, tuple[Value, Value, tuple[Spread, ...], int]] = {}
        self._differences: dict[tuple[Value, int, Value, int], Lanes] = {}

    def _between_shared(self, a: Value, b: Value) -> list[Spread]:
        return _spreads(linear(self.algebra.sub(a, b))[1])

    def pattern(self, address: Value, mask: int, length: int) -> tuple[AddressPattern, int]:
        """The pattern of an access, and the constant that its addresses add to that."""
        if address not in self._parts:
            algebra = self.algebra
            known, shared, rest = algebra.split(self._unwrapped(address))
            if is_wide(known):
                known, rest = 0, algebra.add(known, rest)
            constant = linear(known)[0] + linear(rest)[0]
            spreads = tuple(sorted(_spreads(linear(rest)[1])))
            self._parts[address] = algebra.add(known, -linear(known)[0]), shared, spreads, constant
        known, shared, spreads, constant = self._parts[address]
        return AddressPattern(known, shared, spreads, mask, length), constant

    def _unwrapped(self, address: Value) -> Value:
        """`x % 2**32` as `x` less a multiple, which brings the ids in `x` to light."""
        algebra = self.algebra
        constant, terms = linear(address)
        parts: list[tuple[Value, int]] = []
        for term, c in terms:
            if term.kinds and term.varying and is_wrap(term):
                inner, modulus = term.args
                parts += [(inner, c), (algebra.floordiv(inner, modulus), -c * modulus)]
            else:
                parts.append((term, c))
        return algebra.combine(constant, parts)

    def _active(self, pattern: AddressPattern) -> tuple[Lanes, Lanes]:
        return self.algebra.lanes(pattern.known), mask_lanes(pattern.mask, self.algebra.items)

    def differences(self, a: AddressPattern, b: AddressPattern) -> Lanes:
        """Sorted: the known part of `a` less that of `b`, over pairs of different work-items."""
        key = a.known, a.mask, b.known, b.mask
        if key not in self._differences:
            self._differences[key] = _differences(*self._active(a), *self._active(b))
        return self._differences[key]

    def may_collide(
        self, a: AddressPattern, b: AddressPattern, offset: int, more: Iterable[Spread] = ()
    ) -> bool:
        """`offset` is the constant of `a` less that of `b`; `more` may be added to it."""
        differences = self.differences(a, b)
        spreads = [*a.spreads, *[(step, -hi, -lo) for step, lo, hi in b.spreads], *more]
        if a.shared != b.shared:
            spreads += self._apart(a.shared, b.shared)
        spreads.sort(reverse=True)
        # They overlap if difference + offset + the spreads lies between -a.length and b.length.
        lo, hi = 1 - a.length - offset, b.length - 1 - offset
        for _, least, most in spreads:
            lo, hi = lo - most, hi - least
        ends = (min(max(lo, -_FAR), _FAR), max(min(hi + 1, _FAR), -_FAR))
        left, modulus = differences[slice(*differences.searchsorted(ends))], 0
        for step, least, most in spreads:
            modulus, lo, hi = gcd(modulus, step), lo + most, hi + least
            if hi - lo + 1 < modulus < _FAR and len(left):
                left = left[(left - lo % modulus) % modulus <= hi - lo]
        return len(left) > 0

    def colliding_items(
        self, a: AddressPattern, b: AddressPattern, offset: int, apart: int
    ) -> tuple[int, int] | None:
        """Two work-items that collide, in different aligned runs of `apart` if there are such."""
        if a.spreads or b.spreads or a.shared != b.shared:
            return None
        (first, in_first), (second, in_second) = self._active(a), self._active(b)
        rows, columns = np.flatnonzero(in_first), np.flatnonzero(in_second)
        near = None
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE, None]
            gap = first[some] + offset - second[columns]
            hits = (gap > -a.length) & (gap < b.length) & (some != columns)
            if far := _first_pair(hits & (some // apart != columns // apart), some, columns):
                return far
            near = near or _first_pair(hits, some, columns)
        return near


def _first_pair(hits: Lanes, rows: Lanes, columns: Lanes) -> tuple[int, int] | None:
    if not hits.any():
        return None
    row, column = np.unravel_index(hits.argmax(), hits.shape)
    return int(rows[row, 0]), int(columns[column])


def _differences(first: Lanes, in_first: Lanes, second: Lanes, in_second: Lanes) -> Lanes:
    a, b = first[in_first], second[in_second]
    if not len(a) or not len(b):
        return np.zeros(0, np.int64)
    own = (first - second)[in_first & in_second]
    step = int(np.gcd.reduce(np.concatenate([a - a.min(), b.max() - b]))) or 1
    length = int(np.ptp(a) + np.ptp(b)) // step + 1
    if len(a) * len(b) <= _FEW_PAIRS or length > _LONGEST_TRANSFORM:
        values, counts = np.unique(np.subtract.outer(a, b), return_counts=True)
    else:
        # The number of pairs at each distance is a convolution of two histograms.
        size = 1 << length.bit_length()
        spectra = [
            np.fft.rfft(np.bincount(side // step), size) for side in (a - a.min(), b.max() - b)
        ]
        counts = np.rint(np.fft.irfft(spectra[0] * spectra[1], size)[:length]).astype(np.int64)
        values = np.arange(length) * step + a.min() - b.max()
    np.subtract.at(counts, np.searchsorted(values, own), 1)
    return values[counts > 0]
