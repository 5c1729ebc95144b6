"""Hypotheses about how a variable changes from one iteration of a loop to the next.

Each is read off the first iterations and then checked by induction: `at(k)` goes into a
general iteration, and `revised` compares what comes out. It returns the hypothesis itself
if that held, and otherwise a weaker one.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import gcd
from typing import Protocol

from ldslint import ir
from ldslint.engine.machine import Machine
from ldslint.engine.scalars import as_integer_type, range_of
from ldslint.engine.terms.algebra import content
from ldslint.engine.terms.substitution import substitute
from ldslint.engine.terms.term import (
    DATA,
    INEXACT,
    LOCAL_DATA,
    Term,
    Value,
    bounds,
    is_varying,
    kinds_of,
)
from ldslint.engine.values import Address, Aggregate, Held, as_cell, terms_in
from ldslint.ir import types
from ldslint.ir.types import Type

_FAR = 1 << 40  # no pointer moves further, and a narrower integer wraps sooner
_OFFSET = types.Integer("offset", 8, signed=True)


class Plan(Protocol):
    def at(self, k: Value) -> Held: ...
    def revised(self, k: Value, before: Held, after: Held) -> Plan: ...


def learn(machine: Machine, of: Type, start: Held, seen: list[Held]) -> Plan:
    """`seen` are its values at the heads of the last iterations; `start` is the one at k = 0."""
    values = machine.values
    if all(_is_same(held, start) for held in seen):
        return _Constant(machine, of, start)
    if isinstance(start, Aggregate):
        return _Cells.learn(machine, of, start, seen)
    if any(isinstance(held, Address) for held in seen):
        return _Pointing.learn(
            machine, values.as_pointer(start), list(map(values.as_pointer, seen))
        )
    first, history = values.as_value(start), list(map(values.as_value, seen))
    if as_integer_type(of) is None:
        return _Bounded.around(machine, of, [first, *history])
    steps = [machine.algebra.sub(b, a) for a, b in itertools.pairwise(history)]
    # One step shows no regularity, and one that a work-item's own data decides seldom has any.
    is_chance = (
        len(steps) == 1 and is_varying(steps[0]) and kinds_of(steps[0]) & (DATA | LOCAL_DATA)
    )
    if of is not types.BOOL and not is_chance and all(step == steps[0] for step in steps):
        return _Stepping(machine, of, first, _signed(steps[0], of))
    if len(history) > 2 and history[-1] == history[-3]:
        return _Alternating(machine, of, first, history[-2 if first == history[-1] else -1])
    return _loosened(machine, of, first, history, steps)


def restarted(
    machine: Machine, plans: Mapping[ir.Variable, Plan], starts: Mapping[ir.Variable, Held]
) -> dict[ir.Variable, Plan] | None:
    """The same hypotheses from other values at k = 0. None if one of them does not carry over."""
    try:
        return {
            variable: _restarted(plans.get(variable), machine, variable.type, start)
            for variable, start in starts.items()
        }
    except _Unlike:
        return None


class _Unlike(Exception):
    pass


def _restarted(plan: Plan | None, machine: Machine, of: Type, start: Held) -> Plan:
    match plan, start:
        case None | _Constant(), _:
            return _Constant(machine, of, start)
        case _Stepping() | _Drifting() as moving, int() | Term() as first:
            return replace(moving, start=first)
        case _Bounded() as bounded, int() | Term() as first:
            return bounded.including(first)
        case _Pointing(_, like, which, offset), Address() as pointer:
            which = _restarted(which, machine, types.INT, pointer.which)
            offset = _restarted(offset, machine, _OFFSET, pointer.offset)
            return _Pointing(machine, _with_regions(like, [pointer]), which, offset)
        case _Cells(_, _, planned, varying), Aggregate() as whole:
            if whole.layout <= {(at, part.size) for at, (part, _) in planned.items()}:
                read = machine.values.read
                cells = {
                    at: (part, _restarted(each, machine, part, read(whole, of, at, part)))
                    for at, (part, each) in planned.items()
                }
                return _Cells(machine, of, cells, varying or is_varying(whole.rest))
    raise _Unlike


def stride_of(plan: Plan, k: int) -> tuple[Value, Value] | None:
    """The value in iteration `k` and the step, of an integer that changes steadily."""
    if not isinstance(plan, _Stepping):
        return None
    algebra = plan.machine.algebra
    return algebra.add(plan.start, algebra.scale(plan.step, k)), plan.step


def _is_same(a: Held, b: Held) -> bool:
    if isinstance(a, Aggregate) and isinstance(b, Aggregate):
        return a.rest == b.rest and a.cells == b.cells
    return a == b


def _signed(step: Value, of: Type) -> Value:
    """An unsigned counter that goes down is kept modulo its width."""
    if isinstance(step, int) and isinstance(of, types.Integer) and not of.signed:
        return step - (1 << of.bits) if step > of.highest // 2 else step
    return step


def _loosened(
    machine: Machine, of: Type, start: Value, seen: list[Value], steps: list[Value]
) -> Plan:
    stride, varies = gcd(*map(content, steps)), any(map(is_varying, steps))
    keeps_distances = is_varying(start) and not varies
    keeps_remainder = stride > 1 and (of in (types.LONG, _OFFSET) or is_varying(start))
    if keeps_distances or keeps_remainder:
        return _Drifting(machine, of, start, stride, varies, all(bounds(s)[0] >= 0 for s in steps))
    return _Bounded.around(machine, of, [start, *seen])


@dataclass(repr=False)
class _Constant:
    machine: Machine
    type: Type
    value: Held

    def at(self, k: Value) -> Held:
        return self.value

    def revised(self, k: Value, before: Held, after: Held) -> Plan:
        if _is_same(before, after):
            return self
        return learn(self.machine, self.type, before, [before, before, after])


@dataclass(repr=False)
class _Stepping:
    machine: Machine
    type: Type
    start: Value
    step: Value

    def at(self, k: Value) -> Held:
        algebra = self.machine.algebra
        value = algebra.add(self.start, algebra.mul(k, self.step))
        return self.machine.scalars.exact(value, self.type) if isinstance(value, int) else value

    def revised(self, k: Value, before: Held, after: Held) -> Plan:
        as_value = self.machine.values.as_value
        step = _signed(self.machine.algebra.sub(as_value(after), as_value(before)), self.type)
        if step == self.step or self._is_congruent(as_value(before), as_value(after)):
            return self
        return _loosened(self.machine, self.type, self.start, [], [self.step, step])

    def _is_congruent(self, before: Value, after: Value) -> bool:
        """An unsigned variable is kept modulo its width, so a wider step may come back wrapped."""
        of, exact = self.type, self.machine.scalars.exact
        is_unsigned = isinstance(of, types.Integer) and not of.signed and of.size == 4
        expected = self.machine.algebra.add(before, self.step)
        return is_unsigned and exact(after, of) == exact(expected, of)


@dataclass(repr=False)
class _Alternating:
    """`p ^= 1`, or swapped buffers. The loop checks it for an even and for an odd `k`."""

    machine: Machine
    type: Type
    even: Value
    odd: Value

    def at(self, k: Value) -> Held:
        return self._by(self.machine.algebra.mod(k, 2), self.even, self.odd)

    def _by(self, is_odd: Value, even: Value, odd: Value) -> Value:
        return self.machine.algebra.ite(is_odd, odd, even)

    def revised(self, k: Value, before: Held, after: Held) -> Plan:
        algebra, value = self.machine.algebra, self.machine.values.as_value(after)
        parity = algebra.mod(k, 2)
        outcomes = [substitute(algebra, value, parity, bit) for bit in (0, 1)]
        exact = [self.machine.scalars.exact(v, self.type) for v in (*outcomes, self.odd, self.even)]
        if exact[:2] == exact[2:]:
            return self
        return _Bounded.around(self.machine, self.type, [self.even, self.odd])


@dataclass(repr=False)
class _Drifting:
    """Its start, plus some multiple of `stride`."""

    machine: Machine
    type: Type
    start: Value
    stride: int
    varying: bool
    rises: bool

    def at(self, k: Value) -> Held:
        machine = self.machine
        far = _FAR if self.type is _OFFSET or self.type.size < 8 else 1 << 64
        span = 0 if self.rises else -far, far
        count = machine.fresh("offset", INEXACT, span, varying=self.varying)
        return machine.algebra.add(self.start, machine.algebra.scale(count, self.stride))

    def revised(self, k: Value, before: Held, after: Held) -> Plan:
        drift = self.machine.algebra.sub(self.machine.values.as_value(after), self.start)
        stride, varying = gcd(self.stride, content(drift)), self.varying or is_varying(drift)
        if varying and stride == 1:
            return _Bounded.around(
                self.machine, self.type, [self.start, self.machine.values.as_value(after)]
            )
        weaker = replace(
            self, stride=stride, varying=varying, rises=self.rises and bounds(drift)[0] >= 0
        )
        return self if weaker == self else weaker


@dataclass(repr=False)
class _Bounded:
    machine: Machine
    type: Type
    lo: int
    hi: int
    varying: bool

    @classmethod
    def around(cls, machine: Machine, of: Type, seen: list[Value]) -> _Bounded:
        """The first value is the start. A bound that the others pass is given up at once."""
        first = machine.scalars.exact(seen[0], of)
        lowest, highest = range_of(of)
        lo, hi = bounds(first) if as_integer_type(of) else (lowest, highest)
        plan = cls(machine, of, max(lo, lowest), min(hi, highest), is_varying(first))
        for value in seen[1:]:
            plan = plan.including(value)
        return plan

    def including(self, value: Value) -> _Bounded:
        lowest, highest = range_of(self.type)
        lo, hi = bounds(self.machine.scalars.exact(value, self.type))
        return replace(
            self,
            lo=self.lo if lo >= self.lo else 0 if lo >= 0 else lowest,
            hi=self.hi if hi <= self.hi else 1 if hi == 1 else highest,
            varying=self.varying or is_varying(value),
        )

    def at(self, k: Value) -> Held:
        return self.machine.loop_variable((self.lo, self.hi), varying=self.varying)

    def revised(self, k: Value, before: Held, after: Held) -> Plan:
        weaker = self.including(self.machine.values.as_value(after))
        return self if weaker == self else weaker


@dataclass(repr=False)
class _Pointing:
    machine: Machine
    like: Address  # has all the regions
    which: Plan
    offset: Plan

    @classmethod
    def learn(cls, machine: Machine, start: Address, seen: list[Address]) -> _Pointing:
        which = learn(machine, types.INT, start.which, [pointer.which for pointer in seen])
        offset = learn(machine, _OFFSET, start.offset, [pointer.offset for pointer in seen])
        return cls(machine, _with_regions(start, seen), which, offset)

    def at(self, k: Value) -> Held:
        as_value = self.machine.values.as_value
        return self.like._replace(
            which=as_value(self.which.at(k)), offset=as_value(self.offset.at(k))
        )

    def revised(self, k: Value, before: Held, after: Held) -> Plan:
        old, new = map(self.machine.values.as_pointer, (before, after))
        which = self.which.revised(k, old.which, new.which)
        offset = self.offset.revised(k, old.offset, new.offset)
        like = _with_regions(self.like, [new])
        holds = which is self.which and offset is self.offset and like == self.like
        return self if holds else _Pointing(self.machine, like, which, offset)


def _with_regions(pointer: Address, others: list[Address]) -> Address:
    everyone = [pointer, *others]
    regions = tuple(dict.fromkeys(region for one in everyone for region in one.regions))
    return pointer._replace(regions=regions, may_be_wild=any(one.may_be_wild for one in everyone))


@dataclass(repr=False)
class _Cells:
    """A plan for each cell that it has at the start. All other bytes may be anything."""

    machine: Machine
    type: Type
    cells: dict[int, tuple[Type, Plan]]
    varying: bool

    @classmethod
    def learn(cls, machine: Machine, of: Type, start: Aggregate, seen: list[Held]) -> _Cells:
        read = machine.values.read
        cells = {
            at: (part, learn(machine, part, value, [read(held, of, at, part) for held in seen]))
            for at, (part, value) in start.cells.items()
        }
        return cls(machine, of, cells, any(_rest_varies(held, start) for held in (start, *seen)))

    def at(self, k: Value) -> Held:
        rest = self.machine.fresh("contents", INEXACT, range_of(types.LONG), varying=self.varying)
        cells = {at: (of, as_cell(plan.at(k))) for at, (of, plan) in self.cells.items()}
        return Aggregate(cells, rest)

    def revised(self, k: Value, before: Held, after: Held) -> Plan:
        assert isinstance(before, Aggregate)
        read = self.machine.values.read
        cells = {
            at: (of, plan.revised(k, before.cells[at][1], read(after, self.type, at, of)))
            for at, (of, plan) in self.cells.items()
        }
        varying = self.varying or _rest_varies(after, before)
        holds = varying == self.varying and all(cells[at][1] is self.cells[at][1] for at in cells)
        return self if holds else _Cells(self.machine, self.type, cells, varying)


def _rest_varies(held: Held, planned: Aggregate) -> bool:
    if isinstance(held, Aggregate):
        sizes = {at: of.size for at, (of, _) in planned.cells.items()}
        held = Aggregate(
            {at: c for at, c in held.cells.items() if sizes.get(at) != c[0].size}, held.rest
        )
    return any(map(is_varying, terms_in(held)))
