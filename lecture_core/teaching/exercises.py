"""What closes a lesson: a summary, practice, a goal on the live experiment, and a method to build."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, make_dataclass, replace
from functools import partial
from typing import Any

from lecture_core.teaching.builds import Build
from lecture_core.teaching.display import Display
from lecture_core.teaching.practice import Derivation, Situation, read_derivation, read_situations
from lecture_core.teaching.problems import ProblemKind
from lecture_core.teaching.settings import Settings, declared
from lecture_core.teaching.view import AnyView

EXERCISES = "exercises"
_NOT_MET = "**Optional goal (explained at the end of the text): not yet met.**"


@dataclass(frozen=True)
class MethodSummary:
    """A method on one screen. The revision sheet gathers these."""

    name: str
    objective: str
    solution: str
    assumptions: str
    tuning: str
    guarantee: str
    fails: str


@dataclass(frozen=True)
class Need:
    readout: str
    above: float = -float("inf")
    below: float = float("inf")


@dataclass(frozen=True)
class Goal:
    """``view`` has only the controls that the student may move, and says when the goal is met."""

    view: AnyView
    task: str
    hint: str
    moral: str
    solution: Settings


@dataclass(frozen=True)
class Exercises:
    summary: Sequence[str]
    method: MethodSummary | None
    problems: Sequence[ProblemKind]
    derivation: Derivation
    situations: Sequence[Situation]
    goal: Goal
    build: Build | None


def read_exercises(
    data: Mapping[str, Any],
    views: Mapping[str, AnyView],
    problems: Sequence[ProblemKind],
    build: Build | None,
) -> Exercises:
    return Exercises(
        data["summary"],
        MethodSummary(**data["method"]) if "method" in data else None,
        problems,
        read_derivation(**data["derivation"]),
        read_situations(data["situations"]),
        _goal(views, **data["goal"]),
        build,
    )


def _goal(
    views: Mapping[str, AnyView],
    view: str,
    start: Mapping[str, Any],
    controls: Sequence[str],
    needs: Sequence[Mapping[str, Any]],
    solution: Mapping[str, Any],
    **text: str,
) -> Goal:
    base, fields = views[view], []
    opening = base.spelled(start)
    for name, control in base.settings.controls().items():
        value = getattr(opening, name)
        free = declared(replace(control, default=value, carried=False))
        fields.append((name, Any, free if name in controls else field(default=value)))
    settings = make_dataclass("Goal", fields, bases=(base.settings,), frozen=True)
    present = partial(_judged, base, [Need(**need) for need in needs])
    own = replace(
        base, id=EXERCISES, title="Exercises", settings=settings, shown=tuple(controls), present=present
    )
    return Goal(replace(own, picks=()), solution=own.spelled(solution), **text)


def _judged(view: AnyView, needs: Sequence[Need], settings: Settings, result: Any) -> Display:
    display = view.present(settings, result)
    readouts, parts, met = {readout.label: readout for readout in display.readouts}, [], []
    for need in needs:
        readout = readouts[need.readout]
        met.append(not isinstance(readout.value, str) and need.above < readout.value < need.below)
        limits = [("above", need.above), ("below", need.below)]
        words = (
            f"{side} {f'{100 * limit:g}%' if readout.percent else f'{limit:,g}'}".replace("-", "−")
            for side, limit in limits
            if abs(limit) < float("inf")
        )
        parts.append(f"{'✓' if met[-1] else '✗'} *{need.readout}* must be {' and '.join(words)}")
    asked = [need.readout for need in needs]
    return replace(
        display,
        readouts=sorted(display.readouts, key=lambda readout: readout.label not in asked),
        front=3,
        sentence=f"{'**Goal met.**' if all(met) else _NOT_MET} " + " · ".join(parts),
        met=all(met),
    )
