"""What is written to autograded/ cannot run in Formgrader, and keeps its maths and code."""

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbconvert.filters import markdown2html

from classlib.grading.sanitise import safe_markdown, safe_outputs

FRAGMENTS = [
    *"<>`$\\\n\"'[]()!:&*",
    *["\n\n", "    ", "```", "$$", "> ", "<!--", "-->", "<b>", "<pre>", "</pre>", "<div>", "a"],
    *["<script>", "<img src=x onerror=f()>", "<svg onload=f()>", "<a href='javascript:f()'>"],
    *["[a](javascript:f())", "<javascript:f()>", "[a]: javascript:f()", "[a]", "<iframe>"],
    *["[a](java&#115;cript:f())", "\\begin{a}", "\\end{a}", "| a |\n| - |\n", "# "],
    *['<a title=">" onclick=f()>', "<body onload=f()>", '<b title="', '" onclick=f()>', "</b x>"],
]


def live_parts(markdown):
    found = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found.extend([tag] * (tag in ("script", "svg", "iframe", "style", "form")))
            for name, value in attributes:
                if name.startswith("on") or (value or "").lower().startswith("javascript:"):
                    found.append(name)

    Reader().feed(markdown2html(markdown))
    return found


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_nothing_live_survives(text):
    assert live_parts(safe_markdown(text)) == []


@pytest.mark.parametrize("text", [f for f in FRAGMENTS if f.endswith((")>", "f())", "ipt>"))][:5])
def test_the_fragments_are_live_to_begin_with(text):
    assert live_parts(text) and not live_parts(safe_markdown(text))


@pytest.mark.parametrize(
    "text",
    [
        "When $a<b$ and $$x_1 < y_1 > z \\& w$$ hold, p < 0.05.",
        "Use `<script>` or\n\n```python\nif a<b: print('<i>')\n```",
        "A <b>bold</b> claim,<br> a [link](https://example.org/a?b=1) and ![a plot](plot.png).",
        "| a | b |\n| :- | -: |\n| 1 | 2 |\n\n> quoted\n\n- [x] done",
    ],
)
def test_harmless_text_is_left_as_it_is(text):
    assert safe_markdown(text) == text
    assert (
        safe_markdown(f"{text}\n\n<script>f()</script>") == f"{text}\n\n&lt;script>f()&lt;/script>"
    )


def test_maths_cannot_make_a_link():
    assert "\\href" not in safe_markdown(r"$\href{javascript:f()}{a}$")


def test_an_output_keeps_only_what_is_safe():
    data = {
        "text/html": "<table><tr><td onclick='f()'>1</td></tr></table><script>f()</script>",
        "application/javascript": "f()",
        "image/png": '" onerror="f()',
    }
    metadata = {"text/html": {"isolated": True}}
    [output] = safe_outputs(
        [7, {"output_type": "display_data", "data": data, "metadata": metadata}], 1
    )
    assert output["data"] == {"text/html": "<table><tbody><tr><td>1</td></tr></tbody></table>"}
    assert output["metadata"] == {}
