"""From the files that a platform delivers to the gradebook."""

import csv
import io
import json
import sys
from contextlib import suppress
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecture_core.labs.homework.collecting import Found, collect
from lecture_core.labs.homework.command import grade_folder
from lecture_core.labs.homework.grading import grade
from lecture_core.labs.homework.mistakes import commonest_mistakes
from lecture_core.labs.homework.refusal import Refused
from lecture_core.labs.homework.reports import report_files
from lecture_core.shell.command import main
from tests.support.homework import assignment_of, encoded, graded, hand_in

PROBLEM, QUESTION, DERIVATION, BUILD = (
    "kmm.problem.kappa",
    "kmm.question.wide",
    "kmm.derivation",
    "histogram.build",
)
WEEK = assignment_of((PROBLEM, 2.5), QUESTION, DERIVATION, BUILD, app="https://lab.example/shift")


def points(grades):
    return {each.hand_in.student.identifier: [r.points for r in each.results] for each in grades.students}


def zipped(files, method=ZIP_DEFLATED):
    data = io.BytesIO()
    with ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_marks_come_from_the_raw_answers_and_the_lecturers_points():
    liar = hand_in(WEEK, "liar", wrong=[PROBLEM, QUESTION, DERIVATION, BUILD]) | {"total": 99}
    for item in liar["items"].values():
        item |= {"points": 99, "correct": True, "seed": 1, "shown": "What is 1 + 1?"}
    partly = hand_in(WEEK, "partly")
    del partly["items"][DERIVATION]["answers"]["reason 5"]
    partly["items"][BUILD]["answers"] = {"weights": "see my notebook"}
    number = partly["items"][PROBLEM]["answers"]
    number["number"] = f" {round(100 * float(number['number']))},0 / 100"
    assert points(graded(WEEK, hand_in(WEEK, "ada"), liar, partly)) == {
        "ada": [2.5, 1, 4, 5],
        "liar": [0, 0, 0, 0],
        "partly": [2.5, 1, 3.6, 0],
    }


@pytest.mark.parametrize(
    ("exercise", "expected"),
    [
        ("classification.problem.mix", 2),
        ("model_selection.problem.crossing", 2),
        ("prediction_intervals.problem.rank", 2),
        (PROBLEM, 0),
    ],
)
def test_a_per_cent_sign_is_the_unit_only_where_a_percentage_is_asked_for(exercise, expected):
    assignment = assignment_of(exercise)
    saved = hand_in(assignment, "ada")
    saved["items"][exercise]["answers"]["number"] += " %"
    assert points(graded(assignment, saved)) == {"ada": [expected]}


def test_a_student_is_not_blamed_for_an_item_that_the_course_lacks():
    grades = graded(assignment_of(PROBLEM, "kmm.problem.kapa"), hand_in(assignment_of(PROBLEM), "ada"))
    (note,) = grades.students[0].notes
    assert "has no such exercise" in note


def test_swapped_arguments_are_named(tmp_path):
    for hand_ins in (tmp_path, tmp_path / "all.zip"):
        with pytest.raises(Refused, match="Name the assignment first"):
            grade_folder(str(hand_ins), tmp_path / "week.toml", None, "", False)


def test_a_classmates_file_earns_nothing_under_another_name():
    ada, own = hand_in(WEEK, "ada"), hand_in(WEEK, "bo")
    renamed = graded(WEEK, ada | {"identifier": "bo"})
    assert not renamed.students
    assert "identifier was changed" in renamed.left_out[0].cause
    spliced = own | {"items": ada["items"]}
    grades = graded(WEEK, ada, spliced)
    assert points(grades)["bo"] == [0, 0, 0, 0]
    assert "from the file of “ada”" in grades.students[1].notes[0]
    assert graded(WEEK, spliced).students[0].total == 0


def test_of_one_students_files_the_last_saved_counts_and_the_others_are_named():
    late = hand_in(WEEK, " ADA ", wrong=[BUILD], at="2030-01-02T09:00:00Z")
    grades = graded(WEEK, hand_in(WEEK, "ada"), late, late)
    assert points(grades) == {"ADA": [2.5, 1, 4, 0]}
    assert [(file, "other answers" in cause) for file, cause in grades.left_out] == [
        ("2.json", False),
        ("0.json", True),
    ]


