"""A contest as the page reads it: named entries, and their ranking."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from lecture_core.checks import Array
from lecture_core.lessons.compare.contest import NO_WEIGHTS, PUBLISHED, TRUE_WEIGHTS, Contest, Record
from lecture_core.ratio import NAMES
from lecture_core.teaching.studies import TIE, wins


@dataclass(frozen=True, eq=False)
class Entry:
    """One way of weighting. Its ``name`` says which form of the estimator ran."""

    key: str
    name: str
    contest: Contest
    is_yours: bool = False

    @property
    def trials(self) -> list[Record]:
        return self.contest.trials[self.key]

    @property
    def refusals(self) -> int:
        return sum("risk" not in trial for trial in self.trials)

    def mean(self, measure: str) -> float | None:
        """None if any draw lacks this measure."""
        if measure == "excess":
            return None if (values := self.values(measure)) is None else float(values.mean())
        return self.contest.means[measure].get(self.key)

    def values(self, measure: str) -> Array | None:
        if measure == "excess":
            return (
                None if (risks := self.values("risk")) is None else (risks - self.contest.best_risk).clip(0)
            )
        return None if self.mean(measure) is None else np.array([trial[measure] for trial in self.trials])

    def beats(self, other: "Entry", measure: str) -> int:
        """The number of draws with the lower score."""
        return wins(np.asarray(self.values(measure)), np.asarray(other.values(measure)))

    def is_below(self, other: "Entry", measure: str) -> bool:
        own, others = self.mean(measure), other.mean(measure)
        return own is not None and others is not None and own < others - TIE


class Standings:
    def __init__(self, contest: Contest, published: bool, yours: Mapping[str, str] | None = None) -> None:
        """``yours`` names a student's own entries, by their keys in the contest."""
        self.contest, self.published = contest, published
        yours = yours or {}
        self._enter(
            [
                Entry(
                    key, yours[key] if key in yours else _name(key, published, yours), contest, key in yours
                )
                for key in contest.trials
            ]
        )

    def renamed(self, rename: Callable[[str], str]) -> "Standings":
        other, entries = copy(self), (self.unweighted, *self.estimators, self.truly_weighted)
        other._enter([replace(entry, name=rename(entry.name)) for entry in entries])
        return other

    def _enter(self, entries: list[Entry]) -> None:
        plain, *self.estimators, truth = entries
        self.unweighted, self.truly_weighted = plain, truth
        self.draws, self.has_truth = len(plain.trials), not truth.refusals
        self.entries = [plain, *self.estimators, *[truth] * self.has_truth]

    def ranking(self, measure: str) -> list[Entry]:
        """The estimators that have this measure, the lowest mean first. Those that tie keep their order."""
        scored = [entry for entry in self.estimators if entry.mean(measure) is not None]
        return sorted(scored, key=lambda entry: round((entry.mean(measure) or 0.0) / TIE))


def _name(key: str, published: bool, yours: Mapping[str, str]) -> str:
    """A name that a student has used stays theirs."""
    name = key if key in (NO_WEIGHTS, TRUE_WEIGHTS) else NAMES[key]
    if key in PUBLISHED:
        name += " (published)" if published else " (default)"
    while name in yours.values():
        name += " (course)"
    return name
