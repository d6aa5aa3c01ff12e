"""Make a student's Markdown and outputs safe to show, and leave their maths and code alone.

Formgrader puts them into the marker's logged-in page just as they are.
"""

import html
import re
from collections.abc import Callable
from typing import Any

import nh3
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from classlib.execution.steps import Output
from classlib.grading.collect.reading import text_of

PICTURES = ("image/png", "image/jpeg", "image/gif")

_ALLOWED: dict[str, Any] = {
    "tags": nh3.ALLOWED_TAGS | {"font", "input", "tfoot"},
    "attributes": nh3.ALLOWED_ATTRIBUTES
    | {"*": {"class", "color", "style", "title"}, "input": {"checked", "disabled", "type"}},
    "filter_style_properties": {"color", "text-align"},
    "link_rel": None,
}
_TAG = re.compile(r"</?([a-z][^<>]*?) ?/?>")
_CODE_OR_MATHS = r"(?ms:^```.*?^```)|`[^`\n]+`|(?s:\$\$.+?\$\$)|\$[^$\n]+\$"
_ODD_LINK = r"\](?=[(:](?!\s*(?:https?:|attachment:|[\w./%#-]+(?:[)\s]|$))))"
_LIVE = re.compile(rf"({_CODE_OR_MATHS})|<(?=\S)|{_ODD_LINK}")
_LIVE_TEX = re.compile(r"\\(href|require|style|class|cssId|unicode|mmlToken|bbox)(?![a-zA-Z])")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_LONGEST_MARKDOWN = 50_000


def safe_markdown(text: str, attachments: dict[str, Any] | None = None) -> str:
    r"""The Markdown, with whatever would be live turned into plain text.

    >>> safe_markdown("$a<b$, `<i>` and <script>")
    '$a<b$, `<i>` and &lt;script>'
    """
    text = _inert_tex(text)
    if len(text) <= _LONGEST_MARKDOWN:
        if _is_harmless(text, attachments):
            return text
        escaped = _LIVE.sub(_escape, text)
        if _is_harmless(escaped, attachments):
            return escaped
    return f"<pre>{html.escape(text)}</pre>"


def as_attachments(text: str) -> tuple[str, dict[str, dict[str, str]]]:
    """Move the pictures that are written into the text, as Colab pastes them, to attachments.

    >>> as_attachments("![](data:image/png;base64,AAAA)")
    ('![](attachment:pasted-0)', {'pasted-0': {'image/png': 'AAAA'}})
    """
    found: dict[str, dict[str, str]] = {}

    def move(picture: re.Match[str]) -> str:
        found[name := f"pasted-{len(found)}"] = {picture[1]: picture[2]}
        return f"attachment:{name}"

    return re.sub(rf"data:({'|'.join(PICTURES)});base64,([A-Za-z0-9+/=]+)", move, text), found


def safe_attachments(attachments: dict[str, Any]) -> dict[str, dict[str, str]]:
    pictures = {name: _pictures(bundle) for name, bundle in attachments.items()}
    return {name: bundle for name, bundle in pictures.items() if bundle}


def safe_outputs(outputs: list[Any], count: int | None) -> list[Output]:
    """Rebuild outputs, of whatever shape, from the parts that are known to be safe."""
    rebuilt = (_output(output, count) for output in outputs if isinstance(output, dict))
    return [output for output in rebuilt if output]


def _is_harmless(text: str, attachments: dict[str, Any] | None) -> bool:
    """Render it as Formgrader will. Every `<` that comes out must open a harmless tag."""
    if not re.search(r"<|\]\(|\]:|```|~~~", text):
        return True
    renderer = IPythonRenderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    try:
        return "<" not in _TAG.sub(_unless_allowed, MarkdownWithMath(renderer).render(text))
    except Exception:  # such as a missing attachment, on which Formgrader would fail too
        return False


def _unless_allowed(tag: re.Match[str]) -> str:
    """Nothing, if nh3 lets the tag through unchanged. In a table, rows and cells are in place."""
    schemes = {"http", "https", "data"} if tag[1].startswith("img ") else {"http", "https"}
    kept = nh3.clean(f"<table><{tag[1]}>", url_schemes=schemes, **_ALLOWED).replace('=""', "")
    return "" if f"<{tag[1]}>".replace('=""', "") in kept else tag[0]


def _escape(found: re.Match[str]) -> str:
    tag = _TAG.match(found.string, found.start())
    if found[1] or (tag and not _unless_allowed(tag)):
        return found[0]
    return "&lt;" if found[0] == "<" else "&#93;"


def _inert_tex(text: str) -> str:
    """Disarm the commands by which MathJax makes links and styles."""
    return _LIVE_TEX.sub(r"\\backslash \1", text)


def _output(output: Output, count: int | None) -> Output | None:
    match output:
        case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": text}:
            return {"output_type": "stream", "name": name, "text": text_of(text)}
        case {"output_type": "error", "ename": name, "evalue": value, "traceback": [*lines]}:
            fields = {"ename": text_of(name), "evalue": text_of(value)}
            return {"output_type": "error", **fields, "traceback": list(map(text_of, lines))}
        case {"output_type": "display_data" | "execute_result" as kind, "data": dict(data)}:
            shown = {"data": _bundle(data), "metadata": _sizes(output.get("metadata"))}
            counted = {"execution_count": count} if kind == "execute_result" else {}
            return {"output_type": kind, **shown, **counted}
    return None


def _bundle(data: dict[str, Any]) -> dict[str, str]:
    cleaners: dict[str, Callable[[str], str]] = {
        "text/plain": str,
        "image/svg+xml": str,  # shown in an <img>, where no script runs
        "text/latex": _inert_tex,
        "text/markdown": safe_markdown,
        "text/html": lambda text: _inert_tex(nh3.clean(text)),
    }
    texts = {mime: clean(text_of(data[mime])) for mime, clean in cleaners.items() if mime in data}
    return texts | _pictures(data)


def _pictures(bundle: Any) -> dict[str, str]:
    found = {m: text_of(bundle[m]) for m in PICTURES if isinstance(bundle, dict) and m in bundle}
    return {mime: "".join(data.split()) for mime, data in found.items() if _BASE64.fullmatch(data)}


def _sizes(metadata: Any) -> dict[str, dict[str, int]]:
    sizes = {}
    for mime in PICTURES if isinstance(metadata, dict) else ():
        match metadata.get(mime):
            case {"width": int(width), "height": int(height)}:
                sizes[mime] = {"width": width, "height": height}
    return sizes
