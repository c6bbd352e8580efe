"""A right link's error falls as 1/√n. A wrong link's levels off."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.progress import track
from lecture_core.scenarios import Bounded, Sample, Scenario, Uniform
from lecture_core.solvers.empirical_likelihood import LINKS, log_link, maximise
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, random_seed, slider, stops
from lecture_core.teaching.studies import place_on, slope

SIZES = (50, 100, 200, 400, 800, 1600, 3200)
GRID = np.linspace(0, 1, 61)
_ROLES = {"exponential": Role.ESTIMATE, "softplus": Role.RIVAL}
#: The shape of each true ratio on [0, 1], and its spelling in a script. The softplus integrates to 1.
TRUTHS: Mapping[str, tuple[Callable[[Array], Array], str]] = {
    "exponential": (lambda x: np.exp(4 * x), "np.exp(4 * x)"),
    "softplus": (lambda x: np.logaddexp(0, 10 * x - 5.907468), "np.logaddexp(0, 10 * x - 5.907468)"),
    "tent": (lambda x: np.interp(x, [0, 0.75, 1], [1, 9, 1]), "np.interp(x, [0, 0.75, 1], [1, 9, 1])"),
}


@dataclass(frozen=True)
class Links(Settings):
    size: int = stops(
        "Points a side $n$", SIZES, default=800, help="Where to read the curves. Both samples have this size."
    )
    truth: str = choice(
        "True ratio",
        {"exponential": "Exponential", "softplus": "Softplus", "tent": "A tent: neither"},
        default="softplus",
        help="The source is uniform on $[0, 1]$, and the target is the source times this ratio.",
    )
    draws: int = slider("Draws", 8, 16, step=4, default=8, help="Independent samples at each size.")
    seed: int = random_seed()

    @property
    def row(self) -> int:
        return place_on(SIZES, self.size)


class Fits(NamedTuple):
    """Each has one row for each of ``SIZES``, and one column for each draw. A curve is on ``GRID``."""

    errors: Array
    curves: Array


@lru_cache(maxsize=3)
def scenario_of(truth: str) -> Scenario:
    return Scenario((Uniform(),), (Bounded(TRUTHS[truth][0]),), lambda x: x[..., 0])


def run(settings: Links) -> Mapping[str, Fits]:
    return _study(replace(settings, size=SIZES[0]))


def _fit(link: str, scenario: Scenario, sample: Sample) -> tuple[float, Array]:
    source = sample.x_source[:, 0]
    x, labels = np.r_[source, sample.x_target[:, 0]], np.repeat([0.0, 1.0], len(source))
    alpha, beta = maximise(link, np.c_[np.ones(len(x)), x], labels, np.zeros(2), tolerance=1e-8).coefficients
    weights, curve = (np.exp(log_link(link, alpha + beta * at)) for at in (source, GRID))
    return float(np.abs(weights - scenario.ratio(source)).mean()), curve


@lru_cache(maxsize=32)
def _study(settings: Links) -> Mapping[str, Fits]:
    scenario = scenario_of(settings.truth)
    samples = [sample for n in SIZES for sample in scenario.draw_many(settings.draws, n, n, settings.seed)]
    study, shape = {}, (len(SIZES), settings.draws)
    for link in LINKS:
        fits = [_fit(link, scenario, sample) for sample in track(samples, f"Fitting the {link} link")]
        errors, curves = zip(*fits, strict=True)
        study[link] = Fits(np.reshape(errors, shape), np.reshape(curves, (*shape, -1)))
    return study


def _curve_chart(settings: Links, study: Mapping[str, Fits]) -> Chart:
    chart = Chart(
        f"Fitted ratios, {settings.draws} draws of n = {SIZES[settings.row]:,}",
        Axis("x", (0, 1)),
        Axis("weight w(x)", (-0.15, 3 if settings.truth == "tent" else 6.5)),
        alt="The true ratio, and the ratio fitted to each draw with the exponential and the softplus link.",
    )
    for link, fits in study.items():
        chart.lines(GRID, fits.curves[settings.row], _ROLES[link], link.title(), opacity=0.55)
    return chart.line(GRID, scenario_of(settings.truth).ratio(GRID), Role.TRUE_WEIGHTS, "True ratio", width=3)


def _error_chart(settings: Links, study: Mapping[str, Fits]) -> Chart:
    size = SIZES[settings.row]
    chart = Chart(
        "Error against n",
        Axis("points a side, n", (42, 5200), log=True, ticks={n: str(n) for n in SIZES}),
        Axis("average error of the ratio", (0.008, 0.6), log=True),
        alt="Each link's error against sample size on log axes, beside a line that falls as one over root n.",
    ).shade(size / 1.08, size * 1.08, Role.TRUTH)
    guide = 0.7 / np.sqrt(SIZES)
    chart.line(SIZES, guide, Role.TRUTH, width=2)
    chart.label(SIZES[-1], guide[-1], "1/√n", Role.TRUTH, xanchor="left", xshift=6)
    for link, fits in study.items():
        low, high = np.quantile(fits.errors, [0.25, 0.75], axis=1)
        chart.band(SIZES, low, high, _ROLES[link])
        chart.line(SIZES, fits.errors.mean(axis=1), _ROLES[link], link.title(), markers=True)
    return chart


def present(settings: Links, study: Mapping[str, Fits]) -> Display:
    means = {link: fits.errors.mean(axis=1) for link, fits in study.items()}
    errors = {link: float(curve[settings.row]) for link, curve in means.items()}
    meaning = "Mean distance from the true ratio at the source points, averaged over draws."
    power = "The power of n that the error follows. It is about −0.5 for a right link, give or take 0.1."
    readouts = [Readout(f"Error, {link}", errors[link], meaning, _ROLES[link]) for link in LINKS] + [
        Readout(f"Rate, {link}", slope(SIZES, curve), power, _ROLES[link]) for link, curve in means.items()
    ]
    named = {link: f"the {link} link is off by **{number(error, 2)}**" for link, error in errors.items()}
    right = f"Only the {settings.truth} link is right." if settings.truth in LINKS else "Neither is right."
    sentence = f"At n = {SIZES[settings.row]:,} {' and '.join(named.values())}. {right}"
    return Display([_curve_chart(settings, study), _error_chart(settings, study)], readouts, sentence)


def script(settings: Links) -> str:
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core.ratio import SemiParametric
        from lecture_core.scenarios import Bounded, Scenario, Uniform

        target = Bounded(lambda x: {TRUTHS[settings.truth][1]})
        scenario = Scenario((Uniform(),), (target,), lambda x: x[..., 0])  # y plays no part


        def error(link, sample):
            fit = SemiParametric(degree=1, penalty=0, link=link)
            fit.fit(source=sample.x_source, target=sample.x_target)
            return np.abs(fit.weights_ - scenario.ratio(sample.x_source)).mean()


        sizes = {list(SIZES)}
        batches = [scenario.draw_many({settings.draws}, n, n, seed={settings.seed}) for n in sizes]
        for link in ("exponential", "softplus"):
            curve = [np.mean([error(link, sample) for sample in batch]) for batch in batches]
            rate = np.polyfit(np.log(sizes), np.log(curve), 1)[0]
            print(f"{{link}}: error {{curve[sizes.index({SIZES[settings.row]})]:.4g}}, rate {{rate:.4g}}")
        """
    )


VIEW = View(
    "links", "Right and wrong links", Links, ("size", "truth", "draws"), run, present, script, slow=True
)
