"""Turns the paths that a user names into the files to check, and names what it passes over."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ldslint.app.host_files import mentions_kernel
from ldslint.app.languages import has_source_suffix
from ldslint.base.listing import ignored_files, list_folder
from ldslint.languages.suffixes import has_host_suffix


@dataclass
class Sources:
    files: list[str] = field(default_factory=list)  # spelled as the user would
    unreadable: list[tuple[str, str]] = field(default_factory=list)  # a path and the reason
    passed_over: list[tuple[str, str]] = field(default_factory=list)  # likewise


def find_sources(paths: Iterable[str], exclude: Callable[[str], bool] = lambda _: False) -> Sources:
    """Named files of any suffix and the files with kernels in named folders, each path once.

    `exclude` is asked about what folders hold.
    """
    sources = Sources()
    by_path: dict[str, str] = {}
    for path in paths:
        try:
            Path(path).stat()
        except OSError as error:
            sources.unreadable.append((path, error.strerror or str(error)))
            continue
        for name in _in_folder(path, exclude, sources) if os.path.isdir(path) else [path]:
            by_path.setdefault(os.path.abspath(name), name)
    sources.files = list(by_path.values())
    return sources


def _in_folder(top: str, exclude: Callable[[str], bool], sources: Sources) -> Iterator[str]:
    listing = list_folder(top, exclude)
    sources.unreadable += listing.unreadable
    for folder in filter(_holds_kernel_file, listing.foreign):
        reason = "it is hidden or holds installed packages; name it to check it"
        sources.passed_over.append((str(Path(folder)), reason))
    if not any(map(has_source_suffix, listing.files)):
        ignored = filter(has_source_suffix, ignored_files(top, listing))
        if first := next((each for each in ignored if not _is_excluded(each, top, exclude)), None):
            reason = "git ignores it and any other kernel file here; name them to check them"
            sources.passed_over.append((str(Path(first)), reason))
    # A folder's own files come before those of the folders in it.
    for path in sorted(listing.files, key=lambda path: (PurePath(path).parts[:-1], path)):
        is_folder = os.path.islink(path) and os.path.isdir(path)
        is_host = has_host_suffix(path) and os.path.isfile(path) and mentions_kernel(path)
        is_wanted = is_folder or is_host or has_source_suffix(path)
        if not is_wanted or _is_excluded(path, top, exclude):
            continue
        name = str(Path(path))
        if not is_folder and os.path.isfile(path):
            yield name
        elif not is_folder:
            sources.passed_over.append((name, "it is no regular file, nor a link to one"))
        elif not _is_listed(path, listing.files) and _holds_kernel_file(path):
            sources.passed_over.append((name, "it is a link to a folder; name it to check it"))


def _is_excluded(path: str, top: str, exclude: Callable[[str], bool]) -> bool:
    """A folder that is excluded takes with it the files that have a configuration of their own."""
    folders = PurePath(path).parents
    below_top = len(PurePath(path).parts) - len(PurePath(top).parts) - 1
    return exclude(path) or any(exclude(str(folder)) for folder in folders[:below_top])


def _is_listed(link: str, files: Iterable[str]) -> bool:
    """Whether the folder that it leads to is among those that are checked anyway."""
    folder = os.path.realpath(link)
    kernel_files = (os.path.realpath(os.path.dirname(p)) for p in files if has_source_suffix(p))
    return any(Path(path).is_relative_to(folder) for path in kernel_files)


def _holds_kernel_file(folder: str) -> bool:
    return any(map(has_source_suffix, list_folder(folder, is_bounded=True).files))