def test_an_assignment_may_be_edited_after_it_was_shared():
    edited = assignment_of("mmd.problem.work", (BUILD, 10), (PROBLEM, 1), title="Renamed")
    grades = graded(edited, hand_in(WEEK, "ada"))
    assert points(grades) == {"ada": [0, 10, 1]}
    missing, ignored = grades.students[0].notes
    assert "Item 1 is not in the file" in missing
    assert DERIVATION in ignored


def test_mistakes_are_counted_and_linked_to_their_views():
    saved = [hand_in(WEEK, f"s{n}", wrong=[PROBLEM, BUILD][: 1 + n % 2]) for n in range(5)]
    grades = graded(WEEK, *saved, hand_in(WEEK, "ada"))
    first, second = commonest_mistakes(grades)
    assert (first.students, first.number, second.students, second.number) == (5, 1, 2, 4)
    files = dict(report_files(grades, WEEK.app))
    for page in (files["mistakes.html"], files["feedback/s1.html"]):
        assert b"That is the sum over the target points" in page
        assert b'href="https://lab.example/shift/histogram?view=weights"' in page
    assert b"Not right" not in files["feedback/ada.html"]


@pytest.mark.parametrize("decimal_comma", [False, True])
def test_what_students_write_stays_text(decimal_comma):
    small = assignment_of((PROBLEM, 2.5), title="<script>")
    names = [
        "=cmd|' /C calc'!A0",
        "@sum(1);=1",
        "../../up",
        "<script>x",
        "00123",
        "con",
        "a b",
        "a/b",
        "李雷",
    ]
    saved = [hand_in(small, name) for name in names]
    saved[3]["items"][PROBLEM]["answers"]["number"] = "<script>$x$\ud800"
    saved[2]["items"][PROBLEM] |= {"fingerprint": "", "shown": "<script>"}
    found = [Found("+<script>.json", encoded(each)) for each in saved]
    files = dict(report_files(grade(small, [*found, Found("<script>", b"?")]), "/", decimal_comma))
    assert len(files) == 3 + len(names)
    assert all(name.count("/") <= 1 and name.isascii() and "/." not in name for name in files)
    assert "feedback/con.html" not in files
    assert not any(b"<script" in content for name, content in files.items() if name.endswith("html"))
    text = files["gradebook.csv"].decode("utf-8-sig")
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not any(cell.lstrip('" ').startswith(tuple("=+-@")) for cell in cells)
    rows = {row[0]: row for row in csv.reader(io.StringIO(text), delimiter=";" if decimal_comma else ",")}
    assert (rows["00123"][1], rows["00123"][-1]) == ("2,5" if decimal_comma else "2.5", "ID 00123")


JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@given(st.data(), JUNK)
def test_no_damage_to_one_file_stops_the_others(data, junk):
    small = assignment_of(PROBLEM, QUESTION)
    damaged = place = hand_in(small, "bo")
    while isinstance(place[key := data.draw(st.sampled_from(sorted(place)))], dict) and data.draw(
        st.booleans()
    ):
        place = place[key]
    place[key] = junk
    grades = graded(small, damaged, hand_in(small, "ada"))
    assert points(grades)["ada"] == [2, 1]
    assert len(grades.students) + len(grades.left_out) == 2


