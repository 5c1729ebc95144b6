"""Directives that say what the host passes to the compiler and to a kernel."""

from dataclasses import replace

from ldslint.directives.syntax import directives_in
from ldslint.settings import HostFacts, Settings
from ldslint.source import SourceFile, Span

KERNEL_FACTS = frozenset({"local-size", "local-arg", "arg", "assume"})


def with_file_directives(source: SourceFile, settings: Settings) -> Settings:
    """Adds the file's `define` directives, but for macros that the settings name already."""
    given = {_macro_name(name) for name, _ in settings.build.defines}
    defines = tuple(
        directive.value
        for directive in directives_in(source)
        if directive.keyword == "define" and _macro_name(directive.value[0]) not in given
    )
    if not defines:
        return settings
    build = replace(settings.build, defines=defines + settings.build.defines)
    return replace(settings, build=build)


def _macro_name(spelling: str) -> str:
    """Without the parameters of `F(x)`."""
    return spelling.partition("(")[0]


def host_facts(settings: Settings, name: str, whole: Span, previous_end: int) -> HostFacts:
    """The facts for one kernel: the settings, overlaid with the comments above it and in it."""
    facts = settings.host_by_kernel.get(name, settings.host)
    for directive in directives_in(whole.source):
        if not previous_end <= directive.span.start < whole.end:
            continue
        value = directive.value
        match directive.keyword:
            case "local-size" if not facts.overrules_comment:
                facts = replace(facts, local_size=value, local_size_from="comment")
            case "local-arg":
                facts = replace(facts, local_args={**facts.local_args, value[0]: value[1]})
            case "arg":
                facts = replace(facts, args={**facts.args, value[0]: value[1]})
            case "assume":
                facts = replace(facts, assumptions=(*facts.assumptions, value))
    return facts
