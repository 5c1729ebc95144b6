"""Estimates what a trial will cost, in tokens read and steps run, before it is paid for."""

from collections import Counter
from collections.abc import Sequence

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.base import limits
from ldslint.engine.trace import Access, Region
from ldslint.faults.periods import is_tangled
from ldslint.faults.z3_link import STEPS_PER_QUESTION
from ldslint.fixes.bench import program_of

_FURTHER_RUNS = 3  # one to plan an edit, and one each before and after it


def analysis_work(analysis: FileAnalysis, kernels: Sequence[KernelAnalysis]) -> int:
    work = len(program_of(analysis).preprocessed.tokens)
    for kernel in kernels:
        work += kernel.examination_work + (kernel.trace.steps if kernel.trace else 0)
    return work


def fix_work(analysis: FileAnalysis, kernel: KernelAnalysis) -> int:
    """The least that it takes to plan one fix, try it and run it."""
    steps = kernel.trace.steps if kernel.trace else 0
    return analysis_work(analysis, [kernel]) + _FURTHER_RUNS * steps


def added_proof_work(old: KernelAnalysis, new: KernelAnalysis) -> int:
    """A swizzle mixes unknowns with the work-item's id, and only the solver can undo that."""
    queries = min(_tangled_pairs(new), limits.QUERIES_PER_KERNEL) - _tangled_pairs(old)
    return max(queries, 0) * STEPS_PER_QUESTION


def _tangled_pairs(kernel: KernelAnalysis) -> int:
    accesses = kernel.trace.accesses if kernel.trace else []
    stores: Counter[tuple[Region, int]] = Counter()
    everything: Counter[tuple[Region, int]] = Counter()
    for access in accesses:
        everything.update(_places(access))
        stores.update(_places(access) if access.site.op != "load" else ())
    return sum(
        (stores if access.site.op == "load" else everything)[place]
        for access in accesses
        if is_tangled(access.address)
        for place in _places(access)
    )


def _places(access: Access) -> list[tuple[Region, int]]:
    return [(access.site.region, interval) for interval in access.intervals]
