"""Over many draws, small errors in two densities become a large one where the denominator is small."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.separate_densities import knobs
from lecture_core.lessons.separate_densities.estimates import SIDES
from lecture_core.progress import track
from lecture_core.ratio import SeparateDensities
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings, scenario_choice, source_size, target_size
from lecture_core.teaching.settings import slider
from lecture_core.teaching.studies import place_on

DRAWS = 30
_RANGE = (-1.1, 1.9)
_GRID = np.linspace(*_RANGE, 121).round(3)


@dataclass(frozen=True)
class Denominator(SampleSettings):
    scenario: str = scenario_choice("shimodaira", "no_shift", "wide_target")
    n_source: int = source_size(low=30)
    n_target: int = target_size(low=30)
    position: float = slider(
        "Look at $x$", -1.0, 1.8, step=0.05, default=-0.5, help="Where the errors are read."
    )
    bandwidth: float = knobs.bandwidth_stops("Bandwidth $h$", 0.2, "Both share it.", low=0.05, high=1.0)


def run(settings: Denominator) -> Mapping[str, Array]:
    """The "source", "target" and "ratio" estimates on the grid, one row for each draw."""
    return _study(replace(settings, position=0.0))


@lru_cache(maxsize=32)
def _study(settings: Denominator) -> Mapping[str, Array]:
    batch = settings.build_scenario().draw_many(DRAWS, settings.n_source, settings.n_target, settings.seed)
    estimator, rows = SeparateDensities(bandwidth=settings.bandwidth), []
    for sample in track(batch, "Estimating both densities on each draw"):
        fit = estimator.fit(source=sample.x_source, target=sample.x_target)
        rows.append([*(fit.density(_GRID, side) for side in SIDES), fit.ratio(_GRID)])
    return dict(zip([*SIDES, "ratio"], np.swapaxes(rows, 0, 1), strict=True))


def _charts(x: float, study: Mapping[str, Array], truths: Mapping[str, Array]) -> list[Chart]:
    densities = Chart(
        f"The two densities, over {DRAWS} draws",
        Axis("x", _RANGE),
        Axis("density", (0, 1.7)),
        alt="The true densities, each with a band that holds 80% of its estimates.",
    )
    for side, role in SIDES.items():
        densities.line(_GRID, truths[side], role, f"{side.title()} law", width=2)
    for side, role in SIDES.items():
        low, high = np.quantile(study[side], [0.1, 0.9], axis=0)
        densities.band(_GRID, low, high, role, "80% of estimates", opacity=0.25)
    ratios = Chart(
        "Their quotient, on the same draws",
        Axis("x", _RANGE),
        Axis("weight w(x)", (-0.3, 8)),
        alt="One estimated ratio for each draw. They fan out where the source density is small.",
    )
    ratios.lines(_GRID, study["ratio"].clip(max=800), Role.ESTIMATE, "One draw", opacity=0.35)
    ratios.line(_GRID, truths["ratio"].clip(max=800), Role.TRUE_WEIGHTS, "True ratio")
    return [chart.shade(x - 0.025, x + 0.025, Role.DANGER) for chart in (densities, ratios)]


def present(settings: Denominator, study: Mapping[str, Array]) -> Display:
    scenario, column = settings.build_scenario(), place_on(_GRID, settings.position)
    truths = {side: scenario.density(_GRID, side) for side in SIDES} | {"ratio": scenario.ratio(_GRID)}
    errors = {name: float(np.median(abs(study[name] - truths[name])[:, column])) for name in study}
    x, below, ratio = float(_GRID[column]), float(truths["source"][column]), float(truths["ratio"][column])
    typical = "The median over the draws of the distance from the truth, at this x."
    readouts = [
        Readout("Source density", below, "The true denominator at this x.", Role.SOURCE),
        Readout("True ratio", ratio, "At this x.", Role.TRUE_WEIGHTS),
        *(Readout(f"{side.title()} error at x", errors[side], typical, role) for side, role in SIDES.items()),
        Readout("Ratio error at x", errors["ratio"], typical, Role.ESTIMATE),
    ]
    sentence = (
        f"At x = {x:g} the source density is **{number(below, 2)}**. Typical errors of ".replace("-", "−")
        + f"{number(errors['source'], 2)} in it and {number(errors['target'], 2)} in the target's "
        f"give an error of **{number(errors['ratio'], 2)}** in the ratio."
    )
    return Display(_charts(x, study, truths), readouts, sentence)


def script(settings: Denominator) -> str:
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import scenarios
        from lecture_core.ratio import SeparateDensities

        scenario, x = {settings.scenario_code()}, [{_GRID[place_on(_GRID, settings.position)]:g}]
        truth = np.r_[scenario.density(x, "source"), scenario.density(x, "target"), scenario.ratio(x)]
        print(f"Source density: {{truth[0]:.4g}}, true ratio: {{truth[2]:.4g}}")

        estimator, rows = SeparateDensities(bandwidth={settings.bandwidth}), []
        sizes = {{"n_source": {settings.n_source}, "n_target": {settings.n_target}}}
        for sample in scenario.draw_many({DRAWS}, **sizes, seed={settings.seed}):
            fit = estimator.fit(source=sample.x_source, target=sample.x_target)
            rows.append(np.r_[fit.density(x, "source"), fit.density(x, "target"), fit.ratio(x)])
        for name, error in zip(["Source", "Target", "Ratio"], np.median(abs(rows - truth), axis=0)):
            print(f"{{name}} error at x: {{error:.4g}}")
        """
    )


_SHOWN = ("position", "bandwidth", "n_source", "scenario")
VIEW = View("denominator", "Small denominators", Denominator, _SHOWN, run, present, script, slow=True)
