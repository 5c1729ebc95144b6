"""One fault is one diagnostic, however many kernels, variants, files or accesses show it.

Findings are kept apart until comments, options and baselines have had their say. Otherwise
accepting one would hide the others that it stands for.
"""

import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from ldslint.base.diagnostics import RANK, Diagnostic, Related, reading_order


def merged(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The findings of one file as a user sees them."""
    return sorted(_folded(distinct(findings)), key=reading_order)


def distinct(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Without those that another kernel or variant shows as badly."""
    return [finding for group in without_duplicates(by_kernel(findings)) for finding in group]


def by_kernel(findings: Iterable[Diagnostic]) -> list[list[Diagnostic]]:
    """A group for each kernel in each variant, and for each of its instances and launches."""
    groups: dict[Hashable, list[Diagnostic]] = {}
    for finding in findings:
        key = finding.kernel, finding.details.get("variant"), finding.entry
        groups.setdefault(key, []).append(finding)
    return list(groups.values())


def without_duplicates(groups: Sequence[Sequence[Diagnostic]]) -> list[list[Diagnostic]]:
    """Keep each fault only in the first group that shows it at its worst.

    What one group holds at one place is distinct already: the load and the store of `a[i] += x`.
    """
    real_path = cache(os.path.realpath)
    faults = [[(fault_of(d, real_path(d.place.filename)), d) for d in group] for group in groups]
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


def fault_of(diagnostic: Diagnostic, file: str) -> Hashable:
    """Equal for the findings that show one fault in this file."""
    # Messages about kernels differ in their witnesses; others differ only for different faults.
    wording = None if diagnostic.kernel else diagnostic.message
    place = diagnostic.place
    return diagnostic.code, file, place.location, place.end_location, diagnostic.target, wording


def _folded(findings: Sequence[Diagnostic]) -> Iterable[Diagnostic]:
    families: dict[Hashable, list[Diagnostic]] = {}
    for number, finding in enumerate(findings):
        key = finding.family and (finding.kernel, finding.details.get("variant"), finding.family[0])
        families.setdefault(key or number, []).append(finding)
    return map(_as_one, families.values())


def _as_one(family: list[Diagnostic]) -> Diagnostic:
    """The gravest speaks for all, so that folding never changes the exit code."""
    if len(family) == 1:
        return family[0]
    head = min(family, key=lambda each: (-RANK[each.severity], each.family or ()))
    related = {each.place: each for each in head.related}
    for other in family:
        for each in (Related(other.place, "the same cause shows here"), *other.related):
            related.setdefault(each.place, each)
    fix = head.fix or next((each.fix for each in family if each.fix), None)
    others = (each for place, each in related.items() if place != head.place)
    return replace(head, related=tuple(others), fix=fix)
