"""Two estimated densities on the line, set against the true ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.integrate import trapezoid

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart, x_grid
from lecture_core.checks import Array
from lecture_core.ratio import SeparateDensities
from lecture_core.scenarios import Sample, Scenario
from lecture_core.teaching.display import Readout, number
from lecture_core.teaching.method import fitted
from lecture_core.teaching.sample import SampleSettings
from lecture_core.weights import ratio_error

SIDES: Mapping[Any, Role] = {"source": Role.SOURCE, "target": Role.TARGET}


@dataclass(frozen=True, eq=False)
class Estimates:
    """If the estimator refused, ``fit`` is None, the mappings are empty and ``warnings`` says why."""

    scenario: Scenario
    sample: Sample
    grid: Array
    fit: Any = None
    curves: Mapping[str, Array] = field(default_factory=dict)
    #: Of "source", "target" and "ratio".
    errors: Mapping[str, float] = field(default_factory=dict)
    warnings: Sequence[str] = ()

    @property
    def unweighted_error(self) -> float:
        truth = self.scenario.ratio(self.sample.x_source)
        return ratio_error(np.ones(len(truth)), truth)


def _grid_size(settings: SampleSettings) -> int:
    return 480 if settings.scenario == "rough" else 240


def estimate(settings: SampleSettings, **arguments: Any) -> Estimates:
    scenario, sample = settings.build_scenario(), settings.draw()
    grid = x_grid(scenario, _grid_size(settings))
    try:
        fit = SeparateDensities(**arguments).fit(source=sample.x_source, target=sample.x_target)
    except ValueError as refusal:
        return Estimates(scenario, sample, grid, warnings=(str(refusal),))
    curves = {side: fit.density(grid, side) for side in SIDES}
    errors = {
        side: float(trapezoid(abs(curves[side] - scenario.density(grid, side)), grid)) for side in SIDES
    }
    errors["ratio"] = ratio_error(fit.weights_, scenario.ratio(sample.x_source))
    return Estimates(scenario, sample, grid, fit, curves, errors, fit.warnings_)


def tuning_fit(settings: SampleSettings, **arguments: Any) -> Any:
    """The cached fit that supplies automatic values, or None if the estimator refused."""
    try:
        return fitted(settings.draw(), SeparateDensities, **arguments)
    except ValueError:
        return None


def density_chart(result: Estimates, sides: Sequence[Any] = tuple(SIDES)) -> Chart:
    truths = {side: result.scenario.density(result.grid, side) for side in sides}
    top = 1.5 * max(truth.max() for truth in truths.values())
    chart = Chart(
        "True and estimated densities" if len(sides) > 1 else f"The {sides[0]} density",
        Axis("x", result.scenario.x_range),
        Axis("density", (0, top)),
        alt=f"The true density of the {' and of the '.join(sides)}, shaded, with its estimate as a line.",
    )
    for side, truth in truths.items():
        chart.band(result.grid, 0, truth, SIDES[side], f"{side.title()} law", opacity=0.22)
    for side in sides:
        if side in result.curves:
            curve = result.curves[side].clip(max=100 * top)
            chart.line(result.grid, curve, SIDES[side], f"{side.title()} estimate", width=2)
    return chart


def quotient_chart(result: Estimates) -> Chart:
    curve = result.fit.ratio(x_grid(result.scenario)) if result.fit else None
    return ratio_chart(result.scenario, result.sample, curve=curve, name="Quotient")


def error_readouts(result: Estimates) -> list[Readout]:
    area = "The area between the estimate and the true density, over the range shown. 0 is exact."
    distance = "Mean distance from the true ratio, of the weights rescaled to mean 1."
    errors: dict[str, float | str] = dict.fromkeys([*SIDES, "ratio"], "no estimate")
    errors.update(result.errors)
    return [
        *(Readout(f"{side.title()} error", errors[side], area, role) for side, role in SIDES.items()),
        Readout("Ratio error", errors["ratio"], distance, Role.ESTIMATE),
        Readout("With no weights", result.unweighted_error, "The ratio error of w = 1.", Role.UNWEIGHTED),
    ]


def quotient_verdict(result: Estimates) -> str:
    if not result.fit:
        return "The target's estimate is practically 0 at every source point, so there are no weights."
    error, plain = result.errors["ratio"], result.unweighted_error
    rank = "**worse** than" if error > 1.02 * plain else "better than" if error < 0.98 * plain else "close to"
    return f"Their quotient has error **{number(error, 2)}**, {rank} no weights ({number(plain, 2)})."


def setup_code(settings: SampleSettings) -> str:
    """The start of a script. It defines ``inputs`` and ``w_true``."""
    return (
        "import numpy as np\nfrom scipy.integrate import trapezoid\n\n"
        "from lecture_core import scenarios, weights\nfrom lecture_core.ratio import SeparateDensities\n\n"
        f"{settings.sample_code()}\n"
        'inputs = {"source": sample.x_source, "target": sample.x_target}\n'
        "w_true = scenario.ratio(sample.x_source)"
    )


def errors_code(settings: SampleSettings) -> str:
    """Prints ``error_readouts``, in a script that has defined ``fit``."""
    return f"""
        grid = np.linspace(*scenario.x_range, {_grid_size(settings)})
        for side in inputs:
            gap = abs(fit.density(grid, side) - scenario.density(grid, side))
            print(f"Error, {{side}}: {{trapezoid(gap, grid):.4g}}")
        print(f"Ratio error: {{weights.ratio_error(fit.weights_, w_true):.4g}}")
        print(f"With no weights: {{np.mean(abs(1 - w_true)):.4g}}")
    """
