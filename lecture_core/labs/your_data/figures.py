"""The charts. Titles and text alternatives are plain text; other text from a table goes through ``label``."""

from collections.abc import Mapping

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.diagnosis.benefit import Benefit, Comparison, margin_of
from lecture_core.diagnosis.data import Data
from lecture_core.diagnosis.shift import Separation
from lecture_core.diagnosis.weighting import WEIGHT_AXIS, weight_bins
from lecture_core.summaries import as_label
from lecture_core.tables.encoding import SOURCE, TARGET
from lecture_core.tables.spelling import quote
from lecture_core.teaching.display import number

MOST_BARS = 8


def label(text: str, longest: int = 18) -> str:
    """Our dark theme would take "rgb(…)" for a colour, so brackets are escaped too."""
    return as_label(text, longest).replace("(", "&#40;")


def share_bars(
    title: str, axis: str, series: Mapping[str, tuple[Role, Mapping[str, float]]], feature: str = ""
) -> Chart:
    """Shares by name, for the first few names of the first series: features, or one feature's categories."""
    everything = list(next(iter(series.values()))[1])
    names = everything[:MOST_BARS]
    alt = " ".join(
        f"{legend}: {', '.join(f'{quote(name)} {shares[name]:.0%}' for name in names)}."
        for legend, (_, shares) in series.items()
    )
    top = max(0.1, *(shares[name] for _, shares in series.values() for name in names))
    if len(names) < len(everything):
        title += f" ({len(names)} of {len(everything)})"
    ticks: dict[float, str] = {place: label(name) for place, name in enumerate(names)}
    rows = Axis(label(feature, 30), ticks=ticks, heading=f"Category of {feature}" if feature else "Feature")
    chart = Chart(title, Axis(axis, (0, 1.05 * top), format=".0%"), rows, alt=f"{axis}. {alt}")
    for legend, (role, shares) in series.items():
        chart.bars(names, [shares[name] for name in names], role, legend, horizontal=True)
    return chart


def feature_chart(data: Data, name: str, weights: Array | None = None) -> Chart:
    """One feature in the target, against the source as it is or as weighted. Gaps are left out."""
    feature = next(feature for feature in data.features if feature.name == name)
    title = "One feature, in both samples" if weights is None else "The same feature, after weighting"
    legend, role = ("Source", Role.SOURCE) if weights is None else ("Weighted source", Role.ESTIMATE)
    source, target = feature.known(SOURCE), feature.known(TARGET)
    # A little for every row, in case all that have a value have a weight of 0.
    weights = (data.masses[SOURCE] if weights is None else weights)[feature.present(SOURCE)] + 1e-12
    target_weights = data.masses[TARGET][feature.present(TARGET)]
    if feature.levels is not None:
        ours, theirs = (
            dict(
                zip(
                    feature.classes,
                    np.bincount(codes, masses, len(feature.classes)) / masses.sum(),
                    strict=True,
                )
            )
            for codes, masses in ((source, weights), (target, target_weights))
        )
        ours = dict(sorted(ours.items(), key=lambda item: -abs(item[1] - theirs[item[0]])))
        return share_bars(
            title, "Share of rows", {legend: (role, ours), "Target": (Role.TARGET, theirs)}, name
        )

    edges = _edges(source, target)
    # Charts keep five digits, which would not tell 1,000,001 from 1,000,002.
    origin = edges[0] if abs(edges[0]) > 200 * (edges[-1] - edges[0]) else 0.0
    offset = f", minus {origin:.12g}" if origin else ""
    across = Axis(label(name, 40) + offset, heading=name + offset)
    medians = (
        np.quantile(source, 0.5, weights=weights, method="inverted_cdf"),
        np.quantile(target, 0.5, weights=target_weights, method="inverted_cdf"),
    )
    alt = (
        f"Histograms of {quote(name)}. Its median is {number(medians[0])} in the {legend.lower()} "
        f"and {number(medians[1])} in the target."
    )
    chart = Chart(title, across, Axis("Share of rows", format=".0%"), alt=alt)
    for values, masses, colour, text in (
        (source, weights, role, legend),
        (target, target_weights, Role.TARGET, "Target"),
    ):
        chart.histogram(values - origin, edges - origin, colour, text, weights=masses)
    return chart


