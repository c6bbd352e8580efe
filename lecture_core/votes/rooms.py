"""The rooms of one process, who is in each, and who may do what. Only the server's event loop uses them."""

import asyncio
import re
import secrets
from hashlib import sha256
from time import monotonic

from lecture_core.votes.contract import RoomKeys, Tally
from lecture_core.votes.limits import (
    KEPT_POLLS,
    LIFETIME,
    LIFETIME_IF_EMPTY,
    MAX_PHONES,
    MAX_ROOMS,
    PRESENCE,
    Allowance,
    Clock,
    Refusal,
)
from lecture_core.votes.polls import Poll

#: With no vowels, a code spells no word.
CODE_LETTERS, CODE_LENGTH = "BCDFGHJKMNPQRSTVWXZ", 5
_TOKEN = re.compile(r"[\w-]{16,64}", re.ASCII)
_NOT_YOURS = "Only the presenter of this room may do that."


def new_keys() -> RoomKeys:
    key = secrets.token_urlsafe(18)
    return {"code": _code_of(key), "key": key}


def _code_of(key: str) -> str:
    """The code follows from the key, so that after a restart the same presenter can open the same room."""
    return "".join(
        CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in sha256(key.encode()).digest()[:CODE_LENGTH]
    )


class Room:
    def __init__(self, key: str, clock: Clock) -> None:
        self.key = key
        self.presenter = Allowance(30, 60, clock)
        #: By the random name that each phone gives itself.
        self.phones: dict[str, Allowance] = {}
        #: The latest is last, and only it can be open.
        self.polls: dict[str, Poll] = {}
        #: Set, and then replaced, whenever the phones have something new to show.
        self.news = asyncio.Event()
        #: The class's pictures are computed one at a time, which leaves time for the presenter's own.
        self.computing = asyncio.Lock()
        self._clock = clock

    @property
    def latest(self) -> Poll | None:
        return next(reversed(self.polls.values()), None)

    @property
    def has_expired(self) -> bool:
        return self._clock() - self.presenter.last_used > (LIFETIME if self.phones else LIFETIME_IF_EMPTY)

    def poll(self, id: str) -> Poll:
        if id not in self.polls:
            raise Refusal(404, "The server no longer has this vote.")
        return self.polls[id]

    def open(self, poll: Poll) -> None:
        """A request that is sent twice opens it once."""
        if poll.id in self.polls:
            return
        if self.latest:
            self.latest.is_open = False
        self.polls = dict([*self.polls.items(), (poll.id, poll)][-KEPT_POLLS:])
        self.announce()

    def close(self, poll: Poll) -> None:
        poll.is_open = False
        self.announce()

    def announce(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    def tally(self, poll: Poll) -> Tally:
        since = self._clock() - PRESENCE
        return {
            "phones": sum(phone.last_used > since for phone in self.phones.values()),
            "voters": poll.voters,
            "changes": poll.changes,
            "isOpen": poll.is_open,
            "counts": [] if poll.is_open else poll.counts(),
        }


class Rooms:
    def __init__(self, clock: Clock = monotonic) -> None:
        self._rooms: dict[str, Room] = {}
        self._clock = clock
        self._openings = Allowance(1, 20, clock)
        #: For whoever is in no room yet. Those who are never wait for it.
        self._arrivals = Allowance(300, 2 * MAX_PHONES, clock)

    def open(self, code: str, key: str) -> None:
        """For a new room, and for one that a restart has lost."""
        if not _TOKEN.fullmatch(key) or code != _code_of(key):
            raise Refusal(403, _NOT_YOURS)
        self.sweep()
        if code not in self._rooms:
            if len(self._rooms) >= MAX_ROOMS:
                raise Refusal(503, f"This server has its limit of {MAX_ROOMS} rooms open. Try again later.")
            self._openings.spend()
            self._rooms[code] = Room(key, self._clock)
        self.as_presenter(code, key)

    def end(self, code: str, key: str) -> None:
        self.as_presenter(code, key).announce()
        del self._rooms[code]

    def as_presenter(self, code: str, key: str) -> Room:
        room = self._find(code)
        if not secrets.compare_digest(key.encode(), room.key.encode()):
            raise Refusal(403, _NOT_YOURS)
        room.presenter.spend()
        return room

    def as_phone(self, code: str, name: str) -> Room:
        """Its first request joins the room."""
        room = self._find(code)
        if name not in room.phones:
            self._arrivals.spend()
            if not _TOKEN.fullmatch(name):
                raise Refusal(400, "This request is not from the page for joining a vote.")
            if len(room.phones) >= MAX_PHONES:
                raise Refusal(503, f"This room is full: {MAX_PHONES:,} phones have joined it.")
            room.phones[name] = Allowance(4, 20, self._clock)
        room.phones[name].spend()
        return room

    def sweep(self) -> None:
        self._rooms = {code: room for code, room in self._rooms.items() if not room.has_expired}

    def _find(self, code: str) -> Room:
        room = self._rooms.get(code)
        if room is None or room.has_expired:
            self._arrivals.spend()
            raise Refusal(404, "This room is not open.")
        return room
