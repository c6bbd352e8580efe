"""The permutation test on one pair of samples, and its power over many."""

from dataclasses import dataclass, replace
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
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import count_stops
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, random_seed, stops
from lecture_core.teaching.studies import nearest_on, place_on

SHIFTS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5)
DRAWS, LEVEL = 100, 0.05
SHUFFLES, SHUFFLES_IN_STUDY = 999, 59  # the level is exact when it times (1 + shuffles) is whole
_CHANGES = {"mean": "The mean: N(δ, 1)", "sd": "The spread: N(0, (1 + δ)²)"}


@dataclass(frozen=True)
class Permutation(Settings):
    delta: float = stops(r"Shift $\delta$", SHIFTS, default=0.75, help="At 0 the two laws are the same.")
    change: str = choice("The target differs in", _CHANGES, default="mean", help="The source is N(0, 1).")
    size: int = stops(
        "Points a side $n$", count_stops(5, 80), default=25, help="Both samples have this size."
    )
    bandwidth: float = knobs.bandwidth_stops(1.0, low=0.01, high=20.0)
    seed: int = random_seed()


class Study(NamedTuple):
    """For each of ``SHIFTS``: the test on the first draw, and the share of all draws that reject."""

    tests: tuple[PermutationTest, ...]
    power: Array


def _target(change: str, delta: float) -> tuple[float, float]:
    return (delta, 1.0) if change == "mean" else (0.0, 1 + delta)


def run(settings: Permutation) -> Study:
    return _study(replace(settings, delta=0.0))


@lru_cache(maxsize=32)
def _study(settings: Permutation) -> Study:
    kernel, n, seed = Gaussian(settings.bandwidth), settings.size, settings.seed
    tests, power = [], []
    for delta in track(SHIFTS, "Testing many samples"):
        batch = scenarios.gaussian(0, 1, *_target(settings.change, delta)).draw_many(DRAWS, n, n, seed)
        pairs = list(zip(batch.x_source, batch.x_target, strict=True))
        tests.append(permutation_test(*pairs[0], kernel, permutations=SHUFFLES, seed=seed))
        many = [
            permutation_test(*pair, kernel, permutations=SHUFFLES_IN_STUDY, seed=i)
            for i, pair in enumerate(pairs)
        ]
        power.append(np.mean([test.p_value <= LEVEL for test in many]))
    return Study(tuple(tests), np.array(power))


def _null_chart(study: Study, test: PermutationTest) -> Chart:
    values = np.concatenate([[each.statistic, *np.quantile(each.null, [0, 0.999])] for each in study.tests])
    margin = max(0.12 * np.ptp(values), 1e-12)
    edges = np.linspace(values.min() - margin / 3, values.max() + margin, 61)
    tallest = max(np.histogram(each.null, edges)[0].max() for each in study.tests) / SHUFFLES
    chart = Chart(
        f"One draw, shuffled {SHUFFLES} times",
        Axis("unbiased MMD²", (edges[0], edges[-1])),
        Axis("share of shuffles", (0, 1.25 * tallest), format=".0%"),
        alt="The statistic with the labels shuffled, its top 5% shaded, and the observed value.",
    ).shade(np.quantile(test.null, 1 - LEVEL), edges[-1], Role.DANGER, "reject")
    chart.histogram(test.null, edges, Role.RIVAL, "Shuffled labels")
    return chart.line([test.statistic] * 2, [0, 1.05 * tallest], Role.ESTIMATE, "Real labels", width=4)


def present(settings: Permutation, study: Study) -> Display:
    at = place_on(SHIFTS, settings.delta)
    test, power = study.tests[at], float(study.power[at])
    curve = Chart(
        f"Power over {DRAWS} draws",
        Axis("shift δ", (-0.07, 1.57)),
        Axis("share of draws that reject", (0, 1.05), format=".0%"),
        alt="The share of draws in which the test rejects, against the shift, with the 5% level marked.",
    ).hline(LEVEL, Role.TRUTH)
    curve.label(1.5, LEVEL + 0.05, "level 5%", Role.TRUTH, xanchor="right", yanchor="bottom")
    errors = np.sqrt(study.power * (1 - study.power) / DRAWS)
    curve.line(SHIFTS, study.power, Role.ESTIMATE, "Rejections ± standard error", markers=True, error=errors)
    curve.points(SHIFTS[at], power, Role.ESTIMATE, size=14, opacity=1)
    readouts = [
        Readout("Unbiased MMD²", test.statistic, "For the first draw, with its real labels.", Role.ESTIMATE),
        Readout(
            "p-value", test.p_value, "The share of labellings, the real one included, that score as high."
        ),
        Readout(
            "Draws that reject", power, f"Of {DRAWS}, each shuffled {SHUFFLES_IN_STUDY} times.", percent=True
        ),
    ]
    verdict = "rejects" if test.p_value <= LEVEL else "does not reject"
    overall = (
        "The laws are the same, and it raises a false alarm" if at == 0 else "The laws differ, and it notices"
    )
    sentence = (
        f"On this draw p = **{test.p_value:.3f}**, so the test **{verdict}**. "
        f"{overall} in **{power:.0%}** of draws."
    )
    return Display([_null_chart(study, test), curve], readouts, sentence)


def script(settings: Permutation) -> str:
    mean, sd = _target(settings.change, nearest_on(SHIFTS, settings.delta))
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import kernels, mmd, scenarios

        scenario = scenarios.gaussian(source_mean=0, source_sd=1, target_mean={mean}, target_sd={sd})
        batch = scenario.draw_many({DRAWS}, {settings.size}, {settings.size}, seed={settings.seed})
        pairs = list(zip(batch.x_source, batch.x_target))
        kernel = kernels.Gaussian({settings.bandwidth})

        test = mmd.permutation_test(*pairs[0], kernel, permutations={SHUFFLES}, seed={settings.seed})
        print(f"Unbiased MMD²: {{test.statistic:.4g}}, p-value: {{test.p_value:.4g}}")

        p_values = [
            mmd.permutation_test(*pair, kernel, permutations={SHUFFLES_IN_STUDY}, seed=i).p_value
            for i, pair in enumerate(pairs)
        ]
        print(f"Draws that reject: {{np.mean(np.array(p_values) <= {LEVEL}):.4g}}")
        """
    )


_SHOWN = ("delta", "change", "size", "bandwidth")
VIEW = View("permutation", "Is it luck?", Permutation, _SHOWN, run, present, script, slow=True)
