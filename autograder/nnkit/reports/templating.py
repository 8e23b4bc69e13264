"""The templates, and the filters that keep people's text as text in them."""

import re
from functools import cache, lru_cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from nnkit.model.results import points

TEMPLATES = Path(__file__).parent / "templates"
_CODE = re.compile(r"`([^`\n]+)`")


def _environment() -> jinja2.Environment:
    found = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters.update(FILTERS)
    return found


@cache
def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@lru_cache(maxsize=4096)
def prose(text: str) -> Markup:
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=4096)
def _markdown(text: str) -> str:
    """As paragraphs. What is in backticks or indented stays code, and nothing else has a meaning."""

    def paragraph(line: str) -> str:
        if line.startswith("    "):
            return _fenced(line.strip())
        return "".join(
            f"`{part}`" if n % 2 else re.sub(r"[^\w ,;'\"()]|_|(?<=^\d)\)", _reference, part)
            for n, part in enumerate(_CODE.split(line))
        )

    return "\n\n".join(map(paragraph, text.splitlines()))


def _reference(found: re.Match[str]) -> str:
    """Jupyter looks for formulas after it has read Markdown, so a dollar needs an element of its own."""
    is_plain = found[0] in ".:?!" and found.string[found.end() : found.end() + 1] in ("", " ")
    if is_plain or not found[0].isascii():
        return found[0]
    return "`$`" if found[0] == "$" else f"&#{ord(found[0])};"


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}\n{fence}"


FILTERS = {"points": points, "prose": prose, "markdown": _markdown, "fenced": _fenced}
