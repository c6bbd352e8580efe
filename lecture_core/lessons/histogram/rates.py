"""Error against n in several dimensions, on a scenario that meets the theorem's assumptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from textwrap import wrap

import numpy as np

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.histogram import study
from lecture_core.progress import track
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, random_seed, stops
from lecture_core.teaching.studies import nearest_on, slope

SIZES = (100, 300, 1000, 3000)
DIMENSIONS = (1, 2, 4, 8)
CONSTANTS = np.array(sorted({*log_stops(0.1, 4.0), 0.7, 0.9, 1.1, 1.35}))
NO_WEIGHTS = 0.4  # E₁|1 − w|: under the source, this scenario's ratio is uniform on [0.2, 1.8]
_FRESH = 120


@dataclass(frozen=True)
class Rates(Settings):
    dimension: int = stops("Inputs $d$", DIMENSIONS, default=2, help="The ratio depends on the first alone.")
    constant: float | None = stops(
        "Constant $c$",
        CONSTANTS.tolist(),
        default=None,
        help=r"The radius is $c\,(\log n / n)^{1/(2+d)}$. *Automatic* looks at the truth, and takes for each "
        "$d$ the one constant that does best over all the sizes.",
    )
    draws: int = study.draws_slider(4, 8)
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Errors:
    """``all`` has one row for each of ``SIZES`` and one column for each of ``CONSTANTS``."""

    all: Array
    column: int

    @property
    def curve(self) -> Array:
        return self.all[:, self.column]


def radii(dimension: int) -> Array:
    return np.outer(study.shrinking(SIZES, 1 / (2 + dimension)), CONSTANTS)


@lru_cache(maxsize=64)
def _errors(dimension: int, draws: int, seed: int) -> Array:
    scenario = scenarios.lipschitz(dimension)
    errors = []
    for sample in scenario.draw_many(draws, _FRESH + SIZES[-1], SIZES[-1], seed):
        x, source, target = sample.x_source[:_FRESH], sample.x_source[_FRESH:], sample.x_target
        rows = zip(SIZES, radii(dimension), strict=True)
        errors.append([study.mean_errors(x, scenario.ratio(x), source[:n], target[:n], r) for n, r in rows])
    return np.mean(errors, axis=0)


def run(settings: Rates) -> Mapping[int, Errors]:
    results = {}
    for dimension in track(DIMENSIONS, "Counting in each dimension"):
        errors = _errors(dimension, settings.draws, settings.seed)
        misfit = (
            np.log(errors).mean(axis=0) if settings.constant is None else abs(CONSTANTS - settings.constant)
        )
        results[dimension] = Errors(errors, int(misfit.argmin()))
    return results


def _size_chart(chosen: int, results: Mapping[int, Errors]) -> Chart:
    alt = (
        "The error against sample size on log axes, for 1, 2, 4 and 8 inputs, each beside the theorem's rate."
    )
    chart = Chart("Error against n", study.size_axis(SIZES, 1.7), study.error_axis(0.04), alt=alt)
    chart.line(SIZES, [NO_WEIGHTS] * len(SIZES), Role.UNWEIGHTED, "No weights", width=1.5)
    labelled: list[float] = []
    for d in sorted(results, key=lambda d: d != chosen):
        curve, strong = results[d].curve, d == chosen
        rate = study.guide(SIZES, 1 / (2 + d), curve[0])
        chart.line(SIZES, rate, Role.TRUTH, "Theorem's rate", width=3 if strong else 1)
        chart.line(SIZES, curve, Role.ESTIMATE, "Balls", width=4 if strong else 1.2, markers=strong)
        if all(abs(np.log(curve[-1] / other)) > 0.12 for other in labelled):
            labelled.append(curve[-1])
            text = f"<b>d = {d}</b>" if strong else f"d = {d}"
            chart.label(SIZES[-1], curve[-1], text, Role.ESTIMATE, xanchor="left", xshift=7)
    return chart


def _radius_chart(dimension: int, errors: Errors) -> Chart:
    alt = "The error against the radius, one U-shaped curve for each sample size, with the radius in use."
    horizontal = Axis("radius r, in the units of x", (0.012, 3.2), log=True)
    chart = Chart(f"Error against r, for d = {dimension}", horizontal, study.error_axis(0.04), alt=alt)
    grids = radii(dimension)
    for grid, row in zip(grids, errors.all, strict=True):
        chart.line(grid, row, Role.ESTIMATE, "One curve for each n", width=1.5)
    floor = errors.all[-1].argmin()
    flank = abs(errors.all[0, : errors.all[0].argmin() + 1] - 0.75).argmin()  # the curves merge on the right
    chart.label(grids[0, flank], errors.all[0, flank], "n = 100", Role.ESTIMATE, xanchor="left", xshift=8)
    chart.label(grids[-1, floor], errors.all[-1, floor], "n = 3,000", Role.ESTIMATE, yshift=-14)
    return chart.points(
        grids[:, errors.column], errors.curve, Role.ESTIMATE, "Radius used", size=11, opacity=1
    )


def present(settings: Rates, results: Mapping[int, Errors]) -> Display:
    d = nearest_on(DIMENSIONS, settings.dimension)
    errors = results[d]
    first, last, constant = float(errors.curve[0]), float(errors.curve[-1]), float(CONSTANTS[errors.column])
    found, promised = (
        slope(SIZES, errors.curve),
        slope(SIZES, study.shrinking(SIZES, 1 / (2 + d))),
    )
    readouts = [
        Readout(
            "Error, n = 100", first, "E₁|ŵ − w|, averaged over draws. No weights give 0.4.", Role.ESTIMATE
        ),
        Readout("Error, n = 3,000", last, "The same at the largest size.", Role.ESTIMATE),
        Readout("Slope", found, study.SLOPE_HELP, Role.ESTIMATE),
        Readout("Theorem's slope", promised, "The same for the rate, with its log n.", Role.TRUTH),
        Readout("Constant c", constant, "The constant in the radius."),
    ]
    sentence = (
        f"With d = {d}, thirty times the data takes the error from **{number(first, 2)}** to "
        f"**{number(last, 2)}**; no weights give 0.40. That is a slope of **{number(found, 2)}**, beside "
        f"**{number(promised, 2)}** for the theorem's bound."
    )
    charts = [_size_chart(d, results), _radius_chart(d, errors)]
    return Display(charts, readouts, sentence, tuned={"constant": constant})


def script(settings: Rates) -> str:
    given = settings.constant
    constants = CONSTANTS.tolist() if given is None else [float(CONSTANTS[abs(CONSTANTS - given).argmin()])]
    listed = ("\n" + 12 * " ").join(wrap(str(constants)[1:-1], 70))
    return scripts.script(
        "import numpy as np\nfrom scipy.spatial.distance import cdist\n\nfrom lecture_core import scenarios",
        study.ERRORS_CODE,
        f"""
        d, sizes = {nearest_on(DIMENSIONS, settings.dimension)}, np.array({list(SIZES)})
        constants = np.array([
            {listed}
        ])
        scenario, rate = scenarios.lipschitz(d), (np.log(sizes) / sizes) ** (1 / (2 + d))
        errors = []
        batch = scenario.draw_many({settings.draws}, {_FRESH} + sizes[-1], sizes[-1], seed={settings.seed})
        for sample in batch:
            x, source = np.split(sample.x_source, [{_FRESH}])
            errors.append([
                mean_errors(x, scenario.ratio(x), source[:n], sample.x_target[:n], constants * r)
                for n, r in zip(sizes, rate)
            ])
        errors = np.mean(errors, axis=0)
        best = np.log(errors).mean(axis=0).argmin()
        curve = errors[:, best]
        print(f"Constant {{constants[best]:.4g}}: errors from {{curve[0]:.4g}} to {{curve[-1]:.4g}}")
        for name, values in (("Slope", curve), ("Theorem's slope", rate)):
            print(f"{{name}}: {{np.polyfit(np.log(sizes), np.log(values), 1)[0]:.4g}}")
        """,
    )


VIEW = View("rates", "Against n", Rates, ("dimension", "constant", "draws"), run, present, script, slow=True)
