"""Decides which parts of a file are OpenCL C programs."""

import re
from dataclasses import replace
from pathlib import PurePath

from ldslint.embedded.literals import (
    HostString,
    c_strings,
    outside_literals,
    python_strings,
    stringified,
)
from ldslint.embedded.wrapper import is_wrapped, unwrap
from ldslint.source import FILLER, SourceFile

_PYTHON_SUFFIXES = frozenset({".py", ".pyw", ".pyx"})
_C_SUFFIXES = frozenset({".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm"})
_KERNEL = re.compile(
    r"(?:\b|__)(?:kernel|KERNEL)\s[^;{}]{0,300}?\bvoid\s[^;{}]{1,300}?\([^;{}]*\)\s*\{"
)
_GROUP_CODE = re.compile(r"\b(?:__kernel|__local|get_local_id|CLK_LOCAL_MEM_FENCE)\b")


def programs_in(source: SourceFile) -> list[SourceFile]:
    """One program for each string that holds a kernel; else the file, unless it is host code."""
    suffix = PurePath(source.name).suffix.lower()
    if suffix in _PYTHON_SUFFIXES:
        return _programs(source, list(python_strings(source.text)))
    if source.masked is not None or is_wrapped(source.text):
        return [unwrap(source)]
    if programs := _programs(source, [*stringified(source.text), *c_strings(source.text)]):
        return programs
    if suffix in _C_SUFFIXES:
        code = outside_literals(source.text)
        return [source] if _KERNEL.search(code) or _GROUP_CODE.search(code) else []
    return [unwrap(source)]


def _programs(source: SourceFile, strings: list[HostString]) -> list[SourceFile]:
    programs = []
    for string in sorted(strings, key=lambda string: string.start):
        if "void" not in string.text:
            continue
        text = string.filled()
        if _KERNEL.search(text.replace(FILLER, "")):
            masked = (" " * string.start + text).ljust(len(source.text))
            is_template = string.fields.count > 0 or text.count("{") != text.count("}")
            programs.append(replace(source, masked=masked, is_template=is_template))
    return programs
