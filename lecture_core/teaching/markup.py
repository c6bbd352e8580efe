"""Text, readouts and tables as HTML. Whatever text goes in, no tag of its own comes out."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape, unescape

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lecture_core.charts import Role
from lecture_core.teaching.display import Display, Readout, Table

# Emphasis alone: a sentence can then hold no tag, link or image, whatever text went into it.
_SENTENCE = MarkdownIt("zero").enable(["emphasis", "escape"])
_PROSE = MarkdownIt("zero").enable(["emphasis", "escape", "backticks", "link", "entity"])
_LETTER = re.compile(r"<mi>([A-Za-z]|&#x003[B-F][0-9A-F];)</mi>")  # Latin, or small Greek


def _formula(latex: str, options: object) -> str:
    return _LETTER.sub(r'<mi class="lab-letter">\1</mi>', convert(latex))


_PROSE.use(dollarmath_plugin, renderer=_formula)


@lru_cache(maxsize=2048)
def inline(markdown: str) -> str:
    """A line of our own Markdown. LaTeX between dollar signs becomes MathML."""
    return _PROSE.renderInline(markdown)


def role_styles() -> str:
    return "".join(
        f".role-{role.name}{{--role:light-dark(rgb({role.light}),rgb({role.dark}));--dash-of-role:var(--{role.dash})}}"
        for role in Role
    )


def plain(markdown: str) -> str:
    """Its words and symbols alone, as text."""
    return unescape(re.sub("<[^>]*>", "", inline(markdown)))


def summary_html(display: Display) -> str:
    folded, word = len(display.readouts) - display.front, "more" if display.front else "numbers"
    more = f'<button type="button" data-action="readouts">{folded} {word}</button>' * (folded > 0)
    return (
        f'<div class="lab-numbers">{readouts_html(display.readouts, display.front)}{more}</div>'
        f'<p class="lab-sentence">{_SENTENCE.renderInline(display.sentence)}</p>'
    )


def readouts_html(readouts: Sequence[Readout], front: int | None = None) -> str:
    parts = (
        _readout(readout, front is not None and place >= front) for place, readout in enumerate(readouts)
    )
    return f'<dl class="lab-readouts">{"".join(parts)}</dl>'


def _readout(readout: Readout, folded: bool) -> str:
    classes = (f"role-{readout.role.name}" if readout.role else "") + " lab-folded" * folded
    change = f" <small>{escape(readout.change)}</small>" * bool(readout.change)
    kind = "words" if isinstance(readout.value, str) else "number"
    return (
        f'<div class="{classes}" tabindex="0" data-help="{escape(readout.help)}">'
        f'<dt>{escape(readout.label)}</dt><dd class="{kind}">{escape(readout.text)}{change}</dd></div>'
    )


def table_html(table: Table) -> str:
    header = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in table.header)
    rows = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in table.rows)
    return f'<div class="lab-table" tabindex="0"><table><tr>{header}</tr>{rows}</table></div>'
