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
    files_by_name,
    find_header,
    holds_no_source,
    repository_of,
    until_cleared,
)
from ldslint.source import SourceError, read_source

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SUFFIXES = frozenset({".cl", ".clh", ".ocl", ".opencl"})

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


def has_kernel_suffix(name: str) -> bool:
    return PurePath(name).suffix.lower() in _SUFFIXES


def find_sources(paths: Iterable[str], exclude: Exclude = lambda _: False) -> Sources:
    """Named files of any suffix and the kernel files in named folders, each once.

    `exclude` is asked about the absolute paths of what folders hold.
    """
    sources = Sources()
    by_identity: dict[str, str] = {}
    for path in paths:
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
            if not is_folder and not has_kernel_suffix(entry.name):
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
        name = path.relative_to(folder).as_posix()
        verdict = spec.check_file(f"{name}/" if is_folder else name).include
        if verdict is not None:
            return verdict
    return False


def includers(header: str | Path, root: Path) -> list[Path]:
    """The kernel files under `root` that include `header`, directly or not, as absolute paths.

    The scan is textual: an include under an inactive `#if` counts.
    """
    root = absolute(root)
    kernel_files, mentions = _scan_includes(root)
    start = absolute(header)
    pending, reached = [start], {start}
    while pending:
        included = pending.pop()
        for path, name in mentions.get(included.name, ()):
            if path not in reached and _leads_to(name, path, root, included):
                reached.add(path)
                pending.append(path)
    return sorted((reached & kernel_files) - {start})


@until_cleared
def _scan_includes(root: Path) -> tuple[set[Path], dict[str, list[tuple[Path, str]]]]:
    """The kernel files, and for each base name, who includes such a file and by which path."""
    kernel_files = set(map(Path, find_sources([str(root)]).files))
    mentions: dict[str, list[tuple[Path, str]]] = {}
    pending = list(kernel_files)
    while pending:
        path = pending.pop()
        for name in _included_names(path):
            base = name.rpartition("/")[2]
            if base not in mentions:
                namesakes = map(Path, files_by_name(root).get(base, ()))
                pending += [p for p in namesakes if p not in kernel_files and os.path.isfile(p)]
            mentions.setdefault(base, []).append((path, name))
    return kernel_files, mentions


def _included_names(path: Path) -> list[str]:
    try:
        text = read_source(str(path)).text
    except SourceError:
        return []
    return [(m["path"] or m["tail"]).replace("\\", "/") for m in _INCLUDE.finditer(text)]


def _leads_to(name: str, includer: Path, root: Path, header: Path) -> bool:
    beside = includer.parent / name
    found = beside if os.path.isfile(beside) else find_header(name, includer, root)
    return found is not None and os.path.realpath(found) == os.path.realpath(header)
