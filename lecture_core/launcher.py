"""The ``shiftlab`` command: run the app from any folder, passing options on to ``streamlit run``."""

import sys
from pathlib import Path

from lecture_core.ui import internals


def app_path() -> Path:
    """``app.py``: inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    packaged = package / "_app" / "app.py"
    return packaged if packaged.exists() else package.parent / "app.py"


def main() -> None:
    internals.run([str(app_path()), *sys.argv[1:]])
