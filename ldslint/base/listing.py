"""Lists the files of a folder that git would track.

In a repository, git itself is asked. Elsewhere, or without git, the folder is walked and its
`.gitignore` files are read.
"""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ldslint.base import limits
from ldslint.base.paths import absolute

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INSTALLED = frozenset({"node_modules", "__pycache__", "site-packages"})
# A hook inherits these, and they would tie git to the folder in which the hook started.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


@dataclass
class Listing:
    """Each path starts with the folder as it was spelled."""

    files: list[str] = field(default_factory=list)  # with links, whatever they lead to
    unreadable: list[tuple[str, str]] = field(default_factory=list)  # a folder and the reason
    foreign: list[str] = field(default_factory=list)  # hidden or installed folders, not entered


def repository_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)


def list_folder(
    top: str, exclude: Callable[[str], bool] = lambda _: False, *, is_bounded: bool = False
) -> Listing:
    """`exclude` spares a walk the folders that the caller will drop anyway.

    A bounded walk stops at the limit of a project's files, having seen the shallow ones.
    """
    listing = Listing()
    if not _ask_git(top, listing):
        _walk(top, listing, exclude, limits.PROJECT_FILES if is_bounded else None)
    return listing


def ignored_files(top: str, listing: Listing) -> Iterator[str]:
    """Those that git's rules kept out of the folder's listing, up to the limit of a project."""

    def everything() -> Iterator[str]:
        for folder, below, names in os.walk(top):
            below[:] = sorted(name for name in below if not _is_foreign(name))
            yield from (os.path.join(folder, name) for name in sorted(names))

    listed = set(listing.files)
    return (path for path in islice(everything(), limits.PROJECT_FILES) if path not in listed)


def _is_foreign(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in _INSTALLED


def _git(folder: str, *arguments: str) -> tuple[str, str] | None:
    """Its output and its warnings, or None if it is absent or fails."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    environment["LC_ALL"] = "C"  # Its warnings are read.
    # A repository's own configuration could name any program as the monitor.
    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    try:
        done = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, env=environment, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return os.fsdecode(done.stdout), os.fsdecode(done.stderr)


def _is_repository(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


def _ask_git(top: str, listing: Listing) -> bool:
    folder = Path(os.path.realpath(top))
    repository = repository_of(folder)
    if repository is None:
        return False
    if folder != repository and _git(top, "check-ignore", "--quiet", "--no-index", "."):
        return False  # Naming an ignored folder asks for what is in it.
    answer = _git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if answer is None:
        return False
    names, warnings = answer
    closed = (line for line in warnings.splitlines() if "could not open directory" in line)
    listing.unreadable += [(top, line.removeprefix("warning: ")) for line in closed]
    for name in sorted(set(filter(None, names.split("\0")))):
        path = os.path.join(top, os.path.normpath(name))
        if os.path.islink(path) or os.path.isfile(path):
            listing.files.append(path)
        elif os.path.isdir(path) and not (_is_repository(path) and _ask_git(path, listing)):
            _walk(path, listing, lambda _: False, None)  # a submodule that git cannot read
    return True


class _Ignores(NamedTuple):
    """One `.gitignore`. A folder is matched as a file is, since pathspec cannot re-include one."""

    folder: Path
    for_files: GitIgnoreSpec
    for_folders: GitIgnoreSpec


def _walk(top: str, listing: Listing, exclude: Callable[[str], bool], most: int | None) -> None:
    """Like git, it follows no link to a folder, so it cannot loop."""
    pending = deque([(top, _ignores_above(absolute(top)))])
    seen = 0
    while pending and (most is None or seen < most):
        folder, ignores = pending.popleft()
        try:
            with os.scandir(folder) as scanned:
                entries = sorted(scanned, key=lambda entry: entry.name)
        except OSError as error:
            listing.unreadable.append((folder, error.strerror or str(error)))
            continue
        seen += len(entries)
        here = absolute(folder)
        ignores += _read_ignores(here)
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.name == ".git" or (
                ignores and _is_ignored(here / entry.name, is_folder, ignores)
            ):
                continue
            if not is_folder:
                listing.files.append(entry.path)
            elif exclude(entry.path):
                continue
            elif _is_foreign(entry.name):
                listing.foreign.append(entry.path)
            else:
                pending.append((entry.path, ignores))


def _ignores_above(folder: Path) -> tuple[_Ignores, ...]:
    repository = repository_of(folder)
    if repository is None:
        return ()
    above = [up for up in reversed(folder.parents) if up.is_relative_to(repository)]
    ignores = sum(map(_read_ignores, above), ())
    inside = [up for up in (folder, *above) if up != repository]
    is_ignored = any(_is_ignored(up, True, ignores) for up in inside)
    return () if is_ignored else ignores


def _read_ignores(folder: Path) -> tuple[_Ignores, ...]:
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

    for_files = [line for line in lines if not line.rstrip().endswith("/")]
    for_folders = [re.sub(r"/\s*$", "", line) for line in lines]
    specs = (GitIgnoreSpec.from_lines(filter(is_valid, each)) for each in (for_files, for_folders))
    return (_Ignores(folder, *specs),)


def _is_ignored(path: Path, is_folder: bool, ignores: tuple[_Ignores, ...]) -> bool:
    for folder, for_files, for_folders in reversed(ignores):
        if folder != path and path.is_relative_to(folder):
            spec = for_folders if is_folder else for_files
            verdict = spec.check_file(path.relative_to(folder).as_posix()).include
            if verdict is not None:
                return verdict
    return False
