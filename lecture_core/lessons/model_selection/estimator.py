"""Tuning the weight estimator by the least-squares loss of its ratio, on seen and on held-out points."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart, x_grid
from lecture_core.checks import Array
from lecture_core.lessons.model_selection.sweep import (
    BANDWIDTHS,
    Bandwidth,
    Sweep,
    bandwidth_chart,
    ring,
    sweep,
)
from lecture_core.ratio import KMM
from lecture_core.scenarios import Sample
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings
from lecture_core.teaching.standard import breakdowns

FOLDS = 3


@dataclass(frozen=True, eq=False)
class Losses:
    """½ E₁ŵ² − E₀ŵ at each bandwidth, estimated in two ways and exact."""

    sweep: Sweep
    training: Array
    held_out: Array
    held_out_error: Array
    exact: Array


def run(settings: Bandwidth) -> Losses:
    return _losses(settings.sample_only(), sweep(settings))


@lru_cache(maxsize=32)
def _losses(settings: SampleSettings, result: Sweep) -> Losses:
    scenario, sample = settings.build_scenario(), result.sample
    # Twice the usual number of panels, to resolve the narrowest kernel's spikes.
    source, source_masses = scenario.source[0].quadrature(128)
    target, target_masses = scenario.target[0].quadrature(128)
    rows = []
    for fit in result.fits:
        training = np.mean(fit.weights_**2) / 2 - fit.ratio(sample.x_target).mean()
        exact = source_masses @ fit.ratio(source) ** 2 / 2 - target_masses @ fit.ratio(target)
        rows.append((training, *_held_out(KMM(**fit.get_params()), sample), exact))
    return Losses(result, *np.array(rows).T)


def _held_out(estimator: KMM, sample: Sample) -> tuple[float, float]:
    """The loss and its standard error."""
    source, target = sample.x_source, sample.x_target
    costs, gains = np.empty(len(source)), np.empty(len(target))
    for fold in range(FOLDS):
        held = slice(fold, None, FOLDS)
        estimator.fit(source=np.delete(source, held, axis=0), target=np.delete(target, held, axis=0))
        costs[held], gains[held] = estimator.ratio(source[held]) ** 2 / 2, estimator.ratio(target[held])
    variance = costs.var(ddof=1) / len(costs) + gains.var(ddof=1) / len(gains)
    return float(costs.mean() - gains.mean()), float(np.sqrt(variance))


def _losses_chart(settings: Bandwidth, losses: Losses) -> Chart:
    alt = (
        "The loss of the estimated ratio against the bandwidth: on the training points, on held-out points "
        "with standard errors, and exact. A ring marks the lowest point of each curve."
    )
    chart = bandwidth_chart(settings, "Two scores and the truth", Axis("loss of the ratio", (-3, 1.5)), alt)
    chart.line(BANDWIDTHS, np.full(len(BANDWIDTHS), -0.5), Role.UNWEIGHTED, "No weights", width=1.5)
    for values, error, role, name, size in (
        (losses.training, None, Role.SECOND_RIVAL, "Training", 24),
        (losses.held_out, losses.held_out_error, Role.ESTIMATE, "Held out", 19),
        (losses.exact, None, Role.TRUTH, "Exact", 14),
    ):
        chart.line(BANDWIDTHS, values, role, name, error=error)
        chart.points(BANDWIDTHS, values, role, name, opacity=1, pin=True)
        ring(chart, int(values.argmin()), values, role, size)
    return chart


def present(settings: Bandwidth, losses: Losses) -> Display:
    scenario, result, here = settings.build_scenario(), losses.sweep, settings.position
    fit = result.fits[here]
    charts = [
        _losses_chart(settings, losses),
        ratio_chart(scenario, result.sample, fit.weights_, fit.ratio(x_grid(scenario)), "KMM"),
    ]
    at = "At this bandwidth:"
    readouts = [
        Readout("Training loss", losses.training[here], f"{at} on the points fitted.", Role.SECOND_RIVAL),
        Readout(
            "Held-out loss", losses.held_out[here], f"{at} on points left out of the fit.", Role.ESTIMATE
        ),
        Readout("Standard error", losses.held_out_error[here], "Of the held-out loss."),
        Readout("Ratio error", result.ratio_error[here], f"{at} mean distance from the true ratio."),
        Readout("Excess risk", result.excess[here], f"{at} the weighted line's target risk less the best's."),
    ]
    training, held_out, best = (
        f"σ = **{BANDWIDTHS[pick]:g}** (ratio error **{number(result.ratio_error[pick], 2)}**)"
        for pick in (losses.training.argmin(), losses.held_out.argmin(), result.ratio_error.argmin())
    )
    sentence = f"The training loss picks {training}, and the held-out loss {held_out}. "
    if best == held_out:
        sentence += "No bandwidth has a smaller ratio error."
    else:
        sentence += f"The smallest error is at {best.replace('ratio error ', '')}."
    return Display(charts, readouts, sentence, breakdowns(scenario))


def script(settings: Bandwidth) -> str:
    return scripts.script(
        """
        import numpy as np

        from lecture_core import learners, scenarios, weights
        from lecture_core.ratio import KMM
        """,
        settings.sample_code(),
        f"""
        source, target = sample.x_source, sample.x_target
        kmm = KMM(bandwidth={BANDWIDTHS[settings.position]}, ridge={settings.ridge})

        costs, gains = [], []
        for fold in range({FOLDS}):
            held = slice(fold, None, {FOLDS})
            kmm.fit(source=np.delete(source, held, axis=0), target=np.delete(target, held, axis=0))
            costs.extend(kmm.ratio(source[held]) ** 2 / 2)
            gains.extend(kmm.ratio(target[held]))
        error = np.sqrt(sum(np.var(terms, ddof=1) / len(terms) for terms in (costs, gains)))
        print(f"Held-out loss: {{np.mean(costs) - np.mean(gains):.4g}} ± {{error:.4g}}")

        w = kmm.fit(source=source, target=target).weights_
        line = learners.PolynomialRidge().fit(source, sample.y_source, w)
        print(f"Training loss: {{np.mean(w**2) / 2 - kmm.ratio(target).mean():.4g}}")
        print(f"Ratio error: {{weights.ratio_error(w, scenario.ratio(source)):.4g}}")
        print(f"Excess risk: {{scenario.risk(line) - scenario.risk(scenario.best_fit(line)):.4g}}")
        """,
    )


_SHOWN = ("bandwidth", "ridge", "n_source", "scenario")
VIEW = View("estimator", "Tuning the weights", Bandwidth, _SHOWN, run, present, script)
