"""Values as arrays with a row for each work-item, or with one row that they all share.

A scalar or a pointer has one axis. A vector has its components on a second axis, and a struct or
an array has its bytes there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from ldslint.ir import arithmetic, types
from ldslint.ir.types import Pointer, Type, Vector
from ldslint.runner.inputs import Array

_ROUNDINGS = {"rtz": np.trunc, "rte": np.rint, "rtp": np.ceil, "rtn": np.floor}
_PLAIN: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply,
    "&": np.bitwise_and, "|": np.bitwise_or, "^": np.bitwise_xor,
    "<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal, "&&": np.logical_and, "||": np.logical_or,
}  # fmt: skip


@cache
def dtype_of(of: Type) -> np.dtype[Any]:
    """Of its elements, which for a struct or an array are bytes."""
    of = types.scalar_of(of)
    if isinstance(of, types.Integer):
        return np.dtype(f"{'i' if of.signed else 'u'}{of.size}")
    if isinstance(of, types.Real):
        return np.dtype(f"f{of.size}")
    if isinstance(of, Pointer):
        return np.dtype(np.int64)
    return np.dtype(np.uint8 if is_bytes(of) else f"i{of.size}")


@cache
def is_bytes(of: Type) -> bool:
    is_odd = isinstance(of, types.Opaque) and of.size not in (1, 2, 4, 8)
    return is_odd or isinstance(of, types.Struct | types.Array)


@cache
def zero(of: Type) -> Array:
    columns = (of.count,) if isinstance(of, Vector) else (of.size,) if is_bytes(of) else ()
    value = np.zeros((1, *columns), dtype_of(of))
    value.flags.writeable = False  # All who ask get this one.
    return value


def number(value: float, of: Type) -> Array:
    if is_bytes(of):
        return zero(of)
    is_real = dtype_of(of).kind == "f"
    given = np.array([value], float) if is_real else np.array([int(value) % (1 << 64)], np.uint64)
    return convert(given, of)


def to_bytes(value: Array) -> Array:
    return np.ascontiguousarray(value).view(np.uint8).reshape(len(value), -1)


def from_bytes(data: Array, of: Type) -> Array:
    if is_bytes(of):
        return data
    elements = np.ascontiguousarray(data).view(dtype_of(of))
    return elements[:, : of.count] if isinstance(of, Vector) else elements[:, 0]


def reinterpret(value: Array, to: Type) -> Array:
    data = to_bytes(value)
    size = max(to.size, dtype_of(to).itemsize)
    if data.shape[1] < size:
        data = np.pad(data, ((0, 0), (0, size - data.shape[1])))
    return from_bytes(data[:, :size], to)


def convert(value: Array, to: Type, rounding: str = "rtz", *, saturates: bool = False) -> Array:
    dtype = dtype_of(to)
    if to is types.BOOL:
        value = value != 0
    elif value.dtype.kind == "f" and dtype.kind != "f":
        value = _ROUNDINGS[rounding](np.nan_to_num(value.astype(float)))
        if saturates:
            value = np.clip(value, np.iinfo(dtype).min, np.iinfo(dtype).max)
        value = value.astype(np.int64)
    elif saturates and dtype.kind != "f":
        value = np.clip(value.astype(object), np.iinfo(dtype).min, np.iinfo(dtype).max)
    value = value.astype(dtype, copy=False)
    if isinstance(to, Vector) and value.ndim == 1:
        return np.repeat(value[:, None], to.count, axis=1)
    return value


def alike(*values: Array) -> list[Array]:
    """A scalar beside a vector gets an axis for the components."""
    most = max(value.ndim for value in values)
    return [value if value.ndim == most else value[:, None] for value in values]


def as_truth(holds: Array, of: Type) -> Array:
    """True is -1 in a vector."""
    value = holds.astype(dtype_of(of))
    return -value if isinstance(of, Vector) else value


def binary(op: str, left: Array, right: Array, of: Type) -> Array:
    if left.ndim != right.ndim:
        left, right = alike(left, right)
    if op in arithmetic.TRUTHS:
        return as_truth(_PLAIN[op](left, right), of)
    if op in _PLAIN:
        result: Array = _PLAIN[op](left, right)
    elif op in arithmetic.SHIFTS:
        count = right.astype(left.dtype) & (8 * left.itemsize - 1)
        result = left << count if op == "<<" else left >> count
    elif left.dtype.kind == "f":
        result = left / right if op == "/" else np.fmod(left, right)
    else:
        rest = np.fmod(left, right)  # C rounds towards zero
        result = rest if op == "%" else (left - rest) // right
    return result.astype(dtype_of(of), copy=False)


def select(test: Array, yes: Array, no: Array) -> Array:
    """A vector chooses by the top bit of each component."""
    holds = test.view(f"i{test.itemsize}") < 0 if test.ndim > 1 else test != 0
    return np.where(*alike(holds, yes, no))


def scalars_in(of: Type, offset: int = 0, path: str = "") -> Iterator[tuple[int, Type, str]]:
    """Each with its offset and its name within the whole. A union counts as its widest member."""
    if isinstance(of, types.Struct):
        fields = list(of.fields.values())
        for field in [max(fields, key=lambda f: f.type.size)] if of.is_union and fields else fields:
            yield from scalars_in(field.type, offset + field.offset, f"{path}.{field.name}")
    elif isinstance(of, types.Array | Vector):
        for n in range(of.count):
            name = f".s{n:x}" if isinstance(of, Vector) else f"[{n}]"
            yield from scalars_in(of.element, offset + n * of.element.size, path + name)
    else:
        yield offset, of, path
