"""The training score always asks for narrower bumps. Held-out points do not."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart, x_grid
from lecture_core.checks import Array
from lecture_core.lessons.kullback_leibler import shared
from lecture_core.ratio import KLIEP
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings
from lecture_core.teaching.studies import place_on
from lecture_core.weights import ratio_error

BANDWIDTHS = (0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.3, 0.5, 0.8, 1.2, 2.0, 3.0)


@dataclass(frozen=True)
class Validation(shared.Overlapping):
    bandwidth: float = shared.bandwidth_stops(BANDWIDTHS, 0.5)


class Search(NamedTuple):
    """A fit, its training score and its held-out score, for each of ``BANDWIDTHS``."""

    fits: list[KLIEP]
    training: Array
    held_out: Array


def run(settings: Validation) -> Search:
    return _search(settings.sample_only())


@lru_cache(maxsize=16)
def _search(settings: SampleSettings) -> Search:
    sample = settings.draw()
    inputs = {"source": sample.x_source, "target": sample.x_target}
    fits = [KLIEP(bandwidth=sigma, min_coverage=0).fit(**inputs) for sigma in BANDWIDTHS]
    tuning = KLIEP(bandwidth_grid=BANDWIDTHS, min_coverage=0).fit(**inputs).tuning_
    assert tuning is not None
    return Search(fits, np.array([fit.kl_divergence_ for fit in fits]), -tuning.losses)


def _scores_chart(search: Search, sigma: float, kl: float) -> Chart:
    alt = "The training score and the held-out score against the bandwidth. A ring marks each one's best."
    vertical = Axis("score (higher is better)", (kl - 1.2, kl + 1.2))
    chart = Chart("Scores of each bandwidth", Axis("bandwidth σ", (0.008, 3.8), log=True), vertical, alt=alt)
    chart.shade(sigma / 1.1, sigma * 1.1, Role.TRUTH)
    chart.line((0.008, 3.8), (kl, kl), Role.TRUTH, "True KL", width=2)
    curves = (Role.DANGER, "Training", search.training), (Role.ESTIMATE, "Held out", search.held_out)
    for role, name, scores in curves:
        chart.line(BANDWIDTHS, scores.clip(-10, 10), role, name, markers=True)
        best = BANDWIDTHS[scores.argmax()], scores.max()
        chart.points([best[0]], [best[1]], role, name, size=17, opacity=1, symbol="circle-open", pin=True)
    return chart


def present(settings: Validation, search: Search) -> Display:
    scenario, sample, place = (
        settings.build_scenario(),
        settings.draw(),
        place_on(BANDWIDTHS, settings.bandwidth),
    )
    fit, truth, sigma = search.fits[place], scenario.ratio(sample.x_source), BANDWIDTHS[place]
    charts = [
        _scores_chart(search, sigma, shared.exact_kl(scenario)),
        ratio_chart(scenario, sample, fit.weights_, fit.ratio(x_grid(scenario)), "KLIEP"),
    ]
    held_out = float(search.held_out[place])
    readouts = [
        Readout("Training score", fit.kl_divergence_, "On the points that were fitted.", Role.DANGER),
        Readout("Held-out score", shared.unless_ruinous(held_out), "On points not fitted.", Role.ESTIMATE),
        shared.true_kl_readout(scenario),
        Readout("Ratio error", ratio_error(fit.weights_, truth), "Mean distance from the true ratio."),
    ]
    by_training, by_held_out = (
        f"σ = **{BANDWIDTHS[i]:g}** (ratio error {number(ratio_error(search.fits[i].weights_, truth), 2)})"
        for i in (int(search.training.argmax()), int(search.held_out.argmax()))
    )
    sentence = f"The training score would choose {by_training}. The held-out score chooses {by_held_out}."
    return Display(charts, readouts, sentence)


def script(settings: Validation) -> str:
    return scripts.script(
        "from lecture_core import scenarios, weights\nfrom lecture_core.ratio import KLIEP",
        settings.sample_code(),
        f"""
        inputs = {{"source": sample.x_source, "target": sample.x_target}}
        grid = {list(BANDWIDTHS)}
        sigma = {BANDWIDTHS[place_on(BANDWIDTHS, settings.bandwidth)]}

        fit = KLIEP(bandwidth=sigma, min_coverage=0).fit(**inputs)
        print(f"Training score: {{fit.kl_divergence_:.4g}}")
        tuned = KLIEP(bandwidth_grid=grid, min_coverage=0).fit(**inputs)
        print(f"Held-out score: {{-tuned.tuning_.losses[grid.index(sigma)]:.4g}}")
        print(f"Cross-validation chooses {{tuned.bandwidth_}}")

        error = weights.ratio_error(fit.weights_, scenario.ratio(sample.x_source))
        print(f"True KL: {{scenario.kl_divergence:.4g}}")
        print(f"Ratio error: {{error:.4g}}")
        """,
    )


_SHOWN = ("bandwidth", "scenario", "n_source", "n_target")
VIEW = View("validation", "Choosing σ", Validation, _SHOWN, run, present, script)
