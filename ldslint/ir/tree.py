"""Walks over the typed program."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

from ldslint import ir
from ldslint.base.source import CodeError
from ldslint.ir.types import Pointer, Type

Node: TypeAlias = ir.Expr | ir.Stmt


def operands(node: ir.Expr) -> list[ir.Expr]:
    match node:
        case ir.Compose():
            return [part for _, part in node.parts]
        case ir.Call() | ir.Builtin():
            return node.arguments
    return [field for field in vars(node).values() if isinstance(field, ir.Expr)]


def children(node: Node) -> list[Node]:
    match node:
        case ir.Name() | ir.Literal():  # most nodes, so they are tried first
            return []
        case ir.Binary():
            return [node.left, node.right]
        case ir.Block():
            return [*node.body]
        case ir.If():
            return [node.test, node.then, node.otherwise]
        case ir.Loop():
            return [node.body]
        case ir.Evaluate():
            return [node.expr]
        case ir.Declare():
            return [node.initial] if node.initial else []
        case ir.Then():
            return [node.before, node.value]
    return [*operands(node)] if isinstance(node, ir.Expr) else []


def walk(root: Node) -> Iterator[Node]:
    """The node and all below it, in the order of the source. It enters no call."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(children(node))


def expressions_in(root: Node) -> Iterator[ir.Expr]:
    return (node for node in walk(root) if isinstance(node, ir.Expr))


def functions_from(kernel: ir.Function) -> list[ir.Function]:
    """It, and all that it calls, as far as their bodies can be read."""
    pending, readable = [kernel], []
    for function in pending:
        with suppress(CodeError):
            for expr in expressions_in(function.body):
                if isinstance(expr, ir.Call) and expr.function not in pending:
                    pending.append(expr.function)
            readable.append(function)
    return readable


def as_written(expr: ir.Expr) -> ir.Expr:
    """Without the conversions that the language adds."""
    while isinstance(expr, ir.Convert) and expr.extent is expr.operand.extent:
        expr = expr.operand
    return expr


def literal_of(expr: ir.Expr) -> int | None:
    expr = as_written(expr)
    return expr.value if isinstance(expr, ir.Literal) and isinstance(expr.value, int) else None


def alignment_of(place: ir.Expr) -> int:
    """What a compiler may take the address of this place to be a multiple of."""
    match place:
        case ir.Name():
            return place.variable.align or place.type.align
        case ir.Deref():
            return promised_by(place.pointer.type)
        case ir.Member(align=int(align)):
            return min(align, alignment_of(place.base))
    return place.type.align


def promised_by(pointer: Type) -> int:
    """The alignment of what it points to."""
    return (pointer.target_align or pointer.target.align) if isinstance(pointer, Pointer) else 1
