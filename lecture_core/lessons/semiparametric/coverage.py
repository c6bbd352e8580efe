"""Over many draws: are the estimates normal, and do the 95% intervals cover the truth?"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.stats import norm

from lecture_core import scenarios
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.semiparametric.example import shift_slider
from lecture_core.progress import track
from lecture_core.solvers.empirical_likelihood import maximise
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import count_stops
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, random_seed, stops

_Z = 1.96
_EDGES = np.linspace(-4, 4, 21)
_INTERVALS_DRAWN = 40


@dataclass(frozen=True)
class Coverage(Settings):
    size: int = stops(
        "Points a side $n$", count_stops(10, 1000), default=100, help="The size of each sample."
    )
    coefficient: str = choice(
        "Coefficient",
        {"intercept": "Intercept α", "slope": "Slope β"},
        default="intercept",
        help=r"The true ratio is $e^{\alpha + \beta x}$, with $\alpha = -\delta^2/2$ and $\beta = \delta$.",
    )
    shift: float = shift_slider()
    draws: int = stops("Draws", (100, 200, 400, 800), default=400, help="Independent pairs of samples.")
    seed: int = random_seed()

    @property
    def column(self) -> int:
        return int(self.coefficient == "slope")


@dataclass(frozen=True, eq=False)
class Estimates:
    """For each draw with a maximum: the estimate less the truth, and two standard errors for it."""

    misses: Array
    qin: Array
    logistic: Array

    def coverage(self, standard_errors: Array) -> float:
        return float(np.mean(np.abs(self.misses) <= _Z * standard_errors))


@lru_cache(maxsize=32)
def _study(size: int, shift: float, draws: int, seed: int) -> tuple[Array, Array]:
    """Estimates of (α, β), and logistic regression's variances for them."""
    batch, labels = (
        scenarios.one_shifted(1, shift).draw_many(draws, size, size, seed),
        np.repeat([0.0, 1.0], size),
    )
    fits = []
    for sample in track(batch, "Fitting each draw"):
        source, target = sample.x_source, sample.x_target
        if source.max() > target.min() and target.max() > source.min():
            design = np.c_[np.ones(2 * size), np.r_[source, target]]
            fits.append(maximise("exponential", design, labels, np.zeros(2)))
    covariances = np.linalg.inv([fit.curvature for fit in fits]).astype(float)
    return np.array([fit.coefficients for fit in fits]), covariances.diagonal(axis1=1, axis2=2)


def run(settings: Coverage) -> Estimates:
    estimates, variances = _study(settings.size, settings.shift, settings.draws, settings.seed)
    misses = estimates - [-(settings.shift**2) / 2, settings.shift]
    corrected = (variances - [2 / settings.size, 0]).clip(1e-18)
    return Estimates(*(values[:, settings.column] for values in (misses, corrected**0.5, variances**0.5)))


def _histogram(settings: Coverage, result: Estimates) -> Chart:
    chart = Chart(
        "Is the error standard normal?",
        Axis("(estimate − truth) / standard error", (-4.1, 4.1)),
        Axis("share of draws", (0, 0.4), format=".0%"),
        alt="A histogram of the estimate's error in units of its standard error, beside the normal curve.",
    )
    if settings.coefficient == "intercept":
        chart.histogram(result.misses / result.logistic, _EDGES, Role.RIVAL, "Logistic")
    chart.histogram(result.misses / result.qin, _EDGES, Role.ESTIMATE, "Qin")
    z = np.linspace(-4, 4, 81)
    return chart.line(z, norm.pdf(z) * (_EDGES[1] - _EDGES[0]), Role.TRUTH, "N(0, 1)", width=3)


