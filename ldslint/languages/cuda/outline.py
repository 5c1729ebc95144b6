"""The declarations of a C++ program, with the names that each of them declares."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from ldslint.languages.cfamily.outline import Chunk, Outline
from ldslint.languages.cfamily.tokens import Token
from ldslint.languages.cuda.pieces import ATTRIBUTES, CLASS_KEYS, KERNEL, Texts, cut, is_word


class CppOutline(Outline):
    def __init__(self, tokens: list[Token]) -> None:
        self.texts = Texts([token.text for token in tokens])
        self._pieces = cut(self.texts)
        super().__init__(tokens, frozenset([KERNEL]), ATTRIBUTES)
        self.piece_of = dict(zip(self.chunks, self._pieces, strict=True))
        for chunk, piece in self.piece_of.items():
            for owner in piece.owners[-1:]:
                self.by_name[self.texts[owner.name_at or 0]].append(chunk)

    def _cut(self, tokens: list[Token]) -> Iterable[Chunk]:  # type: ignore[override]
        for piece in self._pieces:
            body, name = (
                None if at is None else at - piece.first for at in (piece.body, piece.name_at)
            )
            yield Chunk(tokens[piece.first : piece.end], body, name)

    def _index_declaration(self, chunk: Chunk) -> None:
        texts = [*chunk.texts, ""]
        if chunk.name_at is None or texts[-2] == "{":  # The host's prototypes matter to no kernel.
            super()._index_declaration(chunk)
        for before, name, after in zip(texts, texts[1:], texts[2:], strict=False):
            is_named = before in (*CLASS_KEYS, "enum", "using", ")") and is_word(name)
            if is_named and after in ("{", ":", "=", "<", "final"):
                chunk.declares.append(name)
                self.typedefs.add(name)

    def with_declarations(
        self, roots: Iterable[Chunk], *, and_functions: bool = False
    ) -> list[Chunk]:
        """The roots, and the types and variables that they name. Host functions never count."""
        reached = list(dict.fromkeys(roots))
        seen = set(reached)
        for chunk in reached:
            for other in (each for word in chunk.words for each in self.by_name.get(word, ())):
                piece = self.piece_of[other]
                is_wanted = piece.is_device and and_functions and not piece.is_kernel
                if other not in seen and (other.body is None or is_wanted):
                    seen.add(other)
                    reached.append(other)
        return reached

    @cached_property
    def host_words(self) -> frozenset[str]:
        functions = (c for c, piece in self.piece_of.items() if c.body and not piece.is_device)
        return frozenset(word for chunk in functions for word in chunk.words)
