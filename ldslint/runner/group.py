"""What all work-items of a run share: memory, the order of events, and the record."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import count

import numpy as np

from ldslint import ir
from ldslint.base import limits
from ldslint.ir.intrinsics import GLOBAL_FENCE, LOCAL_FENCE, WIDE_PHASE
from ldslint.ir.types import Space
from ldslint.runner.collisions import collisions_among
from ldslint.runner.inputs import Array, Inputs
from ldslint.runner.ordering import Clocks
from ldslint.runner.record import NEVER, Collision, Run, Stopped, Touch
from ldslint.runner.stores import Private, Shared

# A pointer is the number of its store in the high bits, plus a signed offset.
WINDOW = 40
# So that every step takes about as long, whatever it is spent on.
_STEPS_PER_TOUCH, _BYTES_PER_STEP, _STEPS_PER_COLLISION = 4, 512, 20
_FIRST_LOOK = 2000
_FLAGS = {Space.LOCAL: LOCAL_FENCE, Space.GLOBAL: GLOBAL_FENCE}


class Enough(Stopped):
    """The run has shown what it was made for."""


class Group:
    def __init__(self, inputs: Inputs, steps: int, is_enough: Callable[[Run], bool] | None) -> None:
        self.inputs, self.run, self._is_enough = inputs, Run(inputs), is_enough
        self._most_steps, self.next_look = steps, min(steps, _FIRST_LOOK)
        self.everyone = np.ones(inputs.items, bool)
        self.returned = ~self.everyone  # if barriers do not wait for them
        self.numbers = count(1)  # for events and statements
        self.clocks = Clocks(inputs.items, inputs.sub_group_size)
        self.phases: dict[Space, Array] = {}
        self.stores: list[Private | Shared | None] = [None]
        self.addresses: dict[ir.Variable, Array] = {}  # of the variables that are not private
        self.copies: dict[int, list[Touch]] = {}  # those under way, by their event
        # Those of single work-items, each with its batch, and with who has not waited for it.
        self.own_copies: dict[Touch, tuple[Array, Array]] = {}
        # These two tell a loop that spins from one that works.
        self.changes = self.polls = 0
        self._open: dict[Shared, list[Touch]] = {}  # since the last barrier for their memory
        self._looked_at: dict[Shared, int] = {}
        self._examined: set[Hashable] = set()  # most rounds of a loop are laid out alike
        self._kept = 0
        self._tile = 0  # the most work-items that a barrier for part of a sub-group has joined
        self._far_pointers: dict[int, int] = {0: 0}

    def add(self, store: Private | Shared) -> Array:
        """Gives its address."""
        self.stores.append(store)
        if not isinstance(store, Private):
            self.run.stores.append(store)
        return np.array([len(self.stores) - 1 << WINDOW])

    def shortened(self, pointers: Array) -> Array:
        """Tokens that stand for pointers in memory that has fewer than eight bytes for each."""
        known = self._far_pointers
        return np.array([known.setdefault(each, len(known)) for each in pointers.tolist()])

    def lengthened(self, tokens: Array) -> Array:
        pointers: Array = np.array([*self._far_pointers, 0]).take(tokens, mode="clip")
        return pointers

    def log(self, touch: Touch) -> None:
        self.run.touches.append(touch)
        self.run.nodes.add(touch.node)
        for copy, (_, waiting) in self.own_copies.items():
            if copy.store is touch.store:
                self._note_early_use(copy, touch, waiting)
        self._open.setdefault(touch.store, []).append(touch)
        self.run.steps += _STEPS_PER_TOUCH + touch.data.size // _BYTES_PER_STEP
        self._kept += touch.offsets.nbytes + touch.data.nbytes
        if self._kept > limits.RUN_BYTES:
            self.run.is_too_long = True
            raise Stopped(f"its record grows past the limit of {limits.RUN_BYTES:,} bytes")

    def _note_early_use(self, copy: Touch, touch: Touch, waiting: Array) -> None:
        """Of the bytes that the same work-item is still copying into."""
        starts = np.full(len(waiting), -NEVER)
        starts[copy.items] = copy.offsets
        gaps = touch.offsets - starts[touch.items]
        meets = waiting[touch.items] & (-touch.width < gaps) & (gaps < copy.width)
        if meets.any():
            item = int(touch.items[meets.argmax()])
            byte = int(max(touch.offsets[meets.argmax()], starts[item]))
            self._note(Collision(copy, touch, (item, item), byte, False, False, frozenset()))

    def advance_phases(self, flags: int, mask: Array, width: int) -> None:
        """For a barrier that joins aligned runs of `width` work-items."""
        is_narrow = width < self.inputs.sub_group_size
        self._tile = max(self._tile, width) if is_narrow else self._tile
        step = 1 if is_narrow else WIDE_PHASE
        for space, flag in _FLAGS.items():
            if flags & flag:
                self.phases[space] = self.phases.get(space, 0) + step * mask.astype(np.int64)

    def close_interval(self, flags: int, before: int = NEVER) -> None:
        """Accesses from the number `before` on belong to the next interval too, as do copies."""
        for store, touches in self._open.items():
            if touches and flags & _FLAGS.get(store.space, 0):
                self._note_collisions(touches)
                touches[:] = [t for t in touches if t.number >= before or t.ends == NEVER]
            elif self._is_enough and len(touches) > 2 * self._looked_at.get(store, 0):
                # A race need not wait for a barrier that may never come.
                self._looked_at[store] = len(touches)
                self._note_collisions(touches)
        if self._is_enough and self._is_enough(self.run):
            raise Enough("it has shown what was sought")

    def look(self) -> None:
        """Ends a run that is too long, or has shown enough on a long way between two barriers."""
        if self.run.steps > self._most_steps:
            self.run.is_too_long = True
            raise Stopped(f"it takes more than {self._most_steps:,} steps")
        self.next_look = min(2 * self.run.steps, self._most_steps)
        self.close_interval(0)

    def finish(self) -> None:
        self._is_enough = None
        self.close_interval(LOCAL_FENCE | GLOBAL_FENCE)
        if self.run.stopped is None:
            self.run.unawaited = [touch for touches in self.copies.values() for touch in touches]

    def _note_collisions(self, touches: list[Touch]) -> None:
        if not self.inputs.seeks_races:
            return
        layout = None if self.clocks.orders_anything else _layout_of(touches)
        if layout in self._examined:
            return
        found = list(collisions_among(touches, self.clocks, self.inputs.sub_group_size, self._tile))
        for each in found:
            self._note(each)
        # Stores of one value may be of two the next time.
        if layout and not any(each.is_one_value for each in found):
            self._examined.add(layout)

    def _note(self, each: Collision) -> None:
        known = self.run.collisions
        self.run.steps += _STEPS_PER_COLLISION
        ends = [(t.node, t.deed, t.stack) for t in (each.earlier, each.later)]
        key = each.later.store, *ends, each.is_one_statement, each.is_one_value, each.is_seed
        first = known.setdefault(key, each)
        known[key] = first._replace(loaders=first.loaders | each.loaders)


def _layout_of(touches: list[Touch]) -> Hashable:
    """All that decides their collisions, but for the values. None if timing has a say too."""
    if any(touch.ends or touch.phases is not None for touch in touches):
        return None
    first = touches[0].statement
    places = b"".join(t.items.tobytes() + t.offsets.tobytes() for t in touches)
    deeds = ((t.node, t.deed, t.stack, t.statement - first, len(t.items)) for t in touches)
    return touches[0].store, places, *deeds
