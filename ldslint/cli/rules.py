"""`ldslint rules`."""

import re
from typing import Annotated, Literal

import typer

from ldslint.cli.streams import write_output
from ldslint.output.json_format import dumps
from ldslint.rules import RULE_NAMES, all_rules, load_rule
from ldslint.rules.rule import Rule
from ldslint.settings import UsageError
from ldslint.suggestions import unknown

_INTRODUCTION = """\
# Rules

`ldslint rules NAME` prints one of these manuals, and `ldslint rules --all` prints this page.
[Configuration](configuration.md) tells how to select rules and change their severities.
"""


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="A rule.", autocompletion=lambda: list(RULE_NAMES)),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Print every manual, as Markdown.")] = False,
    output_format: Annotated[Literal["full", "json"], typer.Option(help="How to print.")] = "full",
) -> None:
    """List the rules, or print the manual of one."""
    if name is not None and name not in RULE_NAMES:
        raise UsageError(unknown("rule", name, RULE_NAMES))
    rules = [load_rule(name)] if name else all_rules()
    if output_format == "json":
        write_output(dumps({"rules": list(map(_record, rules))}))
    elif name:
        write_output(_manual(rules[0]))
    else:
        write_output(_page(rules) if every else _listing(rules))


def _default(rule: Rule) -> str:
    return rule.severity if rule.on_by_default else "off"


def _listing(rules: list[Rule]) -> str:
    width = max(len(rule.name) for rule in rules)
    return "".join(f"{rule.name:{width}}  {_default(rule):7}  {rule.summary}\n" for rule in rules)


def _manual(rule: Rule) -> str:
    default = f"Default severity: {rule.severity}."
    if not rule.on_by_default:
        default += f" Off until selected: `--extend-select {rule.name}`."
    summary = rule.summary[0].upper() + rule.summary[1:].rstrip(".")
    return f"# {rule.name}\n\n{summary}. {default}\n\n{rule.manual.strip()}\n"


def _page(rules: list[Rule]) -> str:
    table = "| Rule | Default | Finds |\n|---|---|---|\n" + "".join(
        f"| [`{rule.name}`](#{rule.name}) | {_default(rule)} | {rule.summary} |\n" for rule in rules
    )
    sections = (re.sub(r"(?m)^#+ ", r"#\g<0>", _manual(rule)) for rule in rules)
    return "\n".join([_INTRODUCTION, table, *sections])


def _record(rule: Rule) -> dict[str, object]:
    keys = ("name", "severity", "on_by_default", "summary", "manual")
    return {key: getattr(rule, key) for key in keys}
