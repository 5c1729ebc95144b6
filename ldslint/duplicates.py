"""One fault is one diagnostic, however many kernels, variants or files show it."""

import os
from collections.abc import Hashable, Sequence

from ldslint.diagnostics import RANK, Diagnostic


def without_duplicates(groups: Sequence[Sequence[Diagnostic]]) -> list[list[Diagnostic]]:
    """Keep each fault only in the first group that shows it at its worst.

    What one group holds at one place is distinct already: the load and the store of `a[i] += x`.
    """
    faults = [[(_fault(diagnostic), diagnostic) for diagnostic in group] for group in groups]
    worst: dict[Hashable, tuple[tuple[int, int], int]] = {}
    for index, group in enumerate(faults):
        for fault, diagnostic in group:
            if fault not in worst or gravity(diagnostic) > worst[fault][0]:
                worst[fault] = gravity(diagnostic), index
    return [
        [diagnostic for fault, diagnostic in group if worst[fault][1] == index]
        for index, group in enumerate(faults)
    ]


def gravity(diagnostic: Diagnostic) -> tuple[int, int]:
    return RANK[diagnostic.severity], diagnostic.details.get("degree") or 0


def _fault(diagnostic: Diagnostic) -> Hashable:
    # Messages about kernels differ in their witnesses; others differ only for different faults.
    wording = None if diagnostic.kernel else diagnostic.message
    place = diagnostic.place
    file = os.path.abspath(place.filename)
    return diagnostic.code, file, place.location, place.end_location, diagnostic.target, wording
