"""Gives pycparser's expressions their types, conversions and exact extents."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pycparser import c_ast

from ldslint import ir
from ldslint.base.source import CodeError
from ldslint.ir import arithmetic, types
from ldslint.ir.folding import fold
from ldslint.ir.intrinsics import Unmodelled
from ldslint.ir.tree import alignment_of
from ldslint.ir.types import Array, Pointer, Space, Type, Vector
from ldslint.languages.cfamily import literals
from ldslint.languages.cfamily.tokens import TokenExtent
from ldslint.languages.opencl import calls
from ldslint.languages.opencl.declarators import Declarators
from ldslint.languages.opencl.initializers import initializer
from ldslint.languages.opencl.meanings import meaning_of
from ldslint.languages.opencl.plain_c import OFFSET_OF, OMITTED
from ldslint.languages.opencl.scope import Scope, index_of


class Expressions:
    def __init__(self, scope: Scope, lower_block: Callable[[Any], ir.Block] | None = None) -> None:
        self.scope = scope
        self.declarators = Declarators(scope, self.lower)
        self._lower_block = lower_block

    def lower(self, node: Any) -> ir.Expr:
        """An array stays an array; see `value`."""
        method = _METHODS.get(type(node))
        if method is None:
            message = f"this kind of expression ({type(node).__name__}) is not supported"
            raise CodeError(message, self.scope.at(node).span, is_syntax=False)
        return method(self, node)

    def value(self, node: Any) -> ir.Expr:
        expr = self.lower(node)
        if isinstance(expr.type, Array):
            return ir.AddressOf(
                self._pointer(expr, expr.type.element, is_decay=True), expr.extent, expr
            )
        return expr

    def convert(self, expr: ir.Expr, to: Type) -> ir.Expr:
        if expr.type == to:
            return expr
        expr = _as_mask(expr, to)
        return _folded(ir.Convert(to, expr.extent, expr), expr)

    def binary(self, op: str, left: ir.Expr, right: ir.Expr, extent: ir.Extent) -> ir.Expr:
        common = types.common_type(left.type, right.type)
        if op in arithmetic.LOGICAL and not isinstance(common, Vector):
            return ir.Binary(types.INT, extent, op, left, right)
        if isinstance(common, Pointer):
            return _on_pointers(op, left, right, common, extent)
        if op in arithmetic.SHIFTS and not isinstance(common, Vector):
            common = types.promoted(left.type)
        else:
            right = self.convert(right, common)
        left = self.convert(left, common)
        of = types.truth_type(common) if op in arithmetic.TRUTHS else common
        return _folded(ir.Binary(of, extent, op, left, right), left, right)

    def _across(self, first: ir.Expr, last: ir.Expr) -> TokenExtent:
        scope = self.scope
        return scope.extent(scope.bracketed(first.extent)[0], scope.bracketed(last.extent)[1])

    def _suffixed(self, operand: ir.Extent) -> TokenExtent:
        """The operand, and the token or the bracket after it."""
        first, last = self.scope.bracketed(operand)
        end = min(last + 1, len(self.scope.chunk.tokens) - 1)
        return self.scope.extent(first, max(end, self.scope.chunk.partner.get(last + 1, end)))

    def _prefixed(self, operand: ir.Expr, start: int | None = None) -> TokenExtent:
        first, last = self.scope.bracketed(operand.extent)
        return self.scope.extent(max(first - 1, 0) if start is None else start, last)

    def _two_brackets(self, start: int) -> TokenExtent:
        """Such as `(type)(a, b)` or `(type){a, b}`."""
        partner = self.scope.chunk.partner
        return self.scope.extent(start, partner.get(partner.get(start, start) + 1))

    def _constant(self, node: c_ast.Constant) -> ir.Expr:
        extent = self.scope.at(node)
        if literal := literals.integer_literal(node.value) or literals.real_literal(node.value):
            return ir.Literal(literal[1], extent, literal[0])
        text = Pointer(types.CHAR, Space.CONSTANT)
        return ir.Literal(text, extent, node.value)

    def _name(self, node: c_ast.ID) -> ir.Expr:
        scope, extent = self.scope, self.scope.at(node)
        symbol = scope.look_up(node.name)
        if isinstance(symbol, ir.Variable):
            return ir.Name(symbol.type, extent, symbol.space, symbol.volatile, symbol)
        value = symbol if isinstance(symbol, int) else scope.dialect.constants.get(node.name)
        if value is not None:
            is_truth = symbol is None and node.name in ("true", "false")
            fitting = (of for of in (types.INT, types.UINT) if of.lowest <= value <= of.highest)
            return ir.Literal(types.BOOL if is_truth else next(fitting, types.LONG), extent, value)
        if of := scope.dialect.opaque_constant(node.name):
            return ir.Literal(of, extent, node.name)
        scope.program.guesses.note(node.name, "value", extent.span)
        return ir.Undefined(types.INT, extent, node.name)

    def _subscript(self, node: c_ast.ArrayRef) -> ir.Expr:
        base, index = self.value(node.name), self.value(node.subscript)
        extent = self._suffixed(base.extent)
        if isinstance(index.type, Pointer):
            base, index = index, base
        if isinstance(index.type, types.Struct | Vector):
            raise CodeError("an index must be an integer", index.extent.span)
        if isinstance(base.type, Vector):
            known = fold(index)
            if known is not None and 0 <= known < base.type.count:
                return ir.Components(base.type.element, extent, *_home(base), base, (known,))
            return ir.Components(base.type.element, extent, *_home(base), base, (), index)
        return self._deref(base, index, extent)

    @staticmethod
    def _deref(pointer: ir.Expr, index: ir.Expr | None, extent: ir.Extent) -> ir.Expr:
        of = pointer.type
        if not isinstance(of, Pointer):
            of = Pointer(types.UNKNOWN, _home(pointer)[0])
            if isinstance(pointer, ir.Member):  # of an unknown struct, so perhaps an array
                return ir.Member(types.UNKNOWN, extent, *_home(pointer), pointer, "[]", None, index)
        return ir.Deref(of.target, extent, of.space, of.volatile, pointer, index)

    def _member(self, node: c_ast.StructRef) -> ir.Expr:
        base = self.value(node.name)
        extent = self.scope.extent(self.scope.bracketed(base.extent)[0], index_of(node.field))
        if node.type == "->":
            base = self._deref(base, None, base.extent)
        return self._select(base, node.field.name, extent)

    def _select(self, base: ir.Expr, name: str, extent: ir.Extent) -> ir.Expr:
        space, volatile = _home(base)
        if isinstance(base.type, types.Struct) and (field := base.type.fields.get(name)):
            volatile = volatile or field.volatile
            return ir.Member(
                field.type, extent, space, volatile, base, name, field.offset, align=field.align
            )
        if isinstance(base.type, Vector) and (
            chosen := self.scope.dialect.components(name, base.type)
        ):
            element = base.type.element
            if isinstance(base, ir.Components) and max(chosen) < len(base.components):
                chosen = tuple(base.components[n] for n in chosen)
                base = base.base
            of = Vector(element, len(chosen)) if len(chosen) > 1 else element
            return ir.Components(of, extent, space, volatile, base, chosen)
        return ir.Member(types.UNKNOWN, extent, space, volatile, base, name, None)

    def _unary(self, node: c_ast.UnaryOp) -> ir.Expr:
        op = node.op
        if op in ("sizeof", "_Alignof"):
            return self._measure(node)
        if op == "&":
            place = self.lower(node.expr)
            return ir.AddressOf(self._pointer(place, place.type), self._prefixed(place), place)
        operand = self.value(node.expr)
        is_postfix = op in ("p++", "p--")
        extent = self._suffixed(operand.extent) if is_postfix else self._prefixed(operand)
        if op == "*":
            return self._deref(operand, None, extent)
        if op[-2:] in ("++", "--"):
            one = ir.Literal(types.INT, extent, 1)
            return self._update(op[-1], operand, one, extent, yields_old=is_postfix)
        if op == "!":
            return ir.Unary(types.truth_type(operand.type), extent, op, operand)
        operand = self.convert(operand, types.promoted(operand.type))
        return _folded(ir.Unary(operand.type, extent, op, operand), operand)

    def _measure(self, node: c_ast.UnaryOp) -> ir.Expr:
        start, align = index_of(node), None
        if isinstance(node.expr, c_ast.Typename):
            meant = self.declarators.type_of(node.expr)
            of, align = meant.type, meant.align
            extent = self.scope.extent(start, self.scope.chunk.partner.get(start + 1))
        else:
            operand = self.lower(node.expr)
            of, extent = operand.type, self._prefixed(operand, start)
            if isinstance(operand, ir.Literal) and str(operand.value).startswith('"'):
                of = Array(types.CHAR, literals.string_size(str(operand.value)))
        self.scope.note_size_of(of)
        size = of.size if node.op == "sizeof" else align or of.align
        return ir.Literal(self.scope.dialect.types["size_t"], extent, size)

    def _binary(self, node: c_ast.BinaryOp) -> ir.Expr:
        left, right = self.value(node.left), self.value(node.right)
        return self.binary(node.op, left, right, self._across(left, right))

    def _assignment(self, node: c_ast.Assignment) -> ir.Expr:
        target, value = self.lower(node.lvalue), self.value(node.rvalue)
        extent = self._across(target, value)
        if node.op == "=":
            return ir.Assign(target.type, extent, target, self.convert(value, target.type))
        return self._update(node.op[:-1], target, value, extent)

    def _update(
        self, op: str, target: ir.Expr, by: ir.Expr, extent: ir.Extent, *, yields_old: bool = False
    ) -> ir.Expr:
        value = self.binary(op, ir.Current(target.type, target.extent), by, extent)
        value = self.convert(value, target.type)
        return ir.Assign(target.type, extent, target, value, updates=True, yields_old=yields_old)

    def _ternary(self, node: c_ast.TernaryOp) -> ir.Expr:
        test, no = self.value(node.cond), self.value(node.iffalse)
        if not (isinstance(node.iftrue, c_ast.ID) and node.iftrue.name == OMITTED):
            return self._choice(test, self.value(node.iftrue), no)
        # In `a ?: b`, `a` is evaluated once.
        kept = ir.Variable("tested", test.type, Space.PRIVATE, test.extent)
        name = ir.Name(test.type, test.extent, Space.PRIVATE, False, kept)
        choice = self._choice(name, name, no)
        if (known := fold(test)) is not None:
            return self.convert(test if known else no, choice.type)
        return ir.Then(choice.type, choice.extent, ir.Declare(test.extent, kept, test), choice)

    def _choice(self, test: ir.Expr, yes: ir.Expr, no: ir.Expr) -> ir.Expr:
        of = types.common_type(yes.type, no.type)
        if isinstance(of, Pointer) and of.target is types.VOID and isinstance(no.type, Pointer):
            of = no.type
        if isinstance(test.type, Vector) and not isinstance(of, Vector):
            of = Vector(of, test.type.count)
        extent = self._across(test, no)
        return ir.Choose(of, extent, test, self.convert(yes, of), self.convert(no, of))

    def _comma(self, node: c_ast.ExprList) -> ir.Expr:
        values = [self.value(item) for item in node.exprs]
        extent = self._across(values[0], values[-1])
        before = ir.Block(extent, [ir.Evaluate(value.extent, value) for value in values[:-1]])
        return ir.Then(values[-1].type, extent, before, values[-1])

    def _statements(self, node: c_ast.Compound) -> ir.Expr:
        if self._lower_block is None:
            raise CodeError("statements cannot stand here", self.scope.at(node).span)
        block = self._lower_block(node)
        last = block.body[-1] if block.body else None
        if not isinstance(last, ir.Evaluate):
            return ir.Then(types.VOID, block.extent, block, ir.Literal(types.INT, block.extent, 0))
        return ir.Then(
            last.expr.type, block.extent, ir.Block(block.extent, block.body[:-1]), last.expr
        )

    def _cast(self, node: c_ast.Cast) -> ir.Expr:
        to = self.declarators.type_of(node.to_type).type
        if isinstance(to, Vector) or types.is_guessed(to):
            literal = self._vector_literal(to, node.expr, index_of(node))
            if literal is not None:
                return literal
        operand = self.value(node.expr)
        cast = ir.Convert(to, self._prefixed(operand, index_of(node)), _as_mask(operand, to))
        return _folded(cast, operand)

    def _vector_literal(self, of: Type, operand: Any, start: int) -> ir.Expr | None:
        """C reads `(int2)(a, b).x` as a cast of `(a, b).x`."""
        if isinstance(operand, c_ast.StructRef) and operand.type == ".":
            base = self._vector_literal(of, operand.name, start)
            extent = self.scope.extent(start, index_of(operand.field))
            return base and self._select(base, operand.field.name, extent)
        if not isinstance(operand, c_ast.ExprList):
            return None
        # The parser drops brackets, but `(int2)((a, b))` has one operand: a comma expression.
        chunk, whole = self.scope.chunk, self._two_brackets(start)
        inner = chunk.partner.get(whole.last, whole.last) + 1
        if chunk.texts[inner] == "(" and chunk.partner.get(inner) == whole.last - 1:
            return None
        values = [self.value(item) for item in operand.exprs]
        parts, offset, element = [], 0, types.scalar_of(of)
        for value in values:
            count = value.type.count if isinstance(value.type, Vector) else 1
            parts.append((offset, value if count > 1 else self.convert(value, element)))
            offset += count * element.size
        return ir.Compose(of, self._two_brackets(start), parts)

    def _compound_literal(self, node: c_ast.CompoundLiteral) -> ir.Expr:
        value = initializer(self, node.init, self.declarators.type_of(node.type).type)
        value.extent = self._two_brackets(index_of(node))
        return value

    def _call(self, node: c_ast.FuncCall) -> ir.Expr:
        scope = self.scope
        if not isinstance(node.name, c_ast.ID):
            raise CodeError("only a function's name can be called", scope.at(node).span)
        name = node.name.name
        if name == OFFSET_OF:
            return self._offset_of(node)
        arguments = [self.value(item) for item in (node.args.exprs if node.args else ())]
        extent = self._suffixed(scope.at(node.name))
        functions = self._own_functions(name, arguments)
        if len(functions) > 1:
            meaning = Unmodelled(f"it is not known which overload of `{name}` this call means")
            return ir.Builtin(types.UNKNOWN, extent, name, meaning, arguments)
        if functions:
            (function,) = functions
            pairs = zip(arguments, function.parameters, strict=True)
            arguments = [self.convert(value, parameter.type) for value, parameter in pairs]
            return ir.Call(function.result.type, extent, function, arguments)
        entry = scope.dialect.function(name)
        if entry is None:
            scope.program.guesses.note(name, "function", scope.at(node.name).span)
            return ir.Builtin(types.UNKNOWN, extent, name, Unmodelled(), arguments)
        if entry["kind"] == "component_count" and arguments:
            given = arguments[0].type
            return ir.Literal(types.INT, extent, given.size // max(types.scalar_of(given).size, 1))
        of = calls.result_type(entry, [value.type for value in arguments], scope.dialect)
        if entry["result"] == "common":
            arguments = [self.convert(value, of) for value in arguments]
        return ir.Builtin(of, extent, name, meaning_of(entry, arguments, scope.dialect), arguments)

    def _own_functions(self, name: str, arguments: list[ir.Expr]) -> list[ir.Function]:
        """Those of the program's functions that a call may mean."""
        program = self.scope.program
        found = calls.best_overloads(program.functions(name), arguments)
        if not (found and program.syntax.is_overloaded(name)):
            return found[:1]
        is_builtin = program.dialect.function(name) is not None
        return [] if calls.yields_to_another(found[0], arguments, is_builtin=is_builtin) else found

    def _offset_of(self, node: c_ast.FuncCall) -> ir.Expr:
        type_name, designator = node.args.exprs
        extent = self._suffixed(self.scope.at(node.name))

        def locate(path: Any) -> tuple[Type, int]:
            if isinstance(path, c_ast.ID):
                (of, offset), name = (self.declarators.type_of(type_name).type, 0), path.name
            else:
                (of, offset), name = locate(path.name), getattr(path, "field", None)
            if isinstance(path, c_ast.ArrayRef) and isinstance(of, Array):
                index = self.scope.constant(self.value(path.subscript), "the index")
                return of.element, offset + index * of.element.size
            name = getattr(name, "name", name)
            if not (isinstance(of, types.Struct) and name in of.fields):
                raise CodeError("ldslint cannot find this member", extent.span, is_syntax=False)
            return of.fields[name].type, offset + of.fields[name].offset

        return ir.Literal(self.scope.dialect.types["size_t"], extent, locate(designator)[1])

    def _pointer(self, place: ir.Expr, target: Type, *, is_decay: bool = False) -> Pointer:
        """An array in a packed struct promises less than the type of its elements."""
        align = min(alignment_of(place), target.align) if is_decay else None
        return self.scope.dialect.pointer(target, *_home(place), align)


