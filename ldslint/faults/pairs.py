"""Lists the pairs of accesses in one barrier interval that might collide."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from math import gcd
from typing import NamedTuple

from ldslint.base import limits
from ldslint.engine.footprints import pieces
from ldslint.engine.terms.guards import Guard
from ldslint.engine.terms.term import Value, is_shared, linear
from ldslint.engine.trace import Access, Region, Site
from ldslint.faults.overlap import AddressPattern, Overlaps

_FEW_OFFSETS = 4
_RECENT_STORES = 8


class Entry(NamedTuple):
    """An access as a member of one interval."""

    access: Access
    guard: Guard
    pattern: AddressPattern
    offset: int
    own_store: Access | None  # an earlier store of the same work-items to the same bytes
    uniform: frozenset[Value]  # the guard's conditions on which the whole group agrees
    denied: frozenset[Value]  # their negations


class TooManyPairs(Exception):
    """The limit on comparisons is reached."""


@dataclass(repr=False)
class _Group:
    """Accesses of one kind whose addresses differ by constants."""

    op: str
    pattern: AddressPattern
    by_offset: dict[int, list[Entry]] = field(default_factory=lambda: defaultdict(list))

    def spread(self, sign: int) -> tuple[int, int, int]:
        lo, hi = min(self.by_offset), max(self.by_offset)
        step = gcd(*(offset - lo for offset in self.by_offset))
        return (step, 0, hi - lo) if sign > 0 else (step, lo - hi, 0)


def reach_of(access: Access) -> tuple[int, int]:
    """Where the bytes that it may change or read start, and how many they are."""
    if access.site.vector is not None and access.site.op == "store":
        return 0, access.site.vector.size
    return pieces(access)[0][0], access.site.width


def intervals_of(accesses: Iterable[Access]) -> dict[tuple[int, Region], list[Access]]:
    """The accesses to each region in each interval."""
    members: dict[tuple[int, Region], list[Access]] = defaultdict(list)
    for access in accesses:
        for interval in access.intervals:
            members[interval, access.site.region].append(access)
    return members


def _kind(site: Site) -> str:
    return "narrow" if site.is_narrow_atomic else site.op


def _conflict(first: str, second: str) -> bool:
    """Whether accesses of these kinds can race."""
    return first != second or first in ("store", "narrow")


class Pairs:
    def __init__(self, overlaps: Overlaps) -> None:
        self._overlaps = overlaps
        self._tests = 0
        self._sides = cache(self._uniform_conditions)

    def in_interval(self, interval: int, accesses: list[Access]) -> Iterator[tuple[Entry, Entry]]:
        """The earlier access first; a store is paired with itself too. Raises `TooManyPairs`."""
        kinds = set(map(_kind, {access.site for access in accesses}))
        if not any(_conflict(a, b) for a in kinds for b in kinds):
            return
        groups = self._grouped(interval, accesses)
        for number, a in enumerate(groups):
            for b in groups[number:]:
                if _conflict(a.op, b.op):
                    yield from self._between(a, b)

    def _grouped(self, interval: int, accesses: list[Access]) -> list[_Group]:
        groups: dict[tuple[str, AddressPattern], _Group] = {}
        seen: set[object] = set()
        stores: dict[object, list[Access]] = defaultdict(list)
        for access in accesses:
            site, guard = access.site, access.guard.meet(access.intervals[interval])
            place = access.address, site.width, site.components, access.sub_group_phase
            constant = linear(access.address)[0]
            row = self._overlaps.algebra.add(access.address, -constant), access.sub_group_phase
            recent = [*stores[row, constant][-1:], *stores[row][-_RECENT_STORES:]]
            own = _holding(recent, access, constant) if site.op == "load" else None
            own = own if own and own.guard.meet(own.intervals[interval]).covers(guard) else None
            if site.op == "store":
                stores[row].append(access)
                stores[row, constant].append(access)
            key = site, place, guard, access.value if site.op == "store" else own and own.value
            if key in seen or not guard.mask:
                continue
            seen.add(key)
            start, length = reach_of(access)
            pattern, offset = self._overlaps.pattern(access.address, guard.mask, length)
            group = groups.setdefault((_kind(site), pattern), _Group(_kind(site), pattern))
            entry = Entry(access, guard, pattern, offset + start, own, *self._sides(guard))
            group.by_offset[entry.offset].append(entry)
        return list(groups.values())

    def _uniform_conditions(self, guard: Guard) -> tuple[frozenset[Value], frozenset[Value]]:
        uniform = frozenset(filter(is_shared, guard.conditions))
        return uniform, frozenset(map(self._overlaps.algebra.negate, uniform))

    def _may_collide(self, a: _Group, b: _Group, offset: int, *more: tuple[int, int, int]) -> bool:
        self._tests += 1
        if self._tests > limits.PATTERN_TESTS:
            raise TooManyPairs
        return self._overlaps.may_collide(a.pattern, b.pattern, offset, [s for s in more if s[0]])

    def _between(self, a: _Group, b: _Group) -> Iterator[tuple[Entry, Entry]]:
        lowest, spread = min(b.by_offset), b.spread(-1)
        if not self._may_collide(a, b, min(a.by_offset) - lowest, a.spread(1), spread):
            return
        answers: dict[int, bool] = {}
        for x, these in a.by_offset.items():
            if len(b.by_offset) > _FEW_OFFSETS and not self._may_collide(a, b, x - lowest, spread):
                continue
            for y, those in b.by_offset.items():
                if x - y not in answers:
                    answers[x - y] = self._may_collide(a, b, x - y)
                if answers[x - y] and (a is not b or x <= y):
                    yield from _ordered(these, those)


def _holding(stores: list[Access], load: Access, constant: int) -> Access | None:
    """The last of these stores that wrote all that the load reads."""
    for store in reversed(stores):
        start = constant - linear(store.address)[0]
        written = pieces(store)
        if all(
            any(p <= start + at and start + at + n <= p + m for p, m in written)
            for at, n in pieces(load)
        ):
            return store
    return None


def _ordered(these: list[Entry], those: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    for number, first in enumerate(these):
        for second in those[number:] if these is those else those:
            if first.denied.isdisjoint(second.uniform):  # else the group takes one branch of two
                is_in_order = first.access.index <= second.access.index
                yield (first, second) if is_in_order else (second, first)
