"""The JSON files that users keep, a baseline and a recording: their version, and their errors."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from ldslint.base.settings import UsageError
from ldslint.base.source import SourceError, read_source
from ldslint.base.storage import rewrite

T = TypeVar("T")


def read_stored(
    path: str, kind: str, version: int, read: Callable[[Any], T], if_absent: str = ""
) -> T:
    """`read` takes the document apart, and need not check it. Raises `UsageError`."""
    try:
        document = json.loads(read_source(path).text)
        if (found := document["version"]) != version:
            raise UsageError(f"{path}: {kind} version {found}, but expected {version}")
        return read(document)
    except SourceError as error:
        raise UsageError(f"{path}: {error}{if_absent}") from None
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        cause = f"no key {error}" if isinstance(error, KeyError) else error
        raise UsageError(f"{path}: not an ldslint {kind} ({cause})") from None


def write_stored(path: str, text: str) -> None:
    try:
        rewrite(path, text.encode())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
