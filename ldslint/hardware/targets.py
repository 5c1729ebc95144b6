"""Finds a target by its name, by an alias, or by the path of its file."""

import re
from functools import cache
from math import prod
from pathlib import Path

from ldslint.hardware import is_target_file
from ldslint.hardware.description import Target
from ldslint.hardware.target_file import read_target
from ldslint.settings import Shape, UsageError
from ldslint.suggestions import unknown

__all__ = ["Target", "all_targets", "launch_misfits", "resolve_target", "size_misfits"]

_DATA = Path(__file__).with_name("data")


def resolve_target(name_or_path: str) -> Target:
    """Raises `UsageError` for an unknown name or a faulty file."""
    if is_target_file(name_or_path):
        return read_target(Path(name_or_path), _by_name)
    return _by_name(name_or_path)


def all_targets() -> list[Target]:
    return [_shipped(name) for name in _shipped_names()]


def launch_misfits(target: Target, local_size: Shape, has_barrier: bool) -> list[str]:
    """Why a kernel that uses local memory does not suit the target, as clauses."""
    misfits = size_misfits(target, local_size, has_barrier)
    if not target.has_banks:
        misfits.append(
            f"{target.name} has no real local memory: it is emulated in global memory, so it is"
            " no faster and has no banks to check"
        )
    return misfits


def size_misfits(target: Target, local_size: Shape, has_barrier: bool) -> list[str]:
    """Why the target cannot run a group of this size."""
    items = prod(local_size)
    misfits = []
    if items > target.max_group_size:
        misfits.append(
            f"a group of {items} work-items is above {target.name}'s limit of"
            f" {target.max_group_size}"
        )
    if has_barrier and items > (target.max_barrier_group_size or items):
        misfits.append(
            f"{target.name} may hold only {target.max_barrier_group_size} work-items in a group"
            f" with barriers, not {items}"
        )
    return misfits


@cache
def _shipped_names() -> list[str]:
    return sorted(path.stem for path in _DATA.glob("*.toml"))


@cache
def _shipped(name: str) -> Target:
    return read_target(_DATA / f"{name}.toml", _shipped)


def _by_name(name: str) -> Target:
    if name in _shipped_names():
        return _shipped(name)
    known = {alias: target for target in all_targets() for alias in (target.name, *target.aliases)}
    for alias, target in known.items():
        if _plain(alias) == _plain(name):
            return target
    raise UsageError(unknown("target", name, known))


def _plain(name: str) -> str:
    """Drivers add a vendor's name in front, and features such as `:xnack-` behind."""
    words = re.findall(r"[a-z0-9]+", name.lower().partition(":")[0])
    vendors = ("amd", "ati", "nvidia", "radeon", "instinct", "intel")
    return "".join(word for word in words if word not in vendors)
