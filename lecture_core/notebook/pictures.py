"""Computes a notebook's pictures. The live view and the saved picture share each run."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache, lru_cache
from threading import Event, Lock, Thread
from typing import Any

from threadpoolctl import ThreadpoolController

from lecture_core.notebook.addresses import Address
from lecture_core.progress import STARTING, watched_by
from lecture_core.render.contract import Frame
from lecture_core.render.frames import displayed_part, guarded_frame
from lecture_core.teaching.display import Display
from lecture_core.teaching.links import Picture
from lecture_core.teaching.overlays import overlaid
from lecture_core.teaching.scripts import Run


class _OneThread:
    """Holds BLAS to one thread, which is faster for small matrices, while any picture is being computed.

    The limit is the whole process's, so the student's own comes back when the last picture is done.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _libraries().limit(limits=1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


@cache
def _libraries() -> Any:
    return ThreadpoolController().select(user_api="blas")  # finding them takes milliseconds


_one_thread = _OneThread()


@lru_cache(maxsize=32)
def _computed(picture: Picture) -> tuple[Display, list[Run]]:
    with _one_thread:
        return overlaid(picture, picture.view.display(picture.settings))


def result_of(picture: Picture) -> Any:
    with _one_thread:
        return deepcopy(picture.view.run(picture.settings))  # pictures share their cached samples


def display_of(picture: Picture) -> Display:
    return _computed(picture)[0]


def frame_of(address: Address) -> Frame:
    picture = address.picture
    return guarded_frame(address.lesson, picture, lambda: displayed_part(picture, *_computed(picture)))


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
