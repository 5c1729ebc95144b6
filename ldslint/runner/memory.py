"""Loads and stores through pointers. Those to local and global memory are recorded."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ldslint import ir
from ldslint.ir.intrinsics import Atomic
from ldslint.ir.types import Pointer, Space, Type, Vector
from ldslint.runner.group import WINDOW
from ldslint.runner.inputs import Array
from ldslint.runner.record import Deed, Misstep, Stopped, Touch
from ldslint.runner.stores import Local, Private, Shared
from ldslint.runner.strand import Strand
from ldslint.runner.values import from_bytes, to_bytes

_HALF_WINDOW = 1 << WINDOW - 1
_SHORT_WINDOW = 20
_FARTHEST = _HALF_WINDOW >> 2
_GARBAGE = 0x43  # a real number made of this byte is finite, and large enough to count


def moved(pointer: Array, index: Array, size: int) -> Array:
    """No index, however wild, leads into another store."""
    steps = index.astype(np.int64)
    if index.itemsize == 8 or size > 16:
        most = _FARTHEST // max(abs(size), 1)
        steps = np.maximum(np.minimum(steps, most), -most)
    address: Array = pointer + steps * size
    return address


def store_numbers(addresses: Array) -> Array:
    numbers: Array = (addresses + _HALF_WINDOW) >> WINDOW
    return numbers


def short_address(pointer: Array) -> Array:
    """Of local memory, as a number that fits an `int`."""
    numbers = store_numbers(pointer)
    short: Array = (numbers << _SHORT_WINDOW) + pointer - (numbers << WINDOW)
    return short


def long_address(number: Array) -> Array:
    """The reverse of `short_address`. A pointer that is long already stays as it is."""
    number = number.astype(np.int64)
    numbers = (number + (1 << _SHORT_WINDOW - 1)) >> _SHORT_WINDOW
    pointer = (numbers << WINDOW) + number - (numbers << _SHORT_WINDOW)
    return np.where(number < _HALF_WINDOW, pointer, number)


class Memory:
    def __init__(self, strand: Strand) -> None:
        self._strand, self._group = strand, strand.group

    def encode(self, value: Array, of: Type) -> Array:
        if isinstance(of, Pointer) and of.size < value.itemsize:
            return to_bytes(self._group.shortened(value))[:, : of.size]
        return to_bytes(value)

    def decode(self, data: Array, of: Type) -> Array:
        if isinstance(of, Pointer) and of.size < 8:
            return self._group.lengthened(np.ascontiguousarray(data).view(f"u{of.size}")[:, 0])
        return from_bytes(data, of)

    def targets(self, address: Array) -> Iterator[tuple[Private | Shared, Array | None, Array]]:
        """Each store, which running work-items point into it (None: all), and their offsets."""
        addresses, stores = self._strand.own(address), self._group.stores
        if len(addresses) == 1:
            numbers = [(int(addresses[0]) + _HALF_WINDOW) >> WINDOW]
        else:
            each = store_numbers(addresses)
            numbers = (
                sorted({*each.tolist()}) if np.count_nonzero(each - each[0]) else [int(each[0])]
            )
        for number in numbers:
            store = stores[number] if 0 <= number < len(stores) else None
            if store is None:
                raise Stopped("it follows a pointer that leads nowhere")
            chosen = np.flatnonzero(each == number) if len(numbers) > 1 else None
            offsets = addresses if chosen is None else addresses[chosen]
            yield store, chosen, offsets - (number << WINDOW)

    def load(self, node: ir.Expr, address: Array, of: Type, *, volatile: bool = False) -> Array:
        strand = self._strand
        width = of.element.size * of.count if isinstance(of, Vector) else of.size
        self._group.polls += volatile
        data = None
        for store, chosen, offsets in self.targets(address):
            items = strand.items if chosen is None else strand.items[chosen]
            if isinstance(store, Private):
                part = store.read(items, offsets, width)
            else:
                part = self.read(node, store, items, offsets, width, of)
            if chosen is None:
                data = part
            else:
                data = np.zeros((len(strand.items), width), np.uint8) if data is None else data
                data[chosen] = part
        assert data is not None
        data = strand.spread(data)
        if spoiled := self._group.inputs.spoiled.get(node):
            data = strand.each(data).copy()
            data[list(spoiled)] ^= 0x15
        return self.decode(data, of)

    def store(self, node: ir.Expr, address: Array, of: Type, value: Array) -> None:
        strand = self._strand
        data = strand.own(self.encode(value, of))
        for store, chosen, offsets in self.targets(address):
            items = strand.items if chosen is None else strand.items[chosen]
            part = data if chosen is None or len(data) == 1 else data[chosen]
            if isinstance(store, Private):
                store.write(items, offsets, part)
            else:
                self.write(node, store, items, offsets, part, of)

    def rewrite(self, node: ir.Expr, address: Array, of: Type) -> None:
        """Notes that a compiler may load these bytes and store them back."""
        for store, chosen, offsets in self.targets(address):
            items = self._strand.items if chosen is None else self._strand.items[chosen]
            if isinstance(store, Local):
                self.log(node, "rewrite", store, items, offsets, np.zeros((1, of.size), "u1"), of)

    def inside(
        self, node: ir.Expr, store: Shared, items: Array, offsets: Array, width: int
    ) -> Array | None:
        """Which of the accesses stay inside the store, or None if all do."""
        if not isinstance(store, Local):
            return None
        is_inside: Array = offsets.view(np.uint64) <= max(store.room - width, 0)
        if np.count_nonzero(is_inside) == len(is_inside) and width <= store.room:
            return None
        is_inside &= width <= store.room
        self._misstep(self._group.run.overruns, node, store, items, offsets, ~is_inside)
        return is_inside

    def read(
        self, node: ir.Expr, store: Shared, items: Array, offsets: Array, width: int, of: Type
    ) -> Array:
        is_inside = self.inside(node, store, items, offsets, width)
        if is_inside is not None:
            data = np.zeros((len(offsets), width), np.uint8)
            if is_inside.any():
                rest = items[is_inside], offsets[is_inside]
                data[is_inside] = self.read(node, store, *rest, width, of)
            return data
        data = store.read(offsets, width, of)
        self.note_unstored(node, store, items, offsets)
        if node in self._group.inputs.see_garbage and isinstance(store, Local):
            data[~store.is_stored(offsets)] = _GARBAGE
        self.log(node, "load", store, items, offsets, data, of)
        return data

    def note_unstored(self, node: ir.Expr, store: Shared, items: Array, offsets: Array) -> None:
        if not isinstance(store, Local) or (node, store) in self._group.run.unstored:
            return
        if np.count_nonzero(is_stored := store.is_stored(offsets)) < len(offsets):
            self._misstep(self._group.run.unstored, node, store, items, offsets, ~is_stored)

    def write(
        self, node: ir.Expr, store: Shared, items: Array, offsets: Array, data: Array, of: Type
    ) -> None:
        is_inside = self.inside(node, store, items, offsets, data.shape[1])
        if is_inside is not None:
            if not is_inside.any():
                return
            items, offsets = items[is_inside], offsets[is_inside]
            data = data if len(data) == 1 else data[is_inside]
        store.write(offsets, data[-1:] if len(offsets) == 1 else data, of)
        self._group.changes += 1
        self.log(node, "store", store, items, offsets, data, of)

    def log(
        self,
        node: ir.Expr,
        deed: Deed,
        store: Shared,
        items: Array,
        offsets: Array,
        data: Array,
        of: Type,
        atomic: Atomic | None = None,
    ) -> None:
        strand, group = self._strand, self._group
        if store.space is Space.CONSTANT or not data.shape[1]:
            return
        if len(offsets) != len(items):
            offsets = offsets.repeat(len(items))
        where = strand.statement, strand.stack, group.phases.get(store.space)
        number = next(group.numbers)
        group.log(Touch(number, node, deed, store, items, offsets, data, of, *where, atomic))

    def _misstep(
        self,
        known: dict[object, Misstep],
        node: ir.Expr,
        store: Shared,
        items: Array,
        offsets: Array,
        is_wrong: Array,
    ) -> None:
        if (node, store) not in known:
            at, number = is_wrong.argmax(), next(self._group.numbers)
            known[node, store] = Misstep(
                node, store.variable, int(items[at]), int(offsets[at]), number
            )
