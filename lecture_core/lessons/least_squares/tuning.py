"""The leave-one-out score over bandwidth and penalty, beside the true error that it stands in for."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from lecture_core.charts import Axis, Chart, Role
from lecture_core.charts.ratio import ratio_chart, x_grid
from lecture_core.checks import Array
from lecture_core.lessons.least_squares.knobs import penalty_stops
from lecture_core.ratio import ULSIF
from lecture_core.ratio.basis import bumps, squared_distances
from lecture_core.ratio.least_squares import WIDTHS
from lecture_core.teaching import scripts
from lecture_core.teaching.display import Display, Readout, number
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.method import fitted
from lecture_core.teaching.sample import SampleSettings, scenario_choice
from lecture_core.teaching.settings import choice, stops
from lecture_core.teaching.standard import breakdowns

Cell: TypeAlias = tuple[int, int]  # a position among the widths, and one among the penalties
_ACROSS, _UP = np.log10(WIDTHS), np.log10(ULSIF.penalties)
_EQUAL_WEIGHTS = -0.5  # the loss of w = 1, under either criterion


@dataclass(frozen=True)
class Surface(SampleSettings):
    scenario: str = scenario_choice(
        "shimodaira", "gaussian", "two_bumps", "wide_target", "no_shift", "one_shifted", default="two_bumps"
    )
    width: float | None = stops(
        r"Bandwidth $\sigma$ / median",
        WIDTHS,
        default=None,
        help="In units of the median distance between points. *Automatic* is the best-scoring cell's.",
    )
    penalty: float | None = penalty_stops(None)
    criterion: str = choice(
        "Score",
        {"bounded": "Bounded (ours)", "squared": "Squared (the authors')"},
        default="bounded",
        help="Both score each point with a fit that has not seen it. One point can decide the squared score.",
    )


@dataclass(frozen=True, eq=False)
class Grid:
    """``scores`` and ``errors`` have one row a width. The other two also hold values along a last axis."""

    scores: Array
    errors: Array
    weights: Array
    curves: Array | None

    @property
    def chosen(self) -> Cell:
        return _lowest(self.scores)

    @property
    def best(self) -> Cell:
        return _lowest(self.errors)


def _lowest(surface: Array) -> Cell:
    return divmod(int(surface.argmin()), surface.shape[1])


def run(settings: Surface) -> Grid:
    return _grid(settings.sample_only(), settings.criterion)


@lru_cache(maxsize=16)
def _grid(settings: SampleSettings, criterion: str) -> Grid:
    scenario, sample = settings.build_scenario(), settings.draw()
    fit = fitted(settings.draw(), ULSIF, criterion=criterion)
    on_line = scenario.dimension == 1
    points = [sample.x_source, sample.x_target, x_grid(scenario)[:, None] if on_line else sample.x_source[:1]]
    distances = [squared_distances(fit.scaling_(x), fit.centres_) for x in points]
    weights, curves = [], []
    for bandwidth in fit.tuning_.grids["bandwidth"]:
        source, target, grid = (bumps(squares, bandwidth) for squares in distances)
        values, vectors = np.linalg.eigh(source.T @ source / len(source))
        alpha = (target.mean(axis=0) @ vectors / np.add.outer(ULSIF.penalties, values)) @ vectors.T
        weights.append(np.maximum(alpha @ source.T, 0))
        curves.append(np.maximum(alpha @ grid.T, 0))
    rescaled = weights / np.maximum(np.mean(weights, axis=-1, keepdims=True), 1e-300)
    errors = np.abs(rescaled - scenario.ratio(sample.x_source)).mean(axis=-1)
    return Grid(fit.tuning_.losses, errors, np.array(weights), np.array(curves) if on_line else None)


def _yours(settings: Surface, grid: Grid) -> Cell:
    """A link may name a value between two on the grid."""
    row, column = (
        automatic if value is None else int(np.abs(axis - np.log10(value)).argmin())
        for value, axis, automatic in zip(
            (settings.width, settings.penalty), (_ACROSS, _UP), grid.chosen, strict=True
        )
    )
    return row, column


def _map(title: str, name: str, surface: Array, role: Role, grid: Grid, yours: Cell) -> Chart:
    chart = Chart(
        title,
        Axis("σ / median", (-0.98, 0.68), ticks={float(np.log10(w)): f"{w:g}" for w in (0.25, 1, 4)}),
        Axis("penalty λ", (-6.25, 1.25), ticks={-6: "10⁻⁶", -4: "10⁻⁴", -2: "0.01", 0: "1"}),
        alt=f"{title} over bandwidth and penalty. Stronger colour is better; marks show three cells.",
    ).heatmap(_ACROSS, _UP, surface.T, role, name)
    for (row, column), look, label, symbol, size in (
        (yours, Role.TRUE_WEIGHTS, "Yours", "square-open", 19),
        (grid.chosen, Role.TRUE_WEIGHTS, "Chosen", "circle", 8),
        (grid.best, Role.TRUE_WEIGHTS, "Best", "star-open", 14),
    ):
        chart.points([_ACROSS[row]], [_UP[column]], look, label, symbol=symbol, size=size, opacity=1)
    return chart


def present(settings: Surface, grid: Grid) -> Display:
    scenario, yours = settings.build_scenario(), _yours(settings, grid)
    # A few wild cells would otherwise take up the whole range of colours.
    worst = max(_EQUAL_WEIGHTS, float(np.median(grid.scores)))
    scores = grid.scores.clip(min(2 * float(np.quantile(grid.scores, 0.2)), _EQUAL_WEIGHTS), worst)
    errors = grid.errors.clip(max=np.quantile(grid.errors, 0.8))
    curve = None if grid.curves is None else grid.curves[yours]
    estimate = ratio_chart(scenario, settings.draw(), grid.weights[yours], curve, "Yours")
    charts = [
        _map("Leave-one-out score", "score", scores, Role.ESTIMATE, grid, yours),
        _map("True error", "ratio error", errors, Role.TRUTH, grid, yours),
        estimate,
    ]
    error, chosen, best = (float(grid.errors[cell]) for cell in (yours, grid.chosen, grid.best))
    readouts = [
        Readout(
            "Score, yours", float(grid.scores[yours]), "Lower is better. Equal weights have a loss of −0.5."
        ),
        Readout("Score, chosen", float(grid.scores.min()), "The lowest score on the grid."),
        Readout("Error, yours", error, "Mean distance from the true ratio, after rescaling to mean 1."),
        Readout("Error, chosen", chosen, "The same, at the cell with the lowest score.", Role.ESTIMATE),
        Readout("Error, best", best, "The lowest on the grid. Finding it takes the true ratio.", Role.TRUTH),
    ]
    sentence = (
        f"Without seeing the true ratio, leave-one-out chose a cell with error **{number(chosen, 2)}**; "
        f"the best of the {grid.errors.size} has **{number(best, 2)}**."
    )
    sentence += "" if yours == grid.chosen else f" Yours has **{number(error, 2)}**."
    tuned = {"width": WIDTHS[grid.chosen[0]], "penalty": ULSIF.penalties[grid.chosen[1]]}
    automatic = {name: value for name, value in tuned.items() if getattr(settings, name) is None}
    return Display(charts, readouts, sentence, breakdowns(scenario), tuned=automatic)


def script(settings: Surface) -> str:
    grid = run(settings)
    return scripts.script(
        "from lecture_core import scenarios, weights\nfrom lecture_core.ratio import ULSIF",
        settings.sample_code(),
        f"""
        inputs = {{"source": sample.x_source, "target": sample.x_target}}
        tuning = ULSIF(criterion="{settings.criterion}").fit(**inputs).tuning_
        truth = scenario.ratio(sample.x_source)

        # Positions on the grid. Trying every cell against the truth finds the best one.
        chosen = divmod(tuning.losses.argmin(), tuning.losses.shape[1])
        cells = {{"yours": {_yours(settings, grid)}, "chosen": chosen, "best": {grid.best}}}
        for name, (i, j) in cells.items():
            fit = ULSIF(bandwidth=tuning.grids["bandwidth"][i], penalty=tuning.grids["penalty"][j])
            error = weights.ratio_error(fit.fit(**inputs).weights_, truth)
            print(f"{{name}}: score {{tuning.losses[i, j]:.4g}}, error {{error:.4g}}")
        """,
    )


_SHOWN = ("width", "penalty", "criterion", "scenario")
VIEW = View("tuning", "Leave one out", Surface, _SHOWN, run, present, script)
