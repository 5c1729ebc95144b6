"""A sample of the waves that touch an array, on which a layout is costed in a millisecond."""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from math import gcd, prod
from typing import NamedTuple

import numpy as np

from ldslint.base.rounding import divide_up
from ldslint.costs import samples
from ldslint.costs.lowering import Instruction
from ldslint.costs.patterns import Pattern, Patterns
from ldslint.costs.shares import Shares
from ldslint.costs.sites import SiteCost, loop_counts
from ldslint.costs.tables import reach_within
from ldslint.engine.terms.term import Lanes, Term
from ldslint.engine.terms.valuation import Valuation
from ldslint.fixes.layout.layouts import Layout
from ldslint.hardware.banks import by_wave, count_passes
from ldslint.hardware.description import WORD

_DRAWS = 8  # of the unknowns, for each instruction
_MOST_INSTRUCTIONS = 256
_MOST_WAVES = 256
_LEAST_PER_SITE = 4
_DATA_VALUES = 1 << 10


class Cost(NamedTuple):
    cycles: float
    wasted: float
    degree: int  # of the accesses that data has no say in
    data_degree: float  # the mean of the others, with uniform data
    growing_cycles: float  # of the accesses in loops that grow with an argument


class _Waves(NamedTuple):
    """A row for each wave."""

    addresses: Lanes
    active: Lanes
    weights: Lanes  # how many waves of a work-group's run it stands for
    is_regular: Lanes  # no data decides its addresses
    grows: Lanes  # with an argument


