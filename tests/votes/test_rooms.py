"""A vote, through its routes: who may do what, what is counted, and the bounds."""

import asyncio
import re
from collections import Counter
from functools import wraps

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lecture_core.service import rooms as routes
from lecture_core.votes import limits
from lecture_core.votes import rooms as rooms_module
from lecture_core.votes.formulas import for_phone_page
from lecture_core.votes.rooms import Rooms
from tests.support.routes import ask, run_apart
from tests.support.votes import QUESTION, Presenter, call, phone


def in_a_loop(test):
    return wraps(test)(lambda **arguments: run_apart(test(**arguments)))


async def opened():
    presenter = await Presenter.new()
    assert (await presenter.open("a")).status == 200
    return presenter


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2)), max_size=15))
def test_each_phones_last_vote_counts_once_and_the_split_is_hidden_until_the_end(votes):
    async def run():
        presenter = await opened()
        for number, option in votes:
            await presenter.answer(number, "a", option)
        return (await presenter.read("a")).json, (await presenter.close("a")).json

    during, after = run_apart(run())
    last = Counter(dict(votes).values())
    assert (during["voters"], during["counts"]) == (len(dict(votes)), [])
    assert after["counts"] == [last[0], last[1], last[2]]


@in_a_loop
async def test_only_the_presenter_opens_closes_or_reads():
    presenter, other = await opened(), await Presenter.new()
    await presenter.answer(1, "a", 2)
    for token in ("", phone(1), other.key, "é"):
        for path, body in (
            ("b/open", QUESTION),
            ("a/close", 0),
            ("a/tally", None),
            ("a/picture", None),
            ("end", 0),
        ):
            assert (await call(f"/{presenter.code}/{path}", token, body)).status == 403
    await presenter.close("a")
    assert not {"counts", "voters", "right"} & (await presenter.look(2)).json["poll"].keys()


@in_a_loop
async def test_a_late_vote_is_refused_and_a_second_round_begins_empty():
    presenter = await opened()
    await presenter.answer(1, "a", 0)
    await presenter.open("a")  # a request that is sent twice
    await presenter.open("b")
    late = await presenter.answer(2, "a", 1)
    assert (late.status, "closed" in late.json["refusal"]) == (409, True)
    assert (await presenter.read("a")).json["counts"] == [1, 0, 0]
    assert (await presenter.look(1)).json["poll"]["choice"] is None


@pytest.mark.parametrize("value", [3, -1, 1.0, True, "1", [1], {"a": 1}])
@in_a_loop
async def test_what_is_no_option_is_refused(value):
    presenter = await opened()
    assert (await presenter.answer(1, "a", value)).status == 400
    assert (await presenter.read("a")).json["voters"] == 0


@pytest.mark.parametrize(
    "asked",
    [
        [],
        QUESTION | {"options": ["One"]},
        QUESTION | {"options": [1, 2]},
        QUESTION | {"prompt": "x" * routes.MAX_BYTES},
        {"link": "nowhere"},
        {"link": "reference"},
        {"link": "kmm?view=rates"},
        {"link": "mmd?view=witness"},
    ],
)
@in_a_loop
async def test_what_is_no_vote_is_refused(asked):
    assert (await (await Presenter.new()).open("a", asked)).status == 400


@in_a_loop
async def test_a_waiting_phone_hears_of_the_next_vote():
    presenter = await opened()
    waiting = asyncio.create_task(presenter.look(1, (await presenter.look(1)).json["state"]))
    await presenter.answer(2, "a", 0)
    assert not waiting.done()
    await presenter.open("b", QUESTION | {"prompt": "And now?"})
    assert (await waiting).json["poll"]["prompt"] == "And now?"


@in_a_loop
async def test_after_a_restart_the_same_presenter_opens_the_same_room(monkeypatch):
    presenter, other = await opened(), await Presenter.new()
    monkeypatch.setattr(routes, "rooms", Rooms())
    assert [(await presenter.read("a")).status, (await presenter.look(1)).status] == [404, 404]
    assert (await call(f"/{presenter.code}/a/open", other.key, QUESTION)).status == 403
    await presenter.open("a")
    assert (await presenter.answer(1, "a", 0)).status == 200


@in_a_loop
async def test_a_room_expires_and_phones_cannot_keep_it_alive(clock):
    empty, used = await opened(), await opened()
    await used.look(1)
    clock.now = limits.LIFETIME_IF_EMPTY + 1
    assert [(await empty.look(1)).status, (await used.look(1)).status] == [404, 200]
    clock.now = limits.LIFETIME + 1
    assert (await used.look(1)).status == 404


@in_a_loop
async def test_rooms_phones_and_requests_are_bounded(clock, monkeypatch):
    monkeypatch.setattr(rooms_module, "MAX_ROOMS", 1)
    monkeypatch.setattr(rooms_module, "MAX_PHONES", 2)
    presenter = await opened()
    assert "limit of 1 rooms" in (await (await Presenter.new()).open("a")).json["refusal"]
    flood = [(await presenter.answer(1, "a", 0)).status for _ in range(25)]
    assert (flood[0], flood[-1]) == (200, 429)
    # One phone's flood costs the others nothing, though they share its address.
    assert (await presenter.answer(2, "a", 1)).status == 200
    assert "full" in (await presenter.look(3)).json["refusal"]
    clock.now += 1
    assert (await presenter.answer(1, "a", 2)).status == 200
    assert (await presenter.close("a")).json["counts"] == [0, 1, 1]
    await call(f"/{presenter.code}/end", presenter.key, 0)
    assert (await (await Presenter.new()).open("a")).status == 200


def test_the_page_is_light_and_starts_no_streamlit():
    page = ask("/join").body.decode()
    assert len(page) < 30_000
    assert not re.search(r'(src|href)="(?!data:)|streamlit', page, re.IGNORECASE)


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{&lt;img src=x onerror=alert(1)&gt;}",
        r"\text{&amp;lt;img src=x&amp;gt;}",
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x}",
        r"\def\a{\a\a}\a",
        r"\frac{",
        "{" * 390,
    ],
)
def test_a_presenter_cannot_put_a_tag_on_the_phones(latex):
    html = for_phone_page(f'<img src=x>&lt;b&gt; <span class="lab-math">{latex}</span>')
    assert html.startswith("&lt;b&gt; ")
    assert all(tag.startswith("m") for tag in re.findall(r"</?(\w+)", html))
    assert not re.search(r"<[^>]*\b(href|style|on\w+)=", html)


def test_a_formula_reaches_the_phones_as_mathml():
    assert "<msup><mi>λ</mi><mn>2</mn></msup><mo>&lt;</mo>" in for_phone_page(
        r'<span class="lab-math">\lambda^2 &lt; 1</span>'
    )
