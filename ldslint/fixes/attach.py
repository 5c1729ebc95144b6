"""Gives diagnostics their fixes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from ldslint.analysis.results import FileAnalysis
from ldslint.base import limits
from ldslint.base.diagnostics import Diagnostic
from ldslint.fixes.conflicts import conflict_remedies
from ldslint.fixes.races.plan import race_remedies
from ldslint.fixes.trial import Trials
from ldslint.rules import load_rule

# Races come first, in case the allowance runs out.
_FINDERS = ((race_remedies, "order"), (conflict_remedies, "layout"))


def with_fixes(
    diagnostics: Sequence[Diagnostic],
    analyses: Mapping[str | None, FileAnalysis],
    *,
    is_thorough: bool,
    needs_one: bool,
) -> list[Diagnostic]:
    """`analyses` has the analysis of each variant, by its name; a fix must suit them all.

    With `needs_one`, no further layout is tried for a kernel that has a safe fix.
    """
    trials = Trials(
        list(analyses.values()), limits.FIX_WORK if is_thorough else limits.QUICK_FIX_WORK
    )
    by_kernel: dict[tuple[str | None, str | None], list[Diagnostic]] = {}
    for diagnostic in diagnostics:
        key = diagnostic.details.get("variant"), diagnostic.kernel
        by_kernel.setdefault(key, []).append(diagnostic)
    attached: dict[int, Diagnostic] = {}
    for (find, means), (variant, analysis) in product(_FINDERS, analyses.items()):
        for kernel in analysis.kernels:
            own = by_kernel.get((variant, kernel.name), [])
            # A finding that instances share is the first one's, and its fix must suit the others.
            own = [d for d in own if d.details.get("instance") == kernel.source.instance]
            is_served = partial(_has_safe_fix, own if needs_one and means == "layout" else ())
            own = [d for d in own if not attached.get(id(d), d).fix]
            own, declined = [d for d in own if load_rule(d.code).fixed_by == means], trials.declined
            if not own or is_served(attached):
                continue
            for remedy in find(own, analysis, kernel, trials):
                attached |= {id(d): remedy.attached(d, analysis, kernel) for d in remedy.answers}
                if is_served(attached):
                    break
            if trials.declined > declined and not is_thorough:
                attached |= {id(d): _with_hint(attached.get(id(d), d)) for d in own}
    return [attached.get(id(diagnostic), diagnostic) for diagnostic in diagnostics]


def _has_safe_fix(diagnostics: Sequence[Diagnostic], attached: Mapping[int, Diagnostic]) -> bool:
    fixes = (attached.get(id(each), each).fix for each in diagnostics)
    return any(fix and fix.applicability == "safe" for fix in fixes)


def _with_hint(diagnostic: Diagnostic) -> Diagnostic:
    if diagnostic.fix:
        return diagnostic
    return replace(diagnostic, help=f"{diagnostic.help}; `--diff` looks longer for a fix")
