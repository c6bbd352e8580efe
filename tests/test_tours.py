"""The built-in tours, and tours as people write, save and send them."""

import base64
import json
import re
import zlib
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lecture_core import outline, tours
from lecture_core.tours import formats
from lecture_core.tours.fields import LONGEST
from lecture_core.tours.tour import CARD_LINK, MAX_STOPS, Unreadable, checked
from tests.support.browser import ROOT
from tests.support.lessons import random_positions
from tests.support.routes import ask

FILE = """version = 1
title = "Café weights"

[[stops]]
link = "kmm?view=weights&ridge=0"
note = "Spiky"
question = "spikes"
controls = ["ridge"]
"""


def places(name):
    return [(stop.page.name, stop.view) for stop in tours.built_in(name).stops]


def with_stops(*stops):
    return checked({"version": 1, "stops": list(stops)})


@pytest.mark.parametrize("name", tours.BUILT_IN)
def test_each_stop_opens_the_view_that_it_names(name):
    assert not tours.built_in(name).faults
    for stop in tours.built_in(name).stops:
        assert (
            stop.link == CARD_LINK or dict(parse_qsl(urlsplit(stop.link).query)).get("view", "") == stop.view
        )


def test_everything_is_every_view_once_in_the_order_of_the_course():
    pages = [entry for entry in outline.entries() if entry.name not in ("tour", "homework")]
    assert sorted(places("everything")) == sorted((e.name, view) for e in pages for view in e.views or [""])
    assert list(dict.fromkeys(page for page, _ in places("everything"))) == [e.name for e in pages]


def test_the_core_course_takes_about_eight_hours_and_closes_each_method_with_its_exercises():
    core = places("core")
    assert 7.5 <= tours.built_in("core").minutes / 60 <= 8.75
    for lesson in outline.lessons():
        own = [view for page, view in core if page == lesson.name]
        assert own == [view for view in tours.views_in_order(lesson.name) if view in own]
        assert own[-1:] == ["exercises"] or not lesson.exercises.method
    assert core[-1] == ("review", "")


def test_tours_take_the_time_that_their_titles_say():
    assert 55 <= tours.built_in("hour").minutes <= 65
    assert tours.built_in("lecture").minutes == 90


def test_tours_of_version_1_open_whole():
    tour = tours.at_path(ROOT / "tests/stored/tour-1.toml")
    assert (tour.title, len(tour.stops), tour.faults) == ("One hour", 9, ())
    assert (tour.stops[6].link, tour.stops[6].note) == ("kmm?view=weights", "Or match kernel means instead.")
    kept = json.loads((ROOT / "tests/stored/own-tours-1.json").read_bytes())["mine"]
    sent = formats.read_packed((ROOT / "tests/stored/tour-link-1.txt").read_bytes().strip())
    assert json.loads(json.dumps(sent.written())) == kept | {"version": 2}


def test_tours_of_version_2_open_whole():
    tour = tours.at_path(ROOT / "tests/stored/tour-2.toml")
    card, asked = tour.stops
    assert (card.link, tour.faults, asked.chart, asked.vote) == (CARD_LINK, (), 1, True)
    assert "one line:\n\n$$\\mathbb{E}_q[\\ell]" in card.material.card
    assert asked.material[2:] == (
        ("It smooths them", "It sharpens them", "Nothing"),
        "A",
        r"It penalises $\|w\|^2$.",
    )
    assert formats.read_packed((ROOT / "tests/stored/tour-link-2.txt").read_bytes().strip()) == tour


@pytest.mark.parametrize(
    ("options", "answer"), [(["Yes", "No"], "b"), ("Yes\n\n No ", "No"), (["Yes", "", "No"], " B")]
)
def test_a_question_as_people_type_it_reads_as_the_clean_one(options, answer):
    (stop,) = with_stops({"Prompt": "So?", "options": options, "ANSWER": answer, "vote": "Yes"}).stops
    assert (stop.material.options, stop.material.answer, stop.vote) == (("Yes", "No"), "B", True)


