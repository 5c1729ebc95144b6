"""Tells whether another local object may rely on the place that an array's size gives it.

A compiler lays local objects end to end, so a `float` array that the source reads as `float4`
is aligned only thanks to the sizes before it. Such a read may stand in code that no run reaches,
or that this build leaves out. So the written text must show that there is none.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from ldslint.base.source import Span
from ldslint.engine.trace import Region
from ldslint.fixes.bench import Bench
from ldslint.fixes.layout.declarations import is_settled
from ldslint.fixes.layout.layouts import ArrayShape
from ldslint.fixes.layout.roots import Root
from ldslint.ir.types import Array, Struct, Type, is_guessed
from ldslint.languages.cfamily.edits.census import Census, census_of
from ldslint.languages.cfamily.edits.spelling import Excerpt
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.tokens import Token, extent_of, is_name

# A wmma tile needs this many bytes of alignment, which also suits the vectors that hardware moves.
KEPT_ALIGNMENT = 32
_AFTER_DECLARATOR = ("[", ",", ";", ")", "=", "__attribute__")


def has_only_plain_neighbours(root: Root, own: Collection[Region]) -> bool:
    """Whether every other local object is only ever indexed as elements, in any build."""
    bench, program, regions = root.bench, root.bench.program, root.bench.trace.regions
    census, reach = census_of(program), program.outline.reach
    # A helper's array, or a struct, grows in every kernel that reaches it.
    element = ArrayShape.of(root.region).element
    structs = program.outline.by_name.get(element.name, []) if isinstance(element, Struct) else []
    homes = {bench.chunk, root.chunk, *structs}
    kernels = [each for each in program.kernel_chunks() if not homes.isdisjoint(reach(each))]
    chunks = list(dict.fromkeys(chunk for kernel in kernels for chunk in reach(kernel)))
    if program.words.declares_local_anywhere:
        # Another build may call any helper, or name any variable outside the functions.
        chunks += set(program.outline.chunks).difference(chunks, program.kernel_chunks())
    known = {region.variable.extent.span for region in regions}
    declared = (name for chunk in chunks for name in _objects_in(chunk, program.local_words))
    return (
        all(name.span in known for name in declared)
        and not _may_hide_objects(bench, census, kernels)
        and all(_is_plain(each, census, chunks) for each in regions if each not in own)
    )


def has_one_size(root: Root) -> bool:
    """Whether it is an array that is as large in every build and in every instance."""
    program, chunk, at = root.bench.program, root.chunk, extent_of(root.variable).first
    declaration = Excerpt(chunk, chunk.statement_start(at), chunk.find(at, ";", ",") - 1)
    names = {token.text for token in declaration.tokens if is_name(token.text)}
    own_words = {*program.type_names, *program.local_words, root.variable.name}
    is_open = "template" in chunk.texts[: chunk.body] and not names <= own_words
    return not is_open and is_settled([declaration], program)


def _objects_in(chunk: Chunk, local_words: Collection[str]) -> Iterator[Token]:
    """The names that it declares in local memory, also where no run comes."""
    texts = chunk.texts
    for start in (at for at, text in enumerate(texts) if text in local_words):
        is_parameter = chunk.body is not None and start < chunk.body
        at, end = start + 1, start if is_parameter else chunk.find(start, ";", ")", "=")
        while at < end:
            is_object = is_name(texts[at]) and "*" not in texts[at - 2 : at]
            if is_object and texts[at + 1] in _AFTER_DECLARATOR:
                yield chunk.tokens[at]
            at = max(at, chunk.partner.get(at, at)) + 1


def _may_hide_objects(bench: Bench, census: Census, kernels: Sequence[Chunk]) -> bool:
    """Whether another build may declare more of them."""
    program = bench.program
    hidden = [token.span for word in program.local_words for token in census.hidden(word)]
    if not program.words.declares_local_anywhere:
        return any(kernel.span.holds(span) for kernel in kernels for span in hidden)
    foreign = [each.span for each in program.kernel_chunks() if each not in kernels]
    return any(not any(kernel.holds(span) for kernel in foreign) for span in hidden)


def _is_plain(region: Region, census: Census, chunks: Sequence[Chunk]) -> bool:
    variable, shape = region.variable, ArrayShape.of(region)
    if not region.is_argument and (variable.align or region.type.align) >= KEPT_ALIGNMENT:
        return True
    # The arrays that the launch sizes are one object under several names.
    if variable.is_sized_by_launch or _may_hold_array(shape.element):
        return False
    name, declaration = variable.name, variable.extent.span
    if any(token.use for chunk in chunks for token in chunk.tokens if token.text == name):
        return False
    functions = (chunk.span for chunk in chunks if chunk.body is not None)
    scope = next((span for span in functions if span.holds(declaration)), None)
    return not _includes_file(census, scope) and all(
        token.text == name and census.is_element(token, len(shape.counts))
        for token in census.mentions(name, scope)
        if token.span != declaration
    )


def _may_hold_array(of: Type) -> bool:
    """A member that is an array becomes a pointer without any `&`."""
    if isinstance(of, Struct):
        return any(_may_hold_array(field.type) for field in of.fields.values())
    return isinstance(of, Array) or is_guessed(of)


def _includes_file(census: Census, scope: Span | None) -> bool:
    return scope is not None and "include" in census.files[scope.source].directives_in(scope)
