"""The answer of ``diagnose``."""

from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lecture_core.diagnosis import remarks, verdict
from lecture_core.diagnosis.findings import Findings
from lecture_core.diagnosis.mean import Mean
from lecture_core.diagnosis.performance import Performance
from lecture_core.tables.spelling import quote

_JOINT_TEST, _MOST_NAMED = "all features together (MMD)", 5


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """``str(report)`` is the model's performance, then the verdict with its reasons, cautions and notes."""

    #: None without a usable outcome.
    performance: Performance | None
    shift_found: bool
    #: Whether the evidence is that the model predicts the target better with the weights.
    reweight: bool
    #: One for each source row, under its index, with mean 1. Survey weights are multiplied in. All are NaN
    #: if the estimator gave none. They are given whatever the verdict, so read that first.
    weights: pd.Series
    #: (Σw)² / Σw², where one person's rows count once. NaN without weights.
    effective_sample_size: float
    #: By feature, smallest first and adjusted for the number of tests; then that of all features together.
    p_values: dict[str, float]
    headline: str
    reason: str
    cautions: tuple[str, ...]
    notes: tuple[str, ...]
    #: None without an outcome, or without weights.
    mean: Mean | None
    #: The features that tell the tables apart by themselves.
    telltale: tuple[str, ...]
    #: The columns that were not tested for a shift, identifiers aside.
    untested: tuple[str, ...]
    #: A column that looks like a person's number, if ``groups`` was not given.
    likely_group: str | None
    #: Internal, for the app's page: a key of ``verdicts.toml``, and all that it rests on.
    kind: str
    findings: Findings

    def paragraphs(self) -> list[str]:
        """The reason, the evidence of a shift, and the mean."""
        parts = [self.reason]
        if self.performance and isinstance(self.findings.benefit, str):
            parts[0] += f" {self.findings.benefit}"
        parts.append(f"{remarks.shift_sentence(self.findings.shift)} {self._statistics()}")
        if self.mean:
            parts.append(f"The verdict is about prediction; a mean is another question. {self.mean}")
        if self.mean and not self.mean.withheld:
            parts[-1] += (
                " The interval is for the target's mean, and assumes that the outcome follows the "
                "same rule there."
            )
        return parts

    def lists(self) -> list[tuple[str, tuple[str, ...]]]:
        """The cautions and the notes under their titles, where there are any."""
        return [
            (title, items) for title, items in (("Cautions", self.cautions), ("Notes", self.notes)) if items
        ]

    def figure(self) -> Any:
        """A ``plotly.graph_objects.Figure`` of the performance, the balance and the weights."""
        from lecture_core.diagnosis.figure import whole_figure

        return whole_figure(self.findings)

    def to_html(self) -> str:
        """The page that ``save`` writes."""
        from lecture_core.diagnosis.saved import saved_page

        return saved_page(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one HTML file, with the charts, a methods paragraph and versions. It needs no network."""
        Path(path).write_bytes(self.to_html().encode("utf-8", errors="replace"))

    def _statistics(self) -> str:
        def spell(p: float) -> str:
            return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"

        *columns, (_, joint) = self.p_values.items()
        named = ", ".join(f"{quote(name)} {spell(p)}" for name, p in columns[:_MOST_NAMED])
        which = "The smallest adjusted p-values" if len(columns) > _MOST_NAMED else "Adjusted p-values"
        text = f"{which}: {named}. For {_JOINT_TEST}, {spell(joint)}."
        if np.isnan(self.effective_sample_size):
            return text
        size = f"{self.effective_sample_size:,.0f} of {len(self.weights):,} source rows"
        return f"{text} With the weights, the effective sample size is {size}."

    def __str__(self) -> str:
        lead = [str(self.performance)] if self.performance else []
        lists = ["\n- ".join([f"{title}:", *items]) for title, items in self.lists()]
        return "\n\n".join([*lead, f"{self.headline}.", *self.paragraphs(), *lists])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        def tag(name: str, words: str) -> str:
            # A notebook would set what follows a bare $ as a formula.
            return f"<{name}>{escape(words).replace('$', '<span>$</span>')}</{name}>"

        parts = [tag("p", str(self.performance))] if self.performance else []
        parts += [tag("h4", self.headline), *(tag("p", part) for part in self.paragraphs())]
        for title, items in self.lists():
            parts += [tag("strong", title), "<ul>", *(tag("li", item) for item in items), "</ul>"]
        return f"<div>{''.join(parts)}</div>"


def _mean_to_give(findings: Findings, kind: str) -> Mean | None:
    """Without its number for the target, if a check or the verdict speaks against that."""
    mean = findings.mean
    if mean and findings.withheld:
        return mean.without_number(findings.withheld)
    # The model's error can show a change in the outcome that its average does not.
    if mean and not mean.withheld and kind in ("outcome_changed", "helps_despite_change"):
        return mean.without_number("The outcome seems to follow another rule in the target.")
    return mean


def write_report(findings: Findings, index: pd.Index) -> Report:
    kind, counted = verdict.judge(findings), findings.prepared.counted
    findings = replace(findings, mean=_mean_to_give(findings, kind))
    weights, size = np.full(len(index), np.nan), np.nan
    if not isinstance(findings.weighting, str):
        weights[~counted], weights[counted] = 0, findings.weighting.weights / counted.mean()
        size = findings.weighting.effective_size
    by_feature = sorted((min(tests), name) for name, tests in findings.shift.p_values.items())
    return Report(
        performance=findings.performance,
        effective_sample_size=size,
        p_values={name: p for p, name in by_feature} | {_JOINT_TEST: findings.shift.mmd_p_value},
        shift_found=findings.shift.found,
        reweight=verdict.WORDING[kind].get("reweight", False),
        weights=pd.Series(weights, index, name="weight"),
        headline=verdict.headline(findings, kind),
        reason=verdict.reason(findings, kind),
        cautions=tuple(remarks.cautions(findings, kind)),
        notes=(*remarks.notes(findings), *(findings.performance.notes if findings.performance else ())),
        mean=findings.mean,
        telltale=findings.coverage.telltale if kind == "telltale" else (),
        untested=findings.prepared.untested,
        likely_group=findings.prepared.likely_group,
        kind=kind,
        findings=findings,
    )
