"""The largest MMD over a set of kernels: as a test of shift, and as a choice of bandwidth for KMM."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.lessons.model_selection.sweep import (
    BANDWIDTHS,
    Bandwidth,
    Sweep,
    bandwidth_chart,
    ring,
    sweep,
)
from lecture_core.mmd import normal_mmd_squared
from lecture_core.scenarios import Law, Normal, NormalMixture, Scenario
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import SampleSettings
from lecture_core.teaching.settings import choice
from lecture_core.teaching.standard import breakdowns

SHUFFLES = 199


@dataclass(frozen=True)
class Kernels(Bandwidth):
    estimate: str = choice(
        "Estimate of MMD²",
        {"unbiased": "Unbiased", "biased": "Biased"},
        default="unbiased",
        help="The biased estimate also compares each point with itself.",
    )


@dataclass(frozen=True, eq=False)
class Discrepancies:
    """MMD² with one column a bandwidth. ``shuffled`` has a row for each reshuffle of the two samples."""

    observed: Array
    error: Array
    shuffled: Array
    exact: Array

    @property
    def p_value(self) -> float:
        """Each shuffle gets to choose its own best kernel, as the data did."""
        return (1 + int((self.shuffled.max(axis=1) >= self.observed.max()).sum())) / (1 + SHUFFLES)


def run(settings: Kernels) -> tuple[Discrepancies, Sweep]:
    return discrepancies(settings.sample_only(), settings.estimate == "unbiased"), sweep(settings)


@lru_cache(maxsize=32)
def discrepancies(settings: SampleSettings, unbiased: bool) -> Discrepancies:
    sample, n, m = settings.draw(), settings.n_source, settings.n_target
    pooled = np.vstack([sample.x_source, sample.x_target])
    generator = np.random.default_rng(settings.seed)
    orders = [np.arange(n + m), *(generator.permutation(n + m) for _ in range(SHUFFLES))]
    in_source = (np.array(orders) < n).astype(float)
    own = int(unbiased)  # each point's kernel value with itself is 1, and may be left out
    widths, columns, errors = pooled.std() * np.array(BANDWIDTHS), [], []
    for width in widths:
        gram = Gaussian(width)(pooled)
        from_source = in_source @ gram
        from_target = gram.sum(axis=0) - from_source
        columns.append(
            ((from_source * in_source).sum(axis=1) - own * n) / (n * (n - own))
            + ((from_target * (1 - in_source)).sum(axis=1) - own * m) / (m * (m - own))
            - 2 * (from_target * in_source).sum(axis=1) / (n * m)
        )
        witness = from_source[0] / n - from_target[0] / m
        errors.append(2 * np.sqrt(witness[:n].var(ddof=1) / n + witness[n:].var(ddof=1) / m))
    values = np.transpose(columns)
    return Discrepancies(values[0], np.array(errors), values[1:], exact(settings.build_scenario(), widths))


def exact(scenario: Scenario, widths: Array) -> Array:
    """The population MMD² of Gaussian kernels, for laws that are equal mixtures of normal ones."""

    def apart(one: Law, other: Law) -> Array:
        """The mean MMD² between a component of each."""
        pairs = [(p.mean, p.sd, q.mean, q.sd) for p, q in product(_components(one), _components(other))]
        return np.mean([[normal_mmd_squared(*pair, bandwidth=w) for w in widths] for pair in pairs], axis=0)

    source, target = scenario.source[0], scenario.target[0]
    return apart(source, target) - (apart(source, source) + apart(target, target)) / 2


def _components(law: Law) -> tuple[Normal, ...]:
    if isinstance(law, NormalMixture):
        return law.components
    assert isinstance(law, Normal)
    return (law,)


def _mmd_chart(settings: Kernels, mmd: Discrepancies) -> Chart:
    alt = (
        "Estimated MMD squared with standard errors, and its exact value, against the bandwidth. A line "
        "shows what the largest estimate reaches by chance."
    )
    chance = float(np.quantile(mmd.shuffled.max(axis=1), 0.95))
    top = 1.15 * max((mmd.observed + mmd.error).max(), mmd.exact.max(), chance)
    bottom = min(1.15 * (mmd.observed - mmd.error).min(), -0.04 * top)
    chart = bandwidth_chart(settings, "What each kernel sees", Axis("MMD², no weights", (bottom, top)), alt)
    chart.line(BANDWIDTHS, mmd.observed, Role.ESTIMATE, "Estimate", markers=True, error=mmd.error)
    chart.line(BANDWIDTHS, mmd.exact, Role.TRUTH, "Exact")
    chart.line(BANDWIDTHS, np.full(len(BANDWIDTHS), chance), Role.DANGER, "5% threshold", width=1.5)
    ring(chart, int(mmd.observed.argmax()), mmd.observed, Role.ESTIMATE)
    return chart


def _errors_chart(settings: Kernels, result: Sweep, pick: int) -> Chart:
    alt = (
        "The error of KMM's weights, and the excess risk of the line fitted with them, against the "
        "bandwidth. Rings mark the bandwidth with the largest MMD."
    )
    chart = bandwidth_chart(settings, "What KMM makes of it", Axis("error", (3e-4, 3), log=True), alt)
    for values, role, name in (
        (result.ratio_error, Role.RIVAL, "Ratio error"),
        (result.excess, Role.SECOND_RIVAL, "Excess risk of the line"),
    ):
        chart.line(BANDWIDTHS, values, role, name).points(BANDWIDTHS, values, role, name, opacity=1, pin=True)
        ring(chart, pick, values, Role.ESTIMATE)
    return chart


def present(settings: Kernels, results: tuple[Discrepancies, Sweep]) -> Display:
    mmd, result = results
    here, pick, best = settings.position, int(mmd.observed.argmax()), int(result.ratio_error.argmin())
    at = "At this bandwidth:"
    readouts = [
        Readout("MMD²", mmd.observed[here], f"{at} between the two samples, unweighted.", Role.ESTIMATE),
        Readout("Largest MMD²", mmd.observed[pick], "Over all the bandwidths."),
        Readout("p-value", mmd.p_value, f"Of the largest, from {SHUFFLES} shuffles. It is at least 0.005."),
        Readout("Ratio error", result.ratio_error[here], f"{at} distance from the true ratio.", Role.RIVAL),
        Readout("Excess risk", result.excess[here], f"{at} of the weighted line.", Role.SECOND_RIVAL),
    ]
    evidence = "beyond chance" if mmd.p_value <= 0.05 else "but within chance"
    sentence = (
        f"The MMD is largest at σ = **{BANDWIDTHS[pick]:g}**, {evidence}. KMM's ratio error there is "
        f"**{number(result.ratio_error[pick], 2)}**"
    )
    if pick == best:
        sentence += ", the smallest on offer."
    else:
        sentence += f"; at σ = **{BANDWIDTHS[best]:g}** it is **{number(result.ratio_error[best], 2)}**."
    charts = [_mmd_chart(settings, mmd), _errors_chart(settings, result, pick)]
    return Display(charts, readouts, sentence, breakdowns(settings.build_scenario()))


def script(settings: Kernels) -> str:
    own = "1  # leave out each point's pair with itself" if settings.estimate == "unbiased" else "0"
    return scripts.script(
        """
        import numpy as np

        from lecture_core import kernels, learners, scenarios, weights
        from lecture_core.ratio import KMM
        """,
        settings.sample_code(),
        f"""
        source, target = sample.x_source, sample.x_target
        pooled, n, m = np.vstack([source, target]), len(source), len(target)
        bandwidths, own = {list(BANDWIDTHS)}, {own}

        # Row 0 marks the real source and target. The other rows shuffle them.
        generator = np.random.default_rng({settings.seed})
        orders = np.array([np.arange(n + m)] + [generator.permutation(n + m) for _ in range({SHUFFLES})])
        s, t = 1.0 * (orders < n), 1.0 * (orders >= n)


        def mmd_squared(bandwidth):
            k = kernels.Gaussian(bandwidth * pooled.std())(pooled) - own * np.eye(n + m)
            ss, tt, st = (np.sum(a @ k * b, axis=1) for a, b in [(s, s), (t, t), (s, t)])
            return ss / (n * (n - own)) + tt / (m * (m - own)) - 2 * st / (n * m)


        bandwidth = {BANDWIDTHS[settings.position]}
        largest = np.max([mmd_squared(value) for value in bandwidths], axis=0)
        print(f"MMD²: {{mmd_squared(bandwidth)[0]:.4g}}")
        print(f"Largest MMD²: {{largest[0]:.4g}}, p-value: {{np.mean(largest >= largest[0]):.4g}}")

        w = KMM(bandwidth=bandwidth, ridge={settings.ridge}).fit(source=source, target=target).weights_
        line = learners.PolynomialRidge().fit(source, sample.y_source, w)
        print(f"Ratio error: {{weights.ratio_error(w, scenario.ratio(source)):.4g}}")
        print(f"Excess risk: {{scenario.risk(line) - scenario.risk(scenario.best_fit(line)):.4g}}")
        """,
    )


_SHOWN = ("bandwidth", "estimate", "ridge", "scenario")
VIEW = View("kernels", "Largest MMD", Kernels, _SHOWN, run, present, script)
