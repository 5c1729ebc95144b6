"""The data behind a bank map: the executions of one access site, wave by wave."""

from dataclasses import replace
from typing import Any

from ldslint.app.output.bank_grid import lanes_text, loop_facts, value_facts
from ldslint.app.output.text import printable
from ldslint.costs.grids import BankGrid, address_text, all_grids, worst_grid
from ldslint.costs.sites import SiteCost
from ldslint.languages.protocol import Words

_MOST_GRIDS = 256


def bank_map(cost: SiteCost, words: Words) -> dict[str, Any] | None:
    """None if data decides the banks, or if the access costs nothing."""
    worst, worst_execution = worst_grid(cost), cost.worst
    if worst is None:
        return None
    kept: list[tuple[SiteCost, list[BankGrid]]] = []
    count = start = 0
    for execution in cost.executions:
        if execution is worst_execution:
            start = len(kept)
        elif count >= _MOST_GRIDS:
            continue
        alone = replace(cost, executions=[execution])
        if waves := list(all_grids(alone)):
            kept.append((alone, waves))
            count += len(waves)
    # Most waves repeat a few pictures, so the page holds each once.
    patterns = {repr(grid.phases): grid for _, waves in kept for grid in waves}
    numbers = {pattern: number for number, pattern in enumerate(patterns)}
    return {
        "executions": [_execution(alone, waves, numbers, words) for alone, waves in kept],
        "patterns": [_phases(grid) for grid in patterns.values()],
        "worst": [start, kept[start][1].index(worst)],
        "isCut": count < cost.totals.instructions,
    }


def _execution(
    alone: SiteCost, waves: list[BankGrid], patterns: dict[str, int], words: Words
) -> dict[str, Any]:
    first = waves[0]
    facts = [f"{first.width}-byte {first.op}", *loop_facts(first), *value_facts(first)]
    return {
        "text": printable(", ".join(facts)),
        "address": printable(words.say(address_text(alone) or "too long to show")),
        "banks": first.banks,
        "waves": [_wave(grid, patterns[repr(grid.phases)]) for grid in waves],
    }


def _wave(grid: BankGrid, pattern: int) -> list[int]:
    """A list, since these make up most of a large page."""
    return [grid.wave, grid.first_item, grid.cycles, grid.ideal_cycles, pattern]


def _phases(grid: BankGrid) -> list[dict[str, Any]]:
    return [{"lanes": lanes_text(queues), "queues": queues} for queues in grid.phases if queues]
