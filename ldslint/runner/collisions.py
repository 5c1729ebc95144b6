"""Finds the races among the accesses to one store between two barriers.

The accesses are spelled out as rows: one for each work-item and each small cell of memory. Nearly
always every written cell belongs to one work-item, and that is quick to see. Only the rows of the
other cells are paired up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import gcd
from typing import NamedTuple

import numpy as np

from ldslint.ir.intrinsics import WIDE_PHASE, Scope
from ldslint.runner.inputs import Array
from ldslint.runner.ordering import Clocks
from ldslint.runner.record import COPIER, Collision, Touch

_MOST_PAIRS = 200_000
_MOST_CLOCK_TESTS = 20_000
_DENSE = 1 << 20  # cells that are looked up in a table, without sorting
_KEPT = 3  # of one site's rows on a crowded cell, at each end
_WIDEST_WAVE = 64


class _Rows(NamedTuple):
    cell: Array
    item: Array
    touch: Array  # its place in the list
    value: Array

    def only(self, chosen: Array) -> _Rows:
        return _Rows(*(column[chosen] for column in self))


def collisions_among(
    touches: Sequence[Touch], clocks: Clocks, width: int, tile: int = 0
) -> Iterator[Collision]:
    """`width` is that of a sub-group, and `tile` that of its parts with barriers of their own."""
    writes = np.array([touch.writes for touch in touches])
    if not writes.any():
        return
    offsets = np.concatenate([touch.offsets for touch in touches])
    size = gcd(4, int(np.bitwise_or.reduce(offsets)), *{touch.width for touch in touches})
    rows = _rows_of(touches, offsets // size, size)
    contested = _is_contested(rows, writes[rows.touch])
    if contested.any():
        values = np.concatenate([_values_of(touch, size) for touch in touches])
        yield from _Contest(touches, rows._replace(value=values).only(contested), size).collisions(
            clocks, width, tile
        )


def _rows_of(touches: Sequence[Touch], firsts: Array, size: int) -> _Rows:
    """Without their values."""
    counts = [len(touch.items) for touch in touches]
    items = np.concatenate([touch.items for touch in touches])
    numbers = np.repeat(np.arange(len(touches)), counts)
    lengths = [touch.width // size for touch in touches]
    if max(lengths) > 1:
        repeats = np.repeat(lengths, counts)
        firsts = np.repeat(firsts, repeats) + _counting(repeats)
        items, numbers = np.repeat(items, repeats), np.repeat(numbers, repeats)
    return _Rows(firsts, items, numbers, firsts)


def _counting(lengths: Array) -> Array:
    """0 to n - 1, for each n."""
    places: Array = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return places


def _values_of(touch: Touch, size: int) -> Array:
    cells = np.ascontiguousarray(touch.data).view(f"u{size}")
    return np.broadcast_to(cells, (len(touch.items), cells.shape[1])).ravel()


def _is_contested(rows: _Rows, writes: Array) -> Array:
    """Whether someone writes the row's cell, and someone else touches it."""
    cells = rows.cell - rows.cell.min()
    if cells.max() > _DENSE:
        cells = np.unique(cells, return_inverse=True)[1]
    nobody = COPIER - 1
    writer = np.full(cells.max() + 1, nobody)
    writer[cells[writes]] = rows.item[writes]
    found = writer[cells]
    is_shared = np.zeros(len(writer), bool)
    is_shared[cells[(found != nobody) & ((found != rows.item) | (found == COPIER))]] = True
    contested: Array = is_shared[cells]
    return contested


def _starts(*keys: Array) -> Array:
    """Where a run of equal keys begins."""
    starts = np.zeros(len(keys[0]), bool)
    starts[0] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def _at_ends(starts: Array, kept: int) -> Array:
    lengths = np.diff(np.flatnonzero(starts), append=len(starts))
    place = _counting(lengths)
    is_near_end: Array = (place < kept) | (place >= np.repeat(lengths, lengths) - kept)
    return is_near_end


