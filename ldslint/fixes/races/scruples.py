"""Keeps a barrier from hiding a wrong algorithm.

Adding a barrier never changes the lockstep run, so equal results say little about it. These tests
look at the races of that run for signs that the author meant something else.
"""

from __future__ import annotations

from collections.abc import Set
from typing import TYPE_CHECKING

import numpy as np

from ldslint.faults.concrete.matching import loses_update, orders
from ldslint.faults.concrete.sites import site_of
from ldslint.fixes.validation import Refused

if TYPE_CHECKING:
    from ldslint.runner.record import Collision, Run, Touch

WRONG_INDEX = "a stored value is overwritten before anyone reads it, so an index may be wrong"
_MIXED_PASSES = "one pass of the loop would read what another work-item stored in an earlier pass"
_MOST_STORES = 200  # to one array that are followed


def scruple_about(races: list[Collision], run: Run) -> str | None:
    """Why ordering these races is unsafe. Raises `Refused` if it is surely wrong."""
    if any(map(loses_update, races)):
        raise Refused
    arrays = {race.later.store for race in races}
    if any(loses_update(race) and race.later.store in arrays for race in run.races):
        return "work-items would still update one element of the array at once"
    if _overwrites_unread(races, run):
        return WRONG_INDEX
    return _MIXED_PASSES if _mixes_passes(races, run) else None


def _mixes_passes(races: list[Collision], run: Run) -> bool:
    """A load and a later store that race within a pass, and also with the next pass's load."""
    firsts = {site_of(touch): touch.number for touch in reversed(run.touches)}
    pairs = {(site_of(race.earlier), site_of(race.later)): race for race in races}
    return any(
        race.earlier.deed == "load" and firsts[load] < firsts[store] and (store, load) in pairs
        for (load, store), race in pairs.items()
    )


def _bytes_of(touch: Touch) -> frozenset[int]:
    return frozenset((touch.offsets[:, None] + np.arange(touch.width)).ravel().tolist())


def _only_clears(store: Touch) -> bool:
    is_one_value = bool((store.data == store.data[0]).all())
    return is_one_value and (len(store.items) > 1 or not store.data.any())


def _overwrites_unread(races: list[Collision], run: Run) -> bool:
    by_array: dict[object, list[Touch]] = {}
    for touch in run.touches:
        if touch.deed != "rewrite":
            by_array.setdefault(touch.store, []).append(touch)
    for earlier, later, _, byte, *_ in races:
        if earlier.deed == later.deed == "store" and not _only_clears(earlier):
            if _stays_unread({byte}, earlier, later, by_array[later.store]):
                return True
    stores = {t for race in races for t in (race.earlier, race.later) if t.deed == "store"}
    return any(_wipes_out(store, by_array[store.store], run) for store in stores)


def _wipes_out(store: Touch, touches: list[Touch], run: Run) -> bool:
    """A store that fills the wrong buffer wipes out a whole store from before the last barrier."""
    barriers = (each for each in run.meetings if each.number < store.number and orders(each, store))
    last = max((each.number for each in barriers), default=0)
    earlier = [t for t in touches if t.number < last and t.deed == "store"]
    written = _bytes_of(store)
    return any(
        _stays_unread(_bytes_of(victim), victim, store, touches)
        for victim in earlier[-_MOST_STORES:]
        if site_of(victim) != site_of(store) and not _only_clears(victim)
        if _bytes_of(victim) <= written
    )


def _stays_unread(places: Set[int], first: Touch, last: Touch, touches: list[Touch]) -> bool:
    between = (t for t in touches if first.number < t.number < last.number and t.deed != "store")
    return all(_bytes_of(touch).isdisjoint(places) for touch in between)
