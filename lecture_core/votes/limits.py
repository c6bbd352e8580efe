"""The bounds on rooms. None goes by a network address, since a whole hall may share one."""

from collections.abc import Callable

Clock = Callable[[], float]

MAX_ROOMS, MAX_PHONES = 50, 1000
#: A room keeps its latest votes only. The presenter's browser has the totals of all.
KEPT_POLLS = 4
#: Seconds without a word from its presenter, after which a room ends. One that nobody has joined ends sooner.
LIFETIME, LIFETIME_IF_EMPTY = 3 * 3600, 15 * 60
#: Seconds without a word from a phone, after which it no longer counts as present.
PRESENCE = 30


class Refusal(Exception):
    """Its message names the cause, for the presenter or the student. ``status`` is that of HTTP."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Allowance:
    """A token bucket: so many requests a second, and a burst of more."""

    def __init__(self, a_second: float, burst: int, clock: Clock) -> None:
        self._rate, self._burst, self._clock = a_second, burst, clock
        self._left = float(burst)
        self.last_used = clock()

    def spend(self) -> None:
        now = self._clock()
        self._left = min(self._burst, self._left + (now - self.last_used) * self._rate)
        self.last_used = now
        if self._left < 1:
            raise Refusal(429, "There are too many requests. Try again in a moment.")
        self._left -= 1
