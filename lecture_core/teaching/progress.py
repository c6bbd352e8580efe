"""Lets an experiment report its progress without knowing who is watching."""

from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

T_co = TypeVar("T_co", covariant=True)
Watcher = Callable[[float, str], None]

# A context variable, because each piece of work runs in a thread of its own.
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Steps(Sized, Protocol[T_co]):
    def __iter__(self) -> Iterator[T_co]: ...


def track(steps: Steps[T_co], label: str) -> Iterator[T_co]:
    """Iterate, reporting before each step. The watcher may abandon the run at any report."""
    watcher = _watcher.get()
    for done, step in enumerate(steps):
        if watcher:
            watcher(done / len(steps), label)
        yield step


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
