"""Writing a file so that no reader, and no kill in mid-write, ever sees half of it."""

import os
from contextlib import suppress


def write_atomically(path: str, data: bytes) -> None:
    """Replace a file, through a link and with its permissions. Raises OSError."""
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".ldslint-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(temporary, os.stat(target).st_mode)
        os.replace(temporary, target)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
