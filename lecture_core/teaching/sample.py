"""The settings that choose a scenario and a sample. They mean the same on every page, and carry over."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lecture_core.comparison import Comparison, baselines
from lecture_core.learners import Logistic, PolynomialRidge
from lecture_core.scenarios import SCENARIOS, Sample, Scenario
from lecture_core.teaching.controls import count_stops
from lecture_core.teaching.settings import Built, Settings, choice, random_seed, slider, stops

SCENARIO_LABELS: Mapping[str, str] = {
    "shimodaira": "Shimodaira's cubic",
    "gaussian": "Two Gaussians of your choice",
    "two_bumps": "Two-bump target",
    "wide_target": "Target wider than source",
    "no_overlap": "No overlap",
    "no_shift": "No shift",
    "rough": "Rough laws, smooth ratio",
    "classification": "Two classes in the plane",
    "one_shifted": "One of d inputs shifts",
    "all_shifted": "All d inputs shift",
    "lipschitz": "Bounded ratio on a cube",
}
#: The scenarios with one input and a numeric outcome.
ON_THE_LINE = ("shimodaira", "gaussian", "two_bumps", "wide_target", "no_overlap", "no_shift", "rough")
#: The size of a cache with an entry for each sample: a hall of students, each on a sample of their own.
SAMPLES_KEPT = 256

# For each scenario, the setting that supplies each of its arguments.
_ARGUMENTS: Mapping[str, Mapping[str, str]] = {
    "gaussian": {name: name for name in ("source_mean", "source_sd", "target_mean", "target_sd")},
    "no_overlap": {"gap": "gap"},
    "rough": {"periods": "periods"},
    "one_shifted": {"dimension": "dimension", "shift": "shift"},
    "all_shifted": {"dimension": "dimension", "shift": "shift_each"},
    "lipschitz": {"dimension": "dimension"},
}


def scenario_choice(*offered: str, default: str = "shimodaira") -> Any:
    """For the field named ``scenario``; all scenarios unless some are named."""
    options = {name: SCENARIO_LABELS[name] for name in offered or SCENARIO_LABELS}
    help = "The two laws of $x$, and the law of $y$ given $x$ that they share."
    return choice("Scenario", options, default=default, help=help, carried=True)


def source_size(default: int = 200, low: int = 10, high: int = 1000) -> Any:
    """For the field named ``n_source``."""
    help = "Labelled points from the source. A larger sample keeps the earlier points."
    return stops("Source points $n_1$", count_stops(low, high), default=default, help=help, carried=True)


def target_size(default: int = 200, low: int = 10, high: int = 1000) -> Any:
    """For the field named ``n_target``."""
    help = "Points from the target. Methods see their $x$, never their $y$."
    return stops("Target points $n_0$", count_stops(low, high), default=default, help=help, carried=True)


def _argument(name: str, label: str, low: float, high: float, step: float, default: float, help: str) -> Any:
    def applies(settings: "ScenarioSettings") -> bool:
        return name in _ARGUMENTS.get(settings.scenario, {}).values()

    placement = {"when": applies, "under": "scenario", "carried": True}
    return slider(label, low, high, step=step, default=default, help=help, **placement)


# Equal settings give the very same object, which can then be the key of an experiment's own cache.
@lru_cache(maxsize=32)
def _scenario(name: str, **arguments: float) -> Scenario:
    return SCENARIOS[name](**arguments)


_draw = lru_cache(maxsize=SAMPLES_KEPT)(Scenario.draw)


@lru_cache(maxsize=SAMPLES_KEPT)
def _baselines(scenario: Scenario, sample: Sample, degree: int) -> Comparison:
    return baselines(scenario, sample, Logistic() if scenario.is_classification else PolynomialRidge(degree))


@dataclass(frozen=True)
class ScenarioSettings(Settings):
    """Redeclare ``scenario`` in a subclass to narrow the choice or change the default."""

    scenario: str = scenario_choice()
    source_mean: float = _argument("source_mean", "Source mean", -1.0, 1.0, 0.05, 0.0, "Its centre.")
    source_sd: float = _argument("source_sd", "Source sd", 0.1, 1.2, 0.05, 0.8, "Its standard deviation.")
    target_mean: float = _argument("target_mean", "Target mean", -1.0, 1.0, 0.05, 0.8, "Its centre.")
    target_sd: float = _argument("target_sd", "Target sd", 0.1, 1.2, 0.05, 0.4, "Its standard deviation.")
    gap: float = _argument("gap", "Gap", -0.9, 0.8, 0.05, 0.25, "Below 0 the two intervals overlap in part.")
    periods: int = _argument("periods", "Periods", 1, 30, 1, 10, "How often both densities jump up and down.")
    dimension: int = _argument("dimension", "Inputs $d$", 1, 20, 1, 5, "The dimension of $x$.")
    shift: float = _argument("shift", "Shift", 0.0, 2.0, 0.05, 0.75, "How far the first input moves.")
    shift_each: float = _argument(
        "shift_each", r"Shift $\delta$", 0.0, 1.0, 0.05, 0.3, "How far each one moves."
    )

    def build_scenario(self) -> Scenario:
        return _scenario(self.scenario, **self._scenario_arguments())

    def built(self) -> dict[str, Built]:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._scenario_arguments().items())
        return {"scenario": Built(self.build_scenario, f"scenarios.{self.scenario}({arguments})")}

    def _scenario_arguments(self) -> dict[str, float]:
        return {name: getattr(self, field) for name, field in _ARGUMENTS.get(self.scenario, {}).items()}


@dataclass(frozen=True)
class SampleSettings(ScenarioSettings):
    n_source: int = source_size()
    n_target: int = target_size()
    seed: int = random_seed()

    def draw(self) -> Sample:
        return _draw(self.build_scenario(), self.n_source, self.n_target, self.seed)

    def built(self) -> dict[str, Built]:
        code = f"scenario.draw(n_source={self.n_source}, n_target={self.n_target}, seed={self.seed})"
        return super().built() | {"sample": Built(self.draw, code)}


@dataclass(frozen=True)
class ModelSettings(SampleSettings):
    """A sample, and the model fitted to it: a polynomial for one input, else a linear one."""

    degree: int = slider(
        "Degree of the fit",
        1,
        5,
        step=1,
        default=1,
        help="The degree of the polynomial fitted to $y$. 1 is a straight line.",
        when=lambda settings: settings.build_scenario().dimension == 1,
    )

    def baseline(self) -> Comparison:
        return _baselines(self.build_scenario(), self.draw(), self.degree)

    def built(self) -> dict[str, Built]:
        labels = self.build_scenario().is_classification
        learner = "Logistic()" if labels else f"PolynomialRidge(degree={self.degree})"
        code = f"comparison.baselines(scenario, sample, learners.{learner})"
        return super().built() | {"baseline": Built(self.baseline, code)}
