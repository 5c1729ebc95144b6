"""Accepted findings, so that an old code base fails only on what is new or worse.

A finding is known by its file, rule, target, kernel and the text of its line, so lines may move.
Lines of one text in one function are told apart by their order.
Each entry accepts one finding in each program that has its kernel. It passes to another kernel
only if that is the same kernel under a new name, or shows the very same fault in a shared helper.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ldslint.app.batch.baseline_file import (
    Entry,
    KnownKernel,
    Stored,
    read_baseline,
    write_baseline,
)
from ldslint.app.batch.report import shown_by_file
from ldslint.app.batch.texts import Texts
from ldslint.app.checker import FileResult
from ldslint.app.config.project import Project
from ldslint.app.config.resolved import FileConfig
from ldslint.base.diagnostics import RANK, Diagnostic, KernelSummary
from ldslint.base.duplicates import by_kernel, fault_of, gravity
from ldslint.base.paths import portable_path
from ldslint.base.settings import UsageError
from ldslint.base.source import SourceError
from ldslint.rules import load_rule

_UNCHECKED = ("syntax-error", "not-analyzed")


class Remaining(NamedTuple):
    results: list[FileResult]  # without what their baselines accept
    accepted: int  # the diagnostics that this removed
    warnings: list[str]


def apply_baselines(results: Sequence[FileResult], project: Project, texts: Texts) -> Remaining:
    accepted: set[int] = set()
    lost: dict[int, list[Diagnostic]] = {}
    for path, group in _by_baseline(results, project).items():
        matcher = _Matcher(_Baseline(path, read_baseline(path), project, texts), group)
        accepted |= matcher.accepted()
        lost |= {id(result): list(matcher.lost_proofs(result)) for result in group}
    if not lost:
        return Remaining(list(results), 0, [])
    new = [replace(r, findings=[d for d in r.findings if id(d) not in accepted]) for r in results]
    count = sum(map(len, shown_by_file(results))) - sum(map(len, shown_by_file(new)))
    for old, result in zip(results, new, strict=True):
        result.findings += lost.get(id(old), ())
    warnings = (
        f"{d.place.filename}:{d.place.location.row}: the baseline accepts code that is not "
        f"checked: {d.message}"
        for result in results
        for d in result.findings
        if id(d) in accepted and d.code in _UNCHECKED
    )
    return Remaining(new, max(count, 0), list(dict.fromkeys(warnings)))


def write_baselines(
    results: Sequence[FileResult], project: Project, texts: Texts, named: Sequence[str]
) -> list[str]:
    """Accept all that was found. What a baseline holds for anything that was not checked stays.

    `named` has the paths that the user gave. Returns the paths written: none if a file could not
    be checked.
    """
    groups = _by_baseline(results, project)
    if not groups:
        raise UsageError("--write-baseline needs a file: pass --baseline, or configure `baseline`")
    if any(result.errors for result in results):
        return []
    for path, group in groups.items():
        stored = read_baseline(path) if os.path.exists(path) else Stored()
        write_baseline(path, _updated(_Baseline(path, stored, project, texts), group, named))
    return list(groups)


def _by_baseline(results: Iterable[FileResult], project: Project) -> dict[str, list[FileResult]]:
    groups = defaultdict(list)
    for result in results:
        if path := project.config_for(result.filename).baseline:
            groups[path].append(result)
    return groups


class _Baseline:
    """Translates between the results of a run and one baseline's entries."""

    def __init__(self, path: str, stored: Stored, project: Project, texts: Texts) -> None:
        self.stored, self.project, self._texts = stored, project, texts
        self._folder = folder = os.path.dirname(os.path.abspath(path))
        self.real = cache(lambda file: os.path.realpath(os.path.join(folder, file)))
        self._twins = cache(partial(_twin_rows, texts))

    def name(self, filename: str) -> str:
        """Links that lead to the project itself are no part of a file's name."""
        name = portable_path(filename, self._folder)
        if not name.startswith(os.pardir):
            return name
        real = portable_path(os.path.realpath(filename), os.path.realpath(self._folder))
        return min(name, real, key=len)

    def entry(self, finding: Diagnostic, result: FileResult) -> Entry:
        place = finding.place
        file, checked = self.name(place.filename), self.name(result.filename)
        twins = self._twins(place.filename).get(place.location.row, [])
        return Entry(
            file=file,
            code=finding.code,
            target=finding.target or "",
            line=self._texts.line(place.filename, place.location.row).strip(),
            kernel=finding.kernel or "",
            severity=finding.severity,
            degree=finding.details.get("degree") or 0,
            checked_file="" if checked == file else checked,
            related=len(finding.related),
            kernel_digest=result.kernel_digests.get(finding.kernel or "", ""),
            code_digest=finding.details.get("code_digest", ""),
            twin=twins.index(place.location.row) + 1 if twins else 0,
            twins=len(twins),
        )

    def kernel(self, kernel: KernelSummary) -> KnownKernel:
        return KnownKernel(self.name(kernel.place.filename), kernel.name, kernel.variant or "")

    def mentions(self, file: str, kernel: str) -> bool:
        with suppress(SourceError):
            text = self._texts.source(self.real(file)).text
            return re.search(rf"\bvoid\s+{re.escape(kernel)}\s*\(", text) is not None
        return False

    def identity(self, entry: Entry) -> Hashable:
        return self.real(entry.file), entry.code, entry.target, "".join(entry.line.split())


