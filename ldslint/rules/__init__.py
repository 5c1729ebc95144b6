"""The list of rules. Each is the `RULE` of the module with its name, loaded when first needed."""

from importlib import import_module

from ldslint.rules.rule import Rule

RULE_NAMES: tuple[str, ...] = (
    # In the order of the manual.
    "bank-conflict",
    "lds-overflow",
    "low-occupancy",
    "partial-wavefront",
    "serial-access",
    "unused-suppression",
)


def load_rule(name: str) -> Rule:
    rule: Rule = import_module(f"{__name__}.{name.replace('-', '_')}").RULE
    return rule


def all_rules() -> list[Rule]:
    return [load_rule(name) for name in RULE_NAMES]
