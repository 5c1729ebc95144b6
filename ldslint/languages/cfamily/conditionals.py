"""What the preprocessor remembers of each `#if`, so that its other sides can be found."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ldslint.base.source import FILLER, Span
from ldslint.languages.cfamily.tokens import COMMENT, Token

_DEFINITION = re.compile(r"#\s*(?:define|undef)\s+(\w+)")
_INCLUDE = re.compile(r"#\s*include\s*(<[^>\n]*>|\S*)")
_WORD = re.compile(r"(?!\d)\w+")


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(re.sub(COMMENT, " ", text.replace(FILLER, ""))))


def code_of(span: Span) -> str:
    return span.source.code[span.start : span.end].replace(FILLER, "")


@dataclass(eq=False, repr=False)
class Conditional:
    """An `#if` up to its `#endif`."""

    span: Span
    is_active: bool = False
    is_settled: bool = False  # a branch has been taken, or the whole lies in skipped text
    has_else: bool = False
    skipped: list[str] = field(default_factory=list)  # the text of the branches not taken

    @cached_property
    def skipped_words(self) -> set[str]:
        return words_in("\n".join(self.skipped))

    @cached_property
    def defines(self) -> set[str]:
        """The macros that it defines or undefines, in any branch."""
        return set(_DEFINITION.findall(code_of(self.span)))

    @cached_property
    def includes(self) -> list[str]:
        """The names of the headers in any branch, as they are written."""
        return _INCLUDE.findall(code_of(self.span))


class Test(NamedTuple):
    """An `#if` or `#elif` that was evaluated."""

    conditional: Conditional
    line: list[Token]  # as written, from the directive's word on
    tokens: list[Token]  # expanded, but for the names that are undefined or only supposed
    holds: bool
