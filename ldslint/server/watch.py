"""Notices changes to headers and configuration. It polls, since many editors report none."""

import os
from collections.abc import Iterable
from pathlib import Path

from ldslint.config.files import CONFIG_NAMES, FLAGS_NAME

_Stamp = tuple[int, int, int] | None


class Watch:
    """The files that the result for one document rests on, whether or not they exist."""

    def __init__(self, document: str) -> None:
        names = (*CONFIG_NAMES, FLAGS_NAME)
        self._settings = [str(up / name) for up in Path(document).parents for name in names]
        self._stamps: dict[str, _Stamp] = {}
        self.follow(())

    def follow(self, headers: Iterable[str]) -> None:
        known = self._stamps
        self._stamps = {
            path: known[path] if path in known else _stamp(path)
            for path in (*self._settings, *headers)
        }

    def has_changed(self) -> bool:
        """Since the last call."""
        before, self._stamps = self._stamps, {path: _stamp(path) for path in self._stamps}
        return before != self._stamps


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
