"""Covariate, label and concept shift from one source, each weighted by its true ratio of x."""

import math
from dataclasses import dataclass, replace

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import add_densities, x_grid
from lecture_core.learners import PolynomialRidge
from lecture_core.scenarios import Normal, Scenario
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, random_seed, slider

SOURCE = Normal(1, 0.7)
POINTS_SHOWN = 60


@dataclass(frozen=True)
class Kinds(Settings):
    strength: float = slider(
        "Strength of the shift $t$",
        0.0,
        4.0,
        step=0.1,
        default=3.0,
        help="At 0 all three targets equal the source.",
    )
    noise: float = slider(
        r"Noise $\sigma$",
        0.0,
        0.6,
        step=0.05,
        default=0.4,
        help="The standard deviation of $y$ about its curve. It sets how far label shift lifts the curve.",
    )
    degree: int = slider(
        "Degree of the fit",
        1,
        2,
        step=1,
        default=1,
        help="1 is a straight line. The true curve has degree 2.",
    )
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Outcome:
    """``taught`` has the source's curve and ``tested`` the target's. They share both laws of x."""

    taught: Scenario
    tested: Scenario
    lift: float
    unweighted: PolynomialRidge
    weighted: PolynomialRidge

    def excess(self, model: PolynomialRidge) -> float:
        # Rounded, so that an exact repair reads 0 and not 10⁻¹⁷.
        return abs(round(self.tested.risk(model) - self.tested.risk(self.tested.best_fit(model)), 12))


def tilted(strength: float) -> Normal:
    """The law proportional to f⁽¹⁾(x) exp(t(1 − x²)), which is normal again."""
    precision = SOURCE.sd**-2 + 2 * strength
    return Normal(SOURCE.mean / SOURCE.sd**2 / precision, precision**-0.5)


def _outcome(settings: Kinds, target: Normal, lift: float) -> Outcome:
    taught = Scenario(
        (SOURCE,), (target,), lambda x: 1 - x[..., 0] ** 2, settings.noise, (-0.9, 2.2), y_range=(-3, 3.2)
    )
    tested = replace(taught, mean_function=lambda x: taught.mean_function(x) + lift)
    x, masses = taught.quadrature("source")
    unweighted, weighted = (
        PolynomialRidge(settings.degree).fit(x, taught.regression(x), weights)
        for weights in (masses, masses * taught.ratio(x))
    )
    return Outcome(taught, tested, lift, unweighted, weighted)


def run(settings: Kinds) -> dict[str, Outcome]:
    strength = settings.strength
    return {
        "Covariate": _outcome(settings, tilted(strength), lift=0),
        "Label": _outcome(settings, tilted(strength), lift=strength * settings.noise**2),
        "Concept": _outcome(settings, SOURCE, lift=strength / 4),
    }


def _chart(kind: str, outcome: Outcome, seed: int) -> Chart:
    taught, tested = outcome.taught, outcome.tested
    alt = f"{kind} shift: source and target points, the target's curve, and fits with and without weights."
    chart = Chart(f"{kind} shift", Axis("x", taught.x_range), Axis("y", taught.y_range), alt=alt)
    add_densities(chart, taught, height=1.2, floor=taught.y_range[0])
    for density in chart.traces:
        # The points explain these two colours, and a narrow chart has no room for more legend.
        density["showlegend"] = False
    source, target = (scenario.draw(POINTS_SHOWN, POINTS_SHOWN, seed) for scenario in (taught, tested))
    chart.points(source.x_source, source.y_source, Role.SOURCE, "Source", opacity=0.45)
    chart.points(target.x_target, target.y_target, Role.TARGET, "Target", size=5, opacity=0.85)
    grid = x_grid(taught, 41)
    chart.line(grid, tested.regression(grid), Role.TRUTH, "Target's curve", width=2)
    chart.line(grid, outcome.unweighted.predict(grid), Role.UNWEIGHTED, "No weights")
    return chart.line(grid, outcome.weighted.predict(grid), Role.TRUE_WEIGHTS, "Weights on x")


def _change(before: float, after: float) -> str:
    if math.isclose(before, after, rel_tol=0.005, abs_tol=1e-9):
        return f"leave it at **{number(after)}**"
    if after == 0:
        return "**remove** it"
    return f"{'cut' if after < before else '**raise**'} it to **{number(after)}**"


def present(settings: Kinds, result: dict[str, Outcome]) -> Display:
    readouts, changes = [], []
    for kind, outcome in result.items():
        before, after = outcome.excess(outcome.unweighted), outcome.excess(outcome.weighted)
        meaning = f"Excess risk under {kind.lower()} shift, with unlimited source data and"
        readouts += [
            Readout(f"{kind}, plain", before, f"{meaning} no weights.", Role.UNWEIGHTED),
            Readout(f"{kind}, weighted", after, f"{meaning} the true ratio of x.", Role.TRUE_WEIGHTS),
        ]
        changes.append(f"{_change(before, after)} under {kind.lower()} shift")
    sentence = "The numbers are excess risk. Perfect weights on x {}, {}, and {}.".format(*changes)
    if settings.strength == 0:
        sentence = "Nothing has shifted: every weight is 1, and with unlimited data no fit has excess risk."
    return Display(
        [_chart(kind, outcome, settings.seed) for kind, outcome in result.items()], readouts, sentence
    )


def script(settings: Kinds) -> str:
    return scripts.script(
        f"""
        from lecture_core.learners import PolynomialRidge
        from lecture_core.scenarios import Normal, Scenario

        t, noise, learner = {settings.strength}, {settings.noise}, PolynomialRidge(degree={settings.degree})
        source = Normal(1, 0.7)
        precision = 1 / 0.7**2 + 2 * t
        tilted = Normal(1 / 0.7**2 / precision, precision**-0.5)
        kinds = {{  # the target's law of x, and how far its curve is lifted
            "Covariate": (tilted, 0),
            "Label": (tilted, t * noise**2),
            "Concept": (source, t / 4),
        }}

        for kind, (law, lift) in kinds.items():
            world = Scenario((source,), (law,), lambda x: 1 - x[..., 0] ** 2 + lift, noise)
            best = world.risk(world.best_fit(learner))
            x, masses = world.quadrature("source")  # unlimited source data
            for name, w in {{"plain": 1, "weighted": world.ratio(x)}}.items():
                learner.fit(x, 1 - x[:, 0] ** 2, masses * w)
                print(f"{{kind}}, {{name}}: {{abs(round(world.risk(learner) - best, 12)):.4g}}")
        """
    )


VIEW = View("kinds", "Three kinds of shift", Kinds, ("strength", "noise", "degree"), run, present, script)
