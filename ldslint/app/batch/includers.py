"""Finds the kernel files whose programs hold another file's text.

Preprocessing a whole project would take minutes. So a scan for names first narrows the files down
to those that might lead to the header, and only those are resolved as a check resolves them.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePath

from ldslint.app.checker import FileResult
from ldslint.app.config.project import Project
from ldslint.app.languages import has_source_suffix, language_of
from ldslint.base import limits
from ldslint.base.diagnostics import Diagnostic
from ldslint.base.paths import absolute, portable_path
from ldslint.base.project import files_by_name, project_root
from ldslint.base.settings import BuildOptions, UsageError
from ldslint.base.source import FILLER, SourceError, SourceFile, read_source
from ldslint.languages.suffixes import may_hold_kernels

# A macro can stand for a header only if it is one word, or has a word with a suffix.
_MENTION = re.compile(
    r"""\#[ \t]*(?:include|import|define[ \t]+\w+(?=[ \t]+[\w-]+[ \t]*\r?$|.*\w\.[A-Za-z]))(.*)""",
    re.MULTILINE,
)
_SPLICE = re.compile(r"\\\r?\n")
_INCLUDE = re.compile(r"""\#[ \t]*include[ \t]*(?:"([^"\r\n]+)|<([^>\r\n]+))""")
_NAME = re.compile(r"""(?<=["/\\])[^"/\\\r\n]+(?=")|[^\s"'<>(),/\\]+""")


@dataclass
class _Index:
    """Which of one project's files mention which names. All paths are absolute."""

    kernel_files: list[str]
    mentions: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # The paths that lead to one file, by its identity.
    names: dict[object, set[str]] = field(default_factory=lambda: defaultdict(set))


class Includers:
    """Reads each project once. Make a new one to see changes on disk."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._index = cache(self._scan)
        self.of = cache(self._of)

    def _of(self, header: str) -> list[str]:
        """The absolute paths of the kernel files that include it, even under an inactive `#if`.

        Among them is any other name of the same file that has another configuration.
        """
        index, identity = self._index(self._root(header)), _identity(header)
        names = {str(absolute(header)), *index.names.get(identity, ())}
        suspects = _mentioning(index, names)
        through = set(map(_identity, suspects))
        own = self._builds(header), self._project.config_file_for(header)
        return [
            file
            for file in index.kernel_files
            if (file in names and (self._builds(file), self._project.config_file_for(file)) != own)
            or (file in suspects and file not in names and self._reaches(file, identity, through))
        ]

    def with_honest_fixes(self, result: FileResult) -> FileResult:
        """A fix was tried on one program, so it is not safe in a file that others hold too."""

        def judged(finding: Diagnostic) -> Diagnostic:
            fix = finding.fix
            if not (fix and fix.applicability == "safe" and (users := self.of(result.filename))):
                return finding
            user = portable_path(users[0], os.path.dirname(result.filename) or os.curdir)
            notes = (*finding.notes, f"the fix is unsafe, since {user} uses this file too")
            return replace(finding, notes=notes, fix=replace(fix, applicability="unsafe"))

        return replace(result, findings=list(map(judged, result.findings)))

    def _root(self, header: str) -> Path:
        """The repository or the configuration's folder, whichever holds the other."""
        roots = project_root(header), absolute(self._project.root_for(header))
        return min(roots, key=lambda root: len(root.parts))

    def _builds(self, file: str) -> list[BuildOptions]:
        try:
            return [variant.settings.build for variant in self._project.config_for(file).variants]
        except UsageError:
            return [BuildOptions()]  # Another folder's mistake is reported when that is checked.

    def _scan(self, root: Path) -> _Index:
        by_name = files_by_name(root)
        candidates = (paths for name, paths in by_name.items() if may_hold_kernels(name))
        index = _Index(sorted(path for paths in candidates for path in filter(_has_kernel, paths)))
        pending, seen = list(index.kernel_files), set(index.kernel_files)
        is_main = set(index.kernel_files)
        while pending:
            path = pending.pop()
            index.names[_identity(path)].add(path)
            words = _MENTION.findall(_SPLICE.sub("", _source(path).text))
            for build in self._builds(path) if path in is_main else ():
                words += [*build.includes, *build.macro_files, *(v or "" for _, v in build.defines)]
            for name in {name for text in words for name in _NAME.findall(text)}:
                index.mentions[name].add(path)
                pending += [each for each in by_name.get(name, ()) if each not in seen]
                seen.update(by_name.get(name, ()))
        return index

    def _reaches(self, file: str, header: object, through: set[object]) -> bool:
        return any(
            header in map(_identity, _headers_of(source, build, through))
            for main in [_source(file)]
            for source in language_of(file, main.text).programs_in(main)
            for build in self._builds(file)
        )


def _mentioning(index: _Index, paths: Iterable[str]) -> set[str]:
    """These files, and those that name one of them, directly or through others."""
    found = set(paths)
    pending = list(found)
    while pending:
        path = PurePath(pending.pop())
        more = {*index.mentions.get(path.name, ()), *index.mentions.get(path.stem, ())} - found
        found |= more
        pending += more
    return found


def _headers_of(main: SourceFile, build: BuildOptions, through: set[object]) -> Iterator[str]:
    """Only the headers in `through` are read for more."""
    forced = [(name, os.curdir, False) for name in (*build.macro_files, *build.includes)]
    if not (forced or build.prelude or "include" in _SPLICE.sub("", main.code).replace(FILLER, "")):
        return
    from ldslint.languages.cfamily.includes import Headers

    headers = Headers(main, build)
    pending, seen = [*forced, *_includes_in(main)], {main.name}
    while pending:
        name, beside, is_angled = pending.pop()
        with suppress(SourceError):
            found = headers.find(name, beside, is_angled=is_angled)
            if found and found.name not in seen and _identity(found.name) in through:
                seen.add(found.name)
                pending += _includes_in(found)
                yield found.name
    # Only the preprocessor can follow an include that a macro names.
    yield from _preprocessed_headers(main, build)


def _includes_in(source: SourceFile) -> Iterator[tuple[str, str, bool]]:
    for quoted, angled in _INCLUDE.findall(source.code):
        yield quoted or angled, os.path.dirname(source.name), bool(angled)


def _preprocessed_headers(main: SourceFile, build: BuildOptions) -> list[str]:
    try:
        return language_of(main.name, main.text).headers_of(main, build)
    except UsageError:
        return []


def _has_kernel(path: str) -> bool:
    """Whether it may have one. Most of a project's files are its host's, so this must be quick."""
    if has_source_suffix(path):
        return True
    try:
        if not 0 < os.path.getsize(path) <= limits.FILE_BYTES:  # A pipe has no size either.
            return False
        with open(path, "rb", buffering=0) as file:
            data = file.read()
    except OSError:
        return False
    if b"\0" in data[:4]:  # UTF-16 or UTF-32
        data = _source(path).text.encode()
    return b"__kernel" in data or b"kernel void" in data or b"__global__" in data


def _source(path: str) -> SourceFile:
    with suppress(SourceError):
        if os.path.isfile(path):
            return read_source(path)
    return SourceFile(path, "")


def _identity(path: str) -> object:
    """Equal for all the names of one file, hard links too."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.abspath(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
