"""The menu, and what every page does."""

import streamlit as st

from lecture_core.outline import Entry, groups
from lecture_core.teaching.markup import role_styles
from lecture_core.ui.assets import SHEETS, asset, styles
from lecture_core.ui.component import Part, mount


def run_current_page() -> None:
    st.set_page_config(layout="wide", page_icon=asset("icon.svg"))
    st.logo(asset("icon.svg"), size="large")
    st.html(f"{styles(*SHEETS)}<style>{role_styles()}</style>")
    menu = {group: [_page(entry) for entry in pages] for group, pages in groups().items()}
    st.navigation(menu, position="top").run()


def _page(entry: Entry) -> st.Page:
    return st.Page(entry.script, title=entry.label, url_path=entry.address or None, default=not entry.address)


def show(entry: Entry, part: Part) -> None:
    st.set_page_config(page_title=entry.window_title)
    mount(part)
