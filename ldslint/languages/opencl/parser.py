"""Parses one declaration with pycparser, which is fed tokens through its `lexer` parameter.

Address spaces reach it as qualifiers and built-in types as typedef names. A token's line
number carries its index in the chunk, which gives every node an exact place. Attributes are
set aside, and found again by that index.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pycparser import c_lexer, c_parser

from ldslint.base import limits
from ldslint.base.source import CodeError
from ldslint.languages.cfamily import literals
from ldslint.languages.cfamily.keywords import KEYWORDS, PUNCTUATION
from ldslint.languages.cfamily.outline import CLOSERS, OPENERS, Chunk
from ldslint.languages.cfamily.tokens import Token, is_name
from ldslint.languages.opencl.attributes import Attribute
from ldslint.languages.opencl.dialect import Dialect
from ldslint.languages.opencl.parse_errors import excuse_for, located, too_deep, unexpected
from ldslint.languages.opencl.plain_c import Piece, PlainC
from ldslint.languages.opencl.roles import Roles
from ldslint.languages.protocol import Hole


@dataclass(repr=False)
class Parsed:
    nodes: list[Any] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    missing: list[Hole] = field(default_factory=list)


class _Feed(c_lexer.CLexer):
    def __init__(self, *_: Any, **__: Any) -> None:
        self.tokens: Iterator[c_lexer.Token] = iter(())
        self.furthest = 0

    def input(self, text: str, filename: str = "") -> None:
        """The tokens are set beforehand; there is no text."""

    @property
    def filename(self) -> str:
        return ""

    def token(self) -> c_lexer.Token | None:
        token = next(self.tokens, None)
        if token is not None:
            self.furthest = token.lineno
        return token


class Parser:
    def __init__(self, roles: Roles, dialect: Dialect) -> None:
        self._roles, self._dialect = roles, dialect
        self._kinds = KEYWORDS | PUNCTUATION
        self._kinds |= dict.fromkeys(dialect.spaces, "CONST")
        self._kinds |= dict.fromkeys(dialect.kernel_words, "INLINE")
        self._cache: dict[tuple[Chunk, bool], Parsed | CodeError] = {}

    def declaration(self, chunk: Chunk, *, with_body: bool = True) -> Parsed:
        """Raises `CodeError`. Without its body, a function is parsed as a prototype."""
        key = chunk, with_body
        if key not in self._cache:
            try:
                self._cache[key] = self._parse_declaration(chunk, with_body)
            except CodeError as fault:
                self._cache[key] = fault
        result = self._cache[key]
        if isinstance(result, CodeError):
            raise result
        return result

    def holes_in(self, chunk: Chunk) -> list[Hole]:
        """Those that were given a role, if the declaration has been parsed."""
        parsed = self._cache.get((chunk, True))
        return parsed.missing if isinstance(parsed, Parsed) else []

    def expressions(self, chunk: Chunk, first: int, last: int) -> list[Any]:
        """The comma-separated expressions in the tokens from `first` to `last`."""
        # pycparser reads only declarations, so they pose as an initializer list.
        inner = [(chunk.texts[at], at) for at in range(first, last + 1)]
        before = [(text, first) for text in ("int", "$", "[", "]", "=", "{")]
        nodes = self._parse(chunk, [*before, *inner, ("}", last), (";", last)])
        return list(nodes[0].init.exprs)

    def _parse_declaration(self, chunk: Chunk, with_body: bool) -> Parsed:
        end = len(chunk.tokens) if with_body or chunk.body is None else chunk.body
        plain = PlainC(chunk, end, self._roles, self._dialect)
        if end < len(chunk.tokens):
            plain.pieces.append((";", end))
        try:
            return Parsed(self._parse(chunk, plain.pieces), plain.attributes, plain.missing)
        except CodeError as fault:
            if fault.is_syntax and (excuse := excuse_for(fault, chunk, plain.missing, self._roles)):
                raise CodeError(excuse, fault.span, is_syntax=False) from None
            raise

    def _parse(self, chunk: Chunk, pieces: list[Piece]) -> list[Any]:
        _check_nesting(chunk, pieces)
        words = dict.fromkeys(text for text, _ in pieces)
        names = [word for word in words if word not in KEYWORDS and self._roles.is_type(word)]
        prelude = [(text, 0) for name in names for text in ("typedef", "int", name, ";")]
        parser = c_parser.CParser(lexer=_Feed, dialect="c23")
        feed = parser.clex
        assert isinstance(feed, _Feed)
        kinds = self._kinds
        feed.tokens = (
            c_lexer.Token(kinds.get(text) or self._kind(text, chunk.tokens[at]), text, at, 0, "")
            for text, at in prelude + pieces
        )
        try:
            return list(parser.parse("").ext[len(names) :])
        except (c_parser.ParseError, AssertionError, AttributeError, ValueError) as error:
            # Some malformed declarations trip pycparser's own checks instead of its grammar.
            raise located(chunk, str(error), feed.furthest) from None
        except RecursionError:
            raise too_deep(chunk.tokens[feed.furthest]) from None

    def _kind(self, text: str, token: Token) -> str:
        """Of a name or a literal that is met for the first time."""
        if is_name(text):
            self._kinds[text] = "ID"
        elif text[0] == '"' and len(text) > 1:
            self._kinds[text] = "STRING_LITERAL"
        elif literals.integer_literal(text) or literals.real_literal(text):
            self._kinds[text] = "CHAR_CONST"  # pycparser passes these through without reading them
        else:
            raise unexpected(text, token)
        return self._kinds[text]


def _check_nesting(chunk: Chunk, pieces: list[Piece]) -> None:
    depth = 0
    for text, at in pieces:
        if text in CLOSERS:
            depth -= 1
        elif text in OPENERS and (depth := depth + 1) > limits.NESTING:
            raise too_deep(chunk.tokens[at])
