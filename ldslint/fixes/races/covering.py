"""Chooses the fewest points that separate every pair of accesses."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

_T = TypeVar("_T", bound=Hashable)
_MOST_BRANCHES = 5000


def fewest(options: Sequence[Sequence[_T]], cost: Mapping[_T, int]) -> list[_T]:
    """A point of each list: the fewest in all, then the cheapest, then those listed first."""
    serves: dict[_T, frozenset[int]] = {}
    for number, points in enumerate(options):
        for point in points:
            serves[point] = serves.get(point, frozenset()) | {number}
    best: list[_T] | None = None
    branches = 0

    def price(points: list[_T]) -> tuple[int, int]:
        return len(points), sum(cost.get(point, 0) for point in points)

    def extend(chosen: list[_T], left: frozenset[int]) -> None:
        nonlocal best, branches
        branches += 1
        if best is not None and (price(chosen) >= price(best) or branches > _MOST_BRANCHES):
            return
        if not left:
            best = chosen
            return
        points = options[min(left, key=lambda number: (len(options[number]), number))]
        unlike: dict[frozenset[int], _T] = {}
        for point in sorted(points, key=lambda p: (-len(serves[p] & left), cost.get(p, 0))):
            unlike.setdefault(serves[point] & left, point)
        for served, point in unlike.items():
            extend([*chosen, point], left - served)

    extend([], frozenset(range(len(options))))
    return best or []
