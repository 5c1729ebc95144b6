"""Copies types, variables and the heads of functions out of clang, each only once."""

from __future__ import annotations

import re
from collections.abc import Callable

from ldslint.languages.cuda import tree
from ldslint.languages.cuda.clang.library import Clang, ClangType, Cursor
from ldslint.languages.cuda.clang.text import Text

UNKNOWN = tree.Type("unknown")
# Kinds of cursor, by their numbers in libclang's `CXCursorKind`.
UNEXPOSED, STRUCT, UNION, CLASS, FIELD, FUNCTION, VARIABLE, PARAMETER = 1, 2, 3, 4, 6, 8, 9, 10
TYPEDEF, METHOD, NAMESPACE, LINKAGE, CONSTRUCTOR, DESTRUCTOR, CONVERSION = range(20, 27)
ALIAS, TYPE_REFERENCE = 36, 43
FUNCTIONS = (FUNCTION, METHOD, CONSTRUCTOR, CONVERSION)
EXPRESSIONS = frozenset((*range(100, 200), 280))
_INVALID = range(70, 74)
_ANNOTATION, _CONSTANT, _KERNEL, _SHARED = 406, 412, 414, 416
# Kinds of type, from `CXTypeKind`.
_UNSIGNED, _SIGNED, _ENUM, _RECORD = range(4, 12), (13, 14, 15, 16, 17, 18, 19), 106, 105
_UNEXPOSED_TYPE = 1
_KINDS: dict[int, tree.TypeKind] = {
    2: "void", 3: "bool", 21: "real", 22: "real", 31: "real", 32: "real", 39: "real",
    24: "pointer", 101: "pointer", 103: "reference", 104: "reference", 111: "function",
    112: "array", 114: "array", 113: "vector", 176: "vector",
}  # fmt: skip
_EMPTY_BODY = re.compile(r"\{\s*\}\s*$")


def is_valid(cursor: Cursor) -> bool:
    return cursor.kind not in _INVALID


