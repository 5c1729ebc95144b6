"""Keeps the faults that hold whichever way the sizes, macros and types were guessed.

Each guess has rivals: scenarios that differ in that guess alone. One merge serves them all. A
fault stays if every rival has it too, and is otherwise set aside as unsettled.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod
from typing import NamedTuple

from ldslint.analysis.examination import faults_of_rival
from ldslint.analysis.scenario import Scenario
from ldslint.analysis.shapes import Shapes
from ldslint.analysis.study import Study
from ldslint.base import limits
from ldslint.base.prose import series
from ldslint.base.settings import shape_text
from ldslint.base.source import CodeError
from ldslint.engine.trace import Access
from ldslint.faults.fault import OVERRUN, RACE, UNSTORED, Fault, Unsettled
from ldslint.faults.proof import Findings
from ldslint.languages.protocol import GUESS_SETS, ODD_GUESSES, Hole

_MISFITS = (OVERRUN, UNSTORED)  # a shape that adds these is not the real one
_OTHER_SUB_GROUPS = (32, 64)

# Words for the scenarios that have a fault, given those and the ones that do not.
_Wording = Callable[[Sequence[Scenario], Sequence[Scenario]], str]


def merged(
    own: Findings, by_scenario: Mapping[Scenario, Sequence[Fault]], words: _Wording
) -> Findings:
    """`by_scenario` has the faults of the chosen scenario, and those of each of its rivals."""
    shown, common = _by_key(by_scenario), _common(own, by_scenario)
    unsettled = list(own.unsettled)
    for having in shown.values():
        fault, without = next(iter(having.values())), [s for s in by_scenario if s not in having]
        if without and not any(_is_kin(fault, each) for each in common):
            unsettled.append(Unsettled(fault, words(list(having), without)))
    return replace(own, faults=tuple(common), unsettled=tuple(unsettled))


def _by_key(by_scenario: Mapping[Scenario, Sequence[Fault]]) -> dict[object, dict[Scenario, Fault]]:
    shown: dict[object, dict[Scenario, Fault]] = {}
    for scenario, faults in by_scenario.items():
        for fault in faults:
            shown.setdefault(key_of(fault), {}).setdefault(scenario, fault)
    return shown


def _common(own: Findings, by_scenario: Mapping[Scenario, Sequence[Fault]]) -> list[Fault]:
    shown = _by_key(by_scenario)
    common = [fault for fault in own.faults if len(shown[key_of(fault)]) == len(by_scenario)]
    if not _races(common):
        # One cause can show between different pairs of accesses in different scenarios.
        ends = [
            {span for f in _races(each) for span in key_of(f).spans}
            for each in by_scenario.values()
        ]
        common += [f for f in _races(own.faults) if key_of(f).spans & set.intersection(*ends)]
    return common


def united(own: Findings, theirs: Findings) -> Findings:
    """For two scenarios that both occur: a fault in either is one, and a proof needs both."""
    known = set(map(key_of, own.faults))
    more = {key_of(f): f for f in reversed(theirs.faults) if key_of(f) not in known}
    return replace(
        own,
        faults=(*own.faults, *reversed(more.values())),
        doubts=own.doubts or theirs.doubts,
        unsettled=own.unsettled or theirs.unsettled,
        cut_short=own.cut_short or theirs.cut_short,
        proof=own.proof and theirs.proof,
    )


class _Key(NamedTuple):
    kind: str
    spans: frozenset[tuple[str, int, int]]


def key_of(fault: Fault) -> _Key:
    """Unlike `Fault.key`, it is equal for one fault in two readings of a file."""
    return _Key(fault.kind, frozenset((s.source.name, s.start, s.end) for s in fault.key.spans))


def set_aside(own: Findings, words: Callable[[Fault], str | None]) -> Findings:
    """Makes unsettled the faults for which there are words."""
    told = [(fault, words(fault)) for fault in own.faults]
    unsettled = (*own.unsettled, *(Unsettled(fault, text) for fault, text in told if text))
    return replace(own, faults=tuple(f for f, text in told if not text), unsettled=unsettled)


def agreed_findings(study: Study, chosen: Scenario, holes: Sequence[Hole]) -> Findings:
    findings = study.findings(chosen)
    if chosen.build in study.shapes:
        findings = _under_other_sizes(study, chosen, study.shapes[chosen.build], findings)
    for other, words in _other_guesses(study, chosen, holes) if findings.faults else ():
        keys = {fault.key for fault in findings.faults}
        theirs = [f for f in study.findings(other).faults if f.key in keys]
        findings = merged(findings, {chosen: findings.faults, other: theirs}, _fixed(words))
        if not findings.faults:
            break
    return findings


def guessed_scenarios(
    study: Study, chosen: Scenario, holes: Sequence[Hole], *, for_costs: bool = False
) -> Iterator[Scenario]:
    """The likeliest scenario under each other set of guesses."""
    numbers = [*range(1, GUESS_SETS)] if any(hole.guess for hole in holes) else []
    if for_costs and any(hole.guess and hole.kind != "type" for hole in holes):
        numbers.append(ODD_GUESSES)
    for number in numbers:
        with suppress(CodeError):
            build = replace(chosen.build, guesses=number)
            follows_guess = study.stated_size(build)[1] in ("attribute", "hint", "inferred")
            size = study.scenario(build).local_size if follows_guess else chosen.local_size
            yield replace(chosen, build=build, local_size=size)


def _fixed(words: str) -> _Wording:
    return lambda *_: words


def _other_guesses(
    study: Study, chosen: Scenario, holes: Sequence[Hole]
) -> Iterator[tuple[Scenario, str]]:
    width = chosen.sub_group_size
    if study.trace(chosen).uses_sub_groups and study.stated_sub_group(chosen.build) is None:
        for other in (size for size in _OTHER_SUB_GROUPS if size != width):
            words = f"with sub-groups of {width}, but not of {other}; pass --sub-group-size"
            yield replace(chosen, sub_group_size=other), words
    guesses = " ".join(f"{hole.name}={hole.guess}" for hole in holes if hole.guess)
    advice = "name an instance" if any(hole.kind == "parameter" for hole in holes) else "pass -D"
    for scenario in guessed_scenarios(study, chosen, holes):
        yield scenario, f"with the guess {guesses}, but not with others; {advice}"


def _under_other_sizes(study: Study, chosen: Scenario, shapes: Shapes, own: Findings) -> Findings:
    has_faults = bool(own.faults)
    if own.doubts and not has_faults and study.work > limits.WORK_FOR_NOTES:
        return own  # undecided either way
    is_lost = shapes.is_lost
    if any(map(_overruns_by_id, own.faults)):
        shapes.doubt_best()
    found: dict[Scenario, Sequence[Fault]] = {chosen: own.faults}
    for size in shapes.rivals(thoroughly=has_faults, is_proved=not (has_faults or own.doubts)):
        rival = replace(chosen, local_size=size)
        faults = faults_of_rival(study, rival, own)
        if _has_misfit(faults) and not _has_misfit(own.faults):
            continue
        found[rival] = faults
        may_stop = own.doubts and study.work > limits.WORK_FOR_NOTES
        if may_stop and not _common(own, {chosen: own.faults, rival: faults}):
            break  # It is undecided, and no fault is left to confirm.

    def words(having: Sequence[Scenario], without: Sequence[Scenario]) -> str:
        return f"with {_sizes(having)}, but not with {_sizes(without)}; pass --local-size"

    agreed = merged(own, found, words)
    doubt = f"with {_sizes([chosen])}, which may not be the size; pass --local-size"
    return set_aside(agreed, lambda _: doubt) if is_lost else agreed


def _sizes(scenarios: Sequence[Scenario]) -> str:
    shapes = sorted((each.local_size for each in scenarios), key=lambda s: (prod(s), s))
    return f"{series(list(map(shape_text, shapes)), 'or')} work-items"


def _overruns_by_id(fault: Fault) -> bool:
    if fault.kind != OVERRUN or not isinstance(fault.event, Access):
        return False
    return fault.trace.algebra.split(fault.event.address)[0] != 0


def _has_misfit(faults: Sequence[Fault]) -> bool:
    return any(fault.kind in _MISFITS for fault in faults)


def _races(faults: Sequence[Fault]) -> list[Fault]:
    return [fault for fault in faults if fault.kind == RACE]


def _is_kin(a: Fault, b: Fault) -> bool:
    return a.kind == b.kind and bool(key_of(a).spans & key_of(b).spans)
