"""Sorts the builds of one run: into the recording, into generated sources, or into a warning."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ldslint.app.config.recording import Recording
from ldslint.app.recording.built import Built
from ldslint.app.recording.generated import write_generated
from ldslint.app.recording.keeping import keep
from ldslint.app.recording.log import LoggedBuild
from ldslint.app.recording.matching import Finder
from ldslint.base.prose import abridged
from ldslint.base.settings import UsageError

_MOST_NAMED = 6


class Harvest:
    def __init__(self, root: Path, sources: str | None) -> None:
        self._root, self._sources = root, sources
        self._finder = Finder(root, Path(sources).resolve() if sources else None)
        self.recording: Recording = {}
        self.written: set[str] = set()
        self._problems: list[str] = []
        self._homeless: set[str] = set()
        self._unsized: set[str] = set()

    def add(self, logged: LoggedBuild) -> None:
        if not logged.text:
            self._problems.append("a program was built from a binary; switch off the host's cache")
            return
        try:
            built = Built(logged, self._root)
        except (ValueError, UsageError) as error:
            self._problems.append(f"a build is left out, since its options cannot be read: {error}")
            return
        parts = self._finder.parts_of(logged.text, logged.folder, built.search_path)
        homeless = keep(built, parts, self._root, self.recording)
        if homeless and self._sources:
            self.written.update(write_generated(built, self._sources))
        else:
            self._homeless.update(name for name in homeless if built.kernels[name].uses_group)
        unsized = {each.kernel for each in logged.launches if not each.local_size}
        self._unsized.update(n for n, k in built.kernels.items() if n in unsized and k.uses_group)

    def warnings(self) -> Iterator[str]:
        yield from dict.fromkeys(self._problems)
        if self._homeless:
            names = _listed(self._homeless)
            yield f"no file matches the text of {names}; `--sources DIR` keeps such programs"
        if self._unsized:
            names = _listed(self._unsized)
            yield f"the host lets the driver choose the group's size for {names}, so none is kept"


def _listed(names: set[str]) -> str:
    return abridged([f"`{name}`" for name in sorted(names)], _MOST_NAMED)
