"""A progress bar that appears only when work turns out to be long."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from streamlit.delta_generator import DeltaGenerator

from lecture_core.teaching.progress import Watcher

_PAUSE = 0.15  # seconds before the bar appears, and between its updates


@contextmanager
def progress_bar(slot: DeltaGenerator) -> Iterator[Watcher]:
    """Each update is also the moment at which Streamlit drops a run that a newer one has overtaken."""
    started = shown = monotonic()

    def update(done: float, label: str) -> None:
        nonlocal shown
        if monotonic() - shown > _PAUSE:
            slot.progress(done, text=f"{label}…")
            shown = monotonic()

    yield update
    if shown != started:
        slot.empty()
