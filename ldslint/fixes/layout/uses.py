"""Follows an array through the source to every access, whether or not it ever runs.

A pointer into the array may be moved, named once, stepped along, cast to a vector or to a number,
and handed to a function or back. Anything else ends the search with a `Refusal`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ldslint import ir
from ldslint.base.rounding import divide_up
from ldslint.base.source import Span
from ldslint.fixes.layout.bodies import Body, decays, stays_in_element, touches_one_element
from ldslint.fixes.layout.paths import Addend, Path, Tile, Use, Walk
from ldslint.fixes.layout.roots import Root
from ldslint.ir import intrinsics
from ldslint.ir.tree import as_written, literal_of, promised_by
from ldslint.ir.types import Array, Integer, Pointer, Struct, element_of
from ldslint.languages.cfamily.edits.census import census_of, macros_behind
from ldslint.languages.cfamily.edits.refusal import Refusal
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.tokens import Token, extent_of

_MOST_STEPS = 20_000
_ADDRESS_BYTES = 4  # a narrower integer cannot hold a local address


class Holder(NamedTuple):
    """The array itself, or a pointer to its entries at `level`."""

    variable: ir.Variable
    chunk: Chunk  # which declares it
    body: Body | None  # None for a member, or a variable outside functions: anyone may name it
    level: int
    via: tuple[ir.Variable, ...]

    @property
    def scope(self) -> Span | None:
        return self.body.function.whole.span if self.body else None


class Uses:
    """All accesses to some arrays, and the pointers that lead there. Raises `Refusal`."""

    def __init__(self, roots: Sequence[Root], rank: int) -> None:
        self.program, self._rank = roots[0].bench.program, rank
        self.census = census_of(self.program)
        self.all: list[Use] = []
        self.holders: dict[ir.Variable, Holder] = {}
        self.bodies: dict[Chunk, Body] = {}
        self._element = element_of(
            roots[0].variable.type if roots[0].body else roots[0].region.type
        )
        self._calls: dict[ir.Variable, set[ir.Call]] = defaultdict(set)
        self._work = 0
        self.kernel = self._body(roots[0].bench.chunk)
        for root in roots:
            self._start(root)
        for holder in self.holders.values():
            if holder.body:
                self._account_for_names(holder.variable, holder.body)
        # Parameters that other callers fill with other memory.
        self.shared = {h.variable for h in self.holders.values() if self._has_other_callers(h)}

    def hidden(self) -> list[tuple[Holder, Token]]:
        """The mentions that this build leaves out, or that another would expand otherwise."""
        return [
            (holder, token)
            for holder in self.holders.values()
            for token in self.census.hidden(holder.variable.name, holder.scope)
        ]

    def _body(self, chunk: Chunk) -> Body:
        if chunk not in self.bodies:
            self.bodies[chunk] = Body(self.program, chunk)
        return self.bodies[chunk]

    def _start(self, root: Root) -> None:
        variable = root.variable
        if variable.is_sized_by_launch:
            message = "it is dynamic memory, which other declarations may share"
            raise Refusal(message, variable.extent.span)
        if root.chunk.body is not None and not root.struct:
            self._hold(variable, Path(self._body(root.chunk)))
            return
        self.holders[variable] = Holder(variable, root.chunk, None, 0, (variable,))
        # Only the runs of its own kernel tell which values an index takes.
        others = (each for each in self.program.kernel_chunks() if each is not root.bench.chunk)
        foreign = {chunk for kernel in others for chunk in self.program.outline.reach(kernel)}
        for body, node in self._mentions(root):
            if body.chunk in foreign:
                raise Refusal("another kernel uses it too", node.extent.span)
            self._pointer(self._decayed(node, body), Path(body, via=(variable,)))

    def _mentions(self, root: Root) -> Iterator[tuple[Body, ir.Expr]]:
        """Of a member in any object of its struct, or of a variable outside the functions."""
        name, struct = root.variable.name, root.struct
        for chunk in self.program.outline.chunks:
            if chunk.body is not None and name in chunk.words:
                body = self._body(chunk)
                if not struct:
                    self._account_for_names(root.variable, body)
                    yield from ((body, node) for node in body.names[root.variable])
                for node in body.nodes if struct else ():
                    if isinstance(node, ir.Member) and node.name == name:
                        of = node.base.type
                        if struct and isinstance(of, Struct) and of.fields is struct.fields:
                            yield body, node

    def _hold(self, variable: ir.Variable, path: Path, origin: ir.Expr | None = None) -> None:
        """`origin` is the one value that a pointer is given."""
        body, is_array = path.body, isinstance(variable.type, Array)
        source = body.parent.get(origin) if origin else None
        target = source.target if isinstance(source, ir.Assign) else None
        names = [name for name in body.names[variable] if name is not target]
        changes = [body.parent[name] for name in names if not is_array and body.may_change(name)]
        is_cyclic, path = variable in path.via, replace(path, via=(*path.via, variable))
        moves = tuple(filter(None, (self._move(change, path) for change in changes)))
        if is_cyclic or len(moves) < len(changes) or (moves and not origin):
            raise Refusal(f"the pointer `{variable.name}` is reassigned", variable.extent.span)
        self.holders[variable] = Holder(variable, body.chunk, body, path.level, path.via)
        for name in names:
            if is_array:
                self._pointer(self._decayed(name, body), path)
            elif origin and moves:
                user = body.parent[name]
                node = user if isinstance(user, ir.Assign) and user.target is name else name
                walk = Walk(name.type, name.extent, (origin, node), moves, self._element.size)
                step = Addend(walk, path.level, body, path.via)
                self._pointer(node, replace(path, steps=(*path.steps, step)))
            else:
                self._pointer(name, path)

    def _move(self, change: ir.Expr | ir.Stmt, path: Path) -> Addend | None:
        """What `p++` or `p += n` adds to a pointer to elements."""
        if isinstance(change, ir.Assign) and change.updates and path.level == self._rank - 1:
            match change.value:
                case ir.Binary(op="+" | "-", left=ir.Current(), type=Pointer()) as update:
                    return path.plus(update.right, 1 if update.op == "+" else -1).steps[-1]
        return None

    def _decayed(self, array: ir.Expr, body: Body) -> ir.Expr:
        user = body.parent[array]
        if not isinstance(user, ir.AddressOf) or not decays(user):
            raise Refusal("the address of the whole array is taken", array.extent.span)
        return user

    def _pointer(self, node: ir.Expr, path: Path) -> None:
        self._work += 1
        if self._work > _MOST_STEPS:
            raise Refusal("it is reached in too many ways")
        user, span = path.body.parent[node], node.extent.span
        match user:
            case ir.Deref() if user.pointer is node:
                is_moved = user.index and (path.scale or literal_of(user.index) != 0)
                moved = (
                    path.plus(user.index, is_subscript=True) if user.index and is_moved else path
                )
                self._entry(user, moved)
            case ir.Binary(op="+" | "-", type=Pointer()) if user.left is node:
                self._pointer(user, path.plus(user.right, 1 if user.op == "+" else -1))
            case ir.Binary(op="+", type=Integer()) if index := self._in_bytes(user, node):
                self._pointer(user, replace(replace(path, scale=1).plus(index), scale=0))
            case (
                ir.Convert() | ir.Builtin(meaning=intrinsics.Identity() | intrinsics.LocalAddress())
            ):
                self._pointer(user, self._cast(node, user, path))
            case ir.Then():
                self._pointer(user, path)
            case ir.Evaluate():
                pass  # its value is dropped
            case ir.Declare() if isinstance(user.variable.type, Pointer | Integer):
                self._hold(user.variable, path, node)
            case ir.Assign(target=ir.Name() as target) if (
                target.variable is path.body.function.result
            ):
                self._leave(target, path)
            case ir.Assign(target=ir.Name(type=Pointer() | Integer()) as target, updates=False):
                if not path.body.comes_first(user):
                    raise Refusal(f"the pointer `{target.variable.name}` is reassigned", span)
                self._hold(target.variable, path, node)
            case ir.Call():
                self._enter(user, user.arguments.index(node), path)
            case ir.Builtin() if isinstance(node.type, Pointer):
                self._builtin(user, node.type, path)
            case _:
                raise Refusal("a pointer into it cannot be followed", span)

    def _in_bytes(self, total: ir.Binary, address: ir.Expr) -> ir.Expr | None:
        """The `i` of `address + i * sizeof(element)`, where the address is a number."""
        match as_written(total.right if total.left is address else total.left):
            case ir.Binary(op="*", left=index, right=size) if (
                literal_of(size) == self._element.size
            ):
                return index
        return None

    def _cast(self, node: ir.Expr, cast: ir.Expr, path: Path) -> Path:
        old, new, last = node.type, cast.type, self._rank - 1
        refusal = Refusal("a pointer into it is cast", node.extent.span)
        if isinstance(old, Pointer) and isinstance(new, Pointer) and old.target == new.target:
            # A cast to a pointer to rows repeats their length.
            if path.level < last and cast.extent is not extent_of(node):
                raise refusal
            return path
        is_number = isinstance(new, Integer) and new.size >= _ADDRESS_BYTES
        is_pointer = isinstance(new, Pointer) and not isinstance(new.target, Array)
        if not (is_number or is_pointer) or (path.level < last and path.steps):
            raise refusal
        size = new.target.size if isinstance(new, Pointer) else 0
        scale = 0 if size % self._element.size else size // self._element.size
        return replace(path, level=last, scale=scale)

    def _builtin(self, call: ir.Builtin, pointer: Pointer, path: Path) -> None:
        meaning = call.meaning
        if isinstance(meaning, intrinsics.LoadElements | intrinsics.StoreElements):
            has_offset = len(call.arguments) > 1 + isinstance(meaning, intrinsics.StoreElements)
            path = path.plus(call.arguments[-2], meaning.stride) if has_offset else path
            self._use(path, meaning.count * pointer.target.size, promised_by(pointer))
        elif touches_one_element(call) or isinstance(meaning, intrinsics.StartCopy):
            self._use(path, pointer.target.size, promised_by(pointer))
        else:
            raise Refusal(f"`{call.name}` is handed a pointer into it", call.extent.span)

    def _entry(self, place: ir.Deref, path: Path) -> None:
        user = path.body.parent[place]
        if isinstance(user, ir.AddressOf):
            self._pointer(user, replace(path, level=path.level + decays(user)))
            return
        if path.level != self._rank - 1 or not stays_in_element(place, path.body):
            raise Refusal("the address of part of an element is taken", place.extent.span)
        self._use(path, place.type.size, promised_by(place.pointer.type))

    def _use(self, path: Path, size: int, align: int) -> None:
        length = divide_up(size, self._element.size)
        columns = [s for s in path.steps if s.level == self._rank - 1 and literal_of(s.expr) != 0]
        is_aligned = align % size == 0 or all(step.factor % length == 0 for step in columns)
        self.all.append(Use(path.steps, path.via, length, is_aligned, align))

    def _enter(self, call: ir.Call, position: int, path: Path) -> None:
        function = call.function
        chunks = self.program.outline.by_name[function.name]
        defined = [chunk for chunk in chunks if chunk.body is not None]
        if not defined:
            self._library_call(call, call.arguments[position], path)
            return
        if len(defined) > 1 or any(self.census.hidden(function.name)):
            raise Refusal(f"`{function.name}` has other versions or callers", call.extent.span)
        parameter, body = function.parameters[position], self._body(defined[0])
        if body.function is not function:
            raise Refusal(f"`{function.name}` has other versions or callers", call.extent.span)
        self._calls[parameter].add(call)
        inner = replace(path, body=body, caller=(call, path))
        self._hold(parameter, inner, call.arguments[position])

    def _library_call(self, call: ir.Call, pointer: ir.Expr, path: Path) -> None:
        """Of the functions that a language defines itself, those with a `pitch` move a tile."""
        named = zip((each.name for each in call.function.parameters), call.arguments, strict=False)
        pitch = dict(named).get("pitch")
        if pitch is None or path.scale != 1 or path.level != self._rank - 1:
            raise Refusal(f"`{call.function.name}` is handed a pointer into it", call.extent.span)
        tile = Tile(pitch.type, pitch.extent, call, pointer, pitch, self._element.size)
        self.all.append(Use(path.plus(tile).steps, path.via))

    def _leave(self, result: ir.Name, path: Path) -> None:
        """With a second `return`, the caller's steps might apply to other memory."""
        if path.caller is None or len(path.body.names[result.variable]) > 1:
            raise Refusal("a pointer into it cannot be followed", result.extent.span)
        call, outer = path.caller
        via = outer.via if path.steps == outer.steps else path.via
        self._pointer(call, replace(path, body=outer.body, via=via, caller=outer.caller))

    def _account_for_names(self, variable: ir.Variable, body: Body) -> None:
        """The typed program keeps no trace of `sizeof` and `typeof`, but the tokens do."""
        name, chunk, whole = variable.name, body.chunk, body.function.whole.span
        known = {extent_of(node).first for nodes in body.names.values() for node in nodes}
        known |= {extent_of(each).first for each in body.variables}
        for at, text in enumerate(chunk.texts):
            if text == name and at not in known and chunk.texts[at - 1] not in (".", "->"):
                raise Refusal(f"the size or type of `{name}` is used", chunk.tokens[at].span)
        for node in body.names[variable]:
            around = chunk.tokens[extent_of(node).first - 1 : extent_of(node).first + 2]
            for macro in filter(self.census.has_rivals, sorted(macros_behind(around))):
                raise Refusal(f"`{macro}` has several definitions", node.extent.span)
        if "include" in self.census.files[whole.source].directives_in(whole):
            raise Refusal(f"`{body.function.name}` includes a file")

    def _has_other_callers(self, holder: Holder) -> bool:
        if not holder.body or holder.variable not in holder.body.function.parameters:
            return False
        function = holder.body.function
        bodies = (c.texts[c.body :] for c in self.program.outline.chunks if c.body)
        calls = sum(texts.count(function.name) for texts in bodies)
        return calls != len(self._calls[holder.variable]) or any(self.census.hidden(function.name))
