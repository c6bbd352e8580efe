"""Put a figure in front of its reader, wherever the code runs. Plotly's own ``show`` can hang in a
terminal."""

import os
import sys
import tempfile
import webbrowser
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

#: A file that begins so is ours to replace.
_OPENING = (
    "<!doctype html>\n<!-- Charts of Covariate Shift Lab. Running the script again replaces this file. -->\n"
)


def show_figure(figure: Any, name: str, picture: str = "") -> None:
    """Under the cell in a notebook; anywhere else as ``name``.html, which opens if there is a display.

    ``picture`` is an SVG, for those who read the saved notebook without Plotly.
    """
    ipython, marimo = sys.modules.get("IPython"), sys.modules.get("marimo")
    if marimo and marimo.running_in_notebook():
        marimo.output.append(figure)
    elif ipython and hasattr(ipython.get_ipython(), "kernel"):
        from IPython.display import display

        display(
            figure._repr_mimebundle_()
            | {"text/plain": name}
            | ({"image/svg+xml": picture} if picture else {}),
            raw=True,
        )
    else:
        path = _write(_page(figure, name), name)
        print(f"The charts are in {path}", file=sys.stderr)
        if sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            webbrowser.open(path.as_uri())


def _page(figure: Any, title: str) -> bytes:
    config = {"displaylogo": False, "responsive": True}
    body = figure.to_html(full_html=False, include_plotlyjs=True, config=config, div_id="charts")
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><link rel="icon" href="data:,">'
    page = (
        f'<html lang="en"><head>{head}</head><body style="max-width:1100px;margin:auto">{body}</body></html>'
    )
    return (_OPENING + page).encode()


def _write(page: bytes, name: str) -> Path:
    """In the present folder, or in a temporary one if that cannot be written."""
    try:
        paths = (Path(f"{name}.html" if k == 1 else f"{name}_{k}.html").absolute() for k in count(1))
        path = next(path for path in paths if not os.path.lexists(path) or _is_ours(path))
        path.write_bytes(page)
    except OSError:
        path = Path(tempfile.mkdtemp(prefix="shiftlab-")) / f"{name}.html"
        path.write_bytes(page)
    return path


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()
