"""What can be told of a program from its tokens alone, whatever is guessed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ldslint.base.source import Span
from ldslint.ir.intrinsics import is_same_for_all, uses_group
from ldslint.languages.cfamily.outline import Chunk, Outline
from ldslint.languages.cfamily.preprocessor import Preprocessed
from ldslint.languages.opencl.attributes import Attribute, attributes_at
from ldslint.languages.opencl.dialect import Dialect
from ldslint.languages.opencl.meanings import unlisted_instruction, usual_meaning
from ldslint.languages.opencl.parser import Parser
from ldslint.languages.opencl.plain_c import assembly_call
from ldslint.languages.opencl.roles import Roles

_LINEAR_IDS = ("local_linear_id", "sub_group_id", "sub_group_local_id")


class _Effects(NamedTuple):
    uses_group: bool
    may_vary: bool


class Syntax:
    def __init__(self, preprocessed: Preprocessed, dialect: Dialect) -> None:
        self.preprocessed, self.dialect = preprocessed, dialect
        self.outline = Outline(preprocessed.tokens, dialect.kernel_words, dialect.attribute_words)
        self.measures_pointers = False
        self.roles = Roles(self.outline, dialect)
        self.parser = Parser(self.roles, dialect)
        volatile = (word for word, meant in dialect.synonyms.items() if meant == "volatile")
        self._unsteady = {"volatile", *volatile, *dialect.assembly_words}
        self._effects: dict[Chunk, _Effects] = {}

    def is_kernel(self, chunk: Chunk) -> bool:
        if chunk.body is None:
            return False
        header = [token.text for token in chunk.tokens[: chunk.name_at or 1]]
        guessed = [self.roles.qualifier_guess(word) for word in header if self.roles.is_plain(word)]
        if not self.dialect.kernel_words.isdisjoint(header + guessed):
            return True
        # An undefined macro may hide the keyword, and only a kernel can declare local memory.
        has_macro = any(word.isupper() and self.roles.is_plain(word) for word in header)
        return has_macro and self._declares_local(chunk) and not self._is_called(chunk)

    def _declares_local(self, chunk: Chunk) -> bool:
        """Whether its body has a local object, and not only pointers to one."""
        texts = chunk.texts[chunk.body :]
        starts = (at for at, text in enumerate(texts) if text in self.dialect.local_words)
        return any(next((t for t in texts[at:] if t in "*;["), "*") != "*" for at in starts)

    def _is_called(self, chunk: Chunk) -> bool:
        others = (other for other in self.outline.chunks if other.declares != chunk.declares)
        return any(name in other.called for other in others for name in chunk.declares)

    def is_overloaded(self, name: str) -> bool:
        headers = (chunk.texts[: chunk.body] for chunk in self.outline.by_name.get(name, ()))
        return any(text.strip("_") == "overloadable" for header in headers for text in header)

    def names_group(self, root: Chunk) -> bool:
        """Whether it can reach local memory, a barrier or a collective function."""
        return any(self._effects_of(chunk).uses_group for chunk in self.outline.reach(root))

    def may_vary(self, root: Chunk) -> bool:
        return any(self._effects_of(chunk).may_vary for chunk in self.outline.reach(root))

    def calls_unmodelled(self, root: Chunk) -> bool:
        """Whether it can reach an undefined function, or assembly that may do anything."""
        bodies = [chunk for chunk in self.outline.reach(root) if chunk.body is not None]
        called = (name for chunk in bodies for name in chunk.called)
        return any(map(self.roles.is_undefined_function, called)) or any(
            map(self._has_unlisted_assembly, bodies)
        )

    def _has_unlisted_assembly(self, chunk: Chunk) -> bool:
        words = self.dialect.assembly_words
        if words.isdisjoint(chunk.words):
            return False
        calls = (assembly_call(chunk, at) for at, text in enumerate(chunk.texts) if text in words)
        return any(not call or unlisted_instruction(call[2][0], self.dialect) for call in calls)

    def unclear_in(self, root: Chunk) -> Iterator[tuple[Span, str]]:
        """What may stand for the local address space or for a barrier, and is not known."""
        for chunk in self.outline.reach(root):
            name = chunk.name.span
            for hole in self.parser.holes_in(chunk):
                is_unread = hole.kind == "qualifier" and not hole.guess
                if (is_unread and hole.span.start > name.start) or hole.kind == "statement":
                    yield hole.span, f"`{hole.name}` is undefined"
            for attribute in self._attributes_in(chunk):
                if not re.fullmatch(self.dialect.known_attributes, attribute.name):
                    reason = f"what the attribute `{attribute.name}` does is not known"
                    yield chunk.tokens[attribute.at].span, reason

    def _attributes_in(self, chunk: Chunk) -> Iterator[Attribute]:
        words = self.dialect.attribute_words
        for at, text in enumerate(() if words.isdisjoint(chunk.words) else chunk.texts):
            if text in words and at + 1 in chunk.partner:
                yield from attributes_at(chunk, at)

    def undefined_in(self, root: Chunk) -> set[str]:
        """The names that it reaches and that neither a type nor a function's body explains."""
        words = {word for chunk in self.outline.reach(root) for word in chunk.words}
        declared = words & self.outline.by_name.keys()
        return words - {word for word in declared if not self.roles.is_undefined_function(word)}

    def dimensions(self, root: Chunk) -> list[int]:
        """Those in which it asks for a local id."""
        found: set[int] = set()
        for chunk in self.outline.reach(root):
            for name in chunk.called:
                function = self.dialect.function(name)
                if function and function.get("what") in _LINEAR_IDS:
                    found.add(0)
                elif function and function.get("what") == "local_id":
                    found |= _dimensions_passed(chunk, name)
        return sorted(found)

    def _effects_of(self, chunk: Chunk) -> _Effects:
        if chunk not in self._effects:
            dialect, roles = self.dialect, self.roles
            called = [
                usual_meaning(entry) for name in chunk.called if (entry := dialect.function(name))
            ]
            macros = (word for word in chunk.words if word.isupper() and roles.is_plain(word))
            words = [*chunk.words, *map(roles.qualifier_guess, macros)]
            self._effects[chunk] = _Effects(
                any(map(uses_group, called)) or not dialect.local_words.isdisjoint(words),
                not all(map(is_same_for_all, called)) or not self._unsteady.isdisjoint(words),
            )
        return self._effects[chunk]


def _dimensions_passed(chunk: Chunk, function: str) -> set[int]:
    """An argument that is no literal counts as 0."""
    texts = [*chunk.texts, "", ""]
    given = {texts[at + 2].rstrip("uU") for at, text in enumerate(texts) if text == function}
    return {int(text) if text in ("0", "1", "2") else 0 for text in given}
