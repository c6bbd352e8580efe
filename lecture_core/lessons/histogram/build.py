"""The exercise in which the student writes the method."""

from lecture_core.ratio import ball_weights
from lecture_core.teaching.builds import Build

BUILD = Build(
    ball_weights,
    {"radius": 0.2505, "threshold": 0.16},
    task="Around each source point, take the ball of radius $r = 0.2505$, in the units of $x$. Divide the "
    "ball's share of the target sample by its share of the source sample. Count the point itself too. "
    "Where the source's share is "
    r"below $\alpha = 0.16$, the weight is 0.",
    starter="""
radius, threshold = 0.2505, 0.16  # no two points are exactly this far apart

# 1. For each source point, find the share of each sample that lies within the radius.
# 2. Divide the target's share by the source's.
# 3. Give 0 where the source's share is below the threshold.
""",
    slips={
        "The threshold is missing: a ball with too small a share of the source gives 0.": {"threshold": 0},
        "Your radius is half of what it should be: r is not the diameter.": {"radius": 0.12525},
    },
    meanings=r"`radius` is $r$, and `threshold` is $\alpha$.",
    variations=[("radius", 0.1505), ("threshold", 0.06)],
)
