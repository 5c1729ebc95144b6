"""What `ldslint check --diff` prints."""

import sys

from ldslint.batch.fixing import Fixer
from ldslint.cli.streams import STDIN, tell, write_bytes, write_output
from ldslint.output.diff import diff_bytes, diff_text
from ldslint.output.summary import fixes_text
from ldslint.output.text import plural


def write_diff(fixer: Fixer, path: str | None, color: bool) -> None:
    changed = fixer.changed
    if color or (path in (None, STDIN) and sys.stdout and sys.stdout.isatty()):
        write_output("".join(diff_text(old, new, color) for old, new in changed), path)
    else:
        write_bytes(b"".join(diff_bytes(old, new) for old, new in changed), path)
    if changed:
        tell("note", f"would apply {fixes_text(fixer.count)} to {plural(len(changed), 'file')}")
