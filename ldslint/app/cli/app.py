"""The list of commands, and what turns their failures into messages and exit codes."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from ldslint import __version__
from ldslint.app.cli.streams import tell, write_output
from ldslint.base.runtime import allow_deep_recursion, internal_fault
from ldslint.base.settings import UsageError

# Each is the function `command` of the module with its name. In the order of --help.
COMMANDS = (
    "check",
    "explain",
    "occupancy",
    "tune",
    "report",
    "reproduce",
    "rules",
    "targets",
    "init",
    "record",
    "server",
)

TROUBLE = 2


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    allow_deep_recursion()
    try:
        status = _app(arguments)(arguments, prog_name="ldslint", standalone_mode=False)
    except typer.TyperException as error:
        tell("error", error.format_message())
        tell("note", f"see `{' '.join(['ldslint', *_named(arguments)])} --help`")
    except UsageError as error:
        tell("error", str(error))
    except Exception as error:
        tell("error", internal_fault(error))
    else:
        return status or 0
    return TROUBLE


def _named(arguments: Sequence[str]) -> list[str]:
    return [name for name in arguments[:1] if name in COMMANDS]


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(_main)
    # Start-up is most of a small run, so a command that is named is the only one loaded.
    for name in _named(arguments) or COMMANDS:
        command = import_module(f"ldslint.app.cli.{name}").command
        summary = (command.__doc__ or "").partition("\n")[0]  # typer would cut it short
        app.command(name, short_help=summary)(command)
    return app


def _main(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", "-V", help="Show the version.")] = False,
) -> None:
    """Find bank conflicts, races and missing barriers in OpenCL, CUDA and HIP kernels."""
    if version:
        write_output(f"ldslint {__version__}\n")
        raise typer.Exit
    if context.invoked_subcommand is None:
        write_output(context.get_help() + "\n")
        raise typer.Exit(TROUBLE)
