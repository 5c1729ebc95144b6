"""C's operators and conversions on scalars.

An unsigned value is kept modulo its width and wrapped only where it is looked at, so sums
stay linear. Signed arithmetic on unknowns is assumed not to overflow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ldslint.engine.terms.algebra import Algebra, Bounds
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.lanes import lanes_of
from ldslint.engine.terms.opaque import ORDERED, TO_INTEGER, TO_REAL
from ldslint.engine.terms.term import (
    DATA,
    INEXACT,
    LOCAL_DATA,
    REAL,
    Provenance,
    Term,
    Value,
    bounds,
    kinds_of,
    linear,
    subterms,
)
from ldslint.ir import arithmetic, types
from ldslint.ir.types import Integer, Real, Type

_DEEPEST, _LONGEST_SUM = 60, 10  # past these, arithmetic on unknowns is not followed
_LARGEST_PITCH = 1 << 24  # a larger factor is a hash's, which is meant to wrap
_EXACT = 1 << 24  # Up to here, a `float` holds every integer.
_WIDEST = 1 << 140
_ANY_BITS = (-(1 << 63), (1 << 63) - 1)
_BITWISE = {"&": "and", "|": "or", "^": "xor"}
_ON_REALS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "divide": np.divide,
    "negative": np.negative, TO_REAL: np.positive, "floor": np.floor, "ceil": np.ceil,
    "trunc": np.trunc, "rint": np.rint, "sqrt": np.sqrt, "log2": np.log2, "exp2": np.exp2,
    "fabs": np.abs, "fmin": np.minimum, "fmax": np.maximum, "min": np.minimum, "max": np.maximum,
    "fmod": np.fmod, "pow": np.power, "powr": np.power, "clamp": np.clip,
    "round": lambda a: np.trunc(a) + np.copysign(np.abs(a - np.trunc(a)) >= 0.5, a),
}  # fmt: skip
_ROUNDING = {"rtz": np.trunc, "rte": np.rint, "rtp": np.ceil, "rtn": np.floor}


def is_folded(op: str) -> bool:
    """Whether this function of real numbers is computed where the ids decide its operands."""
    return op in _ON_REALS


def range_of(of: Type) -> Bounds:
    if isinstance(of, Integer):
        return of.lowest, of.highest
    return range_of(types.INT) if types.is_guessed(of) else _ANY_BITS


def as_integer_type(of: Type) -> Integer | None:
    """A type that nobody defined computes as `int`: what reaches an index is an integer."""
    return of if isinstance(of, Integer) else types.INT if types.is_guessed(of) else None


class Scalars:
    def __init__(self, algebra: Algebra, active: Callable[[], int]) -> None:
        self.algebra = algebra
        self._active = active
        self._unfollowed = algebra.unknown(Provenance("arithmetic", INEXACT), (0, 0))
        self.equalities: set[Term] = set()
        self.shifts_saturate = False

    def active_bounds(self, value: Value) -> Bounds:
        """Its bounds among the work-items that are running."""
        known, shared, rest = self.algebra.split(value)
        if isinstance(known, int) or not self._active():
            return bounds(value)
        lanes = lanes_of(known)[mask_lanes(self._active(), self.algebra.items)]
        lo, hi = bounds(self.algebra.add(shared, rest))
        return lo + int(lanes.min()), hi + int(lanes.max())

    def _fits(self, value: Term, lo: int, hi: int) -> bool:
        if lo <= value.lo and value.hi <= hi:
            return True
        least, most = self.active_bounds(value)
        return lo <= least and most <= hi

    def wrap(self, value: Value, of: Integer) -> Value:
        if isinstance(value, int):
            return value if of.lowest <= value <= of.highest else arithmetic.wrapped(value, of)
        if self._fits(value, of.lowest, of.highest):
            return value
        add = self.algebra.add
        return add(self.algebra.mod(add(value, -of.lowest), 1 << of.bits), of.lowest)

    def exact(self, value: Value, of: Type) -> Value:
        return self.wrap(value, of) if isinstance(of, Integer) and not of.signed else value

    def truth(self, value: Value, of: Type) -> Value:
        if isinstance(of, Real):
            return self.compare("!=", value, 0, of)
        return self.algebra.negate(self.algebra.is_zero(self.exact(value, of)))

    def real(self, number: float | str) -> Value:
        return self.algebra.opaque(f"={number}", (), _ANY_BITS)

    def opaque(self, name: str, args: tuple[Value, ...], of: Type) -> Value:
        if isinstance(of, Real) and name in _ON_REALS:
            name = f"{name} {of.size}"
        return self.algebra.opaque(name, args, range_of(of))

    def convert(self, value: Value, source: Type, to: Type, rounding: str = "rtz") -> Value:
        if to is types.BOOL:
            return self.truth(value, source)
        if types.is_guessed(to) and isinstance(source, Real):
            return self.opaque("convert", (value,), to)
        if isinstance(to, Real):
            return self.opaque(TO_REAL, (self.exact(value, source),), to)
        if not isinstance(to, Integer):
            return value
        if isinstance(source, Real):
            reals = self._real_lanes(value)
            if reals is None or not np.all(np.abs(reals) < 1 << 53):
                unknown = self.opaque(f"{TO_INTEGER} {rounding}", (value,), to)
                whole = self._whole_number(value) if to.signed and to.size >= 4 else None
                if whole is None:
                    return unknown
                gaps = (self.algebra.add(self.algebra.scale(whole, n), _EXACT) for n in (1, -1))
                is_exact = self.algebra.all(list(map(self.algebra.not_negative, gaps)))
                return self.algebra.ite(is_exact, whole, unknown)
            return self._from_lanes(_ROUNDING[rounding](reals))
        if to.size > source.size:
            value = self.exact(value, source)
        if isinstance(value, int) or (to.signed and not self._keeps_value(value, to)):
            return self.wrap(value, to)
        return value

    def _whole_number(self, real: Value) -> Value | None:
        """The integer that was rounded to it, also through `fmin` and `fmax`, which keep order."""
        if not isinstance(real, Term) or real.op != "opaque" or real.depth > _DEEPEST:
            return None
        name, _, size = real.data.partition(" ")
        if name[0] == "=" and (number := self._real_lanes(real)) is not None:
            return int(number) if abs(number) <= _EXACT and number == int(number) else None
        if size not in ("4", "8"):
            return None
        if name == TO_REAL:
            given = real.args[0]  # If it is a real number itself, it may have any bits.
            return given if bounds(given)[0] > _ANY_BITS[0] and not kinds_of(given) & REAL else None
        if name not in ("fmin", "fmax"):
            return None
        a, b = map(self._whole_number, real.args)
        return None if a is None or b is None else self.algebra.extreme(name[1:], a, b)

    @staticmethod
    def _keeps_value(value: Term, to: Integer) -> bool:
        """A sum of ids, counts and `int` arguments that left the type would have overflowed."""
        if to.size < 4 or not value.kinds or value.kinds & (DATA | LOCAL_DATA):
            return False
        constant, terms = linear(value)
        return abs(constant) <= to.highest and all(
            abs(coefficient) < _LARGEST_PITCH and _is_within(term, to)
            for term, coefficient in terms
        )

    def binary(self, op: str, a: Value, b: Value, of: Type) -> Value:
        integer = as_integer_type(of)
        if integer is None:
            return self.opaque(op, (a, b), of)
        if op in ("<<", ">>") and self.shifts_saturate and bounds(b)[1] >= integer.bits:
            return self._saturating_shift(op, a, b, integer)
        if op in ("<<", ">>"):
            b = self.algebra.mod(b, integer.bits)
        if isinstance(a, int) and isinstance(b, int):
            return self.wrap(arithmetic.BINARY[op](a, b), integer)
        if _is_deep(a) or _is_deep(b):
            if op != "&" or not isinstance(b, int):
                return self.opaque(op, (a, b, self._unfollowed), of)
        result = self._integer_binary(op, a, b, integer)
        if isinstance(result, Term) and len(result.args) > _LONGEST_SUM and result.kinds & DATA:
            result = self.algebra.opaque("total", (result, self._unfollowed), bounds(result))
        if isinstance(result, int) or (integer.signed and not result.kinds):
            return self.wrap(result, integer)
        is_huge = result.lo <= -_WIDEST or result.hi >= _WIDEST
        return self.wrap(result, integer) if is_huge else result

    def _saturating_shift(self, op: str, a: Value, count: Value, of: Integer) -> Value:
        algebra = self.algebra
        within = self.binary(op, a, algebra.mod(count, of.bits), of)
        beyond = self.binary(op, a, of.bits - 1, of) if op == ">>" and of.signed else 0
        return algebra.ite(algebra.not_negative(algebra.add(count, -of.bits)), beyond, within)

    def _integer_binary(self, op: str, a: Value, b: Value, of: Integer) -> Value:
        algebra = self.algebra
        if op == "+":
            return algebra.add(a, b)
        if op == "-":
            return algebra.sub(a, b)
        if op == "*":
            return algebra.mul(a, b)
        if op == "<<":
            return algebra.shift("shl", a, b)
        if op == "&" and (isinstance(a, int) or isinstance(b, int)):
            return algebra.bitwise("and", a, b)
        a = self.exact(a, of)
        if op == ">>":
            return algebra.shift("shr", a, b)
        b = self.exact(b, of)
        return algebra.bitwise(_BITWISE[op], a, b) if op in _BITWISE else self._divide(op, a, b)

    def _divide(self, op: str, a: Value, b: Value) -> Value:
        """C rounds towards zero."""
        algebra = self.algebra
        if b == 0:
            return 0
        a_is_plus, b_is_plus = self._is_plus(a), self._is_plus(b)
        size = algebra.ite(b_is_plus, b, algebra.scale(b, -1))
        operation = algebra.floordiv if op == "/" else algebra.mod
        result = operation(a, size)
        if a_is_plus != 1:
            mirrored = algebra.scale(operation(algebra.scale(a, -1), size), -1)
            result = algebra.ite(a_is_plus, result, mirrored)
        return result if op == "%" else algebra.ite(b_is_plus, result, algebra.scale(result, -1))

    def _is_plus(self, value: Value) -> Value:
        is_plus = bounds(value)[0] >= 0 or self.active_bounds(value)[0] >= 0
        return 1 if is_plus else self.algebra.not_negative(value)

    def compare(self, op: str, a: Value, b: Value, of: Type) -> Value:
        algebra = self.algebra
        if op in (">", "<="):
            return self.compare("<" if op == ">" else ">=", b, a, of)
        if isinstance(of, Real):
            return self._compare_reals(op, a, b)
        difference = algebra.sub(self.exact(a, of), self.exact(b, of))
        if op in ("==", "!=") and isinstance(difference, Term) and not difference.kinds:
            self.equalities.add(difference)
        holds = (
            algebra.is_zero(difference) if op in ("==", "!=") else algebra.not_negative(difference)
        )
        return algebra.negate(holds) if op in ("!=", "<") else holds

    def _compare_reals(self, op: str, a: Value, b: Value) -> Value:
        algebra = self.algebra
        left, right = self._real_lanes(a), self._real_lanes(b)
        if left is not None and right is not None:
            compare = {"<": np.less, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal}
            return self._from_lanes(compare[op](left, right))
        holds = algebra.opaque("equal" if op in ("==", "!=") else "less", (a, b), (0, 1))
        if op == ">=":  # not `!(a < b)`, because of NaN
            return algebra.all([algebra.negate(holds), algebra.opaque(ORDERED, (a, b), (0, 1))])
        return algebra.negate(holds) if op == "!=" else holds

    def _from_lanes(self, lanes: Any) -> Value:
        values = lanes.astype(np.int64) + np.zeros(self.algebra.items, np.int64)
        return self.algebra.table(values, self.algebra.item)

    def _real_lanes(self, value: Value) -> Any:
        """The floating-point value in each work-item, if the ids decide it."""
        if isinstance(value, int):
            return np.float64(value)
        if value.kinds & ~REAL or value.depth > _DEEPEST:
            return None
        results: dict[Value, Any] = {}
        for term in subterms([value], lambda term: bool(term.kinds)):
            operands = [results.get(arg, arg) for arg in term.args]
            results[term] = _real_result(term, operands)
            if results[term] is None:
                return None
        return results[value]


def _is_deep(value: Value) -> bool:
    return isinstance(value, Term) and value.depth > _DEEPEST and value.kinds != 0


def _real_result(term: Term, operands: list[Any]) -> Any:
    if not term.kinds:
        return lanes_of(term).astype(np.float64)
    if term.op == "ite":
        return np.where(operands[0] != 0, operands[1], operands[2])
    if term.op != "opaque":
        return None
    name, _, size = term.data.partition(" ")
    if name[0] == "=" and (name == "=inf" or not name[1].isalpha()):
        return np.float64(name[1:])
    if name not in _ON_REALS or not size:
        return None
    with np.errstate(all="ignore"):
        return _ON_REALS[name](*(np.asarray(operand, f"f{size}") for operand in operands))


def _is_within(term: Term, of: Integer) -> bool:
    if term.op == "mul":
        return all(
            isinstance(arg, int) or arg.op == "sum" or _is_within(arg, of) for arg in term.args
        )
    return of.lowest <= term.lo and term.hi <= of.highest