class Workload:
    def __init__(self, costs: list[SiteCost], size: int, shares: Shares, start: int = 0) -> None:
        """The layouts are those of an array that begins at `start`, within `size` bytes."""
        self._shares, self._start, self._patterns = shares, start, Patterns()
        self._target, self._items, self._size = costs[0].target, costs[0].launch.items, size
        self._random = np.random.default_rng(0)
        self._drawn: dict[Term, Lanes] = {}
        self._counts: dict[Term, int | None] = {}
        self._addresses = Valuation(self._items, self._draw)
        # What only a guard depends on stays open, and lets the work-items pass.
        self._guards = Valuation(self._items, self._drawn.get)
        kinds: dict[tuple[str, int], list[_Waves]] = defaultdict(list)
        for cost in costs:
            for kind, waves in self._site(cost, len(costs)).items():
                kinds[kind].append(self._thinned(_joined(waves), len(costs)))
        self._kinds = {kind: _joined(waves) for kind, waves in kinds.items()}

    def cost(self, layout: Layout | None = None) -> Cost:
        cycles = wasted = growing = data_degrees = data_waves = 0.0
        degree = 1
        for (op, width), waves in self._kinds.items():
            # An access that the compiler merged falls apart where the layout parts its elements.
            piece = gcd(width, layout.granule) if layout else width
            for start in range(0, width, piece):
                addresses = (
                    self._moved(waves.addresses + start, layout) if layout else waves.addresses
                )
                passes = count_passes(self._target, op, piece, addresses, waves.active)
                cycles += float(waves.weights @ passes.cycles[:, 0])
                waste = waves.weights * (passes.cycles - passes.ideal)[:, 0]
                wasted += float(waste.sum())
                growing += float(waves.weights * waves.grows @ passes.cycles[:, 0])
                by_data = waves.weights * ~waves.is_regular
                data_degrees += float(by_data @ passes.degree[:, 0])
                data_waves += float(by_data.sum())
                degree = int(passes.degree[waves.is_regular].max(initial=degree))
        return Cost(cycles, wasted, degree, data_degrees / data_waves if data_waves else 1, growing)

    def phases(self) -> dict[frozenset[int], float]:
        """The array's words in each phase, each XOR the first, and how often that comes about."""
        found: dict[frozenset[int], float] = defaultdict(float)
        for (op, width), waves in self._kinds.items():
            lanes = self._target.banking(op, width).phases(self._target.wave)
            for wave, phase in product(np.flatnonzero(waves.is_regular), lanes):
                starts = waves.addresses[wave, phase][waves.active[wave, phase]] - self._start
                words = (
                    starts[starts >= 0, None] // WORD + np.arange(divide_up(width, WORD))
                ).ravel()
                if len(words) > 1:
                    found[frozenset((words ^ words[0]).tolist())] += waves.weights[wave]
        return found

    def _moved(self, addresses: Lanes, layout: Layout) -> Lanes:
        """The other members of a struct keep their distances."""
        own = addresses - self._start
        others = own + layout.added_bytes * (own >= 0)
        is_inside = (own >= 0) & (own < layout.shape.size)
        return np.asarray(np.where(is_inside, layout.move(own), others) + self._start)

    def _site(self, cost: SiteCost, sites: int) -> dict[tuple[str, int], list[_Waves]]:
        distinct: dict[object, tuple[Instruction, float]] = {}
        for instruction, _ in cost.executions:
            counts = loop_counts(instruction.access)
            self._counts |= counts
            times = prod(samples.ITERATIONS_IF_UNKNOWN if n is None else n for n in counts.values())
            key = instruction[1:], instruction.access.guard
            earlier = distinct.get(key, (instruction, 0))[1]
            distinct[key] = instruction, earlier + times / instruction.period
        listed = list(distinct.values())
        chosen = self._choose(len(listed), _MOST_INSTRUCTIONS // sites)
        kinds: dict[tuple[str, int], list[_Waves]] = defaultdict(list)
        for instruction, weight in map(listed.__getitem__, chosen):
            waves = self._waves(instruction, weight * len(listed) / len(chosen))
            kinds[instruction.op, instruction.width].append(waves)
        return kinds

    def _waves(self, instruction: Instruction, times: float) -> _Waves:
        address = np.full((1, self._items), instruction.offset % self._size)
        pattern = self._patterns.of(instruction)
        for term, coefficient in instruction.base:
            if self._patterns.has_data(term):
                continue
            values = np.asarray(self._addresses.partial(term)[0] % self._size, dtype=np.int64)
            address = (address + values * (coefficient % self._size)) % self._size
        for counter in loop_counts(instruction.access):
            self._draw(counter)
        active = self._guards.active(instruction.access.guard)[1]
        address, active = np.broadcast_arrays(address, active)
        if pattern.data_reach:
            address, active = self._with_data(address, active, pattern)
        times /= len(address)
        address, active = (by_wave(each, self._target.wave) for each in (address, active))
        busy = active.any(axis=1)
        is_regular = not pattern.data_reach
        count = int(busy.sum())
        grows = not self._shares.growing.keys().isdisjoint(instruction.access.general_loops)
        facts = (np.full(count, each) for each in (times, is_regular, grows))
        return _Waves(address[busy], active[busy], *facts)

    def _with_data(self, known: Lanes, active: Lanes, pattern: Pattern) -> tuple[Lanes, Lanes]:
        shape = max(len(known), _DRAWS), self._items
        spread = int(known[active].max(initial=0))
        reach = reach_within(self._size, spread, pattern.width, pattern.data_reach)
        picks = self._random.integers(0, reach // pattern.data_step + 1, shape)
        return (known + picks * pattern.data_step) % self._size, np.broadcast_to(active, shape)

    def _draw(self, leaf: Term) -> Lanes:
        if leaf not in self._drawn:
            if leaf in self._counts:
                count = self._counts[leaf] or _DRAWS
                values = np.resize(self._random.choice(count, min(count, _DRAWS), False), _DRAWS)
                self._drawn[leaf] = self._random.permutation(values)[:, None]
            else:
                shape = _DRAWS, self._items if leaf.varying else 1
                low, high = samples.within(leaf, np.array([0, _DATA_VALUES - 1])).tolist()
                self._drawn[leaf] = self._random.integers(low, high + 1, shape)
        return self._drawn[leaf]

    def _choose(self, count: int, most: int) -> Lanes:
        """At random, since an even stride would keep step with the banks."""
        return self._random.permutation(count)[: max(most, _LEAST_PER_SITE)]

    def _thinned(self, waves: _Waves, sites: int) -> _Waves:
        chosen = self._choose(len(waves.weights), _MOST_WAVES // sites)
        kept = _Waves(*(part[chosen] for part in waves))
        share = kept.weights.sum() / (waves.weights.sum() or 1)
        return kept._replace(weights=kept.weights / (share or 1))


def _joined(parts: list[_Waves]) -> _Waves:
    return _Waves(*map(np.concatenate, zip(*parts, strict=True)))
