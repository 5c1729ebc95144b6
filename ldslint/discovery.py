"""Turns the paths that a user names into the files to check."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from ldslint.project import (
    absolute,
    entries_of,
    find_header,
    holds_no_source,
    repository_of,
    until_cleared,
)
from ldslint.source import SourceError, read_source

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SUFFIXES = frozenset({".cl", ".clh", ".ocl", ".opencl"})

# Also a path that a macro makes into a string, as in `#include STR(DIR/name.h)`.
_INCLUDE = re.compile(
    r"""\#[ \t]*include[ \t]*(?:["<](?P<path>[^">\r\n]+)|\w+\([ \t]*\w+/(?P<tail>[^)\s]+))"""
)
_SNIFFED_BYTES = 1024
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")

Exclude = Callable[[Path], bool]
_Ignores = tuple[tuple[Path, "GitIgnoreSpec"], ...]


@dataclass
class Sources:
    files: list[str] = field(default_factory=list)  # spelled as the user would
    unreadable: list[tuple[str, str]] = field(default_factory=list)  # a path and the reason


def find_sources(
    paths: Iterable[str],
    exclude: Exclude = lambda _: False,
    force_exclude: bool = False,
) -> Sources:
    """Named files of any suffix and the kernel files in named folders, each once.

    `exclude` is asked about absolute paths: of what folders hold and, with `force_exclude`, of
    what was named too.
    """
    sources = Sources()
    by_identity: dict[str, str] = {}
    for path in paths:
        if force_exclude and exclude(absolute(path)):
            continue
        try:
            Path(path).stat()
        except OSError as error:
            sources.unreadable.append((path, error.strerror or str(error)))
            continue
        for name in _walk(path, exclude, sources) if Path(path).is_dir() else [path]:
            by_identity.setdefault(os.path.realpath(name), name)
    sources.files = list(by_identity.values())
    return sources


def _walk(top: str, exclude: Exclude, sources: Sources) -> Iterator[str]:
    """Like git, it follows no link to a folder, so it cannot loop."""
    pending = [(Path(top), _ignores_above(absolute(top)))]
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = entries_of(folder)
        except OSError as error:
            sources.unreadable.append((str(folder), error.strerror or str(error)))
            continue
        here = absolute(folder)
        ignores += _read_ignores(here)
        below = []
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if is_folder and holds_no_source(entry):
                continue
            if not is_folder and PurePath(entry.name).suffix.lower() not in SUFFIXES:
                continue
            path = here / entry.name
            if _is_ignored(path, is_folder, ignores) or exclude(path):
                continue
            if is_folder:
                below.append((folder / entry.name, ignores))
            elif _may_be_text(path):
                yield str(folder / entry.name)
        pending += reversed(below)


def _may_be_text(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(_SNIFFED_BYTES)
    except OSError:
        return True  # Whoever reads it reports why that fails.
    return start.startswith(_WIDE_MARKS) or b"\0" not in start.rstrip(b"\0")


def _ignores_above(folder: Path) -> _Ignores:
    repository = repository_of(folder)
    if repository is None:
        return ()
    above = [up for up in reversed(folder.parents) if up.is_relative_to(repository)]
    ignores = sum(map(_read_ignores, above), ())
    # Naming an ignored folder asks for what is in it.
    return () if _is_ignored(folder, True, ignores) else ignores


def _read_ignores(folder: Path) -> _Ignores:
    path = folder / ".gitignore"
    try:
        lines = path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else []
    except OSError:
        return ()
    if not lines:
        return ()
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    return ((folder, GitIgnoreSpec.from_lines(filter(is_valid, lines))),)


def _is_ignored(path: Path, is_folder: bool, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False


def includers(header: str | Path, root: Path) -> list[Path]:
    """The kernel files under `root` that include `header`, directly or not, as absolute paths.

    The scan is textual: an include under an inactive `#if` counts.
    """
    kernel_files, included_by = _include_graph(absolute(root))
    start = Path(os.path.realpath(header))
    pending, reached = [start], set[Path]()
    while pending:
        fresh = included_by.get(pending.pop(), set()) - reached - {start}
        reached |= fresh
        pending += fresh
    return [path for real, path in kernel_files.items() if real in reached]


@until_cleared
def _include_graph(root: Path) -> tuple[dict[Path, Path], dict[Path, set[Path]]]:
    """The kernel files by their real paths, and the files that include each real path."""
    kernel_files = {
        Path(name).resolve(): absolute(name) for name in find_sources([str(root)]).files
    }
    included_by: dict[Path, set[Path]] = {}
    pending = list(kernel_files)
    scanned = set(pending)
    while pending:
        path = pending.pop()
        for included in _includes_of(path, root):
            included_by.setdefault(included, set()).add(path)
            if included not in scanned:
                scanned.add(included)
                pending.append(included)
    return kernel_files, included_by


def _includes_of(path: Path, root: Path) -> Iterator[Path]:
    try:
        text = read_source(str(path)).text
    except SourceError:
        return
    for include in _INCLUDE.finditer(text):
        name = include["path"] or include["tail"]
        beside = path.parent / name
        found = beside if os.path.isfile(beside) else find_header(name, path, root)
        if found:
            yield found.resolve()
