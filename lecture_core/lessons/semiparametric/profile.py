"""The saddle: the profile likelihood peaks in the slope, and is lowest in the multiplier."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import log_expit
from scipy.stats import chi2

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.learners import Logistic
from lecture_core.lessons.semiparametric.example import SEPARATED, SLOPES, Example, Pooled
from lecture_core.solvers.empirical_likelihood import Profile, profile
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import slider

MULTIPLIERS = np.linspace(0, 1, 81)
#: How far below its peak the profile likelihood is at the ends of a 95% interval.
DROP = float(chi2.ppf(0.95, 1)) / 2
_DOTS = SLOPES[::5]


@dataclass(frozen=True)
class Saddle(Example):
    offset: float = slider(
        r"Move the intercept $\alpha$",
        -0.4,
        0.4,
        step=0.02,
        default=0.0,
        help="How far the intercept is from the best one for this slope.",
    )


@dataclass(frozen=True, eq=False)
class Curves:
    """Log-likelihoods against the slope, each with its best intercept and measured from no shift."""

    empirical: Array
    logistic: Array
    logistic_slope: float | None


@dataclass(frozen=True, eq=False)
class Result:
    """``at`` is None where no masses meet the constraints. ``rise`` is l(θ, λ) − l(θ, n₀/n)."""

    curves: Curves
    at: Profile | None
    rise: Array


@lru_cache(maxsize=32)
def _curves(pooled: Pooled) -> Curves:
    signs, prior = 2 * pooled.labels - 1, np.log(pooled.share / (1 - pooled.share))
    logistic = np.array([log_expit(signs * (prior + pooled.best_tilt(slope))).sum() for slope in _DOTS])
    slope = None
    if pooled.fit:
        classifier = Logistic(ridge=1e-12).fit(pooled.x, pooled.labels)
        slope = float(np.diff(classifier.decision_function([0, 1]))[0])
    empirical = np.array([pooled.profile(slope).log_likelihood for slope in SLOPES])
    return Curves(empirical, logistic - log_expit(signs * prior).sum(), slope)


def run(settings: Saddle) -> Result:
    pooled = settings.pooled()
    log_ratios = pooled.best_tilt(settings.chosen_slope()) + settings.offset
    multipliers = np.r_[pooled.share, MULTIPLIERS][:, None]
    costs = np.log(1 - multipliers + multipliers * np.exp(log_ratios)).sum(axis=1)
    return Result(_curves(pooled), profile(log_ratios, pooled.labels), costs[0] - costs[1:])


def _slope_chart(settings: Saddle, result: Result) -> Chart:
    fit, curve, slopes = settings.pooled().fit, result.curves.empirical, np.array(SLOPES)
    peak = float(curve.max())
    chart = Chart(
        "Highest in the slope",
        Axis("slope β", (SLOPES[0] - 0.1, SLOPES[-1] + 0.1)),
        Axis("profile log-likelihood l", (-max(6, 0.4 * peak), peak + max(3, 0.2 * peak))),
        alt="The profile likelihood against the slope. Logistic regression's likelihood lies exactly on it.",
    )
    if fit and settings.spread == 1:  # under a wrong link there is no true slope to cover
        fine = np.linspace(SLOPES[0], SLOPES[-1], 1001)
        inside = fine[np.interp(fine, slopes, curve) > fit.log_likelihood_ - DROP]
        if len(inside):
            chart.shade(inside[0], inside[-1], Role.ESTIMATE, "95% interval")
    chart.line(slopes, curve, Role.ESTIMATE, "Empirical", width=3)
    chart.points(_DOTS, result.curves.logistic, Role.RIVAL, "Logistic", size=8, opacity=0.9)
    if settings.spread == 1:
        chart.points([settings.shift], chart.y.pin([-1e9]), Role.TRUTH, "True slope", size=12, opacity=1)
    height = chart.y.pin([result.at.log_likelihood if result.at else -np.inf])
    return _mark(chart, settings.chosen_slope(), height, "Your θ")


def _multiplier_chart(settings: Saddle, result: Result) -> Chart:
    pooled = settings.pooled()
    n = len(pooled.x)
    chart = Chart(
        "Lowest in the multiplier",
        Axis("multiplier λ", (0, 1)),
        Axis("l(θ, λ) − l(θ, n₀/n)", (-0.08 * n, 0.16 * n)),
        alt="For the chosen ratio, the likelihood against the Lagrange multiplier. It curves upwards.",
    ).vline(pooled.share, Role.TRUTH, "n₀/n")
    chart.line(MULTIPLIERS, result.rise, Role.ESTIMATE, "At your θ", width=3)
    if result.at and 0 <= result.at.multiplier <= 1:
        height = chart.y.pin(np.interp(result.at.multiplier, MULTIPLIERS, result.rise))
        _mark(chart, result.at.multiplier, height, "Masses sum to 1, as do p·g")
    return chart


def _mark(chart: Chart, x: float, y: Array, name: str) -> Chart:
    return chart.points([x], y, Role.ESTIMATE, name, size=17, opacity=1, symbol="circle-open")


def _sentence(settings: Saddle, at: Profile | None) -> str:
    pooled = settings.pooled()
    if at is None:
        side = "above" if settings.offset > 0 else "below"
        return (
            f"This ratio is {side} 1 at every point. No masses can make it average 1, so its likelihood is 0."
        )
    if settings.offset == 0 and settings.chosen_slope() == 0:
        return "With no tilt the ratio is 1 everywhere. Equal masses meet the constraint, whatever λ is."
    multiplier = f"λ is **{number(at.multiplier)}**, " + (
        f"against n₀/n = {number(pooled.share)}" if settings.offset else "exactly n₀/n"
    )
    if pooled.fit is None:
        return f"The log-likelihood is **{number(at.log_likelihood)}**, and {multiplier}."
    below = pooled.fit.log_likelihood_ - at.log_likelihood
    if below < 1e-8:
        return f"This is the saddle: the peak on the left, the valley on the right. Here {multiplier}."
    return f"The log-likelihood is **{number(below, 2)}** below its peak, and {multiplier}."


def present(settings: Saddle, result: Result) -> Display:
    fit, at, logistic = settings.pooled().fit, result.at, result.curves.logistic_slope
    readouts = [
        Readout("Log-likelihood", round(at.log_likelihood, 9) if at else "−∞", "l at your θ, from no shift."),
        Readout("Multiplier λ", at.multiplier if at else "no solution", "It makes the ratio average 1."),
        Readout(
            "Likeliest slope",
            float(fit.coefficients_[1]) if fit else "no maximum",
            "Where the profile likelihood peaks.",
            Role.ESTIMATE,
        ),
        Readout(
            "Logistic slope",
            "no maximum" if logistic is None else logistic,
            "From a logistic regression that tells target points from source points.",
            Role.RIVAL,
        ),
        Readout(
            "Standard error",
            float(fit.standard_errors_[1]) if fit else "no maximum",
            "Of the slope, from the curvature at the peak: a sharper peak gives a smaller one.",
        ),
    ]
    charts = [_slope_chart(settings, result), _multiplier_chart(settings, result)]
    return Display(
        charts, readouts, _sentence(settings, at), [] if fit else [SEPARATED], tuned=settings.tuned()
    )


def script(settings: Saddle) -> str:
    at_theta = f"""
        try:
            at = fit.profile([alpha + {settings.offset}, beta])
            print(f"Log-likelihood: {{at.log_likelihood:.4g}}, multiplier: {{at.multiplier:.4g}}")
        except ValueError as refusal:
            print(refusal)
        """
    at_peak = """
        logistic = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-8)
        print(f"Logistic slope: {logistic.fit(x[:, None], is_target).coef_[0, 0]:.4g}")
        print(f"Likeliest slope: {fit.coefficients_[1]:.4g}")
        print(f"Standard error: {fit.standard_errors_[1]:.4g}")
        """
    if settings.pooled().fit is None:
        return settings.script(at_theta)
    return settings.script(at_theta, at_peak, imports="from sklearn.linear_model import LogisticRegression")


_SHOWN = ("slope", "offset", "n_target", "shift")
VIEW = View("profile", "Profile likelihood", Saddle, _SHOWN, run, present, script)
