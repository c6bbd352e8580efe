"""Nguyen, Wainwright and Jordan's estimator: its ratio, and its KL estimate against the true KL."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart, x_grid
from lecture_core.checks import Array
from lecture_core.lessons.kullback_leibler import shared
from lecture_core.ratio import NWJ
from lecture_core.scenarios import Scenario
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.method import fitted
from lecture_core.teaching.sample import SampleSettings, scenario_choice
from lecture_core.teaching.settings import stops
from lecture_core.teaching.standard import breakdowns
from lecture_core.weights import ratio_error

PENALTIES = (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_CENTRES = 40  # plenty on a line, and a whole path of fits stays quick


@dataclass(frozen=True)
class Penalised(shared.Overlapping):
    scenario: str = scenario_choice(
        "shimodaira", "two_bumps", "rough", "no_shift", "wide_target", "no_overlap"
    )
    penalty: float | None = stops(
        r"Penalty $\lambda$",
        PENALTIES,
        default=None,
        help=r"The price of a rough $\log h$. *Automatic* takes it from the pair of bandwidth and penalty "
        "that scores best on left-out points.",
    )
    bandwidth: float | None = shared.bandwidth_stops(log_stops(0.1, 5.0), None)


class Result(NamedTuple):
    """``path`` has a row for each of ``PENALTIES``: the KL estimate, and the exact bound of that fit."""

    fit: NWJ
    path: Array
    tuned: dict[str, float]


def exact_bound(scenario: Scenario, fit: NWJ) -> float:
    (x1, p1), (x0, p0) = scenario.quadrature("source"), scenario.quadrature("target")
    return float(p0 @ np.log(fit.ratio(x0).clip(1e-300)) - p1 @ fit.ratio(x1) + 1)


def _automatic(settings: Penalised) -> list[str]:
    return [name for name in ("bandwidth", "penalty") if getattr(settings, name) is None]


def run(settings: Penalised) -> Result:
    tuned = {
        name: getattr(fitted(settings.draw(), NWJ, n_centres=_CENTRES), f"{name}_")
        for name in _automatic(settings)
    }
    chosen = {"bandwidth": settings.bandwidth, "penalty": settings.penalty} | tuned
    fit = fitted(settings.draw(), NWJ, n_centres=_CENTRES, **chosen)
    return Result(fit, _path(settings.sample_only(), fit.bandwidth_), tuned)


@lru_cache(maxsize=32)
def _path(settings: SampleSettings, bandwidth: float) -> Array:
    scenario, sample = settings.build_scenario(), settings.draw()
    estimators = (NWJ(bandwidth=bandwidth, penalty=penalty, n_centres=_CENTRES) for penalty in PENALTIES)
    fits = (estimator.fit(source=sample.x_source, target=sample.x_target) for estimator in estimators)
    return np.array([(fit.kl_divergence_, exact_bound(scenario, fit)) for fit in fits])


def _path_chart(result: Result, kl: float) -> Chart:
    top = 1.6 * kl + 0.4 if math.isfinite(kl) else 12
    alt = "The KL estimate against the penalty, with the true KL and the exact bound that each fit gives."
    ticks = {1e-4: "0.0001", 0.001: "0.001", 0.01: "0.01", 0.1: "0.1", 1: "1", 10: "10"}
    horizontal = Axis("penalty λ", (6e-5, 16), log=True, ticks=ticks)
    chart = Chart("Estimating the KL", horizontal, Axis("divergence", (-0.3 * top, top)), alt=alt)
    if math.isfinite(kl):
        chart.line((6e-5, 16), (kl, kl), Role.TRUTH, "True KL", width=2)
    estimates, bounds = result.path.clip(-10 * top, 10 * top).T
    chart.line(PENALTIES, bounds, Role.RIVAL, "Exact bound", width=2)
    chart.line(PENALTIES, estimates, Role.ESTIMATE, "KL estimate", width=3.5)
    here = horizontal.pin(result.fit.penalty_), [result.fit.kl_divergence_]  # tuning may go below the slider
    return chart.points(*here, Role.ESTIMATE, size=14, opacity=1, pin=True)


def present(settings: Penalised, result: Result) -> Display:
    scenario, sample, fit = settings.build_scenario(), settings.draw(), result.fit
    kl, estimate, bound = shared.exact_kl(scenario), fit.kl_divergence_, exact_bound(scenario, fit)
    charts = [
        _path_chart(result, kl),
        ratio_chart(scenario, sample, fit.weights_, fit.ratio(x_grid(scenario)), "NWJ"),
    ]
    earned = shared.unless_ruinous(bound)
    error = ratio_error(fit.weights_, scenario.ratio(sample.x_source)) if scenario.has_ratio else None
    readouts = [
        Readout("KL estimate", estimate, "The bound at the fitted h, from the same samples.", Role.ESTIMATE),
        shared.true_kl_readout(scenario),
        Readout("Exact bound", earned, "The bound at the fitted h, from the two laws.", Role.RIVAL),
        Readout("Without the + 1", estimate - 1, "The estimate as the slide prints it."),
        Readout(
            "Ratio error", "no ratio exists" if error is None else error, "Mean distance from the ratio."
        ),
    ]
    if math.isinf(kl):
        sentence = f"The true KL is infinite. Only the penalty holds the estimate at **{number(estimate)}**."
    else:
        sentence = (
            f"The estimate is **{number(estimate)}**, {'above' if estimate > kl else 'below'} the true KL of "
            f"**{number(kl)}**. Judged by the whole laws, the fitted function's bound is "
            f"**{earned if isinstance(earned, str) else number(earned)}**."
        )
    return Display(charts, readouts, sentence, breakdowns(scenario) or fit.warnings_, tuned=result.tuned)


def script(settings: Penalised) -> str:
    automatic = _automatic(settings)
    arguments = ", ".join(
        f"{name}={f'tuned.{name}_' if name in automatic else getattr(settings, name)}"
        for name in ("bandwidth", "penalty")
    )
    return scripts.script(
        "import numpy as np",
        "from lecture_core import scenarios, weights\nfrom lecture_core.ratio import NWJ",
        settings.sample_code(),
        'inputs = {"source": sample.x_source, "target": sample.x_target}\n'
        + (f"tuned = NWJ(n_centres={_CENTRES}).fit(**inputs)\n" if automatic else "")
        + f"fit = NWJ({arguments}, n_centres={_CENTRES}).fit(**inputs)",
        """
        (x1, p1), (x0, p0) = scenario.quadrature("source"), scenario.quadrature("target")
        bound = p0 @ np.log(fit.ratio(x0).clip(1e-300)) - p1 @ fit.ratio(x1) + 1
        print(f"KL estimate: {fit.kl_divergence_:.4g}")
        print(f"True KL: {scenario.kl_divergence:.4g}")
        print(f"Exact bound: {bound:.4g}")
        print(f"Without the constant: {fit.kl_divergence_ - 1:.4g}")
        if scenario.has_ratio:
            error = weights.ratio_error(fit.weights_, scenario.ratio(sample.x_source))
            print(f"Ratio error: {error:.4g}")
        """,
    )


VIEW = View("nwj", "Estimating KL", Penalised, ("penalty", "bandwidth", "scenario"), run, present, script)
