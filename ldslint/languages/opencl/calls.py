"""The types of calls: overloads of the program's functions, and results of built-in ones."""

from __future__ import annotations

from functools import reduce
from itertools import starmap
from operator import ne

from ldslint import ir
from ldslint.ir import types
from ldslint.ir.types import Pointer, Space, Type, Vector
from ldslint.languages.opencl.dialect import Dialect, Entry


def best_overloads(functions: list[ir.Function], arguments: list[ir.Expr]) -> list[ir.Function]:
    """Several, if they differ only in what types do not record here, such as `const`."""

    def likeness(function: ir.Function) -> tuple[bool, int]:
        pairs = _pairs(function, arguments)
        return all(starmap(_can_take, pairs)), sum(starmap(_likeness, pairs))

    fitting = [function for function in functions if len(function.parameters) == len(arguments)]
    if len(fitting) < 2:
        return fitting
    best = max(map(likeness, fitting))
    found = [function for function in fitting if likeness(function) == best]
    # Where a type is guessed, so is the overload, and nothing is proved from a guess.
    compared = (of for function in found for pair in _pairs(function, arguments) for of in pair)
    return found[:1] if any(map(_is_guessed, compared)) else found


def yields_to_another(overload: ir.Function, arguments: list[ir.Expr], *, is_builtin: bool) -> bool:
    """Whether the call means an overload that the program does not define.

    A built-in function has one for each type of number, which beats one that needs a conversion.
    """
    pairs = _pairs(overload, arguments)
    if not all(starmap(_can_take, pairs)):
        return True
    has_one_type = len({given for _, given in pairs}) == 1
    are_numbers = all(_is_number(types.scalar_of(given)) for _, given in pairs)
    return is_builtin and has_one_type and are_numbers and any(starmap(ne, pairs))


def _pairs(function: ir.Function, arguments: list[ir.Expr]) -> list[tuple[Type, Type]]:
    pairs = zip(function.parameters, arguments, strict=True)
    return [(parameter.type, argument.type) for parameter, argument in pairs]


def _is_number(of: Type) -> bool:
    return isinstance(of, types.Integer | types.Real)


def _is_guessed(of: Type) -> bool:
    return types.is_guessed(of.target if isinstance(of, Pointer) else of)


def _can_take(wanted: Type, given: Type) -> bool:
    """Whether a value converts by itself. An integer may be a null pointer or a sampler."""
    if wanted == given or _is_guessed(wanted) or _is_guessed(given):
        return True
    if isinstance(wanted, Pointer) and isinstance(given, Pointer):
        is_open = types.VOID in (wanted.target, given.target)
        is_same_space = wanted.space == given.space or Space.GENERIC in (wanted.space, given.space)
        return is_same_space and (is_open or wanted.target == given.target)
    if isinstance(wanted, Pointer | types.Opaque):
        return isinstance(given, types.Integer)
    return _is_number(types.scalar_of(wanted)) and _is_number(given)


def _likeness(wanted: Type, given: Type) -> int:
    """From 0, for types with nothing in common, to 4, for the same type."""
    if isinstance(wanted, Pointer) and isinstance(given, Pointer):
        return 2 * (wanted.space == given.space) + 2 * (wanted.target == given.target)
    if wanted == given:
        return 4
    promoted = types.DOUBLE if given is types.FLOAT else types.promoted(given)
    return 2 * (wanted == promoted) + (_is_number(wanted) == _is_number(given))


def result_type(options: Entry, given: list[Type], dialect: Dialect) -> Type:
    rule: str = options["result"]
    if rule in dialect.types or rule == "named":
        return dialect.types[options.get("type", rule)]
    if not given:
        return types.UNKNOWN
    first, last = given[0], given[-1]
    scalar = types.scalar_of(first)
    count = int(options.get("count", 1))
    numbers = [of for of in given if not isinstance(of, Pointer)] or [types.FLOAT]
    common = numbers[0] if len(set(numbers)) == 1 else reduce(types.common_type, numbers)
    match rule:
        case "first":
            return first
        case "common":
            return common
        case "real":
            return types.FLOAT if isinstance(common, types.Integer) else common
        case "scalar":
            return scalar
        case "truth":
            return types.truth_type(first)
        case "unsigned" if isinstance(types.scalar_of(common), types.Integer):
            return _shaped(types.INTEGERS[types.scalar_of(common).size, False], common)
        case "unsigned":
            return common
        case "widened" if isinstance(scalar, types.Integer):
            return _shaped(
                types.INTEGERS[min(2 * scalar.size, types.LONG.size), scalar.signed], first
            )
        case "shuffled":
            return _shaped(scalar, last)
        case "pointee" if isinstance(first, Pointer):
            return first.target
        case "pointee_vector" if isinstance(last, Pointer):
            return Vector(last.target, count)
        case "float_vector":
            return Vector(types.FLOAT, count) if count > 1 else types.FLOAT
    return types.UNKNOWN


def _shaped(element: Type, like: Type) -> Type:
    return Vector(element, like.count) if isinstance(like, Vector) else element
