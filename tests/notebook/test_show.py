"""``show`` from Python's side. tests/browser/test_notebook.py has it in JupyterLab."""

import json
import subprocess
import sys
from base64 import b64decode
from threading import Event
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from lecture_core import outline, scenarios
from lecture_core.notebook import live_view, show
from lecture_core.notebook.saved_picture import saved_picture
from lecture_core.progress import report
from lecture_core.ratio import KMM
from lecture_core.render.frames import frame, to_json
from lecture_core.teaching.links import decode

LINK = "kmm?view=weights&bandwidth=0.5&ridge=0.1&n_source=40"
ASKED = dict(parse_qsl(LINK.partition("?")[2]))


def ask(view, kind, **content):
    """As the browser does."""
    sent = []
    view.send = lambda message, buffers=None: sent.append(message)
    view._handle_custom_msg({"kind": kind, "from": "a cell", "id": 1, **content}, [])
    return json.loads(sent[-1]["json"])


def frame_for(view, lesson, link):
    while "progress" in (answer := ask(view, "frame", lesson=lesson, link=link)):
        pass
    return answer


@pytest.mark.parametrize(
    "link",
    [
        f"http://localhost:8501/{LINK}",
        f"  https://example.org/course/lab/{LINK}&projector=true#text\n",
        f"file:///home/me/site/{LINK.replace('?', '.html?')}",
        LINK.replace("&", "&amp;"),
        LINK.replace("view=weights&", ""),
    ],
)
def test_any_address_of_a_picture_gives_the_same_link(link):
    assert show(link).link == show(LINK).link


