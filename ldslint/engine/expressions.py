"""Evaluates expressions for all work-items at once."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ldslint import ir
from ldslint.engine.builtins import Builtins
from ldslint.engine.machine import Machine
from ldslint.engine.memory import Memory, Reference
from ldslint.engine.operators import Operators
from ldslint.engine.scalars import range_of
from ldslint.engine.terms.opaque import MIXED, PART, VECTOR
from ldslint.engine.terms.term import ARGUMENT, MISSING, Term, Value
from ldslint.engine.values import Address, Aggregate, Held, is_aggregate, pointer_into
from ldslint.ir import arithmetic, types
from ldslint.ir.types import Space, Vector

if TYPE_CHECKING:
    from ldslint.engine.statements import Executor

_Writer = Callable[[Held], None]
_RING = {op: arithmetic.BINARY[op] for op in "+-*&|^"}  # most of a kernel's steps on constants


class Evaluator:
    def __init__(self, machine: Machine, executor: Executor) -> None:
        self._machine, self._executor = machine, executor
        self._values = machine.values
        self.operators = Operators(machine.values)
        self.memory = Memory(machine, self.evaluate)
        self.builtins = Builtins(machine, self.memory, self.operators)
        self._current: Held = 0
        self._watched = machine.options.watched

    def evaluate(self, node: ir.Expr) -> Held:
        self._machine.steps += 1
        if not self._watched:
            return _METHODS[type(node)](self, node)
        value = _METHODS[type(node)](self, node)
        if node in self._watched:
            exact = self._machine.scalars.exact(self._values.as_value(value), node.type)
            self._machine.sight(node, exact)
        return value

    def truth(self, node: ir.Expr) -> Value:
        value = self.evaluate(node)
        is_truth = (
            isinstance(node, ir.Binary) and node.op in arithmetic.TRUTHS and node.type is types.INT
        )
        return self._values.as_value(value) if is_truth else self.operators.truth(value, node.type)

    def measured(self, test: ir.Expr) -> tuple[Value, Value]:
        """The outcome of a loop's test, and how far apart the sides of its last comparison are."""
        values, scalars = self._values, self._machine.scalars
        if isinstance(test, ir.Binary) and test.op == "&&" and test.type is types.INT:
            left, distance = self.measured(test.left)
            measures: list[tuple[Value, Value]] = []

            def right() -> Value:
                measures.append(self.measured(test.right))
                return measures[0][0]

            outcome = values.as_value(self._branch(left, right, lambda: 0))
            return outcome, measures[0][1] if measures else distance
        if (
            isinstance(test, ir.Binary)
            and test.op in arithmetic.COMPARISONS
            and test.type is types.INT
        ):
            sides = self.evaluate(test.left), self.evaluate(test.right)
            a, b = (scalars.exact(values.as_value(side), test.left.type) for side in sides)
            return values.as_value(self._combine(test, *sides)), self._machine.algebra.sub(a, b)
        value = self.evaluate(test)
        return self.operators.truth(value, test.type), values.as_value(value)

    def _literal(self, node: ir.Literal) -> Held:
        if isinstance(node.value, int):
            return node.value
        if isinstance(node.value, float):
            return self._machine.scalars.real(node.value)
        return self._values.opaque(f"literal {node.value}", [], node.type)

    def _hole(self, node: ir.Undefined) -> Held:
        machine = self._machine
        machine.trace.missing.add(node.name)
        guess = machine.options.guessed_sizes.get(node.name, machine.launch.args.get(node.name))
        if guess is not None:
            return guess
        return machine.named(node.name, ARGUMENT | MISSING, range_of(node.type))

    def _name(self, node: ir.Name) -> Held:
        if node.space is not Space.PRIVATE:
            return self._read(node)
        held = self._machine.state.variables.get(node.variable)
        return self.memory.variable(node.variable) if held is None else held

    def _address(self, node: ir.Expr) -> Address:
        values = self._values
        if isinstance(node, ir.Name):
            return pointer_into(self._machine.region(node.variable))
        if isinstance(node, ir.Deref):
            pointer = values.as_pointer(self.evaluate(node.pointer))
            if node.index is None:
                return pointer
            index = self.evaluate(node.index)
            return self.operators.step(pointer, index, node.index.type, node.type.size)
        if isinstance(node, ir.Member):
            return values.moved(self._address(node.base), node.offset or 0)
        if isinstance(node, ir.Components) and node.components:
            size = types.scalar_of(node.type).size
            return values.moved(self._address(node.base), node.components[0] * size)
        temporary = ir.Variable("temporary", node.type, Space.PRIVATE, node.extent)
        self._machine.state.variables[temporary] = self.evaluate(node)
        return pointer_into(self._machine.region(temporary))

    def _reference(self, node: ir.Location) -> Reference:
        """Of components, without their index: that is evaluated once, by `_offsets`."""
        if not isinstance(node, ir.Components):
            return Reference(node, self._address(node), node.type, node.space, node.volatile)
        whole = Reference(node, self._address(node.base), node.type, node.space, node.volatile)
        return whole._replace(form="components", vector=node.base.type, components=node.components)

    def _read(self, node: ir.Location) -> Held:
        return self.memory.load(self._reference(node))

    def _member(self, node: ir.Member) -> Held:
        if node.offset is not None and isinstance(node.base, ir.Location):
            return self._read(node)
        base = self.evaluate(node.base)
        if node.offset is not None:
            return self._values.read(base, node.base.type, node.offset, node.type)
        index = [self.evaluate(node.index)] if node.index else []
        return self._values.opaque(f".{node.name}", [base, *index], node.type)

    def _components(self, node: ir.Components) -> Held:
        if node.space is Space.PRIVATE:
            return self._pick(node, self.evaluate(node.base), self._offsets(node))
        reference, offsets = self._reference(node), self._offsets(node)
        if self._is_recorded(reference.pointer):
            return self.memory.load(reference)
        return self._pick(node, self.memory.load(_whole_vector(reference)), offsets)

    @staticmethod
    def _is_recorded(pointer: Address) -> bool:
        return all(r.space is not Space.PRIVATE and not r.variable.initial for r in pointer.regions)

    def _offsets(self, node: ir.Components) -> list[Value]:
        size = types.scalar_of(node.type).size
        if node.index is None:
            return [component * size for component in node.components]
        return [self._machine.algebra.scale(self._values.as_value(self.evaluate(node.index)), size)]

    def _pick(self, node: ir.Components, vector: Held, offsets: list[Value]) -> Held:
        values, whole = self._values, node.base.type
        if not is_aggregate(whole):
            return values.opaque(PART, [vector, *offsets], node.type)
        element = types.scalar_of(whole)
        parts = [values.as_value(values.read(vector, whole, at, element)) for at in offsets]
        return (
            self.operators.vector(parts, node.type) if isinstance(node.type, Vector) else parts[0]
        )

    def _insert(self, node: ir.Components, vector: Held, offsets: list[Value], value: Held) -> Held:
        values, whole = self._values, node.base.type
        if not is_aggregate(whole):
            return values.opaque(MIXED, [vector, value, *offsets], whole)
        of = node.type
        parts = self.operators.components(value, of) if isinstance(of, Vector) else [value]
        for at, part in zip(offsets, parts, strict=True):
            vector = values.write(vector, whole, at, types.scalar_of(whole), part)
        return vector

    def _open(self, node: ir.Expr, *, reads: bool, is_update: bool) -> tuple[Held, _Writer]:
        """What the target of an assignment holds (if `reads`), and how to write it."""
        memory = self.memory
        if isinstance(node, ir.Name) and node.space is Space.PRIVATE:
            variable = node.variable
            old = memory.variable(variable) if reads else 0
            return old, lambda value: self._machine.state.variables.__setitem__(variable, value)
        if isinstance(node, ir.Member) and node.offset is None:
            base, write = self._open(
                node.base, reads=reads or node.space is Space.PRIVATE, is_update=is_update
            )
            opaque = self._values.opaque
            old = opaque(f".{node.name}", [base], node.type)
            return old, lambda value: write(opaque(MIXED, [base, value], node.base.type))
        if not isinstance(node, ir.Location):
            reason = "this cannot be assigned to"
            return self.evaluate(node), lambda _: memory.unmodelled(node, reason)
        if isinstance(node, ir.Components) and node.space is Space.PRIVATE:
            vector, write = self._open(node.base, reads=True, is_update=False)
            offsets = self._offsets(node)
            insert = partial(self._insert, node, vector, offsets)
            return self._pick(node, vector, offsets), lambda value: write(insert(value))
        reference = self._reference(node)
        if is_update:
            reference = reference._replace(is_update=True)
        if isinstance(node, ir.Components):
            offsets = self._offsets(node)
            if not self._is_recorded(reference.pointer):
                whole = _whole_vector(reference)
                vector = memory.load(whole)
                insert = partial(self._insert, node, vector, offsets)
                old = self._pick(node, vector, offsets)
                return old, lambda value: memory.store(whole, insert(value))
        return memory.load(reference) if reads else 0, lambda value: memory.store(reference, value)

    def _assign(self, node: ir.Assign) -> Held:
        if not node.updates:
            value, target = self.evaluate(node.value), node.target
            if isinstance(target, ir.Name) and target.space is Space.PRIVATE:
                self._machine.state.variables[target.variable] = value
            else:
                self._open(target, reads=False, is_update=False)[1](value)
            return value
        # A call on the right may hold a barrier, and compilers load the target after it.
        operation = node.value.operand if isinstance(node.value, ir.Convert) else node.value
        assert isinstance(operation, ir.Binary)
        right = self.evaluate(operation.right)
        old, write = self._open(node.target, reads=True, is_update=True)
        self._current = old
        if operation.op == "+" and isinstance(old, Term) and isinstance(right, int):
            self._note_stride(old, right)
        value = self._combine(operation, self.evaluate(operation.left), right)
        if operation is not node.value:
            value = self.operators.convert(value, operation.type, node.type)
        write(value)
        return old if node.yields_old else value

    def _note_stride(self, start: Term, step: int) -> None:
        loops = self._machine.loops
        if start.varying and step > 1 and loops and loops[-1][1] == 0:
            self._machine.trace.strides.add((start, step))

    def _convert(self, node: ir.Convert) -> Held:
        return self.operators.convert(self.evaluate(node.operand), node.operand.type, node.type)

    def _unary(self, node: ir.Unary) -> Held:
        operand = node.operand
        return self.operators.unary(node.op, self.evaluate(operand), operand.type, node.type)

    def _call(self, node: ir.Call) -> Held:
        return self._executor.call(node, list(map(self.evaluate, node.arguments)))

    def _builtin(self, node: ir.Builtin) -> Held:
        return self.builtins.call(node, list(map(self.evaluate, node.arguments)))

    def _binary(self, node: ir.Binary) -> Held:
        if node.op not in ("&&", "||") or isinstance(node.type, Vector):
            return self._combine(node, self.evaluate(node.left), self.evaluate(node.right))
        left = self.truth(node.left)
        if node.op == "&&":
            return self._branch(left, lambda: self.truth(node.right), lambda: 0)
        return self._branch(left, lambda: 1, lambda: self.truth(node.right))

    def _combine(self, node: ir.Binary, left: Held, right: Held) -> Held:
        operators, first, second = self.operators, node.left.type, node.right.type
        if self._machine.swaps:
            if (
                shared := self.builtins.collectives.butterfly(node.op, left, right, first)
            ) is not None:
                return shared
        if isinstance(first, types.Integer) and isinstance(second, types.Integer):
            if isinstance(left, int) and isinstance(right, int) and node.op in _RING:
                return self._machine.scalars.wrap(_RING[node.op](left, right), first)
            return operators.on_scalars(node.op, left, right, first)
        if isinstance(node.type, types.Pointer):
            size = node.type.target.size
            return operators.step(left, right, second, -size if node.op == "-" else size)
        for side in (first, second):
            if isinstance(side, types.Pointer):
                return operators.between_pointers(node.op, left, right, side.target.size)
        return operators.binary(node.op, left, right, first, node.type)

    def _choose(self, node: ir.Choose) -> Held:
        yes, no = partial(self.evaluate, node.if_true), partial(self.evaluate, node.if_false)
        if isinstance(node.test.type, Vector):
            return self.operators.select(
                self.evaluate(node.test), node.test.type, yes(), no(), node.type
            )
        return self._branch(self.truth(node.test), yes, no)

    def _branch(self, test: Value, yes: Callable[[], Held], no: Callable[[], Held]) -> Held:
        results: list[Held] = []
        self._executor.branch(test, lambda: results.append(yes()), lambda: results.append(no()))
        return self._values.choose(test, *results) if len(results) == 2 else [*results, 0][0]

    def _compose(self, node: ir.Compose) -> Held:
        values, of = self._values, node.type
        parts = [(offset, part.type, self.evaluate(part)) for offset, part in node.parts]
        if not is_aggregate(of):
            return values.opaque(VECTOR, [value for _, _, value in parts], of)
        result: Held = Aggregate({}, 0)
        end = 0
        for offset, part_type, value in parts:
            assert isinstance(result, Aggregate)
            if offset >= end and not isinstance(value, Aggregate):
                result.cells[offset] = part_type, value
            else:
                result = values.write(result, types.Array(of, 1), offset, part_type, value)
            end = max(end, offset + part_type.size)
        return result

    def _then(self, node: ir.Then) -> Held:
        self._executor.run(node.before)
        return self.evaluate(node.value)


def _whole_vector(reference: Reference) -> Reference:
    node, pointer, _, space, volatile, _, vector, *_ = reference
    assert vector is not None
    return Reference(node, pointer, vector, space, volatile)


# A node that is missing here raises an error, so none can be passed over.
_METHODS: dict[type, Callable[[Evaluator, Any], Held]] = {
    ir.Literal: Evaluator._literal,
    ir.Undefined: Evaluator._hole,
    ir.Name: Evaluator._name,
    ir.Deref: Evaluator._read,
    ir.Member: Evaluator._member,
    ir.Components: Evaluator._components,
    ir.AddressOf: lambda self, node: self._address(node.operand),
    ir.Convert: Evaluator._convert,
    ir.Unary: Evaluator._unary,
    ir.Binary: Evaluator._binary,
    ir.Choose: Evaluator._choose,
    ir.Current: lambda self, _: self._current,
    ir.Assign: Evaluator._assign,
    ir.Compose: Evaluator._compose,
    ir.Then: Evaluator._then,
    ir.Call: Evaluator._call,
    ir.Builtin: Evaluator._builtin,
}
