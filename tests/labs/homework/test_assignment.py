"""The assignment's file and link, identifiers, and numbers as they are typed."""

import json
import re
from random import Random

import pytest

from lecture_core.labs.homework import assignment as formats
from lecture_core.labs.homework import catalogue
from lecture_core.labs.homework.refusal import Refused
from lecture_core.labs.homework.students import Student
from lecture_core.labs.homework.typed import readings
from tests.support.browser import ROOT
from tests.support.homework import STORED, assignment_of

FILE = (STORED / "assignment-1.toml").read_text("utf-8")


def test_an_assignment_is_the_same_as_a_file_and_as_a_link():
    read = formats.read_file(FILE.encode())
    assert (read.points, read.faults) == (12.5, [])
    assert formats.read_file(read.as_file().encode()) == read
    assert formats.read_link(f"{read.app}homework?a={read.as_packed()}") == read
    assert formats.read_link((STORED / "assignment-link-1.txt").read_text().strip()) == read


@pytest.mark.parametrize(
    "saved",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("points = 2.5", 'Points = "2,5"').replace("kmm.derivation", " KMM.Derivation ").encode(),
        FILE.replace(" = ", "\u00a0=\u00a0").encode(),
    ],
    ids=["Windows", "UTF-16", "typed", "copied from a page"],
)
def test_a_file_may_be_saved_or_typed_in_other_ways(saved):
    assert formats.read_file(saved) == formats.read_file(FILE.encode())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "newer version"),
        ("points = 2.5", "points = -1", "Item 1: Its points"),
        ("points = 2.5", "points = nan", "Item 1: Its points"),
        ("points = 2.5", "points = 1001", "limit of 1000"),
        ("points = 2.5", "point = 2.5", "“point” is no key"),
        ("kmm.derivation", "kmm.problem.kappa", "already in the assignment"),
        ("kmm.derivation", "kmm.derive", "Did you mean “kmm.derivation”"),
        ("https://", "javascript://", "must be an address"),
        ("https://", "https://me:secret@", "no password"),
        ("Week 3", "x" * 101, "limit of 100"),
        ("Week 3", "x" * 50_000, "limit of 50 kB"),
    ],
    ids=range(11),
)
def test_a_doubtful_file_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(Refused, match=cause):
        formats.read_file(FILE.replace(old, new).encode())


@pytest.mark.parametrize("name", ["tour-1.toml", "tour-2.toml"])
def test_a_tour_of_any_version_is_called_a_tour(name):
    with pytest.raises(Refused, match="It is a tour"):
        formats.read_file((STORED / name).read_bytes())


def test_an_unknown_exercise_is_named_and_kept():
    read = assignment_of("kmm.problem.kapa", "kmm.build")
    assert len(read.items) == 2
    assert "Did you mean “kmm.problem.kappa”" in read.faults[0]


def test_the_largest_assignment_fits_in_a_link():
    letters = "".join(chr(Random(place).randrange(0x20000, 0x2A000)) for place in range(640))
    names = sorted(catalogue.current(), key=len)[-formats.MAX_ITEMS :]
    items = [(name, Random(name).randrange(100_000) / 100) for name in names]
    largest = assignment_of(*items, id=letters[:40], title=letters[40:140], about=letters[140:])
    assert formats.read_packed(largest.as_packed().encode()) == largest


def test_the_manuals_assignment_opens_whole():
    texts = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"), re.S)
    (text,) = (each for each in texts if "[[items]]" in each)
    assert not formats.read_file(text.encode()).faults


def test_spellings_of_an_identifier_are_one_student():
    spellings = ["Zoë Weiß 7", " ZOË  WEISS 7\t", "zoe\u0308\u00a0weiss ７", "\ufeffZoë Wei\u200bß 7"]
    assert len({Student.named(each).key for each in spellings}) == 1
    assert len({Student.named(each).key for each in ("00123", "123", "zoe", "zoë")}) == 4
    for typed in ("", " \u200b ", "..", "x" * 101):
        with pytest.raises(Refused, match="An identifier"):
            Student.named(typed)


def test_numbers_are_read_as_the_browser_reads_them():
    for typed, values in json.loads(
        (STORED.parent / "support/typed-numbers.json").read_text("utf-8")
    ).items():
        assert readings(typed) == pytest.approx(values), typed
