"""Checks one file. The command line, the language server and the Python API all call this."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import chain
from typing import TYPE_CHECKING

from ldslint.config.resolved import FileConfig
from ldslint.diagnostics import RANK, Diagnostic, KernelSummary, Place
from ldslint.duplicates import without_duplicates
from ldslint.fixes import FIXABLE
from ldslint.rules import RULE_NAMES, load_rule
from ldslint.runtime import allow_deep_recursion, internal_fault
from ldslint.settings import UsageError
from ldslint.source import SourceFile

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis, KernelAnalysis


@dataclass
class FileResult:
    filename: str
    diagnostics: list[Diagnostic] = field(default_factory=list)
    kernels: list[KernelSummary] = field(default_factory=list)
    # Each path that was looked for, with the digest of its text, or None if it was not there.
    dependencies: dict[str, str | None] = field(default_factory=dict)
    # Why the result is incomplete: bad settings, an unreadable file, or a fault in ldslint.
    errors: list[str] = field(default_factory=list)
    # The stated arguments that some kernel has, spelled `arg n` or `local-arg bins`.
    fitting_facts: set[str] = field(default_factory=set)

    @property
    def may_hide_kernels(self) -> bool:
        return bool(self.errors) or any(d.code == "syntax-error" for d in self.diagnostics)

    @property
    def paths(self) -> set[str]:
        """The real paths of the file and of its headers."""
        headers = (path for path, found in self.dependencies.items() if found)
        return set(map(os.path.realpath, (self.filename, *headers)))


def check_file(
    source: SourceFile, config: FileConfig, observe: Callable[[FileAnalysis], None] | None = None
) -> FileResult:
    """Check each program in the file under each variant. `observe` is shown every analysis."""
    allow_deep_recursion()
    result = FileResult(source.name)
    try:
        _check_programs(source, config, observe, result)
    except Exception as error:
        _record(error, result)
    result.diagnostics.sort(key=reading_order)
    return result


def summarize(kernel: KernelAnalysis, variant: str | None = None) -> KernelSummary:
    from ldslint.costs.sites import count_exact

    trace = kernel.trace
    return KernelSummary(
        name=kernel.name,
        place=Place.of(kernel.span),
        local_size=kernel.launch.local_size,
        local_size_from=kernel.local_size_from,
        assumptions=kernel.assumptions,
        lds_bytes=trace.lds_bytes if trace else None,
        accesses=len(trace.sites) if trace else 0,
        exact=count_exact(kernel) if trace else 0,
        races=kernel.verdict,
        variant=variant,
    )


def reading_order(diagnostic: Diagnostic) -> tuple[Place, int, str]:
    return diagnostic.place, -RANK[diagnostic.severity], diagnostic.code


def digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()


def _check_programs(
    source: SourceFile,
    config: FileConfig,
    observe: Callable[[FileAnalysis], None] | None,
    result: FileResult,
) -> None:
    from ldslint.analysis.pipeline import analyze
    from ldslint.embedded import programs_in

    for program in programs_in(source):
        analyses, by_variant = [], []
        for variant in config.variants:
            analysis = analyze(program, config.settings_of(variant))
            for path, found in analysis.program.dependencies.items():
                result.dependencies[os.fspath(path)] = digest(found.text) if found else None
            analyses.append(analysis)
            by_variant.append(_diagnose(analysis, config, variant.name, result))
            if observe:
                observe(analysis)
        result.diagnostics += _with_fixes(_merge_variants(by_variant), analyses, config, result)


def _with_fixes(
    diagnostics: list[Diagnostic],
    analyses: Sequence[FileAnalysis],
    config: FileConfig,
    result: FileResult,
) -> list[Diagnostic]:
    if config.fix_effort == "none" or all(d.code not in FIXABLE for d in diagnostics):
        return diagnostics
    try:
        from ldslint.fixes.attach import with_fixes

        return with_fixes(diagnostics, analyses, config)
    except Exception as error:
        cause = internal_fault(error)
        if config.fix_effort == "thorough":  # otherwise nobody asked, and the findings are whole
            result.errors.append(f"while looking for a fix: {cause}")
        return diagnostics


def _diagnose(
    analysis: FileAnalysis, config: FileConfig, variant: str | None, result: FileResult
) -> list[Diagnostic]:
    from ldslint.directives import suppress

    selected = analysis.settings.rules or frozenset()
    rules = [load_rule(name) for name in RULE_NAMES if name in selected]
    found = [each for rule in rules if rule.check_file for each in rule.check_file(analysis)]
    for kernel in analysis.kernels:
        try:
            result.kernels.append(summarize(kernel, variant))
            result.fitting_facts.update(_fitting_facts(kernel))
            for rule in rules:
                if rule.check_kernel:
                    found += _in_kernel(rule.check_kernel(kernel), kernel)
        except Exception as error:
            _record(error, result, f"in `{kernel.name}`: ")
    by_kernel: dict[str | None, list[Diagnostic]] = {}
    # Suppress before merging: silencing a fault for one kernel must not hide it in another.
    for diagnostic in suppress(found, analysis, selected):
        if diagnostic.code not in config.ignored_by_kernel.get(diagnostic.kernel or "", ()):
            configured = _as_configured(diagnostic, config, variant)
            by_kernel.setdefault(diagnostic.kernel, []).append(configured)
    return list(chain(*without_duplicates(list(by_kernel.values()))))


def _fitting_facts(kernel: KernelAnalysis) -> Iterator[str]:
    facts = kernel.launcher.facts if kernel.launcher else kernel.settings.host
    args, local_args = set(facts.args), set(facts.local_args)
    trace = kernel.trace
    if trace and trace.steps:
        args &= trace.stated | trace.missing
        local_args &= {region.name for region in trace.regions if region.is_argument}
    elif kernel.launcher:  # It was not run, so only the names of its parameters are known.
        parameters = {parameter.name for parameter in kernel.launcher.function.parameters}
        args = {name for name in args if name.partition(".")[0] in parameters}
        local_args &= parameters
    yield from (f"arg {name}" for name in args)
    yield from (f"local-arg {name}" for name in local_args)


def _in_kernel(diagnostics: Iterable[Diagnostic], kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    size = {"local_size": list(kernel.launch.local_size), "local_size_from": kernel.local_size_from}
    for diagnostic in diagnostics:
        yield replace(diagnostic, kernel=kernel.name, details={**size, **diagnostic.details})


def _as_configured(diagnostic: Diagnostic, config: FileConfig, variant: str | None) -> Diagnostic:
    severities = config.severity_by_kernel.get(diagnostic.kernel or "", config.severity)
    severity = severities.get(diagnostic.code, diagnostic.severity)
    if RANK[diagnostic.severity] < RANK[load_rule(diagnostic.code).severity]:
        # The rule thinks little of this finding; configuration may lower it further, not raise it.
        severity = min(severity, diagnostic.severity, key=RANK.__getitem__)
    details: Mapping[str, object] = {"variant": variant} if variant else {}
    return replace(diagnostic, severity=severity, details={**diagnostic.details, **details})


def _merge_variants(by_variant: Sequence[Sequence[Diagnostic]]) -> list[Diagnostic]:
    """A directive is unused only if no variant needs it."""

    def unused(diagnostics: Iterable[Diagnostic]) -> set[tuple[Place, str]]:
        return {(d.place, d.message) for d in diagnostics if d.code == "unused-suppression"}

    each = [unused(diagnostics) for diagnostics in by_variant]
    needed = set.union(*each) - set.intersection(*each)
    merged = chain(*without_duplicates(by_variant))
    return [d for d in merged if (d.place, d.message) not in needed]


def _record(error: Exception, result: FileResult, context: str = "") -> None:
    cause = str(error) if isinstance(error, UsageError) else internal_fault(error)
    result.errors.append(context + cause)
