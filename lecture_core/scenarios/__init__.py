"""Toy problems whose truth is known: the two laws, their ratio, and the exact risk of any model."""

from lecture_core.scenarios.catalogue import (
    SCENARIOS,
    all_shifted,
    classification,
    gaussian,
    lipschitz,
    no_overlap,
    no_shift,
    one_shifted,
    own,
    rough,
    shimodaira,
    two_bumps,
    wide_target,
)
from lecture_core.scenarios.laws import Bounded, Law, Normal, NormalMixture, Uniform
from lecture_core.scenarios.scenario import Batch, Sample, Scenario

__all__ = [
    "SCENARIOS",
    "Batch",
    "Bounded",
    "Law",
    "Normal",
    "NormalMixture",
    "Sample",
    "Scenario",
    "Uniform",
    "all_shifted",
    "classification",
    "gaussian",
    "lipschitz",
    "no_overlap",
    "no_shift",
    "one_shifted",
    "own",
    "rough",
    "shimodaira",
    "two_bumps",
    "wide_target",
]
