"""How well will the model, trained without weights, do on the target?"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit
from scipy.stats import t as student

from lecture_core.checks import Array
from lecture_core.diagnosis.benefit import by_unit
from lecture_core.diagnosis.data import Data
from lecture_core.diagnosis.estimate import target_mean
from lecture_core.diagnosis.metrics import METRICS, Metric
from lecture_core.diagnosis.predictions import Predictions
from lecture_core.diagnosis.trial import Trial
from lecture_core.progress import report
from lecture_core.tables.encoding import SOURCE, TARGET
from lecture_core.tables.spelling import counted, listed, quote
from lecture_core.weights import effective_sample_size

_FEWEST_IN_CLASS = 10


@dataclass(frozen=True)
class Performance:
    """The numbers have scikit-learn's sign: higher is better, so an error is negative. NaN is not given."""

    #: The scorer's name.
    metric: str
    #: Plain cross-validation.
    source: float = np.nan
    #: The same held-out predictions, scored with the importance weights.
    target: float = np.nan
    #: 95%, for what the target's rows would show, if the outcome follows the same rule there.
    interval: tuple[float, float] = (np.nan, np.nan)
    #: On the target's own labels, and how many of those were used.
    measured: float = np.nan
    target_labels: int = 0
    #: Why ``target`` is NaN. Empty if it is not.
    withheld: str = ""
    #: The model in words, and the class that a metric of two classes takes as positive.
    model: str = ""
    positive: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return METRICS[self.metric].title

    def plain(self, value: float) -> float:
        """As people quote it: an error is positive."""
        return (-value if METRICS[self.metric].is_error else value) + 0.0

    def spell(self, value: float) -> str:
        """With enough digits to tell the ends of the interval apart."""
        width, size = self.interval[1] - self.interval[0], abs(self.source)
        is_score = METRICS[self.metric].bounds[1] == 1
        places = 2 if is_score or not 0 < size < np.inf else 2 - np.floor(np.log10(size))
        if 0 < width < np.inf:
            places = max(places, -np.floor(np.log10(width / 2)))
        return f"{self.plain(value):,.{int(np.clip(places, 0, 10))}f}".replace("-", "−")

    def __str__(self) -> str:
        if np.isnan(self.source):
            return f"{self.name} could not be measured. {self.withheld}"
        subject = self.name if self.positive is None else f"{self.name} for {quote(self.positive)}"
        parts = [f"{subject} is {self.spell(self.source)} on the source."]
        if self.withheld:
            parts.append(f"No estimate is given for the target. {self.withheld}")
        else:
            ends = " to ".join(map(self.spell, sorted(self.interval, key=self.plain)))
            parts.append(f"Expect {self.spell(self.target)} ({ends}) on the target.")
        if not np.isnan(self.measured):
            rows = counted(self.target_labels, "labelled target row")
            parts.append(f"Measured on {rows}, it is {self.spell(self.measured)}.")
        elif not self.withheld:
            parts.append("That assumes that the outcome follows the same rule there.")
        return " ".join(parts)


def find_performance(
    data: Data, trial: Trial, name: str, weights: Array | None, withheld: str
) -> Performance:
    """``withheld`` says why no number about the target may be given. Without it there must be weights."""
    report(0, "Estimating the performance")
    metric, run, learner = METRICS[name], trial.plain, trial.learner

    def signed(value: float) -> float:
        return float(np.sqrt(value) if metric.is_root else value) * (-1 if metric.is_error else 1)

    source = metric.measure(run.held_out, data.masses[SOURCE][trial.rows])[0]
    masses, units = data.masses[TARGET][trial.labelled], data.units[TARGET][trial.labelled]
    measured, influences = metric.measure(run.on_target, masses) if run.on_target else (np.nan, masses)
    found = Performance(
        name,
        signed(source),
        measured=signed(measured),
        target_labels=len(trial.labelled),
        model=learner.description,
        positive=learner.outcome.classes[1] if metric.two_classes_only and not metric.is_symmetric else None,
        notes=(*trial.notes, *_extra_notes(learner.extra)),
    )
    if np.isnan(source):
        return replace(found, withheld="It is not defined for some of this model's predictions.")
    withheld = f"{withheld} {run.failure}".strip()
    if withheld or weights is None or (withheld := _obstacle(data, trial, metric, weights)):
        return replace(found, withheld=withheld)

    w, source_units = weights[trial.rows], data.units[SOURCE][trial.rows]
    value, effects = metric.measure(run.held_out, w)
    margins = (
        np.full(2, np.nan) if np.isnan(value) else _margins(data, trial, metric, weights, value, effects)
    )
    if np.isnan(margins).any():
        return replace(found, withheld="The weighted source has too few rows of some kind to estimate it.")
    # A fit to all rows beats one to four fifths. If its excess error falls as 1/n, or all its error as 1/√n,
    # it gains about a tenth of the gap between the training and held-out scores (a fifth for squares).
    trained = metric.measure(run.in_sample, np.ones(len(run.in_sample.truth)))[0]
    gain = np.nan_to_num(source - trained if metric.is_error else trained - source)
    margins[0 if metric.is_error else 1] += max(gain, 0) / (5 if metric.is_squared else 10)
    # The target is itself a sample, so its own score strays from that of its population.
    expected = by_unit(effects, w, source_units)
    deviation = np.sqrt(np.average(expected.losses**2, weights=expected.weights))
    low, high = _ends(metric, value, np.hypot(margins, 1.96 * deviation / np.sqrt(data.worth(TARGET))))

    if measured < low or measured > high:
        seen = by_unit(influences, masses, units)
        shares = seen.weights / seen.weights.sum()
        worth = effective_sample_size(shares)
        noise = max(np.linalg.norm(shares * seen.losses), deviation / np.sqrt(worth))
        noise *= student.ppf(0.99, max(worth - 1, 1))
        if abs(measured - value) > np.hypot(margins[int(measured > value)], noise):
            return replace(
                found,
                withheld="The target's own labels refute what the weighted source predicts. The outcome may "
                "follow another rule there, the weights may miss part of the target, or the model may gain "
                "much from the rows that cross-validation holds out.",
            )
    low, high = sorted((signed(low), signed(high)))
    return replace(found, target=signed(value), interval=(low, high))


