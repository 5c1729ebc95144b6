"""The part of libclang's C interface that is used, through ctypes.

The package's own Python bindings take long to import, and add a C++ library to every parse.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_longlong, c_uint, c_ulong, c_void_p
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_KEEP_GOING = 0x200  # Without it, the first fatal error ends the instantiation of templates.
_CONTINUE, _ERROR, _TERSE = 1, 3, 17
_INTEGER, _REAL = 1, 2
_FILE = b"program.cu"


class Cursor(ctypes.Structure):
    _fields_ = (("kind", c_int), ("extra", c_int), ("key", c_void_p), ("rest", c_void_p * 2))


class ClangType(ctypes.Structure):
    _fields_ = (("kind", c_int), ("key", c_void_p), ("unit", c_void_p))


class _Text(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _Location(ctypes.Structure):
    _fields_ = (("pointers", c_void_p * 2), ("key", c_uint))


class _Range(ctypes.Structure):
    _fields_ = (("pointers", c_void_p * 2), ("start", c_uint), ("end", c_uint))


class _Unsaved(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("contents", c_char_p), ("length", c_ulong))


_Visitor = ctypes.CFUNCTYPE(c_int, Cursor, Cursor, c_void_p)
_MemberVisitor = ctypes.CFUNCTYPE(c_int, Cursor, c_void_p)
# The result, the parameters, and the names without `clang_`.
_FUNCTIONS: tuple[tuple[Any, tuple[Any, ...], str], ...] = (
    (c_void_p, (c_int, c_int), "createIndex"),
    (c_void_p, (c_void_p, c_char_p, c_void_p, c_int, c_void_p, c_uint, c_uint),
     "parseTranslationUnit"),
    (None, (c_void_p,), """disposeTranslationUnit disposeDiagnostic EvalResult_dispose
        PrintingPolicy_dispose"""),
    (Cursor, (c_void_p,), "getTranslationUnitCursor"),
    (c_int, (c_void_p,), "getNumDiagnostics getDiagnosticSeverity EvalResult_getKind"),
    (c_void_p, (c_void_p, c_uint), "getDiagnostic"),
    (_Location, (c_void_p,), "getDiagnosticLocation"),
    (_Text, (c_void_p,), "getDiagnosticSpelling getDiagnosticCategoryText"),
    (c_longlong, (c_void_p,), "EvalResult_getAsLongLong"),
    (c_double, (c_void_p,), "EvalResult_getAsDouble"),
    (c_char_p, (_Text,), "getCString"),
    (None, (_Text,), "disposeString"),
    (_Location, (_Range,), "getRangeStart getRangeEnd"),
    (None, (_Location, c_void_p, c_void_p, c_void_p, POINTER(c_uint)), "getExpansionLocation"),
    (c_uint, (Cursor, _Visitor, c_void_p), "visitChildren"),
    (c_uint, (ClangType, _MemberVisitor, c_void_p),
     "Type_visitFields visitCXXBaseClasses visitCXXMethods"),
    (Cursor, (Cursor,), """getCursorReferenced getCursorDefinition getCanonicalCursor
        getCursorSemanticParent Cursor_getVarDeclInitializer getSpecializedCursorTemplate"""),
    (Cursor, (Cursor, c_uint), "Cursor_getArgument"),
    (ClangType, (Cursor,), "getCursorType getCursorResultType getEnumDeclIntegerType"),
    (_Range, (Cursor,), "getCursorExtent"),
    (_Location, (Cursor,), "getCursorLocation"),
    (_Text, (Cursor,), """getCursorSpelling getCursorDisplayName getCursorUSR
        Cursor_getGCCAssemblyTemplate"""),
    (c_void_p, (Cursor,), "Cursor_Evaluate Cursor_getTranslationUnit"),
    (Cursor, (c_void_p, _Location), "getCursor"),
    (c_longlong, (Cursor,), "Cursor_getOffsetOfField"),
    (c_longlong, (Cursor, Cursor), "getOffsetOfBase"),
    (c_int, (Cursor,), """Cursor_getNumArguments getCursorBinaryOperatorKind isVirtualBase
        getCursorUnaryOperatorKind isInvalidDeclaration isCursorDefinition Cursor_isBitField
        Cursor_hasVarDeclGlobalStorage Cursor_hasVarDeclExternalStorage Cursor_hasAttrs
        CXXMethod_isStatic CXXMethod_isDefaulted CXXMethod_isDeleted CXXMethod_isVirtual
        CXXMethod_isCopyAssignmentOperator CXXMethod_isMoveAssignmentOperator
        CXXConstructor_isCopyConstructor CXXConstructor_isMoveConstructor
        CXXConstructor_isDefaultConstructor"""),
    (c_void_p, (Cursor,), "getCursorPrintingPolicy"),
    (None, (c_void_p, c_int, c_uint), "PrintingPolicy_setProperty"),
    (_Text, (Cursor, c_void_p), "getCursorPrettyPrinted"),
    (_Text, (c_int,), "getBinaryOperatorKindSpelling getUnaryOperatorKindSpelling"),
    (ClangType, (ClangType,), "getCanonicalType getPointeeType getElementType"),
    (Cursor, (ClangType,), "getTypeDeclaration"),
    (_Text, (ClangType,), "getTypeSpelling"),
    (c_longlong, (ClangType,), "Type_getSizeOf Type_getAlignOf getNumElements"),
    (c_int, (ClangType,), "isConstQualifiedType isVolatileQualifiedType"),
)  # fmt: skip


def library_path() -> Path | None:
    """Of the shared library that the extra installs."""
    spec = find_spec("clang")
    folders = spec.submodule_search_locations or () if spec else ()
    return next((path for top in folders for path in Path(top).glob("native/*clang*.*")), None)


class Clang:
    """Has each function of `_FUNCTIONS` as an attribute. Raises `OSError` or `AttributeError`."""

    def __init__(self) -> None:
        library = ctypes.CDLL(str(library_path()))
        for result, parameters, names in _FUNCTIONS:
            for name in names.split():
                function = getattr(library, f"clang_{name}")
                function.restype, function.argtypes = result, parameters
                setattr(self, name, function)
        self._index = self.createIndex(0, 0)
        self._found: list[Cursor] = []
        self._in_text = range(0)  # clang's own numbers for the offsets of the parsed text
        self._visitor, self._member_visitor = _Visitor(self._keep), _MemberVisitor(self._keep)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)

    def _keep(self, cursor: Cursor, *_: object) -> int:
        self._found.append(cursor)
        return _CONTINUE

    @contextmanager
    def parsed(self, text: str, arguments: Sequence[str]) -> Iterator[int]:
        data = text.encode("ascii")
        listed = (c_char_p * len(arguments))(*(each.encode() for each in arguments))
        file = _Unsaved(_FILE, data, len(data))
        unit = self.parseTranslationUnit(
            self._index, _FILE, listed, len(arguments), byref(file), 1, _KEEP_GOING
        )
        if not unit:
            raise ChildProcessError("clang failed on it")
        whole = self.getCursorExtent(self.getTranslationUnitCursor(unit))
        end = self.offset(self.getRangeEnd(whole))
        is_linear = whole.end - whole.start == end - self.offset(self.getRangeStart(whole))
        self._in_text = range(whole.end - end, whole.end + 1) if is_linear else range(0)
        try:
            yield unit
        finally:
            self.disposeTranslationUnit(unit)

    def text(self, text: _Text) -> str:
        data: bytes = self.getCString(text) or b""
        self.disposeString(text)
        return data.decode(errors="replace")

    def name(self, cursor: Cursor) -> str:
        return self.text(self.getCursorSpelling(cursor))

    def head(self, cursor: Cursor) -> str:
        """A declaration as clang prints it, without its body."""
        policy = self.getCursorPrintingPolicy(cursor)
        self.PrintingPolicy_setProperty(policy, _TERSE, 1)
        printed = self.text(self.getCursorPrettyPrinted(cursor, policy))
        self.PrintingPolicy_dispose(policy)
        return printed

    def children(self, cursor: Cursor) -> list[Cursor]:
        self._found = []
        self.visitChildren(cursor, self._visitor, None)
        return self._found

    def members(self, visit: Any, of: ClangType) -> list[Cursor]:
        self._found = []
        visit(of, self._member_visitor, None)
        return self._found

    def arguments(self, cursor: Cursor) -> list[Cursor]:
        count = self.Cursor_getNumArguments(cursor)
        return [self.Cursor_getArgument(cursor, number) for number in range(count)]

    def cursor_at(self, cursor: Cursor) -> Cursor:
        """What is written at the cursor's place."""
        unit = self.Cursor_getTranslationUnit(cursor)
        found: Cursor = self.getCursor(unit, self.getCursorLocation(cursor))
        return found

    def offset(self, location: _Location) -> int:
        offset = c_uint()
        self.getExpansionLocation(location, None, None, None, byref(offset))
        return offset.value

    def extent(self, cursor: Cursor) -> tuple[int, int]:
        extent, in_text = self.getCursorExtent(cursor), self._in_text
        if extent.start in in_text and extent.end in in_text:  # This saves four calls of five.
            return extent.start - in_text.start, extent.end - in_text.start
        return self.offset(self.getRangeStart(extent)), self.offset(self.getRangeEnd(extent))

    def value(self, cursor: Cursor) -> int | float | None:
        """clang passes over side effects, so the caller has to rule them out."""
        if not (result := self.Cursor_Evaluate(cursor)):
            return None
        readers = {_INTEGER: self.EvalResult_getAsLongLong, _REAL: self.EvalResult_getAsDouble}
        read = readers.get(self.EvalResult_getKind(result))
        value: int | float | None = read(result) if read else None
        self.EvalResult_dispose(result)
        return value

    def errors(self, unit: int) -> Iterator[tuple[int, str, str]]:
        """The offset, the message and the category of each."""
        for number in range(self.getNumDiagnostics(unit)):
            error = self.getDiagnostic(unit, number)
            if self.getDiagnosticSeverity(error) >= _ERROR:
                yield (
                    self.offset(self.getDiagnosticLocation(error)),
                    self.text(self.getDiagnosticSpelling(error)),
                    self.text(self.getDiagnosticCategoryText(error)),
                )
            self.disposeDiagnostic(error)
