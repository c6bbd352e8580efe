"""The lab notebooks are whole, run as they are given out, and never replace a student's work."""

import json
import re

import nbformat
import pytest

from lecture_core import outline
from lecture_core.notebook.command import main
from lecture_core.notebook.labs import labs

STUDENTS, SOLUTIONS = (dict(labs(solutions)) for solutions in (False, True))
EVERY_LAB = STUDENTS | SOLUTIONS


def sources(text, kind):
    return ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == kind]


def test_there_is_a_valid_lab_for_each_method_and_for_diagnose_with_none_of_our_markup():
    assert len(STUDENTS) == len(SOLUTIONS) == 8
    for name, text in EVERY_LAB.items():
        nbformat.validate(nbformat.reads(text, 4))
        for cell in sources(text, "markdown"):
            prose = re.sub(r"```.*?```|\$\$.*?\$\$|\$[^$]+\$", "", cell, flags=re.DOTALL)
            assert not re.search(r":::|\{(ask|source|differs)|\]\((?!https)|[$\\\0]", prose), (name, prose)


def test_a_lab_has_the_lessons_text_and_only_the_solutions_have_the_answers():
    lesson = outline.lesson("least_squares")
    student, solved = (
        "\n".join(sources(text, "markdown") + sources(text, "code"))
        for name, text in EVERY_LAB.items()
        if lesson.name in name
    )
    for formula in re.findall(r"\$\$.*?\$\$", lesson.explanations["weights"], re.DOTALL):
        assert formula in student
    for answer in ("np.linalg.solve(H", lesson.exercises.situations[0].answers[0].feedback):
        assert answer in solved
        assert answer not in student


def test_the_command_adds_what_is_missing_and_changes_nothing_else(tmp_path, capsys):
    folder = tmp_path / "my labs" / "week 1"
    main([str(folder)])
    assert {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()} == STUDENTS
    edited, deleted = (folder / name for name in list(STUDENTS)[:2])
    edited.write_text("my work")
    deleted.unlink()
    main([str(folder), "--solutions"])
    assert {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()} == EVERY_LAB | {
        edited.name: "my work"
    }
    assert f"Wrote 9 notebooks to {folder}.\nThese were there already" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="is a file"):
        main([str(edited)])


@pytest.mark.slow
def test_every_lab_runs_and_only_the_solutions_pass_their_checks(tmp_path):
    nbclient = pytest.importorskip("nbclient")
    # One kernel, emptied between labs, spares fifteen start-ups.
    cells, places = [], {}
    for name, text in EVERY_LAB.items():
        places[name] = [cell for cell in nbformat.reads(text, 4).cells if cell.cell_type == "code"]
        # A picture that another lab has shown already would only take time.
        pictures = {cell.source for cell in cells if 'show("' in cell.source}
        places[name] = [cell for cell in places[name] if cell.source not in pictures]
        cells += [nbformat.v4.new_code_cell("%reset -f"), *places[name]]
    for number, cell in enumerate(cells):
        cell.id = str(number)
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    options = {"resources": {"metadata": {"path": tmp_path}}, "store_widget_state": False}
    nbclient.NotebookClient(notebook, timeout=120, kernel_name="python3", **options).execute()
    for name, own in places.items():
        outputs = [output for cell in own for output in cell.outputs]
        shown = "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)
        assert ("Passed." in shown, "Not passed." in shown) == (name in SOLUTIONS, name in STUDENTS), name
        assert not [output.text for output in outputs if output.get("name") == "stderr"], name
        assert " failed. " not in shown, name
