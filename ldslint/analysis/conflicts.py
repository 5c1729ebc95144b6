"""Decides which costs are conflicts that a reader should hear of."""

from __future__ import annotations

from typing import NamedTuple

from ldslint import ir
from ldslint.analysis.results import KernelAnalysis
from ldslint.costs.grids import BankGrid, address_text, worst_grid
from ldslint.costs.pitches import Pitches, pitches_of
from ldslint.costs.shares import Shares, open_loops
from ldslint.costs.sites import SiteCost, site_costs, total_of
from ldslint.engine.trace import Region, Trace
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
    share: float | None  # of the kernel's cycles, or of those in its loop of unknown length
    outweighed_by: tuple[ir.Loop, str] | None  # a loop elsewhere, and the argument it grows with
    array_share: float | None = None  # of all its array's conflicts; None if one is unknown

    @property
    def is_sliced(self) -> bool:
        """Whether data picks within each work-item's own slice, so that the degree is a mean."""
        return not self.is_certain and self.degree == self.cost.usual

    @property
    def loop(self) -> ir.Loop | None:
        """The innermost one of unknown length around it."""
        assert self.cost.worst
        return next(reversed(open_loops(self.cost.worst.instruction.access)), None)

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
    conflicts: list[Conflict] = []
    shares = None
    by_array: dict[Region, list[SiteCost]] = {}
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
        wasted = total_of(costs).wasted_cycles if degree in (cost.least, cost.usual) else None
        shares = shares or Shares(everything)
        share = None if wasted is None or kernel.trace.cut_short else shares.of(costs)
        by_array.setdefault(cost.site.region, []).extend(costs)
        growing = ((run.node, name) for run, name in shares.growing.items())
        if kernel.guessed and not others:
            others = [_by_place(other, target) for other in kernel.under_other_guesses()]
        varies = any(
            max(map(_degree, other.get(key, ())), default=0) != _degree(cost) for other in others
        )
        figures = wasted, kernel_cycles, is_counted
        conflicts.append(
            Conflict(cost, degree, grid, *figures, pitches, varies, share, next(growing, None))
        )
    unknown = {each.cost.site.region for each in conflicts if each.share is None}
    array_shares = {
        region: shares.of(costs)
        for region, costs in by_array.items()
        if shares and region not in unknown
    }
    return [
        each._replace(array_share=array_shares.get(each.cost.site.region)) for each in conflicts
    ]


def _degree(cost: SiteCost) -> int:
    """What the site surely reaches, or reaches as soon as its data-dependent indexes differ."""
    if cost.site.form == "bypass":
        return 1
    may_be_forced = cost.least == 1 and cost.most >= _FORCED_DEGREE
    if may_be_forced and (worst := cost.worst) and worst.cost.is_keyed:
        return cost.most
    return max(cost.least, cost.usual)


def _by_place(trace: Trace, target: Target) -> dict[_Key, list[SiteCost]]:
    places: dict[_Key, list[SiteCost]] = {}
    for cost in site_costs(trace, target):
        if cost.most > 1:
            span = cost.site.span
            key = span.source.name, span.start, span.end, cost.site.op, cost.site.region.name
            places.setdefault(key, []).append(cost)
    return places
