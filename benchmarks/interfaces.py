"""Every feature, through every interface, at three sizes, on data that nothing was tuned to.

`python -m benchmarks.interfaces [WORD ...]` runs the features whose names hold one of the words.
"""

import signal
import sys
import tempfile
from pathlib import Path

from benchmarks.features import FEATURES, MOST_ROWS, Case
from benchmarks.timing import best_time, isolated, show

SIZES = [1000, 100_000, 1_000_000]
# A call is abandoned after this many seconds, and not tried at a size where it would be.
PATIENCE = 10


def seconds(job, case, small):
    """The best time of the job, warmed up on the small case; None if it ran out of patience."""

    def run():
        job(small)()
        call = job(case)
        signal.alarm(PATIENCE)
        first = best_time(call, 0, 1)
        signal.alarm(0)
        return first if first > 1 else min(first, best_time(call, 0.3, 2))

    return isolated(run)


def cells(name, cases):
    ours, peer, theirs = FEATURES[name]
    rival = 0.0
    for case in cases:
        if case.rows > MOST_ROWS.get(name, case.rows):
            yield ""
        elif (own := seconds(ours, case, cases[0])) is None:
            yield "failed"
        elif peer is None:
            yield show(own)
        else:
            hopeless = rival is None or rival > PATIENCE / 3
            rival = None if hopeless else seconds(theirs, case, cases[0])
            yield f"{show(own)} ({f'{rival / own:.1f}x' if rival else 'peer too slow'})"


def main(words=()):
    print("| Feature | Peer |", *(f"{rows:,} rows |" for rows in SIZES))
    print("|---" * (2 + len(SIZES)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        cases = [Case(rows, Path(folder)) for rows in SIZES]
        for case in cases:
            case.table()  # Made once, before any process is forked.
        for name, (_, peer, _) in FEATURES.items():
            if not words or any(word in name for word in words):
                print("| " + " | ".join([name, peer or "", *cells(name, cases)]) + " |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
