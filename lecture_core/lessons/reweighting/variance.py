"""The weighted risk is unbiased, and the source's tails decide its variance."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.reweighting import estimates
from lecture_core.scenarios import Normal, Scenario, gaussian
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, random_seed, slider, stops

TARGET_SD = 0.5
#: At and below this source sd, E w² is infinite.
CRITICAL_SD = TARGET_SD / math.sqrt(2)
LINE = (0.5, 0.0)
SPREADS = (*(k / 100 for k in (*range(20, 60, 2), *range(60, 100, 5), *range(100, 201, 10))),)


@dataclass(frozen=True)
class Tails(Settings):
    spread: float = stops(
        "Source sd $s_1$", SPREADS, default=0.8, help=f"The target's sd stays at $s_0 = {TARGET_SD}$."
    )
    offset: float = slider(
        "Target mean", 0.0, 1.0, step=0.05, default=0.3, help="The source's mean stays at 0."
    )
    n_source: int = source_size()
    seed: int = random_seed()


class Variance(NamedTuple):
    """Var(wℓ) at one source point, and the bound B·E₀ℓ² − R² on it."""

    exact: float
    bound: float


def _scenario(spread: float, offset: float) -> Scenario:
    return gaussian(0.0, spread, offset, TARGET_SD)


def _mean_squared_loss(scenario: Scenario, law: Normal) -> float:
    x, masses = law.quadrature()
    miss, noise = np.polyval(LINE, x) - scenario.regression(x), scenario.noise or 0.0
    return float(masses @ (miss**4 + 6 * miss**2 * noise**2 + 3 * noise**4))


def variance(spread: float, offset: float) -> Variance:
    scenario = _scenario(spread, offset)
    if math.isinf(scenario.ratio_second_moment):
        return Variance(math.inf, math.inf)
    risk = scenario.risk(lambda x: np.polyval(LINE, x))
    # w·f⁽⁰⁾ is E₁w² times this normal density, which can lie far outside the target's own quadrature.
    precision = 2 / TARGET_SD**2 - 1 / spread**2
    tilted = Normal(2 * offset / TARGET_SD**2 / precision, precision**-0.5)
    return Variance(
        scenario.ratio_second_moment * _mean_squared_loss(scenario, tilted) - risk**2,
        scenario.ratio_bound * _mean_squared_loss(scenario, Normal(offset, TARGET_SD)) - risk**2,
    )


@lru_cache(maxsize=32)
def _variance_curves(offset: float) -> Array:
    return np.array([variance(spread, offset) for spread in SPREADS]).T


def run(settings: Tails) -> estimates.Estimates:
    scenario = _scenario(settings.spread, settings.offset)
    return estimates.estimate_risk(scenario, LINE, settings.n_source, settings.seed)


def _variance_chart(settings: Tails, observed: float) -> Chart:
    alt = "The exact variance of the weighted loss and its bound against the source's sd, in three regimes."
    across = Axis("source sd", (SPREADS[0], SPREADS[-1]), log=True)
    chart = Chart("Variance of weight × loss", across, Axis("variance", (0.02, 200), log=True), alt=alt)
    chart.shade(SPREADS[0], CRITICAL_SD, Role.DANGER, "infinite")
    chart.shade(CRITICAL_SD, TARGET_SD, Role.TRUTH)
    chart.label(1, 140, "bounded w", Role.TRUTH)
    exact, bound = _variance_curves(settings.offset)
    for curve, role, name in ((exact, Role.TRUE_WEIGHTS, "Exact"), (bound, Role.TRUTH, "Bound")):
        finite = np.isfinite(curve)
        chart.line(np.array(SPREADS)[finite], curve[finite], role, name)
    return chart.points(
        [settings.spread], chart.y.pin([observed]), Role.TRUE_WEIGHTS, "Seen", size=12, opacity=1
    )


def _sentence(settings: Tails, result: estimates.Estimates, exact: float) -> str:
    if math.isinf(exact):
        return (
            "**Infinite variance.** The estimate is still unbiased, but only thanks to rare, huge weights: "
            f"**{np.mean(result.weighted < result.risk):.0%}** of these draws fall short of the target risk."
        )
    bound = result.scenario.ratio_bound
    regime = (
        "**Unbounded ratio, finite variance.** The bound says nothing"
        if math.isinf(bound)
        else f"**Bounded ratio.** No weight can pass {number(bound)}"
    )
    error = number(math.sqrt(exact / settings.n_source))
    return f"{regime}. The estimate is unbiased for {number(result.risk)}, with standard error **{error}**."


def present(settings: Tails, result: estimates.Estimates) -> Display:
    exact, bound = variance(settings.spread, settings.offset)
    observed = float(settings.n_source * result.weighted.var(ddof=1))
    charts = [
        estimates.laws_chart(result),
        estimates.estimates_chart(result, top=3 * result.risk, tallest=0.45, unweighted=True),
        _variance_chart(settings, observed),
    ]
    readouts = [
        *estimates.mean_readouts(result),
        Readout("Variance, seen", observed, "The variance of the estimates, times the sample size."),
        Readout("Variance, exact", exact, "Var(wℓ) = E₀[wℓ²] − R², at one source point."),
        Readout("Variance bound", bound, "B·E₀[ℓ²] − R². It needs a bounded ratio."),
        Readout("Ratio bound B", result.scenario.ratio_bound, "The largest value of the true ratio."),
    ]
    warnings = []
    if exact > 10 * observed:
        warnings.append(
            "The variance seen is far below the exact one, which comes from points too rare to turn up "
            "in these draws. A steady estimate can still be a wrong one."
        )
    return Display(charts, readouts, _sentence(settings, result, exact), warnings)


def script(settings: Tails) -> str:
    finite = """
        def mean_squared_loss(law):
            x, masses = law.quadrature()
            miss, noise = h(x) - scenario.regression(x), scenario.noise
            return masses @ (miss**4 + 6 * miss**2 * noise**2 + 3 * noise**4)

        # The ratio times the target's density is E w² times a normal density.
        precision = 2 / s0**2 - 1 / s1**2
        tilted = scenarios.Normal(2 * m0 / s0**2 / precision, precision**-0.5)
        exact = scenario.ratio_second_moment * mean_squared_loss(tilted) - risk**2
        bound = scenario.ratio_bound * mean_squared_loss(scenario.target[0]) - risk**2
    """
    infinite = "exact = bound = scenario.ratio_second_moment  # infinite, as s0² ≥ 2 s1²"
    return scripts.script(
        "import numpy as np\nfrom lecture_core import scenarios",
        f"""
        s1, m0, s0 = {settings.spread}, {settings.offset}, {TARGET_SD}
        scenario = scenarios.gaussian(0, s1, m0, s0)
        """,
        estimates.estimates_code(LINE, settings.n_source, settings.seed),
        infinite if math.isinf(variance(settings.spread, settings.offset).exact) else finite,
        f"""
        print(f"Variance, seen: {{{settings.n_source} * estimates.var(ddof=1):.4g}}")
        print(f"Variance, exact: {{exact:.4g}}, bound: {{bound:.4g}}")
        print(f"Ratio bound B: {{scenario.ratio_bound:.4g}}")
        """,
    )


VIEW = View("variance", "Variance", Tails, ("spread", "offset", "n_source"), run, present, script)
