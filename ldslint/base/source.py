"""A file's text, and places in it."""

import codecs
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from ldslint.base import limits

# Stands in `SourceFile.code` for a character that is skipped without separating tokens.
FILLER = "\0"

LINE_END = re.compile(r"\r\n|\r|\n")
_USUAL_BYTES = 1 << 16
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class SourceError(Exception):
    """A file cannot be read as text. The message names the cause, not the file."""


class NotText(SourceError):
    """The file is there, but it is binary or too large to be anybody's source."""


@dataclass(frozen=True, order=True)
class Position:
    """Rows and columns start at 1; columns count code points."""

    row: int
    column: int


class Mask(NamedTuple):
    """What counts as code in a file: `code` from `start` on, and spaces all around."""

    start: int
    code: str


@dataclass(eq=False)
class SourceFile:
    """Decoded text with its own line ends; `encoded` gives the bytes back."""

    name: str
    text: str
    encoding: str = "utf-8"
    bom: bytes = b""
    # For a kernel inside a host file, in which all else is blanked out.
    mask: Mask | None = field(default=None, repr=False)
    # The host fills in or completes this string, so it may be right though it does not parse.
    is_template: bool = False
    # The characters that the host's string or template would not take as they are.
    reserved: str = ""

    @property
    def code(self) -> str:
        """As long as `text`, so that an offset means the same in both."""
        start, code = self.window
        return (" " * start + code).ljust(len(self.text))

    @property
    def window(self) -> Mask:
        """`code` without the spaces around it, which may be nearly all of a host's file."""
        return self.mask or Mask(0, self.text)

    @property
    def encoded(self) -> bytes:
        return self.bom + self.text.encode(self.encoding)

    @cached_property
    def line_starts(self) -> list[int]:
        return _line_starts(self.text)

    def position(self, offset: int) -> Position:
        row = bisect_right(self.line_starts, offset)
        return Position(row, offset - self.line_starts[row - 1] + 1)

    def offset(self, position: Position) -> int:
        return self.line_starts[position.row - 1] + position.column - 1

    def line(self, row: int) -> str:
        starts = self.line_starts
        end = starts[row] if row < len(starts) else len(self.text)
        return self.text[starts[row - 1] : end].rstrip("\r\n")


@lru_cache(maxsize=1)  # All the programs in a host's file have its text.
def _line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in LINE_END.finditer(text))]


class Span(NamedTuple):
    """The characters from `start` up to, and not including, `end`."""

    source: SourceFile
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def location(self) -> Position:
        return self.source.position(self.start)

    @property
    def end_location(self) -> Position:
        return self.source.position(self.end)

    def holds(self, inner: "Span") -> bool:
        return self.source is inner.source and self.start <= inner.start and inner.end <= self.end


class CodeError(Exception):
    """Code that cannot be read on: a syntax error, or (not `is_syntax`) a limit or a hole."""

    def __init__(self, message: str, span: Span, *, is_syntax: bool = True) -> None:
        super().__init__(message)
        self.message, self.span, self.is_syntax = message, span, is_syntax


def decode(name: str, data: bytes) -> SourceFile:
    if len(data) > limits.FILE_BYTES:
        raise NotText(f"larger than the limit of {limits.FILE_BYTES >> 20} MiB")
    bom, encoding = next((m for m in _MARKS if data.startswith(m[0])), (b"", "utf-8"))
    try:
        text = data[len(bom) :].decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise NotText(f"not valid {encoding} at byte {error.start}") from None
        encoding = "latin-1"
        text = data[len(bom) :].decode(encoding)
    if "\0" in text.rstrip("\0"):
        raise NotText("holds NUL bytes: a binary file, or UTF-16 with no byte-order mark")
    return SourceFile(name, text, encoding, bom)


def read_source(name: str) -> SourceFile:
    try:
        with open(name, "rb") as file:
            # A read allocates all that it is asked for, so the limit is asked for only if need be.
            data = file.read(_USUAL_BYTES)
            if len(data) == _USUAL_BYTES:
                data += file.read(limits.FILE_BYTES + 1)
            return decode(name, data)
    except OSError as error:
        raise SourceError(error.strerror or str(error)) from None
