"""Turns calls into IR: of the program's functions, of the prelude's, and of clang's own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.ir.intrinsics import Unmodelled
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.lowering import places
from ldslint.languages.cuda.lowering.meanings import built_in
from ldslint.languages.cuda.lowering.objects import constructor_in
from ldslint.languages.cuda.lowering.scope import Unsupported
from ldslint.languages.cuda.tree import Node

if TYPE_CHECKING:
    from ldslint.languages.cuda.lowering.expressions import Expressions

_WIDEST_SCALAR = 8


class Calls:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._scope = expressions, expressions.scope

    def lower(self, node: Node) -> ir.Expr:
        expressions, scope, function = self._expressions, self._scope, node.target
        if constructor_in(node):
            return expressions.objects.construct(node)
        if not isinstance(function, tree.Function) or function.is_virtual:
            raise Unsupported("which function this calls is not known")
        if function.implied == "copy" and function.owner:
            expressions.objects.check_copy(function)
            target = self._object(node, function)
            value = expressions.objects.initial(node.children[0], function.owner)
            return expressions.assigned(target, value, node)
        expressions.objects.check_destructor(function.result)
        is_method = function.role == "method"
        if meaning := scope.functions.meaning_of(function):
            return self._built_in(node, function, meaning)
        this = places.address(scope, self._object(node, function)) if is_method else None
        call = self.call(function, this, node.children, scope.extent(node))
        return places.pointee(call, call.extent) if function.result.kind == "reference" else call

    def _object(self, node: Node, function: tree.Function) -> ir.Expr:
        place, record = self._expressions.object_of(node.receiver, self._scope.extent(node))
        wanted = function.owner.record if function.owner else None
        if wanted is None or (path := tree.path_to(record, wanted)) is None:
            raise Unsupported("the type of this object is not known")
        return places.member(place, record, path, place.extent)

    def _arguments(self, function: tree.Function, given: list[Node]) -> list[ir.Expr]:
        expressions = self._expressions
        listed = zip(given, function.parameters, strict=False)
        arguments = [expressions.passed(node, parameter.type) for node, parameter in listed]
        return arguments + list(map(expressions.value, given[len(arguments) :]))

    def call(
        self, function: tree.Function, this: ir.Expr | None, given: list[Node], extent: ir.Extent
    ) -> ir.Expr:
        scope, given = self._scope, given or function.defaults
        arguments = [*filter(None, [this]), *self._arguments(function, given)]
        if function.body is None or len(given) != len(function.parameters):
            reason = f"`{function.name}` has no body that ldslint can read, and may hide a barrier"
            of = scope.types.of(function.result)
            return ir.Builtin(of, extent, function.name, Unmodelled(reason), arguments)
        lowered = scope.functions.function(function, extent, scope.caller)
        return ir.Call(lowered.result.type, extent, lowered, arguments)

    def _built_in(self, node: Node, function: tree.Function, meaning: str) -> ir.Expr:
        scope = self._scope
        if meaning == "undefined":  # It may be a macro, or take its arguments by reference.
            arguments = list(map(self._expressions.value, node.children))
            objects = [each for each in arguments if isinstance(each, ir.Location)]
            arguments += [places.address(scope, o) for o in objects if o.type.size > _WIDEST_SCALAR]
        elif meaning == "barrier group" and all(map(_is_inert, [node.receiver, *node.children])):
            arguments = []
        elif node.receiver and not _is_inert(node.receiver):
            raise Unsupported("the object of this call is not followed")
        else:
            arguments = self._arguments(function, node.children)
        name, of = scope.caller or function.name, scope.types.of(node.type)
        return built_in(meaning, name, of, scope.extent(node), arguments)


def _is_inert(node: Node | None) -> bool:
    """Whether it only names a group, so that nothing is lost if it is not evaluated."""
    parts = node.walk() if node else ()
    calls = (each for each in parts if each.kind in ("call", "update", "binary", "unary"))
    return all(
        isinstance(each.target, tree.Function)
        and (each.target.at == tree.IN_PRELUDE or each.target.implied)
        for each in calls
    )
