"""A ratio that is rough at every scale, and the two exponents for the radius that differ on it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.histogram import study
from lecture_core.progress import track
from lecture_core.ratio.ball import ball_estimates, default_threshold
from lecture_core.scenarios import Bounded, Scenario, Uniform
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, random_seed, slider, stops
from lecture_core.teaching.studies import slope

SIZES = (100, 300, 1000, 3000, 10_000, 30_000)
GRID = (np.arange(401) + 0.5) / 401  # a prime number of points, so that no wave keeps step with them
_FREQUENCIES = 2.0 ** np.arange(10)
_RULES = ((Role.ESTIMATE, "Balanced r"), (Role.RIVAL, "Slide's r"))


@dataclass(frozen=True)
class Smoothness(Settings):
    beta: float = slider(
        r"Smoothness $\beta$",
        0.3,
        1.0,
        step=0.05,
        default=0.5,
        help="The ratio's Hölder exponent. The lower it is, the stronger the fine detail.",
    )
    constant: float = stops(
        "Constant $c$",
        log_stops(0.1, 2.0),
        default=0.5,
        help="It multiplies both radii. The theorem leaves it open.",
    )
    draws: int = study.draws_slider(6, 20)
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Compared:
    """Both have a column for each rule: errors at ``SIZES``, and one draw's largest fit on ``GRID``."""

    errors: Array
    curves: Array


@lru_cache(maxsize=16)
def rough_ratio(beta: float) -> Scenario:
    """A uniform source, and a ratio of ten waves, each twice as fast as the last and 2⁻ᵝ times as high."""

    def waves(x: Array) -> Array:
        return np.sin(2 * np.pi * x[..., None] * _FREQUENCIES) @ _FREQUENCIES**-beta

    peak = waves(np.linspace(0, 1, 4097)).max()
    target = Bounded(lambda x: 1 + 0.9 * waves(x) / peak, pieces=4096)
    return Scenario((Uniform(),), (target,), lambda x: x[..., 0])


def radii(settings: Smoothness, n: int) -> Array:
    """By the exponent 1/(2β + 1), which balances bias and noise, and by the slide's β/(2β + 1)."""
    powers = np.array([1, settings.beta]) / (2 * settings.beta + 1)
    return settings.constant * (np.log(n) / n) ** powers


def run(settings: Smoothness) -> Compared:
    scenario, x, largest = rough_ratio(settings.beta), GRID[:, None], SIZES[-1]
    truth, batch = scenario.ratio(x), scenario.draw_many(settings.draws, largest, largest, settings.seed)
    errors = [
        [
            study.mean_errors(x, truth, sample.x_source[:n], sample.x_target[:n], radii(settings, n))
            for n in SIZES
        ]
        for sample in track(batch, "Counting in each sample")
    ]
    curves = ball_estimates(
        x, batch.x_source[0], batch.x_target[0], radii(settings, largest), default_threshold(largest)
    )
    return Compared(np.mean(errors, axis=0), curves)


def _charts(settings: Smoothness, result: Compared) -> list[Chart]:
    alt = "A jagged true ratio on the unit interval, and its estimates with each of the two radii."
    fits = Chart(
        "The ratio, from 30,000 points a side", Axis("x", (0, 1)), Axis("weight w(x)", (0, 2.2)), alt=alt
    )
    fits.line(
        GRID, rough_ratio(settings.beta).ratio(GRID), Role.TRUE_WEIGHTS, "True ratio", width=1, dash="solid"
    )
    alt = "The error against sample size on log axes with each of the two radii, beside the theorem's rate."
    errors = Chart("Error against n", study.size_axis(SIZES, 1.4), study.error_axis(0.015), alt=alt)
    rate = study.guide(SIZES, settings.beta / (2 * settings.beta + 1), result.errors[0, 0])
    errors.line(SIZES, rate, Role.TRUTH, "Theorem's rate")
    for column, (role, name) in enumerate(_RULES):
        fits.line(GRID, result.curves[:, column], role, name)
        errors.line(SIZES, result.errors[:, column], role, name, markers=True)
    return [fits, errors]


def present(settings: Smoothness, result: Compared) -> Display:
    (ours, slides), used = result.errors[-1].tolist(), radii(settings, SIZES[-1]).tolist()
    readouts = []
    for column, rule in enumerate(("balanced", "slide's")):
        role, errors = _RULES[column][0], result.errors[:, column]
        readouts += [
            Readout(f"Radius, {rule}", used[column], "At n = 30,000, in the units of x.", role),
            Readout(
                f"Error, {rule}", float(errors[-1]), "E₁|ŵ − w| at n = 30,000, averaged over draws.", role
            ),
            Readout(f"Slope, {rule}", slope(SIZES, errors), study.SLOPE_HELP, role),
        ]
    if settings.beta == 1:
        sentence = (
            f"At β = 1 the two radii are the same, and the error at n = 30,000 is **{number(ours, 2)}**."
        )
    else:
        sentence = (
            f"At n = 30,000 the slide's radius is **{number(used[1] / used[0], 2)} times** the balanced one. "
            f"Its error is **{number(slides, 2)}**, against **{number(ours, 2)}**"
        )
        sentence += "." if ours <= slides else ": at this n, the constant matters more than the exponent."
    return Display(_charts(settings, result), readouts, sentence)


def script(settings: Smoothness) -> str:
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core.scenarios import Bounded, Scenario, Uniform

        beta, c, sizes = {settings.beta}, {settings.constant}, {list(SIZES)}
        frequencies = 2.0 ** np.arange({len(_FREQUENCIES)})


        def waves(x):
            return np.sin(2 * np.pi * x[..., None] * frequencies) @ frequencies**-beta


        peak = waves(np.linspace(0, 1, 4097)).max()
        law = Bounded(lambda x: 1 + 0.9 * waves(x) / peak, pieces=4096)
        scenario = Scenario((Uniform(),), (law,), lambda x: x[..., 0])
        batch = scenario.draw_many({settings.draws}, sizes[-1], sizes[-1], seed={settings.seed})
        x = (np.arange({len(GRID)}) + 0.5) / {len(GRID)}
        w = scenario.ratio(x)


        def error(sample, n, r):
            target, source = np.sort(sample.x_target[:n, 0]), np.sort(sample.x_source[:n, 0])
            N0, N1 = (s.searchsorted(x + r) - s.searchsorted(x - r) for s in (target, source))
            return np.mean(np.abs(np.where(N1 >= np.log(n), N0 / np.maximum(N1, 1), 0) - w))


        for name, power in (("Balanced", 1 / (2 * beta + 1)), ("Slide's", beta / (2 * beta + 1))):
            radii = c * (np.log(sizes) / sizes) ** power
            errors = [np.mean([error(s, n, r) for s in batch]) for n, r in zip(sizes, radii)]
            slope = np.polyfit(np.log(sizes), np.log(errors), 1)[0]
            print(f"{{name}}: radius {{radii[-1]:.4g}}, error {{errors[-1]:.4g}}, slope {{slope:.4g}}")
        """
    )


_SHOWN = ("beta", "constant", "draws")
VIEW = View("smoothness", "Rough ratios", Smoothness, _SHOWN, run, present, script, slow=True)
