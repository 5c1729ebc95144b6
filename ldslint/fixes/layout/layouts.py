"""Ways to rearrange an array. Each maps byte addresses one-to-one, by construction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from math import gcd, prod
from operator import or_
from typing import NamedTuple, TypeAlias

import numpy as np

from ldslint.base.frozen import frozen
from ldslint.base.rounding import divide_up
from ldslint.engine.terms.term import Lanes
from ldslint.engine.trace import Region
from ldslint.hardware.description import WORD
from ldslint.ir.types import Array, Struct, Type

# Stands for the size of an argument that nobody stated.
_ANY_SIZE = 1 << 16
# A row that spans the banks this many times is also treated as a flat array of its own.
_LONG_ROW = 4
PIECE = 16  # bytes that a matrix load or the widest vector keeps together


class ArrayShape(NamedTuple):
    element: Type
    counts: tuple[int, ...]  # outermost first

    @classmethod
    def of(cls, region: Region) -> ArrayShape:
        of = region.type
        count = (region.size or _ANY_SIZE) // max(of.size, 1)
        return cls.of_type(Array(of, count) if region.is_argument else of)

    @classmethod
    def of_type(cls, of: Type) -> ArrayShape:
        counts = []
        while isinstance(of, Array):
            counts.append(of.count)
            of = of.element
        return cls(of, tuple(counts))

    @property
    def is_flat(self) -> bool:
        return len(self.counts) == 1

    @property
    def last_level(self) -> int:
        return len(self.counts) - 1

    @property
    def size(self) -> int:
        return prod(self.counts) * self.element.size


@frozen
class Padding:
    """`extra` unused elements after every `width`. In a flat array, that is also a skew."""

    shape: ArrayShape
    width: int
    extra: int
    level: int = 0  # the dimension that grows; its entries are the "elements"

    @property
    def is_within_rows(self) -> bool:
        """Whether it treats the last dimension as flat, and no other index has a say."""
        return self.shape.is_flat or self.width != self.shape.counts[self.level]

    @property
    def _unit(self) -> int:
        return prod(self.shape.counts[self.level + 1 :]) * self.shape.element.size

    @property
    def granule(self) -> int:
        """Aligned runs of this many bytes stay together and aligned."""
        return gcd(self.width, self.extra) * self._unit

    @property
    def added_bytes(self) -> int:
        return self.shape.size // (self.width * self._unit) * self.extra * self._unit

    def move(self, address: Lanes) -> Lanes:
        rows = address // (self.width * self._unit)
        return np.asarray(address + rows * (self.extra * self._unit))


@frozen
class StructPadding:
    shape: ArrayShape
    extra: int  # bytes

    @property
    def granule(self) -> int:
        return gcd(self.shape.element.size, self.extra)

    @property
    def added_bytes(self) -> int:
        return prod(self.shape.counts) * self.extra

    def move(self, address: Lanes) -> Lanes:
        return np.asarray(address + address // self.shape.element.size * self.extra)


class Key(NamedTuple):
    """`((row >> drop) & mask) << lift`."""

    mask: int
    drop: int
    lift: int


@frozen
class Swizzle:
    """Permutes each row of `width` elements, by the index at `level` or a flat array's row.

    The column becomes `column ^ key` for each key, or, without keys,
    `(column + (row << lift)) % width`. Neither changes the row, so both can be undone.
    """

    shape: ArrayShape
    width: int
    level: int = 0
    keys: tuple[Key, ...] = ()
    lift: int = 0
    added_bytes: int = 0

    @property
    def is_within_rows(self) -> bool:
        return self.level == self.shape.last_level

    @property
    def rows(self) -> int:
        count = self.shape.counts[self.level]
        return divide_up(count, self.width) if self.is_within_rows else count

    @property
    def changed_bits(self) -> int:
        return reduce(or_, (key.mask << key.lift for key in self.keys), 0)

    @property
    def granule(self) -> int:
        bits = self.changed_bits or 1 << self.lift
        return self.shape.element.size * gcd(bits & -bits, self.width)

    def in_units(self, elements: int) -> Swizzle:
        """The keys for a column that counts vectors."""
        shift = elements.bit_length() - 1
        keys = tuple(key._replace(lift=key.lift - shift) for key in self.keys)
        return replace(self, keys=keys, lift=max(self.lift - shift, 0))

    def move(self, address: Lanes) -> Lanes:
        shape = self.shape
        index = address // shape.element.size
        stride = self.width if self.is_within_rows else prod(shape.counts[self.level + 1 :])
        row, column = index // stride % self.rows, index % self.width
        moved = column if self.keys else (column + (row << self.lift)) % self.width
        for mask, drop, lift in self.keys:
            moved = moved ^ (row >> drop & mask) << lift
        return np.asarray(address + (moved - column) * shape.element.size)


@frozen
class Interleave:
    """Deals out slices of `width` elements in turns, `run` elements of each at a time."""

    shape: ArrayShape
    width: int
    run: int = 1
    added_bytes: int = 0

    @property
    def level(self) -> int:
        return self.shape.last_level

    @property
    def is_within_rows(self) -> bool:
        return self.shape.is_flat

    @property
    def slices(self) -> int:
        return prod(self.shape.counts) // self.width

    @property
    def granule(self) -> int:
        return self.run * self.shape.element.size

    def move(self, address: Lanes) -> Lanes:
        row, column = divmod(address // self.granule, self.width // self.run)
        return np.asarray((column * self.slices + row) * self.granule + address % self.granule)


Reindexing: TypeAlias = Padding | Swizzle | Interleave
Layout: TypeAlias = Reindexing | StructPadding


def interleavings(shape: ArrayShape, widths: Iterable[int]) -> Iterator[Interleave]:
    """`widths` are the lengths that the slices of a flat array may have."""
    if len(shape.counts) == 2:
        yield Interleave(shape, shape.counts[1])
    for width in sorted(widths) if shape.is_flat else ():
        for run in sorted({1, max(WORD // shape.element.size, 1)}):
            if run < width < shape.counts[0] and shape.counts[0] % width == width % run == 0:
                yield Interleave(shape, width, run)


def layouts_of(shape: ArrayShape, pitches: Iterable[int], bank_bytes: int) -> list[Layout]:
    """`pitches` are the row lengths that the indexes of a flat array spell out."""
    size, counts = shape.element.size, shape.counts
    per_word = max(WORD // size, 1)
    per_pass = 1 << max(bank_bytes // size, 2).bit_length() - 1
    found: list[Layout] = []
    if isinstance(shape.element, Struct):
        step = shape.element.align
        found += [StructPadding(shape, n * step) for n in (1, 2, 4) if n * step <= size]
    if shape.is_flat:
        skews = [per_pass << n for n in range(6)]
        for width in sorted({*pitches, *skews}):
            if 1 < width < counts[0]:
                is_row = width in pitches
                found += _paddings(shape, width, 0, per_word, (1, 2, 4, 8) if is_row else (1, 2, 4))
                found += _swizzles(shape, width, 0, per_pass, range(3 if is_row else 1))
        return found
    found += _paddings(shape, counts[-1], shape.last_level, per_word, (1, 2, 3, 4, 8, 16))
    for level in range(len(counts) - 1):
        found += [Padding(shape, counts[level], 1, level)] if level else []
        found += _swizzles(shape, counts[-1], level, per_pass, range(3))
        per_piece = max(PIECE // size, 1)
        steps = sorted({0, 1, per_word.bit_length() - 1, per_piece.bit_length() - 1})
        found += [Swizzle(shape, counts[-1], level, lift=lift) for lift in steps]
    if counts[-1] >= _LONG_ROW * per_pass and counts[-1] % per_pass == 0:
        found += _paddings(shape, per_pass, shape.last_level, per_word, (1, 2, 4))
        found += _swizzles(shape, per_pass, shape.last_level, per_pass, range(1))
    return found


def _paddings(
    shape: ArrayShape, width: int, level: int, per_word: int, words: Iterable[int]
) -> list[Layout]:
    return [Padding(shape, width, n * per_word, level) for n in words if n * per_word <= width]


def _swizzles(
    shape: ArrayShape, width: int, level: int, per_pass: int, drops: Iterable[int]
) -> Iterator[Layout]:
    # Elements move within aligned blocks, which must tile each row and the whole array.
    block = gcd(width, shape.counts[-1], per_pass)
    finest = max(WORD // shape.element.size, 1).bit_length() - 1
    for drop in drops:
        for lift in range(finest, finest + 5):
            if block >> lift > 1:
                yield Swizzle(shape, width, level, (Key((block >> lift) - 1, drop, lift),))
