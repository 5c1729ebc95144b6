"""The values and types of literals."""

import math
import re
import struct
from functools import lru_cache

from ldslint.ir import types
from ldslint.ir.arithmetic import wrapped
from ldslint.ir.types import Integer, Real

_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0[bB][01]+|0[0-7]*|[1-9][0-9]{0,40})([uUlL]{0,3})")
_REAL = re.compile(
    r"(0x[0-9a-f.]+p[-+]?\d+|(?:\d+\.\d*|\.\d+|\d+(?=[efh]))(?:e[-+]?\d+)?)([fhl]?)", re.IGNORECASE
)
_REAL_SUFFIXES = {"f": types.FLOAT, "h": types.HALF}
_ESCAPES = {"n": 10, "t": 9, "r": 13, "a": 7, "b": 8, "f": 12, "v": 11, "e": 27}
_CHARACTER = re.compile(r"\\x([0-9a-fA-F]+)|\\([0-7]{1,3})|\\(.)|(.)")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


@lru_cache(maxsize=4096)
def integer_literal(text: str) -> tuple[int, Integer] | None:
    if text[0] == "'" and len(text) > 2:
        return _character(text[1:-1]), types.INT
    match = _INTEGER.fullmatch(text)
    if not match:
        return None
    digits, suffix = match[1].lower(), match[2].lower()
    value = int(digits, 8) if digits[0] == "0" and digits.isdigit() else int(digits, 0)
    may_be_signed = "u" not in suffix
    may_be_unsigned = "u" in suffix or digits[0] == "0"  # a plain decimal never is
    for candidate in (types.INT, types.UINT, types.LONG):
        size_fits = "l" not in suffix or candidate is types.LONG
        sign_fits = may_be_signed if candidate.signed else may_be_unsigned
        if value <= candidate.highest and size_fits and sign_fits:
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
    of = _REAL_SUFFIXES.get(match[2].lower(), types.DOUBLE)
    return _rounded(value, of), of


def _rounded(value: float, of: Real) -> float:
    layout = {types.HALF: "<e", types.FLOAT: "<f"}.get(of, "<d")
    try:
        return float(struct.unpack(layout, struct.pack(layout, value))[0])
    except OverflowError:
        return math.inf


def string_size(spelled: str) -> int:
    """In bytes with the final zero, of one literal or of several in a row."""
    characters = (c for piece in _STRING.findall(spelled) for c in _CHARACTER.findall(piece))
    return 1 + sum(len(plain.encode()) or 1 for *_, plain in characters)


def _character(body: str) -> int:
    value = 0
    for hexadecimal, octal, escaped, plain in _CHARACTER.findall(body):
        if hexadecimal or octal:
            code = int(hexadecimal, 16) if hexadecimal else int(octal, 8)
        else:
            code = _ESCAPES.get(escaped, ord(escaped or plain))
        value = (value << 8) | (code & 0xFF)
    return wrapped(value, types.CHAR if value <= 0xFF else types.INT)
