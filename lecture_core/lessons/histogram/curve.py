"""Data on a curve through d dimensions, against data that fill the cube, with the same ratio."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.histogram import study
from lecture_core.progress import track
from lecture_core.ratio import BallRatio
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, random_seed, slider

SIZES = (100, 300, 1000, 3000)
RADII = np.geomspace(0.02, 3, 60)
_FRESH = 120
_VALIDATED = 300  # the size at which the estimator also chooses its own radius


@dataclass(frozen=True)
class Curve(Settings):
    dimension: int = slider(
        "Inputs $d$", 2, 20, step=1, default=10, help="The curve bends through all of them."
    )
    thickness: float = slider(
        "Thickness",
        0.0,
        1.0,
        step=0.05,
        default=0.0,
        help="0 is a thin curve. At 1 the points fill the cube.",
    )
    draws: int = study.draws_slider(4, 6)
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Case:
    """The error at each of ``SIZES`` with the best radius, and at one size with the validated radius."""

    errors: Array
    validated: float


def bend(points: Array, thickness: float) -> Array:
    """Pull every input but the first towards a curve through the cube.

    Given x₁, the rest still has the same law in both domains, so the ratio is unchanged.
    """
    first, j = points[:, :1], np.arange(1, points.shape[1])
    on_curve = 0.5 + 0.5 * np.sin((6 + j / 4) * first + j)
    return np.c_[first, (1 - thickness) * on_curve + thickness * points[:, 1:]]


@lru_cache(maxsize=64)
def _case(dimension: int, thickness: float, draws: int, seed: int) -> Case:
    scenario = scenarios.lipschitz(dimension)
    errors, validated = [], []
    for sample in scenario.draw_many(draws, _FRESH + SIZES[-1], SIZES[-1], seed):
        x, source = np.split(bend(sample.x_source, thickness), [_FRESH])
        target, truth = bend(sample.x_target, thickness), scenario.ratio(x)
        errors.append([study.mean_errors(x, truth, source[:n], target[:n], RADII) for n in SIZES])
        fit = BallRatio(standardize=False).fit(source=source[:_VALIDATED], target=target[:_VALIDATED])
        validated.append(np.abs(fit.ratio(x) - truth).mean())
    return Case(np.mean(errors, axis=0).min(axis=1), float(np.mean(validated)))


def run(settings: Curve) -> Mapping[str, Case]:
    d = settings.dimension
    shapes = {"line": (1, 0.0), "curve": (d, settings.thickness), "cube": (d, 1.0)}
    return {name: _case(*shapes[name], settings.draws, settings.seed) for name in track(shapes, "Counting")}


def _data_chart(settings: Curve) -> Chart:
    sample = scenarios.lipschitz(2).draw(150, 150, settings.seed)
    alt = "Source and target points in the first two inputs. They lie along a wave of the chosen thickness."
    title = f"The first two of {settings.dimension} inputs"
    chart = Chart(title, Axis("x₁", (-0.03, 1.03)), Axis("x₂", (-0.05, 1.05)), alt=alt)
    source, target = (bend(points, settings.thickness) for points in (sample.x_source, sample.x_target))
    chart.points(source[:, 0], source[:, 1], Role.SOURCE, "Source", size=8, opacity=0.45)
    return chart.points(target[:, 0], target[:, 1], Role.TARGET, "Target", size=6, opacity=0.9)


def _error_chart(dimension: int, cases: Mapping[str, Case]) -> Chart:
    alt = "The error against sample size for data on the curve, in the cube and on a line, with two rates."
    chart = Chart("Error at the best radius", study.size_axis(SIZES, 2.4), study.error_axis(0.04), alt=alt)
    for name, d in (("line", 1), ("cube", dimension)):
        rate = study.guide(SIZES, 1 / (2 + d), cases[name].errors[0])
        chart.line(SIZES, rate, Role.TRUTH, width=2)
        chart.label(SIZES[-1], rate[-1], f"rate, d = {d}", Role.TRUTH, xanchor="left", xshift=7)
    chart.line(SIZES, cases["curve"].errors, Role.ESTIMATE, "On the curve", width=4, markers=True)
    chart.line(SIZES, cases["cube"].errors, Role.RIVAL, "Filling the cube", markers=True)
    return chart.line(SIZES, cases["line"].errors, Role.SECOND_RIVAL, "x₁ alone", markers=True)


def present(settings: Curve, cases: Mapping[str, Case]) -> Display:
    last = {name: float(case.errors[-1]) for name, case in cases.items()}
    best = "E₁|ŵ − w| at n = 3,000 with the best radius, averaged over draws. No weights give 0.4."
    tuned = f"The error at n = {_VALIDATED} when validation picks the radius, told nothing of the shape."
    readouts = [
        Readout("Error, curve", last["curve"], best, Role.ESTIMATE),
        Readout("Error, cube", last["cube"], best, Role.RIVAL),
        Readout("Error, x₁ alone", last["line"], best, Role.SECOND_RIVAL),
        Readout(f"Tuned at {_VALIDATED}, curve", cases["curve"].validated, tuned, Role.ESTIMATE),
        Readout(f"Tuned at {_VALIDATED}, cube", cases["cube"].validated, tuned, Role.RIVAL),
    ]
    shape = "thickened curve" if settings.thickness else "curve"
    sentence = (
        f"With {settings.dimension} inputs and n = 3,000, the error is **{number(last['curve'], 2)}** on the "
        f"{shape} and **{number(last['cube'], 2)}** in the cube. With the one input that matters, it is "
        f"**{number(last['line'], 2)}**."
    )
    return Display([_data_chart(settings), _error_chart(settings.dimension, cases)], readouts, sentence)


def script(settings: Curve) -> str:
    d, n = settings.dimension, SIZES[-1]
    return scripts.script(
        """
        import numpy as np
        from scipy.spatial.distance import cdist

        from lecture_core import scenarios
        from lecture_core.ratio import BallRatio
        """,
        study.ERRORS_CODE,
        f"""
        def bend(points, thickness):
            first, j = points[:, :1], np.arange(1, points.shape[1])
            on_curve = 0.5 + 0.5 * np.sin((6 + j / 4) * first + j)
            return np.c_[first, (1 - thickness) * on_curve + thickness * points[:, 1:]]


        radii = np.geomspace({RADII[0]}, {RADII[-1]}, {len(RADII)})
        for name, d, thickness in (("Curve", {d}, {settings.thickness}), ("Cube", {d}, 1), ("Line", 1, 0)):
            scenario, errors, tuned = scenarios.lipschitz(d), [], []
            for sample in scenario.draw_many({settings.draws}, {_FRESH} + {n}, {n}, seed={settings.seed}):
                x, source = np.split(bend(sample.x_source, thickness), [{_FRESH}])
                target, w = bend(sample.x_target, thickness), scenario.ratio(x)
                errors.append(mean_errors(x, w, source, target, radii))
                fit = BallRatio(standardize=False)
                fit.fit(source=source[:{_VALIDATED}], target=target[:{_VALIDATED}])
                tuned.append(np.abs(fit.ratio(x) - w).mean())
            print(f"{{name}}: error {{np.mean(errors, axis=0).min():.4g}}, tuned {{np.mean(tuned):.4g}}")
        """,
    )


VIEW = View(
    "curve", "On a curve", Curve, ("dimension", "thickness", "draws"), run, present, script, slow=True
)
