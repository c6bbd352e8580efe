"""The frame of the page: controls on the left, answers on the right, and the prose below."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lecture_core import outline
from lecture_core.datasets import SPLITS
from lecture_core.lessons.your_data.analysis import analyse
from lecture_core.lessons.your_data.reading import FURTHER_LIMITS, LIMITS
from lecture_core.lessons.your_data.steps import Steps
from lecture_core.teaching.lesson import lesson_file
from lecture_core.ui.assets import styles
from lecture_core.ui.navigation import previous_and_next
from lecture_core.ui.parts import show_heading
from lecture_core.ui.turns import taking_turns
from lecture_core.ui.your_data import report
from lecture_core.ui.your_data.desk import Desk, desk, forget
from lecture_core.ui.your_data.panel import ROLES, ask_for_choices, ask_for_data
from lecture_core.ui.your_data.privacy import log_failure
from lecture_core.ui.your_data.progress import progress_bar
from lecture_core.ui.your_data.text import show_problem

_PRIVACY = (
    "Your files go to the server that runs this app, and stay in its memory for your visit alone. "
    "They are never saved, logged or put in a link."
)


def show_your_data() -> None:
    entry, held = outline.entry("your_data"), desk()
    st.html(styles("your_data"))
    show_heading(entry)
    with st.container(key="your-data"):
        with st.container(key="panel", gap="xsmall"):
            controls = st.container(gap="xsmall")
            if held.holds_files:
                st.button("Forget my data", key="forget", icon=":material/delete:", on_click=forget)
            st.caption(LIMITS)
        with st.container(key="findings", gap="xsmall"):
            slot, findings = st.container(key="working").empty(), st.container(gap="xsmall")
    # The text comes first, so that it can be read while the analysis runs.
    with st.container(key="reading"):
        st.header("What is going on", anchor="explanation")
        st.markdown(lesson_file("your_data", "explanation.md"), anchors=False)
        st.header("Limits and privacy", anchor="limits")
        st.markdown(f"{LIMITS} {FURTHER_LIMITS}\n\n{_PRIVACY}")
        previous_and_next(entry)
    try:
        _fill(held, Steps(held.finished, partial(_heavy, slot)), controls, findings)
    except Exception as error:  # left to Streamlit, its message would be logged
        log_failure(error)
        findings.error("This could not be analysed. Your files and choices are kept: try other ones.")
    slot.empty()


@contextmanager
def _heavy(slot: DeltaGenerator, label: str) -> Iterator[None]:
    slot.progress(0.0, text=f"{label}…")  # some steps are one long fit, which reports nothing
    with progress_bar(slot) as watcher, taking_turns(watcher):
        yield


def _fill(held: Desk, steps: Steps, controls: DeltaGenerator, findings: DeltaGenerator) -> None:
    pair = analysis = problem = None
    try:
        with controls:
            if pair := ask_for_data(held, steps):
                ask_for_choices(held, pair)
        analysis = pair and analyse(pair, held.choices, steps)
    except ValueError as refusal:
        problem = str(refusal)
    with findings:
        if problem:
            show_problem(problem)
        if pair is None:
            _show_start(held)
        else:
            report.show_what_was_read(
                pair, held.choices.outcome_in(pair), analysis.data if analysis else None
            )
        if analysis:
            report.show_answers(held, analysis)


def _show_start(held: Desk) -> None:
    if uploads := [upload for role in ROLES[held.way] if (upload := held.slots[role].upload)]:
        st.header("What was read", anchor="read")
        for upload in uploads:
            report.show_upload(upload)
    if held.way == "two":
        st.info(
            "Bring two files with the same columns: the **source** to train on and the **target** to predict."
        )
    else:
        st.info(
            "Bring one file, and choose the column that tells the **source** rows from the **target** rows."
        )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="presets"):
        for id, split in SPLITS.items():
            st.button(split.title, key=f"example.{id}", on_click=held.open_example, args=(id,))
    if not uploads:
        questions = "\n".join(heading for heading, _ in report.QUESTIONS.values())
        st.markdown(
            f"The page then answers, in order:\n\n{questions}, which may be *do not reweight*.\n\n"
            "You can download your source rows with their weights, and a script that reproduces them."
        )
    st.caption(_PRIVACY)
