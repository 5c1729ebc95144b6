"""Finds the fault that a line stands for, and the shortest run that shows it."""

from __future__ import annotations

import os
from dataclasses import replace
from itertools import chain

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.app.checker import check_file
from ldslint.app.config.resolved import FileConfig
from ldslint.app.reproduction.simulation import MOST_SPELLED
from ldslint.base import limits
from ldslint.base.settings import UsageError
from ldslint.base.source import SourceFile
from ldslint.faults.concrete.launches import Runs
from ldslint.faults.concrete.matching import sign_of
from ldslint.faults.fault import OVERRUN, Fault, span_of
from ldslint.rules.causes import rule_of
from ldslint.runner.inputs import DataKind
from ldslint.runner.record import Run
from ldslint.runner.stores import PAGE, Buffer

# Such data seldom takes an index out of range, of which Oclgrind would complain first.
_CALM: tuple[DataKind, ...] = ("small", "zero")
_ALIGNED = 16  # for arguments that may be offsets in bytes
_SHORT = 5000  # steps, which Oclgrind gets through in seconds


def finding_at(
    source: SourceFile, config: FileConfig, path: str, row: int
) -> tuple[FileAnalysis, KernelAnalysis, Fault, Run]:
    """Raises `UsageError`."""
    if config.language_of(source).name != "opencl":
        raise UsageError(f"{source.name}: Oclgrind runs only OpenCL")
    analyses: list[FileAnalysis] = []
    if errors := check_file(source, config, analyses.append).errors:
        raise UsageError(f"{source.name}: {errors[0]}")
    real, selected = os.path.realpath(path), config.selected_rules()
    found = [
        (analysis, kernel, fault)
        for analysis in analyses
        for kernel in analysis.kernels
        for fault in kernel.findings.faults
        if rule_of(fault).name in selected
        if any(
            s.location.row == row and os.path.realpath(s.source.name) == real
            for s in fault.key.spans
        )
    ]
    if not found:
        hint = "" if any(each.kernels for each in analyses) else "; name its program with --main"
        raise UsageError(f"{path}:{row}: no finding that a run can show is on this line{hint}")
    analysis, kernel, fault = min(
        found, key=lambda each: (span_of(each[2].event).location.row != row, not each[2].replay)
    )
    runs = Runs(fault.trace)
    run = _shortest_run(fault, runs)
    if kernel.local_size_from == "inferred":
        run = _in_smaller_group(fault, run, runs)
    return analysis, kernel, fault, run


def _shortest_run(fault: Fault, runs: Runs) -> Run:
    """Oclgrind runs a kernel to its end, and so needs all the memory that a whole run touches."""
    witnessed = fault.replay.inputs if fault.replay else runs.of_witness(fault.witness, 2)
    best = runs.run(witnessed, steps=limits.STEPS_PER_LONG_RUN)
    if _is_awkward(best):
        run = runs.run(runs.of_witness(fault.witness, _ALIGNED), steps=limits.STEPS_PER_LONG_RUN)
        # A fault that needs no data is there even if a run ends before it.
        best = run if sign_of(fault, run) or fault.replay is None else best
    calm = (replace(witnessed, data=data) for data in _CALM)
    for inputs in chain(calm, runs.brief(), runs.ordinary()):
        is_clean = not best.stopped and len(best.overruns) <= (fault.kind == OVERRUN)
        if best.steps < _SHORT and is_clean and not _is_awkward(best):
            break
        run = runs.run(inputs)
        if sign_of(fault, run) and _rank(run) < _rank(best):
            best = run
    return best


def _in_smaller_group(fault: Fault, run: Run, runs: Runs) -> Run:
    """Oclgrind reports a race for each pair of work-items, so other races can bury this one."""
    width, height, depth = run.inputs.local_size
    sign = sign_of(fault, run)
    if width > 2 and any(race is not sign for race in run.races):
        smaller = runs.run(replace(run.inputs, local_size=(width // 2, height, depth)))
        if sign_of(fault, smaller) and _rank(smaller) <= _rank(run):
            return _in_smaller_group(fault, smaller, runs)
    return run


def _rank(run: Run) -> tuple[bool, bool, int, bool, int]:
    faults, is_calm = len(run.overruns) + len(run.divergences), run.inputs.data in _CALM
    return _is_awkward(run), run.stopped is not None, faults, not is_calm, run.steps


def _is_awkward(run: Run) -> bool:
    """Whether it reaches further into a buffer than can be written out, or is misaligned there."""
    buffers = (store for store in run.stores if isinstance(store, Buffer))
    if any(page * PAGE > MOST_SPELLED for each in buffers for page in each.pages):
        return True
    touches = (touch for touch in run.touches if isinstance(touch.store, Buffer))
    return any((t.offsets % t.type.align).any() for t in touches)
