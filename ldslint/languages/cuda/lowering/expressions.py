"""Turns expressions into IR. clang does not tell what kind a cast is, so the types have to."""

from __future__ import annotations

from collections.abc import Callable

from ldslint import ir
from ldslint.ir import arithmetic, types
from ldslint.ir.intrinsics import Reinterpret
from ldslint.ir.types import Pointer, Type, Vector
from ldslint.languages.cuda import tree
from ldslint.languages.cuda.lowering import places
from ldslint.languages.cuda.lowering.calls import Calls
from ldslint.languages.cuda.lowering.meanings import built_in_variable
from ldslint.languages.cuda.lowering.objects import Objects
from ldslint.languages.cuda.lowering.places import address, converted, member, pointee
from ldslint.languages.cuda.lowering.scope import Scope, Unsupported, name_of
from ldslint.languages.cuda.lowering.types import pointer_to
from ldslint.languages.cuda.tree import Node, path_to

_AXES = "xyzw"


class Expressions:
    def __init__(self, scope: Scope, lower_block: Callable[[Node], ir.Block]) -> None:
        self.scope, self._lower_block = scope, lower_block
        self.objects, self.calls = Objects(self), Calls(self)

    def lower(self, node: Node) -> ir.Expr:
        """An lvalue stays a place, and an array stays an array. Raises `Unsupported`."""
        if node.value is None:
            if node.kind not in _METHODS:
                raise Unsupported(node.op or "this kind of expression is not supported")
            return _METHODS[node.kind](self, node)
        of = self.scope.types.of(node.type)
        if isinstance(of, types.Integer):
            return ir.Literal(of, self.scope.extent(node), arithmetic.wrapped(int(node.value), of))
        return ir.Literal(of, self.scope.extent(node), float(node.value))

    def value(self, node: Node) -> ir.Expr:
        return places.decayed(self.scope, self.lower(node))

    def test(self, node: Node) -> ir.Expr:
        """Without a conversion to `bool`, which hides a comparison from the engine."""
        while node.value is None and node.kind == "implicit" and node.type.kind == "bool":
            node = node.children[0]
        return self.value(node)

    def passed(self, node: Node, to: tree.Type) -> ir.Expr:
        """What initializes a variable, a parameter or a result of this type."""
        if to.kind != "reference" or to.target is None:
            return self.objects.initial(node, to)
        return address(self.scope, self.objects.initial(node, to.target))

    def as_type(self, expr: ir.Expr, given: tree.Type, to: tree.Type) -> ir.Expr:
        """With the conversions that need no function, such as that to a base class."""
        if given.record and to.record:
            if (path := path_to(given.record, to.record)) is None:
                raise Unsupported("this conversion is not supported")
            return member(expr, given.record, path, expr.extent)
        if to.kind != "array":
            expr = places.decayed(self.scope, expr)
        elif isinstance(expr.type, types.Array):
            return expr
        if offset := _offset_of_base(given.target, to.target):
            bytes_ = converted(expr, pointer_to(types.CHAR))
            expr = places.binary("+", bytes_, places.number(offset, expr.extent), expr.extent)
        of = self.scope.types.of(to)
        if isinstance(of, Pointer) and isinstance(expr.type, Pointer):
            if (of.target, of.volatile) == (expr.type.target, expr.type.volatile):
                return expr  # It may know its space.
        return converted(expr, of)

    def this(self, extent: ir.Extent) -> tuple[ir.Expr, tree.Record]:
        """The object of the method, also within a lambda that captures it."""
        scope = self.scope
        if scope.this is None or scope.owner is None:
            raise Unsupported("the object of this member is not known")
        itself = pointee(name_of(scope.this, extent), extent)
        if not scope.owner.is_closure:
            return itself, scope.owner
        for field in scope.owner.fields:
            outer = field.type.target.record if field.type.target else None
            if outer and field.is_object:
                return pointee(member(itself, scope.owner, [field], extent), extent), outer
        raise Unsupported("this capture is not supported")

    def named(self, given: tree.Variable, extent: ir.Extent) -> ir.Expr:
        scope = self.scope
        if given.meaning:
            return built_in_variable(given, scope.types.of(given.type), extent)
        if given.storage != "automatic":
            place: ir.Expr = name_of(scope.functions.in_memory(given, scope.site), extent)
            if place.type != (of := scope.types.of(given.type)):  # another name of the pool
                view = Pointer(of, types.Space.LOCAL, given.type.is_volatile, target_align=of.align)
                place = pointee(converted(address(scope, place), view), extent)
        elif given in scope.variables:
            place = name_of(scope.variables[given], extent)
        else:
            return self.captured(given.name, extent)
        return pointee(place, extent) if given.type.kind == "reference" else place

    def captured(self, name: str, extent: ir.Extent) -> ir.Expr:
        scope = self.scope
        if scope.this and scope.owner and scope.owner.is_closure:
            for field in scope.owner.fields:
                if self.objects.captured_name(field) == name:
                    itself = pointee(name_of(scope.this, extent), extent)
                    place = member(itself, scope.owner, [field], extent)
                    return pointee(place, extent) if field.type.kind == "reference" else place
        raise Unsupported(f"ldslint cannot tell what `{name}` holds here")

    def _name(self, node: Node) -> ir.Expr:
        if not isinstance(node.target, tree.Variable):
            raise Unsupported("a pointer to a function or to a member is not supported")
        if node.type.kind == "unknown":
            raise Unsupported(f"the type of `{node.target.name}` is not known")
        return self.named(node.target, self.scope.extent(node))

    def _member(self, node: Node) -> ir.Expr:
        if not isinstance(field := node.target, tree.Field):
            return self._name(node)
        base, record = self.object_of(next(iter(node.children), None), self.scope.extent(node))
        extent = self.scope.extent(node)
        if (path := path_to(record, field)) is None:
            raise Unsupported(f"ldslint cannot find the member `{field.name}`")
        if isinstance(base, ir.Compose) and node.children and _is_built_in(node.children[0]):
            part = dict(base.parts)[field.offset]
            part.extent = extent
            return part
        place = member(base, record, path, extent)
        return pointee(place, extent) if field.type.kind == "reference" else place

    def object_of(self, node: Node | None, extent: ir.Extent) -> tuple[ir.Expr, tree.Record]:
        """What stands before a `.` or a `->`."""
        if node is None:
            return self.this(extent)
        if node.type.record:
            return self.lower(node), node.type.record
        if node.type.target is None or node.type.target.record is None:
            raise Unsupported("the type of this object is not known")
        pointer = self.value(node)
        return pointee(pointer, pointer.extent), node.type.target.record

    def _component(self, vector: ir.Expr, number: int, extent: ir.Extent) -> ir.Expr:
        """As a member, since a store to it leaves the rest of the vector alone."""
        if not isinstance(vector.type, Vector):
            raise Unsupported("this kind of expression is not supported")
        of, (space, volatile) = vector.type.element, places.home_of(vector)
        return ir.Member(
            of, extent, space, volatile, vector, f"s{number}", number * of.size, align=of.align
        )

    def _subscript(self, node: Node) -> ir.Expr:
        base, index = map(self.value, node.children)
        if isinstance(index.type, Pointer):
            base, index = index, base
        if isinstance(base.type, Vector):
            base = converted(address(self.scope, base), pointer_to(base.type.element))
        return pointee(base, self.scope.extent(node), index)

    def _implicit(self, node: Node) -> ir.Expr:
        inner = node.children[0]
        if inner.kind == "list":
            return self.objects.initial(inner, node.type)
        return self.as_type(self.lower(inner), inner.type, node.type)

    def _cast(self, node: Node) -> ir.Expr:
        scope, inner = self.scope, node.children[0]
        if inner.kind == "list":
            return self.objects.initial(inner, node.type)
        operand, of = self.lower(inner), scope.types.of(node.type)
        extent = scope.extent(node)
        while inner.kind == "parentheses":
            inner = inner.children[0]
        # A cast to a value would have clang load its operand first.
        is_unloaded = inner.kind != "implicit" and inner.value is None and places.is_place(operand)
        if of is not types.VOID and of != operand.type and (node.op == "reference" or is_unloaded):
            view = Pointer(of, places.home_of(operand)[0], node.type.is_volatile)
            start = converted(address(scope, operand), pointer_to(types.CHAR))
            if offset := _offset_of_base(inner.type, node.type):
                moved = places.binary("+", start, places.number(offset, extent), extent)
                return pointee(converted(moved, view), extent)
            return pointee(ir.Convert(view, extent, address(scope, operand)), extent)
        if of == operand.type and (node.op == "reference" or is_unloaded or node.type.record):
            return operand
        if isinstance(of, Vector) and isinstance(operand.type, Vector):
            return ir.Builtin(of, extent, "cast", Reinterpret(), [operand])
        is_related = _offset_of_base(inner.type.target, node.type.target)
        if is_related and not _is_reinterpreted(scope, node):
            return self.as_type(operand, inner.type, node.type)
        return converted(places.decayed(scope, operand), of, extent)

    def _unary(self, node: Node) -> ir.Expr:
        op, inner = node.op, node.children[0]
        if op == "&":
            place = self.lower(inner)
            return address(self.scope, place, self.scope.extent(node))
        if op[-2:] in ("++", "--"):
            place, extent = self.lower(inner), self.scope.extent(node)
            one = places.number(1, extent)
            return self._updated(op[-1], place, one, extent, yields_old=op.startswith("after"))
        operand = self.test(inner) if op == "!" else self.value(inner)
        extent = self.scope.extent(node)
        if op == "*":
            return pointee(operand, extent)
        if op not in arithmetic.UNARY:
            raise Unsupported(f"`{op}` is not supported")
        return ir.Unary(
            types.truth_type(operand.type) if op == "!" else operand.type, extent, op, operand
        )

    def _binary(self, node: Node) -> ir.Expr:
        op, (first, second) = node.op, node.children
        if op == "=":
            return self.assigned(self.lower(first), self.objects.initial(second, first.type), node)
        if op == ",":
            before, value = self.lower(first), self.lower(second)
            return ir.Then(
                value.type, self.scope.extent(node), ir.Evaluate(before.extent, before), value
            )
        if op not in arithmetic.BINARY:
            raise Unsupported(f"`{op}` is not supported")
        left, right = map(self.test if op in arithmetic.LOGICAL else self.value, node.children)
        return places.binary(op, left, right, self.scope.extent(node))

    def assigned(self, target: ir.Expr, value: ir.Expr, node: Node) -> ir.Expr:
        target = places.as_location(self.scope, target)
        return ir.Assign(target.type, self.scope.extent(node), target, value)

    def _update(self, node: Node) -> ir.Expr:
        target, by = self.lower(node.children[0]), self.value(node.children[1])
        return self._updated(node.op[:-1], target, by, self.scope.extent(node))

    def _updated(
        self, op: str, target: ir.Expr, by: ir.Expr, extent: ir.Extent, *, yields_old: bool = False
    ) -> ir.Expr:
        target = places.as_location(self.scope, target)
        value = places.binary(op, ir.Current(target.type, target.extent), by, extent)
        value = converted(value, target.type)
        return ir.Assign(target.type, extent, target, value, updates=True, yields_old=yields_old)

    def _choice(self, node: Node) -> ir.Expr:
        test, *sides = node.children
        if test.value is not None:
            return self.lower(sides[0] if test.value else sides[1])
        of: Type = self.scope.types.of(node.type)
        chooser, (yes, no) = self.test(test), (converted(self.lower(side), of) for side in sides)
        return ir.Choose(of, self.scope.extent(node), chooser, yes, no)

    def _statements(self, node: Node) -> ir.Expr:
        block = self._lower_block(node.children[0])
        last = block.body[-1] if block.body else None
        if not isinstance(last, ir.Evaluate):
            return ir.Then(types.VOID, block.extent, block, places.number(0, block.extent))
        self.scope.temporaries += block.variables
        before = ir.Block(block.extent, block.body[:-1], [], block.labels)
        return ir.Then(last.expr.type, block.extent, before, last.expr)

    def _bits(self, node: Node) -> ir.Expr:
        operand, of = self.lower(node.children[0]), self.scope.types.of(node.type)
        return ir.Builtin(of, self.scope.extent(node), "bit_cast", Reinterpret(), [operand])


