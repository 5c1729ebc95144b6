"""Asynchronous copies that the whole group starts and waits for together."""

from __future__ import annotations

from ldslint import ir
from ldslint.engine.machine import Machine
from ldslint.engine.memory import Memory, Reference
from ldslint.engine.scalars import range_of
from ldslint.engine.terms.guards import ALWAYS
from ldslint.engine.terms.term import DATA
from ldslint.engine.trace import Copy, Operation, Sync
from ldslint.engine.values import Held, terms_in
from ldslint.ir import types
from ldslint.ir.types import Space

_MOST_EVENTS = 64  # of one wait


class GroupCopies:
    def __init__(self, machine: Machine, memory: Memory) -> None:
        self._machine, self._memory = machine, memory
        self._algebra, self._values = machine.algebra, machine.values

    def _meet(self, node: ir.Builtin, agreed: list[Held]) -> None:
        values = tuple(value for held in agreed for value in terms_in(held))
        self._machine.trace.syncs.append(
            Sync(*self._machine.event(), node, "collective", agreed=values)
        )

    def start(self, node: ir.Builtin, arguments: list[Held]) -> Held:
        machine, values = self._machine, self._values
        self._meet(node, arguments[:-1])
        event = values.as_value(arguments[-1])
        if event == 0:
            event = next(machine.numbers)
        ops: tuple[Operation, ...] = ("store", "load")
        for op, given, held in zip(ops, node.arguments, arguments, strict=False):
            if not isinstance(given.type, types.Pointer):
                reason = "the arguments of this copy are not understood"
                self._memory.unmodelled(node, reason, machine.trace.regions)
                continue
            count = machine.scalars.exact(values.as_value(arguments[2]), node.arguments[2].type)
            length = self._algebra.scale(count, given.type.target.size)
            reference = Reference(
                node, values.as_pointer(held), given.type.target, given.type.space
            )
            for region, _, guard in self._memory.targets(reference, writes=op == "store"):
                if op == "store":
                    data = machine.fresh(node.name, DATA, range_of(types.LONG), varying=True)
                    self._memory.change(region, data, reference, guard, is_bounded=False)
                if region.space is Space.LOCAL:
                    state, offset = machine.state, reference.pointer.offset
                    copy = Copy(
                        *machine.event(guard), node, op, region, offset, length, event, state.copies
                    )
                    machine.trace.copies.append(copy)
                    state.copies = {**state.copies, copy: ALWAYS}
        return event

    def wait(self, node: ir.Builtin, arguments: list[Held]) -> Held:
        machine, values = self._machine, self._values
        self._meet(node, arguments[:1])
        count, events = arguments[:2]
        awaited: list[Held] = []
        for n in range(min(count, _MOST_EVENTS)) if isinstance(count, int) else ():
            at = values.moved(values.as_pointer(events), n * types.LONG.size)
            awaited.append(self._memory.load(Reference(node, at, types.LONG, Space.PRIVATE)))
        copies = machine.state.copies
        numbers = [*awaited, *(copy.event for copy in copies)]
        is_clear = len(awaited) == count and all(isinstance(number, int) for number in numbers)
        done = [copy for copy in copies if not is_clear or copy.event in awaited]
        if done and not is_clear:
            self._memory.unmodelled(node, "which copies this waits for is not known")
        machine.state.copies = {copy: guard for copy, guard in copies.items() if copy not in done}
        return 0
