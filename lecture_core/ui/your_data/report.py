"""What was read, the five answers and the downloads."""

from functools import partial
from html import escape

import streamlit as st

from lecture_core import outline
from lecture_core.lessons.your_data import answers, downloads, reading
from lecture_core.lessons.your_data.analysis import Analysis
from lecture_core.lessons.your_data.answers import Answer
from lecture_core.lessons.your_data.pair import Pair, Upload
from lecture_core.lessons.your_data.verdict import Verdict, judge
from lecture_core.lessons.your_data.weighting import Weighting
from lecture_core.tables import Encoded
from lecture_core.teaching.display import Readout
from lecture_core.teaching.markup import readouts_html, table_html
from lecture_core.ui.stage import show_charts
from lecture_core.ui.your_data.desk import Desk
from lecture_core.ui.your_data.panel import mirror
from lecture_core.ui.your_data.privacy import log_failure
from lecture_core.ui.your_data.text import show_notes, show_sentence

#: By anchor: the heading of each answer, and its label in the summary.
QUESTIONS = {
    "shift": ("1. Is there a shift, and in which columns?", "1. Shift"),
    "overlap": ("2. Is there enough overlap to weight?", "2. Overlap"),
    "weights": ("3. What do the weights look like?", "3. Weights count as"),
    "benefit": ("4. Does weighting help?", "4. Does it help?"),
    "verdict": ("5. The verdict", "5. Verdict"),
}


def show_upload(upload: Upload) -> None:
    show_notes([" ".join([reading.size_of(upload), *upload.table.attrs["notes"]])])
    st.html(table_html(reading.preview(upload.table)))


def show_what_was_read(pair: Pair, outcome: str | None, data: Encoded | None) -> None:
    sizes = f"{len(pair.source):,} source rows and {len(pair.target):,} target rows"
    with st.expander(f"What was read: {sizes}"):
        for upload in pair.uploads:
            show_upload(upload)
        if pair.example:
            show_notes(reading.credit(pair))
            st.html(table_html(reading.preview(pair.source)))
    # In plain sight, since each of these changes what the answers mean.
    doubts = [note for file in pair.uploads for note in file.table.attrs["notes"] if "assumed" in note]
    show_notes([*doubts, *reading.column_notes(pair, outcome), *reading.row_notes(pair, data)])


def show_answers(desk: Desk, analysis: Analysis) -> None:
    features = list(analysis.shift.gaps)
    feature = desk.pictured if desk.pictured in features else features[0]
    found = {
        "shift": answers.shift_answer(analysis, feature),
        "overlap": answers.overlap_answer(analysis),
        "weights": answers.weights_answer(analysis, feature),
        "benefit": answers.benefit_answer(analysis),
    }
    verdict = judge(analysis)
    summary = [Readout(QUESTIONS[id][1], answer.brief, answer.sentence) for id, answer in found.items()]
    st.html(readouts_html([*summary, Readout(QUESTIONS["verdict"][1], verdict.headline, verdict.reason)]))
    for id, answer in found.items():
        with st.container(key=f"answer-{id}", gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.header(QUESTIONS[id][0], anchor=id)
                if id == "shift":
                    pictured = mirror("pictured", feature, partial(setattr, desk, "pictured"))
                    st.selectbox("Feature to picture", features, width=240, **pictured)
            _show_answer(id, answer)
            if id == "weights":
                with st.expander("Every feature, before and after"):
                    st.html(table_html(answers.feature_table(analysis)))
    with st.container(key="answer-verdict", gap="xsmall"):
        st.header(QUESTIONS["verdict"][0], anchor="verdict")
        _show_verdict(verdict)
        if isinstance(analysis.weighting, Weighting):
            _show_downloads(analysis, analysis.weighting)


def _show_answer(id: str, answer: Answer) -> None:
    show_sentence(answer.sentence)
    if answer.charts:
        show_charts(answer.charts, f"charts.your_data.{id}")
        st.html(readouts_html(answer.readouts))
    show_notes(answer.notes)


def _show_verdict(verdict: Verdict) -> None:
    paragraphs = "".join(f"<p>{escape(text)}</p>" for text in (verdict.reason, *verdict.cautions))
    role = "ESTIMATE" if verdict.reweight else "UNWEIGHTED"
    st.html(
        f'<div class="lab-verdict role-{role}"><strong>{escape(verdict.headline)}</strong>{paragraphs}</div>'
    )
    entry = outline.entry(verdict.page)
    label = f"The lesson behind this: {entry.label}"
    st.page_link(entry.script, label=label, icon=":material/school:", query_params={"view": verdict.view})


def _show_downloads(analysis: Analysis, weighting: Weighting) -> None:
    def table() -> bytes:
        try:
            return downloads.weighted_table(analysis, weighting)
        except Exception as error:  # Streamlit would log its message
            log_failure(error)
            raise RuntimeError("The weighted table could not be written.") from None

    script = downloads.weighting_script(analysis, weighting)
    with st.container(horizontal=True):
        # Functions, so that nothing is written or served until it is asked for.
        for label, content, name, kind in (
            ("Download the weighted rows", table, downloads.table_name(analysis.pair), "text/csv"),
            ("Download the script", lambda: script, "weight_my_data.py", "text/x-python"),
        ):
            st.download_button(label, content, name, kind, on_click="ignore", icon=":material/download:")
    st.caption(
        "Every source row in its original order, with its weight in a last column. Text that a spreadsheet "
        "would run as a formula gets a leading apostrophe. The script makes the same file from yours."
    )
    with st.expander("The script"):
        st.code(script, wrap_lines=True)