def _intervals(settings: Coverage, result: Estimates) -> Chart:
    misses, qin, logistic = (
        values[:_INTERVALS_DRAWN] for values in (result.misses, result.qin, result.logistic)
    )
    draws, missed = np.arange(1, len(misses) + 1), np.abs(misses) > _Z * qin
    chart = Chart(
        f"The first {len(misses)} intervals",
        Axis("draw", (0, _INTERVALS_DRAWN + 1)),
        Axis("estimate − truth", (-1.5, 1.5) if settings.column else (-1.0, 1.0)),
        alt="A 95% interval for each draw, around the true value. Those that miss it have a cross.",
    ).hline(0, Role.TRUTH)
    if settings.coefficient == "intercept":
        chart.points(draws, misses, Role.RIVAL, "Logistic", size=5, error=_Z * logistic)
    for role, name, own in ((Role.ESTIMATE, "Qin, covers", ~missed), (Role.DANGER, "Qin, misses", missed)):
        if own.any():
            chart.points(draws[own], misses[own], role, name, size=7, opacity=1, pin=True)
            chart.points(draws[own], misses[own], role, name, size=1, error=_Z * qin[own])
            chart.traces[-1]["error_y"] |= {"thickness": 3, "width": 0}
    return chart


def present(settings: Coverage, result: Estimates) -> Display:
    qin, logistic = result.coverage(result.qin), result.coverage(result.logistic)
    count = len(result.misses)
    share = "The share of draws whose estimate is within 1.96 standard errors of the truth."
    readouts = [
        Readout("Coverage, Qin", qin, share, Role.ESTIMATE, percent=True),
        Readout("Coverage, logistic", logistic, share, Role.RIVAL, percent=True),
        Readout("Actual sd", float(result.misses.std()), "The standard deviation of the estimates."),
        Readout("Std. error, Qin", float(np.median(result.qin)), "The median over draws.", Role.ESTIMATE),
        Readout(
            "Std. error, logistic", float(np.median(result.logistic)), "The median over draws.", Role.RIVAL
        ),
    ]
    rival = (
        "logistic regression's are the same"
        if settings.column
        else f"logistic regression's in **{logistic:.1%}**"
    )
    sentence = (
        f"Qin's 95% intervals cover the true {settings.coefficient} in **{qin:.1%}** of {count:,} draws; "
        f"{rival}. Allow ±{200 * np.sqrt(0.95 * 0.05 / count):.1f} points for luck."
    )
    warnings = []
    if count < settings.draws:
        warnings.append(
            f"Left out: {settings.draws - count} of the draws. Their samples separate, so the likelihood "
            "had no maximum."
        )
    if settings.coefficient == "intercept" and settings.shift**2 * settings.size < 16:
        warnings.append(
            "The shift is too small for this n. With no shift, the intercept's limiting variance is 0 "
            "and its estimate is not normal."
        )
    return Display([_histogram(settings, result), _intervals(settings, result)], readouts, sentence, warnings)


def script(settings: Coverage) -> str:
    truth, logistic = (
        ("shift", "qin") if settings.column else ("-shift**2 / 2", "np.sqrt(qin**2 + 1 / n + 1 / n)")
    )
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import scenarios
        from lecture_core.ratio import SemiParametric

        n, shift = {settings.size}, {settings.shift}
        fit, rows = SemiParametric(degree=1, penalty=0), []
        for sample in scenarios.one_shifted(1, shift).draw_many({settings.draws}, n, n, seed={settings.seed}):
            try:
                fit.fit(source=sample.x_source, target=sample.x_target)
            except ValueError:  # the samples are separated
                continue
            rows.append((fit.coefficients_[{settings.column}], fit.standard_errors_[{settings.column}]))

        estimates, qin = np.transpose(rows)
        truth, logistic = {truth}, {logistic}
        print(f"Actual sd: {{estimates.std():.4g}}")
        for name, error in (("Qin", qin), ("logistic", logistic)):
            coverage = np.mean(np.abs(estimates - truth) <= 1.96 * error)
            print(f"{{name}}: coverage {{coverage:.4g}}, standard error {{np.median(error):.4g}}")
        """
    )


_SHOWN = ("size", "coefficient", "shift", "draws")
VIEW = View("coverage", "Standard errors", Coverage, _SHOWN, run, present, script, slow=True)
