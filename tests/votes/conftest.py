import pytest

from lecture_core.service import rooms as routes
from lecture_core.votes.rooms import Rooms


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The rooms begin empty, and their time passes only when a test says so."""
    made = Clock()
    monkeypatch.setattr(routes, "rooms", Rooms(made))
    return made
