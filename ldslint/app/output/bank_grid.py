"""A text picture of which lane each bank serves in each cycle."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ldslint.base.prose import plural

if TYPE_CHECKING:
    from ldslint.costs.grids import BankGrid
    from ldslint.hardware.banks import Queues

_BANKS_IN_A_LINE = 16


def grid_lines(grid: BankGrid, most_rows: int | None = None) -> list[str]:
    """The wave's costliest phase, in 72 columns. Runs of banks that nobody uses are left out."""
    queues = grid.worst_phase
    lines = []
    for start in range(0, grid.banks, _BANKS_IN_A_LINE):
        banks = range(start, min(start + _BANKS_IN_A_LINE, grid.banks))
        depth = max(len(queues.get(bank, ())) for bank in banks)
        if depth:
            shown = min(depth, most_rows or depth)
            lines.append(_line("bank", list(map(str, banks))))
            for cycle in range(shown):
                lines.append(_line(f"cycle {cycle + 1}", [_cell(queues, b, cycle) for b in banks]))
            if shown < depth:
                lines.append(f"... to cycle {depth}")
    if any(len(lanes) > 1 for turns in queues.values() for lanes in turns):
        lines.append("(+ further lanes share that word)")
    if rest := grid.cycles - max(map(len, queues.values())):
        lines.append(f"(the rest of the wave takes {plural(rest, 'cycle')})")
    return lines


def loop_facts(grid: BankGrid) -> list[str]:
    return [f"iteration {n + 1} of the loop at line {row}" for row, n in grid.iterations]


def value_facts(grid: BankGrid) -> list[str]:
    return [f"{name} = {value}" for name, value in grid.values]


def lanes_text(phase: Queues) -> str:
    """The active lanes, such as `0-3, 20-23`."""
    lanes = sorted({lane for turns in phase.values() for turn in turns for lane in turn})
    starts = [lane for lane in lanes if lane - 1 not in lanes]
    ends = [lane for lane in lanes if lane + 1 not in lanes]
    runs = [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
    return ", ".join(runs) if len(runs) <= 4 else f"{lanes[0]}, {lanes[1]}, ... {lanes[-1]}"


def _cell(queues: Queues, bank: int, cycle: int) -> str:
    turns = queues.get(bank, [])
    if cycle >= len(turns):
        return "."
    return f"{turns[cycle][0]}{'+' if len(turns[cycle]) > 1 else ''}"


def _line(label: str, cells: list[str]) -> str:
    return f"{label:8}" + "".join(f"{cell:>4}" for cell in cells)
