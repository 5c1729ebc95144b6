"""A candidate that passed its trial, with the diagnostics that it answers."""

from dataclasses import dataclass, replace

from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.diagnostics import Diagnostic, Edit, Fix, Place
from ldslint.fixes.candidate import Candidate
from ldslint.fixes.patch import Patch


def is_size_guessed(kernel: KernelAnalysis) -> bool:
    return kernel.local_size_from in ("inferred", "hint")


@dataclass(frozen=True)
class Remedy:
    candidate: Candidate
    answers: tuple[Diagnostic, ...]
    rests_on_size: bool  # it may be wrong for another size of the work-group

    def attached(
        self, diagnostic: Diagnostic, analysis: FileAnalysis, kernel: KernelAnalysis
    ) -> Diagnostic:
        candidate = self.candidate
        diagnostic = replace(diagnostic, help=candidate.help or diagnostic.help)
        if not candidate.edits:
            return diagnostic
        patch = Patch(candidate.edits)
        is_unsafe = (
            candidate.is_unsafe
            or bool(kernel.missing)
            or (self.rests_on_size and is_size_guessed(kernel))
            or set(patch.originals) != {analysis.source.name}
        )
        edits = tuple(Edit(Place.of(span), text) for span, text in patch.changes)
        fix = Fix("unsafe" if is_unsafe else "safe", candidate.message, edits)
        return replace(diagnostic, fix=fix)
