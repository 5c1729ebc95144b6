"""How much of a kernel's local-memory cycles a site wastes, however long its loops are.

A loop that grows with an argument is taken to be very long, so that it outweighs all that does
not. A site in a loop of unknown length is held only against the sites of that same loop. So no
site looks small only because its count is unknown.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from ldslint import ir
from ldslint.costs.addresses import name_of, split_address
from ldslint.costs.cases import most_rounds
from ldslint.costs.sites import Execution, SiteCost
from ldslint.engine.terms.algebra import Algebra
from ldslint.engine.terms.guards import Guard
from ldslint.engine.terms.term import ARGUMENT, COUNTER, GROUP, UNPACED, Term, is_argument, leaves
from ldslint.engine.trace import Access, LoopRun

_LONG = 1 << 20  # iterations
_GROWS = ARGUMENT | GROUP | COUNTER | UNPACED


class _Place(NamedTuple):
    """What decides whether, and how often, the group comes to an access."""

    loops: frozenset[ir.Loop]  # of unknown length
    branches: frozenset[Term]  # that the whole group takes together


class Shares:
    def __init__(self, costs: list[SiteCost]) -> None:
        self._limits: dict[LoopRun, int] = {}
        self.growing: dict[LoopRun, str] = {}  # with an argument that makes it longer
        self._executions: dict[_Place, list[Execution]] = defaultdict(list)
        self._weights: dict[_Place, tuple[dict[int, float], float]] = {}
        self._studied: set[LoopRun] = set()
        for cost in costs:
            for execution in cost.executions:
                self._executions[_place_of(execution.instruction.access)].append(execution)
                self._study_loops(execution.instruction.access, cost.algebra)
        self.growing = {run: name for run, name in self.growing.items() if run not in self._limits}

    def of(self, costs: Sequence[SiteCost]) -> float:
        """From 0 to 1: the most that they waste together, in any loop or branch of theirs."""
        wasteful = [
            e for cost in costs for e in cost.executions if e.cost.cycles > e.cost.ideal_cycles
        ]
        shares = [0.0]
        for place in {_place_of(execution.instruction.access) for execution in wasteful}:
            times, total = self._weights_at(place, costs[0].algebra)
            wasted = sum(
                times.get(id(each), 0) * (each.cost.cycles - each.cost.ideal_cycles)
                for each in wasteful
            )
            shares.append(wasted / (total or 1))
        return max(shares)

    def _weights_at(self, place: _Place, algebra: Algebra) -> tuple[dict[int, float], float]:
        """How often each execution beside it is paid, by its id, and the cycles of them all."""
        if place not in self._weights:
            beside = list(self._beside(place, algebra))
            times = {id(each): self._times(each, place.loops) for each in beside}
            self._weights[place] = times, sum(times[id(each)] * each.cost.cycles for each in beside)
        return self._weights[place]

    def _times(self, execution: Execution, long: frozenset[ir.Loop]) -> float:
        """How often it is paid, if the `long` loops are as long as those that grow."""
        return execution.times * prod(
            self._limits.get(run, _LONG if run in self.growing or run.node in long else 1)
            for run in execution.instruction.access.general_loops
            if run.remaining is None
        )

    def _beside(self, place: _Place, algebra: Algebra) -> Iterator[Execution]:
        """All that runs at least as often, and not on the other side of a branch."""
        opposites = set(map(algebra.negate, place.branches))
        for other, executions in self._executions.items():
            if other.loops >= place.loops and opposites.isdisjoint(other.branches):
                yield from executions

    def _study_loops(self, access: Access, algebra: Algebra) -> None:
        for run in access.general_loops:
            if run.remaining is not None or run.counter is None:
                continue
            # A walk through an array ends with the array.
            stride = dict(split_address(access.address)[1]).get(run.counter)
            if stride and (size := access.site.region.size):
                self._limit(run, max(size // abs(stride) - run.unrolled, 0))
            if run not in self._studied and run.onward:
                self._studied.add(run)
                k, tests, _ = run.onward
                if (rounds := most_rounds(algebra, Guard(access.guard.mask, tests), k)) is not None:
                    self._limit(run, rounds)
                plain = (test for test in tests if k in leaves(test) and not test.kinds & ~_GROWS)
                for argument in filter(is_argument, leaves(*plain)):
                    self.growing[run] = name_of(argument)

    def _limit(self, run: LoopRun, rounds: int) -> None:
        self._limits[run] = min(rounds, self._limits.get(run, rounds))


def open_loops(access: Access) -> list[ir.Loop]:
    """Those of unknown length around it, outermost first."""
    return [run.node for run, _ in access.loops if run.remaining is None]


def _place_of(access: Access) -> _Place:
    shared = (c for c in access.guard.conditions if not (c.varying or c.kinds & COUNTER))
    return _Place(frozenset(open_loops(access)), frozenset(shared))
