"""Finds the configuration of each file, and lays the caller's options over it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, TypeVar

from ldslint.app.config.files import (
    CONFIG_NAME,
    ConfigFile,
    Override,
    find_compile_flags,
    find_config,
    path_filter,
    read_config,
)
from ldslint.app.config.layer import Layer
from ldslint.app.config.recording import find_recording
from ldslint.app.config.resolved import FileConfig, resolve
from ldslint.app.languages import OPENCL, has_source_suffix, language_of
from ldslint.base.project import project_root
from ldslint.base.settings import Settings, UsageError
from ldslint.base.source import SourceError, read_source
from ldslint.languages.suffixes import has_kernel_suffix

if TYPE_CHECKING:
    from ldslint.app.config.compile_commands import CompileCommands

T = TypeVar("T")


class Project:
    """Reads each configuration file once. Make a new one to see changes on disk."""

    def __init__(
        self, options: Layer | None = None, *, config: str | None = None, isolated: bool = False
    ) -> None:
        if isolated and config is not None:
            raise UsageError("--config and --isolated exclude each other")
        self.options = options or {}
        self._isolated = isolated
        self._caller_excludes = path_filter(self.options.get("exclude", ()), "", "--exclude")
        self._named_config = None if config is None else read_config(config)
        self._nearest_config = _nearest(find_config)
        self._nearest_flags = _nearest(find_compile_flags)
        self._nearest_commands = _nearest(_find_compile_commands)
        self._nearest_recording = _nearest(find_recording)
        self._resolved: dict[tuple[str, tuple[bool, ...], str | None], FileConfig] = {}

    def config_for(self, path: str | None) -> FileConfig:
        """For a file, or with None for the working directory."""
        config = self.config_file_for(path)
        overrides = config.overrides if config else ()
        covered = tuple(bool(path and override.covers(path)) for override in overrides)
        folder = _folder(path)
        commands = self._commands_for(path) if path else None
        compiled = commands.nearest(path) if commands and path else None
        recording = None if self._isolated else self._nearest_recording(folder)
        real = os.path.realpath(path) if recording and path else ""
        recorded = recording.get(real, ()) if recording else ()
        key = folder, covered, real if recorded else compiled
        if key not in self._resolved:
            built = commands.layer_of(compiled) if commands and compiled else None
            applying = compress(overrides, covered)
            self._resolved[key] = self._resolve(folder, built, config, applying, recorded)
        return self._resolved[key]

    def _commands_for(self, path: str) -> CompileCommands | None:
        """An OpenCL kernel is compiled by its host, so the project's commands say nothing of it."""
        if self._isolated or has_kernel_suffix(path) or not os.path.isfile(path):
            return None
        try:
            text = "" if has_source_suffix(path) else read_source(path).text
        except SourceError:
            return None
        return None if language_of(path, text) is OPENCL else self._nearest_commands(_folder(path))

    def _resolve(
        self,
        folder: str,
        built: Layer | None,
        config: ConfigFile | None,
        overrides: Iterable[Override],
        recorded: Sequence[Layer],
    ) -> FileConfig:
        layers: list[Layer] = []
        by_kernel: list[tuple[str, Layer]] = []
        if not self._isolated and (flags := built or self._nearest_flags(folder)):
            layers.append(flags)
        if config:
            layers.append(config.layer)
        for override in overrides:
            by_kernel += [(pattern, override.layer) for pattern in override.kernels]
            if not override.kernels:
                layers.append(override.layer)
        return resolve(layers, by_kernel, self.options, recorded)

    def settings_for(self, path: str | None) -> Settings:
        """The settings of the file's first variant."""
        config = self.config_for(path)
        return config.settings_of(config.variants[0])

    def config_file_for(self, path: str | None) -> ConfigFile | None:
        if self._isolated:
            return None
        return self._named_config or self._nearest_config(_folder(path))

    def excludes(self, path: str, *, named: bool) -> bool:
        """Whether a file or folder is left out. One that the user named is only by force."""
        if named and not self.forces_exclusion(path):
            return False
        config = self.config_file_for(path)
        return self._caller_excludes(path) or (config is not None and config.excludes(path))

    def forces_exclusion(self, path: str) -> bool:
        """True where a tool names the files, as a commit hook does, and not a person."""
        config = self.config_file_for(path)
        return bool(self.options.get("force-exclude", config and config.layer.get("force-exclude")))

    def root_for(self, path: str | None) -> str:
        """The folder of the file's configuration, or else of its project."""
        if config := self.config_file_for(path):
            return os.path.dirname(config.path) or os.curdir
        return str(project_root(path or CONFIG_NAME))


def _find_compile_commands(folder: str) -> CompileCommands | None:
    from ldslint.app.config.compile_commands import find_compile_commands  # not for OpenCL

    return find_compile_commands(folder)


def _folder(path: str | None) -> str:
    return os.path.dirname(os.path.abspath(path)) if path else os.getcwd()


def _nearest(find: Callable[[str], T | None]) -> Callable[[str], T | None]:
    @cache
    def search(folder: str) -> T | None:
        found, parent = find(folder), os.path.dirname(folder)
        return search(parent) if found is None and parent != folder else found

    return search
