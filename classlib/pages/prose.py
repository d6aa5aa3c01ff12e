"""Markdown cells as HTML: formulas become MathML, so pages need no script to show them."""

import re
from collections.abc import Callable
from contextlib import suppress
from html import escape

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from classlib.errors import CourseError

# As in Jupyter, formulas are lifted out before Markdown can misread their * _ | and \.
FORMULA = re.compile(
    r"""
      (?P<ticks>`+) [\s\S]*? (?P=ticks)
    | \\ [\\$]
    | \$\$ (?P<display>[\s\S]+?) \$\$
    | (?P<environment> \\begin\{(?P<name>[a-z]+\*?)\} [\s\S]+? \\end\{(?P=name)\} )
    | \$ (?P<inline> (?: \\. | [^\\$\n] | \n(?!\n) )+ ) \$
    """,
    re.VERBOSE,
)
PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")
HEADING = re.compile(r"<(h[1-6])>(.*?)</\1>")
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "id", "style", "title"}, "details": {"open"}}
_GUEST_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"span": {"class"}, "details": {"open"}}
_LONGEST_WITH_FORMULAS = 30_000  # finding them can take quadratic time
_MOST_NESTING = 600  # some thousands overflow the typesetter's stack, which ends the process
PYTHON, SPANS = PythonLexer(), HtmlFormatter(nowrap=True)

# Takes an attribute's name (href or src) and value; gives the value to publish, if any.
Relink = Callable[[str, str], str | None]


def python_html(source: str) -> Markup:
    return Markup(highlight(source, PYTHON, SPANS).rstrip("\n"))


MARKDOWN = MarkdownIt(
    "commonmark",
    {
        "highlight": lambda code, language, _: (
            str(python_html(code)) if language == "python" else ""
        ),
        "typographer": True,
    },
).enable(["table", "strikethrough", "smartquotes"])
MATHS = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def anchor(heading: str) -> str:
    """The id that JupyterLab gives a heading, so that links between notebooks carry over.

    >>> anchor("Choosing *k* by `cross_val_score`")
    'Choosing-k-by-cross_val_score'
    >>> anchor("Bayes' theorem")
    "Bayes'-theorem"
    """
    return _heading_id(MARKDOWN.renderInline(heading))


def prose_html(source: str, relink: Relink = lambda attribute, value: value) -> Markup:
    """Render Markdown. Like JupyterLab, keep harmless HTML and drop scripts."""
    return _render(source, relink, ATTRIBUTES, _mathml)


def guest_html(source: str, relink: Relink) -> Markup:
    """Render Markdown that anyone typed: it cannot restyle the page, and raises no error."""
    try:
        html = _render(source, relink, _GUEST_ATTRIBUTES, _mathml_or_text)
    except IndexError:  # a placeholder, written with entities
        return Markup('<p class="typed">{}</p>').format(source)
    # Its headings are not part of the page's outline.
    plain = re.sub(r"<h([1-6])\b[^>]*>", r'<p class="heading level-\1">', str(html))
    return Markup(re.sub(r"</h[1-6]>", "</p>", plain))


def _render(
    source: str,
    relink: Relink,
    attributes: dict[str, set[str]],
    typeset: Callable[[re.Match[str]], str],
) -> Markup:
    formulas: list[re.Match[str]] = []
    source = source.replace("\ue000", "")  # a forged placeholder would put markup in an attribute

    def lift(match: re.Match[str]) -> str:
        if not (match["display"] or match["environment"] or match["inline"]):
            return match[0]
        formulas.append(match)
        return f"\ue000{len(formulas) - 1}\ue001"

    def name_heading(match: re.Match[str]) -> str:
        text = PLACEHOLDER.sub(lambda found: escape(formulas[int(found[1])][0]), match[2])
        return f'<{match[1]} id="{escape(_heading_id(text))}">{match[2]}</{match[1]}>'

    def publish_attribute(tag: str, attribute: str, value: str) -> str | None:
        value = PLACEHOLDER.sub(lambda found: formulas[int(found[1])][0], value)
        if attribute == "class" and "*" not in attributes:
            return value if len(value) <= 3 else None  # only what highlights code
        return relink(attribute, value) if attribute in ("href", "src") else value

    lifted = FORMULA.sub(lift, source) if len(source) <= _LONGEST_WITH_FORMULAS else source
    html = nh3.clean(
        HEADING.sub(name_heading, MARKDOWN.render(lifted)),
        attributes=attributes,
        attribute_filter=publish_attribute,
        url_schemes={"http", "https", "mailto", "data", "attachment"},
        link_rel=None,
    )
    html = html.replace("<th></th>", "<td></td>")  # a screen reader would announce a blank header
    return Markup(PLACEHOLDER.sub(lambda found: typeset(formulas[int(found[1])]), html))


def line_html(source: str) -> Markup:
    """One line of Markdown, such as a title, with no paragraph round it."""
    return Markup(prose_html(f"# {source}").partition(">")[2].rpartition("<")[0])


def _heading_id(html: str) -> str:
    return Markup(html).striptags().translate(str.maketrans(" ‘’“”", "-''\"\""))


def _mathml_or_text(formula: re.Match[str]) -> str:
    with suppress(CourseError):
        if sum(map(formula[0].count, "{\\^_")) <= _MOST_NESTING:
            return _mathml(formula)
    return f"<code>{escape(formula[0])}</code>"


def _mathml(formula: re.Match[str]) -> str:
    tex = formula["display"] or formula["environment"] or formula["inline"]
    if formula.string[: formula.start()].rpartition("\n")[2].startswith(">"):
        tex = tex.replace("\n>", "\n")  # the marks of the block quote that it stands in
    try:
        mathml = MATHS.convert_with_local_state(tex, displaystyle=not formula["inline"])
    except LatexError as error:
        raise CourseError(f"cannot typeset {formula[0]} ({error}). Correct the formula.") from error
    return mathml if formula["inline"] else f'<span class="formula">{mathml}</span>'
