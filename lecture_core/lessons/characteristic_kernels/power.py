"""Characteristic does not mean powerful: the exact MMD beside what a test can detect."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.kernels import TranslationInvariant
from lecture_core.lessons.characteristic_kernels import knobs
from lecture_core.lessons.characteristic_kernels.frequency import exact_readout
from lecture_core.lessons.characteristic_kernels.ripple import (
    HALF_BAND,
    draw,
    exact_mmd_squared,
)
from lecture_core.mmd import permutation_test
from lecture_core.progress import track
from lecture_core.teaching.controls import count_positions
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.settings import listed_slider, random_seed
from lecture_core.teaching.uncertainty import middle
from lecture_core.teaching.view import View

DRAWS, SHUFFLES, LEVEL = 100, 59, 0.05


@dataclass(frozen=True)
class Power(knobs.RippleSettings):
    kernel: str = knobs.kernel_choice("gaussian")
    size: int = listed_slider(
        "Points in each sample $n$",
        count_positions(20, 200),
        default=100,
        help="Both samples have this size.",
    )
    seed: int = random_seed()


class Study(NamedTuple):
    exact: float
    p_values: Array
    shuffled: Array  # the statistic, for all shuffles of all draws
    noise: float
    power: float


def experiment(kernel: TranslationInvariant, frequency: float, size: int, seed: int) -> Study:
    sources, targets = draw(DRAWS, size, frequency, seed)
    tests = [
        permutation_test(sources[i], targets[i], kernel, permutations=SHUFFLES, seed=i)
        for i in track(range(DRAWS), "Testing each draw")
    ]
    p_values, shuffled = np.array([test.p_value for test in tests]), np.ravel([test.null for test in tests])
    noise, power = np.quantile(shuffled, 1 - LEVEL), float(np.mean(p_values <= LEVEL))
    return Study(exact_mmd_squared(kernel, frequency), p_values, shuffled, noise, power)


def _signal_chart(settings: Power, study: Study) -> Chart:
    kernel, frequencies = settings.build_kernel(), np.linspace(1, 12, 89)
    curve = np.array([exact_mmd_squared(kernel, frequency) for frequency in frequencies])
    chart = Chart(
        "The MMD² and its sampling error",
        Axis("frequency ν of the ripple", (0.7, 12.3)),
        Axis("MMD²", (1e-7, 1), log=True),
        alt="The exact squared MMD against the ripple's frequency, and the range of shuffled estimates.",
    )
    chart.spread([0.7, 12.3], middle(study.shuffled), Role.RIVAL, "Shuffled estimates")
    chart.line(frequencies, curve, Role.TRUTH, "Exact MMD²", width=3)
    if settings.kernel == "sinc" and settings.cutoff + HALF_BAND <= 12:
        chart.shade(settings.cutoff + HALF_BAND, 12.3, Role.DANGER, "exactly 0")
    return chart.points(settings.frequency, max(study.exact, 1e-30), Role.TRUTH, size=15, opacity=1, pin=True)


def present(settings: Power, study: Study) -> Display:
    chart = Chart(
        f"The p-values of {DRAWS} draws",
        Axis("p-value", (0, 1)),
        Axis("share of draws", (0, 1.05), format=".0%"),
        alt="A histogram of p-values: mostly near 0 if the test has power, and flat if it has none.",
    ).hline(LEVEL, Role.TRUTH, series="No difference")
    chart.label(1, 0.13, "with no shift: 5% in each bar", Role.TRUTH, xanchor="right", yanchor="bottom")
    # A p-value on an edge belongs to the bar below it, so that the first bar is the rejections.
    chart.histogram(
        study.p_values * (1 - 1e-9),
        np.linspace(0, 1, 21),
        Role.ESTIMATE,
        "First bar: rejections",
        series="p-values",
    )
    at = ResultPath(study)
    readouts = [
        exact_readout(at.exact),
        Readout(
            "Rejection threshold",
            at.noise,
            "5% of the estimates from shuffled samples are above this.",
            Role.RIVAL,
        ),
        Readout(
            "Rejection rate",
            at.power,
            "The estimated power at level 5%. Its sampling error can be up to 10 percentage points.",
            Role.ESTIMATE,
            percent=True,
        ),
    ]
    if settings.blind:
        sentence = (
            f"The MMD is **exactly 0**. The test rejects in **{study.power:.0%}** of draws, "
            "and false alarms alone average 5%. More data would not help."
        )
    else:
        side = "above" if study.exact > study.noise else "positive, but below"
        sentence = (
            f"MMD² = **{number(study.exact)}** is {side} the threshold of {number(study.noise, 2)} "
            f"for {settings.size} points in each sample. The test rejects in **{study.power:.0%}** of draws"
        )
        sentence += ", which false alarms alone could explain." if study.power < 2 * LEVEL else "."
    return Display([_signal_chart(settings, study), chart], readouts, sentence)


VIEW = View("power", "Power", Power, ("frequency", "kernel", "size"), experiment, present, slow=True)
