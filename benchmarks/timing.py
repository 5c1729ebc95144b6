"""Runs commands and measures them."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

ROOT = Path(__file__).resolve().parent.parent
LDSLINT = sys.executable, "-m", "ldslint"
CHECK = *LDSLINT, "check", "--isolated"
COLD_CHECK = *CHECK, "--no-cache", "--jobs", "1"
IMPORT_LINE = sys.executable, "-c", "import numpy, typer, pycparser"

_LONG_SECONDS = 5
_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Unavailable(Exception):
    """A judge or an input is absent."""


class Failure(Exception):
    """A command did not do the work that was to be timed."""


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


@dataclass(frozen=True)
class Bench:
    folder: Path  # empty at first; commands run in it
    repeats: int
    counts_cpu: bool
    large_file: Path | None
    large_options: str

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def run(self, command: Command) -> Usage:
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip()
            has_findings = process.returncode == 1 and (
                not said or said.startswith("ldslint: note:")
            )
            if process.returncode and not has_findings:
                raise Failure(f"{command[0]} exited with {process.returncode}: {said[-300:]}")
            seconds = usage.ru_utime + usage.ru_stime if self.counts_cpu else elapsed
            return Usage(seconds, usage.ru_maxrss * _BYTES_PER_UNIT / 1e6, output.read())

    def compare(self, *commands: Command) -> list[Usage]:
        """The median of each. They take turns, so that other load on the machine hits all alike."""
        rounds: list[list[Usage]] = [[] for _ in commands]
        for _ in range(self.repeats):
            for command, usages in zip(commands, rounds, strict=True):
                if not usages or usages[0].seconds < _LONG_SECONDS:
                    usages.append(self.run(command))
        return [_median(usages) for usages in rounds]


def _median(usages: Sequence[Usage]) -> Usage:
    seconds, megabytes, outputs = zip(*usages, strict=True)
    return Usage(statistics.median(seconds), max(megabytes), outputs[-1])


def program(*names: str) -> str:
    """The first of them that is installed."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise Unavailable(f"{names[-1]} is not installed")


def clang_parse(path: Path) -> Command:
    return program("clang-19", "clang"), "-x", "cl", "-fsyntax-only", "-w", path
