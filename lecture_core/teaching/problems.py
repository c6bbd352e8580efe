"""Practice problems. Each kind is a function of a seed, so that a student can always have another."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import combinations
from random import Random
from typing import Any

from lecture_core.teaching.stable_random import StableRandom

#: How many variants of each kind a page, and so the export, holds.
VARIANTS = 10
#: The seeds of the variants that pages hold, with their solutions: the lessons' and the practice exam's.
_PUBLISHED = (*range(VARIANTS), *range(1000, 1003))
_MOST_DRAWS = 2000


@dataclass(frozen=True)
class Problem:
    """The texts are Markdown."""

    prompt: str
    hint: str
    answer: float
    solution: str
    #: The feedback on each usual mistake, and the number that the mistake gives.
    slips: Mapping[str, float]
    #: The numbers in the prompt, from which a test computes the answer in another way.
    given: Mapping[str, Any]
    #: To how many decimal places the answer is asked.
    decimals: int = 2

    @property
    def tolerance(self) -> float:
        """Half a unit in the last place, and a little more so that a tie may be rounded either way."""
        return 0.501 * 10.0**-self.decimals

    @property
    def asks_for_percentage(self) -> bool:
        """Then 78.1 and 78.1% are the same answer."""
        return bool(re.search(r"\bin per ?cent\b|\bwhat percentage\b", self.prompt, re.IGNORECASE))

    @property
    def is_clear(self) -> bool:
        """Whether no typed number can count as two things: the answer and a slip, or two slips."""
        values = [self.answer, *self.slips.values()]
        return all(abs(one - other) > 2.5 * self.tolerance for one, other in combinations(values, 2))

    @property
    def numbers(self) -> str:
        """What tells this variant from the others, however it is worded. Rounding errors do not change it."""
        plain = json.loads(json.dumps(self.given), parse_float=lambda text: round(float(text), 9) + 0.0)
        return json.dumps(plain, sort_keys=True)


@dataclass(frozen=True)
class ProblemKind:
    """Saved progress names it by ``id``. ``view`` is the one of its lesson that teaches it."""

    id: str
    title: str
    view: str
    draw: Callable[[Random], Problem]

    def variant(self, seed: int) -> Problem:
        return self._first(str(seed), lambda problem: True)

    def for_practice(self, seed: int) -> Problem:
        """A variant whose solution anyone may ask for."""
        return self._first(str(seed), lambda problem: not self._is_reserved(problem))

    def for_homework(self, seed: str) -> Problem:
        """A variant whose solution the app never shows."""
        return self._first(f"homework {seed}", self._is_reserved)

    def _is_reserved(self, problem: Problem) -> bool:
        """Two thirds are. Other seeds would not be enough: a kind has so few variants that they recur."""
        numbers = problem.numbers
        return sha256(numbers.encode()).digest()[0] % 3 > 0 and numbers not in self._published

    @cached_property
    def _published(self) -> set[str]:
        return {self.variant(seed).numbers for seed in _PUBLISHED}

    def _first(self, seed: str, is_wanted: Callable[[Problem], bool]) -> Problem:
        random = StableRandom(f"{self.id} {seed}")
        for _ in range(_MOST_DRAWS):
            if (problem := self.draw(random)).is_clear and is_wanted(problem):
                return problem
        raise ValueError(f"The slips of the problem {self.id!r} cannot be told from its answer.")


def num(value: float, decimals: int = 4) -> str:
    """A number for a formula: rounded, with no trailing zeros."""
    text = f"{round(value, decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def listed(values: Iterable[float]) -> str:
    """Two or more numbers for a sentence: "1, 2.5 and 3"."""
    *others, last = map(num, values)
    return f"{', '.join(others)} and {last}"
