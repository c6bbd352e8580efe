"""Every use of Streamlit that its public interface does not promise. Look here first after an upgrade.

``check`` stops the server from starting without those that keep uploads private. The tests hold
the rest to what the front end really does.
"""

import gc
import re
import socket
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import cli

from lecture_core.render.assets import asset, scripts, scripts_path
from lecture_core.render.libraries import katex_path, streamlit_code, text_fonts

#: Parts of Streamlit's page. Style sheets write ``:--name``, and scripts are handed this table. The
#: scripts also rely on this: on a ``popstate`` event, Streamlit runs the page that the address names.
SELECTORS = {
    "app": "[data-testid=stApp]",
    "connected": "[data-test-connection-state=CONNECTED]",
    "header": "[data-testid=stHeader]",
    "scroller": "[data-testid=stMain]",
    "page": "[data-testid=stMainBlockContainer]",
    "block": "[data-testid=stVerticalBlock]",
    "element": "[data-testid=stElementContainer]",
    "markdown": "[data-testid=stMarkdown]",
    "caption": "[data-testid=stCaptionContainer]",
    "page-link": "[data-testid=stPageLink-NavLink]",
    "status": "[data-testid=stStatusWidget]",
    "button-group": "[data-testid=stButtonGroup]",
    "dropzone": "[data-testid=stFileUploaderDropzone]",
}
# Left to guess where its server is, a deep link first logs two failed requests. And Streamlit's dialog
# about a lost connection would cover the picture; the page has a notice of its own.
_HINTS = (
    '<script>window.__streamlit = { BACKEND_BASE_URL: new URL(".", location.href).href, '
    "HOST_CONFIG: { blockErrorDialogs: true } }</script>"
)


# The icon font is 375 kB, and a lesson's page would load it for the menu's arrows alone.
_NO_ICON_FONT = """<style>
:is([data-testid=stHeader], [data-testid=stSidebar]) [data-testid=stIconMaterial] {
  font: 0/0 sans-serif !important; display: grid; place-items: center; width: 1.2rem; height: 1.2rem;
  &::after { content: ""; padding: 0.2rem; border: solid; border-width: 0 1.5px 1.5px 0; rotate: 45deg }
}
[data-testid=stExpandSidebarButton] { width: auto !important; &::before { content: "Lessons" } }
</style>"""


@cache
def _index() -> str:
    return (files("streamlit") / "static" / "index.html").read_text("utf-8")


def _early_scripts() -> list[str]:
    """Ours, and those that Streamlit loads only when a page has a style sheet or a component."""
    code = streamlit_code()
    late = [path for path in code if re.match(r"static/js/(Html|BidiComponent)\.", path)]
    used = [
        f"static/js/{name}"
        for path in late
        for name in re.findall(r'from"\./([^"]+)"', code[path].read_text("utf-8"))
    ]
    ours = [f"{scripts_path()}/{name}" for name in scripts()]
    return [path for path in dict.fromkeys([*late, *used, *ours, katex_path()]) if path not in _index()]


def first_files() -> list[str]:
    """The scripts and style sheets that every first visit asks for."""
    return re.findall(r'"\./((?:static/(?:js|css)|lab-assets)/[^"]+)"', shell())


@cache
def shell() -> str:
    """Streamlit's own HTML page, with our hints, and the script that says why it cannot start.

    The line is idle while Streamlit starts, so the page asks then for what the first picture will need.
    """
    before, after = _index().split("<head>")
    wanted = "".join(f'<link rel="modulepreload" href="./{path}">' for path in _early_scripts())
    wanted += "".join(
        f'<link rel="preload" as="font" crossorigin href="./static/media/{name}">' for name in text_fonts()
    )
    after = after.replace("</head>", f"{wanted}{_NO_ICON_FONT}</head>")
    startup = f'<script data-connected="{SELECTORS["connected"]}">{asset("startup.js")}</script>'
    return f"{before}<head>{_HINTS}{startup}{after}"


def keep_uploads_in_memory(up_to_bytes: int) -> None:
    """Starlette would put an upload of over 1 MB in a temporary file."""
    MultiPartParser.spool_max_size = up_to_bytes


def answer_without_delay() -> None:
    """Without uvloop, as on Windows, Streamlit leaves Nagle's algorithm on, which holds each frame 40 ms.

    It does not hand the socket over, so it is looked for. Accepted connections inherit the option.
    """
    tcp = {(family, socket.SOCK_STREAM) for family in (socket.AF_INET, socket.AF_INET6)}
    for found in gc.get_objects():
        if type(found) is socket.socket and found.fileno() >= 0 and (found.family, found.type) in tcp:
            found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def release_upload(file: Any) -> None:
    """Streamlit holds a file until its visitor leaves, even once the uploader is gone."""
    context = get_script_run_ctx()
    if context is None or not isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        raise RuntimeError("The upload cannot be removed from Streamlit's store.")
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def session_id() -> str:
    context = get_script_run_ctx()
    if context is None:
        raise RuntimeError("There is no visitor in this thread.")
    return context.session_id


def is_connected(session: str) -> bool:
    return Runtime.instance().is_active_session(session)


def end_session(session: str) -> None:
    """Left alone, Streamlit drops an ended session only when its store is next touched. Call on the loop."""
    runtime = Runtime.instance()
    runtime.close_session(session)
    runtime.uploaded_file_mgr.remove_session_files(session)
    runtime.media_file_mgr.clear_session_refs(session)
    runtime.media_file_mgr.remove_orphaned_files()


def run(arguments: list[str]) -> None:
    """``streamlit run``, in this process."""
    cli.main(["run", *arguments], prog_name="streamlit")


def check() -> None:
    shell()
    needed = {
        MemoryUploadedFileManager: ("remove_file", "remove_session_files"),
        MediaFileManager: ("clear_session_refs", "remove_orphaned_files"),
        Runtime: ("is_active_session", "close_session", "uploaded_file_mgr", "media_file_mgr"),
        MultiPartParser: ("spool_max_size",),
    }
    for owner, name in ((owner, name) for owner, names in needed.items() for name in names):
        if not hasattr(owner, name):
            raise RuntimeError(
                f"Uploads cannot be kept private: with Streamlit {st.__version__}, {owner.__name__} has no "
                f"{name}. Install the versions in requirements.txt."
            )
