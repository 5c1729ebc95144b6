"""The part of a program that clang gets: the kernels, what leads to them, and all that those name.

Most of what a file includes matters to no kernel. A declaration is left out only if nothing that
stays has any name that it might declare, so no overload and no specialization is lost. The places
in clang's tree count the tokens of the excerpt. So one tree serves each reading of a file that has
the same excerpt.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.tokens import TokenExtent
from ldslint.languages.cuda.outline import CppOutline
from ldslint.languages.cuda.pieces import ATTRIBUTES, CLASS_KEYS, Piece, Texts, is_word

_NOT_ASCII = re.compile(r"[^ -~]")
# A declaration with one of these has an effect even if nothing names it.
_UNNAMED_EFFECTS = frozenset(
    ("operator", "friend", "virtual", "namespace", "public", "protected", "private")
)
_UNSPOKEN = ("begin", "end", "get", "tuple_size", "tuple_element")  # C++ uses them by itself.
_AFTER_NAME = frozenset((*"=,;[(){:<", "final", *ATTRIBUTES))


class Excerpt:
    def __init__(self, outline: CppOutline, kernels: Collection[Chunk]) -> None:
        self.outline = outline
        self.leading = _leading_to(outline, kernels)
        kept = _with_named(outline, kernels, self.leading)
        self.chunks = [chunk for chunk in outline.chunks if chunk in kept]
        self.number_of = {chunk: number for number, chunk in enumerate(self.chunks)}
        self.texts = Texts([text for chunk in self.chunks for text in chunk.texts])
        self.pieces = _closed_up(outline.piece_of[chunk] for chunk in self.chunks)
        self._starts = [piece.first for piece in self.pieces]

    def numbers(self, chunks: Iterable[Chunk]) -> frozenset[int]:
        return frozenset(self.number_of[chunk] for chunk in chunks if chunk in self.number_of)

    def chunk_at(self, token: int) -> Chunk:
        return self.chunks[bisect_right(self._starts, token) - 1]

    def extent(self, first: int, last: int) -> TokenExtent:
        number = bisect_right(self._starts, first) - 1
        start, tokens = self._starts[number], self.chunks[number].tokens
        return TokenExtent(tokens, first - start, min(max(last, first) - start, len(tokens) - 1))

    def spaced(self) -> list[str]:
        """Each token in ASCII, with a blank unless it touched the next, as those of `::` do."""
        tokens = [token for chunk in self.chunks for token in chunk.tokens]
        texts = [
            a.text if a.end == b.start and a.source is b.source and a.use is b.use else a.text + " "
            for a, b in pairwise([*tokens, *tokens[:1]])
        ]
        if all(map(str.isascii, texts)):
            return texts
        return [_NOT_ASCII.sub(lambda found: f"_u{ord(found[0]):x}", text) for text in texts]


def _leading_to(outline: CppOutline, kernels: Collection[Chunk]) -> set[Chunk]:
    """The host's functions and tables that name a kernel, or another of them."""
    others = [chunk for chunk, piece in outline.piece_of.items() if not piece.is_kernel]
    names = {chunk.name.text for chunk in kernels}
    leading: set[Chunk] = set()
    while names:
        new = [c for c in others if c not in leading and not names.isdisjoint(c.words)]
        leading.update(new)
        functions = (piece for piece in map(outline.piece_of.__getitem__, new) if piece.body)
        places = (each.name_at for piece in functions for each in (piece, *piece.owners))
        names = {outline.texts[at] for at in places if at is not None} - {"operator"}
    return leading


def _with_named(outline: CppOutline, kernels: Collection[Chunk], leading: set[Chunk]) -> set[Chunk]:
    declaring = defaultdict(list)
    ends_of_classes = (after for end, after in pairwise(outline.chunks) if end.texts == ["}"])
    pending = [*kernels, *leading, *ends_of_classes]
    for chunk, piece in outline.piece_of.items():
        names = _may_declare(chunk, piece)
        pending += [] if names else [chunk]
        for name in names:
            declaring[name].append(chunk)
    pending += [chunk for name in _UNSPOKEN for chunk in declaring.pop(name, ())]
    kept: set[Chunk] = set()
    while pending:
        if (chunk := pending.pop()) not in kept:
            kept.add(chunk)
            is_emptied = outline.piece_of[chunk].is_kernel and chunk not in kernels
            for word in chunk.texts[: chunk.body] if is_emptied else chunk.words:
                pending += declaring.pop(word, ())
    return kept


def _may_declare(chunk: Chunk, piece: Piece) -> list[str]:
    """At least the names that it does declare. Empty if it has to stay in any case."""
    texts = chunk.texts[: chunk.body]
    if not _UNNAMED_EFFECTS.isdisjoint(texts):
        return []
    if chunk.body is not None:
        return list(_names_in_head(texts))
    if piece.owners or texts[-1] != ";":
        return []
    if "enum" in texts or ("union", "{") in pairwise(texts):  # It may declare its members.
        return chunk.words
    names, at = [], 0
    while at < len(texts) - 1:
        text, after = texts[at], texts[at + 1]
        may_hold_name = after in ("*", "&") or texts[at + 2 : at + 3] == [")"]
        if text == "{" or (text == "(" and not may_hold_name):
            at = chunk.partner.get(at, at)
        elif after in _AFTER_NAME and is_word(text) and text not in ATTRIBUTES:
            names.append(text)
        at += 1
    return names


def _names_in_head(texts: list[str]) -> Iterator[str]:
    """Each word that may name the function. A call in its result's type looks just the same."""
    is_specialization = ("<", ">") in pairwise(texts)
    for before, word, after in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
        is_called = after in ("(", "[") or (after == "<" and is_specialization)
        if is_called or before in CLASS_KEYS or (before, after) == ("(", ")"):
            yield from [word] if is_word(word) and word not in ATTRIBUTES else ()


def _closed_up(pieces: Iterable[Piece]) -> list[Piece]:
    """The pieces, with the places that they have without the gaps between them."""
    moved: dict[Piece, Piece] = {}
    end = 0
    for piece in pieces:
        moved[piece] = piece.moved(end - piece.first, tuple(moved[each] for each in piece.owners))
        end = moved[piece].end
    return list(moved.values())
