"""What names mean while one declaration is turned into the typed program."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from ldslint import ir
from ldslint.base.frozen import frozen
from ldslint.base.source import CodeError
from ldslint.ir.folding import count_holes, fold
from ldslint.ir.types import Pointer, Space, Type, element_of
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.tokens import TokenExtent
from ldslint.languages.opencl.attributes import Attributes
from ldslint.languages.opencl.parser import Parsed

if TYPE_CHECKING:
    from ldslint.languages.opencl.program import OpenCLProgram


@frozen
class Qualified:
    type: Type
    space: Space | None = None
    volatile: bool = False
    is_const: bool = False
    align: int | None = None  # that a typedef gives it


# A variable, a typedef or a tag (by its `tag_name`), or an enumerator's value.
Symbol: TypeAlias = ir.Variable | Qualified | int


def index_of(node: Any) -> int:
    """Of the token that pycparser places the node at."""
    return int(node.coord.line) if node.coord else 0


class Scope:
    def __init__(self, program: OpenCLProgram, chunk: Chunk, parsed: Parsed) -> None:
        self.program, self.chunk, self.dialect = program, chunk, program.dialect
        self.symbols: ChainMap[str, Symbol] = ChainMap(program.symbols)
        self.attributes = Attributes(chunk, parsed.attributes, self.dialect.attribute_words)
        for missing in parsed.missing:
            if missing.kind != "type":
                program.guesses.note(missing.name, missing.kind, missing.span, missing.guess)

    def look_up(self, name: str) -> Symbol | None:
        for table in self.symbols.maps:  # several times faster than asking the chain
            if name in table:
                return table[name]
        self.program.declare(name)
        return self.program.symbols.get(name)

    @contextmanager
    def nested(self, variables: Sequence[ir.Variable] = ()) -> Iterator[None]:
        self.symbols = self.symbols.new_child({variable.name: variable for variable in variables})
        yield
        self.symbols = self.symbols.parents

    def extent(self, first: int, last: int | None = None) -> TokenExtent:
        return TokenExtent(self.chunk.tokens, first, first if last is None else max(first, last))

    def at(self, node: Any) -> TokenExtent:
        index = index_of(node)
        return TokenExtent(self.chunk.tokens, index, index)

    def bracketed(self, inner: ir.Extent) -> tuple[int, int]:
        """The extent of an operand, with the parentheses around it."""
        assert isinstance(inner, TokenExtent)
        return self.chunk.bracketed(inner.first, inner.last)

    def note_size_of(self, of: Type) -> None:
        if isinstance(element_of(of), Pointer):
            self.program.syntax.measures_pointers = True

    def constant(self, expr: ir.Expr, what: str, *, is_alone: bool = False) -> int:
        """Guesses a value for each undefined macro in it."""
        is_alone = is_alone and count_holes(expr) == 1
        guesses = self.program.guesses
        value = fold(
            expr, lambda hole: guesses.size(hole.name, hole.extent.span, is_alone=is_alone)
        )
        if value is None:
            message = f"{what} is not a constant that ldslint can compute"
            raise CodeError(message, expr.extent.span, is_syntax=False)
        return value
