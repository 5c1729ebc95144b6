"""The `ldslint` command: tunes the process for a short run, then hands over to the command line."""

import gc
import os
import sys

from ldslint.runtime import collect_rarely

INTERRUPTED = 130


def main() -> None:
    # numpy would start a thread per core as it loads, and nothing here multiplies matrices.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    collect_rarely()
    try:
        from ldslint.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


if __name__ == "__main__":
    main()
