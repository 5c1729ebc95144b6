"""What a program of the C family is apart from its parser: tokens, cut into declarations."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.base.digests import digest
from ldslint.base.source import CodeError, SourceFile, Span
from ldslint.languages.cfamily.directives.placement import Declaration, owners_of
from ldslint.languages.cfamily.directives.syntax import directives_in, mistakes_in
from ldslint.languages.cfamily.outline import Chunk, Outline
from ldslint.languages.cfamily.preprocessor import Preprocessed
from ldslint.languages.cfamily.switches import Switches
from ldslint.languages.cfamily.tokens import MacroUse
from ldslint.languages.protocol import Directive, Hole, SourceLaunch, Switch, Words

if TYPE_CHECKING:
    from ldslint.languages.cfamily.edits.census import Census


class TokenProgram(ABC):
    """Fixes are written through this class, so they suit each language of the family."""

    words: Words
    type_names: Collection[str]  # the built-in ones
    local_words: frozenset[str]  # that declare local memory
    has_references = False
    holes: Mapping[str, Hole]  # in the code that has been read

    def __init__(self, source: SourceFile, preprocessed: Preprocessed, outline: Outline) -> None:
        self.source, self.preprocessed, self.outline = source, preprocessed, outline
        self.census: Census | None = None  # taken when the first fix needs it

    @abstractmethod
    def kernel_chunks(self) -> list[Chunk]: ...

    @abstractmethod
    def names_group(self, root: Chunk) -> bool:
        """Whether it can reach local memory, a barrier or a function of the whole group."""

    @abstractmethod
    def function(self, chunk: Chunk) -> ir.Function:
        """Raises `CodeError`."""

    @abstractmethod
    def expression(self, text: str, function: ir.Function) -> ir.Expr:
        """An expression over the function's parameters. Raises `CodeError`."""

    @property
    def dependencies(self) -> dict[str, SourceFile | None]:
        return self.preprocessed.headers.dependencies

    @property
    def sources(self) -> list[SourceFile]:
        return list(dict.fromkeys([self.source, *filter(None, self.dependencies.values())]))

    @property
    def found_by_search(self) -> Mapping[str, str]:
        return self.preprocessed.headers.guessed

    @property
    def missing_headers(self) -> Mapping[str, Span]:
        return self.preprocessed.missing_includes

    @property
    def errors_reached(self) -> Sequence[Span]:
        return self.preprocessed.errors_reached

    def directives(self, source: SourceFile) -> list[Directive]:
        is_inactive = self.preprocessed.is_inactive
        return [each for each in directives_in(source) if not is_inactive(source, each.span.start)]

    def mistaken_directives(self, rules: Collection[str]) -> list[str]:
        return [
            str(mistake)
            for source in self.sources
            for mistake in mistakes_in(source, rules)
            if not self.preprocessed.is_inactive(source, mistake.span.start)
        ]

    @cached_property
    def switches(self) -> Switches:
        return Switches(self.preprocessed, self.local_words, self.is_settled)

    def is_settled(self, name: str) -> bool:
        """Whether no host would define a macro of this name."""
        return name in self.type_names

    def tests_undefined_value(self) -> bool:
        return any(each.values for each in self.switches.open.values())

    def hiding_local_memory(self) -> list[Switch]:
        return [each for each in self.switches.hiding() if each.span.source is self.source]

    @cached_property
    def directives_by_kernel(self) -> dict[Chunk, list[Directive]]:
        owned: dict[Chunk, list[Directive]] = {chunk: [] for chunk in self.kernel_chunks()}
        for source in dict.fromkeys(chunk.span.source for chunk in owned):
            directives = self.directives(source)
            declared = self._declarations(source, owned) if directives else {}
            in_order = sorted(declared, key=lambda each: each.span.start)
            for directive in directives:
                for owner in owners_of(directive, in_order):
                    for chunk in declared[owner]:
                        owned[chunk].append(directive)
        return owned

    def _declarations(
        self, source: SourceFile, kernels: Collection[Chunk]
    ) -> dict[Declaration, list[Chunk]]:
        declared: dict[Declaration, list[Chunk]] = {}
        has_included_kernel = False
        for chunk in self.outline.chunks:
            if chunk.span.source is source:
                name = chunk.name.text if chunk in kernels else None
                key = Declaration(chunk.span, name, has_included_kernel)
                declared.setdefault(key, []).append(chunk)
                has_included_kernel = False
            else:
                has_included_kernel |= chunk in kernels
        return declared


class TokenKernel:
    """The part of a `KernelSource` that its tokens decide."""

    def __init__(self, program: TokenProgram, chunk: Chunk) -> None:
        self.program, self.chunk = program, chunk
        self.name, self.span, self.whole = chunk.name.text, chunk.name.span, chunk.span
        self.key = self.name
        self.instance: str | None = None
        self.launch: SourceLaunch | None = None
        self.instances_left_out = 0

    @property
    def reach(self) -> list[Chunk]:
        return self.program.outline.reach(self.chunk)

    @property
    def directives(self) -> list[Directive]:
        return self.program.directives_by_kernel[self.chunk]

    @cached_property
    def uses_group(self) -> bool:
        return self.program.names_group(self.chunk)

    @property
    def digest(self) -> str:
        return digest(" ".join(text for chunk in self.reach for text in chunk.texts))

    @property
    def own_digest(self) -> str:
        return digest(" ".join(text for text in self.chunk.texts if text != self.name))

    def switches(self) -> list[Switch]:
        program, switches = self.program, self.program.switches
        if not switches.open:
            return []
        words = {word for chunk in self.reach for word in chunk.words}
        found, names = switches.bearing_on([chunk.span for chunk in self.reach], words)
        if not self.uses_group:
            named = (chunk for name in names for chunk in program.outline.by_name.get(name, ()))
            if not any(map(switches.is_group_word, names)) and not any(
                map(program.names_group, named)
            ):
                return []
        bodies = [c for c in self.reach if c.body is not None and program.names_group(c)]
        bodies = bodies or [self.chunk]
        defining = switches.defining({use.name.text for use in _uses_in(bodies)})
        return [
            each._replace(
                is_close=each.span in defining or any(c.span.holds(each.span) for c in bodies)
            )
            for each in found
        ]

    def supposed(self) -> list[Hole]:
        values = {
            name: value for name, value in self.program.preprocessed.side if value is not None
        }
        uses = _uses_in(self.reach) if values else ()
        first = {use.name.text: use.span for use in reversed(list(uses))}
        return [
            Hole(name, "size", first[name], str(values[name])) for name in values if name in first
        ]

    def broken_directive(self) -> CodeError | None:
        """After an error in the preprocessor, the tokens may not be what the author meant."""
        for error in self.program.preprocessed.faults:
            if error.span.source is not self.whole.source or error.span.start < self.whole.end:
                return error
        return None


def _uses_in(chunks: Iterable[Chunk]) -> Iterator[MacroUse]:
    """Of macros, also of those that only other macros use."""
    for use in dict.fromkeys(token.use for chunk in chunks for token in chunk.tokens):
        while use:
            yield use
            use = use.name.use
