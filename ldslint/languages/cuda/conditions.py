"""Reads the expression of an `assume` line, which speaks of a kernel's arguments and sizes."""

from __future__ import annotations

from contextlib import suppress

from ldslint import ir
from ldslint.base.source import CodeError
from ldslint.ir import arithmetic, types
from ldslint.ir.intrinsics import AskAlong, Axial
from ldslint.languages.cfamily.conditions import PRECEDENCE
from ldslint.languages.cfamily.literals import integer_literal
from ldslint.languages.cfamily.tokens import TokenExtent, is_name, tokenize
from ldslint.languages.cuda.lowering import places
from ldslint.languages.cuda.lowering.scope import Unsupported, name_of

_SIZES: dict[str, Axial] = {"blockDim": "local_size", "gridDim": "num_groups"}


def read_condition(text: str, function: ir.Function) -> ir.Expr:
    """A name that is no parameter becomes `Undefined`. Raises `CodeError`."""
    reader = _Reader(text, function)
    with suppress(IndexError, ValueError, Unsupported, RecursionError):
        expr = reader.operand()
        if not reader.pending:
            return expr
    raise CodeError("this is no expression", reader.extent.span)


class _Reader:
    def __init__(self, text: str, function: ir.Function) -> None:
        tokens = tokenize(f"({text}\n)")
        self.extent = TokenExtent(tokens, 0, len(tokens) - 1)
        self.pending = [token.text for token in reversed(tokens)]
        self._parameters = {each.name: each for each in function.parameters}

    def _accept(self, text: str) -> bool:
        return self.pending[-1:] == [text] and bool(self.pending.pop())

    def _until(self, close: str) -> ir.Expr:
        expr = self._binary(0)
        if self._accept("?"):
            yes, no = self._until(":"), self._binary(0)
            expr = ir.Choose(yes.type, self.extent, expr, yes, places.converted(no, yes.type))
        if not self._accept(close):
            raise ValueError(close)
        return expr

    def _binary(self, lowest: int) -> ir.Expr:
        left = self.operand()
        while PRECEDENCE.get(self.pending[-1], -1) >= lowest:
            op = self.pending.pop()
            left = places.binary(op, left, self._binary(PRECEDENCE[op] + 1), self.extent)
        return left

    def operand(self) -> ir.Expr:
        text, extent = self.pending.pop(), self.extent
        if text == "(":
            return self._until(")")
        if text in arithmetic.UNARY:
            inner = self.operand()
            return ir.Unary(types.INT if text == "!" else inner.type, extent, text, inner)
        if literal := integer_literal(text):
            return places.number(literal[0], extent, literal[1])
        if text in _SIZES and self._accept("."):
            axis = places.number("xyz".index(self.pending.pop()), extent)
            return ir.Builtin(types.UINT, extent, text, AskAlong(_SIZES[text]), [axis])
        if not is_name(text):
            raise ValueError(text)
        parameter = self._parameters.get(text)
        return self._parts(
            name_of(parameter, extent) if parameter else ir.Undefined(types.INT, extent, text)
        )

    def _parts(self, whole: ir.Expr) -> ir.Expr:
        extent, of = self.extent, whole.type
        if self._accept("."):
            name = self.pending.pop()
            if not isinstance(of, types.Struct) or name not in of.fields:
                return self._parts(ir.Undefined(types.INT, extent, name))
            field = of.fields[name]
            return self._parts(
                ir.Member(field.type, extent, types.Space.PRIVATE, False, whole, name, field.offset)
            )
        if isinstance(of, types.Array) and self._accept("["):
            start = ir.AddressOf(types.Pointer(of.element, types.Space.PRIVATE), extent, whole)
            return self._parts(places.pointee(start, extent, self._until("]")))
        return whole
