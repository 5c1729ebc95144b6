"""Code with holes: what the host would have defined, and what is guessed in its place."""

from __future__ import annotations

import re

from ldslint.base.source import Span
from ldslint.ir import types
from ldslint.ir.types import Type
from ldslint.languages.cfamily.sizes import guessed_size
from ldslint.languages.protocol import Hole, HoleKind

_VECTOR_COUNT = re.compile(r"(?<=[A-Za-z_])[234]$")


class Guesses:
    """One consistent set of guesses. Each `number` chooses differently."""

    def __init__(self, number: int) -> None:
        self.missing: dict[str, Hole] = {}
        self.sizes: dict[str, int] = {}
        self._types: dict[str, Type] = {}
        self._number = number

    def note(self, name: str, kind: HoleKind, span: Span, guess: str | None = None) -> None:
        if name not in self.missing or (guess and not self.missing[name].guess):
            self.missing[name] = Hole(name, kind, span, guess)

    def size(self, name: str, span: Span, *, is_alone: bool) -> int:
        if name not in self.sizes:
            self.sizes[name] = guessed_size(name, len(self.sizes), self._number, is_alone=is_alone)
            self.note(name, "size", span, str(self.sizes[name]))
        return self.sizes[name]

    def type(self, name: str, span: Span) -> Type:
        if name not in self._types:
            scalar = types.DOUBLE if self._number % 2 else types.FLOAT
            guess: Type = types.Opaque(name, scalar.size, scalar.size, guessed=True)
            count = _VECTOR_COUNT.search(name)
            if count:
                guess = types.Vector(scalar, int(count[0]))
            self._types[name] = guess
            self.note(name, "type", span, guess.name if count else scalar.name)
        return self._types[name]
