"""Five tables selected along their first principal component: which learners gain from weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture_core.charts import Axis, Chart, Role
from lecture_core.datasets import TABLES
from lecture_core.lessons.real_data.benchmark import PENALTIES, trial
from lecture_core.lessons.real_data.paired import (
    ROLES,
    Scores,
    add_curves,
    column,
    direction,
    stacked,
    table_choice,
    verdict,
)
from lecture_core.progress import track
from lecture_core.teaching.display import Display, Readout, ResultPath
from lecture_core.teaching.settings import Settings, choice, listed_slider, long_run, random_seed, slider
from lecture_core.teaching.studies import nearest_on, place_on
from lecture_core.teaching.uncertainty import margin
from lecture_core.teaching.view import View

_DRAWS, _LONG_DRAWS = 10, 60


@dataclass(frozen=True)
class Tables(Settings):
    penalty: float | None = listed_slider(
        r"Penalty $\lambda$",
        PENALTIES,
        default=None,
        help="A large penalty makes the model less flexible. *Automatic* tunes it on each draw, "
        "without weights.",
    )
    table: str = table_choice("auto")
    learner: str = choice(
        "Model",
        {"kernel": "Kernel ridge", "linear": "Linear ridge"},
        default="kernel",
        help="The kernel model can follow a curve. The linear model cannot.",
    )
    centre: float = slider(
        r"Centre $\mu$",
        -1.5,
        1.5,
        step=0.5,
        default=-1.0,
        help="The value of the first principal component at which rows are most likely to be kept.",
    )
    long_run: bool = long_run(f"{_LONG_DRAWS} draws", seconds=6)
    seed: int = random_seed()

    @property
    def draws(self) -> int:
        return _LONG_DRAWS if self.long_run else _DRAWS

    @property
    def fixed_penalty(self) -> float | None:
        return self.penalty and nearest_on(PENALTIES, self.penalty)


def experiment(
    table: str, learner: str, fixed_penalty: float | None, centre: float, seed: int, draws: int
) -> dict[str, float]:
    paths, tuned = zip(*(trial(table, learner, centre, seed, draw) for draw in range(draws)), strict=True)
    places = PENALTIES.index(fixed_penalty) if fixed_penalty else tuned
    return {name: errors[range(draws), places].mean() for name, errors in stacked(paths).items()}


class Study(NamedTuple):
    """One table's errors at each of ``PENALTIES``, and the place that tuning chose on each draw."""

    errors: Scores
    tuned: NDArray[np.intp]

    def at(self, penalty: float | None) -> Scores:
        if penalty is not None:
            return column(self.errors, place_on(PENALTIES, penalty))
        return {key: values[np.arange(len(values)), self.tuned] for key, values in self.errors.items()}


@lru_cache(maxsize=32)
def every_table(learner: str, centre: float, seed: int, draws: int) -> dict[str, Study]:
    studies = {}
    for name in track(list(TABLES), "Selecting from each table"):
        paths, tuned = zip(*(trial(name, learner, centre, seed, draw) for draw in range(draws)), strict=True)
        studies[name] = Study(stacked(paths), np.array(tuned))
    return studies


def _path_chart(settings: Tables, study: Study, marked: float) -> Chart:
    table, means = TABLES[settings.table], [values.mean(axis=0) for values in study.errors.values()]
    quantity = "target error rate" if table.is_classification else "target MSE / variance of y"
    chart = Chart(
        f"{table.title}: {settings.draws} draws",
        Axis("penalty λ (larger: less flexible)", (7e-5, 1.4), log=True),
        Axis(quantity, (0, 1.2 * max(map(max, means)))),
        alt=f"Error on the {table.title} target against the penalty, for four weightings.",
    ).shade(marked / 1.25, marked * 1.25, Role.TRUTH)
    return add_curves(chart, PENALTIES, study.errors)


def _change_chart(errors: Mapping[str, Scores]) -> Chart:
    names = [TABLES[name].title for name in errors]
    ticks: dict[float, str] = {place: name.replace(" ", "<br>") for place, name in enumerate(names)}
    chart = Chart(
        "Every table: below 0, weights help",
        Axis("table", (-0.5, len(errors) - 0.5), ticks=ticks, categories=names),
        Axis("error, relative to no weights", (-0.9, 0.9), format="+.0%"),
        alt="For each table, how much true weights and two kinds of KMM change the error, with 95% bars.",
    ).hline(0, Role.UNWEIGHTED)
    for offset, key in ((-0.2, "True weights"), (0, "KMM"), (0.2, "KMM, ridge")):
        changes = np.transpose(
            [(table[key] - table["No weights"]) / table["No weights"].mean() for table in errors.values()]
        )
        x, mean = np.arange(len(errors)) + offset, changes.mean(axis=0)
        chart.points(x, mean, ROLES[key], key, size=9, opacity=1, error=margin(changes), pin=True)
    return chart


def tally(errors: Mapping[str, Scores], key: str) -> tuple[int, int]:
    """On how many tables a weighting clearly helps, and clearly hurts."""
    signs = [direction(table[key] - table["No weights"]) for table in errors.values()]
    return signs.count(-1), signs.count(1)


def present(settings: Tables, means: Mapping[str, float]) -> Display:
    studies = every_table(settings.learner, settings.centre, settings.seed, settings.draws)
    errors = {name: study.at(settings.penalty) for name, study in studies.items()}
    table, study, own = TABLES[settings.table], studies[settings.table], errors[settings.table]
    typical = PENALTIES[int(np.median(study.tuned))]
    marked = settings.fixed_penalty or typical
    measure = "error rate" if table.is_classification else "mean squared error divided by the variance of y"
    help = f"{table.title}: the target's {measure}, averaged over draws."
    readouts = [Readout(name, ResultPath(means)[name], help, ROLES[name]) for name in means]
    (helps, hurts), (true_helps, true_hurts) = tally(errors, "KMM"), tally(errors, "True weights")
    sentence = (
        f"On {table.title}, KMM **{verdict(own['KMM'], own['No weights'])}**. "
        f"Of {len(errors)} tables it clearly helps on **{helps}** "
        f"and hurts on **{hurts}**; true weights help on **{true_helps}** and hurt on **{true_hurts}**."
    )
    charts = [_path_chart(settings, study, marked), _change_chart(errors)]
    return Display(charts, readouts, sentence, tuned={"penalty": typical})


_SHOWN = ("penalty", "table", "learner", "long_run")
VIEW = View(
    "tables", "Five tables", Tables, _SHOWN, experiment, present, slow=True, picks=("penalty", "table")
)
