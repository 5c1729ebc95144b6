"""A function's typed body, indexed so that a value can be followed to its uses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ldslint import ir
from ldslint.base.source import CodeError
from ldslint.ir import intrinsics
from ldslint.ir.tree import Node, children, walk
from ldslint.ir.types import Pointer, Space
from ldslint.languages.cfamily.edits.refusal import Refusal
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.program import TokenProgram
from ldslint.languages.cfamily.tokens import extent_of, is_name


class Body:
    def __init__(self, program: TokenProgram, chunk: Chunk) -> None:
        self.chunk = chunk
        try:
            self.function = program.function(chunk)
            self.nodes = list(walk(self.function.body))
        except CodeError as fault:
            raise Refusal("a function that may use it cannot be read", fault.span) from None
        self.parent = {child: node for node in self.nodes for child in children(node)}
        self.names: dict[ir.Variable, list[ir.Name]] = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ir.Name):
                self.names[node.variable].append(node)
        declared = [node.variable for node in self.nodes if isinstance(node, ir.Declare)]
        self.variables = [*self.function.parameters, *declared]

    def is_constant(self, variable: ir.Variable, within: ir.Block | None = None) -> bool:
        """Whether it keeps its value throughout the block, or throughout the function."""
        for name in self.names[variable]:
            place = self.outermost_part(name)
            user = self.parent[place]
            is_assigned = isinstance(user, ir.Assign) and user.target is place
            if isinstance(user, ir.AddressOf):
                return False
            if is_assigned and (within is None or within in self._blocks_around(user)):
                return False
        return True

    def comes_first(self, assignment: ir.Assign) -> bool:
        """Whether every other mention of its target, a variable, comes after it."""
        target, statement = assignment.target, self.parent[assignment]
        if not isinstance(target, ir.Name) or not isinstance(statement, ir.Evaluate):
            return False
        block = self.parent[statement]
        others = [name for name in self.names[target.variable] if name is not target]
        return target.space is Space.PRIVATE and all(
            extent_of(name).first > extent_of(assignment).last
            and any(each is block for each in self._blocks_around(name))
            for name in others
        )

    def may_change(self, name: ir.Name) -> bool:
        user = self.parent[name]
        is_assigned = isinstance(user, ir.Assign) and user.target is name
        return is_assigned or isinstance(user, ir.AddressOf)

    def _blocks_around(self, node: Node) -> Iterator[ir.Block]:
        while node in self.parent:
            node = self.parent[node]
            if isinstance(node, ir.Block):
                yield node

    def outermost_part(self, place: ir.Expr) -> ir.Expr:
        """`a.b.x`, given `a`."""
        while (
            isinstance(user := self.parent[place], ir.Member | ir.Components) and user.base is place
        ):
            place = user
        return place

    def is_stable(self, expr: ir.Expr) -> bool:
        """Whether its text has the same value in any later statement of its block."""
        if not is_pure(expr):
            return False
        block = next(self._blocks_around(expr))
        for node in walk(expr):
            if isinstance(node, ir.Deref | ir.Call):
                return False
            if isinstance(node, ir.Literal) and self._may_shadow_enumerator(node):
                return False
            if isinstance(node, ir.Name):
                variable = node.variable
                is_shadowed = any(v.name == variable.name for v in self.variables if v != variable)
                is_own = variable.space is Space.PRIVATE or variable.is_const
                if is_shadowed or not is_own or not self.is_constant(variable, block):
                    return False
        return True

    def _may_shadow_enumerator(self, constant: ir.Literal) -> bool:
        names = {token.text for token in extent_of(constant).tokens if is_name(token.text)}
        is_variable = any(variable.name in names for variable in self.variables)
        return is_variable or (bool(names) and "enum" in self.chunk.texts)


def is_pure(expr: ir.Expr) -> bool:
    """Whether evaluating it twice is as good as once."""
    return not any(isinstance(node, ir.Assign) or _has_effect(node, ()) for node in walk(expr))


def _has_effect(node: Node, callers: tuple[ir.Function, ...]) -> bool:
    """Whether the node does more than yield a value. The caller looks for assignments."""
    if isinstance(node, ir.Builtin):
        return not intrinsics.is_pure(node.meaning)
    if isinstance(node, ir.Call):
        return node.function in callers or _function_has_effect(node.function, callers)
    return isinstance(node, ir.Location) and node.volatile


def _function_has_effect(function: ir.Function, callers: tuple[ir.Function, ...]) -> bool:
    if any(isinstance(parameter.type, Pointer) for parameter in function.parameters):
        return True
    try:
        nodes = list(walk(function.body))
    except CodeError:
        return True
    targets = (node.target for node in nodes if isinstance(node, ir.Assign))
    if not all(isinstance(t, ir.Location) and t.space is Space.PRIVATE for t in targets):
        return True
    return any(_has_effect(node, (*callers, function)) for node in nodes)


def reads_local(expr: ir.Expr) -> bool:
    spaces = (node.space for node in walk(expr) if isinstance(node, ir.Location))
    return any(space in (Space.LOCAL, Space.GENERIC) for space in spaces)


def stays_in_element(place: ir.Expr, body: Body) -> bool:
    """Whether no pointer to a part of this object gets away."""
    while True:
        user = body.parent[place := body.outermost_part(place)]
        if not isinstance(user, ir.AddressOf):
            return True
        taker = body.parent[user]
        while isinstance(taker, ir.Convert):
            taker = body.parent[taker]
        if isinstance(taker, ir.Builtin):
            return touches_one_element(taker)
        if not decays(user) or not isinstance(taker, ir.Deref) or taker.pointer is not user:
            return False
        place = taker


def touches_one_element(call: ir.Builtin) -> bool:
    if isinstance(call.meaning, intrinsics.Compute):
        return call.meaning.has_second_result
    return isinstance(call.meaning, intrinsics.Atomic | intrinsics.Initialize)


def decays(address: ir.AddressOf) -> bool:
    assert isinstance(address.type, Pointer)
    return address.type.target != address.operand.type
