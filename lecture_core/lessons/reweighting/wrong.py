"""The price of wrong weights: the lecture's bound, term by term, as the weights are corrupted."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart
from lecture_core.lessons.reweighting.bound import DRAWS, Terms, bound_terms
from lecture_core.scenarios import shimodaira
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, choice, random_seed, stops

LEVELS = (*(step / 20 for step in range(10)), *(step / 4 for step in range(2, 17)))


@dataclass(frozen=True)
class Corruption(Settings):
    corruption: float = stops(
        "Corruption $a$",
        LEVELS,
        default=0.25,
        help="Each true weight is multiplied by $e^{au}$, then all are rescaled.",
    )
    error: str = choice(
        "Kind of error",
        {"tilt": "Tilt to the right", "noise": "Random noise"},
        default="tilt",
        help="A tilt takes $u = 2x - 1$. Noise draws a standard normal $u$ for each point.",
    )
    ceiling: float = stops(
        "Loss ceiling $C$", (0.25, 0.5, 1.0, 2.0, 4.0), default=1.0, help="The squared error is cut off here."
    )
    n_source: int = source_size()
    seed: int = random_seed()


def run(settings: Corruption) -> Terms:
    levels = tuple(sorted({*LEVELS, settings.corruption}))  # a link may ask for a level between the stops
    return bound_terms(levels, settings.error == "tilt", settings.ceiling, settings.n_source, settings.seed)


def _bound_chart(settings: Corruption, result: Terms, column: int) -> Chart:
    alt = "The three terms of the bound stacked against the corruption, and the risk of the chosen line."
    floor, levels = 0.05, result.levels
    up = Axis("target risk (log scale)", (floor, 6 * settings.ceiling), log=True)
    chart = Chart("The bound, term by term", Axis("corruption a", (-0.08, 4.08)), up, alt=alt)
    sampling, bound = result.oracle + result.uniform[0], result.bound[0]
    chart.band(levels, floor, result.oracle, Role.TRUTH, "Oracle", opacity=0.25)
    chart.band(levels, result.oracle, sampling, Role.SECOND_RIVAL, "Sampling", opacity=0.25)
    chart.band(levels, sampling, bound, Role.RIVAL, "Weight error", opacity=0.15)
    chart.line(levels, bound, Role.RIVAL, "Bound")
    low, high = np.quantile(result.risk, [0.05, 0.95], axis=0)
    chart.band(levels, low, high, Role.ESTIMATE, "Risk, 90% of draws", opacity=0.25)
    chart.line(levels, result.risk[0], Role.ESTIMATE, "Risk", width=3.5)
    chart.points([settings.corruption], [bound[column]], Role.RIVAL, size=14, opacity=1)
    chart.points([settings.corruption], [result.risk[0, column]], Role.ESTIMATE, size=14, opacity=1)
    return chart.hline(settings.ceiling, Role.DANGER, "ceiling C")


def present(settings: Corruption, result: Terms) -> Display:
    column = result.levels.index(settings.corruption)
    risk, bound = result.risk[0, column], result.bound[0, column]
    held = int((result.risk <= result.bound)[:, column].sum())
    weights = ratio_chart(shimodaira(), result.sample, result.weights[column], name="Wrong weights")
    weights.title = "True and corrupted weights"
    sentence = (
        f"The chosen line has risk **{number(risk)}**, where {number(result.oracle)} is possible. "
        f"The bound promises at most **{number(bound)}**"
    )
    sentence += ", which says nothing: no loss passes the ceiling." if bound >= settings.ceiling else "."
    readouts = [
        Readout("Oracle", result.oracle, "The lowest target risk among the lines.", Role.TRUTH),
        Readout(
            "Sampling",
            result.uniform[0],
            "Uniform convergence: twice the largest gap between a line's truly weighted loss and its risk.",
            Role.SECOND_RIVAL,
        ),
        Readout("Weight error", result.weight_cost[0, column], "2C times the mean of |ŵ − w|.", Role.RIVAL),
        Readout("Bound", bound, "The sum of the three terms."),
        Readout("Risk", risk, "The target risk of the line that the wrong weights choose.", Role.ESTIMATE),
        Readout(
            "Bound held", f"{held} of {DRAWS}", "Draws in which the risk was within that draw's own bound."
        ),
    ]
    return Display([weights, _bound_chart(settings, result, column)], readouts, sentence)


def script(settings: Corruption) -> str:
    n, seed = settings.n_source, settings.seed
    noise = f"np.random.default_rng([{seed}, 2]).standard_normal(({n}, {DRAWS}))[:, 0]"
    return scripts.script(f"""
        import numpy as np
        from lecture_core import scenarios

        scenario, C = scenarios.shimodaira(), {settings.ceiling}
        batch = scenario.draw_many({DRAWS}, n_source={n}, n_target=1, seed={seed})
        x, y = batch.x_source[0, :, 0], batch.y_source[0]
        w = scenario.ratio(x)
        u = {"2 * x - 1" if settings.error == "tilt" else noise}
        wrong = w * np.exp({settings.corruption} * u)
        wrong *= w.mean() / wrong.mean()

        # Target risks, by quadrature over x and over the noise.
        x0, x_mass = scenario.target[0].quadrature(10)
        noise, noise_mass = scenarios.Normal(0, 0.3).quadrature(64)
        y0 = scenario.regression(x0) + noise[:, None]
        grid = np.linspace(-1, 1, 21)
        lines = [np.poly1d([slope, level]) for level in grid for slope in grid]
        risks = [noise_mass @ np.minimum((h(x0) - y0) ** 2, C) @ x_mass for h in lines]
        losses = np.array([np.minimum((h(x) - y) ** 2, C) for h in lines])

        oracle = min(risks)
        sampling = 2 * np.abs(losses @ w / len(x) - risks).max()
        error = 2 * C * np.abs(wrong - w).mean()
        print(f"Oracle: {{oracle:.4g}}, sampling: {{sampling:.4g}}")
        print(f"Weight error: {{error:.4g}}, bound: {{oracle + sampling + error:.4g}}")
        print(f"Risk: {{risks[np.argmin(losses @ wrong)]:.4g}}")
    """)


VIEW = View(
    "wrong",
    "Wrong weights",
    Corruption,
    ("corruption", "error", "n_source", "ceiling"),
    run,
    present,
    script,
    slow=True,
)
