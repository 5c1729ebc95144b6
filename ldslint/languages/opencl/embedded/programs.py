"""Decides which parts of a file are OpenCL C programs."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ldslint.base.source import FILLER, Mask, SourceFile
from ldslint.languages.cfamily.tokens import COMMENT
from ldslint.languages.cfamily.wrapper import is_wrapped, unwrap
from ldslint.languages.opencl.embedded.joins import Joins
from ldslint.languages.opencl.embedded.literals import (
    HostString,
    c_strings,
    outside_literals,
    python_strings,
)
from ldslint.languages.suffixes import (
    C_SUFFIXES,
    PYTHON_SUFFIXES,
    has_header_suffix,
    has_kernel_suffix,
    suffix_of,
)

_KERNEL = re.compile(
    r"(?:\b|__)(?:kernel|KERNEL)\s[^;{}]{0,300}?\bvoid\s[^;{}]{1,300}?\([^;{}]*\)\s*\{"
)
_METAL = re.compile(r"\[\[\s*(?:buffer|thread\w*|texture)\b|metal_stdlib")  # has `kernel void` too
_DIRECTIVE = re.compile(r"^\s*#\s*(?:define|pragma|include|if|endif)", re.MULTILINE)
_GROUP_CODE = re.compile(
    r"(?<!define )(?<![.>])\b(?:__kernel|__local|get_local_id|get_global_id|CLK_LOCAL_MEM_FENCE)\b"
)


def programs_in(source: SourceFile) -> list[SourceFile]:
    """The file itself, unless it is host code, and each string in it that holds a kernel."""
    suffix = suffix_of(source.name)
    if suffix in PYTHON_SUFFIXES:
        return _programs(source, list(python_strings(source.text)), is_python=True)
    if source.mask is not None or is_wrapped(source.text):
        return [unwrap(source)]
    may_hold_kernel = "void" in source.text and "kernel" in source.text.lower()
    strings = list(c_strings(source.text)) if may_hold_kernel else []
    programs = _programs(source, strings, is_python=False)
    may_be_host = suffix in C_SUFFIXES or has_header_suffix(source.name)
    if not programs and (has_kernel_suffix(source.name) or not may_be_host):
        return [unwrap(source)]
    return [unwrap(source)] * _is_device_code(source, programs) + programs


def _is_device_code(source: SourceFile, programs: list[SourceFile]) -> bool:
    """Whether it has OpenCL C of its own, outside its comments and the kernels in its strings."""
    code = source.text
    for start, end in map(_bounds, programs):
        code = code[:start].ljust(end) + code[end:]
    if not (_GROUP_CODE.search(code) or "kernel" in code.lower()):
        return False
    code = outside_literals(code)
    # A host may keep its kernels' helpers in stringifying macros too, and those look like code.
    is_header = has_header_suffix(source.name)
    counts_words = (is_header and not programs) or has_kernel_suffix(source.name)
    return bool(_defines_kernel(code) or (counts_words and _GROUP_CODE.search(code)))


def _bounds(program: SourceFile) -> tuple[int, int]:
    """Where its code starts and ends in the host's file."""
    start, code = program.window
    return start + len(code) - len(code.lstrip(" ")), start + len(code.rstrip(" "))


def _defines_kernel(text: str) -> bool:
    text = text.replace(FILLER, "") if "void" in text else ""
    return _KERNEL.search(text) is not None and not _METAL.search(text)


def _programs(
    source: SourceFile, strings: list[HostString], *, is_python: bool
) -> list[SourceFile]:
    kernels = [each for each in strings if "void" in each.text and _defines_kernel(each.filled)]
    code = {*kernels, *filter(_is_whole_code, strings)} if kernels else set()
    if len(code) < 2:
        return [_program(source, {each: each.filled}) for each in kernels]
    joins = Joins(source.text, strings, is_python=is_python)
    rows, has_kernel = list(joins.rows()), frozenset(kernels)
    for row, is_joined in joins.lists():
        if is_joined or (row and [each for each in row if each in has_kernel] == [row[-1]]):
            rows.append(row)
    groups = [frozenset(code.intersection(row)) for row in (*rows, *zip(kernels))]
    groups = [group for group in dict.fromkeys(groups) if not group.isdisjoint(has_kernel)]
    joined = [group for group in groups if len(group) > 1]
    whole = [group for group in groups if not any(group < other for other in joined)]
    programs = [_program(source, _with_named_pieces(group, joins, code)) for group in whole]
    return sorted(programs, key=lambda program: _bounds(program)[1])


def _is_whole_code(string: HostString) -> bool:
    """Whether it reads as directives or declarations, and not as a message or an option."""
    text = re.sub(COMMENT, " ", string.text.replace(FILLER, "")).strip()
    return text.endswith((";", "}")) or _DIRECTIVE.search(text) is not None


def _with_named_pieces(
    group: Iterable[HostString], joins: Joins, code: set[HostString]
) -> dict[HostString, str]:
    """A field outside all functions may name another string, which then takes its place."""
    texts: dict[HostString, str] = {}
    for string in group:
        text = string.filled
        for expression, name in string.fields.names.items():
            pieces, before = joins.value_of(expression), text.partition(name)[0]
            is_outside = all(before.count(a) == before.count(b) for a, b in ("{}", "()"))
            if pieces and is_outside and code.issuperset(pieces):
                text = text.replace(name, " " * len(name), 1)
                texts |= {piece: piece.filled for piece in pieces if piece not in texts}
        texts[string] = text
    return texts


def _program(source: SourceFile, texts: dict[HostString, str]) -> SourceFile:
    strings = sorted(texts, key=lambda string: string.start)
    start, code = strings[0].start, ""
    for string in strings:
        at = string.start - start
        code = (code + "\n" * bool(code)).ljust(at)[:at] + texts[string]
    has_fields = any(string.fields.count for string in texts)
    return replace(
        source,
        mask=Mask(start, code),
        is_template=has_fields or code.count("{") != code.count("}"),
        reserved="".join(sorted({each for string in texts for each in string.reserved})),
    )