def _edges(source: Array, target: Array) -> Array:
    """Bins for the bulk of both samples; outliers count in the outer ones. Whole numbers get whole bins."""
    ends = np.array([np.quantile(side, [0.005, 0.995], method="nearest") for side in (source, target)])
    low, high = ends.min(), ends.max()
    if low == high:
        low, high = min(source.min(), target.min()), max(source.max(), target.max())
    bins = int(np.clip(np.sqrt(2 * min(len(source), len(target))), 8, 30))
    if low == high or all((side == np.floor(side)).all() for side in (source, target)):
        step = max(np.ceil((high - low + 1) / bins), np.spacing(abs(high)))
        return low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1)
    return np.linspace(low, high, bins + 1)


def score_chart(separation: Separation) -> Chart:
    alt = (
        f"Histograms of the classifier's score. Its median is {np.median(separation.source):.2f} in the "
        f"source and {np.median(separation.target):.2f} in the target."
    )
    x = Axis("Classifier's probability that a row is a target row", (0, 1))
    chart = Chart("Where the samples meet", x, Axis("Share of rows", format=".0%"), alt=alt)
    edges = np.linspace(0, 1, 21)
    chart.histogram(separation.source, edges, Role.SOURCE, "Source")
    return chart.histogram(separation.target, edges, Role.TARGET, "Target")


def weight_chart(weights: Array) -> Chart:
    """Both a count and a mass, because a histogram of the rows hides the few that matter."""
    edges = weight_bins(weights)
    alt = f"A histogram of weights up to {number(weights.max())}, with median {number(np.median(weights))}."
    x = Axis(WEIGHT_AXIS, (edges[0], edges[-1]), log=True, heading="Weight")
    chart = Chart("The spread of the weights", x, Axis("Share", format=".0%"), alt=alt)
    chart.histogram(weights, edges, Role.SOURCE, "Of the rows")
    return chart.histogram(
        weights, edges, Role.ESTIMATE, "Of the total weight", weights=weights, filled=False
    )


def comparisons(benefit: Benefit) -> dict[str, Comparison]:
    on_target = {"Target labels": benefit.on_target} if benefit.on_target else {}
    return {"Weighted validation": benefit.validated} | on_target


def error_chart(benefit: Benefit) -> Chart:
    judged = comparisons(benefit)
    alt = " ".join(
        f"{way}: {number(both.plain.estimate)} unweighted and {number(both.weighted.estimate)} weighted."
        for way, both in judged.items()
    )
    chart = Chart("The error of each model", Axis("", heading="Judged by"), Axis(benefit.loss), alt=alt)
    chart.layout["yaxis"]["automargin"] = True
    for legend, role, losses in (
        ("Unweighted", Role.UNWEIGHTED, [both.plain for both in judged.values()]),
        ("Weighted", Role.ESTIMATE, [both.weighted for both in judged.values()]),
    ):
        margins = [margin_of(each) for each in losses]
        chart.bars(list(judged), [each.estimate for each in losses], role, legend, error=margins)
    return chart


def change_chart(benefit: Benefit) -> Chart:
    judged = comparisons(benefit)
    alt = " ".join(f"{way}: the error changes by {both}." for way, both in judged.items())
    changes, margins = [both.change for both in judged.values()], [both.margin for both in judged.values()]
    reach = max(0.1, *(abs(change) + min(margin, 2) for change, margin in zip(changes, margins, strict=True)))
    x = Axis("", (-0.6, len(judged) - 0.4), categories=list(judged), heading="Judged by")
    y = Axis("Change in error", (-1.1 * reach, 1.1 * reach), format=".0%")
    chart = Chart("What the weights change, with 95% intervals", x, y, alt=alt).hline(0, Role.UNWEIGHTED)
    chart.layout["yaxis"]["automargin"] = True
    return chart.points(
        range(len(judged)),
        changes,
        Role.ESTIMATE,
        "Below zero, the weights help",
        size=11,
        opacity=1,
        error=margins,
        series="Weighted against unweighted",
    )
