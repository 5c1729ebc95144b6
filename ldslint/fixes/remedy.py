"""A candidate that passed its trial, with the diagnostics that it answers."""

from dataclasses import replace
from typing import NamedTuple

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.base.diagnostics import Diagnostic, Edit, Fix, Place
from ldslint.base.patch import Patch
from ldslint.fixes.candidate import Candidate


def is_size_guessed(kernel: KernelAnalysis) -> bool:
    return kernel.local_size_from in ("inferred", "hint")


def is_safe(candidate: Candidate, analysis: FileAnalysis, kernel: KernelAnalysis) -> bool:
    is_in_header = any(span.source.name != analysis.source.name for span, _ in candidate.edits)
    if candidate.validation is None or candidate.validation.objection:
        return False
    is_partly_seen = kernel.holes or any(
        each.instances_left_out and each.source.uses_group for each in analysis.kernels
    )
    return not (candidate.is_unsafe or is_partly_seen or is_in_header)


class Remedy(NamedTuple):
    candidate: Candidate
    answers: tuple[Diagnostic, ...]

    def attached(
        self, diagnostic: Diagnostic, analysis: FileAnalysis, kernel: KernelAnalysis
    ) -> Diagnostic:
        candidate = self.candidate
        diagnostic = replace(diagnostic, help=candidate.help or diagnostic.help)
        if not candidate.edits:
            return diagnostic
        edits = tuple(Edit(Place.of(span), text) for span, text in Patch(candidate.edits).changes)
        if objection := candidate.validation and candidate.validation.objection:
            if objection not in diagnostic.help:
                notes = (*diagnostic.notes, f"the fix is unsafe, since {objection}")
                diagnostic = replace(diagnostic, notes=notes)
        safe = is_safe(candidate, analysis, kernel)
        return replace(diagnostic, fix=Fix("safe" if safe else "unsafe", candidate.message, edits))
