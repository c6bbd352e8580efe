"""Two regression functions that agree wherever the source has data, and a guess between them."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import MAX_MARKERS, shade_uncovered, x_grid
from lecture_core.checks import Array
from lecture_core.learners import PolynomialRidge
from lecture_core.scenarios import Sample, Scenario, Uniform
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, random_seed, slider

NOISE = 0.3
GUESSES = tuple(np.linspace(-1, 1, 21).tolist())
WORLDS = (("Truth A", Role.RIVAL), ("Truth B", Role.SECOND_RIVAL))


@dataclass(frozen=True)
class Truths(Settings):
    outside: float = slider(
        "Share outside $u$",
        0.0,
        1.0,
        step=0.05,
        default=0.9,
        help="The share of the target that lies where the source has no data.",
    )
    guess: float = slider(
        "Your guess, from B to A",
        -1.0,
        1.0,
        step=0.1,
        default=0.0,
        help="Bends the fitted line beyond the source: −1 as truth B bends, 1 as truth A does.",
    )
    bend: float = slider(
        "Bend $c$", 0.0, 2.0, step=0.1, default=2.0, help="How fast the truths part beyond the source."
    )
    n_source: int = source_size()
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Result:
    """Each pair is for truths A and B. ``curves`` holds a target risk for each of ``GUESSES``."""

    worlds: tuple[Scenario, Scenario]
    sample: Sample
    line: PolynomialRidge
    risks: tuple[float, ...]
    curves: Array
    floor: float


def departure(x: Array, bend: float) -> Array:
    """Zero on the source's interval [0, 1], and a parabola beyond it."""
    return bend * np.maximum(x - 1, 0) ** 2


def _world(outside: float, bend: float) -> Scenario:
    return Scenario(
        (Uniform(0, 1),),
        (Uniform(outside, outside + 1),),
        lambda x: x[..., 0] / 2 + departure(x[..., 0], bend),
        NOISE,
        x_range=(-0.05, 2.05),
        y_range=(-1.6, 3.2),
    )


def run(settings: Truths) -> Result:
    worlds = _world(settings.outside, settings.bend), _world(settings.outside, -settings.bend)
    sample = worlds[0].draw(settings.n_source, 60, settings.seed)
    line = PolynomialRidge().fit(sample.x_source, sample.y_source)
    x, masses = worlds[0].quadrature()
    guesses = line.predict(x) + np.outer([settings.guess, *GUESSES], departure(x[:, 0], settings.bend))
    risks = np.array([(guesses - world.regression(x)) ** 2 @ masses for world in worlds]) + NOISE**2
    floor = NOISE**2 + settings.bend**2 * settings.outside**5 / 5
    return Result(worlds, sample, line, tuple(risks[:, 0].tolist()), risks[:, 1:], floor)


def _worlds_chart(settings: Truths, result: Result) -> Chart:
    frame, sample = result.worlds[0], result.sample
    alt = "Two true curves that coincide over the source points and part beyond them, and a guess."
    chart = Chart("Same data, two truths", Axis("x", frame.x_range), Axis("y", frame.y_range), alt=alt)
    shade_uncovered(chart, frame, "no source data" if settings.outside >= 0.5 else "")
    x, y = sample.x_source[:MAX_MARKERS], sample.y_source[:MAX_MARKERS]
    chart.points(x, y, Role.SOURCE, "Source", opacity=0.4)
    rug = np.full(len(sample.x_target), frame.y_range[0] + 0.15)
    chart.points(sample.x_target, rug, Role.TARGET, "Target x", opacity=0.85)
    grid = x_grid(frame, 85)
    for world, (name, role) in zip(result.worlds, WORLDS, strict=True):
        chart.line(grid, world.regression(grid), role, name)
    guess = result.line.predict(grid) + settings.guess * departure(grid, settings.bend)
    return chart.line(grid, guess, Role.ESTIMATE, "Your guess", width=3.5)


def _risk_chart(settings: Truths, result: Result) -> Chart:
    across = Axis("your guess", (-1.08, 1.08), ticks={-1: "as B", 0: "straight on", 1: "as A"})
    alt = "Target risk under each truth against the guess. The higher of the two is never below a floor."
    up = Axis("target risk", (0, 0.3 + 0.5 * settings.bend**2))
    chart = Chart("No guess is safe under both", across, up, alt=alt)
    for curve, risk, (name, role) in zip(result.curves, result.risks, WORLDS, strict=True):
        chart.line(GUESSES, curve, role, f"If {name[-1]} is true")
        chart.points(settings.guess, risk, role, size=12, opacity=1, symbol="circle", pin=True)
    chart.line([-1.08, 1.08], [result.floor] * 2, Role.TRUTH, "Floor for the worse")
    return chart.vline(settings.guess, Role.ESTIMATE)


def present(settings: Truths, result: Result) -> Display:
    readouts = [
        Readout(f"Risk if {name[-1]}", risk, f"Target risk of your guess if {name[-1]} is the truth.", role)
        for risk, (name, role) in zip(result.risks, WORLDS, strict=True)
    ]
    readouts += [
        Readout("Floor", result.floor, "No method can have both risks below this.", Role.TRUTH),
        Readout("Noise alone", NOISE**2, "The risk of someone who is told which truth holds."),
    ]
    worse = number(max(result.risks))
    if settings.outside == 0 or settings.bend == 0:
        sentence = (
            f"The two truths agree all over the target, so the risk is **{worse}** under both, and more "
            f"source data takes it towards the noise level of {NOISE**2:g}."
        )
    else:
        sentence = (
            f"The data cannot tell A from B, and {settings.outside:.0%} of the target is where they differ. "
            f"Your guess risks **{worse}** under the worse one; **no method** can bring that below "
            f"**{number(result.floor)}**."
        )
    return Display([_worlds_chart(settings, result), _risk_chart(settings, result)], readouts, sentence)


def script(settings: Truths) -> str:
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core.learners import PolynomialRidge
        from lecture_core.scenarios import Scenario, Uniform

        u, c, guess, noise = {settings.outside}, {settings.bend}, {settings.guess}, {NOISE}
        source, target = (Uniform(0, 1),), (Uniform(u, u + 1),)


        def bend(x):
            return c * np.maximum(x[..., 0] - 1, 0) ** 2


        for name, sign in {{"A": 1, "B": -1}}.items():  # both draw the same source data
            world = Scenario(source, target, lambda x: x[..., 0] / 2 + sign * bend(x), noise)
            sample = world.draw(n_source={settings.n_source}, seed={settings.seed})
            line = PolynomialRidge().fit(sample.x_source, sample.y_source)
            risk = world.risk(lambda x: line.predict(x) + guess * bend(x))
            print(f"Risk if {{name}}: {{risk:.4g}}")

        print(f"Floor: {{noise**2 + c**2 * u**5 / 5:.4g}}")
        print(f"Noise alone: {{noise**2:.4g}}")
        """
    )


VIEW = View("truths", "Two truths", Truths, ("outside", "guess", "bend", "n_source"), run, present, script)
