"""The whole class's samples or attempts in one picture."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.teaching.activities import scored_fits
from lecture_core.teaching.by_hand import goal_text
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.links import Picture
from lecture_core.teaching.uncertainty import middle
from lecture_core.votes.own_work import YOURS, Work, curve

_BINS = 24
#: With no noise a risk can be zero but for rounding, and with wild weights it can overflow.
_RISKS_SHOWN = (1e-6, 1e6)
#: The middle 90% of fewer values than this would be little more than their range.
_ENOUGH_FOR_A_SPREAD = 10


def class_samples(picture: Picture, works: Sequence[Work]) -> Display:
    """The unweighted fit, and the first weighted one. A third bundle of lines would hide both."""
    fits = scored_fits(picture.view.display(picture.settings))
    own, roles = fits[0].chart, {fit.name: fit.role for fit in fits[:2]}
    alt = "One fitted curve for each student's sample, with and without weights, beside the true curve."
    lines = Chart("The class's fits", own.x, own.y, alt=alt)
    inputs = next(record.columns[own.headings[0]] for record in own.records if record.name == "Target")
    first, last = middle(inputs)
    lines.shade(first, last, Role.TARGET, "Most target inputs")
    for name, role in roles.items():
        _add_curves(
            lines, curve(own, name)[0], [w.curves[name] for w in works if name in w.curves], role, name
        )
    _copy_curves(lines, own, but=own.fits)

    risks = {name: np.array([w.scores[name] for w in works if name in w.scores]) for name in roles}
    shown = {name: values.clip(*_RISKS_SHOWN) for name, values in risks.items()}
    usual = np.clip([fit.risk for fit in fits[:2]], *_RISKS_SHOWN)
    everything = np.concatenate([*shown.values(), usual])
    low, high = 2 ** np.floor(np.log2(everything.min()) - 0.2), 2 ** np.ceil(np.log2(everything.max()) + 0.2)
    axis = Axis("target risk", (low, high), log=True)
    histogram = _histogram("The class's risks", axis, np.geomspace(low, high, _BINS + 1), shown, roles)
    readouts = [_median(f"{name}: median risk", risks[name], role) for name, role in roles.items()]
    return Display([lines, histogram], readouts, _wins(works, list(roles)))


def _wins(works: Sequence[Work], names: Sequence[str]) -> str:
    if not works:
        return "Each student's fit appears here when they draw their sample."
    pairs = [[work.scores[name] for name in names] for work in works if work.scores.keys() >= set(names)]
    if len(names) < 2 or not pairs:
        return "The settings are the same for everyone. Only the random samples differ."
    wins = sum(weighted < plain and not np.isclose(weighted, plain) for plain, weighted in pairs)
    missing = (
        f" In {len(works) - len(pairs):,} more, there was no weighted fit." if len(pairs) < len(works) else ""
    )
    return (
        f"Weighting lowered the target risk in **{wins:,}** of **{len(pairs):,}** "
        f"sample{'' if len(pairs) == 1 else 's'}.{missing}"
    )


def class_attempts(picture: Picture, works: Sequence[Work]) -> Display:
    view, settings = picture.view, replace(picture.settings, reveal=True)  # type: ignore[call-arg]
    result = view.run(settings)
    display = view.display_of(settings, result)
    own, best, label = display.charts[0], result.solver.objective, display.readouts[0].label.partition(",")[0]
    alt = "One curve for each student's attempt, beside the solver's."
    lines = Chart("The class's attempts", own.x, own.y, alt=alt)
    _add_curves(
        lines, curve(own, YOURS)[0], [work.curves[YOURS] for work in works], Role.ESTIMATE, "The class"
    )
    _copy_curves(lines, own, but={YOURS})

    reached = np.array([work.scores[YOURS] for work in works if work.scores])
    low, high = np.quantile([*reached, best, result.goal], [0, 1])
    edges = np.linspace(low - 0.1 * (high - low), high + 0.1 * (high - low), _BINS + 1)
    axis = Axis(label if label.isupper() else label.lower(), (edges[0], edges[-1]))
    histogram = _histogram(
        "What they reached", axis, edges, {"The class": reached}, {"The class": Role.ESTIMATE}
    )
    histogram.vline(best, Role.RIVAL, "The solver")
    met = int(np.sum(np.sign(reached - result.goal) == np.sign(best - result.goal)))
    readouts = [
        _median(f"{label}: the class's median", reached, Role.ESTIMATE),
        Readout(f"{label}, solver", best, display.readouts[1].help, Role.RIVAL),
    ]
    sentence = f"Attempts that met the goal of {goal_text(result.goal)}: **{met:,}** of **{len(works):,}**."
    return Display([lines, histogram], readouts, sentence)


def _add_curves(chart: Chart, x: Array, curves: Sequence[Array], role: Role, name: str) -> None:
    if curves:
        opacity = float(np.clip(2 / np.sqrt(len(curves)), 0.08, 0.8).round(2))
        chart.lines(x, np.array(curves), role, name, opacity=opacity, series="")


def _copy_curves(chart: Chart, original: Chart, but: Collection[str]) -> None:
    """Its named curves, which are the same for everyone."""
    for trace in original.traces:
        if trace.get("mode") == "lines" and trace["name"] and trace["name"] not in but:
            chart.add(trace | {"showlegend": True}, trace["name"])


def _histogram(
    title: str, axis: Axis, edges: Array, values: Mapping[str, Array], roles: Mapping[str, Role]
) -> Chart:
    values = {name: each for name, each in values.items() if len(each)}
    tallest = max((np.histogram(each, edges)[0].max() / len(each) for each in values.values()), default=1)
    share = Axis("share of the class", (0, np.ceil(11 * tallest) / 10), format=".0%")
    chart = Chart(
        title, axis, share, alt=f"A histogram of the {axis.title}, with one value for each student."
    )
    for name, each in values.items():
        chart.histogram(each, edges, roles[name], name)
    return chart


def _median(label: str, values: Array, role: Role) -> Readout:
    help = "Half of the class has less, and half has more."
    if not len(values):
        return Readout(label, "none yet", help, role)
    median = float(np.median(values))
    if len(values) < _ENOUGH_FOR_A_SPREAD or not np.isfinite(values).all():
        return Readout(label, median, help, role)
    low, high = middle(values)
    return Readout(label, f"{number(median)} (middle 90%: {number(low)} to {number(high)})", help, role)
