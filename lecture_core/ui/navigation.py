"""The menu, and the links to the previous and the next page."""

import streamlit as st

from lecture_core.outline import Entry, entries, groups
from lecture_core.teaching.markup import role_styles
from lecture_core.ui.assets import asset, styles


def run_current_page() -> None:
    st.set_page_config(layout="wide", page_icon=asset("icon.svg"))
    st.logo(asset("icon.svg"), size="large")
    st.html(
        styles("page", "charts", "stage", "controls", "icons", "projector")
        + f"<style>{role_styles()}</style>"
    )
    menu = {group: [_page(entry) for entry in pages] for group, pages in groups().items()}
    st.navigation(menu, position="top").run()


def _page(entry: Entry) -> st.Page:
    return st.Page(entry.script, title=entry.label, url_path=entry.address or None, default=not entry.address)


def previous_and_next(entry: Entry) -> None:
    pages = entries()
    position = pages.index(entry)
    with st.container(horizontal=True, horizontal_alignment="distribute", key="neighbours"):
        if position > 0:
            before = pages[position - 1]
            st.page_link(before.script, label=f"Previous: {before.label}", icon=":material/arrow_back:")
        if position + 1 < len(pages):
            after = pages[position + 1]
            label = f"Next: {after.label}"
            st.page_link(after.script, label=label, icon=":material/arrow_forward:", icon_position="right")
