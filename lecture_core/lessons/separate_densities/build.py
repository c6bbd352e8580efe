"""The exercise in which the student writes the method."""

from lecture_core.checks import Array
from lecture_core.kernels import Gaussian
from lecture_core.ratio import separate_densities_weights
from lecture_core.teaching.builds import Build


def _unnormalised(source: Array, target: Array) -> Array:
    return Gaussian(0.2)(source, target).mean(axis=1) / Gaussian(0.3)(source).mean(axis=1)


BUILD = Build(
    separate_densities_weights,
    {"source_bandwidth": 0.3, "target_bandwidth": 0.2},
    task="Estimate each density with the Gaussian kernel, using $h = 0.3$ for the source and $h = 0.2$ "
    "for the target, in the units of $x$. At each source point, divide the target's estimate by "
    "the source's. "
    "Do not leave that point out of the source's estimate.",
    starter="""
source_bandwidth, target_bandwidth = 0.3, 0.2

# 1. At each source point x, average the normal densities N(x; x_i, h²) over a sample's points x_i.
# 2. Do that for both samples, each with its own h.
# 3. Divide the target's estimate by the source's.
""",
    slips={
        "The shape is right, but each estimate must be divided by its own h. The two bandwidths differ, so "
        "they do not cancel.": _unnormalised,
        "The two bandwidths are swapped.": {"source_bandwidth": 0.2, "target_bandwidth": 0.3},
        "You have used h as a variance. It is a standard deviation.": {
            "source_bandwidth": 0.3**0.5,
            "target_bandwidth": 0.2**0.5,
        },
    },
    meanings="`source_bandwidth` and `target_bandwidth` are the two values of $h$.",
    variations=[("source_bandwidth", 0.15), ("target_bandwidth", 0.4)],
)
