"""The effect of wrong weights: the lecture's bound, term by term, as the weights are corrupted."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart
from lecture_core.lessons.reweighting.bound import Terms, bound_terms
from lecture_core.scenarios import shimodaira
from lecture_core.teaching.display import Display, Readout, ResultPath, number
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, choice, listed_slider, random_seed
from lecture_core.teaching.uncertainty import middle
from lecture_core.teaching.view import View

LEVELS = (*(step / 20 for step in range(10)), *(step / 4 for step in range(2, 17)))


@dataclass(frozen=True)
class Corruption(Settings):
    corruption: float = listed_slider(
        "Size of the error, $a$",
        LEVELS,
        default=0.25,
        help="Each true weight is multiplied by $e^{au}$, then all are rescaled.",
    )
    error: str = choice(
        "Kind of error",
        {"tilt": "Tilt to the right", "noise": "Random noise"},
        default="tilt",
        help="A tilt uses $u = 2x - 1$, which moves weight to the right. Noise draws a standard normal "
        "$u$ for each point.",
    )
    ceiling: float = listed_slider(
        "Largest loss $C$",
        (0.25, 0.5, 1.0, 2.0, 4.0),
        default=1.0,
        help="A squared error above $C$ is replaced by $C$.",
    )
    n_source: int = source_size()
    seed: int = random_seed()


def experiment(corruption: float, error: str, ceiling: float, n_source: int, seed: int) -> dict[float, Terms]:
    levels = tuple(sorted({*LEVELS, corruption}))  # the chosen one may lie between the usual ones
    return bound_terms(levels, error, ceiling, n_source, seed)


def _bound_chart(settings: Corruption, result: dict[float, Terms]) -> Chart:
    alt = "The three terms of the bound against the size of the error, and the risk of the fitted line."
    levels, here = list(result), result[settings.corruption]
    up = Axis("target risk (log scale)", (0.05, 6 * settings.ceiling), log=True, heading="target risk")
    chart = Chart("The bound, term by term", Axis("size of the error, a", (-0.08, 4.08)), up, alt=alt)
    sampling, bound = here.oracle + here.sampling[0], [terms.bound[0] for terms in result.values()]
    risks = np.column_stack([terms.risk for terms in result.values()])
    chart.band(levels, 0, here.oracle, Role.TRUTH, "Oracle risk", opacity=0.25)
    chart.band(levels, here.oracle, sampling, Role.SECOND_RIVAL, "Sampling error", opacity=0.25)
    chart.band(levels, sampling, bound, Role.RIVAL, "Weight error", opacity=0.15)
    chart.line(levels, bound, Role.RIVAL, "Bound")
    chart.spread(levels, middle(risks), Role.ESTIMATE, "Risk, all draws", opacity=0.25)
    chart.line(levels, risks[0], Role.ESTIMATE, "Risk", width=3.5)
    chart.points([settings.corruption], [here.bound[0]], Role.RIVAL, size=14, opacity=1)
    chart.points([settings.corruption], [here.risk[0]], Role.ESTIMATE, size=14, opacity=1)
    return chart.hline(settings.ceiling, Role.DANGER, "largest loss C")


def present(settings: Corruption, result: dict[float, Terms]) -> Display:
    terms, at = result[settings.corruption], ResultPath(result)[settings.corruption]
    risk, bound = terms.risk[0], terms.bound[0]
    weights = ratio_chart(shimodaira(), terms.sample, terms.weights, name="Wrong weights")
    weights.title = "True and wrong weights"
    sentence = (
        f"The fitted line has risk **{number(risk)}**, and the oracle risk is {number(terms.oracle)}. "
        f"The bound on its risk is **{number(bound)}**"
    )
    sentence += ". That tells us nothing, because no loss exceeds C." if bound >= settings.ceiling else "."
    readouts = [
        Readout(
            "Risk",
            at.risk[0],
            "The target risk of the line fitted with the wrong weights.",
            Role.ESTIMATE,
        ),
        Readout("Bound", at.bound[0], "The oracle risk, plus the sampling error, plus the weight error."),
        Readout("Weight error", at.weight_error[0], "2CΔ, where Δ is the mean of |ŵ − w|.", Role.RIVAL),
        Readout("Oracle risk", at.oracle, "The lowest target risk among the lines.", Role.TRUTH),
        Readout(
            "Sampling error",
            at.sampling[0],
            "2U, where U is the largest difference between a line's loss with true weights and its "
            "target risk.",
            Role.SECOND_RIVAL,
        ),
        Readout("Mean sampling error", at.mean_sampling, "2U, averaged over all the samples."),
        Readout(
            "Bound held", at.held, "The number of draws in which the risk was at most that draw's bound."
        ),
    ]
    return Display([weights, _bound_chart(settings, result)], readouts, sentence)


_SHOWN = ("corruption", "error", "n_source", "ceiling")
VIEW = View("wrong", "Wrong weights", Corruption, _SHOWN, experiment, present, slow=True)
