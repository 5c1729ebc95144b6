"""Preprocessing tokens. Each knows where it is spelled and which macro uses produced it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from sys import intern
from typing import Protocol

from ldslint.base.source import FILLER, SourceFile, Span

# A group that repeats without giving back is atomic: Python before 3.11.5 misreads `(?:...)*+`.
COMMENT = r"//[^\n]*|/\*[^*]*+(?>\*(?!/)[^*]*+)*+\*/"
_QUOTED = r""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'"""
# A mask may hold long runs of spaces, so the patterns take each in one step.
# The gap before a token, and the token. A comment that never ends is one too.
_TOKEN = re.compile(
    rf"""((?>[ ]+|\s+|{COMMENT})*+)
    ( (?:[^\W\d]|\$)[\w$]* | [;,()\[\]{{}}] | \.?\d(?:[eEpP][-+]|[\w.])* | {_QUOTED}
    | \.\.\. | <<= | >>= | -> | \+\+ | -- | << | >> | && | \|\| | \#\# | /\*[\s\S]*
    | [-+*/%&|^<>=!]= | \S | \Z )""",
    re.VERBOSE,
)
_BLANK = rf"(?> ++|[^\S\n]|{COMMENT})*+"
_LINE = rf"""(?>[^\n"'/]++|{COMMENT}|{_QUOTED}|["'/])*+"""
_UP_TO_DIRECTIVE = re.compile(rf"(?>{_BLANK}(?!\#){_LINE}\n)*+{_BLANK}(\#{_LINE})")
_SPLICE = re.compile(rf"\\{FILLER}*[ \t]*\r?\n|{FILLER}{FILLER}*")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_END_OF_FILE, _BYTE_ORDER_MARK = "\x1a", "\ufeff"


@dataclass(slots=True, eq=False)
class MacroUse:
    name: Token  # as used; its own `use` continues the chain outwards
    span: Span  # the outermost use, in the text that the user wrote


@dataclass(slots=True, eq=False)
class Token:
    text: str
    source: SourceFile
    start: int
    end: int
    spaced: bool = False
    use: MacroUse | None = None  # set if the token comes from a macro's body
    painted: bool = False  # names a macro that was being expanded, so it never expands

    @property
    def spelling(self) -> Span:
        return Span(self.source, self.start, self.end)

    @property
    def span(self) -> Span:
        return self.use.span if self.use else self.spelling


def is_name(text: str) -> bool:
    return text[0].isalpha() or text[0] in "_$"


def span_of(tokens: Sequence[Token]) -> Span:
    """The user's text that produced these tokens."""
    if len(tokens) == 1:
        return tokens[0].span
    spans = [token.span for token in tokens]
    source = spans[0].source
    spans = [span for span in spans if span.source is source]
    return Span(source, min(span.start for span in spans), max(span.end for span in spans))


class Scanner:
    """Cuts a file into directives and the text between them, and either into tokens."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        skipped, code = source.window
        code = _LONE_RETURN.sub("\n", code)
        code = code.replace(_END_OF_FILE, " ").replace(_BYTE_ORDER_MARK, " ")
        self._joints: list[int] = []  # where `text` has lost a splice
        self._removed = [skipped]  # characters lost before the first joint, and up to each
        for splice in _SPLICE.finditer(code):
            self._joints.append(skipped + splice.start() - self._removed[-1])
            self._removed.append(self._removed[-1] + len(splice[0]))
        self.text = _SPLICE.sub("", code) if self._joints else code

    def next_directive(self, start: int) -> tuple[int, int] | None:
        found = _UP_TO_DIRECTIVE.match(self.text, start)
        return found.span(1) if found else None

    def tokens(self, start: int = 0, end: int | None = None) -> list[Token]:
        source, joints, removed = self.source, self._joints, self._removed
        end = len(self.text) if end is None else end
        passed = bisect_right(joints, start)
        is_spliced = passed < len(joints) and joints[passed] < end
        shift = 0 if is_spliced else removed[passed]
        tokens = []
        at = start + shift
        for gap, text in _TOKEN.findall(self.text, start, end):
            if text:
                first = at + len(gap) if gap else at
                at = first + len(text)
                tokens.append(Token(intern(text), source, first, at, gap != ""))
        if is_spliced:
            for token in tokens:
                token.start += removed[bisect_right(joints, token.start)]
                token.end += removed[bisect_right(joints, token.end - 1)]
        return tokens


def tokenize(text: str, name: str = "<command line>") -> list[Token]:
    return Scanner(SourceFile(name, text)).tokens()


@dataclass(eq=False, repr=False)
class TokenExtent:
    """The extent of a node of the IR: a run of preprocessed tokens, both ends included."""

    stream: Sequence[Token]
    first: int
    last: int

    @property
    def tokens(self) -> Sequence[Token]:
        return self.stream[self.first : self.last + 1]

    @cached_property
    def span(self) -> Span:
        return span_of(self.tokens)


class _Written(Protocol):
    @property
    def extent(self) -> object: ...


def extent_of(node: _Written) -> TokenExtent:
    """Of a node that a language of the C family has made."""
    assert isinstance(node.extent, TokenExtent)
    return node.extent
