"""How good each score's pick is over many draws, against the size of the sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.model_selection import draws, knobs
from lecture_core.progress import track
from lecture_core.scenarios import SCENARIOS
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, random_seed, stops
from lecture_core.teaching.standard import breakdowns
from lecture_core.teaching.studies import nearest_on, place_on

SIZES = (20, 40, 80, 160, 320)
_EXCESS = (3e-4, 5.0)


@dataclass(frozen=True)
class Luck(Settings):
    scenario: str = knobs.scenario()
    size: int = stops("Source points $n_1$", SIZES, default=80, help="Where to read the curves.")
    search: str = choice(
        "What CV chooses",
        {"power": "Power", "degree": "Degree"},
        default="power",
        help="The power among 0, 0.2, …, 1, or the degree among 0 to 6. The other is held fixed.",
    )
    degree: int = knobs.degree(when=lambda settings: settings.search == "power", under="search")
    power: float = knobs.power(when=lambda settings: settings.search == "degree", under="search")
    seed: int = random_seed()

    def candidates(self) -> tuple[tuple[int, float], ...]:
        if self.search == "degree":
            return tuple((degree, self.power) for degree in knobs.DEGREES)
        return tuple((self.degree, power) for power in knobs.POWERS[::2])


def run(settings: Luck) -> Sequence[draws.Scores]:
    """One entry for each of ``SIZES``."""
    return _study(settings.scenario, settings.candidates(), settings.seed)


@lru_cache(maxsize=32)
def _study(name: str, candidates: tuple[tuple[int, float], ...], seed: int) -> Sequence[draws.Scores]:
    scenario = SCENARIOS[name]()
    return tuple(
        draws.score(scenario, scenario.draw_many(draws.DRAWS, n, 1, seed), candidates)
        for n in track(SIZES, "Cross-validating each size")
    )


def _medians_chart(size: int, plain: Array, weighted: Array, best: Array) -> Chart:
    chart = Chart(
        "Median of the picks, with 95% intervals",
        Axis("source points", (17, 380), log=True, ticks={n: str(n) for n in SIZES}),
        Axis("target risk above the noise", _EXCESS, log=True),
        alt="The median excess risk of each score's pick, and of the best candidate, against sample size.",
    ).shade(size / 1.07, size * 1.07, Role.RIVAL)
    for values, role, name in (
        (plain, Role.UNWEIGHTED, "Plain CV"),
        (weighted, Role.ESTIMATE, "Weighted CV"),
        (best, Role.TRUTH, "Best candidate"),
    ):
        draws.add_median(chart, SIZES, values, role, name)
        if np.median(values, axis=1).min() > _EXCESS[1]:
            chart.points(SIZES, np.median(values, axis=1), role, name, pin=True)
    return chart


def _pairs_chart(size: int, plain: Array, weighted: Array) -> Chart:
    chart = Chart(
        f"Each draw of {size} points",
        Axis("plain CV's pick: risk above the noise", _EXCESS, log=True),
        Axis("weighted CV's pick", _EXCESS, log=True),
        alt="One point a draw. Below the diagonal, weighted cross-validation picked the better model.",
    ).line(_EXCESS, _EXCESS, Role.TRUTH, width=1.5)
    for own, role, name in (
        (weighted == plain, Role.TRUTH, "Tie"),
        (weighted < plain, Role.ESTIMATE, "Weighted better"),
        (weighted > plain, Role.UNWEIGHTED, "Plain better"),
    ):
        chart.points(chart.x.pin(plain[own]), weighted[own], role, name, size=8, pin=True)
    return chart


def present(settings: Luck, study: Sequence[draws.Scores]) -> Display:
    row = place_on(SIZES, settings.size)
    plain, weighted, best = np.stack(
        [[scores.excess_of_pick(rule) for rule in scores] for scores in study], axis=1
    )
    charts = [
        _medians_chart(SIZES[row], plain, weighted, best),
        _pairs_chart(SIZES[row], plain[row], weighted[row]),
    ]
    median, tail = "The median over draws of the target risk above the noise, for", "One draw in ten is worse"
    readouts = [
        Readout("Median, plain", np.median(plain[row]), f"{median} plain CV's pick.", Role.UNWEIGHTED),
        Readout("Median, weighted", np.median(weighted[row]), f"{median} weighted CV's pick.", Role.ESTIMATE),
        Readout("Median, best", np.median(best[row]), f"{median} each draw's best candidate.", Role.TRUTH),
        Readout("90th pct, plain", np.quantile(plain[row], 0.9), f"{tail} than this.", Role.UNWEIGHTED),
        Readout("90th pct, weighted", np.quantile(weighted[row], 0.9), f"{tail} than this.", Role.ESTIMATE),
    ]
    sentence = draws.contest("Weighted CV", weighted[row], "plain CV", plain[row])
    return Display(charts, readouts, sentence, breakdowns(SCENARIOS[settings.scenario]()))


def script(settings: Luck) -> str:
    size = nearest_on(SIZES, settings.size)
    return scripts.script(f"""
        import numpy as np

        from lecture_core import learners, scenarios, selection

        scenario = scenarios.{settings.scenario}()
        candidates = {list(settings.candidates())}


        def scores(sample, degree, power):
            x, y = sample.x_source, sample.y_source
            learner, w = learners.PolynomialRidge(degree), scenario.ratio(x)
            weighted = selection.cross_validate(learner, x, y, score_weights=w, train_weights=w**power)
            excess = scenario.risk(learner.fit(x, y, w**power)) - scenario.noise**2
            return weighted.scored_with(None).estimate, weighted.estimate, excess


        picks = []
        for sample in scenario.draw_many({draws.DRAWS}, n_source={size}, n_target=1, seed={settings.seed}):
            plain, weighted, excess = np.transpose([scores(sample, *pair) for pair in candidates])
            picks.append([excess[plain.argmin()], excess[weighted.argmin()], excess.min()])

        for name, excess in zip(["plain", "weighted", "best"], np.transpose(picks)):
            print(f"{{name}}: median {{np.median(excess):.4g}}, 90% {{np.quantile(excess, 0.9):.4g}}")
    """)


VIEW = View("luck", "Many draws", Luck, ("size", "search", "scenario"), run, present, script, slow=True)
