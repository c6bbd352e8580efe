"""Pieces that lessons, labs and the reference page all use."""

from collections.abc import Iterable, Mapping
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lecture_core.outline import Entry
from lecture_core.ui.component import mount


def button(action: str, label: str, attributes: str = "") -> str:
    """The browser knows what to do by ``action``, and the style sheet gives it its icon."""
    return f'<button type="button" data-action="{action}" {attributes}>{label}</button>'


def show_heading(entry: Entry, *, views: Mapping[str, str] = {}, current: str = "", tools: str = "") -> None:
    """``views`` are titles by identifier, and ``tools`` are more buttons beside *Share*."""
    st.set_page_config(page_title=f"{entry.title} · Covariate Shift Lab")
    links = "".join(
        f'<a href="?view={id}"' + ' aria-current="page"' * (id == current) + f">{escape(title)}</a>"
        for id, title in views.items()
    )
    mount(
        "heading",
        f'<div class="lab-heading"><h1><span>{escape(entry.section)}</span> {escape(entry.title)}</h1>'
        f"<p>{escape(entry.question)}</p>"
        f'<div class="lab-toolbar">{button("share", "Share")}{tools}</div></div>'
        + f'<nav class="lab-views" aria-label="Views">{links}</nav>'
        * (len(views) > 1),
    )


def stage_and_text() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The two columns of a lesson. The stage comes first, so that it is drawn and reached first."""
    with st.container(key="lesson"):
        return st.container(key="pinned"), st.container(key="reading")


def show_references(works: Iterable[str]) -> None:
    st.header("References", anchor="references")
    with st.container(key="references"):
        st.markdown("\n".join(f"- {work}" for work in works))
