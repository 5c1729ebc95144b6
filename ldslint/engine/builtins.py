"""Carries out built-in functions by their meanings."""

from __future__ import annotations

from typing import assert_never

from ldslint import ir
from ldslint.engine.atomics import Atomics
from ldslint.engine.collectives import Collectives
from ldslint.engine.group_copies import GroupCopies
from ldslint.engine.integer_functions import integer_function
from ldslint.engine.machine import Machine
from ldslint.engine.memory import Memory, Reference
from ldslint.engine.operators import Operators
from ldslint.engine.own_copies import OwnCopies
from ldslint.engine.scalars import as_integer_type, is_folded, range_of
from ldslint.engine.synchronization import Synchronization
from ldslint.engine.terms.opaque import CALL
from ldslint.engine.terms.term import DATA, INEXACT, Term, Value, leaves
from ldslint.engine.trace import Form, Output
from ldslint.engine.values import NULL, Held, pointers_in, terms_in
from ldslint.engine.work_items import WorkItems
from ldslint.ir import intrinsics, types
from ldslint.ir.types import Space, Type


class Builtins:
    def __init__(self, machine: Machine, memory: Memory, operators: Operators) -> None:
        self._machine, self._memory, self._operators = machine, memory, operators
        self._values = machine.values
        self._ids = WorkItems(machine)
        self._sync = Synchronization(machine, memory)
        self._group_copies = GroupCopies(machine, memory)
        self._own_copies = OwnCopies(machine, memory)
        self._read_images: set[Term] = set()
        self._written_images: set[Term] = set()
        self._atomics = Atomics(machine, memory)
        self.collectives = Collectives(machine)

    def call(self, node: ir.Builtin, arguments: list[Held]) -> Held:
        """The type checker holds this to every meaning that there is."""
        meaning, values = node.meaning, self._values
        match meaning:
            case intrinsics.AskAlong():
                return self._ids.along(meaning.what, values.as_value(arguments[0]))
            case intrinsics.Compute():
                return self._compute(node, meaning, arguments)
            case intrinsics.Barrier():
                return self._sync.barrier(node, meaning, arguments)
            case intrinsics.Ask():
                return self._ids.plain(meaning.what)
            case intrinsics.Fence():
                return self._sync.fence(node, meaning, arguments)
            case intrinsics.AsyncCopy():
                return self._group_copies.start(node, arguments)
            case intrinsics.Wait():
                return self._group_copies.wait(node, arguments)
            case intrinsics.StartCopy():
                return self._own_copies.start(node, meaning, arguments)
            case intrinsics.CommitCopies():
                return self._own_copies.commit()
            case intrinsics.AwaitCopies():
                return self._own_copies.wait(node, values.as_value(arguments[0]))
            case intrinsics.LocalAddress():
                return values.as_value(arguments[0])
            case intrinsics.Atomic():
                return self._atomics.call(node, meaning, arguments)
            case intrinsics.Collective():
                return self.collectives.combine(node, meaning, arguments)
            case intrinsics.Shuffle():
                return self.collectives.shuffle(node, meaning, arguments)
            case intrinsics.LoadElements():
                reference = self._elements(node, meaning, arguments)
                return self._retyped(self._memory.load(reference), reference.type, node.type)
            case intrinsics.StoreElements():
                reference = self._elements(node, meaning, arguments)
                value = self._retyped(arguments[0], node.arguments[0].type, reference.type)
                self._memory.store(reference, value)
                return 0
            case intrinsics.Initialize():
                self._memory.store(self._memory.pointee(node, arguments, 0), arguments[1])
                return 0
            case intrinsics.Conversion():
                return self._convert(node, meaning, arguments)
            case intrinsics.Reinterpret():
                return values.read(arguments[0], node.arguments[0].type, 0, node.type)
            case intrinsics.Identity():
                return arguments[0]
            case intrinsics.ToSpace():
                return self._to_space(meaning.space, arguments[0])
            case intrinsics.Input():
                self._note_image(node, arguments, self._read_images)
                data = self._machine.named("image", DATA, range_of(types.LONG))
                return values.opaque(node.name, [data, *arguments], node.type)
            case intrinsics.Receive():
                return self._receive(node, arguments)
            case intrinsics.Output():
                self._note_image(node, arguments, self._written_images)
                return self._output(node, arguments)
            case intrinsics.Foreign():
                return self._foreign(node, arguments)
            case intrinsics.Unmodelled():
                return self._unmodelled(node, meaning, arguments)
        assert_never(meaning)

    def _note_image(self, node: ir.Builtin, arguments: list[Held], images: set[Term]) -> None:
        """A pixel has one value for the whole group only if nobody writes to its image."""
        if arguments and isinstance(node.arguments[0].type, types.Opaque):
            images.update(leaves(*terms_in(arguments[0])))
            if not self._read_images.isdisjoint(self._written_images):
                self._memory.unmodelled(node, "this image is both read and written")

    def _elements(
        self,
        node: ir.Builtin,
        meaning: intrinsics.LoadElements | intrinsics.StoreElements,
        arguments: list[Held],
    ) -> Reference:
        reference = self._memory.pointee(node, arguments, -1)
        element = reference.type
        if len(arguments) > 1 + isinstance(meaning, intrinsics.StoreElements):
            step = arguments[-2], node.arguments[-2].type, meaning.stride * element.size
            reference = reference._replace(pointer=self._operators.step(reference.pointer, *step))
        if meaning.count == 1:
            return reference
        form: Form = "matrix" if meaning.is_matrix_row else "elements"
        return reference._replace(type=types.Vector(element, meaning.count), form=form)

    def _retyped(self, held: Held, source: Type, to: Type) -> Held:
        return held if source == to else self._operators.convert(held, source, to)

    def _convert(
        self, node: ir.Builtin, meaning: intrinsics.Conversion, arguments: list[Held]
    ) -> Held:
        source, element = node.arguments[0].type, types.scalar_of(node.type)
        rounding = meaning.rounding
        if not meaning.saturates or not isinstance(element, types.Integer):
            return self._operators.convert(arguments[0], source, node.type, rounding)
        scalars, extreme = self._machine.scalars, self._machine.algebra.extreme

        def saturated(value: Value) -> Value:
            given = types.scalar_of(source)
            if isinstance(given, types.Real):
                value = scalars.convert(value, given, types.LONG, rounding)
            return extreme(
                "min", extreme("max", scalars.exact(value, given), element.lowest), element.highest
            )

        return self._operators.map(node.name, saturated, [(arguments[0], source)], node.type)

    def _to_space(self, space: Space, held: Held) -> Held:
        pointer, algebra = self._values.as_pointer(held), self._machine.algebra
        if pointer.may_be_wild:
            fits: Value = self._machine.fresh("space", INEXACT, (0, 1), varying=True)
        else:
            numbers = (region.number for region in pointer.regions if region.space is space)
            fits = algebra.any(algebra.is_zero(algebra.add(pointer.which, -n)) for n in numbers)
        return self._values.choose(fits, pointer, NULL)

    def _compute(
        self, node: ir.Builtin, meaning: intrinsics.Compute, arguments: list[Held]
    ) -> Held:
        op, given = meaning.op, [argument.type for argument in node.arguments]
        if meaning.has_second_result and arguments:
            place, arguments = self._memory.pointee(node, arguments, -1), arguments[:-1]
            self._memory.store(place, self._values.opaque(f"{op} second", arguments, place.type))
        if self._machine.swaps and len(arguments) == 2:
            if (
                shared := self.collectives.butterfly(op, arguments[0], arguments[1], node.type)
            ) is not None:
                return shared
        if op == "select" and len(arguments) == 3:
            return self._operators.select(
                arguments[2], given[2], arguments[1], arguments[0], node.type
            )
        integer = as_integer_type(types.scalar_of(given[0])) if meaning.on_integers else None
        if integer is None:
            # A fast variant of an unlisted function may give another result than the exact one.
            return self._values.opaque(op if is_folded(op) else node.name, arguments, node.type)

        def component(*operands: Value) -> Value:
            return integer_function(self._machine.scalars, op, integer, list(operands))

        return self._operators.map(
            op, component, list(zip(arguments, given, strict=True)), node.type
        )

    def _receive(self, node: ir.Builtin, arguments: list[Held]) -> Held:
        machine, place = self._machine, self._memory.pointee(node, arguments, -1)
        value = machine.anything(node.name, place.type)
        if any(region.space is Space.PRIVATE for region in place.pointer.regions):
            # An empty pipe leaves the old value, which may be a pointer.
            return self._foreign(node, arguments)
        self._memory.store(place, value)
        self._memory.scramble(place.pointer.regions, value)
        return machine.anything(node.name, node.type)

    def _output(self, node: ir.Builtin, arguments: list[Held]) -> Held:
        values = [value for held in arguments for value in terms_in(held)]
        for number, argument in enumerate(node.arguments):
            if isinstance(argument.type, types.Pointer) and pointers_in(arguments[number]):
                values += terms_in(self._memory.load(self._memory.pointee(node, arguments, number)))
        self._machine.trace.outputs.append(Output(*self._machine.event(), node, tuple(values)))
        return self._machine.anything(node.name, node.type)

    def _unmodelled(
        self, node: ir.Builtin, meaning: intrinsics.Unmodelled, arguments: list[Held]
    ) -> Held:
        machine = self._machine
        is_statement = isinstance(machine.statement, ir.Evaluate) and machine.statement.expr is node
        reach = self._memory.reachable(arguments)
        if meaning.reason is None:
            machine.trace.missing.add(node.name)
            # It may be a macro that assigns to its arguments.
            for given in node.arguments if is_statement else ():
                if isinstance(given, ir.Name) and given.space is Space.PRIVATE:
                    if not pointers_in(self._memory.variable(given.variable)):
                        reach.append(machine.region(given.variable))
        reason = meaning.reason or f"`{node.name}` is undefined and may hide a barrier"
        self._memory.unmodelled(node, reason, reach, may_synchronize=is_statement)
        return self.unfollowed(node, node.name, arguments, varying=True)

    def _foreign(self, node: ir.Builtin, arguments: list[Held]) -> Held:
        local = [r for r in self._memory.reachable(arguments) if r.space is Space.LOCAL]
        if local:
            reason = f"`{node.name}` is handed `{local[0].name}`, and what it does is not known"
            self._memory.unmodelled(node, reason, local)
        elif any(pointer.may_be_wild for held in arguments for pointer in pointers_in(held)):
            for number, argument in enumerate(node.arguments):
                if isinstance(argument.type, types.Pointer):
                    list(self._memory.targets(self._memory.pointee(node, arguments, number)))
        return self.unfollowed(node, node.name, arguments, varying=True)

    def unfollowed(self, node: ir.Expr, name: str, arguments: list[Held], *, varying: bool) -> Held:
        """A call that is not entered: all that it can write depends on all that it can read."""
        machine, memory, values = self._machine, self._memory, self._values
        regions = memory.reachable(arguments)
        machine.trace.unfollowed_calls.append(regions)
        private = [memory.variable(r.variable) for r in regions if r.space is Space.PRIVATE]
        unknown = machine.fresh(name, INEXACT, range_of(types.LONG), varying=varying)
        inputs = values.opaque(CALL, [unknown, *arguments, *private], types.LONG)
        memory.scramble(regions, inputs)
        return values.opaque(CALL, [inputs], node.type)
