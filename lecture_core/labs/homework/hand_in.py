"""The file that a student hands in. Nothing in it is trusted, and a score in it is never read."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from lecture_core.labs.homework.assignment import MAX_ITEMS, Assignment
from lecture_core.labs.homework.refusal import Refused, one_line, whole
from lecture_core.labs.homework.students import Student
from lecture_core.render.contract import ItemWork
from lecture_core.teaching.documents import Reader

FORMAT = "covariate-shift-lab hand-in"
VERSION = 1
MAX_BYTES = 1_000_000
_MOST_FIELDS = 100
_LONGEST_SHOWN = 10_000
_READER = Reader("a hand-in", MAX_BYTES, Refused)
_DAMAGED = "It is damaged: part of it is missing or was edited."


@dataclass(frozen=True)
class HandIn:
    #: The file's path in the folder or zip.
    file: str
    student: Student
    #: By the student's own clock.
    saved_at: datetime
    work: dict[str, ItemWork]
    #: What the file says that the student saw. It is shown to the lecturer, and never graded against.
    shown: dict[str, str]


def is_hand_in(data: bytes) -> bool:
    """By its content, since platforms rename files. An editor may have saved it as UTF-16."""
    return FORMAT.encode() in data.replace(b"\0", b"")


def read_hand_in(file: str, data: bytes, assignment: Assignment) -> HandIn:
    if not data.strip():
        raise Refused("It is empty.")
    if not is_hand_in(data):
        raise Refused("It is not a file that Hand in saved.")
    found = _READER.json(_READER.text(data).encode())
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise Refused("It is not a file that Hand in saved.")
    if isinstance(version := found.get("version"), int) and version > VERSION:
        raise Refused("It is from a newer version of the course. Upgrade, and grade again.")
    if version != VERSION:
        raise Refused(_DAMAGED)
    if _text(found, "assignment") != assignment.id:
        title, id = (one_line(_text(found, key))[:100] for key in ("title", "assignment"))
        raise Refused(f"It is for another assignment: “{title}”, with the id {id}.")
    student = Student.named(_text(found, "identifier"))
    if _text(found, "check") != student.check(assignment.id):
        raise Refused(
            f"Its identifier was changed to “{student.identifier}” after it was saved, so its "
            "answers are for another student's numbers."
        )
    work = read_work(found.get("items"))
    shown = {name: _text(item, "shown")[:_LONGEST_SHOWN] for name, item in _named(found["items"]).items()}
    return HandIn(file, student, _time(_text(found, "savedAt")), work, shown)


def read_work(items: object) -> dict[str, ItemWork]:
    return {
        name: ItemWork(fingerprint=_text(item, "fingerprint"), answers=_answers(item.get("answers")))
        for name, item in _named(items).items()
    }


def _named(items: object) -> dict[str, dict[str, Any]]:
    if not isinstance(items, dict) or len(items) > MAX_ITEMS:
        raise Refused(_DAMAGED)
    if not all(isinstance(item, dict) for item in items.values()):
        raise Refused(_DAMAGED)
    return {one_line(name)[:100]: item for name, item in items.items()}


def _answers(answers: object) -> dict[str, str]:
    if not isinstance(answers, dict) or len(answers) > _MOST_FIELDS:
        raise Refused(_DAMAGED)
    return {one_line(field)[:100]: _text(answers, field) for field in answers}


def _text(fields: dict[str, Any], key: str) -> str:
    if not isinstance(value := fields.get(key), str):
        raise Refused(_DAMAGED)
    return whole(value)


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Refused(_DAMAGED) from None
