"""Parses one declaration with pycparser, which is fed tokens through its `lexer` parameter.

Address spaces reach it as qualifiers and built-in types as typedef names. A token's line
number carries its index in the chunk, which gives every node an exact place. Attributes are
set aside, and found again by that index.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from pycparser import c_lexer, c_parser

from ldslint import limits
from ldslint.frontend import literals
from ldslint.frontend.dialect import Dialect
from ldslint.frontend.holes import Missing
from ldslint.frontend.keywords import KEYWORDS, PUNCTUATION
from ldslint.frontend.outline import CLOSERS, OPENERS, Chunk
from ldslint.frontend.roles import Roles
from ldslint.frontend.tokens import SourceFault, is_name

_UNSUPPORTED = {"(^", "=^", ",^", "<:", "<%"}
_Piece = tuple[str, int]  # a token's text, and its index in the chunk


@dataclass(frozen=True)
class Attribute:
    name: str
    at: int
    arguments: tuple[int, int] | None  # the indexes of its parentheses


@dataclass
class Parsed:
    nodes: list[Any] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)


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
        self._cache: dict[tuple[Chunk, bool], Parsed | SourceFault] = {}

    def declaration(self, chunk: Chunk, *, with_body: bool = True) -> Parsed:
        """Raises `SourceFault`. Without its body, a function is parsed as a prototype."""
        key = chunk, with_body
        if key not in self._cache:
            try:
                self._cache[key] = self._parse_declaration(chunk, with_body)
            except SourceFault as fault:
                self._cache[key] = fault
        result = self._cache[key]
        if isinstance(result, SourceFault):
            raise result
        return result

    def holes_in(self, chunk: Chunk) -> list[Missing]:
        """Those that were given a role, if the declaration has been parsed."""
        parsed = self._cache.get((chunk, True))
        return parsed.missing if isinstance(parsed, Parsed) else []

    def expressions(self, chunk: Chunk, first: int, last: int) -> list[Any]:
        """The comma-separated expressions in the tokens from `first` to `last`."""
        inner = [(chunk.texts[at], at) for at in range(first, last + 1)]
        before = [(text, first) for text in ("int", "$", "[", "]", "=", "{")]
        nodes = self._parse(chunk, [*before, *inner, ("}", last), (";", last)])
        return list(nodes[0].init.exprs)

    def _parse_declaration(self, chunk: Chunk, with_body: bool) -> Parsed:
        end = len(chunk.tokens) if with_body or chunk.body is None else chunk.body
        parsed = Parsed()
        pieces = self._prepare(chunk, end, parsed)
        if end < len(chunk.tokens):
            pieces.append((";", end))
        try:
            parsed.nodes = self._parse(chunk, pieces)
        except SourceFault as fault:
            if fault.is_syntax and (excuse := self._excuse(chunk, parsed, fault)):
                raise SourceFault(excuse, fault.span, is_syntax=False) from None
            raise
        return parsed

    def _prepare(self, chunk: Chunk, end: int, parsed: Parsed) -> list[_Piece]:
        """The chunk as plain C: no attributes, no assembly, and every hole given a role."""
        dialect, texts = self._dialect, chunk.texts
        out: list[_Piece] = []
        statement_end = -1
        at = 0
        while at < end:
            text = dialect.synonyms.get(texts[at], texts[at])
            if text in dialect.attribute_words and at + 1 in chunk.partner:
                parsed.attributes += _attributes(chunk, at)
                at = chunk.partner[at + 1]
            elif text in dialect.assembly_words and (found := _assembly(chunk, at)):
                out += found
                at = found[-1][1]
            elif self._counts_components(texts[at : at + 4]):
                # A type is no argument in C, but a value of that type is.
                out += [(text, at), *((t, at + 1) for t in ("(", "(", texts[at + 2], ")", "0"))]
                at += 2
            elif not self._roles.is_plain(text):
                if text not in dialect.ignored_words:
                    out.append((text, at))
            else:
                role = self._roles.of(chunk, at, out[-1][0] if out else "")
                last = chunk.partner.get(at + 1, at) if texts[at + 1 : at + 2] == ["("] else at
                guess = self._roles.qualifier_guess(text) if role == "qualifier" else None
                if role:
                    parsed.missing.append(Missing(text, role, chunk.tokens[at].span, guess))
                if role == "qualifier":
                    out += [(guess, at)] if guess else []
                    at = last
                else:
                    out.append((text, at))
                if role == "type":
                    self._roles.types.add(text)
                elif role == "statement":
                    statement_end = last
            if at == statement_end:
                out.append((";", at))
            at += 1
        return out

    def _counts_components(self, texts: list[str]) -> bool:
        if texts[1::2] != ["(", ")"] or not self._roles.is_type(texts[2]):
            return False
        function = self._dialect.function(texts[0])
        return function is not None and function.effect == "component_count"

    def _excuse(self, chunk: Chunk, parsed: Parsed, fault: SourceFault) -> str | None:
        """Why code that does not parse may be right all the same."""
        row, texts = fault.span.location.row, chunk.texts
        line = [at for at, token in enumerate(chunk.tokens) if token.span.location.row == row]
        names = [missing.name for missing in parsed.missing if missing.span.location.row == row]
        called = (
            texts[at] for at in line if texts[at + 1 : at + 2] == ["("] and at != chunk.name_at
        )
        names += [
            name for name in called if name.isupper() and self._roles.is_undefined_function(name)
        ]
        if names:
            return f"{fault.message}, perhaps because `{names[0]}` is undefined"
        pairs = {texts[at - 1] + texts[at] for at in line}
        if pairs & _UNSUPPORTED or {"case", "..."} <= {texts[at] for at in line}:
            return "blocks, case ranges and digraphs are not supported"
        return None

    def _parse(self, chunk: Chunk, pieces: list[_Piece]) -> list[Any]:
        _check_nesting(chunk, pieces)
        words = dict.fromkeys(text for text, _ in pieces)
        names = [word for word in words if word not in KEYWORDS and self._roles.is_type(word)]
        prelude = [(text, 0) for name in names for text in ("typedef", "int", name, ";")]
        parser = c_parser.CParser(lexer=_Feed, dialect="c23")
        feed = parser.clex
        assert isinstance(feed, _Feed)
        feed.tokens = (self._token(chunk, text, at) for text, at in prelude + pieces)
        try:
            return list(parser.parse("").ext[len(names) :])
        except (c_parser.ParseError, AssertionError, AttributeError, ValueError) as error:
            # Some malformed declarations trip pycparser's own checks instead of its grammar.
            raise _located(chunk, str(error), feed.furthest) from None
        except RecursionError:
            raise _too_deep(chunk, feed.furthest) from None

    def _token(self, chunk: Chunk, text: str, at: int) -> c_lexer.Token:
        kind = self._kinds.get(text)
        if kind is None:
            if is_name(text):
                kind = "ID"
            elif text[0] == '"' and len(text) > 1:
                kind = "STRING_LITERAL"
            elif literals.integer_literal(text) or literals.real_literal(text):
                kind = "CHAR_CONST"  # pycparser passes these through without reading them
            else:
                raise SourceFault(f"unexpected `{text[:40]}`", chunk.tokens[at].span)
        return c_lexer.Token(kind, text, at, 0, "")


def _too_deep(chunk: Chunk, at: int) -> SourceFault:
    message = f"the code nests past the limit of {limits.NESTING} levels"
    return SourceFault(message, chunk.tokens[at].span, is_syntax=False)


def _check_nesting(chunk: Chunk, pieces: list[_Piece]) -> None:
    depths = accumulate((text in OPENERS) - (text in CLOSERS) for text, _ in pieces)
    for depth, (_, at) in zip(depths, pieces, strict=True):
        if depth > limits.NESTING:
            raise _too_deep(chunk, at)


def _located(chunk: Chunk, error: str, furthest: int) -> SourceFault:
    place, _, problem = error.partition(": ")
    index = place.strip(":").partition(":")[0]
    at = int(index) if index.isdigit() else furthest
    token = chunk.tokens[at]
    unclosed = [
        n for n, text in enumerate(chunk.texts) if text in OPENERS and n not in chunk.partner
    ]
    if problem == "At end of input" or (unclosed and at == len(chunk.tokens) - 1):
        if unclosed:
            opener = chunk.tokens[unclosed[-1]]
            return SourceFault(f"this `{opener.text}` is never closed", opener.span)
        return SourceFault(f"expected `;` after `{token.text[:40]}`", token.span)
    previous = chunk.tokens[max(at - 1, 0)]
    if problem.startswith("before") and previous.span.location.row < token.span.location.row:
        return SourceFault(f"expected `;` or a bracket after `{previous.text[:40]}`", previous.span)
    if not problem or problem.startswith(("before", "Invalid")):
        return SourceFault(f"unexpected `{token.text[:40]}`", token.span)
    return SourceFault(problem[0].lower() + problem[1:], token.span)


def _attributes(chunk: Chunk, word: int) -> Iterator[Attribute]:
    at, end = word + 2, chunk.partner[word + 1]
    while at < end:
        if is_name(chunk.texts[at]):
            close = chunk.partner.get(at + 1) if chunk.texts[at + 1] == "(" else None
            yield Attribute(chunk.texts[at].strip("_"), word, (at + 1, close) if close else None)
            at = close or at
        at += 1


def _assembly(chunk: Chunk, word: int) -> list[_Piece] | None:
    """`asm("text" : "=r"(a) : "r"(b))` as the call `__asm__("text", &(a), (b))`."""
    texts = chunk.texts
    opener = next((n for n in (word + 1, word + 2) if texts[n : n + 1] == ["("]), None)
    if opener is None or opener not in chunk.partner:
        return None
    close = chunk.partner[opener]
    colon = next((n for n in range(opener, close) if texts[n] == ":"), close)
    text = " ".join(part.strip('"') for part in texts[opener + 1 : colon])
    call = [("__asm__", word), ("(", opener), (f'"{text}"', opener)]
    at = colon
    while at < close:
        if texts[at] == "(" and at in chunk.partner:
            is_output = "=" in texts[at - 1] or "+" in texts[at - 1]
            call += [(",", at), ("&", at)] if is_output else [(",", at)]
            call += [(texts[n], n) for n in range(at, chunk.partner[at] + 1)]
            at = chunk.partner[at]
        at += 1
    return [*call, (")", close)]
