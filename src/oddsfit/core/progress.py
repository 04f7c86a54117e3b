"""A progress bar on standard error, shown only on a terminal and only once work proves long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

PATIENCE = 1.0  # Seconds before a bar appears: quicker work shows nothing.

_display: ContextVar[Any] = ContextVar("display", default=None)


@contextmanager
def _shown() -> Iterator[Any]:
    """The one display that nested stages share."""
    if (display := _display.get()) is not None:
        yield display
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    display = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    timer, token = threading.Timer(PATIENCE, display.start), _display.set(display)
    timer.start()
    try:
        yield display
    finally:
        timer.cancel()
        timer.join()
        _display.reset(token)
        if display.live.is_started:
            display.stop()


@contextmanager
def stage(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Show `label` during the block. It yields a function to call after each of `total` steps."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda: None
        return
    with _shown() as display:
        task = display.add_task(label, total=total)
        try:
            yield lambda: display.advance(task)
        finally:
            display.remove_task(task)
