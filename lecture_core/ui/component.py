"""The browser's component. A page mounts its parts where it wants them, and they share one link."""

from importlib import metadata
from typing import Any

import streamlit as st

from lecture_core.charts.palette import dark_swaps
from lecture_core.ui.assets import asset, scripts_path
from lecture_core.ui.internals import SELECTORS

# The version in the name lets browsers keep the file for good.
PLOTLY_PATH = f"lab-assets/plotly-{metadata.version('plotly')}.min.js"

_component = st.components.v2.component("lab", js=asset("mount.js"), isolate_styles=False)


def mount(part: str, html: str = "", *, key: str | None = None, **data: Any) -> None:
    """Show ``html``, and hand it with ``data`` to the ``mount`` function of ``assets/js/<part>.js``."""
    host = {
        "scripts": scripts_path(),
        "plotly": PLOTLY_PATH,
        "darkSwaps": dark_swaps(),
        "selectors": SELECTORS,
    }
    _component(key=key or part, data={"part": part, "html": html, "host": host, "data": data})
