"""One way to build and launch a kernel."""

from __future__ import annotations

from ldslint.base.frozen import frozen
from ldslint.base.settings import Shape, Side


@frozen
class Build:
    """How the source is read. The default is what the user stated, under the first guesses."""

    guesses: int = 0  # the number of a set of guesses for undefined names
    target: int = 0  # the number of the target whose compiler reads it
    side: Side | None = None  # of the conditionals, if it is another than in the settings


@frozen
class Scenario:
    build: Build
    local_size: Shape
    sub_group_size: int
    args: tuple[tuple[str, int], ...] = ()  # beyond those that are stated
    local_args: tuple[tuple[str, int], ...] = ()  # likewise
    num_groups: Shape | None = None  # unless it is stated
    assumptions: tuple[str, ...] = ()  # beyond those that are stated
