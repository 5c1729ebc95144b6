"""Builds terms over the mathematical integers, keeping each in a linear normal form."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from math import gcd, prod
from operator import attrgetter
from typing import Any

import numpy as np

from ldslint.base.settings import Shape
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.lanes import lanes_of
from ldslint.engine.terms.term import (
    REAL,
    Lanes,
    Provenance,
    Table,
    Term,
    Value,
    bounds,
    is_negation,
    is_shared,
    linear,
)

_MOST_MONOMIALS = 6
_AGE = attrgetter("number")
Bounds = tuple[int, int]


class Algebra:
    def __init__(self, shape: Shape) -> None:
        self.items = prod(shape)
        self.everyone = (1 << self.items) - 1
        self.count = 0  # of the terms made so far
        self.terms: dict[tuple[Any, ...], Value] = {}
        self._tables: dict[Any, Table] = {}
        # Index arithmetic asks the same questions in every iteration and every call.
        self.split = cache(self._split)
        self.floordiv = cache(self._floordiv)
        self.mod = cache(self._mod)
        self.bitwise = cache(self._bitwise)
        self._with_multiple = cache(self._plus_multiple)
        self.negate = cache(self._negate)
        strides = (1, shape[0], shape[0] * shape[1])
        self.ids = [self._local_id(d, shape[d], strides[d]) for d in range(3)]
        self.item = self.combine(0, zip(self.ids, strides, strict=True))

    def _local_id(self, dimension: int, size: int, stride: int) -> Value:
        if size == 1:
            return 0
        term = self._new("lid", (), dimension, (0, size - 1))
        term.varying, term.lanes = True, np.arange(self.items) // stride % size
        return term

    def _new(self, op: str, args: tuple[Value, ...], data: Any, span: Bounds) -> Term:
        term = Term()
        self.count += 1
        term.op, term.args, term.data, term.number, term.lanes = op, args, data, self.count, None
        term.lo, term.hi = span
        varying, kinds, newest, depth = False, 0, 0, 0
        for arg in args:
            if isinstance(arg, Term):
                varying |= arg.varying
                kinds |= arg.kinds
                if arg.newest > newest:
                    newest = arg.newest
                if arg.depth > depth:
                    depth = arg.depth
        term.varying, term.kinds, term.newest, term.depth = varying, kinds, newest, depth + 1
        return term

    def _make(self, op: str, args: tuple[Value, ...], span: Bounds, data: Any = None) -> Value:
        key = op, args, data
        found = self.terms.get(key)
        if found is None:
            found = term = self._new(op, args, data, span)
            if not term.kinds:
                lanes = lanes_of(term)
                term.lo, term.hi = int(lanes.min()), int(lanes.max())
            if term.lo == term.hi:
                found = term.lo
            self.terms[key] = found
        return found

    def unknown(self, source: Provenance, span: Bounds, *, varying: bool = False) -> Term:
        term = self._new("unknown", (), source, span)
        term.varying, term.kinds, term.newest = varying, source.kind, term.number
        return term

    def load(self, source: Provenance, address: Value, span: Bounds) -> Term:
        key = "load", source, address, span
        found = self.terms.get(key)
        if not isinstance(found, Term):
            found = self.terms[key] = self._new("load", (address,), source, span)
            found.kinds |= source.kind
            found.newest = found.number
        return found

    def opaque(self, name: str, args: tuple[Value, ...], span: Bounds) -> Term:
        key = name, args, span
        found = self.terms.get(key)
        if not isinstance(found, Term):
            found = self.terms[key] = self._new("opaque", args, name, span)
            found.kinds |= REAL
        return found

    def table(self, values: Lanes, index: Value) -> Value:
        if isinstance(index, int):
            return int(values[min(max(index, 0), len(values) - 1)])
        key = tuple(values) if values.dtype == object else values.tobytes()
        table = self._tables.setdefault(key, Table(values))
        return self._make("table", (index,), (int(values.min()), int(values.max())), table)

    def from_mask(self, mask: int) -> Value:
        return self.table(mask_lanes(mask, self.items).astype(np.int64), self.item)

    def lanes(self, known: Value) -> Lanes:
        return np.full(self.items, known) if isinstance(known, int) else lanes_of(known)

    def combine(self, constant: int, parts: Iterable[tuple[Value, int]]) -> Value:
        """The constant plus each value times its factor."""
        total: dict[Term, int] = {}
        for value, factor in parts:
            if isinstance(value, int):
                constant += value * factor
            elif value.op != "sum":
                total[value] = total.get(value, 0) + factor
            else:
                constant += value.data[0] * factor
                for term, coefficient in zip(value.args, value.data[1], strict=False):
                    total[term] = total.get(term, 0) + coefficient * factor
        kept = tuple(sorted(filter(total.get, total), key=_AGE))
        return self._sum(constant, kept, tuple(map(total.__getitem__, kept)))

    def _sum(self, constant: int, args: tuple[Term, ...], coefficients: tuple[int, ...]) -> Value:
        if not args:
            return constant
        if not constant and coefficients == (1,):
            return args[0]
        data = constant, coefficients
        found = self.terms.get((args, data))
        if found is None:
            lo = hi = constant
            for term, coefficient in zip(args, coefficients, strict=False):
                lo += coefficient * (term.lo if coefficient > 0 else term.hi)
                hi += coefficient * (term.hi if coefficient > 0 else term.lo)
            found = self.terms[args, data] = self._new("sum", args, data, (lo, hi))
        return found

    def add(self, a: Value, b: Value) -> Value:
        if isinstance(a, int):
            a, b = b, a
        if isinstance(b, Term):
            return self._with_multiple(a, b, 1)
        if isinstance(a, int):
            return a + b
        if not b:
            return a
        if a.op == "sum":
            return self._sum(a.data[0] + b, a.args, a.data[1])
        return self._sum(b, (a,), (1,))

    def _plus_multiple(self, a: Value, b: Term, factor: int) -> Value:
        constant = 0
        args: tuple[Term, ...] = ()
        coefficients: tuple[int, ...] = ()
        if isinstance(a, int):
            constant = a
        elif a.op == "sum":
            args, (constant, coefficients) = a.args, a.data
        else:
            args, coefficients = (a,), (1,)
        if b.op == "sum" or (args and b.number <= args[-1].number):
            return self.combine(0, ((a, 1), (b, factor)))
        # The usual case: a new term goes at the end, and nothing has to be sorted.
        return self._sum(constant, (*args, b), (*coefficients, factor))

    def sub(self, a: Value, b: Value) -> Value:
        return self.add(a, -b) if isinstance(b, int) else self._with_multiple(a, b, -1)

    def scale(self, a: Value, factor: int) -> Value:
        if isinstance(a, int) or not factor:
            return a * factor if isinstance(a, int) else 0
        if a.op == "sum":
            return self._sum(a.data[0] * factor, a.args, tuple([c * factor for c in a.data[1]]))
        return self._sum(0, (a,), (factor,))

    def _split(self, value: Value) -> tuple[Value, Value, Value]:
        """The parts that the ids decide, that all work-items share, and the rest."""
        constant, terms = linear(value)
        parts: tuple[list[tuple[Value, int]], ...] = ([], [], [])
        for term, coefficient in terms:
            parts[0 if not term.kinds else 1 if is_shared(term) else 2].append((term, coefficient))
        return (
            self.combine(constant, parts[0]),
            self.combine(0, parts[1]),
            self.combine(0, parts[2]),
        )

    def mul(self, a: Value, b: Value) -> Value:
        if isinstance(b, int):
            return self.scale(a, b)
        if isinstance(a, int):
            return self.scale(b, a)
        left, right = _monomials(a), _monomials(b)
        if 1 < len(left) * len(right) <= _MOST_MONOMIALS and (a.kinds or b.kinds):
            return self.combine(0, [(self.mul(x, y), c * d) for x, c in left for y, d in right])
        factor = content(a) * content(b)
        if factor > 1:
            product = self.mul(self.floordiv(a, content(a)), self.floordiv(b, content(b)))
            return self.scale(product, factor)
        corners = [x * y for x in (a.lo, a.hi) for y in (b.lo, b.hi)]
        return self._make("mul", _ordered(a, b), (min(corners), max(corners)))

    def _multiples(self, a: Value, divisor: int) -> tuple[Value, Value]:
        """q and r with a == divisor * q + r, where r keeps the terms that do not divide."""
        if isinstance(a, Term) and a.op != "sum" and divisor > 1:
            return 0, a
        constant, terms = linear(a)
        whole, rest = [], []
        for term, coefficient in terms:
            if coefficient % divisor:
                rest.append((term, coefficient))
            else:
                whole.append((term, coefficient // divisor))
        return self.combine(constant // divisor, whole), self.combine(constant % divisor, rest)

    def _floordiv(self, a: Value, b: Value) -> Value:
        """The divisor is positive."""
        if isinstance(b, Term):
            lo, hi = bounds(a)
            return self._make("div", (a, b), (min(lo, 0), max(hi, 0)))
        whole, rest = self._multiples(a, b)
        if isinstance(rest, int):
            return whole
        return self.add(whole, self._make("div", (rest, b), (rest.lo // b, rest.hi // b)))

    def _mod(self, a: Value, b: Value) -> Value:
        """The divisor is positive."""
        if isinstance(b, Term):
            lo, hi = bounds(a)
            return self._make("mod", (a, b), (0, max(min(b.hi - 1, hi if lo >= 0 else b.hi), 0)))
        lo, hi = bounds(a)
        if lo // b == hi // b:
            return self.add(a, -(lo // b) * b)
        constant, terms = linear(a)
        unwrapped = [(t.args[0] if _wraps_by_multiple(t, b) else t, c) for t, c in terms if c % b]
        _, rest = self._multiples(self.combine(constant, unwrapped), b)
        lo, hi = bounds(rest)
        if lo // b == hi // b:
            return self.add(rest, -(lo // b) * b)
        common = gcd(content(rest), b)
        if common > 1:
            return self.scale(self.mod(self.floordiv(rest, common), b // common), common)
        return self._make("mod", (rest, b), (0, b - 1))

    def _bitwise(self, op: str, a: Value, b: Value) -> Value:
        """`and`, `or` or `xor`, in two's complement of unbounded width."""
        if isinstance(a, int):
            a, b = b, a
        if isinstance(a, int):
            assert isinstance(b, int)
            return a & b if op == "and" else a | b if op == "or" else a ^ b
        if a is b:
            return 0 if op == "xor" else a
        (a_lo, a_hi), (b_lo, b_hi) = bounds(a), bounds(b)
        if op == "and" and isinstance(b, int) and (masked := self._masked(a, b)) is not None:
            return masked
        if min(a_lo, b_lo) >= 0 and max(a_hi, b_hi) <= 1:
            if op == "xor":
                return self.negate(self.is_zero(self.sub(a, b)))
            return self.all([a, b]) if op == "and" else self.any([a, b])
        if _bits_apart(a, b) or _bits_apart(b, a):
            return 0 if op == "and" else self.add(a, b)
        top = 1 << max(a_hi, b_hi, -a_lo - 1, -b_lo - 1, 0).bit_length()
        span = (0 if min(a_lo, b_lo) >= 0 else -top), top - 1
        if op == "and" and max(a_lo, b_lo) >= 0:
            span = 0, min(hi for lo, hi in ((a_lo, a_hi), (b_lo, b_hi)) if lo >= 0)
        return self._make(op, _ordered(a, b), span)

    def _masked(self, a: Term, mask: int) -> Value | None:
        """`a & mask` as arithmetic, if the mask's ones are next to each other."""
        low = mask & -mask
        if not mask or mask == -low:
            return self.sub(a, self.mod(a, low)) if mask else 0
        if mask > 0 and (mask + low) & mask == 0:
            return self.scale(self.mod(self.floordiv(a, low), mask // low + 1), low)
        return None

    def shift(self, op: str, a: Value, count: Value) -> Value:
        """`shl` or `shr`; the count is not negative."""
        if isinstance(count, int):
            return self.scale(a, 1 << count) if op == "shl" else self.floordiv(a, 1 << count)
        counts = (max(count.lo, 0), min(count.hi, 63))
        corners = [x << n if op == "shl" else x >> n for x in bounds(a) for n in counts]
        return self._make(op, (a, count), (min(corners), max(corners)))

    def extreme(self, op: str, a: Value, b: Value) -> Value:
        """`min` or `max`."""
        lo, hi = bounds(self.sub(a, b))
        if lo >= 0 or hi <= 0:
            return a if (hi <= 0) == (op == "min") else b
        pick = min if op == "min" else max
        (a_lo, a_hi), (b_lo, b_hi) = bounds(a), bounds(b)
        return self._make(op, _ordered(a, b), (pick(a_lo, b_lo), pick(a_hi, b_hi)))

    def _negate(self, truth: Value) -> Value:
        return self.add(self.scale(truth, -1), 1)

    def not_negative(self, a: Value) -> Value:
        lo, hi = bounds(a)
        if isinstance(a, int) or lo >= 0 or hi < 0:
            return int(lo >= 0)
        if hi - lo == 1:
            return self.add(a, 1)
        coefficients = a.data[1] if a.op == "sum" else (1,)
        if coefficients[-1] < 0:
            return self.negate(self.not_negative(self.add(self.scale(a, -1), -1)))
        return self._make("ge", (self.floordiv(a, gcd(*coefficients)),), (0, 1))

    def is_zero(self, a: Value) -> Value:
        lo, hi = bounds(a)
        if isinstance(a, int) or lo > 0 or hi < 0:
            return int(a == 0)
        if hi - lo == 1:
            return self.negate(a) if lo == 0 else self.add(a, 1)
        constant, coefficients = a.data if a.op == "sum" else (0, (1,))
        common = gcd(*coefficients)
        if constant % common:
            return 0
        if common > 1 or coefficients[-1] < 0:
            sign = -1 if coefficients[-1] < 0 else 1
            return self.is_zero(self.scale(self.floordiv(a, common), sign))
        return self._make("eq", (a,), (0, 1))

    def all(self, truths: Iterable[Value]) -> Value:
        parts: dict[Any, None] = {}
        for truth in truths:
            if isinstance(truth, Term):
                parts.update(dict.fromkeys(truth.args if truth.op == "all" else (truth,)))
            elif not truth:
                return 0
        if len(parts) < 2:
            return next(iter(parts), 1)
        if any(part.op == "sum" and self.negate(part) in parts for part in parts):
            return 0
        return self._make("all", tuple(sorted(parts, key=_AGE)), (0, 1))

    def any(self, truths: Iterable[Value]) -> Value:
        return self.negate(self.all(map(self.negate, truths)))

    def ite(self, test: Value, a: Value, b: Value) -> Value:
        if isinstance(test, int) or a == b:
            return a if test else b
        (a_lo, a_hi), (b_lo, b_hi) = bounds(a), bounds(b)
        if min(a_lo, b_lo) >= 0 and max(a_hi, b_hi) <= 1:
            return self.any([self.all([test, a]), self.all([self.negate(test), b])])
        if is_negation(test):
            return self.ite(test.args[0], b, a)
        (a_constant, a_terms), (b_constant, b_terms) = linear(a), linear(b)
        in_b = dict(b_terms)
        common = [(term, c) for term, c in a_terms if in_b.get(term) == c]
        if common or a_constant == b_constant != 0:
            part = self.combine(a_constant if a_constant == b_constant else 0, common)
            return self.add(part, self.ite(test, self.sub(a, part), self.sub(b, part)))
        factor = gcd(content(a), content(b))
        if factor > 1:
            inner = self.ite(test, self.floordiv(a, factor), self.floordiv(b, factor))
            return self.scale(inner, factor)
        return self._make("ite", (test, a, b), (min(a_lo, b_lo), max(a_hi, b_hi)))


def content(value: Value) -> int:
    """The greatest number that plainly divides the value; 0 for 0."""
    if isinstance(value, int):
        return abs(value)
    return gcd(value.data[0], *value.data[1]) if value.op == "sum" else 1


def _monomials(term: Term) -> list[tuple[Value, int]]:
    constant, terms = linear(term)
    return [*terms, (1, constant)] if constant else [*terms]


def _ordered(a: Value, b: Value) -> tuple[Value, Value]:
    return (b, a) if isinstance(b, Term) and (isinstance(a, int) or a.number > b.number) else (a, b)


def _wraps_by_multiple(term: Term, divisor: int) -> bool:
    return term.op == "mod" and isinstance(term.args[1], int) and term.args[1] % divisor == 0


def _bits_apart(high: Value, low: Value) -> bool:
    step = content(high)
    return bounds(low)[0] >= 0 and (not step or bounds(low)[1] < step & -step)
