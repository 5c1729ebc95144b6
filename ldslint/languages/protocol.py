"""All that the analysis and the rules know of a language.

A language reads a source file into a `Program`, which lists its kernels without reading their
bodies. Each `KernelSource` gives the IR of one kernel, and says what had to be guessed to get it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from ldslint.base.settings import BuildOptions, HostFacts
from ldslint.base.source import CodeError, SourceFile, Span

if TYPE_CHECKING:
    from ldslint import ir
    from ldslint.ir.types import Space

GUESS_SETS = 4  # the different sets of guesses that a language makes for undefined names
# Those are powers of two, which all fall on the banks alike. Costs are also tried in this set.
ODD_GUESSES = GUESS_SETS

# A "parameter" is one of a template that nothing instantiates.
HoleKind = Literal[
    "size", "value", "type", "function", "qualifier", "statement", "include", "parameter"
]


class Hole(NamedTuple):
    """A name that the source uses and never defines."""

    name: str
    kind: HoleKind
    span: Span  # its first use
    guess: str | None = None


class Directive(NamedTuple):
    """What a `// ldslint:` comment says."""

    keyword: str
    value: Any  # what the keyword's reader returns
    span: Span
    comment: Span

    @property
    def is_suppression(self) -> bool:
        """If so, its value is the names of rules."""
        return self.keyword.endswith("ignore")


class Switch(NamedTuple):
    """One test of a conditional, whose outcome the host's macros could change."""

    span: Span  # of the whole conditional
    line: Span  # of the test
    undefined: tuple[str, ...]  # the names that it leaves to the host
    holds: bool  # in this reading
    holds_if: Callable[[Mapping[str, int | None]], bool]  # just these names are defined
    values: Mapping[str, Sequence[int]]  # worth trying, for each name whose value it asks
    is_plain: bool  # those values bring about every outcome that any could
    is_close: bool = False  # it lies in code that uses the group, or defines a macro for that


class Words(NamedTuple):
    """How the language spells what a finding or a fix has to name."""

    barrier: str  # the function
    local_fence: str
    global_fence: str
    local_space: str
    declares_local_anywhere: bool
    sub_group_barrier: str | None = None  # if it is the cure for a race within a sub-group
    terms: tuple[tuple[str, str], ...] = ()  # patterns of ldslint's own words, and its words

    def flag_for(self, space: Space) -> str:
        # By its value, so that a run from the cache need not load the IR.
        return self.local_fence if space.value == "local" else self.global_fence

    def say(self, text: str) -> str:
        """With its own word for "work-item" and the like. Quoted code stays as it is."""
        parts = re.split(r"(`[^`\n]*`)", text) if self.terms else [text]
        for pattern, word in self.terms:
            parts[::2] = (re.sub(pattern, word, part) for part in parts[::2])
        return "".join(parts)


class SourceLaunch(NamedTuple):
    """A launch that is written in the source."""

    span: Span
    facts: HostFacts  # those of its parts that are constants
    may_opt_in: bool  # the host may ask for more local memory than a group gets by default


class KernelSource(Protocol):
    """One kernel, or one instance of a template with one launch, under one set of guesses."""

    @property
    def name(self) -> str: ...
    @property
    def key(self) -> str:
        """Tells it from the others of its name, also in another reading of the file."""

    @property
    def instance(self) -> str | None:
        """The arguments of its template."""

    @property
    def instances_left_out(self) -> int:
        """How many instances a limit left unchecked. Only the first instance counts them."""

    @property
    def launch(self) -> SourceLaunch | None: ...
    @property
    def span(self) -> Span:
        """Where its name is written."""

    @property
    def whole(self) -> Span: ...
    @property
    def directives(self) -> Sequence[Directive]:
        """The directives above it, inside it, and on its last line."""

    @property
    def uses_group(self) -> bool:
        """Whether it can reach local memory, a barrier or a function of the whole group."""

    @property
    def dimensions(self) -> Sequence[int]:
        """The dimensions in which it asks for a local id."""

    @property
    def digest(self) -> str:
        """A digest of its code and of all that it names."""

    @property
    def own_digest(self) -> str:
        """A digest of its own code, without its name."""

    def function(self) -> ir.Function:
        """Raises `CodeError`."""

    def guessed_sizes(self) -> Mapping[str, int]:
        """Reads all that a run needs, since every use of a size must see the same guess."""

    def condition(self, text: str) -> ir.Expr | None:
        """None if it names something other than the kernel's arguments. Raises `CodeError`."""

    def holes(self) -> list[Hole]:
        """The undefined names that it reaches, in the code that has been read."""

    def unclear(self) -> list[tuple[Span, str]]:
        """What it reaches that the IR does not show, each with the reason."""

    def damage(self) -> CodeError | None:
        """An error after which its code may not be what the author meant."""

    def switches(self) -> list[Switch]:
        """The tests that may decide what it does to the group, in the order of the reading."""

    def supposed(self) -> list[Hole]:
        """The macros of the build's side whose values have found their way into its code."""

    def under_guesses(self, number: int) -> KernelSource: ...


class Program(Protocol):
    """A source file with its headers."""

    @property
    def source(self) -> SourceFile: ...
    @property
    def sources(self) -> list[SourceFile]:
        """The file and its headers."""

    @property
    def dependencies(self) -> Mapping[str, SourceFile | None]:
        """Each path that was looked for, with None if nothing was there."""

    @property
    def found_by_search(self) -> Mapping[str, str]:
        """The headers that a compiler would not have found, with the paths that were taken."""

    @property
    def missing_headers(self) -> Mapping[str, Span]: ...
    @property
    def errors_reached(self) -> Sequence[Span]:
        """Each `#error` that the preprocessor came to."""

    @property
    def rests_on_device(self) -> bool:
        """Whether the code that has been read might mean something else on another device."""

    def kernels(self) -> Sequence[KernelSource]: ...
    def errors(self) -> list[CodeError]:
        """The errors in the code that has been read."""

    def directives(self, source: SourceFile) -> list[Directive]:
        """The file's directives, without those that an `#if` leaves out."""

    def mistaken_directives(self, rules: Collection[str]) -> list[str]: ...
    def tests_undefined_value(self) -> bool:
        """Whether an `#if` asks for the value of a name that only the host could define."""

    def hiding_local_memory(self) -> list[Switch]:
        """The tests that keep out text with local memory or a barrier, in the main file."""


class Language(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def default_target(self) -> str: ...
    @property
    def words(self) -> Words: ...
    @property
    def finds_includers(self) -> bool:
        """Whether it reads a header's kernels through a file that includes them."""

    def programs_in(self, source: SourceFile) -> list[SourceFile]:
        """The file itself, or each of the programs that a host's file holds."""

    def headers_of(self, source: SourceFile, build: BuildOptions) -> list[str]:
        """The paths of the headers that it includes. This needs only the preprocessor."""

    def read(self, source: SourceFile, build: BuildOptions) -> Program: ...
