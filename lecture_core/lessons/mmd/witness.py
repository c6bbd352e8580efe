"""The witness function, and why it must be smooth."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import add_densities, x_grid
from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.lessons.mmd import knobs
from lecture_core.mmd import witness
from lecture_core.teaching import scripts
from lecture_core.teaching.controls import log_stops
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import (
    ON_THE_LINE,
    SampleSettings,
    scenario_choice,
    source_size,
    target_size,
)

BANDWIDTHS = log_stops(0.001, 5.0)
_LEVELS = 1000  # evenly spaced quantiles that stand in for a law


@dataclass(frozen=True)
class Witness(SampleSettings):
    scenario: str = scenario_choice(*ON_THE_LINE)
    n_source: int = source_size(50, high=100)
    n_target: int = target_size(50, high=100)
    bandwidth: float = knobs.bandwidth_stops(0.4, BANDWIDTHS[0], BANDWIDTHS[-1])


class Verdict(NamedTuple):
    """The witness at each sample's points, and the gap in its means under the laws themselves."""

    at_source: Array
    at_target: Array
    new_gap: float

    @property
    def own_gap(self) -> float:
        return float(self.at_target.mean() - self.at_source.mean())

    @property
    def sorted_right(self) -> float:
        return float(np.r_[self.at_source < 0, self.at_target > 0].mean())


def run(settings: Witness) -> Verdict:
    return _verdict(settings.sample_only(), settings.bandwidth)


@lru_cache(maxsize=1024)
def _verdict(settings: SampleSettings, bandwidth: float) -> Verdict:
    scenario, sample = settings.build_scenario(), settings.draw()
    source, target = sample.x_source[:, 0], sample.x_target[:, 0]
    levels = (np.arange(_LEVELS) + 0.5) / _LEVELS
    groups = [source, target, scenario.source[0].quantile(levels), scenario.target[0].quantile(levels)]
    values = witness(np.concatenate(groups), source, target, Gaussian(bandwidth))
    at_source, at_target, new_source, new_target = np.split(values, np.cumsum([len(g) for g in groups[:-1]]))
    return Verdict(at_source, at_target, float(new_target.mean() - new_source.mean()))


def _witness_chart(settings: Witness, verdict: Verdict) -> Chart:
    scenario, sample = settings.build_scenario(), settings.draw()
    source, target, grid = sample.x_source, sample.x_target, x_grid(scenario, 201)
    if settings.bandwidth < 2 * (grid[1] - grid[0]):  # the spikes would slip between the grid's points
        grid = np.union1d(
            grid, np.vstack([source, target]) + settings.bandwidth * np.array([-3, -1, 0, 1, 3])
        )
    chart = Chart(
        "The witness function",
        Axis("x", scenario.x_range),
        Axis("witness f(x)", (-1, 1)),
        alt="The witness function with both samples on it, and its mean over each, above the two laws.",
    )
    add_densities(chart, scenario, height=0.4, floor=-1)
    chart.line(
        grid, witness(grid, source, target, Gaussian(settings.bandwidth)), Role.ESTIMATE, "Witness", width=2
    )
    for x, values, role in (
        (source, verdict.at_source, Role.SOURCE),
        (target, verdict.at_target, Role.TARGET),
    ):
        chart.points(x, values, role, size=7, opacity=0.9)
    chart.hline(verdict.at_target.mean(), Role.TARGET, "target mean")
    chart.hline(verdict.at_source.mean(), Role.SOURCE)
    place = {"xanchor": "right", "yanchor": "top"}
    return chart.label(scenario.x_range[1], verdict.at_source.mean(), "source mean", Role.SOURCE, **place)


def _gap_chart(settings: Witness, verdict: Verdict) -> Chart:
    path = [_verdict(settings.sample_only(), bandwidth) for bandwidth in BANDWIDTHS]
    own, new = [step.own_gap for step in path], [step.new_gap for step in path]
    chart = Chart(
        "Does the gap hold on new points?",
        Axis("bandwidth σ", (0.0008, 6), log=True),
        Axis("gap in the means of f", (min(-0.05, 1.2 * min(new)), max(0.8, 1.1 * max(own + new)))),
        alt="The gap in the witness's means against bandwidth, on its own samples and on new points.",
    )
    chart.line(BANDWIDTHS, own, Role.ESTIMATE, "These samples (MMD)", width=3)
    chart.line(BANDWIDTHS, new, Role.TRUTH, "New points", width=3)
    chart.points(settings.bandwidth, verdict.own_gap, Role.ESTIMATE, size=13, opacity=1)
    return chart.points(settings.bandwidth, verdict.new_gap, Role.TRUTH, size=13, opacity=1)


def present(settings: Witness, verdict: Verdict) -> Display:
    readouts = [
        Readout("MMD", verdict.own_gap, "The gap between the two horizontal lines.", Role.ESTIMATE),
        Readout(
            "Gap on new points", verdict.new_gap, "The same function's gap under the two laws.", Role.TRUTH
        ),
        Readout(
            "Points sorted right",
            verdict.sorted_right,
            "The share of these points that the witness's sign puts in the right sample.",
            percent=True,
        ),
        Readout(
            "MMD of pure spikes",
            float(np.sqrt(1 / settings.n_source + 1 / settings.n_target)),
            "√(1/n₀ + 1/n₁): the limit as the bandwidth shrinks, whatever the laws.",
        ),
    ]
    sentence = (
        f"The witness's sign sorts **{verdict.sorted_right:.0%}** of these points, with a gap of "
        f"**{number(verdict.own_gap, 2)}**. On new points the gap is **{number(verdict.new_gap, 2)}**"
    )
    if verdict.new_gap < verdict.own_gap / 3:
        sentence += ": it has mostly learned the luck of this draw."
    elif verdict.new_gap < 0.1:
        sentence += ": it sees only a trace of the difference."
    else:
        sentence += ": it has found a real difference."
    return Display([_witness_chart(settings, verdict), _gap_chart(settings, verdict)], readouts, sentence)


def script(settings: Witness) -> str:
    return scripts.script(
        """
        import numpy as np

        from lecture_core import kernels, mmd, scenarios
        """,
        settings.sample_code(),
        f"""
        source, target = sample.x_source, sample.x_target
        kernel = kernels.Gaussian({settings.bandwidth})


        def f(x):
            return mmd.witness(x, source, target, kernel)


        levels = (np.arange({_LEVELS}) + 0.5) / {_LEVELS}  # quantiles stand in for new points
        new_source = scenario.source[0].quantile(levels)
        new_target = scenario.target[0].quantile(levels)
        right = np.r_[f(source) < 0, f(target) > 0]
        print(f"MMD: {{mmd.mmd(source, target, kernel):.4g}}")
        print(f"Gap on new points: {{f(new_target).mean() - f(new_source).mean():.4g}}")
        print(f"Points sorted right: {{right.mean():.4g}}")
        print(f"MMD of pure spikes: {{np.sqrt(1 / len(source) + 1 / len(target)):.4g}}")
        """,
    )


VIEW = View(
    "witness", "The witness", Witness, ("bandwidth", "scenario", "n_source", "n_target"), run, present, script
)
