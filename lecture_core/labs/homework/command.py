"""What ``shiftlab grade`` does."""

from itertools import count
from pathlib import Path

from threadpoolctl import threadpool_limits

from lecture_core.labs.homework.assignment import MAX_BYTES, Assignment, read_file, read_link
from lecture_core.labs.homework.collecting import collect
from lecture_core.labs.homework.grading import Grades, grade
from lecture_core.labs.homework.refusal import Refused
from lecture_core.labs.homework.reports import report_files

_OWN_COMPUTER = "http://localhost:8501/"


def grade_folder(named: str, folder: Path, out: Path | None, server: str, decimal_comma: bool) -> None:
    """``named`` is the assignment's file or link. Raises ``Refused`` or ``OSError``."""
    assignment = _assignment(named)
    if not folder.exists():
        raise Refused(f"There is no folder or zip {folder}.")
    # An earlier gradebook may hold marks that were entered by hand, so nothing is ever replaced.
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise Refused(f"{out} is not an empty folder, so it was left alone. Name a new one.")
    for fault in assignment.faults:
        print(fault)
    with threadpool_limits(1):  # small matrices are faster on one thread
        grades = grade(assignment, collect(folder))
    _print_remarks(grades)
    if not grades.students:
        raise Refused(f"{folder} has no hand-in for “{assignment.title}” that can be read.")
    app = server or assignment.app or _OWN_COMPUTER
    files = list(report_files(grades, app, decimal_comma))
    out = out or _unused_folder(folder)
    for name, content in files:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        with (out / name).open("xb") as file:
            file.write(content)
    print(f"Students graded: {len(grades.students)}. Files not graded: {len(grades.left_out)}.")
    print(f"{out} has gradebook.csv, mistakes.html, to-check.html and the folder feedback.")
    if not server:
        print(f"Their links lead to {app}. To change that, give --server URL.")


def _assignment(named: str) -> Assignment:
    try:
        if named.startswith(("http://", "https://")):
            return read_link(named)
        if Path(named).is_dir() or named.lower().endswith(".zip"):
            raise Refused("It is a folder or a zip. Name the assignment first, and then the hand-ins.")
        with Path(named).open("rb") as file:
            return read_file(file.read(MAX_BYTES + 1))
    except (OSError, Refused) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise Refused(f"The assignment {named[:80]} cannot be read. {cause}") from None


def _print_remarks(grades: Grades) -> None:
    for file, cause in grades.left_out:
        print(f"Not graded: {file}. {cause}")
    for graded in grades.students:
        if graded.notes:
            print(f"Check “{graded.hand_in.student.identifier}”: {' '.join(graded.notes)}")


def _unused_folder(graded: Path) -> Path:
    """Beside what was graded."""
    path = graded.resolve()
    stem = path.name if path.is_dir() else path.stem
    names = (f"{stem}-grades" + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(path.parent / name for name in names if not (path.parent / name).exists())
