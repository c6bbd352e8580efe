"""Characteristic does not mean powerful: the exact MMD beside what a test can detect."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.characteristic_kernels import knobs, ripple
from lecture_core.lessons.characteristic_kernels.frequency import exact_readout
from lecture_core.mmd import permutation_test
from lecture_core.progress import track
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import count_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import random_seed, stops

DRAWS, SHUFFLES, LEVEL = 100, 59, 0.05


@dataclass(frozen=True)
class Power(knobs.RippleSettings):
    kernel: str = knobs.kernel_choice("gaussian")
    size: int = stops(
        "Points a side $n$", count_stops(20, 200), default=100, help="Both samples have this size."
    )
    seed: int = random_seed()


class Study(NamedTuple):
    """``noise`` is the 95% point of the statistic over all shuffles of all draws."""

    exact: float
    p_values: Array
    noise: float

    @property
    def power(self) -> float:
        return float(np.mean(self.p_values <= LEVEL))


def run(settings: Power) -> Study:
    kernel = settings.build_kernel()
    sources, targets = ripple.draw(DRAWS, settings.size, settings.frequency, settings.seed)
    tests = [
        permutation_test(sources[i], targets[i], kernel, permutations=SHUFFLES, seed=i)
        for i in track(range(DRAWS), "Testing many samples")
    ]
    noise = float(np.quantile([test.null for test in tests], 1 - LEVEL))
    return Study(
        ripple.mmd_squared(kernel, settings.frequency), np.array([test.p_value for test in tests]), noise
    )


def _signal_chart(settings: Power, study: Study) -> Chart:
    kernel, frequencies = settings.build_kernel(), np.linspace(1, 12, 89)
    curve = np.array([ripple.mmd_squared(kernel, frequency) for frequency in frequencies])
    chart = Chart(
        "Signal against noise",
        Axis("frequency ν of the ripple", (0.7, 12.3)),
        Axis("MMD²", (1e-7, 1), log=True),
        alt="The exact squared MMD against the ripple's frequency, and the level that luck alone reaches.",
    )
    chart.band([0.7, 12.3], 1e-7, study.noise, Role.RIVAL, "Within reach of luck")
    chart.line(frequencies, curve.clip(1e-30), Role.TRUTH, "Exact MMD²", width=3)
    if settings.kernel == "sinc" and settings.cutoff + ripple.HALF_BAND <= 12:
        chart.shade(settings.cutoff + ripple.HALF_BAND, 12.3, Role.DANGER, "exactly 0")
    return chart.points(settings.frequency, max(study.exact, 1e-30), Role.TRUTH, size=15, opacity=1, pin=True)


def present(settings: Power, study: Study) -> Display:
    chart = Chart(
        f"The p-values of {DRAWS} draws",
        Axis("p-value", (0, 1)),
        Axis("share of draws", (0, 1.05), format=".0%"),
        alt="A histogram of p-values: piled up at the left if the test has power, flat if it is blind.",
    ).hline(LEVEL, Role.TRUTH)
    chart.label(1, 0.13, "equal laws would give 5% a bar", Role.TRUTH, xanchor="right", yanchor="bottom")
    # A p-value on an edge belongs to the bar below it, so that the first bar is the rejections.
    chart.histogram(study.p_values - 1e-9, np.linspace(0, 1, 21), Role.ESTIMATE, "The first bar rejects")
    readouts = [
        exact_readout(study.exact),
        Readout(
            "Reach of luck",
            study.noise,
            "Shuffled labels give an estimate above this 5% of the time.",
            Role.RIVAL,
        ),
        Readout(
            "Draws that reject",
            study.power,
            "At level 5%; the standard error is up to 5 points.",
            Role.ESTIMATE,
            percent=True,
        ),
    ]
    if settings.blind:
        sentence = (
            f"The MMD is **exactly 0**. The test rejects in **{study.power:.0%}** of draws, "
            "where false alarms alone average 5%. More data would not help."
        )
    else:
        side = "above" if study.exact > study.noise else "positive, but below"
        sentence = (
            f"MMD² = **{number(study.exact)}** is {side} the {number(study.noise, 2)} that luck can reach "
            f"with {settings.size} points a side. The test rejects in **{study.power:.0%}** of draws"
        )
        sentence += ", as false alarms alone might." if study.power < 2 * LEVEL else "."
    return Display([_signal_chart(settings, study), chart], readouts, sentence)


def script(settings: Power) -> str:
    return scripts.script(
        """
        import numpy as np

        from lecture_core import kernels, mmd
        """,
        settings.kernel_code(),
        ripple.mmd_code(settings.frequency),
        ripple.draw_code(DRAWS, settings.size, settings.seed),
        f"""
        tests = [
            mmd.permutation_test(source, target, kernel, permutations={SHUFFLES}, seed=i)
            for i, (source, target) in enumerate(zip(sources, targets))
        ]
        print(f"Reach of luck: {{np.quantile([test.null for test in tests], {1 - LEVEL}):.4g}}")
        print(f"Draws that reject: {{np.mean([test.p_value <= {LEVEL} for test in tests]):.4g}}")
        """,
    )


VIEW = View("power", "Power", Power, ("frequency", "kernel", "size"), run, present, script, slow=True)
