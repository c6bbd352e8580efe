"""Simulated excess risk against n, beside the trace formula."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.adaptivity import plane
from lecture_core.lessons.adaptivity.averages import margin, with_margin
from lecture_core.lessons.adaptivity.plane import DRAWS, SIZES, Plane
from lecture_core.progress import track
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View


class Result(NamedTuple):
    """Excess risks on the target, one for each draw: at the chosen size, and at each of ``SIZES``."""

    excess: Array
    by_size: Array


def run(settings: Plane) -> Result:
    rows = [replace(settings, n_source=n).excess() for n in track(SIZES, "Fitting at each sample size")]
    return Result(settings.excess(), np.array(rows))


def _rate_chart(settings: Plane, by_size: Array) -> Chart:
    model, ends = settings.build_model(), (40, 1000)
    chart = Chart(
        f"The mean of {DRAWS} draws",
        Axis("source points n₁", ends, log=True, ticks={n: str(n) for n in SIZES}),
        Axis(f"excess {settings.loss} on the target", (5e-4, 2), log=True),
        alt="The simulated mean excess risk against sample size on log axes, beside the trace formula.",
    ).shade(settings.n_source / 1.05, settings.n_source * 1.05, Role.TRUTH)
    for trace, role, name in ((settings.trace(), Role.TRUTH, "Formula"), (3, Role.SOURCE, "With no shift")):
        chart.line(ends, [model.predicted_excess(trace, n) for n in ends], role, name, dash="dot")
    means = by_size.mean(axis=1)
    return chart.points(SIZES, means, Role.UNWEIGHTED, "Simulated", size=7, opacity=1, error=margin(by_size))


def _spread_chart(multiples: Array) -> Chart:
    chart = Chart(
        "Single draws at this n₁",
        Axis("excess risk ÷ formula (last bin: 4.75 or more)", (0, 5)),
        Axis("share of draws", (0, 0.45), format=".0%"),
        alt="A histogram of the excess risk over the formula's value. It is skewed, with a long right tail.",
    )
    chart.histogram(multiples, np.linspace(0, 5, 21), Role.UNWEIGHTED, "Simulated")
    return chart.vline(1, Role.TRUTH, " formula")


def present(settings: Plane, result: Result) -> Display:
    formula, mean = settings.formula(), float(result.excess.mean())
    multiples = result.excess / formula
    constant = "Tr / 2n₁" if settings.model == "logistic" else "σ² Tr / n₁"
    readouts = [
        Readout("Trace", settings.trace(), "Tr(I⁽⁰⁾ (I⁽¹⁾)⁻¹). With no shift it is 3."),
        Readout("Formula", formula, f"{constant}: the mean excess risk for large n₁.", Role.TRUTH),
        Readout("Simulated", mean, f"The mean excess {settings.loss} on the target.", Role.UNWEIGHTED),
        Readout("Mean ÷ formula", mean / formula, "It tends to 1 as n₁ grows, up to the luck of the draws."),
        Readout("Median ÷ formula", float(np.median(multiples)), "It stays below the mean."),
    ]
    sentence = (
        f"With {settings.n_source} source points and no weights, the excess {settings.loss} on the target "
        f"averages {with_margin(result.excess)}. The formula, {constant}, gives **{number(formula, 2)}**."
    )
    return Display([_rate_chart(settings, result.by_size), _spread_chart(multiples)], readouts, sentence)


def script(settings: Plane) -> str:
    return plane.script(
        settings,
        'print(f"Over the formula: mean {np.mean(excess / formula):.4g}, '
        'median {np.median(excess / formula):.4g}")',
    )


_SHOWN = ("n_source", "model", "distance", "angle")
VIEW = View("trace", "The trace formula", Plane, _SHOWN, run, present, script, slow=True)
