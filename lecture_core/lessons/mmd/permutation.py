"""The permutation test on one pair of samples, and its power over many."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.lessons.mmd import knobs
from lecture_core.mmd import PermutationTest, permutation_test
from lecture_core.progress import track
from lecture_core.teaching.controls import count_positions
from lecture_core.teaching.display import Display, Readout, ResultPath
from lecture_core.teaching.settings import Settings, choice, listed_slider, random_seed
from lecture_core.teaching.studies import place_on
from lecture_core.teaching.uncertainty import margin
from lecture_core.teaching.view import View

SHIFTS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5)
DRAWS, LEVEL = 100, 0.05
SHUFFLES, SHUFFLES_IN_STUDY = 999, 59  # the level is exact when it times (1 + shuffles) is whole
_CHANGES = {"mean": "The mean: N(δ, 1)", "sd": "The spread: N(0, (1 + δ)²)"}


@dataclass(frozen=True)
class Permutation(Settings):
    delta: float = listed_slider(
        r"Shift $\delta$", SHIFTS, default=0.75, help="At 0 the two distributions are the same."
    )
    change: str = choice("The target differs in", _CHANGES, default="mean", help="The source is N(0, 1).")
    size: int = listed_slider(
        "Points in each sample $n$", count_positions(5, 80), default=25, help="Both samples have this size."
    )
    bandwidth: float = knobs.bandwidth_slider(1.0, low=0.01, high=20.0)
    seed: int = random_seed()


class Study(NamedTuple):
    """Each has one entry for each of ``SHIFTS``."""

    tests: list[PermutationTest]  # on the first draw
    rejects: Array  # on every draw
    power: Array


@lru_cache(maxsize=32)
def experiment(change: str, size: int, bandwidth: float, seed: int) -> Study:
    kernel, tests, p_values = Gaussian(bandwidth), [], []
    for delta in track(SHIFTS, "Testing each draw"):
        mean, sd = (delta, 1.0) if change == "mean" else (0.0, 1 + delta)
        batch = scenarios.gaussian(0, 1, mean, sd).draw_many(DRAWS, size, size, seed)
        pairs = list(zip(batch.x_source, batch.x_target, strict=True))
        tests.append(permutation_test(*pairs[0], kernel, permutations=SHUFFLES, seed=seed))
        many = [
            permutation_test(*pair, kernel, permutations=SHUFFLES_IN_STUDY, seed=i)
            for i, pair in enumerate(pairs)
        ]
        p_values.append([test.p_value for test in many])
    rejects = np.array(p_values) <= LEVEL
    return Study(tests, rejects.astype(float), rejects.mean(axis=1))


def _null_chart(study: Study, test: PermutationTest) -> Chart:
    values = np.concatenate([[each.statistic, *np.quantile(each.null, [0, 0.999])] for each in study.tests])
    room = max(0.12 * np.ptp(values), 1e-12)
    edges = np.linspace(values.min() - room / 3, values.max() + room, 61)
    tallest = max(np.histogram(each.null, edges)[0].max() for each in study.tests) / SHUFFLES
    chart = Chart(
        f"One draw, shuffled {SHUFFLES} times",
        Axis("unbiased MMD²", (edges[0], edges[-1])),
        Axis("share of shuffles", (0, 1.25 * tallest), format=".0%"),
        alt="A histogram of the shuffled statistics, with its top 5% shaded, and the observed value.",
    ).shade(np.quantile(test.null, 1 - LEVEL), edges[-1], Role.DANGER, "reject")
    chart.histogram(test.null, edges, Role.RIVAL, "Shuffled")
    chart.line([test.statistic] * 2, [0, 1.05 * tallest], Role.ESTIMATE, "Observed", width=4, series="")
    return chart.record("Observed", test.statistic)


def present(settings: Permutation, study: Study) -> Display:
    row, at = place_on(SHIFTS, settings.delta), ResultPath(study)
    test, power = study.tests[row], study.power[row]
    curve = Chart(
        f"Power over {DRAWS} draws",
        Axis("shift δ", (-0.07, 1.57)),
        Axis("rejection rate", (0, 1.05), format=".0%"),
        alt="The share of draws in which the test rejects, against the shift, with the 5% level marked.",
    ).hline(LEVEL, Role.TRUTH, series="Level")
    curve.label(1.5, LEVEL + 0.05, "level 5%", Role.TRUTH, xanchor="right", yanchor="bottom")
    errors = margin(study.rejects, axis=1)
    curve.line(SHIFTS, study.power, Role.ESTIMATE, "Rejections", markers=True, error=errors)
    curve.points(SHIFTS[row], power, Role.ESTIMATE, size=14, opacity=1)
    first = at.tests[row]
    readouts = [
        Readout("Unbiased MMD²", first.statistic, "The observed statistic of the first draw.", Role.ESTIMATE),
        Readout(
            "p-value",
            first.p_value,
            "The share of splits, including the observed one, whose statistic is at least the "
            "observed value.",
        ),
        Readout(
            "Rejection rate",
            at.power[row],
            f"The share of {DRAWS} draws in which the test rejects. Each uses {SHUFFLES_IN_STUDY} shuffles.",
            percent=True,
        ),
    ]
    verdict = "rejects" if test.p_value <= LEVEL else "does not reject"
    overall = (
        "The distributions are equal, and it gives a false alarm"
        if row == 0
        else "The distributions differ, and it rejects"
    )
    sentence = (
        f"On this draw p = **{test.p_value:.3f}**, so the test **{verdict}**. "
        f"{overall} in **{power:.0%}** of draws."
    )
    return Display([_null_chart(study, test), curve], readouts, sentence)


_SHOWN = ("delta", "change", "size", "bandwidth")
VIEW = View(
    "permutation", "Permutation test", Permutation, _SHOWN, experiment, present, slow=True, picks=("delta",)
)
