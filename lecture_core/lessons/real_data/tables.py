"""Five tables selected along their first principal component: which learners gain from weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture_core.charts import Axis, Chart, Role
from lecture_core.datasets import TABLES
from lecture_core.lessons.real_data import benchmark
from lecture_core.lessons.real_data.benchmark import PENALTIES
from lecture_core.lessons.real_data.paired import (
    EXACT_KMM,
    NONE,
    RIDGE_KMM,
    TRUE,
    Scores,
    Weighting,
    add_curves,
    column,
    direction,
    margin,
    stacked,
    table_choice,
    verdict,
)
from lecture_core.progress import track
from lecture_core.teaching.display import Display, Readout
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, long_run, random_seed, slider, stops
from lecture_core.teaching.studies import nearest_on, place_on

_DRAWS, _LONG_DRAWS = 10, 60


@dataclass(frozen=True)
class Tables(Settings):
    penalty: float | None = stops(
        r"Penalty $\lambda$",
        PENALTIES,
        default=None,
        help="A large penalty makes the learner stiff. *Automatic* tunes it on each draw, without weights.",
    )
    table: str = table_choice("auto")
    learner: str = choice(
        "Learner",
        {"kernel": "Kernel ridge", "linear": "Linear ridge"},
        default="kernel",
        help="The kernel learner can bend. The linear one cannot.",
    )
    centre: float = slider(
        r"Centre $\mu$", -1.5, 1.5, step=0.5, default=-1.0, help="Where on the first component rows are kept."
    )
    long_run: bool = long_run(f"{_LONG_DRAWS} draws", seconds=6)
    seed: int = random_seed()

    @property
    def draws(self) -> int:
        return _LONG_DRAWS if self.long_run else _DRAWS


class Study(NamedTuple):
    """One table's errors at each of ``PENALTIES``, and the place that tuning chose on each draw."""

    errors: Scores
    tuned: NDArray[np.intp]

    def at(self, penalty: float | None) -> Scores:
        if penalty is not None:
            return column(self.errors, place_on(PENALTIES, penalty))
        return {key: values[np.arange(len(values)), self.tuned] for key, values in self.errors.items()}


def run(settings: Tables) -> Mapping[str, Study]:
    trials: dict[str, list[benchmark.Trial]] = {name: [] for name in TABLES}
    for draw in track(range(settings.draws), "Selecting from each table"):
        for name, done in trials.items():
            done.append(benchmark.trials(name, settings.centre, settings.seed, draw)[settings.learner])
    return {
        name: Study(stacked([trial.errors for trial in done]), np.array([trial.tuned for trial in done]))
        for name, done in trials.items()
    }


def _path_chart(settings: Tables, study: Study, marked: float) -> Chart:
    table, means = TABLES[settings.table], [values.mean(axis=0) for values in study.errors.values()]
    quantity = "target error rate" if table.is_classification else "target MSE / variance of y"
    chart = Chart(
        f"{table.title}: {settings.draws} draws, 95% bars",
        Axis("penalty λ: flexible to stiff", (7e-5, 1.4), log=True),
        Axis(quantity, (0, 1.2 * max(map(max, means)))),
        alt=f"Error on the {table.title} target against the penalty, for four weightings.",
    ).shade(marked / 1.25, marked * 1.25, Role.TRUTH)
    return add_curves(chart, PENALTIES, study.errors)


def _change_chart(errors: Mapping[str, Scores]) -> Chart:
    names: dict[float, str] = {
        place: TABLES[name].title.replace(" ", "<br>") for place, name in enumerate(errors)
    }
    chart = Chart(
        "Every table: below 0, weights help",
        Axis("table", (-0.5, len(errors) - 0.5), ticks=names),
        Axis("error, relative to no weights", (-0.9, 0.9), format="+.0%"),
        alt="For each table, how much true weights and two kinds of KMM change the error, with 95% bars.",
    ).hline(0, NONE.role)
    for offset, key in ((-0.2, TRUE), (0, EXACT_KMM), (0.2, RIDGE_KMM)):
        changes = np.transpose([(table[key] - table[NONE]) / table[NONE].mean() for table in errors.values()])
        x, mean = np.arange(len(errors)) + offset, changes.mean(axis=0)
        chart.points(x, mean, key.role, key.name, size=9, opacity=1, error=margin(changes), pin=True)
    return chart


def tally(errors: Mapping[str, Scores], key: Weighting) -> tuple[int, int]:
    """On how many tables a weighting clearly helps, and clearly hurts."""
    signs = [direction(table[key] - table[NONE]) for table in errors.values()]
    return signs.count(-1), signs.count(1)


def present(settings: Tables, studies: Mapping[str, Study]) -> Display:
    errors = {name: study.at(settings.penalty) for name, study in studies.items()}
    table, study, own = TABLES[settings.table], studies[settings.table], errors[settings.table]
    typical = PENALTIES[int(np.median(study.tuned))]
    marked = nearest_on(PENALTIES, settings.penalty or typical)
    measure = "error rate" if table.is_classification else "mean squared error over the variance of y"
    help = f"{table.title}: the target's {measure}, averaged over draws."
    readouts = [Readout(key.name, float(values.mean()), help, key.role) for key, values in own.items()]
    (helps, hurts), (true_helps, true_hurts) = tally(errors, EXACT_KMM), tally(errors, TRUE)
    sentence = (
        f"On {table.title}, KMM **{verdict(own[EXACT_KMM], own[NONE])}**. "
        f"Of {len(errors)} tables it clearly helps on **{helps}** "
        f"and hurts on **{hurts}**; true weights help on **{true_helps}** and hurt on **{true_hurts}**."
    )
    charts = [_path_chart(settings, study, marked), _change_chart(errors)]
    return Display(charts, readouts, sentence, tuned={"penalty": typical})


def script(settings: Tables) -> str:
    penalty = settings.penalty and nearest_on(PENALTIES, settings.penalty)
    return benchmark.script(
        settings.table, settings.learner, penalty, settings.centre, settings.seed, settings.draws
    )


_SHOWN = ("penalty", "table", "learner", "long_run")
VIEW = View(
    "tables", "Five tables", Tables, _SHOWN, run, present, script, slow=True, picks=("penalty", "table")
)
