"""The stored form of a baseline. Its paths start from the baseline's own folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ldslint.app.config import values
from ldslint.app.config.layer import Reader
from ldslint.app.config.stored import read_stored, write_stored
from ldslint.base.diagnostics import RANK, Severity

_VERSION = 1


class Entry(NamedTuple):
    """An accepted finding."""

    file: str
    code: str
    target: str
    line: str
    kernel: str
    severity: Severity
    degree: int
    checked_file: str = ""  # the file that was checked, if the finding lies in its header
    code_digest: str = ""  # of a kernel that was not analyzed
    kernel_digest: str = ""  # by which its kernel is known under a new name
    related: int = 0  # how many other places it has; 0 if that was not recorded
    # Where its function has several lines of this text: which of them it is, from 1, and how many.
    twin: int = 0
    twins: int = 0

    def covers(self, other: "Entry") -> bool:
        is_no_worse = RANK[other.severity] <= RANK[self.severity] and other.degree <= self.degree
        is_no_worse &= not self.related or other.related <= self.related
        # Once a twin has come or gone, the numbers no longer tell which line is which.
        is_same_line = self.twins != other.twins or self.twin == other.twin
        return is_no_worse and is_same_line and self.code_digest in ("", other.code_digest)


class KnownKernel(NamedTuple):
    file: str
    kernel: str
    variant: str


@dataclass
class Stored:
    findings: list[Entry] = field(default_factory=list)
    proved: set[KnownKernel] = field(default_factory=set)
    undecided: set[KnownKernel] = field(default_factory=set)
    # The first release listed a fault that several kernels show under only one of them.
    lists_each_kernel: bool = True


def read_baseline(path: str) -> Stored:
    return read_stored(path, "baseline", _VERSION, _stored_from, "; --write-baseline creates it")


def _stored_from(document: Mapping[str, Any]) -> Stored:
    return Stored(
        [Entry(**_fields(row, Entry)) for row in document["findings"]],
        {KnownKernel(**_fields(row, KnownKernel)) for row in document["proved"]},
        {KnownKernel(**_fields(row, KnownKernel)) for row in document.get("undecided", ())},
        lists_each_kernel="undecided" in document,
    )


def write_baseline(path: str, stored: Stored) -> None:
    optional = Entry._field_defaults
    document = {
        "version": _VERSION,
        "findings": [
            {key: value for key, value in entry._asdict().items() if value or key not in optional}
            for entry in sorted(stored.findings)
        ],
        "proved": [kernel._asdict() for kernel in sorted(stored.proved)],
    }
    if stored.lists_each_kernel:
        document["undecided"] = [kernel._asdict() for kernel in sorted(stored.undecided)]
    write_stored(path, json.dumps(document, indent=2) + "\n")


def _fields(row: Mapping[str, Any], kind: type[Entry | KnownKernel]) -> dict[str, Any]:
    readers: Mapping[str, Reader] = {
        "severity": values.severity,
        **dict.fromkeys(("degree", "related", "twin", "twins"), values.integer),
    }
    present = (name for name in kind._fields if name not in kind._field_defaults or name in row)
    return {name: readers.get(name, values.text)(row[name]) for name in present}
