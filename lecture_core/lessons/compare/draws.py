"""The same contest over many samples, to tell skill from luck."""

from dataclasses import dataclass

from lecture_core.lessons.compare import figures, knobs, report
from lecture_core.lessons.compare.contest import Contest, affordable_draws, model_settings, run_contests
from lecture_core.teaching.display import Display
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import ModelSettings
from lecture_core.teaching.settings import long_run, slider

_LONG_DRAWS = 100


@dataclass(frozen=True)
class Draws(ModelSettings):
    draws: int = slider("Draws", 1, 16, step=1, default=6, help="Independent samples. More keep the first.")
    methods: tuple[str, ...] = knobs.method_choices("separate_densities", "kmm", "semiparametric", "auto")
    measure: str = knobs.measure_choice()
    long_run: bool = long_run(f"{_LONG_DRAWS} draws", seconds=8)

    @property
    def wanted(self) -> int:
        return _LONG_DRAWS if self.long_run else self.draws

    @property
    def afforded(self) -> int:
        return affordable_draws([self], self.methods, self.wanted, self.long_run)


def run(settings: Draws) -> Contest:
    return run_contests([model_settings(settings)], settings.methods, settings.afforded)[0]


def _sentence(contest: Contest) -> str:
    ranking = contest.ranking("error")
    if contest.draws == 1 or len(ranking) < 2:
        return f"{report.over_draws(contest).capitalize()}, {report.verdict(contest)}"
    first, second = ranking[:2]
    wins = first.beats(second, "error")
    ties = contest.draws - wins - second.beats(first, "error")
    return (
        f"Of the estimators, **{first.name}** has the lowest mean error, {report.text(first, 'error')} "
        f"(no weights: {report.text(contest.unweighted, 'error')}). It beat the runner-up, {second.name}, "
        f"in **{wins} of {contest.draws}** draws{f', and tied in {ties}' * (ties > 0)}."
    )


def present(settings: Draws, contest: Contest) -> Display:
    return Display(
        [figures.row_chart(contest, shown) for shown in figures.measures_shown(contest, settings.measure)],
        report.readouts(contest),
        _sentence(contest),
        report.warnings([contest], settings.wanted, settings.long_run),
        report.table(contest),
    )


def script(settings: Draws) -> str:
    return report.script(settings, settings.methods, settings.afforded)


_SHOWN = ("draws", "methods", "scenario", "long_run")
VIEW = View("draws", "Many draws", Draws, _SHOWN, run, present, script, slow=True, picks=("measure",))
