"""Values as the engine knows them: an `int`, or a term over work-item ids and unknowns.

Terms are shared, so equal terms are identical. The operations, with `args` and `data`:

    lid      data: the dimension                   unknown  data: a `Source`
    sum      data: (constant, coefficients of args)
    mul div mod and or xor shl shr min max         of two integers; div and mod round down
    ge eq    args[0] >= 0, args[0] == 0            all      every arg is 1
    ite      args[1] if args[0] else args[2]       table    data[args[0]]
    load     data: a `Source`; args: (address,)    opaque   data: a name; any function of args

A truth value is 0 or 1, so `1 - c` negates it. Floating-point values are opaque terms.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Lanes: TypeAlias = NDArray[Any]

# What a term can depend on, as the bits of `Term.kinds`.
ARGUMENT = 1
GROUP = 2  # a group id, or the number of groups
DATA = 4  # global memory or an image
LOCAL_DATA = 8
COUNTER = 16  # the number of a loop's iteration
INEXACT = 32  # stands for more values than can occur: good for a proof, never for a witness
UNPACED = 64  # belongs to an iteration that two work-items need not be in at the same time
MISSING = 128  # a name that the source never defines
REAL = 256  # passed through an operation that is not modelled as integer arithmetic


@dataclass(eq=False, slots=True)
class Source:
    """Where an unknown value comes from."""

    name: str
    kind: int
    origin: Any = None  # the `Region` of a load, the `LoopRun` of a counter, or a `Ticket`


class Term:
    __slots__ = ("args", "data", "depth", "hi", "kinds", "lanes", "lo", "newest", "number", "op",
                 "varying")  # fmt: skip

    op: str
    args: tuple[Value, ...]
    data: Any
    number: int  # rises with age, so that sorting by it puts operands first
    lo: int
    hi: int
    varying: bool  # may differ between work-items that run it together
    kinds: int  # 0 if the work-item ids decide the value
    newest: int  # the number of the youngest unknown in it
    depth: int
    lanes: Lanes | None  # a cache, where `kinds` is 0

    def __repr__(self) -> str:
        if self.op in ("unknown", "load"):
            return f"{self.data.name}#{self.number}"
        return f"{self.op}{self.args if self.depth < 6 else '(...)'}<{self.data}>"


Value: TypeAlias = int | Term


def bounds(value: Value) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.lo, value.hi)


def kinds_of(value: Value) -> int:
    return 0 if isinstance(value, int) else value.kinds


def is_varying(value: Value) -> bool:
    return isinstance(value, Term) and value.varying


def is_shared(value: Value) -> bool:
    """Whether any two work-items agree on it, whichever iterations they are in."""
    return isinstance(value, int) or not (value.varying or value.kinds & UNPACED)


def linear(value: Value) -> tuple[int, Iterable[tuple[Term, int]]]:
    """The constant, and each other term with its coefficient."""
    if isinstance(value, int):
        return value, ()
    if value.op == "sum":
        return value.data[0], zip(value.args, value.data[1], strict=True)  # type: ignore[arg-type]
    return 0, ((value, 1),)


def subterms(roots: Iterable[Value], enter: Callable[[Term], bool] | None = None) -> list[Term]:
    """Every term under the roots, operands first. `enter` says whose operands count."""
    seen: dict[int, Term] = {}
    stack = list(roots)
    while stack:
        term = stack.pop()
        if isinstance(term, Term) and term.number not in seen:
            seen[term.number] = term
            if enter is None or enter(term):
                stack.extend(term.args)
    return [seen[number] for number in sorted(seen)]


def is_leaf(term: Term) -> bool:
    return term.op in ("unknown", "load", "opaque")


def is_group_id(term: Term) -> bool:
    return term.op == "unknown" and term.kinds == GROUP and term.data.name.startswith("group")


def leaves(*roots: Value) -> list[Term]:
    """The unknowns, loaded values and opaque results that integer arithmetic starts from."""
    found = subterms(roots, lambda term: bool(term.kinds) and not is_leaf(term))
    return [term for term in found if is_leaf(term)]


def _nonzero(divisor: Any) -> Any:
    return divisor + (divisor == 0)


def _operate(term: Term, operands: list[Any]) -> Any:
    first = operands[0]
    match term.op:
        case "sum":
            total, coefficients = term.data
            for value, coefficient in zip(operands, coefficients, strict=True):
                total = total + (value if coefficient == 1 else coefficient * value)
            return total
        case "ge" | "eq":
            return np.asarray(first >= 0 if term.op == "ge" else first == 0, dtype=np.int64)
        case "all":
            return reduce(operator.and_, operands)
        case "ite":
            return np.where(first != 0, operands[1], operands[2])
        case "table":
            table = term.data.values
            return table[np.clip(first, 0, len(table) - 1).astype(np.int64)]
    return _BINARY[term.op](*operands)


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a // _nonzero(b),
    "mod": lambda a, b: a % _nonzero(b),
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "shl": lambda a, b: a << (b & 63),
    "shr": lambda a, b: a >> (b & 63),
    "min": lambda a, b: np.minimum(a, b),
    "max": lambda a, b: np.maximum(a, b),
}
_INT64 = 1 << 62


def is_wide(value: Value) -> bool:
    lo, hi = bounds(value)
    return lo < -_INT64 or hi > _INT64


def _stays_narrow(term: Term, operands: list[Any]) -> bool:
    """Whether these very operands keep the result within 64 bits."""
    if any(np.asarray(operand).dtype != np.int64 for operand in operands):
        return False
    sizes = [int(np.abs(operand).max(initial=1)) for operand in operands]
    if term.op == "sum":
        return bool(
            abs(term.data[0]) + sum(abs(c) * n for c, n in zip(term.data[1], sizes, strict=True))
            < _INT64
        )
    if term.op in ("mul", "shl"):
        return sizes[0] * (sizes[1] if term.op == "mul" else 1 << min(sizes[1], 63)) < _INT64
    return max(sizes) < _INT64


def apply(term: Term, operands: list[Any]) -> Lanes:
    """The term's operation on arrays, in Python's integers wherever 64 bits might not do."""
    if not (is_wide(term) or any(map(is_wide, term.args))) or _stays_narrow(term, operands):
        return np.asarray(_operate(term, operands))
    operands = [np.atleast_1d(np.asarray(operand, dtype=object)) for operand in operands]
    result = np.asarray(_operate(term, operands))
    return result if is_wide(term) else np.clip(result, term.lo, term.hi).astype(np.int64)


def lanes_of(term: Term) -> Lanes:
    """The value in each work-item, of a term that the ids decide."""
    if term.lanes is None:
        term.lanes = apply(term, [a if isinstance(a, int) else lanes_of(a) for a in term.args])
    return term.lanes


@dataclass(eq=False, slots=True)
class Table:
    values: Lanes
