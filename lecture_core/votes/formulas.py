"""A question's words and formulas as HTML for a phone, which is too light a page for KaTeX."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# Anyone can present, and LaTeX can ask for links and styles. Only what shapes a formula is passed on.
_ATTRIBUTES = {"mathvariant", "stretchy", "fence", "form", "accent", "displaystyle", "linethickness"}
# A definition can expand without end.
_DEFINITIONS = (r"\def", r"\newcommand", r"\newenvironment", r"\DeclareMathOperator")
_LONGEST = 400
_FORMULA = re.compile('<span class="lab-math">([^<]*)</span>')


def for_phone_page(html: str) -> str:
    """No tag of ``html`` is passed on."""
    parts = [unescape(re.sub("<[^<>]*>", "", part)) for part in _FORMULA.split(html)]
    return "".join(_formula(part) if place % 2 else escape(part) for place, part in enumerate(parts))


def _formula(latex: str) -> str:
    """What cannot be set is shown as it was typed."""
    if len(latex) > _LONGEST or any(word in latex for word in _DEFINITIONS):
        return escape(latex)
    try:
        formula: Element = convert_to_element(latex)
    except Exception:  # its errors share no other base class
        return escape(latex)
    for node in formula.iter():
        node.text = node.text and unescape(node.text)
        node.attrib = {name: value for name, value in node.attrib.items() if name in _ATTRIBUTES}
    return tostring(formula, encoding="unicode", short_empty_elements=False)
