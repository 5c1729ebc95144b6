"""The bytes behind variables and buffers. Each kind reads and writes rows of bytes at offsets."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from zlib import crc32

import numpy as np

from ldslint import ir
from ldslint.base import limits
from ldslint.ir import types
from ldslint.ir.types import Space, Type
from ldslint.runner.inputs import Array, Inputs, data_for
from ldslint.runner.record import Stopped
from ldslint.runner.values import dtype_of, is_bytes, number, scalars_in, to_bytes

PAGE = 512
_LARGEST_RECORD = 1024  # a larger struct is filled as if it were an array of words


def _spans(offsets: Array, width: int) -> Array:
    return offsets[:, None] + np.arange(width)


def _gathered(data: Array, offsets: Array, width: int) -> Array:
    """The `width` bytes at each offset. Moving each row as one item is several times faster."""
    if not width:
        return np.zeros((len(offsets), 0), np.uint8)
    rows: Array = np.ndarray(len(data) - width + 1, f"V{width}", data, strides=1)
    return rows[offsets].view(np.uint8).reshape(-1, width)


def _checked(size: int) -> int:
    if size > limits.RUN_BYTES:
        raise Stopped(f"it needs more than the limit of {limits.RUN_BYTES:,} bytes")
    return size


@lru_cache(maxsize=256)
def _offsets_by_type(of: Type) -> dict[Type, Array]:
    """Of its numbers. A pointer in a buffer stays null."""
    offsets: dict[Type, list[int]] = {}
    for offset, part, _ in scalars_in(of):
        if not (is_bytes(part) or isinstance(part, types.Pointer)):
            offsets.setdefault(part, []).append(offset)
    return {part: np.array(each) for part, each in offsets.items()}


class Private:
    """A variable of which each work-item has its own."""

    def __init__(self, size: int, items: int) -> None:
        _checked(size * items)
        self.bytes = np.zeros((items, max(size, 1)), np.uint8)

    def _inside(self, offsets: Array, width: int) -> Array:
        last = self.bytes.shape[1] - 1
        return np.minimum(np.maximum(_spans(offsets, width), 0), last)

    def read(self, items: Array, offsets: Array, width: int) -> Array:
        if len(offsets) == 1 and 0 <= (at := int(offsets[0])) <= self.bytes.shape[1] - width:
            return self.bytes[items, at : at + width]
        return self.bytes[items[:, None], self._inside(offsets, width)]

    def write(self, items: Array, offsets: Array, data: Array) -> None:
        width = data.shape[1]
        if len(offsets) == 1 and 0 <= (at := int(offsets[0])) <= self.bytes.shape[1] - width:
            self.bytes[items, at : at + width] = data
        else:
            self.bytes[items[:, None], self._inside(offsets, width)] = data


class Local:
    space = Space.LOCAL

    def __init__(self, variable: ir.Variable, size: int | None) -> None:
        """`size` is None if only the host knows it."""
        self.variable, self.size = variable, size
        self._bytes, self._is_stored = np.zeros(0, np.uint8), np.zeros(0, bool)

    @property
    def room(self) -> int:
        return self.size or limits.RUN_LOCAL_ARGUMENT

    @property
    def extent(self) -> int:
        """How far it has been touched."""
        return len(self._bytes)

    def _reach(self, offsets: Array, width: int) -> None:
        if self.extent < self.room and (end := int(offsets.max()) + width) > self.extent:
            fresh = _checked(self.size or min(2 * end, self.room)) - self.extent
            self._bytes = np.concatenate([self._bytes, np.zeros(fresh, np.uint8)])
            self._is_stored = np.concatenate([self._is_stored, np.zeros(fresh, bool)])

    def read(self, offsets: Array, width: int, of: Type) -> Array:
        self._reach(offsets, width)
        return _gathered(self._bytes, offsets, width)

    def is_stored(self, offsets: Array) -> Array:
        """Of bytes that have been read."""
        is_stored: Array = self._is_stored[offsets]
        return is_stored

    def write(self, offsets: Array, data: Array, of: Type) -> None:
        self._reach(offsets, data.shape[1])
        spans = _spans(offsets, data.shape[1])
        self._bytes[spans], self._is_stored[spans] = data, True

    def changes(self) -> bytes:
        return b""


class Buffer:
    """Global or constant memory. It has no end, and a page is filled when it is first touched."""

    def __init__(self, variable: ir.Variable, space: Space, element: Type, inputs: Inputs) -> None:
        self.variable, self.space, self._inputs = variable, space, inputs
        self.element = types.element_of(element)
        self.given: Callable[[], Array] | None = None  # its bytes, if the source has them
        self.pages: dict[int, int] = {}  # the row of each in the next two
        self.initial = self._bytes = np.zeros((0, PAGE), np.uint8)

    def _locate(self, offsets: Array, width: int, of: Type) -> Array:
        """Where each byte of each access lies in the flattened pages."""
        if len(offsets) == 1 and (at := int(offsets[0])) % PAGE + width <= PAGE:
            start = self._rows([at // PAGE], of)[0] * PAGE + at % PAGE
            return np.arange(start, start + width)[None]
        pages, within = offsets // PAGE, offsets & PAGE - 1
        if width > 1 and within.max() + width > PAGE:
            return self._locate(_spans(offsets, width).ravel(), 1, of).reshape(-1, width)
        wanted = sorted(set(pages.tolist()))
        rows = np.array(self._rows(wanted, of))
        if len(wanted) == 1:
            return _spans(within + rows[0] * PAGE, width)
        return _spans(rows[np.searchsorted(wanted, pages)] * PAGE + within, width)

    def _rows(self, pages: list[int], of: Type) -> list[int]:
        if missing := [page for page in pages if page not in self.pages]:
            self._add(missing, of)
        return [self.pages[page] for page in pages]

    def _add(self, pages: list[int], of: Type) -> None:
        if not self.pages and self.element.size == 1:
            self.element = of  # A pointer to bytes says little, and its first use says more.
        first, end = len(self.pages), len(self.pages) + len(pages)
        if end > len(self._bytes):
            more = np.zeros((_checked(2 * end * PAGE) // PAGE - len(self._bytes), PAGE), np.uint8)
            self.initial = np.concatenate([self.initial, more])
            self._bytes = np.concatenate([self._bytes, more])
        self.pages.update(zip(pages, range(first, end), strict=True))
        self.initial[first:end] = self._bytes[first:end] = self.contents(np.array(pages))

    def contents(self, pages: Array) -> Array:
        """What these pages hold before the run."""
        if self.given:
            given = self.given()
            return given.take(_spans(pages * PAGE, PAGE), mode="clip")
        of = self.element if 0 < self.element.size <= _LARGEST_RECORD else types.UINT
        firsts, skipped = np.divmod(pages * PAGE, of.size)
        count = -(-PAGE // of.size) + bool(PAGE % of.size)
        data = self._elements(_spans(firsts, count).ravel(), of).reshape(len(pages), -1)
        if PAGE % of.size:
            data = np.take_along_axis(data, _spans(skipped, PAGE), axis=1)
        self._plant(pages, data, of)
        return data

    def _elements(self, numbers: Array, of: Type) -> Array:
        inputs = self._inputs
        seed = inputs.seed + crc32(self.variable.name.encode())
        data = np.zeros((len(numbers), of.size), np.uint8)
        for part, offsets in _offsets_by_type(of).items():
            keys = (numbers[:, None] * len(offsets) + np.arange(len(offsets))).ravel()
            values = data_for(keys, dtype_of(part), inputs.data, seed + int(offsets[0]))
            values = values & 1 if part is types.BOOL else values
            data[:, _spans(offsets, part.size).ravel()] = to_bytes(values).reshape(len(numbers), -1)
        return data

    def _plant(self, pages: Array, data: Array, of: Type) -> None:
        for (name, byte), value in self._inputs.planted.items():
            for row in np.flatnonzero(pages == byte // PAGE) if name == self.variable.name else ():
                parts = (part for offset, part, _ in scalars_in(of) if offset == byte % of.size)
                planted = to_bytes(number(value, next(parts, types.CHAR)))[0]
                room = data[row, byte % PAGE : byte % PAGE + len(planted)]
                room[:] = planted[: len(room)]

    def read(self, offsets: Array, width: int, of: Type) -> Array:
        places = self._locate(offsets, width, of)
        data: Array = self._bytes.ravel()[places]
        return data

    def write(self, offsets: Array, data: Array, of: Type) -> None:
        places = self._locate(offsets, data.shape[1], of)
        self._bytes.ravel()[places] = data

    def changes(self) -> bytes:
        """Each byte that differs from what was there, with its offset."""
        rows, columns = np.nonzero(self._bytes != self.initial)
        offsets = np.array(list(self.pages), np.int64)[rows] * PAGE + columns
        order = offsets.argsort()
        return bytes(offsets[order].tobytes() + self._bytes[rows, columns][order].tobytes())


Shared = Local | Buffer