def _folded(node: ir.Expr, *operands: ir.Expr) -> ir.Expr:
    """An integer operation on literals becomes a literal."""
    for operand in operands:
        if not isinstance(operand, ir.Literal):
            return node
    value = fold(node) if isinstance(node.type, types.Integer) else None
    return node if value is None else ir.Literal(node.type, node.extent, value)


def _on_pointers(op: str, left: ir.Expr, right: ir.Expr, of: Type, extent: ir.Extent) -> ir.Expr:
    """In a sum, the pointer comes first."""
    if op in arithmetic.COMPARISONS:
        of = types.INT
    elif op == "-" and isinstance(right.type, Pointer):
        of = types.LONG
    elif op == "+" and isinstance(right.type, Pointer):
        left, right = right, left
    return ir.Binary(of, extent, op, left, right)


def _as_mask(value: ir.Expr, to: Type) -> ir.Expr:
    """`true` becomes -1 in each component of a vector."""
    if value.type is not types.BOOL or not isinstance(to, Vector):
        return value
    return ir.Unary(types.INT, value.extent, "-", ir.Convert(types.INT, value.extent, value))


def _home(expr: ir.Expr) -> tuple[Space, bool]:
    """The space that it lies in, and whether it is volatile."""
    return (expr.space, expr.volatile) if isinstance(expr, ir.Location) else (Space.PRIVATE, False)


_METHODS: dict[type, Callable[[Expressions, Any], ir.Expr]] = {
    c_ast.Constant: Expressions._constant,
    c_ast.ID: Expressions._name,
    c_ast.ArrayRef: Expressions._subscript,
    c_ast.StructRef: Expressions._member,
    c_ast.UnaryOp: Expressions._unary,
    c_ast.BinaryOp: Expressions._binary,
    c_ast.Assignment: Expressions._assignment,
    c_ast.TernaryOp: Expressions._ternary,
    c_ast.ExprList: Expressions._comma,
    c_ast.Compound: Expressions._statements,
    c_ast.Cast: Expressions._cast,
    c_ast.CompoundLiteral: Expressions._compound_literal,
    c_ast.FuncCall: Expressions._call,
}
