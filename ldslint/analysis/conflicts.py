"""Decides which costs are conflicts that a reader should hear of."""

from __future__ import annotations

from typing import NamedTuple

from ldslint.analysis.results import KernelAnalysis
from ldslint.costs.grids import BankGrid, address_text, worst_grid
from ldslint.costs.pitches import Pitches, pitches_of
from ldslint.costs.sites import SiteCost, site_costs, total_of
from ldslint.engine.trace import Trace
from ldslint.hardware.description import Target

# Random indexes make any table conflict 3- or 4-way, so only far more is the layout's doing.
_FORCED_DEGREE = 8

_Key = tuple[str, int, int, str, str]  # a place's file, start and end; the operation; the array


class Conflict(NamedTuple):
    cost: SiteCost
    degree: int
    grid: BankGrid
    wasted_cycles: int | None  # None if it depends on data or on a pitch
    kernel_cycles: int
    is_counted: bool  # `wasted_cycles` and `kernel_cycles` are exact
    pitches: Pitches | None
    rests_on_guess: bool

    @property
    def is_certain(self) -> bool:
        return self.degree == self.cost.least

    @property
    def address(self) -> str | None:
        return address_text(self.cost)


def conflicts_in(kernel: KernelAnalysis, target: Target) -> list[Conflict]:
    """One for each place, operation and array: a macro may hold many such sites."""
    if kernel.trace is None:
        return []
    everything = site_costs(kernel.trace, target)
    kernel_cycles = total_of(everything).cycles
    is_counted = all(cost.is_counted for cost in everything)
    conflicts = []
    others: list[dict[_Key, list[SiteCost]]] = []
    for key, costs in _by_place(kernel.trace, target).items():
        cost = max(costs, key=lambda each: (_degree(each), each.most))
        degree = _degree(cost)
        pitches = pitches_of(cost) if degree == 1 and cost.most > 1 else None
        if pitches and max(pitches.degrees) >= kernel.settings.min_degree:
            degree = max(pitches.degrees)
        grid = worst_grid(cost) if degree > 1 else None
        if grid is None:
            continue
        wasted = total_of(costs).wasted_cycles if degree == cost.least else None
        if kernel.guessed and not others:
            others = [_by_place(other, target) for other in kernel.under_other_guesses]
        varies = any(
            max(map(_degree, other.get(key, ())), default=0) != _degree(cost) for other in others
        )
        conflicts.append(
            Conflict(cost, degree, grid, wasted, kernel_cycles, is_counted, pitches, varies)
        )
    return conflicts


def _degree(cost: SiteCost) -> int:
    """What the site surely reaches, or reaches as soon as its data-dependent indexes differ."""
    may_be_forced = cost.least == 1 and cost.most >= _FORCED_DEGREE
    if may_be_forced and (worst := cost.worst) and worst.cost.is_keyed:
        return cost.most
    return cost.least


def _by_place(trace: Trace, target: Target) -> dict[_Key, list[SiteCost]]:
    places: dict[_Key, list[SiteCost]] = {}
    for cost in site_costs(trace, target):
        if cost.most > 1:
            span = cost.site.span
            key = span.source.name, span.start, span.end, cost.site.op, cost.site.region.name
            places.setdefault(key, []).append(cost)
    return places
