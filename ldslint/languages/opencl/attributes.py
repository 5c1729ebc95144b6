"""Finds attributes among the tokens, since pycparser never sees them, and tells whose they are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ldslint.languages.cfamily.keywords import TAGS
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.tokens import is_name


class Attribute(NamedTuple):
    name: str
    at: int  # the index of the `__attribute__` that holds it
    arguments: tuple[int, int] | None  # the indexes of its parentheses


def attributes_at(chunk: Chunk, word: int) -> Iterator[Attribute]:
    """Those in the `__attribute__((...))` that starts at `word`."""
    at, end = word + 2, chunk.partner[word + 1]
    while at < end:
        if is_name(chunk.texts[at]):
            close = chunk.partner.get(at + 1) if chunk.texts[at + 1] == "(" else None
            yield Attribute(chunk.texts[at].strip("_"), word, (at + 1, close) if close else None)
            at = close or at
        at += 1


class Attributes:
    """Those of one top-level declaration. `words` are the spellings of `__attribute__`."""

    def __init__(self, chunk: Chunk, listed: list[Attribute], words: frozenset[str]) -> None:
        self._chunk, self._listed, self._words = chunk, listed, words

    def of_struct(self, opener: int) -> list[Attribute]:
        """Those between `struct` and its brace, and those right after the closing brace."""
        texts, partner = self._chunk.texts, self._chunk.partner
        keyword = next((n for n in range(opener, -1, -1) if texts[n] in TAGS), 0)
        close = end = partner.get(opener, opener)
        while end + 2 in partner and texts[end + 1] in self._words:
            end = partner[end + 2]
        return self._between(keyword, opener) + self._between(close, end)

    def of_name(self, name: int) -> list[Attribute]:
        """Those before the declaration's first name, and those that follow this name."""
        if not self._listed:
            return []
        chunk = self._chunk
        first = chunk.statement_start(name)
        own = self._between(name, chunk.find(name, ",", ";"))
        comma = chunk.find(first, ",", ";")
        if comma > name:
            return self._between(first, name - 1) + own
        # What stands just before the first comma belongs to the first name alone.
        texts, partner = chunk.texts, chunk.partner
        while texts[comma - 1] == ")" and texts[partner.get(comma - 1, 1) - 1] in self._words:
            comma = partner[comma - 1] - 1
        return self._between(first, comma - 1) + own

    def _between(self, first: int, last: int) -> list[Attribute]:
        return [attribute for attribute in self._listed if first <= attribute.at <= last]
