"""Poses terms to the solver, as seen by one or two work-items.

Each work-item has its ids, and a copy of every unknown that the group does not share. For a
proof, whatever is hard to encode becomes a free variable. For a witness, `defined` tells
whether a value stands without any such variable.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from ldslint.engine.terms.guards import Guard, mask_lanes
from ldslint.engine.terms.lanes import lanes_of
from ldslint.engine.terms.term import (
    COUNTER,
    DATA,
    LOCAL_DATA,
    UNPACED,
    Lanes,
    Term,
    Value,
    bounds,
    is_leaf,
    is_negation,
    is_shared,
    leaves,
    linear,
)
from ldslint.engine.terms.valuation import Valuation
from ldslint.engine.trace import Trace
from ldslint.faults import smt

_NARROW = 1 << 12  # an operand below this is spelled out bit by bit
_DEEPEST, _DEEPEST_KNOWN = 120, 8
_MOST_PRODUCTS = 8
_LARGEST_TABLE = 512
_NONLINEAR = ("mul", "div", "mod", "shl", "shr")  # unless the second operand is a constant
_BITWISE = ("and", "or", "xor")
_TRUTHS = ("ge", "eq", "all")
Pins = dict[Term, int | None]  # None gives each work-item a value of its own


class Party(NamedTuple):
    name: str
    item: int | None = None  # if it is fixed beforehand
    owner: str = ""  # the party whose iteration it is in, if not its own


@dataclass(repr=False)
class Realism:
    """What a witness may rest on."""

    is_usable: Callable[[Term], bool]
    pins: Pins


class Query:
    def __init__(
        self,
        trace: Trace,
        realism: Realism | None,
        *,
        in_step: bool = False,
        multiplies: bool = True,
    ) -> None:
        """`in_step`: the work-items are in the same iteration of every loop.

        Unless it `multiplies`, all that is known of a product is how it compares with others.
        """
        self._multiplies = multiplies
        self.products: list[smt.Product] = []
        self.trace, self.realism, self._in_step = trace, realism, in_step
        self.lines: list[str] = []
        self.is_linear = True
        self.variables: dict[tuple[Term, Party | None], str] = {}  # the leaves, by owner
        self._names: dict[tuple[str, object, Party | None], str] = {}
        self._ids: dict[Party, list[str]] = {}

    def require(self, *parts: str) -> None:
        self.lines += [f"(assert {part})" for part in parts if part != "true"]

    def define(self, sort: str, text: str) -> str:
        if text[0] != "(":
            return text
        name = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {sort} {text})")
        return name

    def declare(self, lo: int, hi: int) -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} Int)")
        self.require(smt.between(name, lo, hi))
        return name

    def ids(self, party: Party) -> list[str]:
        if party not in self._ids:
            launch = self.trace.launch
            if party.item is None:
                self._ids[party] = [
                    self.declare(0, n - 1) if n > 1 else "0" for n in launch.local_size
                ]
            else:
                self._ids[party] = list(map(str, launch.item_id(party.item)))
        return self._ids[party]

    def item(self, party: Party) -> str:
        width, height, _ = self.trace.launch.local_size
        return smt.total(0, zip(self.ids(party), (1, width, width * height), strict=True))

    def in_different_runs(self, parties: list[Party], length: int) -> str:
        """Of `length` consecutive work-items, such as sub-groups or wavefronts."""
        first, second = (f"(div {self.item(party)} {length})" for party in parties)
        return f"(distinct {first} {second})"

    def in_mask(self, mask: int, party: Party) -> str:
        if party.item is not None:
            return "true" if mask >> party.item & 1 else "false"
        launch = self.trace.launch
        return smt.of_mask(
            mask_lanes(mask, launch.items), launch.local_size, self.ids(party), self.item(party)
        )

    def passes(self, guard: Guard, party: Party) -> str:
        parts = (smt.all_of(self.holds(c, party), self.defined(c, party)) for c in guard.conditions)
        return smt.all_of(self.in_mask(guard.mask, party), *parts)

    def fails(self, guard: Guard, party: Party) -> str:
        parts = (
            smt.all_of(smt.negation(self.holds(c, party)), self.defined(c, party))
            for c in guard.conditions
        )
        return smt.any_of(smt.negation(self.in_mask(guard.mask, party)), *parts)

    def scope(self, term: Term, party: Party) -> Party | None:
        if term.varying:
            return party
        return None if self._in_step or is_shared(term) else Party(party.owner or party.name)

    def _memoized(
        self, sort: str, term: Term, party: Party, spell: Callable[[Term, Party], str]
    ) -> str:
        key = spell.__name__, term, self.scope(term, party)
        if key not in self._names:
            self._names[key] = self.define(sort, spell(term, party))
        return self._names[key]

    def once(self, key: object, party: Party, spell: Callable[[], str]) -> str:
        """A truth value that is spelled out only the first time."""
        if ("once", key, party) not in self._names:
            self._names["once", key, party] = self.define("Bool", spell())
        return self._names["once", key, party]

    def has(self, term: Value) -> bool:
        return any(known is term for _, known, _ in self._names)

    def value(self, value: Value, party: Party) -> str:
        if isinstance(value, int):
            return smt.number(value)
        if not value.kinds and party.item is not None:
            return smt.number(int(lanes_of(value)[party.item]))
        return self._memoized("Int", value, party, self._integer)

    def holds(self, truth: Value, party: Party) -> str:
        if isinstance(truth, int):
            return "true" if truth else "false"
        return self._memoized("Bool", truth, party, self._boolean)

    def defined(self, value: Value, party: Party) -> str:
        if self.realism is None or isinstance(value, int) or not value.kinds:
            return "true"
        return self._memoized("Bool", value, party, self._definedness)

    def _is_free(self, term: Term) -> bool:
        """Whether a variable stands in for it."""
        if not term.kinds:
            return False
        if is_leaf(term) or term.depth > _DEEPEST:
            return True
        if self._is_settled(term):
            return False
        if is_opaque(term):
            return True
        is_nonlinear = term.op in _NONLINEAR and isinstance(term.args[1], Term)
        is_spared = not (self._multiplies and moves(term)) if term.op == "mul" else not term.varying
        return is_nonlinear and self.realism is None and is_spared

    def _is_settled(self, term: Term) -> bool:
        """Whether it is hard to encode, but the ids and the pinned values decide it."""
        if self.realism is None or not self.realism.pins or term.op not in (*_NONLINEAR, *_BITWISE):
            return False
        is_hard = term.op in _BITWISE or isinstance(term.args[1], Term)
        return is_hard and all(self.realism.pins.get(leaf) is not None for leaf in leaves(term))

    def _settled(self, term: Term, party: Party) -> str:
        assert self.realism is not None
        for leaf in leaves(term):
            self.value(leaf, party)  # so that a witness lists it
        lanes = Valuation(self.trace.launch.items, self.realism.pins.get).value(term)
        assert lanes is not None
        return self._of_lanes(lanes, party)

    def _of_lanes(self, lanes: Lanes, party: Party) -> str:
        if party.item is not None or (lanes == lanes[0]).all():
            return smt.number(int(lanes[party.item or 0]))
        shape = self.trace.launch.local_size
        return smt.of_lanes(lanes, shape, self.ids(party), self.item(party))

    def _definedness(self, term: Term, party: Party) -> str:
        assert self.realism is not None
        if self._is_free(term):
            return "true" if term in self.realism.pins or self.realism.is_usable(term) else "false"
        parts = [self.defined(arg, party) for arg in term.args]
        if set(parts) == {"true"}:
            return "true"
        if term.op == "ite":
            return smt.all_of(
                parts[0], f"(ite {self.holds(term.args[0], party)} {parts[1]} {parts[2]})"
            )
        if term.op == "all":
            return smt.any_of(smt.all_of(*parts), self.fails(Guard(-1, term.args), party))
        return smt.all_of(*parts)

    def _boolean(self, term: Term, party: Party) -> str:
        if not term.kinds:
            lanes = lanes_of(term) != 0
            if party.item is not None:
                return "true" if lanes[party.item] else "false"
            if term.op not in _TRUTHS or term.depth > _DEEPEST_KNOWN:
                return smt.of_mask(
                    lanes, self.trace.launch.local_size, self.ids(party), self.item(party)
                )
        if is_negation(term):
            return smt.negation(self.holds(term.args[0], party))
        if term.op not in _TRUTHS or self._is_free(term):
            return f"(= 1 {self.value(term, party)})"
        if term.op == "all":
            return smt.all_of(*(self.holds(arg, party) for arg in term.args))
        return f"({'>=' if term.op == 'ge' else '='} {self.value(term.args[0], party)} 0)"

    def _integer(self, term: Term, party: Party) -> str:
        if term.op == "lid":
            return self.ids(party)[int(term.data)]
        if self._is_free(term):
            name = self.variables[term, self.scope(term, party)] = self._variable(term, party)
            return name
        is_plain = term.op == "sum" or (term.op in ("div", "mod") and isinstance(term.args[1], int))
        if not term.kinds and (not is_plain or term.depth > _DEEPEST_KNOWN):
            return self._of_lanes(lanes_of(term), party)
        if self._is_settled(term):
            return self._settled(term, party)
        if term.op in _TRUTHS:
            return f"(ite {self.holds(term, party)} 1 0)"
        if term.op == "ite":
            test = self.holds(term.args[0], party)
            yes, no = (self.value(arg, party) for arg in term.args[1:])
            return f"(ite {test} {yes} {no})"
        if term.op == "sum":
            constant, terms = linear(term)
            return smt.total(constant, [(self.value(part, party), c) for part, c in terms])
        return self._operation(term, [self.value(arg, party) for arg in term.args])

    def _operation(self, term: Term, args: list[str]) -> str:
        if term.op == "table":
            return smt.lookup(term.data.values, args[0])
        a, b = args
        if term.op in ("min", "max"):
            return f"(ite ({'<' if term.op == 'min' else '>'} {a} {b}) {a} {b})"
        if term.op in ("shl", "shr"):
            lo, hi = bounds(term.args[1])
            result = "0"
            for n in range(max(lo, 0), min(hi, 63) + 1):
                moved = f"({'*' if term.op == 'shl' else 'div'} {a} {1 << n})"
                result = f"(ite (= {b} {n}) {moved} {result})"
            return result
        if term.op in ("mul", "div", "mod"):
            self.is_linear &= b.isdigit() or (term.op == "mul" and a.isdigit())
            return f"({'*' if term.op == 'mul' else term.op} {a} {b})"
        narrow = min(
            filter(_is_narrow, term.args), key=lambda arg: (isinstance(arg, Term), bounds(arg)[1])
        )
        if isinstance(narrow, int):
            both = smt.masked(a if narrow is term.args[1] else b, narrow)
        else:
            positions = range(narrow.hi.bit_length())
            both = smt.total(
                0, [(f"(ite (and {smt.bit(a, n)} {smt.bit(b, n)}) 1 0)", 1 << n) for n in positions]
            )
        return (
            both
            if term.op == "and"
            else smt.total(0, [(a, 1), (b, 1), (both, -1 if term.op == "or" else -2)])
        )

    def _variable(self, term: Term, party: Party) -> str:
        if self.realism is not None and term in self.realism.pins:
            pin = self.realism.pins[term]
            mirrored = f"(- {self.trace.launch.items - 1} {self.item(party)})"
            name = f"(mod {mirrored} {term.hi + 1})" if pin is None else smt.number(pin)
        else:
            name = self.declare(term.lo, term.hi)
        if term.op == "load":
            self._read_consistently(name, term, party)
        if term.op == "mul" and term.depth <= _DEEPEST and len(self.products) < _MOST_PRODUCTS:
            product = smt.Product(name, *(self.value(arg, party) for arg in term.args))
            self.require(*smt.ordered_products(product, self.products))
            self.products.append(product)
            for narrow, other in permutations(term.args):
                if _is_narrow(narrow):
                    self.require(smt.multiple_of(name, self.value(other, party), bounds(narrow)))
        return name

    def _read_consistently(self, name: str, load: Term, party: Party) -> None:
        """Equal addresses hold equal values, until the next store."""
        known, shared, rest = self.trace.algebra.split(load.args[0])
        address, base = (load.args[0], 0) if self.realism else (known, shared)
        if load.data.kind & (LOCAL_DATA | UNPACED) == LOCAL_DATA:
            # Were a store to race with the two loads, that race would be found on its own.
            matters = not self.realism and rest == 0
        else:
            is_input = load.data.kind == DATA and not load.kinds & LOCAL_DATA
            matters = is_input and bool(self.realism or (rest == 0 and load.varying))
        if matters:
            key = "memory", (load.data, base, load.lo, load.hi), None
            if key not in self._names:
                self._names[key] = f"m{len(self.lines)}"
                self.lines.append(f"(declare-fun {self._names[key]} (Int) Int)")
            self.require(f"(= {name} ({self._names[key]} {self.value(address, party)}))")


def is_opaque(term: Term) -> bool:
    """Whether a query for a witness may leave out how it follows from its operands."""
    if term.op == "table" and len(term.data.values) > _LARGEST_TABLE:
        return True
    if term.op in _BITWISE and not any(map(_is_narrow, term.args)):
        return True
    return is_leaf(term) or term.depth > _DEEPEST


def moves(product: Term) -> bool:
    """Whether an id or a loop's counter is in it. Any other product is just one more unknown."""
    return bool(product.varying or product.kinds & COUNTER)


def _is_narrow(value: Value) -> bool:
    return isinstance(value, int) or 0 <= value.lo <= value.hi < _NARROW
