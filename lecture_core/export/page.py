"""The page that stands in for Streamlit's: its styles, its menu, and the files that it borrows."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import quote

from lecture_core import outline
from lecture_core.render import libraries
from lecture_core.render.assets import SHEETS, asset, environment, modules, styles
from lecture_core.render.contract import Site
from lecture_core.render.html import render
from lecture_core.teaching.markup import role_styles
from lecture_core.tours.tour import Tour

FONT = re.compile(r"(?<=url\()[\w.-]+\.woff2")
_IMPORT = re.compile(r'(?<=from ")\.[^"]+')
# Left as they are in a data: address, where base64 would pack badly. "<" could end the script around it.
_UNQUOTED = " !$&'()*+,/:;=>?@[]^`{|}"
# The parts that the style sheets and the scripts name. On the live server they are Streamlit's.
_PARTS = (
    "app",
    "connected",
    "header",
    "scroller",
    "page",
    "block",
    "element",
    "markdown",
    "caption",
    "page-link",
    "status",
    "button-group",
    "dropzone",
)
_OWN = {name: f".lab-shell-{name}" for name in _PARTS}


def inline(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def inline_font(name: str) -> str:
    return inline("font/woff2", libraries.font(name))


def style_sheet(font_address: Callable[[str], str], *more: str) -> str:
    """``font_address`` says where the font of that file name is to be had. ``more`` are further sheets."""
    borrowed = FONT.sub(lambda url: font_address(url[0]), libraries.type_styles())
    return borrowed + styles(("shell", *SHEETS, *more), _OWN) + role_styles()


def module_script(offered: Mapping[str, Tour]) -> str:
    """A plain script that makes the app's modules and KaTeX known by name.

    Browsers load no module from a file on disk, nor one that a host serves as text/plain.
    """
    sources = {path: _with_named_imports(path, source) for path, source in modules(offered).items()}
    sources["katex.js"] = libraries.katex_script().decode()
    imports = {
        f"lab/{path}": f"data:text/javascript,{quote(text, _UNQUOTED)}" for path, text in sources.items()
    }
    as_literal = json.dumps(json.dumps({"imports": imports}))
    made = (
        f'Object.assign(document.createElement("script"), {{ type: "importmap", textContent: {as_literal} }})'
    )
    return f"document.currentScript.after({made});\n"


def _with_named_imports(path: str, source: str) -> str:
    """A module at a data: address has no folder."""
    folder = posixpath.dirname(f"lab/{path}")
    return _IMPORT.sub(lambda relative: posixpath.normpath(f"{folder}/{relative[0]}"), source)


def site_data(plotly: str, *, files: str = "", views: Iterable[str] = (), server: str = "") -> Site:
    return {
        "environment": {**environment(_OWN), "plotly": plotly, "katex": "lab/katex.js"},
        "pages": {
            each.address: {"name": each.name, "title": each.window_title} for each in outline.entries()
        },
        "views": sorted(views),
        "files": files,
        "server": server,
    }


def page(entry: outline.Entry, site: Site, **inlined: str) -> str:
    """A site with no folder of files has its ``styles``, ``modules`` and ``notices`` in the page."""
    shared = {"groups": outline.groups(), "icon": asset("icon.svg"), "startup": asset("startup.js")}
    return str(
        render(
            "export/page.html",
            title=entry.window_title,
            site=site,
            fonts=libraries.text_fonts(),
            **shared,
            **inlined,
        )
    )
