"""Asynchronous copies that stay under way past the end of a loop's general iteration."""

from ldslint import ir
from ldslint.engine.exits import Leaving
from ldslint.engine.machine import Machine
from ldslint.engine.memory import Memory
from ldslint.engine.state import State
from ldslint.engine.terms.guards import ALWAYS
from ldslint.engine.trace import EventCounts


class LoopCopies:
    """`since` in its methods is where the events of the general iteration begin."""

    def __init__(self, machine: Machine, memory: Memory, loop: ir.Loop) -> None:
        self._machine, self._memory, self._loop = machine, memory, loop
        self.outliving: set[ir.Builtin] = set()  # calls whose copies their iteration leaves open

    def check_with_barrier(self, head: State, end: State, *, may_skip: bool) -> None:
        started = end.copies.keys() - head.copies.keys()
        self.outliving = {copy.node for copy in started}
        if may_skip and any(copy.access for copy in started):
            self._give_up()

    def check_without_barrier(
        self, head: State, end: State, leaving: Leaving, since: EventCounts
    ) -> None:
        """A loop that only starts copies into an array is fine: it is the usual way to fill one."""
        started = end.copies.keys() - head.copies.keys()
        self.outliving = {copy.node for copy in started}
        if not started:
            return
        trace, regions = self._machine.trace, {copy.region for copy in started}
        copying = {copy.access for copy in trace.own_copies[since.own_copies :]}
        others = (a for a in trace.accesses[since.accesses :] if a not in copying)
        ways_out = {label for label, _ in leaving} - {self._loop.end, self._machine.exit}
        are_own = all(copy.access for copy in started)
        if ways_out or not are_own or any(a.site.region in regions for a in others):
            self._give_up()

    def check_landed(self, head: State, end: State) -> None:
        """The later of two iterations must see the copies of the earlier one land."""
        if any(copy.access and copy in end.copies for copy in head.copies):
            self._give_up()

    def carry_out(self, since: EventCounts) -> None:
        """Whoever leaves a loop with no barrier still has those of all iterations under way."""
        started = self._machine.trace.own_copies[since.own_copies :]
        left = {copy: ALWAYS for copy in started if copy.node in self.outliving}
        for state in self._machine.pending.get(self._loop.end, ()) if left else ():
            state.copies = {**state.copies, **left}

    def _give_up(self) -> None:
        self._memory.unmodelled(self._loop, "a copy stays under way across iterations")
