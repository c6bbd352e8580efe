"""The widget behind ``show``. It answers ``web/hosts/notebook-widget.js``, which lists the messages.

Python owns the link. The browser reports each move, and hears of a link that was set anywhere else.
The link is not synchronised as widget state, whose late echoes would pull a slider back during a drag.
"""

import inspect
import warnings
from itertools import takewhile
from traceback import walk_stack
from typing import Any

import anywidget
import traitlets
from IPython.display import display, update_display

from lecture_core import outline
from lecture_core.export.page import site_data
from lecture_core.labs.challenge.page import truth_frame
from lecture_core.notebook.addresses import Address, read_link
from lecture_core.notebook.browser_files import files_version, packed_files, stage_part
from lecture_core.notebook.pictures import Computation, display_of, frame_of, result_of
from lecture_core.notebook.saved_picture import saved_picture, title_of
from lecture_core.render.assets import asset
from lecture_core.render.contract import Frame, Report
from lecture_core.render.frames import settings_part, to_json
from lecture_core.teaching.links import decode

_REPORT_EVERY = 0.25  # seconds
_NOT_RUNNING = "The live view is not running."


class LiveView(anywidget.AnyWidget):
    """A view of the course with its controls. ``show`` makes one."""

    _esm = asset("hosts/notebook-widget.js")
    #: The picture's link, in full. Set it to any link or address, or ``observe`` it.
    link = traitlets.Unicode()
    #: The link when the controls last came to rest. By it, marimo runs the cells that read the view.
    link_at_rest = traitlets.Unicode().tag(sync=True)

    def __init__(self, link: str) -> None:
        self._address = _read(link)
        #: Counts the links that were set from Python. A move that was made before the last one is ignored.
        self._revision = 0
        #: By the browser's view that asked. One widget can be on show in several places.
        self._computations: dict[str, tuple[Address, Computation]] = {}
        self._saved: Address | None = None
        super().__init__(link_at_rest=self._address.link)
        self._take(self._address)
        self.on_msg(self._answer)

    @property
    def settings(self) -> dict[str, Any]:
        """The value of each control that applies, by its name in the link. None stands for *Auto*."""
        settings = self._address.picture.settings
        return {name: getattr(settings, name) for name in settings.active_controls()}

    @property
    def readouts(self) -> dict[str, float | str]:
        """The numbers under the charts, by their labels, and not rounded."""
        return {readout.label: readout.value for readout in display_of(self._address.picture).readouts}

    @property
    def result(self) -> Any:
        """What the view's experiment returns for the present settings: ``result`` in the view's script."""
        return result_of(self._address.picture)

    def __repr__(self) -> str:
        return f"show({self._address.link!r})"

    # The link

    @traitlets.validate("link")
    def _spell_in_full(self, proposal: Any) -> str:
        link: str = proposal["value"]
        return link if link == self._address.link else _read(link).link

    @traitlets.observe("link")
    def _follow(self, change: Any) -> None:
        if change["new"] == self._address.link:
            return
        self._address = _read(change["new"])
        self._revision += 1
        self.send({"changedBy": "python"})
        self._update_saved()

    def _take(self, address: Address) -> None:
        self._address = address
        self.link = address.link

    # The saved picture

    @property
    def _saved_name(self) -> str:
        return f"shiftlab-saved-{self.model_id}"

    def _ipython_display_(self) -> None:
        """Two outputs, since JupyterLab does not fall back on a picture that shares one with a widget."""
        data, metadata = super()._repr_mimebundle_()
        display({**data, "text/plain": _NOT_RUNNING}, metadata=metadata, raw=True)
        self._saved = self._address
        display(saved_picture(self._saved, self._saved_name), raw=True, display_id=self._saved_name)

    def _update_saved(self) -> None:
        if self._saved not in (None, self._address):
            self._saved = self._address
            bundle = saved_picture(self._address, self._saved_name)
            update_display(bundle, raw=True, display_id=self._saved_name)

    # The browser's messages

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        kind, asker = message["kind"], message["from"]
        answer: object = None
        if kind == "open":
            answer = self._opening()
        elif kind == "frame":
            answer = self._frame_or_report(asker, _address_in(message))
        elif kind == "commit":
            answer = truth_frame(*_address_in(message))
        elif kind == "cancel":
            self._cancel(asker)
        elif kind == "move" and message["revision"] == self._revision:
            self._move(asker, _address_in(message))
        elif kind == "rest" and _address_in(message) == self._address:
            self._update_saved()
        files = packed_files() if kind == "files" else []
        self.send({"to": asker, "id": message["id"], "json": to_json(answer).decode()}, files)

    def _opening(self) -> dict[str, object]:
        address = self._address
        return {
            "part": stage_part(address),
            "link": address.link,
            "title": title_of(address),
            "revision": self._revision,
            "version": files_version(),
            "environment": site_data("")["environment"],
            "savedClass": self._saved_name,
        }

    def _move(self, asker: str, address: Address) -> None:
        if address != self._address:
            self.send({"changedBy": asker})
            self._take(address)

    def _frame_or_report(self, asker: str, address: Address) -> Frame | Report:
        """The browser asks again after each report, so a study never holds the kernel for long."""
        running = self._computations.get(asker)
        if running is None or running[0] != address:
            self._cancel(asker)
            running = self._computations[asker] = address, Computation(lambda: frame_of(address))
        if frame := running[1].frame(_REPORT_EVERY):
            del self._computations[asker]
            return frame
        return {**settings_part(*address), "progress": running[1].progress}

    def _cancel(self, asker: str) -> None:
        if running := self._computations.pop(asker, None):
            running[1].cancel()


def _read(link: str) -> Address:
    address, remarks = read_link(link)
    for remark in remarks:
        warnings.warn(remark, stacklevel=_callers_level())
    return address


def _callers_level() -> int:
    """A warning should point at the cell's line, past this package and traitlets."""
    frames = (frame for frame, _ in walk_stack(inspect.currentframe()))
    packages = (frame.f_globals.get("__name__", "").partition(".")[0] for frame in frames)
    return sum(1 for _ in takewhile(("lecture_core", "traitlets").__contains__, packages))


def _address_in(message: dict[str, Any]) -> Address:
    lesson = outline.staged(message["lesson"])
    if lesson is None:
        raise ValueError(f"There is no lesson {message['lesson']!r}.")
    return Address(lesson, decode(lesson, message["link"]))