def test_every_page_with_a_stage_can_be_named_and_its_link_read_back():
    for entry in outline.entries():
        if lesson := outline.staged(entry.name):
            for view in lesson.all_views:
                link = show(f"{entry.name}?view={view.id}").link
                assert link.startswith(entry.link(f"view={view.id}"))
                assert show(link).link == link


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("kmn?view=weights", "no page 'kmn'. Did you mean 'kmm'"),
        ("kmm?view=wieghts", "no view 'wieghts'. Its views are: .*weights"),
        ("kmm?ridge=lots", "'ridge' cannot be 'lots'. It takes a number from 0 to .*, or auto"),
        ("kmm?kernel=round", "It takes one of: gaussian"),
        ("kmm?view=hand&heights=1,2", r"It takes \d+ numbers"),
        ("http://localhost:8501/your-data", "'your-data' has no picture"),
        ("reference", "'reference' has no picture"),
        pytest.param("kmm?" + "a" * 10_000, "longer than the limit", id="long"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause_and_changes_nothing(link, cause):
    with pytest.raises(ValueError, match=cause):
        show(link)
    view = show(LINK)
    with pytest.raises(ValueError, match=cause):
        view.link = link
    assert (view.link, view.settings) == (show(LINK).link, show(LINK).settings)


@pytest.mark.parametrize(
    ("more", "remark"), [("rigde=1", "Did you mean 'ridge'"), ("epsilon=7", "set to 0.9, this view's limit")]
)
def test_what_is_not_granted_gets_one_warning_at_the_callers_line(more, remark):
    view = show(LINK)
    for act in (show, lambda link: setattr(view, "link", link)):
        with pytest.warns(UserWarning, match=remark) as caught:
            act(f"{LINK}&{more}")
        assert [warning.filename for warning in caught] == [__file__]


def test_the_result_is_the_experiments_and_changing_it_spoils_no_picture():
    view = show(LINK)
    sample = scenarios.shimodaira().draw(40, 200, seed=0)
    weights = KMM(bandwidth=0.5, ridge=0.1).fit(source=sample.x_source, target=sample.x_target).weights_
    assert view.result.weights == pytest.approx(weights)
    assert view.readouts["Risk, KMM"] == view.result.weighted.risk
    view.result.sample.x_source[:] = 0
    assert view.result.sample.x_source == pytest.approx(sample.x_source)


def test_the_students_own_thread_limit_comes_back():
    with threadpool_limits(2, user_api="blas"):
        before = threadpool_info()
        assert show(f"{LINK}&seed=77").readouts
        assert threadpool_info() == before


def test_a_frame_is_the_servers():
    lesson, link = outline.lesson("kmm"), ASKED | {"pin": "view=weights&n_source=40", "kept": "1"}
    assert frame_for(show(LINK), "kmm", link) == json.loads(to_json(frame(lesson, decode(lesson, link))))


def test_a_move_is_observed_unless_python_has_set_the_link_since():
    view, heard = show(LINK), []
    view.observe(lambda change: heard.append(view.settings["seed"]), "link")
    revision = ask(view, "open")["revision"]
    ask(view, "move", lesson="kmm", link=ASKED | {"seed": "1"}, revision=revision)
    view.link = f"{LINK}&seed=2"
    ask(view, "move", lesson="kmm", link=ASKED | {"seed": "3"}, revision=revision)
    ask(view, "move", lesson="kmm", link=ASKED | {"seed": "4"}, revision=ask(view, "open")["revision"])
    assert heard == [1, 2, 4]


@pytest.mark.parametrize("ending", ["cancel", "another frame"])
def test_a_study_reports_its_progress_and_stops_when_it_is_not_wanted(monkeypatch, ending):
    begun, ended, view, real = Event(), Event(), show(LINK), live_view.frame_of

    def endless(address):
        try:
            while True:
                report(0.5, "Drawing")
                begun.set()
                ended.wait(0.001)
        finally:
            ended.set()

    monkeypatch.setattr(live_view, "_REPORT_EVERY", 0.01)
    monkeypatch.setattr(live_view, "frame_of", endless)
    ask(view, "frame", lesson="kmm", link=ASKED)
    assert begun.wait(60)
    assert ask(view, "frame", lesson="kmm", link=ASKED)["progress"] == [0.5, "Drawing"]
    monkeypatch.setattr(live_view, "frame_of", real)
    if ending == "cancel":
        ask(view, "cancel")
    else:
        assert frame_for(view, "kmm", ASKED | {"seed": "1"})["link"]["seed"] == "1"
    assert ended.wait(60)


def test_the_widgets_state_is_small_and_the_saved_picture_needs_no_script():
    view = show(LINK)
    assert len(json.dumps(view.get_state())) < 20_000
    html = saved_picture(view._address, "saved")["text/html"]
    svg = ElementTree.fromstring(b64decode(html.partition("base64,")[2].partition('"')[0]))
    assert "True and estimated ratio" in "".join(svg.itertext())
    assert "<script" not in html


def test_without_anywidget_the_message_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[notebook\]"'):
        show(LINK)


@pytest.mark.slow
def test_nothing_imports_streamlit_and_only_show_imports_anywidget():
    script = f"""
import importlib, sys
import lecture_core
for name in lecture_core.__all__:
    getattr(lecture_core, name, None) or importlib.import_module(f"lecture_core.{{name}}")
from lecture_core.notebook import check, compare, plot, show
assert "anywidget" not in sys.modules
view = show({LINK!r})
view.result, view._opening()
assert not {{"streamlit", "starlette"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("lesson", outline.lessons(), ids=lambda lesson: lesson.name)
def test_every_quick_view_has_a_stage_a_result_and_a_saved_picture(lesson):
    for each in (each for each in lesson.all_views if not each.slow):
        view = show(f"{lesson.name}?view={each.id}")
        assert [data["id"] for data in ask(view, "open")["part"]["data"]["views"]] == [each.id]
        shown = each.present(each.settings(), view.result)
        assert {readout.label: readout.value for readout in shown.readouts} == pytest.approx(view.readouts)
        assert "<img" in saved_picture(view._address, "saved")["text/html"]
