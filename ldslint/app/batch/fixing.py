"""Applies fixes in rounds, in memory, until none is left; then writes the files."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ldslint.app.batch.baseline import apply_baselines
from ldslint.app.batch.run import Run
from ldslint.app.checker import FileResult
from ldslint.base.diagnostics import RANK, Diagnostic
from ldslint.base.digests import digest
from ldslint.base.patch import Change, Patch
from ldslint.base.source import SourceError, SourceFile, Span, read_source
from ldslint.base.storage import rewrite

_MOST_ROUNDS = 50


class _Key(NamedTuple):
    """Names a fix from one round to the next."""

    filename: str
    kernel: str | None
    message: str


class _Chosen(NamedTuple):
    key: _Key
    changes: tuple[Change, ...]  # in sources that are named by their real paths

    @property
    def paths(self) -> set[str]:
        return {span.source.name for span, _ in self.changes}


@dataclass(repr=False)
class Fixer:
    run: Run
    check: Callable[[], list[FileResult]]  # checks the files as `run` sees them
    unsafe: bool = False
    only: str | None = None  # the one file that may be edited
    originals: dict[str, SourceFile] = field(default_factory=dict)  # by real path
    _applied: list[_Chosen] = field(default_factory=list)
    _refused: set[_Key] = field(default_factory=set)

    @property
    def count(self) -> int:
        return len(self._applied)

    @property
    def changed(self) -> list[tuple[SourceFile, SourceFile]]:
        """Each edited file as it was and as it is."""
        edited = sorted(self.run.texts.edited.items())
        return [(self.originals[path], source) for path, source in edited]

    def settle(self, results: list[FileResult]) -> list[FileResult]:
        for _ in range(_MOST_ROUNDS):
            if chosen := self._choose(results):
                results = self._apply(chosen)
            elif self._search_on():
                results = self.check()
            else:
                break
        return results

    def _search_on(self) -> bool:
        """Where a search stopped at a fix that cannot be applied, has it done again in full."""
        stopped = [name for name, result in self.run.results.items() if _has_safe_fix(result)]
        if self.run.fix_effort != "next" or not stopped:
            return False
        self.run.fix_effort = "thorough"
        for name in stopped:
            del self.run.results[name]
        return True

    def write(self, results: list[FileResult]) -> list[FileResult]:
        """The results of what is on disk afterwards, with an error for each file left alone."""
        edited = self.run.texts.edited
        causes = {path: cause for path in edited if (cause := _obstacle(path, self.originals))}
        kept = self._tied_to(set(causes))
        for path in sorted(edited.keys() - kept):
            try:
                rewrite(path, edited[path].encoded)
            except OSError as error:
                causes[path] = error.strerror or str(error)
        if not causes:
            return results
        kept |= causes.keys()
        self._applied = [fix for fix in self._applied if fix.paths.isdisjoint(kept)]
        self.run.edit({path: source for path, source in edited.items() if path not in kept})
        names = {self.originals[path].name: cause for path, cause in causes.items()}
        return self.check() + [FileResult(n, errors=[f"not fixed: {c}"]) for n, c in names.items()]

    def _tied_to(self, paths: set[str]) -> set[str]:
        """A fix that spans several files is written to all of them or to none."""
        while more := {p for fix in self._applied if fix.paths & paths for p in fix.paths} - paths:
            paths = paths | more
        return paths

    def _choose(self, results: Sequence[FileResult]) -> list[_Chosen]:
        """One fix for each kernel, since its next one was tried without this one."""
        chosen: dict[tuple[str, str | None], _Chosen] = {}
        taken: dict[str, list[Span]] = {}
        for result in apply_baselines(results, self.run.project, self.run.texts).results:
            for diagnostic in sorted(result.findings, key=_urgency):
                if (result.filename, diagnostic.kernel) in chosen:
                    continue
                fix = self._usable(diagnostic, result)
                if fix and not any(_touches(span, taken) for span, _ in fix.changes):
                    chosen[result.filename, diagnostic.kernel] = fix
                    for span, _ in fix.changes:
                        taken.setdefault(span.source.name, []).append(span)
        return list(chosen.values())

    def _usable(self, diagnostic: Diagnostic, result: FileResult) -> _Chosen | None:
        fix = diagnostic.fix
        if fix is None or (fix.applicability == "unsafe" and not self.unsafe):
            return None
        key = _Key(result.filename, diagnostic.kernel, fix.message)
        changes = []
        for edit in fix.edits:
            name = edit.place.filename
            try:
                source = self.run.texts.source(name)
            except SourceError:
                return None
            seen = result.dependencies.get(name)
            if self.only not in (None, name) or (seen and seen != digest(source.text)):
                return None
            path = os.path.realpath(name)
            self.originals.setdefault(path, source)
            start, end = map(source.offset, (edit.place.location, edit.place.end_location))
            changes.append((Span(replace(source, name=path), start, end), edit.content))
        return None if key in self._refused else _Chosen(key, tuple(changes))

    def _apply(self, chosen: list[_Chosen]) -> list[FileResult]:
        """Each fix was tried alone, on one file. Together, or in a header, they may do harm."""
        paths = sorted({path for fix in chosen for path in fix.paths})
        self.run.check_includers(paths)
        base, before = self.run.texts.edited, dict(self.run.results)
        while True:
            self.run.edit(base | Patch(c for fix in chosen for c in fix.changes).edited)
            results = self.check()
            self.run.check_includers(paths)
            harmed = set(_harmed_paths(before, self.run.results))
            suspects = [fix for fix in chosen if fix.paths & harmed]
            if not suspects:
                self._applied += chosen
                return results
            if len(suspects) == 1:
                self._refused.add(suspects[0].key)
            # Of several, the first is tried alone, and the others wait for a later round.
            dropped = suspects[1:] or suspects
            chosen = [fix for fix in chosen if fix not in dropped]


def _has_safe_fix(result: FileResult) -> bool:
    return any(each.fix and each.fix.applicability == "safe" for each in result.findings)


def _urgency(diagnostic: Diagnostic) -> tuple[bool, int]:
    """Curing a race can change which accesses there are, so layouts wait for it."""
    return diagnostic.code == "bank-conflict", -RANK[diagnostic.severity]


def _touches(span: Span, taken: dict[str, list[Span]]) -> bool:
    return any(o.start <= span.end and span.start <= o.end for o in taken.get(span.source.name, ()))


def _harmed_paths(before: dict[str, FileResult], after: dict[str, FileResult]) -> Iterator[str]:
    for name, old in before.items():
        new = after.get(name, old)
        added = Counter[str]() if new is old else _troubles(new) - _troubles(old)
        # With one conflict gone, the others have a greater share, and may stop being notes.
        if added and _conflicts(new) < _conflicts(old):
            del added["bank-conflict"]
        if added:
            yield from new.paths


def _conflicts(result: FileResult) -> int:
    """The sum of their degrees."""
    return sum(d.details["degree"] for d in result.diagnostics if d.code == "bank-conflict")


def _troubles(result: FileResult) -> Counter[str]:
    grave = (d.code for d in result.diagnostics if d.severity != "note")
    unproved = (f"`{kernel.name}`" for kernel in result.kernels if kernel.races != "proved")
    return Counter([*grave, *unproved, *result.errors])


def _obstacle(path: str, originals: dict[str, SourceFile]) -> str | None:
    try:
        if read_source(path).encoded != originals[path].encoded:
            return "it changed while it was being checked"
    except SourceError as error:
        return str(error)
    return None if os.access(path, os.W_OK) else "it is read-only"
