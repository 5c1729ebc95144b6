"""Turns pycparser's declarations into types: layouts, typedefs, enums and attributes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pycparser import c_ast

from ldslint import ir
from ldslint.base.rounding import round_up
from ldslint.base.source import CodeError
from ldslint.ir import types
from ldslint.ir.folding import count_holes
from ldslint.ir.types import Space, Type
from ldslint.languages.cfamily.outline import tag_name
from ldslint.languages.cfamily.tokens import TokenExtent
from ldslint.languages.opencl.attributes import Attribute
from ldslint.languages.opencl.scope import Qualified, Scope, index_of

_LARGEST_ALIGNMENT = 16  # what `aligned` means without an argument
_LARGEST_OBJECT = 1 << 40
_SIZES = {"char": 1, "short": 2, "long": 8}


class Declarators:
    def __init__(self, scope: Scope, lower: Callable[[Any], ir.Expr]) -> None:
        self._scope, self._lower = scope, lower
        self._defined: dict[int, Type] = {}  # `struct {...} a, b;` holds one definition twice
        self._of_structs: set[Attribute] = set()  # and so not of the name that follows

    def type_of(self, node: Any, *, in_array: bool = False) -> Qualified:
        match node:
            case c_ast.TypeDecl():
                return self._qualify(self.type_of(node.type), node.quals)
            case c_ast.Decl() | c_ast.Typedef() | c_ast.Typename() | c_ast.FuncDecl():
                return self.type_of(node.type)
            case c_ast.PtrDecl():
                return self._qualify(
                    Qualified(self.pointer_to(self.type_of(node.type))), node.quals
                )
            case c_ast.ArrayDecl():
                return self._array(node, in_array)
            case c_ast.IdentifierType():
                return self._named(node)
            case c_ast.TypeOf() if isinstance(node.expr, c_ast.Typename):
                return self.type_of(node.expr)
            case c_ast.TypeOf():
                like = self._lower(node.expr)
                if isinstance(like, ir.Location) and like.space is Space.LOCAL:
                    return Qualified(like.type, like.space, like.volatile)
                return Qualified(like.type)
            case c_ast.Struct() | c_ast.Union() | c_ast.Enum():
                if id(node) not in self._defined:
                    is_enum = isinstance(node, c_ast.Enum)
                    self._defined[id(node)] = self._enum(node) if is_enum else self._struct(node)
                return Qualified(self._defined[id(node)])
        raise CodeError("this is not a type of OpenCL C", self._scope.at(node).span)

    def typedef(self, node: c_ast.Typedef) -> None:
        meant = self.type_of(node)
        for attribute in self._own_attributes(node):
            if attribute in self._of_structs:
                continue
            arguments = self.arguments(attribute)
            if attribute.name == "ext_vector_type" and arguments:
                meant = replace(meant, type=types.Vector(meant.type, max(int(arguments[0]), 1)))
            elif attribute.name == "vector_size" and arguments:
                count = int(arguments[0]) // max(meant.type.size, 1)
                meant = replace(meant, type=types.Vector(meant.type, max(count, 1)))
            elif attribute.name == "aligned":
                # Unlike that of a member, this one can also lower the alignment.
                meant = replace(meant, align=self._alignment(attribute))
        if isinstance(meant.type, types.Struct) and meant.type.name == "struct":
            meant.type.name = node.name
        self._scope.symbols[node.name] = meant

    def pointer_to(self, target: Qualified) -> types.Pointer:
        space = target.space or Space.GENERIC
        return self._scope.dialect.pointer(target.type, space, target.volatile, target.align)

    def stated_alignment(self, node: c_ast.Decl) -> int | None:
        """By an attribute or by `_Alignas`."""
        stated = [self._alignment(a) for a in self._own_attributes(node) if a.name == "aligned"]
        for each in node.align or ():
            if isinstance(each.alignment, c_ast.Typename):
                stated.append(_align_of(self.type_of(each.alignment)))
            else:
                stated.append(self._scope.constant(self._lower(each.alignment), "the alignment"))
        return max(stated, default=None)

    def name_extent(self, node: Any) -> TokenExtent:
        declarator = node
        while not isinstance(declarator, c_ast.TypeDecl) and hasattr(declarator, "type"):
            declarator = declarator.type
        return self._scope.at(declarator if getattr(declarator, "coord", None) else node)

    def arguments(self, attribute: Attribute) -> list[int | str]:
        if attribute.arguments is None:
            return []
        scope, (opener, close) = self._scope, attribute.arguments
        if scope.chunk.texts[opener + 1].startswith('"'):
            return [scope.chunk.texts[opener + 1].strip('"')]
        if not attribute.name.endswith(("size", "size_hint", "aligned", "ext_vector_type")):
            return []
        nodes = scope.program.parser.expressions(scope.chunk, opener + 1, close - 1)
        values = [self._lower(node) for node in nodes]
        is_alone = sum(map(count_holes, values)) == 1
        what = f"the argument of `{attribute.name}`"
        return [scope.constant(value, what, is_alone=is_alone) for value in values]

    def _qualify(self, inner: Qualified, words: list[str] | None) -> Qualified:
        for word in words or ():
            if word in self._scope.dialect.spaces:
                inner = replace(inner, space=self._scope.dialect.spaces[word])
            elif word == "volatile":
                inner = replace(inner, volatile=True)
            elif word == "const":
                inner = replace(inner, is_const=True)
        return inner

    def _array(self, node: c_ast.ArrayDecl, in_array: bool) -> Qualified:
        element = self.type_of(node.type, in_array=True)
        self._scope.note_size_of(element.type)
        count = 0
        if node.dim is not None:
            size = self._lower(node.dim)
            is_alone = not in_array and not isinstance(element.type, types.Array)
            count = self._scope.constant(size, "the array's size", is_alone=is_alone)
            if count_holes(size):
                count = max(count, 1)
            if not 0 <= count * element.type.size < _LARGEST_OBJECT:
                raise CodeError(f"an array cannot have {count} elements", size.extent.span)
        return replace(element, type=types.Array(element.type, count))

    def _named(self, node: c_ast.IdentifierType) -> Qualified:
        scope, words = self._scope, node.names
        if len(words) == 1 and words[0] not in ("signed", "unsigned", "_Bool"):
            symbol = scope.look_up(words[0])
            if isinstance(symbol, Qualified):
                return symbol
            builtin = scope.dialect.types.get(words[0])
            return Qualified(builtin or scope.program.guesses.type(words[0], scope.at(node).span))
        if "double" in words or "_Bool" in words:
            return Qualified(types.BOOL if "_Bool" in words else types.DOUBLE)
        size = next((_SIZES[word] for word in words if word in _SIZES), types.INT.size)
        return Qualified(types.INTEGERS[size, "unsigned" not in words])

    def _enum(self, node: Any) -> Type:
        value = -1
        for member in node.values.enumerators if node.values else ():
            value += 1
            if member.value is not None:
                value = self._scope.constant(self._lower(member.value), f"`{member.name}`")
            self._scope.symbols[member.name] = value
        if node.values is None:
            known = self._scope.look_up(tag_name(node.name))
            return known.type if isinstance(known, Qualified) else types.INT
        values = [self._scope.symbols[member.name] for member in node.values.enumerators]
        opener = self._scope.chunk.find(index_of(node), "{")
        is_packed = _has_packed(self._scope.attributes.of_struct(opener))
        of = _smallest_holding([v for v in values if isinstance(v, int)], 1 if is_packed else 4)
        if node.name:
            self._scope.symbols[tag_name(node.name)] = Qualified(of)
        return of

    def _struct(self, node: Any) -> Type:
        scope, tag = self._scope, tag_name(node.name)
        if node.decls is None:
            known = scope.look_up(tag)
            if isinstance(known, Qualified):
                return known.type
            return scope.program.guesses.type(tag, scope.at(node).span)
        struct = types.Struct(tag if node.name else "struct", isinstance(node, c_ast.Union))
        if node.name:
            scope.symbols[tag] = Qualified(struct)
        opener = scope.chunk.find(index_of(node), "{")
        attributes = scope.attributes.of_struct(opener)
        self._of_structs.update(attributes)
        is_packed = _has_packed(attributes)
        most = scope.program.preprocessed.packing.get(scope.chunk.tokens[opener])
        for member in node.decls:
            if isinstance(member, c_ast.Decl):
                self._add_member(struct, member, is_packed, most)
        struct.align = max([struct.align, *map(self._alignment, attributes)])
        struct.size = round_up(struct.size, struct.align)
        return struct

    def _add_member(
        self, struct: types.Struct, node: c_ast.Decl, is_packed: bool, most: int | None
    ) -> None:
        """`most` is the largest alignment that `#pragma pack` allows."""
        if node.bitsize is not None:  # Its neighbours share its bytes, so a store rewrites them.
            span = self._lower(node.bitsize).extent.span
            raise CodeError("bit-fields are not supported", span, is_syntax=False)
        member = self.type_of(node)
        is_anonymous = isinstance(node.type, c_ast.Struct | c_ast.Union) and not node.type.name
        if not (node.name or is_anonymous):
            return  # It only declares a tag.
        self._scope.note_size_of(member.type)
        is_packed = is_packed or _has_packed(self._own_attributes(node))
        align = max(1 if is_packed else _align_of(member), self.stated_alignment(node) or 1)
        align = min(align, most or align)
        offset = 0 if struct.is_union else round_up(struct.size, align)
        is_alternative = struct.is_union and bool(struct.fields)
        if node.name:
            struct.fields[node.name] = types.Field(
                node.name, member.type, offset, align, member.volatile, is_alternative
            )
        elif isinstance(member.type, types.Struct):
            for inner in member.type.fields.values():
                struct.fields[inner.name] = inner._replace(
                    offset=offset + inner.offset,
                    is_alternative=is_alternative or inner.is_alternative,
                )
        struct.size = max(struct.size, offset + member.type.size)
        struct.align = max(struct.align, align)

    def _alignment(self, attribute: Attribute) -> int:
        if attribute.name != "aligned":
            return 1
        arguments = self.arguments(attribute)
        return max(int(arguments[0]), 1) if arguments else _LARGEST_ALIGNMENT

    def _own_attributes(self, node: Any) -> list[Attribute]:
        return self._scope.attributes.of_name(self.name_extent(node).first)


def _smallest_holding(values: list[int], least: int) -> Type:
    """As in clang, the type of an enum is unsigned unless one of its values is negative."""
    lo, hi = min(values, default=0), max(values, default=0)
    sizes = (types.INTEGERS[size, lo < 0] for size in (1, 2, 4) if size >= least)
    return next((of for of in sizes if of.lowest <= lo and hi <= of.highest), types.LONG)


def _has_packed(attributes: list[Attribute]) -> bool:
    return any(attribute.name == "packed" for attribute in attributes)


def _align_of(meant: Qualified) -> int:
    return meant.align or meant.type.align