def test_files_are_found_as_platforms_deliver_them_and_bad_ones_are_named(tmp_path):
    def file(name):
        return encoded(hand_in(WEEK, name))

    good = {
        "Ada L_41_assignsubmission_file_/week-3_moodle.json": file("moodle"),
        "libo_LATE_7_99_week-3-1.txt": file("canvas").decode().replace("\n", "\r\n").encode("utf-16"),
        "Week 3_cy_attempt_2030-01-01-12-00-00_work.zip": zipped(
            {"w/a.json": file("own zip"), "__MACOSX/w/._a.json": "?"}
        ),
        "deep/er/no extension": b"\xef\xbb\xbf" + file("renamed"),
    }
    quiet = {
        ".DS_Store": b"\0",
        "__MACOSX/._x": b"\0",
        "Week 3_cy_attempt_2030-01-01-12-00-00.txt": b"Name: Cy",
    }
    bad = {
        "cut.json": (file("cut")[:300], "damaged"),
        "empty.json": (b"", "empty"),
        "huge.json": (file("huge") + b" " * 1_000_000, "limit of 1000 kB"),
        "essay.docx": (zipped({"word/document.xml": "x"}), "not a file that Hand in saved"),
        "week-2.json": (encoded(hand_in(assignment_of(PROBLEM, id="week-2"), "x")), "another assignment"),
        "newer.json": (encoded(hand_in(WEEK, "x") | {"version": 2}), "newer version"),
        "broken.zip": (zipped({"a": file("x")})[:-30], "damaged zip"),
        "odd.zip": (zipped({"a": file("x")}, ZIP_BZIP2), "unusual way"),
        "bomb.zip": (zipped({str(n): bytes(10**6) for n in range(41)}), "unpacks to 41 MB"),
    }
    files = good | quiet | {name: content for name, (content, _) in bad.items()}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    for name, content in files.items():
        (tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "all" / name).write_bytes(content)
    for path in ("all", "all.zip"):
        grades = grade(WEEK, collect(tmp_path / path))
        assert points(grades) == {name: [2.5, 1, 4, 5] for name in ("canvas", "moodle", "own zip", "renamed")}
        assert len(grades.left_out) == len(bad)
        for name, (_, cause) in bad.items():
            assert any(name in each.file and cause in each.cause for each in grades.left_out), name


def test_a_zip_is_never_unpacked_beyond_its_limits(tmp_path):
    inner = zipped({str(n): bytes(10**6) for n in range(15)})
    lying = bytearray(zipped({"a": bytes(5 * 10**6)}))
    size = lying.rindex(b"PK\x01\x02") + 24
    lying[size : size + 4] = (100).to_bytes(4, "little")
    files = {"0.zip": bytes(lying), "1.zip": zipped({"in.zip": inner}), "../\x1b[2J": "x"}
    (tmp_path / "all.zip").write_bytes(zipped(files | {f"many {n}.zip": inner for n in range(50)}))
    found = list(collect(tmp_path / "all.zip"))
    assert sum(len(each.data) for each in found) <= 40 * 10**6
    assert [each.refusal[:20] for each in found[1:3]] == ["It is damaged in the", "It is a zip within t"]
    assert "\x1b" not in found[0].name
    assert [path.name for path in tmp_path.iterdir()] == ["all.zip"]


def test_the_command_replaces_nothing(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shiftlab", "grade", *arguments])
        main()

    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "week.toml").write_text(WEEK.as_file())
    with pytest.raises(SystemExit, match="has no hand-in"):
        run("week.toml", "in")
    (tmp_path / "in/ada.json").write_text(json.dumps(hand_in(WEEK, "ada")))
    with suppress(OSError):  # Windows may not allow it
        (tmp_path / "in/link.json").symlink_to(tmp_path / "in/ada.json")
    run("week.toml", "in")
    assert "Students graded: 1." in capsys.readouterr().out
    (tmp_path / "in-grades/gradebook.csv").write_text("marked by hand")
    run(f"https://other.example/homework?a={WEEK.as_packed()}", "in")
    assert 'href="https://other.example/kmm' in (tmp_path / "in-grades-2/mistakes.html").read_text("utf-8")
    for arguments, cause in {
        ("week.toml", "in", "--out", "in-grades"): "not an empty folder",
        ("week.toml", "nowhere"): "no folder or zip",
        ("in", "week.toml"): "The assignment in cannot be read",
        ("in/ada.json", "in"): "a student's hand-in",
    }.items():
        with pytest.raises(SystemExit, match=cause):
            run(*arguments)
    assert (tmp_path / "in-grades/gradebook.csv").read_text() == "marked by hand"
