"""Warns of an `--arg` or `--local-arg` that fits no kernel, which is most likely a typo."""

from collections.abc import Sequence

from ldslint.checker import FileResult
from ldslint.cli.streams import tell
from ldslint.config.project import Project


def warn_of_idle_facts(project: Project, results: Sequence[FileResult]) -> None:
    if not any(r.kernels for r in results) or any(r.may_hide_kernels for r in results):
        return
    fitting = {fact for result in results for fact in result.fitting_facts}
    for kind in "arg", "local-arg":
        for name in project.options.get(f"{kind}s", ()):
            if f"{kind} {name}" not in fitting:
                tell("warning", f"--{kind} {name}: no kernel that was checked has such an argument")
