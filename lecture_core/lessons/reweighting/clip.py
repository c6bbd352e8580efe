"""Clipping: the true weights cut off at a cap."""

from dataclasses import dataclass

import numpy as np

from lecture_core.charts import Axis
from lecture_core.lessons.reweighting.tradeoff import (
    Study,
    Tradeoff,
    trade_off,
    tradeoff_display,
    tradeoff_script,
)
from lecture_core.teaching.display import Display
from lecture_core.teaching.lesson import OldView as View
from lecture_core.teaching.settings import stops

CAPS = (*(float(f"{lead}e{power}") for power in range(-3, 2) for lead in (1, 2, 3, 5)), 100.0)


@dataclass(frozen=True)
class Clipping(Study):
    cap: float = stops(
        "Cap $c$", CAPS, default=1.0, help=r"The weights are $\min(w, c)$. A tiny cap makes nearly all equal."
    )


def run(settings: Clipping) -> Tradeoff:
    return trade_off(settings, np.minimum, CAPS, settings.cap)


def present(settings: Clipping, result: Tradeoff) -> Display:
    across = Axis("cap c (low: nearly equal weights)", (0.6 * CAPS[0], CAPS[-1] / 0.6), log=True)
    return tradeoff_display(settings, result, settings.cap, "cap", across)


def script(settings: Clipping) -> str:
    return tradeoff_script(settings, f"weights.clip(ratio, max_weight={settings.cap})")


VIEW = View("clip", "Clipping", Clipping, ("cap", "n_source", "degree", "scenario"), run, present, script)
