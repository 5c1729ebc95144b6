"""Turns the loops, switches and jumps of one function into blocks, branches and forward jumps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ldslint import ir
from ldslint.base.source import CodeError
from ldslint.ir.tree import Node, children, walk
from ldslint.ir.types import Space
from ldslint.languages.cfamily.tokens import TokenExtent, extent_of

_Case = tuple[ir.Expr | None, ir.Label]


def block_of(extent: ir.Extent, body: list[ir.Stmt]) -> ir.Block:
    labels: set[ir.Label] = set()
    for statement in body:
        if isinstance(statement, ir.Label):
            labels.add(statement)
        elif isinstance(statement, ir.Block):
            labels |= statement.labels
        elif isinstance(statement, ir.If):
            labels |= statement.then.labels | statement.otherwise.labels
    variables = [statement.variable for statement in body if isinstance(statement, ir.Declare)]
    return ir.Block(extent, body, variables, frozenset(labels))


class LoopEnds(NamedTuple):
    end: ir.Label
    again: ir.Label

    def loop(
        self,
        extent: ir.Extent,
        test: ir.Expr | None,
        step: list[ir.Stmt],
        body: ir.Block,
        *,
        tests_last: bool = False,
    ) -> ir.Loop:
        inside: list[ir.Stmt] = [body, self.again, *step]
        if test is not None:
            leave = ir.Block(test.extent, [ir.Jump(test.extent, self.end)])
            check = ir.If(test.extent, test, ir.Block(test.extent, []), leave)
            inside.insert(len(inside) if tests_last else 0, check)
        return ir.Loop(extent, block_of(extent, inside), self.end, test)


class SwitchEnds(NamedTuple):
    end: ir.Label
    cases: list[_Case]

    def switch(
        self,
        extent: ir.Extent,
        value: ir.Expr,
        body: ir.Block,
        equal: Callable[[ir.Expr, ir.Expr], ir.Expr],
    ) -> ir.Block:
        chosen = ir.Variable("switch", value.type, Space.PRIVATE, value.extent)
        dispatch: list[ir.Stmt] = [ir.Declare(value.extent, chosen, value)]
        subject = ir.Name(value.type, value.extent, Space.PRIVATE, False, chosen)
        for case, label in self.cases:
            if case is not None:
                jump = ir.Block(case.extent, [ir.Jump(case.extent, label)])
                test = equal(subject, case)
                dispatch.append(ir.If(case.extent, test, jump, ir.Block(case.extent, [])))
        default = next((label for case, label in self.cases if case is None), self.end)
        return block_of(extent, [*dispatch, ir.Jump(value.extent, default), body, self.end])


class Flow:
    def __init__(self) -> None:
        self._targets: dict[str, ir.Label] = {}  # of `break`, `continue` and `return`
        self._labels: dict[str, ir.Label] = {}
        self._passed: dict[str, ir.Label | None] = {}  # where a `goto` back to each must jump
        self._cases: list[_Case] | None = None
        self._has_cases = False  # anywhere in the function

    def function_body(self, last: ir.Extent, lower: Callable[[], ir.Block]) -> ir.Block:
        """Its last statement is the label to which each `return` jumps."""
        end = self._targets["return"] = ir.Label(last, "return")
        body = lower()
        for name, label in self._labels.items():
            if name not in self._passed:
                raise CodeError(f"there is no label `{name}`", label.extent.span)
        whole = block_of(body.extent, [body, end])
        if self._labels or self._has_cases:
            _refuse_stray_jumps(whole)
        return whole

    @contextmanager
    def in_loop(self, here: ir.Extent) -> Iterator[LoopEnds]:
        ends, outer = LoopEnds(ir.Label(here, "break"), ir.Label(here, "continue")), self._targets
        self._targets = outer | {"break": ends.end, "continue": ends.again}
        yield ends
        self._targets = outer

    @contextmanager
    def in_switch(self, here: ir.Extent) -> Iterator[SwitchEnds]:
        ends, outer = SwitchEnds(ir.Label(here, "break"), []), (self._targets, self._cases)
        self._targets, self._cases = self._targets | {"break": ends.end}, ends.cases
        yield ends
        self._targets, self._cases = outer

    def case(self, here: ir.Extent, value: ir.Expr | None) -> ir.Label:
        if self._cases is None:
            raise CodeError("this label is in no `switch`", here.span)
        self._has_cases = True
        self._cases.append((value, ir.Label(here, "case")))
        return self._cases[-1][1]

    def label(self, here: ir.Extent, name: str) -> ir.Label:
        label = self._labels.setdefault(name, ir.Label(here, name))
        label.extent, self._passed[name] = here, None
        return label

    def goto(self, extent: ir.Extent, name: str) -> ir.Jump:
        if name not in self._passed:
            return ir.Jump(extent, self._labels.setdefault(name, ir.Label(extent, name)))
        again = self._passed[name] = self._passed[name] or ir.Label(extent, "again")
        return ir.Jump(extent, again)

    def leave(self, extent: ir.Extent, word: str) -> ir.Jump:
        if word not in self._targets:
            raise CodeError(f"`{word}` is in no loop", extent.span)
        return ir.Jump(extent, self._targets[word])

    def block(self, extent: TokenExtent, body: list[ir.Stmt]) -> ir.Block:
        """Makes a loop of the statements after each label that a later `goto` names."""
        for at in reversed(range(len(body))):
            label = body[at]
            if isinstance(label, ir.Label) and self._labels.get(label.name) is label:
                if again := self._passed[label.name]:
                    end = ir.Label(extent, "end")
                    inside = [*body[at + 1 :], ir.Jump(extent, end), again]
                    whole = TokenExtent(extent.stream, extent_of(label).first, extent.last)
                    body = [*body[: at + 1], ir.Loop(whole, block_of(whole, inside), end, None)]
        return block_of(extent, body)


def _refuse_stray_jumps(body: ir.Block) -> None:
    """A run follows a jump only forwards, to a label that lies in no further loop."""
    around: dict[Node, tuple[ir.Loop, ...]] = {body: ()}  # the loops that each node lies in
    waiting: dict[ir.Label, list[ir.Jump]] = defaultdict(list)
    for node in walk(body):
        loops = (*around[node], node) if isinstance(node, ir.Loop) else around[node]
        around |= dict.fromkeys(children(node), loops)
        if isinstance(node, ir.Jump) and all(node.target is not loop.end for loop in loops):
            waiting[node.target].append(node)
        elif isinstance(node, ir.Label):
            if any(around[jump][: len(loops)] != loops for jump in waiting.pop(node, ())):
                message = "a jump into a loop is not supported"
                raise CodeError(message, node.extent.span, is_syntax=False)
    for jump, *_ in waiting.values():
        message = "a jump back into a block is not supported"
        raise CodeError(message, jump.extent.span, is_syntax=False)
