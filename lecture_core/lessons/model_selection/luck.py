"""How good the choice of each kind of cross-validation is over many draws, against the size of the sample."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.model_selection import knobs
from lecture_core.lessons.model_selection.draws import DRAWS, add_median, contest, excess_of_pick, score
from lecture_core.progress import track
from lecture_core.scenarios import Scenario
from lecture_core.teaching.display import Display, Readout, ResultPath
from lecture_core.teaching.sample import ScenarioSettings
from lecture_core.teaching.settings import choice, listed_slider, random_seed
from lecture_core.teaching.standard import breakdowns
from lecture_core.teaching.studies import place_on
from lecture_core.teaching.view import View

SIZES = (20, 40, 80, 160, 320)
_EXCESS = (3e-4, 5.0)


@dataclass(frozen=True)
class Luck(ScenarioSettings):
    scenario: str = knobs.scenario()
    size: int = listed_slider(
        "Source points $n_1$",
        SIZES,
        default=80,
        help="The sample size for the readouts and the chart of single draws.",
    )
    search: str = choice(
        "What CV chooses",
        {"power": "Exponent", "degree": "Degree"},
        default="power",
        help="The flattening exponent among 0, 0.2, …, 1, or the degree among 0 to 6. The other "
        "is held fixed.",
    )
    degree: int = knobs.degree(when=lambda settings: settings.search == "power", under="search")
    power: float = knobs.power(when=lambda settings: settings.search == "degree", under="search")
    draws: int = listed_slider(
        "Draws",
        (DRAWS, 120, 240, 480),
        default=DRAWS,
        help="The number of random samples of each size. Detecting a small difference takes many.",
    )
    seed: int = random_seed()

    @property
    def degrees(self) -> tuple[int, ...]:
        return knobs.DEGREES if self.search == "degree" else (self.degree,)

    @property
    def powers(self) -> tuple[float, ...]:
        return knobs.POWERS[::2] if self.search == "power" else (self.power,)


class Picks(NamedTuple):
    excess: dict[str, Array]  # the risk above the noise of each rule's pick, by size and draw
    median: dict[str, float]  # at the chosen size
    ninetieth: dict[str, float]


@lru_cache(maxsize=32)
def study(
    scenario: Scenario, degrees: tuple[int, ...], powers: tuple[float, ...], draws: int, seed: int
) -> dict[str, Array]:
    rows = []
    for n in track(SIZES, "Cross-validating each size"):
        plain, weighted, excess = score(scenario, scenario.draw_many(draws, n, 1, seed), degrees, powers)
        rows.append([excess_of_pick(scores, excess) for scores in (plain, weighted, excess)])
    return dict(zip(("plain", "weighted", "best"), np.stack(rows, axis=1), strict=True))


def experiment(
    scenario: Scenario, size: int, degrees: tuple[int, ...], powers: tuple[float, ...], draws: int, seed: int
) -> Picks:
    excess, row = study(scenario, degrees, powers, draws, seed), place_on(SIZES, size)
    return Picks(
        excess,
        median={rule: np.median(values[row]) for rule, values in excess.items()},
        ninetieth={rule: np.quantile(values[row], 0.9) for rule, values in excess.items()},
    )


def _medians_chart(size: int, plain: Array, weighted: Array, best: Array) -> Chart:
    chart = Chart(
        "Median risk of the chosen model",
        Axis("source points", (17, 380), log=True, ticks={n: str(n) for n in SIZES}),
        Axis("target risk minus noise variance", _EXCESS, log=True),
        alt="The median risk of each kind of CV's choice, and of the best candidate, against sample size.",
    ).shade(size / 1.07, size * 1.07, Role.RIVAL)
    for values, role, name in (
        (plain, Role.UNWEIGHTED, "Plain CV"),
        (weighted, Role.ESTIMATE, "Weighted CV"),
        (best, Role.TRUTH, "Best candidate"),
    ):
        add_median(chart, SIZES, values, role, name)
        if np.median(values, axis=1).min() > _EXCESS[1]:
            chart.points(SIZES, np.median(values, axis=1), role, name, pin=True)
    return chart


def _pairs_chart(size: int, plain: Array, weighted: Array) -> Chart:
    chart = Chart(
        f"Each draw of {size} points",
        Axis("plain CV: risk minus noise variance", _EXCESS, log=True),
        Axis("weighted CV: the same", _EXCESS, log=True),
        alt="One point for each draw. Below the diagonal, weighted cross-validation chose the better model.",
    ).line(_EXCESS, _EXCESS, Role.TRUTH, width=1.5)
    for own, role, name in (
        (weighted == plain, Role.TRUTH, "Tie"),
        (weighted < plain, Role.ESTIMATE, "Weighted better"),
        (weighted > plain, Role.UNWEIGHTED, "Plain better"),
    ):
        chart.points(plain[own], weighted[own], role, name, size=8, pin=True, at_edge=True)
    return chart


def present(settings: Luck, picks: Picks) -> Display:
    row, at = place_on(SIZES, settings.size), ResultPath(picks)
    plain, weighted, best = picks.excess.values()
    charts = [
        _medians_chart(SIZES[row], plain, weighted, best),
        _pairs_chart(SIZES[row], plain[row], weighted[row]),
    ]
    median, tail = (
        "The median over draws of the target risk minus noise variance, for",
        "The 90th percentile: one draw in ten is worse",
    )
    readouts = [
        Readout("Median, plain", at.median["plain"], f"{median} plain CV's choice.", Role.UNWEIGHTED),
        Readout("Median, weighted", at.median["weighted"], f"{median} weighted CV's choice.", Role.ESTIMATE),
        Readout("Median, best", at.median["best"], f"{median} each draw's best candidate.", Role.TRUTH),
        Readout("90th pct, plain", at.ninetieth["plain"], f"{tail} than this.", Role.UNWEIGHTED),
        Readout("90th pct, weighted", at.ninetieth["weighted"], f"{tail} than this.", Role.ESTIMATE),
    ]
    sentence = contest("Weighted CV", weighted[row], "plain CV", plain[row])
    return Display(charts, readouts, sentence, breakdowns(settings.build_scenario()))


_SHOWN = ("size", "search", "scenario")
VIEW = View("luck", "Many draws", Luck, _SHOWN, experiment, present, slow=True, picks=("size",))
