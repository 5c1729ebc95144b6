"""What the analysis of one file is told, after options, configuration and defaults are merged."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from fnmatch import fnmatchcase

from ldslint.base.frozen import frozen
from ldslint.base.source import SourceFile

Shape = tuple[int, int, int]
# Macros that the host may define, and that lead to other branches of the conditionals. A name
# without a value is defined for their tests only, and stays a hole in the code.
Side = tuple[tuple[str, int | None], ...]

PRELUDE_NAME = "<recorded>"  # stands for a file's name, where the text is a recording's


def rank_of(shape: Sequence[int]) -> int:
    """The number of dimensions that a work-group size uses."""
    return 3 if shape[2] > 1 else 2 if shape[1] > 1 else 1


def shape_text(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape[: rank_of(shape)]))


def side_text(side: Side) -> str:
    return " ".join(f"-D {name}" + ("" if value is None else f"={value}") for name, value in side)


class UsageError(Exception):
    """Wrong usage or configuration. The message names the cause and the place."""


@frozen
class Device:
    """What a compiler knows of the GPU that it compiles for."""

    pointer_bytes: int = 8
    local_pointer_bytes: int = 8  # also for private memory
    wave: int = 64
    # These two decide macros. They are known only where the user named the target.
    isa: str | None = None
    opencl_version: int | None = None
    name: str = field(default="", compare=False)  # of its target


@frozen
class BuildOptions:
    """What the host passes to the compiler."""

    # In order. The name may carry parameters, as in `F(x)`; a value of None undefines.
    defines: tuple[tuple[str, str | None], ...] = ()
    quote_dirs: tuple[str, ...] = ()  # searched first, and only for `#include "name"`
    include_dirs: tuple[str, ...] = ()
    system_dirs: tuple[str, ...] = ()  # searched last
    macro_files: tuple[str, ...] = ()  # read before `includes`, for their macros alone
    includes: tuple[str, ...] = ()
    std: str | None = None  # such as "CL1.2"
    device: Device = Device()
    # Edited files that stand in for those of the same path on disk.
    overlay: tuple[SourceFile, ...] = ()
    side: Side = ()  # supposed, and not stated
    # From a recording: the text that the host puts before the source, which may be empty.
    prelude: str | None = None
    # The only functions that differ from a reading whose syntax has been checked, if that is so.
    edited_functions: frozenset[str] | None = None

    @property
    def folders(self) -> tuple[str, ...]:
        return *self.quote_dirs, *self.include_dirs, *self.system_dirs


@frozen
class RecordedLaunch:
    """One that a host was seen to make. It guarantees nothing of the others."""

    local_size: Shape
    num_groups: Shape | None = None
    args: tuple[tuple[str, int], ...] = ()
    local_args: tuple[tuple[str, int], ...] = ()


@frozen
class HostFacts:
    """What the host guarantees about the launch of a kernel."""

    local_size: Shape | None = None
    local_size_from: str = "option"  # comment, option or config
    overrules_comment: bool = False  # `local_size` holds even where a comment states another
    num_groups: Shape | None = None
    args: Mapping[str, int] = field(default_factory=dict)  # `n`, or a field: `info.dims[0]`
    local_args: Mapping[str, int | str] = field(default_factory=dict)  # bytes, or `4*n`
    assumptions: tuple[str, ...] = ()  # C expressions, such as `n % 64 == 0`
    sub_group_size: int | None = None
    smaller_sizes: tuple[Shape, ...] = ()  # the rest of a range that ends in `local_size`
    full_groups: bool | None = None
    lockstep: int | None = None
    recorded: tuple[RecordedLaunch, ...] = ()

    def under(self, later: "HostFacts") -> "HostFacts":
        """What `later` states wins. Assumptions add up."""
        return replace(
            later if later.local_size else self,  # for the size, and all that goes with it
            num_groups=later.num_groups or self.num_groups,
            args={**self.args, **later.args},
            local_args={**self.local_args, **later.local_args},
            assumptions=tuple(dict.fromkeys(self.assumptions + later.assumptions)),
            sub_group_size=later.sub_group_size or self.sub_group_size,
            full_groups=self.full_groups if later.full_groups is None else later.full_groups,
            lockstep=later.lockstep or self.lockstep,
            recorded=self.recorded + later.recorded,
        )


@frozen
class Settings:
    build: BuildOptions = field(default_factory=BuildOptions)
    host: HostFacts = field(default_factory=HostFacts)
    # Globs for kernels, each with facts that are laid over `host`, in order.
    host_by_kernel: tuple[tuple[str, HostFacts], ...] = ()
    kernels: tuple[str, ...] = ()  # globs; empty means all
    targets: tuple[str, ...] = ("gcn",)  # names, aliases or paths of TOML files
    are_targets_stated: bool = False  # if not, the language has its own
    language: str | None = None  # if it is stated, and not read off the file
    rules: frozenset[str] | None = None  # None means those that are on by default
    min_degree: int = 3
    min_share: float = 5  # per cent
    compute_units: int | None = None
    registers: int | None = None

    def host_of(self, kernel: str) -> HostFacts:
        facts = self.host
        for pattern, own in self.host_by_kernel:
            facts = facts.under(own) if fnmatchcase(kernel, pattern) else facts
        return facts

    def selects(self, kernel: str) -> bool:
        return not self.kernels or any(fnmatchcase(kernel, each) for each in self.kernels)
