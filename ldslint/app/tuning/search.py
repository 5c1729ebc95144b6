"""Decides what to try, and tries it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from ldslint.analysis.results import KernelAnalysis
from ldslint.app.config.resolved import FileConfig
from ldslint.app.tuning.ranking import Ranked, ranked
from ldslint.app.tuning.trials import Trial, config_of, run_trial, traced_kernel, with_size
from ldslint.base.frozen import frozen
from ldslint.base.settings import Shape, UsageError
from ldslint.base.source import SourceFile
from ldslint.engine.terms.term import subterms

_MOST_TRIALS = 1000
_USUAL_SHAPES: Mapping[int, tuple[Shape, ...]] = {
    1: ((64, 1, 1), (128, 1, 1), (256, 1, 1)),
    2: ((8, 8, 1), (16, 16, 1), (32, 8, 1), (64, 4, 1), (256, 1, 1)),
    3: ((4, 4, 4), (8, 8, 4), (16, 4, 4), (32, 4, 2), (64, 2, 2)),
}


@frozen
class Search:
    shapes: Sequence[Shape]
    shape_macros: Sequence[str]  # take the size in each dimension
    sweeps: Mapping[str, Sequence[str]]

    def trials(self, kernel: str | None, shapes: Sequence[Shape | None]) -> Iterator[Trial]:
        for shape, values in product(shapes, product(*self.sweeps.values())):
            sizes = dict(zip(self.shape_macros, map(str, shape or ()), strict=False))
            yield Trial(kernel, shape, sizes | dict(zip(self.sweeps, values, strict=True)))

    def first_config(self, config: FileConfig) -> FileConfig:
        """One in which to look for the kernels, with a value for each macro of the search."""
        usual = _USUAL_SHAPES.get(len(self.shape_macros), [None])
        return config_of(next(self.trials(None, self.shapes or usual)), config)


def tune(
    source: SourceFile, config: FileConfig, kernel: KernelAnalysis, search: Search
) -> list[list[Ranked]]:
    """A ranking for each of the kernel's targets."""
    shapes: Sequence[Shape | None] = search.shapes
    if not shapes:
        is_sweep = search.sweeps and not search.shape_macros
        shapes = [None] if is_sweep else _usual_shapes(source, kernel)
    count = len(shapes) * prod(map(len, search.sweeps.values()))
    if count > _MOST_TRIALS:
        raise UsageError(f"{count} combinations are above the limit of {_MOST_TRIALS}")
    trials = search.trials(kernel.name, shapes)
    rows = [list(run_trial(source, config, trial, kernel.targets)) for trial in trials]
    return [ranked(list(column)) for column in zip(*rows, strict=True)]


def _usual_shapes(source: SourceFile, kernel: KernelAnalysis) -> Sequence[Shape]:
    """For as many dimensions as its addresses use, which shows in a group that has all three."""
    host = with_size(kernel.settings.host, (2, 2, 2))
    traced = traced_kernel(source, replace(kernel.settings, host=host, kernels=(kernel.name,)))
    trace = traced.trace if traced else None
    accesses = [*trace.accesses, *trace.global_accesses] if trace else []
    dimensions = [t.data for t in subterms(access.address for access in accesses) if t.op == "lid"]
    usual = _USUAL_SHAPES[max(dimensions, default=0) + 1]
    return list(dict.fromkeys((kernel.launch.local_size, *usual)))