def _twin_rows(texts: Texts, filename: str) -> dict[int, list[int]]:
    """For each row whose text its function repeats, all the rows of that text there."""
    rows: dict[tuple[int, str], list[int]] = defaultdict(list)
    function = 0
    with suppress(SourceError):
        source = texts.source(filename)
        for row in range(1, len(source.line_starts) + 1):
            rows[function, "".join(source.line(row).split())].append(row)
            function += source.line(row).startswith("}")
    return {row: twins for twins in rows.values() if len(twins) > 1 for row in twins}


class _Matcher:
    def __init__(self, baseline: _Baseline, results: Sequence[FileResult]) -> None:
        self._baseline, self._results = baseline, results
        stored, real = baseline.stored, baseline.real
        self._entries = defaultdict(list)
        for entry in sorted(stored.findings, key=lambda e: (RANK[e.severity], e.degree)):
            self._entries[baseline.identity(entry)].append(entry)
        self._proved = {(real(file), *rest) for file, *rest in stored.proved}
        # A header's kernel may be proved in one of the files that include it, and not in another.
        self._proved -= {(real(file), *rest) for file, *rest in stored.undecided}
        known = [(e.checked_file or e.file, e.kernel) for e in stored.findings]
        known += [(each.file, each.kernel) for each in (*stored.proved, *stored.undecided)]
        self._known = {(real(file), kernel) for file, kernel in known}
        self._in_run = {kernel.name for result in results for kernel in result.kernels}
        self._new_names: dict[tuple[str, str], str] = {}

    def accepted(self) -> set[int]:
        """The ids of the findings that the baseline holds."""
        held = [
            finding
            for result in self._results
            for findings in by_kernel(result.findings)
            for finding in self._held(findings, result)
        ]
        # A kernel without an entry may show a fault that is accepted for another kernel.
        by_fault = defaultdict(list)
        for finding in held:
            by_fault[_fault(finding)].append(finding)
        shared = [
            finding
            for result in self._results
            for findings in by_kernel(result.findings)
            for finding in self._acceptable(findings, result)
            for twin in by_fault.get(_fault(finding), ())
            if self._may_be_shared(finding)
            if twin.kernel != finding.kernel and gravity(finding) <= gravity(twin)
        ]
        return set(map(id, held + shared))

    def _may_be_shared(self, finding: Diagnostic) -> bool:
        """Whether it is the helper's own fault. Its callers can cause the others."""
        if not self._baseline.stored.lists_each_kernel or finding.code == "bank-conflict":
            return True
        files = {each.place.filename for each in finding.related}
        return files == {finding.place.filename} or (finding.code == "data-race" and not files)

    def lost_proofs(self, result: FileResult) -> Iterator[Diagnostic]:
        for kernel in result.kernels:
            # Where a race was found, that finding says more.
            if kernel.races == "undecided" and self._was_proved(kernel):
                yield Diagnostic(
                    "unproved",
                    "warning",
                    f"`{kernel.name}` is no longer proved free of local races, as in the baseline",
                    kernel.place,
                    kernel.name,
                    help="`--extend-select unproved` lists the accesses in doubt",
                )

    def _was_proved(self, kernel: KernelSummary) -> bool:
        file = os.path.realpath(kernel.place.filename)
        return (file, kernel.name, kernel.variant or "") in self._proved

    def _acceptable(self, findings: list[Diagnostic], result: FileResult) -> list[Diagnostic]:
        """No entry of another kernel, or of another variant, excuses a proved kernel's race."""
        program = findings[0].kernel, findings[0].details.get("variant")
        own = (kernel for kernel in result.kernels if (kernel.name, kernel.variant) == program)
        if not any(kernel.races == "found" and self._was_proved(kernel) for kernel in own):
            return findings
        return [finding for finding in findings if not load_rule(finding.code).spoils_proof]

    def _held(self, findings: list[Diagnostic], result: FileResult) -> Iterator[Diagnostic]:
        """`findings` are those of one kernel in one variant."""
        pending = [(finding, self._baseline.entry(finding, result)) for finding in findings]
        used: set[int] = set()
        for fits in self._is_own, self._is_inherited:
            if fits != self._is_own or "variant" in findings[0].details:
                acceptable = self._acceptable(findings, result)
                pending = [(finding, new) for finding, new in pending if finding in acceptable]
            for finding, new in list(pending):
                for old in self._entries.get(self._baseline.identity(new), ()):
                    if id(old) not in used and old.covers(new) and fits(old, new, finding, result):
                        used.add(id(old))
                        pending.remove((finding, new))
                        yield finding
                        break

    def _is_own(self, old: Entry, new: Entry, *_: object) -> bool:
        real = self._baseline.real
        is_same_file = real(old.checked_file) == real(new.checked_file or new.file)
        return old.kernel == new.kernel and (is_same_file or not old.checked_file)

    def _is_inherited(
        self, old: Entry, new: Entry, finding: Diagnostic, result: FileResult
    ) -> bool:
        if new.checked_file and old.kernel not in self._in_run and self._may_be_shared(finding):
            return True  # The header's fault is known from a file that this run does not check.
        file = self._baseline.real(new.checked_file or new.file)
        is_gone = all(kernel.name != old.kernel for kernel in result.kernels)
        is_gone &= self._baseline.real(old.checked_file or old.file) == file
        if not is_gone or self._baseline.project.options.get("kernels"):
            return False
        is_new = (file, new.kernel) not in self._known
        is_new &= old.kernel_digest in ("", new.kernel_digest)
        return is_new and self._new_names.setdefault((file, old.kernel), new.kernel) == new.kernel


