"""A stranger's Markdown, maths, code and outputs, as HTML that can neither run nor load anything."""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any
from urllib.parse import unquote

import msgspec
import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.diff import DiffLexer
from pygments.lexers.python import PythonLexer

from nnkit.lms.gradebook import Student
from nnkit.model.written import SavedCell

_MATHS = (
    "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom menclose msub "
    "msup msubsup munder mover munderover mtable mtr mtd"
)
_OF_MATHS = {
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "fence",
    "form",
    "accent",
    "linethickness",
}
_TEXT = (
    "b blockquote br caption code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd li "
    "mark ol p pre s small span strong sub sup table tbody td tfoot th thead tr u ul"
)
# The empty name is that of a comment.
_TAGS = {*_TEXT.split(), *_MATHS.split(), "", "a", "center", "font", "script", "style"}
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|svg\+xml);base64,[\w+/=]+")


def _only_own_pictures(tag: str, name: str, value: str) -> str | None:
    return value if name != "src" or _PICTURE.fullmatch(value) else None


# Links are left as their text. No class, id or style gets through, so nothing can pose as the app.
_CLEANER = nh3.Cleaner(
    tags={*_TEXT.split(), *_MATHS.split()},
    attributes={
        "*": set(),
        "img": {"src", "alt"},
        "ol": {"start"},
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        **dict.fromkeys(_MATHS.split(), _OF_MATHS),
    },
    attribute_filter=_only_own_pictures,
    url_schemes={"data"},
)


def _formula(latex: str, options: dict[str, Any] | None = None) -> str:
    display = "block" if options is None or options["display_mode"] else "inline"
    # The converter lays out `align`, but not `aligned`. Nor does it escape what is in `\text`.
    plain = (
        re.sub(r"\{align(ed)?\*?\}", "{align*}", latex).replace("<", r"\lt ").replace(">", r"\gt ")
    )
    try:
        return convert(plain, display=display)
    except Exception:  # It reports a faulty formula with many types of exception.
        return Markup("<code>{}</code>").format(latex)


class _Renderer(RendererHTML):
    def html_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """`x<y and y>z` is no tag."""
        tag = re.match(r"</?(\w*)", content := tokens[idx].content)
        return content if tag and tag[1].lower() in _TAGS else str(escape(content))

    html_block = html_inline

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        source = str(tokens[idx].attrs["src"])
        if source.startswith(("attachment:", "data:")):
            return super().image(tokens, idx, options, env)
        return str(Markup("<mark>A picture that is not in the notebook: {}</mark>").format(source))


_MARKDOWN = (
    MarkdownIt("commonmark", renderer_cls=_Renderer)
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_formula)
    .use(amsmath_plugin, renderer=_formula)
)


def clean(html: str) -> Markup:
    return Markup(_CLEANER.clean(html))


def markdown(text: str, attachments: dict[str, tuple[str, str]] | None = None) -> Markup:
    def picture(found: re.Match[str]) -> str:
        kind, data = (attachments or {}).get(unquote(found[1]), ("", ""))
        return f'src="data:{kind};base64,{escape(data)}"'

    return clean(re.sub(r'src="attachment:([^"]*)"', picture, _MARKDOWN.render(text)))


def inline(text: str) -> Markup:
    return clean(_MARKDOWN.renderInline(text))


@lru_cache(maxsize=512)
def code(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(cssclass="code")))


def difference(one: str, other: str, names: tuple[str, str]) -> Markup:
    lines = difflib.unified_diff(one.splitlines(), other.splitlines(), *names, lineterm="", n=2)
    return Markup(
        highlight(
            "\n".join(lines) or "They are the same.", DiffLexer(), HtmlFormatter(cssclass="code")
        )
    )


def cell(saved: SavedCell) -> Markup:
    if saved.kind == "markdown":
        parts = [markdown(saved.source, saved.attachments)]
        # A tag, a link or part of a faulty formula may be left out, and a marker must not miss it.
        is_cut = _is_cut(saved.source, parts[0])
        if is_cut or re.search(r"<(?!!-- (BEGIN|END) Q)[A-Za-z!/]|\]\(|\$.*\\", saved.source):
            parts.append(
                Markup("<details{}><summary>As typed</summary><pre>{}</pre></details>").format(
                    " open" * is_cut, saved.source
                )
            )
    else:
        parts = [
            code(saved.source)
            if saved.kind == "code"
            else Markup("<pre>{}</pre>").format(saved.source)
        ]
    parts += [
        Markup('<div class="output">{}</div>').format(_output(*each)) for each in saved.outputs
    ]
    return Markup('<div class="cell">{}</div>').format(Markup().join(parts))


def _is_cut(source: str, shown: Markup) -> bool:
    """Whether a word or number of the prose is missing, as a table's surplus cells are."""
    prose = re.sub(
        r"(?sm)<[^>]*>|!?\[[^]]*\]\([^)]*\)|\$+[^$]*\$+|\\begin.*\\end\S*|&\w+;|^ *\d+[.)]|```\w*",
        " ",
        source,
    )
    text = shown.striptags()
    return any(word not in text for word in re.findall(r"[^\W_]+", prose))


def masked(cells: list[SavedCell], students: list[Student]) -> list[SavedCell]:
    """Without their names and ids. Part of a name could be a word of the answer, so it stays."""
    known = [each for s in students for each in (s.id, *s.other_ids) if len(each) > 3]
    for words in (re.findall(r"[^\s,]+", s.name) for s in students):
        orders = (words[n:] + words[:n] for n in range(len(words)))
        known += ["\0".join(each) for each in orders if words[1:]]
    pattern = "|".join(re.escape(each).replace("\0", "[ ,_]*") for each in known)
    hide = partial(
        re.compile(rf"(?<![\w.])(?:{pattern or '(?!)'})(?!\w|\.\d)", re.I).sub, "[hidden]"
    )
    return [
        msgspec.structs.replace(
            each,
            source=hide(each.source),
            outputs=[
                (k, hide(text) if k.startswith("text/") else text) for k, text in each.outputs
            ],
        )
        for each in cells
    ]


def _output(kind: str, content: str) -> Markup:
    if kind.startswith("image/"):
        return clean(
            Markup('<img alt="A saved picture" src="data:{};base64,{}">').format(kind, content)
        )
    if kind == "text/html":
        return clean(content)
    return Markup("<pre>{}</pre>").format(content) if kind == "text/plain" else markdown(content)


def code_styles() -> str:
    light, dark = (
        HtmlFormatter(style=name).get_token_style_defs(".code")
        for name in ("default", "github-dark")
    )
    rules = ("\n".join(each) for each in (light, dark))
    return "@media (prefers-color-scheme: light) {{ {} }}\n@media (prefers-color-scheme: dark) {{ {} }}".format(
        *rules
    )
