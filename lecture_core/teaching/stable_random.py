"""Random choices that stay the same in every version of Python.

Python promises that a seed keeps its stream of random bits, but not how ``choice`` or ``sample`` use them.
Homework is graded by drawing a student's numbers again, perhaps on another computer, so those are fixed here.
"""

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Any


class StableRandom(Random):
    def _below(self, count: int) -> int:
        if count < 1:
            raise ValueError("There is nothing to choose from.")
        while (value := self.getrandbits(count.bit_length())) >= count:
            pass
        return value

    def choice(self, seq: Any) -> Any:
        return seq[self._below(len(seq))]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choices(self, population: Any, weights: Any = None, *, k: int = 1) -> list[Any]:  # type: ignore[override]
        totals = list(accumulate(weights or [1] * len(population)))
        return [population[bisect(totals, self.random() * totals[-1])] for _ in range(k)]

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:  # type: ignore[override]
        count = len(population)
        # Two ways, because the practice problems were first drawn so.
        if count > 21 + (4 ** math.ceil(math.log(3 * k, 4)) if k > 5 else 0):
            places: dict[int, None] = {}
            while len(places) < k:
                places[self._below(count)] = None
            return [population[place] for place in places]
        pool, chosen = list(population), []
        for left in range(count, count - k, -1):
            place = self._below(left)
            chosen.append(pool[place])
            pool[place] = pool[left - 1]
        return chosen

    def expovariate(self, lambd: float = 1.0) -> float:
        return -math.log(1 - self.random()) / lambd
