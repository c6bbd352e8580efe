"""Every trial function gives a lower bound on an f-divergence, and the ratio gives the best one."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import add_densities, x_grid
from lecture_core.checks import Array
from lecture_core.lessons.kullback_leibler.shared import Overlapping
from lecture_core.scenarios import Scenario
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings
from lecture_core.teaching.settings import choice, slider

POWERS = np.linspace(0, 2.5, 51)
_NAMES = {"kl": "KL", "chi2": "χ²/2"}
_DIGITS = 6  # quadrature is good to this many places, so a tight bound shows a gap of 0


@dataclass(frozen=True)
class Variational(Overlapping):
    power: float = slider(
        "Shape $t$",
        0.0,
        2.5,
        step=0.05,
        default=0.4,
        help="The trial function is proportional to $w^t$: flat at 0, the ratio's own shape at 1.",
    )
    scale: float = slider(
        "Scale $c$", 0.3, 2.0, step=0.05, default=1.0, help="The trial function's mean under the source."
    )
    divergence: str = choice(
        "Divergence",
        {"kl": "Kullback–Leibler", "chi2": "Half of χ² (least squares)"},
        default="kl",
        help="Each convex $f$ gives a divergence, a bound, and a method of estimating the ratio.",
    )


class Side(NamedTuple):
    """The true ratio at some points, and the masses that average over them."""

    ratio: Array
    masses: Array


class Bounds(NamedTuple):
    """Each has one value for each of ``POWERS``, and a last one for the chosen power."""

    exact: Array
    sampled: Array
    normalisers: Array


@lru_cache(maxsize=16)
def _sides(settings: SampleSettings) -> list[Side]:
    """The source and the target: first as laws, then as samples."""
    scenario, sample = settings.build_scenario(), settings.draw()
    rules = [scenario.quadrature("source"), scenario.quadrature("target")]
    rules += [(x, np.full(len(x), 1 / len(x))) for x in (sample.x_source, sample.x_target)]
    return [Side(scenario.ratio(points), masses) for points, masses in rules]


def run(settings: Variational) -> Bounds:
    sides, powers = _sides(settings.sample_only()), np.append(POWERS, settings.power)[:, None]
    normalisers = sides[0].ratio ** powers @ sides[0].masses

    def bound(source: Side, target: Side) -> Array:
        h1, h0 = (settings.scale * side.ratio**powers / normalisers[:, None] for side in (source, target))
        if settings.divergence == "kl":
            return np.log(h0) @ target.masses - h1 @ source.masses + 1
        return h0 @ target.masses - h1**2 @ source.masses / 2 - 1 / 2

    return Bounds(bound(*sides[:2]), bound(*sides[2:]), normalisers)


def _trial_chart(scenario: Scenario, factor: float, power: float) -> Chart:
    grid, top = x_grid(scenario), 1.25 * scenario.ratio_range[1]
    alt = "The trial function and the true ratio against x, over the shapes of the two laws."
    chart = Chart("A trial function", Axis("x", scenario.x_range), Axis("h(x)", (-0.04 * top, top)), alt=alt)
    add_densities(chart, scenario, height=0.4 * top)
    chart.line(grid, factor * scenario.ratio(grid) ** power, Role.ESTIMATE, "Trial h", width=3.5)
    return chart.line(grid, scenario.ratio(grid), Role.TRUE_WEIGHTS, "True ratio")


def _bound_chart(settings: Variational, bounds: Bounds, truth: float) -> Chart:
    name = _NAMES[settings.divergence]
    alt = f"The bound against the trial function's shape, for the laws and for the samples, and the {name}."
    vertical = Axis(f"lower bound on {name}", (truth - 1.3, truth + 0.4))
    chart = Chart("The bound it gives", Axis("shape t", (-0.05, 2.55)), vertical, alt=alt)
    chart.line((-0.05, 2.55), (truth, truth), Role.TRUTH, f"True {name}", width=2)
    chart.line(POWERS, bounds.sampled[:-1], Role.ESTIMATE, "From the samples", width=2)
    chart.line(POWERS, bounds.exact[:-1], Role.RIVAL, "Exact bound", width=3.5)
    here = [settings.power], bounds.exact[-1:]
    return chart.points(*here, Role.RIVAL, size=14, opacity=1, symbol="circle", pin=True)


def present(settings: Variational, bounds: Bounds) -> Display:
    scenario, name = settings.build_scenario(), _NAMES[settings.divergence]
    exact = scenario.kl_divergence if settings.divergence == "kl" else (scenario.ratio_second_moment - 1) / 2
    truth, bound, sampled, gap = (
        round(float(value), _DIGITS)
        for value in (exact, bounds.exact[-1], bounds.sampled[-1], exact - bounds.exact[-1])
    )
    charts = [
        _trial_chart(scenario, settings.scale / bounds.normalisers[-1], settings.power),
        _bound_chart(settings, bounds, truth),
    ]
    readouts = [
        Readout(f"True {name}", truth, "The divergence of the target from the source.", Role.TRUTH),
        Readout("Exact bound", bound, "From this trial function and the two laws.", Role.RIVAL),
        Readout("Gap", gap, "The divergence less the bound. It is never negative."),
        Readout(
            "From the samples",
            sampled,
            "The bound with sample means. Luck can lift it too high.",
            Role.ESTIMATE,
        ),
    ]
    outcome = (
        f"This trial function gives **{number(bound)}** and falls **{number(gap, 2)}** short "
        f"of the true {name}"
        if gap > 0
        else f"The trial function is the ratio, and the bound meets the true {name} at **{number(truth)}**"
    )
    luck = ", more than the truth: they give an estimate, not a bound" if sampled > truth else ""
    return Display(charts, readouts, f"{outcome}. The samples give {number(sampled)}{luck}.")


def script(settings: Variational) -> str:
    truth, bound = {
        "kl": ("scenario.kl_divergence", "p0 @ np.log(h(x0)) - p1 @ h(x1) + 1"),
        "chi2": ("(scenario.ratio_second_moment - 1) / 2", "p0 @ h(x0) - p1 @ h(x1) ** 2 / 2 - 1 / 2"),
    }[settings.divergence]
    return scripts.script(
        "import numpy as np\n\nfrom lecture_core import scenarios",
        settings.sample_code(),
        f"""
        laws = scenario.quadrature("source"), scenario.quadrature("target")
        samples = [(x, np.ones(len(x)) / len(x)) for x in (sample.x_source, sample.x_target)]


        def h(x, t={settings.power}, c={settings.scale}):
            points, masses = laws[0]
            return c * scenario.ratio(x) ** t / (masses @ scenario.ratio(points) ** t)


        def bound(source, target):
            (x1, p1), (x0, p0) = source, target
            return {bound}


        truth = {truth}
        results = {{
            "Divergence": truth,
            "Exact bound": bound(*laws),
            "Gap": truth - bound(*laws),
            "From the samples": bound(*samples),
        }}
        for name, value in results.items():
            print(f"{{name}}: {{round(value, {_DIGITS}):.4g}}")
        """,
    )


_SHOWN = ("power", "scale", "divergence", "scenario")
VIEW = View("variational", "A lower bound", Variational, _SHOWN, run, present, script)