def test_html_in_a_card_stays_text_and_money_is_no_formula():
    hostile = "<img src=x onerror=alert(1)> ![](https://far.example/a.png) [a](javascript:alert(1)) $<b>$"
    stop = {
        "card": f"{hostile}\n\n<script>1</script>",
        "prompt": "**$5** or $10?",
        "options": [hostile, "$x^2$"],
    }
    html = ask("/lab-material", "POST", body=json.dumps(stop).encode()).json
    assert set(re.findall(r"<(\w+)", html["card"] + html["options"][0])) == {"p", "a", "span"}
    assert 'href="javascript' not in html["card"]
    assert html["prompt"] == "<strong>$5</strong> or $10?"
    assert html["options"][1] == '<span class="lab-math">x^2</span>'


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n").encode("cp1252"),
        FILE.replace("note", "Caption").replace("link", "LINK").replace("kmm", "KMM").encode(),
        FILE.replace('["ridge"]', '"Ridge"').replace("version = 1", 'version = "1"').encode(),
    ],
    ids=["bom", "utf-16", "windows", "letter case", "loose values"],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved):
    assert formats.read_file(saved) == formats.read_file(FILE.encode())


@pytest.mark.parametrize(
    ("pasted", "link"),
    [
        ("https://lab.example.edu/a/b/kmm?view=hand&projector=true#top", "kmm?view=hand"),
        (
            "//elsewhere.example/least-squares.html?penalty=0.10&x=<b>",
            "least-squares?view=weights&penalty=0.1",
        ),
        ("localhost:8501/mmd/", "mmd?view=witness"),
        ("http://kmm", "./?view=idea"),
        ("http://localhost:8501/lab?view=idea&power=1", "./?view=idea&power=1"),
        ("javascript:alert(1)/challenge?seed=4", "challenge?seed=4"),
        ("https://example.org/course/index.html", "./?view=idea"),
    ],
)
def test_an_address_from_any_host_opens_in_this_app(pasted, link):
    assert with_stops(pasted).stops[0].link == link


@pytest.mark.parametrize(
    ("stop", "opens", "cause"),
    [
        ({"link": "kmn", "title": "Spikes"}, False, "“Spikes”) was left out. Its link names no page"),
        ({"link": "kmm?view=gone"}, False, "no such view. It has: weights, hand"),
        ({"link": "javascript:alert(1)"}, False, "names no page"),
        ({"note": "Forgot"}, False, "no link"),
        (7, False, "no link"),
        ({"link": "kmm?" + "x" * 3000}, False, "limit of 2,000"),
        ({"link": "kmm?ridge=lots"}, True, "Ridge is at its default"),
        ({"link": "kmm?n_sorce=80"}, True, "no setting “n_sorce”"),
        ({"link": "kmm", "question": "why"}, True, "It has: wide"),
        ({"link": "kmm", "controls": ["sigma"]}, True, "no control “sigma”"),
        ({"link": "kmm", "titel": "x"}, True, "“titel” is no key"),
        ({"link": "kmm", "note": "x" * 400}, True, "limit of 300"),
        ({"link": "kmm", "chart": "left"}, True, "chart must be a number up to 4"),
        ({"link": "kmm", "vote": "maybe"}, True, "vote must be true or false"),
        ({"prompt": "Why?", "options": ["Because"]}, True, "at least two options"),
        ({"prompt": "Why?", "options": list("abcdefg")}, True, "may have 6 options"),
        ({"prompt": "Why?", "options": ["x", "y"], "answer": "C"}, True, "letter of an option: A, B"),
        ({"card": "x" * 2000}, True, "limit of 1,500"),
        ({"link": "kmm", "minutes": "five"}, True, "minutes must be a number"),
    ],
)
def test_a_faulty_stop_is_named_and_the_rest_open(stop, opens, cause):
    tour = with_stops("mmd", stop, "review")
    (fault,) = tour.faults
    assert (len(tour.stops), fault[:7], cause in fault) == (2 + opens, "Stop 2 ", True)


def test_a_misspelt_table_is_named():
    assert "“stop” was left out" in formats.read_file(f'{FILE}[[stop]]\nlink = "mmd"'.encode()).faults[0]


def packed(data):
    return base64.urlsafe_b64encode(zlib.compress(data, 9))