class _Contest:
    def __init__(self, touches: Sequence[Touch], rows: _Rows, size: int) -> None:
        self._touches, self._size = touches, size
        sites: dict[object, int] = {}
        self._site = np.array(
            [sites.setdefault((t.node, t.deed, t.stack), len(sites)) for t in touches]
        )
        rows = rows.only(np.lexsort((rows.touch, rows.item, rows.cell)))
        self._rows = rows
        self._stands_for_store, self._value = self._with_own_stores()
        self._is_seed = self._seeds()

    def _column(self, values: list[bool] | list[int]) -> Array:
        """Something of each touch, for each row."""
        column: Array = np.array(values)[self._rows.touch]
        return column

    def _with_own_stores(self) -> tuple[Array, Array]:
        """A load of what the work-item itself has stored is as harmless as that store."""
        rows, is_store = self._rows, self._column([t.deed == "store" for t in self._touches])
        is_load = self._column([t.deed == "load" for t in self._touches])
        places = np.arange(len(is_store))
        last = np.maximum.accumulate(np.where(is_store | _starts(rows.cell, rows.item), places, 0))
        return is_store[last] & (is_store | is_load), rows.value[last]

    def _seeds(self) -> Array:
        """The loads after which the work-item goes straight on to a compare-and-swap there."""
        rows = self._rows
        swaps = self._column([bool(t.atomic and t.atomic.op == "compare") for t in self._touches])
        is_followed = np.append((swaps & ~_starts(rows.cell, rows.item))[1:], False)
        is_seed: Array = is_followed & self._column([t.deed == "load" for t in self._touches])
        return is_seed

    def _pairs(self) -> tuple[Array, Array]:
        """Rows on one cell, the earlier first. Where they are too many, those at the ends count."""
        rows = self._rows
        site = self._site[rows.touch]
        chosen = np.lexsort((rows.item, rows.touch, site, rows.cell))
        for key, kept in (rows.touch, 1), (site, _KEPT):
            counts = np.diff(np.flatnonzero(_starts(rows.cell[chosen])), append=len(chosen))
            if (counts**2).sum() > _MOST_PAIRS:
                starts = _starts(rows.cell[chosen], key[chosen])
                is_news = _starts(self._value[chosen]).cumsum()
                is_second_value = is_news == np.maximum.accumulate(is_news * starts) + 1
                chosen = chosen[
                    _at_ends(starts, kept) | (is_second_value & _starts(self._value[chosen]))
                ]
        firsts = np.flatnonzero(_starts(rows.cell[chosen]))
        counts = np.diff(firsts, append=len(chosen))
        every = int((counts**2).sum() // (4 * _MOST_PAIRS)) + 1
        firsts, counts = firsts[::every], counts[::every]
        a, b = np.divmod(_counting(counts**2), np.repeat(counts, counts**2))
        a, b = (chosen[side + np.repeat(firsts, counts**2)] for side in (a, b))
        is_in_order = (rows.touch[a] < rows.touch[b]) | (
            (rows.touch[a] == rows.touch[b]) & (rows.item[a] > rows.item[b])
        )
        are_two = (rows.item[a] != rows.item[b]) | (rows.item[a] == COPIER)
        return a[is_in_order & are_two], b[is_in_order & are_two]

    def _conflict(self, a: Array, b: Array, width: int, tile: int) -> Array:
        touches, items = self._touches, self._rows.item
        writes, is_rewrite = (
            self._column([t.writes for t in touches]),
            self._column([t.deed == "rewrite" for t in touches]),
        )
        changes = writes & ~is_rewrite
        conflict = np.where(
            is_rewrite[a] | is_rewrite[b], changes[a] | changes[b], writes[a] | writes[b]
        )
        together = (items[a] // width == items[b] // width) & (items[a] != COPIER)
        scope = self._column([_scope_of(touch) for touch in touches])
        least = np.minimum(scope[a], scope[b])
        conflict &= (least < Scope.GROUP) & ~((least == Scope.SUB_GROUP) & together)
        if any(touch.phases is not None for touch in touches):
            phase = self._phases()
            unit = np.where(items[a] // tile == items[b] // tile, 1, WIDE_PHASE) if tile else 1
            conflict &= ~together | (phase[a] // unit == phase[b] // unit)
        ends = self._column([touch.ends for touch in touches])
        is_awaited = (ends[a] > 0) & (ends[a] < self._column([t.number for t in touches])[b])
        found: Array = conflict & ~is_awaited
        return found

    def _phases(self) -> Array:
        rows = self._rows
        phases = np.zeros(len(rows.item), np.int64)
        order = rows.touch.argsort()
        for group in np.split(order, np.flatnonzero(_starts(rows.touch[order]))[1:]):
            if (own := self._touches[rows.touch[group[0]]].phases) is not None:
                phases[group] = own[rows.item[group]]
        return phases

    def _unordered(self, a: Array, b: Array, clocks: Clocks) -> Array:
        """Pairs past the limit count as ordered, so that they raise no alarm."""
        numbers, items = self._column([touch.number for touch in self._touches]), self._rows.item
        every = len(a) // _MOST_CLOCK_TESTS + 1
        columns = (items[b], numbers[b], items[a], numbers[a])
        pairs = zip(*(column[::every].tolist() for column in columns), strict=True)
        is_unordered = np.zeros(len(a), bool)
        is_unordered[::every] = [not clocks.follows(*pair) for pair in pairs]
        return is_unordered

    def collisions(self, clocks: Clocks, width: int, tile: int) -> Iterator[Collision]:
        rows, touches = self._rows, self._touches
        a, b = self._pairs()
        is_race = self._conflict(a, b, width, tile)
        a, b = a[is_race], b[is_race]
        if clocks.orders_anything and len(a):
            is_race = self._unordered(a, b, clocks)
            a, b = a[is_race], b[is_race]
        if not len(a):
            return
        stands, is_atomic = self._stands_for_store, self._column([bool(t.atomic) for t in touches])
        is_one_value = stands[a] & stands[b] & (self._value[a] == self._value[b])
        is_seed = (self._is_seed[a] & is_atomic[b]) | (self._is_seed[b] & is_atomic[a])
        statement, site = self._column([t.statement for t in touches]), self._site[rows.touch]
        keys = site[a], site[b], statement[a] == statement[b], is_one_value, is_seed
        # The best pair lies in two waves, and is near in the run.
        is_in_wave = rows.item[a] // _WIDEST_WAVE == rows.item[b] // _WIDEST_WAVE
        nearness = is_in_wave.astype(int) + (rows.item[a] // width == rows.item[b] // width)
        order = np.lexsort((rows.item[b], -rows.touch[a], rows.touch[b], nearness, *keys))
        for group in np.split(order, np.flatnonzero(_starts(*(key[order] for key in keys)))[1:]):
            first, second = a[group[0]], b[group[0]]
            earlier, later = touches[rows.touch[first]], touches[rows.touch[second]]
            loads = (
                a[group] if earlier.deed == "load" else b[group][: len(group) * (not later.writes)]
            )
            yield Collision(
                earlier,
                later,
                (int(rows.item[second]), int(rows.item[first])),
                int(rows.cell[first]) * self._size,
                bool(is_one_value[group[0]]),
                bool(is_seed[group[0]]),
                frozenset(rows.item[loads].tolist()),
            )


def _scope_of(touch: Touch) -> int:
    if touch.atomic is None:
        return Scope.WORK_ITEM
    return Scope.GROUP if touch.atomic.scope is None else touch.atomic.scope
