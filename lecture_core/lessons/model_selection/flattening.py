"""Choosing how far to flatten the training weights by plain and by weighted cross-validation."""

from functools import partial

from lecture_core.charts import Axis
from lecture_core.lessons.model_selection import curves, knobs
from lecture_core.teaching.lesson import OldView as View

_AXIS = Axis("training power γ (0: no weights)", (-0.06, 1.06))
KNOB = curves.Knob("power", knobs.POWERS, _AXIS, largest_risk=3.0)

VIEW: View[curves.Candidate, curves.Curves] = View(
    "flattening",
    "Flattening",
    curves.Candidate,
    ("power", "degree", "ratio", "scenario"),
    partial(curves.run, KNOB),
    partial(curves.present, KNOB),
    partial(curves.script, KNOB),
)
