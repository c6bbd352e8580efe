"""``show``: a view of the course, live in a notebook."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lecture_core.notebook.live_view import LiveView

_ABSENT = (
    "show needs the package anywidget, which is not installed. In the course's folder, run\n\n"
    '    pip install ".[notebook]"\n\n'
    "or, anywhere, pip install anywidget. Then restart Jupyter."
)


def show(link: str) -> "LiveView":
    """The live picture for a link or a full address of the app, such as ``"kmm?view=weights&ridge=0"``.

    It appears when it is the last line of a cell, or is given to ``display``. Its ``settings``, ``readouts``
    and ``result`` follow the controls, and its ``link`` can be set.

    An unknown page, view or value raises ``ValueError``. A setting that is left out or moved into its range
    gives a warning.
    """
    if find_spec("anywidget") is None:
        raise ModuleNotFoundError(_ABSENT, name="anywidget")
    from lecture_core.notebook.live_view import LiveView

    return LiveView(link)
