"""Finds the project's files in the text that a host built.

Hosts join files, change line ends and drop comments. So texts are compared without their comments
and white space, and a field of a template matches whatever the host put there.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ldslint.app.host_files import mentions_kernel
from ldslint.app.languages import language_of
from ldslint.base.project import files_by_name
from ldslint.base.source import FILLER, SourceError, SourceFile, read_source
from ldslint.languages.cfamily.tokens import COMMENT
from ldslint.languages.cfamily.wrapper import unwrap
from ldslint.languages.suffixes import has_header_suffix, has_host_suffix, has_kernel_suffix

_IDLE = re.compile(rf"{COMMENT}|\\\r?\n|^[ \t]*#[ \t]*line\b.*|[\ufeff\x1a]", re.MULTILINE)
_INCLUDE = re.compile(r"""^[ \t]*#[ \t]*include[ \t]*["<]([^">\r\n]+)[">]""", re.MULTILINE)
_NAME = re.compile(r"\w*_\w*")
_SHORTEST = 32  # characters; less may match by chance


class Part(NamedTuple):
    """A stretch of the built text that is one of the project's."""

    start: int
    end: int
    path: str
    # If it lies in the strings of a host's file: all that file's programs, and which one it is.
    programs: tuple[SourceFile, ...] = ()
    number: int = 0
    fields: tuple[tuple[str, str], ...] = ()  # what the host filled in


class _Candidate(NamedTuple):
    part: Part  # without its place
    stretches: list[str]  # squeezed; a field stands between each two
    fields: list[str]


def without_comments(text: str) -> str:
    """The text at its own length, with blanks for all that a host may drop."""
    return _IDLE.sub(lambda found: " " * len(found[0]), text)


class Finder:
    def __init__(self, root: Path, left_out: Path | None) -> None:
        self._root, self._left_out = root, left_out

    def parts_of(self, text: str, folder: str, search_path: Sequence[str]) -> list[Part]:
        """In the order of the text. Of equal files, the one nearest to `folder` is taken."""
        built, parts = _Built(text), list[Part]()

        def rank(each: _Candidate) -> tuple[int, int, str]:
            path = each.part.path
            shared = len(os.path.commonpath([path, folder or path]))
            return -sum(map(len, each.stretches)), -shared, path

        matches = map(built.match, sorted(self._candidates, key=rank))
        for part in (*filter(None, matches), *self._included(built.code, search_path)):
            if all(part.end <= other.start or other.end <= part.start for other in parts):
                parts.append(part)
        return sorted(parts, key=lambda part: part.start)

    def _included(self, code: str, search_path: Sequence[str]) -> Iterator[Part]:
        for line in _INCLUDE.finditer(code):
            paths = (Path(folder, line[1]).resolve() for folder in search_path)
            path = next(filter(os.path.isfile, paths), None)
            if path and path.is_relative_to(self._root):
                yield Part(*line.span(), str(path))

    @cached_property
    def _candidates(self) -> list[_Candidate]:
        found = []
        for path in (path for paths in files_by_name(self._root).values() for path in paths):
            is_left_out = self._left_out and Path(path).is_relative_to(self._left_out)
            if os.path.isfile(path) and not is_left_out:
                with suppress(SourceError):
                    found += _candidates_in(path)
        return [each for each in found if sum(map(len, each.stretches)) >= _SHORTEST]


def _candidates_in(path: str) -> list[_Candidate]:
    whole = Part(0, 0, path)
    if not (has_kernel_suffix(path) or (has_host_suffix(path) and mentions_kernel(path))):
        return [_candidate(whole, read_source(path))] if has_header_suffix(path) else []
    source = read_source(path)
    programs = tuple(language_of(path).programs_in(source))
    return [
        _candidate(
            whole if each.code == unwrap(source).code else Part(0, 0, path, programs, number), each
        )
        for number, each in enumerate(programs)
    ]


def _candidate(part: Part, program: SourceFile) -> _Candidate:
    code, stretches, fields, end = program.code, [], [], 0
    for name in _NAME.finditer(code) if program.is_template else ():
        if name[0] != program.text[name.start() : name.end()]:  # It stands in for a field.
            fields.append(name[0])
    # Comments go first, since they may hold fields too.
    code = without_comments(code.replace(FILLER, ""))
    used = [name for name in _NAME.finditer(code) if name[0] in fields] if fields else []
    for name in used:
        stretches.append(code[end : name.start()])
        end = name.end()
    squeezed = ["".join(each.split()) for each in (*stretches, code[end:])]
    return _Candidate(part, squeezed, [name[0] for name in used])


class _Built:
    def __init__(self, text: str) -> None:
        self.code = without_comments(text)
        self._offsets = [at for at, each in enumerate(self.code) if not each.isspace()]
        self._squeezed = "".join(self.code.split())

    def match(self, candidate: _Candidate) -> Part | None:
        first, *rest = candidate.stretches
        fields = list(candidate.fields)
        values: dict[str, str] = {}
        if not first:  # What fills a field at the very start is text before the program.
            first, values[fields.pop(0)] = rest.pop(0), ""
        if (start := self._squeezed.find(first)) < 0 or not first:
            return None
        at = start + len(first)
        for name, stretch in zip(fields, rest, strict=True):
            if (found := self._after_field(stretch, at)) is None:
                return None
            value = " ".join(self._between(at, found).split())
            if "#" in value or values.setdefault(name, value) != value:
                return None
            at = found + len(stretch)
        begin, end = self._offsets[start], self._offsets[at - 1] + 1
        edges = self.code[max(begin - 1, 0) : begin + 1], self.code[end - 1 : end + 1]
        if any(re.fullmatch(r"\w\w", edge) for edge in edges):
            return None
        return candidate.part._replace(start=begin, end=end, fields=tuple(values.items()))

    def _after_field(self, stretch: str, start: int) -> int | None:
        """Where the stretch goes on, past a value whose brackets are closed."""
        at = start
        while (at := self._squeezed.find(stretch, at)) >= 0:
            value = self._squeezed[start:at]
            if all(value.count(a) == value.count(b) for a, b in ("()", "[]", "{}")):
                return at
            at += 1
        return None

    def _between(self, start: int, end: int) -> str:
        return self.code[self._offsets[start] : self._offsets[end - 1] + 1] if start < end else ""
