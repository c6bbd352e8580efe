"""Build it: a student writes a method elsewhere, and its weights are judged here. No code is run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata

from lecture_core.charts import Axis, Chart, Role
from lecture_core.checks import Array
from lecture_core.scenarios import shimodaira
from lecture_core.teaching.pasted import read_weights

#: Unequal, so that a missing n₁/n₀ shows; and few, so that no printout is cut short.
N_SOURCE, N_TARGET = 40, 25
#: How far rounding to two decimals may move a weight, with a little to spare.
ROUNDING = 0.006
#: A solver may stop short of the optimum by this share of the optimum's gain over equal weights.
SOLVER_GAP = 0.003


class Verdict(NamedTuple):
    """``message`` is plain text."""

    passed: bool
    message: str
    chart: Chart | None = None


#: The source points and the target points.
Samples = tuple[Array, Array]


def samples(seed: int = 0, n_source: int = N_SOURCE, n_target: int = N_TARGET) -> Samples:
    sample = shimodaira().draw(n_source, n_target, seed=seed)
    return sample.x_source.round(3), sample.x_target.round(3)


@dataclass(frozen=True, eq=False)
class Build:
    #: The plain form, and the arguments that the ``task`` states in Markdown.
    function: Callable[..., Array]
    arguments: Mapping[str, Any]
    task: str = ""
    #: The starter script's settings, and the steps that it leaves as comments.
    starter: str = ""
    #: What to say of weights that these other arguments, or this other function, would give.
    slips: Mapping[str, Mapping[str, Any] | Callable[[Array, Array], Array]] = field(default_factory=dict)
    #: Where solvers stop at different weights: what keeps these from being as good as ours, if anything.
    shortfall: Callable[[Array, "Build"], str] | None = None
    #: Other values of the arguments, to try a student's function with. Each is added to those before it.
    variations: Sequence[tuple[str, Any]] = ()
    #: What the arguments of a student's function stand for, in Markdown.
    meanings: str = ""
    #: How far short of the optimum a solver may stop, where there is a ``shortfall``.
    solver_gap: float = SOLVER_GAP
    points: Samples = field(default_factory=samples)

    def on(self, points: Samples) -> "Build":
        """The same task on other points."""
        return replace(self, points=points)

    def using(self, **arguments: Any) -> "Build":
        """The same task with other arguments. The slips are stated for the first ones, so they go."""
        return replace(self, arguments={**self.arguments, **arguments}, slips={})

    @property
    def parameters(self) -> str:
        """Those of the function that a student writes."""
        return f"source, target, *, {', '.join(self.arguments)}"

    @cached_property
    def weights(self) -> Array:
        return self.function(*self.points, **self.arguments)

    def judge(self, text: str) -> Verdict:
        try:
            given = read_weights(text, self.points[0][:, 0])
        except ValueError as cause:
            return Verdict(False, str(cause))
        return self.judge_weights(given)

    def judge_weights(self, given: Array) -> Verdict:
        if len(given) != len(self.points[0]):
            return Verdict(False, _miscount(given, *map(len, self.points)))
        if not (np.abs(given) <= 1e12).all():
            return Verdict(False, "One weight is above 10¹². Look for a division by something near zero.")
        if self._accepts(given):
            how = "They differ from ours, and come as near the optimum as a solver should"
            same = "They match ours, from the lesson's code"
            return Verdict(True, f"{same if _close(given, self.weights) else how}.", self._chart(given))
        return Verdict(False, next(self._diagnoses(given)), self._chart(given))

    def _accepts(self, given: Array, slack: float = 1) -> bool:
        if self.shortfall:
            return not self.shortfall(given, self)
        return _close(given, self.weights, slack)

    def _diagnoses(self, given: Array) -> Iterator[str]:
        for message, slip in self.slips.items():
            slipped = (
                slip(*self.points)
                if callable(slip)
                else self.function(*self.points, **{**self.arguments, **slip})
            )
            if _close(given, slipped):
                yield message
        right = self.weights
        if given.sum() > 0 and self._accepts(given * right.sum() / given.sum(), slack=2):
            yield _misscaled(given, given.sum() / right.sum(), len(self.points[0]) / len(self.points[1]))
        if _close(np.sort(given), np.sort(right)):
            yield "The values are right, but in another order. Keep the order of the sample's source points."
        if _reversed(given, right):
            yield (
                "These are upside down: large where they should be small. Check whether you have swapped "
                "the source and the target. The ratio is the target's density over the source's."
            )
        if self.shortfall:
            yield self.shortfall(given, self)
        worst = int(np.abs(given - right).argmax())
        yield (
            f"They differ most at source point {worst + 1}, where x = {self.points[0][worst, 0]:g}: "
            f"you have {given[worst]:.3g}, and we have {right[worst]:.3g}."
        )

    def _chart(self, given: Array) -> Chart:
        x, top = self.points[0], 1.3 * self.weights.max()
        alt = "Your weights as dots, and ours as rings, at the source points."
        chart = Chart(
            "Your weights",
            Axis("x", (min(-0.8, x.min() - 0.1), max(2.0, x.max() + 0.1))),
            Axis("weight", (-0.08 * top, top)),
            alt=alt,
        )
        chart.points(x, self.weights, Role.ESTIMATE, "Ours", size=12, opacity=0.9, symbol="circle-open")
        return chart.points(x, given, Role.RIVAL, "Yours", opacity=0.9, symbol="circle", pin=True)

    def starter_script(self) -> str:
        source, target = (
            fill(
                ", ".join(f"{value:g}" for value in x[:, 0]),
                96,
                initial_indent="    ",
                subsequent_indent="    ",
            )
            for x in self.points
        )
        return (
            f"import numpy as np\n\nsource = np.array([\n{source}\n])\ntarget = np.array([\n{target}\n])\n"
            f"{self.starter.strip()}\nweights = np.ones(len(source))  # put your own in their place\n\n"
            "print(weights.round(4).tolist())\n"
        )


def kernel_slips(bandwidth: float) -> dict[str, dict[str, float]]:
    """The usual ways to mistype a Gaussian basis function."""
    right = "exp(−d²/2σ²), at a distance d."
    return {
        f"You have used σ as a variance. The basis function is {right}": {"bandwidth": bandwidth**0.5},
        f"The 2 is missing from your basis function. It is {right}": {"bandwidth": bandwidth / 2**0.5},
    }


def sample_csv(points: Samples) -> str:
    source, target = ([f"{value:g}" for value in x[:, 0]] for x in points)
    rows = zip(source, target + [""] * (len(source) - len(target)), strict=True)
    return "source,target\n" + "".join(f"{one},{other}\n" for one, other in rows)


def _close(given: Array, right: Array, slack: float = 1) -> bool:
    """Two decimals are enough."""
    return bool(np.allclose(given, right, rtol=0.005 * slack, atol=2 * ROUNDING * slack))


def _reversed(given: Array, right: Array) -> bool:
    """Most methods do not give 1/w when the samples are swapped, so only the ranks are compared."""
    sizeable = (right > 0.2) & (given != 0)  # a threshold gives 0 either way round
    if len(set(given[sizeable])) < 5:
        return False
    return bool(np.corrcoef(rankdata(given[sizeable]), rankdata(right[sizeable]))[0, 1] < -0.6)


def _miscount(given: Array, n_source: int, n_target: int) -> str:
    count = f"There {'is 1 number' if len(given) == 1 else f'are {len(given):,} numbers'} here"
    causes = {
        n_target: "That is the number of target points. Either you have swapped the source and the target, "
        "or you have evaluated the ratio at the target points.",
        n_source + n_target: "That is both samples together: give the weights of the source points alone.",
        n_source + 1: "If the first is a column's name, delete it.",
    }
    return f"{count}, and the source has {n_source} points. {causes.get(len(given), '')}".strip()


def _misscaled(given: Array, factor: float, prior: float) -> str:
    """``prior`` is n₁/n₀."""
    opening = "The shape is right, but"
    for value, expected, cause in (
        (given.sum(), 1, "these add up to 1. A ratio averages about 1, so they should add up to about n₁."),
        (
            factor,
            1 / prior,
            "the factor n₁/n₀ is missing. The two samples differ in size, so counts are not shares.",
        ),
        (factor, 1 / prior**2, "the factor for the sample sizes is upside down. It is n₁/n₀."),
        (factor, prior, "these are n₁/n₀ times too large. Divide each sum by its own sample's size."),
    ):
        if abs(value / expected - 1) < 0.02:
            return f"{opening} {cause}"
    if abs(given.mean() - 1) < ROUNDING:
        return f"{opening} you have rescaled them to average 1. Give them as the method leaves them."
    return f"{opening} every weight is {factor:.3g} times what it should be. Look for a missing constant."
