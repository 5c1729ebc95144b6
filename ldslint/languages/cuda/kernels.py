"""One instance of a kernel, with one of its launches, as a `KernelSource`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.base import limits
from ldslint.base.settings import HostFacts
from ldslint.base.source import CodeError, Span
from ldslint.ir.folding import count_holes
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.program import TokenKernel
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.lowering.functions import Functions, Summary
from ldslint.languages.cuda.unit import MOST_THREADS, Entry, Launch
from ldslint.languages.protocol import Hole, SourceLaunch

if TYPE_CHECKING:
    from ldslint.languages.cuda.program import CudaProgram

_MODEL = ir.Model(shifts_saturate=True, excuses_returned=True, lanes_are_independent=True)
_OPT_IN = re.compile(
    r"\w+MaxDynamicSharedMemorySize|CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
)
_UNKNOWN_NAME = re.compile(r"(?:use of undeclared|no \w+ named|unknown)[^']*'(\w+)'")
_OWN_NAMES = {r"\(lambda at [^)]*\)": "lambda", "_Float16": "half", "__bf16": "bfloat16"}
_ADVICE = "name one in a comment: `// ldslint: instance ARGUMENTS`"


class CudaKernel(TokenKernel):
    program: CudaProgram

    def __init__(self, program: CudaProgram, entry: Entry, rank: int) -> None:
        super().__init__(program, program.excerpt.chunks[entry.piece])
        self._entry, self.key = entry, f"{self.name} {rank}" if rank else self.name
        self.instance = _as_shown(entry.function.instance) if entry.function else None
        is_read = entry.function is not None and entry.function.body is not None
        self._reached = tree.reached_from(entry.function) if entry.function and is_read else []
        self._nodes = [node for function in self._reached for node in tree.nodes_of(function)]
        variables = (node.target for node in self._nodes if isinstance(node.target, tree.Variable))
        pools = [variable for variable in variables if variable.storage == "dynamic"]
        self._pool = min(pools, key=lambda variable: variable.at, default=None)
        self._functions = Functions(program.excerpt, program.dialect, self._pool)
        self.launch = self._as_launched(entry.launch) if entry.launch else None
        self.instances_left_out = 0 if rank else entry.left_out

    @cached_property
    def reach(self) -> list[Chunk]:
        outline = self.program.outline
        called = (self.program.excerpt.chunk_at(each.at) for each in self._reached if each.at >= 0)
        return outline.with_declarations([self.chunk, *called], and_functions=not self._reached)

    @property
    def _summary(self) -> Summary | None:
        return self._functions.summary(self._reached[0]) if self._reached else None

    @cached_property
    def uses_group(self) -> bool:
        summary = self._summary
        if summary and (summary.uses_group or not summary.is_unclear):
            return summary.uses_group
        return self.program.names_group(self.chunk)

    @property
    def dimensions(self) -> list[int]:
        asked = (n for n in self._nodes if n.kind == "member" and n.children and n.target)
        ids = (n for n in asked if getattr(n.children[0].target, "meaning", "") == "local_id")
        return sorted({"xyz".index(node.target.name) for node in ids if node.target})

    @property
    def lacks(self) -> int:
        """What a file that includes this one might add: a body, then names, then a launch."""
        launch = self._entry.launch
        is_unread = not self._reached or self.damage() is not None
        return 4 * is_unread + 2 * bool(self.holes()) + (launch is None)

    def _as_launched(self, launch: Launch) -> SourceLaunch:
        block = launch.block if launch.block and prod(launch.block) <= limits.GROUP_SIZE else None
        pool = {self._pool.name: launch.bytes} if self._pool and launch.bytes else {}
        arguments = dict(launch.arguments)
        facts = HostFacts(block, "launch", num_groups=launch.grid, args=arguments, local_args=pool)
        may_opt_in = any(map(_OPT_IN.fullmatch, self.program.outline.host_words))
        return SourceLaunch(self.program.span_at(launch.at), facts, may_opt_in)

    def function(self) -> ir.Function:
        if not self._reached:
            raise self._unread()
        function = self._functions.function(
            self._reached[0], self.program.excerpt.extent(0, 0), None
        )
        function.model, function.sub_group_size = _MODEL, self.program.dialect.device.wave
        function.largest_group = self._most_threads()
        return function

    def function_in(self, chunk: Chunk) -> ir.Function | None:
        excerpt = self.program.excerpt
        for given in (each for each in self._reached if each.at >= 0 and each.body):
            if excerpt.chunk_at(given.at) is chunk:
                return self._functions.function(given, excerpt.extent(given.at, given.at), None)
        return None

    def _most_threads(self) -> int | None:
        for node in self._nodes:
            if node.kind == "declare" and node.target and node.target.name == MOST_THREADS:
                value = node.children[0].value if node.children else None
                return int(value) if value and 0 < value <= limits.GROUP_SIZE else None
        return None

    def _unread(self) -> CodeError:
        program, piece = self.program, self.program.excerpt.pieces[self._entry.piece]
        problems = (each for each in program.unit.problems if piece.first <= each.at < piece.end)
        first = next(problems, None)
        reason = program.failure or (first.message if first else "clang could not read it")
        if self._entry.guesses:
            reason = f"no launch gives it an instance, and a guessed one fails; {_ADVICE}"
        return CodeError(reason, program.span_at(first.at) if first else self.span, is_syntax=False)

    def guessed_sizes(self) -> Mapping[str, int]:
        return {}  # They are constants in the text that clang read.

    def condition(self, text: str) -> ir.Expr | None:
        expr = self.program.expression(text, self.function())
        return None if count_holes(expr) else expr

    @cached_property
    def _lost(self) -> list[tree.Node]:
        """The outermost of the nodes that clang did not type, in the order of the text."""
        lost = [n for n in self._nodes if n.kind == "lost" or (n.kind == "declare" and n.op)]
        inner = {each for node in lost for child in node.children for each in child.walk()}
        return sorted((n for n in lost if n not in inner and n.first >= 0), key=lambda n: n.first)

    def holes(self) -> list[Hole]:
        program, words = self.program, {word for chunk in self.reach for word in chunk.words}
        guesses = [*self._entry.guesses, *(g for g in program.unit.guesses if g.name in words)]
        holes = [Hole(g.name, g.kind, program.span_at(g.at), g.value) for g in guesses]
        for node in self._lost:
            if found := _UNKNOWN_NAME.match(node.op):
                holes.append(Hole(found[1], "function", program.span_at(node.first)))
        return list({hole.name: hole for hole in reversed(holes)}.values())[::-1]

    def unclear(self) -> list[tuple[Span, str]]:
        packing = self.program.preprocessed.packing
        packed = (t for chunk in self.reach if packing for t in chunk.tokens if t in packing)
        found = [(token.span, "`#pragma pack` is not followed") for token in packed][:1]
        if self._summary and self._summary.is_unclear and not self.uses_group:
            found.append((self.span, "code that is not understood may hide a barrier"))
        return found

    def damage(self) -> CodeError | None:
        """Lost code is a gap in any case. It is also told of, if it names the block's memory."""
        outline, excerpt = self.program.outline, self.program.excerpt
        variables = (node.target for node in self._nodes if isinstance(node.target, tree.Variable))
        shared = {each.name for each in variables if each.storage in ("shared", "dynamic")}
        for node in self._lost:
            extent = excerpt.extent(node.first, node.last)
            words = {token.text for token in extent.tokens}
            called = (c for word in words for c in outline.by_name.get(word, ()) if c.body)
            if words & {*shared, "__syncthreads"} or any(map(self.program.names_group, called)):
                return CodeError(node.op, extent.span, is_syntax=False)
        for given in self._reached:
            if given.body is None and not (given.implied or self._functions.meaning_of(given)):
                chunk = excerpt.chunk_at(given.at)
                if given.at >= 0 and chunk.body and self.program.names_group(chunk):
                    reason = f"clang could not read `{given.name}`"
                    return CodeError(reason, chunk.name.span, is_syntax=False)
        return self._mended_mistake() or self.broken_directive()

    def _mended_mistake(self) -> CodeError | None:
        """After some errors of syntax, clang guesses what was meant and loses nothing."""
        written = [each for each in self._reached if each.at != tree.IN_PRELUDE]
        for at, message, is_syntax in self.program.unit.problems:
            if is_syntax and any(each.first <= at <= each.last for each in written):
                if not any(node.first <= at <= node.last + 1 for node in self._lost):
                    return CodeError(message, self.program.span_at(at), is_syntax=False)
        return None

    def under_guesses(self, number: int) -> CudaKernel:
        for other in self.program.under_guesses(number).kernels():
            if other.key == self.key:
                return other
        raise CodeError("other guesses give no such kernel", self.span, is_syntax=False)


def _as_shown(instance: str | None) -> str | None:
    """Without the names that only clang or the prelude knows."""
    for pattern, words in _OWN_NAMES.items():
        instance = instance and re.sub(pattern, words, instance)
    return instance
