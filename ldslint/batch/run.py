"""Decides which files to check, and checks them: from the cache, here, or in workers."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ldslint.batch.cache import Cache
from ldslint.batch.report import merge_results
from ldslint.batch.texts import Texts
from ldslint.checker import FileResult, check_file
from ldslint.config.project import Project
from ldslint.config.resolved import Effort, FileConfig
from ldslint.discovery import find_sources, has_kernel_suffix, includers
from ldslint.project import clear_cache
from ldslint.settings import UsageError
from ldslint.source import SourceError, SourceFile

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis

_KERNEL = re.compile(r"\b(__kernel|kernel\s+void)\b")


@dataclass(repr=False)
class Run:
    project: Project
    cache: Cache | None = None
    jobs: int = 1
    progress: Callable[[int, int], None] = lambda done, total: None
    texts: Texts = field(default_factory=Texts)
    remarks: list[str] = field(default_factory=list)  # for the user, though nothing is wrong
    fix_effort: Effort = "quick"
    observe: Callable[["FileAnalysis"], None] | None = None  # needs one job and no cache
    results: dict[str, FileResult] = field(default_factory=dict)  # that no edit has outdated
    _edited_headers: tuple[SourceFile, ...] = ()

    def __post_init__(self) -> None:
        clear_cache()  # headers may have come and gone since this process last looked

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
        if self.project.excludes(source.name, named=True):
            return []
        self.texts.add(source)
        self.results.pop(source.name, None)
        return self._finish(self._check([source.name], cached=False))

    def check_paths(self, paths: Sequence[str]) -> list[FileResult]:
        if "" in paths:  # an unset shell variable, most likely
            raise UsageError("a path is empty")
        named = [path for path in paths if not self.project.excludes(path, named=True)]
        found = find_sources(named, lambda path: self.project.excludes(str(path), named=False))
        if not found.files and not found.unreadable:
            self.remarks.append("found no OpenCL file to check")
        results = self._check(found.files)
        given = set(named)
        headers = [r.filename for r in results if r.filename in given and _has_no_kernel(r)]
        if headers and not self.project.options.get("kernels"):
            results += self._check(self._includers(headers, found.files))
        results += [FileResult(path, errors=[cause]) for path, cause in found.unreadable]
        return self._finish(_without_fragments(results, self.texts))

    def _includers(self, headers: Sequence[str], checked: Sequence[str]) -> list[str]:
        seen = set(map(os.path.realpath, checked))
        more = []
        for header in headers:
            users = includers(header, Path(self.project.root_for(header)).absolute())
            if not users:
                self.remarks.append(f"{header}: has no kernel, and no kernel file includes it")
            for user in map(str, users):
                real = os.path.realpath(user)
                if real not in seen and not self.project.excludes(user, named=False):
                    seen.add(real)
                    more.append(user if os.path.isabs(header) else os.path.relpath(user))
        return more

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
        from ldslint.batch.workers import check_in_workers

        import_module("ldslint.analysis.pipeline")  # once, and not in every forked worker
        return check_in_workers(tasks, self.jobs)

    def _finish(self, results: Sequence[FileResult]) -> list[FileResult]:
        seen = {kernel.name for result in results for kernel in result.kernels}
        if results and not any(result.may_hide_kernels for result in results):
            for name in self.project.options.get("kernels", ()):
                if name not in seen:
                    raise UsageError(f"no file has a kernel `{name}` under these options")
        return merge_results(results)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _has_no_kernel(result: FileResult) -> bool:
    return not result.kernels and not result.errors


def _without_fragments(results: Sequence[FileResult], texts: Texts) -> list[FileResult]:
    """A file without kernels is judged as its includers see it, and a host's header not at all."""
    paths = {p for r in results if r.kernels for p, found in r.dependencies.items() if found}
    included = set(map(os.path.realpath, paths))

    def is_fragment(name: str) -> bool:
        is_opencl = has_kernel_suffix(name) or _KERNEL.search(texts.source(name).text)
        return os.path.realpath(name) in included or not is_opencl

    return [
        replace(r, diagnostics=[]) if _has_no_kernel(r) and is_fragment(r.filename) else r
        for r in results
    ]
