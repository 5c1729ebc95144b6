"""The project that a file belongs to, and the files in it."""

import os
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import TypeVar

from ldslint import limits

T = TypeVar("T")

_NEVER_SOURCE = frozenset({"node_modules", "__pycache__", "site-packages"})
_CLEARERS: list[Callable[[], None]] = []


def until_cleared(scan: Callable[[Path], T]) -> Callable[[Path], T]:
    """Keeps what `scan` found under each root until `clear_cache` is called."""
    cached = lru_cache(maxsize=8)(scan)
    _CLEARERS.append(cached.cache_clear)
    return cached


def absolute(path: str | Path) -> Path:
    """Without `..`, but with links kept, since users know their files by those names."""
    return Path(os.path.normpath(Path.cwd() / path))


def portable_path(path: str, start: str = os.curdir) -> str:
    """From `start` and with `/`, for files that are shared between machines."""
    return Path(os.path.relpath(path, start)).as_posix()


def repository_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)


def project_root(filename: str | Path) -> Path:
    """The file's repository; else the working folder if that holds it; else its own folder."""
    folder, working = absolute(filename).parent, Path.cwd()
    return repository_of(folder) or (working if folder.is_relative_to(working) else folder)


def entries_of(folder: str | Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)


def holds_no_source(folder: os.DirEntry[str]) -> bool:
    """Hidden folders and installed packages are not the project's own."""
    return folder.name.startswith(".") or folder.name in _NEVER_SOURCE


@until_cleared
def files_by_name(root: Path) -> dict[str, list[str]]:
    """The paths under `root`, shallow ones first, so that the limit cuts off the deepest."""
    files: dict[str, list[str]] = {}
    folders, seen = deque([str(root)]), 0
    while folders and seen < limits.PROJECT_FILES:
        try:
            entries = entries_of(folders.popleft())
        except OSError:
            continue
        seen += len(entries)
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                files.setdefault(entry.name, []).append(entry.path)
            elif not holds_no_source(entry):
                folders.append(entry.path)
    return files


def find_header(name: str, near: Path, root: Path) -> Path | None:
    """The absolute path under `root` that ends in `name` and is nearest to `near`."""
    parts = tuple(p for p in PurePosixPath(name.replace("\\", "/")).parts if p != "..")
    if not parts:
        return None
    paths = map(Path, files_by_name(absolute(root)).get(parts[-1], ()))
    matches = [p for p in paths if p.parts[-len(parts) :] == parts and os.path.isfile(p)]
    origin = absolute(near)

    def distance(path: Path) -> tuple[int, int, Path]:
        shared = Path(os.path.commonpath([path, origin]))
        return -len(shared.parts), len(path.parts), path

    return min(matches, key=distance, default=None)


def clear_cache() -> None:
    """Forgets the listings. A long-lived process calls this when files may have come or gone."""
    for clear in _CLEARERS:
        clear()
