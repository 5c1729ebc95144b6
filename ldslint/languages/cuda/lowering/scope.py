"""What is known while one function is lowered: its variables, its object, and its place."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.base.source import CodeError
from ldslint.ir import types
from ldslint.ir.intrinsics import Unmodelled
from ldslint.ir.types import Space, Type
from ldslint.languages.cfamily.tokens import TokenExtent
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.changes import changes_in
from ldslint.languages.cuda.lowering.types import pointer_to

if TYPE_CHECKING:
    from ldslint.languages.cuda.lowering.functions import Functions

_JUMPS = frozenset(("return", "goto", "break", "continue", "case", "default"))


class Unsupported(Exception):
    """A construct that has no IR. The statement around it becomes a gap."""


def name_of(variable: ir.Variable, extent: ir.Extent) -> ir.Name:
    return ir.Name(variable.type, extent, variable.space, variable.volatile, variable)


class Scope:
    def __init__(self, functions: Functions, site: TokenExtent, caller: str | None = None) -> None:
        """`site` stands for whatever has no tokens. `caller` is what the user called there."""
        self.functions, self.types = functions, functions.types
        self.site, self.caller = site, caller
        self.variables: dict[tree.Variable, ir.Variable] = {}
        self.visible: ChainMap[str, tree.Variable] = ChainMap()
        self.temporaries: list[ir.Variable] = []  # of the innermost block
        self.this: ir.Variable | None = None
        self.owner: tree.Record | None = None

    def extent(self, node: tree.Node) -> TokenExtent:
        if node.first == tree.IN_PRELUDE:
            return self.site
        self.site = self.functions.excerpt.extent(node.first, node.last)
        return self.site

    def at(self, token: int) -> TokenExtent:
        is_written = token != tree.IN_PRELUDE
        return self.functions.excerpt.extent(token, token) if is_written else self.site

    @contextmanager
    def nested(self) -> Iterator[list[ir.Variable]]:
        outer = self.visible, self.temporaries
        self.visible, self.temporaries = self.visible.new_child(), []
        try:
            yield self.temporaries
        finally:
            self.visible, self.temporaries = outer

    def declare(self, given: tree.Variable) -> ir.Variable:
        self.visible[given.name] = given
        if given.storage != "automatic":
            return self.functions.in_memory(given, self.site)
        variable = ir.Variable(
            given.name, self.types.of(given.type), Space.PRIVATE, self.at(given.at)
        )
        variable.is_const = given.type.is_const or given.type.kind == "reference"
        self.variables[given] = variable
        return variable

    def temporary(self, of: Type, extent: ir.Extent) -> ir.Name:
        self.temporaries.append(ir.Variable("temporary", of, Space.PRIVATE, extent))
        return name_of(self.temporaries[-1], extent)

    def gap(self, node: tree.Node, reason: str, of: Type = types.VOID) -> ir.Expr:
        """Text that is not understood. It is handed each variable that it names."""
        extent, texts = self.extent(node), self.functions.excerpt.texts
        words = texts.all[node.first : node.last + 1] if node.first != tree.IN_PRELUDE else []
        if not _JUMPS.isdisjoint(words) and "lambda" not in (each.kind for each in node.walk()):
            raise CodeError(reason, extent.span, is_syntax=False)
        changed = changes_in(texts, node.first, node.last + 1, ()) if words else {}
        named = [self.visible[w] for w in dict.fromkeys(words or self.visible) if w in self.visible]
        handed: list[ir.Expr] = [name_of(self.this, extent)] if self.this else []
        for given in named:
            name = name_of(self.variables.get(given) or self.declare(given), extent)
            is_fixed = name.variable.is_const or (words and given.name not in changed)
            is_scalar = given.type.kind not in ("array", "record")
            if name.space is Space.PRIVATE and is_fixed and is_scalar:
                handed.append(name)
            else:
                handed.append(ir.AddressOf(pointer_to(name.type, name.space), extent, name))
        return ir.Builtin(of, extent, "unknown", Unmodelled(reason), handed)
