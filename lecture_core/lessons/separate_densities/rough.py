"""Rough densities with a smooth ratio: the best bandwidth for a density is a poor one for the ratio."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.lessons.separate_densities import estimates, knobs
from lecture_core.lessons.separate_densities.estimates import Estimates
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice, source_size, target_size

_BANDWIDTHS = (0.005, 0.012, 0.025, 0.05, 0.08, 0.15, 0.3, 0.5, 1.0, 2.0)
_RULES = {
    "separate": (
        "Error, tuned alone",
        "each density has the bandwidth with its best leave-one-out likelihood",
    ),
    "scott": ("Error, Scott's rule", "each density has the bandwidth that would suit a normal law"),
    "shared": ("Error, shared", "both share the bandwidth whose ratio does best on left-out points"),
}


@dataclass(frozen=True)
class Rough(SampleSettings):
    scenario: str = scenario_choice("rough", "two_bumps", "shimodaira", default="rough")
    n_source: int = source_size(300, low=50, high=400)
    n_target: int = target_size(300, low=50, high=400)
    bandwidth: float = knobs.bandwidth_stops("Bandwidth $h$", 0.025, "Both share it.", low=0.005, high=2.0)


class Survey(NamedTuple):
    """What the slider does not change: the errors at each of ``_BANDWIDTHS``, and under each rule."""

    curves: Mapping[str, list[float]]
    rules: Mapping[str, Estimates]


def run(settings: Rough) -> tuple[Estimates, Survey]:
    return estimates.estimate(settings, bandwidth=settings.bandwidth), _survey(settings.sample_only())


@lru_cache(maxsize=16)
def _survey(settings: SampleSettings) -> Survey:
    errors = [estimates.estimate(settings, bandwidth=bandwidth).errors for bandwidth in _BANDWIDTHS]
    curves = {name: [row[name] for row in errors] for name in ("source", "ratio")}
    return Survey(curves, {rule: estimates.estimate(settings, rule=rule) for rule in _RULES})


def _ratio_chart(here: Estimates) -> Chart:
    """The usual chart also shades both laws, which is too much at a third of the width."""
    scenario = here.scenario
    chart = Chart(
        "The ratio",
        Axis("x", scenario.x_range),
        Axis("weight w(x)", scenario.ratio_range),
        alt="The true ratio, which is smooth, and the quotient of the two density estimates.",
    )
    chart.line(here.grid, here.fit.ratio(here.grid).clip(max=1000), Role.ESTIMATE, "Quotient", width=2)
    return chart.line(here.grid[::4], scenario.ratio(here.grid[::4]), Role.TRUE_WEIGHTS, "True ratio")


def _error_chart(bandwidth: float, here: Estimates, survey: Survey) -> Chart:
    chart = Chart(
        "Error against bandwidth",
        Axis("bandwidth h", (0.004, 2.5), log=True),
        Axis("error", (0, 1.2)),
        alt="The errors of the source density and of the ratio against bandwidth. Dots mark the slider.",
    )
    for key, role, name in (("source", Role.SOURCE, "Source density"), ("ratio", Role.ESTIMATE, "Ratio")):
        chart.line(_BANDWIDTHS, survey.curves[key], role, name)
        chart.points(bandwidth, here.errors[key], role, size=12, opacity=1, pin=True)
    return chart


def present(settings: Rough, result: tuple[Estimates, Survey]) -> Display:
    here, survey = result
    source, _, ratio, unweighted = estimates.error_readouts(here)
    rules = [
        Readout(label, survey.rules[rule].errors["ratio"], f"The ratio error when {meaning}.")
        for rule, (label, meaning) in _RULES.items()
    ]
    best = {name: _BANDWIDTHS[np.argmin(curve)] for name, curve in survey.curves.items()}
    sentence = (
        f"The source density's error is **{number(here.errors['source'], 2)}** "
        f"and the ratio's **{number(here.errors['ratio'], 2)}**. On this sample the density is best near "
        f"h = {best['source']:g}, and the ratio near h = {best['ratio']:g}."
    )
    charts = [
        estimates.density_chart(here, ["source"]),
        _ratio_chart(here),
        _error_chart(settings.bandwidth, here, survey),
    ]
    return Display(charts, [source, ratio, *rules, unweighted], sentence)


def script(settings: Rough) -> str:
    return scripts.script(
        estimates.setup_code(settings),
        f"fit = SeparateDensities(bandwidth={settings.bandwidth}).fit(**inputs)",
        estimates.errors_code(settings),
        """
        for rule in ["separate", "scott", "shared"]:
            w = SeparateDensities(rule=rule).fit(**inputs).weights_
            print(f"Ratio error, {rule}: {weights.ratio_error(w, w_true):.4g}")
        """,
    )


VIEW = View("rough", "Rough densities", Rough, ("bandwidth", "scenario"), run, present, script)
