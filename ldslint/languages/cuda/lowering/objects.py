"""How objects come to be: from lists, by constructors, and as the closures of lambdas.

clang shows a list as it is written. So left-out braces, defaults and conversions are added here.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.lowering import places
from ldslint.languages.cuda.lowering.scope import Unsupported
from ldslint.languages.cuda.tree import Node

if TYPE_CHECKING:
    from ldslint.languages.cuda.lowering.expressions import Expressions

_Parts = Iterator[tuple[int, ir.Expr]]
_MOST_CONSTRUCTED = 64  # elements of an array
_WHOLES = ("array", "vector", "record")


def constructor_in(node: Node) -> tree.Function | None:
    function = node.target if node.kind == "call" else None
    if isinstance(function, tree.Function) and function.role == "constructor":
        return function
    return None


def _innermost(of: tree.Type) -> tree.Type:
    while of.kind == "array" and of.target:
        of = of.target
    return of


class Objects:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._scope = expressions, expressions.scope

    def check_destructor(self, of: tree.Type) -> None:
        if (record := _innermost(of).record) and record.has_destructor:
            raise Unsupported(f"the destructor of `{record.name}` is not followed")

    def initial(self, node: Node, to: tree.Type) -> ir.Expr:
        """The value of this type that the expression or the list gives."""
        if node.kind != "list":
            return self._expressions.as_type(self._expressions.lower(node), node.type, to)
        self.check_destructor(to)
        of, extent = self._scope.types.of(to), self._scope.extent(node)
        first = next(iter(node.children), None)
        is_copy = first and to.kind in ("record", "vector") and _is_same(first.type, to)
        if first and (to.kind not in _WHOLES or is_copy):
            return self.initial(first, to)
        if to.kind not in _WHOLES:
            return places.converted(places.number(0, extent), of)
        pending = deque(node.children)
        parts = list(self._parts(to, pending, 0))
        if pending:
            raise Unsupported("this list is not understood")
        return ir.Compose(of, extent, parts)

    def _parts(self, whole: tree.Type, pending: deque[Node], start: int) -> _Parts:
        if whole.record is None:
            assert whole.target is not None
            for number in range(whole.count):
                if not pending and not _needs_work(whole.target):
                    return
                yield from self._part(
                    whole.target, pending, start + number * whole.target.size, None
                )
            return
        for field in whole.record.fields:
            mine = pending
            if pending and pending[0].kind == "designated":
                mine = deque(pending.popleft().children if pending[0].target is field else ())
            if field.is_bits and mine:
                raise Unsupported("bit fields are not supported")
            is_given = bool(mine)
            yield from self._part(field.type, mine, start + field.offset, field.default)
            if whole.record.is_union and is_given:
                return

    def _part(
        self, of: tree.Type, pending: deque[Node], offset: int, default: Node | None
    ) -> _Parts:
        if not pending and default:
            yield offset, self._expressions.passed(default, of)
        elif not pending and of.record and of.record.constructor:
            yield offset, self.made(of.record.constructor, [], of, self._scope.site)
        elif not pending:
            yield from self._parts(of, pending, offset) if _needs_work(of) else ()
        elif of.kind not in _WHOLES or pending[0].kind == "list" or _converts(pending[0].type, of):
            yield offset, self._expressions.passed(pending.popleft(), of)
        elif of.record and of.record.has_constructors:
            raise Unsupported(f"a conversion to `{of.record.name}` within a list is not followed")
        else:
            yield from self._parts(of, pending, offset)

    def construct(self, node: Node) -> ir.Expr:
        function, extent = constructor_in(node), self._scope.extent(node)
        assert function is not None
        self.check_destructor(node.type)
        if function.implied == "copy":
            self.check_copy(function)
            return self.initial(node.children[0], node.type)
        if function.implied or node.type.kind == "array":
            kept = self._scope.temporary(self._scope.types.of(node.type), extent)
            zero = ir.Compose(kept.type, extent, []) if node.op == "zeroed" else None
            steps = list(self.defaults(kept, node.type))
            if zero and not steps:
                return zero
            before = ir.Block(extent, [ir.Declare(extent, kept.variable, zero), *steps])
            return ir.Then(kept.type, extent, before, kept)
        return self.made(function, node.children, node.type, extent)

    def check_copy(self, function: tree.Function) -> None:
        if function.owner and function.owner.record and function.owner.record.has_own_copy:
            raise Unsupported("how a member of this object is copied is not followed")

    def made(
        self, function: tree.Function, given: list[Node], of: tree.Type, extent: ir.Extent
    ) -> ir.Expr:
        kept = self._scope.temporary(self._scope.types.of(of), extent)
        steps = [ir.Declare(extent, kept.variable, None), self.run(function, kept, given, extent)]
        return ir.Then(kept.type, extent, ir.Block(extent, steps), kept)

    def run(
        self, function: tree.Function, place: ir.Expr, given: list[Node], extent: ir.Extent
    ) -> ir.Stmt:
        """Has a written constructor make the object in this place."""
        this = places.address(self._scope, place)
        return ir.Evaluate(extent, self._expressions.calls.call(function, this, given, extent))

    def into(self, place: ir.Expr, node: Node, of: tree.Type) -> list[ir.Stmt] | None:
        """The statements that make an object in its place; None if the node is a plain value."""
        while (
            node.kind in ("implicit", "cast")
            and node.value is None
            and _is_same(node.children[0].type, of)
        ):
            node = node.children[0]
        function = constructor_in(node)
        if function is None or function.implied == "copy" or (function.implied and node.op):
            return None
        self.check_destructor(of)
        if function.implied or of.kind == "array":
            return list(self.defaults(place, of))
        return [self.run(function, place, node.children, self._scope.extent(node))]

    def defaults(self, place: ir.Expr, of: tree.Type) -> Iterator[ir.Stmt]:
        """What happens to an object that is given no value."""
        extent = place.extent
        if not _needs_work(of):
            return
        if of.record is None:
            assert of.target is not None
            if of.count > _MOST_CONSTRUCTED:
                raise Unsupported("so long an array of objects with constructors is not followed")
            for number in range(of.count):
                start = places.decayed(self._scope, place)
                yield from self.defaults(
                    places.pointee(start, extent, places.number(number, extent)), of.target
                )
        elif of.record.constructor:
            yield self.run(of.record.constructor, place, [], extent)
        else:
            yield from self.members(place, of.record, [])

    def members(
        self, place: ir.Expr, record: tree.Record, given: list[tuple[tree.Field | None, Node]]
    ) -> Iterator[ir.Stmt]:
        """Initializes each base and member, from what is `given` or else by default."""
        unused = list(given)
        for field in record.fields:
            entry = next((each for each in given if _initializes(*each, field)), None)
            unused = [each for each in unused if each is not entry]
            node = entry[1] if entry else field.default
            if node is None and not _needs_work(field.type):
                continue
            part = places.member(place, record, [field], place.extent)
            steps = (
                self.into(part, node, field.type) if node else list(self.defaults(part, field.type))
            )
            if node and steps is None:
                value = self._expressions.passed(node, field.type)
                steps = [ir.Evaluate(value.extent, ir.Assign(part.type, value.extent, part, value))]
            yield from steps or ()
        if unused:
            raise Unsupported("this constructor's list is not understood")

    def captured_name(self, field: tree.Field) -> str:
        """clang places a capture at the first mention of what it captures."""
        return self._scope.functions.excerpt.texts[field.at]

    def closure(self, node: Node) -> ir.Expr:
        scope, extent = self._scope, self._scope.extent(node)
        if (record := node.type.record) is None:
            raise Unsupported("this lambda is not understood")
        parts = []
        texts = scope.functions.excerpt.texts
        for field in record.fields:
            name, is_listed = self.captured_name(field), field.at < texts.after(node.first)
            if field.is_object:
                value = places.address(scope, self._expressions.this(extent)[0])
            elif is_listed and texts[field.at + 1] not in (",", "]"):
                raise Unsupported("a capture with an initializer is not supported")
            elif name in scope.visible:
                value = self._expressions.named(scope.visible[name], extent)
            else:
                value = self._expressions.captured(name, extent)
            if field.type.kind == "reference":
                value = places.address(scope, value)
            parts.append((field.offset, value))
        if len({self.captured_name(field) for field in record.fields}) < len(record.fields):
            raise Unsupported("the capture of a pack is not supported")
        return ir.Compose(scope.types.of(node.type), extent, parts)


def _initializes(named: tree.Field | None, node: Node, field: tree.Field) -> bool:
    """The initializer of a base names no field, and is known by its type."""
    return named is field or (named is None and field.is_base and _is_same(node.type, field.type))


def _is_same(a: tree.Type, b: tree.Type) -> bool:
    return a.kind == b.kind and a.record is b.record and a.size == b.size


def _converts(given: tree.Type, to: tree.Type) -> bool:
    if given.record and to.record:
        return tree.path_to(given.record, to.record) is not None
    return given.kind == to.kind == "vector"


def _needs_work(of: tree.Type) -> bool:
    """Whether an object of this type that is given no value is more than left alone."""
    record = _innermost(of).record
    if record is None:
        return False
    return bool(record.constructor) or any(f.default or _needs_work(f.type) for f in record.fields)
