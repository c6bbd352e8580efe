"""Kernel ridge regression under covariate shift: with no weights, truncated weights or pseudo-labels."""

from lecture_core.adaptation.path import Brownian, RidgePath
from lecture_core.adaptation.problems import halves, ramps, thinning
from lecture_core.adaptation.pseudo_labels import PseudoLabelRidge
from lecture_core.adaptation.truncated import TruncatedKernelRidge, truncated_ridge, truncation_level

__all__ = [
    "Brownian",
    "PseudoLabelRidge",
    "RidgePath",
    "TruncatedKernelRidge",
    "halves",
    "ramps",
    "thinning",
    "truncated_ridge",
    "truncation_level",
]
