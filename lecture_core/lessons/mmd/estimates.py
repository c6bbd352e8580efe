"""The biased and the unbiased estimate of MMD², over many draws, against the closed form."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.lessons.mmd import knobs
from lecture_core.mmd import normal_mmd_squared
from lecture_core.progress import track
from lecture_core.scenarios import Normal
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import ScenarioSettings, scenario_choice
from lecture_core.teaching.settings import random_seed, stops
from lecture_core.teaching.studies import nearest_on

SIZES = (4, 6, 8, 12, 16, 24, 32, 48, 64)
DRAWS = 300


@dataclass(frozen=True)
class Estimates(ScenarioSettings):
    scenario: str = scenario_choice("shimodaira", "gaussian", "no_shift")
    size: int = stops("Points a side $n$", SIZES, default=8, help="Both samples have this size.")
    bandwidth: float = knobs.bandwidth_stops(0.3, high=2.0)
    seed: int = random_seed()


class Study(NamedTuple):
    """Each estimate has one row for each of ``SIZES``, and one column for each draw."""

    biased: Array
    unbiased: Array
    exact: float
    bias_times_n: float


def run(settings: Estimates) -> Study:
    return _study(replace(settings, size=SIZES[0]))


@lru_cache(maxsize=32)
def _study(settings: Estimates) -> Study:
    scenario, sigma, sizes = settings.build_scenario(), settings.bandwidth, np.array(SIZES)[:, None]
    kernel, sums = Gaussian(sigma), []
    # Row j marks the first SIZES[j] points, so one kernel matrix serves every size.
    first = (np.arange(SIZES[-1]) < sizes).astype(float)
    for sample in track(scenario.draw_many(DRAWS, SIZES[-1], SIZES[-1], settings.seed), "Drawing samples"):
        x1, x0 = sample.x_source, sample.x_target
        grams = np.stack([kernel.evaluate(x0, x0) + kernel.evaluate(x1, x1), kernel.evaluate(x0, x1)])
        sums.append(((first @ grams) * first).sum(axis=-1))
    within, between = np.moveaxis(np.array(sums), 0, -1)
    source, target = cast(Normal, scenario.source[0]), cast(Normal, scenario.target[0])
    return Study(
        biased=(within - 2 * between) / sizes**2,
        unbiased=(within - 2 * sizes) / (sizes * (sizes - 1)) - 2 * between / sizes**2,
        exact=normal_mmd_squared(source.mean, source.sd, target.mean, target.sd, bandwidth=sigma),
        bias_times_n=float(sum(1 - sigma / np.sqrt(sigma**2 + 2 * law.sd**2) for law in (source, target))),
    )


def _charts(study: Study, size: int) -> list[Chart]:
    low, high = np.quantile(study.unbiased[0], 0.02), np.quantile(study.biased[0], 0.96)
    low, high = min(low, study.exact) - 0.05 * (high - low), max(high, study.exact) + 0.05 * (high - low)
    edges = np.linspace(low, high, 41)
    cases = (study.biased, Role.RIVAL, "Biased"), (study.unbiased, Role.ESTIMATE, "Unbiased")
    tallest = max(np.histogram(row.clip(low, high), edges)[0].max() for rows, *_ in cases for row in rows)
    spread = Chart(
        f"{DRAWS} draws of {size} points a side",
        Axis("estimate of MMD²", (low, high)),
        Axis("share of draws", (0, 1.1 * tallest / DRAWS), format=".0%"),
        alt="Histograms of the biased and the unbiased estimate, with a line at the exact value.",
    ).vline(study.exact, Role.TRUTH, "exact")
    trend = Chart(
        "Mean and middle half, against n",
        Axis("points a side, n", (3.6, 71), log=True, ticks={n: str(n) for n in SIZES}),
        Axis("estimate of MMD²", (low, high)),
        alt="Both estimates against sample size. The biased one falls to the exact value as 1/n.",
    ).shade(size / 1.07, size * 1.07, Role.TRUTH)
    for rows, role, name in cases:
        spread.histogram(rows[SIZES.index(size)], edges, role, name)
        lower, upper = np.quantile(rows, [0.25, 0.75], axis=1)
        trend.band(SIZES, lower, upper, role)
        trend.line(SIZES, rows.mean(axis=1), role, name, markers=True)
    trend.line(SIZES, np.full(len(SIZES), study.exact), Role.TRUTH, "Exact")
    return [
        spread,
        trend.line(
            SIZES,
            study.exact + study.bias_times_n / np.array(SIZES),
            Role.TRUTH,
            "Exact + bias",
            width=1,
            dash="solid",
        ),
    ]


def present(settings: Estimates, study: Study) -> Display:
    size = nearest_on(SIZES, settings.size)
    biased, unbiased = study.biased[SIZES.index(size)], study.unbiased[SIZES.index(size)]
    negative = float(np.mean(unbiased < 0))
    readouts = [
        Readout("Exact MMD²", study.exact, "The closed form for two normal laws.", Role.TRUTH),
        Readout("Mean, biased", biased.mean(), "The average over the draws.", Role.RIVAL),
        Readout("Bias in theory", study.bias_times_n / size, "What comparing points with themselves adds."),
        Readout("Mean, unbiased", unbiased.mean(), "The average over the draws.", Role.ESTIMATE),
        Readout(
            "Its standard error", unbiased.std(ddof=1) / np.sqrt(DRAWS), "The luck left in that average."
        ),
        Readout("Below zero", negative, "The share of unbiased estimates that are negative.", percent=True),
    ]
    sentence = (
        f"The exact MMD² is **{number(study.exact)}**. "
        f"The biased estimate averages **{number(biased.mean())}**; "
        f"the unbiased one averages **{number(unbiased.mean())}**, "
        f"and is negative in **{negative:.0%}** of draws."
    )
    return Display(_charts(study, size), readouts, sentence)


def script(settings: Estimates) -> str:
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import kernels, mmd, scenarios

        scenario = {settings.scenario_code()}
        n, sigma = {nearest_on(SIZES, settings.size)}, {settings.bandwidth}
        kernel = kernels.Gaussian(sigma)
        batch = scenario.draw_many({DRAWS}, n, n, seed={settings.seed})
        pairs = list(zip(batch.x_source, batch.x_target))
        biased = np.array([mmd.mmd_squared(*pair, kernel) for pair in pairs])
        unbiased = np.array([mmd.mmd_squared(*pair, kernel, unbiased=True) for pair in pairs])

        p1, p0 = scenario.source[0], scenario.target[0]
        exact = mmd.normal_mmd_squared(p1.mean, p1.sd, p0.mean, p0.sd, bandwidth=sigma)
        bias = sum(1 - sigma / np.sqrt(sigma**2 + 2 * law.sd**2) for law in (p0, p1)) / n
        error = unbiased.std(ddof=1) / np.sqrt(len(pairs))
        print(f"Exact MMD²: {{exact:.4g}}")
        print(f"Mean, biased: {{biased.mean():.4g}} (bias in theory {{bias:.4g}})")
        print(f"Mean, unbiased: {{unbiased.mean():.4g}} ± {{error:.4g}}")
        print(f"Below zero: {{np.mean(unbiased < 0):.4g}}")
        """
    )


VIEW = View(
    "estimates",
    "Two estimates",
    Estimates,
    ("size", "bandwidth", "scenario"),
    run,
    present,
    script,
    slow=True,
)
