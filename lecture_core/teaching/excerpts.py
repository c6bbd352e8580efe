"""A function's source, with all that it needs to run on its own, as a student should read it.

What it uses from the lessons or the teaching kit comes along as source; anything else is imported.
Caches, progress reports and the annotations of functions matter only to the app, and are left out.
"""

import ast
import inspect
import re
import symtable
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

_OURS = ("lecture_core.lessons", "lecture_core.teaching")
_WIDTH = 100


class Import(NamedTuple):
    """``import name`` if ``module`` is empty, else ``from module import name``."""

    module: str
    name: str


class Excerpt(NamedTuple):
    """Each definition comes after those that it uses."""

    imports: frozenset[Import]
    definitions: tuple[str, ...]


@cache
def excerpt(function: Callable[..., Any]) -> Excerpt:
    imports: set[Import] = set()
    definitions: list[str] = []
    meanings: dict[str, Import | str] = {}

    def take(module: str, name: str) -> None:
        meaning = _top_level(module).get(name)
        if meaning is None:  # a built-in
            return
        if isinstance(meaning, Import) and meaning.module.startswith(_OURS):
            take(*meaning)
        elif name not in meanings:
            meanings[name] = meaning
            if isinstance(meaning, Import):
                imports.add(meaning)
                return
            for used in _globals_in(meaning):
                take(module, used)
            if "np.ndarray" in meaning:
                imports.add(Import("", "numpy as np"))
            if meaning not in definitions:  # one statement may define several names
                definitions.append(meaning)
        elif meanings[name] != meaning:
            raise ValueError(f"{name!r} has two meanings in the script of {function.__module__}.")

    take(function.__module__, function.__name__)
    return Excerpt(frozenset(imports), tuple(definitions))


def source_of(function: Callable[..., Any]) -> str:
    """The function alone."""
    return str(_top_level(function.__module__)[function.__name__])


def call(opening: str, arguments: list[str], closing: str, indent: str = "") -> str:
    """On one line if it fits, else with the arguments on indented lines between the brackets."""
    if len(line := opening + ", ".join(arguments) + closing) + len(indent) <= _WIDTH:
        return line
    whole = ", ".join(a.replace(" ", "\0") if len(a) < 80 else a for a in arguments) + ","
    margin = indent + "    "
    lines = textwrap.wrap(whole, _WIDTH - len(margin), break_long_words=False, break_on_hyphens=False)
    return "\n".join([opening, *(margin + line.replace("\0", " ") for line in lines), indent + closing])


@cache
def _top_level(module: str) -> dict[str, Import | str]:
    """What each name of a module stands for: an import, or the source that defines it."""
    source = inspect.getsource(import_module(module))
    lines, names = source.splitlines(), dict[str, Import | str]()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                names[alias.asname or alias.name] = Import(getattr(node, "module", ""), ast.unparse(alias))
            continue
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        while lines[first - 1].startswith("#"):
            first -= 1
        text = "\n".join(lines[first : node.end_lineno])
        table = symtable.symtable(text, module, "exec")
        names |= {symbol.get_name(): _plain(text) for symbol in table.get_symbols() if symbol.is_assigned()}
    return names


def _globals_in(source: str) -> list[str]:
    def of(table: symtable.SymbolTable) -> Iterator[str]:
        yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
        for child in table.get_children():
            yield from of(child)

    return list(of(symtable.symtable(source, "excerpt", "exec")))


def _plain(source: str) -> str:
    """Edit the text, not the tree, so that comments and layout survive."""
    text = source.encode()  # the tree counts columns in bytes
    lines = [0, *(match.end() for match in re.finditer(b"\n", text)), len(text)]

    def start(node: Any) -> int:
        return lines[node.lineno - 1] + node.col_offset

    def end(node: Any) -> int:
        return lines[node.end_lineno - 1] + node.end_col_offset

    def edits(node: ast.AST) -> Iterator[tuple[int, int, str]]:
        match node:
            case ast.FunctionDef(returns=ast.expr() as returns):
                for decorator in node.decorator_list:
                    if re.match(r"(lru_)?cache\b", ast.unparse(decorator)):
                        yield lines[decorator.lineno - 1], lines[decorator.lineno], ""
                for part in ast.walk(node.args):
                    if isinstance(part, ast.arg):
                        part.annotation = None
                names = ast.unparse(node.args).replace("'", '"').split(", ")
                yield start(node), end(returns), call(f"def {node.name}(", names, ")", " " * node.col_offset)
            case ast.AnnAssign(value=ast.expr()) if node not in fields:
                yield end(node.target), end(node.annotation), ""
            case ast.Call(func=ast.Name("track"), args=[steps, _]):
                yield start(node), start(steps), ""
                yield end(steps), end(node), ""

    nodes = list(ast.walk(ast.parse(source)))
    fields = [field for node in nodes if isinstance(node, ast.ClassDef) for field in node.body]
    for first, last, replacement in sorted((edit for node in nodes for edit in edits(node)), reverse=True):
        text = text[:first] + replacement.encode() + text[last:]
    return re.sub(r"\bArray\b", "np.ndarray", text.decode()).replace("#: ", "# ").replace("``", "`")
