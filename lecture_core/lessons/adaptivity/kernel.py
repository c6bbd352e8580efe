"""Under a bounded ratio, kernel ridge regression needs no weights."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.adaptation import Brownian, RidgePath, truncation_level
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.adaptivity.averages import margin, verdict, with_margin
from lecture_core.lessons.adaptivity.interval import (
    BOUNDS,
    GRID,
    bound_stops,
    curve_choice,
    draw_chart,
    problem,
)
from lecture_core.progress import track
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, choice, random_seed, stops, toggle

DRAWS = 30
SIZES = (100, 200, 500, 1000, 2000)
RIDGES = 2.0 ** np.arange(-15, 1)
_NAMES = {Role.UNWEIGHTED: "No weights", Role.TRUE_WEIGHTS: "True weights", Role.RIVAL: "Truncated"}


@dataclass(frozen=True)
class Bounded(Settings):
    bound: int = bound_stops(10)
    n_source: int = source_size(500, SIZES[0], SIZES[-1])
    against: str = choice(
        "Plot the error against",
        {"bound": "B", "size": "n₁"},
        default="bound",
        help="The other is held fixed.",
    )
    cap: float = stops(
        r"Truncation $\tau$",
        (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0),
        default=1.0,
        help=r"The truncated fit uses the weights $\min(w, \tau)$.",
        when=lambda settings: not settings.theory_cap,
    )
    theory_cap: bool = toggle(
        r"Use $\tau = \sqrt{n_1 V^2}$",
        default=False,
        help="The level of Ma et al. $V^2$ is the mean of $w^2$.",
    )
    curve: str = curve_choice("cosine")
    seed: int = random_seed()

    def level(self) -> float:
        second_moment = self.bound - 1 + 1 / self.bound
        return truncation_level(self.n_source, second_moment) if self.theory_cap else self.cap


class Tuned(NamedTuple):
    """The penalty with the least mean error, and the target error of each draw under it."""

    ridge: float
    errors: Array


class Result(NamedTuple):
    here: Mapping[Role, Tuned]
    #: The values of B or n₁ on the chart, and the errors with one row for each.
    places: tuple[int, ...]
    errors: Mapping[Role, Array]


def run(settings: Bounded) -> Result:
    if settings.against == "bound":
        places: tuple[int, ...] = BOUNDS
        cases = [replace(settings, bound=bound) for bound in BOUNDS]
    else:
        places, cases = SIZES, [replace(settings, n_source=n) for n in SIZES]
    rows = [study(case) for case in track(cases, "Fitting every penalty to each sample")]
    return Result(
        study(settings), places, {role: np.array([r[role].errors for r in rows]) for role in _NAMES}
    )


def _caps(settings: Bounded) -> dict[Role, float]:
    """The ratio is 1/B or B, so a cap at the first is no weights, and one at the second is true weights."""
    low, high = 1 / settings.bound, float(settings.bound)
    return {Role.UNWEIGHTED: low, Role.TRUE_WEIGHTS: high, Role.RIVAL: min(max(settings.level(), low), high)}


def study(settings: Bounded) -> Mapping[Role, Tuned]:
    sample = settings.bound, settings.curve, settings.n_source, settings.seed
    return {role: _tuned(*sample, cap) for role, cap in _caps(settings).items()}


@lru_cache(maxsize=512)
def _tuned(bound: int, curve: str, n: int, seed: int, cap: float) -> Tuned:
    scenario, path = problem(bound, curve), RidgePath(Brownian(), RIDGES)
    batch, (points, masses) = scenario.draw_many(DRAWS, n, 1, seed), scenario.quadrature()
    truth, weights = scenario.regression(points), scenario.ratio(batch.x_source).clip(max=cap)
    draws = zip(batch.x_source, batch.y_source, weights, strict=True)
    errors = np.array([(path.fit(*draw).predict(points) - truth) ** 2 @ masses for draw in draws])
    best = errors.mean(axis=0).argmin()
    return Tuned(float(RIDGES[best]), errors[:, best])


def _fit_chart(settings: Bounded, result: Result) -> Chart:
    scenario = problem(settings.bound, settings.curve)
    sample = scenario.draw(settings.n_source, 1, settings.seed)
    x, y = sample.x_source, sample.y_source
    chart = draw_chart(
        scenario, sample, "Kernel ridge fits to one sample with no, true and truncated weights."
    )
    for role, cap in _caps(settings).items():
        path = RidgePath(Brownian(), [result.here[role].ridge]).fit(x, y, scenario.ratio(x).clip(max=cap))
        chart.line(GRID, path.predict(GRID), role, _NAMES[role])
    return chart


def _error_chart(settings: Bounded, result: Result) -> Chart:
    by_bound, places = settings.against == "bound", np.array(result.places)
    title, here = ("ratio bound B", settings.bound) if by_bound else ("source points n₁", settings.n_source)
    chart = Chart(
        f"The mean of {DRAWS} draws, each method at its best penalty",
        Axis(title, (places[0] / 1.2, places[-1] * 1.2), log=True, ticks={p: str(p) for p in result.places}),
        Axis("target error (risk − noise)", (0.002, 2), log=True),
        alt=f"The mean target error against the {title} on log axes, with no, true and truncated weights.",
    ).shade(here / 1.06, here * 1.06, Role.TRUTH)
    guide = result.errors[Role.UNWEIGHTED][0].mean() * (places / places[0]) ** (2 / 3 if by_bound else -2 / 3)
    chart.line(places, guide, Role.TRUTH, "Slope of the bound", width=2)
    for role, errors in result.errors.items():
        chart.line(places, errors.mean(axis=1), role, _NAMES[role], markers=True, error=margin(errors))
    return chart


def present(settings: Bounded, result: Result) -> Display:
    plain, weighted = result.here[Role.UNWEIGHTED], result.here[Role.TRUE_WEIGHTS]
    readouts = [
        Readout(
            name, float(result.here[role].errors.mean()), "The mean target error, at its best penalty.", role
        )
        for role, name in _NAMES.items()
    ]
    readouts += [
        Readout("Best λ, no weights", plain.ridge, "Found from the true curve, among powers of 2 up to 1."),
        Readout("Points on the right", settings.n_source / (settings.bound + 1), "n₁ / (B + 1), on average."),
    ]
    sentence = (
        f"With no weights the target error averages {with_margin(plain.errors)}. "
        f"With the true weights it is {verdict(weighted.errors, plain.errors)}."
    )
    if settings.level() >= settings.bound > 1:
        sentence += " No weight exceeds τ, so truncation changes nothing."
    charts = [_fit_chart(settings, result), _error_chart(settings, result)]
    return Display(charts, readouts, sentence)


def script(settings: Bounded) -> str:
    cap = (
        "adaptation.truncation_level(n, scenario.ratio_second_moment)"
        if settings.theory_cap
        else settings.cap
    )
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import adaptation, weights

        bound, n = {settings.bound}, {settings.n_source}
        scenario = adaptation.halves(bound, "{settings.curve}")
        cap = {cap}
        batch = scenario.draw_many({DRAWS}, n, n_target=1, seed={settings.seed})
        points, masses = scenario.quadrature("target")
        ridges = 2.0 ** np.arange(-15, 1)


        def target_errors(sample, weigh):
            x, y = sample.x_source, sample.y_source
            path = adaptation.RidgePath(adaptation.Brownian(), ridges).fit(x, y, weigh(scenario.ratio(x)))
            return (path.predict(points) - scenario.regression(points)) ** 2 @ masses


        cases = {{"No weights": np.ones_like, "True weights": np.copy}}
        cases["Truncated"] = lambda w: weights.clip(w, cap)
        for name, weigh in cases.items():
            errors = np.mean([target_errors(sample, weigh) for sample in batch], axis=0)
            print(f"{{name}}: {{errors.min():.4g}}, with penalty {{ridges[errors.argmin()]:.4g}}")
        print(f"Points on the right: {{n / (bound + 1):.4g}}")
        """
    )


_SHOWN = ("bound", "n_source", "against", "cap", "theory_cap")
VIEW = View("kernel", "Kernel ridge", Bounded, _SHOWN, run, present, script, slow=True)
