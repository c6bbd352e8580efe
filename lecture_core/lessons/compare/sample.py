"""Any set of estimators on the sample that the method pages use."""

from dataclasses import dataclass

from lecture_core.lessons.compare import figures, knobs, report
from lecture_core.lessons.compare.contest import Contest, experiment
from lecture_core.lessons.compare.standings import Standings
from lecture_core.teaching.display import Display
from lecture_core.teaching.sample import ModelSettings
from lecture_core.teaching.view import View


@dataclass(frozen=True)
class OneSample(ModelSettings):
    repeats = 1

    methods: tuple[str, ...] = knobs.method_choices()
    published: bool = knobs.published_toggle()
    measure: str = knobs.measure_choice()


def present(settings: OneSample, contest: Contest) -> Display:
    standings = Standings(contest, settings.published)
    return Display(
        [figures.row_chart(standings, m) for m in figures.measures_shown(standings, settings.measure)],
        report.readouts(standings),
        f"On this sample, {report.verdict(standings)}{report.forms(standings)}",
        report.warnings(settings.build_scenario(), [standings]),
        report.table(standings),
    )


_SHOWN = ("n_source", "methods", "published", "scenario", "measure")
VIEW = View("sample", "One sample", OneSample, _SHOWN, experiment, present, slow=True)
