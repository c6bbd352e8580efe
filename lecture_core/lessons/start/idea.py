"""Shimodaira's picture, built a layer at a time, with estimated weights raised to a power between 0 and 1."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.fit import Fit, fit_chart
from lecture_core.charts.ratio import add_densities, ratio_chart
from lecture_core.checks import Array
from lecture_core.comparison import Comparison
from lecture_core.ratio import KMM
from lecture_core.teaching.controls import log_positions
from lecture_core.teaching.display import Display, number
from lecture_core.teaching.problem import BY_HAND
from lecture_core.teaching.sample import ON_THE_LINE, SAMPLE_CACHE_SIZE, ModelSettings, scenario_choice
from lecture_core.teaching.settings import choice, listed_slider, slider
from lecture_core.teaching.standard import estimated_curve, standard_summary, tuned_values
from lecture_core.teaching.view import View
from lecture_core.weights import effective_sample_size, flatten, normalise


@dataclass(frozen=True)
class Idea(ModelSettings):
    scenario: str = scenario_choice(*ON_THE_LINE)
    power: float = slider(
        "Turn the weights on",
        0.0,
        1.0,
        step=0.02,
        default=0.0,
        help="Each estimated weight is raised to this power: 0 makes them all equal, 1 uses them in full.",
    )
    layer: str = choice(
        "Show",
        {"data": "The data", "fit": "A fit", "laws": "The densities", "ratio": "Their ratio"},
        default="data",
        help="Each adds a layer to the one before. The slider adds the weights.",
        spread=True,
        when=lambda settings: settings.power == 0,
    )
    look: str = choice(
        "Show",
        {"weights": "The weights", "price": "Their cost"},
        default="weights",
        help="The weights against $x$, or in order of size.",
        spread=True,
        when=lambda settings: settings.power > 0,
    )
    bandwidth: float | None = listed_slider(
        "Estimator's bandwidth",
        log_positions(0.02, 20.0),
        default=None,
        help="The weights come from kernel mean matching, which has its own lesson. A larger value "
        "smooths them.",
    )
    ridge: float | None = listed_slider(
        "Estimator's ridge",
        log_positions(0.001, 1000.0),
        default=None,
        help="A larger value makes the weights more even.",
    )


@lru_cache(maxsize=SAMPLE_CACHE_SIZE)
def estimated(baseline: Comparison, bandwidth: float | None, ridge: float | None) -> Comparison:
    return baseline.with_estimator(KMM(bandwidth=bandwidth, ridge=ridge))


def experiment(
    baseline: Comparison, power: float, bandwidth: float | None, ridge: float | None
) -> Comparison:
    full = estimated(baseline, bandwidth, ridge)
    return full if full.weights is None else full.with_weights(flatten(full.weights, power))


def _inputs_chart(result: Comparison, densities: bool) -> Chart:
    scenario, sample = result.scenario, result.sample
    edges = np.linspace(*scenario.x_range, 25)
    middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    top = 1.35 * max(scenario.density(middles, side).max() for side in ("source", "target"))
    alt = "Histograms of x in the source and in the target" + ", over their densities." * densities
    chart = Chart("Where the inputs lie", Axis("x", scenario.x_range), Axis("density", (0, top)), alt=alt)
    if densities:
        add_densities(chart, scenario)
    for x, role, name in ((sample.x_source, Role.SOURCE, "Source"), (sample.x_target, Role.TARGET, "Target")):
        heights = np.histogram(x, edges)[0] / len(x) / width
        steps = np.repeat(edges, 2), np.r_[0, np.repeat(heights, 2), 0]
        chart.line(*steps, role, name, width=1 if densities else 2, series="").record_bins(
            name, edges, heights
        )
        if not densities:
            chart.band(steps[0], 0, steps[1], role, name, series="")
    return chart


def _price_chart(result: Comparison, weights: Array) -> Chart:
    n, effective, top = len(weights), effective_sample_size(weights), result.scenario.ratio_range[1]
    alt = (
        "The weights from largest to smallest, beside the equal weights on fewer points that are as precise."
    )
    across = Axis("source points, by weight", (0, n))
    chart = Chart("What the weights cost", across, Axis("weight", (0, top)), alt=alt)
    ranked = np.sort(normalise(weights))[::-1]
    chart.band(np.linspace(0, n, n), 0, ranked, Role.ESTIMATE, "Weights", opacity=0.45, series="")
    chart.record("Weights", np.arange(1, n + 1), ranked)
    even = n / effective
    name = "Equal weights, as precise"
    chart.line([0, effective, effective], [even, even, 0], Role.RIVAL, name, series="")
    return chart.record(name, effective, even)


def _sentence(layer: str, result: Comparison) -> str:
    before, best = number(result.unweighted.risk), number(result.best.risk)
    return {
        "data": "We have outcomes for the source, and want predictions for the target. Follow the text, or "
        "**drag the slider** to see it all at once.",
        "fit": f"The fit to the source has a target risk of **{before}**. The best model of its form has "
        f"**{best}**.",
        "laws": "Each sample is drawn from its own distribution. The higher its density is at x, the more "
        "points fall there.",
        "ratio": "The ratio is above 1 where the target's density is the higher one. **Drag the slider** to "
        "weight by it.",
    }[layer]


def present(settings: Idea, result: Comparison) -> Display:
    scenario, sample, weights = result.scenario, result.sample, result.weights
    display = standard_summary(result, "Estimate")
    readouts = {readout.label: readout for readout in display.readouts}
    fits = [Fit(result.unweighted.model, Role.UNWEIGHTED, "No weights")]
    if settings.power == 0 or weights is None or result.weighted is None:
        layer = settings.layer if settings.power == 0 else "ratio"
        left = (
            ratio_chart(scenario, sample)
            if layer == "ratio"
            else _inputs_chart(result, layer == "laws" or settings.scenario in BY_HAND)
        )
        title = "The data" if layer == "data" else "The data, and a fit"
        charts = [left, fit_chart(scenario, sample, fits * (layer != "data"), title=title)]
        sentence = _sentence(layer, result) if settings.power == 0 else display.sentence
        front = ["Risk, no weights", "Best in class"] * (layer != "data")
    else:
        curve = estimated_curve(result)
        assert curve is not None
        left = ratio_chart(scenario, sample, weights, curve**settings.power / weights.mean())
        fits.append(Fit(result.weighted.model, Role.ESTIMATE, "Estimate"))
        charts = [_price_chart(result, weights) if settings.look == "price" else left]
        charts.append(fit_chart(scenario, sample, fits, weights))
        sentence, front = display.sentence, ["Risk, no weights", "Risk, estimate", "Effective sample size"]
    ordered = [readouts[label] for label in dict.fromkeys([*front, *readouts])]
    tuned = tuned_values(settings, result.estimator)
    return replace(display, charts=charts, readouts=ordered, front=len(front), sentence=sentence, tuned=tuned)


VIEW = View("idea", "The idea", Idea, ("power", "scenario", "layer", "look"), experiment, present)
