"""Accepted findings, so that an old code base fails only on what is new or worse.

A finding is known by its file, rule, target and the text of its line, so lines may move.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ldslint.batch.texts import Texts
from ldslint.checker import FileResult
from ldslint.config import values
from ldslint.config.layer import Reader
from ldslint.config.project import Project
from ldslint.diagnostics import RANK, Diagnostic, KernelSummary, Severity
from ldslint.project import portable_path
from ldslint.settings import UsageError
from ldslint.source import SourceError, read_source
from ldslint.storage import write_atomically

_VERSION = 1


class _Finding(NamedTuple):
    file: str
    code: str
    target: str
    line: str
    kernel: str
    severity: Severity
    degree: int

    @property
    def identity(self) -> tuple[str, str, str, str]:
        return self.file, self.code, self.target, "".join(self.line.split())

    def covers(self, other: "_Finding") -> bool:
        return RANK[other.severity] <= RANK[self.severity] and other.degree <= self.degree


class _Proof(NamedTuple):
    file: str
    kernel: str
    variant: str


def apply_baselines(
    results: Sequence[FileResult], project: Project, texts: Texts
) -> tuple[list[FileResult], int]:
    """The results without what their baselines accept, and how many diagnostics that was."""
    remaining = {result.filename: result for result in results}
    accepted_count = 0
    for path, group in _by_baseline(results, project).items():
        baseline = _Baseline(path, texts)
        baseline.read()
        accepted = baseline.accepted([d for result in group for d in result.diagnostics])
        accepted_count += len(accepted)
        for result in group:
            new = [d for d in result.diagnostics if id(d) not in accepted]
            lost = baseline.lost_proofs(result.kernels)
            remaining[result.filename] = replace(result, diagnostics=[*new, *lost])
    return list(remaining.values()), accepted_count


def write_baselines(results: Sequence[FileResult], project: Project, texts: Texts) -> list[str]:
    """Accept all that was found. What a baseline holds for other files stays.

    Returns the paths written: none if a file could not be checked.
    """
    groups = _by_baseline(results, project)
    if not groups:
        raise UsageError("--write-baseline needs a file: pass --baseline, or configure `baseline`")
    if any(result.errors for result in results):
        return []
    for path, group in groups.items():
        baseline = _Baseline(path, texts)
        if os.path.exists(path):
            baseline.read()
        baseline.update(group)
        baseline.write()
    return list(groups)


def _by_baseline(results: Iterable[FileResult], project: Project) -> dict[str, list[FileResult]]:
    groups = defaultdict(list)
    for result in results:
        if path := project.config_for(result.filename).baseline:
            groups[path].append(result)
    return groups


def _entry(row: Mapping[str, Any], kind: type[_Finding | _Proof]) -> dict[str, Any]:
    readers: Mapping[str, Reader] = {"severity": values.severity, "degree": values.integer}
    return {name: readers.get(name, values.text)(row[name]) for name in kind._fields}


class _Baseline:
    def __init__(self, path: str, texts: Texts) -> None:
        self._path = path
        self._folder = os.path.dirname(os.path.abspath(path))
        self._texts = texts
        self._findings: list[_Finding] = []
        self._proofs: set[_Proof] = set()

    def read(self) -> None:
        try:
            stored = json.loads(read_source(self._path).text)
            if stored["version"] != _VERSION:
                found = stored["version"]
                raise UsageError(f"{self._path}: baseline version {found}, but expected {_VERSION}")
            self._findings = [_Finding(**_entry(row, _Finding)) for row in stored["findings"]]
            self._proofs = {_Proof(**_entry(row, _Proof)) for row in stored["proved"]}
        except SourceError as error:
            raise UsageError(f"{self._path}: {error}; --write-baseline creates it") from None
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            cause = f"no key {error}" if isinstance(error, KeyError) else error
            raise UsageError(f"{self._path}: not an ldslint baseline ({cause})") from None

    def write(self) -> None:
        stored = {
            "version": _VERSION,
            "findings": [finding._asdict() for finding in sorted(self._findings)],
            "proved": [proof._asdict() for proof in sorted(self._proofs)],
        }
        try:
            write_atomically(self._path, json.dumps(stored, indent=2).encode() + b"\n")
        except OSError as error:
            raise UsageError(f"{self._path}: {error.strerror}") from None

    def update(self, results: Sequence[FileResult]) -> None:
        findings = [self._finding(d) for result in results for d in result.diagnostics]
        kernels = [kernel for result in results for kernel in result.kernels]
        checked = {self._relative(result.filename) for result in results}
        seen = {kernel.name for kernel in kernels} | {""}
        included = {self._relative(path) for result in results for path in result.dependencies}
        headers = included - {self._relative(r.filename) for r in results if r.kernels}

        def stays(entry: _Finding | _Proof) -> bool:
            # A header's entry may stem from a kernel that this run has not seen.
            if entry.file in headers:
                return entry.kernel not in seen and self._exists(entry.file)
            return entry.file not in checked and self._exists(entry.file)

        self._findings = [*filter(stays, self._findings), *findings]
        proofs = (self._proof(kernel) for kernel in kernels if kernel.races == "proved")
        self._proofs = {*filter(stays, self._proofs), *proofs}

    def accepted(self, diagnostics: Sequence[Diagnostic]) -> set[int]:
        """The ids of the diagnostics that the baseline holds. Each entry accepts one."""
        unused = defaultdict(list)
        for entry in sorted(self._findings, key=lambda entry: (RANK[entry.severity], entry.degree)):
            unused[entry.identity].append(entry)
        pending = {id(diagnostic): self._finding(diagnostic) for diagnostic in diagnostics}
        accepted = set()
        # Kernels break ties only: they get renamed, and any of several may show a helper's fault.
        for any_kernel in False, True:
            for key, finding in list(pending.items()):
                for entry in unused[finding.identity]:
                    if entry.covers(finding) and (any_kernel or entry.kernel == finding.kernel):
                        unused[finding.identity].remove(entry)
                        accepted.add(key)
                        del pending[key]
                        break
        return accepted

    def lost_proofs(self, kernels: Iterable[KernelSummary]) -> Iterator[Diagnostic]:
        for kernel in kernels:
            # Where a race was found, that finding says more.
            if kernel.races == "undecided" and self._proof(kernel) in self._proofs:
                yield Diagnostic(
                    "unproved",
                    "warning",
                    f"`{kernel.name}` is no longer proved free of local races, as in the baseline",
                    kernel.place,
                    kernel.name,
                    help="`--extend-select unproved` lists the accesses in doubt",
                )

    def _finding(self, diagnostic: Diagnostic) -> _Finding:
        place = diagnostic.place
        return _Finding(
            file=self._relative(place.filename),
            code=diagnostic.code,
            target=diagnostic.target or "",
            line=self._texts.line(place.filename, place.location.row).strip(),
            kernel=diagnostic.kernel or "",
            severity=diagnostic.severity,
            degree=diagnostic.details.get("degree") or 0,
        )

    def _proof(self, kernel: KernelSummary) -> _Proof:
        return _Proof(self._relative(kernel.place.filename), kernel.name, kernel.variant or "")

    def _relative(self, filename: str) -> str:
        return portable_path(filename, self._folder)

    def _exists(self, file: str) -> bool:
        return os.path.exists(os.path.join(self._folder, file))
