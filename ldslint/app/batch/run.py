"""Decides which files to check, and checks them: from the cache, here, or in workers."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from ldslint.app.batch.idle_settings import idle_settings
from ldslint.app.batch.texts import Texts
from ldslint.app.checker import FileResult, check_file
from ldslint.app.config.project import Project
from ldslint.app.config.resolved import Effort, FileConfig
from ldslint.app.discovery import find_sources
from ldslint.app.host_files import mentions_local_kernel
from ldslint.app.languages import LANGUAGES, lacking_extra
from ldslint.base.paths import relative
from ldslint.base.project import clear_cache
from ldslint.base.prose import plural
from ldslint.base.settings import UsageError
from ldslint.base.source import NotText, SourceError, SourceFile
from ldslint.languages.suffixes import has_header_suffix, has_host_suffix

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis
    from ldslint.app.batch.cache import Cache
    from ldslint.app.batch.includers import Includers


@dataclass(repr=False)
class Run:
    project: Project
    cache: Cache | None = None
    jobs: int = 1
    progress: Callable[[int, int], None] = lambda done, total: None
    texts: Texts = field(default_factory=Texts)
    remarks: list[str] = field(default_factory=list)  # for the user, though nothing is wrong
    passed_over: dict[str, str] = field(default_factory=dict)  # paths in folders, and why
    fix_effort: Effort = "quick"
    observe: Callable[[FileAnalysis], None] | None = None  # needs one job and no cache
    results: dict[str, FileResult] = field(default_factory=dict)  # that no edit has outdated
    _edited_headers: tuple[SourceFile, ...] = ()

    def __post_init__(self) -> None:
        clear_cache()  # headers may have come and gone since this process last looked

    @cached_property
    def _includers(self) -> Includers:
        """Only a header or a fix needs them."""
        from ldslint.app.batch.includers import Includers

        return Includers(self.project)

    def edit(self, edited: dict[str, SourceFile]) -> None:
        """From now on see these sources in place of the files at these real paths."""
        old, self.texts.edited = self.texts.edited, edited
        changed = {path for path in old | edited if old.get(path) is not edited.get(path)}
        headers = {os.path.realpath(p) for r in self.results.values() for p in r.dependencies}
        headers |= {source.name for source in self._edited_headers}
        self._edited_headers = tuple(edited[path] for path in sorted(headers & edited.keys()))
        self.results = {name: r for name, r in self.results.items() if not r.paths & changed}
        self.cache = None  # it speaks of the files on disk

    def check_source(self, source: SourceFile) -> list[FileResult]:
        """Check text that need not be on disk."""
        self.texts.add(source)
        if self.project.excludes(source.name, named=True):
            return []
        self.results.pop(source.name, None)
        return self._finish(self._check([source.name], cached=False))

    def check_paths(self, paths: Sequence[str]) -> list[FileResult]:
        if "" in paths:  # an unset shell variable, most likely
            raise UsageError("a path is empty")
        named = [path for path in paths if not self.project.excludes(path, named=True)]
        found = find_sources(named, lambda path: self.project.excludes(path, named=False))
        self.passed_over.update(found.passed_over)
        given = set(named)
        files = [name for name in self._once(found.files) if self._is_text(name, name in given)]
        files = self._readable(files, given)
        results = self._check(files)
        is_hook = self.project.forces_exclusion
        by_name = {result.filename: result for result in results}
        headers = [
            name
            for name in paths
            if os.path.isfile(name) and (is_hook(name) or _needs_includers(by_name.get(name)))
        ]
        users = self._once([*files, *self._users_of(headers, by_name)])[len(files) :]
        results += self._check(self._readable(users, ()))
        self._name_unread_kernels(results)
        if not (results or found.files or found.unreadable):
            self.remarks.append("found no OpenCL, CUDA or HIP file to check")
        results += [FileResult(path, errors=[cause]) for path, cause in found.unreadable]
        return self._finish(_without_fragments(results))

    def _readable(self, filenames: list[str], named: Collection[str]) -> list[str]:
        """Without the files whose language is not wanted, or needs an extra that is not there.

        One that a person names stays, and is an error. A hook names headers too.
        """
        kept, lacking = [], Counter[str]()
        for name in filenames:
            config = self.project.config_for(name)
            with suppress(SourceError):
                language = config.language_of(self.texts.source(name))
                if not config.reads(language):
                    continue
                advice = lacking_extra(language)
                if advice and (name not in named or has_header_suffix(name)):
                    lacking[advice] += 1
                    continue
            kept.append(name)
        for advice, count in lacking.items():
            self.remarks.append(f"{plural(count, 'file')} not checked: {advice}")
        return kept

    def _name_unread_kernels(self, results: Sequence[FileResult]) -> None:
        for result in results:
            is_empty = not (result.kernels or result.findings or result.errors)
            if is_empty and has_host_suffix(result.filename):
                if mentions_local_kernel(self.texts.source(result.filename).text):
                    self.passed_over[result.filename] = (
                        "it seems to put a kernel together at run time;"
                        " `ldslint record --sources` keeps the result"
                    )

    def warnings(self, results: Sequence[FileResult]) -> list[str]:
        unchecked = (f"{path}: not checked: {why}" for path, why in self.passed_over.items())
        return [*unchecked, *idle_settings(self.project, results)]

    def check_includers(self, paths: Iterable[str]) -> None:
        """Brings into `results` the project's files that include these."""
        self._check([user for path in paths for user in self._includers.of(path)])

    def _once(self, filenames: Iterable[str]) -> list[str]:
        """A link is the same file only if it has the same headers and configuration."""
        kept: dict[tuple[str, str], list[str]] = {}
        unique = []
        for name in filenames:
            folder = os.path.realpath(os.path.dirname(name))
            twins = kept.setdefault((os.path.realpath(name), folder), [])
            if all(self.project.config_for(name) != self.project.config_for(t) for t in twins):
                twins.append(name)
                unique.append(name)
        return unique

    def _is_text(self, filename: str, is_named: bool) -> bool:
        """False for a file that is passed over, with a word. A hook names binary files too."""
        try:
            self.texts.source(filename)
        except NotText as error:
            is_hook = self.project.forces_exclusion(filename)
            if not is_named or is_hook or has_header_suffix(filename):
                self.passed_over[filename] = str(error)
                return False
        except SourceError:
            pass  # The check reports it.
        return True

    def _users_of(self, headers: Sequence[str], results: dict[str, FileResult]) -> Iterator[str]:
        for header in headers:
            users = [] if header in self.passed_over else self._includers.of(header)
            is_empty = header in results and _has_no_kernel(results[header])
            is_hook = self.project.forces_exclusion(header)
            is_expected = is_hook or self.project.options.get("kernels")
            if is_empty and not (users or is_expected):
                self.remarks.append(f"{header}: has no kernel, and no kernel file includes it")
            for user in users:
                if not self.project.excludes(user, named=False):
                    yield user if os.path.isabs(header) else relative(user)

    def _check(self, filenames: Sequence[str], *, cached: bool = True) -> list[FileResult]:
        results, cache = self.results, self.cache if cached else None
        tasks = []
        for filename in (name for name in filenames if name not in results):
            config = self.project.config_for(filename)
            config = config.for_fixing(self.fix_effort, self._edited_headers)
            try:
                source = self.texts.source(filename)
            except SourceError as error:
                results[filename] = FileResult(filename, errors=[str(error)])
                continue
            if cache and (stored := cache.load(source, config)):
                results[filename] = stored
            else:
                tasks.append((source, config))
        for done, ((source, config), result) in enumerate(self._perform(tasks), 1):
            results[source.name] = result
            if cache:
                cache.store(source, config, result)
            self.progress(done, len(tasks))
        return [results[filename] for filename in filenames]

    def _perform(
        self, tasks: Sequence[tuple[SourceFile, FileConfig]]
    ) -> Iterator[tuple[tuple[SourceFile, FileConfig], FileResult]]:
        if self.jobs == 1 or len(tasks) < 2:
            return ((task, check_file(*task, self.observe)) for task in tasks)
        from ldslint.app.batch.workers import check_in_workers

        import_module("ldslint.analysis.pipeline")  # once, and not in every forked worker
        return check_in_workers(tasks, self.jobs)

    def _finish(self, results: Sequence[FileResult]) -> list[FileResult]:
        seen = {kernel.name for result in results for kernel in result.kernels}
        if results and not any(result.may_hide_kernels for result in results):
            for name in self.project.options.get("kernels", ()):
                if not any(fnmatchcase(each, name) for each in seen):
                    raise UsageError(f"no file has a kernel `{name}` under these options")
        return [
            self._includers.with_honest_fixes(result)
            if any(finding.fix for finding in result.findings)
            else result
            for result in results
        ]


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _has_no_kernel(result: FileResult) -> bool:
    return not result.kernels and not result.errors


def _is_header(result: FileResult) -> bool:
    return _has_no_kernel(result) or has_header_suffix(result.filename)


def _needs_includers(result: FileResult | None) -> bool:
    if result is None or not _is_header(result):
        return False
    return not any(k.uses_local and LANGUAGES[k.language].finds_includers for k in result.kernels)


def _without_fragments(results: Sequence[FileResult]) -> list[FileResult]:
    """A header that needs its includers' macros is judged as they see it, and not by itself."""
    paths = {p for r in results if r.kernels for p, found in r.dependencies.items() if found}
    included = set(map(os.path.realpath, paths))
    seen_from_outside = {
        (os.path.realpath(kernel.place.filename), kernel.name)
        for result in results
        for kernel in result.kernels
        if kernel.place.filename != result.filename
    }

    def is_fragment(result: FileResult) -> bool:
        path = os.path.realpath(result.filename)
        if path not in included or not _is_header(result):
            return False
        is_covered = all((path, kernel.name) in seen_from_outside for kernel in result.kernels)
        return _has_no_kernel(result) or (is_covered and any(k.assumptions for k in result.kernels))

    return [replace(r, findings=[], kernels=[]) if is_fragment(r) else r for r in results]
