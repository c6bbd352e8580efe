"""Systematic drift: choose the degree on earlier shifts whose labels have arrived, and use it today."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.lessons.model_selection import draws, knobs
from lecture_core.progress import track
from lecture_core.scenarios import Normal, shimodaira
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import source_size
from lecture_core.teaching.settings import Settings, random_seed, slider, stops
from lecture_core.teaching.studies import nearest_on, place_on

CENTRES = tuple(step / 5 for step in range(7))
DEGREES = knobs.DEGREES[:5]


@dataclass(frozen=True)
class Drift(Settings):
    today: float = stops(
        "Today's target mean", CENTRES, default=0.0, help="In every earlier shift the target's mean was 0."
    )
    history: int = slider(
        "Earlier shifts", 1, 8, step=1, default=3, help="Pairs of source and target samples, both labelled."
    )
    labels: int = stops(
        "Labels in each", (2, 5, 10, 20, 50, 100), default=50, help="Labelled points of each earlier target."
    )
    n_source: int = source_size(default=30, low=20, high=200)
    seed: int = random_seed()


@dataclass(frozen=True, eq=False)
class Study:
    """``past`` is the loss on the earlier targets, by draw and degree. ``today`` has one entry a centre."""

    past: Array
    today: Sequence[draws.Scores]


def run(settings: Drift) -> Study:
    return Study(_past(replace(settings, today=0.0)), _today(settings.n_source, _seeds(settings)[0]))


def _seeds(settings: Drift) -> range:
    """One for today and one for each earlier shift, spaced so that *New sample* reuses none."""
    return range(10 * settings.seed, 10 * settings.seed + settings.history + 1)


@lru_cache(maxsize=32)
def _past(settings: Drift) -> Array:
    scenario, losses = shimodaira(), np.zeros((draws.DRAWS, len(DEGREES)))
    for seed in _seeds(settings)[1:]:
        batch = scenario.draw_many(draws.DRAWS, settings.n_source, settings.labels, seed)
        ratio = scenario.ratio(batch.x_source)
        for degree in DEGREES:
            fits = draws.fit(draws.monomials(batch.x_source, degree), batch.y_source, ratio)
            predictions = (draws.monomials(batch.x_target, degree) @ fits)[..., 0]
            losses[:, degree] += ((predictions - batch.y_target) ** 2).mean(axis=1) / settings.history
    return losses


@lru_cache(maxsize=32)
def _today(n_source: int, seed: int) -> Sequence[draws.Scores]:
    batch, candidates = shimodaira().draw_many(draws.DRAWS, n_source, 1, seed), [(d, 1.0) for d in DEGREES]
    return tuple(
        draws.score(replace(shimodaira(), target=(Normal(centre, 0.3),)), batch, candidates)
        for centre in track(CENTRES, "Cross-validating each target")
    )


def present(settings: Drift, study: Study) -> Display:
    row = place_on(CENTRES, settings.today)
    medians = Chart(
        "Median of the picks, with 95% intervals",
        Axis("today's target mean (in the past: 0)", (-0.07, 1.27)),
        Axis("target risk above the noise", (1e-3, 1), log=True),
        alt="The median excess risk of the degree chosen on earlier shifts, of weighted cross-validation's "
        "pick and of the best degree, as today's target moves away from the earlier ones.",
    ).shade(CENTRES[row] - 0.03, CENTRES[row] + 0.03, Role.RIVAL)
    shares = Chart(
        "The degrees picked",
        Axis("degree of the polynomial"),
        Axis("share of draws", (0, 1), format=".0%"),
        alt="How often each degree is picked from earlier shifts and by weighted cross-validation, and how "
        "often it is the best for today's target.",
    )
    readouts, today = [], []
    for rules, role, name, whose in (
        ([study.past] * len(CENTRES), Role.RIVAL, "History", "the degree that did best on earlier targets"),
        ([scores.weighted for scores in study.today], Role.ESTIMATE, "Weighted CV", "weighted CV's pick"),
        ([scores.excess for scores in study.today], Role.TRUTH, "Best degree", "each draw's best degree"),
    ):
        excess = np.array([day.excess_of_pick(rule) for day, rule in zip(study.today, rules, strict=True)])
        draws.add_median(medians, CENTRES, excess, role, name)
        counts = np.bincount(rules[row].argmin(axis=1), minlength=len(DEGREES))
        shares.bars([str(degree) for degree in DEGREES], counts / draws.DRAWS, role, name)
        help = f"The median over draws of today's target risk above the noise, for {whose}."
        readouts.append(Readout(name, np.median(excess[row]), help, role))
        today.append(excess[row])
    return Display([medians, shares], readouts, draws.contest("History", today[0], "weighted CV", today[1]))


def script(settings: Drift) -> str:
    centre = nearest_on(CENTRES, settings.today)
    return scripts.script(f"""
        from dataclasses import replace

        import numpy as np

        from lecture_core import learners, scenarios, selection

        past = scenarios.shimodaira()
        today = replace(past, target=(scenarios.Normal({centre}, 0.3),))
        models = [learners.PolynomialRidge(degree) for degree in {list(DEGREES)}]


        def past_losses(sample):
            x, y, w = sample.x_source, sample.y_source, past.ratio(sample.x_source)
            predictions = [model.fit(x, y, w).predict(sample.x_target) for model in models]
            return np.mean((predictions - sample.y_target) ** 2, axis=1)


        # One seed for today's samples, then one for each earlier shift.
        seeds = {_seeds(settings)}
        n_source, labels = {settings.n_source}, {settings.labels}
        batches = [past.draw_many({draws.DRAWS}, n_source, labels, seed) for seed in seeds]
        picks = []
        for sample, *earlier in zip(*batches):
            x, y, w = sample.x_source, sample.y_source, today.ratio(sample.x_source)
            history = sum(map(past_losses, earlier))
            weighted = {{"score_weights": w, "train_weights": w}}
            cv = [selection.cross_validate(model, x, y, **weighted).estimate for model in models]
            excess = [today.risk(model.fit(x, y, w)) - today.noise**2 for model in models]
            picks.append([excess[np.argmin(scores)] for scores in (history, cv, excess)])

        for name, median in zip(["History", "Weighted CV", "Best degree"], np.median(picks, axis=0)):
            print(f"{{name}}: {{median:.4g}}")
    """)


_SHOWN = ("today", "history", "labels", "n_source")
VIEW = View("drift", "Drift", Drift, _SHOWN, run, present, script, slow=True)
