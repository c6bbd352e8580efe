"""The script that a page offers: its experiment's source, a call with the settings, the readouts and the
charts."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import urlencode

import lecture_core
from lecture_core.teaching.display import Readout
from lecture_core.teaching.excerpts import Import, call, excerpt
from lecture_core.teaching.settings import Settings


class Run(NamedTuple):
    """One call of the experiment. Each label that it prints starts with ``prefix``."""

    prefix: str
    settings: Settings
    readouts: Sequence[Readout]
    #: The call that hands its result to the charts.
    draw: str = "charts = notebook.ViewCharts"


def arguments(experiment: Callable[..., Any], settings: Settings) -> dict[str, Any]:
    """Each parameter takes what the settings build under its name, or else the setting of that name."""
    built = settings.built()
    return {
        name: built[name].make() if name in built else getattr(settings, name)
        for name in inspect.signature(experiment).parameters
    }


def write_script(experiment: Callable[..., Any], runs: Sequence[Run], address: str = "") -> str:
    """With the ``address`` of a view, the script ends by drawing that view's charts."""
    imports, definitions = excerpt(experiment)
    calls = "\n\n".join(_run(experiment, run, address) for run in runs) + (
        "\ncharts.show()" if address else ""
    )
    modules = {name for name in lecture_core.__all__ if re.search(rf"[ (]{name}\.", calls)}
    header = _imports(imports | {Import("lecture_core", name) for name in modules})
    return header + _spaced([*definitions, calls]) + "\n"


def standalone(function: Callable[..., Any]) -> str:
    """A function's source, after the imports and definitions that it needs."""
    imports, definitions = excerpt(function)
    return "\n\n\n".join(filter(None, [_imports(imports), *definitions]))


def _run(experiment: Callable[..., Any], run: Run, address: str) -> str:
    parameters, built = list(inspect.signature(experiment).parameters), run.settings.built()
    lines: list[str] = []
    others = []
    for name, part in reversed(built.items()):  # a part may be built from earlier ones
        if name in parameters or re.search(rf"\b{name}\b", "".join(lines)):
            lines.insert(0, f"{name} = {part.code}")
            if name not in parameters and "baseline" not in parameters:  # which holds the others
                others.append(f"{name}={name}")
    given = [
        f"{name}={name if name in built else _literal(getattr(run.settings, name))}" for name in parameters
    ]
    lines += [call("inputs = dict(", given, ")"), f"result = {experiment.__name__}(**inputs)"]
    lines += [_print(run.prefix, readout) for readout in run.readouts if readout.code]
    if address:
        drawn = [f'"{address}{changes(run.settings)}"', "result", *others, "**inputs"]
        lines.append(call(f"{run.draw}(", drawn, ")"))
    return "\n".join(lines)


def changes(settings: Settings) -> str:
    """The part of a link that gives the settings which are not at their defaults."""
    values = (
        (name, control, getattr(settings, name)) for name, control in settings.active_controls().items()
    )
    changed = {name: control.spell(value) for name, control, value in values if value != control.default}
    return f"&{urlencode(changed, safe=',')}" if changed else ""


def _literal(value: Any) -> str:
    return repr(value).replace("'", '"')


def _print(prefix: str, readout: Readout) -> str:
    field = f"{{{readout.code}}}" if isinstance(readout.value, str | int) else f"{{{readout.code}:.4g}}"
    if readout.percent:
        field = f"{{100 * {readout.code}:.4g}}%"
    return f'print(f"{prefix}{readout.label}: {field}")'


def _imports(imports: Iterable[Import]) -> str:
    def group(entry: Import) -> int:
        package = re.split(r"[. ]", entry.module or entry.name)[0]
        return 0 if package in sys.stdlib_module_names else 2 if package == "lecture_core" else 1

    paragraphs = []
    for _, entries in groupby(sorted(imports, key=lambda entry: (group(entry), entry)), group):
        lines = []
        for module, same in groupby(entries, lambda entry: entry.module):
            names = [entry.name for entry in same]
            lines += (
                [f"from {module} import {', '.join(names)}"] if module else [f"import {n}" for n in names]
            )
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def _spaced(definitions: Sequence[str]) -> str:
    """Constants that need no function stand together at the top, as they would in a file."""
    blocks = [text for text in definitions[:-1] if re.search(r"^(def|class) ", text, re.MULTILINE)]
    names = [re.findall(r"^(?:def|class) (\w+)", text, re.MULTILINE)[0] for text in blocks]
    constants: list[str] = []
    for text in definitions[:-1]:
        if text not in blocks and set(re.findall(r"\w+", text)) & set(names):
            names += re.findall(r"^(\w+) =", text, re.MULTILINE)
        elif text not in blocks:
            constants.append(text)
    rest = "".join(f"\n\n\n{text}" for text in definitions if text not in constants)
    return ("\n\n" + "\n".join(constants) if constants else "") + rest
