"""Finds a target by its name, by an alias or a device's name, or by the path of its file."""

from functools import cache
from math import prod
from pathlib import Path

from ldslint.base.settings import Shape
from ldslint.hardware import is_target_file
from ldslint.hardware.description import Target
from ldslint.hardware.target_file import read_target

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
    if target.is_emulated:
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
    from ldslint.hardware.names import target_named  # Most runs name a target, and start sooner.

    return target_named(name, all_targets())
