"""The shell: parse options, call, print."""

import atexit
import gc
import os
from collections.abc import Sequence
from typing import NoReturn


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the `oddsfit` command: on `arguments`, or as the whole process on its command line."""
    if arguments is None:
        # Idle BLAS threads would spin for the whole of a short run. NumPy reads this as it loads.
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
        gc.set_threshold(200_000)  # Importing makes objects by the thousand, and no garbage.
        atexit.register(gc.freeze)  # Spares the last collection, which would walk all of numba.
    from oddsfit.cli.app import run

    run(arguments)
