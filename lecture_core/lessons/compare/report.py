"""A contest in numbers and words."""

from collections.abc import Sequence

from lecture_core.charts import Role
from lecture_core.lessons.compare.contest import PUBLISHED
from lecture_core.lessons.compare.standings import Entry, Standings
from lecture_core.ratio import NAMES
from lecture_core.scenarios import Scenario
from lecture_core.teaching.display import Readout, ResultPath, Table, number
from lecture_core.teaching.standard import breakdowns

_COLUMNS = {"error": "Ratio error", "risk": "Target risk", "ess": "Effective sample size", "time": "Time, ms"}


def readouts(standings: Standings) -> list[Readout]:
    at = ResultPath(standings.contest)
    averaged = f", averaged over {standings.draws} draws" * (standings.draws > 1)

    def readout(label: str, entry: Entry | None, measure: str, role: Role | None) -> Readout:
        """With no entry, the lowest among the estimators."""
        value = at.lowest[measure]
        if not standings.has_truth and (measure == "error" or entry is standings.truly_weighted):
            help = "There are no true weights to compare with."
            return Readout(label, ResultPath(None), help, role, otherwise="undefined")
        if entry:
            value = at.means[measure][entry.key]
        elif not (entry := next(iter(standings.ranking(measure)), None)):
            help = "No estimator was chosen, or none found usable weights."
            return Readout(label, value, help, role, otherwise="no estimate")
        return Readout(label, value, f"{entry.name}: the {_COLUMNS[measure].lower()}{averaged}.", role)

    return [
        readout("Lowest error", None, "error", Role.ESTIMATE),
        readout("Risk, no weights", standings.unweighted, "risk", Role.UNWEIGHTED),
        readout("Lowest risk", None, "risk", None),
        readout("Error, no weights", standings.unweighted, "error", Role.UNWEIGHTED),
        readout("Risk, true weights", standings.truly_weighted, "risk", Role.TRUE_WEIGHTS),
        Readout("Best in class", at.best_risk, "The lowest target risk of any model of this form."),
    ]


def text(entry: Entry, measure: str) -> str:
    value = entry.mean(measure)
    return "–" if value is None else number(max(round(value), 1) if measure in ("ess", "time") else value)


def verdict(standings: Standings) -> str:
    """Which estimator is best on each measure, and whether weighting helped. It starts in lower case."""
    plain, by_risk = standings.unweighted, standings.ranking("risk")
    if not by_risk:
        reason = (
            "no chosen estimator found usable weights" if standings.estimators else "no estimator is chosen"
        )
        truth = f", and true weights give **{text(standings.truly_weighted, 'risk')}**" * standings.has_truth
        return f"{reason}. With no weights the target risk is **{text(plain, 'risk')}**{truth}."
    helped = sum(entry.is_below(plain, "risk") for entry in by_risk)
    tally = f"**{helped} of {len(standings.estimators)}** lowered the risk."
    if not standings.has_truth:
        best = number(standings.contest.best_risk)
        lowest = f"**{by_risk[0].name}** has the lowest risk; the best in class is {best}"
        return f"there are no true weights to compare with. {lowest}. {tally}"
    closest = standings.ranking("error")[0]
    if not closest.is_below(plain, "error"):
        return f"**no estimator** is closer to the true ratio than equal weights are. {tally}"
    risk = "which also has" if closest is by_risk[0] else f"but **{by_risk[0].name}** has"
    return f"the estimator closest to the true ratio is **{closest.name}**, {risk} the lowest risk. {tally}"


def forms(standings: Standings) -> str:
    """What follows the sentence: which forms are on show, and which two estimators are nearly one."""
    keys = [entry.key for entry in standings.estimators]
    names = ", ".join(NAMES[key] for key in keys if key in PUBLISHED)
    form = "As published" if standings.published else "With our changes"
    twins = " *Default KMM and KuLSIF give nearly the same weights, so one cannot check the other.*"
    return f" *{form}: {names}.*" * bool(names) + twins * ("kmm" in keys and "kulsif" in keys)


def over_draws(standings: Standings) -> str:
    return "on one sample" if standings.draws == 1 else f"over {standings.draws} draws"


def table(standings: Standings) -> Table:
    rows = [[e.name, *(text(e, measure) for measure in _COLUMNS), _remark(e)] for e in standings.entries]
    return Table(["Weights", *_COLUMNS.values(), "Remarks"], rows)


def _remark(entry: Entry) -> str:
    draws, first = len(entry.trials), entry.trials[0]
    if draws == 1:
        models = list(first.get("choice", {}).items())[:3]
        chosen = ", ".join(f"{model} ({share:.0%})" for model, share in models)
        return " ".join([*[f"Chose {chosen}."] * bool(chosen), *first.get("warnings", [])])
    if entry.refusals:
        return f"No usable weights in {entry.refusals} of {draws} draws."
    firsts = [next(iter(trial["choice"])) for trial in entry.trials if trial.get("choice")]
    usual = max(firsts, key=firsts.count, default="")
    warned = sum(bool(trial.get("warnings")) for trial in entry.trials)
    return (
        f"Largest share in {firsts.count(usual)} of {draws} draws: {usual}. " * bool(firsts)
        + f"Warned in {warned} of {draws} draws." * bool(warned)
    ).strip()


def warnings(
    scenario: Scenario, steps: Sequence[Standings], wanted: int = 1, long: bool = False
) -> list[str]:
    """Where the mathematics fails, who refused, and whether the study was cut short of ``wanted`` draws."""
    found = breakdowns(scenario)
    refused = dict.fromkeys(e.name for standings in steps for e in standings.estimators if e.refusals)
    if refused:
        found.append(
            f"These found no usable weights on some sample: {', '.join(refused)}. "
            "An estimator gets no mean if it failed on any draw."
        )
    if steps[0].draws < wanted:
        advice = "Choose fewer estimators" + ("" if long else ", or start the long run")
        found.append(f"To keep the wait short, this shows {steps[0].draws} of {wanted} draws. {advice}.")
    return found
