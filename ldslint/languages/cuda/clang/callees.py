"""Finds out which function a call through a `constexpr` pointer means.

Templates often pick a helper in that way. libclang evaluates only numbers, so the evaluator that
follows the host's code does it.
"""

from __future__ import annotations

from ldslint.languages.cuda import tree
from ldslint.languages.cuda.clang.bodies import Bodies
from ldslint.languages.cuda.clang.host import Host
from ldslint.languages.cuda.pieces import Texts
from ldslint.languages.cuda.tree import Function, Node, Variable


class Callees:
    def __init__(self, bodies: Bodies, texts: Texts) -> None:
        self._bodies, self._texts = bodies, texts
        self._evaluator = Host(bodies, texts, (), range(len(texts.all)))  # It enters any function.
        self._known: dict[Variable, Function] = {}
        self._done: set[Function] = set()

    def filled(self, function: Function) -> Function:
        """With its body, in which such calls name their function."""
        if function not in self._done:
            self._done.add(function)
            nodes = list(tree.nodes_of(self._bodies.filled(function)))
            for node in nodes:
                if node.kind == "declare" and isinstance(node.target, Variable) and node.children:
                    if self._is_constant(node.target) and (found := self._value(node.children[0])):
                        self._known[node.target], node.children = found, []
            for node in nodes:
                if node.kind == "call" and node.target is None and node.receiver:
                    if found := self._named_by(node.receiver):
                        node.target, node.receiver = found, None
        return function

    def _is_constant(self, variable: Variable) -> bool:
        target = variable.type.target
        if target is None or target.kind != "function" or variable.at == tree.IN_PRELUDE:
            return False
        start, _ = self._texts.statement_around(variable.at)
        return "constexpr" in self._texts.all[start : variable.at]

    def _value(self, node: Node) -> Function | None:
        found = self._evaluator.value(node)
        return found if isinstance(found, Function) and not found.is_kernel else None

    def _named_by(self, node: Node) -> Function | None:
        while node.kind in ("implicit", "parentheses") or node.op == "*":
            if len(node.children) != 1:
                return None
            node = node.children[0]
        if node.kind != "name" or not isinstance(node.target, Variable):
            return None
        if node.target.storage == "automatic":
            return self._known.get(node.target)
        return self._value(node) if self._is_constant(node.target) else None
