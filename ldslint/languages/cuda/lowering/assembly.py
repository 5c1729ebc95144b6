"""Turns inline assembly into IR, by the table of instructions in `grammar/cuda/assembly.toml`.

A statement with an instruction that the table lacks is a gap, which names that instruction.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint import ir
from ldslint.ir import intrinsics, types
from ldslint.ir.tree import expressions_in
from ldslint.ir.types import Space, Type
from ldslint.languages.cfamily.literals import integer_literal
from ldslint.languages.cuda.dialect import Instruction
from ldslint.languages.cuda.lowering import places
from ldslint.languages.cuda.lowering.meanings import ROW, ask, built_in
from ldslint.languages.cuda.lowering.places import binary, converted, number
from ldslint.languages.cuda.lowering.scope import Unsupported
from ldslint.languages.cuda.lowering.types import pointer_to
from ldslint.languages.cuda.tree import Node

if TYPE_CHECKING:
    from ldslint.languages.cuda.lowering.expressions import Expressions

_Steps = Iterator[ir.Stmt]
_ROWS_OF_MATRIX = 8


def lower_assembly(expressions: Expressions, node: Node, extent: ir.Extent) -> list[ir.Stmt]:
    instructions = expressions.scope.functions.dialect.instructions(node.op)
    for each in instructions:
        if not each.entry:
            raise Unsupported(f"what the instruction `{each.name}` does is not known")
    assembly = _Assembly(expressions, node, extent)
    try:
        return [
            *assembly.start,
            *(step for each in instructions for step in assembly.guarded(each)),
        ]
    except (ValueError, IndexError):
        raise Unsupported("the operands of this assembly are not understood") from None


def _parts(operand: str) -> list[str]:
    """Those of `{a, b}`, or of `p|q`."""
    return [part.strip() for part in re.split(r"[,|]", operand.strip("{}"))]


class _Assembly:
    def __init__(self, expressions: Expressions, node: Node, extent: ir.Extent) -> None:
        self._scope, self._extent = expressions.scope, extent
        self.start: list[ir.Stmt] = []
        self._registers: dict[str, ir.Expr] = {}
        for at, child in enumerate(node.children):
            is_output = at < (node.value or 0)
            operand = expressions.lower(child) if is_output else expressions.value(child)
            uses = len(re.findall(rf"%{at}\b", node.op))
            if _has_effect(operand) or (uses != 1 and not is_output and child.value is None):
                operand = self._once(operand, is_output=is_output)
            self._registers[f"%{at}"] = operand

    def _once(self, operand: ir.Expr, *, is_output: bool = False) -> ir.Expr:
        value = places.address(self._scope, operand) if is_output else operand
        kept = self._scope.temporary(value.type, self._extent)
        self.start.append(ir.Declare(self._extent, kept.variable, value))
        return places.pointee(kept, operand.extent) if is_output else kept

    def guarded(self, instruction: Instruction) -> _Steps:
        steps, extent = list(self._lower(instruction)), self._extent
        if not instruction.guard:
            yield from steps
            return
        sides = [ir.Block(extent, steps), ir.Block(extent, [])]
        then, otherwise = sides[::-1] if instruction.guard[0] == "!" else sides
        yield ir.If(extent, self._read(instruction.guard.lstrip("!")), then, otherwise)

    def _read(self, operand: str) -> ir.Expr:
        if operand in self._registers:
            return self._registers[operand]
        if literal := integer_literal(operand.lstrip("-") or "?"):
            return number(
                -literal[0] if operand[0] == "-" else literal[0], self._extent, literal[1]
            )
        if operand == "%laneid":
            return ask("sub_group_local_id", self._extent)
        return ir.Builtin(types.UINT, self._extent, operand, intrinsics.Foreign(), [])

    def _write(self, operand: str, value: ir.Expr) -> ir.Stmt:
        """Registers have no types, so the bits are kept."""
        extent = self._extent
        if operand not in self._registers:
            self._registers[operand] = self._scope.temporary(value.type, extent)
        target = places.as_location(self._scope, self._registers[operand])
        if types.Real in (type(target.type), type(value.type)) and target.type != value.type:
            value = ir.Builtin(target.type, extent, "bits", intrinsics.Reinterpret(), [value])
        return ir.Evaluate(
            extent, ir.Assign(target.type, extent, target, converted(value, target.type))
        )

    def _pointer(
        self, operand: str, to: Type, space: str | None, align: int | None = None
    ) -> ir.Expr:
        base, *offsets = (self._read(part.strip()) for part in operand.strip("[]").split("+"))
        if isinstance(base.type, types.Pointer) and offsets:
            base = converted(base, pointer_to(types.CHAR))
        for offset in offsets:
            base = binary("+", base, offset, self._extent)
        home = Space.GENERIC if not space else Space.LOCAL if "shared" in space else Space.GLOBAL
        return ir.Convert(pointer_to(to, home, align), base.extent, base)

    def _mixed(self, name: str, of: Type, inputs: list[ir.Expr]) -> ir.Expr:
        """Some function of the inputs, which may be another in each thread."""
        itself = ask("local_linear_id", self._extent)
        return ir.Builtin(of, self._extent, name, intrinsics.Compute(name), [*inputs, itself])

    def _spread(self, name: str, operands: list[str], value: ir.Expr) -> _Steps:
        """Gives each register its own function of the value."""
        kept = self._scope.temporary(value.type, self._extent)
        yield ir.Declare(self._extent, kept.variable, value)
        for rank, operand in enumerate(operands):
            of = self._registers[operand].type if operand in self._registers else types.UINT
            yield self._write(operand, self._mixed(f"{name} {rank}", of, [kept]))

    def _lower(self, instruction: Instruction) -> _Steps:
        extent, entry, name = self._extent, instruction.entry, instruction.name
        match entry["kind"], instruction.operands:
            case "nothing", _:
                return
            case "move", [to, source] if "{" not in to + source:
                yield self._write(to, self._read(source))
            case "to_shared", [to, source]:
                pointer = [self._pointer(source, types.CHAR, None)]
                yield self._write(to, built_in("local_address", name, types.ULONG, extent, pointer))
            case "operator", [to, left, right]:
                of: Type = types.INTEGERS[int(entry["bits"]) // 8, entry["sign"] == "s"]
                a, b = (converted(self._read(side), of) for side in (left, right))
                yield self._write(to, binary(entry["operators"][entry["op"]], a, b, extent))
            case "compute" | "move", [to, *rest]:
                inputs = [self._read(part) for operand in rest for part in _parts(operand)]
                yield from self._spread(name, _parts(to), self._mixed(name, types.ULONG, inputs))
            case "foreign", [to, *rest]:
                inputs = [self._read(part) for operand in rest for part in _parts(operand)]
                found = built_in("foreign", name, types.ULONG, extent, inputs)
                yield from self._spread(name, _parts(to), found)
            case ("fetch", [to, at, *rest]) | ("send", [at, *rest] as to):
                given = [self._pointer(at, types.CHAR, "global")]
                given += [self._read(part) for operand in rest for part in _parts(operand)]
                found = built_in("foreign", name, types.ULONG, extent, given)
                yield from self._spread(name, _parts(to) if isinstance(to, str) else [], found)
            case "load" | "store", [first, second, *_]:
                yield from self._plain_access(instruction, first, second)
            case "load_matrix" | "store_matrix", [first, second]:
                yield from self._matrix_access(instruction, first, second)
            case "copy", [to, source, size, *rest] if isinstance(
                count := self._read(size), ir.Literal
            ):
                of = _moved(types.UINT, int(count.value) // types.UINT.size)
                value = places.pointee(self._pointer(source, of, "global"), extent)
                value = self._mixed(name, of, [value, *map(self._read, rest)]) if rest else value
                words = "copy past_cache" if entry["cache"] == "cg" else "copy"
                yield self._call(words, name, [self._pointer(to, of, "shared"), value])
            case "await_all", []:
                yield self._call("commit", name, [])
                yield self._call("await", name, [number(0, extent)])
            case "barrier", [] | [_]:  # With a count of threads, it is not the whole block's.
                yield self._call("barrier group", name, [])
            case "call", operands:
                yield self._call(entry["meaning"], name, list(map(self._read, operands)))
            case _:
                raise Unsupported(f"this form of the instruction `{name}` is not known")

    def _call(self, words: str, name: str, arguments: list[ir.Expr]) -> ir.Stmt:
        return ir.Evaluate(self._extent, built_in(words, name, types.VOID, self._extent, arguments))

    def _plain_access(self, instruction: Instruction, first: str, second: str) -> _Steps:
        extent, entry = self._extent, instruction.entry
        element = types.INTEGERS[int(entry["bits"]) // 8, entry["sign"] == "s"]
        at, registers = (second, first) if entry["kind"] == "load" else (first, second)
        parts = _parts(registers)
        pointer = self._pointer(at, _moved(element, len(parts)), entry["space"])
        place = places.pointee(pointer, extent)
        assert isinstance(place, ir.Location)
        place.volatile = True  # No compiler joins it with its neighbours.
        if entry["kind"] == "store":
            yield ir.Evaluate(
                extent, ir.Assign(place.type, extent, place, self._packed(parts, element))
            )
        elif len(parts) == 1:
            yield self._write(parts[0], place)
        else:
            kept = self._scope.temporary(place.type, extent)
            yield ir.Declare(extent, kept.variable, place)
            for rank, part in enumerate(parts):
                yield self._write(
                    part, ir.Components(element, extent, Space.PRIVATE, False, kept, (rank,))
                )

    def _packed(self, parts: list[str], element: Type) -> ir.Expr:
        values = []
        for value in map(self._read, parts):
            if isinstance(value.type, types.Real):
                value = ir.Builtin(element, self._extent, "bits", intrinsics.Reinterpret(), [value])
            values.append(converted(value, element))
        placed = [(rank * element.size, value) for rank, value in enumerate(values)]
        of = _moved(element, len(parts))
        return ir.Compose(of, self._extent, placed) if len(parts) > 1 else values[0]

    def _matrix_access(self, instruction: Instruction, first: str, second: str) -> _Steps:
        """Eight lanes name the rows of each matrix, whose elements lie spread over the warp."""
        extent, name = self._extent, instruction.name
        is_load = instruction.entry["kind"] == "load_matrix"
        at, parts = (second, _parts(first)) if is_load else (first, _parts(second))
        pointer = self._pointer(at, types.UINT, instruction.entry["space"], ROW.size)
        lane = ask("sub_group_local_id", extent)
        names_row = binary("<", lane, number(_ROWS_OF_MATRIX * len(parts), extent), extent)
        row = self._scope.temporary(ROW, extent)
        if is_load:
            loaded = built_in("row load", name, ROW, extent, [pointer])
            access = ir.Assign(ROW, extent, row, loaded)
            yield ir.Declare(extent, row.variable, ir.Compose(ROW, extent, []))
        else:
            value = self._mixed(name, ROW, list(map(self._read, parts)))
            access = built_in("row store", name, types.VOID, extent, [value, pointer])  # type: ignore[assignment]
        yield ir.If(
            extent, names_row, ir.Block(extent, [ir.Evaluate(extent, access)]), ir.Block(extent, [])
        )
        if is_load:
            yield from self._spread(name, parts, row)


def _moved(element: Type, count: int) -> Type:
    return types.Vector(element, count) if count > 1 else element


def _has_effect(operand: ir.Expr) -> bool:
    for node in expressions_in(operand):
        if isinstance(node, ir.Assign) or (isinstance(node, ir.Call) and node.function.uses_group):
            return True
        if isinstance(node, ir.Call):
            pointers = (
                each.type for each in node.arguments if isinstance(each.type, types.Pointer)
            )
            if any(pointer.space is Space.PRIVATE for pointer in pointers):
                return True
    return False
