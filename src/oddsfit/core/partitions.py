"""Data in parts that are never all in memory, and passes over them.

A task is a pure function of one part, so it can run anywhere, and again if a worker is lost.
"""

import copy
import functools
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from oddsfit.core.progress import stage
from oddsfit.core.spill import Spill
from oddsfit.core.threads import workers

Part = TypeVar("Part", covariant=True)
Result = TypeVar("Result")
# The functions that make a part from its source, in order.
Recipe: TypeAlias = tuple[Callable[[Any], Any], ...]


def follow(recipe: Recipe, source: Any) -> Any:
    """What the recipe makes of the source."""
    # Overflow and NaN are found by what they do to the sums, and reported once.
    with np.errstate(all="ignore"):
        for step in recipe:
            source = step(source)
    return source


class Partitions(ABC, Generic[Part]):
    """Sources, each with a recipe that makes its part anew in every pass."""

    def __init__(self, sources: Iterable[Any]) -> None:
        self._plans: list[tuple[Recipe, Any]] = [((), source) for source in sources]

    def __len__(self) -> int:
        return len(self._plans)

    def map(self, step: Callable[[Part], Result]) -> "Partitions[Result]":
        """What `step` makes of each part. Nothing runs until a pass does."""
        return self.map_each([step] * len(self))

    def map_each(self, steps: Iterable[Callable[[Part], Result]]) -> "Partitions[Result]":
        """The same with a step of its own for each part."""
        pairs = zip(self._plans, steps, strict=True)
        return self._with([((*recipe, step), source) for (recipe, source), step in pairs])

    def take(self, positions: Iterable[int]) -> "Partitions[Part]":
        """The parts at these positions, which may repeat."""
        return self._with([self._plans[position] for position in positions])

    def results(self, task: Callable[[Part], Result], label: str) -> Iterator[Result]:
        """One pass, under a progress bar: the task's result for each part, in order."""
        with stage(label, len(self)) as advance:
            for result in self.map(task)._run():
                yield result
                advance()

    def reduce(
        self, task: Callable[[Part], Result], merge: Callable[[Result, Result], Result], label: str
    ) -> Result:
        """One pass, with the results merged in a fixed order, so that sums can be reproduced."""
        return functools.reduce(merge, self.results(task, label))

    def keep(
        self, summary: Callable[[Part], Result], label: str
    ) -> "tuple[Partitions[Part], list[Result]]":
        """One pass that stores the parts, so that later ones skip the recipes; and summaries."""
        spill = Spill()

        def task(part: Any) -> tuple[Any, Result]:
            return spill.store(part), summary(part)

        places, summaries = zip(*self.results(task, label), strict=True)
        return Local(places, self.width).map(spill.load), list(summaries)

    def _with(self, plans: Sequence[tuple[Recipe, Any]]) -> "Partitions[Any]":
        other = copy.copy(self)
        other._plans = list(plans)
        return other

    @property
    @abstractmethod
    def width(self) -> int:
        """How many parts are in hand at once."""

    @abstractmethod
    def _run(self) -> Iterator[Part]: ...


class Local(Partitions[Part]):
    """On this process's threads.

    >>> Local([[1, 2], [3]], width=2).map(sum).reduce(str, str.__add__, "Adding")
    '33'
    """

    def __init__(self, sources: Iterable[Any], width: int) -> None:
        super().__init__(sources)
        self._width = width

    @property
    def width(self) -> int:
        return self._width

    def _run(self) -> Iterator[Part]:
        pending: deque[Future[Part]] = deque()
        pool = ThreadPoolExecutor(self._width, "oddsfit-partitions")
        try:
            with workers:
                for plan in self._plans:
                    pending.append(pool.submit(follow, *plan))
                    if len(pending) > self._width:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
