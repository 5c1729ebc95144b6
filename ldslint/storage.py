"""Writing a file so that no reader, and no kill in mid-write, ever sees half of it."""

import os
from contextlib import suppress


def write_atomically(path: str, data: bytes) -> None:
    """Replace a user's file, through a link and with its permissions. Raises OSError."""
    target = os.path.realpath(path)
    try:
        mode = os.stat(target).st_mode
    except FileNotFoundError:
        mode = None
    replace_file(target, data, mode)


def replace_file(path: str, data: bytes, mode: int | None = None) -> None:
    """Put a new file in place of whatever has this name, even a link. Raises OSError."""
    temporary = os.path.join(os.path.dirname(path), f".ldslint-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
        if mode is not None:
            os.chmod(temporary, mode)
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
