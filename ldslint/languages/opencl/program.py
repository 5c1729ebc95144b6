"""A source file with its headers, parsed and typed on demand."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from math import prod
from typing import TypeVar

from pycparser import c_ast

from ldslint import ir
from ldslint.base import limits
from ldslint.base.settings import BuildOptions, Shape
from ldslint.base.source import CodeError, SourceFile, Span
from ldslint.ir.types import VOID, Space
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.preprocessor import preprocess
from ldslint.languages.cfamily.program import TokenProgram
from ldslint.languages.cfamily.reading import with_own_defines
from ldslint.languages.cfamily.tokens import tokenize
from ldslint.languages.cfamily.wrapper import unwrap
from ldslint.languages.opencl.dialect import dialect_for
from ldslint.languages.opencl.holes import Guesses
from ldslint.languages.opencl.kernels import OpenCLKernel
from ldslint.languages.opencl.parse_errors import too_deep
from ldslint.languages.opencl.parser import Parsed
from ldslint.languages.opencl.scope import Scope, Symbol
from ldslint.languages.opencl.statements import Statements
from ldslint.languages.opencl.syntax import Syntax
from ldslint.languages.protocol import Words

_T = TypeVar("_T")
# Past this many tokens, a declaration that no kernel needs is not checked for syntax.
_EAGER_TOKENS = 20_000
_NAMED_SUB_GROUPS = {"half": 64, "full": 128}  # qcom_reqd_sub_group_size


class OpenCLProgram(TokenProgram):
    """The typed program under one set of guesses."""

    def __init__(self, source: SourceFile, syntax: Syntax, words: Words, guesses: int = 0) -> None:
        super().__init__(source, syntax.preprocessed, syntax.outline)
        self.syntax, self.dialect, self.parser = syntax, syntax.dialect, syntax.parser
        self.words, self.type_names = words, self.dialect.types
        self.local_words = self.dialect.local_words
        self.guesses = Guesses(guesses)
        self.holes = self.guesses.missing
        self.symbols: dict[str, Symbol] = {}
        self._edited: frozenset[str] | None = None
        self._errors_in_bodies: list[CodeError] = []
        self._declared: set[Chunk] = set()
        self._functions: dict[Chunk, ir.Function] = {}
        self._by_guesses = {guesses: self}

    @classmethod
    def read(cls, source: SourceFile, build: BuildOptions, words: Words) -> OpenCLProgram:
        dialect, source = dialect_for(build.std, build.device), unwrap(source)
        macros = dialect.predefined()
        tokens = with_own_defines(source, build, lambda each: preprocess(source, each, macros))
        program = cls(source, Syntax(tokens, dialect), words)
        program._edited = build.edited_functions
        return program

    @property
    def rests_on_device(self) -> bool:
        names = self.dialect.device_macros
        if self.dialect.device.isa and any(n in s.text for s in self.sources for n in names):
            return True
        return self.syntax.measures_pointers

    def under_guesses(self, number: int) -> OpenCLProgram:
        if number not in self._by_guesses:
            self._by_guesses[number] = OpenCLProgram(self.source, self.syntax, self.words, number)
        return self._by_guesses[number]

    def kernel_chunks(self) -> list[Chunk]:
        return [chunk for chunk in self.outline.chunks if self.syntax.is_kernel(chunk)]

    def kernels(self) -> list[OpenCLKernel]:
        return [OpenCLKernel(self, chunk) for chunk in self.kernel_chunks()]

    def names_group(self, root: Chunk) -> bool:
        return self.syntax.names_group(root)

    def errors(self) -> list[CodeError]:
        later = (error for error in self._errors_in_bodies if error.is_syntax)
        return list({error.span: error for error in (*self._first_errors, *later)}.values())

    @cached_property
    def _first_errors(self) -> list[CodeError]:
        """Those of the preprocessor, and of the file's own declarations."""
        faults = list(self.syntax.preprocessed.faults)
        allowance = _EAGER_TOKENS
        for chunk in self.syntax.outline.chunks:
            if self._edited is not None and (not chunk.body or chunk.name.text not in self._edited):
                continue
            if chunk.tokens[-1].span.source is self.source and len(chunk.tokens) <= allowance:
                allowance -= len(chunk.tokens)
                try:
                    self.parser.declaration(chunk)
                except CodeError as fault:
                    faults.append(fault)
        return faults

    def declare(self, name: str) -> None:
        """Enters what the top level says of `name` into `symbols`."""
        for chunk in self.syntax.outline.by_name.get(name, ()):
            if chunk.body is None and chunk not in self._declared:
                self._declared.add(chunk)
                try:
                    self._declare(chunk)
                except CodeError:
                    self._declared.remove(chunk)
                    raise

    def _declare(self, chunk: Chunk) -> None:
        parsed = self.parser.declaration(chunk)
        statements = Statements(Scope(self, chunk, parsed))
        for node in parsed.nodes:
            statements.declare(node, at_top=True)

    def functions(self, name: str) -> list[ir.Function]:
        chunks = self.syntax.outline.by_name.get(name, ())
        return [self.function(chunk) for chunk in chunks if chunk.body is not None]

    def function(self, chunk: Chunk) -> ir.Function:
        """Raises `CodeError`. The body is parsed only when it is asked for."""
        if chunk not in self._functions:
            self._functions[chunk] = _within_limits(chunk, lambda: self._lower_header(chunk))
        return self._functions[chunk]

    def read_body(self, chunk: Chunk) -> None:
        try:
            _ = self.function(chunk).body
        except CodeError as fault:
            self._errors_in_bodies.append(fault)  # and raised again if the function is ever entered

    def expression(self, text: str, function: ir.Function) -> ir.Expr:
        chunk = Chunk(tokenize(f"({text}\n)"), None)
        apart = OpenCLProgram(self.source, self.syntax, self.words)  # Its holes are not ours.
        scope = Scope(apart, chunk, Parsed())
        with scope.nested(function.parameters):
            node = self.parser.expressions(chunk, 0, len(chunk.tokens) - 1)[0]
            return Statements(scope).expressions.value(node)

    def _lower_header(self, chunk: Chunk) -> ir.Function:
        parsed = self.parser.declaration(chunk, with_body=False)
        scope = Scope(self, chunk, parsed)
        name = scope.extent(chunk.name_at or 0)
        node = parsed.nodes[-1] if parsed.nodes else None
        if not isinstance(node, c_ast.Decl) or not isinstance(node.type, c_ast.FuncDecl):
            message = "this body follows no function that ldslint can read"
            raise CodeError(message, name.span, is_syntax=False)
        statements = Statements(scope)
        declarators = statements.expressions.declarators
        listed = node.type.args.params if node.type.args else ()
        typed = [p for p in listed if isinstance(p, c_ast.Decl | c_ast.Typename)]
        parameters = [v for v in map(statements.parameter, typed) if v.type is not VOID]
        attributes = {}
        for attribute in parsed.attributes:
            with suppress(CodeError):
                attributes[attribute.name] = declarators.arguments(attribute)
        syntax = self.syntax
        return ir.Function(
            name=node.name,
            extent=name,
            whole=scope.extent(0, len(chunk.tokens) - 1),
            result=ir.Variable("return", declarators.type_of(node).type, Space.PRIVATE, name),
            parameters=parameters,
            is_kernel=syntax.is_kernel(chunk),
            weight=sum(len(c.tokens) for c in syntax.outline.reach(chunk) if c.body is not None),
            uses_group=syntax.names_group(chunk) or syntax.calls_unmodelled(chunk),
            may_vary=syntax.may_vary(chunk),
            lower_body=lambda: _within_limits(chunk, lambda: self._lower_body(chunk)),
            required_size=_shape(attributes, "reqd_work_group_size", name.span),
            hinted_size=_shape(attributes, "work_group_size_hint", name.span),
            sub_group_size=_sub_group_size(attributes),
        )

    def _lower_body(self, chunk: Chunk) -> ir.Block:
        parsed = self.parser.declaration(chunk)
        statements = Statements(Scope(self, chunk, parsed))
        return statements.function_body(parsed.nodes[-1].body, self._functions[chunk])


def _shape(attributes: dict[str, list[int | str]], name: str, span: Span) -> Shape | None:
    sizes = [size for size in attributes.get(name, ()) if isinstance(size, int)]
    if not sizes:
        return None
    if min(sizes) < 1 or prod(sizes) > limits.GROUP_SIZE:
        message = f"`{name}` must give 1 to {limits.GROUP_SIZE:,} work-items, the limit"
        raise CodeError(message, span, is_syntax=False)
    x, y, z = [*sizes, 1, 1][:3]
    return x, y, z


def _sub_group_size(attributes: dict[str, list[int | str]]) -> int | None:
    for name, values in attributes.items():
        if name.endswith("reqd_sub_group_size") and values:
            size = _NAMED_SUB_GROUPS.get(values[0]) if isinstance(values[0], str) else values[0]
            if size and size > 0:
                return size
    return None


def _within_limits(chunk: Chunk, lower: Callable[[], _T]) -> _T:
    try:
        return lower()
    except RecursionError:
        raise too_deep(chunk.name) from None
