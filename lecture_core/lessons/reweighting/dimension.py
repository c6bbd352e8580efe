"""A small shift in each of many inputs leaves almost no effective sample."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.scenarios import all_shifted
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, random_seed, slider

DRAWS = 40
MAX_INPUTS = 40


@dataclass(frozen=True)
class Dimension(Settings):
    inputs: int = slider("Inputs $d$", 1, MAX_INPUTS, step=1, default=10, help="The dimension of $x$.")
    delta: float = slider(
        r"Shift of each, $\delta$",
        0.0,
        1.0,
        step=0.05,
        default=0.4,
        help="How far each input's mean moves, in standard deviations.",
    )
    n_source: int = source_size()
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Sizes:
    """Column d − 1 is for d inputs. ``effective`` has a row a draw; ``weights`` are the first draw's."""

    effective: Array
    weights: Array


@lru_cache(maxsize=16)
def _every_dimension(settings: Dimension) -> Sizes:
    x = all_shifted(MAX_INPUTS, settings.delta).draw_many(DRAWS, settings.n_source, 1, settings.seed).x_source
    # The inputs are independent, so each one multiplies the ratio by a factor of its own.
    weights = np.exp(np.cumsum(settings.delta * x - settings.delta**2 / 2, axis=-1))
    return Sizes(weights.sum(axis=1) ** 2 / (weights**2).sum(axis=1), weights[0].copy())


def run(settings: Dimension) -> Sizes:
    return _every_dimension(replace(settings, inputs=MAX_INPUTS))


def _size_chart(settings: Dimension, result: Sizes) -> Chart:
    n, d = settings.n_source, np.arange(1, MAX_INPUTS + 1)
    alt = "Effective sample size against the number of inputs: one draw, the spread of many, and the formula."
    up = Axis("effective sample size", (0.2, 1.5 * n), log=True)
    chart = Chart("What the sample is worth", Axis("inputs d", (0, MAX_INPUTS + 1)), up, alt=alt)
    low, high = np.quantile(result.effective, [0.05, 0.95], axis=0)
    chart.band(d, low, high, Role.TRUE_WEIGHTS, "90% of draws", opacity=0.12)
    chart.line(d, result.effective[0], Role.TRUE_WEIGHTS, "This draw")
    chart.line(d, n * np.exp(-d * settings.delta**2), Role.TRUTH, "n₁ exp(−dδ²)")
    here = result.effective[0, settings.inputs - 1]
    return chart.points([settings.inputs], [here], Role.TRUE_WEIGHTS, size=14, opacity=1)


def _concentration_chart(held: Array) -> Chart:
    alt = "The share of the total weight that the heaviest points hold, beside the diagonal of equal weights."
    across = Axis("share of points, heaviest first", (-0.02, 1), format=".0%")
    chart = Chart("Who holds the weight", across, Axis("share of weight", (0, 1.03), format=".0%"), alt=alt)
    points, weight = np.linspace(0, 1, len(held) + 1), np.r_[0, held]
    chart.band(points, points, weight, Role.TRUE_WEIGHTS, opacity=0.08)
    chart.line([0, 1], [0, 1], Role.UNWEIGHTED, "No weights")
    return chart.line(points, weight, Role.TRUE_WEIGHTS, "True weights")


def present(settings: Dimension, result: Sizes) -> Display:
    n, d = settings.n_source, settings.inputs
    weights, effective = result.weights[:, d - 1], result.effective[:, d - 1]
    held = np.cumsum(np.sort(weights)[::-1]) / weights.sum()
    cost = float(np.exp(d * settings.delta**2))
    sentence = (
        f"With {d} input{'s' * (d > 1)} shifted by {settings.delta:g}, the {n:,} points count as "
        f"**{number(effective[0])}**. In a very large sample, one effective point would take "
        f"**{number(cost)}** real ones."
    )
    if effective[0] > 2 * n / cost:
        sentence += " This sample flatters itself: it has missed the heaviest weights."
    readouts = [
        Readout("Effective size", float(effective[0]), "(Σw)² / Σw² in this draw.", Role.TRUE_WEIGHTS),
        Readout(
            "Median of draws", float(np.median(effective)), f"The median effective size of {DRAWS} draws."
        ),
        Readout("By the formula", n / cost, "The sample size divided by E w².", Role.TRUTH),
        Readout("Mean of w²", cost, "Under the source law: exp(dδ²)."),
        Readout("Heaviest point", float(held[0]), "Its share of the total weight.", percent=True),
    ]
    return Display([_size_chart(settings, result), _concentration_chart(held)], readouts, sentence)


def script(settings: Dimension) -> str:
    return scripts.script(f"""
        import numpy as np
        from lecture_core import scenarios, weights

        n = {settings.n_source}
        scenario = scenarios.all_shifted(dimension={settings.inputs}, shift={settings.delta})
        batch = scenario.draw_many({DRAWS}, n_source=n, n_target=1, seed={settings.seed})
        w = scenario.ratio(batch.x_source)  # one row a draw
        sizes = [weights.effective_sample_size(row) for row in w]

        print(f"Effective size: {{sizes[0]:.4g}}")
        print(f"Median of draws: {{np.median(sizes):.4g}}")
        print(f"By the formula: {{n / scenario.ratio_second_moment:.4g}}")
        print(f"Mean of w²: {{scenario.ratio_second_moment:.4g}}")
        print(f"Heaviest point: {{100 * w[0].max() / w[0].sum():.4g}}%")
    """)


VIEW = View("dimension", "Dimension", Dimension, ("inputs", "delta", "n_source"), run, present, script)
