"""What a student's browser is sent. Nothing here may depend on which answer is right."""

from collections.abc import Mapping

from lecture_core import outline
from lecture_core.labs.homework.assignment import Assignment, Item
from lecture_core.labs.homework.students import Student
from lecture_core.labs.homework.typed import precision, read_pasted
from lecture_core.labs.homework.variants import Choice, Steps, Variant, variant_for
from lecture_core.progress import checkpoint
from lecture_core.render.contract import ItemWork, Paper, PaperChoice, PaperItem, PaperStep
from lecture_core.render.prose import phrase, prose
from lecture_core.teaching.builds import N_SOURCE, Build, sample_csv
from lecture_core.teaching.problems import Problem

_BUILD_ADVICE = (
    "Your weights are not checked here. Test your code first on the sample in [the lesson's exercises]({}), "
    "where they are. Print at least three decimals, and give any solver a small tolerance."
)


def paper_for(assignment: Assignment, student: Student, work: Mapping[str, ItemWork]) -> Paper:
    """With the ``work`` so far, a student keeps the versions that they began, and their place in a
    derivation."""
    items = []
    for item in assignment.items:
        checkpoint()
        own = work.get(item.exercise, ItemWork(fingerprint="", answers={}))
        if variant := variant_for(assignment.id, student, item.exercise, own["fingerprint"]):
            items.append(_item(item, variant, own["answers"]))
    return Paper(
        identifier=student.identifier, student=student.key, check=student.check(assignment.id), items=items
    )


def _item(item: Item, variant: Variant, answers: Mapping[str, str]) -> PaperItem:
    exercise, task = variant.exercise, variant.task
    data = PaperItem(
        exercise=item.exercise,
        heading=exercise.heading,
        title="" if exercise.kind == "question" else phrase(exercise.title),
        points=item.points,
        fingerprint=variant.fingerprint,
        shown=variant.text,
        text=prose(variant.text),
        steps=[],
        typed="",
        inPerCent=isinstance(task, Problem) and task.asks_for_percentage,
        label="",
        fields=1,
        files={},
        reading="",
        isRead=False,
    )
    if isinstance(task, Problem):
        data["typed"] = "number"
        data["label"] = f"Your answer, {precision(task)}"
        data["shown"] += f"\n\n{data['label']}."
    elif isinstance(task, Build):
        data["typed"] = "weights"
        data["label"] = f"Paste your {N_SOURCE} weights, in the order of the source points"
        data["files"] = {"sample.csv": sample_csv(task.points), "starter.py": task.starter_script()}
        data["shown"] += f"\n\n{sample_csv(task.points)}"
        link = (
            outline.entry(exercise.lesson).link("view=exercises") if outline.lesson(exercise.lesson) else ""
        )
        data["text"] += prose(_BUILD_ADVICE.format(link))
        data["isRead"], data["reading"] = _reading(task, answers.get("weights", ""))
    else:
        data["steps"] = _open_steps(task, answers)
        data["fields"] = sum(map(len, task))
        opened = (_as_text(choice) for step in task[: len(data["steps"])] for choice in step)
        data["shown"] = "\n\n".join([variant.text.strip(), *opened]).strip()
    return data


def _open_steps(steps: Steps, answers: Mapping[str, str]) -> list[PaperStep]:
    """A later step often gives an earlier one away, so it is sent only once that is locked, right or
    wrong."""
    opened = []
    for number, choices in enumerate(steps, 1):
        confirm = f"confirmed {number}" if number < len(steps) else ""
        is_answered = all(answers.get(choice.field) in choice.options for choice in choices)
        is_locked = bool(confirm and is_answered and answers.get(confirm))
        label = f"Step {number} of {len(steps)}" if len(steps) > 1 else ""
        opened.append(
            PaperStep(label=label, choices=list(map(_choice, choices)), confirm=confirm, isLocked=is_locked)
        )
        if not is_locked:
            break
    return opened


def _choice(choice: Choice) -> PaperChoice:
    return {
        "field": choice.field,
        "prompt": phrase(choice.prompt),
        "options": [{"id": id, "text": phrase(option.text)} for id, option in choice.options.items()],
    }


def _as_text(choice: Choice) -> str:
    return "\n".join([choice.prompt, *(f"[{id}] {option.text}" for id, option in choice.options.items())])


def _reading(build: Build, pasted: str) -> tuple[bool, str]:
    """So that no marks are lost to the way in which the weights were printed."""
    if not pasted.strip():
        return False, ""
    try:
        weights = read_pasted(pasted, build)
    except ValueError as cause:
        return False, str(cause)
    if len(weights) != N_SOURCE:
        return False, f"There must be {N_SOURCE} weights, one for each source point. This has {len(weights)}."
    return True, f"Read as {N_SOURCE} weights. The first is {weights[0]:g}, and the last is {weights[-1]:g}."