def _extra_notes(extra: tuple[str, ...]) -> list[str]:
    if not extra:
        return []
    return [f"Your model also gets {listed(extra)}, which the weights do not use."]


def _obstacle(data: Data, trial: Trial, metric: Metric, weights: Array) -> str:
    """Why this metric of this model has no estimate, though the weights passed their checks."""
    w = weights[trial.rows]
    if not w.any():
        return "No source row with an outcome has any weight."
    if metric.no_estimate:
        return metric.no_estimate
    if metric.needs != "numbers" and not metric.is_mean:
        counts = np.sort(_class_sizes(data, trial, trial.plain.held_out.truth, w))
        if counts[-2] < _FEWEST_IN_CLASS:
            return (
                f"It needs two classes that each count as at least {_FEWEST_IN_CLASS} rows. With the "
                f"weights, the second largest counts as {np.floor(counts[-2]):.0f}."
            )
    if trial.plain.probes and _predicts_otherwise(data, trial, w):
        return (
            "Your model's predictions on the target differ from those on the weighted source. Probably the "
            f"cause is a shift in {listed(trial.learner.extra)}, which it gets but the weights do not use."
        )
    return ""


def _class_sizes(data: Data, trial: Trial, codes: Array, weights: Array) -> Array:
    """How many independent rows each class counts as."""
    units = data.units[SOURCE][trial.rows]
    totals = (np.bincount(units, weights * (codes == k)) for k in range(len(trial.learner.outcome.classes)))
    return np.array([effective_sample_size(total) if total.any() else 0.0 for total in totals])


def _predicts_otherwise(data: Data, trial: Trial, weights: Array) -> bool:
    """Kolmogorov's test, at about 1%, of the predictions on the target against the weighted source's."""

    def summary(found: Predictions) -> Array:
        return found.predicted if found.scores is None else found.scores[:, -1]

    rows = trial.plain.probes[0][0]
    theirs = np.concatenate([summary(found) for _, found in trial.plain.probes])
    masses = np.tile(data.masses[TARGET][rows], len(trial.plain.probes))
    places = np.unique(np.r_[summary(trial.plain.held_out), theirs], return_inverse=True)[1]
    gap = np.abs(np.bincount(places, np.r_[weights / weights.sum(), -masses / masses.sum()]).cumsum()).max()
    sizes = (
        effective_sample_size(np.bincount(data.units[SOURCE][trial.rows], weights)),
        effective_sample_size(np.bincount(data.units[TARGET][rows], data.masses[TARGET][rows])),
    )
    return bool(gap > 1.63 * np.sqrt(sum(1 / size for size in sizes)))


def _margins(data: Data, trial: Trial, metric: Metric, weights: Array, value: float, effects: Array) -> Array:
    """How far the metric of the target's population may lie below the estimate, and above it."""
    held_out = trial.plain.held_out
    is_share = metric.is_mean and metric.bounds == (0, 1)
    values = np.full(data.size(SOURCE), np.nan)
    values[trial.rows] = np.round(value + effects) if is_share else value + effects
    estimate = target_mean(data, values, weights, is_share=is_share)
    margins = np.maximum([value - estimate.low, estimate.high - value], 0)
    if metric.needs == "numbers" or metric.is_mean:
        return margins
    # A small class with no mistakes has no spread, and yet says little.
    codes = held_out.predicted if metric.is_share_of_predicted else held_out.truth
    return np.maximum(margins, np.mean(4 / (_class_sizes(data, trial, codes, weights[trial.rows]) + 4)))


def _ends(metric: Metric, value: float, margins: Array) -> tuple[float, float]:
    """Near a bound the error is skewed away from it, so each end is also taken on a log or logit scale."""
    (least, most), steps = metric.bounds, margins * [-1, 1]
    ends = other = value + steps
    if least < value < most and not metric.is_mean:
        if np.isfinite(most - least):
            share = (value - least) / (most - least)
            odds = logit(share) + (steps / (value - least) / (1 - share)).clip(-1, 1)
            other = least + (most - least) * expit(odds)
        else:
            bound = most if np.isfinite(most) else least
            other = bound + (value - bound) * np.exp((steps / (value - bound)).clip(-1, 1))
    return max(min(ends[0], other[0]), least), min(max(ends[1], other[1]), most)
