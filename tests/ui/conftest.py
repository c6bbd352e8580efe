import pytest

from lecture_core.ui import frames
from lecture_core.ui.workshop import Workshop


@pytest.fixture(autouse=True)
def empty_workshop(monkeypatch):
    monkeypatch.setattr(frames, "workshop", Workshop())
