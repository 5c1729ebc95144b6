"""Ten times the input beside the usual size."""

import json
from collections.abc import Iterator

from benchmarks.commands import copies_of_cases
from benchmarks.figures import Figure, slowdown
from benchmarks.growth import KINDS, Kind
from benchmarks.timing import COLD_CHECK, Bench, Command, Failure

_MOST = 12


def scaling(bench: Bench) -> Iterator[Figure]:
    folders = [(*COLD_CHECK, copies_of_cases(bench, count)) for count in (30, 300)]
    yield from _growth(bench, "files", 30, *folders)
    for name, kind in KINDS.items():
        commands = [_seen_through(bench, name, kind, factor * kind.usual) for factor in (1, 10)]
        yield from _growth(bench, name, kind.usual, *commands)


def _growth(bench: Bench, name: str, size: int, usual: Command, large: Command) -> Iterator[Figure]:
    before, after = bench.compare(usual, large)
    yield slowdown(f"{10 * size} {name} / {size}", after.seconds, before.seconds, _MOST)
    basis = f"{after.megabytes:.0f} MB beside {before.megabytes:.0f} MB"
    yield Figure("  memory", after.megabytes / before.megabytes, "x memory", _MOST, basis=basis)


def _seen_through(bench: Bench, name: str, kind: Kind, size: int) -> Command:
    """Giving up would be quick, so a file counts only if its kernels end up proved."""
    path = bench.write(f"{name}-{size}.cl", kind.text(size))
    fix = ("--fix",) if kind.needs_fix else ()
    report = json.loads(bench.run((*COLD_CHECK, *fix, "--output-format", "json", path)).output)
    if {kernel["races"] for kernel in report["kernels"]} != {"proved"}:
        raise Failure(f"the file with {size} {name} is not proved")
    path.write_text(kind.text(size))
    # `--diff` does the work of `--fix`, and leaves the file for the next run.
    return *COLD_CHECK, *(("--diff",) if kind.needs_fix else ()), path
