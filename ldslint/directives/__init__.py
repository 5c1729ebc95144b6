"""Comments that start with `ldslint:`. They state what the host does, or silence findings."""

from ldslint.directives.facts import host_facts, with_file_directives
from ldslint.directives.suppression import suppress
from ldslint.directives.syntax import mistakes_in

__all__ = ["host_facts", "mistakes_in", "suppress", "with_file_directives"]
