"""Computes a notebook's pictures. The live view and the saved picture share each run."""

from collections.abc import Callable
from functools import lru_cache
from threading import Event, Thread

from lecture_core.notebook.addresses import Address
from lecture_core.progress import STARTING, watched_by
from lecture_core.render.contract import DisplayPart, Frame
from lecture_core.render.frames import display_part, guarded_frame
from lecture_core.teaching.display import Display
from lecture_core.teaching.links import Picture
from lecture_core.teaching.overlays import overlaid
from lecture_core.teaching.scripts import Run


@lru_cache(maxsize=32)
def _computed(picture: Picture) -> tuple[Display, list[Run]]:
    return overlaid(picture, picture.view.display(picture.settings))


def display_of(picture: Picture) -> Display:
    return _computed(picture)[0]


def frame_of(address: Address) -> Frame:
    picture = address.picture

    def displayed() -> DisplayPart:
        display, further = _computed(picture)
        return {**display_part(display), "script": picture.view.script(picture.settings, display, further)}

    return guarded_frame(address.lesson, picture, displayed)


class _Cancelled(BaseException):
    """Ends work that nobody waits for. It is no failure, so it passes the guards against those."""


class Computation:
    """Makes a frame in a thread of its own, so that the kernel can report on it, stop it and run cells."""

    def __init__(self, make: Callable[[], Frame]) -> None:
        self.progress = STARTING
        self._frame: Frame | None = None
        self._is_cancelled = False
        self._ended = Event()
        Thread(target=self._run, args=(make,), daemon=True).start()

    def frame(self, seconds: float) -> Frame | None:
        """None, if it is not there within that time."""
        self._ended.wait(seconds)
        return self._frame

    def cancel(self) -> None:
        self._is_cancelled = True

    def _run(self, make: Callable[[], Frame]) -> None:
        try:
            with watched_by(self._watch):
                self._frame = make()
        except _Cancelled:
            pass
        finally:
            self._ended.set()

    def _watch(self, done: float, label: str) -> None:
        if self._is_cancelled:
            raise _Cancelled
        self.progress = done, label
