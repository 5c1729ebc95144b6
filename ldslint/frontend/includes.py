"""Finds headers, and remembers every path that was tried."""

import os.path
from pathlib import Path

from ldslint.embedded import unwrap
from ldslint.project import find_header, project_root
from ldslint.settings import BuildOptions
from ldslint.source import SourceFile, read_source


class Headers:
    def __init__(self, main: SourceFile, build: BuildOptions) -> None:
        self.dependencies: dict[str, SourceFile | None] = {}
        self._main = main
        self._build = build
        self._overlay = {os.path.realpath(source.name): source for source in build.overlay}

    def find(self, name: str, beside: str) -> SourceFile | None:
        """Raises `SourceError` for a header that exists and cannot be read."""
        folders = (beside, *self._build.include_dirs, os.path.dirname(self._main.name))
        relative = name.replace("\\", "/")
        for folder in folders:
            if source := self._read(os.path.join(folder, relative)):
                return source
        found = find_header(relative, Path(beside or "."), project_root(self._main.name))
        if found is None:
            return None
        path = str(found) if os.path.isabs(self._main.name) else os.path.relpath(found)
        return self._read(path)

    def _read(self, path: str) -> SourceFile | None:
        path = os.path.normpath(path)
        if path not in self.dependencies:
            self.dependencies[path] = None
            if self._overlay and (edited := self._overlay.get(os.path.realpath(path))):
                self.dependencies[path] = unwrap(SourceFile(path, edited.text, edited.encoding))
            elif os.path.isfile(path):
                self.dependencies[path] = unwrap(read_source(path))
        return self.dependencies[path]
