"""A CUDA or HIP source file with its headers, as clang has typed and instantiated it."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import islice

from ldslint import ir
from ldslint.base.settings import BuildOptions, Device
from ldslint.base.source import CodeError, SourceFile, Span
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.preprocessor import Preprocessed
from ldslint.languages.cfamily.program import TokenProgram
from ldslint.languages.cfamily.reading import with_own_defines
from ldslint.languages.cuda.conditions import read_condition
from ldslint.languages.cuda.dialect import Dialect
from ldslint.languages.cuda.excerpt import Excerpt
from ldslint.languages.cuda.includers import includers_of
from ldslint.languages.cuda.kernels import CudaKernel
from ldslint.languages.cuda.outline import CppOutline
from ldslint.languages.cuda.pieces import SHARED
from ldslint.languages.cuda.unit import Entry, Request, Unit
from ldslint.languages.cuda.worker import WORKER
from ldslint.languages.protocol import Hole, Words

_MOST_INCLUDERS = 2
_CHOSEN: dict[tuple[str, Device], SourceFile | None] = {}  # the includer of each file
# Such names tell of the compiler or the GPU, which the target decides.
_PLATFORM = re.compile(
    r"^_|(?:^|_)(?:HIP|ROCM|AMD|MUSA|MUSART|MTHREADS|NVRTC|[CR]DNA\d?|GCN\d?)(?:_|$)"
)
_SIGNS_OF_GROUP = frozenset(
    (SHARED, "__syncthreads", "__syncwarp", "__syncthreads_count", "__syncthreads_and",
     "__syncthreads_or", "sync", "TempStorage")
)  # fmt: skip
_SCALARS = "char uchar short ushort int uint long ulong half float double"
_TYPE_NAMES = frozenset(
    (
        *(f"{name}{count}" for name in _SCALARS.split() for count in ("", 2, 3, 4)),
        *(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)),
        *("size_t", "bool", "auto"),
    )
)


class CudaProgram(TokenProgram):
    """The file on one side of its conditionals, and under one set of guesses."""

    outline: CppOutline
    type_names, local_words = _TYPE_NAMES, frozenset([SHARED])
    rests_on_device = has_references = True

    def __init__(
        self,
        source: SourceFile,
        preprocessed: Preprocessed,
        outline: CppOutline,
        dialect: Dialect,
        words: Words,
        *,
        includer: SourceFile | None = None,
        guesses: int = 0,
    ) -> None:
        """With an `includer`, that file is compiled, and only the kernels of `source` count."""
        super().__init__(source, preprocessed, outline)
        self.dialect, self.words, self.includer, self._guesses = dialect, words, includer, guesses
        self._by_guesses = {guesses: self}
        self.failure: str | None = None  # why clang gave nothing

    @classmethod
    def read(cls, source: SourceFile, build: BuildOptions, words: Words) -> CudaProgram:
        """Through a file that includes it, if that tells more of its kernels."""
        dialect = Dialect(build.device)

        def through(includer: SourceFile | None) -> CudaProgram:
            main = includer or source
            tokens = with_own_defines(source, build, lambda b: dialect.preprocess(main, b, source))
            return cls(source, tokens, CppOutline(tokens.tokens), dialect, words, includer=includer)

        own = through(None)
        if own.launches_kernels and not own.lacks:
            return own
        # Another side or an edited text has to be read in the same way as the first.
        key = os.path.abspath(source.name), build.device
        if (build.side or build.overlay) and key in _CHOSEN:
            return through(includer) if (includer := _CHOSEN[key]) else own
        defined = (c for c in own.outline.chunks if c.body and c.name.span.source is source)
        names = {chunk.name.text for chunk in defined}
        includers = includers_of(source, names) if own.kernel_chunks() else ()
        included = {os.path.abspath(each.name) for each in own.sources}  # They would add nothing.
        others = (through(e) for e in includers if os.path.abspath(e.name) not in included)
        tried = []
        for other in islice((each for each in others if each.launches_kernels), _MOST_INCLUDERS):
            tried.append(other)
            if not other.lacks:
                break
        else:
            tried.insert(0, own)
        best = min(tried, key=lambda each: each.lacks)
        _CHOSEN[key] = best.includer
        return best

    @property
    def launches_kernels(self) -> bool:
        """Whether it may: it names one of its kernels a second time."""
        counts = Counter(self.outline.texts.all)
        return any(counts[chunk.name.text] > 1 for chunk in self.kernel_chunks())

    @cached_property
    def lacks(self) -> int:
        """A measure of what is not known of the file's own kernels."""
        own = [k for k in self.kernels() if k.span.source is self.source and k.uses_group]
        by_name = {kernel.name: kernel.lacks for kernel in sorted(own, key=lambda k: -k.lacks)}
        return sum(by_name.values())

    def under_guesses(self, number: int) -> CudaProgram:
        if number not in self._by_guesses:
            parts = self.source, self.preprocessed, self.outline, self.dialect, self.words
            other = CudaProgram(*parts, includer=self.includer, guesses=number)
            other.excerpt, self._by_guesses[number] = self.excerpt, other
        return self._by_guesses[number]

    def kernel_chunks(self) -> list[Chunk]:
        kernels = (chunk for chunk, piece in self.outline.piece_of.items() if piece.is_kernel)
        return [c for c in kernels if not self.includer or c.name.span.source is self.source]

    @cached_property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.outline, dict.fromkeys(self.kernel_chunks()))

    @cached_property
    def unit(self) -> Unit:
        if not self.kernel_chunks():
            return Unit()
        request = self._request()
        answer = WORKER.read(request)
        if isinstance(answer, str):
            self.failure = answer
            return Unit([Entry(number, None) for number in request.kernels])
        return answer

    def _request(self) -> Request:
        excerpt = self.excerpt
        stated = {
            excerpt.number_of[chunk]: [d.value for d in directives if d.keyword == "instance"]
            for chunk, directives in self.directives_by_kernel.items()
        }
        own = [chunk for chunk in self.kernel_chunks() if chunk.name.span.source is self.source]
        return Request(
            arguments=self.dialect.arguments,
            prelude=self.dialect.prelude(excerpt.texts.all),
            launchers=self.dialect.launchers,
            tokens=excerpt.spaced(),
            pieces=excerpt.pieces,
            kernels=stated,
            leading=excerpt.numbers(excerpt.leading),
            device=excerpt.numbers(self._device_code),
            own=excerpt.numbers(own),
            with_group=excerpt.numbers(filter(self.names_group, self.kernel_chunks())),
            guesses=self._guesses,
        )

    @cached_property
    def _device_code(self) -> set[Chunk]:
        outline = self.outline
        functions = (chunk for chunk in self.excerpt.chunks if outline.piece_of[chunk].is_device)
        return set(outline.with_declarations(functions))

    @cached_property
    def _kernels(self) -> list[CudaKernel]:
        seen = Counter[str]()
        kernels = []
        for entry in self.unit.entries:
            name = self.excerpt.chunks[entry.piece].name.text
            kernels.append(CudaKernel(self, entry, seen[name]))
            seen[name] += 1
        return kernels

    def kernels(self) -> list[CudaKernel]:
        return self._kernels

    @property
    def holes(self) -> Mapping[str, Hole]:  # type: ignore[override]
        return {hole.name: hole for kernel in self._kernels for hole in kernel.holes()}

    def is_settled(self, name: str) -> bool:
        return _PLATFORM.search(name) is not None

    def span_at(self, token: int) -> Span:
        return self.excerpt.extent(token, token).span

    def names_group(self, root: Chunk) -> bool:
        reached = self.outline.with_declarations([root], and_functions=True)
        return any(not _SIGNS_OF_GROUP.isdisjoint(chunk.words) for chunk in reached)

    def function(self, chunk: Chunk) -> ir.Function:
        for kernel in self._kernels:
            if function := kernel.function_in(chunk):
                return function
        raise CodeError("no kernel calls this function", chunk.name.span, is_syntax=False)

    def expression(self, text: str, function: ir.Function) -> ir.Expr:
        return read_condition(text, function)

    def errors(self) -> list[CodeError]:
        """Host code lacks its headers, so only a first error in device code is blamed on syntax."""
        errors, outline = list(self.preprocessed.faults), self.outline
        problems = (each for each in self.unit.problems if each.at >= 0)
        placed = ((each, self.excerpt.chunk_at(each.at)) for each in problems)
        for problem, chunk in islice((e for e in placed if e[1] in self._device_code), 1):
            if problem.is_syntax and outline.piece_of[chunk].is_device and not self.unit.guesses:
                errors.append(CodeError(problem.message, self.span_at(problem.at)))
        return errors
