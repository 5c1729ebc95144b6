"""Shows that nothing depends on a struct's layout, and adds a member to it."""

from __future__ import annotations

from collections.abc import Container

from ldslint import ir
from ldslint.base.patch import Change
from ldslint.base.source import Span
from ldslint.fixes.layout.bodies import Body, stays_in_element
from ldslint.fixes.layout.roots import Root
from ldslint.ir.tree import Node
from ldslint.ir.types import Array, Pointer, Space, Struct, Type
from ldslint.languages.cfamily.edits.census import census_of
from ldslint.languages.cfamily.edits.refusal import Refusal
from ldslint.languages.cfamily.edits.writing import indentation
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.program import TokenProgram
from ldslint.languages.cfamily.tokens import extent_of, span_of

_QUALIFIERS = ("*", "const", "volatile", "restrict")


def padded_struct(program: TokenProgram, struct: Struct, extra: int) -> list[Change]:
    """Raises `Refusal`."""
    homes = program.outline.by_name.get(struct.name, [])
    if struct.is_union or len(homes) != 1 or homes[0].texts.count("{") != 1:
        raise Refusal(f"`{struct.name}` is not one plain struct outside the functions")
    home = homes[0]
    opener = home.texts.index("{")
    close = home.partner[opener]
    after = home.texts[close + 1 : -1]
    if home.texts[0] not in ("typedef", "struct") or len(after) != (home.texts[0] == "typedef"):
        raise Refusal(f"`{struct.name}` has attributes or several names", home.tokens[0].span)
    _check_users(program, struct, home, range(0), None)
    return [_new_member(program, home, close, struct, extra)]


def check_member(root: Root) -> None:
    """Refuses unless the array can change within its struct. `Uses` follows its own uses."""
    struct, chunk = root.struct, root.chunk
    assert struct and root.body
    opener, close = root.body
    is_named_once = chunk.texts[close + 2 : close + 3] in ([], [";"])
    if struct.is_union or not is_named_once:
        raise Refusal(
            f"`{struct.name}` is a union, or has several names", chunk.tokens[opener].span
        )
    if census_of(root.bench.program).has_conditional(span_of(chunk.tokens[opener : close + 1])):
        raise Refusal(f"an `#if` changes `{struct.name}`", chunk.tokens[opener].span)
    own = range(opener - 1, close + 1)
    _check_users(root.bench.program, struct, chunk, own, root.variable.name)


def _check_users(
    program: TokenProgram, struct: Struct, home: Chunk, definition: range, member: str | None
) -> None:
    """If the struct is defined inside a function, `definition` is where its tokens lie."""
    is_inner = home.body is not None
    declared = [struct.name] if is_inner else home.declares
    names = {name.removeprefix("struct ") for name in declared} - {"struct"}
    for name in sorted(names):
        for token in census_of(program).hidden(name):
            raise Refusal(f"another build may use `{name}` in other ways", token.span)
    for chunk in program.outline.chunks:
        if is_inner if chunk is home else not names.isdisjoint(chunk.words):
            _check_user(program, chunk, struct, names, definition if chunk is home else (), member)


def _is_made_of(of: Type, struct: Struct) -> bool:
    while isinstance(of, Array | Pointer):
        of = of.element if isinstance(of, Array) else of.target
    return isinstance(of, Struct) and of.fields is struct.fields


def _check_user(
    program: TokenProgram,
    chunk: Chunk,
    struct: Struct,
    names: set[str],
    definition: Container[int],
    member: str | None,
) -> None:
    def refuse(what: str, span: Span) -> Refusal:
        return Refusal(f"`{struct.name}` {what}", span)

    if chunk.body is None:
        raise refuse("is used outside functions", chunk.tokens[0].span)
    body = Body(program, chunk)
    variables = [v for v in body.variables if _is_made_of(v.type, struct)]
    for variable in variables:
        space = variable.type.space if isinstance(variable.type, Pointer) else variable.space
        is_from_host = body.function.is_kernel and variable in body.function.parameters
        if is_from_host or space in (Space.GLOBAL, Space.CONSTANT):
            raise refuse("is shared with the host", variable.extent.span)
        for token in census_of(program).hidden(variable.name, body.function.whole.span):
            raise refuse("may be used in other ways in another build", token.span)
    declared = {extent_of(variable).first for variable in variables} | {chunk.name_at}
    known = declared | {extent_of(node).first for nodes in body.names.values() for node in nodes}
    words = {variable.name for variable in variables}
    for at, text in enumerate(chunk.texts):
        following = at + 1
        while text in names and chunk.texts[following] in _QUALIFIERS:
            following += 1
        is_measured = text in words and at not in known
        if at not in definition and (is_measured or (text in names and following not in declared)):
            raise refuse("is measured, cast or built into another type", chunk.tokens[at].span)
    for node in body.nodes:
        is_filled = isinstance(node, ir.Compose) and _is_made_of(node.type, struct)
        if _fills_members_in_a_row(node, struct) or (member and is_filled):
            raise refuse("is filled from a list that the change would shift", node.extent.span)
        is_followed = isinstance(node, ir.Member) and node.name == member
        if isinstance(node, ir.Expr) and not is_followed and _depends_on_size(node, struct, body):
            raise refuse("is reached through a pointer of another type", node.extent.span)


def _fills_members_in_a_row(node: Node, struct: Struct) -> bool:
    """An array's initializer may leave out the braces around each struct."""
    if not isinstance(node, ir.Compose) or not isinstance(node.type, Array):
        return False
    is_piecemeal = any(not _is_made_of(part.type, struct) for _, part in node.parts)
    return is_piecemeal and _is_made_of(node.type, struct)


def _depends_on_size(node: ir.Expr, struct: Struct, body: Body) -> bool:
    match node:
        case ir.Convert():
            return _is_made_of(node.type, struct) != _is_made_of(node.operand.type, struct)
        case ir.Builtin():
            return any(_is_made_of(argument.type, struct) for argument in node.arguments)
        case ir.Member():
            return _is_made_of(node.base.type, struct) and not stays_in_element(node, body)
    return False


def _new_member(
    program: TokenProgram, home: Chunk, close: int, struct: Struct, extra: int
) -> Change:
    last, brace = home.tokens[close - 1], home.tokens[close]
    source = brace.source
    file = census_of(program).files.get(source)
    if last.use or brace.use or file is None or last.source is not source:
        raise Refusal(f"a macro writes `{struct.name}`", brace.span)
    if file.directives_in(Span(source, home.tokens[0].start, brace.start)):
        raise Refusal(f"an `#if` changes `{struct.name}`", brace.span)
    name = "pad"
    while name in struct.fields or name in census_of(program).definitions:
        name += "_"
    size = struct.size + extra - max(f.offset + f.type.size for f in struct.fields.values())
    sign = "u" if "uchar" in program.type_names else "unsigned "
    member = f"{sign}int {name};" if size == struct.align == 4 else f"{sign}char {name}[{size}];"
    row, brace_row = last.span.location.row, brace.span.location.row
    line_start = source.line_starts[brace_row - 1]
    if row == brace_row or source.text[line_start : brace.start].strip():
        return Span(source, last.end, last.end), f" {member}"
    text = f"{indentation(last.span)}{member} /* spreads neighbouring elements over the banks */\n"
    return Span(source, line_start, line_start), text
