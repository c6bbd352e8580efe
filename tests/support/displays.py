"""What must hold of every display, and of the script that reproduces it."""

import ast
import io
import json
import re
from contextlib import redirect_stdout
from importlib import import_module
from types import ModuleType
from unittest.mock import patch

import numpy as np
import pytest

import lecture_core
from lecture_core.teaching.view import TOO_FEW

LONGEST_SCRIPT = 100
NOT_A_NUMBER = re.compile(r"\b(nan|inf|None)\b")


def check_display(display):
    assert 1 <= len(display.charts) <= 3
    for chart in display.charts:
        json.dumps(chart.figure(), allow_nan=False)
        assert chart.title
        assert len(chart.alt) > 20
        assert any(_shows_something(chart, trace) for trace in chart.traces), f"{chart.title!r} is empty"
    assert 1 <= len(display.readouts) <= 7 or (display.sentence == TOO_FEW and display.charts[0].handles)
    assert display.sentence
    assert not re.search(r"[$`]|\]\(", display.sentence), "a sentence has emphasis alone"
    cells = [cell for row in display.table.rows for cell in row] if display.table else []
    for text in (
        display.sentence,
        *display.warnings,
        *cells,
        *(readout.text for readout in display.readouts),
    ):
        assert not NOT_A_NUMBER.search(text.removeprefix("None")), text


def _shows_something(chart, trace):
    if trace["type"] != "scatter":
        return len(trace["x"]) > 0
    inside = np.ones(len(trace["x"]), bool)
    for axis, values in ((chart.x, trace["x"]), (chart.y, trace["y"])):
        if axis.range:
            data = np.array(values, dtype=float)
            inside &= (min(axis.range) <= data) & (data <= max(axis.range))
    return inside.any()


def check_script(script, display):
    """The script is short, uses public names alone, and prints each readout under its label."""
    assert script.count("\n") <= LONGEST_SCRIPT
    printed = [line.split(": ", 1) for line in run_script(script).splitlines()]
    readouts = [readout for readout in display.readouts if not readout.absent]
    assert [label for label, _ in printed] == [readout.label for readout in readouts]
    for readout, (_, text) in zip(readouts, printed, strict=True):
        if isinstance(readout.value, str):
            assert text == readout.value
        else:
            value = float(text.removesuffix("%")) / (100 if readout.percent else 1)
            assert value == pytest.approx(readout.value, rel=1e-3, abs=1e-9), readout.label


def run_script(script):
    """What it prints. Its charts take as long again, so they are left to
    tests/notebook/test_view_charts.py."""
    namespace = {}
    with redirect_stdout(io.StringIO()) as output, patch("lecture_core.notebook.ViewCharts", create=True):
        exec(script, namespace)
    _check_public(script, namespace)
    return output.getvalue()


def _check_public(script, namespace):
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("lecture_core") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("lecture_core"):
            assert node.module in {"lecture_core", *(f"lecture_core.{name}" for name in lecture_core.__all__)}
            assert {alias.name for alias in node.names} <= set(import_module(node.module).__all__)
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            owner = namespace.get(getattr(node.value, "id", None))
            if isinstance(owner, ModuleType) and owner.__name__.startswith("lecture_core"):
                assert node.attr in owner.__all__
