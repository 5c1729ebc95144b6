"""The values and types of literals, and C's arithmetic on plain integers."""

import operator
import re
from collections.abc import Callable

from ldslint.frontend import types
from ldslint.frontend.types import Integer, Real

_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0[bB][01]+|0[0-7]*|[1-9][0-9]{0,40})([uUlL]{0,3})")
_REAL = re.compile(
    r"(0x[0-9a-f.]+p[-+]?\d+|(?:\d+\.\d*|\.\d+|\d+(?=[efh]))(?:e[-+]?\d+)?)([fhl]?)", re.IGNORECASE
)
_ESCAPES = {"n": 10, "t": 9, "r": 13, "a": 7, "b": 8, "f": 12, "v": 11, "e": 27}
_CHARACTER = re.compile(r"\\x([0-9a-fA-F]+)|\\([0-7]{1,3})|\\(.)|(.)")


def truncated_quotient(left: int, right: int) -> int:
    quotient = abs(left) // abs(right) if right else 0
    return quotient if (left < 0) == (right < 0) else -quotient


BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": truncated_quotient,
    "%": lambda a, b: a - b * truncated_quotient(a, b),
    "<<": lambda a, b: a << (b & 63),
    ">>": lambda a, b: a >> (b & 63),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": lambda a, b: int(a < b),
    ">": lambda a, b: int(a > b),
    "<=": lambda a, b: int(a <= b),
    ">=": lambda a, b: int(a >= b),
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
    "&&": lambda a, b: int(bool(a and b)),
    "||": lambda a, b: int(bool(a or b)),
}
UNARY: dict[str, Callable[[int], int]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.invert,
    "!": lambda a: int(not a),
}
COMPARISONS = frozenset(("<", ">", "<=", ">=", "==", "!="))


def wrapped(value: int, to: Integer) -> int:
    if to is types.BOOL:
        return int(value != 0)
    return (value - to.lowest) % (1 << to.bits) + to.lowest


def integer_literal(text: str) -> tuple[int, Integer] | None:
    if text[0] == "'" and len(text) > 2:
        return _character(text[1:-1]), types.INT
    match = _INTEGER.fullmatch(text)
    if not match:
        return None
    digits, suffix = match[1].lower(), match[2].lower()
    value = int(digits, 8) if digits[0] == "0" and digits.isdigit() else int(digits, 0)
    for candidate in (types.INT, types.UINT, types.LONG):
        wrong_size = "l" in suffix and candidate.size < 8
        wrong_sign = "u" in suffix if candidate.signed else "u" not in suffix and digits[0] != "0"
        if value <= candidate.highest and not wrong_size and not wrong_sign:
            return value, candidate
    return wrapped(value, types.ULONG), types.ULONG


def real_literal(text: str) -> tuple[float, Real] | None:
    match = _REAL.fullmatch(text)
    if not match:
        return None
    try:
        value = float.fromhex(match[1]) if "x" in match[1].lower() else float(match[1])
    except (ValueError, OverflowError):
        return None
    return value, types.REALS[{"f": 4, "h": 2}.get(match[2].lower(), 8)]


def _character(body: str) -> int:
    value = 0
    for hexadecimal, octal, escaped, plain in _CHARACTER.findall(body):
        if hexadecimal or octal:
            code = int(hexadecimal, 16) if hexadecimal else int(octal, 8)
        else:
            code = _ESCAPES.get(escaped, ord(escaped or plain))
        value = value << 8 | code & 0xFF
    return wrapped(value, types.INTEGERS[1, True] if value < 0x100 else types.INT)
