"""What the report shows of a kernel's costs, taken while its trace is still in memory."""

from bisect import bisect_left
from collections import defaultdict, deque
from functools import cache
from typing import NamedTuple

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.app.output.occupancy_text import Demand, occupancy_lines
from ldslint.app.output.site_text import access_text, cost_facts
from ldslint.app.output.text import printable
from ldslint.app.report.bank_maps import bank_map
from ldslint.app.report.sources import Record, Sources
from ldslint.base.diagnostics import KernelSummary, Place
from ldslint.costs.grids import address_text
from ldslint.costs.shares import Shares
from ldslint.costs.sites import SiteCost, site_costs, total_of
from ldslint.hardware.description import Target
from ldslint.hardware.occupancy import occupancy
from ldslint.languages.protocol import Words

# The phrases from which the page takes a language's own words.
_WORDS = {"item": "work-item", "group": "work-group", "wave": "wavefront", "space": "local memory"}


class Costs(NamedTuple):
    """Of one kernel on one target."""

    target: str
    figures: Record  # for its row in the overview
    details: Record  # for its own page


class KernelCosts:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        # By the checked file and the kernel's place; there is an entry for each variant.
        self._seen: dict[tuple[str, Place], deque[list[Costs]]] = defaultdict(deque)

    def observe(self, analysis: FileAnalysis) -> None:
        for kernel in analysis.kernels:
            records = [self._on_target(kernel, target) for target in kernel.targets]
            self._seen[analysis.source.name, Place.of(kernel.span)].append(records)

    def take(self, filename: str, summary: KernelSummary) -> list[Costs]:
        """One for each target; none if the analysis failed."""
        waiting = self._seen[filename, summary.place]
        return waiting.popleft() if waiting else []

    def _on_target(self, kernel: KernelAnalysis, target: Target) -> Costs:
        costs = site_costs(kernel.trace, target) if kernel.trace else []
        costs = sorted(costs, key=lambda cost: Place.of(cost.site.span))
        demand, totals = Demand.of(kernel, target), total_of(costs)
        found = demand and demand.occupancy
        figures = {
            "cycles": totals.cycles,
            "wasted": totals.wasted_cycles,
            "share": _share(costs) if totals.cycles else None,
            "isCounted": all(cost.is_counted for cost in costs),
            "bytes": demand and demand.lds_bytes,
            "isUnsized": bool(demand and demand.unsized),
            "waves": found and found.waves,
            "mostWaves": found and found.max_waves,
        }
        details = {
            "whole": self._sources.locate(Place.of(kernel.source.whole)),
            "words": _words(kernel),
            "sites": [self._site(cost, kernel.words) for cost in costs],
            "occupancy": demand and _occupancy(demand, kernel.words),
        }
        return Costs(target.name, figures, details)

    def _site(self, cost: SiteCost, words: Words) -> Record:
        site = cost.site
        return {
            "at": self._sources.locate(Place.of(site.span)),
            "text": access_text(cost),
            "op": site.op,
            "address": printable(words.say(address_text(cost) or "too long to show")),
            "degree": cost.least,
            "mostDegree": cost.most,
            "cycles": cost.totals.cycles,
            "ideal": cost.totals.ideal_cycles,
            "isCounted": cost.is_counted,
            "facts": [printable(words.say(fact)) for fact in cost_facts(cost)],
            "map": bank_map(cost, words),
        }


def _share(costs: list[SiteCost]) -> float:
    """Where a count is unknown, loops weigh what they do in the findings."""
    if all(cost.is_counted for cost in costs):
        totals = total_of(costs)
        return round(totals.wasted_cycles / totals.cycles, 6)
    return round(Shares(costs).of(costs), 6)


def _words(kernel: KernelAnalysis) -> dict[str, str]:
    if not kernel.words.terms:
        return {"item": "work-item", "group": "group", "wave": "wave", "space": "local"}
    return {key: kernel.words.say(phrase).split()[0] for key, phrase in _WORDS.items()}


def _occupancy(demand: Demand, words: Words) -> Record:
    return {
        "lines": [printable(words.say(line)) for line in occupancy_lines(demand)],
        "steps": _steps(demand.target, demand.items, demand.registers) if demand.occupancy else [],
    }


@cache
def _steps(target: Target, items: int, registers: int | None) -> list[tuple[int, int]]:
    """Each count of resident waves, with the most local bytes that allow it."""

    def fewer_waves(size: int) -> int:
        found = occupancy(target, items, size, registers)
        return -found.waves if found else 0

    sizes = range(target.max_group_bytes + 1)
    steps, start = [], 0
    while start in sizes:
        level = fewer_waves(start)
        start = bisect_left(sizes, level + 1, lo=start, key=fewer_waves)
        steps.append((start - 1, -level))
    return steps
