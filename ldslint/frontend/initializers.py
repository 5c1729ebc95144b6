"""Places the items of an initializer list, with its designators and its omitted braces."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pycparser import c_ast

from ldslint.frontend import ir, types
from ldslint.frontend.tokens import SourceFault
from ldslint.frontend.types import Type

if TYPE_CHECKING:
    from ldslint.frontend.expressions import Expressions

_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]+|[0-7]{1,3}|.)")


@dataclass
class _Cursor:
    type: Type
    offset: int
    position: int = 0

    def member(self) -> tuple[Type, int] | None:
        """The type and offset of the member that comes next."""
        of, at = self.type, self.position
        if isinstance(of, types.Array | types.Vector):
            fits = at < of.count or not of.count
            return (of.element, self.offset + at * of.element.size) if fits else None
        if isinstance(of, types.Struct):
            fields = list(of.fields.values())
            return (fields[at].type, self.offset + fields[at].offset) if at < len(fields) else None
        return (of, self.offset) if at == 0 else None

    def advance(self, count: int = 1) -> None:
        filled = self.member()
        self.position += count
        if filled and isinstance(self.type, types.Struct):
            # Only the first member of a union takes a value, be the union named or anonymous.
            while (following := self.member()) and following[1] < filled[1] + filled[0].size:
                self.position += 1


def initializer(lower: Expressions, node: Any, of: Type) -> ir.Expr:
    """The value that `node` gives an object. For an array with no size, its type has one."""
    if not isinstance(node, c_ast.InitList):
        value = lower.value(node)
        if isinstance(of, types.Array) and isinstance(value, ir.Literal):
            of = types.Array(of.element, of.count or _string_size(str(value.value)))
        return lower.convert(value, of)
    parts: list[tuple[int, ir.Expr]] = []
    _fill(lower, node, _Cursor(of, 0), parts)
    if isinstance(of, types.Array) and not of.count and of.element.size:
        end = max((offset + value.type.size for offset, value in parts), default=0)
        of = types.Array(of.element, -(-end // of.element.size))
    if isinstance(of, types.Integer | types.Real | types.Pointer) and parts:
        return parts[0][1]
    return ir.Compose(of, lower.scope.at(node), parts)


def _string_size(spelled: str) -> int:
    return 1 + sum(len(_ESCAPE.sub("?", piece).encode()) for piece in _STRING.findall(spelled))


def _fill(lower: Expressions, node: Any, whole: _Cursor, parts: list[tuple[int, ir.Expr]]) -> None:
    path = [whole]
    for entry in node.exprs:
        item = entry
        if isinstance(entry, c_ast.NamedInitializer):
            path, item = _designated(lower, whole, entry.name), entry.expr
        while len(path) > 1 and path[-1].member() is None:
            path.pop()
            path[-1].advance()
        member = path[-1].member()
        if member is None and isinstance(whole.type, types.Integer | types.Real):
            # Such as the braces of an anonymous struct, whose members count as the outer one's.
            message = "ldslint cannot tell which members these braces fill"
            raise SourceFault(message, lower.scope.at(node).span, is_syntax=False)
        if member is None:
            continue
        if isinstance(item, c_ast.InitList):
            _fill(lower, item, _Cursor(*member), parts)
            path[-1].advance()
            continue
        value = lower.value(item)
        while _holds_more(member[0], value.type) and (inner := _Cursor(*member).member()):
            path.append(_Cursor(*member))
            member = inner
        if isinstance(path[-1].type, types.Vector) and isinstance(value.type, types.Vector):
            parts.append((member[1], value))
            path[-1].advance(value.type.count)
        else:
            parts.append((member[1], lower.convert(value, member[0])))
            path[-1].advance()


def _holds_more(member: Type, value: Type) -> bool:
    is_struct = isinstance(member, types.Struct) and not isinstance(value, types.Struct)
    return is_struct or isinstance(member, types.Array)


def _designated(lower: Expressions, whole: _Cursor, designators: list[Any]) -> list[_Cursor]:
    path = [whole]
    for number, designator in enumerate(designators):
        if number and (member := path[-1].member()):
            path.append(_Cursor(*member))
        cursor = path[-1]
        if isinstance(designator, c_ast.ArrayDesignator):
            cursor.position = lower.scope.constant(lower.value(designator.expr), "the index")
        elif isinstance(cursor.type, types.Struct) and designator.name in cursor.type.fields:
            cursor.position = list(cursor.type.fields).index(designator.name)
    return path
