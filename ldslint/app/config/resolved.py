"""Everything that decides the result of one file, merged from its layers of options."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from fnmatch import fnmatchcase
from typing import Any, Literal, NamedTuple

from ldslint.app.config.layer import Layer
from ldslint.app.config.recording import HostProgram
from ldslint.app.config.values import ALL_RULES
from ldslint.app.languages import LANGUAGES, language_of
from ldslint.base.diagnostics import Severity
from ldslint.base.frozen import frozen
from ldslint.base.settings import BuildOptions, HostFacts, Settings
from ldslint.base.source import SourceFile
from ldslint.languages.protocol import Language
from ldslint.rules import RULE_NAMES, all_rules

# `select` keeps these, or it would call code clean that was not understood. `ignore` drops them.
_ALWAYS_SELECTED = ("syntax-error", "not-analyzed")
_SELECTION_KEYS = ("select", "extend-select", "ignore")

# How much work may go into finding and trying fixes.
# A search for the "next" fix is thorough, but tries no layout once a kernel has a safe fix.
# An exhaustive search also covers the findings that repeat another kernel's.
Effort = Literal["none", "quick", "next", "thorough", "exhaustive"]
# Globs for kernels, each with a layer that applies to those, in order.
KernelLayers = Sequence[tuple[str, Layer]]


class Variant(NamedTuple):
    name: str | None
    settings: Settings
    program: HostProgram | None = None  # of a host's file, the only one that it applies to


@frozen
class FileConfig:
    variants: tuple[Variant, ...] = (Variant(None, Settings()),)
    # Pairs such as ("ignore", names), in the order in which they apply.
    selection: tuple[tuple[str, tuple[str, ...]], ...] = ()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    by_kernel: KernelLayers = ()
    fail_on: Severity = "warning"
    baseline: str | None = None
    languages: tuple[str, ...] = tuple(LANGUAGES)  # files of any other are passed over
    fix_effort: Effort = "quick"
    most_variants: int | None = None  # for commands that show a single build

    def language_of(self, source: SourceFile) -> Language:
        return language_of(source.name, source.text, self.variants[0].settings.language)

    def reads(self, language: Language) -> bool:
        return language.name in self.languages

    def selected_rules(self) -> frozenset[str]:
        """Worked out late, since a run from the cache need not load the rules."""
        selected = {rule.name for rule in all_rules() if rule.on_by_default}
        for key, names in self.selection:
            if key == "select":
                selected.intersection_update(_ALWAYS_SELECTED)
            if key == "ignore":
                selected.difference_update(_expanded(names))
            else:
                selected.update(_expanded(names))
        return frozenset(selected)

    def severities_in(self, kernel: str | None) -> Mapping[str, Severity]:
        return {**self.severity, **_united(self._layers_of(kernel), "severity")}

    def ignored_in(self, kernel: str | None) -> tuple[str, ...]:
        return _expanded(_joined(self._layers_of(kernel), "ignore"))

    def _layers_of(self, kernel: str | None) -> list[Layer]:
        return [layer for glob, layer in self.by_kernel if kernel and fnmatchcase(kernel, glob)]

    def for_fixing(self, effort: Effort, overlay: tuple[SourceFile, ...]) -> "FileConfig":
        variants = tuple(
            v._replace(
                settings=replace(v.settings, build=replace(v.settings.build, overlay=overlay))
            )
            for v in self.variants
        )
        return replace(self, variants=variants, fix_effort=effort)

    def for_program(self, program: SourceFile, programs: Sequence[SourceFile]) -> "FileConfig":
        """With only the variants that apply to this one of a file's programs."""
        own = [v for v in self.variants if v.program and v.program.found_in(programs) is program]
        variants = own or [each for each in self.variants if not each.program]
        return replace(self, variants=tuple(variants[: self.most_variants]))

    def settings_of(self, variant: Variant) -> Settings:
        return replace(variant.settings, rules=self.selected_rules())


