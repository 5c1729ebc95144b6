"""One logged build, read as a compiler would, so that its launches' arguments get their names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from pathlib import Path

from ldslint import ir
from ldslint.app.config import values
from ldslint.app.config.compiler_flags import (
    FILE_KEYS,
    FOLDER_KEYS,
    PATH_FLAGS,
    read_flags,
    split_flags,
)
from ldslint.app.languages import OPENCL
from ldslint.app.recording.log import LoggedBuild, LoggedLaunch
from ldslint.base import limits
from ldslint.base.paths import portable_path
from ldslint.base.settings import BuildOptions, RecordedLaunch
from ldslint.base.source import CodeError, SourceFile
from ldslint.ir.arithmetic import wrapped
from ldslint.ir.types import Integer, Pointer, Space

_ABSOLUTE_FOLDER = re.compile(r"(?<![\w.)\]*/])/(?:[^\s/\"'<>*]+/)+")
_ABSOLUTE_IN_QUOTES = re.compile(r'(?<=["<])/[^"<>\r\n]*/(?=[^"<>/\r\n]*[">])')


class Built:
    """Raises `ValueError` or `UsageError` if the options cannot be read."""

    def __init__(self, logged: LoggedBuild, root: Path) -> None:
        self._logged, self._root = logged, root
        self.flags = read_flags(split_flags(logged.options))
        self._paths = {
            key: tuple(os.path.realpath(os.path.join(logged.folder, p)) for p in self.flags[key])
            for key in PATH_FLAGS
        }
        self.search_path = (logged.folder, *(p for key in FOLDER_KEYS for p in self._paths[key]))
        self.source = SourceFile(os.path.join(logged.folder, "<built>.cl"), logged.text)
        build = BuildOptions(
            defines=self.flags["defines"],
            include_dirs=self.search_path,
            includes=tuple(p for key in FILE_KEYS for p in self._paths[key] if os.path.isfile(p)),
            std=self.flags.get("cl-std"),
        )
        program = OPENCL.read(self.source, build)
        self.kernels = {kernel.name: kernel for kernel in program.kernels()}

    def options(self) -> Iterator[str]:
        """Those that bear on the source. A path outside the project means nothing elsewhere."""
        for name, value in self.flags["defines"]:
            yield f"-U{name}" if value is None else f"-D{name}={self.portable(value)}"
        if "cl-std" in self.flags:
            yield f"-cl-std={self.flags['cl-std']}"
        for key, flag in PATH_FLAGS.items():
            for path in self._paths[key]:
                is_installed = "site-packages" in Path(path).parts
                if Path(path).is_relative_to(self._root) and not is_installed:
                    yield flag + portable_path(path, str(self._root))

    def portable(self, text: str) -> str:
        """Paths in the project start from its root, and of others only the name is left."""

        def shortened(folder: re.Match[str]) -> str:
            real = Path(os.path.realpath(folder[0]))
            if real.is_relative_to(self._root):
                return "".join(f"{part}/" for part in real.relative_to(self._root).parts)
            # A folder that is gone may still be told from a division by how it starts.
            return "" if os.path.isdir("/" + folder[0].split("/")[1]) else folder[0]

        return _ABSOLUTE_FOLDER.sub(shortened, _ABSOLUTE_IN_QUOTES.sub(shortened, text))

    def launches_of(self, name: str) -> set[RecordedLaunch]:
        parameters: list[ir.Variable] = []
        with suppress(CodeError):
            parameters = self.kernels[name].function().parameters
        own = (each for each in self._logged.launches if each.kernel == name and each.local_size)
        fitting = (each for each in own if 0 < prod(each.local_size) <= limits.GROUP_SIZE)
        return {_named(each, parameters) for each in fitting}


def _named(launch: LoggedLaunch, parameters: list[ir.Variable]) -> RecordedLaunch:
    args, local_args = {}, {}
    if len(parameters) == len(launch.arguments):  # else the source was not read as it was built
        for parameter, (kind, number) in zip(parameters, launch.arguments, strict=True):
            of = parameter.type
            if kind == "L" and isinstance(of, Pointer) and of.space is Space.LOCAL and number > 0:
                local_args[parameter.name] = number
            elif kind == "V" and isinstance(of, Integer):
                args[parameter.name] = wrapped(number, of)
    counts = [divmod(a, b) for a, b in zip(launch.global_size, launch.local_size, strict=False)]
    is_whole = all(0 < n < 1 << 31 and not rest for n, rest in counts) and not any(launch.offset)
    return RecordedLaunch(
        values.shape(launch.local_size),
        values.shape([n for n, _ in counts]) if counts and is_whole else None,
        tuple(sorted(args.items())),
        tuple(sorted(local_args.items())),
    )
