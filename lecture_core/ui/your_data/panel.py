"""The controls. Labels are our own words; names from a table appear only as options, which are plain text."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from lecture_core.datasets import SPLITS
from lecture_core.lessons.your_data import pair as pairs
from lecture_core.lessons.your_data.benefit import MODELS
from lecture_core.lessons.your_data.pair import Pair, Rule, Upload
from lecture_core.lessons.your_data.reading import size_of
from lecture_core.lessons.your_data.steps import Steps
from lecture_core.ratio import ESTIMATORS
from lecture_core.tables import MAX_BYTES
from lecture_core.ui.your_data.desk import PREFIX, WAYS, Desk, take_upload, uploader_key
from lecture_core.ui.your_data.text import show_notes, show_problem

ROLES = {"two": ("source", "target"), "one": ("table",), "example": ()}
_UPLOADERS = {
    "source": "Source: the rows to train on",
    "target": "Target: the rows to predict",
    "table": "A table with both samples",
}
_PAIRING = "Looking at the columns"


def mirror(name: str, value: object, store: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show ``value``, and hand a new one to ``store``."""
    key = PREFIX + name
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        if key in st.session_state:  # not if the data was forgotten in the same rerun
            store(st.session_state[key])

    return {"key": key, "on_change": changed}


def ask_for_data(desk: Desk, steps: Steps) -> Pair | None:
    """None until there is enough. Raises a ValueError, meant for the visitor, if the tables do not pair."""
    way = mirror("way", desk.way, partial(setattr, desk, "way"))
    st.segmented_control(
        "Data",
        list(WAYS),
        format_func=WAYS.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **way,
    )
    if desk.way == "example":
        example = mirror("example", desk.example, desk.open_example)
        st.selectbox("Bundled table", list(SPLITS), format_func=lambda id: SPLITS[id].title, **example)
        return steps.run(_PAIRING, desk.example, partial(pairs.from_example, desk.example))

    # Every uploader is drawn before any file is read, so that the second can be filled meanwhile.
    places = {role: st.container(key=f"upload-{role}", gap="xxsmall") for role in ROLES[desk.way]}
    for role, place in places.items():
        key = uploader_key(role)
        place.file_uploader(
            _UPLOADERS[role],
            key=key,
            on_change=take_upload,
            args=(role, key),
            max_upload_size=MAX_BYTES // 2**20,
        )
    uploads = []
    for role, place in places.items():
        with place:
            if upload := _read(desk, role, steps):
                uploads.append(upload)
    if len(uploads) < len(places):
        return None
    if desk.way == "two":
        return steps.run(_PAIRING, uploads, partial(pairs.from_files, *uploads))
    rule = _ask_for_rule(desk, uploads[0], steps)
    if rule is None:
        return None
    return steps.run(_PAIRING, (uploads, rule), partial(pairs.from_one_file, uploads[0], rule))


def _read(desk: Desk, role: str, steps: Steps) -> Upload | None:
    slot = desk.slots[role]
    if file := slot.waiting:
        try:
            with steps.around("Reading the file"):
                slot.upload, slot.problem = Upload.read(*file), None
            desk.finished.clear()
        except ValueError as refusal:
            slot.problem = str(refusal)
        except Exception:
            slot.waiting = None  # or it would fail again on every rerun
            raise
        if slot.waiting is file:  # a newer run may have brought another
            slot.waiting = None
    if slot.problem:
        show_problem(slot.problem)
    if slot.upload:
        show_notes([("Still using " if slot.problem else "") + size_of(slot.upload)])
    return slot.upload


def _ask_for_rule(desk: Desk, upload: Upload, steps: Steps) -> Rule | None:
    splitters = steps.run("Looking for columns to split by", upload, lambda: upload.splitters)
    rule = desk.rule if desk.rule and desk.rule.column in splitters else None

    def split_by(column: str | None) -> None:
        desk.rule = None if column is None else Rule.first_guess(column, splitters[column])

    column = mirror("split", rule and rule.column, split_by)
    st.selectbox(
        "Column that splits it", list(splitters), index=None, placeholder="Choose a column", **column
    )
    if rule is None:
        return None
    name, values = rule.column, splitters[rule.column]

    def set_target(target: list[object] | float) -> None:
        desk.rule = Rule(name, tuple(target) if isinstance(target, list) else float(target))

    # The rule may date from another file, with other values in this column.
    if isinstance(values, float):
        least = rule.target if isinstance(rule.target, float) else values
        st.number_input(
            "The target is the rows with at least",
            step=1.0,
            format="%g",
            **mirror("least", least, set_target),
        )
        return Rule(name, least)
    chosen = [value for value in rule.target if value in values] if isinstance(rule.target, tuple) else []
    st.multiselect("Values that mark the target", values, **mirror("values", chosen, set_target))
    return Rule(name, tuple(chosen))


def ask_for_choices(desk: Desk, pair: Pair) -> None:
    choices, outcome = desk.choices, desk.choices.outcome_in(pair)
    offered = [name for name in pair.usable if name != outcome]

    def keep(features: list[str]) -> None:
        desk.choose(left_out=desk.choices.left_out.union(offered).difference(features))

    st.selectbox(
        "Outcome (optional)",
        list(pair.outcomes),
        index=None,
        placeholder="None",
        help="The column to predict: numbers or classes. The target may lack it, wholly or in part.",
        **mirror("outcome", outcome, lambda name: desk.choose(outcome=name)),
    )
    if outcome is None:
        st.caption("If one column is to be predicted, choose it. Until then the weights use it as a feature.")
    st.multiselect(
        "Features",
        offered,
        help="The inputs of the model. The weights depend on these alone.",
        **mirror("features", list(choices.features_in(pair)), keep),
    )
    st.selectbox(
        "Estimator of the weights",
        sorted(ESTIMATORS, key=lambda id: id != "auto"),
        format_func=lambda id: ESTIMATORS[id].__name__,
        help="Each tunes itself. AutoRatio is the one to try first.",
        **mirror("estimator", choices.estimator, lambda id: desk.choose(estimator=id)),
    )
    st.selectbox(
        "Model of the outcome",
        list(MODELS),
        format_func=MODELS.__getitem__,
        disabled=outcome is None,
        help="It is fitted with the weights and without. A rigid model has more to gain from them.",
        **mirror("model", choices.model, lambda id: desk.choose(model=id)),
    )
