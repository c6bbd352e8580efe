"""A lecturer's Markdown as HTML. It may be a stranger's, so it can hold no tag or image of its own."""

from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lecture_core.render.contract import MaterialData
from lecture_core.render.html import macros
from lecture_core.tours.material import Material

_TAGS = macros("render/templates/prose.html")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
# So "$5 or $10" is money, and no formula.
_MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)


def material_data(material: Material) -> MaterialData:
    return {
        "card": material.card,
        "prompt": material.prompt,
        "options": list(material.options),
        "explanation": material.explanation,
    }


def rendered(written: MaterialData) -> MaterialData:
    """Formulas stay as LaTeX, which the browser sets."""
    return {
        "card": _MARKDOWN.render(written["card"]),
        "prompt": _MARKDOWN.renderInline(written["prompt"]),
        "options": [_MARKDOWN.renderInline(option) for option in written["options"]],
        "explanation": _MARKDOWN.renderInline(written["explanation"]),
    }


def _formula(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    tag = _TAGS.displayed if tokens[at].type == "math_block" else _TAGS.formula
    return str(tag(tokens[at].content))


def _link_open(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    return str(_TAGS.link(str(tokens[at].attrs["href"])))


for _kind in ("math_inline", "math_inline_double", "math_block"):
    _MARKDOWN.add_render_rule(_kind, _formula)
_MARKDOWN.add_render_rule("link_open", _link_open)
