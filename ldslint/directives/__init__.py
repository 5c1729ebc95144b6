"""Comments that start with `ldslint:`. They state what the host does, or silence findings."""

from ldslint.directives.facts import host_facts, with_file_directives
from ldslint.directives.suppression import suppress

__all__ = ["host_facts", "suppress", "with_file_directives"]
