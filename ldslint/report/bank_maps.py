"""The data behind a bank map: the executions of one access site, wave by wave."""

from itertools import islice
from typing import Any

from ldslint.costs.grids import BankGrid, all_grids, worst_grid
from ldslint.costs.sites import SiteCost
from ldslint.output.text import printable

MOST_GRIDS = 256


def bank_map(cost: SiteCost) -> dict[str, Any] | None:
    """None if data decides the banks, or if the access costs nothing."""
    worst = worst_grid(cost)
    if worst is None:
        return None
    grids = list(islice(all_grids(cost), MOST_GRIDS + 1))
    is_cut = len(grids) > MOST_GRIDS
    del grids[MOST_GRIDS:]
    if worst not in grids:
        grids.append(worst)
    executions: list[list[BankGrid]] = []
    for grid in grids:
        if not executions or not _continues(executions[-1][-1], grid):
            executions.append([])
        executions[-1].append(grid)
    start = next(number for number, waves in enumerate(executions) if worst in waves)
    patterns: dict[str, tuple[int, Any]] = {}  # most waves repeat a few pictures
    return {
        "executions": [_execution(waves, patterns) for waves in executions],
        "patterns": [phases for _, phases in patterns.values()],
        "worst": [start, executions[start].index(worst)],
        "isCut": is_cut,
    }


def _continues(last: BankGrid, grid: BankGrid) -> bool:
    return grid.wave > last.wave and grid.iterations == last.iterations


def _execution(waves: list[BankGrid], patterns: dict[str, tuple[int, Any]]) -> dict[str, Any]:
    first = waves[0]
    facts = [f"{first.width}-byte {first.op}"]
    facts += [f"iteration {n + 1} of the loop at line {row}" for row, n in first.iterations]
    facts += [f"{name} = {value}" for name, value in first.values]
    return {
        "text": printable(", ".join(facts)),
        "banks": first.banks,
        "waves": [_wave(grid, patterns) for grid in waves],
    }


def _wave(grid: BankGrid, patterns: dict[str, tuple[int, Any]]) -> dict[str, int]:
    phases = [queues for queues in grid.phases if queues]
    number, _ = patterns.setdefault(repr(phases), (len(patterns), phases))
    return {
        "wave": grid.wave,
        "firstItem": grid.first_item,
        "cycles": grid.cycles,
        "ideal": grid.ideal_cycles,
        "pattern": number,
    }
