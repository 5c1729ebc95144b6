"""Turns pycparser's statements into blocks, branches, loops and forward jumps."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from pycparser import c_ast

from ldslint import ir
from ldslint.ir import types
from ldslint.ir.types import Space
from ldslint.languages.cfamily.flow import Flow, block_of
from ldslint.languages.cfamily.tokens import TokenExtent, extent_of
from ldslint.languages.opencl.expressions import Expressions
from ldslint.languages.opencl.initializers import initializer
from ldslint.languages.opencl.scope import Scope, index_of


class Statements:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.expressions = Expressions(scope, self._block)
        self._flow = Flow()
        self._result: ir.Variable | None = None
        self._in_kernel = False

    def function_body(self, node: c_ast.Compound, function: ir.Function) -> ir.Block:
        self._result, self._in_kernel = function.result, function.is_kernel
        last = self._scope.extent(len(self._scope.chunk.tokens) - 1)
        with self._scope.nested(function.parameters):
            return self._flow.function_body(last, lambda: self._block(node))

    def parameter(self, node: Any) -> ir.Variable:
        declarators = self.expressions.declarators
        meant = declarators.type_of(node)
        of = meant.type
        if isinstance(of, types.Array):
            of = declarators.pointer_to(replace(meant, type=of.element))
        elif types.is_guessed(of) and meant.space is not None:
            of = declarators.pointer_to(meant)
        return ir.Variable(node.name or "", of, Space.PRIVATE, declarators.name_extent(node))

    def declare(self, node: Any, *, at_top: bool = False) -> list[ir.Stmt]:
        declarators = self.expressions.declarators
        if isinstance(node, c_ast.Typedef):
            declarators.typedef(node)
        if not isinstance(node, c_ast.Decl) or isinstance(node.type, c_ast.FuncDecl):
            return []
        meant = declarators.type_of(node)
        if node.name is None:
            return []
        is_static = at_top or "static" in node.storage or meant.space is Space.CONSTANT
        space = meant.space or Space.PRIVATE
        if is_static and meant.space is None:
            space = Space.CONSTANT if meant.is_const else Space.GLOBAL
        name = declarators.name_extent(node)
        variable = ir.Variable(node.name, meant.type, space, name, meant.volatile)
        variable.is_static = is_static and space is not Space.LOCAL
        variable.align = declarators.stated_alignment(node) or meant.align
        variable.has_initializer = node.init is not None
        if at_top:
            variable.home = "file"
        elif self._in_kernel:
            # The parameters and the outermost block each have a scope, below that of the file.
            variable.home = "kernel" if len(self._scope.symbols.maps) == 3 else "block"
        self._scope.symbols[node.name] = variable
        initial = None
        if node.init is not None:
            initial = initializer(self.expressions, node.init, meant.type)
            variable.type = initial.type
            variable.is_const = meant.is_const or space is Space.CONSTANT
            variable.initial = initial if variable.is_const and space is not Space.LOCAL else None
        if variable.is_static:
            return []
        first = self._scope.chunk.statement_start(name.first)
        return [ir.Declare(self._to_semicolon(first, name.first), variable, initial)]

    def _to_semicolon(self, first: int, start: int | None = None) -> TokenExtent:
        return self._scope.extent(first, self._scope.chunk.find(start or first, ";"))

    def _block(self, node: Any) -> ir.Block:
        """A compound statement, or one statement as a block with the same extent."""
        scope = self._scope
        with scope.nested():
            if isinstance(node, c_ast.Compound):
                start = index_of(node)
                extent = scope.extent(start, scope.chunk.partner.get(start))
                body = [s for item in node.block_items or () for s in self._statement(item)]
            else:
                body = self._statement(node)
                extent = scope.at(node)
                if body:
                    extent = scope.extent(extent_of(body[0]).first, extent_of(body[-1]).last)
        return self._flow.block(extent, body)

    def _statement(self, node: Any) -> list[ir.Stmt]:
        match node:
            case None | c_ast.EmptyStatement() | c_ast.StaticAssert():
                return []
            case c_ast.Decl() | c_ast.Typedef():
                return self.declare(node)
            case c_ast.DeclList():
                return [s for declaration in node.decls for s in self.declare(declaration)]
            case c_ast.Compound():
                return [self._block(node)]
            case c_ast.If():
                return [self._if(node)]
            case c_ast.For() | c_ast.While() | c_ast.DoWhile():
                return [self._loop(node)]
            case c_ast.Switch():
                return [self._switch(node)]
            case c_ast.Case() | c_ast.Default():
                return self._case(node)
            case c_ast.Label():
                label = self._flow.label(self._scope.at(node), node.name)
                return [label, *self._statement(node.stmt)]
            case c_ast.Goto() | c_ast.Break() | c_ast.Continue() | c_ast.Return():
                return self._jump(node)
        expr = self.expressions.value(node)
        return [ir.Evaluate(self._to_semicolon(*self._scope.bracketed(expr.extent)), expr)]

    def _if(self, node: c_ast.If) -> ir.If:
        test, then = self.expressions.value(node.cond), self._block(node.iftrue)
        otherwise = self._block(node.iffalse) if node.iffalse else ir.Block(then.extent, [])
        return ir.If(
            self._scope.extent(index_of(node), extent_of(otherwise).last), test, then, otherwise
        )

    def _loop(self, node: Any) -> ir.Block:
        scope, here = self._scope, self._scope.at(node)
        with self._flow.in_loop(here) as ends, scope.nested():
            is_for = isinstance(node, c_ast.For)
            start = self._statement(node.init) if is_for else []
            test = self.expressions.value(node.cond) if node.cond else None
            step = self.expressions.value(node.next) if is_for and node.next else None
            body = self._block(node.stmt)
        extent = scope.extent(here.first, extent_of(body).last)
        if (tests_last := isinstance(node, c_ast.DoWhile)) and test is not None:
            extent = self._to_semicolon(here.first, extent_of(test).last + 1)
        steps: list[ir.Stmt] = [ir.Evaluate(step.extent, step)] if step else []
        loop = ends.loop(extent, test, steps, body, tests_last=tests_last)
        return block_of(extent, [*start, loop])

    def _switch(self, node: c_ast.Switch) -> ir.Block:
        expressions = self.expressions
        value = expressions.value(node.cond)

        def equal(subject: ir.Expr, case: ir.Expr) -> ir.Expr:
            if isinstance(subject.type, types.Integer):  # Even a wider label takes its type.
                case = expressions.convert(case, types.promoted(subject.type))
            return expressions.binary("==", subject, case, case.extent)

        with self._flow.in_switch(self._scope.at(node)) as ends:
            body = self._block(node.stmt)
        extent = self._scope.extent(index_of(node), extent_of(body).last)
        return ends.switch(extent, value, body, equal)

    def _case(self, node: Any) -> list[ir.Stmt]:
        value = self.expressions.value(node.expr) if isinstance(node, c_ast.Case) else None
        label = self._flow.case(self._scope.at(node), value)
        return [label, *(s for item in node.stmts or () for s in self._statement(item))]

    def _jump(self, node: Any) -> list[ir.Stmt]:
        extent = self._to_semicolon(index_of(node))
        if isinstance(node, c_ast.Goto):
            return [self._flow.goto(extent, node.name)]
        word = type(node).__name__.lower()
        jump = self._flow.leave(extent, word)
        if word != "return" or node.expr is None or self._result is None:
            return [jump]
        of = self._result.type
        result = ir.Name(of, extent, Space.PRIVATE, False, self._result)
        value = self.expressions.convert(self.expressions.value(node.expr), of)
        return [ir.Evaluate(extent, ir.Assign(of, extent, result, value)), jump]
