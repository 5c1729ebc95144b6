"""The stored form of a recording. Its paths start from its own folder.

A kernel is known by its file and its name, and an argument by its name, so that a recording
survives edits. What no longer matches anything has no effect.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ldslint.app.config import values
from ldslint.app.config.compiler_flags import read_flags
from ldslint.app.config.layer import BUILD_KEYS, Layer, read_layer
from ldslint.app.config.stored import read_stored, write_stored
from ldslint.base import limits
from ldslint.base.paths import relative, tidy
from ldslint.base.settings import RecordedLaunch
from ldslint.base.source import FILLER, SourceFile

RECORDING_NAME = "ldslint-launches.json"

_VERSION = 1
_MOST_NAMED = 4


class Included(NamedTuple):
    file: str


Piece = str | Included  # a line of text, or one of the project's files


class HostProgram(NamedTuple):
    """One of the programs in the strings of a host's file."""

    kernels: tuple[str, ...]
    namesakes_before: int = 0  # earlier programs that have a kernel of one of these names

    def namesakes(self, programs: Sequence[SourceFile]) -> list[SourceFile]:
        patterns = [rf"\b{re.escape(name)}\s*\(" for name in self.kernels]
        codes = ((each, each.code.replace(FILLER, "")) for each in programs)
        return [each for each, code in codes if any(re.search(p, code) for p in patterns)]

    def found_in(self, programs: Sequence[SourceFile]) -> SourceFile | None:
        return next(iter(self.namesakes(programs)[self.namesakes_before :]), None)


class RecordedBuild(NamedTuple):
    file: str
    program: HostProgram | None
    options: tuple[str, ...]
    before: tuple[Piece, ...]


# Each build with its launches, and each of those with the name of its kernel.
Recording = dict[RecordedBuild, set[tuple[str, RecordedLaunch]]]


def read_recording(path: str) -> Recording:
    return read_stored(path, "recording", _VERSION, _recording_from)


def _recording_from(document: Mapping[str, Any]) -> Recording:
    recording: Recording = {}
    for row in values.tables(document["builds"]):
        launches = map(_launch_from, values.tables(row.get("launches", [])))
        recording.setdefault(_build_from(row), set()).update(launches)
    return recording


def _build_from(row: Mapping[str, Any]) -> RecordedBuild:
    before = (
        Included(values.text(each["file"])) if isinstance(each, dict) else values.text(each)
        for each in row.get("before", [])
    )
    options = values.texts(row.get("options", []))
    read_flags(options)
    kernels = values.names(row.get("kernels", []))
    program = HostProgram(kernels, values.integer(row.get("namesakes_before", 0), 0))
    return RecordedBuild(
        values.text(row["file"]), program if kernels else None, options, tuple(before)
    )


def _launch_from(row: Mapping[str, Any]) -> tuple[str, RecordedLaunch]:
    sizes = values.arguments(row.get("local_args", {}))
    return values.text(row["kernel"]), RecordedLaunch(
        values.group_shape(row["local_size"]),
        values.shape(row["num_groups"]) if "num_groups" in row else None,
        tuple(sorted(values.arguments(row.get("args", {})).items())),
        tuple(sorted((name, values.positive(size)) for name, size in sizes.items())),
    )


def write_recording(path: str, recording: Recording) -> None:
    """Sorted, and with a line for each launch, so that a diff shows what is new."""
    builds = []
    for build in sorted(recording, key=lambda each: (each.file, repr(each))):
        before = [each if isinstance(each, str) else each._asdict() for each in build.before]
        lists = {
            "kernels": build.program.kernels if build.program else (),
            "options": build.options,
            "before": before,
            "launches": [_launch_record(*each) for each in _kept(recording[build])],
        }
        fields = [f'"file": {json.dumps(build.file)}']
        if build.program and build.program.namesakes_before:
            fields.append(f'"namesakes_before": {build.program.namesakes_before}')
        fields += [_listed(key, map(json.dumps, items), 6) for key, items in lists.items() if items]
        builds.append("{\n      " + ",\n      ".join(fields) + "\n    }")
    text = f'{{\n  "version": {_VERSION},\n  {_listed("builds", builds, 2)}\n}}\n'
    write_stored(path, text)


def _listed(key: str, items: Iterable[str], indent: int) -> str:
    lines = ",".join(f"\n{' ' * (indent + 2)}{item}" for item in items)
    return f'"{key}": [{lines}\n{" " * indent}]'


def _launch_record(kernel: str, launch: RecordedLaunch) -> dict[str, Any]:
    record = {
        "kernel": kernel,
        "local_size": launch.local_size,
        "num_groups": launch.num_groups,
        "local_args": dict(launch.local_args),
        "args": dict(launch.args),
    }
    return {key: value for key, value in record.items() if value}


def _kept(launches: set[tuple[str, RecordedLaunch]]) -> Iterator[tuple[str, RecordedLaunch]]:
    for kernel in sorted({name for name, _ in launches}):
        yield from ((kernel, e) for e in thinned(each for name, each in launches if name == kernel))


def thinned(launches: Iterable[RecordedLaunch]) -> Iterator[RecordedLaunch]:
    """Sorted. Of the many that one group size may have, the least and the greatest are kept."""
    half = limits.LAUNCHES_PER_SIZE // 2
    ordered = sorted(
        launches, key=lambda e: (e.local_size, e.local_args, e.args, e.num_groups or ())
    )
    for _, group in groupby(ordered, key=lambda each: each.local_size):
        alike = list(group)
        yield from dict.fromkeys([*alike[:half], *alike[-half:]])


def find_recording(folder: str) -> dict[str, list[Layer]] | None:
    """The one in this very folder: for each file's real path, a variant for each of its builds."""
    path = os.path.join(folder, RECORDING_NAME)
    if not os.path.isfile(path):
        return None
    folder = relative(folder)
    recording = read_recording(relative(path))
    by_file: dict[str, list[RecordedBuild]] = {}
    for build in recording:
        by_file.setdefault(os.path.realpath(os.path.join(folder, build.file)), []).append(build)
    return {
        file: [
            {**_layer(build, folder), "name": name, "recorded": tuple(_kept(recording[build]))}
            for build, name in zip(builds, _names(builds), strict=True)
        ]
        for file, builds in by_file.items()
    }


def _layer(build: RecordedBuild, folder: str) -> Layer:
    lines = (
        each if isinstance(each, str) else f'#include "{tidy(os.path.join(folder, each.file))}"'
        for each in build.before
    )
    layer = read_layer({"build-options": build.options}, BUILD_KEYS, folder, str)
    return {**layer, "prelude": "".join(f"{line}\n" for line in lines), "program": build.program}


def _names(builds: Sequence[RecordedBuild]) -> Iterator[str | None]:
    """Among the builds of one program, each goes by the options that set it apart."""
    taken: set[str] = set()
    for number, build in enumerate(builds, 1):
        rivals = [each for each in builds if each.program == build.program]
        own = [word for word in build.options if not all(word in each.options for each in rivals)]
        name = " ".join(own[:_MOST_NAMED])
        name = f"recorded {number}" if not name or name in taken else name
        taken.add(name)
        yield name if len(rivals) > 1 else None
