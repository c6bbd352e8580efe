"""Exercises as earlier releases had them, so that work on them can still be graded.

Before you change an exercise's numbers, options or meaning, or remove it, copy the old one here: its
``ProblemKind``, ``Derivation``, ``Situation`` or ``Build``. A lesson's question is copied as a ``Situation``,
in a pair with its ``version`` if that is above 1. Rewording needs nothing.
``tests/labs/homework/test_releases.py`` fails until each released version can be drawn again.
"""

from lecture_core.teaching.builds import Build
from lecture_core.teaching.practice import Derivation, Situation
from lecture_core.teaching.problems import ProblemKind

Source = ProblemKind | Derivation | Situation | Build

#: By the exercise's name in an assignment, the oldest first.
EARLIER: dict[str, tuple[Source | tuple[Situation, int], ...]] = {}
