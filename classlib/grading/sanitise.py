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

_TAGS = (
    "a|b|blockquote|br|center|code|dd|del|details|div|dl|dt|em|font|h[1-6]|hr|i|img|input|kbd|li"
    "|mark|ol|p|pre|s|small|span|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|tr|u|ul"
)
_ATTRIBUTE = (
    r'(?:align|alt|class|color|colspan|height|rowspan|start|title|width)="[^"<>]*"'
    r'|(?:href|src)="(?:https?://[^"<>]*|[\w./%#-]*|data:image/(?:png|jpeg|gif);base64,[\w+/=%]*)"'
    r'|style="(?:text-align|color): ?[\w#]+;?"|type="checkbox"|disabled|checked'
)
_HARMLESS_TAG = re.compile(rf"</?(?:{_TAGS})(?: (?:{_ATTRIBUTE}))* ?/?>")
_CODE_OR_MATHS = r"(?ms:^```.*?^```)|`[^`\n]+`|(?s:\$\$.+?\$\$)|\$[^$\n]+\$"
_ODD_LINK = r"\](?=[(:](?!\s*(?:https?:|attachment:|[\w./%#-]+(?:[)\s]|$))))"
_LIVE = re.compile(rf"({_CODE_OR_MATHS}|{_HARMLESS_TAG.pattern})|<(?=\S)|{_ODD_LINK}")
_LIVE_TEX = re.compile(r"\\(href|require|style|class|cssId|unicode|mmlToken|bbox)(?![a-zA-Z])")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_LONGEST_MARKDOWN = 50_000


def safe_markdown(text: str, attachments: dict[str, Any] | None = None) -> str:
    r"""Whatever in it would be live becomes plain text.

    >>> safe_markdown("$a<b$, `<i>` and <script>")
    '$a<b$, `<i>` and &lt;script>'
    """
    text = _inert_tex(text)
    if len(text) <= _LONGEST_MARKDOWN:
        if _is_harmless(text, attachments):
            return text
        escaped = _LIVE.sub(lambda m: m[1] or ("&lt;" if m[0] == "<" else "&#93;"), text)
        if _is_harmless(escaped, attachments):
            return escaped
    return f"<pre>{html.escape(text)}</pre>"


def safe_attachments(attachments: dict[str, Any]) -> dict[str, dict[str, str]]:
    pictures = {name: _pictures(bundle) for name, bundle in attachments.items()}
    return {name: bundle for name, bundle in pictures.items() if bundle}


def safe_outputs(outputs: list[Any], count: int | None) -> list[Output]:
    """Built anew from the parts that are known to be safe, whatever shape `outputs` has."""
    rebuilt = (_output(output, count) for output in outputs if isinstance(output, dict))
    return [output for output in rebuilt if output]


def _is_harmless(text: str, attachments: dict[str, Any] | None) -> bool:
    """Render it as Formgrader will. Every `<` that comes out must open a harmless tag."""
    if not re.search(r"<|\]\(|\]:|```|~~~", text):
        return True
    renderer = IPythonRenderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    try:
        return "<" not in _HARMLESS_TAG.sub("", MarkdownWithMath(renderer).render(text))
    except Exception:  # such as a missing attachment, on which Formgrader would fail too
        return False


def _inert_tex(text: str) -> str:
    """MathJax can make links and styles."""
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
