"""Cuts the token list into top-level declarations and indexes their names, without parsing.

A declaration is parsed only when something needs it, so a large header costs little and a
function with an error loses only itself.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ldslint.base.source import Span
from ldslint.languages.cfamily.keywords import TAGS
from ldslint.languages.cfamily.tokens import Token, is_name, span_of

OPENERS = {"(": ")", "[": "]", "{": "}"}
CLOSERS = frozenset(OPENERS.values())
_STRUCTURE = frozenset((*OPENERS, *CLOSERS, ";", "="))


def tag_name(word: str) -> str:
    """The name of a tag among other names. Structs, unions and enums share one kind."""
    return f"struct {word}"


@dataclass(eq=False, repr=False)
class Chunk:
    """One top-level declaration."""

    tokens: list[Token]
    body: int | None  # where a function's body opens
    name_at: int | None = None  # of a function
    declares: list[str] = field(default_factory=list)  # a tag by its `tag_name`

    @property
    def name(self) -> Token:
        """Of a function; the first token where it has none."""
        return self.tokens[self.name_at or 0]

    @cached_property
    def span(self) -> Span:
        return span_of([self.tokens[0], self.tokens[-1]])

    @cached_property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]

    @cached_property
    def words(self) -> list[str]:
        return [text for text in dict.fromkeys(self.texts) if is_name(text)]

    @cached_property
    def called(self) -> list[str]:
        """Before a body, what looks like a call is the function itself, or an attribute."""
        texts = self.texts[self.body :]
        before = dict.fromkeys(a for a, b in itertools.pairwise(texts) if b == "(")
        return [text for text in before if is_name(text)]

    @cached_property
    def partner(self) -> dict[int, int]:
        """For each bracket that has one, the index of its other half."""
        pairs: dict[int, int] = {}
        opened: list[int] = []
        texts = self.texts
        for at, text in enumerate(texts):
            if text in OPENERS:
                opened.append(at)
            elif text in CLOSERS and opened and OPENERS[texts[opened[-1]]] == text:
                pairs[at] = opened.pop()
                pairs[pairs[at]] = at
        return pairs

    def bracketed(self, first: int, last: int) -> tuple[int, int]:
        """The run of tokens, with the parentheses around it."""
        texts = self.texts
        while first and texts[first - 1] == "(" and self.partner.get(first - 1) == last + 1:
            first, last = first - 1, last + 1
        return first, last

    def find(self, start: int, *ends: str) -> int:
        """The index of the first of `ends` from `start` on that is in no further bracket."""
        texts, at = self.texts, start
        while at < len(texts) - 1 and texts[at] not in ends:
            at = max(at, self.partner.get(at, at)) + 1
        return min(at, len(texts) - 1)

    def is_called_at(self, at: int) -> bool:
        return self.texts[at + 1 : at + 2] == ["("]

    def statement_start(self, at: int) -> int:
        while at and self.texts[at - 1] not in (";", "{", "}"):
            at -= 1
        return at


class Outline:
    def __init__(
        self, tokens: list[Token], kernel_words: frozenset[str], attribute_words: frozenset[str]
    ) -> None:
        self._kernel_words, self._attribute_words = kernel_words, attribute_words
        self.chunks = list(self._cut(tokens))
        self.by_name: dict[str, list[Chunk]] = defaultdict(list)
        self.typedefs: set[str] = set()
        for chunk in self.chunks:
            if chunk.body is None:
                self._index_declaration(chunk)
            elif chunk.name_at is not None:
                chunk.declares.append(chunk.name.text)
            for name in chunk.declares:
                self.by_name[name].append(chunk)
        self._reach: dict[Chunk, list[Chunk]] = {}

    def reach(self, root: Chunk) -> list[Chunk]:
        """The declaration, and all that it names directly or through others."""
        if root not in self._reach:
            reached, seen = [root], {root}
            for chunk in reached:
                for word in chunk.words:
                    for name in (word, tag_name(word)):
                        for other in self.by_name.get(name, ()):
                            if other not in seen:
                                seen.add(other)
                                reached.append(other)
            self._reach[root] = reached
        return self._reach[root]

    def _cut(self, tokens: list[Token]) -> Iterator[Chunk]:
        kernel_words, attributes = self._kernel_words, self._attribute_words
        marks = _STRUCTURE | kernel_words
        start = depth = 0
        body: int | None = None
        name: int | None = None
        parameters_end = -1
        has_initializer = False
        texts = [token.text for token in tokens]
        for at in itertools.compress(itertools.count(), map(marks.__contains__, texts)):
            text, end = texts[at], None
            if text in OPENERS:
                if not depth and text == "(" and at > start and not has_initializer:
                    if texts[at - 1] not in attributes:
                        name, parameters_end = at - 1, -1
                elif not depth and text == "{" and not has_initializer and name is not None:
                    if all(word not in TAGS for word in texts[parameters_end:at]):
                        body = at
                depth += 1
            elif text in CLOSERS:
                depth = max(depth - 1, 0)
                if not depth and text == ")" and parameters_end < 0:
                    parameters_end = at
                elif not depth and text == "}" and (body is not None or at == start):
                    end = at + 1
            elif text in kernel_words:
                # No kernel lies inside another declaration, so that one lacks a bracket.
                if depth and _starts_kernel(tokens, at):
                    end, depth = at, 0
            elif not depth and text == "=":
                has_initializer = True
            elif not depth:
                end = at + 1
            if end is not None:
                yield _chunk(tokens, start, end, body, name)
                start, body, name, has_initializer = end, None, None, False
        if start < len(tokens):
            yield _chunk(tokens, start, len(tokens), body, name)

    def _index_declaration(self, chunk: Chunk) -> None:
        texts = [*chunk.texts, ";"]
        attributes = self._attribute_words
        is_typedef = in_initializer = False
        at = 0
        while at < len(texts) - 1:
            text, following = texts[at], texts[at + 1]
            if text in OPENERS and not (is_typedef and text == "(" and following == "*"):
                at = chunk.partner.get(at, at)
            elif text in "=,":
                in_initializer = text == "="
            elif text == "typedef":
                is_typedef = True
            elif is_name(text) and not in_initializer and text not in attributes:
                if (following in "=,;[()" or following in attributes) and texts[at - 1] not in TAGS:
                    chunk.declares.append(text)
            at += 1
        if is_typedef:
            self.typedefs.update(chunk.declares)
        if not set(TAGS).isdisjoint(texts):
            self._index_tags(chunk)

    def _index_tags(self, chunk: Chunk) -> None:
        texts = [*chunk.texts, ";", ";"]
        for keyword in (at for at, text in enumerate(texts) if text in TAGS):
            at = keyword + 1
            while texts[at] in self._attribute_words:
                at = chunk.partner.get(at + 1, at) + 1
            if is_name(texts[at]) and texts[at + 1] == "{":
                chunk.declares.append(tag_name(texts[at]))
                at += 1
            if texts[keyword] == "enum" and texts[at] == "{":
                inside = range(at + 1, chunk.partner.get(at, at))
                chunk.declares += [texts[n] for n in inside if texts[n - 1] in "{,"]


def _starts_kernel(tokens: list[Token], at: int) -> bool:
    return at + 1 < len(tokens) and is_name(tokens[at + 1].text)


def _chunk(tokens: list[Token], start: int, end: int, body: int | None, name: int | None) -> Chunk:
    return Chunk(
        tokens[start:end],
        None if body is None else body - start,
        name - start if name is not None and is_name(tokens[name].text) else None,
    )