def resolve(
    configured: Sequence[Layer], by_kernel: KernelLayers, caller: Layer, recorded: Sequence[Layer]
) -> FileConfig:
    """Later layers win: a recorded one, the file's, a variant's, a kernel's, then the caller's."""
    layers = [*configured, caller]
    if stated := _last(layers, "variants"):
        variants = tuple(
            Variant(each["name"], _settings([*configured, each], by_kernel, caller))
            for each in stated
        )
    else:
        # A host's file may hold programs that the recording has not seen.
        unrecorded: list[Layer] = [{}] if all(each["program"] for each in recorded) else []
        variants = tuple(
            Variant(
                each.get("name"),
                _settings([each, *configured], by_kernel, caller),
                each.get("program"),
            )
            for each in (*unrecorded, *recorded)
        )
    return FileConfig(
        variants=variants,
        selection=tuple(
            (key, layer[key]) for layer in layers for key in _SELECTION_KEYS if key in layer
        ),
        severity=_united(layers, "severity"),
        by_kernel=(*by_kernel, ("*", {"severity": caller.get("severity", {})})),
        fail_on=_last(layers, "fail-on") or FileConfig.fail_on,
        baseline=_last(layers, "baseline"),
        languages=_last(layers, "languages") or FileConfig.languages,
    )


def _settings(configured: Sequence[Layer], by_kernel: KernelLayers, caller: Layer) -> Settings:
    layers = [*configured, caller]
    build = BuildOptions(
        defines=_joined(layers, "defines"),
        quote_dirs=_joined(layers[::-1], "quote-dirs"),
        include_dirs=_joined(layers[::-1], "include-dirs"),
        system_dirs=_joined(layers[::-1], "system-dirs"),
        macro_files=_joined(layers, "macro-files"),
        includes=_joined(layers, "includes"),
        std=_last(layers, "cl-std"),
        prelude=_last(layers, "prelude"),
    )
    called = _host([caller], "option")
    own = [(name, HostFacts(recorded=(each,))) for name, each in _joined(layers, "recorded")]
    own += [(pattern, _host([layer], "config")) for pattern, layer in by_kernel]
    return Settings(
        build=build,
        host=_host(configured, "config").under(called),
        host_by_kernel=(*own, ("*", called)) if own else (),
        kernels=caller.get("kernels", ()),
        targets=_last(layers, "target") or Settings.targets,
        language=_last(layers, "language"),
        are_targets_stated=bool(_last(layers, "target")),
        min_degree=_last(layers, "min-degree") or Settings.min_degree,
        min_share=_min_share(layers),
        compute_units=_last(layers, "compute-units"),
        registers=_last(layers, "registers"),
    )


def _min_share(layers: Sequence[Layer]) -> float:
    """Whoever sets a degree wants every conflict of that degree."""
    stated: float | None = _last(layers, "min-share")
    if stated is not None:
        return stated
    return 0 if _last(layers, "min-degree") else Settings.min_share


def _host(layers: Sequence[Layer], origin: str) -> HostFacts:
    largest, *smaller = _last(layers, "local-size") or [None]
    return HostFacts(
        local_size=largest,
        smaller_sizes=tuple(smaller),
        local_size_from=origin,
        full_groups=_last(layers, "full-groups"),
        lockstep=_last(layers, "lockstep"),
        num_groups=_last(layers, "num-groups"),
        args=_united(layers, "args"),
        local_args=_united(layers, "local-args"),
        assumptions=_joined(layers, "assume"),
        sub_group_size=_last(layers, "sub-group-size"),
    )


def _expanded(names: tuple[str, ...]) -> tuple[str, ...]:
    return RULE_NAMES if ALL_RULES in names else names


def _last(layers: Sequence[Layer], key: str) -> Any:
    return next((layer[key] for layer in reversed(layers) if key in layer), None)


def _joined(layers: Sequence[Layer], key: str) -> tuple[Any, ...]:
    return tuple(item for layer in layers for item in layer.get(key, ()))


def _united(layers: Sequence[Layer], key: str) -> dict[str, Any]:
    return {name: value for layer in layers for name, value in layer.get(key, {}).items()}
