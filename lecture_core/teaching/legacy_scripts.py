"""Assembles the script that a page offers for download."""

from textwrap import dedent


def script(*paragraphs: str) -> str:
    """Join paragraphs of code with blank lines, removing the indentation that each has in its source."""
    return "\n\n".join(dedent(paragraph).strip("\n").rstrip() for paragraph in paragraphs if paragraph) + "\n"
