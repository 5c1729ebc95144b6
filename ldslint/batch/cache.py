"""Results of earlier runs. An entry is plain JSON; any trouble with it costs only time."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from ldslint.checker import FileResult, digest
from ldslint.config.resolved import FileConfig
from ldslint.project import files_by_name, project_root
from ldslint.records import diagnostic_from, diagnostic_record, kernel_from, kernel_record
from ldslint.source import SourceError, SourceFile, read_source
from ldslint.storage import write_atomically

FOLDER_NAME = ".ldslint_cache"

_VERSION = 1
_LIBRARIES = ("numpy", "pycparser", "sympy", "z3")
_MARKERS = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",
}


class Cache:
    """One entry for each file and configuration, so editing a file does not grow the cache."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._entries = os.path.join(folder, f"v{_VERSION}")
        self._digest_on_disk = cache(_digest_on_disk)

    def load(self, source: SourceFile, config: FileConfig) -> FileResult | None:
        path = self._path(source, config)
        try:
            seal, _, body = read_source(path).text.partition("\n")
            if seal != self._seal(path, source, config, body):
                return None
            entry = json.loads(body)
            if any(self._digest_on_disk(p) != seen for p, seen in entry["dependencies"].items()):
                return None
            if entry["namesakes"] != _namesakes(source, entry["dependencies"]):
                return None
            diagnostics = list(map(diagnostic_from, entry["diagnostics"]))
            kernels = list(map(kernel_from, entry["kernels"]))
            fitting = set(entry["fitting_facts"])
            return FileResult(source.name, diagnostics, kernels, entry["dependencies"], [], fitting)
        except SourceError:
            return None

    def store(self, source: SourceFile, config: FileConfig, result: FileResult) -> None:
        if result.errors:
            return
        body = json.dumps(
            {
                "diagnostics": list(map(diagnostic_record, result.diagnostics)),
                "kernels": list(map(kernel_record, result.kernels)),
                "dependencies": result.dependencies,
                "fitting_facts": sorted(result.fitting_facts),
                "namesakes": _namesakes(source, result.dependencies),
            }
        )
        with suppress(OSError):
            self._create()
            path = self._path(source, config)
            write_atomically(path, f"{self._seal(path, source, config, body)}\n{body}".encode())

    def _path(self, source: SourceFile, config: FileConfig) -> str:
        return os.path.join(self._entries, digest(repr((os.getcwd(), source.name, config))))

    def _seal(self, path: str, source: SourceFile, config: FileConfig, body: str) -> str:
        """Covers the inputs and the entry itself: a stale one and a damaged one fail alike."""
        names = [name for variant in config.variants for name in variant.settings.targets]
        targets = [self._digest_on_disk(name) for name in names if name.lower().endswith(".toml")]
        entry = os.path.basename(path)
        return digest(repr((_installation(), entry, digest(source.text), targets, body)))

    def _create(self) -> None:
        if not os.path.isdir(self._folder):
            os.makedirs(self._folder, exist_ok=True)
            for name, content in _MARKERS.items():
                write_atomically(os.path.join(self._folder, name), content)
        os.makedirs(self._entries, exist_ok=True)


def _namesakes(source: SourceFile, dependencies: Mapping[str, str | None]) -> list[str]:
    """A header that is not where it was expected is looked for all over the project."""
    names = sorted({os.path.basename(path) for path, found in dependencies.items() if not found})
    files = files_by_name(project_root(source.name)) if names else {}
    return [path for name in names for path in files.get(name, ())]


def _digest_on_disk(path: str) -> str | None:
    try:
        return digest(read_source(path).text) if os.path.isfile(path) else None
    except SourceError:
        return None


@cache
def _installation() -> str:
    """Changes with any file of ldslint or its libraries, even where the version stays."""
    package = os.path.dirname(os.path.dirname(__file__))
    paths = [spec.origin for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin]
    for top in package, os.path.join(os.path.dirname(package), "grammar"):
        for folder, below, files in os.walk(top):
            below[:] = [name for name in below if name != "__pycache__"]
            paths += (os.path.join(folder, name) for name in files)
    stamps = []
    for path in sorted(paths):
        with suppress(OSError):
            status = os.stat(path)
            stamps.append((path, status.st_size, status.st_mtime_ns))
    return digest(repr(stamps))
