"""`ldslint record`."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ldslint.app.cli.streams import tell
from ldslint.app.config.project import Project
from ldslint.app.config.recording import (
    RECORDING_NAME,
    Recording,
    read_recording,
    write_recording,
)
from ldslint.base.paths import relative
from ldslint.base.prose import plural
from ldslint.base.settings import UsageError

_NO_LAYER = (
    "nothing was recorded: the command started no OpenCL loader that takes layers, such as ocl-icd"
    " from 2.3 on or Khronos's. A host that clears its environment is not seen either"
)


def command(
    words: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", show_default=False)],
    sources: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write the programs that match no file to this folder."),
    ] = None,
) -> None:
    """Run an OpenCL host, and keep what it builds and launches.

    That is added to ldslint-launches.json, which the other commands then read. Exits as COMMAND
    does, or with 1 if that succeeds and nothing could be recorded.
    """
    from ldslint.app.recording.layer import run_recorded
    from ldslint.app.recording.log import read_log

    root = Path(Project().root_for(None)).resolve()
    path = relative(str(root / RECORDING_NAME))
    _stored(path)  # A damaged one should show before a long run, and not after it.
    if sources is not None and (not sources or os.path.isfile(sources)):
        raise UsageError(f"--sources {sources}: this is no folder")
    with tempfile.TemporaryDirectory(prefix="ldslint-", ignore_cleanup_errors=True) as folder:
        status = run_recorded(words, folder)
        log = read_log(folder)
    if status:
        tell("warning", f"{words[0]} ended with status {status}")
    if not log.builds:
        tell(
            "warning",
            "nothing was recorded: no program was built" if log.has_started else _NO_LAYER,
        )
        raise typer.Exit(status or 1)

    from ldslint.app.recording.harvest import Harvest

    harvest = Harvest(root, sources)
    for build in log.builds:
        harvest.add(build)
    for warning in harvest.warnings():
        tell("warning", warning)
    if harvest.recording:
        _add(path, root, harvest.recording)
    if harvest.written:
        tell("note", f"wrote {plural(len(harvest.written), 'generated program')} to {sources}")
    if not (harvest.recording or harvest.written):
        tell("warning", "nothing was recorded")
    raise typer.Exit(status or int(not (harvest.recording or harvest.written)))


def _stored(path: str) -> Recording:
    return read_recording(path) if os.path.lexists(path) else {}


def _add(path: str, root: Path, new: Recording) -> None:
    kept = {build: each for build, each in _stored(path).items() if (root / build.file).exists()}
    write_recording(path, kept | {b: each | kept.get(b, set()) for b, each in new.items()})
    kernels = {(b.file, b.program, name) for b, launches in new.items() for name, _ in launches}
    counts = f"{plural(len(new), 'build')} and the launches of {plural(len(kernels), 'kernel')}"
    tell("note", f"recorded {counts} in {path}")
