"""Places the items of an initializer list, with its designators and its omitted braces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pycparser import c_ast

from ldslint import ir
from ldslint.base.rounding import divide_up
from ldslint.base.source import CodeError
from ldslint.ir import types
from ldslint.ir.types import Type
from ldslint.languages.cfamily.literals import string_size

if TYPE_CHECKING:
    from ldslint.languages.opencl.expressions import Expressions


@dataclass(repr=False)
class _Cursor:
    type: Type
    offset: int
    position: int = 0

    def member(self) -> _Cursor | None:
        """A cursor at the start of the member that comes next."""
        of, at = self.type, self.position
        if isinstance(of, types.Array | types.Vector):
            fits = at < of.count or not of.count
            return _Cursor(of.element, self.offset + at * of.element.size) if fits else None
        if isinstance(of, types.Struct):
            fields = list(of.fields.values())
            fits = at < len(fields)
            return _Cursor(fields[at].type, self.offset + fields[at].offset) if fits else None
        return _Cursor(of, self.offset) if at == 0 else None

    def advance(self, count: int = 1) -> None:
        at, self.position = self.position, self.position + count
        if isinstance(self.type, types.Struct):
            # Only one member of a union takes a value, be the union named or anonymous.
            filled, *rest = list(self.type.fields.values())[at:]
            for field in rest:
                is_rival = field.is_alternative and not filled.is_alternative
                if not is_rival and field.offset >= filled.offset + filled.type.size:
                    break
                self.position += 1


def initializer(lower: Expressions, node: Any, of: Type) -> ir.Expr:
    """The value that `node` gives an object. For an array with no size, its type has one."""
    if not isinstance(node, c_ast.InitList):
        value = lower.value(node)
        return lower.convert(value, _filled_by_string(of, value) or of)
    parts: list[tuple[int, ir.Expr]] = []
    _fill(lower, node, _Cursor(of, 0), parts)
    if isinstance(of, types.Array) and not of.count and of.element.size:
        end = max((offset + value.type.size for offset, value in parts), default=0)
        of = types.Array(of.element, divide_up(end, of.element.size))
    if isinstance(of, types.Integer | types.Real | types.Pointer):
        zero = ir.Literal(types.INT, lower.scope.at(node), 0)
        return parts[0][1] if parts else lower.convert(zero, of)
    return ir.Compose(of, lower.scope.at(node), parts)


def _fill(lower: Expressions, node: Any, whole: _Cursor, parts: list[tuple[int, ir.Expr]]) -> None:
    path, is_designated = [whole], False
    for entry in node.exprs:
        item = entry
        if isinstance(entry, c_ast.NamedInitializer):
            path, item = _designated(lower, whole, entry.name), entry.expr
            is_designated = True
        while len(path) > 1 and path[-1].member() is None:
            path.pop()
            path[-1].advance()
        member = path[-1].member()
        if member is None and isinstance(whole.type, types.Integer | types.Real):
            # Such as the braces of an anonymous struct, whose members count as the outer one's.
            message = "ldslint cannot tell which members these braces fill"
            raise CodeError(message, lower.scope.at(node).span, is_syntax=False)
        if member is None:
            continue
        if isinstance(item, c_ast.InitList):
            if is_designated:  # Braces fill the whole member, whatever it was given before.
                own = range(member.offset, member.offset + member.type.size)
                parts[:] = (part for part in parts if part[0] not in own)
            if not item.exprs:  # It is all zero, but counts towards an array's length.
                parts.append((member.offset, initializer(lower, item, member.type)))
            _fill(lower, item, member, parts)
            path[-1].advance()
            continue
        value = lower.value(item)
        while _holds_more(member.type, value.type) and (inner := member.member()):
            path.append(member)
            member = inner
        if characters := _filled_by_string(path[-1].type, value):
            parts.append((path[-1].offset, lower.convert(value, characters)))
            path[-1].advance(characters.count)
        elif isinstance(path[-1].type, types.Vector) and isinstance(value.type, types.Vector):
            parts.append((member.offset, value))
            path[-1].advance(value.type.count)
        else:
            parts.append((member.offset, lower.convert(value, member.type)))
            path[-1].advance()


def _filled_by_string(of: Type, value: ir.Expr) -> types.Array | None:
    """The array with its size, if it is one of characters and the value is a string."""
    text = str(value.value) if isinstance(value, ir.Literal) else ""
    if text.startswith('"') and isinstance(of, types.Array):
        if not isinstance(of.element, types.Pointer):
            return types.Array(of.element, of.count or string_size(text))
    return None


def _holds_more(member: Type, value: Type) -> bool:
    return isinstance(member, types.Struct | types.Array) and member is not value


def _designated(lower: Expressions, whole: _Cursor, designators: list[Any]) -> list[_Cursor]:
    path = [whole]
    for number, designator in enumerate(designators):
        if number and (member := path[-1].member()):
            path.append(member)
        cursor = path[-1]
        if isinstance(designator, c_ast.ArrayDesignator):
            cursor.position = lower.scope.constant(lower.value(designator.expr), "the index")
        elif isinstance(cursor.type, types.Struct) and designator.name in cursor.type.fields:
            cursor.position = list(cursor.type.fields).index(designator.name)
    return path
