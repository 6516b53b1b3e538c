"""Who runs next. Each strategy is aimed at races that uniform switching would seldom show.

A runnable thread has a rank, and the lowest runs first.
"""

import importlib
from collections.abc import Callable

FIRST = -1e15  # Ranks below those of all threads that have given way.


def random_numbers(seed: int) -> Callable[[], float]:
    """Apart from those of the program, and without the cost of importing `random`."""
    draw: Callable[[], float] = importlib.import_module("_random").Random(seed).random
    return draw


class Strategy:
    """First come, first served, with no switch between lines."""

    def __init__(self, random: Callable[[], float]) -> None:
        self._random = random
        self._count = 0
        # If a thread starts all the others before they run, they reach a race side by side.
        self.spares_starters = random() < 0.8

    def rank_when_woken(self, thread: int) -> float:
        return FIRST + self.last_rank(0)

    def rank_at_line(self, thread: int, line: int) -> float | None:
        """None lets it go on."""
        return None

    def last_rank(self, thread: int) -> float:
        self._count += 1
        return self._count


class LockStep(Strategy):
    """Each thread runs one line in turn."""

    def rank_at_line(self, thread: int, line: int) -> float | None:
        return self.last_rank(thread)


class HoldAtLines(Strategy):
    """A thread that reaches one of a few lines is held there until no other can run."""

    def __init__(self, random: Callable[[], float]) -> None:
        super().__init__(random)
        self._share = 0.15 + 0.35 * random()
        self._holds: dict[int, bool] = {}
        self._shuffles = random() < 0.5

    def rank_when_woken(self, thread: int) -> float:
        return FIRST * self._random() if self._shuffles else super().rank_when_woken(thread)

    def rank_at_line(self, thread: int, line: int) -> float | None:
        if line not in self._holds:
            self._holds[line] = self._random() < self._share
        return self.last_rank(thread) if self._holds[line] else None


class Priorities(Strategy):
    """PCT: threads have random priorities, and now and then the running one drops to the lowest."""

    def __init__(self, random: Callable[[], float]) -> None:
        super().__init__(random)
        self._ranks: dict[int, float] = {}
        self._drop_rate = 0.02 + 0.1 * random()

    def rank_when_woken(self, thread: int) -> float:
        if thread not in self._ranks:
            self._ranks[thread] = -self._random()
        return self._ranks[thread]

    def rank_at_line(self, thread: int, line: int) -> float | None:
        drops = self._random() < self._drop_rate
        return self.last_rank(thread) if drops else self.rank_when_woken(thread)

    def last_rank(self, thread: int) -> float:
        self._ranks[thread] = super().last_rank(thread)
        return self._ranks[thread]


class RandomSwitches(Strategy):
    def __init__(self, random: Callable[[], float]) -> None:
        super().__init__(random)
        self._rate = 0.2 + 0.6 * random()

    def rank_when_woken(self, thread: int) -> float:
        return self.last_rank(thread) - 16 * self._random()

    def rank_at_line(self, thread: int, line: int) -> float | None:
        return self.rank_when_woken(thread) if self._random() < self._rate else None


def strategy_for(seed: int) -> Strategy:
    random = random_numbers(seed + (1 << 32))
    kinds = (LockStep, LockStep, HoldAtLines, HoldAtLines, HoldAtLines, Priorities, RandomSwitches,
             RandomSwitches)
    return kinds[int(random() * len(kinds))](random)
