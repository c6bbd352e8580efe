"""Covariate shift and density-ratio estimation, written to be read.

Throughout, the *source* is where labelled data comes from and the *target* is where predictions
are wanted. The density ratio is target over source.

The public interface is the modules named in ``__all__`` and, within each, its own ``__all__``.
"""

__all__ = [
    "adaptation",
    "cautions",
    "comparison",
    "conformal",
    "datasets",
    "diagnosis",
    "doubly_robust",
    "fisher",
    "integrated",
    "kernels",
    "label_shift",
    "learners",
    "mmd",
    "notebook",
    "propensity",
    "ratio",
    "sampling",
    "scenarios",
    "selection",
    "tables",
    "weights",
]
