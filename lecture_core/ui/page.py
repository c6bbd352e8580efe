"""A lesson's page. Streamlit reads only the view from the link, to choose the text; it never writes it."""

import streamlit as st

from lecture_core import outline
from lecture_core.teaching.lesson import Lesson
from lecture_core.ui.component import mount
from lecture_core.ui.navigation import previous_and_next
from lecture_core.ui.parts import button, show_heading, show_references, stage_and_text
from lecture_core.ui.stage import questions, show_stage


def show_lesson(lesson: Lesson) -> None:
    entry, view = outline.entry(lesson.name), lesson.view(st.query_params.get("view"))
    tools = button("text", "Hide text") + button("projector", "Projector")
    show_heading(entry, views={other.id: other.title for other in lesson.views}, current=view.id, tools=tools)
    stage, text = stage_and_text()
    with stage:
        show_stage(lesson)
    with text:
        st.markdown(lesson.explanations[view.id], anchors=False)
        st.header("Predict, then run", anchor="predict")
        mount("questions", questions=questions(lesson))
        st.header("The code", anchor="code")
        # Not named after the lesson alone: a file called mmd.py or kmm.py could shadow an import.
        mount("script", _SCRIPT, file=f"{lesson.name}_experiment.py")
        show_references(lesson.references)
    previous_and_next(entry)


_SCRIPT = (
    '<div class="lab-script"><p>This script follows the controls, and prints the charts’ numbers.</p>'
    f'<pre tabindex="0"><code></code></pre>{button("download", "Download the script")}'
    f"{button('copy', 'Copy')}</div>"
)
