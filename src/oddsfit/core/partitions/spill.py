"""Parts kept on disk between passes, in a file that has no name and so cannot be left behind."""

import contextlib
import mmap
import os
import pickle
import tempfile
import threading
import weakref
from typing import Any, NamedTuple

from oddsfit.core.errors import InputError

# Arrays start on a cache line.
_ALIGNMENT = 64


def scratch_folder() -> str:
    """Where large temporary files go. On many systems /tmp is itself held in memory."""
    if "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK):
        return "/var/tmp"
    return tempfile.gettempdir()


def no_room(error: OSError) -> InputError:
    """The error for a temporary file that could not be written."""
    return InputError(
        f"Cannot write temporary data in {scratch_folder()}: {error.strerror or error}. "
        "Free some space, or set TMPDIR to a folder on a larger disk."
    )


class Place(NamedTuple):
    """Where a part lies in the file: its pickle, then its arrays, each as (start, length)."""

    start: int
    spans: list[tuple[int, int]]


class Spill:
    """Stores objects, and maps their NumPy arrays back without a copy."""

    def __init__(self) -> None:
        try:
            self._file = tempfile.TemporaryFile(dir=scratch_folder())  # noqa: SIM115
        except OSError as error:
            raise no_room(error) from None
        self._lock, self._end = threading.Lock(), 0
        weakref.finalize(self, _close, self._file)

    def store(self, part: Any) -> Place:
        """Write a part, from any thread."""
        buffers: list[pickle.PickleBuffer] = []
        head = pickle.dumps(part, protocol=5, buffer_callback=buffers.append)
        with self._lock:
            place, at = Place(_rounded(self._end, mmap.ALLOCATIONGRANULARITY), []), 0
            try:
                for data in (memoryview(head), *(buffer.raw() for buffer in buffers)):
                    if data.nbytes:
                        at = _rounded(at, _ALIGNMENT)
                        self._file.seek(place.start + at)
                        self._file.write(data)
                    place.spans.append((at, data.nbytes))
                    at += data.nbytes
                self._file.flush()
            except OSError as error:
                raise no_room(error) from None
            self._end = place.start + at
        return place

    def load(self, place: Place) -> Any:
        """The part again. Its pages leave this process's memory when it is dropped."""
        length, descriptor = sum(place.spans[-1]), self._file.fileno()
        view = memoryview(
            mmap.mmap(descriptor, length, offset=place.start, access=mmap.ACCESS_READ)
        )
        head, *buffers = (view[start : start + size] for start, size in place.spans)
        return pickle.loads(head, buffers=buffers)


def _rounded(position: int, unit: int) -> int:
    return -(-position // unit) * unit


def _close(file: Any) -> None:
    with contextlib.suppress(OSError):  # On a full disk, closing tries the failed write again.
        file.close()
