"""How long ``shiftlab grade`` takes for a class, and how often a copied number would earn the points."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from zipfile import ZIP_DEFLATED, ZipFile

from threadpoolctl import threadpool_limits

from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.assignment import Assignment
from lecture_core.teaching.problems import ProblemKind
from tests.support.homework import assignment_of, encoded, hand_in

STUDENTS = 300


def seconds_to_grade(assignment: Assignment) -> float:
    """From a zip, with Python's start. A third of the answers are wrong."""
    names = [item.exercise for item in assignment.items]
    with tempfile.TemporaryDirectory() as folder:
        file, zipped = Path(folder, "week.toml"), Path(folder, "week.zip")
        file.write_text(assignment.as_file(), encoding="utf-8")
        with ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
            for number in range(STUDENTS):
                saved = hand_in(assignment, f"s{number}", wrong=names[number % 3 :: 3])
                archive.writestr(f"Student_{number}_assignsubmission_file/week.json", encoded(saved))
        command = [sys.executable, "-c", "from lecture_core.shell.command import main; main()", "grade"]
        start = time.perf_counter()
        subprocess.run([*command, file, zipped], check=True, capture_output=True)
        return time.perf_counter() - start


def chance_of_the_same_answer(kind: ProblemKind) -> float:
    problems = (kind.for_homework(str(seed)) for seed in range(STUDENTS))
    counts = Counter(round(problem.answer, problem.decimals) for problem in problems).values()
    return sum(count * (count - 1) for count in counts) / (STUDENTS * (STUDENTS - 1))


def main() -> None:
    exercises = {name: source for name, (source, _) in catalogue.current().items()}
    chances = {
        n: chance_of_the_same_answer(kind) for n, kind in exercises.items() if isinstance(kind, ProblemKind)
    }
    worst = max(chances, key=chances.__getitem__)
    print(
        f"Two students have the same answer: {median(chances.values()):.1%} at the median of "
        f"{len(chances)} problems,"
    )
    print(f"and {chances[worst]:.1%} at most, in {worst}.")
    lesson = [name for name in exercises if name.startswith("kmm.")]
    builds = [name for name in exercises if name.endswith(".build")]
    for label, names in {
        "the KMM lesson": lesson,
        "that and all seven methods": sorted({*lesson, *builds}),
    }.items():
        print(
            f"{STUDENTS} files, {len(names)} items ({label}): {seconds_to_grade(assignment_of(*names)):.1f} s"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
