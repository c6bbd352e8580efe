"""The route from a link to its frame."""

import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_core import outline
from lecture_core.render.frames import HTML, frame
from lecture_core.teaching.display import Readout, Table
from lecture_core.teaching.links import Picture
from lecture_core.teaching.markup import inline
from lecture_core.teaching.view import View
from tests.support.routes import ask

START = outline.lesson("start")
VIEW = START.views[0]


def test_a_frame_holds_all_that_depends_on_the_link():
    shown = ask("/lab-frames/kmm?scenario=gaussian&target_mean=0.5&periods=3&ridge=0.1").json
    assert shown["link"]["source_sd"] == "0.8"
    assert "periods" not in shown["link"]
    assert shown["tuned"].keys() == {"bandwidth"}
    assert shown["sample"] == {"scenario": "Two Gaussians of your choice", "target_mean": "Target mean = 0.5"}
    assert "target_mean=0.5" in shown["script"]
    assert len(shown["charts"]) == 2
    assert ask(f"/lab-frames/kmm?{urlencode(shown['link'])}").json == shown


def test_garbage_gives_the_default_picture_with_a_note():
    garbled = ask("/lab-frames/start?view=<b>&power=much&n_source=1e9&unknown=1").json
    assert garbled | {"notes": ""} == ask("/lab-frames/start?n_source=1000").json
    assert "this view's limit" in garbled["notes"]
    assert {ask(f"/lab-frames/{name}").status for name in ("your_data", "nothing")} == {404}


@given(st.dictionaries(st.sampled_from(list(VIEW.settings.controls())), st.text() | st.floats().map(str)))
def test_any_link_gives_a_picture(link):
    assert len(ask(f"/lab-frames/start?{urlencode(link)}").json["charts"]) == 2


def test_a_failure_is_a_message_that_keeps_the_settings_and_is_not_remembered(monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(View, "display", lambda *_: 1 / 0)
        failed = ask("/lab-frames/start?seed=987").json
    assert "settings are kept" in failed["summary"]
    assert "ZeroDivision" not in str(failed)
    assert failed["link"]["seed"] == "987"
    assert ask("/lab-frames/start?seed=987").json["charts"]


def test_a_script_that_fails_leaves_the_picture(monkeypatch):
    monkeypatch.setattr(type(VIEW), "script", lambda *arguments: 1 / 0)
    shown = frame(START, Picture(VIEW, VIEW.settings()))
    assert shown["charts"]
    assert "No script could be written" in shown["script"]


def test_text_stays_text():
    text = '"><img src=x>'
    assert "<img" not in HTML.readouts([Readout(text, text, text)]) + HTML.table(Table([text], [[text]]))
    assert "<img" not in inline(f"{text} ![a](b)")


def test_a_frame_has_its_charts_data_only_when_it_is_to_be_saved():
    shown, saved = (ask("/lab-frames/kmm?seed=1", **headers).json for headers in ({}, {"Purpose": "save"}))
    assert all(chart.pop("data") for chart in saved["charts"])
    assert saved == shown


@pytest.mark.parametrize(
    "link", ["start?power=1", "kmm?seed=0", "discriminative?scenario=two_bumps", "least_squares?seed=0"]
)
def test_the_values_that_a_drag_holds_give_the_same_picture_on_the_same_sample(link):
    tuned = ask(f"/lab-frames/{link}").json
    held = ask(f"/lab-frames/{link}&{urlencode(tuned['untuned'])}").json
    assert "untuned" not in held
    for one, other in zip(
        *(json.loads(each["charts"][1]["figure"])["data"] for each in (tuned, held)), strict=True
    ):
        assert one["y"] == pytest.approx(other["y"], abs=1e-3)


def test_a_goal_with_only_some_of_its_views_automatic_settings_has_a_frame():
    assert "failed" not in ask("/lab-frames/histogram?view=exercises").json
