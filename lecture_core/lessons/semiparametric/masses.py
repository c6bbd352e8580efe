"""The two laws that empirical likelihood fits: a mass on every pooled point, and its tilt."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.chart import numbers
from lecture_core.checks import Array
from lecture_core.lessons.semiparametric.example import SEPARATED, Example
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View

_X = Axis("x", (-3.5, 5.0))


@dataclass(frozen=True, eq=False)
class Laws:
    """Masses on the pooled points, which are sorted."""

    x: Array
    is_target: Array
    source: Array
    target: Array
    log_likelihood: float

    def sides(self) -> list[tuple[str, Role, Array, Array]]:
        """For each law: its name, its colour, its fitted masses, and its own sample's equal masses."""
        is_source = 1 - self.is_target
        return [
            ("Source", Role.SOURCE, self.source, is_source / is_source.sum()),
            ("Target", Role.TARGET, self.target, self.is_target / self.is_target.sum()),
        ]

    @property
    def gap(self) -> float:
        return max(float(np.abs(np.cumsum(fitted - own)).max()) for _, _, fitted, own in self.sides())


def run(settings: Example) -> Laws:
    pooled = settings.pooled()
    at, order = pooled.profile(settings.chosen_slope()), np.argsort(pooled.x)
    source, target = at.masses[order], (at.masses * at.ratios)[order]
    return Laws(pooled.x[order], pooled.labels[order], source, target, round(at.log_likelihood, 9))


def _mass_chart(settings: Example, laws: Laws) -> Chart:
    # No source mass can pass 1/n₁, and no target mass 1/n₀.
    n, low, high = len(laws.x), -1 / settings.n_source, 1 / settings.n_target
    ticks = {low: f"1/{settings.n_source}", 0.0: "0", high: f"1/{settings.n_target}"}
    margin = 0.12 * (high - low)
    chart = Chart(
        "A mass on every point of both samples",
        _X,
        Axis("mass", (low - margin, high + margin), ticks=ticks),
        alt="Stems at the pooled points: the target law's masses point up, and the source law's down.",
    )
    for role, heights in ((Role.TARGET, laws.target), (Role.SOURCE, -laws.source)):
        stems = {
            "x": [end for x in numbers(laws.x) for end in (x, x, None)],
            "y": [end for height in numbers(heights) for end in (0, height, None)],
        }
        look = {"color": role.colour(0.85 if n < 150 else 0.45), "width": 1.5 if n < 150 else 1}
        chart.add({"type": "scatter", "mode": "lines", "line": look} | stems)
    for name, role, _, own in laws.sides():
        chart.points(laws.x[own > 0], 0 * own[own > 0], role, f"{name} point", size=7, opacity=0.9)
    chart.label(-3.4, high + margin / 2, "target law: p·g", Role.TARGET, xanchor="left")
    return chart.label(4.9, low - margin / 2, "source law: p", Role.SOURCE, xanchor="right")


def _cumulative_chart(laws: Laws) -> Chart:
    chart = Chart(
        "Do the fitted laws match the samples?",
        _X,
        Axis("mass up to x", (-0.03, 1.03)),
        alt="The distribution functions of the two fitted laws, each beside that of its own sample.",
    )
    for name, role, fitted, own in laws.sides():
        for label, masses, width, dash in (("sample", own, 1.5, "dot"), ("fit", fitted, 3, "solid")):
            x, below = np.r_[-9, laws.x[masses > 0], 12], np.r_[0, np.cumsum(masses[masses > 0]), 1]
            chart.line(x, below, role, f"{name} {label}", width=width, dash=dash)
            chart.traces[-1]["line"]["shape"] = "hv"
    return chart


def present(settings: Example, laws: Laws) -> Display:
    fit, slope = settings.pooled().fit, settings.chosen_slope()
    readouts = [
        Readout("Log-likelihood", laws.log_likelihood, "The profile likelihood l, measured from no shift."),
        Readout(
            "Likeliest slope",
            float(fit.coefficients_[1]) if fit else "no maximum",
            "The slope with the greatest likelihood.",
            Role.ESTIMATE,
        ),
        Readout("Target law's mean", float(laws.target @ laws.x), "Σ p·g·x, over all points.", Role.TARGET),
        Readout(
            "Target sample's mean",
            float(laws.x[laws.is_target == 1].mean()),
            "The plain average.",
            Role.TARGET,
        ),
        Readout(
            "Largest gap", laws.gap, "The greatest vertical distance from a solid curve to its dotted one."
        ),
    ]
    if slope == 0:
        start = f"With no tilt both laws put 1/{len(laws.x)} on every point"
    elif fit and abs(slope - fit.coefficients_[1]) < 1e-9:
        start = f"At the likeliest slope, **{number(slope)}**, each law has its own sample's mean"
    else:
        towards = "right" if slope > 0 else "left"
        start = f"A slope of **{number(slope)}** moves the target's mass to the {towards}"
    sentence = f"{start}. The curves miss the samples by up to **{number(laws.gap, 2)}**."
    charts = [_mass_chart(settings, laws), _cumulative_chart(laws)]
    return Display(charts, readouts, sentence, [] if fit else [SEPARATED], tuned=settings.tuned())


def script(settings: Example) -> str:
    return settings.script(
        """
        at = fit.profile([alpha, beta])
        source_law, target_law = at.masses, at.masses * at.ratios
        misses = np.array([source_law - ~is_target / n1, target_law - is_target / n0])
        print(f"Log-likelihood: {at.log_likelihood:.4g}")
        print(f"Target law's mean: {target_law @ x:.4g}")
        print(f"Target sample's mean: {x[is_target].mean():.4g}")
        print(f"Largest gap: {np.abs(misses[:, np.argsort(x)].cumsum(axis=1)).max():.4g}")
        """,
        'print(f"Likeliest slope: {fit.coefficients_[1]:.4g}")' if settings.pooled().fit else "",
    )


VIEW = View("masses", "Point masses", Example, ("slope", "shift", "spread", "n_target"), run, present, script)
