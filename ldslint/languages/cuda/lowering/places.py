"""Builds the IR of places, addresses and conversions, which C++ leaves unspoken."""

from __future__ import annotations

from dataclasses import replace

from ldslint import ir
from ldslint.ir import arithmetic, types
from ldslint.ir.folding import fold
from ldslint.ir.tree import alignment_of
from ldslint.ir.types import Array, Pointer, Space, Struct, Type
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.lowering.scope import Scope, Unsupported
from ldslint.languages.cuda.lowering.types import name_of, pointer_to


def home_of(expr: ir.Expr) -> tuple[Space, bool]:
    """The space that it lies in, and whether it is volatile."""
    return (expr.space, expr.volatile) if isinstance(expr, ir.Location) else (Space.PRIVATE, False)


def pointee(pointer: ir.Expr, extent: ir.Extent, index: ir.Expr | None = None) -> ir.Expr:
    of = pointer.type
    if not isinstance(of, Pointer):
        raise Unsupported("this is no pointer that ldslint can follow")
    return ir.Deref(of.target, extent, of.space, of.volatile, pointer, index)


def member(
    base: ir.Expr, record: tree.Record, path: list[tree.Field], extent: ir.Extent
) -> ir.Expr:
    """A member that is a reference stays a pointer."""
    for field in path:
        if field.is_bits or not isinstance(base.type, Struct):
            raise Unsupported("bit fields and virtual bases are not supported")
        name, of, offset, align, is_volatile, _ = base.type.fields[name_of(record, field)]
        space, volatile = home_of(base)
        base = ir.Member(
            of, extent, space, volatile or is_volatile, base, name, offset, align=align
        )
        record = field.type.record or record
    return base


def is_place(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Member):
        return is_place(expr.base)
    if isinstance(expr, ir.Choose):
        return is_place(expr.if_true) and is_place(expr.if_false)
    return is_place(expr.value) if isinstance(expr, ir.Then) else isinstance(expr, ir.Location)


def as_location(scope: Scope, expr: ir.Expr) -> ir.Expr:
    """A value is put in a temporary."""
    is_plain = not _lies_in_value(expr)
    return expr if is_plain else pointee(address(scope, expr), expr.extent)


def _lies_in_value(expr: ir.Expr) -> bool:
    """Whether it is, or is a member of, something other than a place: a call or a choice, say."""
    while isinstance(expr, ir.Member):
        expr = expr.base
    return not isinstance(expr, ir.Location)


def address(scope: Scope, expr: ir.Expr, extent: ir.Extent | None = None) -> ir.Expr:
    """Of a place, or of a temporary that holds the value."""
    extent = extent or expr.extent
    space, volatile = home_of(expr)
    of = Pointer(expr.type, space, volatile)
    match expr:
        case ir.Deref(index=None) if extent is expr.extent:
            return expr.pointer
        case ir.Member() if _lies_in_value(expr):
            return address(
                scope, replace(expr, base=as_location(scope, expr.base), space=Space.GENERIC)
            )
        case ir.Location():
            return ir.AddressOf(of, extent, expr)
        case ir.Then():
            inner = address(scope, expr.value)
            return ir.Then(inner.type, extent, expr.before, inner)
        case ir.Choose() if is_place(expr):
            sides = (address(scope, side) for side in (expr.if_true, expr.if_false))
            return ir.Choose(pointer_to(expr.type), extent, expr.test, *sides)
        case ir.Assign(yields_old=False):
            return _address_of_target(scope, expr)
    kept = scope.temporary(expr.type, extent)
    return ir.Then(
        of, extent, ir.Declare(extent, kept.variable, expr), ir.AddressOf(of, extent, kept)
    )


def _address_of_target(scope: Scope, assign: ir.Assign) -> ir.Expr:
    """In C++ an assignment yields the place that it wrote."""
    extent, target = assign.extent, address(scope, assign.target)
    kept = scope.temporary(target.type, extent)
    write = ir.Evaluate(extent, replace(assign, target=pointee(kept, assign.target.extent)))
    steps = ir.Block(extent, [ir.Declare(extent, kept.variable, target), write])
    return ir.Then(kept.type, extent, steps, kept)


def decayed(scope: Scope, expr: ir.Expr) -> ir.Expr:
    if not isinstance(array := expr.type, Array):
        return expr
    place = as_location(scope, expr)
    align = min(alignment_of(place), array.element.align)
    return ir.AddressOf(Pointer(array.element, *home_of(place), 8, align), expr.extent, place)


def converted(expr: ir.Expr, to: Type, extent: ir.Extent | None = None) -> ir.Expr:
    """Between scalars. `extent` is that of a cast, if one is written."""
    if expr.type == to and extent is None:
        return expr
    if isinstance(expr.type, Struct | Array) or isinstance(to, Struct | Array):
        if expr.type != to and to is not types.VOID:
            raise Unsupported("this conversion is not supported")
        return expr
    return folded(ir.Convert(to, extent or expr.extent, expr), expr)


def folded(node: ir.Expr, *operands: ir.Expr) -> ir.Expr:
    are_literal = all(isinstance(operand, ir.Literal) for operand in operands)
    value = fold(node) if are_literal and isinstance(node.type, types.Integer) else None
    return node if value is None else ir.Literal(node.type, node.extent, value)


def binary(op: str, left: ir.Expr, right: ir.Expr, extent: ir.Extent) -> ir.Expr:
    if op in arithmetic.LOGICAL:
        return ir.Binary(types.INT, extent, op, left, right)
    common = types.common_type(left.type, right.type)
    if isinstance(common, Pointer):
        if op == "+" and isinstance(right.type, Pointer):
            left, right = right, left
        is_distance = op == "-" and isinstance(right.type, Pointer)
        of: Type = (
            types.INT if op in arithmetic.COMPARISONS else types.LONG if is_distance else common
        )
        return ir.Binary(of, extent, op, left, right)
    if op in arithmetic.SHIFTS and not isinstance(common, types.Vector):
        common = types.promoted(left.type)
    else:
        right = converted(right, common)
    of = types.truth_type(common) if op in arithmetic.TRUTHS else common
    return ir.Binary(of, extent, op, converted(left, common), right)


def number(value: int, extent: ir.Extent, of: Type = types.INT) -> ir.Literal:
    return ir.Literal(of, extent, value)
