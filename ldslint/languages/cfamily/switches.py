"""Tells which tests of conditionals the host could turn, and which of them bear on a kernel.

A test bears on a kernel if its conditional overlaps the kernel's code, or defines a name that this
code leads to: directly, through the bodies of macros, or through further such tests.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial

from ldslint.base.source import FILLER, Span
from ldslint.languages.cfamily import literals
from ldslint.languages.cfamily.conditionals import Conditional, Test, code_of, words_in
from ldslint.languages.cfamily.conditions import ASKED, Condition
from ldslint.languages.cfamily.preprocessor import Preprocessed
from ldslint.languages.cfamily.tokens import is_name, span_of
from ldslint.languages.protocol import Switch

# These tell which compiler reads the text. No host passes them.
_NEVER_PASSED = re.compile(
    r"true|false|_MSC_VER|_WIN\d+|__(?:cplusplus|has_\w+|(?:CUDA|NVCC|HIP|METAL|OPENCL|GNUC|clang"
    r"|APPLE|linux|CDT_PARSER|INTELLISENSE|JETBRAINS|STDC)\w*)"
)
_DEFINITION = re.compile(r"#\s*define\s+(\w+)((?:\\\r?\n|[^\r\n])*)")
_GROUP_WORD = re.compile(r"barrier|work_group|sub_group|__sync", re.IGNORECASE)
_ORDER = frozenset(("<", "<=", ">", ">="))
_PLAIN = _ORDER | {"==", "!=", "&&", "||", "!", "(", ")"}
_USUAL_SIZE = 64


class Switches:
    def __init__(
        self,
        preprocessed: Preprocessed,
        local_words: Collection[str],
        is_settled: Callable[[str], bool],
    ) -> None:
        """`is_settled` tells the names that the language or the target decides."""
        self._is_settled = is_settled
        self._preprocessed, self._local_words = preprocessed, local_words
        # A name that the source defines has a default, or guards a header.
        self._settled = {*preprocessed.defined, *preprocessed.removed}

    def is_group_word(self, word: str) -> bool:
        return word in self._local_words or _GROUP_WORD.search(word) is not None

    @cached_property
    def open(self) -> dict[int, Switch]:
        """The tests that the host could turn, by their numbers among all tests."""
        numbered = enumerate(map(self._switch, self._preprocessed.tests))
        return {number: switch for number, switch in numbered if switch}

    def hiding(self) -> list[Switch]:
        """Those that keep out local memory or a barrier, with those around them."""
        tests = self._preprocessed.tests
        hiders = [
            switch.span
            for number, switch in self.open.items()
            if any(map(self.is_group_word, tests[number].conditional.skipped_words))
        ]
        return [each for each in self.open.values() if any(map(each.span.holds, hiders))]

    def bearing_on(self, code: Sequence[Span], words: set[str]) -> tuple[list[Switch], set[str]]:
        """With all the names that the code may lead to on any side. `words` are its tokens."""
        tests, errors = self._preprocessed.tests, self._preprocessed.errors_reached
        names = self._through_macros(words.union(*(words_in(code_of(span)) for span in code)))
        bearing = {
            each
            for each in {test.conditional for test in tests}
            if self._may_include(each)
            or any(_overlap(each.span, span) for span in (*code, *errors))
        }
        while True:
            asked = {token.text for t in tests if t.conditional in bearing for token in t.line}
            names |= self._through_macros(asked - names)
            more = {t.conditional for t in tests if not names.isdisjoint(t.conditional.defines)}
            if more <= bearing:
                break
            bearing |= more
        found = [each for number, each in self.open.items() if tests[number].conditional in bearing]
        return found, names

    def _may_include(self, conditional: Conditional) -> bool:
        """A header that the language stands in for defines the same on every side."""
        is_provided = self._preprocessed.headers.is_provided
        return not all(name[:1] == "<" and is_provided(name[1:-1]) for name in conditional.includes)

    def defining(self, names: Collection[str]) -> set[Span]:
        """The spans of the conditionals that define one of these names."""
        conditionals: set[Conditional] = {
            self._preprocessed.tests[n].conditional for n in self.open
        }
        return {each.span for each in conditionals if not each.defines.isdisjoint(names)}

    @cached_property
    def _bodies(self) -> dict[str, list[str]]:
        """All the texts that each macro is defined as, in any branch."""
        bodies = defaultdict(list)
        for source in self._preprocessed.skipped:
            for name, body in _DEFINITION.findall(source.code.replace(FILLER, "")):
                bodies[name].append(body)
        return bodies

    def _through_macros(self, names: Iterable[str]) -> set[str]:
        found = set(names)
        pending = list(found)
        while pending:
            more = words_in("\n".join(self._bodies.get(pending.pop(), ()))) - found
            found |= more
            pending += more
        return found

    def _switch(self, test: Test) -> Switch | None:
        texts = [token.text for token in test.tokens]
        names = dict.fromkeys(text.removeprefix(ASKED) for text in filter(is_name, texts))
        left = tuple(n for n in names if n not in self._settled and not _NEVER_PASSED.fullmatch(n))
        left = tuple(name for name in left if not self._is_settled(name))
        if not left:
            return None
        numbers = [found[0] for text in texts if (found := literals.integer_literal(text))]
        values = _worth_trying(numbers, is_ordered=not _ORDER.isdisjoint(texts))
        valued = [name for name in left if name in texts]
        has_arithmetic = any(not (t in _PLAIN or is_name(t) or t[0].isdigit()) for t in texts)
        return Switch(
            span=test.conditional.span,
            line=span_of(test.line),
            undefined=left,
            holds=test.holds,
            holds_if=partial(_holds, test),
            values=dict.fromkeys(valued, values),
            is_plain=not valued or (len(valued) == 1 and not has_arithmetic),
        )


def _holds(test: Test, supposed: Mapping[str, int | None]) -> bool:
    return Condition(test.line[0], test.tokens, supposed).holds()


def _worth_trying(numbers: Sequence[int], *, is_ordered: bool) -> list[int]:
    """One on each side of each number. Those come first that a host would choose for a size."""
    likely = [_USUAL_SIZE] if is_ordered else []
    powers = [1 << n.bit_length() >> shift for n in numbers if is_ordered for shift in (1, 0, 2)]
    near = [n + step for step in (0, 1, -1) for n in numbers]
    values = dict.fromkeys([*likely, *powers, *near, 1, 2, 0])
    return sorted((value for value in values if value >= 0), key=lambda value: value == 0)


def _overlap(a: Span, b: Span) -> bool:
    return a.source is b.source and a.start < b.end and b.start < a.end
