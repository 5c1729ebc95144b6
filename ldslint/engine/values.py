"""Pointers, and the contents of private structs, arrays and integer vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from ldslint.engine.scalars import Scalars, range_of
from ldslint.engine.terms.opaque import BYTES, CELLS, MIXED, PART
from ldslint.engine.terms.term import (
    ARGUMENT,
    DATA,
    INEXACT,
    LOCAL_DATA,
    Provenance,
    Term,
    Value,
    bounds,
    is_varying,
    leaves,
    linear,
)
from ldslint.engine.trace import Region
from ldslint.ir import types
from ldslint.ir.types import Array, Integer, Struct, Type, Vector

_MOST_CELLS = 64  # that are spelled out when a whole aggregate is copied
_MOST_CHOICES = 32  # of an index that is not a constant
_FEW_CHOICES = 4  # likewise, among values of which nothing is known
_HIGHEST_LOCAL = 1 << 24  # so that the address of local memory survives in an `int`
WILD = -1  # `Address.which` of a pointer that was lost track of


class Address(NamedTuple):
    regions: tuple[Region, ...]  # all that it may point into
    which: Value  # the number of the one that it does; 0 for none
    offset: Value
    may_be_wild: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Aggregate:
    cells: dict[int, tuple[Type, Value | Address]]  # by offset; never changed
    rest: Value  # all other bytes are zero, or a function of this term

    @property
    def layout(self) -> set[tuple[int, int]]:
        """The offset and the size of each cell."""
        return {(at, of.size) for at, (of, _) in self.cells.items()}


Held: TypeAlias = Value | Address | Aggregate
NULL = Address((), 0, 0)
_PLAIN = int, Term
_OWN_SPACES = types.Space.LOCAL, types.Space.PRIVATE


def as_cell(held: Held) -> Value | Address:
    """What stands for a scalar is never an aggregate."""
    assert not isinstance(held, Aggregate)
    return held


def pointer_into(region: Region) -> Address:
    return Address((region,), region.number, 0)


def is_aggregate(of: Type) -> bool:
    """A floating-point vector is one opaque value, since it hardly ever reaches an index."""
    if isinstance(of, Vector):
        return isinstance(of.element, Integer)
    return isinstance(of, Array | Struct)


def _walk(of: Type, offset: int, path: str) -> Iterator[tuple[int, Type, str]]:
    if not is_aggregate(of):
        yield offset, of, path
    elif isinstance(of, Struct):
        fields = list(of.fields.values())
        for field in [max(fields, key=lambda f: f.type.size)] if of.is_union and fields else fields:
            yield from _walk(field.type, offset + field.offset, f"{path}.{field.name}")
    elif isinstance(of, Array | Vector) and of.element.size:
        for n in range(of.count):
            step = f".s{n:x}" if isinstance(of, Vector) else f"[{n}]"
            yield from _walk(of.element, offset + n * of.element.size, path + step)


@lru_cache(maxsize=1024)
def scalars_in(of: Type) -> list[tuple[int, Type, str]] | None:
    """The offset, type and path of each scalar; None if there are too many."""
    found = list(islice(_walk(of, 0, ""), _MOST_CELLS + 1))
    return found if len(found) <= _MOST_CELLS else None


def terms_in(held: Held) -> tuple[Value, ...]:
    if isinstance(held, Aggregate):
        return (held.rest, *(value for _, cell in held.cells.values() for value in terms_in(cell)))
    return (held.which, held.offset) if isinstance(held, Address) else (held,)


def pointers_in(held: Held) -> list[Address]:
    cells = [cell for _, cell in held.cells.values()] if isinstance(held, Aggregate) else [held]
    return [cell for cell in cells if isinstance(cell, Address)]


class Values:
    def __init__(
        self, scalars: Scalars, buffer_at: Callable[[Term, Provenance], Region] | None = None
    ) -> None:
        self._buffer_at = buffer_at
        # Until a local or private address is stored in global memory, no pointer there holds one.
        self.has_leaked = False
        self.scalars, self.algebra = scalars, scalars.algebra
        self._bases: dict[Region, Term] = {}

    def from_term(self, term: Value, of: Type) -> Held:
        return Aggregate({}, term) if is_aggregate(of) else term

    def opaque(self, name: str, inputs: list[Held], of: Type) -> Held:
        args = tuple(value for held in inputs for value in terms_in(held))
        return self.from_term(self.scalars.opaque(name, args, of), of)

    def as_value(self, held: Held) -> Value:
        if isinstance(held, _PLAIN):
            return held
        if isinstance(held, Aggregate):
            return self.scalars.opaque(f"{CELLS} {list(held.cells)}", terms_in(held), types.LONG)
        algebra = self.algebra
        base: Value = 0
        for region in held.regions:
            is_it = algebra.is_zero(algebra.add(held.which, -region.number))
            base = algebra.ite(is_it, self._base(region), base)
        return algebra.add(base, held.offset)

    def _base(self, region: Region) -> Term:
        if region not in self._bases:
            may_be_null = region.is_argument and region.space is not types.Space.LOCAL
            source = Provenance(f"&{region.name}", ARGUMENT if may_be_null else INEXACT, region)
            highest = _HIGHEST_LOCAL if region.space is types.Space.LOCAL else 1 << 47
            self._bases[region] = self.algebra.unknown(source, (int(not may_be_null), highest))
        return self._bases[region]

    def as_pointer(self, held: Held) -> Address:
        if isinstance(held, Address):
            return held
        value = self.as_value(held)
        if pointer := self._based(value):
            return pointer
        origin = _origin_of_pointer(value) if isinstance(value, Term) else None
        if origin and isinstance(value, Term) and self._buffer_at and not self.has_leaked:
            region = self._buffer_at(value, origin)
            return Address((region,), region.number, value)
        return NULL if value == 0 else Address((), WILD, value, may_be_wild=True)

    def _based(self, value: Value) -> Address | None:
        """A number that was made from an address. A local one may have been cut to 32 bits."""
        for term, coefficient in linear(value)[1]:
            region = term.data.origin if term.op == "unknown" else None
            is_cut = term.op == "mod" and term.args[1] == 1 << 32
            inner = self._based(term.args[0]) if is_cut and coefficient == 1 else None
            if inner and inner.regions[0].space is types.Space.LOCAL:
                return self.moved(inner, self.algebra.sub(value, term))
            if coefficient == 1 and isinstance(region, Region) and self._bases.get(region) is term:
                return Address((region,), region.number, self.algebra.sub(value, term))
        return None

    def note_stored_outside(self, held: Held) -> None:
        regions = [region for pointer in pointers_in(held) for region in pointer.regions]
        if self._bases:
            inside = leaves(*terms_in(held))
            regions += [region for region, base in self._bases.items() if base in inside]
        self.has_leaked |= any(region.space in _OWN_SPACES for region in regions)

    def moved(self, pointer: Address, by: Value) -> Address:
        offset = self.algebra.add(pointer.offset, by)
        return Address(pointer.regions, pointer.which, offset, pointer.may_be_wild)

    def choose(self, test: Value, a: Held, b: Held) -> Held:
        if a is b or isinstance(test, int):
            return a if test else b
        ite = self.algebra.ite
        if isinstance(a, Aggregate) and isinstance(b, Aggregate):
            return self._choose_cells(test, a, b)
        if isinstance(a, Address) or isinstance(b, Address):
            a, b = self.as_pointer(a), self.as_pointer(b)
            regions = tuple(dict.fromkeys(a.regions + b.regions))
            offset = b.offset if a is NULL else a.offset
            if a is not NULL and b is not NULL:
                offset = ite(test, a.offset, b.offset)
            which = ite(test, a.which, b.which)
            return Address(regions, which, offset, a.may_be_wild or b.may_be_wild)
        return ite(test, self.as_value(a), self.as_value(b))

    def _choose_cells(self, test: Value, a: Aggregate, b: Aggregate) -> Aggregate:
        merged = Aggregate({}, self.algebra.ite(test, a.rest, b.rest))
        if a.layout != b.layout:
            spans = sorted(a.layout | b.layout)
            if any(n + size > later for (n, size), (later, _) in pairwise(spans)):
                return Aggregate({}, self.algebra.ite(test, self.as_value(a), self.as_value(b)))
        for offset, (of, _) in (b.cells | a.cells).items():
            first, second = (self._read_cell(side, offset, of) for side in (a, b))
            merged.cells[offset] = of, as_cell(self.choose(test, first, second))
        return merged

    def _aggregate(self, held: Held, of: Type) -> Aggregate:
        if isinstance(held, Aggregate):
            return held
        if is_aggregate(of):
            return Aggregate({}, self.as_value(held))
        return Aggregate({0: (of, held)}, 0)

    def read(self, held: Held, whole: Type, offset: Value, of: Type) -> Held:
        """The value of type `of` at `offset` in what a variable of type `whole` holds."""
        if offset == 0 and of == whole:
            return held
        source = self._aggregate(held, whole)
        if isinstance(offset, Term):
            return self._read_anywhere(source, whole, offset, of)
        if not is_aggregate(of):
            return self._read_cell(source, offset, of)
        layout = scalars_in(of)
        if layout is None or (isinstance(of, Struct) and of.is_union):
            return self._slice(source, offset, of.size)
        cells = {at: (part, self._read_cell(source, offset + at, part)) for at, part, _ in layout}
        return Aggregate(cells, 0)

    def _slice(self, source: Aggregate, offset: int, size: int) -> Aggregate:
        inside, cut = {}, []
        for at, cell in _overlapping(source, offset, size):
            if offset <= at and at + cell[0].size <= offset + size:
                inside[at - offset] = cell
            else:
                cut.append(self.as_value(cell[1]))
        if source.rest == 0 and not cut:
            return Aggregate(inside, 0)
        return Aggregate(inside, self.scalars.opaque(PART, (source.rest, offset, *cut), types.LONG))

    def _read_cell(self, source: Aggregate, offset: int, of: Type) -> Value | Address:
        cell = source.cells.get(offset)
        if cell is not None and cell[0] == of:
            return cell[1]
        found = _overlapping(source, offset, of.size)
        if not found:
            return 0 if source.rest == 0 else self.scalars.opaque(PART, (source.rest, offset), of)
        if len(found) == 1:
            at, (stored, value) = found[0]
            if isinstance(value, Address) and isinstance(of, types.Pointer) and at == offset:
                return value
            covers = at <= offset and offset + of.size <= at + stored.size
            if covers and isinstance(stored, Integer) and isinstance(of, Integer):
                bits = self.algebra.floordiv(self.as_value(value), 1 << 8 * (offset - at))
                return self.scalars.wrap(bits, of)
        pieces = (self.as_value(value) for _, (_, value) in found)
        name = f"{BYTES} {[at - offset for at, _ in found]} {of.name}"
        return self.scalars.opaque(name, (source.rest, *pieces), of)

    def _positions(self, whole: Type, offset: Term, of: Type) -> range:
        constant, terms = linear(offset)
        step = int(np.gcd.reduce([min(abs(c), 1 << 62) for _, c in terms]))
        lo, hi = self.scalars.active_bounds(offset)
        first = max(lo, 0)
        return range(first + (constant - first) % step, min(hi, whole.size - of.size) + 1, step)

    def _read_anywhere(self, source: Aggregate, whole: Type, offset: Term, of: Type) -> Held:
        algebra, positions = self.algebra, self._positions(whole, offset, of)
        is_table = isinstance(of, Integer) and len(source.cells) >= len(positions) // 2
        is_many = len(positions) > _MOST_CHOICES and not is_table
        if not positions or is_many or (len(positions) > _FEW_CHOICES and _is_bulk(source)):
            return self._any_part(source, offset, of)
        choices = [self.read(source, whole, at, of) for at in positions]
        if isinstance(of, Integer) and all(isinstance(choice, int) for choice in choices):
            index = algebra.floordiv(algebra.add(offset, -positions.start), positions.step)
            return algebra.table(
                np.array(choices, object if of is types.ULONG else np.int64), index
            )
        may_reach_index = isinstance(of, Integer | types.Pointer) or is_aggregate(of)
        if len(choices) > _MOST_CHOICES or not may_reach_index:
            return self._any_part(source, offset, of)
        result = choices[-1]
        for at, choice in zip(positions, choices[:-1], strict=False):
            result = self.choose(algebra.is_zero(algebra.add(offset, -at)), choice, result)
        return result

    def _any_part(self, source: Aggregate, offset: Term, of: Type) -> Held:
        args = self.as_value(source), offset
        return self.from_term(self.algebra.opaque(PART, args, range_of(of)), of)

    def write(self, held: Held, whole: Type, offset: Value, of: Type, value: Held) -> Held:
        """What the variable holds after the write."""
        if offset == 0 and of == whole:
            return value
        target = self._aggregate(held, whole)
        if isinstance(offset, Term):
            target = self._write_anywhere(target, whole, offset, of, value)
        else:
            target = self._write_at(target, offset, of, value)
        return target if is_aggregate(whole) else self._read_cell(target, 0, whole)

    def _write_at(self, target: Aggregate, offset: int, of: Type, value: Held) -> Aggregate:
        cells, rest = dict(target.cells), target.rest
        if offset not in cells or cells[offset][0].size != of.size:
            for at, (stored, old) in _overlapping(target, offset, of.size):
                del cells[at]
                if at < offset or at + stored.size > offset + of.size:
                    rest = self.scalars.opaque(MIXED, (rest, self.as_value(old)), types.LONG)
        if not is_aggregate(of):
            cells[offset] = of, self.as_value(value) if isinstance(value, Aggregate) else value
            return Aggregate(cells, rest)
        cells.pop(offset, None)
        source, layout = self._aggregate(value, of), scalars_in(of)
        cells.update({offset + at: cell for at, cell in source.cells.items()})
        if source.rest == 0 == rest:
            return Aggregate(cells, 0)
        for at, part, _ in layout or ():
            if at not in source.cells and not _overlapping(source, at, part.size):
                cells[offset + at] = part, self._read_cell(source, at, part)
        if layout is None or (isinstance(of, Struct) and of.is_union):
            rest = self.scalars.opaque(MIXED, (rest, source.rest, offset), types.LONG)
        return Aggregate(cells, rest)

    def _write_anywhere(
        self, target: Aggregate, whole: Type, offset: Term, of: Type, value: Held
    ) -> Aggregate:
        positions = self._positions(whole, offset, of)
        is_bulk = _is_any_value(of, value) and _is_bulk(target)
        most = _FEW_CHOICES if is_bulk else _MOST_CHOICES
        if len(positions) <= most and isinstance(of, Integer | types.Pointer):
            for at in positions:
                is_hit = self.algebra.is_zero(self.algebra.add(offset, -at))
                new = self.choose(is_hit, value, self._read_cell(target, at, of))
                target = self._write_at(target, at, of, new)
            return target
        lo, hi = bounds(offset)
        kept = {
            at: c for at, c in target.cells.items() if at + c[0].size <= lo or at >= hi + of.size
        }
        args = self.as_value(target), offset, self.as_value(value)
        return Aggregate(kept, self.scalars.opaque(MIXED, args, types.LONG))


def _is_any_value(of: Type, held: Held) -> bool:
    """Whether it differs between work-items, and may be anything that its type can hold."""
    if not (isinstance(of, Integer) and isinstance(held, Term) and held.varying):
        return False
    is_unknown = bool(held.kinds & (DATA | LOCAL_DATA | INEXACT))
    return is_unknown and held.lo <= of.lowest and held.hi >= of.highest


def _is_bulk(whole: Aggregate) -> bool:
    """Whether it holds only data, as a matrix's fragments do. Which part is read says nothing."""
    has_data = bool(whole.cells) or is_varying(whole.rest)
    return has_data and all(_is_any_value(of, held) for of, held in whole.cells.values())


def _origin_of_pointer(value: Term) -> Provenance | None:
    """The argument or the global buffer of which the value is a part, if it is one."""
    while value.op == "opaque" and value.data in (PART, f"{CELLS} []"):
        if not isinstance(whole := value.args[0], Term):
            return None
        value = whole
    source = value.data if value.op in ("unknown", "load") else None
    if source is None or value.op == "unknown":
        return source if source and source.kind == ARGUMENT else None
    is_outside = isinstance(source.origin, Region) and source.origin.space not in _OWN_SPACES
    return source if is_outside else None


def _overlapping(
    source: Aggregate, offset: int, size: int
) -> list[tuple[int, tuple[Type, Value | Address]]]:
    end = offset + size
    return [
        (at, cell) for at, cell in source.cells.items() if at < end and offset < at + cell[0].size
    ]
