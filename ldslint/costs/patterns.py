"""What one instruction costs, however much of its address and its guard is unknown.

An unknown that the whole group shares only rotates the banks when it is added to an address, so
it is dropped. Elsewhere in an address it is sampled, and a conflict counts as certain only if
every sample has it. Loop counters are enumerated. Data that differs between work-items gives a
lower and an upper bound, which meet where the layout decides the bank.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import gcd, prod
from typing import NamedTuple

import numpy as np

from ldslint.costs import samples
from ldslint.costs.addresses import Base
from ldslint.engine.guards import Guard
from ldslint.engine.terms import Lanes, Term, leaves
from ldslint.engine.valuation import Valuation
from ldslint.hardware.banks import Passes, count_passes
from ldslint.hardware.description import WORD, Target

_MOST_LANES = 1 << 19  # evaluated for one pattern, over all iterations
_MOST_SAMPLED_LANES = 1 << 12  # the same in each sample, where there are samples
_ADDRESS_SPACE = 1 << 32


class Pattern(NamedTuple):
    """All that decides the cost of an instruction, and nothing else."""

    op: str
    width: int
    base: Base  # without the terms that shift all lanes by whole words
    offset: int  # within a word
    guard: Guard
    room: int | None  # the bytes of the array


@dataclass(frozen=True)
class Example:
    """One execution by the whole group."""

    addresses: Lanes
    active: Lanes
    values: Mapping[Term, int]  # of the counters and unknowns in its address


@dataclass(frozen=True)
class PatternCost:
    least: int  # the degree that it surely reaches
    most: int
    totals: tuple[float, float, float]  # instructions, cycles and ideal cycles
    is_counted: bool  # the totals are exact
    counters: frozenset[Term]  # whose iterations the totals cover
    example: Example | None  # of `least` if that is a conflict, and else of `most`
    is_keyed: bool  # lanes and banks are known, but data chooses the words in the banks


def cost_of(
    pattern: Pattern, target: Target, items: int, counts: Mapping[Term, int | None]
) -> PatternCost:
    """`counts` has the number of iterations for the counter of each loop around it."""
    return _Evaluation(pattern, target, items, counts).cost()


class _Evaluation:
    """Arrays have three axes: sample, iteration and work-item."""

    def __init__(
        self, pattern: Pattern, target: Target, items: int, counts: Mapping[Term, int | None]
    ) -> None:
        self.pattern, self.target, self.items = pattern, target, items
        self.row = WORD * target.banking(pattern.op, pattern.width).banks
        self.by_data = [part for part in pattern.base if _has_data(part[0], counts)]
        self.by_rule = [part for part in pattern.base if part not in self.by_data]
        self.in_address = leaves(*(term for term, _ in self.by_rule))

        # A branch that the whole group takes together is taken, unless it limits the address.
        conditions = tuple(
            condition
            for condition in pattern.guard.conditions
            if condition.varying
            or all(leaf in counts or leaf in self.in_address for leaf in leaves(condition))
        )
        self.guard = Guard(pattern.guard.mask, conditions)
        in_guard = [leaf for leaf in leaves(*conditions) if leaf not in self.in_address]
        self.deciding = [leaf for leaf in in_guard if not leaf.varying and leaf not in counts]

        self.counts = {c: n for c, n in counts.items() if c in self.in_address or c in in_guard}
        drawn = samples.address_samples([leaf for leaf in self.in_address if leaf not in counts])
        lanes = _MOST_SAMPLED_LANES if drawn or self.deciding else _MOST_LANES
        stepped = samples.iterations(self.counts, lanes // items)
        self.chosen = {term: values[:, None, None] for term, values in drawn.items()}
        self.chosen |= {term: values[None, :, None] for term, values in stepped.items()}
        self.shape = np.broadcast_shapes((1, 1, items), *(v.shape for v in self.chosen.values()))
        self.valuation = Valuation(items, self.chosen.get)
        self.known = self._known_part()
        self.is_keyed = bool(self.by_data) and all(c % self.row == 0 for _, c in self.by_data)
        self.best, self.worst = self._extremes()

    def cost(self) -> PatternCost:
        cost = self._cost_with(*self.valuation.active(self.guard))
        if not self.deciding or cost.most == cost.least:
            return cost
        tried = []
        for sample in samples.guard_samples(self.deciding):
            surely, maybe = Valuation(self.items, (self.chosen | sample).get).active(self.guard)
            if maybe.any():
                inside = self._inside_array()
                tried.append(self._cost_with(surely & inside, maybe & inside))
                if tried[-1].least == cost.most:
                    break
        if not tried:
            return cost
        fullest = max(tried, key=lambda each: (each.least, each.totals))
        return replace(fullest, most=max(each.most for each in tried), is_counted=False)

    def _known_part(self) -> Lanes:
        total = np.full(self.shape, self.pattern.offset)
        for term, coefficient in self.by_rule:
            values = np.asarray(self.valuation.partial(term)[0] % _ADDRESS_SPACE, dtype=np.int64)
            total += values * (coefficient % _ADDRESS_SPACE) % _ADDRESS_SPACE
        return np.asarray(total % _ADDRESS_SPACE)

    def _extremes(self) -> tuple[Lanes, Lanes]:
        """The addresses with the luckiest data, and with the unluckiest."""
        if not self.by_data:
            return self.known, self.known
        lane = np.broadcast_to(np.arange(self.items), self.shape)
        apart = lane * _ADDRESS_SPACE * self.row
        if not self.is_keyed:
            return lane * self.pattern.width, apart
        spacing = int(np.gcd.reduce(_signed(self.known - self.known[..., :1]), axis=None))
        if self._data_reach() < spacing:
            return self.known, self.known + apart
        return self.known % gcd(*(c for _, c in self.by_data)), self.known + apart

    def _data_reach(self) -> int:
        return sum(abs(coefficient) * (term.hi - term.lo) for term, coefficient in self.by_data)

    def _inside_array(self) -> Lanes:
        """No host lets work-items pass a guard that would take them out of their array."""
        distance = np.abs(_signed(self.known - self.known[..., :1]))
        return np.asarray(distance < (self.pattern.room or _ADDRESS_SPACE))

    def _passes(self, addresses: Lanes, active: Lanes) -> Passes:
        """Runs of equal executions, which long loops are made of, are costed once."""
        addresses = addresses.reshape(-1, self.items)
        active = np.broadcast_to(active, self.shape).reshape(-1, self.items)
        differs = (addresses[1:] != addresses[:-1]) | (active[1:] != active[:-1])
        is_first = np.concatenate(([True], differs.any(axis=1)))
        op, width = self.pattern.op, self.pattern.width
        passes = count_passes(self.target, op, width, addresses[is_first], active[is_first])
        run = is_first.cumsum() - 1
        return Passes(*(each[run].reshape(*self.shape[:2], -1) for each in passes))

    def _cost_with(self, surely: Lanes, maybe: Lanes) -> PatternCost:
        is_decided = np.array_equal(surely, maybe)
        usual = self._passes(self.best, maybe)
        lower = usual if is_decided else self._passes(self.best, surely)
        upper = self._passes(self.worst, maybe) if self.by_data else usual

        reached = lower.degree.max(axis=(1, 2))
        running = np.flatnonzero(usual.degree.any(axis=(1, 2)))
        sample = running[reached[running].argmin()] if len(running) else 0
        least, most = max(1, int(reached[sample])), max(1, int(upper.degree.max()))
        if self.by_data:
            most = max(least, min(most, self._rows_in_reach()))
        if least > 1:
            example = self._example(self.best, surely, lower, sample)
        elif self.by_data and not self.is_keyed:
            example = None
        else:
            example = self._example(self.worst, maybe, upper, upper.degree.max((1, 2)).argmax())

        scale = prod(count or 1 for count in self.counts.values()) / self.shape[1]
        parts = usual.degree > 0, usual.cycles, usual.ideal
        by_sample = np.array([part.sum(axis=(1, 2)) for part in parts])
        is_counted = (
            is_decided
            and len(self.guard.conditions) == len(self.pattern.guard.conditions)
            and None not in self.counts.values()
            and scale == 1
            and bool((by_sample == by_sample[:, :1]).all())
            and np.array_equal(usual.cycles, upper.cycles)
        )
        instructions, cycles, ideal = (scale * by_sample[:, sample]).tolist()
        totals = instructions, cycles, ideal
        counters = frozenset(self.counts)
        is_keyed = self.is_keyed and is_decided and len(set(upper.degree.max((1, 2)))) == 1
        return PatternCost(least, most, totals, is_counted, counters, example, is_keyed)

    def _rows_in_reach(self) -> int:
        """A bank has one word in each row, so a small table cannot conflict, whatever the data."""
        spread = int(np.ptp(_signed(self.known - self.known[..., :1]), axis=-1).max())
        reach = spread + self._data_reach() + self.pattern.width
        return -(-min(reach, self.pattern.room or reach) // self.row)

    def _example(self, addresses: Lanes, active: Lanes, passes: Passes, sample: int) -> Example:
        rank = (passes.degree[sample] << 16) + passes.cycles[sample]
        at = sample, rank.max(axis=1).argmax()
        values = {
            term: int(np.broadcast_to(values, self.shape)[at][0])
            for term, values in self.chosen.items()
        }
        return Example(addresses[at].copy(), np.broadcast_to(active, self.shape)[at].copy(), values)


def _has_data(term: Term, counts: Mapping[Term, int | None]) -> bool:
    return bool(term.kinds) and any(leaf.varying and leaf not in counts for leaf in leaves(term))


def _signed(difference: Lanes) -> Lanes:
    return difference.astype(np.int32).astype(np.int64)
