"""Atomic functions, carried out by one work-item after another."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ldslint import ir
from ldslint.ir import types
from ldslint.ir.intrinsics import At, Atomic
from ldslint.ir.types import Type
from ldslint.runner import values
from ldslint.runner.inputs import Array
from ldslint.runner.memory import Memory
from ldslint.runner.record import Stopped
from ldslint.runner.stores import Private, Shared
from ldslint.runner.strand import Strand

_ITEMS_PER_STEP = 8  # each work-item takes its turn in Python, which the step limit has to count
_NEW_VALUES: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "min": min, "max": max,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "increment": lambda old, most: 0 if old >= most else old + 1,
    "decrement": lambda old, most: most if old == 0 or old > most else old - 1,
    "load": lambda old, _: old,
    "store": lambda _, new: new, "exchange": lambda _, new: new, "compare": lambda _, new: new,
}  # fmt: skip


def apply_atomic(
    strand: Strand, memory: Memory, node: ir.Builtin, atomic: Atomic, arguments: list[Array]
) -> Array:
    pointer = node.arguments[0].type
    of = pointer.target if isinstance(pointer, types.Pointer) else types.INT
    if values.zero(of).ndim > 1 or atomic.op not in _NEW_VALUES:
        raise Stopped(f"this use of `{node.name}` is not known")
    given = atomic.operand
    operand = arguments[given.number] if isinstance(given, At) else np.array([given])
    expected = arguments[1] if atomic.op == "compare" else operand
    if atomic.expects_by_address:
        expected = memory.load(node, expected, of)
    address, operand, expected = (
        strand.each(each)
        for each in (arguments[0], values.convert(operand, of), values.convert(expected, of))
    )
    strand.group.polls += 1
    old = np.zeros(strand.size, operand.dtype)
    for store, chosen, offsets in memory.targets(address):
        items = strand.items if chosen is None else strand.items[chosen]
        if isinstance(store, Private):
            raise Stopped("it uses an atomic function on private memory")
        if (is_inside := memory.inside(node, store, items, offsets, of.size)) is not None:
            items, offsets = items[is_inside], offsets[is_inside]
        if len(items):
            update = _Update(strand, atomic, store, of)
            old[items] = update.run(items, offsets, address, operand, expected)
            if atomic.op != "store":
                memory.note_unstored(node, store, items, offsets)
            update.finish()
            memory.log(
                node, "atomic", store, items, offsets, values.to_bytes(old[items]), of, atomic
            )
    if not atomic.expects_by_address:
        return old
    memory.store(node, arguments[1], of, old)
    is_equal: Array = old == expected
    return is_equal


class _Update:
    def __init__(self, strand: Strand, atomic: Atomic, store: Shared, of: Type) -> None:
        self._group, self._atomic, self._store, self._of = strand.group, atomic, store, of
        self._now: dict[int, Any] = {}  # what has been written, by offset

    def run(
        self, items: Array, offsets: Array, address: Array, operand: Array, expected: Array
    ) -> list[Any]:
        """What each work-item found."""
        atomic, group, now = self._atomic, self._group, self._now
        before = values.from_bytes(self._store.read(offsets, self._of.size, self._of), self._of)
        clocks = group.clocks if group.clocks.matter_to(atomic, items) else None
        group.run.steps += len(items) if clocks else len(items) // _ITEMS_PER_STEP
        new_value, found = _NEW_VALUES[atomic.op], []
        for item, offset, first in zip(items.tolist(), offsets.tolist(), before, strict=True):
            found.append(old := now.get(offset, first))
            writes = atomic.op != "load" and (atomic.op != "compare" or old == expected[item])
            if writes:
                now[offset] = new_value(old, operand[item])
                group.changes += bool(now[offset] != old)
            if clocks:
                clocks.atomic(atomic, item, int(address[item]), next(group.numbers), wrote=writes)
        return found

    def finish(self) -> None:
        if self._now:
            data = values.to_bytes(np.array(list(self._now.values()), values.dtype_of(self._of)))
            self._store.write(np.array(list(self._now)), data, self._of)