def _is_built_in(node: Node) -> bool:
    return isinstance(node.target, tree.Variable) and bool(node.target.meaning)


def _is_reinterpreted(scope: Scope, node: Node) -> bool:
    return scope.functions.excerpt.texts[node.first] == "reinterpret_cast"


def _offset_of_base(given: tree.Type | None, to: tree.Type | None) -> int:
    """How far an address moves from one class to the other, if either is derived from the other."""
    if given and to and given.record and to.record:
        for outer, inner, sign in ((given.record, to.record, 1), (to.record, given.record, -1)):
            if path := path_to(outer, inner):
                return sign * sum(field.offset for field in path)
    return 0


_METHODS: dict[str, Callable[[Expressions, Node], ir.Expr]] = {
    "name": Expressions._name,
    "member": Expressions._member,
    "subscript": Expressions._subscript,
    "implicit": Expressions._implicit,
    "cast": Expressions._cast,
    "unary": Expressions._unary,
    "binary": Expressions._binary,
    "update": Expressions._update,
    "choice": Expressions._choice,
    "statements": Expressions._statements,
    "bits": Expressions._bits,
    "parentheses": lambda self, node: self.lower(node.children[0]),
    "component": lambda self, node: self._component(
        self.lower(node.children[0]), _AXES.index(node.op), self.scope.extent(node)
    ),
    "call": lambda self, node: self.calls.lower(node),
    "list": lambda self, node: self.objects.initial(node, node.type),
    "lambda": lambda self, node: self.objects.closure(node),
    "this": lambda self, node: address(self.scope, self.this(self.scope.extent(node))[0]),
    "null": lambda self, node: places.number(0, self.scope.extent(node), types.LONG),
    "string": lambda self, node: ir.Literal(
        Pointer(types.CHAR, types.Space.CONSTANT), self.scope.extent(node), '""'
    ),
}
