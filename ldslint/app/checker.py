"""Checks one file. The command line, the language server and the Python API all call this."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, product
from typing import TYPE_CHECKING, NamedTuple

from ldslint.app.config.resolved import FileConfig
from ldslint.app.languages import analyzer_for, spoken
from ldslint.base.diagnostics import RANK, Diagnostic, KernelSummary, Place
from ldslint.base.digests import digest
from ldslint.base.duplicates import distinct, merged
from ldslint.base.runtime import allow_deep_recursion, internal_fault, on_a_large_stack
from ldslint.base.settings import UsageError, side_text
from ldslint.base.source import SourceFile
from ldslint.rules import RULE_NAMES, load_rule

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis, KernelAnalysis
    from ldslint.languages.protocol import Language


@dataclass
class FileResult:
    filename: str
    # One for each cause in each kernel and variant. `diagnostics` is what a user sees of them.
    findings: list[Diagnostic] = field(default_factory=list)
    kernels: list[KernelSummary] = field(default_factory=list)
    # Each path that was looked for, with the digest of its text, or None if it was not there.
    dependencies: dict[str, str | None] = field(default_factory=dict)
    # Why the result is incomplete: bad settings, an unreadable file, or a fault in ldslint.
    errors: list[str] = field(default_factory=list)
    # The stated arguments that some kernel has, spelled `arg n` or `local-arg bins`.
    fitting_facts: set[str] = field(default_factory=set)
    # Of each kernel's own code, without its name.
    kernel_digests: dict[str, str] = field(default_factory=dict)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return merged(self.findings)

    @property
    def may_hide_kernels(self) -> bool:
        return bool(self.errors) or any(d.code == "syntax-error" for d in self.findings)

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
    check = _Check(config, observe, FileResult(source.name))
    on_a_large_stack(partial(check.file, source))
    return check.result


class _Check(NamedTuple):
    """Fills in one result. The analysis is imported late, since a cached run needs none of it."""

    config: FileConfig
    observe: Callable[[FileAnalysis], None] | None
    result: FileResult

    def file(self, source: SourceFile) -> None:
        programs: list[SourceFile] = []
        with self._containing_failure():
            language = self.config.language_of(source)
            programs += language.programs_in(source) if self.config.reads(language) else ()
            for program in programs:
                with self._containing_failure():
                    check = self._replace(config=self.config.for_program(program, programs))
                    found = [_spoken(d, language.name) for d in check._program(program, language)]
                    others = [each for each in programs if each is not program]
                    self.result.findings += [_safe_only_if_apart(d, others) for d in found]
        if len(programs) > 1 and any(map(_lacks_function, self.result.findings)):
            # The host may join its strings, and so use one's helpers in another.
            self.result.findings = list(map(_with_unsafe_fix, self.result.findings))

    def _program(self, program: SourceFile, language: Language) -> list[Diagnostic]:
        analyzer = analyzer_for(language, self.config.selected_rules())
        analyses, by_variant, on_other_sides = [], [], []
        for variant in self.config.variants:
            analysis = analyzer.analyze(program, self.config.settings_of(variant))
            for path, found in analysis.dependencies.items():
                self.result.dependencies[path] = digest(found.text) if found else None
            analyses.append(analysis)
            by_variant.append(self._diagnose(analysis, variant.name))
            for further in analysis.further:
                on_other_sides += self._on_another_side(further, variant.name)
            if self.observe:
                for each in analysis, *analysis.further:
                    self.observe(each)
        diagnostics = _without_needed_directives(by_variant)
        if mistakes := _mistaken_directives(analyses):
            self.result.errors += mistakes
        else:  # A fix might edit what a mistaken directive was meant to accept.
            diagnostics = self._with_fixes(diagnostics, analyses)
        return diagnostics + on_other_sides

    def _on_another_side(self, analysis: FileAnalysis, variant: str | None) -> list[Diagnostic]:
        """Only faults are held against every side, so all else rests on this one, a guess."""
        remark = f"this is with {side_text(analysis.settings.build.side)}, which is a guess"
        return [
            each
            if load_rule(each.code).faults or each.severity == "note"
            else replace(each, severity="note", notes=(*each.notes, remark))
            for each in self._diagnose(analysis, variant)
        ]

    def _diagnose(self, analysis: FileAnalysis, variant: str | None) -> list[Diagnostic]:
        from ldslint.app.suppression import suppress

        selected = analysis.settings.rules or frozenset()
        rules = [load_rule(name) for name in RULE_NAMES if name in selected]
        found = [each for rule in rules if rule.check_file for each in rule.check_file(analysis)]
        for kernel in analysis.kernels:
            with self._containing_failure(f"in `{kernel.name}`: "):
                entry = len(self.result.kernels)
                self.result.kernels.append(
                    _summary(kernel, variant, analysis.analyzer.language.name)
                )
                self.result.kernel_digests[kernel.name] = kernel.source.own_digest
                self.result.fitting_facts.update(_fitting_facts(kernel))
                found += _in_kernel(_faults_of(kernel, selected), kernel, entry)
                for rule in rules:
                    if rule.check_kernel:
                        found += _in_kernel(rule.check_kernel(kernel), kernel, entry)
        return [
            _as_configured(each, self.config, variant)
            for each in suppress(found, analysis, selected)
            if each.code not in self.config.ignored_in(each.kernel)
        ]

    def _with_fixes(
        self, diagnostics: list[Diagnostic], analyses: Sequence[FileAnalysis]
    ) -> list[Diagnostic]:
        effort = self.config.fix_effort
        if effort == "none" or not any(load_rule(d.code).fixed_by for d in diagnostics):
            return diagnostics
        try:
            from ldslint.fixes.attach import with_fixes

            shown = distinct(diagnostics)
            by_variant = {
                v.name: each for v, each in zip(self.config.variants, analyses, strict=True)
            }
            repeats = {id(each): each for each in diagnostics if effort == "exhaustive"}
            for each in shown:
                repeats.pop(id(each), None)
            fixed: dict[int, Diagnostic] = {}
            # The repeats have their own allowance, so that they cost no other finding its fix.
            for batch in filter(None, (shown, list(repeats.values()))):
                attached = with_fixes(
                    batch, by_variant, is_thorough=effort != "quick", needs_one=effort == "next"
                )
                fixed |= zip(map(id, batch), attached, strict=True)
            return [fixed.get(id(each), each) for each in diagnostics]
        except Exception as error:
            cause = internal_fault(error)
            if effort != "quick":  # otherwise nobody asked, and the findings are whole
                self.result.errors.append(f"while looking for a fix: {cause}")
            return diagnostics

    @contextmanager
    def _containing_failure(self, context: str = "") -> Iterator[None]:
        """A failure in the block becomes an error of the result, and the check goes on."""
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, UsageError) else internal_fault(error)
            if context + cause not in self.result.errors:
                self.result.errors.append(context + cause)


def _spoken(found: Diagnostic, language: str) -> Diagnostic:
    if language == KernelSummary.language:
        return found
    say = partial(spoken, language=language)
    condition = found.details.get("condition")
    details = {"language": language, **({"condition": say(condition)} if condition else {})}
    return replace(
        found,
        message=say(found.message),
        label=say(found.label),
        help=say(found.help),
        notes=tuple(map(say, found.notes)),
        related=tuple(replace(each, message=say(each.message)) for each in found.related),
        details={**found.details, **details},
        fix=found.fix and replace(found.fix, message=say(found.fix.message)),
    )


def _lacks_function(finding: Diagnostic) -> bool:
    return any(name["kind"] == "function" for name in finding.details.get("missing", ()))


def _safe_only_if_apart(finding: Diagnostic, others: Sequence[SourceFile]) -> Diagnostic:
    """A fix was tried on one program, and the host may join the edited string to others too."""
    for edit, other in product(finding.fix.edits if finding.fix else (), others):
        if edit.place.filename == other.name:
            # A line of `other` holds text only if one of that program's strings is on it.
            start = other.line_starts[edit.place.location.row - 1]
            if other.code[start : start + len(other.line(edit.place.location.row))].strip():
                return _with_unsafe_fix(finding)
    return finding


def _with_unsafe_fix(finding: Diagnostic) -> Diagnostic:
    return replace(finding, fix=finding.fix and replace(finding.fix, applicability="unsafe"))


def _faults_of(kernel: KernelAnalysis, selected: Collection[str]) -> Iterator[Diagnostic]:
    from ldslint.rules.causes import causes_of

    for cause in causes_of(kernel.findings.faults):
        if cause.rule.faults and cause.rule.name in selected:
            if found := cause.rule.faults.describe(kernel, cause):
                # Of several stated sizes, it names one that has the fault.
                size = list(cause.fault.trace.launch.local_size)
                yield replace(found, details={**found.details, "local_size": size})


def _mistaken_directives(analyses: Sequence[FileAnalysis]) -> list[str]:
    analyses = [each for analysis in analyses for each in (analysis, *analysis.further)]
    mistakes = (text for each in analyses for text in each.program.mistaken_directives(RULE_NAMES))
    return list(dict.fromkeys([*mistakes, *(t for each in analyses for t in each.contradictions)]))


def _summary(kernel: KernelAnalysis, variant: str | None, language: str) -> KernelSummary:
    from ldslint.costs.sites import count_exact

    trace = kernel.trace
    return KernelSummary(
        name=kernel.name,
        place=Place.of(kernel.span),
        local_size=kernel.launch.local_size,
        local_size_from=kernel.local_size_from,
        assumptions=tuple(spoken(text, language) for text in kernel.assumptions),
        lds_bytes=trace.lds_bytes if trace else None,
        accesses=len(trace.sites) if trace else 0,
        exact=count_exact(trace, kernel.targets) if trace else 0,
        races=kernel.verdict,
        variant=variant,
        uses_local=kernel.source.uses_group or kernel.may_use_group,
        language=language,
        instance=kernel.source.instance,
    )


def _fitting_facts(kernel: KernelAnalysis) -> Iterator[str]:
    args, local_args = set(kernel.facts.args), set(kernel.facts.local_args)
    trace = kernel.trace
    if trace and trace.steps:
        args &= trace.stated | trace.missing
        local_args &= {region.name for region in trace.regions if region.is_argument}
    elif trace:  # It was not run, so only the names of its parameters are known.
        parameters = {parameter.name for parameter in trace.kernel.parameters}
        args = {name for name in args if name.partition(".")[0] in parameters}
        local_args &= parameters
    yield from (f"arg {name}" for name in args)
    yield from (f"local-arg {name}" for name in local_args)


def _in_kernel(
    diagnostics: Iterable[Diagnostic], kernel: KernelAnalysis, entry: int
) -> Iterator[Diagnostic]:
    size = {"local_size": list(kernel.launch.local_size), "local_size_from": kernel.local_size_from}
    size |= {"instance": instance} if (instance := kernel.source.instance) else {}
    for diagnostic in diagnostics:
        details = {**size, **diagnostic.details}
        yield replace(diagnostic, kernel=kernel.name, details=details, entry=entry)


def _as_configured(diagnostic: Diagnostic, config: FileConfig, variant: str | None) -> Diagnostic:
    severity = config.severities_in(diagnostic.kernel).get(diagnostic.code, diagnostic.severity)
    if RANK[diagnostic.severity] < RANK[load_rule(diagnostic.code).severity]:
        # The rule thinks little of this finding; configuration may lower it further, not raise it.
        severity = min(severity, diagnostic.severity, key=RANK.__getitem__)
    details: Mapping[str, object] = {"variant": variant} if variant else {}
    return replace(diagnostic, severity=severity, details={**diagnostic.details, **details})


def _without_needed_directives(by_variant: Sequence[Sequence[Diagnostic]]) -> list[Diagnostic]:
    """A directive is unused only if no variant needs it."""

    def unused(diagnostics: Iterable[Diagnostic]) -> set[tuple[Place, str]]:
        return {(d.place, d.message) for d in diagnostics if d.code == "unused-suppression"}

    each = [unused(diagnostics) for diagnostics in by_variant]
    needed = set.union(*each) - set.intersection(*each)
    return [d for d in chain(*by_variant) if (d.place, d.message) not in needed]
