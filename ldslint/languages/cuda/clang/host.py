"""Follows the host's code to its launches, and works out what is constant in each.

A value is an integer, a kernel, the known parts of a struct, or None for unknown. A variable is
followed only if all that changes it are plain assignments in the block that declares it. So no
branch or loop can change it, and no paths need to be joined.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from ldslint.ir import arithmetic, types
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.changes import changes_in
from ldslint.languages.cuda.clang import sites
from ldslint.languages.cuda.clang.bodies import Bodies
from ldslint.languages.cuda.pieces import Texts
from ldslint.languages.cuda.tree import Function, Node, Variable
from ldslint.languages.cuda.unit import Launch, Triple

# The parts of a struct or an array go by how they are written after its name: `.x` or `[0]`.
Value: TypeAlias = "int | Function | dict[str, Value] | None"

_MOST_STEPS, _DEEPEST = 300_000, 40
_SHORT = 200  # tokens of a function that is worth entering for a constant
_STEPS_FOR_REPEATS = 25_000  # After these, a function is entered only once, in one instance.
_WRAPPERS = ("implicit", "parentheses", "cast")


class _Leave(Exception):
    """A `return`, or else a `break` or a `continue`."""

    def __init__(self, is_return: bool) -> None:
        self.is_return = is_return


@dataclass
class _Frame:
    changes: Mapping[str, list[int]]
    results: list[Value] = field(default_factory=list)  # of each `return` that may be reached


class Host:
    def __init__(
        self, bodies: Bodies, texts: Texts, found: Sequence[sites.Site], leading: Container[int]
    ) -> None:
        """`leading` has the names of the functions that may lead to a kernel, by their places."""
        self._bodies, self._texts, self._leading = bodies, texts, leading
        self._sites = {site.first: site for site in found}
        self.uses: dict[Function, list[Launch]] = {}  # each instance that is named, in order
        self.resolved: set[sites.Site] = set()
        self.untyped: set[int] = set()  # places within launches
        self.called: set[Function] = set()
        self.named: dict[Function, None] = {}  # Whoever is handed one may call it.
        self.passed_over = 0  # instances of the host's templates that may lead to a kernel
        self._entered: set[int] = set()  # the places of the called functions
        self._values: dict[Variable, Value] = {}
        self._frames = [_Frame({})]
        self._changes: dict[Function, Mapping[str, list[int]]] = {}
        self._results: dict[tuple[Function, str], Value] = {}
        self._steps = 0

    def call(self, function: Function, arguments: Sequence[Value] = ()) -> Value:
        key = function, repr(arguments)
        owner = function.owner.record if function.owner else None
        is_lambda = bool(owner and owner.is_closure)  # What it captures may have changed.
        if key in self._results and not is_lambda:
            return self._results[key]
        self._results[key] = None
        is_new = function not in self.called
        self.called.add(function)
        if len(self._frames) > _DEEPEST or self._steps > _MOST_STEPS:
            return None
        if self._steps > _STEPS_FOR_REPEATS and function.at in self._entered:
            self.passed_over += function.at in self._leading and is_new
            return None
        if function.at != tree.IN_PRELUDE:
            self._entered.add(function.at)
        if (body := self._bodies.filled(function).body) is None:
            return None
        self._frames.append(frame := _Frame(self._changes_in(function)))
        given = [*arguments, *[None] * len(function.parameters)]
        for parameter, value in zip(function.parameters, given, strict=False):
            self._bind(parameter, value, body)
        made: dict[str, Value] = {
            f".{member.name}": self.value(node) for member, node in function.initializers if member
        }
        with suppress(_Leave):
            self._run(body)
        self._frames.pop()
        if function.role == "constructor":
            self._results[key] = None if body.children else made
        elif len(frame.results) == 1 and all(node.kind != "lost" for node in body.walk()):
            self._results[key] = frame.results[0]
        return self._results[key]

    def _changes_in(self, function: Function) -> Mapping[str, list[int]]:
        if function not in self._changes:
            reads = set(_reads(function))
            for site in self._sites.values():
                runs = (*site.parts.values(), *site.arguments)
                reads.update(start for start, end in runs if end == start + 1)
            self._changes[function] = changes_in(self._texts, function.first, function.last, reads)
        return self._changes[function]

    def _bind(self, variable: Variable, value: Value, home: Node) -> None:
        """Follows the variable from here on, if that is safe. `home` is the block around it."""
        of = variable.type.target if variable.type.kind == "reference" else variable.type
        if of is None or of.is_const or variable.name.startswith("__"):
            self._values[variable] = value
            return
        changes = self._frames[-1].changes.get(variable.name, ())
        later = {at for at in changes if variable.at < at <= home.last}
        plain = {each.first for each in home.children if _assigned(each) is variable}
        has_label = any(each.kind in ("label", "case", "default") for each in home.children)
        lambdas = (node for node in home.walk() if node.kind == "lambda") if later else ()
        is_captured = any(variable.name in self._texts.all[n.first : n.last] for n in lambdas)
        is_followed = not later or (later <= plain and not has_label and not is_captured)
        if is_followed and variable.storage == "automatic" and variable.type.kind != "reference":
            self._values[variable] = value
        else:
            self._values.pop(variable, None)

    def _run(self, node: Node, home: Node | None = None) -> None:
        match node.kind, node.children:
            case "block", children:
                for child in children:
                    self._run(child, node)
            case "declarations", children:
                for child in children:
                    self._run(child, home or node)
            case "declare", children if isinstance(node.target, Variable):
                value = self.value(children[0]) if children else None
                self._bind(node.target, value, home or node)
            case "if", children:
                *before, test = children[: -2 if node.op else -1]
                for child in before:
                    self._run(child, node)
                self._branch(self.value(test), children[len(before) + 1 :])
            case "switch", [*_, subject, body]:
                self._switch(self.value(subject), body)
            case "for" | "while" | "do" | "each", children:
                for child in children:
                    self._maybe(child, node)
            case "case" | "default" | "label" | "attributed", [*_, inner]:
                self._run(inner, home)
            case "return" | "break" | "continue" | "goto", children:
                if node.kind == "return":
                    self._frames[-1].results.append(self.value(children[0]) if children else None)
                if node.kind != "goto":
                    raise _Leave(node.kind == "return")
            case _:
                self.value(node)

    def _maybe(self, node: Node, home: Node | None = None) -> None:
        """Runs code that the host may pass by, so a jump in it ends nothing else."""
        with suppress(_Leave):
            self._run(node, home)

    def _branch(self, test: Value, sides: list[Node]) -> None:
        for number, side in enumerate(sides):
            if not isinstance(test, int):
                self._maybe(side)
            elif bool(test) != bool(number):
                self._run(side)

    def _switch(self, subject: Value, body: Node) -> None:
        starts = {key: n for n, each in enumerate(body.children) for key in self._cases(each)}
        if not isinstance(subject, int) or None in starts:
            for child in body.children:
                self._maybe(child, body)
            return
        start = starts.get(subject, starts.get("default", len(body.children)))
        try:
            for child in body.children[start:]:
                self._run(child, body)
        except _Leave as leave:
            if leave.is_return:
                raise

    def _cases(self, node: Node) -> Iterator[object]:
        while node.kind in ("case", "default"):
            yield "default" if node.kind == "default" else node.children[0].value
            node = node.children[-1]
        if node.kind == "lost":
            yield None

    def value(self, node: Node) -> Value:
        self._steps += 1
        if node.value is not None:
            return _as(node.value, node.type) if isinstance(node.value, int) else None
        target = node.target
        match node.kind, node.children:
            case "name", _ if isinstance(target, Function):
                if target.is_kernel:
                    self.uses.setdefault(target, [])
                elif target.at in self._leading:
                    self.named[target] = None
                return target
            case "name", _ if isinstance(target, Variable):
                if target.initial and target.type.is_const and target not in self._values:
                    self._values[target] = None
                    self._values[target] = self.value(target.initial)
                return self._values.get(target)
            case "member", [base] if isinstance(target, tree.Field):
                return _part(self.value(base), f".{target.name}")
            case "statements", [block] if node.first in self._sites:
                self._launch(self._sites[node.first], block)
            case "call", _:
                return self._call(node)
            case "list", _:
                return self._listed(node, node.type)
            case "choice", [test, yes, no]:
                if isinstance(known := self.value(test), int):
                    return self.value(yes if known else no)
                self.value(yes), self.value(no)
            case _, [inner] if node.kind in _WRAPPERS or node.op == "&":
                value = self.value(inner)
                is_kept = isinstance(value, Function) or (node.op != "&" and _fits(value, node))
                return value if is_kept else None
            case "unary", [inner] if node.op in arithmetic.UNARY:
                if isinstance(value := self.value(inner), int):
                    return _as(arithmetic.UNARY[node.op](value), node.type)
            case "binary", [left, right] if node.op in arithmetic.BINARY:
                return _computed(node.op, self.value(left), self.value(right), node.type)
            case _ if _assigned(node) in self._values:
                self._assign(node)
            case _, children:
                self._pass_through(children)
        return None

    def _pass_through(self, nodes: Sequence[Node]) -> None:
        """Looks for launches in what is not understood, and in the lambdas that it may call."""
        for node in nodes:
            self._maybe(node)
            while node.kind in (*_WRAPPERS, "call") and len(node.children) == 1:
                node = node.children[0]
            if node.kind == "lambda":
                self._maybe(self._bodies.inside(node))

    def _assign(self, node: Node) -> None:
        place, given = (node.receiver, *node.children) if node.receiver else node.children
        old, value = self.value(place), self.value(given)
        if node.kind == "update":
            value = _computed(node.op[:-1], old, value, node.type)
        while place.kind == "member" and isinstance(place.target, tree.Field):
            whole = self.value(place.children[0])
            value = {**(whole if isinstance(whole, dict) else {}), f".{place.target.name}": value}
            place = place.children[0]
        assert isinstance(place.target, Variable)
        self._values[place.target] = value

    def _listed(self, node: Node, of: tree.Type) -> Value:
        if of.record:
            parts = [(f".{each.name}", each.type) for each in of.record.fields]
        elif of.kind == "array" and of.target:
            parts = [(f"[{number}]", of.target) for number in range(len(node.children))]
        else:
            return self.value(node.children[0]) if node.children else None
        known: dict[str, Value] = {}
        for (name, part), child in zip(parts, node.children, strict=False):
            known[name] = self._listed(child, part) if child.kind == "list" else self.value(child)
            is_elided = part.kind in ("array", "record") and child.type.kind != part.kind
            if child.kind == "designated" or (is_elided and child.kind != "list"):
                return None
        return known

    def _call(self, node: Node) -> Value:
        function = node.target
        if _assigned(node) in self._values:
            self._assign(node)
            return None
        if not isinstance(function, Function) or function.is_kernel:
            self._pass_through([*filter(None, [node.receiver]), *node.children])
            return None
        arguments = list(map(self.value, node.children))
        if function.implied == "copy":
            return arguments[0]
        if function.name in ("min", "max") and all(isinstance(each, int) for each in arguments):
            numbers = [each for each in arguments if isinstance(each, int)]
            return (min if function.name == "min" else max)(numbers, default=None)
        handed = (each.type.record for each in (*node.children, node.receiver) if each)
        calls_back = any(record and record.is_closure for record in handed)
        has_kernel = any(isinstance(each, Function) for each in arguments)
        is_short = function.last - function.first < _SHORT and arguments != [None] * len(arguments)
        is_made = function.role == "constructor" and function.at == tree.IN_PRELUDE
        if not (function.at in self._leading or calls_back or has_kernel or is_short or is_made):
            return None
        if self._bodies.filled(function).body is None:
            self._pass_through(node.children)
        return self.call(function, arguments)

    def _launch(self, site: sites.Site, block: Node) -> None:
        parts: dict[str, Value] = {}
        kernel: Value = None
        arguments: list[Value] = []
        for statement in block.children:
            for declared in statement.children if statement.kind == "declarations" else ():
                if isinstance(declared.target, Variable) and declared.children:
                    parts[declared.target.name] = self.value(declared.children[0])
            while statement.kind == "implicit":
                statement = statement.children[0]
            if statement.kind == "call":
                callee = statement.receiver
                kernel = self.value(callee) if callee else statement.target  # type: ignore[assignment]
                arguments = list(map(self.value, statement.children))
                self.resolved.add(site)
        kernel = parts.get(sites.KERNEL, kernel)
        if not (isinstance(kernel, Function) and kernel.is_kernel):
            lost = (node for node in block.walk() if node.kind == "lost" and not node.children)
            self.untyped.update(node.first for node in lost)
            return
        self.resolved.add(site)
        names = (parameter.name for parameter in self._bodies.head(kernel).parameters)
        known = _flattened(dict(zip(names, arguments, strict=False)))
        size = parts.get(sites.BYTES) if sites.BYTES in site.parts else 0
        sizes = _triple(parts.get(sites.BLOCK)), _triple(parts.get(sites.GRID))
        launch = Launch(site.first, *sizes, size if isinstance(size, int) else None, tuple(known))
        if launch not in self.uses.setdefault(kernel, []):
            self.uses[kernel].append(launch)


def _as(value: int, of: tree.Type) -> int | None:
    if of.kind == "bool":
        return int(bool(value))
    integer = types.INTEGERS.get((of.size, of.is_signed)) if of.kind == "integer" else None
    return arithmetic.wrapped(value, integer) if integer else None


def _computed(op: str, left: Value, right: Value, of: tree.Type) -> int | None:
    if isinstance(left, int) and isinstance(right, int):
        return _as(arithmetic.BINARY[op](left, right), of)
    return None


def _fits(value: Value, node: Node) -> bool:
    """Whether the conversion leaves it as it is."""
    return _as(value, node.type) == value if isinstance(value, int) else bool(node.type.record)


def _part(whole: Value, name: str) -> Value:
    return whole.get(name) if isinstance(whole, dict) else None


def _triple(value: Value) -> Triple | None:
    x, y, z = (_part(value, name) for name in (".x", ".y", ".z"))
    are_known = isinstance(x, int) and isinstance(y, int) and isinstance(z, int)
    return (x, y, z) if are_known and x and y and z else None  # type: ignore[return-value]


def _flattened(parts: Mapping[str, Value], prefix: str = "") -> Iterator[tuple[str, int]]:
    for name, value in parts.items():
        if isinstance(value, dict):
            yield from _flattened(value, prefix + name)
        elif isinstance(value, int) and name:
            yield prefix + name, value


def _assigned(node: Node) -> Variable | None:
    """The variable that this statement assigns to, as a whole or in a field."""
    while node.kind == "implicit" and node.children:
        node = node.children[0]
    is_copy = isinstance(node.target, Function) and node.target.implied == "copy"
    if is_copy and node.receiver:
        place = node.receiver
    elif node.kind == "update" or (node.kind == "binary" and node.op == "="):
        place = node.children[0]
    else:
        return None
    while place.kind == "member" and place.children and place.children[0].type.record:
        place = place.children[0]
    return place.target if place.kind == "name" and isinstance(place.target, Variable) else None


def _reads(function: Function) -> Iterator[int]:
    """The places at which a variable is surely only read: it is converted, or copied."""
    for node in tree.nodes_of(function):
        if node.kind == "implicit" and node.children and node.children[0].type.kind != "array":
            inner = node.children[0]
            while inner.kind in ("member", "parentheses") and inner.children:
                inner = inner.children[0]
            if inner.kind == "name" and (not node.type.record or node.type.is_const):
                yield inner.first
