"""Proves two accesses apart by spelling out one period of their addresses.

A swizzle or a rotation mixes a work-item's id with unknowns, which the solver undoes badly. But
such an address repeats, up to a constant drift, as each unknown grows. So a few values of each
give all its remainders modulo the drifts, and each remainder may belong to one work-item alone.
"""

from __future__ import annotations

from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from ldslint.engine.terms.algebra import Algebra
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.term import (
    Lanes,
    Term,
    Value,
    bounds,
    is_computed,
    is_leaf,
    is_wrap,
    leaves,
    linear,
    subterms,
)
from ldslint.engine.terms.valuation import Valuation
from ldslint.faults.pairs import Entry, reach_of

_MOST_CASES = 1 << 16  # work-items, times the values of the unknowns
_MOST_TERMS = 60
_MOST_CELLS = 16  # of one access
_FAR = 1 << 40


class _Rhythm(NamedTuple):
    """As an unknown grows by `period`, a term grows by `drift` and some multiple of `slack`.

    That holds whatever values the other unknowns have, so each can be reduced in turn.
    """

    period: int = 1
    drift: int = 0
    slack: int = 0

    def over(self, period: int) -> _Rhythm:
        return _Rhythm(period, self.drift * (period // self.period), self.slack)

    def in_multiples_of(self, step: int) -> _Rhythm | None:
        """With the shortest period over which it grows by a multiple of `step`."""
        return None if self.slack % step else self.over(self.period * step // gcd(self.drift, step))


class _Cycle(NamedTuple):
    """Addresses with their work-items. Any other is one of these plus a multiple of `modulus`."""

    starts: Lanes
    items: Lanes
    modulus: int  # 0 if there are no others


class Periods:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._cycles: dict[tuple[Value, int], _Cycle | None] = {}

    def are_apart(self, a: Entry, b: Entry) -> bool:
        algebra, addresses = self._algebra, (a.access.address, b.access.address)
        if not any(map(is_tangled, addresses)):
            return False
        # What both add alike moves neither, but it may also be the row that a swizzle follows.
        shared = algebra.split(addresses[0])[1]
        return any(self._are_apart_without(common, a, b) for common in dict.fromkeys((shared, 0)))

    def _are_apart_without(self, common: Value, a: Entry, b: Entry) -> bool:
        first, second = (
            self._placed(e, self._algebra.sub(e.access.address, common)) for e in (a, b)
        )
        if first is None or second is None:
            return False
        lengths = reach_of(a.access)[1], reach_of(b.access)[1]
        return not _may_share_a_byte((first, second), lengths, self._algebra.items)

    def _placed(self, entry: Entry, address: Value) -> _Cycle | None:
        constant = linear(address)[0]
        key = self._algebra.add(address, -constant), entry.guard.mask
        if key not in self._cycles:
            self._cycles[key] = _cycle_of(*key, self._algebra.items)
        cycle = self._cycles[key]
        if cycle is None or abs(constant) > _FAR:
            return None
        return cycle._replace(starts=cycle.starts + constant + reach_of(entry.access)[0])


def is_tangled(address: Value) -> bool:
    """Whether ids and unknowns meet in it other than by addition."""
    mixed = (term for term, _ in linear(address)[1] if term.kinds and term.varying)
    inner = subterms(mixed, is_computed)
    return any(term.varying and not term.kinds for term in inner)


def _cycle_of(address: Value, mask: int, items: int) -> _Cycle | None:
    terms = subterms([address], is_computed)
    if len(terms) > _MOST_TERMS:
        return None
    axes: dict[Term, Lanes] = {}
    cases, modulus = items, 0
    for unknown in leaves(address):
        count = unknown.hi - unknown.lo + 1
        if (rhythm := _rhythm_of(terms, unknown)) and rhythm.period < count:
            count, modulus = rhythm.period, gcd(modulus, rhythm.drift, rhythm.slack)
        cases *= count
        if cases > _MOST_CASES:
            return None
        # Near 0, but within its bounds, since those of the terms above it hold only there.
        first = min(unknown.nearest(0), unknown.hi - count + 1)
        if abs(first) > _FAR:
            return None
        axes[unknown] = np.arange(first, first + count).reshape(-1, *[1] * (len(axes) + 1))
    starts = Valuation(items, axes.get).value(address)
    if starts is None or modulus > _FAR or np.abs(starts).max() > _FAR:
        return None
    active = np.flatnonzero(mask_lanes(mask, items))
    starts = starts.astype(np.int64).reshape(-1, items)[:, active]
    return _Cycle(starts.ravel(), np.tile(active, len(starts)), modulus)


def _rhythm_of(terms: list[Term], unknown: Term) -> _Rhythm | None:
    """That of the last term, whose operands come before it."""
    known: dict[Value, _Rhythm] = {unknown: _Rhythm(1, 1)}
    for term in terms:
        if not is_leaf(term) and any(arg in known for arg in term.args):
            operands = [known.get(arg, _Rhythm()) for arg in term.args]
            period = lcm(*(operand.period for operand in operands))
            rhythm = _combined(term, [operand.over(period) for operand in operands])
            if rhythm is None:
                return None
            known[term] = rhythm
    return known[terms[-1]]


def _combined(term: Term, operands: list[_Rhythm]) -> _Rhythm | None:
    """The operands have one period."""
    period = operands[0].period
    if term.op == "sum":
        parts = list(zip(term.data[1], operands, strict=True))
        drift = sum(factor * part.drift for factor, part in parts)
        return _Rhythm(period, drift, gcd(*(factor * part.slack for factor, part in parts)))
    moving = [n for n, operand in enumerate(operands) if operand.drift or operand.slack]
    if not moving:
        return _Rhythm(period)
    if len(moving) > 1 or len(operands) != 2:
        return None
    rhythm, other = operands[moving[0]], term.args[1 - moving[0]]
    if term.op in ("xor", "or") and bounds(other)[0] >= 0:
        return rhythm.in_multiples_of(1 << bounds(other)[1].bit_length())  # high bits pass
    if term.op not in ("div", "mod") or moving != [0] or not isinstance(other, int):
        return None
    if is_wrap(term):  # its period is far too long to spell out
        return rhythm._replace(slack=gcd(rhythm.slack, other))
    whole = rhythm.in_multiples_of(other)
    if whole is None:
        return None
    if term.op == "mod":
        return _Rhythm(whole.period)
    return _Rhythm(whole.period, whole.drift // other, whole.slack // other)


def _may_share_a_byte(cycles: tuple[_Cycle, _Cycle], lengths: tuple[int, int], items: int) -> bool:
    """Whether two different work-items may, one in each cycle; also if that is too much work."""
    modulus = gcd(cycles[0].modulus, cycles[1].modulus)
    size = gcd(modulus, *lengths, *(int(np.gcd.reduce(cycle.starts)) for cycle in cycles))
    if not 0 < max(lengths) <= _MOST_CELLS * size:
        return True
    sides = []
    for cycle, length in zip(cycles, lengths, strict=True):
        cells = cycle.starts[:, None] + np.arange(0, length, size)
        places = (cells % modulus if modulus else cells) * items + cycle.items[:, None]
        owned = np.sort(places, axis=None)
        sides.append(np.divmod(owned, items))
    (these, these_items), (those, those_items) = sides
    # Sorted by cell and then by work-item, so the ends of a run tell all that own a cell.
    first, end = (np.searchsorted(those, these, side) for side in ("left", "right"))
    met = first < end
    owners = those_items[first[met]], those_items[end[met] - 1]
    return bool(((owners[0] != these_items[met]) | (owners[1] != these_items[met])).any())
