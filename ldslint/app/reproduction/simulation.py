"""Writes a run as Oclgrind reads it: a program, and a file with the launch and the arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import fill
from typing import NamedTuple

import numpy as np

from ldslint import ir
from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.app.reproduction.stand_ins import is_image, stand_ins, widens_halves
from ldslint.base.settings import UsageError
from ldslint.base.source import FILLER
from ldslint.faults.fault import UNSTORED, Fault
from ldslint.fixes.bench import program_of
from ldslint.ir import types
from ldslint.ir.tree import expressions_in, functions_from, operands
from ldslint.ir.types import Type
from ldslint.rules.causes import rule_of
from ldslint.runner.inputs import Array, Inputs
from ldslint.runner.record import Run
from ldslint.runner.stores import PAGE, Buffer, Local
from ldslint.runner.values import dtype_of, to_bytes

MARK = "written by `ldslint reproduce`"
MOST_SPELLED = 1 << 22  # bytes of a buffer; a longer one just counts up
_LONGEST = 1 << 30
_ON_INTEGERS = "%", "&", "|", "^", "<<", ">>"
_NAMES = {"i1": "char", "i2": "short", "i4": "int", "i8": "long", "f4": "float", "f8": "double"}


class Reproduction(NamedTuple):
    files: dict[str, str]
    command: str


def reproduction_of(
    analysis: FileAnalysis, kernel: KernelAnalysis, fault: Fault, run: Run
) -> Reproduction:
    """Raises `UsageError` if Oclgrind cannot be given the kernel's arguments."""
    function, size = fault.trace.kernel, " ".join(map(str, run.inputs.local_size))
    code = program_of(analysis).preprocessed.flattened
    room = 1 + widens_halves(code)
    script = [f"# This file was {MARK}.", "kernel.cl", function.name, size, size]
    for parameter, value in zip(function.parameters, run.arguments, strict=True):
        script += ["", f"# {parameter.name}", _argument(parameter, value, run, room)]
    program = [f"// This file was {MARK}, to show a {rule_of(fault).name}."]
    program += [*_macros(analysis, kernel, run.inputs), *_one_group(run.inputs)]
    program += stand_ins(function, code, run.inputs)
    program += ["#pragma clang optimize off", code]
    text = re.sub(r"\n\s*\n(?:\s*\n)+", "\n\n", "\n".join(program).replace(FILLER, ""))
    check = "--uninitialized" if fault.kind == UNSTORED else "--data-races"
    files = {"kernel.cl": text + "\n", "run.sim": "\n".join(script) + "\n"}
    return Reproduction(files, f"oclgrind-kernel {check} run.sim")


def _macros(analysis: FileAnalysis, kernel: KernelAnalysis, inputs: Inputs) -> Iterator[str]:
    """The host's, and ldslint's guesses."""
    program = program_of(analysis)
    for name, value in program.preprocessed.defines:
        yield f"#undef {name.partition('(')[0]}"
        yield from [] if value is None else [f"#define {name} {value}"]
    integers = _guessed_integers(kernel.source.function())
    for hole in kernel.holes:
        if hole.guess or hole.kind == "value":
            guess = hole.guess or inputs.numbers.get(hole.name, inputs.other_integers)
            yield f"#undef {hole.name}"
            yield f"#define {hole.name} {'int' if hole.name in integers else guess}"
        elif hole.kind == "qualifier":
            yield f"#define {hole.name}"
    yield "#if __OPENCL_C_VERSION__ < 200"
    yield "#define work_group_barrier(flags, ...) barrier(flags)"
    yield "#endif"


def _guessed_integers(kernel: ir.Function) -> set[str]:
    """The undefined types that have to be integers for the code to compile."""
    needed: list[ir.Expr] = []
    for function in functions_from(kernel):
        for expr in expressions_in(function.body):
            if isinstance(expr, ir.Deref) and expr.index:
                needed.append(expr.index)
            elif isinstance(expr, ir.Binary) and expr.op in _ON_INTEGERS:
                needed += expr.left, expr.right
    names = set()
    for expr in needed:
        if isinstance(expr.type, types.Opaque) and expr.type.guessed:
            names.add(expr.type.name)
        # A cast that the author wrote cannot be told from one that C makes.
        if isinstance(expr, ir.Binary | ir.Convert | ir.Unary):
            needed += operands(expr)
    return names


def _one_group(inputs: Inputs) -> Iterator[str]:
    """Only the group that has the fault is run, and is told which one it is."""
    if inputs.num_groups != (1, 1, 1):
        for name, (x, y, z) in ("group_id", inputs.group), ("num_groups", inputs.num_groups):
            yield f"#define get_{name}(d) ((size_t)((d) == 0 ? {x} : (d) == 1 ? {y} : {z}))"
        yield "#define get_global_id(d) (get_group_id(d) * get_local_size(d) + get_local_id(d))"
        yield "#define get_global_size(d) (get_num_groups(d) * get_local_size(d))"


def _argument(parameter: ir.Variable, value: Array, run: Run, room: int) -> str:
    """`room` is the factor by which elements may have grown."""
    of = parameter.type
    store = next((each for each in run.stores if each.variable is parameter), None)
    if isinstance(store, Local):
        # Oclgrind asks for a type if the argument's own is a typedef.
        return f"<size={room * (store.size or max(store.extent, PAGE))} char>"
    if isinstance(store, Buffer):
        return _buffer(store, room)
    if is_image(parameter):
        return "<size=4 uint>\n0"
    if isinstance(of, types.Opaque) and not of.guessed:
        raise UsageError(
            f"`{parameter.name}` is an `{of.name}`, which `oclgrind-kernel` cannot pass"
        )
    if room > 1 and dtype_of(of) == np.float16:
        return _spelled(to_bytes(value.astype(np.float32))[0], types.FLOAT)
    return _spelled(np.resize(to_bytes(value)[0], of.size), of)


def _buffer(buffer: Buffer, room: int) -> str:
    pages = room * (max(0, *buffer.pages, 0) + 1)
    if pages * PAGE > _LONGEST:
        raise UsageError(f"the run reaches too far into `{buffer.variable.name}` to be written out")
    if pages * PAGE > MOST_SPELLED:
        return f"<size={pages * PAGE} uint range=0:1:{pages * PAGE // 4 - 1}>"
    return _spelled(buffer.contents(np.arange(pages)).ravel(), buffer.element)


def _spelled(data: Array, element: Type) -> str:
    dtype = dtype_of(element)
    name = _NAMES.get(f"{dtype.kind.replace('u', 'i')}{dtype.itemsize}")
    if name is None or len(data) % dtype.itemsize:
        dtype, name = np.dtype(np.uint8), "char"
    numbers = " ".join(map(str, data.view(dtype).tolist()))
    head = f"<size={len(data)} {'u' * (dtype.kind == 'u')}{name}>"
    is_short = len(data) <= 8 * PAGE
    return f"{head}\n{fill(numbers, break_on_hyphens=False) if is_short else numbers}"