class Declarations:
    def __init__(self, clang: Clang, text: Text, expression: Callable[[Cursor], tree.Node]) -> None:
        self._clang, self._text, self._expression = clang, text, expression
        self._types: dict[int, tree.Type] = {}
        self._records: dict[int, tree.Record | None] = {}
        self._fields: dict[int, tree.Field] = {}
        self._variables: dict[int, tree.Variable] = {}
        self._functions: dict[int, tree.Function] = {}
        self._is_broken: dict[int, bool] = {}
        self.cursors: dict[tree.Function, Cursor] = {}

    def place(self, cursor: Cursor) -> int:
        return self._text.token_at(self._clang.offset(self._clang.getCursorLocation(cursor)))

    def names_broken_type(self, children: list[Cursor]) -> bool:
        """After an error in a `typedef`, clang takes its name for `int` and says no more."""
        clang = self._clang
        for named in (clang.getCursorReferenced(c) for c in children if c.kind == TYPE_REFERENCE):
            if named.key not in self._is_broken:
                self._is_broken[named.key] = bool(clang.isInvalidDeclaration(named))
                if named.kind in (TYPEDEF, ALIAS):
                    self._is_broken[named.key] |= self.names_broken_type(clang.children(named))
            if self._is_broken[named.key]:
                return True
        return False

    def type(self, written: ClangType) -> tree.Type:
        if written.key not in self._types:
            of = self._clang.getCanonicalType(written)
            if of.key not in self._types:
                self._types[of.key] = self._new_type(of)
            self._types[written.key] = self._types[of.key]
        return self._types[written.key]

    def _new_type(self, of: ClangType) -> tree.Type:
        clang = self._clang
        is_const, is_volatile = clang.isConstQualifiedType(of), clang.isVolatileQualifiedType(of)
        if of.kind == _ENUM:
            of = clang.getCanonicalType(clang.getEnumDeclIntegerType(clang.getTypeDeclaration(of)))
        kind = "integer" if of.kind in (*_UNSIGNED, *_SIGNED) else _KINDS.get(of.kind)
        if of.kind == _UNEXPOSED_TYPE and clang.text(clang.getTypeSpelling(of)).endswith("__bf16"):
            kind = "real"
        record = self._record(of) if of.kind == _RECORD else None
        if kind is None and record is None:
            return UNKNOWN
        new = tree.Type(kind or "record", record=record, is_signed=of.kind in _SIGNED)
        new.is_const, new.is_volatile = bool(is_const), bool(is_volatile)
        if kind in ("pointer", "reference"):
            new.target, new.size, new.align = self.type(clang.getPointeeType(of)), 8, 8
            return new
        if kind in ("array", "vector"):
            new.target, new.count = self.type(clang.getElementType(of)), clang.getNumElements(of)
            if new.target is UNKNOWN:
                return UNKNOWN
        if kind not in ("void", "function"):
            new.size = max(clang.Type_getSizeOf(of), 0)
            new.align = max(clang.Type_getAlignOf(of), 1)
        new.name = clang.text(clang.getTypeSpelling(of)) if kind == "real" else ""
        return new

    def _record(self, of: ClangType) -> tree.Record | None:
        clang = self._clang
        cursor = clang.getTypeDeclaration(of)
        if cursor.key in self._records:
            return self._records[cursor.key]
        self._records[cursor.key] = None
        if clang.isInvalidDeclaration(cursor) or (size := clang.Type_getSizeOf(of)) < 0:
            return None
        name = clang.name(cursor)
        record = tree.Record(name, size, clang.Type_getAlignOf(of), cursor.kind == UNION)
        record.is_closure = name.startswith("(lambda")
        self._records[cursor.key] = record
        members = clang.members(clang.Type_visitFields, of)
        bases = clang.members(clang.visitCXXBaseClasses, of)
        if any(self.names_broken_type(clang.children(each)) for each in members):
            self._records[cursor.key] = None
            return None
        for base in bases:
            offset = clang.getOffsetOfBase(cursor, base) // 8
            kind = UNKNOWN if clang.isVirtualBase(base) else self.type(clang.getCursorType(base))
            record.fields.append(tree.Field("", kind, offset, tree.IN_PRELUDE, is_base=True))
        record.fields += map(self._new_field, members)
        for member, field in zip(members, record.fields[len(bases) :], strict=True):
            field.default = None if record.is_closure else self.default_of(member)
            field.is_object = record.is_closure and self._is_object(member, field, cursor)
        if not record.is_closure:
            self._note_special_functions(record, clang.members(clang.visitCXXMethods, of))
        return record

    def _is_object(self, cursor: Cursor, field: tree.Field, closure: Cursor) -> bool:
        """Whether it captures `this`: it points to the class around, and is no variable."""
        clang, around = self._clang, closure
        while around.kind in FUNCTIONS or clang.name(around).startswith("(lambda"):
            around = clang.getCursorSemanticParent(around)
        pointee = field.type.target if field.type.kind == "pointer" else None
        target = pointee.record if pointee else None
        if target is None or target is not self._records.get(around.key):
            return False
        return clang.getCursorReferenced(clang.cursor_at(cursor)).kind not in (VARIABLE, PARAMETER)

    def _new_field(self, cursor: Cursor) -> tree.Field:
        clang = self._clang
        name, of = clang.name(cursor), self.type(clang.getCursorType(cursor))
        offset = clang.Cursor_getOffsetOfField(cursor) // 8
        field = tree.Field(name if name.isidentifier() else "", of, offset, self.place(cursor))
        field.is_bits = bool(clang.Cursor_isBitField(cursor))
        self._fields[cursor.key] = field
        return field

    def default_of(self, cursor: Cursor) -> tree.Node | None:
        """Of a field or a parameter."""
        if cursor.kind == PARAMETER:
            initial = self._clang.Cursor_getVarDeclInitializer(cursor)
            return self._expression(initial) if is_valid(initial) else None
        # The sizes of a field's array are among its children too.
        given = [each for each in self._clang.children(cursor) if each.kind in EXPRESSIONS]
        if given:
            start = self._clang.extent(given[-1])[0]
            if re.search(r"=\s*.$|\{$", self._text.code[max(start - 4, 0) : start + 1]):
                return self._expression(given[-1])
        return None

    def _note_special_functions(self, record: tree.Record, methods: list[Cursor]) -> None:
        clang = self._clang
        for method in methods:
            if clang.CXXMethod_isDefaulted(method) or clang.CXXMethod_isDeleted(method):
                continue
            if method.kind == DESTRUCTOR:
                pattern = clang.getSpecializedCursorTemplate(method)
                start, end = clang.extent(pattern if is_valid(pattern) else method)
                record.has_destructor = not _EMPTY_BODY.search(self._text.code[start:end])
            elif clang.CXXConstructor_isDefaultConstructor(method):
                record.constructor = self.function(method)
            record.has_own_copy |= self._copies(method)
            record.has_constructors |= method.kind == CONSTRUCTOR
        for field in record.fields:
            of = field.type
            while of.kind == "array" and of.target:
                of = of.target
            if of.record:
                record.has_destructor |= of.record.has_destructor
                record.has_own_copy |= of.record.has_own_copy

    def _copies(self, method: Cursor) -> bool:
        clang = self._clang
        return bool(
            clang.CXXConstructor_isCopyConstructor(method)
            or clang.CXXConstructor_isMoveConstructor(method)
            or clang.CXXMethod_isCopyAssignmentOperator(method)
            or clang.CXXMethod_isMoveAssignmentOperator(method)
        )

    def field(self, cursor: Cursor) -> tree.Field | None:
        self.type(self._clang.getCursorType(self._clang.getCursorSemanticParent(cursor)))
        return self._fields.get(cursor.key)

    def variable(self, cursor: Cursor) -> tree.Variable:
        """An automatic one gets its initializer where it is declared."""
        if cursor.key in self._variables:
            return self._variables[cursor.key]
        clang = self._clang
        children, of = clang.children(cursor), self.type(clang.getCursorType(cursor))
        if clang.isInvalidDeclaration(cursor) or self.names_broken_type(children):
            of = UNKNOWN
        if cursor.kind == PARAMETER and of.kind == "array":  # libclang gives it as it is written.
            of = tree.Type("pointer", size=8, align=8, target=of.target)
        variable = tree.Variable(clang.name(cursor), of, self.place(cursor))
        variable.meaning, kinds = self._meaning(children), {each.kind for each in children}
        if _SHARED in kinds:
            is_extern = clang.Cursor_hasVarDeclExternalStorage(cursor) == 1
            variable.storage = "dynamic" if is_extern else "shared"
        elif clang.Cursor_hasVarDeclGlobalStorage(cursor) == 1:
            variable.storage = "constant" if _CONSTANT in kinds else "global"
            first = clang.getCanonicalCursor(cursor).key
            variable = self._variables.setdefault(first, variable)
        self._variables[cursor.key] = variable
        if variable.storage in ("constant", "global") and variable.initial is None:
            if is_valid(initial := clang.Cursor_getVarDeclInitializer(cursor)):
                variable.initial = self._expression(initial)
        return variable

    def _meaning(self, children: list[Cursor]) -> str:
        return next((self._clang.name(each) for each in children if each.kind == _ANNOTATION), "")

    def function(self, cursor: Cursor) -> tree.Function:
        if cursor.key not in self._functions:
            if is_valid(defined := self._clang.getCursorDefinition(cursor)):
                if defined.key not in self._functions:
                    self._new_function(defined)
                self._functions[cursor.key] = self._functions[defined.key]
            else:
                self._new_function(cursor)
        return self._functions[cursor.key]

    def _new_function(self, cursor: Cursor) -> None:
        clang, token_at = self._clang, self._text.token_at
        (start, end), children = clang.extent(cursor), clang.children(cursor)
        place = self.place(cursor), token_at(start), token_at(end - 1)
        function = self._functions[cursor.key] = tree.Function(clang.name(cursor), UNKNOWN, *place)
        self.cursors[function] = cursor
        if not self.names_broken_type(children):
            function.result = self.type(clang.getCursorResultType(cursor))
        function.meaning = self._meaning(children)
        function.is_kernel = any(each.kind == _KERNEL for each in children)
        if function.is_kernel:
            function.instance = self._instance(cursor)
            function.identity = clang.text(clang.getCursorUSR(cursor))
        if cursor.kind in FUNCTIONS[1:] and not clang.CXXMethod_isStatic(cursor):
            function.role = "constructor" if cursor.kind == CONSTRUCTOR else "method"
            function.owner = self.type(clang.getCursorType(clang.getCursorSemanticParent(cursor)))
            function.is_virtual = bool(clang.CXXMethod_isVirtual(cursor))
            if clang.CXXMethod_isDefaulted(cursor) and self._copies(cursor):
                function.implied = "copy"
            elif clang.CXXMethod_isDefaulted(cursor) and cursor.kind == CONSTRUCTOR:
                function.implied = "default"

    def _instance(self, cursor: Cursor) -> str | None:
        """The arguments of its template, after those of its class."""
        clang = self._clang
        owner = clang.getCursorSemanticParent(cursor)
        lists = [_in_angles(clang.head(cursor), clang.name(cursor))]
        if cursor.kind == METHOD:
            lists.insert(0, _in_angles(clang.text(clang.getCursorDisplayName(owner)), ""))
        return ", ".join(filter(None, lists)) or None


def _in_angles(text: str, name: str) -> str:
    """What stands between the angle brackets after the name."""
    if not (found := re.search(rf"\b{re.escape(name)}<", text)):
        return ""
    depth = 1
    for at in range(found.end(), len(text)):
        if not (depth := depth + (text[at] == "<") - (text[at] == ">")):
            return text[found.end() : at].strip()
    return ""
