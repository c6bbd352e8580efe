"""A student without a browser: it asks the server for what the page would, and in the same order."""

import asyncio
import gzip
import json
import random
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from lecture_core import outline
from lecture_core.render.assets import scripts, scripts_path
from lecture_core.render.libraries import PLOTLY_PATH

# As in web/charts/row.js and web/core/follower.js.
_REST, _AHEAD_LIMIT = 0.2, 0.25
Link = dict[str, str]


class Connections:
    """HTTP with connections kept alive. A client library would take more CPU than the server does."""

    def __init__(self, address: str) -> None:
        self.place, self.cookie = urlsplit(address), f"lab_route={uuid4().hex}"
        self.idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def ask(
        self, path: str, headers: str = "", method: str = "GET", body: bytes = b"", packed: bool = True
    ) -> tuple[int, bytes]:
        head = (
            f"{method} {self.place.path}/{path} HTTP/1.1\r\nHost: {self.place.netloc}\r\n"
            f"Cookie: {self.cookie}\r\n"
            f"Accept-Encoding: {'gzip' if packed else 'identity'}\r\nContent-Length: "
            f"{len(body)}\r\n{headers}\r\n"
        )
        while True:
            reused = bool(self.idle)
            reader, writer = (
                self.idle.pop() if reused else await asyncio.open_connection("127.0.0.1", self.place.port)
            )
            try:
                writer.write(head.encode() + body)
                answer = await _read_answer(reader)
            except (ConnectionError, asyncio.IncompleteReadError):
                writer.close()
                if not reused:  # a browser too tries again when an idle connection has been closed
                    raise
            else:
                self.idle.append((reader, writer))
                return answer

    def close(self) -> None:
        for _, writer in self.idle:
            writer.close()


async def _read_answer(reader: asyncio.StreamReader) -> tuple[int, bytes]:
    status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
    headers, body = dict(line.split(": ", 1) for line in lines), b""
    if "transfer-encoding" in headers:
        while size := int(await reader.readline(), 16):
            body += (await reader.readexactly(size + 2))[:-2]
        await reader.readline()
    else:
        body = await reader.readexactly(int(headers.get("content-length", 0)))
    return int(status.split()[1]), body


