"""Any set of estimators on the sample that the method pages use."""

from dataclasses import dataclass

from lecture_core.lessons.compare import figures, knobs, report
from lecture_core.lessons.compare.contest import Contest, model_settings, run_contests
from lecture_core.teaching.display import Display
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.sample import ModelSettings


@dataclass(frozen=True)
class OneSample(ModelSettings):
    methods: tuple[str, ...] = knobs.method_choices()
    measure: str = knobs.measure_choice()


def run(settings: OneSample) -> Contest:
    return run_contests([model_settings(settings)], settings.methods, draws=1)[0]


def present(settings: OneSample, contest: Contest) -> Display:
    return Display(
        [figures.row_chart(contest, shown) for shown in figures.measures_shown(contest, settings.measure)],
        report.readouts(contest),
        f"On this sample, {report.verdict(contest)}",
        report.warnings([contest]),
        report.table(contest),
    )


def script(settings: OneSample) -> str:
    return report.script(settings, settings.methods, draws=1)


_SHOWN = ("n_source", "methods", "scenario", "measure")
VIEW = View("sample", "One sample", OneSample, _SHOWN, run, present, script, slow=True)
