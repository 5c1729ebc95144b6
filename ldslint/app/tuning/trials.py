"""Runs one kernel at one shape with one set of macro values."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.app.checker import check_file
from ldslint.app.config.resolved import FileConfig, Variant
from ldslint.app.languages import analyzer_for, language_of
from ldslint.base.diagnostics import Diagnostic, Verdict
from ldslint.base.frozen import frozen
from ldslint.base.settings import HostFacts, Settings, Shape, UsageError, shape_text
from ldslint.base.source import SourceFile
from ldslint.costs.sites import Totals, site_costs, total_of
from ldslint.costs.traffic import Traffic, traffic_of
from ldslint.engine.terms.term import ARGUMENT, leaves
from ldslint.engine.trace import Trace
from ldslint.hardware.description import Target
from ldslint.hardware.occupancy import Occupancy, occupancy
from ldslint.hardware.targets import size_misfits
from ldslint.rules import all_rules
from ldslint.rules.causes import causes_of

# Shapes compare fairly only on the same problem, so a loop's unknown length gets this value.
_PROBLEM_SIZE = 1024


@frozen
class Trial:
    kernel: str | None  # None stands for each that the options name
    shape: Shape | None  # None leaves it to the source and the options
    defines: Mapping[str, str]


@frozen
class Figures:
    """For one work-group."""

    lds_bytes: int | None
    cycles: Totals
    traffic: Traffic
    occupancy: Occupancy | None
    assumed_args: Mapping[str, int]


@frozen
class Contender:
    trial: Trial
    target: Target
    local_size: Shape
    problems: tuple[str, ...]  # why it is not valid
    races: Verdict
    figures: Figures | None  # None if it could not be run


def run_trial(
    source: SourceFile, config: FileConfig, trial: Trial, targets: tuple[Target, ...]
) -> Iterator[Contender]:
    config = config_of(trial, config)
    settings = config.variants[0].settings
    analyses: list[FileAnalysis] = []
    result = check_file(source, config, analyses.append)
    if result.errors:
        raise UsageError(f"{source.name}: {result.errors[0]}")
    kernel = traced_kernel(source, settings)
    size = trial.shape or (kernel.launch.local_size if kernel else (1, 1, 1))
    assumed = dict.fromkeys(_loop_bounds(kernel.trace), _PROBLEM_SIZE) if kernel else {}
    if assumed:
        host = replace(settings.host, local_size=size, args={**settings.host.args, **assumed})
        kernel = traced_kernel(source, replace(settings, host=host))
    for target in targets:
        problems = [
            _problem(found)
            for found in result.diagnostics
            if found.severity != "note" and found.target in (None, target.name)
        ] or list(_silenced_faults(analyses))
        trace = kernel.trace if kernel else None
        if trace is None:
            yield Contender(trial, target, size, (*problems, "it cannot be run"), "undecided", None)
        elif trace.launch.local_size != size:
            required = f"the kernel requires a group of {shape_text(trace.launch.local_size)}"
            yield Contender(trial, target, size, (required,), "undecided", None)
        else:
            problems += size_misfits(target, size, bool(trace.syncs))
            figures = _figures(trace, target, settings.registers, assumed)
            yield Contender(trial, target, size, tuple(problems), result.kernels[0].races, figures)


def _silenced_faults(analyses: list[FileAnalysis]) -> Iterator[str]:
    """A finding may be accepted for the shape in use, but that says nothing for a new one."""
    for kernel in (kernel for analysis in analyses for kernel in analysis.kernels):
        for cause in causes_of(kernel.findings.faults):
            if cause.rule.faults and (found := cause.rule.faults.describe(kernel, cause)):
                yield _problem(found)


def _problem(found: Diagnostic) -> str:
    return f"{found.code} at line {found.place.location.row}: {found.message}"


def traced_kernel(source: SourceFile, settings: Settings) -> KernelAnalysis | None:
    """The one kernel that the settings name, with its global accesses."""
    language = language_of(source.name, source.text, settings.language)
    analyzer = analyzer_for(language, only_traces=True)
    analyses = (analyzer.analyze(each, settings) for each in analyzer.language.programs_in(source))
    on_any_side = (each for analysis in analyses for each in (analysis, *analysis.further))
    return next((kernel for analysis in on_any_side for kernel in analysis.kernels), None)


def config_of(trial: Trial, config: FileConfig) -> FileConfig:
    """The first variant, changed for the trial. Conflicts are counted, and so not reported."""
    settings = config.variants[0].settings
    host = settings.host_of(trial.kernel or "")
    if trial.shape:
        host = with_size(host, trial.shape)
    build = replace(settings.build, defines=(*settings.build.defines, *trial.defines.items()))
    kernels = (trial.kernel,) if trial.kernel else settings.kernels
    settings = replace(settings, build=build, host=host, host_by_kernel=(), kernels=kernels)
    faults = tuple(rule.name for rule in all_rules() if rule.faults or rule.severity == "error")
    selection = (*config.selection, ("extend-select", faults), ("ignore", ("bank-conflict",)))
    variants = (Variant(None, settings),)
    return replace(config, variants=variants, selection=selection, fix_effort="none")


def with_size(host: HostFacts, shape: Shape) -> HostFacts:
    """Only `reqd_work_group_size` stands against a size that is being tried."""
    return host.under(HostFacts(shape, "option", overrules_comment=True))


def _loop_bounds(trace: Trace | None) -> list[str]:
    """The arguments that decide how long a loop with memory accesses runs."""
    conditions = {
        condition: None
        for access in ((*trace.accesses, *trace.global_accesses) if trace else ())
        for run, n in access.loops
        if n is None and run.remaining is None
        for condition in access.guard.conditions
        if run.counter in leaves(condition)
    }
    return [
        leaf.data.name
        for leaf in leaves(*conditions)
        if leaf.kinds == ARGUMENT and leaf.op == "unknown"
    ]


def _figures(
    trace: Trace, target: Target, registers: int | None, assumed: Mapping[str, int]
) -> Figures:
    resident = occupancy(target, trace.launch.items, trace.known_bytes, registers)
    cycles = total_of(site_costs(trace, target))
    return Figures(trace.lds_bytes, cycles, traffic_of(trace, target), resident, assumed)
