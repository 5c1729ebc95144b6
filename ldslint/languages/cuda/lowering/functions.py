"""The IR of one kernel and of all that it calls, each function lowered when it is first entered."""

from __future__ import annotations

import re
from functools import partial
from typing import NamedTuple

from ldslint import ir
from ldslint.base import limits
from ldslint.base.source import CodeError
from ldslint.ir.types import Space
from ldslint.languages.cfamily.tokens import TokenExtent
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.dialect import Dialect
from ldslint.languages.cuda.excerpt import Excerpt
from ldslint.languages.cuda.lowering.expressions import Expressions
from ldslint.languages.cuda.lowering.meanings import GROUP_WORDS
from ldslint.languages.cuda.lowering.scope import Scope, Unsupported
from ldslint.languages.cuda.lowering.statements import Statements
from ldslint.languages.cuda.lowering.types import Types, pointer_to

_ALIGNMENT = re.compile(r"(?:__align__|aligned|alignas) \( (\d+ \))?")
_WIDEST = 16


class Summary(NamedTuple):
    """Of a function together with all that it may call."""

    weight: int
    uses_group: bool  # shared memory or a barrier
    is_unclear: bool  # something in it is not known to be harmless
    has_assembly: bool


class Functions:
    def __init__(self, excerpt: Excerpt, dialect: Dialect, pool: tree.Variable | None) -> None:
        """`pool` is the first `extern __shared__` array, for which all the others are names."""
        self.excerpt, self.dialect, self.types = excerpt, dialect, Types()
        self._lowered: dict[tuple[tree.Function, object], ir.Function] = {}
        self._summaries: dict[tree.Function, Summary] = {}
        self._in_memory: dict[tree.Variable, ir.Variable] = {}
        self._pool = pool

    def meaning_of(self, function: tree.Function) -> str:
        if function.is_kernel:
            return "foreign"  # A launch from a kernel starts other blocks.
        is_declared_only = function.body is None and not function.meaning
        return self.dialect.builtin(function.name) if is_declared_only else function.meaning

    def summary(self, root: tree.Function) -> Summary:
        if root not in self._summaries:
            reached = tree.reached_from(root)
            nodes = [node for function in reached for node in tree.nodes_of(function)]
            meanings = [self.meaning_of(f) for f in reached if f.body is None and not f.implied]
            variables = (node.target for node in nodes if isinstance(node.target, tree.Variable))
            uses_group = any(variable.storage in ("shared", "dynamic") for variable in variables)
            uses_group |= any(meaning.startswith(GROUP_WORDS) for meaning in meanings)
            assembly = [node.op for node in nodes if node.kind == "assembly"]
            uses_group |= any(map(self.dialect.assembly_uses_group, assembly))
            is_unclear = not {"", "undefined"}.isdisjoint(meanings) or any(map(_is_unclear, nodes))
            is_unclear |= not all(map(self.dialect.knows_assembly, assembly))
            self._summaries[root] = Summary(len(nodes), uses_group, is_unclear, bool(assembly))
        return self._summaries[root]

    def reaches_assembly(self, statement: tree.Node) -> bool:
        """A compiler takes assembly to change any memory."""
        return any(
            node.kind == "assembly"
            or (isinstance(node.target, tree.Function) and self.summary(node.target).has_assembly)
            for node in statement.walk()
        )

    def function(self, given: tree.Function, site: ir.Extent, caller: str | None) -> ir.Function:
        """One of the prelude is lowered anew for each call, whose place all its nodes get."""
        assert isinstance(site, TokenExtent)
        is_library = given.at == tree.IN_PRELUDE
        key = given, site if is_library else None
        if key in self._lowered:
            return self._lowered[key]
        whole = site if is_library else self.excerpt.extent(given.first, given.last)
        scope = Scope(self, whole, (caller or given.name) if is_library else None)
        name, parameters = scope.at(given.at), list(map(scope.declare, given.parameters))
        if given.role != "function" and given.owner:
            scope.owner, of = given.owner.record, pointer_to(self.types.of(given.owner))
            scope.this = ir.Variable("this", of, Space.PRIVATE, name)
            parameters.insert(0, scope.this)
        result = ir.Variable("return", self.types.of(given.result), Space.PRIVATE, name)
        summary = self.summary(given)
        self._lowered[key] = ir.Function(
            name=given.name,
            extent=name,
            whole=whole,
            result=result,
            parameters=parameters,
            is_kernel=given.is_kernel,
            weight=0 if is_library else summary.weight,
            uses_group=summary.uses_group or summary.is_unclear,
            may_vary=True,
            lower_body=partial(_body, scope, given, result),
            is_library=is_library,
        )
        return self._lowered[key]

    def in_memory(self, given: tree.Variable, site: TokenExtent) -> ir.Variable:
        given = self._pool if given.storage == "dynamic" and self._pool else given
        if given not in self._in_memory:
            scope = Scope(self, site)
            is_shared = given.storage in ("shared", "dynamic")
            space = Space.LOCAL if is_shared else Space.GLOBAL
            if given.storage == "constant" or (given.type.is_const and not is_shared):
                space = Space.CONSTANT
            variable = ir.Variable(given.name, self.types.of(given.type), space, scope.at(given.at))
            variable.volatile, variable.is_static = given.type.is_volatile, not is_shared
            variable.align, variable.home = self._stated_alignment(given), "file"
            variable.is_sized_by_launch = given.storage == "dynamic"
            self._in_memory[given] = variable
            if given.initial and space is Space.CONSTANT and self._keeps_value(given):
                try:
                    variable.initial = Expressions(scope, _no_block).passed(
                        given.initial, given.type
                    )
                except Unsupported:
                    return variable
                variable.is_const = variable.has_initializer = True
        return self._in_memory[given]

    def _keeps_value(self, given: tree.Variable) -> bool:
        """The host can overwrite `__constant__` memory, if it names it."""
        return given.type.is_const or given.name not in self.excerpt.outline.host_words

    def _stated_alignment(self, given: tree.Variable) -> int | None:
        """libclang does not give it. One that is no literal is taken to be enough."""
        if given.at == tree.IN_PRELUDE:
            return _WIDEST
        texts = self.excerpt.texts
        found = _ALIGNMENT.search(" ".join(texts.all[slice(*texts.statement_around(given.at))]))
        return found and (int(found[1].split()[0]) if found[1] else _WIDEST)


def _is_unclear(node: tree.Node) -> bool:
    is_indirect = node.kind == "call" and not isinstance(node.target, tree.Function)
    is_virtual = isinstance(node.target, tree.Function) and node.target.is_virtual
    record = node.type.record
    acts_unseen = bool(record and (record.has_destructor or record.has_own_copy))
    return node.kind == "lost" or is_indirect or is_virtual or acts_unseen


def _no_block(_: tree.Node) -> ir.Block:
    raise Unsupported("statements cannot stand here")


def _body(scope: Scope, function: tree.Function, result: ir.Variable) -> ir.Block:
    try:
        return Statements(scope, function, result).body()
    except RecursionError:
        message = f"the code nests past the limit of {limits.NESTING} levels"
        raise CodeError(message, result.extent.span, is_syntax=False) from None
