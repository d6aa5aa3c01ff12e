import pytest
from bs4 import BeautifulSoup

from classlib.pages.prose import anchor, prose_html


def parse(source):
    return BeautifulSoup(prose_html(source), "html.parser")


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        ("$a_1 * b$ and $c * d_2$", ["a1∗b", "c∗d2"]),
        ("| rule |\n| --- |\n| $P(A|B)$ |", ["P(A|B)"]),
        ("so\n$$\nx\n- y\n$$\nholds", ["x−y"]),
        ("> $$x\n> + y$$", ["x+y"]),
        ("$$x\n> y$$", ["x>y"]),
        ("$a<b$ or $c>d$", ["a<b", "c>d"]),
        ("<details><summary>Is $x$ odd?</summary>\n\nOnly $y$.\n\n</details>", ["x", "y"]),
        (r"\begin{align*} a &= b \end{align*}", ["a=b"]),
        (r"from \$5 to \$6", []),
        ("`$HOME` and `$PATH`", []),
        ("```\n$ ls\n$ pwd\n```", []),
        ("$5\n\nand $6", []),
    ],
)
def test_formulas_are_found_where_jupyter_finds_them(source, formulas):
    assert [math.get_text() for math in parse(source).select("math")] == formulas


def test_an_aligned_formula_has_a_row_for_each_line():
    formula = parse(r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$")
    assert [row.get_text() for row in formula.select("mtr")] == ["a=b", "=c"]


@pytest.mark.parametrize("heading", ["Choosing k", "The `L1` path", "Q & A", "Choosing $C$"])
def test_a_link_to_a_heading_finds_it(heading):
    assert parse(f"## {heading}").h2["id"] == anchor(heading)


def test_scripts_and_stray_tags_do_not_reach_the_page():
    html = prose_html('<script>go()</script></section><b onclick="go()">bold <details>open')
    assert html == "<b>bold <details>open</details></b>"