@dataclass
class Student:
    address: str
    url: str
    generator: random.Random
    fetches_ahead: bool = True
    errors: list[str] = field(default_factory=list)

    async def __aenter__(self) -> "Student":
        self.http, self.uploaders, self.ahead = Connections(self.address), [], None
        self.frames: dict[str, Link] = {}
        self.page, _, self.query = self.url.partition("?")
        await self.http.ask(self.page)
        self.socket = await connect(
            self.address.replace("http", "ws", 1) + "/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers={"Cookie": self.http.cookie},
            max_size=None,
            proxy=None,
            open_timeout=120,
        )
        await self._run_page(self._message())
        return self

    async def __aexit__(self, *details: object) -> None:
        if self.ahead:
            self.ahead.cancel()
        self.http.close()
        await self.socket.close()

    async def load_scripts(self, more: list[str]) -> None:
        """What a first visit downloads: our scripts, Plotly, and ``more``."""
        for path in (*more, *(f"{scripts_path()}/{name}" for name in scripts()), PLOTLY_PATH):
            if (status := (await self.http.ask(path))[0]) != 200:
                self.errors.append(f"{path}: {status}")

    async def first_picture(self) -> None:
        await self.show(dict(parse_qsl(self.query)))
        self.controls = next(view for view in self.lesson["views"] if view["id"] == self.link["view"])[
            "controls"
        ]
        self.shown = outline.lesson(self.lesson["name"]).view(self.link["view"]).shown
        self.in_hand = self.sliders()[0]

    def sliders(self) -> list[str]:
        """Those on show, the lead first."""
        return [name for name in self.shown if name in self.link and "positions" in self.controls[name]]

    async def move(self, name: str) -> float | None:
        """Seconds until the frame for another position has come, or None if the page had it already."""
        self.in_hand = name
        value = self.generator.choice([s for s in self.controls[name]["positions"] if s != self.link[name]])
        elapsed = await self.show(self.link | {name: value})
        if self.link[name] != value:
            self.errors.append(f"/{self.page} ended on {self.link[name]}, not {value}")
        return elapsed

    async def show(self, link: Link) -> float | None:
        started, held = time.perf_counter(), _key(link) in self.frames
        if held or await self._fetch(link):
            self.link = self.frames[_key(link)]
        return None if held else time.perf_counter() - started

    def rest(self) -> None:
        if self.fetches_ahead and (self.ahead is None or self.ahead.done()):
            self.ahead = asyncio.create_task(self._fetch_ahead())

    async def _fetch_ahead(self) -> None:
        await asyncio.sleep(_REST)
        while True:
            name, origin = self.in_hand, self.link
            positions = self.controls[name]["positions"]
            place = positions.index(origin[name]) if origin[name] in positions else len(positions) // 2
            for k in sorted(range(len(positions)), key=lambda k: abs(k - place)):
                link, started = origin | {name: positions[k]}, time.perf_counter()
                fetched = _key(link) in self.frames or await self._fetch(link, ahead=True)
                if not fetched or time.perf_counter() - started > _AHEAD_LIMIT:
                    return
                if self.link is not origin:
                    break
            else:
                return

    async def _fetch(self, link: Link, ahead: bool = False) -> bool:
        headers = "Accept: application/json, text/event-stream\r\n" + "Purpose: prefetch\r\n" * ahead
        status, body = await self.http.ask(f"lab-frames/{self.lesson['name']}?{_key(link)}", headers)
        if status == 200:
            is_stream = body.startswith(b"data: ")
            frame = orjson.loads(body.split(b"\n\n")[-2][6:] if is_stream else gzip.decompress(body))
            if frame.get("charts"):
                self.frames[_key(link)] = self.frames[_key(frame["link"])] = frame["link"]
                return True
        if not (ahead and status == 204):
            self.errors.append(f"/{self.page}: {status} {body[:40]!r}")
        return False

    async def upload(self, files: list[bytes]) -> None:
        """Fill the page's uploaders, and wait for the analysis. The server must not ask for an XSRF token."""
        message = self._message()
        for uploader, content in zip(self.uploaders, files, strict=True):
            id = str(uuid4())
            head = f'--{id}\r\nContent-Disposition: form-data; name="file"; filename="data.csv"\r\n\r\n'
            body = head.encode() + content + f"\r\n--{id}--\r\n".encode()
            kind = f"Content-Type: multipart/form-data; boundary={id}\r\n"
            status, _ = await self.http.ask(f"_stcore/upload_file/{self.session}/{id}", kind, "PUT", body)
            if status != 204:
                self.errors.append(f"An upload was refused: {status}")
            state = message.rerun_script.widget_states.widgets.add(id=uploader).file_uploader_state_value
            state.uploaded_file_info.add(name="data.csv", size=len(content), file_id=id)
        await self._run_page(message)

    def _message(self) -> Any:
        message = BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_name = self.query, self.page
        return message

    async def _run_page(self, message: Any) -> None:
        await self.socket.send(message.SerializeToString())
        self.uploaders = []
        while True:
            answer = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 300))
            element = answer.delta.new_element
            match answer.WhichOneof("type"), element.WhichOneof("type"):
                case "script_finished", _ if answer.script_finished != answer.FINISHED_EARLY_FOR_RERUN:
                    return
                case "new_session", _ if answer.new_session.initialize.session_id:
                    self.session = answer.new_session.initialize.session_id
                case _, "file_uploader":
                    self.uploaders.append(element.file_uploader.id)
                case _, "bidi_component":
                    data = json.loads(element.bidi_component.json)["data"]
                    if data and data["kind"] == "lesson":
                        self.lesson = data
                case _, "exception":
                    self.errors.append(f"/{self.page}: exception")
                case _, "alert" if element.alert.format == element.alert.ERROR:
                    self.errors.append(f"/{self.page}: {element.alert.body}")


def _key(link: Mapping[str, str]) -> str:
    return "&".join(map("=".join, sorted(link.items())))  # no value here needs quoting