def _fault(finding: Diagnostic) -> Hashable:
    others = [(os.path.realpath(r.place.filename), r.place.location) for r in finding.related]
    return fault_of(finding, os.path.realpath(finding.place.filename)), *others


def _updated(baseline: _Baseline, results: Sequence[FileResult], named: Sequence[str]) -> Stored:
    project, real = baseline.project, baseline.real
    headers = {os.path.realpath(path) for result in results for path in result.dependencies}
    by_path = ((os.path.realpath(result.filename), result) for result in results)
    checked = {path: result for path, result in by_path if result.kernels or path not in headers}
    only = project.options.get("kernels")
    folders = [os.path.realpath(path) for path in named if os.path.isdir(path)]
    seen = {
        (path, name): result
        for result in results
        for path in result.paths
        for name in ("", *(kernel.name for kernel in result.kernels))
    }

    def renewed_by(file: str, kernel: str) -> FileResult | None:
        """The result that replaces what is stored of a kernel. A header's may be another's."""
        result = checked.get(real(file)) or seen.get((real(file), kernel))
        is_unseen = result and kernel and (real(file), kernel) not in seen
        if is_unseen and baseline.mentions(file, kernel):
            return None  # Other options may bring it back.
        return None if only and kernel not in only else result

    def is_deleted(file: str) -> bool:
        """Elsewhere a missing file may only be missing from this checkout."""
        return not os.path.exists(real(file)) and any(map(Path(real(file)).is_relative_to, folders))

    def stays(entry: Entry) -> bool:
        file = entry.checked_file or entry.file
        result = renewed_by(file, entry.kernel)
        if result is None:
            return not (is_deleted(file) or is_deleted(entry.file))
        return not _looks_for(entry, project.config_for(result.filename))

    def kernels(old: set[KnownKernel], verdict: str) -> set[KnownKernel]:
        kept = {k for k in old if not (renewed_by(k.file, k.kernel) or is_deleted(k.file))}
        now = (kernel for result in results for kernel in result.kernels)
        return kept | {baseline.kernel(kernel) for kernel in now if kernel.races == verdict}

    findings: Counter[Entry] = Counter()
    for result in results:
        for program in by_kernel(result.findings):
            findings |= Counter(baseline.entry(finding, result) for finding in program)
    stored = baseline.stored
    return Stored(
        [*filter(stays, stored.findings), *findings.elements()],
        kernels(stored.proved, "proved"),
        kernels(stored.undecided, "undecided"),
        lists_each_kernel=stored.lists_each_kernel or not any(map(stays, stored.findings)),
    )


def _looks_for(entry: Entry, config: FileConfig) -> bool:
    from ldslint.hardware.targets import resolve_target

    names = (name for variant in config.variants for name in variant.settings.targets)
    targets = {"", *(resolve_target(name).name for name in names)}
    return entry.code in config.selected_rules() and entry.target in targets
