"""Runs statements and calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain

from ldslint import ir
from ldslint.engine.expressions import Evaluator
from ldslint.engine.general import Lesson
from ldslint.engine.loops import LoopRunner
from ldslint.engine.machine import CutShort, Machine
from ldslint.engine.memory import Reference
from ldslint.engine.state import State
from ldslint.engine.terms.guards import NOBODY, Guard
from ldslint.engine.terms.term import DATA, LOCAL_DATA, Value, kinds_of
from ldslint.engine.values import Held, pointer_into, pointers_in, terms_in
from ldslint.ir import types
from ldslint.ir.types import Space

# By its weight: a function that cannot touch the group is not entered if it is longer than this,
_LIGHT = 400
_HEAVY = 4000  # or than this where no loaded data goes into it, so that it may compute an index.
_STEPS_FOR_CALLS = 60_000  # after them even a short one is entered only on those terms


class Executor:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.evaluator = Evaluator(machine, self)
        self.tests: dict[ir.Expr, tuple[Value, Value]] = {}  # of loops: outcome and difference
        self.lessons: dict[ir.Loop, Lesson | None] = {}  # from the last execution of each
        self._entered: list[ir.Function] = []

    def run(self, node: ir.Stmt) -> None:
        machine = self.machine
        if isinstance(node, ir.Evaluate):
            machine.begin(node)
            self.evaluator.evaluate(node.expr)
            if isinstance(node.expr, ir.Undefined):
                reason = f"`{node.expr.name}` is undefined and may hide a barrier"
                self.evaluator.memory.unmodelled(node, reason, may_synchronize=True)
        elif isinstance(node, ir.Block):
            self._block(node)
        elif isinstance(node, ir.If):
            self._if(node)
        elif isinstance(node, ir.Declare):
            self._declare(node)
        elif isinstance(node, ir.Jump):
            state = machine.state
            machine.pending.setdefault(node.target, []).append(state)
            if node.target is machine.exit:
                machine.trace.returns.append(state.guard)
            machine.state = state.fork(NOBODY)
        elif isinstance(node, ir.Label):
            if node in machine.pending:
                machine.state = machine.paths.join([*machine.pending.pop(node), machine.state])
        elif isinstance(node, ir.Loop):
            LoopRunner(self, node).run()
        else:
            raise TypeError(f"the engine cannot run a {type(node).__name__}")

    def _is_entered(self, node: ir.Stmt) -> bool:
        """Whether a path has jumped to a label in it."""
        pending = self.machine.pending
        if pending and isinstance(node, ir.If):
            return self._is_entered(node.then) or self._is_entered(node.otherwise)
        if isinstance(node, ir.Block):
            return not node.labels.isdisjoint(pending)
        return node in pending

    def _block(self, node: ir.Block) -> None:
        machine = self.machine
        if not (node.labels or node.variables or machine.options.watched):
            for statement in node.body:
                if machine.state.guard.mask or self._is_entered(statement):
                    self.run(statement)
            return
        guard = machine.state.guard
        can_restore = bool(node.labels) and not self._is_entered(node)
        escapes = machine.escapes() if can_restore else 0
        for statement in self._watching(node) if machine.options.watched else node.body:
            if machine.state.guard.mask or self._is_entered(statement):
                self.run(statement)
        if can_restore:
            self.restore(guard, escapes)
        if node.variables:
            # Also on the paths that jumped out, so that no loop around it tracks a dead variable.
            for state in chain([machine.state], *machine.pending.values()):
                for variable in node.variables:
                    state.variables.pop(variable, None)

    def _watching(self, block: ir.Block) -> Iterator[ir.Stmt]:
        machine = self.machine
        for number in range(len(block.body) + 1):
            if machine.state.guard.mask and (block, number) in machine.options.watched:
                machine.sight((block, number))
            yield from block.body[number : number + 1]

    def restore(self, guard: Guard, escapes: int) -> None:
        """Everyone who entered a construct is at its end, unless a path has jumped past it."""
        machine = self.machine
        if machine.state.guard.mask and machine.escapes() == escapes:
            machine.state.guard = guard

    def _declare(self, node: ir.Declare) -> None:
        machine, variable = self.machine, node.variable
        machine.begin(node)
        if variable.space is not Space.PRIVATE:
            region = machine.region(variable)
            if node.initial is not None:  # A compiler that allows this lets every work-item store.
                name = ir.Name(variable.type, variable.extent, variable.space, False, variable)
                place = Reference(name, pointer_into(region), variable.type, variable.space)
                self.evaluator.memory.store(place, self.evaluator.evaluate(node.initial))
        elif node.initial is None:
            machine.state.variables[variable] = machine.uninitialized(variable)
        else:
            value = self.evaluator.evaluate(node.initial)  # may replace `machine.state`
            machine.state.variables[variable] = value

    def _if(self, node: ir.If) -> None:
        machine = self.machine
        test: Value = 0
        if machine.state.guard.mask:
            machine.begin(node)
            if node.test in self.tests:
                test, _ = self.tests[node.test] = self.evaluator.measured(node.test)
            else:
                test = self.evaluator.truth(node.test)
        if not self._is_entered(node):
            self.branch(test, lambda: self._block(node.then), lambda: self._block(node.otherwise))
            return
        ends = []
        for state, block in zip(self._fork(test), (node.then, node.otherwise), strict=True):
            machine.state = state
            self._block(block)
            ends.append(machine.state)
        machine.state = machine.paths.join(ends)

    def _fork(self, test: Value) -> list[State]:
        machine = self.machine
        state, tests = machine.state, (test, machine.algebra.negate(test))
        return [state.fork(machine.paths.narrow(state.guard, outcome)) for outcome in tests]

    def branch(self, test: Value, yes: Callable[[], None], no: Callable[[], None]) -> None:
        if isinstance(test, int):
            (yes if test else no)()
            return
        machine = self.machine
        first, second = self._fork(test)
        if not first.guard.mask or not second.guard.mask:
            (yes if first.guard.mask else no)()
            return
        guard, escapes = machine.state.guard, machine.escapes()
        ends = []
        for state, side in ((first, yes), (second, no)):
            machine.state = state
            side()
            ends.append(machine.state)
        machine.state = machine.paths.join(ends, test)
        if all(end.guard.mask for end in ends):
            self.restore(guard, escapes)

    def call(self, node: ir.Call, arguments: list[Held]) -> Held:
        function = node.function
        if not self._is_worth_entering(function, arguments):
            builtins = self.evaluator.builtins
            return builtins.unfollowed(node, function.name, arguments, varying=function.may_vary)
        if function in self._entered:
            raise CutShort(node.extent.span, f"`{function.name}` is recursive")
        machine = self.machine
        caller = machine.callers, machine.statement, machine.statement_number
        machine.callers = (*machine.callers, machine.statement)
        result = self.enter(function, arguments)
        machine.callers, machine.statement, machine.statement_number = caller
        return result

    def _is_worth_entering(self, function: ir.Function, arguments: list[Held]) -> bool:
        is_light = function.weight <= _LIGHT and self.machine.steps < _STEPS_FOR_CALLS
        if function.uses_group or is_light or self.machine.options.follows_global:
            return True
        regions = self.evaluator.memory.reachable(arguments)
        is_wild = any(pointer.may_be_wild for held in arguments for pointer in pointers_in(held))
        if is_wild or any(region.space is Space.LOCAL for region in regions):
            return True
        values = (value for held in arguments for value in terms_in(held))
        has_data = bool(regions) or any(kinds_of(value) & (DATA | LOCAL_DATA) for value in values)
        return function.weight <= _HEAVY and not has_data

    def enter(self, function: ir.Function, arguments: list[Held]) -> Held:
        machine, result = self.machine, function.result
        machine.state.variables.update(zip(function.parameters, arguments, strict=True))
        self._entered.append(function)
        self._block(function.body)
        self._entered.pop()
        variables = machine.state.variables
        for parameter in function.parameters:
            variables.pop(parameter, None)
        if result.type is types.VOID:
            return 0
        return variables.pop(result) if result in variables else machine.uninitialized(result)
