"""Writes the browser's types from every ``contract.py``. Run ``python -m tests.support.contract``."""

import inspect
import json
from importlib import import_module
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from lecture_core.render import contract
from lecture_core.render.assets import WEB

PATH = WEB / "contract.d.ts"
_HEAD = "// Written from each contract.py by `python -m tests.support.contract`. Do not edit it.\n"
_SIMPLE = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}
_ALIASES = {"Link": contract.Link, "ControlData": contract.ControlData}


def spelled(kind):
    origin, parts = get_origin(kind), get_args(kind)
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if is_typeddict(kind):
        return kind.__name__
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, UnionType):
        return " | ".join(map(spelled, parts))
    inner = ", ".join(map(spelled, parts))
    return {list: f"Array<{inner}>", dict: f"Record<{inner}>", tuple: f"[{inner}]"}[origin]


def interface(kind):
    fields = "".join(
        f"  {name}{'?' if name in kind.__optional_keys__ else ''}: {spelled(hint)};\n"
        for name, hint in get_type_hints(kind).items()
    )
    comment = f"/** {' '.join(inspect.cleandoc(kind.__doc__).split())} */\n" if kind.__doc__ else ""
    return f"{comment}export interface {kind.__name__} {{\n{fields}}}\n"


def declarations():
    aliases = [f"export type {name} = {spelled(kind)};\n" for name, kind in _ALIASES.items()]
    rooms = sorted(path.parent.name for path in WEB.parent.glob("*/contract.py"))
    modules = [import_module(f"lecture_core.{room}.contract") for room in rooms]
    kinds = dict.fromkeys(kind for each in modules for kind in vars(each).values() if is_typeddict(kind))
    return "\n".join([_HEAD, *aliases, *map(interface, kinds)])


if __name__ == "__main__":
    PATH.write_text(declarations(), encoding="utf-8")
