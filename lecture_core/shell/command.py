"""The ``shiftlab`` command: run the app from any folder, export it, grade homework, or write the labs."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from io import TextIOWrapper
from pathlib import Path
from urllib.parse import urlsplit

from lecture_core import tours
from lecture_core.tours.tour import Tour, Unreadable

_USAGE = """shiftlab [--tour FILE] [Streamlit's options]
       shiftlab export FOLDER [--tour FILE] [--server URL]
       shiftlab grade ASSIGNMENT FOLDER [--out FOLDER] [--server URL] [--decimal-comma]
       shiftlab labs FOLDER [--solutions]"""


def app_path() -> Path:
    """``app.py``: inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "_app" / "app.py"
    return packaged if packaged.exists() else package.parent / "app.py"


def main() -> None:
    if sys.argv[1:2] == ["export"]:
        return _export(sys.argv[2:])
    if sys.argv[1:2] == ["grade"]:
        return _grade(sys.argv[2:])
    if sys.argv[1:2] == ["labs"]:
        from lecture_core.notebook.command import main as write_labs

        return write_labs(sys.argv[2:])
    about = (
        "Run the course. Or “export” it as static files, “grade” homework, or write the “labs” as notebooks. "
        "Each of these has its own --help.\n"
    )
    parser = ArgumentParser("shiftlab", _USAGE, about, add_help=False, allow_abbrev=False)
    parser.add_argument("--tour", type=Path, metavar="FILE", help="offer this tour to every visitor")
    options, rest = parser.parse_known_args()
    if "--help" in rest:
        print(parser.format_help())  # Streamlit adds its own
    if options.tour:
        _read(options.tour)
        os.environ[tours.GIVEN] = str(options.tour.resolve())

    from lecture_core.shell import internals  # the export does without Streamlit

    return internals.run([str(app_path()), *rest])


def _export(arguments: list[str]) -> None:
    parser = ArgumentParser(
        "shiftlab export", description="Write the course as static files, for any web host."
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="new, empty, or an earlier export")
    parser.add_argument("--tour", type=Path, metavar="FILE", help="export this tour alone")
    parser.add_argument(
        "--server", type=_address, metavar="URL", help="a live copy, for whatever needs a server"
    )
    options = parser.parse_args(arguments)
    tour = options.tour and _read(options.tour)

    from lecture_core.export.folder import FolderRefused
    from lecture_core.export.site import export

    try:
        export(options.folder, tour, options.server or "")
    except (FolderRefused, OSError, RuntimeError) as cause:
        sys.exit(f"Nothing was exported. {cause}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Any earlier export is as it was.")
    for place, stop in enumerate(tour.stops if tour else (), 1):
        if stop.page.name in ("challenge", "your_data"):
            print(f"Stop {place} ({stop.page.title}) needs the live app, and says so.")
    print(f"Done. To see it: python -m http.server --directory {options.folder}")


def _grade(arguments: list[str]) -> None:
    parser = ArgumentParser("shiftlab grade", description="Grade the files that students handed in.")
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="its file, or its link in quotation marks")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a folder or a zip of the hand-ins")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="new or empty; by default, FOLDER-grades")
    parser.add_argument("--server", type=_address, metavar="URL", help="the app that the reports link to")
    parser.add_argument("--decimal-comma", action="store_true", help="write 1,5 between semicolons")
    options = parser.parse_args(arguments)

    from lecture_core.labs.homework.command import grade_folder
    from lecture_core.labs.homework.refusal import Refused

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a student's name may be outside the terminal's alphabet
    try:
        grade_folder(
            options.assignment, options.folder, options.out, options.server or "", options.decimal_comma
        )
    except Refused as cause:
        sys.exit(f"Nothing was graded. {cause}")
    except OSError as cause:
        sys.exit(f"The results could not be written. {cause}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Any earlier results are as they were.")


def _address(text: str) -> str:
    # Not urlsplit's password, which misses one that holds a "/" or a "#".
    if "@" in text:
        raise ArgumentTypeError(
            "leave out the user name and password, since this address is written into every page "
            "(in a path, write @ as %40)"
        )
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise ArgumentTypeError("it must begin with http:// or https://")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"


def _read(path: Path) -> Tour:
    try:
        tour = tours.at_path(path)
    except (OSError, Unreadable) as cause:
        sys.exit(f"The tour {path} cannot be read. {getattr(cause, 'strerror', cause)}")
    for fault in tour.faults:
        print(fault, file=sys.stderr)
    return tour
