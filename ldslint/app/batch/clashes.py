"""Tells where a file's guessed macros and a kernel's inferred size cannot both be right.

Each is guessed on its own, and a fault that rests on a guess is not reported. So the file is
checked once more, with both stated as a user would state them.
"""

from collections.abc import Mapping
from dataclasses import replace

from ldslint.app.batch.run import Run
from ldslint.app.checker import FileResult, check_file
from ldslint.base.diagnostics import Diagnostic
from ldslint.base.settings import HostFacts, Settings
from ldslint.rules import load_rule


def clashes_in(result: FileResult, macros: Mapping[str, str], run: Run) -> dict[str, Diagnostic]:
    """For each kernel that would then get a new fault, the first such finding."""
    sizes = {k.name: k.local_size for k in result.kernels if k.local_size_from == "inferred"}
    if not (macros and sizes):
        return {}

    def stating_both(settings: Settings) -> Settings:
        build = replace(settings.build, defines=(*settings.build.defines, *macros.items()))
        facts = ((name, HostFacts(size, "config")) for name, size in sizes.items())
        return replace(settings, build=build, host_by_kernel=(*settings.host_by_kernel, *facts))

    config = run.project.config_for(result.filename).for_fixing("none", ())
    variants = tuple(v._replace(settings=stating_both(v.settings)) for v in config.variants)
    stated = check_file(run.texts.source(result.filename), replace(config, variants=variants))
    known = {(each.code, each.place) for each in result.findings}
    return {
        each.kernel: each
        for each in reversed(stated.findings)
        if each.kernel in sizes and each.severity != "note" and load_rule(each.code).faults
        if (each.code, each.place) not in known
    }
