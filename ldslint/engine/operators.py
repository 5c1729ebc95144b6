"""Operators and conversions on values of any type: scalars, vectors and pointers."""

from __future__ import annotations

from collections.abc import Callable

from ldslint.engine.terms.opaque import PART, VECTOR
from ldslint.engine.terms.term import Term, Value
from ldslint.engine.values import Address, Aggregate, Held, Values, is_aggregate
from ldslint.ir import arithmetic, types
from ldslint.ir.types import Type, Vector

_PLAIN = int, Term


class Operators:
    def __init__(self, values: Values) -> None:
        self._values, self._scalars, self._algebra = values, values.scalars, values.algebra

    def truth(self, held: Held, of: Type) -> Value:
        if isinstance(held, int):
            return int(held != 0)
        return self._scalars.truth(self._values.as_value(held), of)

    def components(self, held: Held, of: Vector) -> list[Value]:
        size, values = of.element.size, self._values
        if not is_aggregate(of):
            vector = values.as_value(held)
            return [
                self._scalars.opaque(PART, (vector, n * size), of.element) for n in range(of.count)
            ]
        return [
            values.as_value(values.read(held, of, n * size, of.element)) for n in range(of.count)
        ]

    def vector(self, components: list[Value], of: Vector) -> Held:
        if not is_aggregate(of):
            return self._scalars.opaque(VECTOR, tuple(components), of)
        return Aggregate(
            {n * of.element.size: (of.element, c) for n, c in enumerate(components)}, 0
        )

    def map(
        self, name: str, function: Callable[..., Value], inputs: list[tuple[Held, Type]], of: Type
    ) -> Held:
        """Applies a function of scalars, to vectors component by component."""
        values = self._values
        if not isinstance(of, Vector):
            return function(*(values.as_value(held) for held, _ in inputs))
        # Nothing is gained by spelling out vectors that came whole from memory.
        vectors = [(held, given) for held, given in inputs if isinstance(given, Vector)]
        is_blank = any(not isinstance(held, Aggregate) or not held.cells for held, _ in vectors)
        fits = all(given.count == of.count for _, given in vectors)
        if not is_aggregate(of) or not fits or (is_blank and of.count > 4):
            return values.opaque(name, [held for held, _ in inputs], of)
        columns = [
            self.components(held, given)
            if isinstance(given, Vector)
            else [values.as_value(held)] * of.count
            for held, given in inputs
        ]
        return self.vector([function(*row) for row in zip(*columns, strict=True)], of)

    def convert(self, held: Held, source: Type, to: Type, rounding: str = "rtz") -> Held:
        values, convert = self._values, self._scalars.convert
        if isinstance(to, types.Pointer):
            return values.as_pointer(held)
        if to is types.VOID or (isinstance(held, Address) and types.is_guessed(to)):
            return held
        if isinstance(to, Vector):
            element = types.scalar_of(source)
            return self.map(
                "convert", lambda v: convert(v, element, to.element, rounding), [(held, source)], to
            )
        if is_aggregate(to):
            return held if isinstance(held, Aggregate) else values.opaque("convert", [held], to)
        return convert(values.as_value(held), source, to, rounding)

    def unary(self, op: str, held: Held, operand: Type, of: Type) -> Held:
        if op == "+":
            return held
        if op == "!":
            if isinstance(of, Vector):
                return self.binary("==", held, self.convert(0, types.INT, operand), operand, of)
            return self._algebra.negate(self.truth(held, operand))
        scalars, element = self._scalars, types.scalar_of(of)
        if isinstance(element, types.Real):
            return self._values.opaque("negative", [held], of)
        return self.map(
            op, lambda v: scalars.binary("-", -(op == "~"), v, element), [(held, of)], of
        )

    def on_scalars(self, op: str, a: Held, b: Held, of: Type) -> Value:
        left = a if isinstance(a, _PLAIN) else self._values.as_value(a)
        right = b if isinstance(b, _PLAIN) else self._values.as_value(b)
        if op in arithmetic.COMPARISONS:
            return self._scalars.compare(op, left, right, of)
        return self._scalars.binary(op, left, right, of)

    def binary(self, op: str, a: Held, b: Held, operands: Type, of: Type) -> Held:
        scalars, element = self._scalars, types.scalar_of(operands)
        if not isinstance(of, Vector):
            return self.on_scalars(op, a, b, element)

        def component(left: Value, right: Value) -> Value:
            if op in ("&&", "||"):
                truths = [scalars.truth(left, element), scalars.truth(right, element)]
                holds = self._algebra.all(truths) if op == "&&" else self._algebra.any(truths)
            elif op in arithmetic.COMPARISONS:
                holds = scalars.compare(op, left, right, element)
            else:
                return scalars.binary(op, left, right, element)
            return self._algebra.scale(holds, -1)

        return self.map(op, component, [(a, operands), (b, operands)], of)

    def step(self, pointer: Held, index: Held, index_type: Type, size: int) -> Address:
        count = self._values.as_value(index)
        if index_type.size < 8:
            count = self._scalars.exact(count, index_type)
        elif isinstance(count, int) or count.lo >= 1 << 63:
            count = self._scalars.wrap(count, types.LONG)
        return self._values.moved(
            self._values.as_pointer(pointer), self._algebra.scale(count, size)
        )

    def between_pointers(self, op: str, a: Held, b: Held, size: int) -> Value:
        values = self._values
        first, second = values.as_pointer(a), values.as_pointer(b)
        if first.which == second.which:
            left, right = first.offset, second.offset
        else:
            left, right = values.as_value(first), values.as_value(second)
        if op == "-":
            return self._algebra.floordiv(self._algebra.sub(left, right), max(size, 1))
        return self._scalars.compare(op, left, right, types.LONG)

    def select(self, test: Held, test_type: Type, yes: Held, no: Held, of: Type) -> Held:
        """A vector chooses by the top bit of each component."""
        element = types.scalar_of(test_type)
        if not isinstance(test_type, Vector) or not isinstance(element, types.Integer):
            return self._values.choose(self.truth(test, test_type), yes, no)
        signed = types.INTEGERS[element.size, True]

        def component(chooser: Value, first: Value, second: Value) -> Value:
            is_clear = self._algebra.not_negative(self._scalars.wrap(chooser, signed))
            return self._algebra.ite(is_clear, second, first)

        return self.map("select", component, [(test, test_type), (yes, of), (no, of)], of)
