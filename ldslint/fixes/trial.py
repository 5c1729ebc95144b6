"""Analyzes edited source again, in memory, to see what an edit cures and what it harms."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ldslint.analysis.pipeline import Analyzer
from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.base.patch import Patch
from ldslint.base.settings import UsageError
from ldslint.base.source import CodeError, Span
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.term import Lanes, Value, is_leaf, linear
from ldslint.engine.trace import Event, Trace
from ldslint.fixes.bench import program_of
from ldslint.fixes.hosts import fits_its_files
from ldslint.fixes.validation import Scruple, Validation, validate
from ldslint.fixes.work import added_proof_work, analysis_work, fix_work
from ldslint.languages.cfamily.outline import Chunk
from ldslint.rules.causes import causes_of

_Pairs = list[tuple[KernelAnalysis, KernelAnalysis]]
_MACRO_DIRECTIVE = re.compile(r"#\s*(?:define|undef|include)\b")


class Outcome(NamedTuple):
    patch: Patch
    before: FileAnalysis
    after: FileAnalysis  # of the kernels that the patch can reach

    def kernel(self, old: KernelAnalysis) -> KernelAnalysis | None:
        return next((new for new in self.after.kernels if new.source.key == old.source.key), None)


class Trials:
    """Tries patches on one program. `analyses` has one analysis for each variant of it."""

    def __init__(self, analyses: Sequence[FileAnalysis], allowance: int) -> None:
        self._analyses = analyses
        self.allowance = allowance  # in tokens read and steps run
        self.declined = 0  # trials that were too much work
        self._unselected: dict[tuple[FileAnalysis, str], list[KernelAnalysis]] = {}

    def can_afford(self, analysis: FileAnalysis, kernel: KernelAnalysis) -> bool:
        """Asked first, so that no work goes into a fix that could not be checked to the end."""
        is_affordable = fix_work(analysis, kernel) <= self.allowance
        self.declined += not is_affordable
        return is_affordable

    def run(self, patch: Patch, before: FileAnalysis) -> Outcome | None:
        """None if the patch cannot be written, or trying it is more work than is left."""
        if patch.overlaps or not fits_its_files(patch, before.analyzer.language):
            return None
        names = _reached_kernels(patch, before)
        if not self.spend(analysis_work(before, [k for k in before.kernels if k.name in names])):
            return None
        build = before.settings.build
        overlay = {source.name: source for source in build.overlay} | patch.edited
        functions = _edited_functions(patch, before)
        edited = None if functions is None else frozenset(each.name.text for each in functions)
        build = replace(build, overlay=tuple(overlay.values()), edited_functions=edited)
        settings = replace(before.settings, build=build, kernels=names)
        try:
            after = _analyzer(before).analyze(patch.apply(before.source), settings, like=before)
        except UsageError:
            return None
        # A directive may name something that the edit took away.
        if after.contradictions or not _texts_of(after.errors) <= _texts_of(before.errors):
            return None
        return Outcome(patch, before, after)

    def concluded(self, outcome: Outcome) -> Outcome | None:
        """For a patch made in steps, whose last analysis may lack kernels that others reached."""
        if _reached_kernels(outcome.patch, outcome.before) == outcome.after.settings.kernels:
            return outcome
        return self.run(outcome.patch, outcome.before)

    def harmless(self, outcome: Outcome) -> _Pairs | None:
        """Each kernel of each variant before and after, or None if the edit harms any."""
        pairs: _Pairs = []
        for before in self._analyses:
            tried = outcome if before is outcome.before else self.run(outcome.patch, before)
            if tried is None:
                return None
            names = tried.after.settings.kernels
            old = [kernel for name in names for kernel in self._as_it_was(before, name)]
            new = sorted(tried.after.kernels, key=lambda kernel: names.index(kernel.name))
            if len(old) != len(new) or not self.spend(sum(map(added_proof_work, old, new))):
                return None
            if any(map(_is_harmed, old, new)):
                return None
            pairs += zip(old, new, strict=True)
        return pairs

    def validation(
        self, outcome: Outcome, pairs: _Pairs, scruple: Scruple = lambda _: None
    ) -> Validation:
        """`pairs` is what `harmless` gave. Raises `Refused`."""
        return validate(pairs, outcome.patch, self, scruple)

    def spend(self, work: int) -> bool:
        if work > self.allowance:
            self.declined += 1
            return False
        self.allowance -= work
        return True

    def _as_it_was(self, before: FileAnalysis, name: str) -> list[KernelAnalysis]:
        """`--kernel` leaves kernels out of the check, but a fix must not break them."""
        if selected := [kernel for kernel in before.kernels if kernel.name == name]:
            return selected
        if (before, name) not in self._unselected:
            settings = replace(before.settings, kernels=(name,))
            self._unselected[before, name] = list(
                _analyzer(before).analyze(before.source, settings).kernels
            )
        return self._unselected[before, name]


def _texts_of(errors: Sequence[CodeError]) -> Counter[str]:
    return Counter(error.span.text for error in errors)


def _analyzer(analysis: FileAnalysis) -> Analyzer:
    return replace(analysis.analyzer, extras=frozenset())


def is_uniform(event: Event, trace: Trace, width: int = 0) -> bool:
    """Whether the whole group plainly reaches it together, or else aligned runs of `width`."""
    guard, algebra = event.guard, trace.algebra
    if not width:
        return guard.mask == algebra.everyone and not any(c.varying for c in guard.conditions)
    leaders = np.arange(algebra.items) // width * width

    def is_alike(lanes: Lanes) -> bool:
        return bool((lanes == lanes[leaders]).all())

    @cache
    def is_shared(value: Value) -> bool:
        if isinstance(value, int) or not value.varying:
            return True
        if not value.kinds:
            return is_alike(algebra.lanes(value))
        if value.op == "sum":
            known, _, rest = algebra.split(value)
            return is_shared(known) and all(is_shared(term) for term, _ in linear(rest)[1])
        return not is_leaf(value) and all(map(is_shared, value.args))

    return is_alike(mask_lanes(guard.mask, algebra.items)) and all(map(is_shared, guard.conditions))


def _reached_kernels(patch: Patch, analysis: FileAnalysis) -> tuple[str, ...]:
    """An edit inside a function reaches its callers; any other may reach every kernel."""
    outline, kernels = program_of(analysis).outline, program_of(analysis).kernel_chunks()
    if (functions := _edited_functions(patch, analysis)) is not None:
        kernels = [kernel for kernel in kernels if not functions.isdisjoint(outline.reach(kernel))]
    return tuple(dict.fromkeys(kernel.name.text for kernel in kernels))


def _edited_functions(patch: Patch, analysis: FileAnalysis) -> set[Chunk] | None:
    """None if it edits anything else."""
    chunks = program_of(analysis).outline.chunks
    edited = [set(_functions_around(span, text, chunks)) for span, text in patch.changes]
    return set.union(*edited) if all(edited) else None


def _functions_around(span: Span, text: str, chunks: Sequence[Chunk]) -> Iterator[Chunk]:
    for chunk in chunks:
        whole = chunk.span
        is_around = whole.source.name == span.source.name and whole.start < span.start < whole.end
        if is_around and chunk.body is not None and not _MACRO_DIRECTIVE.search(whole.text + text):
            yield chunk


def _is_harmed(old: KernelAnalysis, new: KernelAnalysis) -> bool:
    if old.trace is None or new.trace is None:
        return new.trace is None and old.trace is not None
    return (
        (new.skipped is not None and old.skipped is None)
        or new.launch.local_size != old.launch.local_size
        or len(new.trace.gaps) > len(old.trace.gaps)
        or _doubtful_barriers(new.trace) > _doubtful_barriers(old.trace)
        or not {m.name for m in new.holes} <= {m.name for m in old.holes}
        or (old.verdict == "proved" and new.verdict != "proved")
        or not _fault_counts(new) <= _fault_counts(old)
        or _outgrows(old, new)
    )


def _doubtful_barriers(trace: Trace) -> int:
    return len({s.node for s in trace.syncs if s.kind == "barrier" and not is_uniform(s, trace)})


def _fault_counts(kernel: KernelAnalysis) -> Counter[str]:
    findings = kernel.findings
    everything = [*findings.faults, *(fault for fault, _ in findings.unsettled)]
    suspected = {fault.kind for fault in everything}
    return Counter(
        [*(cause.rule.name for cause in causes_of(findings.faults)), *(f"{s}?" for s in suspected)]
    )


def _outgrows(old: KernelAnalysis, new: KernelAnalysis) -> bool:
    before, after = (kernel.trace.known_bytes if kernel.trace else 0 for kernel in (old, new))
    return after > max(before, min(target.max_group_bytes for target in old.targets))
