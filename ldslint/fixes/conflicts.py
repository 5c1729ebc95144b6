"""Tries the layouts that the search proposes for each array with a conflict."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from ldslint.analysis.conflicts import conflicts_in
from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.base.diagnostics import Diagnostic
from ldslint.base.duplicates import gravity
from ldslint.base.patch import Patch
from ldslint.costs.samples import ITERATIONS_IF_UNKNOWN
from ldslint.costs.sites import Execution, SiteCost, loop_counts, site_costs
from ldslint.engine.trace import Region
from ldslint.fixes.candidate import Candidate
from ldslint.fixes.remedy import Remedy
from ldslint.fixes.trial import Outcome, Trials
from ldslint.fixes.validation import Refused
from ldslint.hardware.description import Target

_MOST_CANDIDATES = 4


def conflict_remedies(
    diagnostics: Sequence[Diagnostic],
    analysis: FileAnalysis,
    kernel: KernelAnalysis,
    trials: Trials,
) -> Iterator[Remedy]:
    by_array: dict[str, list[Diagnostic]] = {}
    for diagnostic in sorted(diagnostics, key=gravity, reverse=True):
        by_array.setdefault(diagnostic.details["array"], []).append(diagnostic)
    for name, answers in by_array.items():
        if not trials.can_afford(analysis, kernel):
            return
        target = next(target for target in kernel.targets if target.name == answers[0].target)
        regions = (conflict.cost.site.region for conflict in conflicts_in(kernel, target))
        region = next(region for region in regions if region.name == name)
        if found := best_layout(analysis, kernel, region, target, trials):
            yield Remedy(found[0], tuple(answers))


def best_layout(
    analysis: FileAnalysis, kernel: KernelAnalysis, region: Region, target: Target, trials: Trials
) -> tuple[Candidate, Outcome | None] | None:
    """The first candidate that keeps its promise, or advice, which has no outcome."""
    from ldslint.fixes.layout.search import layout_candidates

    has_failed = False
    for candidate in islice(layout_candidates(analysis, kernel, region, target), _MOST_CANDIDATES):
        if not candidate.edits:
            return candidate, None
        declined = trials.declined
        outcome = trials.run(Patch(candidate.edits), analysis)
        after = outcome and outcome.kernel(kernel)
        if outcome and after and _improves(kernel, after, region.name, target, candidate.degree):
            pairs = trials.harmless(outcome)
            if pairs is not None and not any(_is_slower(old, new) for old, new in pairs):
                with suppress(Refused):
                    return candidate._replace(validation=trials.validation(outcome, pairs)), outcome
        if trials.declined > declined:
            return candidate._replace(edits=()), None  # untried, so no more than advice
        has_failed = True
    return (_unconfirmed(region), None) if has_failed else None


def _unconfirmed(region: Region) -> Candidate:
    """A layout that failed its trial is not named, since a reader would write it by hand."""
    remedy = "let neighbouring work-items touch neighbouring elements"
    return Candidate("", help=f"no layout of `{region.name}` passed its check; {remedy}")


def _improves(
    old: KernelAnalysis, new: KernelAnalysis, array: str, target: Target, promised: int
) -> bool:
    def worst(kernel: KernelAnalysis) -> int:
        conflicts = conflicts_in(kernel, target)
        return max((c.degree for c in conflicts if c.cost.site.region.name == array), default=1)

    left = worst(new)
    return left <= promised and (left < worst(old) or _waste(new, target) < _waste(old, target))


def _is_slower(old: KernelAnalysis, new: KernelAnalysis) -> bool:
    """A layout can also split a wide access, or unsettle one that data indexes."""
    return any(
        _waste(new, target) > _waste(old, target) or _cycles(new, target) > _cycles(old, target)
        for target in old.targets
    )


def _waste(kernel: KernelAnalysis, target: Target) -> float:
    return sum(
        (each.cost.cycles - each.cost.ideal_cycles) * times
        for cost, each, times in _executions(kernel, target)
        if max(cost.least, cost.usual) > 1
    )


def _cycles(kernel: KernelAnalysis, target: Target) -> float:
    return sum(each.cost.cycles * times for _, each, times in _executions(kernel, target))


def _executions(
    kernel: KernelAnalysis, target: Target
) -> Iterator[tuple[SiteCost, Execution, float]]:
    """With how often each is paid. An unknown length must be the same before and after an edit."""
    for cost in site_costs(kernel.trace, target) if kernel.trace else ():
        for each in cost.executions:
            unknown = [*loop_counts(each.instruction.access).values()].count(None)
            yield cost, each, each.times * ITERATIONS_IF_UNKNOWN**unknown
