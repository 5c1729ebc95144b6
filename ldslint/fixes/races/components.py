"""Rewrites a store to part of a vector so that it touches only that part."""

from ldslint.engine.trace import Access
from ldslint.fixes.candidate import Change
from ldslint.fixes.races.stage import Stage
from ldslint.fixes.races.syntax import is_steady
from ldslint.fixes.races.writing import Unwritable, line_break, text_of
from ldslint.frontend import ir, types
from ldslint.frontend.tree import as_written

_VSTORE_COUNTS = (2, 3, 4, 8)


def narrow_store(stage: Stage, access: Access) -> list[Change]:
    """Raises `Unwritable`."""
    place = access.site.node
    if not isinstance(place, ir.Swizzle) or isinstance(place.base, ir.Swizzle):
        raise Unwritable
    whole, vector = text_of(place.extent), text_of(place.base.extent).text
    if "->" in whole.text.rpartition(vector)[2]:
        vector = f"*{vector}"
    space = "local" if any(t.text == "local" for t in place.extent.stream) else "__local"
    element = stage.type_name(types.scalar_of(place.type), place.base)
    pointer = f"({space} {element} *)&{vector}"
    if len(place.components) > 1:
        return _store_several(stage, access, place, pointer)
    index = text_of(place.index.extent).text if place.index else place.components[0]
    pointer = pointer.replace("(", "(volatile ", 1) if place.volatile else pointer
    return [(whole, f"({pointer})[{index}]")]


def _store_several(stage: Stage, access: Access, place: ir.Swizzle, pointer: str) -> list[Change]:
    point = stage.structure.path(access)[-1]
    statement = point.statement
    assignment = statement.expr if isinstance(statement, ir.Evaluate) else None
    if not isinstance(assignment, ir.Assign) or assignment.target is not place:
        raise Unwritable
    components = place.components
    count, first = len(components), components[0]
    is_run = count in _VSTORE_COUNTS and components == tuple(range(first, first + count))
    is_repeatable = is_steady(ir.AddressOf(types.VOID, place.extent, place.base), set())
    if not is_repeatable and (assignment.updates or not is_run):
        raise Unwritable
    span = text_of(assignment.extent)
    if is_run:
        at = f"{first // count}, {pointer}" if first % count == 0 else f"0, {pointer} + {first}"
        value = _value(assignment, f"vload{count}({at})")
        return [(span, f"vstore{count}({value}, {at})")]
    name = stage.names.fresh("part")
    line = f"const {place.type.name} {name} = {_value(assignment, place.extent.span.text)};"
    stores = (f"({pointer})[{to}] = {name}.s{n:x}" for n, to in enumerate(components))
    opening = stage.structure.preamble(point, line)
    return [*opening, (span, f";{line_break(span)}".join(stores))]


def _value(assignment: ir.Assign, current: str) -> str:
    """The text of the whole value that is stored."""
    value = as_written(assignment.value)
    if not assignment.updates:
        text = text_of(value.extent).text
        text = f"({text})" if isinstance(value, ir.Then) else text
        return text if value.type == assignment.type else f"({assignment.type.name})({text})"
    if not isinstance(value, ir.Binary):
        raise Unwritable
    by = as_written(value.right)
    if by.extent is assignment.extent:  # `++` or `--`
        return f"{current} {value.op} ({types.scalar_of(assignment.type).name})1"
    text = text_of(by.extent).text
    is_closed = (
        isinstance(by, ir.Location | ir.Call | ir.Builtin) or by.extent.first == by.extent.last
    )
    is_closed &= all(token.use is None for token in by.extent.tokens)
    return f"{current} {value.op} {text if is_closed else f'({text})'}"
