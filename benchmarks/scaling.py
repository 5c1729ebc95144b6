"""Ten times the input beside the usual size."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import copies_of_cases
from benchmarks.figures import Figure, slowdown
from benchmarks.timing import COLD_CHECK, Bench, Failure

_MOST = 12
_USUAL = {"accesses": 100, "iterations": 100, "items": 256}


def scaling(bench: Bench) -> Iterator[Figure]:
    yield from _growth(bench, "files", 30, copies_of_cases(bench, 30), copies_of_cases(bench, 300))
    usual = _proved_kernel(bench, _USUAL)
    for name, size in _USUAL.items():
        large = _proved_kernel(bench, _USUAL | {name: 10 * size})
        yield from _growth(bench, name, size, usual, large)


def _growth(bench: Bench, name: str, size: int, usual: Path, large: Path) -> Iterator[Figure]:
    before, after = bench.compare((*COLD_CHECK, usual), (*COLD_CHECK, large))
    yield slowdown(f"{10 * size} {name} / {size}", after.seconds, before.seconds, _MOST)
    basis = f"{after.megabytes:.0f} MB beside {before.megabytes:.0f} MB"
    yield Figure("  memory", after.megabytes / before.megabytes, "x memory", _MOST, basis=basis)


def _proved_kernel(bench: Bench, sizes: dict[str, int]) -> Path:
    """Giving up would be quick, so a kernel counts only if ldslint sees it through."""
    path = bench.write(f"{'-'.join(map(str, sizes.values()))}.cl", _kernel(**sizes))
    report = json.loads(bench.run((*COLD_CHECK, "--output-format", "json", path)).output)
    if [kernel["races"] for kernel in report["kernels"]] != ["proved"]:
        raise Failure(f"the kernel with {sizes} is not proved")
    return path


def _kernel(accesses: int, iterations: int, items: int) -> str:
    """A filter with `accesses` taps, applied `iterations` times."""
    taps = "".join(f"        sum += row[(lid + {tap}) % {items}];\n" for tap in range(accesses))
    return f"""\
__attribute__((reqd_work_group_size({items}, 1, 1)))
__kernel void smooth(__global float *data)
{{
    __local float row[{items}];
    const int lid = get_local_id(0);
    float sum = data[get_global_id(0)];
    for (int round = 0; round < {iterations}; round++) {{
        row[lid] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
{taps}        barrier(CLK_LOCAL_MEM_FENCE);
    }}
    data[get_global_id(0)] = sum;
}}
"""
