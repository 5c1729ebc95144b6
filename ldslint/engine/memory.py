"""Loads and stores through pointers. Those to local and global memory are recorded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ldslint import ir
from ldslint.engine.machine import Machine
from ldslint.engine.scalars import range_of
from ldslint.engine.terms.guards import Guard
from ldslint.engine.terms.opaque import CALL
from ldslint.engine.terms.term import (
    DATA,
    INEXACT,
    LOCAL_DATA,
    UNPACED,
    Provenance,
    Value,
    is_shared,
    is_varying,
    kinds_of,
)
from ldslint.engine.trace import Access, Form, Gap, Operation, Output, Region, Site
from ldslint.engine.values import Address, Aggregate, Held, pointers_in, terms_in
from ldslint.ir import types
from ldslint.ir.types import Space, Type

_MOST_REMEMBERED = 16  # stores to one region whose values a load may get back


class Reference(NamedTuple):
    """An object, and how the source reaches it."""

    node: ir.Expr
    pointer: Address
    type: Type
    space: Space  # as the pointer's type says
    volatile: bool = False
    form: Form = "whole"
    vector: Type | None = None
    components: tuple[int, ...] = ()
    is_update: bool = False

    @property
    def width(self) -> int:
        if self.form == "elements" and isinstance(self.type, types.Vector):
            return self.type.element.size * self.type.count
        if self.vector is None:
            return self.type.size
        if not self.components:
            return self.vector.size
        element = types.scalar_of(self.vector)
        return (max(self.components) - min(self.components) + 1) * element.size

    def site(self, op: Operation, region: Region) -> Site:
        spelling = self.form, self.vector, self.components, self.is_update
        return Site(self.node, op, region, self.type, self.width, *spelling)


class _Stored(NamedTuple):
    type: Type
    value: Held
    guard: Guard


class Memory:
    def __init__(self, machine: Machine, evaluate: Callable[[ir.Expr], Held]) -> None:
        self._machine, self._evaluate = machine, evaluate
        self._values = machine.values
        self.changes: list[Region] = []  # one entry for each store
        self.unpaced: frozenset[Region] = frozenset()  # changed by a loop with no barrier
        self._sites: dict[tuple[ir.Expr, Operation, Region], Site] = {}
        self._tables: dict[ir.Variable, Held] = {}
        self._sources: dict[Region, Provenance] = {}  # stand for the contents until the next store
        self._stored: dict[Region, dict[Value, _Stored]] = defaultdict(dict)
        self._holds_data: set[Region] = set()
        self._written: set[Region] = set()

    def forget(self, region: Region) -> None:
        self._sources.pop(region, None)
        self._stored.pop(region, None)

    def unmodelled(
        self,
        node: ir.Expr | ir.Stmt,
        reason: str,
        reach: Sequence[Region] = (),
        *,
        may_synchronize: bool = False,
    ) -> None:
        """The one way to not know. It forgets what the construct may reach, and bars a proof."""
        machine = self._machine
        self.scramble(reach, machine.fresh("anything", INEXACT, range_of(types.LONG), varying=True))
        hides_effects = may_synchronize or any(region.space is Space.LOCAL for region in reach)
        index = next(machine.numbers)
        machine.trace.gaps.append(Gap(node.extent.span, reason, hides_effects, index))

    def scramble(self, regions: Iterable[Region], cause: Held) -> None:
        """Leaves in each region some function of `cause`."""
        variables = self._machine.state.variables
        for region in regions:
            variable = region.variable
            if region.space is not Space.PRIVATE:
                self.forget(region)
                self.changes.append(region)
            elif variable in variables:
                name = f"{CALL} {variable.name}"
                variables[variable] = self._values.opaque(name, [cause], variable.type)

    def _lose(self, reference: Reference, writes: bool) -> None:
        """An access through a pointer that was lost track of may go anywhere in its space."""
        machine, space = self._machine, reference.space
        reach = [region for region in machine.all_regions if space in (region.space, Space.GENERIC)]
        if space in (Space.LOCAL, Space.GENERIC) or (space is Space.PRIVATE and writes):
            self.unmodelled(reference.node, "this pointer could not be followed", reach)
        elif writes:
            self.scramble(reach, 0)
        machine.trace.has_lost_store |= writes and space in (Space.GLOBAL, Space.GENERIC)

    def targets(
        self, reference: Reference, *, writes: bool = True
    ) -> Iterator[tuple[Region, Value, Guard]]:
        """Each region that it may lie in, the condition that it does, and who runs then."""
        machine, pointer = self._machine, reference.pointer
        if pointer.may_be_wild:
            self._lose(reference, writes)
        for region in pointer.regions:
            if pointer.which == region.number and machine.state.guard.mask:
                yield region, 1, machine.state.guard
                continue
            is_it = machine.algebra.is_zero(machine.algebra.add(pointer.which, -region.number))
            guard = machine.paths.narrow(machine.state.guard, is_it)
            if guard.mask:
                yield region, is_it, guard

    def pointee(self, node: ir.Builtin, arguments: list[Held], number: int) -> Reference:
        """What one of a call's arguments points to."""
        of = node.arguments[number].type
        if not isinstance(of, types.Pointer):
            of = types.Pointer(types.UNKNOWN, Space.GENERIC)
        pointer = self._values.as_pointer(arguments[number])
        return Reference(node, pointer, of.target, of.space, of.volatile)

    def load(self, reference: Reference) -> Held:
        machine = self._machine
        result: Held | None = None
        if reference.pointer.may_be_wild:
            kind = DATA if reference.space in (Space.GLOBAL, Space.CONSTANT) else INEXACT
            term = machine.fresh("memory", kind, range_of(reference.type), varying=True)
            result = self._values.from_term(term, reference.type)
        for region, is_it, guard in self.targets(reference, writes=False):
            value = self._load_from(region, reference, guard)
            result = value if result is None else self._values.choose(is_it, value, result)
        return machine.anything("nothing", reference.type) if result is None else result

    def variable(self, variable: ir.Variable) -> Held:
        variables = self._machine.state.variables
        if variable not in variables:
            variables[variable] = self._machine.uninitialized(variable)
        return variables[variable]

    def _load_from(self, region: Region, reference: Reference, guard: Guard) -> Held:
        variable, offset, of = region.variable, reference.pointer.offset, reference.type
        if region.space is Space.PRIVATE:
            return self._values.read(self.variable(variable), variable.type, offset, of)
        if variable.initial is not None and not region.is_argument:
            if variable not in self._tables:
                self._tables[variable] = self._evaluate(variable.initial)
            return self._values.read(self._tables[variable], variable.type, offset, of)
        is_local = region.space is Space.LOCAL
        if variable in self._machine.options.unsteady:
            term = self._machine.fresh(region.name, INEXACT, range_of(of), varying=True)
        elif reference.volatile and not is_local:
            # It may change between two work-items' reads, but a witness cannot count on that.
            kind = DATA if is_varying(offset) else DATA | INEXACT
            term = self._machine.fresh(region.name, kind, range_of(of), varying=True, origin=region)
        else:
            key = offset if reference.vector is None else self._with_components(reference)
            term = self._machine.algebra.load(self._source(region), key, range_of(of))
        self.record(region, reference, "load", guard, term)
        stored = self._stored[region].get(offset) if is_local and reference.vector is None else None
        forwards = self._machine.options.forwards
        if forwards and stored and stored.type == of and _is_visible(stored, offset, guard):
            return stored.value
        return self._values.from_term(term, of)

    def _with_components(self, reference: Reference) -> Value:
        if not reference.components:
            return self._machine.fresh("component", INEXACT, (0, 1 << 32), varying=True)
        assert reference.vector is not None
        size = types.scalar_of(reference.vector).size
        return self._machine.algebra.add(reference.pointer.offset, size * reference.components[0])

    def _source(self, region: Region) -> Provenance:
        if region not in self._sources:
            # What the kernel stored itself is no free input.
            kind = DATA | INEXACT if region in self._written else DATA
            if region.space is Space.LOCAL:
                kind = LOCAL_DATA | (DATA if region in self._holds_data else INEXACT)
            kind |= UNPACED if region in self.unpaced else 0
            self._sources[region] = Provenance(region.name, kind, region)
        return self._sources[region]

    def store(self, reference: Reference, value: Held) -> None:
        machine, values = self._machine, self._values
        offset, of = reference.pointer.offset, reference.type
        for region, is_it, guard in self.targets(reference):
            variable = region.variable
            if region.space is Space.PRIVATE:
                old = self.variable(variable)
                new = values.write(old, variable.type, offset, of, value)
                machine.state.variables[variable] = values.choose(is_it, new, old)
                continue
            if region.space is not Space.LOCAL:
                values.note_stored_outside(value)
            term = machine.scalars.exact(values.as_value(value), of)
            self.record(region, reference, "store", guard, term)
            self.change(region, term, reference, guard)
            if region.space is Space.LOCAL and reference.vector is None:
                is_plain = not isinstance(value, Aggregate | Address)
                self._stored[region][offset] = _Stored(of, term if is_plain else value, guard)

    def _unaffected(
        self, region: Region, offset: Value, reference: Reference
    ) -> dict[Value, _Stored]:
        if not isinstance(offset, int) or len(self._stored[region]) > _MOST_REMEMBERED:
            return {}
        end = offset + (reference.vector or reference.type).size
        return {
            at: stored
            for at, stored in self._stored[region].items()
            if isinstance(at, int) and (end <= at or at + stored.type.size <= offset)
        }

    def change(
        self, region: Region, value: Value, at: Reference, guard: Guard, *, is_bounded: bool = True
    ) -> None:
        """Notes that the region now holds `value`: within `at`, if it `is_bounded`."""
        kept = self._unaffected(region, at.pointer.offset, at) if is_bounded else {}
        self.forget(region)
        self._stored[region], node = kept, at.node
        self.changes.append(region)
        self._written.add(region)
        if region.space is not Space.LOCAL:
            self._machine.trace.outputs.append(Output(*self._machine.event(guard), node, (value,)))
        elif any(kinds_of(v) & (DATA | LOCAL_DATA | INEXACT) for v in (value, *guard.conditions)):
            self._holds_data.add(region)

    def record(
        self, region: Region, reference: Reference, op: Operation, guard: Guard, value: Value | None
    ) -> Access:
        machine, key = self._machine, (reference.node, op, region)
        if key not in self._sites:
            self._sites[key] = reference.site(op, region)
        state = machine.state
        access = Access(
            *machine.event(guard),
            self._sites[key],
            reference.pointer.offset,
            value,
            reference.volatile,
            machine.statement_number,
            self._values.as_value(state.variables[machine.sub_group_phase]),
            state.copies,
        )
        if region.space is Space.LOCAL or machine.options.follows_global:
            state.exposed = access.index
        trace = machine.trace
        (trace.accesses if region.space is Space.LOCAL else trace.global_accesses).append(access)
        return access

    def reachable(self, arguments: list[Held]) -> list[Region]:
        """The regions that a function could get at, given these arguments."""
        regions = [
            r for held in arguments for pointer in pointers_in(held) for r in pointer.regions
        ]
        for region in regions:
            if region.space is Space.PRIVATE:
                inner = pointers_in(self.variable(region.variable))
                regions += [r for pointer in inner for r in pointer.regions if r not in regions]
        return list(dict.fromkeys(regions))


def _is_visible(stored: _Stored, offset: Value, reader: Guard) -> bool:
    """Whether a load from the same address gets that value, in a kernel with no race."""
    if stored.guard.covers(reader):
        return True
    is_for_all = is_shared(offset) and all(map(is_shared, terms_in(stored.value)))
    conditions = stored.guard.conditions
    return is_for_all and all(is_shared(c) and c in reader.conditions for c in conditions)
