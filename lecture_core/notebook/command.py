"""``shiftlab labs FOLDER``: write the lab notebooks. A file that exists is never changed."""

import sys
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path


def main(arguments: list[str]) -> None:
    about = "Write the eight lab notebooks. A file that is already there is left as it is."
    parser = ArgumentParser("shiftlab labs", description=about)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="it is made if it does not exist")
    parser.add_argument("--solutions", action="store_true", help="also write each lab with its solutions")
    options = parser.parse_args(arguments)

    from lecture_core.notebook.labs import labs  # after the options, so that --help is quick

    folder: Path = options.folder.expanduser()
    wanted = [*labs(), *(labs(solutions=True) if options.solutions else ())]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        kept = [lab.name for lab in wanted if not _create(folder / lab.name, lab.text)]
    except FileExistsError:
        sys.exit(f"No labs were written: {folder} is a file, not a folder.")
    except OSError as cause:
        sys.exit(f"The labs cannot be written to {folder}. {cause.strerror}.")
    written = len(wanted) - len(kept)
    print(f"Wrote {written} {'notebook' if written == 1 else 'notebooks'} to {folder}.")
    if kept:
        print(
            "These were there already, and are unchanged. For a new copy of one, rename it and "
            "run this again."
        )
        print("\n".join(f"  {name}" for name in kept))
    if not find_spec("anywidget"):
        print("Their live pictures need the notebook extra. To add it, run: pip install anywidget")


def _create(path: Path, text: str) -> bool:
    """False if something has that name."""
    if path.is_dir():  # Windows would deny permission
        return False
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(text.encode())
    except BaseException:
        path.unlink()  # half a notebook would be kept for ever, as if it were a student's work
        raise
    return True
