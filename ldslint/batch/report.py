"""The outcome of one run over any number of files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ldslint.checker import FileResult
from ldslint.config.project import Project
from ldslint.diagnostics import RANK, Diagnostic, KernelSummary, reading_order
from ldslint.duplicates import without_duplicates


@dataclass(frozen=True)
class Report:
    diagnostics: tuple[Diagnostic, ...]
    kernels: tuple[KernelSummary, ...]  # every kernel seen, clean or not
    errors: tuple[str, ...]  # files that could not be read or checked, each with its cause
    failed: bool  # a diagnostic is at or above `fail-on`
    baselined: int = 0  # diagnostics left out because the baseline holds them
    fixed: int = 0  # fixes that were applied before these diagnostics were found

    @property
    def ok(self) -> bool:
        """Whether `ldslint check` would exit with 0."""
        return not self.failed and not self.errors


def merge_results(results: Sequence[FileResult]) -> list[FileResult]:
    """Leave what several files show, such as a fault in their header, with one of them."""
    unique = without_duplicates([result.diagnostics for result in results])
    return [replace(r, diagnostics=kept) for r, kept in zip(results, unique, strict=True)]


def report_of(results: Sequence[FileResult], project: Project, baselined: int = 0) -> Report:
    def fails(result: FileResult) -> bool:
        if not result.diagnostics:
            return False
        floor = RANK[project.config_for(result.filename).fail_on]
        return any(RANK[diagnostic.severity] >= floor for diagnostic in result.diagnostics)

    return Report(
        diagnostics=tuple(sorted((d for r in results for d in r.diagnostics), key=reading_order)),
        kernels=tuple(dict.fromkeys(kernel for result in results for kernel in result.kernels)),
        errors=tuple(_located(r.filename, error) for r in results for error in r.errors),
        failed=any(map(fails, results)),
        baselined=baselined,
    )


def _located(filename: str, error: str) -> str:
    return error if error.startswith(f"{filename}:") else f"{filename}: {error}"
