"""The browser's component. A page is one or more *parts* of it, which share one link."""

from importlib import metadata
from typing import Any, NamedTuple

import streamlit as st

from lecture_core.charts.palette import dark_swaps
from lecture_core.ui import internals
from lecture_core.ui.assets import asset, scripts_path
from lecture_core.ui.share import MAX_LINK_BYTES

# The version in the name lets browsers keep the file for good.
PLOTLY_PATH = f"lab-assets/plotly-{metadata.version('plotly')}.min.js"

_component = st.components.v2.component("lab", js=asset("mount.js"), isolate_styles=False)


class Part(NamedTuple):
    """``parts.js`` shows the ``html``, and hands it with the ``data`` to the function of this ``name``."""

    name: str
    html: str = ""
    data: dict[str, Any] | None = None

    def sent(self) -> dict[str, Any]:
        return {"part": self.name, "html": self.html, "data": self.data}


def host() -> dict[str, Any]:
    """What the scripts must know of the page that they run in."""
    return {
        "scripts": scripts_path(),
        "plotly": PLOTLY_PATH,
        "katex": internals.katex_path(),
        "katexPrefix": internals.KATEX_PREFIX,
        "darkSwaps": dark_swaps(),
        "selectors": internals.SELECTORS,
        "longestQr": MAX_LINK_BYTES,
    }


def mount(part: Part, key: str | None = None) -> None:
    _component(key=key or part.name, data=part.sent() | {"host": host()})
