"""One biased selection from a real table, and what the true weights undo."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_core import sampling
from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.datasets import TABLES
from lecture_core.lessons.real_data.paired import table_choice
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import Settings, choice, random_seed, slider
from lecture_core.weights import effective_sample_size, normalise

_POOL = 300
_RULES: dict[str, tuple[Callable[..., Array], float]] = {
    "mean": (sampling.near_mean, 0.05),
    "component": (sampling.along_first_component, 0.5),
}


@dataclass(frozen=True)
class Selecting(Settings):
    bias: float = slider(
        "Bias $b$", 0.0, 6.0, step=0.1, default=1.0, help="0 keeps every row. The other views use 1."
    )
    table: str = table_choice("breast_cancer")
    rule: str = choice(
        "Favour rows",
        {"mean": "Near the mean", "component": "Low on component 1"},
        default="mean",
        help="The talk uses the first rule for breast cancer, and the second kind for its other tables.",
    )
    seed: int = random_seed()


class Result(NamedTuple):
    rows: sampling.Selection
    components: Array
    y: Array

    @property
    def means(self) -> tuple[float, float, float]:
        """Of y: on the target, on the source, and on the weighted source."""
        kept = self.y[self.rows.source]
        weighted = np.average(kept, weights=self.rows.true_weights)
        return float(self.y[self.rows.target].mean()), float(kept.mean()), float(weighted)


@lru_cache(maxsize=len(TABLES))
def _prepared(table: str) -> tuple[Array, Array, Array]:
    x, y = TABLES[table].arrays()
    x = sampling.z_scores(x)
    return x, sampling.principal_components(x)[:, :2], y


def run(settings: Selecting) -> Result:
    x, components, y = _prepared(settings.table)
    rule, strength = _RULES[settings.rule]
    chances = rule(x, strength=strength * settings.bias)
    return Result(sampling.select(chances, _POOL, settings.seed), components, y)


def _pool_chart(result: Result) -> Chart:
    rows, (first, second) = result.rows, result.components.T
    pool = result.components[np.r_[rows.source, rows.dropped]]
    low, high = pool.min(axis=0) - 0.4, pool.max(axis=0) + 0.4
    chart = Chart(
        "Which rows are kept",
        Axis("first principal component", (low[0], high[0])),
        Axis("second principal component", (low[1], high[1])),
        alt="The pool's rows on two principal components. Kept rows are discs whose area shows the true "
        "weight, which grows where rows are rarely kept; dropped rows are rings.",
    )
    lost, kept, sizes = rows.dropped, rows.source, normalise(rows.true_weights)
    chart.points(first[lost], second[lost], Role.TRUTH, "Dropped", symbol="circle-open")
    return chart.points(first[kept], second[kept], Role.SOURCE, "Kept; area is weight", weights=sizes, size=7)


def _outcome_chart(settings: Selecting, result: Result) -> Chart:
    table, rows = TABLES[settings.table], result.rows
    if table.is_classification:
        edges, labels, title = np.array([0.5]), ["benign", "malignant"], "diagnosis"
    else:
        edges, title = np.quantile(result.y, [0.25, 0.5, 0.75]).round(), table.outcome.replace("_", " ")
        labels = [f"up to {edge:g}" for edge in edges] + ["more"]
    groups = np.digitize(result.y, edges, right=True)
    alt = f"The share of each group of {title} in the target, the source and the weighted source."
    chart = Chart("The outcome moves too", Axis(title), Axis("share of rows", (0, 1), format=".0%"), alt=alt)
    for name, role, members, weights in (
        ("Target", Role.TARGET, rows.target, None),
        ("Source", Role.SOURCE, rows.source, None),
        ("Source, true weights", Role.TRUE_WEIGHTS, rows.source, rows.true_weights),
    ):
        totals = np.bincount(groups[members], weights, len(labels))
        chart.bars(labels, totals / totals.sum(), role, name)
    return chart


def present(settings: Selecting, result: Result) -> Display:
    table, kept = TABLES[settings.table], len(result.rows.source)
    effective, is_share = effective_sample_size(result.rows.true_weights), table.is_classification
    quantity = "malignant share" if is_share else f"mean {table.outcome.replace('_', ' ')}"
    sides = (("Target", Role.TARGET), ("Source", Role.SOURCE), ("Weighted", Role.TRUE_WEIGHTS))
    target, source, weighted = (
        Readout(f"{side} {'share' if is_share else 'mean'}", mean, f"The {quantity}.", role, percent=is_share)
        for (side, role), mean in zip(sides, result.means, strict=True)
    )
    readouts = [
        Readout("Rows kept", kept, f"Out of a pool of {_POOL}. They are the source."),
        Readout("Effective size", effective, "How many equally weighted rows the weighted source is worth."),
    ]
    sentence = (
        f"The {quantity} is **{target.text}** in the target and **{source.text}** in the source. True "
        f"weights make it **{weighted.text}**, and the {kept} rows count as **{number(effective, 2)}**."
    )
    charts = [_pool_chart(result), _outcome_chart(settings, result)]
    return Display(charts, [*readouts, target, source, weighted], sentence)


def script(settings: Selecting) -> str:
    rule, strength = _RULES[settings.rule]
    return scripts.script(
        f"""
        import numpy as np

        from lecture_core import datasets, sampling, weights

        table = datasets.TABLES["{settings.table}"]  # table.credit says whose it is
        x, y = table.arrays()
        chances = sampling.{rule.__name__}(sampling.z_scores(x), strength={strength} * {settings.bias})
        rows = sampling.select(chances, pool={_POOL}, seed={settings.seed})

        print(f"Rows kept: {{len(rows.source)}}")
        print(f"Effective size: {{weights.effective_sample_size(rows.true_weights):.4g}}")
        print(f"Target: {{y[rows.target].mean():.4g}}")
        print(f"Source: {{y[rows.source].mean():.4g}}")
        print(f"Weighted: {{np.average(y[rows.source], weights=rows.true_weights):.4g}}")
        """
    )


VIEW = View("selection", "Biased selection", Selecting, ("bias", "table", "rule"), run, present, script)