@pytest.mark.parametrize(
    ("form", "body", "cause"),
    [
        ("file", b"#" * (formats.MAX_BYTES + 1), "limit of 600 kB"),
        ("file", b"version = 1\ntitle = Mine", "line 2"),
        ("file", "version = 1\ntitle = “Mine”".encode(), "straight quotation marks"),
        ("file", b"a." * 200_000 + b"a = 1", "not the text of a tour"),
        ("file", b'"a".' * 100_000 + b"a = 1", "not the text of a tour"),
        ("file", b'a = """' + b'\\"""' * 50_000 + b"\\", "not valid TOML"),
        ("file", b"a = " + b"[" * 100_000, "not valid TOML"),
        ("file", b"version = 3", "newer version"),
        ("file", b"version = 1", "no stops"),
        ("json", json.dumps({"version": 1, "stops": ["kmm"] * (MAX_STOPS + 1)}).encode(), "limit is 200"),
        ("link", packed(b" " * 4_000_000), "limit of 600 kB"),
        ("link", b"A" * 7000, "limit of 6,000"),
        ("link", packed(FILE.encode())[:40], "damaged"),
        ("link", b"%%%", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_tour_is_refused_with_its_cause(form, body, cause):
    assert cause in ask(f"/lab-tours/{form}", "POST", body=body).json["refusal"]


def note_in_file(spelled):
    tour = formats.read_file(FILE.replace('"Spiky"', f"{spelled}  # the lecturer's \"own").encode())
    assert not tour.faults
    return tour.stops[0].note


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_latex_in_a_caption_stays_as_typed(quote):
    latex = r"$p \neq q$, \nu \nabla \theta \beta \rho \frac{1}{2} \alpha \epsilon \xi \upsilon \Omega \, \{"
    assert note_in_file(quote + latex + quote) == latex


@pytest.mark.parametrize(
    ("spelled", "note"),
    [
        (r'"\\nu, \"so\", caf\u00e9"', r'\nu, "so", café'),
        (r'"One.\nTwo.\r\nThree."', "One. Two. Three."),
        ('"""one\nuntil \\\n   two"""', "one until two"),
    ],
)
def test_the_escapes_of_toml_keep_their_meaning(spelled, note):
    assert note_in_file(spelled) == note


def check_saving(tour):
    whole = replace(tour, faults=())
    assert formats.read_file(formats.as_file(tour).encode()) == whole
    assert formats.read_json(json.dumps(tour.written(), ensure_ascii=False).encode()) == whole
    if link := formats.as_packed(tour):
        assert formats.read_packed(link.encode()) == whole


AWKWARD = [*"\\\"'#=,[] \n\t\b\x00\x1b\x7f\ufeff\ud800é中😀", '"""', "'''", r"\nu", r"\u0041", ". " * 70]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), max_size=12).map("".join)


@settings(max_examples=100)
@given(TEXT, TEXT, st.floats(0, 600))
@example("a." * 70, "." * 70, 0)
@example("x" * 99 + " cut at a space", "\x1b", 0.4)
def test_any_tour_that_saves_loads_as_the_same_tour(title, note, minutes):
    stops = [
        {"link": "kmm?view=hand", "title": title, "note": note, "controls": ["reveal"], "minutes": minutes},
        {"link": f"reference?view={note}"},
        {
            "card": f"A\n{note}\nnu {title}",
            "prompt": f"Q{note}",
            "options": [f"1{title}", f"2{note}"],
            "vote": True,
        },
    ]
    check_saving(checked({"version": 1, "title": title, "about": note, "stops": stops}))


def test_a_stop_at_any_settings_of_any_view_loads_as_it_was_saved():
    stops = []
    for lesson in outline.lessons():
        for view in lesson.views:
            (values,) = random_positions(view, 1)
            query = {name: view.settings.controls()[name].spell(value) for name, value in values.items()}
            stops.append(outline.entry(lesson.name).link(urlencode({"view": view.id} | query)))
    check_saving(with_stops(*stops))


@pytest.mark.parametrize("letter", ["x", "😀"])
def test_the_longest_tour_loads_as_it_was_saved(letter):
    stop = {key: letter * LONGEST[key] for key in ("title", "note")} | {
        "link": "review?view=" + letter * 1900
    }
    check_saving(with_stops(*[stop] * (MAX_STOPS - 1), {"link": "kmm", "note": "Café"}))


ANYTHING = st.recursive(st.none() | st.floats() | st.text(), lambda inner: st.lists(inner, max_size=3))


@given(
    st.dictionaries(
        st.sampled_from(
            ["link", "title", "question", "controls", "minutes", "card", "options", "answer", "chart"]
        ),
        ANYTHING,
    )
)
def test_no_stop_can_spoil_another(stop):
    assert with_stops("kmm", {"link": "mmd"} | stop).stops[0].link == "kmm?view=weights"


def test_a_tour_with_no_stop_to_open_is_refused():
    with pytest.raises(Unreadable, match="None of its stops"):
        with_stops("nowhere")
