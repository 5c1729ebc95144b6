"""SMT-LIB text. z3 reads it many times faster than it builds terms through Python."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ldslint.base.settings import Shape
from ldslint.engine.terms.term import Lanes


def number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _joined(op: str, parts: Iterable[str], neutral: str, absorbing: str) -> str:
    kept = [part for part in dict.fromkeys(parts) if part != neutral]
    if absorbing in kept:
        return absorbing
    return f"({op} {' '.join(kept)})" if len(kept) > 1 else [*kept, neutral][0]


def all_of(*parts: str) -> str:
    return _joined("and", parts, "true", "false")


def any_of(*parts: str) -> str:
    return _joined("or", parts, "false", "true")


def negation(part: str) -> str:
    return {"true": "false", "false": "true"}.get(part, f"(not {part})")


def between(value: str, lo: int, hi: int) -> str:
    return f"(<= {number(lo)} {value} {number(hi)})"


def total(constant: int, parts: Iterable[tuple[str, int]]) -> str:
    terms = [value if c == 1 else f"(* {number(c)} {value})" for value, c in parts if c]
    return f"(+ {number(constant)} {' '.join(terms)})" if terms else number(constant)


def bit(value: str, position: int) -> str:
    return f"(= 1 (mod (div {value} {1 << position}) 2))"


def masked(value: str, mask: int) -> str:
    """`value & mask`, one run of ones at a time."""
    if mask < 0:
        return f"(- {value} {masked(value, ~mask)})"
    runs = []
    while mask:
        low = mask & -mask
        run = mask & ~(mask + low)
        runs.append((f"(mod (div {value} {low}) {run // low + 1})", low))
        mask -= run
    return total(0, runs)


def lookup(values: Lanes, index: str) -> str:
    """`values[index]` for an index in range, as a decision tree over its straight stretches."""
    plain = [int(value) for value in values]
    for period in (1 << n for n in range(1, len(plain).bit_length() - 1)):
        if plain[period:] == plain[:-period]:
            plain, index = plain[:period], f"(mod {index} {period})"
            break
    stretches: list[tuple[int, int]] = []  # where each starts, and its slope
    at = 0
    while at < len(plain):
        slope = plain[at + 1] - plain[at] if at + 1 < len(plain) else 0
        end = at + 1
        while end < len(plain) and plain[end] - plain[end - 1] == slope:
            end += 1
        if end == at + 2 and slope:
            slope, end = 0, at + 1
        stretches.append((at, slope))
        at = end

    def tree(part: list[tuple[int, int]]) -> str:
        if len(part) == 1:
            start, slope = part[0]
            return total(plain[start] - slope * start, [(index, slope)])
        half = len(part) // 2
        return f"(ite (< {index} {part[half][0]}) {tree(part[:half])} {tree(part[half:])})"

    return tree(stretches)


def of_lanes(lanes: Lanes, shape: Shape, ids: list[str], item: str) -> str:
    """A value per work-item, as a sum over the dimensions where it is one."""
    box = lanes.reshape(shape[::-1])
    origin = box[0, 0, 0]
    rows = [box[0, 0, :] - origin, box[0, :, 0] - origin, box[:, 0, 0] - origin]
    if np.array_equal(box, origin + rows[0] + rows[1][:, None] + rows[2][:, None, None]):
        return total(
            int(origin), [(lookup(row, lid), 1) for row, lid in zip(rows, ids, strict=True)]
        )
    return lookup(lanes, item)


def of_mask(lanes: Lanes, shape: Shape, ids: list[str], item: str) -> str:
    """A set of work-items, as a product over the dimensions where it is one."""
    if lanes.all():
        return "true"
    box = lanes.reshape(shape[::-1])
    rows = [np.asarray(box.any(axis=others)) for others in ((0, 1), (0, 2), (1, 2))]
    if np.array_equal(box, rows[0] & rows[1][:, None] & rows[2][:, None, None]):
        return all_of(
            *(
                f"(= 1 {lookup(row, lid)})"
                for row, lid in zip(rows, ids, strict=True)
                if not row.all()
            )
        )
    return f"(= 1 {lookup(lanes, item)})"


class Product(NamedTuple):
    name: str
    left: str
    right: str


def ordered_products(new: Product, others: list[Product]) -> Iterator[str]:
    """Linear facts about products with a common factor: two rows lie a pitch apart or more."""
    for factor, mine in (new.left, new.right), (new.right, new.left):
        rivals = [(each.name, each.right) for each in others if each.left == factor]
        rivals += [(each.name, each.left) for each in others if each.right == factor]
        for name, theirs in ("0", "0"), *rivals:
            yield f"(=> (= {mine} {theirs}) (= {new.name} {name}))"
            for (low, x), (high, y) in permutations([(new.name, mine), (name, theirs)]):
                step = f"(+ {low} {factor})"
                apart = f"(ite (<= 0 {factor}) (<= {step} {high}) (>= {step} {high}))"
                yield f"(=> (< {x} {y}) {apart})"


def multiple_of(product: str, factor: str, others: tuple[int, int]) -> str:
    """The linear fact about a product whose other factor lies within these bounds."""
    least, most = (f"(* {number(bound)} {factor})" for bound in others)
    return f"(ite (<= 0 {factor}) (<= {least} {product} {most}) (>= {least} {product} {most}))"
