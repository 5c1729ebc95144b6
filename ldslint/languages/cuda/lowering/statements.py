"""Turns statements into IR. One that is not understood becomes a gap, and the rest is kept."""

from __future__ import annotations

from dataclasses import replace

from ldslint import ir
from ldslint.ir import types
from ldslint.languages.cfamily.flow import Flow, block_of
from ldslint.languages.cfamily.tokens import TokenExtent
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.lowering import places
from ldslint.languages.cuda.lowering.assembly import lower_assembly
from ldslint.languages.cuda.lowering.expressions import Expressions
from ldslint.languages.cuda.lowering.scope import Scope, Unsupported, name_of
from ldslint.languages.cuda.tree import Node
from ldslint.languages.cuda.unit import MOST_THREADS

_IDLE = ("cast", "parentheses", "name", "implicit", "constant")
_COMPOUND = ("block", "if", "for", "while", "each", "switch")


class Statements:
    def __init__(self, scope: Scope, function: tree.Function, result: ir.Variable) -> None:
        self._scope, self._function, self._result = scope, function, result
        self._flow = Flow()
        self._expressions = Expressions(scope, self._block)

    def body(self) -> ir.Block:
        node = self._function.body
        assert node is not None

        def lower() -> ir.Block:
            with self._scope.nested() as temporaries:
                start = self._initializers(node) if self._function.role == "constructor" else []
                block = self._block(node)
            if not start:
                return block
            return ir.Block(block.extent, [*start, block], temporaries, block.labels)

        return self._flow.function_body(self._scope.at(node.last), lower)

    def _initializers(self, body: Node) -> list[ir.Stmt]:
        scope, objects, function = self._scope, self._expressions.objects, self._function
        try:
            itself, record = self._expressions.this(scope.at(function.at))
            for field, node in function.initializers:
                if field is None and node.type.record is record:  # It hands on to another one.
                    if (steps := objects.into(itself, node, node.type)) is not None:
                        return steps
            return list(objects.members(itself, record, function.initializers))
        except Unsupported as error:
            head = Node("lost", body.type, function.first, body.first)
            return [ir.Evaluate(scope.extent(head), scope.gap(head, str(error)))]

    def _ended(self, node: Node) -> TokenExtent:
        """With the semicolon, which clang does not count."""
        texts = self._scope.functions.excerpt.texts
        has_more = node.first != tree.IN_PRELUDE and texts[node.last + 1] == ";"
        is_closed = texts[node.last] == ";" or (texts[node.last] == "}" and node.kind in _COMPOUND)
        return self._scope.extent(replace(node, last=node.last + (has_more and not is_closed)))

    def _block(self, node: Node) -> ir.Block:
        """A compound statement, or one statement as a block with the same extent."""
        with self._scope.nested() as temporaries:
            inside = node.children if node.kind == "block" else [node]
            body = [each for child in inside for each in self._statement(child)]
        block = self._flow.block(self._ended(node), body)
        block.variables += temporaries
        return block

    def _statement(self, node: Node) -> list[ir.Stmt]:
        try:
            return self._understood(node)
        except Unsupported as error:
            return [ir.Evaluate(self._ended(node), self._scope.gap(node, str(error)))]

    def _test(self, node: Node) -> ir.Expr:
        try:
            return self._expressions.test(node)
        except Unsupported as error:
            return self._scope.gap(node, str(error), types.INT)

    def _understood(self, node: Node) -> list[ir.Stmt]:
        flow, extent = self._flow, self._ended(node)
        match node.kind, node.children:
            case "nothing", _:
                return []
            case "block", _:
                return [self._block(node)]
            case "attributed", inside:
                return [each for child in inside for each in self._statement(child)]
            case "declarations", declared:
                return [each for child in declared for each in self._declare(child, extent)]
            case "declare", _:
                return self._declare(node, extent)
            case "if", _:
                return [self._if(node, extent)]
            case "for", [start, test, step, body]:
                return [self._loop(extent, start, test, step, body)]
            case "while", [test, body]:
                return [self._loop(extent, None, test, None, body)]
            case "do", [body, test]:
                return [self._loop(extent, None, test, None, body, tests_last=True)]
            case "each", [declared, subject, body]:
                return [self._each(extent, declared, subject, body)]
            case "switch", [subject, body]:
                value = self._expressions.value(subject)
                with flow.in_switch(extent) as ends:
                    block = self._block(body)
                return [
                    ends.switch(
                        extent, value, block, lambda a, b: places.binary("==", a, b, b.extent)
                    )
                ]
            case ("case", [_, inner]) | ("default", [inner]):
                case = self._expressions.value(node.children[0]) if node.kind == "case" else None
                return [flow.case(self._scope.at(node.first), case), *self._statement(inner)]
            case "label", [inner]:
                return [flow.label(self._scope.at(node.first), node.op), *self._statement(inner)]
            case "goto", _:
                return [flow.goto(extent, node.op)]
            case "break" | "continue" | "return", given:
                return [
                    *(self._yield(each, extent) for each in given),
                    flow.leave(extent, node.kind),
                ]
            case "assembly", _:
                return [block_of(extent, lower_assembly(self._expressions, node, extent))]
        if node.type.kind == "void" and all(each.kind in _IDLE for each in node.walk()):
            return []  # `(void)name`
        expr = self._expressions.lower(node)
        while isinstance(expr, ir.Convert) and expr.type is types.VOID:
            expr = expr.operand
        if isinstance(expr, ir.Location) and not expr.volatile:  # C++ does not load it.
            expr = places.address(self._scope, expr)
        return [ir.Evaluate(extent, expr)]

    def _yield(self, node: Node, extent: ir.Extent) -> ir.Stmt:
        result = name_of(self._result, extent)
        try:
            value = self._expressions.passed(node, self._function.result)
        except Unsupported as error:
            value = self._scope.gap(node, str(error), result.type)
        if result.type is types.VOID:
            return ir.Evaluate(extent, value)
        return ir.Evaluate(extent, ir.Assign(result.type, extent, result, value))

    def _declare(self, node: Node, extent: ir.Extent) -> list[ir.Stmt]:
        scope, given = self._scope, node.target
        assert isinstance(given, tree.Variable)
        if given.name == MOST_THREADS:
            return []
        variable = scope.declare(given)
        if given.storage == "shared" and not node.op:
            variable.home = "kernel" if self._function.is_kernel else "function"
            return [ir.Declare(extent, variable, None)]
        if given.storage != "automatic" and not node.op:
            return []
        variable.has_initializer = bool(node.children)
        try:
            if node.op:
                raise Unsupported(node.op)
            for child in node.children:
                place = name_of(variable, variable.extent)
                steps = self._expressions.objects.into(place, child, given.type)
                if steps is not None:
                    return [ir.Declare(extent, variable, None), *steps]
                value = self._expressions.passed(child, given.type)
                variable.initial = value if variable.is_const else None
                return [ir.Declare(extent, variable, value)]
        except Unsupported as error:
            whole = replace(node, last=max(each.last for each in (node, *node.children)))
            gap = scope.gap(whole, str(error), variable.type)
            if variable.space is not types.Space.PRIVATE:
                return [ir.Evaluate(extent, gap)]
            return [ir.Declare(extent, variable, None), ir.Declare(extent, variable, gap)]
        return [ir.Declare(extent, variable, None)]

    def _if(self, node: Node, extent: ir.Extent) -> ir.Stmt:
        sides = node.children[-2 if node.op else -1 :]
        *before, condition = node.children[: -len(sides)]
        with self._scope.nested() as temporaries:
            # clang lists the variable of the condition first, though it comes last.
            ordered = sorted(before, key=lambda each: each.kind == "declare")
            start = [each for child in ordered for each in self._statement(child)]
            test, then = self._test(condition), self._block(sides[0])
            otherwise = self._block(sides[1]) if node.op else ir.Block(then.extent, [])
        self._scope.temporaries += temporaries
        branch = ir.If(extent, test, then, otherwise)
        return block_of(extent, [*start, branch]) if start else branch

    def _loop(
        self,
        extent: ir.Extent,
        start: Node | None,
        test: Node,
        step: Node | None,
        body: Node,
        *,
        tests_last: bool = False,
    ) -> ir.Block:
        with self._flow.in_loop(extent) as ends, self._scope.nested() as temporaries:
            first = self._statement(start) if start else []
            check = None if test.kind == "nothing" else self._test(test)
            steps = self._statement(step) if step else []
            loop = ends.loop(extent, check, steps, self._block(body), tests_last=tests_last)
        has_fixed_end = any(side.value is not None for side in test.children)
        loop.keeps_loads = not has_fixed_end and self._scope.functions.reaches_assembly(body)
        block = block_of(extent, [*first, loop])
        block.variables += temporaries
        return block

    def _each(self, extent: ir.Extent, declared: Node, subject: Node, body: Node) -> ir.Block:
        """A `for` over an array."""
        scope, given = self._scope, declared.target
        if subject.type.kind != "array" or not isinstance(given, tree.Variable):
            raise Unsupported("only a `for` over an array is followed")
        with self._flow.in_loop(extent) as ends, scope.nested() as temporaries:
            array = self._expressions.value(subject)
            start, index = scope.temporary(array.type, extent), scope.temporary(types.INT, extent)
            element = places.pointee(start, array.extent, index)
            variable = scope.declare(given)
            if given.type.kind == "reference":
                element = places.address(scope, element)
            first = ir.Declare(extent, variable, places.converted(element, variable.type))
            test = places.binary("<", index, places.number(subject.type.count, extent), extent)
            later = places.binary("+", index, places.number(1, extent), extent)
            step = ir.Evaluate(extent, ir.Assign(types.INT, extent, index, later))
            loop = ends.loop(extent, test, [step], block_of(extent, [first, self._block(body)]))
        zero = ir.Declare(extent, index.variable, places.number(0, extent))
        return ir.Block(
            extent, [ir.Declare(extent, start.variable, array), zero, loop], temporaries
        )
