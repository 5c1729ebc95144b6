"""Copies the bodies of functions out of clang, and marks each part that it did not understand.

After an error clang drops statements, often without a word. So the text of each statement must be
covered by its children, apart from the keywords and punctuation of its kind. What is not covered,
has no type or holds an error becomes a node of kind `lost`.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from ldslint.languages.cuda import tree
from ldslint.languages.cuda.clang import declarations as kinds
from ldslint.languages.cuda.clang.declarations import EXPRESSIONS, UNKNOWN, Declarations, is_valid
from ldslint.languages.cuda.clang.library import Clang, Cursor
from ldslint.languages.cuda.clang.text import Text
from ldslint.languages.cuda.tree import Node

# The kinds of node for those of cursor, whose numbers are from `CXCursorKind`.
_EXPRESSIONS = {
    100: "implicit", 101: "name", 102: "member", 103: "call", 109: "string", 111: "parentheses",
    112: "unary", 113: "subscript", 114: "binary", 115: "update", 116: "choice", 118: "cast",
    119: "list", 155: "list", 121: "statements", 123: "null", 131: "null", 132: "this",
    144: "lambda", 280: "bits", **dict.fromkeys((117, 124, 126, 127, 128), "cast"),
    **dict.fromkeys((106, 107, 110, 130, 136, 143, 153, 154), "constant"),
}  # fmt: skip
# Each with the pattern of the text that its children leave over.
_STATEMENTS = {
    200: ("attributed", r"\[\[.*\]\]|__attribute__.*"), 201: ("label", r"\w+:"),
    203: ("case", r"case:"), 204: ("default", r"default:"), 206: ("switch", r"switch\(\)"),
    205: ("if", r"if(constexpr)?\(;?\)(;?else)?"), 207: ("while", r"while\(\)"),
    208: ("do", r"do;?while\(\)"), 209: ("for", r"for\(;?;\)"), 210: ("goto", r"goto\w*"),
    212: ("continue", "continue"), 213: ("break", "break"), 214: ("return", "return"),
    215: ("assembly", r".*"), 225: ("each", r"for\(:?\)"), 230: ("nothing", ";"),
}  # fmt: skip
_MEMBER_REFERENCE, _STRING, _BLOCK, _DECLARATIONS = 47, 109, 202, 231
_POSTFIX = (1, 2)  # of `CXUnaryOperatorKind`
_NOTHING, _TRUTH = tree.Type("void"), tree.Type("bool", size=1)
_AFTER_VARIABLE = re.compile(r"\s*(?:[,;]|__align|__attribute__)")
_NOT_READ = "clang could not read this"


class Bodies:
    def __init__(self, clang: Clang, text: Text, errors: Sequence[tuple[int, str]]) -> None:
        self._clang, self._text, self._errors = clang, text, sorted(errors)
        self.declarations = Declarations(clang, text, self._expression)
        self._filled: set[tree.Function] = set()
        self._lambdas: dict[Node, Cursor] = {}
        self._operator = cache(lambda spell, kind: clang.text(getattr(clang, spell)(kind)))

    def head(self, function: tree.Function) -> tree.Function:
        """With its parameters."""
        clang, cursor = self._clang, self.declarations.cursors[function]
        parameters = clang.arguments(cursor)
        function.parameters = list(map(self.declarations.variable, parameters))
        if clang.CXXConstructor_isDefaultConstructor(cursor):  # It may be called out of sight.
            function.defaults = list(filter(None, map(self.declarations.default_of, parameters)))
        return function

    def inside(self, node: Node) -> Node:
        """The body of a lambda, for where no call leads to it."""
        return self._statement(self._lambdas[node])

    def filled(self, function: tree.Function) -> tree.Function:
        if function in self._filled:
            return function
        self._filled.add(function)
        clang, cursor = self._clang, self.declarations.cursors[function]
        children = clang.children(cursor)
        self.head(function)
        if function.implied or not children or children[-1].kind != _BLOCK:
            return function
        function.body = self._statement(children[-1])
        if function.role == "constructor":
            head = clang.extent(cursor)[0], clang.extent(children[-1])[0]
            if message := self._error_in(*head):
                function.body = self._lost(*head, message)
            for before, child in zip([cursor, *children], children, strict=False):
                if child.kind in EXPRESSIONS:
                    is_member = before.kind == _MEMBER_REFERENCE
                    named = clang.getCursorReferenced(before)
                    field = self.declarations.field(named) if is_member else None
                    function.initializers.append((field, self._expression(child)))
        return function

    def _error_in(self, start: int, end: int) -> str | None:
        at = bisect_left(self._errors, (start, ""))
        return self._errors[at][1] if at < len(self._errors) and self._errors[at][0] < end else None

    def _node(self, kind: str, of: tree.Type, start: int, end: int) -> Node:
        token_at = self._text.token_at
        return Node(kind, of, token_at(start), token_at(max(end - 1, start)))

    def _lost(self, start: int, end: int, why: str = "", parts: Sequence[Node] = ()) -> Node:
        node = self._node("lost", UNKNOWN, start, end)
        node.op, node.children = why or self._error_in(start, end + 2) or _NOT_READ, list(parts)
        return node

    def _statement(self, cursor: Cursor) -> Node:
        clang = self._clang
        if cursor.kind in EXPRESSIONS:
            return self._whole_expression(cursor)
        start, end = clang.extent(cursor)
        if cursor.kind == kinds.VARIABLE:
            return self._declaration(cursor)
        children = clang.children(cursor)
        if cursor.kind == _BLOCK:
            return self._block(children, start, end)
        if cursor.kind == _DECLARATIONS:
            return self._declarations(children, start, end)
        kind, pattern = _STATEMENTS.get(cursor.kind, ("lost", "(?!)"))
        node = self._node(kind, _NOTHING, start, end)
        if kind in ("label", "goto"):
            node.op = clang.name(children.pop() if kind == "goto" else cursor)
        elif kind == "assembly":
            node.op = _as_written(clang.text(clang.Cursor_getGCCAssemblyTemplate(cursor)))
        children = [each for each in children if each.kind != _STRING or kind != "assembly"]
        extents = list(map(clang.extent, children))
        rest = "".join("".join(self._text.code[a:b] for a, b in _gaps(start, end, extents)).split())
        is_constant = kind == "if" and rest.startswith("ifconstexpr")
        if is_constant and not self._error_in(start, extents[0][1]):
            node.children = self._live_branch(children, has_else=rest.endswith("else"))
        else:
            node.children = list(map(self._statement, children))
        is_covered = node.first == tree.IN_PRELUDE or re.fullmatch(pattern, rest)
        if not is_covered or (kind == "assembly" and self._error_in(start, end)):
            return self._lost(start, end, parts=node.children)
        if kind == "for":
            node.children = self._in_slots(node.children, extents)
        elif kind == "if":
            node.op = "else" if re.search(r"else(/\*.*|//.*)?$", rest) else ""
        elif kind == "assembly":
            node.value = _outputs(rest)
        return node

    def _live_branch(self, children: list[Cursor], *, has_else: bool) -> list[Node]:
        """The branch that `if constexpr` discards is an empty block over its old text."""
        test = len(children) - 2 - has_else
        value = self._clang.value(children[test])
        dead = None if value is None else test + (2 if value else 1)
        nodes = [
            self._node("nothing", _NOTHING, *self._clang.extent(child))
            if number == dead
            else self._statement(child)
            for number, child in enumerate(children)
        ]
        if value is not None:
            first, last = nodes[test].first, nodes[test].last
            nodes[test] = Node("constant", _TRUTH, first, last, value=int(bool(value)))
        return nodes

    def _in_slots(self, parts: list[Node], extents: list[tuple[int, int]]) -> list[Node]:
        """The start, the test, the step and the body of a `for`, of which clang omits the empty."""
        slots = [Node("nothing", _NOTHING, parts[-1].first, parts[-1].first)] * 3
        for part, (start, end) in zip(parts[:-1], extents, strict=False):
            is_first = self._text.code[start - 4 : start].rstrip().endswith("(")
            is_last = self._text.code[end : end + 4].lstrip().startswith(")")
            slots[0 if is_first else 2 if is_last else 1] = part
        return [*slots, parts[-1]]

    def _block(self, children: list[Cursor], start: int, end: int) -> Node:
        node, at = self._node("block", _NOTHING, start, end), start + 1
        for child in (*children, None):
            first, last = self._clang.extent(child) if child else (end - 1, end)
            between = self._text.code[at:first]
            if node.first != tree.IN_PRELUDE and (rest := between.strip("; \n")):
                begins = at + between.index(rest)
                node.children.append(self._lost(begins, begins + len(rest)))
            node.children += [self._statement(child)] if child else []
            at = max(at, last)
        return node

    def _declarations(self, children: list[Cursor], start: int, end: int) -> Node:
        node = self._node("declarations", _NOTHING, start, end)
        node.children = [self._declaration(c) for c in children if c.kind == kinds.VARIABLE]
        if any(child.kind == kinds.UNEXPOSED for child in children):
            return self._lost(start, end, "this kind of declaration is not supported")
        if node.children and node.first != tree.IN_PRELUDE:
            # An initializer that clang dropped lies between a variable and what follows it.
            ends = (self._clang.extent(c)[1] for c in children if c.kind == kinds.VARIABLE)
            for declared, at in zip(node.children, ends, strict=True):
                if not _AFTER_VARIABLE.match(self._text.code, at):
                    declared.children = [self._lost(at, end - 1)]
        return node

    def _declaration(self, cursor: Cursor) -> Node:
        start, end = self._clang.extent(cursor)
        variable = self.declarations.variable(cursor)
        node = self._node("declare", variable.type, start, end)
        node.target = variable
        if variable.type is UNKNOWN:
            node.op = self._error_in(start, end) or f"the type of `{variable.name}` is not known"
        initial = self._clang.Cursor_getVarDeclInitializer(cursor)
        if variable.storage == "automatic" and is_valid(initial):
            node.children = [self._whole_expression(initial)]
            if variable.type.kind == "array" and node.children[0].type.kind == "pointer":
                variable.type = node.type = node.children[0].type
        return node

    def _whole_expression(self, cursor: Cursor) -> Node:
        node = self._expression(cursor)
        start, end = self._clang.extent(cursor)
        if (message := self._error_in(start, end)) and node.kind != "lost":
            if not any(each.kind in ("lambda", "statements") for each in node.walk()):
                return self._lost(start, end, message, [node])
        return node

    def _expression(self, cursor: Cursor) -> Node:
        clang, kind = self._clang, _EXPRESSIONS.get(cursor.kind, "lost")
        start, end = clang.extent(cursor)
        node = self._node(kind, self.declarations.type(clang.getCursorType(cursor)), start, end)
        children = clang.children(cursor)
        parts = [each for each in children if each.kind in EXPRESSIONS]
        if kind == "call":
            self._call(node, cursor, parts)
            node.op = "zeroed" if self._text.code[end - 1] in ")}" else ""
        elif kind == "lambda":
            self._lambdas[node] = children[-1] if children else cursor
        elif kind == "statements":
            node.children = list(map(self._statement, children))
        elif kind == "name":
            self._name(node, cursor, parts)
        elif kind != "constant":
            node.children = list(map(self._expression, parts[-1:] if kind == "cast" else parts))
        if kind == "member":
            self._name(node, cursor, [])
        elif kind == "unary":
            number = clang.getCursorUnaryOperatorKind(cursor)
            spelled = self._operator("getUnaryOperatorKindSpelling", number)
            node.op = f"after {spelled}" if number in _POSTFIX else spelled
        elif kind in ("binary", "update"):
            number = clang.getCursorBinaryOperatorKind(cursor)
            node.op = self._operator("getBinaryOperatorKindSpelling", number)
        elif kind == "cast" and parts:
            before = self._text.code[start : clang.extent(parts[-1])[0]]
            node.op = "reference" if re.search(r"&\s*(?:\)|>\s*\()\s*$", before) else ""
        elif kind == "implicit" and len(parts) == 1 and clang.extent(parts[0]) != (start, end):
            self._suffix(node, children, self._text.code[clang.extent(parts[0])[1] : end])
        if node.type.kind == "array":
            node.type = _undisguised(node)
        if self._may_be_constant(node):
            node.value = clang.value(cursor)
        is_typed = node.type is not UNKNOWN or node.kind == "list" or node.target is not None
        is_odd = node.kind in ("implicit", "constant") and len(node.children) != 1
        if self.declarations.names_broken_type(children):
            node.kind, node.value = "lost", None
        if node.value is None and (node.kind == "lost" or is_odd or not is_typed):
            return self._lost(start, end, parts=[*filter(None, [node.receiver]), *node.children])
        return node

    def _suffix(self, node: Node, children: list[Cursor], after: str) -> None:
        """clang gives no kind of their own to `vector.x` and to `.field = value`."""
        if children[0].kind == _MEMBER_REFERENCE and len(children) == 2:
            node.kind, node.type = "designated", _NOTHING
            node.target = self.declarations.field(self._clang.getCursorReferenced(children[0]))
        elif found := re.fullmatch(r"\s*\.\s*([xyzw])", after):
            node.kind, node.op = "component", found[1]
        elif node.first != tree.IN_PRELUDE:
            node.kind = "lost"

    def _name(self, node: Node, cursor: Cursor, parts: list[Cursor]) -> None:
        named = self._clang.getCursorReferenced(cursor)
        if named.kind in (kinds.VARIABLE, kinds.PARAMETER):
            node.target = self.declarations.variable(named)
        elif named.kind in kinds.FUNCTIONS:
            node.target = self.declarations.function(named)
        elif named.kind == kinds.FIELD:
            node.target = self.declarations.field(named)
        elif parts:  # the argument that stands for a template's parameter
            node.kind, node.children = "parentheses", [self._expression(parts[-1])]

    def _call(self, node: Node, cursor: Cursor, parts: list[Cursor]) -> None:
        clang = self._clang
        called, arguments = clang.getCursorReferenced(cursor), clang.arguments(cursor)
        node.children = list(map(self._expression, arguments))
        if called.kind not in kinds.FUNCTIONS:
            node.receiver = self._expression(parts[0]) if parts else None
            return
        node.target = function = self.declarations.function(called)
        declared = clang.arguments(called)
        if function.role == "method" and len(arguments) > len(declared):  # an operator
            node.receiver, arguments = node.children.pop(0), arguments[1:]
        elif function.role == "method" and parts:
            callee = self._expression(parts[0])
            while callee.kind in ("parentheses", "implicit"):
                callee = callee.children[0]
            node.receiver = next(iter(callee.children), None)
        for number, parameter in enumerate(declared[: len(arguments)]):
            if node.children[number].kind == "lost" and clang.extent(arguments[number]) == (0, 0):
                default = self.declarations.default_of(parameter)
                node.children[number] = default or node.children[number]

    @staticmethod
    def _may_be_constant(node: Node) -> bool:
        """Only if evaluating it can have no side effect, since clang would not mention one."""
        if node.type.kind not in ("bool", "integer", "real") or node.type.is_volatile:
            return False
        if node.kind == "name" and isinstance(node.target, tree.Variable):
            return node.target.type.is_const
        if node.kind in ("call", "member"):
            return all(map(_is_fixed, [*node.children, *filter(None, [node.receiver])]))
        if node.kind in ("lost", "update", "list") or node.op in ("++", "--", "="):
            return False
        return all(child.value is not None for child in node.children)


def _undisguised(node: Node) -> tree.Type:
    """libclang takes a parameter that is written as an array for one, and what stems from it."""
    given = [node.target.type] if isinstance(node.target, tree.Variable) else []
    is_step = "+" in node.op or "-" in node.op
    if is_step or node.kind in ("implicit", "parentheses", "binary", "update", "choice"):
        given += [child.type for child in node.children[node.kind == "choice" :]]
    return next((of for of in given if of.kind == "pointer"), node.type)


def _is_fixed(node: Node) -> bool:
    """Whether it has no side effect."""
    if node.value is not None or node.kind == "name":
        return True
    is_made = isinstance(node.target, tree.Function) and node.target.implied is not None
    is_plain = is_made or node.kind in ("implicit", "parentheses", "cast", "list", "member")
    return is_plain and node.receiver is None and all(map(_is_fixed, node.children))


def _gaps(start: int, end: int, extents: list[tuple[int, int]]) -> list[tuple[int, int]]:
    gaps = []
    for first, last in sorted(extents):
        gaps.append((start, first))
        start = max(start, last)
    return [*gaps, (start, end)]


def _outputs(assembly: str) -> int:
    """How many of the operands are written."""
    return len(re.findall(r'"[=+]&?\w"\(', assembly))


def _as_written(template: str) -> str:
    """clang gives the template of assembly in LLVM's spelling."""
    template = re.sub(r"\$(?:(\d+)|\{(\d+):\w+\})", lambda m: f"%{m[1] or m[2]}", template)
    return template.replace("$(", "{").replace("$)", "}").replace("$|", "|")
